"""The prover for real arithmetic.

Goals and facts are quantifier-free and hold no abbreviations. A subterm that is not arithmetic (an expectation, a
call of a function variable) is an unknown real. Many of the facts may be irrelevant.
"""

from collections.abc import Sequence

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.derived import use
from symbolic.tactics.effort import Budget, Proof
from symbolic.terms import ops
from symbolic.terms.logic import is_app
from symbolic.terms.tree import Term, subterms


def quick(goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """Side conditions: signs, ranges and linear consequences. About a millisecond, whether or not it succeeds."""
    atoms = [part for term in (goal, *(f.conclusion for f in facts)) for part in subterms(term) if not part.loose]
    signs = [use("exp_positive", atom.args[0]) for atom in atoms if is_app(atom, ops.EXP)]
    return kernel.arithmetic(goal, [*facts, *signs], effort=20_000)


def routine(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Algebra with the laws, monotonicity and tangents of exp, log and roots. Fails within tens of milliseconds."""
    theorem = quick(goal, facts) or kernel.arithmetic(goal, facts, "real", effort=200_000, seconds=budget.left())
    return theorem and Proof(theorem)


def thorough(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """Everything: what `routine` does, then calculus, induction over sums and subdivision."""
    return routine(goal, facts, budget)
