"""Go on from an earlier bound: if R <= a is known, R <= b needs only a <= b, which is about numbers."""

from collections.abc import Iterator

from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import linear
from symbolic.terms import ops
from symbolic.terms.inspection import ORDERS, as_app, is_elementary, is_relation, smaller_first
from symbolic.terms.tree import Term

MAX_BOUNDS = 3


def by_known_bound(goal: Goal) -> Theorem | None:
    """A relation with one elementary side, from a chain of facts that leads from its other side to an elementary term.

    >>> uses(by_known_bound, P.E(X) <= sqrt(x), P.E(X) <= P.E(Y), P.E(Y) <= log(1 + x), x >= 0)
    True
    """
    statement = goal.statement
    if not is_relation(statement) or statement.op is ops.NE:
        return None
    for side, other in (statement.args, statement.args[::-1]):
        if is_elementary(side) or not is_elementary(other):
            continue
        above = None if statement.op is ops.EQ else side == smaller_first(statement)[0]
        for bound, path in list(_bounds(goal.context, side, above))[-MAX_BOUNDS:]:
            rest = statement.op(*(bound if part == side else part for part in statement.args))
            found = goal.context.deeper.prove(rest, goal.effort)
            if found is not None:
                return linear(statement, found, *path)
    return None


def _bounds(context: Context, start: Term, above: bool | None) -> Iterator[tuple[Term, list[Theorem]]]:
    """The elementary terms that a chain of facts puts above the start, below it or (for None) equal to it."""
    links = []
    for fact in context.stating(ops.EQ, *ORDERS):
        relation = as_app(fact.conclusion)
        small, large = smaller_first(relation)
        if relation.op is ops.EQ or above is True:
            links.append((small, large, fact))
        if relation.op is ops.EQ or above is False:
            links.append((large, small, fact))
    paths: dict[Term, list[Theorem]] = {start: []}
    pending = [start]
    for term in pending:
        for here, there, fact in links:
            if here == term and there not in paths:
                paths[there] = [*paths[term], fact]
                if is_elementary(there):
                    yield there, paths[there]
                else:
                    pending.append(there)
