"""A goal in normal form, with the facts in normal form that the moves have collected for it."""

from collections.abc import Iterable, Sequence
from functools import partial

from symbolic.kernel import Theorem
from symbolic.prover.arithmetic import from_facts, no_harder_than
from symbolic.prover.context import MAX_NESTING, Goal, is_rule
from symbolic.prover.derived import backwards, pieces, right
from symbolic.prover.instances import informed, instances
from symbolic.prover.moves import Effort
from symbolic.prover.relevance import is_arithmetic_fact, normal_facts, relevant, sharing_totals
from symbolic.terms.inspection import is_about_indices, is_numerical, totals
from symbolic.terms.logic import FALSE
from symbolic.terms.tree import App, Term

MAX_TOTALS = 10
MAX_LATEST = 6
"""How many of the suppositions made on the way to a goal may call for instances, as its own terms do."""


def totals_in(terms: Sequence[Term]) -> list[App]:
    """The first few sums, products and integrals of some terms."""
    return list(dict.fromkeys(total for term in terms for total in totals(term)))[:MAX_TOTALS]


class NormalGoal:
    """The moves on one goal share one of these: `goal.remembered(NormalGoal)`.

    `equation` says that the goal is `target`. `related` has the statements of the facts that bear on that.
    """

    def __init__(self, goal: Goal) -> None:
        context, statement, self.effort = goal.context, goal.statement, goal.effort
        self.context = context = informed(context, statement, goal.effort) if goal.effort > Effort.SIDE else context
        self.equation = context.simplified(statement)
        self.target = right(self.equation)
        about = () if statement == FALSE else (statement, self.target)
        self.facts = {f.conclusion: f for f in normal_facts(context, *about, widely=goal.effort is Effort.THOROUGH)}
        self.rules: list[Theorem] = []
        self.instantiate(list(dict.fromkeys((statement, self.target))))
        supposed = [fact for fact in context.facts[-MAX_LATEST:] if fact.home is not context.root]
        self.latest = [fact.theorem.conclusion for fact in supposed]
        self.instantiate([fact for fact in self.latest if is_numerical(fact) and not is_about_indices(fact)])
        self.add_signs([self.target])
        self.related: list[Term] = []
        if goal.effort > Effort.SIDE:
            self.related = [fact.conclusion for fact in relevant(list(self.facts.values()), self.target)]
            self.instantiate([self.target, *self.related])

    def add(self, theorems: Iterable[Theorem]) -> list[Term]:
        """Collect facts. Gives the normal forms of those that are new."""
        new = []
        for piece in (piece for theorem in theorems for piece in pieces(theorem)):
            if is_rule(piece.conclusion):
                self.rules.append(piece)
            elif is_arithmetic_fact(piece.conclusion):
                fact = self.context.restated(piece)
                if fact.conclusion not in self.facts:
                    new.append(fact.conclusion)
                self.facts[fact.conclusion] = fact
        return new

    def add_signs(self, terms: Sequence[Term]) -> list[Term]:
        """Collect what the theories can show of the sign and size of each sum and integral in the terms."""
        context, new = self.context, []
        for total in totals_in(terms):
            for estimate in context.rulebook.signs[total.op]:
                new += self.add(context.listed((estimate, total), partial(estimate, context, total)))
        return new

    def instantiate(self, terms: Sequence[Term]) -> None:
        """Collect what the quantified facts say of the terms."""
        further = self.add(instances(self.context, terms))
        further += self.add(instances(self.context, further, rounds=1))
        self.link(further)

    def link(self, statements: Sequence[Term]) -> None:
        """Collect the facts that bear on some new ones."""
        if statements:
            self.facts.update((fact.conclusion, fact) for fact in normal_facts(self.context, *statements))

    def attempt(self, effort: Effort) -> Theorem | None:
        """The goal, by arithmetic from the facts collected so far."""
        facts, is_nested = list(self.facts.values()), self.context.nesting > 0
        if effort is not Effort.THOROUGH or is_nested:
            facts = sharing_totals(facts, self.target)
        if effort is Effort.ROUTINE and (is_nested or self.effort is effort):
            facts = no_harder_than(self.target, facts)
        return self.concluded(from_facts(self.context, self.target, facts, effort))

    def concluded(self, target: Theorem | None) -> Theorem | None:
        """The goal, if there is a proof of its normal form."""
        return target and backwards(self.equation, target)


def has_totals_to_enter(goal: Goal) -> bool:
    """Whether a goal may be taken apart any further, and it or its facts have a sum or an integral."""
    normal = goal.remembered(NormalGoal)
    return goal.context.nesting < MAX_NESTING and any(map(totals, (goal.statement, normal.target, *normal.related)))
