"""Real values that may depend on a run's unknowns, and the arithmetic on them.

A curve is a sum of multiples of products of x^k log(x)^m exp(a x + b x^2), one factor an unknown. That takes in
Gaussian, exponential, gamma and power densities, their log-ratios and their moments. Each function here also takes
plain numbers, and cannot tell where its result would not be a curve.
"""

from collections.abc import Iterable
from functools import reduce
from operator import mul
from typing import Any, NamedTuple

from symbolic.models import numbers
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import METER, Irrational, Number, is_nought
from symbolic.models.runs import Linear, Run, Unknown

type Real = Any
"""A `Number` or a `Curve`."""
_MOST_TERMS = 200


class Shape(NamedTuple):
    """x^k log(x)^m exp(a x + b x^2). Whoever makes one has seen to it that it has a value all over x's region."""

    k: Number = 0
    m: int = 0
    a: Number = 0
    b: Number = 0


type Factors = dict[Unknown, Shape]
type Summand = tuple[Number, Factors]
FLAT, LINEAR, SQUARE, LOGARITHM = Shape(), Shape(1), Shape(2), Shape(m=1)


def _same(first: Shape, second: Shape) -> bool:
    return first == second or all(p is q or not numbers.sign(p - q) for p, q in zip(first, second, strict=True))


def _tidy(x: Number) -> Number:
    return x if type(x) is not Irrational or numbers.sign(x) else 0


def _product(first: Factors, second: Factors) -> Factors:
    factors = first | second
    for x in first.keys() & second.keys():
        factors[x] = Shape(*(_tidy(p + q) for p, q in zip(first[x], second[x], strict=True)))
        if factors[x] == FLAT:
            del factors[x]
    return factors


def summands(value: Real) -> list[Summand]:
    return value.summands if type(value) is Curve else [] if is_nought(value) else [(value, {})]


def _collected(terms: Iterable[Summand]) -> Real:
    merged: list[Summand] = []
    METER.work += 4
    for coefficient, factors in terms:
        for position, (earlier, others) in enumerate(merged):
            if factors.keys() == others.keys() and all(_same(shape, others[x]) for x, shape in factors.items()):
                merged[position] = earlier + coefficient, others
                break
        else:
            merged.append((coefficient, factors))
        if len(merged) > _MOST_TERMS:
            raise CannotTell
    merged = [term for term in merged if numbers.sign(term[0])]
    return Curve(merged) if any(factors for _, factors in merged) else merged[0][0] if merged else 0


