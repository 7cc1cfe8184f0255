"""`stepcheck verify`, `prove` and `kl`."""

import os
from contextlib import suppress
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from typer import Argument, Exit, Option

from symbolic.cli import tasks
from symbolic.cli.console import Crash, say, say_json, wants_colour
from symbolic.cli.options import Given, Jobs, Json, Latex, Macros, Targets, Verbose
from symbolic.cli.runs import Run
from symbolic.render import github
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
    explain: Annotated[int | None, Option(metavar="LINE", min=1, help="Show the steps at one line in full.")] = None,
    jobs: Jobs = None,
) -> None:
    """Check library theorems, proof files or documents."""
    form = Format.JSON if as_json else form
    verdicts: list[str] = []
    content: dict[str, list[Any]] = {"steps": [], "taken": [], "notes": []}
    annotations: list[github.Annotation] = []
    with Run(jobs) as run:
        try:
            found = run.subjects(targets, macros)
        except (InputError, Crash) as error:
            if form is Format.GITHUB:
                _annotate([_failure(error)])
            raise
        width = min(max((len(short_path(subject.name)) for subject in found), default=0), _WIDEST_NAME)
        style = tasks.Style(form.value, verbose, wants_colour(), width, explain)
        for theirs, shown in run.each(partial(tasks.verify, style), found):
            verdicts += theirs
            if form is Format.JSON:
                content = {key: content[key] + shown[key] for key in content}
            elif form is Format.GITHUB:
                annotations += shown
            else:
                say(shown)
    if form is Format.GITHUB:
        _annotate([*annotations, *map(_failure, run.errors)])
    if len(run.errors) < max(len(found), 1):
        say_json(content) if form is Format.JSON else say(tally(verdicts))
    raise Exit(run.status)


def _failure(error: Exception) -> github.Annotation:
    if isinstance(error, InputError):
        return github.Annotation("bad input", error.cause, error.file, error.line)
    return github.Annotation("failure", str(error))


def _annotate(annotations: list[github.Annotation]) -> None:
    """What GitHub would not show goes into the job's summary, or failing that into the log."""
    shown, rest = github.shown_and_rest(annotations)
    if rest and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        table, left_over = github.summary(rest)
        with suppress(OSError):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(table)
            rest = left_over
    for annotation in github.worst_first([*shown, *rest]):
        say(github.command(annotation))


def prove(
    claim: Annotated[str, Argument(metavar="CLAIM", help="Plain syntax, or LaTeX between $ signs.")],
    given: Given = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Give up after this long.")] = 3,
    verbose: Verbose = False,
    as_json: Json = False,
    as_latex: Latex = False,
) -> None:
    """Prove or refute one claim."""
    _answer("prove", (claim, given or (), timeout), verbose, as_json, as_latex)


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
    _answer("kl", (p, q, given or (), timeout), verbose, as_json, as_latex)


def _answer(command: str, arguments: tuple[object, ...], verbose: bool, as_json: bool, as_latex: bool) -> None:
    if as_json and as_latex:
        raise InputError("choose one of --json and --latex")
    style = tasks.Style("json" if as_json else "latex" if as_latex else "text", verbose, wants_colour())
    with Run(grace=_GRACE_OF_ONE_CLAIM) as run:
        for shown in run.each(partial(tasks.answer, style), [(command, arguments)]):
            say(shown)
    raise Exit(run.status)
