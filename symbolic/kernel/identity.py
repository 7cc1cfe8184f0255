"""The oracle for identities between polynomials and between rational functions."""

from collections.abc import Callable, Sequence
from math import comb
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symbolic.kernel.theorem import NotApplicable, Rejected, Theorem, derive, require_closed, statement
from symbolic.terms import ops
from symbolic.terms.logic import Eq, is_app
from symbolic.terms.sorts import INT, is_number
from symbolic.terms.tree import App, Num, Term

MAX_DEGREE, MAX_MONOMIALS = 1_000, 200_000
_RING = (ops.ADD, ops.SUB, ops.MUL, ops.NEG, ops.DIV)


def identity(left: Term, right: Term, nonzero: Sequence[Theorem] = ()) -> Theorem:
    """|- left = right, if they are the same rational function of their other subterms.

    a/b is a * (1/b), and 1/b is one more unknown, unless b is a numeral or `nonzero` proves b != 0 or b > 0.
    """
    require_closed(left, right)
    nonzero = tuple(nonzero)
    if not (is_number(left.sort) and is_number(right.sort)):
        raise Rejected("an identity is between numbers")
    fractions = Fractions({_shown_nonzero(statement(theorem)) for theorem in nonzero}, [left, right])
    (a, b), (c, d) = fractions.of(left), fractions.of(right)
    if _times(a, d) != _times(c, b):
        if any(is_app(unknown, ops.DIV, ops.POW) for unknown in fractions.unknowns):
            raise NotApplicable("the two sides differ, perhaps only by what is not known to be nonzero")
        raise Rejected(f"{left} and {right} are different rational functions")
    return derive(Eq(left, right), nonzero, by="polynomial identity")


def _shown_nonzero(fact: Term) -> Term:
    if not (is_app(fact, ops.NE, ops.GT, ops.LT) and fact.args[1] == Num(0)):
        raise Rejected(f"{fact} does not say that a term is not zero")
    return fact.args[0]


def _times(a: Any, b: Any) -> Any:
    if len(a) * len(b) > 50 * MAX_MONOMIALS:
        raise NotApplicable("the polynomials are too large")
    return a * b


def _power(base: Any, exponent: int) -> Any:
    if len(base) > 1 and comb(len(base) + exponent - 1, exponent) > MAX_MONOMIALS:
        raise NotApplicable("the polynomials are too large")
    return base**exponent


class Fractions:
    """Terms as pairs of polynomials, of which the second is never zero where the facts hold."""

    def __init__(self, nonzero: set[Term], terms: list[Term], order: Callable[[Term], Any] = hash) -> None:
        self.nonzero = nonzero
        unknowns: dict[Term, None] = {}
        seen = set()
        while terms:
            term = terms.pop()
            if term in seen or isinstance(term, Num):
                continue
            seen.add(term)
            if not self._is_algebraic(term):
                unknowns[term] = None
                continue
            assert isinstance(term, App)
            terms += term.args
            if term.op is ops.DIV and not self._is_invertible(term.args[1]):
                unknowns[ops.DIV(1, term.args[1])] = None
        self.unknowns = sorted(unknowns, key=order)
        self.ring = fmpq_mpoly_ctx.get(("x", len(unknowns) + 1))
        self.one = self.ring.constant(1)
        self.known = {term: (self.ring.gen(position), self.one) for position, term in enumerate(self.unknowns)}

    def _is_invertible(self, term: Term) -> bool:
        return term in self.nonzero or (isinstance(term, Num) and term.value != 0)

    def _is_algebraic(self, term: Term) -> bool:
        if is_app(term, ops.POW):
            base, exponent = term.args
            whole = isinstance(exponent, Num) and exponent.sort is INT and abs(exponent.value) <= MAX_DEGREE
            return whole and isinstance(exponent, Num) and (exponent.value >= 0 or self._is_invertible(base))
        return is_app(term, *_RING)

    def of(self, term: Term) -> tuple[Any, Any]:
        if term not in self.known:
            above, below = self._computed(term)
            if below.is_zero():
                raise NotApplicable(f"{term} divides by zero")
            common = self.one if below.is_one() else above.gcd(below) * below.leading_coefficient()
            self.known[term] = (above, below) if common.is_one() else (above / common, below / common)
        return self.known[term]

    def _computed(self, term: Term) -> tuple[Any, Any]:
        if isinstance(term, Num):
            return self.ring.constant(fmpq(term.value.numerator, term.value.denominator)), self.one
        assert isinstance(term, App)
        a, b = self.of(term.args[0])
        last = term.args[-1]
        if term.op is ops.NEG:
            return -a, b
        if term.op is ops.POW and isinstance(last, Num):
            a, b = (a, b) if last.value >= 0 else (b, a)
            return _power(a, abs(int(last.value))), _power(b, abs(int(last.value)))
        if term.op is ops.DIV:
            c, d = self.of(last)[::-1] if self._is_invertible(last) else self.known[ops.DIV(1, last)]
        else:
            c, d = self.of(last)
        if term.op in (ops.MUL, ops.DIV):
            return _times(a, c), _times(b, d)
        c = -c if term.op is ops.SUB else c
        return (a + c, b) if b == d else (_times(a, d) + _times(c, b), _times(b, d))
