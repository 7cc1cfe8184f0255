"""Findings as GitHub Actions annotations on their lines, and as a table for the summary of the job."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from symbolic.render.text import counted, printable

SHOWN_OF_A_LEVEL = 10
"""GitHub shows no more errors than this for one step of a job, and likewise warnings and notices."""
_LEVELS = {  # the worst first
    **dict.fromkeys(("bad input", "refuted", "undefined", "failure", "error"), "error"),
    **dict.fromkeys(("suspect", "open"), "warning"),
    **dict.fromkeys(("unread", "conditional"), "notice"),
}
_LONGEST_SUMMARY = 500_000  # bytes. GitHub drops a summary of over 1 MiB, and other commands may write to it too
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


class Annotation(NamedTuple):
    kind: str  # a verdict, "bad input" or "failure"
    message: str
    file: str | None = None
    line: int | None = None


def worst_first(annotations: Iterable[Annotation]) -> list[Annotation]:
    return sorted(annotations, key=lambda annotation: list(_LEVELS).index(annotation.kind))


def shown_and_rest(annotations: Iterable[Annotation]) -> tuple[list[Annotation], list[Annotation]]:
    """Those that GitHub will show, and those that it would drop."""
    shown: list[Annotation] = []
    rest: list[Annotation] = []
    counts: Counter[str] = Counter()
    for annotation in worst_first(annotations):
        level = _LEVELS[annotation.kind]
        counts[level] += 1
        (shown if counts[level] <= SHOWN_OF_A_LEVEL else rest).append(annotation)
    return shown, rest


def command(annotation: Annotation) -> str:
    """
    >>> print(command(Annotation("refuted", "50%\\n::stop", None, 3)))
    ::error line=3,title=stepcheck%3A refuted::50%25%0A::stop
    """
    properties = {"file": _path(annotation), "line": annotation.line, "title": f"stepcheck: {annotation.kind}"}
    escape = str.maketrans(_IN_PROPERTY)
    written = ",".join(f"{key}={printable(str(value)).translate(escape)}" for key, value in properties.items() if value)
    text = "\n".join(map(printable, annotation.message.split("\n")))
    return f"::{_LEVELS[annotation.kind]} {written}::{text.translate(str.maketrans(_IN_MESSAGE))}"


def summary(rest: Sequence[Annotation]) -> tuple[str, list[Annotation]]:
    """A table in Markdown, and the annotations for which even that has no room."""
    lines = [f"\n### stepcheck: {counted(len(rest), 'more finding')}\n", "| Where | Verdict | Step |", "|---|---|---|"]
    size = 0
    for position, annotation in enumerate(rest):
        place = ":".join(str(part) for part in (_path(annotation), annotation.line) if part)
        row = f"| {_code(place)} | {annotation.kind} | {'<br>'.join(map(_code, annotation.message.splitlines()))} |"
        size += len(row.encode())
        if size > _LONGEST_SUMMARY:
            return "\n".join([*lines, "\nThe rest are in the log.\n"]), list(rest[position:])
        lines.append(row)
    return "\n".join(lines) + "\n", []


def _code(text: str) -> str:
    """Text that neither Markdown nor HTML can take for markup."""
    return "<code>" + re.sub(r"[&<>|\\`*_~\[\]$@:]", lambda sign: f"&#{ord(sign[0])};", printable(text)) + "</code>"


def _path(annotation: Annotation) -> str | None:
    """GitHub looks for a file from the root of the checkout, wherever the command ran."""
    if not annotation.file:
        return None
    file, workspace = Path(annotation.file).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    return (file.relative_to(workspace) if file.is_relative_to(workspace) else file).as_posix()
