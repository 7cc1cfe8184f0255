"""What it takes for a term to have a value, and hence what it takes for a claim to be proved."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from symbolic.kernel.theorem import Theorem
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.defining import unfolded, with_arguments
from symbolic.terms.logic import And, Eq, Ne, Not, Or, between, conjuncts
from symbolic.terms.tree import App, Lam, Num, Term, bind, children, opened
from symbolic.terms.vectors import positive_definite

_EXTREMA = (ops.ARGMAX, definitions.ARGMIN, definitions.MAXIMUM, definitions.MINIMUM)


def meaning(claim: Term) -> Term:
    """A claim as its author means it: every term in it has a value, and it holds."""
    return And(*obligations(claim), claim)


def accepts(theorem: Theorem, claim: Term, hypotheses: Collection[Term]) -> bool:
    """Whether the theorem proves the claim, on no more than what the hypotheses mean."""
    allowed = {part for hypothesis in hypotheses for part in (*obligations(hypothesis), hypothesis)}
    return type(theorem) is Theorem and theorem.conclusion == meaning(claim) and theorem.hypotheses <= allowed


@cache
def obligations(term: Term) -> tuple[Term, ...]:
    """Propositions that together say that a closed term has a value. Each is defined where the earlier ones hold."""
    return tuple(dict.fromkeys(part for condition in _conditions(term) for part in conjuncts(condition)))


def _conditions(term: Term) -> Iterator[Term]:
    if isinstance(term, Lam):
        variable, body = opened(term)
        yield from (ops.FORALL(bind(variable, c)) if variable in c.free else c for c in obligations(body))
    elif not isinstance(term, App):
        yield from _of_each(children(term))
    elif is_abbreviation(term):
        yield from _of_each(term.args[:-2])
        yield term.args[-2]
        yield from obligations(term.args[-1])
    elif term.op in _EXTREMA:
        yield from _of_each(term.args[:2])
        yield from _in_range(*term.args)
        yield term.args[0] <= term.args[1]
    elif term.op.definition is None:
        yield from _of_primitive(term)
    elif term.op.definition.domain is None:
        yield from _of_each(argument for argument in term.args if not isinstance(argument, Lam))
        yield from obligations(unfolded(term))
    else:
        yield from _of_each(term.args)
        yield with_arguments(term.op.definition.domain, term)


def _of_each(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        yield from obligations(term)


def _where(guard: Term, term: Term) -> Iterator[Term]:
    known = set(conjuncts(guard))
    return (ops.IMPLIES(guard, condition) for condition in obligations(term) if condition not in known)


def _in_range(low: Term, high: Term, binder: Term) -> Iterator[Term]:
    index, body = opened(binder, low.free, high.free)
    return (ops.FORALL(bind(index, condition)) for condition in _where(between(low, index, high), body))


def _almost_everywhere(measure: Term, binder: Term) -> Iterator[Term]:
    point, body = opened(binder, measure.free)
    for condition in obligations(body):
        constant = point not in condition.free and sorts.is_law(measure.sort)
        yield condition if constant else ops.ALMOST_EVERYWHERE(measure, bind(point, condition))


def _of_primitive(term: App) -> Iterator[Term]:
    op, args = term.op, term.args
    if op in (ops.AND, ops.IMPLIES, ops.OR, ops.ITE):
        yield from obligations(args[0])
        yield from _where(Not(args[0]) if op is ops.OR else args[0], args[1])
        yield from _where(Not(args[0]), args[2]) if op is ops.ITE else ()
    elif op in (ops.SUM, ops.PRODUCT):
        yield from _of_each(args[:2])
        yield from _in_range(*args)
    elif op is ops.PRODUCT_LAW:
        yield from obligations(args[0])
        yield from _in_range(Num(1), *args)
    elif op is ops.HISTORY_LAW:
        yield from _of_each(args[:3])
        yield from _in_range(Num(1), args[0], args[3])
    elif op in (ops.INTEGRAL, ops.INTEGRABLE, ops.ALMOST_EVERYWHERE, ops.DISTRIBUTION, ops.CONDITIONAL):
        for argument in args:
            yield from _almost_everywhere(args[0], argument) if isinstance(argument, Lam) else obligations(argument)
    else:
        yield from _of_each(args)
    yield from _domain(term)


def _domain(term: App) -> list[Term]:
    match term.op, term.args:
        case ops.DIV, (_, denominator):
            return [] if isinstance(denominator, Num) and denominator.value else [Ne(denominator, 0)]
        case ops.LOG, (x,):
            return [x > 0]
        case ops.SQRT, (x,):
            return [x >= 0]
        case ops.POW, (x, y):
            return _power_domain(x, y)
        case ops.GAMMA, (x,):
            return [Or(x > 0, Ne(ops.FLOOR(x), x))]
        case ops.POLYGAMMA, (order, x):
            return [order >= 0, Or(x > 0, Ne(ops.FLOOR(x), x))]
        case ((ops.INTEGRAL | ops.CONDITIONAL), (measure, integrand, *_)):
            return [ops.INTEGRABLE(measure, integrand)]
        case ops.LIKELIHOOD_RATIO, (first, second, _):
            return [ops.ABSOLUTELY_CONTINUOUS(first, second)]
        case ops.WITH_DENSITY, (base, density):
            return [ops.HAS_DENSITY(term, density, base)]
        case ops.NORMAL_VECTOR, (n, _, covariance):
            return [n >= 0, positive_definite(n, covariance)]
        case ops.INVERSE, (n, matrix, i, j):
            return [Ne(ops.DETERMINANT(n, matrix), 0), between(1, i, n), between(1, j, n)]
        case ((ops.ACTION | ops.CHOICE), (arms, *_)):
            return [arms >= 1]
        case ((ops.HISTORY_LAW | ops.HISTORY_BASE), (arms, horizon, *_)):
            return [arms >= 1, horizon >= 0]
    return []


def _power_domain(x: Term, y: Term) -> list[Term]:
    if y.sort is sorts.INT:
        return [] if isinstance(y, Num) and y.value >= 0 else [Or(Ne(x, 0), y >= 0)]
    return [Or(x > 0, And(Eq(x, 0), y >= 0), And(x < 0, Eq(ops.FLOOR(y), y)))]
