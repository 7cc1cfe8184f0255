"""The arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

import proofs


def _completions(incomplete: str) -> list[str]:
    """Names in the library. Where none fits, the shell offers files."""
    return [name for name in (*proofs.GROUPS, *proofs.LIBRARY, *proofs.ERRATA) if name.startswith(incomplete)]


Targets = Annotated[
    list[str] | None,
    Argument(
        metavar="TARGET",
        help="Theorems or groups (lecture, errata) by name, or .tex, .md and .py files.",
        show_default="the whole library",
        autocompletion=_completions,
    ),
]
Macros = Annotated[
    list[str] | None, Option("--macros", metavar="FILE", help="LaTeX macros and directives for documents. Repeatable.")
]
Given = Annotated[
    list[str] | None,
    Option("--given", "-g", metavar="HYPOTHESIS", help="Such as '0 < p < 1' or 'integer(K)'. Repeatable."),
]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs",
        "-j",
        min=1,
        metavar="N",
        help="Share theorems and files among N processes.",
        show_default="1, or more for the whole library",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Overwrite a file that stepcheck did not write, or that was edited.")]
Latex = Annotated[bool, Option("--latex", help="Print the proof as LaTeX.")]
Verbose = Annotated[
    bool, Option("--verbose", "-v", help="Show each step with its reason, side conditions and algebra.")
]
