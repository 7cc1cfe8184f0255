"""`stepcheck list` and `axioms`."""

from typing import Annotated

from typer import Exit, Option

from symbolic.cli import tasks
from symbolic.cli.console import say
from symbolic.cli.options import Jobs, Macros, Targets
from symbolic.cli.runs import Run
lazy from symbolic.api.targets import outlines
lazy from symbolic.kernel import AXIOMS
lazy from symbolic.render.catalogue import entry, foundations, markdown


def list_theorems(
    targets: Targets = None, as_markdown: Annotated[bool, Option("--markdown", help="Print a Markdown page.")] = False
) -> None:
    """Show theorems with their hypotheses."""
    theorems = outlines(targets)
    say(markdown(theorems) if as_markdown else "\n\n".join(map(entry, theorems)))


def axioms(targets: Targets = None, macros: Macros = None, jobs: Jobs = None) -> None:
    """Show the axioms and oracles that results rest on. With no target, show every axiom."""
    if not targets:
        say(foundations(frozenset(AXIOMS), []))
        return
    with Run(jobs) as run:
        parts = list(run.each(tasks.foundations, run.subjects(targets, macros)))
    if parts:
        basis = frozenset[str]().union(*(theirs for theirs, _ in parts))
        say(foundations(basis, [gap for _, gaps in parts for gap in gaps]))
    raise Exit(run.status)
