"""Two habits of CPython that each cost a search a tenth of its time or more."""

import gc
from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")
_STACK_WORDS = 70_000


def unhindered(search: Callable[[], Answer]) -> Answer:
    """Run a search with the garbage collector paused, and with room for its calls."""
    collecting = gc.isenabled()
    gc.disable()  # a search makes many small objects, and few of them are garbage before it ends
    try:
        return search()
    finally:
        if collecting:
            gc.enable()


# Frames live in blocks of 16 kB, and a block is mapped and unmapped each time a recursion crosses into it. A frame
# of this size gets a block of 1 MB, whose other half serves all the calls beneath it.
unhindered.__code__ = unhindered.__code__.replace(co_stacksize=_STACK_WORDS)
