"""Arithmetic about sums, expectations and indexed quantities: gather what is known, and call the real prover."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.kernel.arithmetic import attempt
from symbolic.tactics import averages, densities, estimates, indices, induction, real, tangents, termwise
from symbolic.tactics.chaining import by_known_bound
from symbolic.tactics.context import MAX_NESTING, Context, Effort, is_rule
from symbolic.tactics.derived import backwards, linear, pieces, right, unchanged
from symbolic.tactics.effort import Budget, OutOfTime, Proof
from symbolic.tactics.facts import congruences, is_arithmetic_fact, normal_facts, relevant, sharing_binders
from symbolic.tactics.instances import informed, instances
from symbolic.tactics.pointwise import by_gathering, can_be_gathered, factors_of, has_binders, is_linear_in_binders
from symbolic.tactics.polynomials import TooLarge
from symbolic.tactics.shapes import atoms, closed_parts, is_about_indices, is_elementary, is_numerical, is_polynomial
from symbolic.terms import definitions, ops
from symbolic.terms.logic import FALSE, TRUE, And, Eq, Not, is_app
from symbolic.terms.memory import memo
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import Term, Var, children, replace

Tactic = Callable[[], Theorem | None]
POLYNOMIAL_EFFORT, THOROUGH_COST = 8_000, 15
REAL_WORK = {Effort.ROUTINE: 50, Effort.THOROUGH: 400}
SECONDS_A_UNIT = 0.008
MAX_HARD_FACTS = 6
MAX_LATEST = 6
"""How many of the suppositions made on the way to a goal may call for instances, as its own terms do."""


def as_they_stand(context: Context, goal: Term) -> list[Theorem]:
    facts = [fact.theorem for fact in context.facts] + instances(context, [goal])
    return facts if goal == FALSE else relevant(facts, goal)


def close(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    if effort is Effort.EVIDENT and indices.is_linear(goal):
        return indices.decide(context, goal)
    if effort is Effort.EVIDENT:
        return real.quick(goal, as_they_stand(context, goal))
    speculative = context.nesting and effort > Effort.SIDE
    if speculative and context.is_hopeless(goal):
        return None
    found = None if speculative and not indices.is_linear(goal) else context.evident(goal)
    if found is None and effort > Effort.SIDE:
        found = None if context.nesting else termwise.as_written(context, goal)
        found = found or _without_normal_forms(context, goal, effort)
        found = found or (None if speculative else by_known_bound(context, goal, effort))
    if found is not None:
        return found
    if (
        effort > Effort.SIDE
        and context.nesting >= MAX_NESTING
        and can_be_gathered(right(context.simplified(goal)), context.root.free)
    ):
        return None
    try:
        return _Goal(informed(context, goal, effort) if effort > Effort.SIDE else context, goal, effort).proof()
    except TooLarge:
        return None


def _without_normal_forms(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    """A goal about numbers alone, or about nothing that the facts do not mention, may need the real prover only."""
    facts = as_they_stand(context, goal)
    if is_elementary(goal):
        found = _real(context, goal, [fact for fact in facts if is_elementary(fact.conclusion)], effort)
        if found is not None or all(is_elementary(fact.conclusion) for fact in facts):
            return found
    mentioned = {atom for fact in facts for atom in atoms(fact.conclusion)}
    if (not context.nesting or has_binders(goal)) and all(a in mentioned or isinstance(a, Var) for a in atoms(goal)):
        return _real(context, goal, _no_harder_than(goal, facts) if context.nesting else facts, Effort.ROUTINE)
    return None


def _no_harder_than(goal: Term, facts: list[Theorem]) -> list[Theorem]:
    return [fact for fact in facts if is_polynomial(fact.conclusion)] if is_polynomial(goal) else facts


def _real(context: Context, goal: Term, facts: Sequence[Theorem], effort: Effort) -> Theorem | None:
    facts = facts if goal == FALSE else relevant(facts, goal, widely=True)
    key = ("real", goal, effort, frozenset(fact.conclusion for fact in facts))
    if key in context.search.failures:
        return None
    context.search.spend(2)
    if effort <= Effort.SIDE:
        theorem = real.quick(goal, facts)
    elif (answer := _if_polynomial(context, goal, facts)) is not None:
        theorem = answer if isinstance(answer, Theorem) else None
    elif effort is Effort.THOROUGH and context.nesting and not context.search.may_attempt(THOROUGH_COST):
        return None
    elif len(tiers := _nearest(goal, facts)) > 1:
        theorem = next(filter(None, (_real(context, goal, few, effort) for few in tiers)), None)
        theorem = theorem or kernel.arithmetic(goal, facts, "linear", effort=5 * POLYNOMIAL_EFFORT)
    else:
        context.search.spend(REAL_WORK[effort])
        proof = _within_its_share(context, goal, facts, effort)
        for line in proof.explanation if proof else ():
            context.note(line)
        theorem = proof.theorem if proof else None
    if theorem is None:
        context.search.failures.add(key)
    return theorem


def _within_its_share(context: Context, goal: Term, facts: Sequence[Theorem], effort: Effort) -> Proof | None:
    """The real prover's counts do not bound its time on a goal with many unknowns, so one guess gets a share only."""
    search, method = context.search, real.routine if effort is Effort.ROUTINE else real.thorough
    if is_elementary(goal) and not context.nesting:
        return method(goal, facts, search.budget)
    facts = [*facts, *congruences(goal, facts)]
    share = min(search.budget.left(), SECONDS_A_UNIT * REAL_WORK[effort] * search.generosity)
    try:
        return method(goal, facts, Budget(share, time.process_time))
    except OutOfTime:
        search.spend(4 * REAL_WORK[effort])
        return None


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
    """Z3's proof or model. Where it knows every function, a model shows that the real prover would fail too."""
    if is_elementary(goal) or not all(map(is_polynomial, (goal, *(fact.conclusion for fact in facts)))):
        return None
    return attempt(goal, facts, "mixed", effort=POLYNOMIAL_EFFORT, seconds=context.search.budget.left(), watch=[goal])


