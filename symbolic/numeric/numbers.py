"""Exact real numbers: rationals, and irrationals that keep the recipe they were made by.

An irrational carries an Arb ball, which settles nearly every comparison. Where it does not, the recipe is
computed again with more bits, and `normal_form` looks for an exact zero.

>>> sign(power(sqrt(2), 2) - 2), sign(log(6) - log(2) - log(3)), sign(exp(fmpq(1, 10**40)) - 1)
(0, 0, 1)
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from symbolic.numeric.doubt import CannotTell, TooClose

_LONGEST_RATIONAL = 3000  # in bits; a longer one is kept as a recipe
_MORE_BITS, _MOST_BITS = 400, 2500
HALF = fmpq(1, 2)


def _polygamma(order: arb, x: arb) -> arb:
    if order == 0:
        return x.digamma()
    from flint import acb

    return acb(x).polygamma(acb(order)).real


def _whole_power(base: arb, exponent: arb) -> arb:
    """Arb has no power of a ball that holds 0."""
    return base**exponent if base != 0 else arb(0, (base.abs_upper() ** exponent).upper())


_ENCLOSURES: dict[str, Callable[..., arb]] = {
    "add": lambda *terms: sum(terms[1:], terms[0]),
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "power": operator.pow,
    "whole_power": _whole_power,
    "pi": arb.pi,
    "exp": arb.exp,
    "log": arb.log,
    "gamma": arb.gamma,
    "erf": arb.erf,
    "atan": arb.atan,
    "polygamma": _polygamma,
    "zeta": arb.zeta,
}


class Meter:
    """Counts the arithmetic done, so that a search can bound its work without a clock."""

    work = 0


METER = Meter()


class Irrational:
    """A real number that is not known to be rational: `rule` applied to `parts`."""

    __slots__ = ("ball", "parts", "rule", "size")

    def __init__(self, rule: str, *parts: Number) -> None:
        self.rule, self.parts, self.size = rule, parts, 1
        METER.work += 1
        balls = []
        for part in parts:
            if type(part) is Irrational:
                balls.append(part.ball)
                self.size += part.size
            else:
                balls.append(arb(part))
        self.ball: arb = _ENCLOSURES[rule](*balls)

    def __add__(self, other: Number) -> Number:
        if not isinstance(other, NUMBERS):
            return NotImplemented
        return self if is_nought(other) else Irrational("add", self, other)

    def __mul__(self, other: Number) -> Number:
        if type(other) is Irrational:
            return Irrational("mul", self, other)
        if not isinstance(other, NUMBERS):
            return NotImplemented
        return 0 if other == 0 else self if other == 1 else Irrational("mul", other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Number) -> Number:
        if not isinstance(other, NUMBERS):
            return NotImplemented
        return 0 if other is self else self if is_nought(other) else Irrational("sub", self, other)

    def __rsub__(self, other: Number) -> Number:
        return -self if is_nought(other) else Irrational("sub", other, self)

    def __neg__(self) -> Number:
        return Irrational("mul", -1, self)

    def __float__(self) -> float:
        return float(self.ball)


Number: TypeAlias = Any
"""An `int`, an `fmpq` or an `Irrational`. They mix in +, - and *, which the types of flint cannot say."""
RATIONALS, NUMBERS = (int, fmpq), (int, fmpq, Irrational)


def is_nought(x: object) -> bool:
    """Whether it is 0 on its face. `sign` also finds the zeros in disguise."""
    return isinstance(x, RATIONALS) and x == 0


def ball(x: Number) -> arb:
    return x.ball if type(x) is Irrational else arb(x)


def refined(x: Number, bits: int) -> arb:
    """The ball of a number, computed again from its recipe."""
    done: dict[int, arb] = {}

    def enclose(part: Number) -> arb:
        if type(part) is not Irrational:
            return ball(part)
        if id(part) not in done:
            part.ball = done[id(part)] = _ENCLOSURES[part.rule](*map(enclose, part.parts))
        return done[id(part)]

    METER.work += getattr(x, "size", 1) * bits // 400
    with ctx.workprec(bits):
        return enclose(x)


def _sign_of_ball(enclosure: arb) -> int | None:
    return 1 if enclosure > 0 else -1 if enclosure < 0 else 0 if enclosure.is_zero() else None


def sign(x: Number) -> int:
    """-1, 0 or 1, for certain."""
    if type(x) is not Irrational:
        return 1 if x > 0 else -1 if x < 0 else 0
    found = _sign_of_ball(x.ball)
    if found is None:
        found = _sign_of_ball(refined(x, _MORE_BITS))
    if found is None:
        from symbolic.numeric.normal_form import vanishes

        found = 0 if x.ball.is_finite() and vanishes(x) else _sign_of_ball(refined(x, _MOST_BITS))
    if found is None:
        raise TooClose if x.ball.is_finite() else CannotTell
    return found


def total(terms: Iterable[Number]) -> Number:
    exact: Number = 0
    rest: list[Number] = []
    for term in terms:
        if type(term) is Irrational:
            rest.append(term)
            continue
        exact += term
        if type(exact) is fmpq and exact.height_bits() > _LONGEST_RATIONAL:
            rest.append(exact)
            exact = 0
    return exact + (rest[0] if len(rest) == 1 else Irrational("add", *rest)) if rest else exact


def divide(x: Number, y: Number) -> Number:
    """For y other than 0."""
    if type(y) is Irrational:
        return 0 if is_nought(x) else 1 if x is y else Irrational("div", x, y)
    if type(x) is Irrational:
        return x if y == 1 else Irrational("div", x, y)
    return fmpq(x, y) if type(x) is int and type(y) is int else x / y


def floor(x: Number) -> int:
    if type(x) is not Irrational:
        return int(x.numerator // x.denominator)
    if not abs(x.ball) < 2**1000:
        raise CannotTell
    enclosure = x.ball if x.ball.rad() < HALF / 2 else refined(x, _MOST_BITS)
    if not enclosure.rad() < HALF / 2:
        raise CannotTell
    with ctx.workprec(_MOST_BITS):  # not as a rational, since the middle may be as small as exp(-10**30)
        nearest = int((enclosure.mid() + HALF).mid().floor().fmpz())
    return nearest if sign(x - nearest) >= 0 else nearest - 1


def as_whole(x: Number) -> int | None:
    """The integer that a number is, if it is one."""
    if type(x) is not Irrational:
        return int(x.numerator) if x.denominator == 1 else None
    if not x.ball.contains_integer():
        return None
    below = floor(x)
    return None if sign(x - below) else below


def whole_power(x: Number, n: int) -> Number:
    """For x other than 0, or n >= 0."""
    if n in (0, 1):
        return x if n else 1
    if type(x) is Irrational:
        return Irrational("whole_power", x, n) if n > 0 else divide(1, whole_power(x, -n))
    if x in (0, 1, -1):
        return x if n % 2 else x * x
    if fmpq(x).height_bits() * abs(n) > _LONGEST_RATIONAL:
        return Irrational("whole_power", x, n)
    METER.work += 1
    return x**n if n > 0 else fmpq(x) ** n


def power(x: Number, y: Number) -> Number:
    """For x > 0, or a whole y."""
    if type(y) is not Irrational:
        if y.denominator == 1:
            return whole_power(x, int(y.numerator))
        if type(x) is not Irrational and y.denominator < 64:
            exact, degree = fmpq(x), int(y.denominator)
            root = fmpq(exact.p.root(degree), exact.q.root(degree))
            if root**degree == exact:
                return whole_power(root, int(y.numerator))
    return 1 if is_nought(x - 1) else Irrational("power", x, y)


def sqrt(x: Number) -> Number:
    """For x > 0."""
    return power(x, HALF)


def exp(x: Number) -> Number:
    if type(x) is Irrational and x.rule == "log":
        return x.parts[0]
    return 1 if is_nought(x) else Irrational("exp", x)


def log(x: Number) -> Number:
    """For x > 0."""
    if type(x) is Irrational:
        return x.parts[0] if x.rule == "exp" else Irrational("log", x)
    return 0 if x == 1 else Irrational("log", x)


def pi() -> Number:
    return Irrational("pi")


def gamma(x: Number) -> Number:
    """Away from its poles. A rational is first brought into (0, 1], so that the recurrence holds exactly."""
    if type(x) is Irrational or not -50 < x < 300:
        return Irrational("gamma", x)
    factor: Number = 1
    while x > 1:
        x -= 1
        factor *= x
    while x < 0:
        factor = divide(factor, x)
        x += 1
    return factor if x == 1 else factor * (sqrt(pi()) if x == HALF else Irrational("gamma", x))


def odd_function(rule: str, x: Number) -> Number:
    side = sign(x)
    return side and side * Irrational(rule, side * x)
