"""Evidence that a step which fails as read is a slip, and does not just need something that was said in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from symbolic.judge.claims import IN_PASSING
from symbolic.judge.steps import Edit, Step, Verdict
from symbolic.models.rough import Sample, is_close, is_within_reach, value
from symbolic.read.check import alarms
from symbolic.read.check.edits import Change, Size, changes
from symbolic.read.check.instances import Variant, replayed, says_the_same, sides_of
from symbolic.read.check.trials import ROUTINE, Trial
from symbolic.read.check.verdicts import decide, other_readings
from symbolic.read.context.forms import subjects
from symbolic.read.context.ledger import Question
from symbolic.read.elaborate.reader import HIDDEN_OUTCOMES, Unread
from symbolic.read.elaborate.readings import Statement
from symbolic.read.parse.formulas import Formula
from symbolic.read.scan.sources import Sources
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import Eq, is_app
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import Term

_MOST_VARIANTS, _MOST_FORMS, _MOST_ONE_SIDED, _MOST_EDITS, _MOST_PROOFS = 8, 3, 2, 60, 2
_LEAST_NODES = 6  # one edit can turn any shorter side into anything
_SIGNS = ("=", "\\le", "\\ge", "<", ">")


@dataclass(frozen=True)
class _Form:
    """The two sides of a step, perhaps after some of the document's equations, and models in which they differ."""

    sides: tuple[Term, Term]
    variant: Variant | None
    samples: Sequence[Sample]


