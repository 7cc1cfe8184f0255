"""Spare Z3 the questions that fail at one of a few fixed points. Most side conditions that are asked for do fail.

Each point gives a value to every unknown there is, by a hash of the unknown's form and of its arguments' values. So
equal arguments give equal values, as they do for Z3. A bit mask remembers the points at which each fact holds.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from zlib import crc32

from symbolic.models.inexact import FLOATS, Code, Walker
from symbolic.terms import ops
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, PROP, REAL, is_function
from symbolic.terms.tree import App, Term, children

POINTS, TRIES = 192, 10
_WHOLE = (1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 3.0, 3.0, 4.0, 5.0, 8.0, 0.0, -1.0)
_REAL = (0.25, 0.25, 0.5, 0.5, 0.5, 0.125, 0.75, 1.0, 1.0, 1.5, 2.0, 3.0, 6.0, 0.0, 0.0, -0.5, -2.0)


def _clearly(compare: Callable[[float, float], bool]) -> Callable[[float, float], bool]:
    def compared(a: float, b: float) -> bool:
        if not (a == b or abs(a - b) > 1e-9 * (1 + abs(a) + abs(b))) or abs(a) > 1e12:
            raise ArithmeticError("rounding may have decided it")
        return compare(a, b)

    return compared


class _AtPoints(Walker):
    """A point is its own number."""

    def __init__(self) -> None:
        super().__init__()
        self.operations = FLOATS | {op: _clearly(getattr(operator, op.name)) for op in ops.RELATIONS}

    def unknown(self, term: Term) -> Code:
        holes: list[Term] = []
        form = _form(term, holes, is_whole=True)
        arguments = [self.compiled(hole) for hole in holes]
        choices = {INT: _WHOLE, PROP: (True, True, True, False)}.get(term.sort, _REAL)

        @cache
        def at(point: int) -> float:
            mixed = hash((form, point, *[round(argument(point), 9) for argument in arguments]))
            return choices[(mixed >> 8) % len(choices)] if term.sort in (INT, REAL, PROP) else float(mixed % 1000)

        return at


def _form(term: Term, holes: list[Term], is_whole: bool = False) -> int:
    """A hash of a term with a hole for each largest closed value inside it."""
    if not is_whole and not term.loose and not is_function(term.sort):
        holes.append(term)
        return 0
    name = crc32(term.op.name.encode()) if isinstance(term, App) else 1
    return hash((name, *[_form(part, holes) for part in children(term)])) if children(term) else term.digest


_compiled = _AtPoints().compiled


def _truth(statement: Term, point: int) -> bool | None:
    try:
        return bool(_compiled(statement)(point))
    except ArithmeticError, ValueError:
        return None


@dataclass
class _Record:
    looked_at: int = 0
    holds: int = 0


@memo
def _record(_: Term) -> _Record:
    return _Record()


def _points(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def plainly_fails(goal: Term, facts: Iterable[Term]) -> bool:
    """Whether all the facts hold, and the goal does not, at one of the points.

    >>> plainly_fails(x * y >= 1, [x >= 1, y > 0]), plainly_fails(x * y >= 1, [x >= 1, y >= 1])
    (True, False)
    """
    records = [(fact, _record(fact)) for fact in facts]
    possible = (1 << POINTS) - 1
    for _, record in records:
        possible &= record.holds | ~record.looked_at
    tries = TRIES
    for point in _points(possible):
        bit = 1 << point
        for fact, record in records:
            if not record.looked_at & bit:
                record.looked_at |= bit
                if _truth(fact, point):
                    record.holds |= bit
            if not record.holds & bit:
                break
        else:
            if _truth(goal, point) is False:
                return True
            tries -= 1
            if not tries:
                break
    return False
