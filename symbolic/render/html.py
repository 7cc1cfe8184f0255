"""Checked results as one HTML page that needs no other file. All text in it is escaped."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

from symbolic.judge.results import Result
from symbolic.judge.steps import Step, Verdict
from symbolic.render.causes import causes, in_full, snippet
from symbolic.render.details import Detail, overall, source_of, step_details
from symbolic.render.graph import Vertex, graph
from symbolic.render.mathml import mathml
from symbolic.render.seals import sealed
from symbolic.render.statements import with_proof_definitions
from symbolic.render.text import printable, short_path, tally
from symbolic.terms.remarks import Remark

_BADGES = {
    Verdict.PROVED: "✓",
    Verdict.REFUTED: "✗",
    Verdict.UNDEFINED: "∅",
    Verdict.SUSPECT: "⚠",
    Verdict.OPEN: "?",
    Verdict.ASSUMED: "†",
    Verdict.CONDITIONAL: "≈",
    Verdict.UNREAD: "…",
    Verdict.ERROR: "!",
}
_SEARCH = """document.getElementById("search").addEventListener("input", ({target}) => {
  const wanted = target.value.trim().toLowerCase();
  for (const section of document.querySelectorAll("section[data-text]")) {
    const steps = [...section.querySelectorAll("details")], named = section.dataset.text.includes(wanted);
    for (const step of steps) step.hidden = !named && !step.dataset.text.includes(wanted);
    section.hidden = !named && steps.every(step => step.hidden);
  }
});"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


class Section(NamedTuple):
    """A result, typeset, with what the top of the page says of it."""

    html: str
    vertex: Vertex
    verdicts: tuple[Verdict, ...]


def _text(text: str) -> str:
    return escape(printable(text))


def _prose(content: Remark) -> str:
    return "".join(_text(part) if isinstance(part, str) else mathml(part) for part in content.parts)


def _badge(verdict: Verdict) -> str:
    return f'<span class="verdict {verdict}">{_BADGES[verdict]} {verdict}</span>'


def _table(found: Iterable[Detail]) -> str:
    rows = (f'<dt>{heading}</dt><dd class="{heading.split()[0]}">{_prose(content)}</dd>' for heading, content in found)
    return f"<dl>{''.join(rows)}</dl>"


def _step(step: Step, *, is_unfolded: bool) -> str:
    place = step.place
    shown = f"<code>{_text(source_of(step))}</code>" if step.statement is None else mathml(step.statement, display=True)
    line = f"line {place.line}" if place.line and (step.source or not step.holds) else ""
    where = " ".join(filter(None, (line, place.label and f"({place.label})")))
    words = f"{step.verdict} {where} {step.statement} {step.source}".lower()
    state = 'class="settled"' if step.verdict is Verdict.PROVED else "open" * is_unfolded
    return (
        f'<details {state} data-text="{_text(words)}"><summary>{_badge(step.verdict)}<span class="statement">{shown}'
        f'</span><span class="place" title="{_text(short_path(place.file or ""))}">{_text(where)}</span></summary>'
        f"{_snippet(step)}{_table(step_details(step))}</details>"
    )


def _snippet(step: Step) -> str:
    return "<pre>" + "\n".join(map(_text, snippet(step.edit))) + "</pre>" if step.edit else ""


def _steps(result: Result) -> list[str]:
    """A long document leads with what looks wrong and with the causes of the rest. Its other steps are folded."""
    rest = causes(result) if result.is_document else []
    if not rest:
        return [_step(step, is_unfolded=True) for step in result.steps]
    rows = (f"<li>{len(c.places):,} {c.verdict}: {_text(f'{c.words} ({c.where(result.name)})')}</li>" for c in rest)
    return [
        *(_step(step, is_unfolded=True) for step in in_full(result)),
        f"<ul>{''.join(rows)}</ul><h3>Every step, in order</h3>",
        *(_step(step, is_unfolded=False) for step in result.steps),
    ]


def section(result: Result) -> Section:
    name, verdict = short_path(result.name), overall(result)
    anchor, verdicts = "result-" + "-".join(printable(name).split()), tuple(step.verdict for step in result.steps)
    about = ", ".join(filter(None, (result.title, tally(verdicts))))
    parts = []
    if name:
        parts.append(f'<h2 id="{_text(anchor)}">{_text(name)} {_badge(verdict)} <small>{_text(about)}</small></h2>')
    if result.summary:
        parts.append(f"<p>{_text(result.summary)}</p>")
    if result.conclusion is not None:
        parts.append(_table(with_proof_definitions(result)))
    parts += [*_steps(result), *(f'<p class="note">{_prose(note)}</p>' for note in result.notes)]
    state = ' class="settled"' if verdict is Verdict.PROVED else ""
    html = f'<section{state} data-text="{_text(f"{name} {result.title}".lower())}">{"".join(parts)}</section>'
    return Section(html, Vertex(printable(name), result.cites, _BADGES[verdict], verdict, anchor), verdicts)


def _style() -> str:
    return f"<style>{files(__package__).joinpath('report.css').read_text(encoding='utf-8')}</style>"


def notebook(results: Sequence[Result]) -> str:
    """Results as the output of a notebook's cell."""
    return f'<div class="stepcheck">{_style()}{"".join(section(result).html for result in results)}</div>'


def _figure(heading: str, kind: str, svg: str) -> str:
    return svg and f'<section class="settled"><h2>{heading}</h2><figure class="{kind}">{svg}</figure></section>'


def page(title: str, sections: Sequence[Section], plot: str = "") -> str:
    """`plot` is an SVG of regret against the proved bounds."""
    verdicts = [verdict for part in sections for verdict in part.verdicts]
    all_clear = '<p class="all-clear">No step needs attention.</p>' if set(verdicts) == {Verdict.PROVED} else ""
    lines = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<title>stepcheck: {_text(title)}</title>{_style()}</head><body class="stepcheck">',
        f"<h1>stepcheck: {_text(title)}</h1><p>{tally(verdicts)}</p>",
        '<nav><label><input type="checkbox" id="attention"> Only steps that need attention</label>',
        f'<input type="search" id="search" placeholder="Find a result or a step" aria-label="Find"></nav>{all_clear}',
        _figure("What rests on what", "graph", graph([part.vertex for part in sections])),
        *(part.html for part in sections),
        _figure("Simulated regret beside the proved bounds", "plot", plot),
        f"<script>{_SEARCH}</script></body></html>",
    ]
    return sealed("\n".join([*lines, ""]).encode(), "html").decode()
