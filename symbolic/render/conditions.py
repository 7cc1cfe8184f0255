"""The side conditions of a step that are worth a reader's time. JSON has all of them."""

from symbolic.kernel import obligations
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.logic import TRUE, is_app
from symbolic.terms.sorts import function, is_function
from symbolic.terms.tree import App, Call, Lam, Term, Var, bind, opened


def notable_conditions(statement: Term) -> list[Term]:
    """What the visible parts of a statement need, each once. What a name such as `R_nu` needs inside is left out.

    >>> from symbolic.plain import read_term
    >>> notable_conditions(read_term("max(log(x), 1/y) <= log(2)"))
    [x > 0, y != 0]
    """
    kept: dict[Term, Term] = {}
    for condition in obligations(_masked(statement)):
        core = _core(condition)
        if core.free and not _is_bounded(core):
            kept.setdefault(core, condition)
    return list(kept.values())


def _masked(term: Term) -> Term:
    """The term with an unknown, which needs nothing, as the value of each abbreviation."""
    if isinstance(term, Lam):
        variable, body = opened(term)
        return bind(variable, _masked(body), term.name)
    if isinstance(term, Call):
        return term.function(_masked(term.argument))
    if is_abbreviation(term):
        inputs = sorted((v for v in term.free if not is_function(v.sort)), key=str)
        unknown = Var("", function(*(variable.sort for variable in inputs), term.sort))
        return term.op(*map(_masked, term.args[:-2]), TRUE, unknown(*inputs))
    return term.op(*map(_masked, term.args)) if isinstance(term, App) else term


def _core(condition: Term) -> Term:
    """A condition without the quantifiers and guards around it."""
    while is_app(condition, ops.FORALL, ops.IMPLIES, ops.ALMOST_EVERYWHERE):
        inner = condition.args[-1]
        condition = opened(inner)[1] if isinstance(inner, Lam) else inner
    return condition


def _is_bounded(condition: Term) -> bool:
    """Whether it only says that an event has a probability."""
    integrand = condition.args[1] if is_app(condition, ops.INTEGRABLE) else None
    return isinstance(integrand, Lam) and is_app(integrand.body, definitions.INDICATOR)
