"""Checked results as a LaTeX document. Every formula is printed from the term that was checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbolic.render.breaking import broken, width
from symbolic.render.details import equation, findings, integers_of, listed, overall
from symbolic.render.text import short_path, tally
from symbolic.script.results import Result
from symbolic.script.steps import Hypothesis, Step, Verdict
from symbolic.terms import ops
from symbolic.terms.glyphs import latex_text
from symbolic.terms.logic import is_app
from symbolic.terms.remarks import Remark, joined, remark
from symbolic.terms.tree import Term
from symbolic.terms.typesetting import latex, sides

MARK = "% Written by stepcheck from the terms that it checked."
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx}
\allowdisplaybreaks
\raggedbottom
\setlength{\emergencystretch}{3em}
\begin{document}"""
_DEFINITIONS = r"""\providecommand{\checkedheading}{}
\ifcsname checkedresult\endcsname\else\newtheorem*{checkedresult}{\checkedheading}\fi
\providecommand{\checkedreason}[2]{\parbox[t]{#1}{\raggedright\footnotesize #2\strut}}"""


class _Page(NamedTuple):
    """Widths in ems."""

    line: float  # what a display may take, beside its number
    reason: float  # the narrowest column of reasons


_OWN_PAGE, _ANY_PAGE = _Page(42, 11), _Page(30, 9)
_WIDEST_LEFT_SIDE = 9
_MOST_LINES_BESIDE = 4


def document(sections: Sequence[str], *, fragment: bool = False) -> str:
    """A whole document, or a fragment for `\\input` in one that loads amsmath, amssymb, amsthm and graphicx."""
    body = [_DEFINITIONS, *sections]
    parts = [f"{MARK}\n% Needs amsmath, amssymb, amsthm and graphicx.", *body]
    return "\n\n".join(parts if fragment else [f"{MARK}\n{_PREAMBLE}", *body, r"\end{document}"]) + "\n"


def section(result: Result, *, side_conditions: bool = False, fragment: bool = False) -> str:
    """One theorem with its proof, or the chains of one document or claim."""
    page = _ANY_PAGE if fragment else _OWN_PAGE
    chains = list(_proof(result, page, side_conditions))
    notes = [rf"\par\noindent {_prose(note)}" for note in result.notes]
    if result.conclusion is None:
        count = tally(step.verdict for step in result.steps)
        heading = [rf"\subsection*{{{latex_text(short_path(result.name))}}}", f"{count}."] if result.name else []
        given = [rf"\noindent Given {_series([h.term for h in result.hypotheses])}:"] if result.hypotheses else []
        return "\n".join([*heading, *given, *chains, *notes])
    opening = r"\begin{proof}" if result.holds else r"\par\noindent\textit{Attempt.}"
    closing = r"\end{proof}" if result.holds else r"\par\medskip"
    return "\n".join([*_theorem(result, result.conclusion, page), opening, *chains, closing, *notes])


def _prose(content: Remark) -> str:
    return "".join(latex_text(part) if isinstance(part, str) else _inline(part) for part in content.parts)


def _inline(term: Term, limit: float = 24) -> str:
    """TeX breaks inline mathematics only outside brackets, so a long formula is set in pieces."""
    return " ".join(f"${line}$" for line in broken(latex(term), limit))


def _series(terms: Sequence[Term]) -> str:
    items = [_inline(term) for term in terms]
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _theorem(result: Result, conclusion: Term, page: _Page) -> Iterator[str]:
    hypotheses = [hypothesis.term for hypothesis in result.hypotheses]
    verdict = overall(result)
    flag = {Verdict.PROVED: "", Verdict.ASSUMED: ", with assumed steps"}.get(verdict, f", {verdict}")
    yield rf"\renewcommand{{\checkedheading}}{{{latex_text(result.title or 'Result')}}}"
    yield rf"\begin{{checkedresult}}[{{{latex_text(result.name.replace('_', ' '))}{flag}}}]"
    if result.summary:
        yield rf"{{\normalfont {latex_text(result.summary)}}}\par\noindent"
    if integers := integers_of([*hypotheses, conclusion]):
        yield f"Let {_series(integers)} be {'integers' if len(integers) > 1 else 'an integer'}."
    if hypotheses:
        yield f"Suppose that {_series(hypotheses)}."
    if result.definitions:
        yield f"Write {_series([*map(equation, result.definitions)])}."
    yield "Then" if integers or hypotheses or result.definitions else "We have"
    yield "\\begin{gather*}\n" + " \\\\\n".join(broken(latex(conclusion), page.line)) + ".\n\\end{gather*}"
    yield r"\end{checkedresult}"