class Curve:
    """Its summands have distinct factors and coefficients other than 0, so it is not constant."""

    __slots__ = ("summands",)

    def __init__(self, terms: list[Summand]) -> None:
        self.summands = terms

    @property
    def unknowns(self) -> list[Unknown]:
        return list(dict.fromkeys(x for _, factors in self.summands for x in factors))

    def __add__(self, other: Real) -> Real:
        return _collected(self.summands + summands(other))

    def __mul__(self, other: Real) -> Real:
        return _collected((a * b, _product(f, g)) for a, f in self.summands for b, g in summands(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Real:
        return Curve([(-coefficient, factors) for coefficient, factors in self.summands])

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other


class Exponent(Unknown):
    """Stands for a product such as x y, whose exponential is no curve, until a logarithm gives the product back."""

    def __init__(self, factors: Factors) -> None:
        self.factors, self.run = factors, next(iter(factors)).run
        self.whole, self.value = False, None


def require_plain(value: Real) -> None:
    """An `Exponent` depends on other unknowns, so calculus in any of them cannot treat it as a constant."""
    if type(value) is Curve and Exponent in map(type, value.unknowns):
        raise CannotTell


def _term(x: Unknown, shape: Shape) -> Real:
    return 1 if shape == FLAT else Curve([(1, {x: shape})])


def unknown(run: Run, whole: bool = False, low: Number = None, high: Number = None) -> Real:
    return _term(Unknown(run, whole, low, high), LINEAR)


def total(terms: list[Real]) -> Real:
    if Curve in map(type, terms):
        return _collected(summand for term in terms for summand in summands(term))
    return numbers.total(terms)


def shape_at(shape: Shape, x: Real) -> Real:
    needs_positive = shape.m or numbers.as_whole(shape.k) is None
    if (needs_positive and sign(x) <= 0) or (numbers.sign(shape.k) < 0 and not sign(x)):
        raise CannotTell
    value = power(x, shape.k) * (power(log(x), shape.m) if shape.m else 1)
    return value * exp(shape.a * x + (0 if is_nought(shape.b) else shape.b * x * x))


def substituted(value: Real, x: Unknown, point: Real) -> Real:
    require_plain(value)
    return total(
        [
            _collected([(coefficient, {y: shape for y, shape in factors.items() if y is not x})])
            * shape_at(factors.get(x, FLAT), point)
            for coefficient, factors in summands(value)
        ]
    )


def is_bare(value: Real) -> bool:
    """Whether it is just an unknown."""
    return type(value) is Curve and value.summands == [(1, {value.unknowns[0]: LINEAR})]


def renamed(value: Real, bare: Curve) -> Real:
    """A value in at most one unknown, with another in its place."""
    if type(value) is not Curve:
        return value
    (x,) = bare.unknowns
    return Curve(
        [(coefficient, dict(zip((x,), factors.values(), strict=False))) for coefficient, factors in value.summands]
    )


def derivative(value: Real, x: Unknown) -> Real:
    require_plain(value)
    terms = []
    for coefficient, factors in summands(value):
        k, m, a, b = factors.get(x, FLAT)
        for factor, change in ((k, Shape(-1)), (m, Shape(-1, -1)), (a, FLAT), (2 * b, LINEAR)):
            if not is_nought(factor):
                terms.append((coefficient * factor, factors if change == FLAT else _product(factors, {x: change})))
    return _collected(terms)


def settled(value: Real) -> Real:
    """The value with each unknown that has been pinned put in."""
    if type(value) is Curve:
        for x in value.unknowns:
            if x.value is not None:
                value = substituted(value, x, x.value)
    return value


def number(value: Real) -> Number:
    value = settled(value)
    if type(value) is Curve:
        raise CannotTell
    return value


def integer(value: Real) -> int:
    """The value of a term of the sort of integers."""
    return value if type(value) is int else numbers.floor(number(value))


def is_diffuse(value: Real) -> bool:
    """Whether it takes each single value with probability 0."""
    return type(value) is Curve and not any(x.whole or x.run.everywhere or type(x) is Exponent for x in value.unknowns)


def is_whole(value: Real) -> bool:
    value = settled(value)
    if type(value) is not Curve:
        return numbers.as_whole(value) is not None
    if is_diffuse(value):
        return False
    for coefficient, factors in value.summands:
        natural = all(x.whole and shape in (LINEAR, SQUARE) for x, shape in factors.items())
        if not natural or numbers.as_whole(coefficient) is None:
            raise CannotTell
    return True


def floor(value: Real) -> Real:
    value = settled(value)
    if type(value) is not Curve:
        return numbers.floor(value)
    if all(x.whole for x in value.unknowns) and is_whole(value):
        return value
    raise CannotTell


def exp(value: Real) -> Real:
    value = settled(value)
    if type(value) is not Curve:
        return numbers.exp(value)
    result: Real = 1
    for c, factors in value.summands:
        if not factors:
            result = result * numbers.exp(c)
            continue
        (x, shape), *others = factors.items()
        if others and all(shape in (LINEAR, SQUARE) for shape in factors.values()):
            x, shape = Exponent(factors), LINEAR
        elif others or shape not in (LINEAR, SQUARE, LOGARITHM):
            raise CannotTell
        result = result * _term(x, Shape(a=c) if shape == LINEAR else Shape(b=c) if shape == SQUARE else Shape(c))
    return result


def log(value: Real) -> Real:
    """Of a positive value."""
    value = settled(value)
    if type(value) is not Curve:
        return numbers.log(value)
    (coefficient, factors), *others = value.summands
    if others or any(m or (not is_nought(k) and x.side(0) <= 0) for x, (k, m, _, _) in factors.items()):
        raise CannotTell
    parts = [
        (c, x.factors if type(x) is Exponent else {x: shape})
        for x, (k, _, a, b) in factors.items()
        for c, shape in ((k, LOGARITHM), (a, LINEAR), (b, SQUARE))
    ]
    return _collected([(numbers.log(coefficient), {}), *parts])


def power(base: Real, exponent: Real) -> Real:
    """Of a positive base, or with a whole exponent that is not negative if the base is 0."""
    base, exponent = settled(base), settled(exponent)
    if type(exponent) is Curve:
        if sign(base) <= 0:
            raise CannotTell
        return exp(exponent * log(base))
    if type(base) is not Curve:
        return numbers.power(base, exponent)
    n = numbers.as_whole(exponent)
    if n is not None and 0 <= n <= 12:
        return reduce(mul, [base] * n, 1)
    if n is None:
        return exp(exponent * log(base))
    (coefficient, factors), *others = base.summands
    if others or any(shape.m for shape in factors.values()):
        raise CannotTell
    raised = {x: Shape(n * k, 0, n * a, n * b) for x, (k, _, a, b) in factors.items()}
    return Curve([(numbers.whole_power(coefficient, n), raised)])


def divide(x: Real, y: Real) -> Real:
    """By a value other than 0."""
    return x * power(y, -1) if type(x) is Curve or type(y) is Curve else numbers.divide(x, y)


def equal(x: Real, y: Real) -> bool:
    difference = settled(x - y)
    return not is_diffuse(difference) and not sign(difference)


def sign(value: Real) -> int:
    """-1, 0 or 1. The run's region is split if the sign changes in it."""
    value = settled(value)
    if type(value) is not Curve:
        return numbers.sign(value)
    terms, unknowns = value.summands, value.unknowns
    if len(unknowns) == 1:
        (x,) = unknowns
        shapes = [factors.get(x, FLAT) for _, factors in terms]
        if all(shape in (FLAT, LINEAR, SQUARE) for shape in shapes):
            by_degree = {shape.k: coefficient for shape, (coefficient, _) in zip(shapes, terms, strict=True)}
            return _sign_of_quadratic(x, *(by_degree.get(degree, 0) for degree in (2, 1, 0)))
    elif all(list(factors.values()) in ([], [LINEAR]) for _, factors in terms):
        form: Linear = {next(iter(factors), None): coefficient for coefficient, factors in terms}
        return unknowns[0].run.side(form)
    elif all(x.run.everywhere and not x.whole for x in unknowns) and (square := _as_a_square(value)):
        factor, root = square
        return numbers.sign(factor) * sign(root) ** 2
    signs = [_sign_of_summand(*term) for term in terms]
    if any(x.value is not None for x in unknowns):
        return sign(value)
    if len(set(signs)) == 1:
        return signs[0]
    if len(terms) == 2:
        return signs[0] * _against_one(-divide(Curve(terms[:1]), _collected(terms[1:])))
    raise CannotTell


def _as_a_square(value: Curve) -> tuple[Number, Real] | None:
    """A number c and a linear form L with value == c*L**2, if there are such."""
    for coefficient, factors in value.summands:
        if list(factors.values()) == [SQUARE]:
            # If value == c*(x + ...)**2, its derivative in x is 2*c*(x + ...).
            root = divide(derivative(value, next(iter(factors))), 2 * coefficient)
            is_linear = all(list(parts.values()) in ([], [LINEAR]) for _, parts in summands(root))
            if is_linear and not summands(value - coefficient * root * root):
                return coefficient, root
    return None


def _sign_of_summand(coefficient: Number, factors: Factors) -> int:
    result = numbers.sign(coefficient)
    for x, (k, m, _, _) in factors.items():
        if not is_nought(k) and (side := x.side(0)) <= 0:
            result *= side if not side or integer(k) % 2 else 1
        if m:
            result *= x.side(1) ** m
    return result


def _sign_of_quadratic(x: Unknown, a: Number, b: Number, c: Number) -> int:
    if is_nought(a):
        return numbers.sign(b) * x.side(numbers.divide(-c, b))
    discriminant = b * b - 4 * a * c
    roots = numbers.sign(discriminant)
    if roots < 0:
        return numbers.sign(a)
    spread = numbers.sqrt(discriminant) if roots else 0
    return numbers.sign(a) * x.side(numbers.divide(spread - b, 2 * a)) * x.side(numbers.divide(-spread - b, 2 * a))


def _against_one(ratio: Curve) -> int:
    """The sign of a positive curve of one summand, less 1."""
    ((coefficient, factors),) = ratio.summands
    (x, (k, m, a, b)), *others = factors.items()
    if all(is_nought(shape.k) and not shape.m for shape in factors.values()):
        return sign(log(ratio))
    if others or not (is_nought(a) and is_nought(b)):
        raise CannotTell
    if is_nought(k) and m == 1:
        return numbers.sign(coefficient) * x.side(numbers.exp(numbers.divide(1, coefficient)))
    if m:
        raise CannotTell
    side = x.side(0)
    root = numbers.power(numbers.sign(coefficient) * coefficient, numbers.divide(-1, k))
    return numbers.sign(k) * side * x.side(side * root)
