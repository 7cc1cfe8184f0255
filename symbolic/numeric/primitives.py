"""What each primitive constant is worth, given the values of its arguments. One with no value raises `NoValue`."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import mul

from symbolic.numeric import curves, measures, numbers, vectors
from symbolic.numeric.curves import Real, equal, integer, number, sign
from symbolic.numeric.doubt import CannotTell
from symbolic.numeric.drawing import Value, normal
from symbolic.numeric.histories import History, HistoryBase, HistoryLaw, Policy
from symbolic.numeric.measures import Measure, Point
from symbolic.numeric.model import Model
from symbolic.numeric.moments import Diverges
from symbolic.numeric.numbers import HALF, Irrational
from symbolic.numeric.runs import Unknown, runs
from symbolic.terms import ops
from symbolic.terms.sorts import REAL, function
from symbolic.terms.tree import Op

Function = Callable[[Value], Value]


class NoValue(Exception):
    """`junk`, if given, computes a value that the term may have in the total logic. Otherwise any constant will do."""

    def __init__(self, junk: Callable[[], Value] | None = None) -> None:
        self.junk = junk


def _junk_at(model: Model, name: str, x: Real) -> NoValue:
    return NoValue(lambda: model.unspecified(name, function(REAL, REAL))(x))


# Real functions


def _divide(model: Model, x: Real, y: Real) -> Real:
    if not sign(y):
        raise NoValue(lambda: x * model.unspecified("1/0", REAL))
    return curves.divide(x, y)


def _power(model: Model, x: Real, y: Real) -> Real:
    if type(y) is int and y >= 0:
        return curves.power(x, y)
    side = sign(x)
    if side > 0 or (side < 0 and curves.is_whole(y)):
        return curves.power(x, y if side > 0 else integer(y))
    if not side and sign(y) < 0 and curves.is_whole(y):  # the oracles read x**-n as (1/x)**n
        raise NoValue(lambda: curves.power(model.unspecified("1/0", REAL), -integer(y)))
    if side < 0 or sign(y) < 0:
        raise _junk_at(model, "power", x + y)
    return 0 if sign(y) else 1


def _sqrt(model: Model, x: Real) -> Real:
    side = sign(x)
    if side < 0:
        raise _junk_at(model, "sqrt", x)
    return side and curves.power(x, HALF)


def _log(model: Model, x: Real) -> Real:
    if sign(x) <= 0:
        raise _junk_at(model, "log", x)
    return curves.log(x)


def _gamma(model: Model, x: Real) -> Real:
    if sign(x) <= 0 and curves.is_whole(x):
        raise _junk_at(model, "gamma", x)
    return numbers.gamma(number(x))


def _polygamma(model: Model, order: Real, x: Real) -> Real:
    if sign(order) < 0 or (sign(x) <= 0 and curves.is_whole(x)):
        raise _junk_at(model, "polygamma", x + order)
    if integer(order) > 100:
        raise CannotTell
    return Irrational("polygamma", integer(order), number(x))


# Ranges of integers


def indices(model: Model, low: Real, high: Real) -> range:
    low, high = integer(low), integer(high)
    model.spend(3 * max(high - low + 1, 0))
    return range(low, high + 1)


def _product(model: Model, low: Real, high: Real, factor: Function) -> Real:
    factors = [factor(index) for index in indices(model, low, high)]
    model.spend(len(factors) ** 2 // 50)
    return reduce(mul, factors, 1)


def _argmax(model: Model, low: Real, high: Real, value: Function) -> int:
    values = {index: value(index) for index in indices(model, low, high)}
    if not values:
        raise NoValue
    return reduce(lambda best, index: index if sign(values[index] - values[best]) > 0 else best, values)


# Calculus


def _pieces(model: Model, f: Function) -> list[tuple[Unknown, Real]]:
    """The open intervals on which a function is one curve, with that curve."""
    played = runs(model, lambda run: f(curves.unknown(run)), everywhere=True)
    return [(run.unknowns[0], value) for run, value in played if run.unknowns[0].value is None]


def _beside(pieces: list[tuple[Unknown, Real]], x: Real, side: int) -> tuple[Real, Real]:
    """The limits of a function and of its slope, as its argument comes to x from one side."""
    for unknown, value in pieces:
        above = unknown.low is None or 2 * sign(x - unknown.low) + side > 0
        if above and (unknown.high is None or 2 * sign(x - unknown.high) + side < 0):
            slope = curves.derivative(value, unknown)
            return curves.substituted(value, unknown, x), curves.substituted(slope, unknown, x)
    raise CannotTell


def slope_at(model: Model, f: Function, x: Real) -> Real:
    """The derivative from the right."""
    return _beside(_pieces(model, f), x, 1)[1]


def _has_derivative(model: Model, f: Function, x: Real, slope: Real) -> bool:
    pieces = _pieces(model, f)
    limits = [_beside(pieces, x, side) for side in (-1, 1)]
    return all(equal(value, f(x)) and equal(rise, slope) for value, rise in limits)


def _continuous_on(model: Model, f: Function, low: Real, high: Real) -> bool:
    pieces = _pieces(model, f)
    joins = [x.low for x, _ in pieces if x.low is not None]
    return all(
        equal(_beside(pieces, x, side)[0], f(x))
        for x in joins
        for side in (-1, 1)
        if 2 * sign(x - low) + side > 0 and 2 * sign(x - high) + side < 0
    )


# Measures


def _integral(model: Model, measure: Measure, integrand: Function) -> Real:
    try:
        return measures.integral(model, measure, integrand)
    except Diverges:
        raise NoValue from None


def _integrable(model: Model, measure: Measure, integrand: Function) -> bool:
    try:
        measures.integral(model, measure, integrand)
    except Diverges:
        return False
    return True


def _likelihood_ratio(model: Model, first: Measure, second: Measure, point: Point) -> Real:
    dominated = measures.is_dominated(model, first, second)
    if not dominated and not model.junk:
        raise NoValue
    below = second.weight_of_sample(point)
    if equal(below, 0) or not dominated:
        junk = model.unspecified("dP/dQ", REAL)
        return junk * junk if dominated else junk
    return curves.divide(first.weight_of_sample(point), below)


def _distribution(model: Model, law: Measure, variable: Function) -> Measure:
    image = measures.Image(model, law, variable)
    measures.almost_everywhere(model, image, lambda _: True)  # finds out if the variable has no value
    return image


def _conditional(model: Model, law: Measure, variable: Function, given: Function, value: Real) -> Real:
    _integral(model, law, variable)
    value = number(value)
    chance = measures.integral(model, law, lambda point: int(equal(given(point), value)))
    if not sign(chance):
        return model.unspecified("conditional", REAL)
    share = measures.integral(model, law, lambda point: variable(point) if equal(given(point), value) else 0)
    return curves.divide(share, chance)


# Vectors


def matrix_of(model: Model, size: Real, entry: Function) -> vectors.Matrix:
    model.spend(max(integer(size), 0) ** 3)
    return [[number(entry(i)(j)) for j in indices(model, 1, size)] for i in indices(model, 1, size)]


def _product_of(model: Model, size: Real, factor: Function, are_laws: bool = True) -> Measure:
    return vectors.Product([factor(index) for index in indices(model, 1, size)], are_laws)


def _inverse(model: Model, size: Real, entry: Function, row: Real, column: Real) -> Real:
    found = vectors.inverse(matrix_of(model, size, entry))
    if found is None or not (1 <= integer(row) <= len(found) and 1 <= integer(column) <= len(found)):
        raise NoValue
    return found[integer(row) - 1][integer(column) - 1]


def _normal_vector(model: Model, size: Real, mean: Function, entry: Function) -> Measure:
    covariance = matrix_of(model, size, entry)
    if integer(size) < 0 or not vectors.is_positive_definite(covariance):
        raise NoValue
    return vectors.Gaussian([number(mean(index)) for index in indices(model, 1, size)], covariance, normal)


# Bandits


def _action(model: Model, arms: Real, time: Real, history: History) -> int:
    arms, time = integer(arms), integer(time)
    if arms < 1:
        raise NoValue
    if not history.has(time) and not model.junk:
        raise CannotTell
    return history.action(arms, time)


def _reward(model: Model, time: Real, history: History) -> Real:
    if not history.has(integer(time)) and not model.junk:
        raise CannotTell
    return history.reward(integer(time))


def _choice(model: Model, arms: Real, policy: Policy, time: Real, arm: Real, history: History) -> Real:
    arms, time, arm = integer(arms), integer(time), integer(arm)
    if arms < 1:
        raise NoValue
    if not 1 <= arm <= arms or not (model.junk or time == 1 or history.has(time - 1)):
        return model.unspecified("choice", REAL)
    return policy.chances(arms, time, history).get(arm, 0)


def _history_law(model: Model, arms: Real, horizon: Real, policy: Policy, laws: Function) -> Measure:
    each = [laws(arm) for arm in indices(model, 1, arms)]
    if not each or integer(horizon) < 0:
        raise NoValue
    return HistoryLaw(policy, integer(horizon), each)


def _history_base(_: Model, arms: Real, horizon: Real, base: Measure) -> Measure:
    if integer(arms) < 1 or integer(horizon) < 0:
        raise NoValue
    return HistoryBase(integer(arms), integer(horizon), base)


MEANINGS: dict[Op, Callable[..., Value]] = {
    ops.TRUE: lambda _: True,
    ops.FALSE: lambda _: False,
    ops.NOT: lambda _, holds: not holds,
    ops.NEG: lambda _, x: -x,
    ops.DIV: _divide,
    ops.POW: _power,
    ops.PI: lambda _: numbers.pi(),
    ops.EXP: lambda _, x: curves.exp(x),
    ops.LOG: _log,
    ops.SQRT: _sqrt,
    ops.GAMMA: _gamma,
    ops.ERF: lambda _, x: numbers.odd_function("erf", number(x)),
    ops.ATAN: lambda _, x: numbers.odd_function("atan", number(x)),
    ops.POLYGAMMA: _polygamma,
    ops.FLOOR: lambda _, x: curves.floor(x),
    ops.SUM: lambda model, low, high, term: curves.total([term(index) for index in indices(model, low, high)]),
    ops.PRODUCT: _product,
    ops.ARGMAX: _argmax,
    ops.HAS_DERIVATIVE: _has_derivative,
    ops.CONTINUOUS_ON: _continuous_on,
    ops.INTEGRAL: _integral,
    ops.INTEGRABLE: _integrable,
    ops.LEBESGUE: lambda _: measures.LEBESGUE,
    ops.COUNTING: lambda _: measures.COUNTING,
    ops.MIXTURE: lambda _, *laws: measures.WithDensity(measures.Mixture(laws), lambda _: HALF),
    ops.ABSOLUTELY_CONTINUOUS: measures.is_dominated,
    ops.LIKELIHOOD_RATIO: _likelihood_ratio,
    ops.DISTRIBUTION: _distribution,
    ops.CONDITIONAL: _conditional,
    ops.COORDINATE: lambda _, vector, index: vector[integer(index)],
    ops.PRODUCT_LAW: _product_of,
    ops.PRODUCT_BASE: lambda model, size, base: _product_of(model, size, lambda _: base, are_laws=False),
    ops.NORMAL_VECTOR: _normal_vector,
    ops.DETERMINANT: lambda model, size, entry: vectors.determinant(matrix_of(model, size, entry)),
    ops.INVERSE: _inverse,
    ops.ACTION: _action,
    ops.REWARD: _reward,
    ops.BEFORE: lambda _, time, history: history.before(integer(time)),
    ops.CHOICE: _choice,
    ops.HISTORY_LAW: _history_law,
    ops.HISTORY_BASE: _history_base,
}