def _chains(steps: Sequence[Step]) -> list[list[Step]]:
    chains: list[list[Step]] = []
    for step in steps:
        if chains and step.continues and _links(chains[-1][-1], step):
            chains[-1].append(step)
        else:
            chains.append([step])
    return chains


def _links(before: Step, step: Step) -> bool:
    first, second = before.statement, step.statement
    if first is None or second is None or not (is_app(first, *ops.RELATIONS) and is_app(second, *ops.RELATIONS)):
        return False
    return first.args[1] == second.args[0]


def _proof(result: Result, page: _Page, side_conditions: bool) -> Iterator[str]:
    known, scope, numbered = {hypothesis.term for hypothesis in result.hypotheses}, list[Term](), 0
    for position, chain in enumerate(_chains(result.steps)):
        if chain[0].statement is None:
            yield rf"\par\noindent Line {chain[0].place.line} was not read: {_prose(chain[0].reason)}.\par"
            continue
        local = _local(chain, known)
        if local and local != scope:
            yield f"With {_series(local)}:"
        elif scope and not local:
            yield "In general:"
        elif position == 0 and result.conclusion is not None:
            yield "We have"
        scope, tags = local, []
        for step in chain:
            numbered += not step.place.label
            tags.append(step.place.label or (f"line {step.place.line}" if step.source else _letters(numbered)))
        yield _align(chain, tags, page, side_conditions)


def _local(chain: Sequence[Step], known: set[Term]) -> list[Term]:
    """The hypotheses of a chain beyond those of the theorem. Of a document's many, only those that it uses."""

    def relevant(step: Step) -> tuple[Hypothesis, ...]:
        return step.used if step.source and step.holds else step.given

    found = (h.term for step in chain for h in relevant(step) if h.origin != "chosen")
    return list(dict.fromkeys(term for term in found if term not in known))


def _letters(number: int) -> str:
    """a, b, ..., z, aa, ...: numbers that cannot be mistaken for an author's labels."""
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + last)


def _reason(step: Step, side_conditions: bool) -> str:
    parts = [
        remark("{}", content) if heading == "reason" else remark("{} {}", heading, content)
        for heading, content in findings(step)
    ]
    if side_conditions and step.side_conditions:
        parts.append(remark("defined as {}", listed(step.side_conditions)))
    flag = "" if step.verdict is Verdict.PROVED else rf"\textbf{{{step.verdict}}} "
    return (flag + _prose(joined(parts))).strip()


def _rows(chain: Sequence[Step], limit: float) -> list[list[str]]:
    """For each step, the rows of an `align` that state it."""
    rows: list[list[str]] = []
    for step in chain:
        assert step.statement is not None
        left, right = sides(step.statement)
        if not rows:
            beside = width(left) <= _WIDEST_LEFT_SIDE or (len(chain) == 1 and width(left + right) <= limit)
            room = limit - (width(left) if beside else 1)
        first, *rest = broken(right, room - 1 if width(right) > room else room) if right else [""]
        if rows or beside:
            head = [f"{'' if rows else left} &{first}"] if beside else [rf"&\quad {first}"]
        else:
            head = [f"&{line}" for line in broken(left, limit)] + [rf"&\quad {first}"] * bool(right)
        rows.append(head + [rf"&\qquad {{}}{line}" for line in rest])
    return rows


def _align(chain: Sequence[Step], tags: Sequence[str], page: _Page, side_conditions: bool) -> str:
    """Reasons stand beside their steps if there is room for all of them, and else below."""
    rows, reasons = _rows(chain, page.line), [_reason(step, side_conditions) for step in chain]
    cells = [row.split("&", 1) for step in rows for row in step]
    indent = max(width(left) for left, _ in cells)
    free = page.line - 2 - indent - max(width(right) for _, right in cells)
    lengths = [0.42 * len(reason) for reason in reasons]
    formulas = [0.8 * width(formula) for reason in reasons for formula in reason.split("$")[1::2]]
    beside = free >= max(page.reason, *formulas, 0) and max(lengths) <= _MOST_LINES_BESIDE * free
    lines = []
    for step, tag, reason in zip(rows, tags, reasons, strict=True):
        tagged = rf" \tag{{{latex_text(tag)}}}"
        if reason and beside:
            lines += [
                *step[:-1],
                rf"{step[-1]} && \checkedreason{{{min(free, max(lengths) + 2):.1f}em}}{{{reason}}}{tagged}",
            ]
        else:
            below = rf"&\qquad \checkedreason{{{max(page.line - indent - 3, page.reason):.1f}em}}{{{reason}}}"
            lines += [*step[:-1], step[-1] + tagged, *[below] * bool(reason)]
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"
