"""Run a derivation in each case of its parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.integrals.scope import Pinned, Scope, Stuck, Undecided, varies
from symbolic.terms.logic import Not
from symbolic.terms.tree import Term

MOST_SPLITS = 9
Found = TypeVar("Found")


@dataclass(frozen=True)
class Case(Generic[Found]):
    conditions: tuple[Term, ...]  # assumed in `scope`
    scope: Scope
    found: Found


def by_cases(scope: Scope, work: Callable[[Scope], Found], conditions: tuple[Term, ...] = ()) -> Iterator[Case[Found]]:
    """What the work gives in each case. The cases exclude one another and leave nothing out."""
    scope.budget.left()
    try:
        yield Case(conditions, scope, work(scope))
    except Pinned as pinned:
        if any(pin.conclusion == pinned.equation.conclusion for pin in scope.pins):
            raise Stuck("a parameter is pinned twice") from None
        yield from by_cases(
            Scope(scope.facts, scope.budget, (*scope.pins, pinned.equation), scope.conditions), work, conditions
        )
    except Undecided as undecided:
        split = undecided.condition
        if varies(split) or len(conditions) >= MOST_SPLITS or split in conditions or Not(split) in conditions:
            raise Stuck(f"cannot decide {split}") from None
        for condition in (split, Not(split)):
            inner = Scope(
                (*scope.facts, kernel.assume(condition)), scope.budget, scope.pins, (*scope.conditions, condition)
            )
            yield from by_cases(inner, work, (*conditions, condition))


def in_every_case(scope: Scope, prove: Callable[[Scope], Theorem]) -> Theorem:
    """One conclusion, proved by cases."""
    return joined([(case.conditions, case.found) for case in by_cases(scope, prove)])


def joined(proofs: Sequence[tuple[tuple[Term, ...], Theorem]], depth: int = 0) -> Theorem:
    """From proofs of one conclusion in all the cases of `by_cases`, a proof that assumes none of them."""
    if len(proofs) == 1:
        return proofs[0][1]
    split = proofs[0][0][depth]
    sides = ([proof for proof in proofs if proof[0][depth] == side] for side in (split, Not(split)))
    return kernel.cases(split, *(joined(side, depth + 1) for side in sides))
