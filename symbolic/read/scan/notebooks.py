"""The Markdown cells of a Jupyter notebook."""

import json
import re

from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_DOCUMENT_BYTES

_SOURCE = re.compile(r'^\s*"source": ?\[\s*$')


def markdown_cells(notebook: str, file: str) -> str:
    """The cells as one text. Jupyter saves a line of the file for each line of a cell, and those keep their numbers."""
    try:
        cells = [(cell["cell_type"], cell["source"]) for cell in json.loads(notebook)["cells"]]
        texts = [(kind, "".join(source), isinstance(source, list)) for kind, source in cells if source]
    except json.JSONDecodeError as error:
        raise InputError(f"this is not a notebook: {error.msg}", file, error.lineno) from None
    except KeyError, TypeError, RecursionError:
        raise InputError("this is not a notebook of format 4", file) from None
    starts = iter(number + 1 for number, line in enumerate(notebook.split("\n")) if _SOURCE.match(line))
    lines: list[str] = []
    for kind, text, is_listed in texts:
        start = next(starts, 0) if is_listed else 0
        if kind == "markdown":
            lines += [""] * max(start - len(lines), bool(lines)) + text.splitlines()
    if sum(map(len, lines)) > MAX_DOCUMENT_BYTES:
        raise InputError(f"the document is beyond the limit of {MAX_DOCUMENT_BYTES:,} bytes", file)
    return "\n".join(lines)
