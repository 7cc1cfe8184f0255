"""Function variables range over measurable functions, so only those may be put for one.

Every constant keeps functions measurable, except the ones that quantify over uncountably many values. Those may
depend on a function's arguments only through integers.
"""

from symbolic.kernel.theorem import NotApplicable
from symbolic.terms import ops
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Bound, Lam, Term, children, subterms


def require_measurable(value: Term) -> None:
    if isinstance(value, Lam) and not _is_measurable(value.body):
        raise NotApplicable(f"{value} quantifies over more than the integers, so it need not be measurable")


@memo
def _is_measurable(term: Term) -> bool:
    if not term.loose:
        return True
    if _is_uncountable(term):
        return _depends_on_integers_only(term, 0)
    return all(map(_is_measurable, children(term)))


@memo
def _is_uncountable(term: Term) -> bool:
    if not isinstance(term, App):
        return False
    if term.op in (ops.FORALL, ops.EXISTS):
        return term.args[0].sort.parts[0] is not INT
    if term.op.definition is not None:
        return any(map(_is_uncountable, subterms(term.op.definition.body)))
    return term.op in (ops.HAS_DERIVATIVE, ops.CONTINUOUS_ON, ops.HAS_DENSITY)


def _depends_on_integers_only(term: Term, depth: int) -> bool:
    if term.loose <= depth:
        return True
    if isinstance(term, Bound):
        return term.sort is INT
    return all(_depends_on_integers_only(part, depth + isinstance(term, Lam)) for part in children(term))
