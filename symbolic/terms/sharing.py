"""The table that gives equal terms one key."""

from dataclasses import dataclass
from itertools import count
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

from symbolic.terms.memory import emptied_with_caches, memo
from symbolic.terms.sorts import Sort

type Label = tuple[object, ...]
"""A term's class or constant, and the keys of its parts."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class Shape:
    """What all equal terms share. `Term` says what each field is."""

    key: int
    digest: int
    sort: Sort
    free: frozenset[Any]
    loose: int


_keys, _lock = count(), Lock()
_NOTHING: frozenset[Any] = frozenset()
recent: dict[Label, Shape] = {}
older: WeakValueDictionary[Label, Shape] = WeakValueDictionary()
"""The shapes that were made before the caches were last emptied, for as long as a term has them."""


def shape_of(label: Label, sort: Sort, parts: list[Shape], loose: int, own_hash: int | None = None) -> Shape:
    """The shape of the terms with this label. It is new only if no such term is in use."""
    shape = recent.get(label)
    if shape is not None:
        return shape
    free = _NOTHING
    for part in parts:
        if free <= part.free:
            free = part.free
        elif not part.free <= free:
            free = free | part.free
    if own_hash is None:
        own_hash = _checksum(label[0] if parts else label)
    new = Shape(next(_keys), hash((own_hash, *[part.digest for part in parts])), sort, free, loose)
    with _lock:  # two threads must not give one term two keys
        return recent.setdefault(label, older.get(label, new) if older else new)


@emptied_with_caches
def _let_go() -> None:
    with _lock:
        older.update(recent)
        recent.clear()


@memo
def _checksum(label: object) -> int:
    return crc32(repr(label).encode())
