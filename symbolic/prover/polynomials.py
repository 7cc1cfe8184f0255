"""Polynomials in terms. They only propose a rearrangement, which the kernel then checks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from zlib import crc32

from symbolic.kernel import NotApplicable
from symbolic.terms import ops
from symbolic.terms.inspection import ONE, RING
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, is_function
from symbolic.terms.tree import App, Num, Term, Var, children

MAX_EXPONENT, MAX_MONOMIALS = 8, 400
type Monomial = tuple[Term, ...]  # sorted, with repeats
type Polynomial = dict[Monomial, Fraction]  # never changed once made


class TooLarge(NotApplicable):
    """Multiplying out would take too many terms."""


def _exponent(term: Term) -> int | None:
    if is_app(term, ops.POW) and isinstance(n := term.args[1], Num) and n.sort is INT and 0 <= n.value <= MAX_EXPONENT:
        return int(n.value)
    return None


def operands(term: Term) -> Iterator[Term]:
    """The subterms below the ring operations: unknowns, denominators and exponents."""
    if is_app(term, *RING):
        for part in term.args:
            yield from operands(part)
    elif is_app(term, ops.DIV, ops.POW) and (term.op is ops.DIV or _exponent(term) is not None):
        yield from operands(term.args[0])
        yield term.args[1]
    else:
        yield term


@memo
def polynomial(term: Term) -> Polynomial:
    """The term multiplied out, with 1/b as an unknown."""
    if isinstance(term, Num):
        return {(): term.value} if term.value else {}
    if isinstance(term, App):
        op, args = term.op, term.args
        if op is ops.ADD or op is ops.SUB:
            return plus(polynomial(args[0]), polynomial(args[1]), 1 if op is ops.ADD else -1)
        if op is ops.NEG:
            return plus({}, polynomial(args[0]), -1)
        if op is ops.MUL:
            return times(polynomial(args[0]), polynomial(args[1]))
        if op is ops.DIV:
            below = args[1]
            if isinstance(below, Num) and below.value:
                return plus({}, polynomial(args[0]), 1 / below.value)
            return times(polynomial(args[0]), {(1 / below,): Fraction(1)})
        if (exponent := _exponent(term)) is not None:
            return reduce(times, [polynomial(args[0])] * exponent, {(): Fraction(1)})
    return {(term,): Fraction(1)}


@memo
def _outline(term: Term) -> int:
    """A number that ignores the names of values, so that it is the same however a binder was opened."""
    if isinstance(term, Num):
        return hash(term.value)
    name = (
        term.op.name if isinstance(term, App) else term.name if isinstance(term, Var) and is_function(term.sort) else ""
    )
    return hash((crc32(name.encode()), *map(_outline, children(term))))


def _rank(term: Term) -> tuple[int, int]:
    return _outline(term), term.digest


def plus(first: Polynomial, second: Polynomial, scale: Fraction | int = 1) -> Polynomial:
    total = dict(first)
    for monomial, coefficient in second.items():
        total[monomial] = total.get(monomial, 0) + scale * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def times(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > MAX_MONOMIALS:
        raise TooLarge
    total: Polynomial = {}
    for a, x in first.items():
        for b, y in second.items():
            monomial = tuple(sorted(a + b, key=_rank))
            total[monomial] = total.get(monomial, 0) + x * y
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def product(factors: Iterable[Term]) -> Term:
    listed = [factor for factor in factors if factor != ONE]
    return reduce(ops.MUL, listed) if listed else Num(1)


def total(summands: Iterable[Term]) -> Term:
    listed = list(summands)
    return reduce(ops.ADD, listed) if listed else Num(0)


def in_order(value: Polynomial) -> list[tuple[Monomial, Fraction]]:
    return sorted(value.items(), key=lambda item: (not item[0], [*map(_outline, item[0])], [*map(hash, item[0])]))


def as_term(value: Polynomial) -> Term:
    """Equal polynomials give equal terms."""
    return total(product(factors if c == 1 else (Num(c), *factors)) for factors, c in in_order(value))


def collected(value: Polynomial, variable: Var) -> dict[Monomial, Polynomial]:
    """Each product of the factors that mention a variable, with its coefficient."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in in_order(value):
        inside = tuple(factor for factor in monomial if variable in factor.free)
        groups.setdefault(inside, {})[tuple(f for f in monomial if variable not in f.free)] = coefficient
    return groups


def without(monomial: Monomial, factor: Term) -> Monomial:
    position = monomial.index(factor)
    return monomial[:position] + monomial[position + 1 :]


def factors(term: Term) -> Monomial:
    """The factors of a term that is a monomial with coefficient 1, or else the term alone."""
    (first, coefficient), *others = polynomial(term).items() or [((), Fraction(0))]
    return first if coefficient == 1 and not others else (term,)


def whole_difference(first: Term, second: Term) -> int | None:
    """first - second, if that is a whole number by algebra alone."""
    difference = plus(polynomial(first), polynomial(second), -1)
    value = difference.get((), Fraction(0))
    return int(value) if set(difference) <= {()} and value.denominator == 1 else None


def solved_for(value: Polynomial, unknown: Term) -> Term | None:
    """What an unknown is worth where the polynomial is 0, if it stands alone with coefficient 1 or -1."""
    coefficient = value.get((unknown,))
    if coefficient is None or abs(coefficient) != 1:
        return None
    return as_term(plus({(unknown,): Fraction(1)}, value, -coefficient))


def divided(above: Polynomial, below: Polynomial) -> Term | None:
    """above / below, if neither is 0 and the division leaves nothing over."""
    if not above or not below:
        return None
    divisor, quotient = max(below, key=_degree_first), {}
    while above:
        leading = max(above, key=_degree_first)
        if Counter(divisor) - Counter(leading):
            return None
        part = {tuple((Counter(leading) - Counter(divisor)).elements()): above[leading] / below[divisor]}
        quotient.update(part)
        above = plus(above, times(part, below), -1)
    return as_term(quotient)


def _degree_first(monomial: Monomial) -> tuple[int, list[tuple[int, int]]]:
    return len(monomial), [*map(_rank, monomial)]
