"""A maximum of a sequence that is given by cases, when one of its cases is plainly the largest."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.context import Context
from symbolic.tactics.derived import guarded, linear, right
from symbolic.tactics.sums import throughout
from symbolic.terms import ops
from symbolic.terms.logic import Eq, between, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, subterms


def attained(context: Context, maximum: App) -> Theorem:
    """maximum = its sequence at an index that the cases name, or else at its best index."""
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
            below = kernel.specialise(throughout(maximum, index, largest), ops.ARGMAX(low, high, sequence))
            facts = (
                kernel.modus_ponens(below, best_in_range),
                kernel.modus_ponens(kernel.specialise(above_all, candidate), in_range),
            )
            return kernel.transitive(definition, linear(Eq(right(definition), sequence(candidate)), *facts))
    return definition
