"""The one function that gives a claim its verdict, and the order in which it tries things."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf
from typing import Any

from symbolic import kernel
from symbolic.budget import Budget, OutOfBudget
from symbolic.judge.claims import ADVICE, Claim
from symbolic.judge.guard import guarded
from symbolic.judge.interpreter import unhindered
from symbolic.judge.proving import accepted, prover_for
from symbolic.judge.repairs import repaired
from symbolic.judge.steps import Hypothesis, Step, Verdict
from symbolic.models import pool
from symbolic.models.problems import Problem
from symbolic.models.search import LAST_LOOKS, Findings, search
from symbolic.prover.claims import Prover, is_contradictory, new_search
from symbolic.prover.context import Context
from symbolic.prover.library import Library
from symbolic.prover.moves import Effort
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE
from symbolic.terms.remarks import Remark, joined, remark
from symbolic.terms.tree import Term

SHORT = 300
"""The work of a first look, which is all that most steps need."""


def judge(claim: Claim, *, seconds: float = 60, refute: bool = True) -> Step:
    """Prove or refute a claim. Raises `InputError` if its hypotheses are contradictory.

    >>> step = judge(Claim(log(x) <= x - 1, STANDARD, [Hypothesis(x > 0)]))
    >>> step.verdict.value, step.tried
    ('proved', ('a quick test', 'a routine proof'))
    """
    return guarded(claim.open_step(), lambda: unhindered(partial(_judged, claim, seconds, refute)), seconds)


def _judged(claim: Claim, seconds: float, refute: bool) -> Step:
    trial = _Trial(claim, Budget(seconds, claim.work, real_time=claim.on_the_clock), refute)
    try:
        for stage in ROUTINE if claim.is_routine else SCHEDULE:
            if stage.when(trial):
                trial.tried.append(stage.name)
                if (found := stage.attempt(trial)) is not None:
                    return replace(found, tried=tuple(trial.tried))
        return trial.left_open()
    except OutOfBudget:
        is_late = trial.budget.spent <= claim.work
        return trial.left_open(remark("out of time after {} s", f"{seconds:g}") if is_late else Remark())


def follows_routinely(claim: Claim, budget: Budget) -> bool:
    """Whether a claim that is only advice has a short proof."""
    with budget.share(ADVICE, seconds=5) as share:
        return _Trial(replace(claim, expected=False), share, refute=False).proved(Effort.ROUTINE, ADVICE) is not None
    return False


class _Trial:
    """One claim being judged. What one attempt has worked out, the next keeps."""

    def __init__(self, claim: Claim, budget: Budget, refute: bool) -> None:
        self.claim, self.budget, self.refute = claim, budget, refute
        self.step = replace(claim.open_step(), side_conditions=kernel.obligations(claim.statement))
        self.search = new_search(claim.theory.rules, claim.memory.search, budget, cache(self._is_false))
        self.search.patience = claim.work / 60
        self.tried: list[str] = []
        self.cases: int | None = claim.tested or None  # in how many models of the hypotheses it was tested, if it was
        self.held = claim.tested  # in how many of those it was found true
        self.was_cut_short = False  # whether a proof search has run out of its share
        self._prover: Prover | None = None

    # Testing

    def _hypotheses(self) -> list[Term]:
        """A witness must satisfy the assumed steps too, since a step may be true only thanks to them."""
        assumed = [step.as_hypothesis for step in self.claim.earlier if step.verdict is Verdict.ASSUMED]
        return [*self.claim.hypotheses, *assumed]

    def findings(self, statement: Term, suppositions: Sequence[Term] = (), **how: Any) -> Findings:
        hypotheses = [*self._hypotheses(), *suppositions]
        with self.budget.share(seconds=self.budget.seconds() / 3) as share:
            return search(statement, hypotheses, self.claim.theory.meanings, share, **how)
        return Findings()

    def _is_false(self, subgoal: Term, suppositions: Sequence[Term]) -> bool:
        found = self.findings(subgoal, suppositions, shown=False).counterexample
        return found is not None and found.undefined is None

    def refuted(self, effort: pool.Effort, seed: int = 0) -> Step | None:
        claim = self.claim
        findings = self.findings(claim.statement, effort=effort, seed=seed, shown=claim.may_alarm)
        self.cases = max(self.cases or 0, findings.cases)
        self.held = max(self.held, findings.held)
        found = findings.counterexample
        if found is None:
            return None
        if found.undefined is None:
            verdict, reason = Verdict.REFUTED, remark("false at the witness")
        else:
            verdict, reason = Verdict.UNDEFINED, remark("{} has no value at the witness", found.undefined)
        step = replace(self.step, verdict=verdict, counterexample=found, reason=reason)
        if claim.repair and claim.may_alarm:
            with suppress(OutOfBudget):
                return repaired(step, self._proves_variant, claim.theory.meanings, self.budget)
        return step

    def refuted_at_last(self) -> Step | None:
        with suppress(OutOfBudget):
            return next(filter(None, (self.refuted(pool.THOROUGH, seed) for seed in LAST_LOOKS)), None)
        return None

    def _proves_variant(self, statement: Term, needs: tuple[Term, ...]) -> bool:
        variant = replace(self.claim, statement=statement, given=(*self.claim.given, *map(Hypothesis, needs)))
        return follows_routinely(variant, self.budget)

    def _has_instance(self) -> bool | None:
        """Whether the hypotheses have a model. None if none was looked for."""
        if self.cases or not self.claim.given:
            return True
        if self.cases is None:
            return None
        problem = Problem(TRUE, self._hypotheses(), self.claim.theory.meanings)
        return bool(pool.pool(problem, pool.THOROUGH if self.claim.may_alarm else pool.BRIEF))

    # Proving

    @property
    def prover(self) -> Prover:
        if self._prover is None:
            self._require_consistent()
            self._prover = prover_for(self.claim, self.search)
        return self._prover

    def _require_consistent(self) -> None:
        """A supposition may be absurd, since that is how contradictions are found. Hypotheses may not."""
        claim = self.claim
        stated = tuple(h.term for h in claim.given if h.origin not in ("range", "supposed", "chosen"))
        if stated and not self.cases and stated not in claim.memory.consistent and self.tried:
            if is_contradictory(stated, self.search):
                cause = f"the hypotheses contradict each other: {', '.join(map(str, stated))}"
                raise InputError(cause, claim.place.file, claim.place.line)
            claim.memory.consistent.add(stated)

    def proved(self, effort: Effort, work: float) -> Step | None:
        prover = self.prover
        with self.search.within(work):
            proof = prover.attempt(effort)
            step = proof and accepted(self.claim, self.step, proof)
            if step is None or not step.holds:
                return step
            has_instance = self._has_instance()
            untested = remark("no instance of the hypotheses was found") if has_instance is False else Remark()
            reason = joined([step.reason, *self.search.notes, untested])
            return replace(step, reason=reason, has_instance=bool(has_instance))
        self.was_cut_short = True
        return None

    def proved_by_library(self, widen: Callable[[Prover, Library], Context | None], work: float) -> Step | None:
        narrow, wide = self.prover.context, widen(self.prover, self.claim.library or Library())
        if wide is None:
            return None
        was_cut_short, self.prover.context = self.was_cut_short, wide
        try:
            return self.proved(Effort.ROUTINE, work)
        finally:
            self.prover.context, self.was_cut_short = narrow, was_cut_short

    def left_open(self, why: Remark = Remark()) -> Step:  # noqa: B008 (remarks are immutable)
        left = remark("left to show: {}", self.claim.statement if self._prover is None else self._prover.left)
        tested = Remark()
        if self.cases:
            tested = remark("no counterexample in {} cases", str(self.cases))
        elif self.cases == 0:
            tested = remark("no case that meets the hypotheses was found")
        tried = (*self.tried, *self.search.tried)
        return replace(self.step, reason=joined([why, left, tested]), tried=tried, tested=self.held)


@dataclass(frozen=True)
class Stage:
    name: str
    attempt: Callable[[_Trial], Step | None]
    when: Callable[[_Trial], bool] = lambda _: True


def _proof(effort: Effort, share: float, most: float = inf) -> Callable[[_Trial], Step | None]:
    """A search that may take this share of the claim's work."""
    return lambda trial: trial.proved(effort, min(share * trial.claim.work, most))


