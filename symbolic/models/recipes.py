"""Recipes for the variables that a hypothesis pins down, which no random draw would meet.

Such a variable is replaced by a term in the others. From "for all i, f(i) == 2*g(i)", f is built from g. A recipe only
proposes models: every hypothesis is still evaluated.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from flint import fmpq

from symbolic.models.cells import CHANCE, Span
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.abbreviations import erased
from symbolic.terms.inspection import ORDERS, rational, spine
from symbolic.terms.logic import And, Eq, If, is_app
from symbolic.terms.sorts import INT, REAL, Sort, function
from symbolic.terms.tree import App, Call, Op, Term, Var, bind, constant, opened, subterms

EXAMPLE_IN_UNIT_INTERVAL = "example in [0, 1]"
_IDENTITY = bind(Var("x"), Var("x"))
_REAL_FUNCTION = function(REAL, REAL)
SLOPE = constant("slope", (_REAL_FUNCTION, REAL), REAL)


@dataclass(frozen=True)
class Fact:
    """A part of a hypothesis: for all values of `variables` that meet the `guards`, `body` holds."""

    body: Term
    variables: tuple[Var, ...] = ()
    guards: tuple[Term, ...] = ()


def facts(hypotheses: Sequence[Term]) -> list[Fact]:
    def parts(fact: Fact) -> Iterator[Fact]:
        body = fact.body
        if is_app(body, ops.AND):
            for part in body.args:
                yield from parts(replace(fact, body=part))
        elif is_app(body, ops.IMPLIES):
            yield from parts(Fact(body.args[1], fact.variables, (*fact.guards, body.args[0])))
        elif is_app(body, ops.FORALL):
            variable, inside = opened(body.args[0], frozenset(fact.variables), *(guard.free for guard in fact.guards))
            yield from parts(Fact(inside, (*fact.variables, variable), fact.guards))
        else:
            yield fact

    return [fact for hypothesis in hypotheses for fact in parts(Fact(erased(hypothesis)))]


def likely_spans(known: Sequence[Fact]) -> dict[Hashable, Span]:
    """By the key of each variable, the constant bounds that the hypotheses put on its numbers."""
    spans: dict[Hashable, Span] = {EXAMPLE_IN_UNIT_INTERVAL: CHANCE}
    for fact in known:
        if fact.guards and not fact.variables:
            continue
        body = opened(fact.body.args[1])[1] if is_app(fact.body, ops.ALMOST_EVERYWHERE) else fact.body
        if not is_app(body, ops.LT, ops.LE, ops.GT, ops.GE, definitions.IS_INTEGER):
            continue
        for position, side in enumerate(body.args):
            bounded = side.args[0] if is_app(side, ops.INTEGRAL) and side.args[1] == _IDENTITY else side  # a law's mean
            head, other = spine(bounded)[0], body.args[-1 - position]
            if not isinstance(head, Var) or head in fact.variables:
                continue
            span = spans.get(head.key, Span(whole=side.sort is INT))
            if body.op is definitions.IS_INTEGER:
                spans[head.key] = replace(span, whole=True)
            elif (exact := rational(other)) is not None:
                end = fmpq(exact.numerator, exact.denominator)
                is_low = (body.op in (ops.GT, ops.GE)) is (position == 0)
                spans[head.key] = span.bounded(end, is_low, body.op in (ops.LT, ops.GT))
    return spans


class Recipes:
    """The term for each variable that is built. Where its hypothesis is silent, a spare variable stands in."""

    def __init__(self, known: Sequence[Fact], finders: Iterable[RecipeFinder]) -> None:
        self.terms: dict[Var, Term] = {}
        self.spares: dict[Var, Var] = {}
        self.helpers: list[Var] = []  # further variables that a witness must show
        self.in_words: dict[Term, str] = {}  # for a witness, what was built though no hypothesis defines it
        self.coordinates = 0  # how many random variables have been given a coordinate of the outcome to themselves
        self.ensured: set[Op] = set()  # the properties, other than equations, that hold by the way the model is built
        for find in finders:
            find(self, known)

    def uses(self, term: Term, variable: Var) -> bool:
        return variable in term.free or any(self.uses(self.terms[v], variable) for v in term.free if v in self.terms)

    def build(self, fact: Fact, target: Term, value: Term) -> bool:
        """Make `target`, a variable applied to the fact's variables or to constants, worth `value`."""
        head, arguments = spine(target)
        if not isinstance(head, Var) or head in fact.variables or not sorts.fits(value.sort, target.sort):
            return False
        parameters, guards = [], list(fact.guards)
        for argument, domain in zip(arguments, _domains(head.sort), strict=False):
            if argument in fact.variables and argument not in parameters and argument.sort is domain:
                assert isinstance(argument, Var)
                parameters.append(argument)
            elif sorts.is_number(domain):
                parameters.append(Var(f"argument {len(parameters)}", domain))
                guards.append(Eq(parameters[-1], argument))
            else:
                return False
        needed = And(*guards, Eq(value, value))
        if needed.free.intersection(fact.variables).difference(parameters) or self.uses(needed, head):
            return False
        if sorts.is_number(head.sort):
            return False
        while head in self.spares:
            head = self.spares[head]
        spare = self.spares[head] = Var(f"{head.name} elsewhere", head.sort)
        term: Term = If(And(*guards), value, spare(*parameters)) if guards else value
        for parameter in reversed(parameters):
            term = bind(parameter, term)
        self.terms[head] = term
        if isinstance(fact.body, App) and fact.body.op is not ops.EQ:
            self.ensured.add(fact.body.op)
        return True


def _domains(sort: Sort) -> Iterator[Sort]:
    while sorts.is_function(sort):
        domain, sort = sort.parts
        yield domain


type RecipeFinder = Callable[[Recipes, Sequence[Fact]], None]


def from_equations(recipes: Recipes, known: Sequence[Fact]) -> None:
    """Build a function or a measure that is said to equal something, or to be a derivative."""
    for fact in known:
        if is_app(fact.body, ops.HAS_DERIVATIVE):
            recipes.build(fact, fact.body.args[2], SLOPE(*fact.body.args[:2]))
        # An equation between single numbers is left to the repair of cells, which can solve it either way.
        elif is_app(fact.body, ops.EQ) and (fact.variables or sorts.is_measure(fact.body.args[0].sort)):
            left, right = fact.body.args
            if not is_app(left, ops.DISTRIBUTION) and not recipes.build(fact, left, right):
                recipes.build(fact, right, left)


def from_tangents(recipes: Recipes, known: Sequence[Fact]) -> None:
    """An inequality in f(y), f(z) and g(y), for all y and z, is likely to say that g is the slope of f."""
    for fact in known:
        if len(fact.variables) != 2 or not is_app(fact.body, *ORDERS):
            continue
        calls = [part for part in subterms(fact.body) if isinstance(part, Call) and part.argument in fact.variables]
        points: dict[Term, set[Term]] = {}
        for part in calls:
            if isinstance(part.function, Var) and part.function.sort is _REAL_FUNCTION:
                points.setdefault(part.function, set()).add(part.argument)
        if sorted(map(len, points.values())) == [1, 2]:
            slope, curve = sorted(points, key=lambda name: len(points[name]))
            (point,) = points[slope]
            tangent = SLOPE(curve, point)
            if recipes.build(Fact(Eq(slope(point), tangent), fact.variables), slope(point), tangent):
                recipes.in_words[slope] = f"the slope of {curve}"
