"""The conditions under which a term has a value.

A claim must show conditions that are sufficient. A hypothesis may assume only those that are necessary. The two
differ where a value can be had without one of its parts, as that of `1/x > 1 or x == 0` can.
"""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from symbolic.terms import definitions, ops, sorts
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.defining import unfolded, with_arguments
from symbolic.terms.logic import And, Eq, Ne, Not, Or, between, conjuncts
from symbolic.terms.memory import memo
from symbolic.terms.tree import App, Lam, Num, Term, Var, bind, children, opened
from symbolic.terms.vectors import positive_definite

_EXTREMA = (ops.ARGMAX, definitions.ARGMIN, definitions.MAXIMUM, definitions.MINIMUM)


class _Kind(Enum):
    SUFFICIENT = auto()
    NECESSARY = auto()


def obligations(term: Term) -> tuple[Term, ...]:
    """Propositions that together give a closed term a value. Each has one itself where the earlier ones hold."""
    return _conditions(term, _Kind.SUFFICIENT)


def presuppositions(term: Term) -> tuple[Term, ...]:
    """Propositions that hold wherever a closed term has a value."""
    return _conditions(term, _Kind.NECESSARY)


def where(guard: Term, conditions: Iterable[Term]) -> list[Term]:
    known = set(conjuncts(guard))
    return [ops.IMPLIES(guard, condition) for condition in conditions if condition not in known]


def for_every(variable: Var, conditions: Iterable[Term]) -> list[Term]:
    return [ops.FORALL(bind(variable, each)) if variable in each.free else each for each in conditions]


def almost_everywhere(measure: Term, point: Var, conditions: Iterable[Term]) -> Iterator[Term]:
    for condition in conditions:
        is_constant = point not in condition.free and sorts.is_law(measure.sort)
        yield condition if is_constant else ops.ALMOST_EVERYWHERE(measure, bind(point, condition))


@memo
def _conditions(term: Term, kind: _Kind) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(part for condition in _of_term(term, kind) for part in conjuncts(condition)))


def _of_term(term: Term, kind: _Kind) -> Iterator[Term]:
    if isinstance(term, Lam):
        if kind is _Kind.SUFFICIENT:  # nothing says which of its values are read: perhaps all, perhaps none
            variable, body = opened(term)
            yield from for_every(variable, _conditions(body, kind))
    elif not isinstance(term, App):
        for part in children(term):
            yield from _conditions(part, kind)
    elif is_abbreviation(term):
        for shown in term.args[:-2]:
            yield from _conditions(shown, kind)
        yield term.args[-2]
        yield from _conditions(term.args[-1], kind)
    elif term.op in (ops.AND, ops.IMPLIES, ops.OR, ops.ITE):
        yield from _of_connective(term, kind)
    else:
        yield from _of_application(term, kind)


def _of_connective(term: App, kind: _Kind) -> Iterator[Term]:
    first, second, *others = term.args
    if kind is _Kind.SUFFICIENT or term.op is ops.ITE:
        yield from _conditions(first, kind)
    else:  # the second part may settle it alone
        yield from where(second if term.op is ops.AND else Not(second), _conditions(first, kind))
    yield from where(Not(first) if term.op is ops.OR else first, _conditions(second, kind))
    for otherwise in others:
        yield from where(Not(first), _conditions(otherwise, kind))


def _of_application(term: App, kind: _Kind) -> Iterator[Term]:
    definition = term.op.definition
    unfolds = definition is not None and definition.domain is None and term.op not in _EXTREMA
    for argument in term.args:
        if not isinstance(argument, Lam):
            yield from _conditions(argument, kind)
        elif not unfolds:
            yield from _of_function(argument, _places(term, kind), kind)
    if unfolds:
        yield from _conditions(unfolded(term), kind)
    elif definition is not None and definition.domain is not None:
        yield with_arguments(definition.domain, term)
    else:
        yield from _domain(term)


def _places(term: App, kind: _Kind) -> list[tuple[Term, ...]]:
    """Where a constant reads the function that it is given: for each variable, between two ends or under a measure."""
    op, args = term.op, term.args
    if op in (ops.SUM, ops.PRODUCT, *_EXTREMA):
        return [args[:2]]
    if op in (ops.PRODUCT_LAW, ops.HISTORY_LAW, ops.NORMAL_VECTOR, ops.DETERMINANT, ops.INVERSE, positive_definite):
        return [(Num(1), args[0])] * 2
    if op in (ops.INTEGRAL, ops.INTEGRABLE, ops.ALMOST_EVERYWHERE, ops.DISTRIBUTION, ops.CONDITIONAL):
        return [args[:1]]
    if op in (definitions.SUBGAUSSIAN, definitions.INDEPENDENT):
        return [args[:1]]
    if op is definitions.MUTUALLY_INDEPENDENT:
        return [args[1:3], args[:1]]
    if op is ops.CONTINUOUS_ON:
        return [args[1:]]
    if kind is _Kind.NECESSARY and op is ops.HAS_DERIVATIVE:
        return [(args[1], args[1])]
    if kind is _Kind.NECESSARY and op in (ops.HAS_DENSITY, ops.WITH_DENSITY):
        return [args[2:] if op is ops.HAS_DENSITY else args[:1]]
    return []


def _of_function(function: Term, places: list[tuple[Term, ...]], kind: _Kind) -> Iterable[Term]:
    if not isinstance(function, Lam) or not places:
        return _conditions(function, kind)
    place, *further = places
    if len(place) == 2 and place[0] == place[1]:
        return _of_function(function(place[0]), further, kind)
    variable, body = opened(function, *(part.free for each in places for part in each))
    inner = [part for condition in _of_function(body, further, kind) for part in conjuncts(condition)]
    if len(place) == 1:
        return almost_everywhere(place[0], variable, inner)
    return for_every(variable, where(between(place[0], variable, place[1]), inner))


def _domain(term: App) -> list[Term]:
    match term.op, term.args:
        case op, (low, high, _) if op in _EXTREMA:
            return [low <= high]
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
