"""Judge the lines of a theorem in order."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbolic import kernel
from symbolic.budget import Budget, OutOfBudget
from symbolic.judge.claims import EXPECTED, USUAL, Claim, Memory, Stated, StepAt
from symbolic.judge.guard import guarded, unless_failed
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Derivation, Step, Verdict
from symbolic.language.outline import Citable, Citation, Line
from symbolic.prover import context
from symbolic.prover.claims import deduce, new_search
from symbolic.prover.context import Search
from symbolic.prover.derived import justified, pieces
from symbolic.prover.hints import Hint, premises
from symbolic.prover.library import Library
from symbolic.terms.build import surely
from symbolic.terms.errors import InputError
from symbolic.terms.inspection import core_of
from symbolic.terms.logic import And, Eq, closure
from symbolic.terms.remarks import joined, remark
from symbolic.terms.tree import App, Term, Var
from symbolic.theory import Theory

_SECONDS_TO_RESTATE = 10


class Checker:
    def __init__(self, theory: Theory, library: Library | None = None) -> None:
        self.steps: dict[Line, Step] = {}
        self._theory, self._library, self._memory = theory, library, Memory()

    def judged(self, line: Line) -> Step:
        """The verdict on the next line, which later lines may then use."""
        self.steps[line] = self._verdict(line)
        return self.steps[line]

    def claim(self, line: Line) -> Claim:
        """A line with its hints, and the steps before it."""
        given, earlier, hints = line.given, tuple(self.steps.values()), list(self._hints(line))
        return Claim(
            line.statement,
            self._theory,
            given,
            line.place,
            earlier,
            hints,
            self._library,
            self._memory,
            EXPECTED,
            expected=True,
        )

    def _verdict(self, line: Line) -> Step:
        if line.assumed:
            return Step(line.place, Verdict.ASSUMED, line.statement, line.given, remark("{}", line.why))
        blank = Step(line.place, Verdict.OPEN, line.statement, line.given)
        try:
            return replace(guarded(blank, partial(self._with_reasons, line)), continues=line.continues)
        except InputError as error:
            raise InputError(error.cause, error.file or line.place.file, error.line or line.place.line) from error

    def _with_reasons(self, line: Line) -> Step:
        claim = self.claim(line)
        algebra = dict(_derivations(line, claim))
        step = unless_failed(judge(replace(claim, hints=[*claim.hints, *filter(None, algebra.values())])))
        if step.verdict is not Verdict.PROVED:
            return step
        operations = joined([remark("{}", derivation.operation) for derivation in algebra])
        reason = remark("{}", line.why) if line.why else operations or step.reason
        return self._without_witnesses(replace(step, reason=reason, algebra=tuple(algebra)))

    def _hints(self, line: Line) -> Iterator[Step | StepAt | Hint]:
        for reason in line.reasons:
            source, values = (reason.source, reason.values) if isinstance(reason, Citation) else (reason, {})
            if isinstance(source, Citable):
                lemma = _statement_of(source)
                if any(form.name == line.place.theorem for form in lemma.forms):  # a form may rest on its theorem
                    lemma = replace(lemma, forms=())
                yield replace(lemma, values=values) if values else lemma
            elif isinstance(source, Line) and source in self.steps:
                yield StepAt(self.steps[source], values)
            elif isinstance(source, Hint):
                yield source
            elif not isinstance(source, Derivation):
                raise InputError(f"{source!r} is not a theorem, an earlier step of this proof, or another kind of hint")

    def _without_witnesses(self, step: Step) -> Step:
        """A step that does not mention a chosen value does not depend on the choice, if there is one to make."""
        for line, existence in reversed(self.steps.items()):
            if line.obtains is None or line.obtains[1] not in step.given:
                continue
            variables, chosen = line.obtains
            given = tuple(hypothesis for hypothesis in step.given if hypothesis != chosen)
            hypotheses = tuple(hypothesis.term for hypothesis in given)
            assert step.statement is not None and step.proof is not None
            if not And(step.statement, *hypotheses).free.isdisjoint(variables):
                continue
            proof = step.proof
            if existence.proof is not None:
                search = new_search(self._theory.rules, context.Memory(), Budget(_SECONDS_TO_RESTATE, USUAL))
                proof = _eliminated(existence.proof, variables, chosen.term, proof, search)
            trusted = [statement for statement in self._memory.trusted if statement in proof.hypotheses]
            if not kernel.accepts(proof, step.statement, hypotheses, trusted):
                reason = remark("it needs {}, which is not proved", line.statement)
                return Step(step.place, Verdict.OPEN, step.statement, given, reason)
            rests_on = tuple(dict.fromkeys(s for statement in trusted for s in self._memory.trusted[statement]))
            used = tuple(h for h in given if not proof.hypotheses.isdisjoint(premises((h.term,))))
            step = replace(step, proof=proof, given=given, used=used, rests_on=rests_on)
        return step


def _derivations(line: Line, claim: Claim) -> Iterator[tuple[Derivation, Step | None]]:
    """SymPy's algebra, where the kernel confirms it. If the line says just that, its own verdict will."""
    for reason in (reason for reason in line.reasons if isinstance(reason, Derivation)):
        equation = Eq(reason.before, reason.after)
        if core_of(line.statement) == equation:
            yield reason, None
        elif (step := unless_failed(judge(replace(claim, statement=surely(equation))))).verdict is Verdict.PROVED:
            yield reason, step


def _statement_of(cited: Citable) -> Stated:
    """Stating a theorem runs its author's function, so what goes wrong there is bad input."""
    try:
        return cited.lemma
    except Exception as error:
        raise InputError(f"{cited.name}, which this step cites, cannot be stated: {error}") from error


def _eliminated(
    existence: kernel.Theorem, variables: tuple[Var, ...], chosen: Term, proof: kernel.Theorem, search: Search
) -> kernel.Theorem:
    found = {piece.conclusion: piece for piece in pieces(existence)}
    known = {chosen: kernel.assume(chosen)}
    for condition in kernel.obligations(chosen):
        mentioned = [variable for variable in variables if variable in condition.free]
        known[condition] = kernel.specialise(found[closure(mentioned, condition)], *mentioned)
    for part in kernel.granted(chosen):
        if part != chosen and part in proof.hypotheses:
            with suppress(OutOfBudget):
                shown = known.get(part) or deduce(part, list(known.values()), search)
                proof = proof if shown is None else justified(proof, shown)
    stages = [next(reversed(found.values()))]
    for variable in variables[:-1]:
        assert isinstance(stages[-1].conclusion, App)
        stages.append(kernel.assume(stages[-1].conclusion.args[0](variable)))
    for stage, variable in reversed(list(zip(stages, variables, strict=True))) if chosen in proof.hypotheses else ():
        proof = kernel.choose(stage, variable, proof)
    return proof
