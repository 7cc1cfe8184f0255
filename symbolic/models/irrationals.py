"""The type of an exact real number: a rational, or an irrational that keeps the recipe it was made by."""

import operator
from collections.abc import Callable
from typing import Any

from flint import acb, arb, ctx, fmpq


def _polygamma(order: arb, x: arb) -> arb:
    if order == 0:
        return x.digamma()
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


type Number = Any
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
