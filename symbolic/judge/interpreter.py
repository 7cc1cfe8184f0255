"""Two habits of CPython that each cost a search a tenth of its time or more."""

import gc
from collections.abc import Callable

_STACK_WORDS = 70_000
_OBJECTS_BETWEEN_COLLECTIONS = 6_000_000


def unhindered[Answer](work: Callable[[], Answer]) -> Answer:
    """Do some work with room for its calls, and with garbage collected seldom. Most terms last as long as the run."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return work()
    finally:
        if collecting:
            gc.enable()
        elif gc.get_count()[0] > _OBJECTS_BETWEEN_COLLECTIONS:
            gc.collect(0)


# Frames live in blocks of 16 kB, and a block is mapped and unmapped each time a recursion crosses into it. A frame
# of this size gets a block of 1 MB, whose other half serves all the calls beneath it.
unhindered.__code__ = unhindered.__code__.replace(co_stacksize=_STACK_WORDS)
