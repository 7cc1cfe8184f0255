"""The one function that gives a claim its verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symbolic import kernel
from symbolic.numeric.search import search
from symbolic.script.steps import Hypothesis, Place, Step, Verdict
from symbolic.tactics import real
from symbolic.tactics.derived import backwards, pieces, without_abbreviations
from symbolic.tactics.effort import Budget, OutOfTime
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import is_app
from symbolic.terms.remarks import joined, remark
from symbolic.terms.tree import Term, opened


class Memory:
    """What the steps of one proof or document share, so that none repeats another's work."""


@dataclass(frozen=True)
class Claim:
    statement: Term
    given: Sequence[Hypothesis] = ()
    place: Place = Place()  # noqa: RUF009
    earlier: Sequence[Step] = ()  # those that hold serve it, for all values that satisfy their hypotheses
    hints: Sequence[object] = ()  # earlier steps and library theorems to try first
    library: Sequence[object] = ()  # library theorems to try last, unasked
    memory: Memory = field(default_factory=Memory)


def judge(claim: Claim, *, seconds: float = 30, refute: bool = True) -> Step:
    """Prove or refute a claim. Raises `InputError` if its hypotheses are contradictory."""
    step = Step(claim.place, Verdict.OPEN, claim.statement, tuple(claim.given))
    step = replace(step, side_conditions=kernel.obligations(claim.statement))
    hypotheses = [hypothesis.term for hypothesis in claim.given]
    budget = Budget(seconds)
    for thorough in (False, True):
        found = search(claim.statement, hypotheses, seconds=seconds / 4, thorough=thorough) if refute else None
        if found and found.counterexample:
            verdict = Verdict.REFUTED if found.counterexample.undefined is None else Verdict.UNDEFINED
            return replace(step, verdict=verdict, counterexample=found.counterexample)
        if thorough:
            break
        parts = [part for h in hypotheses for part in (*kernel.obligations(h), h)]
        facts = [piece for part in parts for piece in pieces(without_abbreviations(kernel.assume(part)))]
        proved, explanation = [], []
        try:
            for goal in (*step.side_conditions, claim.statement):
                theorem = _proved(erased(goal), facts, budget, explanation)
                if theorem is None:
                    step = replace(step, reason=remark("left to show: {}", goal))
                    break
                facts.append(theorem)
                proved.append(backwards(kernel.erase(goal), theorem))
            else:
                if kernel.accepts(proof := kernel.conjoin(*proved), claim.statement, hypotheses):
                    return replace(step, verdict=Verdict.PROVED, proof=proof, reason=joined(explanation))
        except OutOfTime:
            return replace(step, reason=remark("out of time"))
    return step


def _proved(goal, facts, budget, explanation):
    if is_app(goal, ops.FORALL):
        variable, body = opened(goal.args[0], *(fact.conclusion.free for fact in facts))
        inner = _proved(body, facts, budget, explanation)
        return inner and kernel.generalise(variable, inner)
    if is_app(goal, ops.IMPLIES):
        inner = _proved(goal.args[1], [*facts, *pieces(kernel.assume(goal.args[0]))], budget, explanation)
        return inner and kernel.discharge(goal.args[0], inner)
    proof = real.thorough(goal, facts, budget)
    explanation += proof.explanation if proof else ()
    return proof and proof.theorem
