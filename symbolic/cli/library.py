"""`stepcheck list` and `axioms`."""

from typing import Annotated

from typer import Exit, Option

from symbolic.cli.console import say
from symbolic.cli.options import Jobs, Macros, Targets


def list_theorems(
    targets: Targets = None, as_markdown: Annotated[bool, Option("--markdown", help="Print a Markdown page.")] = False
) -> None:
    """Show theorems with their hypotheses."""
    from symbolic.api.targets import outlines
    from symbolic.render.catalogue import entry, markdown

    theorems = outlines(targets)
    say(markdown(theorems) if as_markdown else "\n\n".join(map(entry, theorems)))


def axioms(targets: Targets = None, macros: Macros = None, jobs: Jobs = None) -> None:
    """Show the axioms and oracles that results rest on. With no target, show every axiom."""
    from symbolic.api.targets import Subject, checked, subjects
    from symbolic.cli.runs import Run
    from symbolic.kernel import AXIOMS
    from symbolic.render.catalogue import foundations, gaps
    from symbolic.script.results import Report

    def check(subject: Subject) -> tuple[int, tuple[frozenset[str], list[str]]]:
        result = checked(subject)
        return Report((result,)).exit_status, (result.basis, gaps(result))

    if not targets:
        say(foundations(frozenset(AXIOMS), []))
        return
    run = Run(jobs)
    parts = list(run.each(check, subjects(targets, macros or ())))
    if parts:
        say(
            foundations(frozenset().union(*(basis for basis, _ in parts)), [gap for _, found in parts for gap in found])
        )
    raise Exit(run.status)
