"""The moves that need no calculus, in the order in which they are tried, and how a search is started."""

from collections.abc import Sequence

from symbolic.tactics.effort import Budget, Proof
from symbolic.tactics.real import algebra, rearranging, reductions
from symbolic.tactics.real.explaining import summary
from symbolic.tactics.real.known import Known
from symbolic.tactics.real.problem import Exhausted, Move, Search
from symbolic.terms.tree import Term

_MOST_HYPOTHESES, _WORK = 30, 8
CASES = (
    Move(reductions.unless_false, final=True),
    Move(reductions.by_logic, final=True),
    Move(reductions.by_pieces, final=True),
)
_ROUTINE = (
    Move(algebra.at_once, once=True),
    Move(algebra.by_constants, once=True),
    Move(reductions.by_definitions, final=True),
    Move(algebra.by_normal_form, once=True),
    Move(algebra.by_tangents, once=True),
    Move(reductions.unless_algebraic, final=True),
    *CASES,
    Move(reductions.by_edges, final=True),
    Move(reductions.in_normal_form, final=True),
    Move(rearranging.by_exponentials),
)


def by_routine(goal: Term, known: Known, budget: Budget) -> Proof | None:
    return searched(goal, known, Search(_ROUTINE, budget, _WORK), [0])


def searched(goal: Term, known: Known, search: Search, depths: Sequence[float]) -> Proof | None:
    context = search.context(fact.conclusion for fact in known.near(goal, _MOST_HYPOTHESES))
    try:
        for depth in depths:
            if proof := search.solve(goal, context, depth):
                return Proof(known.justified(proof.theorem), summary(proof.explanation))
    except Exhausted:
        pass
    return None
