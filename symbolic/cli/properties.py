"""`stepcheck test`."""

from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from typer import Exit, Option

from symbolic.cli import tasks
from symbolic.cli.console import say, say_json
from symbolic.cli.options import Jobs, Json, Macros, Targets
from symbolic.cli.runs import Run
from symbolic.render.text import tally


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
    steps: list[dict[str, Any]] = []
    with Run(jobs) as run:
        found = run.subjects(targets, macros)
        for theirs, shown in run.each(partial(tasks.test, profile.value, seed, verbose), found):
            steps += theirs
            if not as_json:
                say(shown)
    if len(run.errors) < max(len(found), 1):
        say_json({"seed": seed, "steps": steps}) if as_json else say(tally(step["status"] for step in steps))
    raise Exit(run.status)
