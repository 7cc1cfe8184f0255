"""What a worker process does for each command. Each task gives an exit status, and plain data to show.

The command itself imports this too, only to name a task. So the prover is imported lazily.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import symbolic
from symbolic.cli.console import FOUND_FALSE
from symbolic.cli.runs import Reference
lazy from symbolic import testing
lazy from symbolic.api import plots
lazy from symbolic.api.targets import checked
lazy from symbolic.judge.results import Report
lazy from symbolic.render import html, latex
lazy from symbolic.render.catalogue import gaps
lazy from symbolic.render.outcomes import described
lazy from symbolic.render.terminal import Terminal, annotations_of
lazy from symbolic.script.reproducing import with_algebra


@dataclass(frozen=True)
class Style:
    form: str  # text, json, github or latex
    verbose: bool = False
    colour: bool = False
    name_width: int = 0
    explained: int | None = None


def _checked(reference: Reference, with_sympy: bool = False) -> Report:
    result = checked(reference.subject())
    return Report((with_algebra(result) if with_sympy else result,))


def _verdicts(report: Report) -> list[str]:
    return [step.verdict.value for step in report.steps]


def verify(style: Style, reference: Reference) -> tuple[int, tuple[list[str], Any]]:
    report = _checked(reference, with_sympy=style.verbose)
    shown: Any
    if style.form == "json":
        shown = report.to_dict()
    elif style.form == "github":
        shown = annotations_of(report.results[0])
    else:
        shown = Terminal(style.colour, style.verbose, style.explained).result(report.results[0], style.name_width)
    return report.exit_status, (_verdicts(report), shown)


def answer(style: Style, question: tuple[str, Sequence[object]]) -> tuple[int, str]:
    """`question` is "prove" or "kl", with the arguments of that function."""
    found = getattr(symbolic, question[0])(*question[1])
    if style.form == "latex":
        return found.exit_status, found.to_latex(fragment=True)
    if style.form == "json":
        return found.exit_status, json.dumps(found.to_dict(), indent=2)
    return found.exit_status, found.text(Terminal(style.colour, style.verbose))


def latex_section(side_conditions: bool, fragment: bool, reference: Reference) -> tuple[int, tuple[list[str], str]]:
    report = _checked(reference)
    typeset = latex.section(report.results[0], with_conditions=side_conditions, fragment=fragment)
    return report.exit_status, (_verdicts(report), typeset)


def html_section(reference: Reference) -> tuple[int, html.Section]:
    report = _checked(reference)
    return report.exit_status, html.section(report.results[0])


def regret_plot(references: Sequence[Reference]) -> str:
    return plots.regret_plot([reference.subject() for reference in references])


def foundations(reference: Reference) -> tuple[int, tuple[frozenset[str], list[str]]]:
    report = _checked(reference)
    return report.exit_status, (report.results[0].basis, gaps(report.results[0]))


def test(profile: str, seed: int, verbose: bool, reference: Reference) -> tuple[int, tuple[list[dict[str, Any]], str]]:
    outcomes = testing.outcomes_of(reference.subject(), profile, seed)
    status = FOUND_FALSE if any(outcome.status == "failed" for outcome in outcomes) else 0
    return status, ([outcome.to_dict() for outcome in outcomes], described(reference.name, outcomes, verbose))
