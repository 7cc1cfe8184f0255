"""The largest and the least term of a sequence, and their indices."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import guarded, linear, right
from symbolic.prover.gathering import by_gathering
from symbolic.prover.moves import Effort
from symbolic.prover.normal_goal import NormalGoal
from symbolic.terms import ops
from symbolic.terms.inspection import closed_parts
from symbolic.terms.logic import Eq, between, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, subterms
from symbolic.theories.sums.summation import for_each_index


def attained(context: Context, maximum: App) -> Theorem:
    """maximum = its sequence at an index that the cases name, or else at its best index.

    >>> uses(attained, Eq(Max(t, If(Eq(t, 1), 2, 1)), 2), n >= 1)
    True
    """
    low, high, sequence = maximum.args
    definition = kernel.unfold(maximum)
    comparisons = (part for part in subterms(sequence) if is_app(part, ops.EQ) and part.loose)
    named = (side for part in comparisons for side in part.args if side.sort is INT and not side.loose)
    index, body, inside = context.in_range(maximum)
    for candidate in dict.fromkeys(named):
        in_range = context.evident(between(low, candidate, high))
        largest = in_range and inside.holds(body <= sequence(candidate))
        best = largest and guarded("maximum_attained", low, high, sequence, by=context.evident)
        if in_range and largest and best:
            best_in_range, above_all = kernel.split(best)
            below = kernel.specialise(for_each_index(maximum.args, index, largest), ops.ARGMAX(low, high, sequence))
            facts = (
                kernel.modus_ponens(below, best_in_range),
                kernel.modus_ponens(kernel.specialise(above_all, candidate), in_range),
            )
            return kernel.transitive(definition, linear(Eq(right(definition), sequence(candidate)), *facts))
    return definition


def best_index(context: Context, index: App) -> Theorem | None:
    """It is in range, and no term is larger than its own."""
    return guarded("maximum_attained", *index.args, by=context.evident)


def note_largest_terms(goal: Goal) -> None:
    """Collect that a largest term is at least the average, for the moves that follow."""
    normal = goal.remembered(NormalGoal)
    for best in [part for part in closed_parts(normal.target) if is_app(part, ops.ARGMAX)][:2]:
        low, high, sequence = best.args
        above = (high - low + 1) * sequence(best) >= ops.SUM(*best.args)
        normal.add(filter(None, [by_gathering(normal.context.shallow, above, Effort.ROUTINE)]))
