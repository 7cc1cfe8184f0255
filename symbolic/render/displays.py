"""Steps as LaTeX displays: formulas at the left, and a reason and a number at the right."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symbolic.render.breaking import broken, width
from symbolic.terms.glyphs import latex_text
from symbolic.terms.tree import Term
from symbolic.terms.typesetting import latex, sides

REASON_MACRO = r"\providecommand{\checkedreason}[2]{\llap{\parbox[t]{#1}{\raggedright\footnotesize #2\strut}}}"
_WIDEST_LEFT_SIDE = 9  # ems, as all widths here
_NARROWEST_REASON, _MOST_LINES_BESIDE = 8, 3
_LETTER = 0.42


class Row(NamedTuple):
    statement: Term
    tag: str
    reason: str  # LaTeX


def _continued(lines: Sequence[str]) -> list[str]:
    return [rf"&\qquad {{}}{line}" for line in lines]


def _alone(statement: Term, limit: float) -> list[str]:
    first, *rest = broken(latex(statement), limit - 2)
    return [f"&{first}", *_continued(rest)]


def _chained(statements: Sequence[Term], limit: float) -> list[list[str]]:
    """The lines of each link. A wide first term has lines of its own."""
    start = sides(statements[0])[0]
    beside = width(start) <= _WIDEST_LEFT_SIDE
    links = []
    for statement in statements:
        first, *rest = broken(sides(statement)[1], limit - 2 - beside * width(start))
        links.append([f"&{first}" if beside else rf"&\quad {first}", *_continued(rest)])
    links[0][:1] = [f"{start} {links[0][0]}"] if beside else [*(f"&{x}" for x in broken(start, limit)), links[0][0]]
    return links


def _length(reason: str) -> tuple[float, float]:
    """The width of a reason on one line, and that of its widest formula."""
    parts = re.split(r"(?<!\\)\$", reason)
    formulas = [0.85 * width(formula) for formula in parts[1::2]]
    return _LETTER * sum(map(len, parts[::2])) + sum(formulas), max(formulas, default=0)


def display(rows: Sequence[Row], limit: float, *, chained: bool) -> str:
    """One chain, or a list of separate statements. A reason stands beside its step if there is room, else below."""
    limit -= max(0, 0.5 * max(len(row.tag) for row in rows) - 1)
    statements = [row.statement for row in rows]
    formulas = _chained(statements, limit) if chained else [_alone(statement, limit) for statement in statements]
    indent, column, lines = width(formulas[0][0].split("&")[0]), 0.36 * limit, []
    for row, (*before, last) in zip(rows, formulas, strict=True):
        room = min(column, limit - 1 - indent - width(last.split("&", 1)[1]))
        (length, widest), tag = _length(row.reason), rf" \tag{{{latex_text(row.tag)}}}"
        lines += [f"{line} &&" for line in before]
        if not row.reason:
            lines.append(f"{last} &&{tag}")
        elif room >= max(_NARROWEST_REASON, widest) and length <= _MOST_LINES_BESIDE * room:
            lines.append(rf"{last} && \checkedreason{{{room:.1f}em}}{{{row.reason}}}{tag}")
        else:
            room = column if length <= 2 * column and widest <= column else limit - 3
            lines += [f"{last} &&{tag}", rf"&&\checkedreason{{{room:.1f}em}}{{{row.reason}}}"]
    return "\\begin{flalign*}\n" + " \\\\\n".join(rf"\quad {line}" for line in lines) + "\n\\end{flalign*}"
