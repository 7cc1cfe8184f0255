"""Numbers as text."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import fmpq

from symbolic.models import numbers
from symbolic.models.irrationals import Irrational, Number, refined
from symbolic.models.numbers import HALF
from symbolic.terms import ops
from symbolic.terms.tree import Num, Term

_LONGEST_SIDE = 24
_TERMS: dict[str, Callable[..., Term]] = {
    "add": lambda *terms: reduce(ops.ADD, terms),
    "sub": ops.SUB,
    "mul": ops.MUL,
    "div": ops.DIV,
    "power": ops.POW,
    "whole_power": ops.POW,
    "pi": ops.PI,
    "exp": ops.EXP,
    "log": ops.LOG,
    "gamma": ops.GAMMA,
    "erf": ops.ERF,
    "atan": ops.ATAN,
    "polygamma": ops.POLYGAMMA,
}


def as_term(x: Number) -> Term:
    if type(x) is not Irrational:
        return Num(Fraction(int(x.numerator), int(x.denominator)))
    if x.rule == "power" and x.parts[1] == HALF:
        return ops.SQRT(as_term(x.parts[0]))
    if x.rule == "mul" and x.parts[0] == -1:
        return -as_term(x.parts[1])
    return _TERMS[x.rule](*map(as_term, x.parts))


def can_spell(x: Number) -> bool:
    """Whether a number is short enough to stand in a witness."""
    if type(x) is not Irrational:
        return bool(fmpq(x).height_bits() < 2000)
    return x.size <= 40 and x.rule in _TERMS and all(map(can_spell, x.parts))


def spelled(x: Number) -> str:
    """Exactly, in the plain syntax."""
    return str(as_term(x)) if type(x) is Irrational else str(x)


def side_by_side(left: Number, right: Number) -> tuple[str, str]:
    """Two numbers, as short rationals or with enough digits to tell them apart."""
    if not numbers.sign(left - right):
        return (_decimal(right if type(left) is Irrational else left, 6),) * 2
    for digits in (6, 9, 12, 18, 30, 60, 120):
        first, second = _rounded(left, digits), _rounded(right, digits)
        if first != second:
            break
    return _decimal(left, digits), _decimal(right, digits)


def _rounded(x: Number, digits: int) -> str:
    return str(refined(x, 8 * digits + 200).mid().str(digits, radius=False))


def _decimal(x: Number, digits: int) -> str:
    if type(x) is not Irrational and can_spell(x) and len(str(x)) <= _LONGEST_SIDE:
        return str(x)
    return _rounded(x, digits) if numbers.sign(x) else "0"
