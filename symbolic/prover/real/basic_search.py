"""The moves that need no calculus, in the order in which they are tried, and how a search is started."""

from collections.abc import Sequence

from symbolic.budget import Budget
from symbolic.prover.derived import Proof
from symbolic.prover.real import algebra, rearranging, reductions
from symbolic.prover.real.explaining import summary
from symbolic.prover.real.known import Known
from symbolic.prover.real.problem import Move, Search
from symbolic.terms.tree import Term

_MOST_HYPOTHESES, _WORK = 30, 160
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
    return searched(goal, known, _ROUTINE, budget, _WORK, [0])


def searched(
    goal: Term, known: Known, moves: Sequence[Move], budget: Budget, work: float, depths: Sequence[float]
) -> Proof | None:
    """Go through the moves at each depth in turn, on a share of the budget."""
    with budget.share(work) as share:
        search = Search(moves, share)
        context = search.context(fact.conclusion for fact in known.near(goal, _MOST_HYPOTHESES))
        for depth in depths:
            if proof := search.solve(goal, context, depth):
                return Proof(known.justified(proof.theorem), summary(proof.explanation))
    return None
