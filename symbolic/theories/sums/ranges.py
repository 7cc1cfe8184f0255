"""Bring sums and products over nearly the same range to the same one."""

from collections.abc import Sequence
from itertools import permutations

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import guarded, then, use
from symbolic.prover.normal_goal import NormalGoal, totals_in
from symbolic.terms import ops
from symbolic.terms.tree import App, Term
from symbolic.theories.sums.normal_form import last_apart

MAX_OFFSET = 3


def _equations(context: Context, terms: Sequence[Term]) -> list[Theorem]:
    """For each sum or product, one equation that moves its range towards that of another."""
    found: dict[App, Theorem] = {}
    for total, other in permutations(totals_in(terms), 2):
        if total not in found and total.op is other.op and total.op in (ops.SUM, ops.PRODUCT):
            equation = _towards(context, total, other)
            if equation is not None:
                found[total] = equation
    return list(found.values())


def _towards(context: Context, binder: App, other: App) -> Theorem | None:
    (low, high, body), (other_low, other_high, other_body) = binder.args, other.args
    early, late = polynomials.whole_difference(other_low, low), polynomials.whole_difference(high, other_high)
    if late is not None and early == -late and late > 0 and binder.op is ops.SUM and body != other_body:
        return use("sum_shift", low, high, body, -late)
    if late is not None and 0 < late <= MAX_OFFSET:
        return last_apart(context, binder)
    if binder.op is ops.PRODUCT:
        return None
    if early is not None and early > 0 and (late is not None or body == other_body):
        return guarded("sum_split", low, high, body, other_low - 1, by=context.evident)
    if low == other_low and high != other_high and body == other_body:
        return guarded("sum_split", low, high, body, other_high, by=context.evident)
    if high == other_high and low != other_low and body == other_body:
        return guarded("sum_split", low, high, body, other_low - 1, by=context.evident)
    return None


def note_nearby_ranges(goal: Goal) -> None:
    """Collect the equations between the sums of a goal and of its facts, for the moves that follow."""
    normal = goal.remembered(NormalGoal)
    normal.add(_equations(normal.context, [normal.target, *normal.related]))


def note_last_factors(goal: Goal) -> None:
    """Collect what each product is without its last factor, for the moves that follow."""
    normal = goal.remembered(NormalGoal)
    products = (total for total in totals_in([normal.target]) if total.op is ops.PRODUCT)
    normal.instantiate(normal.add(filter(None, (last_apart(normal.context, product) for product in products))))


def on_one_range(goal: Goal) -> Theorem | None:
    """Prove the goal with the ranges of its sums brought closer together.

    >>> uses(on_one_range, Sum((i, 1, n), f(i)) <= f(n) + Sum((i, 1, n - 1), exp(f(i))), n >= 1)
    True
    """
    normal = goal.remembered(NormalGoal)
    equations = _equations(normal.context, [normal.target])
    if not equations:
        return None
    moved = then(kernel.rewrite(normal.target, *equations), normal.context.simplified)
    return goal.through(kernel.transitive(normal.equation, moved), normal.context.deeper)
