"""From what a cited lemma says to the goal, where the two differ by more than algebra.

>>> from proofs.markov import markov
>>> from symbolic.script.verdict import Claim, Hypothesis, judge
>>> from symbolic.terms.build import probability, random_variable
>>> P, X = probability("P"), random_variable("X")
>>> given = [Hypothesis(P.almost_surely(X >= 0)), Hypothesis(P.E(X) <= 1)]
>>> judge(Claim(4 * P(X > 4) <= 1, given, hints=[markov.lemma])).verdict.value
'proved'
"""

from collections.abc import Iterator
from itertools import islice, product

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.averages import Average
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import linear, right
from symbolic.tactics.instances import informed
from symbolic.tactics.shapes import atoms, opened
from symbolic.terms import definitions, ops
from symbolic.terms.build import Ind
from symbolic.terms.logic import Implies, is_app
from symbolic.terms.tree import App, Num, Term, replace

MAX_PAIRS, MAX_CHAINS = 6, 2


def _cited(context: Context, goal: Term, effort: Effort) -> tuple[Context, list[App]]:
    """The context with the instances of its lemmas, and the inequalities among those."""
    extended = informed(context, goal, effort)
    new = (fact.theorem.conclusion for fact in extended.facts if fact.home is not context.root)
    return extended, [statement for statement in new if is_app(statement, ops.LE, ops.GE)]


def _events(term: Term) -> list[App]:
    return [atom for atom in atoms(term) if is_app(atom, definitions.PROBABILITY)]


def with_events_compared(context: Context, goal: Term, effort: Effort) -> Context:
    """The context, knowing where an event of the goal implies, or follows from, one that a lemma speaks of."""
    mine = _events(goal) if context.lemmas else []
    if not mine:
        return context
    extended, cited = _cited(context, goal, effort)
    theirs = dict.fromkeys(event for statement in cited for event in _events(statement))
    pairs = ((a, b) for a, b in product(mine, theirs) if a not in theirs and b not in mine and a.args[0] == b.args[0])
    found = (_monotone(extended, *pair) for a, b in islice(pairs, MAX_PAIRS) for pair in ((a, b), (b, a)))
    return context.knowing(*filter(None, found))


def _monotone(context: Context, smaller: App, larger: App) -> Theorem | None:
    first, second = kernel.unfold(smaller), kernel.unfold(larger)
    point, event = opened(smaller.args[1], context.free, smaller.free, larger.free)
    total, other = right(first), larger.args[1](point)
    assert isinstance(total, App)
    average, gap = Average(total, point, Num(1)), Ind(other) - Ind(event)

    def implied(inner: Context) -> Theorem | None:
        found = inner.holds(Implies(event, other))
        return found and linear(gap >= 0, found)

    apart = average.linear(context, gap, [(Num(1), Ind(other)), (Num(-1), Ind(event))])
    sign = apart and average.nonnegative(context.knowing(apart), gap, implied)
    return apart and sign and linear(smaller <= larger, kernel.split(sign)[0], kernel.split(apart)[1], first, second)


def _chains(goal: Term, cited: list[App]) -> Iterator[Term]:
    for statement in cited:
        for side, other in (statement.args, statement.args[::-1]):
            if side in atoms(goal) and any(is_app(a, ops.SUM) and a not in atoms(goal) for a in atoms(other)):
                yield replace(goal, {side: other})


def through_a_sum(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    """A lemma bounds a term of the goal by a sum that the goal does not show: prove the goal of that sum."""
    if not context.lemmas or context.nesting:
        return None
    extended, cited = _cited(context, goal, effort)
    for rest in islice(_chains(goal, cited), MAX_CHAINS):
        link = context.deeper.prove(rest, effort)
        found = link and extended.knowing(link).evident(goal)
        if found is not None:
            return found
    return None
