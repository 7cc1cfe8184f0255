"""Define a constant and unfold it. A definition about an arbitrary space serves on each particular one."""

from collections.abc import Sequence
from functools import cache

from symbolic.terms import sorts
from symbolic.terms.errors import SortError
from symbolic.terms.memory import memo
from symbolic.terms.sorts import OUTCOME, Sort, is_function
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
    space_of,
    substitute,
    subterms,
)


def define(
    name: str, parameters: Sequence[Var], body: Term, domain: Term | None = None, notation: Notation | None = None
) -> Op:
    """A constant that stands for `body`. It is new whatever its name, and cannot mention itself."""
    variables = tuple(parameters)
    signature = tuple(variable.sort for variable in variables)
    return interned(name, signature, body.sort, Definition(variables, body, domain), notation)


@memo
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


@cache
def is_first_order(op: Op) -> bool:
    """Whether a constant is defined with no binder and no function variable."""
    return op.definition is not None and not any(is_function(part.sort) for part in subterms(op.definition.body))
