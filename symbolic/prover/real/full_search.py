"""All the moves, from cheap to dear. The search goes through them again at greater and greater depths."""

from functools import partial

from symbolic.budget import Budget
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.derived import Proof
from symbolic.prover.real import (
    algebra,
    induction,
    monotone,
    rearranging,
    reductions,
    series,
    subdivision,
    substitution,
)
from symbolic.prover.real.basic_search import CASES, searched
from symbolic.prover.real.known import Known
from symbolic.prover.real.problem import Move
from symbolic.terms.tree import Term

_DEPTHS, _WORK = (0, 2, 4, 8), 2_600
_CALCULUS = (
    Move(algebra.at_once, once=True),
    Move(algebra.by_constants, once=True),
    Move(reductions.with_fewer_hypotheses, final=True),
    Move(reductions.by_definitions, final=True),
    Move(algebra.by_normal_form, once=True),
    Move(algebra.by_tangents, once=True),
    Move(reductions.unless_false, final=True),
    Move(partial(algebra.by_polynomials, effort=300_000), once=True),
    *CASES,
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


def _bound(statement: Term, budget: Budget) -> Theorem:
    """A Taylor or Pade bound, proved by calculus when first wanted. All steps share it, so none pays the work."""
    proof = searched(statement, Known(()), _CALCULUS, Budget(budget.seconds()), _WORK, _DEPTHS[-1:])
    if proof is None:
        raise NotApplicable(f"cannot show {statement}")
    return proof.theorem


_THOROUGH = (
    *_CALCULUS,
    Move(partial(algebra.by_curves, prove=_bound), once=True, depth=4),
    Move(partial(algebra.by_polynomials, effort=3_000_000), once=True, depth=4),
)


def by_all_means(goal: Term, known: Known, budget: Budget) -> Proof | None:
    return searched(goal, known, _THOROUGH, budget, _WORK, _DEPTHS)
