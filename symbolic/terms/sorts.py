"""Sorts. Each exists once, so `is` compares them."""

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True, eq=False, repr=False)
class Sort:
    name: str
    parts: tuple[Sort, ...]

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.parts))})" if self.parts else self.name


@cache
def _sort(name: str, *parts: Sort) -> Sort:
    return Sort(name, parts)


REAL = _sort("real")
INT = _sort("integer")
PROP = _sort("proposition")
POLICY = _sort("policy")

OUTCOME = _sort("outcome")
"""A point of an arbitrary standard Borel space. What is proved about it holds for each of `SPACES`."""
HISTORY = _sort("history")
"""A sequence of actions and rewards."""
VECTOR = _sort("vector")
"""A sequence of reals."""
SPACES = (OUTCOME, REAL, HISTORY, VECTOR)

ANY = _sort("anything")
"""Stands in a constant's signature for whatever sort its argument has."""


def function(*sorts: Sort) -> Sort:
    """The measurable functions from all sorts but the last to the last, curried."""
    return sorts[0] if len(sorts) == 1 else _sort("function", sorts[0], function(*sorts[1:]))


def measure(space: Sort) -> Sort:
    """The sigma-finite measures on a space."""
    return _sort("measure", space)


def law(space: Sort) -> Sort:
    """The probability measures on a space: a subsort of its measures."""
    return _sort("law", space)


def is_function(sort: Sort) -> bool:
    return sort.name == "function"


def is_measure(sort: Sort) -> bool:
    return sort.name in ("measure", "law")


def is_law(sort: Sort) -> bool:
    return sort.name == "law"


def is_number(sort: Sort) -> bool:
    return sort is REAL or sort is INT


def final(sort: Sort) -> Sort:
    """What a function yields once it has all its arguments."""
    return final(sort.parts[1]) if is_function(sort) else sort


@cache
def fits(actual: Sort, expected: Sort) -> bool:
    """Whether a term of one sort may stand where the other is expected."""
    if actual is expected or expected is ANY:
        return True
    if is_function(actual) and is_function(expected):
        return fits(expected.parts[0], actual.parts[0]) and fits(actual.parts[1], expected.parts[1])
    if is_law(actual):
        return expected is measure(actual.parts[0])
    return actual is INT and expected is REAL


@cache
def on_space(sort: Sort, space: Sort) -> Sort:
    """The sort with `space` in place of the arbitrary one."""
    return space if sort is OUTCOME else _sort(sort.name, *(on_space(part, space) for part in sort.parts))
