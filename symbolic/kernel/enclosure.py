"""The oracle that bounds a term on a box, in ball arithmetic: Arb."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from symbolic.kernel.calculus import derivative
from symbolic.kernel.theorem import NotApplicable, Rejected, Theorem, derive, require_closed
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import Implies, between
from symbolic.terms.sorts import INT, REAL, is_number
from symbolic.terms.tree import App, Num, Op, Term, Var

MAX_BITS = 4_096
type Box = Mapping[Term, tuple[Fraction, Fraction]]
type Interval = tuple[Any, Any]  # exact ends
_INCREASING: dict[Op, Callable[[Any], Any]] = {
    ops.EXP: arb.exp,
    ops.LOG: arb.log,
    ops.SQRT: arb.sqrt,
    ops.ERF: arb.erf,
    ops.ATAN: arb.atan,
    ops.FLOOR: arb.floor,
}


def enclosure(term: Term, box: Box, precision: int = 64, order: int = 0) -> Theorem:
    """|- each low <= x <= high of the box implies a <= term <= b, for the numerals a and b that Arb finds.

    It does not apply to a term that may be undefined somewhere on the box. With an `order`, the mean value theorem is
    applied that many times about the centre, which is sharper on small boxes; the term must then be smooth.
    """
    box = {x: (low, high) for x, (low, high) in box.items()}  # a copy, so that what is computed is what is stated
    require_closed(term, *box)
    if not all(is_number(part.sort) for part in (term, *box)) or precision < 2:
        raise Rejected("an enclosure is of a number, on a box of numbers, to at least two bits")
    if not all(type(end) in (int, Fraction) for ends in box.values() for end in ends):
        raise Rejected("the ends of a box are exact numbers")
    with ctx.workprec(precision):
        known = {x: _hull(_ball(low), _ball(high)) for x, (low, high) in box.items()}
        centre = {x: _hull(_ball(Fraction(low + high, 2))) for x, (low, high) in box.items()}
        lower, upper = map(_fraction, _centred(term, box, known, centre, order))
    sides = [between(low, x, high) for x, (low, high) in box.items()]
    return derive(Implies(*sides, between(lower, term, upper)), by="Arb enclosure")


def _centred(term: Term, box: Box, known: dict[Term, Interval], centre: dict[Term, Interval], order: int) -> Interval:
    plain = _interval(term, known)
    if order <= 0:
        return plain
    low, high = _interval(term, centre)
    for x, (start, end) in box.items():
        if not (isinstance(x, Var) and x.sort is REAL):
            raise NotApplicable(f"cannot differentiate in {x}")
        slope, conditions = derivative(term, x)
        for condition in conditions:  # each says that a term is positive, or that it is not 0
            assert isinstance(condition, App)
            a, b = _interval(condition.args[0], known)
            if not (a > 0 or (condition.op is ops.NE and b < 0)):
                raise NotApplicable(f"{term} may not be smooth on the box")
        steepest = max(abs(edge).upper() for edge in _centred(slope, box, known, centre, order - 1))
        change = steepest * _ball(abs(Fraction(end - start, 2)))
        low, high = _hull(low - change, high + change)
    return max(low, plain[0]), min(high, plain[1])


def _ball(value: Fraction) -> Any:
    return arb(fmpq(value.numerator, value.denominator))


def _fraction(end: Any) -> Fraction:
    mantissa, exponent = map(int, end.man_exp())
    if abs(exponent) > MAX_BITS:
        raise NotApplicable("the bound is too far from 1 to write down")
    return mantissa * Fraction(2) ** exponent


def _hull(*balls: Any) -> Interval:
    if not all(ball.is_finite() for ball in balls):
        raise NotApplicable("the term is unbounded or undefined on the box")
    return min(ball.lower() for ball in balls), max(ball.upper() for ball in balls)


def _interval(term: Term, known: dict[Term, Interval]) -> Interval:
    if term not in known:
        known[term] = _computed(term, known)
    return known[term]


def _computed(term: Term, known: dict[Term, Interval]) -> Interval:
    if isinstance(term, Num):
        return _hull(_ball(term.value))
    if not isinstance(term, App):
        raise NotApplicable(f"the box does not bound {term}")
    op, args = term.op, term.args
    if op is ops.PI:
        return _hull(arb.pi())
    if is_abbreviation(term):
        return _interval(args[-1], known)
    if op.definition is not None and op not in (definitions.ABS, definitions.MIN, definitions.MAX):
        return _interval(unfolded(term), known)
    if op is ops.POW and not (isinstance(args[1], Num) and args[1].sort is INT):
        return _interval(ops.EXP(args[1] * ops.LOG(args[0])), known)
    (a, b), (c, d) = (_interval(args[end], known) for end in (0, -1)) if args else _unknown(term)
    if op in _INCREASING:
        return _hull(_INCREASING[op](a), _INCREASING[op](b))
    match op, args:
        case ops.ADD, _:
            return _hull(a + c, b + d)
        case ops.SUB, _:
            return _hull(a - d, b - c)
        case ops.NEG, _:
            return _hull(-a, -b)
        case ops.MUL, _:
            return _hull(a * c, a * d, b * c, b * d)
        case ops.DIV, _ if c > 0 or d < 0:
            return _hull(a / c, a / d, b / c, b / d)
        case ops.POW, (_, Num(n)) if n >= 0 or a > 0 or b < 0:
            ends = a ** int(n), b ** int(n)
            return _hull(*ends, arb(0)) if n > 0 and a < 0 < b else _hull(*ends)
        case definitions.ABS, _:
            return _hull(abs(a), abs(b), arb(0)) if a < 0 < b else _hull(abs(a), abs(b))
        case definitions.MIN, _:
            return min(a, c), min(b, d)
        case definitions.MAX, _:
            return max(a, c), max(b, d)
        case ops.GAMMA, _ if a > 0:
            return _hull(a.union(b).gamma())
    return _unknown(term)


def _unknown(term: Term) -> Interval:
    raise NotApplicable(f"cannot enclose {term}")
