"""What each primitive of logic and real analysis is worth, given the values of its arguments."""

from collections.abc import Callable

from symbolic.models import curves, numbers
from symbolic.models.curves import Real, equal, integer, number, sign
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Irrational
from symbolic.models.model import Model, Value
from symbolic.models.numbers import HALF
from symbolic.models.recipes import SLOPE
from symbolic.models.runs import Unknown, runs
from symbolic.terms import ops
from symbolic.terms.sorts import REAL, function
from symbolic.terms.tree import Op

type Mapped = Callable[[Value], Value]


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


# Calculus


def _pieces(model: Model, f: Mapped) -> list[tuple[Unknown, Real]]:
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


def slope_at(model: Model, f: Mapped, x: Real) -> Real:
    """The derivative from the right."""
    return _beside(_pieces(model, f), x, 1)[1]


def _has_derivative(model: Model, f: Mapped, x: Real, slope: Real) -> bool:
    pieces = _pieces(model, f)
    limits = [_beside(pieces, x, side) for side in (-1, 1)]
    return all(equal(value, f(x)) and equal(rise, slope) for value, rise in limits)


def _continuous_on(model: Model, f: Mapped, low: Real, high: Real) -> bool:
    pieces = _pieces(model, f)
    joins = [x.low for x, _ in pieces if x.low is not None]
    return all(
        equal(_beside(pieces, x, side)[0], f(x))
        for x in joins
        for side in (-1, 1)
        if 2 * sign(x - low) + side > 0 and 2 * sign(x - high) + side < 0
    )


REAL_FUNCTIONS: dict[Op, Callable[..., Value]] = {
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
    ops.HAS_DERIVATIVE: _has_derivative,
    ops.CONTINUOUS_ON: _continuous_on,
    SLOPE: slope_at,
}
