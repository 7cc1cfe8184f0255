"""Z3 keeps its options for the whole process, even those set in a script. Whoever calls stepcheck may use Z3 too."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import z3

_OURS = {"ctrl_c": "false", "pp.decimal": "true", "pp.decimal_precision": "30"}
_SET_BY_EACH_QUESTION = ("rlimit", "timeout", "smt.arith.nl.grobner")
_lock = threading.Lock()


@contextmanager
def our_turn() -> Iterator[None]:
    """One question at a time, under stepcheck's options. Afterwards the caller's are back."""
    with _lock:
        theirs = {name: z3.get_param(name) for name in (*_OURS, *_SET_BY_EACH_QUESTION)}
        try:
            for name, value in _OURS.items():
                z3.Z3_global_param_set(name, value)
            yield
        finally:
            for name, value in theirs.items():
                z3.Z3_global_param_set(name, value)
