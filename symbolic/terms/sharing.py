"""The table by which equal terms come to share one key, and what is known of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from threading import Lock
from typing import TYPE_CHECKING, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from symbolic.terms.memory import emptied_with_caches, memo
from symbolic.terms.sorts import Sort

if TYPE_CHECKING:
    from symbolic.terms.tree import Term, Var

Label: TypeAlias = tuple[object, ...]
"""A term's class or constant, and the keys of its parts."""
Facts: TypeAlias = "tuple[int, int, Sort, frozenset[Var], int, Shape]"
"""Its key, digest, sort, free variables and looseness, and the shape that keeps those alive."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class Shape:
    facts: tuple[int, int, Sort, frozenset[Var], int]


_keys, _lock = count(), Lock()
_NOTHING: frozenset[Var] = frozenset()
in_use: WeakValueDictionary[Label, Shape] = WeakValueDictionary()
recent: dict[Label, Facts] = {}  # a quicker way to some of those, which may be emptied at any time
emptied_with_caches(recent.clear)


def register(label: Label, sort: Sort, parts: Sequence[Term], loose: int, own_hash: int | None = None) -> Facts:
    """The facts of a term that is not among the recent ones. It has the key of an equal term, if one is in use."""
    free = _NOTHING
    for part in parts:
        free = part.free if free <= part.free else free if part.free <= free else free | part.free
    if own_hash is None:
        own_hash = _checksum(label[0] if parts else label)
    new = Shape((next(_keys), hash((own_hash, *[part.digest for part in parts])), sort, free, loose))
    with _lock:  # two threads must not give one term two keys
        shape = in_use.setdefault(label, new)
    facts = recent[label] = (*shape.facts, shape)
    return facts


@memo
def _checksum(label: object) -> int:
    return crc32(repr(label).encode())
