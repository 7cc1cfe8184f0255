"""Goals such as "f is integrable" that follow from the facts by logic alone, whatever the property means."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.closing import close
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import backwards, left, right
from symbolic.tactics.shapes import atoms
from symbolic.terms import ops
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App


def by_logic(context: Context, goal: App) -> Theorem | None:
    """The property holds at an equal index, or is what the facts leave when its negation is absurd."""
    compound = context.stating(ops.IMPLIES, ops.OR, ops.NOT)
    mentioned = any(goal in atoms(fact.conclusion) for fact in compound)
    return _at_an_equal_index(context, goal) or (close(context, goal, Effort.EVIDENT) if mentioned else None)


def _at_an_equal_index(context: Context, goal: App) -> Theorem | None:
    """From A_t = j, what holds of arm A_t holds of arm j. The arithmetic oracle cannot see this under a binder."""
    equations = [fact for fact in context.stating(ops.EQ) if left(fact).sort is INT is right(fact).sort]
    for fact in context.stating(goal.op) if equations else ():
        there, here = (kernel.rewrite(term, *equations) for term in (fact.conclusion, goal))
        if right(there) == right(here):
            return backwards(here, kernel.convert(there, fact))
    return None
