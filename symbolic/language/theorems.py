"""Named theorems. Importing one checks nothing: it is checked when first needed, once a process."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from symbolic.judge.claims import Stated
from symbolic.judge.results import Result
from symbolic.judge.steps import Hypothesis, Step
from symbolic.language.checking import Checker
from symbolic.language.outline import Chain, Citable, Line, Proof
from symbolic.prover.library import Library
from symbolic.terms.errors import InputError
from symbolic.terms.logic import And
from symbolic.terms.tree import Term
from symbolic.terms.typesetting import notebook_table
from symbolic.theory import Theory

type Statement = Line | Chain | Term
"""What a theorem's function returns: its concluding step, a chain whose ends it relates, or a last claim."""
type Script = Callable[[Any], Statement]


@dataclass(frozen=True)
class Outline:
    """A theorem's statement and lines, before any is judged. `conclusion` is one of the lines."""

    hypotheses: tuple[Hypothesis, ...]
    definitions: tuple[Term, ...]
    lines: tuple[Line, ...]
    conclusion: Line


@dataclass(eq=False)
class Theorem(Citable):
    script: Script
    theory: Theory
    title: str = ""
    forms: Sequence[Theorem] = ()  # other statements of the result, which a step that cites this one may use too
    blank: Callable[[str], Proof] = Proof  # what its function is handed
    library: Library | None = None  # theorems that its steps may use without naming them
    _busy: bool = field(default=False, init=False)

    @property
    def name(self) -> str:
        return self.script.__name__

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.script) or "").split("\n\n")[0].split())

    @cached_property
    def outline(self) -> Outline:
        proof = self.blank(self.name)
        last = self.script(proof)
        code = self.script.__code__
        if not isinstance(last, Line | Chain | Term):
            raise InputError(f"{self.name} must return its conclusion", code.co_filename, code.co_firstlineno)
        if isinstance(last, Chain) and len(last.relations) == 1:
            last = proof.lines[-1]
        if not isinstance(last, Line):
            proof.have(last.ends if isinstance(last, Chain) else last)
            end = max((line for _, _, line in code.co_lines() if line), default=code.co_firstlineno)
            last = replace(proof.lines[-1], place=replace(proof.lines[-1].place, file=code.co_filename, line=end))
            proof.lines[-1] = last
        chosen = {variable for line in proof.lines if line.obtains for variable in line.obtains[0]}
        hypotheses = tuple(h for h in last.given if h.origin != "chosen")
        if chosen & And(last.statement, *(h.term for h in hypotheses)).free:
            cause = f"the statement of {self.name} mentions a variable that `obtain` introduced: say that it exists"
            raise InputError(cause, last.place.file, last.place.line)
        return Outline(hypotheses, tuple(proof.definitions), tuple(proof.lines), last)

    @cached_property
    def lemma(self) -> Stated:
        """The statement, unchecked."""
        hypotheses = tuple(hypothesis.term for hypothesis in self.outline.hypotheses)
        conclusion = self.outline.conclusion.statement
        variables = sorted(And(conclusion, *hypotheses).free, key=lambda variable: (variable.name, str(variable.sort)))
        forms = tuple(form.lemma for form in self.forms)
        return Stated(
            self.name,
            tuple(variables),
            hypotheses,
            conclusion,
            forms=forms,
            is_assumed=self.outline.conclusion.assumed,
            checked=lambda: self.conclusion,
        )

    @cached_property
    def result(self) -> Result:
        if self._busy:
            code = self.script.__code__
            raise InputError(f"the proof of {self.name} uses {self.name} itself", code.co_filename, code.co_firstlineno)
        self._busy = True
        try:
            return self._checked()
        finally:
            self._busy = False

    def _checked(self) -> Result:
        outline, checker = self.outline, Checker(self.theory, self.library)
        steps, conclusion = tuple(map(checker.judged, outline.lines)), outline.conclusion.statement
        return Result(self.name, steps, self.title, self.summary, outline.hypotheses, outline.definitions, conclusion)

    @property
    def conclusion(self) -> Step:
        """The step that concludes the theorem, checked."""
        return self.result.steps[self.outline.lines.index(self.outline.conclusion)]

    def _repr_latex_(self) -> str:
        """Its statement. Displaying a theorem does not check it."""
        return notebook_table([*(("given", term) for term in self.lemma.hypotheses), ("then", self.lemma.conclusion)])


def theorem(title: str = "", *, theory: Theory) -> Callable[[Script], Theorem]:
    """Make a function into a theorem of a theory. `symbolic.script.theorem` is the one for proof files."""
    return lambda script: Theorem(script, theory, title)
