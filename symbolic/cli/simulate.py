"""`stepcheck simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from symbolic.cli.console import Progress, say, say_json
from symbolic.cli.files import OutputFile
from symbolic.cli.options import Force
from symbolic.terms.errors import InputError
lazy from symbolic.api.simulate import simulate as run
lazy from symbolic.render.plot import file_format, image
lazy from symbolic.render.simulation import lines

_BAR = 30


def simulate(
    policy: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="etc, epsilon-greedy, ucb, thompson, moss, uniform or all. Repeatable.",
            show_default="ucb",
        ),
    ] = None,
    arms: Annotated[int | None, Option(help="The number of arms K.", show_default="as many as --means, or 5")] = None,
    horizon: Annotated[int, Option(help="The number of rounds T.")] = 1000,
    runs: Annotated[int, Option(help="Independent runs to average over.")] = 1000,
    means: Annotated[
        str | None, Option(metavar="M1,M2,...", help="The arms' means.", show_default="the lower bound's hard pair")
    ] = None,
    rewards: Annotated[str, Option(metavar="FAMILY", help="gaussian (variance 1) or bernoulli.")] = "gaussian",
    seed: Annotated[int, Option(help="The same seed gives the same figures.")] = 0,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw regret against T: .png, .svg or .pdf.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    force: Force = False,
) -> None:
    """Measure the regret of real policies against the proved bounds."""
    if plot:
        file_format(plot)
        OutputFile(plot, force).require_writable()
    progress, shown = Progress(), -1

    def show(done: int, total: int) -> None:
        nonlocal shown
        if (percent := 100 * done // total) != shown:
            shown = percent
            progress.show(f"[{'#' * (_BAR * done // total):.<{_BAR}}] {percent}% of {total:,} pulls")

    try:
        simulation = run(
            [name.lower() for name in policy or ["ucb"]],
            arms=arms,
            horizon=horizon,
            runs=runs,
            means=None if means is None else [_mean(text) for text in means.split(",")],
            rewards=rewards.lower(),
            seed=seed,
            curves=plot is not None,
            progress=show,
        )
    finally:
        progress.clear()
    if as_json:
        say_json(simulation.to_dict())
    else:
        say("\n".join(lines(simulation)))
    if plot:
        OutputFile(plot, force).write(image(simulation, file_format(plot)))


def _mean(text: str) -> float:
    numerator, slash, denominator = text.replace("−", "-").partition("/")
    try:
        return float(numerator) / (float(denominator) if slash else 1)
    except ValueError, ZeroDivisionError:
        raise InputError(
            f"--means takes numbers between commas, such as 0.5,1/4,0: {text.strip()!r} is not one"
        ) from None
