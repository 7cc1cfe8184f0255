"""Search for a proof of a claim, and make a step of one that the kernel accepts."""

from dataclasses import replace

from symbolic import kernel
from symbolic.judge.claims import Claim, Memory, Stated, StepAt
from symbolic.judge.guard import unless_failed
from symbolic.judge.steps import Step, Verdict
from symbolic.prover.claims import Cited, Earlier, Prover
from symbolic.prover.context import Search
from symbolic.prover.derived import discharged, for_all, justified
from symbolic.prover.hints import Hint, premises
from symbolic.terms.logic import And, Implies, closure
from symbolic.terms.remarks import joined, remark
from symbolic.terms.tree import Var

MAX_EARLIER = 40
"""A claim is offered this many earlier steps: the latest that share a variable with it, and any that it cites."""


def prover_for(claim: Claim, search: Search) -> Prover:
    hints: list[Hint | Cited] = []
    for hint in claim.hints:
        cited = StepAt(hint, {}) if isinstance(hint, Step) else hint
        if not isinstance(cited, StepAt):
            hints.append(cited)
        elif cited.step.holds:
            hints.append(Cited(_usable(cited.step, claim.memory), cited.values))
    steps = [hint.step for hint in hints if isinstance(hint, Cited) and not hint.values]
    variables = And(claim.statement, *claim.hypotheses).free
    for step in reversed(claim.earlier):
        if len(steps) >= MAX_EARLIER:
            break
        if step.holds and step.statement is not None and (claim.expected or variables & step.statement.free):
            steps.append(_usable(step, claim.memory))
    fixed = frozenset[Var]().union(*(h.term.free for h in claim.given if h.origin not in ("range", "supposed")))
    return Prover(claim.statement, claim.hypotheses, steps[::-1], hints, fixed, search)


def _usable(step: Step, memory: Memory) -> Earlier:
    if step not in memory.earlier:
        assert step.statement is not None
        hypotheses = tuple(hypothesis.term for hypothesis in step.given)
        theorem = step.proof or _on_trust(step, memory)
        memory.earlier[step] = Earlier(theorem, step.statement, hypotheses, is_assumed=step.proof is None)
    return memory.earlier[step]


def _on_trust(step: Step, memory: Memory) -> kernel.Theorem:
    """What an assumed step grants, from the assumption itself."""
    assert step.statement is not None
    parts, indices = premises(tuple(hypothesis.term for hypothesis in step.given)), step.indices
    statement = closure(indices, Implies(*parts, And(*kernel.granted(step.statement))))
    memory.trusted[statement] = (step,)
    return kernel.modus_ponens(kernel.specialise(kernel.assume(statement), *indices), *map(kernel.assume, parts))


def accepted(claim: Claim, blank: Step, proof: kernel.Theorem) -> Step | None:
    """The proved step, once each lemma that the proof assumed has been checked and put in."""
    memory, cites = claim.memory, list[str]()
    for statement, (lemma, space) in list(memory.search.borrowed.items()):
        if statement in proof.hypotheses:
            source = unless_failed(lemma.checked()) if isinstance(lemma, Stated) else None
            if source is None or not source.holds:
                return replace(blank, reason=remark("it follows from {}, which is not proved", lemma.name))
            if lemma.name not in cites:
                cites.append(lemma.name)
            if source.proof is None or source.rests_on:
                memory.trusted[statement] = source.rests_on or (source,)
            else:
                closed = for_all(lemma.variables, discharged(premises(lemma.hypotheses), source.proof))
                proof = justified(proof, kernel.on_space(closed, space))
    trusted = [statement for statement in memory.trusted if statement in proof.hypotheses]
    if not kernel.accepts(proof, claim.statement, claim.hypotheses, trusted):
        return None
    return replace(
        blank,
        verdict=Verdict.PROVED,
        proof=proof,
        reason=joined([remark("by {}", name) for name in cites]),
        used=tuple(h for h in claim.given if not proof.hypotheses.isdisjoint(premises((h.term,)))),
        rests_on=tuple(dict.fromkeys(step for statement in trusted for step in memory.trusted[statement])),
        cites=tuple(cites),
    )
