"""Build and take apart propositions and the binders over ranges of integers."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import TypeGuard

from symbolic.terms import ops
from symbolic.terms.errors import SortError
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Op, Term, TermLike, Var, as_term, bind

TRUE, FALSE = ops.TRUE(), ops.FALSE()
Eq, Ne, Not, Iff, If = ops.EQ, ops.NE, ops.NOT, ops.EQ, ops.ITE


type Range = Var | tuple[Var, TermLike, TermLike]


def Index(name: str, low: TermLike, high: TermLike) -> Var:
    """An integer variable that remembers its range, so that binders need not repeat it."""
    return Var(name, INT, (as_term(low), as_term(high)))


def is_app(term: Term, *candidates: Op) -> TypeGuard[App]:
    return type(term) is App and term.op in candidates


def And(*parts: Term) -> Term:
    return reduce(lambda rest, part: ops.AND(part, rest), reversed(parts)) if parts else TRUE


def Or(*parts: Term) -> Term:
    return reduce(lambda rest, part: ops.OR(part, rest), reversed(parts)) if parts else FALSE


def Implies(*parts: Term) -> Term:
    """If all the parts but the last, then the last."""
    return reduce(lambda rest, part: ops.IMPLIES(part, rest), reversed(parts))


def between(low: TermLike, middle: TermLike, high: TermLike) -> Term:
    return ops.AND(ops.LE(low, middle), ops.LE(middle, high))


def conjuncts(term: Term) -> Iterator[Term]:
    if is_app(term, ops.AND):
        for part in term.args:
            yield from conjuncts(part)
    elif term != TRUE:
        yield term


def ends(over: Range) -> tuple[Var, TermLike, TermLike]:
    if isinstance(over, tuple):
        return over
    if over.ends is None:
        raise SortError(f"{over} has no range: make it an index, or write ({over}, low, high)")
    return over, *over.ends


def ranged(op: Op, over: Range, body: TermLike) -> Term:
    """A binder such as a sum, whose arguments are its two ends and its body."""
    index, low, high = ends(over)
    return op(low, high, bind(index, body))


def Sum(over: Range, body: TermLike) -> Term:
    return ranged(ops.SUM, over, body)


def Product(over: Range, body: TermLike) -> Term:
    return ranged(ops.PRODUCT, over, body)


def _quantified(quantifier: Op, guard: Op, over: Range | list[Var], body: Term) -> Term:
    if isinstance(over, list):
        return reduce(lambda rest, variable: _quantified(quantifier, guard, variable, rest), reversed(over), body)
    if isinstance(over, tuple) or over.ends:
        index, low, high = ends(over)
        return quantifier(bind(index, guard(between(low, index, high), body)))
    return quantifier(bind(over, body))


def ForAll(over: Range | list[Var], body: Term) -> Term:
    return _quantified(ops.FORALL, ops.IMPLIES, over, body)


def Exists(over: Range | list[Var], body: Term) -> Term:
    return _quantified(ops.EXISTS, ops.AND, over, body)


def closure(variables: Sequence[Var], body: Term) -> Term:
    """For all values of the variables, whatever ranges they remember."""
    return reduce(lambda rest, variable: ops.FORALL(bind(variable, rest)), reversed(variables), body)


def within(variable: Term, low: TermLike | None, high: TermLike | None) -> Term:
    """Lying in an open interval; None is an infinite end."""
    above = [] if low is None else [ops.LT(low, variable)]
    below = [] if high is None else [ops.LT(variable, high)]
    return And(*above, *below)
