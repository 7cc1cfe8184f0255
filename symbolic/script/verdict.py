"""The one function that gives a claim its verdict."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from symbolic import kernel
from symbolic.script.guard import guarded, unless_failed
from symbolic.script.steps import Hypothesis, Place, Step, Verdict
from symbolic.tactics import context
from symbolic.tactics.context import Effort
from symbolic.tactics.derived import cut
from symbolic.tactics.effort import Budget, OutOfTime
from symbolic.tactics.hints import Hint, Lemma, premises
from symbolic.tactics.prover import Cited, Earlier, Prover
from symbolic.terms import definitions
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE, And, Implies, closure, is_app
from symbolic.terms.remarks import Remark, joined, remark
from symbolic.terms.tree import Term, Var, subterms

if TYPE_CHECKING:
    from symbolic.numeric.search import Findings

EXPECTED, ADVICE = 10, 0.3
"""How many times the usual work goes into a claim that is expected to hold, and into one that is only advice."""
MAX_EARLIER = 40
"""A claim is offered this many earlier steps: the latest that share a variable with it, and any that it cites."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Stated(Lemma):
    """A theorem's statement, with the way to its concluding step."""

    checked: Callable[[], Step]


@dataclass(frozen=True)
class StepAt:
    """An earlier step as a hint, at values for some of its variables."""

    step: Step
    values: Mapping[str, Term]


@dataclass
class Memory:
    """What the steps of one proof or document share, so that none repeats another's work."""

    search: context.Memory = field(default_factory=context.Memory)
    earlier: dict[Step, Earlier] = field(default_factory=dict)
    trusted: dict[Term, tuple[Step, ...]] = field(default_factory=dict)  # what is assumed, and on whose word
    instances: dict[tuple[Term, ...], bool] = field(default_factory=dict)
    consistent: set[tuple[Term, ...]] = field(default_factory=set)


@dataclass(frozen=True)
class Claim:
    statement: Term
    given: Sequence[Hypothesis] = ()
    place: Place = Place()  # noqa: RUF009
    earlier: Sequence[Step] = ()  # those that hold serve it, for all values that satisfy their hypotheses
    hints: Sequence[Step | StepAt | Hint] = ()
    library: Iterable[Lemma] = ()  # tried unasked, and read only if all else fails
    memory: Memory = field(default_factory=Memory)
    expected: bool = False  # it is probably true, so try to prove it before looking for a counterexample
    repair: bool = True  # if it is false, look for a small change that makes it true
    generosity: float = 1  # how many times the usual work it is worth
    on_the_clock: bool = False  # its time limit is in real time, not in time spent on it


def judge(claim: Claim, *, seconds: float = 60, refute: bool = True) -> Step:
    """Prove or refute a claim. Raises `InputError` if its hypotheses are contradictory."""
    blank = Step(claim.place, Verdict.OPEN, claim.statement, tuple(claim.given))
    return guarded(blank, partial(_judged, claim, seconds, refute), seconds)


def _judged(claim: Claim, seconds: float, refute: bool) -> Step:
    trial = _Trial(claim, Budget(seconds, time.monotonic if claim.on_the_clock else time.process_time), refute)
    collecting = gc.isenabled()
    gc.disable()  # a search makes many small objects, and looking for cycles among them costs a fifth of its time
    try:
        return trial.verdict()
    except OutOfTime:
        return replace(trial.step, reason=remark("out of time after {} s; {}", f"{seconds:g}", trial.remainder()))
    finally:
        if collecting:
            gc.enable()


def follows_routinely(statement: Term, given: Sequence[Hypothesis], earlier: Sequence[Step], memory: Memory) -> bool:
    return _routinely(Claim(statement, given, earlier=earlier, memory=memory), Budget(5, time.process_time))


def _routinely(claim: Claim, budget: Budget) -> bool:
    trial = _Trial(replace(claim, generosity=ADVICE, expected=False), budget, refute=False)
    trial.prover = trial.new_prover()
    try:
        return trial.proved(Effort.ROUTINE) is not None
    except OutOfTime:
        return False


