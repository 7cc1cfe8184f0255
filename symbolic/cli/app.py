"""How the program starts and ends. Each worker process imports this again, so it imports little."""

import atexit
import errno
import gc
import io
import sys

from symbolic.cli.console import BAD_INPUT, FAILED, complain, give_up_on_output, worded
from symbolic.terms.errors import InputError
lazy from symbolic.cli.commands import run

_WRITE_ERRORS = (errno.ENOSPC, errno.EBADF, errno.EIO, errno.EFBIG)


def main() -> None:
    atexit.register(gc.freeze)  # spares the last collection
    if sys.stdout is None:
        give_up_on_output(OSError("it is closed"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        run(sys.argv[1:])
    except InputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer, which prints the help, would end with status 1
            give_up_on_output(stop.__context__)
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _WRITE_ERRORS and error.filename is None:
            give_up_on_output(error)
        complain(worded(error))
        sys.exit(FAILED)
