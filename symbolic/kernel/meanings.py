"""What a claim means, what a hypothesis grants, and hence what it takes for a claim to be proved."""

from collections.abc import Iterable

from symbolic.kernel.definedness import almost_everywhere, for_every, obligations, presuppositions, where
from symbolic.kernel.theorem import Theorem, require_closed
from symbolic.terms import ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.logic import And, conjuncts
from symbolic.terms.memory import memo
from symbolic.terms.sorts import PROP
from symbolic.terms.tree import App, Term, bind, opened


def accepts(theorem: Theorem, claim: Term, hypotheses: Iterable[Term], trusted: Iterable[Term] = ()) -> bool:
    """Whether the theorem proves the claim from what the hypotheses grant, and the `trusted` statements as they are."""
    allowed = {*trusted, *(part for hypothesis in hypotheses for part in granted(hypothesis))}
    return type(theorem) is Theorem and theorem.conclusion == meaning(claim) and theorem.hypotheses <= allowed


def meaning(claim: Term) -> Term:
    """A claim as its author means it: every term in it has a value, and it holds."""
    require_closed(claim)
    return And(*obligations(claim), claim)


@memo
def granted(hypothesis: Term) -> tuple[Term, ...]:
    """What a proof may assume of a hypothesis: some conditions, and last the hypothesis with the others in place.

    A relation is true only where its terms have values. That stays beside the relation, inside any "or", "there is"
    or premise, and comes out only where the whole hypothesis says it.

    >>> from symbolic.terms.build import log, reals
    >>> x, y = reals("x y")
    >>> granted(log(x) > y), granted(ops.OR(log(x) > y, x < 0))
    ((x > 0, log(x) > y), (x > 0 and log(x) > y or x < 0,))
    """
    require_closed(hypothesis)
    *conditions, core = _granted(hypothesis)
    return (*dict.fromkeys(conditions), core)


def _granted(term: Term) -> list[Term]:
    match term:
        case App(ops.AND, (first, second)):
            (*before, first), (*after, second) = granted(first), granted(second)
            return [*before, *where(first, after), ops.AND(first, second)]
        case App(ops.IMPLIES, (premise, conclusion)):
            premise, (*conditions, conclusion) = _keeping(premise), granted(conclusion)
            return [*where(premise, conditions), ops.IMPLIES(premise, conclusion)]
        case App(ops.OR, (first, second)):
            shared = [condition for condition in granted(first)[:-1] if condition in granted(second)[:-1]]
            return [*shared, ops.OR(_keeping(first, shared), _keeping(second, shared))]
        case App(ops.NOT, (denied,)):
            return [*presuppositions(denied), ops.NOT(_keeping(denied, presuppositions(denied)))]
        case App(ops.EQ | ops.NE as op, (first, second)) if first.sort is PROP:
            return [op(_keeping(first), _keeping(second))]
        case App(ops.FORALL, (binder,)):
            variable, body = opened(binder)
            *conditions, body = granted(body)
            return [*for_every(variable, conditions), ops.FORALL(bind(variable, body))]
        case App(ops.EXISTS, (binder,)):
            variable, body = opened(binder)
            outer = [condition for condition in granted(body)[:-1] if variable not in condition.free]
            return [*outer, ops.EXISTS(bind(variable, _keeping(body, outer)))]
        case App(ops.ALMOST_EVERYWHERE as op, (measure, binder)):
            point, body = opened(binder, measure.free)
            *conditions, body = granted(body)
            inner = almost_everywhere(measure, point, conditions)
            return [*presuppositions(measure), *inner, op(measure, bind(point, body))]
        case App(_, (*_, domain, value)) if is_abbreviation(term):
            *conditions, core = granted(value)
            return [*conjuncts(domain), *conditions, term if core == value else core]
    return [*presuppositions(term), term]


def _keeping(term: Term, elsewhere: Iterable[Term] = ()) -> Term:
    """A proposition together with its conditions, less those that are stated elsewhere."""
    *conditions, core = granted(term)
    return And(*(condition for condition in conditions if condition not in elsewhere), core)
