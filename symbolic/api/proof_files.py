"""Load a user's proof file. It is Python, and runs in this process with the user's rights."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from symbolic.language.theorems import Theorem
from symbolic.terms.errors import InputError


def theorems_in(file: str) -> list[Theorem]:
    """The theorems that a file defines, in order. It may import the files beside it."""
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", file) from None
    module = ModuleType(f"stepcheck:{file}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # dataclasses look their module up
    folder = str(Path(file).resolve().parent)
    sys.path.insert(0, folder)
    try:
        with user_errors(file):
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    finally:
        sys.path.remove(folder)
    found = [value for value in vars(module).values() if isinstance(value, Theorem)]
    return [theorem for theorem in found if theorem.script.__module__ == module.__name__]


@contextmanager
def user_errors(file: str) -> Iterator[None]:
    """Report what goes wrong in a user's code at its line in their file, and keep what it prints out of our output."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except SyntaxError as error:
        raise InputError(error.msg, error.filename or file, error.lineno or None) from error
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and error.file is not None:
            raise
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(cause, file, lines[-1] if lines else None) from error
