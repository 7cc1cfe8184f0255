"""Names for terms, such as `n_T(i)` for a sum of indicators, that carry their meaning with them.

An abbreviation is a constant applied to the terms that its notation shows, then its domain, then its value. It
equals that value, and is defined where the domain holds and the value is defined. So a name can hide no variable
from substitution, and tactics and the evaluator need know no names.
"""

from typing import TypeGuard

from symbolic.terms.logic import TRUE
from symbolic.terms.memory import memo
from symbolic.terms.sorts import ANY, PROP
from symbolic.terms.tree import App, Call, Lam, Notation, Term, TermLike, call, constant


def abbreviation(notation: Notation, *shown: TermLike, value: TermLike, domain: Term = TRUE) -> Term:
    return constant("abbreviation", (*[ANY] * len(shown), PROP, ANY), ANY, notation)(*shown, domain, value)


def is_abbreviation(term: Term) -> TypeGuard[App]:
    return type(term) is App and term.op.result is ANY and term.op.notation is not None


@memo
def erased(term: Term) -> Term:
    """The term with each abbreviation replaced by its value."""
    if is_abbreviation(term):
        return erased(term.args[-1])
    if type(term) is App:
        return App(term.op, tuple(map(erased, term.args)))
    if type(term) is Lam:
        return Lam(term.domain, erased(term.body), term.name)
    return call(erased(term.function), erased(term.argument)) if type(term) is Call else term
