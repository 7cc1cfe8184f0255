"""Writing to the terminal and to files. Nothing here imports the prover."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from symbolic.render.text import printable
from symbolic.terms.errors import InputError

FOUND_FALSE, BAD_INPUT, UNSETTLED = 1, 2, 3
_BROKEN_PIPE = 141  # as a shell reports it, and unlike any verdict
_QUIET_SECONDS = 0.5  # a run shorter than this shows no progress


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
        sys.exit(_BROKEN_PIPE)


def say_json(content: object) -> None:
    say(json.dumps(content, indent=2))


def complain(error: Exception) -> None:
    """An error on standard error. One with a file starts with `file:line:`, for editors."""
    placed = isinstance(error, InputError) and error.file is not None
    lines = ("" if placed else "error: ") + str(error)
    print("\n".join(map(printable, lines.split("\n"))), file=sys.stderr, flush=True)


def require_writable(path: Path, sources: Iterable[str] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or that is one of the inputs."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError("is a directory" if path.is_dir() else "its directory does not exist", str(path))
    if path.exists() and any(os.path.exists(source) and path.samefile(source) for source in sources):
        raise InputError("is one of the files being checked, so it is not overwritten", str(path))


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(data)
            return
        with tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(data)
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(error.strerror or "cannot be written", str(path)) from None


class Progress:
    """One line on a terminal's standard error that says what is being checked."""

    def __init__(self) -> None:
        self._from = time.monotonic() + _QUIET_SECONDS
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._shown = 0

    def show(self, text: str) -> None:
        if self._live and time.monotonic() > self._from:
            line = printable(text)[: shutil.get_terminal_size().columns - 1]
            print("\r" + line.ljust(self._shown), end="", file=sys.stderr, flush=True)
            self._shown = len(line)

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * self._shown + "\r", end="", file=sys.stderr, flush=True)
            self._shown = 0
