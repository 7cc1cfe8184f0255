"""Claims and checked steps. Scripts, documents and one-line claims all become these."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from symbolic.kernel import Theorem
from symbolic.models.search import Counterexample
from symbolic.terms.logic import And, Implies, closure
from symbolic.terms.remarks import Remark
from symbolic.terms.tree import Term, Var
from symbolic.terms.typesetting import notebook_table
lazy from symbolic.judge.sympy_conventions import for_sympy
lazy from symbolic.terms.sympy_bridge import to_sympy


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    OPEN = "open"
    ASSUMED = "assumed"
    CONDITIONAL = "conditional"
    SUSPECT = "suspect"
    UNREAD = "unread"
    ERROR = "error"


@dataclass(frozen=True)
class Place:
    theorem: str = ""
    label: str = ""
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        within = f"({self.label})" if self.label else f"line {self.line}" if self.line else ""
        return f"{self.theorem or self.file or ''} {within}".strip()


@dataclass(frozen=True)
class Hypothesis:
    """A proposition that is taken to be defined and true. `origin` says where it came from."""

    term: Term
    origin: str = ""


@dataclass(frozen=True)
class Derivation:
    """Algebra that SymPy did and the kernel checked: `before` equals `after`."""

    operation: str
    before: Term
    after: Term


@dataclass(frozen=True)
class Edit:
    r"""A change to a document: `new` in place of `old`, or put in if there is no `old`.

    >>> edit = Edit("a.tex", 3, 4, "+", "-", "= a + b")
    >>> edit.proposed, str(edit)
    ('= a - b', 'line 3: write `= a - b`')
    """

    file: str
    line: int
    column: int  # from 0
    old: str
    new: str
    text: str  # the line as it stands

    @property
    def proposed(self) -> str:
        """The line with the change made, or nothing if the author typed that part another way."""
        before, rest = self.text[: self.column], self.text[self.column :]
        if not rest.startswith(self.old) or re.search(r"\\(?:left|[bB]igg?l?)\s*$", before):
            return ""
        needs_braces = before.rstrip().endswith(("^", "_")) and len(self.new) > 1
        if needs_braces and not self.old:
            return ""
        return before + (f"{{{self.new}}}" if needs_braces else self.new) + rest.removeprefix(self.old)

    @property
    def in_words(self) -> str:
        return f"write `{self.new}` for `{self.old}`" if self.old else f"put in `{self.new.strip()}`"

    def __str__(self) -> str:
        return f"line {self.line}: " + (f"write `{self.proposed.strip()}`" if self.proposed else self.in_words)


@dataclass(frozen=True, eq=False)
class Step:
    place: Place
    verdict: Verdict
    statement: Term | None  # None if it could not be read
    given: tuple[Hypothesis, ...] = ()
    reason: Remark = Remark()  # noqa: RUF009 (remarks are immutable)
    used: tuple[Hypothesis, ...] = ()  # those of `given` that the proof draws on
    side_conditions: tuple[Term, ...] = ()  # what makes its terms defined
    needs: tuple[Term, ...] = ()  # hypotheses under which it is proved
    guesses: tuple[str, ...] = ()  # what a conditional step takes for granted of its notation
    leans_on: tuple[Hypothesis, ...] = ()  # the formulas of its document that a conditional step is proved from
    tested: int = 0  # in how many models an open step held
    repair: Remark = Remark()  # noqa: RUF009
    edit: Edit | None = None  # what mends a suspect
    fails_as_read: bool = False  # it is open, and false in some model of all that is known
    cause: str = ""  # why a step of a document is not settled, in words that others with that cause share
    rests_on: tuple[Step, ...] = ()  # assumed steps that the proof uses
    cites: tuple[str, ...] = ()  # theorems that the proof uses
    algebra: tuple[Derivation, ...] = ()
    counterexample: Counterexample | None = None
    proof: Theorem | None = None  # concludes `kernel.meaning(statement)`
    continues: bool = False  # its left side is the right side of the step before, in one chain
    source: str = ""  # the text as its author wrote it, if it was read from text
    perhaps_for_all: tuple[Var, ...] = ()  # if it is assumed: variables that the text may mean every value of
    has_instance: bool = False  # it is proved, and a model of its hypotheses was found
    tried: tuple[str, ...] = ()  # the stages of the schedule, and for an open step the moves that failed on it

    @property
    def holds(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.ASSUMED)

    @property
    def is_settled(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)

    @property
    def indices(self) -> list[Var]:
        """The variables that it takes over a range, and that no other hypothesis mentions."""
        ranged, other = (And(*(h.term for h in self.given if (h.origin == "range") == kind)) for kind in (True, False))
        return sorted(ranged.free - other.free, key=str)

    @property
    def as_hypothesis(self) -> Term:
        """What a model must meet if this is taken on trust: the statement, at all values that may be meant."""
        assert self.statement is not None
        general = [*self.indices, *self.perhaps_for_all]
        fixed = [h.term for h in self.given if h.term.free.isdisjoint(general)]
        ranges = [h.term for h in self.given if h.term not in fixed]
        return Implies(*fixed, closure(general, Implies(*ranges, self.statement)))

    def _repr_latex_(self) -> str:
        return notebook_table([(self.verdict, self.statement)])

    def to_sympy(self) -> Any:
        """The statement as a SymPy relation."""
        if self.statement is None:
            return None
        return to_sympy(for_sympy(self.statement, [hypothesis.term for hypothesis in self.given]))

    def to_dict(self) -> dict[str, Any]:
        found = self.counterexample
        return {
            "theorem": self.place.theorem,
            "label": self.place.label,
            "file": self.place.file,
            "line": self.place.line,
            "statement": self.source if self.statement is None else str(self.statement),
            "verdict": self.verdict.value,
            "given": [str(hypothesis.term) for hypothesis in self.given],
            "used": [{"hypothesis": str(h.term), "origin": h.origin} for h in self.used],
            "needs": [*map(str, self.needs), *self.guesses],
            "rests_on": [
                *(step.place.label or str(step.statement) for step in self.rests_on),
                *(f"{fact.term} ({fact.origin})" for fact in self.leans_on),
            ],
            "tested": self.tested,
            "witness": dict(found.witness) if found else None,
            "sides": list(found.sides) if found and found.sides else None,
            "reason": str(self.reason),
            "repair": str(self.repair),
            "side_conditions": [str(condition) for condition in self.side_conditions],
            "cites": list(self.cites),
            "tried": list(self.tried),
            "algebra": [
                {"operation": d.operation, "before": str(d.before), "after": str(d.after)} for d in self.algebra
            ],
        }
