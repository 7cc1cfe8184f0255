"""`stepcheck latex` and `report`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from symbolic.cli import tasks
from symbolic.cli.console import say, tell
from symbolic.cli.files import OutputFile
from symbolic.cli.options import Force, Jobs, Macros, Targets
from symbolic.cli.runs import Run
from symbolic.render.text import tally
lazy from symbolic.render.html import page
lazy from symbolic.render.latex import document


def latex(
    targets: Targets = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to the terminal.")
    ] = None,
    fragment: Annotated[bool, Option("--fragment", help="Leave out the preamble, for \\input.")] = False,
    side_conditions: Annotated[bool, Option("--side-conditions", help="Show what makes each term defined.")] = False,
    macros: Macros = None,
    jobs: Jobs = None,
    force: Force = False,
) -> None:
    """Print the checked steps as LaTeX."""
    file = None if output is None else _output_file(output, force, targets, macros)
    with Run(jobs) as run:
        parts = list(run.each(partial(tasks.latex_section, side_conditions, fragment), run.subjects(targets, macros)))
    if not run.errors:
        text = document([typeset for _, typeset in parts], fragment=fragment)
        _deliver(text, file, [verdict for verdicts, _ in parts for verdict in verdicts])
    raise Exit(run.status)


def report(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")],
    targets: Targets = None,
    macros: Macros = None,
    jobs: Jobs = None,
    force: Force = False,
) -> None:
    """Write the checked steps as one HTML page that works offline."""
    file = _output_file(output, force, targets, macros)
    with Run(jobs) as run:
        found = run.subjects(targets, macros)
        sections = list(run.each(tasks.html_section, found))
        if not run.errors:
            title = ", ".join(Path(target).name for target in targets or ["the library"])
            text = page(title, sections, run.once(partial(tasks.regret_plot, found)))
            _deliver(text, file, [verdict for part in sections for verdict in part.verdicts])
    raise Exit(run.status)


def _output_file(path: Path, force: bool, targets: list[str] | None, macros: list[str] | None) -> OutputFile:
    file = OutputFile(path, force, [*(targets or ()), *(macros or ())])
    file.require_writable()
    return file


def _deliver(text: str, file: OutputFile | None, verdicts: list[str]) -> None:
    if file is None:
        say(text.rstrip("\n"))
    else:
        file.write(text.encode())
        tell(f"wrote {file.path}; {tally(verdicts)}")