class _Goal:
    """One goal, its normal form, and the facts in normal form that have been gathered for it."""

    def __init__(self, context: Context, goal: Term, effort: Effort) -> None:
        self.context, self.goal, self.effort = context, goal, effort
        self.normal = context.simplified(goal)
        self.target = right(self.normal)
        about = () if goal == FALSE else (goal, self.target)
        self.facts = {f.conclusion: f for f in normal_facts(context, *about, widely=effort is Effort.THOROUGH)}
        self.rules: list[Theorem] = []

    def add(self, theorems: Iterable[Theorem]) -> list[Term]:
        new = []
        for piece in (piece for theorem in theorems for piece in pieces(theorem)):
            if is_rule(piece.conclusion):
                self.rules.append(piece)
            elif is_arithmetic_fact(piece.conclusion):
                fact = self.context.restated(piece)
                new += [fact.conclusion] * (fact.conclusion not in self.facts)
                self.facts[fact.conclusion] = fact
        return new

    def instantiate(self, terms: Sequence[Term]) -> None:
        further = self.add(instances(self.context, terms))
        further += self.add(instances(self.context, further, rounds=1))
        self.link(further)

    def link(self, statements: Sequence[Term]) -> None:
        if statements:
            self.facts.update((fact.conclusion, fact) for fact in normal_facts(self.context, *statements))

    def attempt(self, effort: Effort) -> Theorem | None:
        facts = list(self.facts.values())
        if effort is not Effort.THOROUGH or self.context.nesting:
            facts = sharing_binders(facts, self.target)
        if effort is Effort.ROUTINE and (self.context.nesting or self.effort is effort):
            facts = _no_harder_than(self.target, facts)
        found = _real(self.context, self.target, facts, effort)
        return found and backwards(self.normal, found)

    def proof(self) -> Theorem | None:
        context, both = self.context, list(dict.fromkeys((self.goal, self.target)))
        self.instantiate(both)
        latest = [fact.theorem.conclusion for fact in context.facts[-MAX_LATEST:] if fact.home is not context.root]
        self.instantiate([fact for fact in latest if is_numerical(fact) and not is_about_indices(fact)])
        self.add(estimates.signs(context, [self.target]))
        if self.effort is Effort.SIDE:
            found = self.attempt(Effort.SIDE)
            if found is None and not context.nesting and self.add(estimates.signs(context, [self.goal])):
                return self.attempt(Effort.SIDE)
            return found
        related = [fact.conclusion for fact in relevant(list(self.facts.values()), self.target)]
        self.instantiate([self.target, *related])
        self.add(estimates.ranges(context, [self.target, *related]))
        found = self.attempt(Effort.ROUTINE)
        if found is None and context.nesting < MAX_NESTING and estimates.binders([*both, *related]):
            return self.taken_apart(related, latest)
        return found or (self.attempt(self.effort) if self.effort is Effort.THOROUGH else None)

    def taken_apart(self, related: list[Term], latest: list[Term]) -> Theorem | None:
        context = self.context
        first: list[Tactic] = [self.by_parts, self.on_one_range, partial(self.by_cases, on_sums=True)]
        shallow: list[Tactic] = [
            partial(self.pointwise, context.shallow),
            partial(self.pointwise, context.shallow, with_facts=True),
        ]
        gathering: list[Tactic] = [*shallow, partial(self.pointwise, context.deeper)]
        whole: list[Tactic] = [
            partial(self.with_estimates, related, latest),
            partial(self.by_tangents, related),
        ]
        last: list[Tactic] = [self.by_cases]
        if self.effort is Effort.THOROUGH:
            whole.append(self.by_calculus)
            last.append(self.both_ways)
        elif not context.nesting and not any(lemma.is_unasked for lemma in context.lemmas):
            whole.insert(1, self.by_induction)
        # Gathering is for a goal that is linear in its sums and integrals, and estimates are for one that is not.
        middle: list[Tactic] = (
            [*gathering, *whole] if is_linear_in_binders(self.goal) else [*shallow[:1], *whole, *gathering[1:]]
        )
        return next(filter(None, (tactic() for tactic in (*first, *middle, *last))), None)

    def by_parts(self) -> Theorem | None:
        """A disjunction holds if one side does wherever the other fails."""
        if not is_app(self.goal, ops.OR):
            return None
        for kept, other in (self.goal.args, self.goal.args[::-1]):
            found = self.context.deeper.supposing(Not(other)).prove(kept, self.effort)
            if found is not None:
                return linear(self.goal, kernel.discharge(Not(other), found))
        return None

    def on_one_range(self) -> Theorem | None:
        equation = estimates.aligned(self.context, self.target)
        found = equation and self.context.deeper.prove(right(equation), self.effort)
        return equation and found and backwards(self.normal, backwards(equation, found))

    def pointwise(self, context: Context, with_facts: bool = False) -> Theorem | None:
        stated = relevant([fact.theorem for fact in context.facts], self.goal) if with_facts else []
        normal = normal_facts(self.context, self.goal, self.target) if with_facts else []
        found = by_gathering(context, self.goal, self.effort, stated) if stated or not with_facts else None
        if found is not None or (unchanged(self.normal) and not with_facts) or (with_facts and not normal):
            return found
        found = by_gathering(context, self.target, self.effort, normal)
        return found and backwards(self.normal, found)

    def with_estimates(self, related: list[Term], latest: list[Term]) -> Theorem | None:
        context, count = self.context, len(self.facts)
        self.add(estimates.signs(context, [self.goal, *related]))
        self.instantiate(self.add(estimates.last_factors(context, [self.target])))
        self.add(() if context.nesting else estimates.extremes(context, self.target))
        self.add(estimates.comparisons(context, [self.target, *related]))
        self.link(self.add(instances(context.knowing(*self.rules), [self.target, *latest], rounds=1)))
        return self.attempt(Effort.ROUTINE) if len(self.facts) > count else None

    def by_calculus(self) -> Theorem | None:
        tails = filter(densities.is_tail, estimates.binders([self.target]))
        self.add(fact for tail in tails for fact in densities.closed_form(self.context, tail, tails=True))
        return self.attempt(Effort.THOROUGH)

    def by_tangents(self, related: list[Term]) -> Theorem | None:
        if self.context.nesting > 1:
            return None
        for bound, reason in tangents.jensen(self.context, [self.goal, self.target, *related], self.effort):
            if self.add([bound]) and (found := self.attempt(Effort.ROUTINE)) is not None:
                self.context.note(reason)
                return found
        return averages.positive(self.context, self.goal)

    def by_cases(self, on_sums: bool = False) -> Theorem | None:
        """Split on the condition of an indicator, so that it becomes a fact."""
        switches = [part for part in closed_parts(self.goal) if is_app(part, definitions.INDICATOR, ops.ITE)]
        switches = [switch for switch in switches if bool(estimates.binders([switch.args[0]])) == on_sums]
        if not switches or not estimates.binders([self.goal]) or not self.context.search.may_attempt():
            return None
        condition, branches = switches[0].args[0], []
        for fact, truth in ((condition, TRUE), (Not(condition), FALSE)):
            assumed = kernel.assume(fact)
            equations = [linear(Eq(condition, truth), assumed)]
            for switch in (switch for switch in switches if switch.args[0] == condition):
                values = switch.args[1:] or (1, 0)
                equations.append(linear(Eq(switch, values[truth == FALSE]), assumed))
            if truth == TRUE and is_app(condition, ops.EQ) and is_app(condition.args[0], ops.ACTION):
                equations.append(assumed)
            there = kernel.rewrite(self.goal, *equations)
            found = self.context.deeper.supposing(fact).prove(right(there), self.effort)
            if found is None:
                return None
            branches.append(backwards(there, found))
        self.context.note(remark("by cases"))
        return kernel.cases(condition, *branches)

    def by_induction(self) -> Theorem | None:
        """Where a sum's end occurs elsewhere in the goal too. If it does not, gathering was all there is to try."""
        outer = [binder for binder in estimates.binders([self.goal]) if binder.op in (ops.SUM, ops.PRODUCT)]
        if is_linear_in_binders(self.goal):
            hidden = replace(self.goal, {binder: binder.args[2](binder.args[0]) for binder in outer})
            outer = [binder for binder in outer if not hidden.free.isdisjoint(binder.args[1].free)]
        outer = [binder for binder in outer if binder in factors_of(self.goal)] or outer
        return induction.on_an_end(self.context, self.goal, Effort.ROUTINE, outer)

    def both_ways(self) -> Theorem | None:
        if not is_app(self.goal, ops.EQ) or not is_number(self.goal.args[0].sort) or self.context.nesting:
            return None
        a, b = self.goal.args
        found = self.context.deeper.prove(And(a <= b, a >= b), Effort.ROUTINE)
        return found and linear(self.goal, found)
