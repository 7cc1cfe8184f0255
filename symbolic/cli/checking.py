"""`stepcheck verify` and `prove`."""

import json
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from symbolic.cli.console import say, say_json, wants_colour
from symbolic.cli.options import Given, Jobs, Json, Latex, Macros, Targets, Verbose
from symbolic.render.text import short_path, tally
from symbolic.terms.errors import InputError

if TYPE_CHECKING:
    from symbolic.api.findings import Findings

_GRACE_OF_ONE_CLAIM = 0.4  # seconds
_WIDEST_NAME = 40


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def verify(
    targets: Targets = None,
    macros: Macros = None,
    verbose: Verbose = False,
    as_json: Json = False,
    form: Annotated[Format, Option("--format", help="github annotates the lines of a pull request.")] = Format.TEXT,
    jobs: Jobs = None,
) -> None:
    """Check library theorems, proof files or documents."""
    from symbolic.api.targets import Subject, checked, subjects
    from symbolic.cli.runs import Run
    from symbolic.render import github
    from symbolic.render.terminal import Terminal
    from symbolic.script.reproducing import with_algebra
    from symbolic.script.results import Report

    form, found = Format.JSON if as_json else form, subjects(targets, macros or ())
    terminal = Terminal(wants_colour(), verbose)
    width = min(max((len(short_path(subject.name)) for subject in found), default=0), _WIDEST_NAME)

    def check(subject: Subject) -> tuple[int, tuple[list[str], Any]]:
        result = with_algebra(checked(subject)) if verbose else checked(subject)
        report = Report((result,))
        verdicts: list[str] = [step.verdict for step in result.steps]
        if form is Format.JSON:
            return report.exit_status, (verdicts, report.to_dict())
        text = github.annotations(result) if form is Format.GITHUB else terminal.result(result, width)
        return report.exit_status, (verdicts, text)

    run, verdicts, content = Run(jobs), list[str](), Report(()).to_dict()
    for theirs, shown in run.each(check, found):
        verdicts += theirs
        if form is Format.JSON:
            content = {key: content[key] + shown[key] for key in content}
        elif shown:
            say(shown)
    for error in run.errors if form is Format.GITHUB else ():
        say(github.failure(error))
    if len(run.errors) < max(len(found), 1):
        say_json(content) if form is Format.JSON else say(tally(verdicts))
    raise Exit(run.status)


def prove(
    claim: Annotated[str, Argument(metavar="CLAIM", help="Plain syntax, or LaTeX between $ signs.")],
    given: Given = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Give up after this long.")] = 3,
    verbose: Verbose = False,
    as_json: Json = False,
    as_latex: Latex = False,
) -> None:
    """Prove or refute one claim."""
    from symbolic.api.prove import prove

    _answer(lambda: prove(claim, given or (), timeout), verbose, as_json, as_latex)


def kl(
    p: Annotated[str, Argument(metavar="P", help="Such as 'Normal(m, v)' or 'Density(2*x, (x, 0, 1))'.")],
    q: Annotated[str, Argument(metavar="Q", help="The distribution that P is measured against.")],
    given: Given = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Give up after this long.")] = 20,
    verbose: Verbose = False,
    as_json: Json = False,
    as_latex: Latex = False,
) -> None:
    """Derive a KL divergence, step by step."""
    from symbolic.api.kl import kl

    _answer(lambda: kl(p, q, given or (), timeout), verbose, as_json, as_latex)


def _answer(ask: Callable[[], "Findings"], verbose: bool, as_json: bool, as_latex: bool) -> None:
    from symbolic.cli.runs import Run
    from symbolic.render.terminal import Terminal

    if as_json and as_latex:
        raise InputError("choose one of --json and --latex")
    terminal = Terminal(wants_colour(), verbose)

    def check(question: Callable[[], "Findings"]) -> tuple[int, str]:
        found = question()
        if as_latex:
            return found.exit_status, found.to_latex(fragment=True)
        return found.exit_status, json.dumps(found.to_dict(), indent=2) if as_json else found.text(terminal)

    run = Run(grace=_GRACE_OF_ONE_CLAIM)
    for shown in run.each(check, [ask]):
        say(shown)
    raise Exit(run.status)
