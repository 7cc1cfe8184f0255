"""Checked results as a LaTeX document. Every formula is printed from the term that was checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from symbolic.judge.results import Result
from symbolic.judge.steps import Step, Verdict
from symbolic.render.breaking import broken
from symbolic.render.details import findings, overall, side_conditions
from symbolic.render.displays import REASON_MACRO, Row, display
from symbolic.render.prose import sentence, series, words
from symbolic.render.seals import sealed
from symbolic.render.statements import definitions_in, equation, instances_in, integers_of
from symbolic.render.text import short_path, tally
from symbolic.terms import ops
from symbolic.terms.glyphs import latex_text
from symbolic.terms.logic import is_app
from symbolic.terms.remarks import joined, remark
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import Term
from symbolic.terms.typesetting import latex

_MARK = "% Written by stepcheck from the terms that it checked."
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx}
\raggedbottom
\begin{document}"""
_DEFINITIONS = r"""\providecommand{\checkedheading}{}
\ifcsname checkedresult\endcsname\else\newtheorem*{checkedresult}{\checkedheading}\fi"""
_LEADS = {"reason": "", "sides": "", "at": "at ", "defined as": "defined as "}
_LOCAL_LAYOUT = r"\begingroup\allowdisplaybreaks\setlength{\emergencystretch}{12em}"
_OWN_LINE, _ANY_LINE = 42, 30  # the ems that a display may take beside its number: on our page, and in a fragment


def document(sections: Sequence[str], *, fragment: bool = False) -> str:
    """A whole document, or a fragment for `\\input` in one that loads amsmath, amssymb, amsthm and graphicx."""
    body = [f"{_DEFINITIONS}\n{REASON_MACRO}\n{_LOCAL_LAYOUT}", *sections, r"\par\endgroup"]
    parts = [f"{_MARK}\n% Needs amsmath, amssymb, amsthm and graphicx.", *body]
    text = "\n\n".join(parts if fragment else [f"{_MARK}\n{_PREAMBLE}", *body, r"\end{document}"]) + "\n"
    return sealed(text.encode(), "tex").decode()


def section(result: Result, *, with_conditions: bool = False, fragment: bool = False) -> str:
    """One theorem with its proof, or the chains of one document or claim."""
    return "\n".join(_Section(result, _ANY_LINE if fragment else _OWN_LINE, with_conditions).lines())


def _chains(steps: Sequence[Step]) -> list[list[Step]]:
    chains: list[list[Step]] = []
    for step in steps:
        if chains and step.continues and _links(chains[-1][-1].statement, step.statement):
            chains[-1].append(step)
        else:
            chains.append([step])
    return chains


def _links(first: Term | None, second: Term | None) -> bool:
    if first is None or second is None or not (is_app(first, *ops.RELATIONS) and is_app(second, *ops.RELATIONS)):
        return False
    return first.args[1] == second.args[0] and is_number(first.args[1].sort)


def _stopped(text: str) -> str:
    """With a full stop, unless it ends in the one that "a.s." has."""
    return text if text.rstrip("$").endswith(".}") else text + "."


def _in_letters(number: int) -> str:
    """a, b, ..., z, aa, ...: numbers that cannot be mistaken for an author's labels."""
    before, last = divmod(number - 1, 26)
    return (_in_letters(before) if before else "") + chr(ord("a") + last)


