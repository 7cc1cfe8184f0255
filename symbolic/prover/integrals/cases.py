"""Run a derivation in each case of its parameters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.integrals.scope import Pinned, Scope, Stuck, Undecided, varies
from symbolic.terms import ops
from symbolic.terms.inspection import is_relation
from symbolic.terms.logic import Eq, Not, is_app
from symbolic.terms.tree import Term

MOST_SPLITS = 9


@dataclass(frozen=True)
class Case[Found]:
    scope: Scope
    found: Found

    @property
    def conditions(self) -> tuple[Term, ...]:
        return self.scope.conditions


def by_cases[Found](scope: Scope, work: Callable[[Scope], Found]) -> Iterator[Case[Found]]:
    """What the work gives in each case. The cases exclude one another and leave nothing out."""
    scope.budget.seconds()
    conditions = scope.conditions
    try:
        _pin_boundary(scope)
        yield Case(scope, work(scope))
    except Pinned as pinned:
        if any(pin.conclusion == pinned.equation.conclusion for pin in scope.pins):
            raise Stuck("a parameter is pinned twice") from None
        yield from by_cases(Scope(scope.facts, scope.budget, (*scope.pins, pinned.equation), conditions), work)
    except Undecided as undecided:
        split = undecided.condition
        if varies(split) or len(conditions) >= MOST_SPLITS or split in conditions or Not(split) in conditions:
            raise Stuck(f"cannot decide {split}") from None
        for condition in (split, Not(split)):
            facts = (*scope.facts, kernel.assume(condition))
            yield from by_cases(Scope(facts, scope.budget, scope.pins, (*conditions, condition)), work)


def _pin_boundary(scope: Scope) -> None:
    """The last split may have left two things equal, as `not a < b` does after `not a > b`."""
    for condition in scope.conditions[-1:]:
        relation = condition.args[0] if is_app(condition, ops.NOT) else condition
        if is_relation(relation) and scope.known.holds(Eq(*relation.args)):
            scope.sign(relation.args[0] - relation.args[1])


def in_every_case(scope: Scope, prove: Callable[[Scope], Theorem]) -> Theorem:
    """One conclusion, proved by cases."""
    return _joined(list(by_cases(scope, prove)), len(scope.conditions))


def _joined(cases: Sequence[Case[Theorem]], depth: int) -> Theorem:
    if len(cases) == 1:
        return cases[0].found
    split = cases[0].conditions[depth]
    sides = ([case for case in cases if case.conditions[depth] == side] for side in (split, Not(split)))
    return kernel.cases(split, *(_joined(side, depth + 1) for side in sides))
