"""Check library theorems, proof files and documents."""

import os
from collections.abc import Iterable

from symbolic.api.findings import Findings
from symbolic.api.targets import Target, checked, subjects


def verify(target: Target | Iterable[Target] | None = None, macros: Iterable[str | os.PathLike[str]] = ()) -> Findings:
    """Check theorems or groups by name, or `.py`, `.tex` and `.md` files. With no target, the whole library.

    `macros` are files of LaTeX macros and directives for the documents. Raises `InputError` on bad input.
    """
    files = [macros] if isinstance(macros, str | os.PathLike) else macros
    return Findings(tuple(map(checked, subjects(target, [os.fspath(file) for file in files]))))
