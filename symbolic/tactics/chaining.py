"""Goals that go on from an earlier bound: if R <= a is known, R <= b needs only a <= b, which is about numbers."""

from collections.abc import Iterator

from symbolic.kernel import Theorem
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import linear
from symbolic.tactics.shapes import is_elementary
from symbolic.terms import ops
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import App, Term

MAX_BOUNDS = 3


def by_known_bound(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    if not is_app(goal, *ops.RELATIONS) or goal.op is ops.NE or not is_number(goal.args[0].sort):
        return None
    for position in (0, 1):
        side, other = goal.args[position], goal.args[1 - position]
        if is_elementary(side) or not is_elementary(other):
            continue
        above = None if goal.op is ops.EQ else (goal.op in (ops.LE, ops.LT)) == (position == 0)
        for bound, path in list(_bounds(context, side, above))[-MAX_BOUNDS:]:
            found = context.deeper.prove(goal.op(*((bound, other) if position == 0 else (other, bound))), effort)
            if found is not None:
                return linear(goal, found, *path)
    return None


def _bounds(context: Context, start: Term, above: bool | None) -> Iterator[tuple[Term, list[Theorem]]]:
    """The elementary terms that a chain of facts puts above the start, below it or (for None) equal to it."""
    facts = context.stating(ops.EQ, *(() if above is None else (ops.LE, ops.LT, ops.GE, ops.GT)))
    paths: dict[Term, list[Theorem]] = {start: []}
    pending = [start]
    for term in pending:
        for fact in facts:
            relation = fact.conclusion
            assert isinstance(relation, App)
            forwards = relation.args if (relation.op in (ops.LE, ops.LT)) == above else relation.args[::-1]
            for here, there in (forwards, forwards[::-1])[: 2 if relation.op is ops.EQ else 1]:
                if here == term and there not in paths:
                    paths[there] = [*paths[term], fact]
                    if is_elementary(there):
                        yield there, paths[there]
                    else:
                        pending.append(there)
