"""`stepcheck test`."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from symbolic.cli.console import FOUND_FALSE, say, say_json
from symbolic.cli.options import Jobs, Json, Macros, Targets
from symbolic.render.text import counted, printable, short_path, tally

if TYPE_CHECKING:
    from symbolic.script.properties import Outcome


class ProfileName(StrEnum):
    SMOKE = "smoke"
    QUICK = "quick"
    THOROUGH = "thorough"


def test(
    targets: Targets = None,
    macros: Macros = None,
    profile: Annotated[ProfileName, Option(help="How many models each step is tested in.")] = ProfileName.QUICK,
    seed: Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same models.")] = 0,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show the steps that pass too.")] = False,
    as_json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Test each step in exact models and in simulation."""
    from symbolic import testing
    from symbolic.api.targets import Subject, subjects
    from symbolic.cli.runs import Run

    def check(subject: Subject) -> tuple[int, tuple[list[dict[str, Any]], str]]:
        outcomes = testing.outcomes_of(subject, profile, seed)
        failed = any(outcome.status == "failed" for outcome in outcomes)
        return FOUND_FALSE * failed, ([o.to_dict() for o in outcomes], _shown(subject.name, outcomes, verbose))

    run, steps, found = Run(jobs), list[dict[str, Any]](), subjects(targets, macros or ())
    for theirs, shown in run.each(check, found):
        steps += theirs
        if not as_json:
            say(shown)
    if len(run.errors) < max(len(found), 1):
        say_json({"seed": seed, "steps": steps}) if as_json else say(tally(step["status"] for step in steps))
    raise Exit(run.status)


def _cases(outcomes: list[Outcome]) -> str:
    simulated = sum(outcome.simulated for outcome in outcomes)
    exact = counted(sum(outcome.cases for outcome in outcomes), "exact case")
    return exact + (f" and {simulated:,} simulated" if simulated else "")


def _shown(name: str, outcomes: list[Outcome], verbose: bool) -> str:
    lines = [f"{short_path(name)}: {tally(outcome.status for outcome in outcomes)}, in {_cases(outcomes)}"]
    for outcome in outcomes:
        if verbose or outcome.status != "passed":
            place = outcome.subject.place
            label = f"({place.label}) " if place.label else ""
            lines.append(
                f"  {short_path(place.file or '')}:{place.line}: {outcome.status}: {label}{outcome.subject.statement}"
            )
            lines.append(f"    {outcome.explanation or _cases([outcome])}")
    return "\n".join(map(printable, lines))