def _by_closest_lemmas(trial: _Trial) -> Step | None:
    return trial.proved_by_library(Prover.with_closest, min(0.2 * trial.claim.work, SHORT))


def _by_whole_library(trial: _Trial) -> Step | None:
    return trial.proved_by_library(Prover.with_all, 0.2 * trial.claim.work if _matters(trial) else SHORT)


def _is_doubted(trial: _Trial) -> bool:
    return trial.refute and not trial.claim.expected


def _has_library(trial: _Trial) -> bool:
    return trial.claim.library is not None


def _matters(trial: _Trial) -> bool:
    return trial.claim.may_alarm or trial.claim.is_worth_proving


def _is_worth_more(trial: _Trial) -> bool:
    """A claim that can never be an alarm is worth a long search only if it has passed a test."""
    return _matters(trial) or bool(trial.cases)


def _can_afford_more(trial: _Trial) -> bool:
    """A document may have hundreds of open steps, but a script or a single claim can afford to look again."""
    return trial.refute and (trial.claim.expected or trial.claim.on_the_clock)


def _is_tested_early(trial: _Trial) -> bool:
    """A claim that is asked by itself is as likely false as true. A step that has passed two tests is likely true."""
    return trial.refute and trial.claim.may_alarm and not _has_library(trial) and not trial.claim.expected


def _is_tested_late(trial: _Trial) -> bool:
    return trial.refute and trial.claim.may_alarm and not _is_tested_early(trial)


_QUICK_TEST = Stage("a quick test", partial(_Trial.refuted, effort=pool.QUICK), _is_doubted)
ROUTINE = (_QUICK_TEST, Stage("a routine proof", _proof(Effort.ROUTINE, 0.9)))
SCHEDULE = (
    _QUICK_TEST,
    Stage("a short proof", _proof(Effort.ROUTINE, 0.2, SHORT), _has_library),
    Stage("the closest lemmas", _by_closest_lemmas, lambda t: _matters(t) and _has_library(t)),
    Stage("a brief test", partial(_Trial.refuted, effort=pool.BRIEF), lambda t: t.refute and _has_library(t)),
    Stage("a routine proof", _proof(Effort.ROUTINE, 0.2), lambda t: t.was_cut_short or not _has_library(t)),
    Stage("a thorough test", partial(_Trial.refuted, effort=pool.THOROUGH), _is_tested_early),
    Stage("a thorough proof", _proof(Effort.THOROUGH, 0.3), _is_worth_more),
    Stage("the library", _by_whole_library, _is_worth_more),
    Stage("a thorough test", partial(_Trial.refuted, effort=pool.THOROUGH), _is_tested_late),
    Stage("further tests", _Trial.refuted_at_last, _can_afford_more),
)
