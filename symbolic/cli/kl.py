"""`stepcheck kl`."""

import json
from typing import Annotated

from typer import Argument, Exit, Option

from symbolic.cli.checking import require_one_format
from symbolic.cli.console import say, wants_colour
from symbolic.cli.options import Given, Json, Latex, Verbose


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
    from symbolic.api.kl import kl
    from symbolic.cli.runs import Run
    from symbolic.render.terminal import Terminal

    require_one_format(as_json, as_latex)
    terminal = Terminal(wants_colour(), verbose)

    def check(pair: tuple[str, str]) -> tuple[int, str]:
        found = kl(*pair, given or (), timeout)
        if as_latex:
            return found.exit_status, found.to_latex(fragment=True)
        return found.exit_status, json.dumps(found.to_dict(), indent=2) if as_json else found.text(terminal)

    run = Run()
    for shown in run.each(check, [(p, q)]):
        say(shown)
    raise Exit(run.status)