class _Trial:
    def __init__(self, claim: Claim, budget: Budget, refute: bool) -> None:
        self.claim, self.budget, self.refute, self.memory = claim, budget, refute, claim.memory
        self.hypotheses = tuple(hypothesis.term for hypothesis in claim.given)
        conditions = kernel.obligations(claim.statement)
        self.step = Step(claim.place, Verdict.OPEN, claim.statement, tuple(claim.given), side_conditions=conditions)
        self.prover: Prover | None = None
        self.false: dict[tuple[Term, ...], bool] = {}
        self.cases: int | None = None  # in how many models of the hypotheses it was tested, if it was

    def verdict(self) -> Step:
        found = None if self.claim.expected else self.refuted(thorough=False)
        if found is not None:
            return found
        self.prover = prover = self.new_prover()
        self.require_consistent(prover)
        found = self.proved(Effort.ROUTINE)
        if found is None and self.claim.expected:
            found = self.proved(Effort.THOROUGH)
        found = found or self.refuted(thorough=True)
        # A step about probabilities is more often a lemma's instance than a matter of calculus.
        later = [partial(self.proved, Effort.THOROUGH)] * (not self.claim.expected) + [self.proved_by_library]
        of_events = any(is_app(part, definitions.PROBABILITY) for part in subterms(self.claim.statement))
        for attempt in later[:: -1 if of_events else 1]:
            found = found or attempt()
        return found or self.refuted_at_last() or replace(self.step, reason=self.remainder())

    def refuted_at_last(self) -> Step | None:
        """A document may have hundreds of open steps, but a script or a single claim can afford to look again."""
        from symbolic.numeric.search import LAST_LOOKS

        seeds = LAST_LOOKS if self.claim.expected or self.claim.on_the_clock else ()
        with suppress(OutOfTime):
            return next(filter(None, (self.refuted(True, seed) for seed in seeds)), None)
        return None

    def proved_by_library(self) -> Step | None:
        assert self.prover is not None
        narrow = self.prover.context
        found = self.proved(Effort.ROUTINE) if self.prover.widen(self.claim.library) else None
        self.prover.context = narrow
        return found

    def new_prover(self) -> Prover:
        claim, variables = self.claim, And(self.claim.statement, *self.hypotheses).free
        hints: list[Hint | Cited] = []
        for hint in claim.hints:
            cited = StepAt(hint, {}) if isinstance(hint, Step) else hint
            if not isinstance(cited, StepAt):
                hints.append(cited)
            elif cited.step.holds:
                hints.append(Cited(self.usable(cited.step), cited.values))
        steps = [hint.step for hint in hints if isinstance(hint, Cited) and not hint.values]
        for step in reversed(claim.earlier):
            if len(steps) < MAX_EARLIER and step.holds and step.statement is not None:
                steps += [self.usable(step)] * (not variables.isdisjoint(step.statement.free) or claim.expected)
        fixed = frozenset[Var]().union(*(h.term.free for h in claim.given if h.origin not in ("range", "supposed")))
        shared = self.memory.search
        return Prover(claim.statement, self.hypotheses, steps[::-1], hints, fixed, shared, self.budget, self.is_false)

    def findings(
        self, statement: Term, suppositions: Sequence[Term] = (), thorough: bool = False, seed: int = 0
    ) -> Findings:
        """A witness must satisfy the assumed steps too, since a step may be true only thanks to them."""
        from symbolic.numeric.search import search

        assumed = [step.as_hypothesis for step in self.claim.earlier if step.verdict is Verdict.ASSUMED]
        hypotheses = [*self.hypotheses, *assumed, *suppositions]
        return search(statement, hypotheses, seconds=self.budget.left() / 3, thorough=thorough, seed=seed)

    def is_false(self, subgoal: Term, suppositions: Sequence[Term]) -> bool:
        key = (subgoal, *suppositions)
        if key not in self.false:
            found = self.findings(subgoal, suppositions).counterexample
            self.false[key] = found is not None and found.undefined is None
        return self.false[key]

    def usable(self, step: Step) -> Earlier:
        if step not in self.memory.earlier:
            assert step.statement is not None
            hypotheses = tuple(hypothesis.term for hypothesis in step.given)
            theorem = step.proof or _on_trust(step, self.memory)
            self.memory.earlier[step] = Earlier(theorem, step.statement, hypotheses, is_assumed=step.proof is None)
        return self.memory.earlier[step]

    def require_consistent(self, prover: Prover) -> None:
        """A supposition may be absurd, since that is how contradictions are found. Hypotheses may not."""
        stated = tuple(h.term for h in self.claim.given if h.origin not in ("range", "supposed", "chosen"))
        if stated and not self.cases and stated not in self.memory.consistent:
            if prover.contradictory(stated):
                listed = ", ".join(map(str, stated))
                raise InputError(
                    f"the hypotheses contradict each other: {listed}", self.claim.place.file, self.claim.place.line
                )
            self.memory.consistent.add(stated)

    def refuted(self, thorough: bool, seed: int = 0) -> Step | None:
        if not self.refute:
            return None
        findings = self.findings(self.claim.statement, thorough=thorough, seed=seed)
        self.cases = max(self.cases or 0, findings.cases)
        found = findings.counterexample
        if found is None:
            return None
        from symbolic.script.repairs import repaired

        if found.undefined is None:
            verdict, reason = Verdict.REFUTED, remark("false at the witness")
        else:
            verdict, reason = Verdict.UNDEFINED, remark("{} has no value at the witness", found.undefined)
        step = replace(self.step, verdict=verdict, counterexample=found, reason=reason)
        try:
            return repaired(step, self.proves_variant, self.budget.left) if self.claim.repair else step
        except OutOfTime:
            return step

    def proves_variant(self, statement: Term, needs: tuple[Term, ...]) -> bool:
        """A repair is only advice, so it gets no more than a routine attempt."""
        variant = replace(self.claim, statement=statement, given=(*self.claim.given, *map(Hypothesis, needs)))
        return _routinely(variant, Budget(self.budget.left() / 2))

    def proved(self, effort: Effort) -> Step | None:
        assert self.prover is not None
        proof = self.prover.attempt(effort, self.claim.generosity * (EXPECTED if self.claim.expected else 1))
        if proof is None:
            return None
        cites = []
        for statement, (lemma, space) in self.prover.borrowed.items():
            if statement in proof.hypotheses:
                source = unless_failed(lemma.checked()) if isinstance(lemma, Stated) else None
                if source is None or not source.holds:
                    return replace(self.step, reason=remark("it follows from {}, which is not proved", lemma.name))
                cites.append(lemma.name)
                if source.proof is None or source.rests_on:
                    self.memory.trusted[statement] = source.rests_on or (source,)
                else:
                    proof = cut(kernel.on_space(_closed(source.proof, lemma), space), proof)
        trusted = [statement for statement in self.memory.trusted if statement in proof.hypotheses]
        if not kernel.accepts(proof, self.claim.statement, self.hypotheses, trusted):
            return None
        untested = Remark() if self.has_instance() else remark("no instance of the hypotheses was found")
        return replace(
            self.step,
            verdict=Verdict.PROVED,
            proof=proof,
            reason=joined(
                [*(remark("by {}", name) for name in dict.fromkeys(cites)), *self.prover.explanation, untested]
            ),
            used=tuple(h for h in self.claim.given if not proof.hypotheses.isdisjoint(premises((h.term,)))),
            rests_on=tuple(dict.fromkeys(step for statement in trusted for step in self.memory.trusted[statement])),
            cites=tuple(dict.fromkeys(cites)),
        )

    def has_instance(self) -> bool:
        """False if a search for a model of the hypotheses was made, and failed."""
        if self.cases != 0 or not self.hypotheses:
            return True
        if self.hypotheses not in self.memory.instances:
            with suppress(OutOfTime):
                self.memory.instances[self.hypotheses] = self.findings(TRUE, thorough=True).cases > 0
        return self.memory.instances.get(self.hypotheses, False)

    def remainder(self) -> Remark:
        left = remark("left to show: {}", self.claim.statement if self.prover is None else self.prover.left)
        if self.cases is None:
            return left
        tested = (
            f"no counterexample in {self.cases} cases" if self.cases else "no case that meets the hypotheses was found"
        )
        return joined([left, remark("{}", tested)])


def _on_trust(step: Step, memory: Memory) -> kernel.Theorem:
    """What an assumed step grants, from the assumption itself."""
    assert step.statement is not None
    parts, indices = premises(tuple(hypothesis.term for hypothesis in step.given)), step.indices
    statement = closure(indices, Implies(*parts, And(*kernel.granted(step.statement))))
    memory.trusted[statement] = (step,)
    return kernel.modus_ponens(kernel.specialise(kernel.assume(statement), *indices), *map(kernel.assume, parts))


def _closed(proof: kernel.Theorem, lemma: Lemma) -> kernel.Theorem:
    for premise in reversed(premises(lemma.hypotheses)):
        proof = kernel.discharge(premise, proof)
    for variable in reversed(lemma.variables):
        proof = kernel.generalise(variable, proof)
    return proof
