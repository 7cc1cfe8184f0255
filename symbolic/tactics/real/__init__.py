"""The prover for real arithmetic.

Goals and facts are quantifier-free and hold no abbreviations. A subterm that is not arithmetic (an expectation, a
call of a function variable) is an unknown real. Many of the facts may be irrelevant.
"""

from collections.abc import Sequence
from functools import cache, partial

from symbolic import kernel
from symbolic.kernel import Rejected, Theorem
from symbolic.tactics.effort import Budget, Proof
from symbolic.tactics.real import (
    algebra,
    induction,
    monotone,
    rearranging,
    reductions,
    series,
    subdivision,
    substitution,
)
from symbolic.tactics.real.explaining import summary
from symbolic.tactics.real.known import Known, basics
from symbolic.tactics.real.problem import Exhausted, Move, Search
from symbolic.terms.tree import Term

_MOST_HYPOTHESES, _DEPTHS = 30, (0, 2, 4, 8)
_ROUTINE_WORK, _THOROUGH_WORK = 8, 160
_ALGEBRA = (
    Move(algebra.at_once, once=True),
    Move(algebra.by_constants, once=True),
    Move(reductions.by_definitions, final=True),
    Move(algebra.by_normal_form, once=True),
    Move(algebra.by_tangents, once=True),
)
_CASES = (
    Move(reductions.unless_false, final=True),
    Move(reductions.by_logic, final=True),
    Move(reductions.by_pieces, final=True),
)
_ROUTINE = (
    *_ALGEBRA,
    Move(reductions.unless_algebraic, final=True),
    *_CASES,
    Move(reductions.by_edges, final=True),
    Move(reductions.in_normal_form, final=True),
    Move(rearranging.by_exponentials),
)
_CALCULUS = (
    Move(algebra.at_once, once=True),
    Move(algebra.by_constants, once=True),
    Move(reductions.with_fewer_hypotheses, final=True),
    *_ALGEBRA[2:],
    Move(reductions.unless_false, final=True),
    Move(partial(algebra.by_polynomials, effort=300_000), once=True),
    *_CASES,
    Move(reductions.by_contradiction, depth=1),
    Move(reductions.without_hard_hypotheses, depth=1),
    Move(series.by_writing_out, final=True),
    Move(induction.by_rounding, depth=1),
    Move(reductions.by_edges, final=True),
    Move(reductions.in_normal_form, final=True),
    Move(series.by_inner_sums, final=True, depth=1),
    Move(series.by_telescoping, depth=1),
    Move(series.by_first_term, depth=1),
    Move(reductions.by_both_sides, depth=1),
    Move(rearranging.by_exponentials),
    Move(substitution.by_abstraction),
    Move(induction.by_induction, depth=1),
    Move(induction.by_small_values, depth=3),
    Move(substitution.unless_discrete, final=True),
    Move(rearranging.by_factors),
    Move(rearranging.by_coefficients),
    Move(rearranging.by_squaring),
    Move(partial(rearranging.by_logarithms, promising=True)),
    Move(monotone.by_monotonicity, depth=1),
    Move(monotone.by_concavity, depth=1),
    Move(substitution.by_reciprocal, depth=1),
    Move(subdivision.by_boxes, once=True),
    Move(partial(rearranging.by_logarithms, promising=False), depth=2),
    Move(substitution.by_scaling, depth=2),
    Move(monotone.by_turning_point, depth=2),
    Move(subdivision.by_splitting, depth=2),
)


@cache
def _bound(statement: Term) -> Theorem:
    """A Taylor or Pade bound, proved by calculus when it is first wanted."""
    proof = _searched(statement, Known(()), Search(_CALCULUS, Budget(60), _THOROUGH_WORK), _DEPTHS[-1:])
    if proof is None:
        raise Rejected(f"cannot show {statement}")
    return proof.theorem


_THOROUGH = (
    *_CALCULUS,
    Move(partial(algebra.by_curves, prove=_bound), once=True, depth=4),
    Move(partial(algebra.by_polynomials, effort=3_000_000), once=True, depth=4),
)


def quick(goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """Side conditions: signs, ranges and linear consequences. Under a millisecond, whether or not it succeeds."""
    return Known(facts).holds(goal)


def routine(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Algebra with the laws, monotonicity and tangents of exp, log and roots. Fails within tens of milliseconds."""
    known = Known(facts)
    return _directly(goal, known, budget) or _searched(goal, known, Search(_ROUTINE, budget, _ROUTINE_WORK), [0])


def thorough(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Everything: what `routine` does, then calculus, induction over sums and subdivision."""
    known = Known(facts)
    return _directly(goal, known, budget) or _searched(goal, known, Search(_THOROUGH, budget, _THOROUGH_WORK), _DEPTHS)


def _directly(goal: Term, known: Known, budget: Budget) -> Proof | None:
    """By linear arithmetic and congruence on all the facts, which is the one look that the far ones get."""
    theorem = known.holds(goal)
    if theorem is None:
        facts = [*known.facts.values(), *basics(goal, *known.facts)]
        theorem = kernel.arithmetic(goal, facts, "linear", effort=200_000, seconds=budget.left())
    return theorem and Proof(theorem)


def _searched(goal: Term, known: Known, search: Search, depths: Sequence[float]) -> Proof | None:
    context = search.context(fact.conclusion for fact in known.near(goal, _MOST_HYPOTHESES))
    try:
        for depth in depths:
            if proof := search.solve(goal, context, depth):
                return Proof(known.justified(proof.theorem), summary(proof.explanation))
    except Exhausted:
        pass
    return None
