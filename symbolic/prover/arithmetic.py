"""Hand a goal to the real prover, with the facts that bear on it. Each sum and integral is an unknown to it."""

from collections.abc import Sequence

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.kernel.arithmetic import attempt
from symbolic.prover import real
from symbolic.prover.context import Context
from symbolic.prover.instances import instances
from symbolic.prover.moves import Effort
from symbolic.prover.relevance import congruences, relevant
from symbolic.prover.sieve import plainly_fails
from symbolic.terms.inspection import closed_parts, is_elementary, is_polynomial
from symbolic.terms.logic import FALSE
from symbolic.terms.memory import memo
from symbolic.terms.tree import Term, children

POLYNOMIAL_EFFORT = 8_000
MAX_HARD_FACTS = 6


def as_they_stand(context: Context, goal: Term) -> list[Theorem]:
    """The facts and instances that bear on a goal, with no normal form taken."""
    facts = [fact.theorem for fact in context.facts] + instances(context, [goal])
    return facts if goal == FALSE else relevant(facts, goal)


def no_harder_than(goal: Term, facts: list[Theorem]) -> list[Theorem]:
    return [fact for fact in facts if is_polynomial(fact.conclusion)] if is_polynomial(goal) else facts


def from_facts(context: Context, goal: Term, facts: Sequence[Theorem], effort: Effort) -> Theorem | None:
    """The goal, by as much of the real prover as the effort allows.

    >>> uses(from_facts, log(1 + P.E(X)) <= P.E(X), P.E(X) >= 0)
    True
    """
    facts = facts if goal == FALSE else relevant(facts, goal, widely=True)
    key = ("real", goal, effort, frozenset(fact.conclusion for fact in facts))
    if key in context.search.failures:
        return None
    context.spend(2)
    if effort <= Effort.SIDE:
        theorem = real.quick(goal, facts)
    elif (answer := _if_polynomial(context, goal, facts)) is not None:
        theorem = answer if isinstance(answer, Theorem) else None
    elif len(tiers := _nearest(goal, facts)) > 1:
        theorem = next(filter(None, (from_facts(context, goal, few, effort) for few in tiers)), None)
        theorem = theorem or kernel.arithmetic(goal, facts, "linear", effort=5 * POLYNOMIAL_EFFORT)
    else:
        theorem = _searched(context, goal, facts, effort)
    if theorem is None:
        context.search.failures.add(key)
    return theorem


def _searched(context: Context, goal: Term, facts: Sequence[Theorem], effort: Effort) -> Theorem | None:
    if context.nesting or not is_elementary(goal):
        facts = [*facts, *congruences(goal, facts)]
    method = real.routine if effort is Effort.ROUTINE else real.thorough
    proof = method(goal, facts, context.search.budget)
    if proof is None:
        return None
    for line in proof.explanation:
        context.note(line)
    return proof.theorem


def _nearest(goal: Term, facts: Sequence[Theorem]) -> list[Sequence[Theorem]]:
    """Each exponential or logarithm costs the real prover dearly. Where many facts bring new ones, first leave
    those out, and then take only the few that are most like the goal."""
    own = _hard_parts(goal)
    hard = [fact for fact in reversed(facts) if not _hard_parts(fact.conclusion) <= own]
    if len(hard) <= MAX_HARD_FACTS:
        return [facts]
    parts = set(closed_parts(goal))
    hard.sort(key=lambda fact: -len(parts.intersection(found := closed_parts(fact.conclusion))) / len(found))
    return [[fact for fact in facts if fact not in dropped] for dropped in (hard, hard[MAX_HARD_FACTS:])]


@memo
def _hard_parts(term: Term) -> frozenset[Term]:
    if is_polynomial(term):
        return frozenset()
    inside = frozenset[Term]().union(*map(_hard_parts, children(term)))
    return inside or frozenset((term,))


def _if_polynomial(context: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem | str | None:
    """Z3's proof, or word of a model. Where Z3 knows every function, a model shows that the real prover would fail."""
    statements = [fact.conclusion for fact in facts]
    if is_elementary(goal) or not all(map(is_polynomial, (goal, *statements))):
        return None
    if plainly_fails(goal, statements):
        return "a model"
    return attempt(
        goal, facts, "mixed", effort=POLYNOMIAL_EFFORT, seconds=context.search.budget.seconds(), watch=[goal]
    )
