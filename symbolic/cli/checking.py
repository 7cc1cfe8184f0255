"""`stepcheck verify` and `prove`."""

import json
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Exit, Option

from symbolic.cli.console import say, say_json, wants_colour
from symbolic.cli.options import Given, Jobs, Json, Latex, Macros, Targets, Verbose
from symbolic.render.text import short_path, tally
from symbolic.terms.errors import InputError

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
    from symbolic.cli.runs import Run
    from symbolic.render.terminal import Terminal

    require_one_format(as_json, as_latex)
    terminal = Terminal(wants_colour(), verbose)

    def check(text: str) -> tuple[int, str]:
        report = prove(text, given or (), timeout)
        if as_latex:
            return report.exit_status, report.to_latex(fragment=True)
        shown = json.dumps(report.to_dict(), indent=2) if as_json else terminal.claim(report.steps[0])
        return report.exit_status, shown

    run = Run(grace=_GRACE_OF_ONE_CLAIM)
    for shown in run.each(check, [claim]):
        say(shown)
    raise Exit(run.status)


def require_one_format(as_json: bool, as_latex: bool) -> None:
    if as_json and as_latex:
        raise InputError("choose one of --json and --latex")
