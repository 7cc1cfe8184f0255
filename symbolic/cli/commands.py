"""The list of commands."""

from typing import Annotated

from typer import Exit, Option, Typer

from symbolic import __version__
from symbolic.cli import checking, library, properties, simulate, writing
from symbolic.cli.console import say

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 every step proved or assumed, 1 a step refuted or undefined, 2 bad input, "
    "4 stepcheck itself failed, 3 otherwise.",
)
app.command()(checking.verify)
app.command()(checking.prove)
app.command()(checking.kl)
app.command()(properties.test)
app.command()(simulate.simulate)
app.command()(writing.latex)
app.command()(writing.report)
app.command("list")(library.list_theorems)
app.command()(library.axioms)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"stepcheck {__version__}")
        raise Exit


@app.callback()
def _stepcheck(
    version: Annotated[
        bool, Option("--version", is_eager=True, callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Check proofs in bandit theory and information theory, step by step."""


def _with_signed_claims(arguments: list[str]) -> list[str]:
    """A claim such as `-x <= 0` is no option. A space before it tells the parser so."""
    if arguments[:1] != ["prove"]:
        return arguments
    return [" " + word if word[:1] == "-" and word[:2] != "--" and len(word) > 2 else word for word in arguments]


def run(arguments: list[str]) -> None:
    app(_with_signed_claims(arguments), prog_name="stepcheck")
