"""`stepcheck latex` and `report`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from symbolic.cli.console import require_writable, say, write_whole
from symbolic.cli.options import Jobs, Macros, Targets
from symbolic.render.text import LATEX_MARK, printable, tally
from symbolic.terms.errors import InputError


def latex(
    targets: Targets = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to the terminal.")
    ] = None,
    fragment: Annotated[bool, Option("--fragment", help="Leave out the preamble, for \\input.")] = False,
    side_conditions: Annotated[bool, Option("--side-conditions", help="Show what makes each term defined.")] = False,
    macros: Macros = None,
    jobs: Jobs = None,
) -> None:
    """Print the checked steps as LaTeX."""
    from symbolic.api.targets import Subject, checked, subjects
    from symbolic.cli.runs import Run
    from symbolic.render.latex import document, section
    from symbolic.script.results import Report

    def check(subject: Subject) -> tuple[int, tuple[list[str], str]]:
        result = checked(subject)
        typeset = section(result, with_conditions=side_conditions, fragment=fragment)
        return Report((result,)).exit_status, ([step.verdict for step in result.steps], typeset)

    if output is not None:
        _require_no_source(output, [*(targets or ()), *(macros or ())])
    run = Run(jobs)
    parts = list(run.each(check, subjects(targets, macros or ())))
    if not run.errors:
        text = document([typeset for _, typeset in parts], fragment=fragment)
        _deliver(text, output, [verdict for verdicts, _ in parts for verdict in verdicts])
    raise Exit(run.status)


def report(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")],
    targets: Targets = None,
    macros: Macros = None,
    jobs: Jobs = None,
) -> None:
    """Write the checked steps as one HTML page that works offline."""
    from symbolic.api.plots import regret_plot
    from symbolic.api.targets import Subject, checked, subjects
    from symbolic.cli.runs import Run
    from symbolic.render.html import Section, page, section
    from symbolic.script.results import Report

    def check(subject: Subject) -> tuple[int, Section]:
        result = checked(subject)
        return Report((result,)).exit_status, section(result)

    _require_no_source(output, [*(targets or ()), *(macros or ())])
    run, found = Run(jobs), subjects(targets, macros or ())
    sections = list(run.each(check, found))
    if not run.errors:
        text = page(", ".join(Path(target).name for target in targets or ["the library"]), sections, regret_plot(found))
        _deliver(text, output, [verdict for part in sections for verdict in part.verdicts])
    raise Exit(run.status)


def _require_no_source(output: Path, sources: list[str]) -> None:
    require_writable(output, sources)
    could_be_input = output.suffix in (".tex", ".sty") and any(source.endswith(".tex") for source in sources)
    if could_be_input and output.is_file() and not output.read_bytes().startswith(LATEX_MARK.encode()):
        raise InputError("was not written by stepcheck and may be part of the document: choose another", str(output))


def _deliver(text: str, output: Path | None, verdicts: list[str]) -> None:
    if output is None:
        say(text.rstrip("\n"))
    else:
        write_whole(output, text)
        print(printable(f"wrote {output}; {tally(verdicts)}"), file=sys.stderr)