@dataclass
class Inquiry:
    """Into one step that fails as read. `before` and `after` are its neighbours in its chain."""

    trial: Trial
    before: Step | None
    after: Step | None
    sources: Sources

    def suspicion(self, step: Step) -> Step | None:
        """The step as a suspect, if there is evidence."""
        question = self.trial.question
        is_comparison = len(question.statement.signs) == 1 and question.statement.signs[0] in _SIGNS
        if not is_comparison or (self.before and self.before.verdict is Verdict.SUSPECT):
            return None  # one wrong row breaks two links, and the first takes the blame
        found = (self._near_miss() or self._neighbours_agree() if self._forms else None) or self._nothing_missing()
        witness = self._witness() if found else None
        if found is None or witness is None:
            return None
        reason, edit = found
        repair = remark("{}", str(edit)) if edit else witness.repair
        return replace(
            step,
            verdict=Verdict.SUSPECT,
            counterexample=witness.counterexample,
            reason=reason,
            repair=repair,
            edit=edit,
        )

    def _witness(self) -> Step | None:
        """An exact point at which it fails, that meets the hypotheses around it."""
        trial = self.trial
        claim = replace(trial.claim, may_alarm=True, work=IN_PASSING, repair=bool(trial.question.scope.pinned))
        premises = trial.around(trial.term)
        unsaid, pinned = trial.unsaid(trial.term, premises), trial.question.scope.pinned
        is_pinned = pinned.issuperset(variable.name for variable in trial.term.free)
        domains = [] if is_pinned and not alarms.has_convention(trial.term) else unsaid.domains(of_all=True)
        outcome = trial.with_usual(trial.term, premises, claim, [*unsaid.customary(pinned), *domains])
        return outcome.step if outcome and outcome.step.verdict in alarms.ALARMS else None

    # A near miss

    @cached_property
    def _forms(self) -> list[_Form]:
        found = []
        for variant in (None, *self.trial.variants[:_MOST_VARIANTS]):
            statement = erased(self.trial.term) if variant is None else variant.statement
            sides = sides_of(statement)
            if sides and len((sides[0].free ^ sides[1].free) - HIDDEN_OUTCOMES) <= _MOST_ONE_SIDED:
                seen = self.trial.look(Eq(*sides), self.trial.around(statement), enough=3)
                found += [_Form(sides, variant, seen.failed)] if seen and len(seen.failed) > 1 else []
            if len(found) == _MOST_FORMS:
                break
        return found

    def _near_miss(self) -> tuple[Remark, Edit] | None:
        question = self.trial.question
        is_equation = question.statement.signs == ("=",)
        trees, proofs = [side.tree for side in question.statement.sides], 0
        edits = [(place, change) for place in self._to_blame() for change in changes(trees[place], trees[1 - place])]
        for place, change in sorted(edits, key=lambda edit: edit[1].size)[:_MOST_EDITS]:
            if change.size > Size.TOKEN and not is_equation:
                break
            edited = _with_side(question.statement, place, Formula(built=change.made_in(trees[place])))
            if not self._could_be_identity(replace(edited, signs=("=",)), place):
                continue
            mends_next = place == 1 and self._mends_next(edited.sides[1])
            if not mends_next and not self._stands_alone(edited, change):
                continue
            if mended := self._settled(question, replace(edited, signs=("=",))):
                lines = " and ".join(dict.fromkeys(fact.origin for fact in mended.leans_on))
                reason = "one small edit makes it " + (
                    f"follow from {lines}" if lines else "true" if mended.used else "an identity"
                )
                return remark("{}", reason + ", and mends the next step too" * mends_next), self._located(change)
            if (proofs := proofs + 1) == _MOST_PROOFS:
                break
        return None

    def _to_blame(self) -> tuple[int, ...]:
        """The sides that may be wrong, the likelier first. The row that a settled link leads to is right."""
        if self.before is None or not (self.before.is_settled or self.before.fails_as_read):
            return (1, 0)
        if self.before.is_settled:
            return (1,)
        return (0, 1) if self.after and self.after.is_settled else (1, 0)

    def _could_be_identity(self, edited: Statement, place: int) -> bool:
        try:
            sides = sides_of(erased(self.trial.elaborator.read(edited).term))
        except Unread:
            return False
        original = sides_of(erased(self.trial.term))
        if sides is None or original is None or not is_within_reach(sides[place]):
            return False
        for form in self._forms:
            is_rewritten = form.variant is not None and form.sides[place] != original[place]
            side = replayed(form.variant, sides[place]) if form.variant and is_rewritten else sides[place]
            if all(_agree(side, form.sides[1 - place], sample) for sample in form.samples):
                return True
        return False

    def _stands_alone(self, edited: Statement, change: Change) -> bool:
        """An edit that only makes both sides the same is no evidence: the step may rest on just that difference."""
        left, right = sides_of(erased(self.trial.elaborator.read(edited).term)) or (None, None)
        assert left is not None
        assert right is not None
        if change.size is Size.TOKEN and edited.signs == ("=",):
            return left != right
        run = self.trial.question.run
        if change.new == "-" and not change.old and run and any(side.tree.text == "0" for side in run.sides):
            return False  # 0 is its own negative
        if min(len(list(side.tree.walk())) for side in edited.sides) < _LEAST_NODES:
            return False
        is_rearranged = says_the_same(Eq(left, right), Eq(left, left))
        if change.size is Size.SYMBOL:
            return not is_rearranged and run is not None and len(run.signs) > 1
        return left != right and (edited.signs == ("=",) or not is_rearranged)

    def _mends_next(self, side: Formula) -> bool:
        following = self._following()
        return following is not None and bool(self._settled(following, _with_side(following.statement, 0, side)))

    def _following(self) -> Question | None:
        """The next link of its chain, if that fails too."""
        question = self.trial.question
        if question.run is None or self.after is None or not self.after.fails_as_read:
            return None
        return question.run.questions.get(question.link + 1)

    def _settled(self, question: Question, statement: Statement) -> Step | None:
        try:
            trial = Trial(
                replace(question, caveat="it was edited"), self.trial.claim, self.trial.offers, statement=statement
            )
        except Unread:
            return None
        return step if (step := decide(trial).step).is_settled else None

    def _located(self, change: Change) -> Edit:
        at = change.at
        return Edit(
            at.file,
            at.line,
            at.column,
            change.old,
            change.new,
            "".join(self.sources.lines(at.file)[at.line - 1 : at.line]),
        )

    # Other evidence

    def _neighbours_agree(self) -> tuple[Remark, None] | None:
        """In `A = B = C`, where `B` has no symbol of its own, both links fail and `A = C` is settled."""
        question, following = self.trial.question, self._following()
        if following is None or {*question.statement.signs, *following.statement.signs} != {"="}:
            return None
        first, middle, last = *question.statement.sides, following.statement.sides[1]
        if not middle.names <= first.names | last.names or self.trial.reading.unknowns:
            return None
        if not self._settled(question, Statement((first, last), ("=",))):
            return None
        return remark("the rows before and after this one are proved equal, and it equals neither"), None

    def _nothing_missing(self) -> tuple[Remark, None] | None:
        """Directives say what its symbols are, or each is a number with a range. Only unknown words may excuse it."""
        trial, question = self.trial, self.trial.question
        if question.warning or trial.tested or not (question.scope.pinned or self._is_about_ranged_numbers()):
            return None
        if is_app(trial.term, ops.FORALL) or alarms.doubt_of_meaning(trial):
            return None  # the words may hold a claim about outcomes to an event
        claim = replace(trial.claim, may_alarm=False, is_worth_proving=False, work=ROUTINE, is_routine=True)
        for other in other_readings(trial, of_settled=True):
            outcome = other.with_usual(other.term, other.given, claim)
            if outcome is None or not outcome.is_false:
                return None
        return remark("its symbols have known meanings, and it fails under every hypothesis that was found"), None

    def _is_about_ranged_numbers(self) -> bool:
        """Whether the text gives each symbol a range, and no other formula speaks of them alone."""
        trial = self.trial
        around = trial.around(trial.term)
        if trial.unread or any(each.reading.unknowns for each in (*trial.given, *trial.nearby)):
            return False
        if trial.unsaid(trial.term, around).loose or not all(is_number(variable.sort) for variable in trial.term.free):
            return False
        is_condition = bool(subjects(trial.question.statement.tree))  # it gives one symbol a range or a value
        seen = trial.look(trial.term, [*around, *trial.possible])
        return not is_condition and (seen is None or bool(seen.failed))


def _with_side(statement: Statement, place: int, side: Formula) -> Statement:
    return replace(statement, sides=(side, statement.sides[1]) if place == 0 else (statement.sides[0], side))


def _agree(first: Term, second: Term, sample: Sample) -> bool:
    one, other = value(first, sample), value(second, sample)
    return type(one) is float and type(other) is float and is_close(one, other)
