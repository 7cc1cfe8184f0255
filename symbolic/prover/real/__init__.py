"""The prover for real arithmetic.

Goals and facts are quantifier-free and hold no abbreviations. A subterm that is not arithmetic (an expectation, a
call of a function variable) is an unknown real. Many of the facts may be irrelevant.
"""

from collections.abc import Sequence

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import Theorem
from symbolic.prover.derived import Proof
from symbolic.prover.real.basic_search import by_routine
from symbolic.prover.real.known import Known, basics
from symbolic.prover.sieve import plainly_fails
from symbolic.terms.tree import Term
lazy from symbolic.prover.real.full_search import by_all_means  # most runs never need it


def quick(goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """Side conditions: signs, ranges and linear consequences. Under a millisecond, whether or not it succeeds."""
    return Known(facts).holds(goal)


def routine(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Algebra with the laws, monotonicity and tangents of exp, log and roots. Fails within tens of milliseconds."""
    known = Known(facts)
    return _directly(goal, known, budget) or by_routine(goal, known, budget)


def thorough(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Everything: what `routine` does, then calculus, induction over sums and subdivision.

    >>> from symbolic.terms.build import exp, reals
    >>> (x,) = reals("x")
    >>> proof = thorough(exp(x) * (2 - x) <= 2 + x, [kernel.assume(x >= 0)], Budget(60))
    >>> print(proof.explanation[-1])
    the value at x == 0 is 0
    """
    known = Known(facts)
    return _directly(goal, known, budget) or by_all_means(goal, known, budget)


def _directly(goal: Term, known: Known, budget: Budget) -> Proof | None:
    """By linear arithmetic and congruence on all the facts, which is the one look that the far ones get."""
    theorem = known.holds(goal)
    if theorem is None and not plainly_fails(goal, known.facts):
        facts = [*known.facts.values(), *basics(goal, *known.facts)]
        theorem = kernel.arithmetic(goal, facts, "linear", effort=20_000, seconds=budget.seconds())
    return theorem and Proof(theorem)
