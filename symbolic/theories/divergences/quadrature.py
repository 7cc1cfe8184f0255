"""A KL divergence as a floating-point number, from the two densities alone. It is an estimate, and proves nothing."""

import operator
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

import mpmath

from symbolic.models.inexact import FLOATS, Code, Walker
from symbolic.terms import ops
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import is_app
from symbolic.terms.tree import App, Bound, Lam, Term, children, subterms

DIGITS, TOLERANCE, MOST_TERMS = 25, 1e-10, 100_000
_NEGLIGIBLE, _HUGE_EXPONENT = 1e-22, 1e14
_LARGEST_ERROR = 1e-4  # mpmath never reports an error above 1, even where the integral diverges


def _exp(exponent: Any) -> Any:
    """With a bound on the exponent, or an exponential of an exponential would take for ever."""
    return mpmath.exp(max(min(exponent, _HUGE_EXPONENT), -_HUGE_EXPONENT))


class _ManyDigits(Walker):
    """For a closed term, or the body of a function of one real variable. The point is the value of that."""

    def __init__(self) -> None:
        super().__init__()
        special = (ops.LOG, ops.SQRT, ops.GAMMA, ops.ERF, ops.ATAN, ops.FLOOR)
        self.operations = FLOATS | {op: getattr(mpmath, op.name) for op in special}
        self.operations |= {ops.EXP: _exp, ops.POW: operator.pow, ops.EQ: operator.eq, ops.PI: lambda: +mpmath.pi}
        self.operations |= {ops.POLYGAMMA: lambda order, x: mpmath.psi(int(order), x)}

    def number(self, value: Fraction) -> Any:
        with mpmath.workdps(DIGITS):
            return mpmath.mpf(value.numerator) / value.denominator

    def unknown(self, term: Term) -> Code:
        if not isinstance(term, Bound):
            raise ValueError(f"{term} has no numerical value")
        return lambda x: x


compiled = _ManyDigits().compiled


def _landmarks(density: Term) -> Iterator[Any]:
    """Points that are compared with the variable or subtracted from it: ends, kinks and centres."""
    for part in subterms(density):
        if is_app(part, ops.SUB, *ops.RELATIONS) and any(isinstance(side, Bound) for side in part.args):
            yield from (compiled(side)(None) for side in part.args if not side.loose)


def _density(law: Term) -> tuple[Term, Term]:
    assert isinstance(law, App)
    base, function = children(law if law.op is ops.WITH_DENSITY else unfolded(law))
    assert isinstance(function, Lam)
    return base, function.body


def divergence(first: Term, second: Term) -> float | None:
    """Infinite if a point is met that only the first law reaches; None if the estimate does not settle.

    >>> from symbolic.theories.families.constants import Normal
    >>> round(divergence(Normal(0, 1).term, Normal(1, 1).term), 10)
    0.5
    """
    (base, upper), (other_base, lower) = _density(first), _density(second)
    if base != other_base:
        return float("inf")
    with mpmath.workdps(DIGITS):
        try:
            p, q = compiled(upper), compiled(lower)

            def weighted(x: Any) -> Any:
                mass = p(x)
                return mass and mass * (mpmath.log(mass) - mpmath.log(q(x)))

            if base == ops.COUNTING():
                return _sum(p, weighted)
            return _integral(p, weighted, {mpmath.mpf(0), *_landmarks(upper), *_landmarks(lower)})
        except ValueError, ArithmeticError, TypeError:
            return None


def _sum(mass: Code, weighted: Code) -> float | None:
    reached = total = mpmath.mpf(0)
    for k in map(mpmath.mpf, range(MOST_TERMS)):
        reached, total = reached + mass(k), total + weighted(k)
        if 1 - reached < _NEGLIGIBLE or mpmath.isinf(total):
            return float(total)
    return None


def _integral(density: Code, weighted: Code, landmarks: set[Any]) -> float | None:
    """Over pieces that are refined until the density's own integral is 1 and the errors are small."""
    for reach in (0, 2, 8):
        points = sorted(
            {*landmarks, *(c + sign * 4**k for c in landmarks for sign in (1, -1) for k in range(-reach, reach + 1))}
        )
        pieces = list(pairwise([-mpmath.inf, *points, mpmath.inf]))
        mass = sum(mpmath.quad(density, piece) for piece in pieces)
        total, error = map(sum, zip(*(mpmath.quad(weighted, piece, error=True) for piece in pieces), strict=True))
        if mpmath.isinf(total) or (
            abs(mass - 1) < TOLERANCE and error < min(TOLERANCE * max(1, abs(total)), _LARGEST_ERROR)
        ):
            return float(total)
    return None
