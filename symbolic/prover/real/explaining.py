"""Remarks on a proof, short enough to read. They describe what the kernel checked and are not checked themselves."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from symbolic.prover.polynomials import product
from symbolic.prover.real.quotients import Quotient, power
from symbolic.terms import ops
from symbolic.terms.inspection import ONE, ZERO, denominators, is_rational_operation, rational, size
from symbolic.terms.logic import is_app
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.tree import App, Num, Op, Term, transform

_LONGEST_TERM, _MOST_LINES = 45, 8


def briefly(*versions: Remark) -> Remark:
    """The first version whose terms are short. The last is the shortest."""
    for version in versions[:-1]:
        if all(isinstance(part, str) or size(part) <= _LONGEST_TERM for part in version.parts):
            return version
    return versions[-1]


def with_terms(line: Remark, change: Callable[[Term], Term]) -> Remark:
    return Remark(tuple(part if isinstance(part, str) else change(part) for part in line.parts))


def summary(lines: Sequence[Remark]) -> tuple[Remark, ...]:
    """The first few remarks, with their terms as a person would write them."""
    kept = tuple(dict.fromkeys(with_terms(line, tidied) for line in lines))
    return kept if len(kept) <= _MOST_LINES else (*kept[: _MOST_LINES - 1], remark("and so on"))


def in_factors(term: Term) -> Term:
    """A polynomial as a product, less any positive number, if that is no longer."""
    if denominators(term):
        return term
    quotient = Quotient(term, [])
    content, factors = quotient.factors()
    odd = next((position for position, (_, count) in enumerate(factors) if count % 2), None) if content < 0 else None
    written = product(power(quotient.term(-f if at == odd else f), count) for at, (f, count) in enumerate(factors))
    return min(-written if content < 0 and odd is None else written, term, key=size)


def tidied(term: Term) -> Term:
    """The same value, with arithmetic on numerals done and no brackets inside products."""
    return transform(
        term, lambda part, _: _tidied(part) if is_rational_operation(part) or is_app(part, *_AT_NUMERALS) else None
    )


_AT_NUMERALS: dict[Op, dict[Term, Term]] = {
    ops.SQRT: {ZERO: ZERO, ONE: ONE},
    ops.LOG: {ONE: ZERO},
    ops.EXP: {ZERO: ONE},
}


def _tidied(term: App) -> Term:
    term = App(term.op, tuple(map(tidied, term.args)))
    first, last = term.args[0], term.args[-1]
    if term.op in _AT_NUMERALS:
        return _AT_NUMERALS[term.op].get(first, term)
    if (number := rational(term)) is not None and term.op is not ops.POW:
        return Num(number)
    if term.op is ops.MUL:
        return ZERO if ZERO in term.args else reduce(ops.MUL, [f for f in _factors(term) if f != ONE])
    if last == (ZERO if term.op in (ops.ADD, ops.SUB) else ONE):
        return first
    return last if term.op is ops.ADD and first == ZERO else term


def _factors(term: Term) -> Iterator[Term]:
    if is_app(term, ops.MUL):
        for argument in term.args:
            yield from _factors(argument)
    else:
        yield term
