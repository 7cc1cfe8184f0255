"""Define a constant and unfold it. A definition about an arbitrary space serves on each particular one."""

from collections.abc import Sequence
from functools import cache

from symbolic.terms import sorts
from symbolic.terms.errors import SortError
from symbolic.terms.sorts import OUTCOME, REAL, Sort, is_function
from symbolic.terms.tree import (
    App,
    Bound,
    Call,
    Definition,
    Lam,
    Notation,
    Op,
    Term,
    Var,
    interned,
    is_generic_measure,
    space_of,
    substitute,
    subterms,
)


def define(
    name: str, parameters: Sequence[Var], body: Term, domain: Term | None = None, notation: Notation | None = None
) -> Op:
    """A constant that stands for `body`. It is new whatever its name, and cannot mention itself."""
    stray = body.free.union(domain.free if domain is not None else ()).difference(parameters)
    if stray or body.loose or len({p.name for p in parameters}) != len(parameters) or is_function(body.sort):
        raise SortError(f"{name} must be a value that depends on its parameters alone, each with its own name")
    if _mentions_outcomes(body) and not any(is_generic_measure(parameter.sort) for parameter in parameters):
        raise SortError(f"{name} speaks of outcomes, so one of its parameters must be a measure on them")
    signature = tuple(parameter.sort for parameter in parameters)
    return interned(name, signature, body.sort, Definition(tuple(parameters), body, domain), notation)


def _mentions_outcomes(term: Term) -> bool:
    return any(sorts.on_space(part.sort, REAL) is not part.sort for part in subterms(term))


@cache
def on_space(term: Term, space: Sort) -> Term:
    """The term with `space` in place of the arbitrary space of outcomes."""
    match term:
        case Var(name):
            return Var(name, sorts.on_space(term.sort, space))
        case Bound(index):
            return Bound(index, sorts.on_space(term.sort, space))
        case Lam(domain, body):
            return Lam(sorts.on_space(domain, space), on_space(body, space), term.name)
        case Call(callee, argument):
            return Call(on_space(callee, space), on_space(argument, space))
        case App(op, args):
            return App(op, tuple(on_space(argument, space) for argument in args))
    return term


def with_arguments(part: Term, term: App) -> Term:
    """The body or domain of a definition, at the arguments that `term` gives it."""
    assert term.op.definition is not None
    space = space_of(term.op, term.args)
    parameters = [Var(p.name, sorts.on_space(p.sort, space)) for p in term.op.definition.parameters]
    return substitute(
        part if space is OUTCOME else on_space(part, space), dict(zip(parameters, term.args, strict=True))
    )


def unfolded(term: App) -> Term:
    """What a defined constant stands for."""
    if term.op.definition is None:
        raise SortError(f"{term.op.name} has no definition")
    return with_arguments(term.op.definition.body, term)
