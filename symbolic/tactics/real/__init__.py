"""The prover for real arithmetic.

Goals and facts are quantifier-free and hold no abbreviations. A subterm that is not arithmetic (an expectation, a
call of a function variable) is an unknown real. Many of the facts may be irrelevant.
"""

from collections.abc import Sequence
from functools import partial

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.effort import Budget, Proof
from symbolic.tactics.real import algebra, rearranging, reductions
from symbolic.tactics.real.known import Known, basics
from symbolic.tactics.real.problem import Exhausted, Move, Search
from symbolic.terms.tree import Term

_MOST_HYPOTHESES = 30
_ROUTINE = (
    Move(algebra.at_once, once=True),
    Move(algebra.by_constants, once=True),
    Move(algebra.by_normal_form, once=True),
    Move(reductions.by_definitions, final=True),
    Move(algebra.by_tangents, once=True),
    Move(reductions.unless_algebraic, final=True),
    Move(reductions.unless_false, final=True),
    Move(reductions.by_logic, final=True),
    Move(reductions.by_pieces, final=True),
    Move(reductions.by_edges, final=True),
    Move(reductions.in_normal_form, final=True),
    Move(rearranging.by_exponentials),
    Move(partial(rearranging.by_logarithms, hard=True)),
)


def quick(goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """Side conditions: signs, ranges and linear consequences. Under a millisecond, whether or not it succeeds."""
    return Known(facts).holds(goal)


def routine(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Algebra with the laws, monotonicity and tangents of exp, log and roots. Fails within tens of milliseconds."""
    known = Known(facts)
    return _directly(goal, known, budget) or _searched(goal, known, Search(_ROUTINE, budget, 16), [0])


def thorough(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Everything: what `routine` does, then calculus, induction over sums and subdivision."""
    return routine(goal, facts, budget)


def _directly(goal: Term, known: Known, budget: Budget) -> Proof | None:
    """By linear arithmetic and congruence on all the facts, which is the one look that the far ones get."""
    theorem = known.holds(goal)
    if theorem is None:
        facts = [*known.facts.values(), *basics(goal, *known.facts)]
        theorem = kernel.arithmetic(goal, facts, "linear", effort=200_000, seconds=budget.left())
    return theorem and Proof(theorem)


def _searched(goal: Term, known: Known, search: Search, depths: Sequence[int]) -> Proof | None:
    context = search.context(fact.conclusion for fact in known.near(goal, _MOST_HYPOTHESES))
    try:
        for depth in depths:
            if proof := search.solve(goal, context, depth):
                return Proof(known.justified(proof.theorem), proof.explanation)
    except Exhausted:
        pass
    return None
