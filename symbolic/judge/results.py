"""What a check returns: steps, gathered by theorem or document."""

from dataclasses import dataclass
from typing import Any

from symbolic.judge.steps import Hypothesis, Step, Verdict
from symbolic.terms.remarks import Remark
from symbolic.terms.tree import Term
from symbolic.terms.typesetting import notebook_table


@dataclass(frozen=True)
class Taken:
    """A relation of a document that is no step."""

    file: str
    line: int
    kind: str  # "definition", "hypothesis" or "skipped"
    statement: str
    is_guess: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {"file": self.file, "line": self.line, "as": self.kind, "statement": self.statement}


@dataclass(frozen=True, eq=False)
class Result:
    """One theorem, document or claim, checked."""

    name: str
    steps: tuple[Step, ...]
    title: str = ""  # such as "Lemma 3"
    summary: str = ""  # the statement in words
    hypotheses: tuple[Hypothesis, ...] = ()
    definitions: tuple[Term, ...] = ()  # abbreviations that its author introduced
    conclusion: Term | None = None
    notes: tuple[Remark, ...] = ()  # what a reader should know besides the verdicts
    taken: tuple[Taken, ...] = ()
    is_document: bool = False

    @property
    def holds(self) -> bool:
        is_whole = not any(each.is_guess for each in self.taken)
        return bool(self.steps) and is_whole and all(step.holds for step in self.steps)

    @property
    def basis(self) -> frozenset[str]:
        """The axioms and oracles that its steps rest on."""
        return frozenset().union(*(step.proof.basis for step in self.steps if step.proof is not None))

    def _repr_latex_(self) -> str:
        return notebook_table((step.verdict, step.statement) for step in self.steps)

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for step in self.steps for name in step.cites))


@dataclass(frozen=True, eq=False)
class Report:
    results: tuple[Result, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for result in self.results for step in result.steps)

    @property
    def exit_status(self) -> int:
        if any(step.verdict is Verdict.ERROR for step in self.steps):
            return 4
        if any(step.verdict in (Verdict.REFUTED, Verdict.UNDEFINED) for step in self.steps):
            return 1
        is_whole = not any(each.is_guess for result in self.results for each in result.taken)
        return 0 if self.steps and is_whole and all(step.holds for step in self.steps) else 3

    def to_dict(self) -> dict[str, Any]:
        notes = [str(note) for result in self.results for note in result.notes]
        taken = [each.to_dict() for result in self.results for each in result.taken]
        return {"steps": [step.to_dict() for step in self.steps], "taken": taken, "notes": notes}
