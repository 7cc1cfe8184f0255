"""Reads from the hypotheses how to build variables that chance would never get right.

Such a variable is replaced by a term in the others: an arm by the law that it is said to have, a density by that
of its law, a policy by one that follows its rule. This only proposes models; every hypothesis is still evaluated.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from flint import fmpq

from symbolic.numeric import curves, measures
from symbolic.numeric.cells import CHANCE, Span
from symbolic.numeric.doubt import Undefined
from symbolic.numeric.drawing import Value
from symbolic.numeric.histories import Chances, History, Policy
from symbolic.numeric.model import Model
from symbolic.numeric.primitives import indices, slope_at
from symbolic.numeric.quantifiers import EXAMPLE_IN_UNIT_INTERVAL
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import And, Eq, If, conjuncts, is_app
from symbolic.terms.sorts import HISTORY, INT, OUTCOME, POLICY, PROP, REAL, Sort, function, law, measure
from symbolic.terms.tree import App, Call, Lam, Num, Op, Term, Var, bind, constant, fresh, opened, substitute

_BASE, _IDENTITY = measure(REAL), bind(Var("x"), Var("x"))
DENSITY = constant("density", (law(OUTCOME), measure(OUTCOME), OUTCOME), REAL)  # (P, base, point)
DOMINATING = constant("dominating", (_BASE, INT, INT, function(INT, _BASE)), _BASE)  # one measure and a range of them
COORDINATE = constant("own_coordinate", (INT, INT, INT, law(REAL), OUTCOME), REAL)  # (name, index, index, law, outcome)
SLOPE = constant("slope", (function(REAL, REAL), REAL), REAL)
FOLLOWING = constant("following", (function(INT, INT, HISTORY, PROP),), POLICY)


def _following(model: Model, rule: Value) -> Policy:
    ties = model.choice(("ties",), 3)

    def allows(time: int, arm: int, past: History) -> bool:
        try:
            return bool(rule(time)(arm)(past))
        except Undefined:  # the fault is the rule's, not that of the term that asked what the policy does
            return False

    def chances(arms: int, time: int, history: History) -> Chances:
        past = history.before(time)
        allowed = [arm for arm in indices(model, 1, arms) if allows(time, arm, past)] or [1]
        chosen = (allowed[:1], allowed[-1:], allowed)[ties]
        return dict.fromkeys(chosen, fmpq(1, len(chosen)))

    return Policy(
        chances, lambda: f"of the arms that its rule allows, {('the first', 'the last', 'any at random')[ties]}"
    )


def _dominating(model: Model, other: measures.Measure, low: int, high: int, laws: Value) -> measures.Measure:
    return measures.dominating(model, [other, *map(laws, indices(model, low, high))])


GIVEN_MEANINGS: dict[Op, Callable[..., Value]] = {
    DENSITY: lambda _, law, base, point: measures.density_against(law, base, point),
    DOMINATING: _dominating,
    COORDINATE: lambda _, name, i, j, law, point: point.coordinate((name, curves.integer(i), curves.integer(j)), law),
    SLOPE: slope_at,
    FOLLOWING: _following,
}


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


def spine(term: Term) -> tuple[Term, list[Term]]:
    """The function at the head of a term, and its arguments."""
    arguments: list[Term] = []
    while isinstance(term, Call):
        arguments.insert(0, term.argument)
        term = term.function
    return term, arguments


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
            elif (end := _rational(other)) is not None:
                is_low = (body.op in (ops.GT, ops.GE)) is (position == 0)
                spans[head.key] = span.bounded(end, is_low, body.op in (ops.LT, ops.GT))
    return spans


def _rational(term: Term) -> fmpq | None:
    if isinstance(term, Num):
        return fmpq(term.value.numerator, term.value.denominator)
    parts = [_rational(part) for part in term.args] if is_app(term, ops.NEG, ops.DIV) else [None]
    if parts[0] is None or not parts[-1]:
        return None
    return -parts[0] if len(parts) == 1 else parts[0] / parts[-1]


class Recipes:
    """The term for each variable that is built. Where its hypothesis is silent, a spare variable stands in."""

    def __init__(self, known: Sequence[Fact]) -> None:
        self.terms: dict[Var, Term] = {}
        self.spares: dict[Var, Var] = {}
        self.helpers: list[Var] = []  # further variables that a witness must show
        self._names = count()
        for fact in known:
            if is_app(fact.body, ops.EQ):
                left, right = fact.body.args
                _ = self._equation(fact, left, right) or self._equation(fact, right, left)
            elif is_app(fact.body, ops.HAS_DERIVATIVE):
                self._build(fact, fact.body.args[2], SLOPE(*fact.body.args[:2]))
            elif is_app(fact.body, definitions.FOLLOWS):
                self._build(fact, fact.body.args[2], FOLLOWING(fact.body.args[3]))
        said_explicitly = set(self.terms)
        for fact in known:
            if is_app(fact.body, definitions.INDEPENDENT, definitions.MUTUALLY_INDEPENDENT):
                self._independence(fact, said_explicitly)
        for fact in known:
            if is_app(fact.body, ops.HAS_DENSITY):
                self._density(fact, said_explicitly)

    def _equation(self, fact: Fact, left: Term, right: Term) -> bool:
        if is_app(left, ops.DISTRIBUTION) and left.args[0].sort.parts[0] is OUTCOME:
            return self._own_law(fact, left.args[1], right)
        # An equation between single numbers is left to the repair of cells, which can solve it either way.
        return bool(fact.variables or sorts.is_measure(left.sort)) and self._build(fact, left, right)

    def _independence(self, fact: Fact, said_explicitly: set[Var]) -> None:
        assert isinstance(fact.body, App)
        for variable in (part for part in fact.body.args if isinstance(part, Lam)):
            bound = fact.variables
            if variable.domain is INT:
                index, member = opened(variable, frozenset(bound))
                assert isinstance(member, Lam)
                bound, variable = (*bound, index), member
            head, arguments = spine(variable.body)
            if isinstance(head, Var) and head not in said_explicitly and variable.domain is OUTCOME:
                subscripts = [argument for argument in arguments if argument.sort is INT]
                laws = Var(f"law of {head.name}", function(*[INT] * len(subscripts), law(REAL)))
                if self._own_law(replace(fact, variables=bound), variable, laws(*subscripts)):
                    self.helpers.append(laws)

    def _own_law(self, fact: Fact, variable: Term, its_law: Term) -> bool:
        """Make a random variable a coordinate of the outcome, independent of all else."""
        point, value = opened(variable, frozenset(fact.variables))
        subscripts = [*spine(value)[1][:-1], Num(0), Num(0)][:2]
        if any(subscript.sort is not INT for subscript in subscripts) or not sorts.is_law(its_law.sort):
            return False
        drawn = COORDINATE(next(self._names), *subscripts, its_law, point)
        return self._build(replace(fact, variables=(*fact.variables, point)), value, drawn)

    def _density(self, fact: Fact, said_explicitly: set[Var]) -> None:
        assert isinstance(fact.body, App)
        owner, density, base = fact.body.args
        point, value = opened(density, frozenset(fact.variables), fact.body.free)
        if spine(value)[0] in said_explicitly or spine(value)[1][-1:] != [point]:
            self._build(fact, owner, ops.WITH_DENSITY(base, density))
            return
        if isinstance(base, Var) and base.sort is _BASE and base not in said_explicitly and base not in owner.free:
            self._dominate(fact, base, owner)
        self._build(replace(fact, variables=(*fact.variables, point)), value, DENSITY(owner, base, point))

    def _dominate(self, fact: Fact, base: Var, owner: Term) -> None:
        index = fact.variables[0] if fact.variables else fresh("i", INT, owner.free)
        bounds = [part for guard in fact.guards for part in conjuncts(guard) if is_app(part, ops.LE)]
        low = next((part.args[0] for part in bounds if part.args[1] == index), Num(1))
        high = next((part.args[1] for part in bounds if part.args[0] == index), Num(1))
        if len(fact.variables) <= 1 and index.sort is low.sort is high.sort is INT and not self._uses(owner, base):
            earlier = self.terms.get(base, substitute(owner, {index: low}))
            self.terms[base] = DOMINATING(earlier, low, high, bind(index, owner))

    def _uses(self, term: Term, variable: Var) -> bool:
        return variable in term.free or any(self._uses(self.terms[v], variable) for v in term.free if v in self.terms)

    def _build(self, fact: Fact, target: Term, value: Term) -> bool:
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
        if needed.free.intersection(fact.variables).difference(parameters) or self._uses(needed, head):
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
        return True


def _domains(sort: Sort) -> Iterator[Sort]:
    while sorts.is_function(sort):
        domain, sort = sort.parts
        yield domain