@dataclass
class _Section:
    result: Result
    limit: float
    with_conditions: bool

    @cached_property
    def _hypotheses(self) -> list[Term]:
        return [hypothesis.term for hypothesis in self.result.hypotheses]

    @cached_property
    def _stated(self) -> list[Term]:
        return [] if self.result.conclusion is None else [*self._hypotheses, self.result.conclusion]

    @cached_property
    def _letters(self) -> set[str]:
        statements = (step.statement for step in self.result.steps if step.statement is not None)
        return {variable.name for statement in statements for variable in statement.free}

    @cached_property
    def _tags(self) -> dict[Step, str]:
        tags = {
            step: step.place.label or (f"line {step.place.line}" if step.source else "") for step in self.result.steps
        }
        unnamed = [step for step, tag in tags.items() if not tag]
        return tags | {step: _in_letters(number) for number, step in enumerate(unnamed, 1)}

    def lines(self) -> Iterator[str]:
        result = self.result
        if result.conclusion is not None:
            yield from self._theorem(result.conclusion)
            yield r"\begin{proof}" if result.holds else r"\par\noindent\textit{Attempt.}"
            yield from self._proof("We have")
            yield r"\end{proof}" if result.holds else r"\par\medskip"
        else:
            if result.name:
                yield rf"\subsection*{{{latex_text(short_path(result.name))}}}"
                yield f"{tally(step.verdict for step in result.steps).capitalize()}.\\par\\noindent"
            yield from self._proof(f"Given {series(self._hypotheses)}:" if self._hypotheses else "")
        yield from (rf"\par\noindent {sentence(note)}" for note in result.notes)

    def _theorem(self, conclusion: Term) -> Iterator[str]:
        result, verdict = self.result, overall(self.result)
        flag = {Verdict.PROVED: "", Verdict.ASSUMED: ", with assumed steps"}.get(verdict, f", {verdict}")
        yield rf"\renewcommand{{\checkedheading}}{{{latex_text(result.title or 'Result')}}}"
        yield rf"\begin{{checkedresult}}[{{{latex_text(result.name)}{flag}}}]"
        if result.summary:
            yield rf"{{\normalfont {words(result.summary, self._letters)}}}\par\smallskip\noindent"
        if integers := integers_of(self._stated):
            yield f"Let {series(integers)} be {'integers' if len(integers) > 1 else 'an integer'}."
        if self._hypotheses:
            yield _stopped(f"Suppose that {series(self._hypotheses)}")
        if defined := definitions_in(self._stated, result.definitions):
            yield f"Write {series([*map(equation, defined)])}."
        yield "Then" if integers or self._hypotheses or defined else "We have"
        instances, formula = instances_in(self._stated), " \\\\\n".join(broken(latex(conclusion), self.limit))
        yield f"\\begin{{gather*}}\n{formula + ',' if instances else _stopped(formula)}\n\\end{{gather*}}"
        if instances:
            yield f"where {sentence(joined(instances))}."
        yield r"\end{checkedresult}"

    def _proof(self, opening: str) -> Iterator[str]:
        """Displays, with the sentences between them. Statements that no sentence parts share a display."""
        items = list(self._items(opening))
        for is_single, run in groupby(items, lambda item: isinstance(item, list) and len(item) == 1):
            if is_single:
                rows = [self._row(item[0]) for item in run if isinstance(item, list)]
                yield display(rows, self.limit, chained=False)
                continue
            for item in run:
                yield item if isinstance(item, str) else display([*map(self._row, item)], self.limit, chained=True)

    def _items(self, opening: str) -> Iterator[str | list[Step]]:
        scope, chosen, laws = list[Term](), set[Term](), instances_in(self._stated)
        defined = set(definitions_in(self._stated, self.result.definitions))
        seen = {variable for term in self._stated for variable in term.free}
        for chain in _chains(self.result.steps):
            statements = [step.statement for step in chain if step.statement is not None]
            if not statements:
                yield rf"\par\noindent Line {chain[0].place.line} was not read: {sentence(chain[0].reason)}.\par"
                continue
            said = []
            picks = {h.term for h in chain[0].given if h.origin == "chosen"} - chosen
            if picked := sorted({variable for term in picks for variable in term.free} - seen, key=str):
                said.append(f"Fix such {series(picked)}.")
            chosen |= picks
            seen |= {variable for term in (*statements, *picks) for variable in term.free}
            if new := [term for term in definitions_in(statements, self.result.definitions) if term not in defined]:
                said.append(f"Write {series([*map(equation, new)])}.")
                defined.update(new)
            if new_laws := [law for law in instances_in(statements) if law not in laws]:
                said.append(f"Here {sentence(joined(new_laws))}.")
                laws += new_laws
            local = self._local(chain)
            if local != scope:
                said.append(f"With {series(local)}:" if local else "In general:")
            elif not said and self.result.holds and statements == self._stated[-1:] and not opening:
                said.append("Therefore")
            said = [opening, *said] if opening.endswith(":") else said or [opening]
            yield from filter(None, said)
            yield chain
            scope, opening = local, ""

    def _local(self, chain: Sequence[Step]) -> list[Term]:
        """The hypotheses of a chain beyond those of the theorem. Of a document's many, only those that it uses."""
        found = (h for step in chain for h in (step.used if step.source and step.holds else step.given))
        return list(dict.fromkeys(h.term for h in found if h.origin != "chosen" and h.term not in self._hypotheses))

    def _row(self, step: Step) -> Row:
        assert step.statement is not None
        found = [*findings(step), *(side_conditions(step) if self.with_conditions else ())]
        parts = [remark("{}{}", _LEADS.get(heading, f"{heading}: "), content) for heading, content in found]
        flag = "" if step.verdict is Verdict.PROVED else rf"\textbf{{{step.verdict}}} "
        return Row(step.statement, self._tags[step], (flag + sentence(joined(parts), self._letters)).strip())
