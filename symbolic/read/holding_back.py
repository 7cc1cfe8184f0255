"""The verdict on a step of a document: `judge`'s, held back wherever the reading of the document might be at fault."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from textwrap import shorten

from symbolic.judge.claims import IN_PASSING, Claim
from symbolic.judge.guard import guarded, unless_failed
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis, Step, Verdict
from symbolic.judge.up_to_constant import judge_up_to_constant
from symbolic.models.pool import QUICK, pool
from symbolic.models.problems import Problem
from symbolic.read import conditions
from symbolic.read.context.ranges import ranged, subject
from symbolic.read.formulas.readings import Reading
from symbolic.read.formulas.scope import ANY_OUTCOME, ANY_SYMBOL, Fact, Scope
from symbolic.terms import ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.errors import InputError
from symbolic.terms.inspection import linked
from symbolic.terms.logic import TRUE, And, Not, is_app
from symbolic.terms.memory import memo
from symbolic.terms.remarks import Remark, joined, remark
from symbolic.terms.sorts import HISTORY, OUTCOME, is_number
from symbolic.terms.tree import App, Term, subterms

ALARMS = (Verdict.REFUTED, Verdict.UNDEFINED)
_UNSTATED = "not stated"


@dataclass(frozen=True)
class Question:
    """A step as it was read. `claim` has all that `judge` needs but the statement and the hypotheses."""

    readings: Sequence[Reading[Term]]
    scope: Scope
    claim: Claim
    caveat: str = ""  # why the words around it may not claim it for all values


def decide(question: Question) -> Step:
    return guarded(Step(question.claim.place, Verdict.OPEN, question.readings[0].value), partial(_decided, question))


def _decided(question: Question) -> Step:
    first, *others = question.readings
    step = _Case(question, first).verdict()
    for other in others:
        if step.verdict is Verdict.OPEN or (other.settled and step.verdict not in ALARMS):
            continue
        second = _Case(question, other).verdict()
        if second.verdict is not step.verdict and not (step.verdict in ALARMS and second.verdict in ALARMS):
            why = "{} can be read in two ways: this reading is {}, and {} is {}; add brackets"
            return _opened(step, remark(why, other.question, step.verdict.value, other.value, second.verdict.value))
    return step


def in_force(scope: Scope, statement: Term) -> list[Fact]:
    """The firm facts that bear on a statement: those that share a variable with it, or with one that does."""
    awake = {number: fact for number, fact in enumerate(scope.facts) if fact.firm and not fact.asleep}

    def topics(number: int) -> Set[object]:
        fact = awake[number]
        return fact.term.free if fact.trigger else fact.term.free | _constants(fact.term)

    def distance(number: int, reached: Set[object]) -> float:
        fact = awake[number]
        is_near = not fact.term.free or not reached.isdisjoint(fact.term.free)
        return 0 if is_near and not (fact.trigger and reached.isdisjoint(fact.trigger)) else inf

    return [awake[number] for number in sorted(linked(awake, statement.free | _constants(statement), topics, distance))]


def _with_assumed_steps(statement: Term, earlier: Sequence[Step]) -> Term:
    """The statement and the assumed steps that bear on it. A witness must not escape those by leaving their range."""
    assumed = [step.as_hypothesis for step in earlier if step.verdict is Verdict.ASSUMED]
    return And(statement, *linked(assumed, statement.free, lambda term: term.free))


def _is_about_every_outcome(statement: Term) -> bool:
    if is_app(statement, ops.FORALL):
        return statement.args[0].sort.parts[0] in (OUTCOME, HISTORY)
    return is_app(statement, ops.ALMOST_EVERYWHERE)


@memo
def _constants(term: Term) -> set[object]:
    return {part.op for part in subterms(term) if isinstance(part, App)}


def _named(term: Term) -> set[str]:
    """The names of the defined symbols in a term."""
    notations = (part.op.notation for part in subterms(term) if is_abbreviation(part))
    return {re.split(r"[\[(]", notation.plain)[0] for notation in notations if notation}


def hypotheses(facts: Iterable[Fact]) -> tuple[Hypothesis, ...]:
    return tuple({fact.term: Hypothesis(fact.term, fact.origin) for fact in facts}.values())


def _opened(step: Step, why: Remark) -> Step:
    found = step.counterexample
    point = shorten(", ".join(f"{name} = {value}" for name, value in found.witness.items()), 160) if found else ""
    fails = "has no value" if step.verdict is Verdict.UNDEFINED else "fails"
    shown = remark("as read, it {}{}, but {}", fails, f" at {point}" if point else "", why) if found else why
    return replace(step, verdict=Verdict.OPEN, reason=shown, proof=None, used=(), needs=(), repair=Remark())


class _Case:
    def __init__(self, question: Question, reading: Reading[Term]) -> None:
        self.question, self.reading, self.scope = question, reading, question.scope
        self.statement = reading.value
        self.facts = in_force(self.scope, _with_assumed_steps(self.statement, question.claim.earlier))
        self.given = hypotheses(self.facts)
        self.ranged = ranged(self.facts)
        self.doubt = self._doubt()
        self.claim = replace(question.claim, statement=self.statement, may_alarm=not self.doubt)
        if not self.statement.free.isdisjoint(self.scope.guessed):  # most steps about unknown functions stay open
            self.claim = replace(self.claim, work=IN_PASSING)

    def attempt(self, extra: Sequence[Term] = ()) -> Step | None:
        """The verdict with further hypotheses, or None if they contradict one another."""
        given = (*self.given, *(Hypothesis(term, _UNSTATED) for term in dict.fromkeys(extra)))
        claim = replace(self.claim, given=given)
        try:
            step = (judge_up_to_constant if is_app(self.statement, ops.LESSSIM) else judge)(claim)
        except InputError:
            if not extra and all(fact.exact for fact in self.facts):
                raise
            return None
        return None if unless_failed(step).holds and self._is_vacuous(step, claim) else step

    def _is_vacuous(self, step: Step, claim: Claim) -> bool:
        """Whether hypotheses that no directive gave, and of which no instance is found, prove the opposite too."""
        exact = {fact.term for fact in self.facts if fact.exact}
        used = [hypothesis.term for hypothesis in step.used]
        if step.has_instance or exact.issuperset(used) or pool(Problem(TRUE, used, claim.theory.meanings), QUICK):
            return False
        assert step.statement is not None
        opposite = replace(claim, statement=Not(step.statement), library=None, work=IN_PASSING)
        return unless_failed(judge(opposite, refute=False)).holds

    def verdict(self) -> Step:
        """The usual conditions are tried first: a step that is open even with them needs no second search."""
        signs = conditions.signs(self.scope, self.statement, self.ranged)
        domains = conditions.domains(self.scope, self.statement, self.facts, self.ranged)
        for usual in ([*signs, *domains], domains, signs, []):
            if (step := self.attempt(usual)) is not None:
                break
        else:
            return self._contradiction()
        if step.verdict in ALARMS:
            return self._alarm(replace(step, given=self.given), usual)
        if not step.holds:
            return self._with_advice(replace(step, given=self.given))
        needs = [h.term for h in step.used if h.origin == _UNSTATED]
        simplest: list[list[Term]] = [[]] if needs else []
        for fewer in [*simplest, signs] if signs and not set(needs).issubset(signs) else simplest:
            if (simpler := self.attempt(fewer)) is not None and simpler.holds:
                return self._conditional(simpler)
        return self._conditional(step)

    def _contradiction(self) -> Step:
        exact = hypotheses(fact for fact in self.facts if fact.exact)
        judge(replace(self.question.claim, statement=And(), given=exact, earlier=(), hints=()), refute=False)
        why = remark("the hypotheses that were read from the text contradict each other; say what holds with `given`")
        return Step(self.question.claim.place, Verdict.OPEN, self.statement, self.given, why)

    def _conditional(self, step: Step) -> Step:
        needs = tuple(h.term for h in step.used if h.origin == _UNSTATED)
        used = tuple(h for h in step.used if h.origin != _UNSTATED)
        if not needs:
            return replace(step, given=self.given)
        if self.statement in needs:
            return self._held(step, remark("it is itself a condition on symbols whose range the text never gives"))
        advice = remark("it is proved if {}; if that is meant, say so with `stepcheck: given`", And(*needs))
        return replace(step, verdict=Verdict.CONDITIONAL, given=self.given, used=used, needs=needs, repair=advice)

    def _alarm(self, step: Step, usual: list[Term]) -> Step:
        if self.doubt:
            return self._held(step, self.doubt)
        possible = conditions.possible(self.scope, self.statement, self.facts, self.ranged)
        customary = conditions.customary(self.scope, self.statement, self.facts, self.ranged)
        if not possible and not customary:
            return step
        terms = [fact.term for fact in possible]
        retry = self.attempt([*usual, *terms, *customary]) or self.attempt([*usual, *terms])
        if retry is None and terms:
            retry = self.attempt([*usual, *customary]) if all(subject(term) for term in terms) else None
        if retry is not None and retry.verdict in ALARMS:
            return replace(retry, given=self.given)
        needed = [h.term for h in retry.used if h.origin == _UNSTATED] if retry and retry.holds else []
        unranged = {variable.name for variable in self.statement.free - self.ranged}
        if retry and needed and all(t in usual or (t in terms and subject(t) in unranged) for t in needed):
            return self._conditional(retry)
        said = [remark("{} ({})", f.term, f.origin) for f in possible if not needed or f.term in needed]
        said += [remark("{}", term) for term in customary if not needed or term in needed]
        return self._held(step, remark("the text may also mean that {}", joined(said[:4], ", ")))

    def _doubt(self) -> Remark:
        """Why a failing point may be no fault of the author's."""
        scope, variables = self.scope, And(self.statement, *(fact.term for fact in self.facts)).free
        inexact = {variable for variable in self.statement.free if variable.name not in scope.exact}
        about = And(self.statement, *(fact.term for fact in self.facts if not inexact.isdisjoint(fact.term.free)))
        if unknown := sorted(variable.name for variable in about.free & scope.guessed):
            return remark("the document does not define or declare {}", ", ".join(unknown[:4]))
        if self.reading.unsure or self.question.caveat:
            return remark("{}", (*self.reading.unsure, self.question.caveat)[0])
        if ANY_OUTCOME in scope.doubts and _is_about_every_outcome(self.statement):
            return remark("{}, and the step may be meant only there", scope.doubts[ANY_OUTCOME].origin)
        names = {variable.name for variable in variables} | _named(self.statement)
        loose = {variable.name for variable in self.statement.free - self.ranged} - scope.exact
        if loose or not all(is_number(variable.sort) for variable in self.statement.free):
            names.add(ANY_SYMBOL)
        for name, doubt in scope.doubts.items():
            if name in loose or (doubt.strong and name in names):
                of = "" if name == ANY_SYMBOL else f" about {name}"
                return remark("{} says something{} that was not understood", doubt.origin, of)
        if strangers := conditions.strangers(scope, self.statement, self.facts, self.ranged):
            return remark("the document does not say what {} is", strangers[0].name)
        return Remark()

    def _held(self, step: Step, why: Remark) -> Step:
        return self._with_advice(_opened(replace(step, given=self.given), why))

    def _with_advice(self, step: Step) -> Step:
        advice = conditions.missing_directive(
            self.scope, self.statement, self.ranged, held=step.counterexample is not None
        )
        return replace(step, repair=step.repair or advice)
