"""Check the questions of a document in order, and keep what is proved for those that follow."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from symbolic.judge.claims import IN_PASSING, Claim, Memory
from symbolic.judge.guard import guarded
from symbolic.judge.steps import Step, Verdict
from symbolic.language.theorems import Theorem
from symbolic.prover.hints import Hint
from symbolic.prover.library import Library
from symbolic.read.check.alarms import ALARMS
from symbolic.read.check.offers import Offers, proved_by
from symbolic.read.check.suspects import Inquiry
from symbolic.read.check.trials import Trial
from symbolic.read.check.verdicts import Decision, decide
from symbolic.read.context.ledger import Ledger, Question
from symbolic.read.elaborate.reader import Unread
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.logic import TRUE
from symbolic.terms.remarks import Remark, joined, remark
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import Call, Term, Var, subterms
from symbolic.theory import Theory

_MOST_NEARBY, _MOST_FROM_AFAR = 60, 16


class Checker:
    def __init__(self, ledger: Ledger, theory: Theory, library: Mapping[str, Theorem], unasked: Library | None) -> None:
        self.ledger, self.library, self.offers = ledger, library, Offers(ledger.offers)
        self.notes: list[Remark] = []
        self._claim = Claim(TRUE, theory, library=unasked, memory=Memory())
        self._failing: dict[Question, Trial] = {}  # not yet looked into
        self._steps: dict[Question, Step] = {}
        self._lemmas: dict[Question, Step] = {}  # what the kernel has proved, and what is assumed

    def steps(self) -> list[Step]:
        unsettled: list[Question] = []
        for number, question in enumerate(self.ledger.questions):
            self._check(question)
            for failing in [each for each in self._failing if each is not question]:
                self._inquire(failing)
            unsettled += [question] if question.states and self._steps[question].verdict is not Verdict.PROVED else []
            following = self.ledger.questions[number + 1 : number + 2]
            ended = proved_by(question.frames) - (proved_by(following[0].frames) if following else set())
            for stated in (each for each in unsettled if each.states in ended and not question.states):
                self._retry(stated)
        for failing in list(self._failing):
            self._inquire(failing)
        for question in self.ledger.questions:
            if self._steps[question].verdict in ALARMS:
                self._judge_ends(question)
        questions = self.ledger.questions
        return [self._finished(previous, question) for previous, question in pairwise([None, *questions]) if question]

    def definitions(self) -> tuple[Term, ...]:
        """One use of each symbol that the document defines, as it stands in a step."""
        statements = (step.statement for step in self._steps.values() if step.statement is not None)
        defined = {
            fact.defines.symbol.name
            for question in self._steps
            for fact in question.scope.facts
            if fact.defines and fact.certain
        }
        found: dict[object, Term] = {}
        for part in (part for statement in statements for part in subterms(statement) if not part.loose):
            if is_abbreviation(part) and part.op.notation and re.split(r"[\[(]", part.op.notation.plain)[0] in defined:
                found.setdefault(part.op, part)
        return tuple(found.values())

    def _finished(self, previous: Question | None, question: Question) -> Step:
        before = question.run.questions.get(question.link - 1) if question.run else None
        follows = before is not None and self._steps[before].statement is not None
        return replace(self._steps[question], source=question.source, continues=follows and before is previous)

    def _claim_for(self, question: Question) -> Claim:
        """With the latest lemmas, and from before them those that are assumed or were stated as results."""
        lemmas = list(self._lemmas.items())
        if question.scope.last_doubt and not question.scope.pinned:  # the offers serve better there
            own = [
                pair
                for pair in lemmas[-_MOST_NEARBY:]
                if question.states in proved_by(pair[0].frames) and not pair[0].states
            ]
            lemmas = [pair for pair in lemmas if pair[1].verdict is Verdict.ASSUMED] + own
        older, nearby = lemmas[:-_MOST_NEARBY], lemmas[-_MOST_NEARBY:]
        results = [step for each, step in older if each.states or each.labels][-_MOST_FROM_AFAR:]
        assumed = [step for _, step in older if step.verdict is Verdict.ASSUMED and step not in results]
        earlier = [*assumed, *results, *(step for each, step in nearby if each is not question)]
        return replace(self._claim, place=question.place, earlier=earlier, hints=self._hints(question))

    def _hints(self, question: Question) -> list[Step | Hint]:
        found: list[Step | Hint] = []
        for name, at in question.hints:
            named = [
                each
                for each in self._steps
                if name in (each.place.label, *each.labels, *(each.states.labels if each.states else ()))
            ]
            exact = (
                [each for each in named if each.place.label == name]
                if len({each.place.label for each in named}) > 1
                else named
            )
            if named:
                found += [self._lemmas[each] for each in exact or named if each in self._lemmas]
            elif name in self.library:
                found.append(self.library[name].lemma)
            elif question not in self._steps and not any(name in offer.labels for offer in self.ledger.offers):
                self.notes.append(
                    remark("{}: the hint {} names no theorem and no earlier label", f"{at.file}:{at.line}", name)
                )
        return found

    def _check(self, question: Question) -> None:
        self._steps[question] = guarded(
            Step(question.place, Verdict.OPEN, None, source=question.source), partial(self._decided, question)
        )

    def _decided(self, question: Question) -> Step:
        try:
            trial = Trial(question, self._claim_for(question), self.offers)
        except Unread as error:
            return Step(
                question.place, Verdict.UNREAD, None, reason=remark("{}", str(error)), cause=f"not read: {error}"
            )
        decision = _assumed(trial) if question.is_assumed else decide(trial)
        if decision.lemma is not None:
            self._lemmas[question] = decision.lemma
        if decision.step.fails_as_read:
            self._failing[question] = trial
        return decision.step

    def _inquire(self, question: Question) -> None:
        """Look for a slip in a step that fails, once its neighbours are known."""
        trial, step = self._failing.pop(question), self._steps[question]
        links = question.run.questions if question.run else {}
        before, after = (
            self._steps.get(links[n]) if n in links else None for n in (question.link - 1, question.link + 1)
        )
        inquiry = Inquiry(trial, before, after, self.ledger.sources)
        if step.fails_as_read:
            self._steps[question] = guarded(step, lambda: inquiry.suspicion(step) or step)

    def _retry(self, question: Question) -> None:
        """A theorem is tried again with the steps of its proof."""
        old = self._steps[question]
        if old.verdict in (Verdict.OPEN, Verdict.CONDITIONAL) and any(
            question.states in proved_by(each.frames) and not each.states for each in self._lemmas
        ):
            self._check(question)
            if self._steps[question].verdict not in (Verdict.PROVED, Verdict.ERROR) and (
                old.verdict is Verdict.CONDITIONAL or self._steps[question].verdict is not Verdict.CONDITIONAL
            ):
                self._steps[question] = old

    def _judge_ends(self, question: Question) -> None:
        """After a wrong line, say whether the first term of the chain is still related to its last."""
        run = question.run
        ends = run.between(0, len(run.signs)) if run and len(run.signs) > 1 else None
        if run is None or ends is None:
            return
        claim = replace(self._claim_for(question), work=IN_PASSING, repair=False, hints=())

        def said() -> Step:
            step = self._steps[question]
            try:
                whole = decide(Trial(run.questions[max(run.questions)], claim, self.offers, statement=ends)).step
            except Unread:
                return step
            outcome = "still hold" if whole.holds else "fail too" if whole.verdict in ALARMS else "could not be settled"
            assert whole.statement is not None
            return replace(
                step, reason=joined([step.reason, remark("the two ends of the chain {}: {}", outcome, whole.statement)])
            )

        self._steps[question] = guarded(self._steps[question], said)


def _assumed(trial: Trial) -> Decision:
    step = Step(
        trial.claim.place,
        Verdict.ASSUMED,
        trial.term,
        trial.hypotheses,
        perhaps_for_all=_perhaps_general(trial.term, trial.question.general),
    )
    return Decision(step, step)


def _perhaps_general(statement: Term, names: frozenset[str]) -> tuple[Var, ...]:
    """The variables that the text may mean all values of: those after a "for", and indices and arguments."""
    arguments = {v for part in subterms(statement) if isinstance(part, Call) for v in part.argument.free}
    return tuple(
        sorted((v for v in statement.free if is_number(v.sort) and (v in arguments or v.name in names)), key=str)
    )
