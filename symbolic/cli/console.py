"""Writing to the terminal, and the exit statuses. Nothing here imports the prover."""

import json
import os
import shutil
import sys
import time
from contextlib import suppress
from typing import NoReturn, TextIO

from symbolic.render.text import printable
from symbolic.terms.errors import InputError

FOUND_FALSE, BAD_INPUT, UNSETTLED, FAILED = 1, 2, 3, 4
_BROKEN_PIPE = 141  # as a shell reports it, and unlike any verdict
_QUIET_SECONDS = 0.5  # a run shorter than this shows no progress


class Crash(Exception):
    """stepcheck itself failed, outside any step."""


def worded(error: Exception) -> Crash:
    return error if isinstance(error, Crash) else Crash(f"stepcheck itself failed with {type(error).__name__}: {error}")


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour() -> bool:
    return _is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")


def say(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        give_up_on_output(error)


def say_json(content: object) -> None:
    say(json.dumps(content, indent=2))


def give_up_on_output(error: OSError) -> NoReturn:
    """End with a status that is no verdict, since nobody has seen the verdicts."""
    _silence(sys.stdout)
    if isinstance(error, BrokenPipeError):
        sys.exit(_BROKEN_PIPE)
    complain(InputError(f"cannot write to standard output: {error.strerror or error}"))
    sys.exit(BAD_INPUT)


def _silence(stream: TextIO | None) -> None:
    """Python flushes a stream once more as it exits, and would fail again."""
    if stream is not None:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def tell(text: str) -> None:
    """Lines on standard error. If that cannot be written, the exit status must still be the right one."""
    try:
        if sys.stderr is not None:
            print("\n".join(map(printable, text.split("\n"))), file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def complain(error: Exception) -> None:
    """An error with a file starts with `file:line:`, for editors."""
    is_placed = isinstance(error, InputError) and error.file is not None
    tell(str(error) if is_placed else f"error: {error}")


class Progress:
    """One line on a terminal's standard error that says what is being checked."""

    def __init__(self) -> None:
        self._from = time.monotonic() + _QUIET_SECONDS
        self._live = _is_terminal(sys.stderr)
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
