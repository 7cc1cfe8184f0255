"""A model is a table of cells, each holding one number, drawn when it is first read.

Everything else is made from cells: a sequence has one for each index, a law one for each weight. So one piece of
code can repair, move and shrink models of every kind, knowing only which cells a term read.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any

from flint import fmpq

from symbolic.models import numbers
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import METER, Number
from symbolic.models.numbers import HALF

type Path = tuple[Hashable, ...]
"""The name of a cell: the key of its variable, then its place in that variable's value."""

_PLAIN = [1, 1, 2, 2, HALF, HALF, 3, 4, *(fmpq(1, n) for n in (3, 4, 10)), fmpq(3, 4), fmpq(3, 2)]
_SHARES = [HALF, HALF, HALF, *(fmpq(*pair) for pair in ((1, 4), (3, 4), (1, 3), (2, 3), (1, 10), (9, 10)))]


@dataclass(frozen=True)
class Span:
    """The numbers that a cell may hold. None is an infinite end."""

    low: Number = None
    high: Number = None
    whole: bool = False
    open_low: bool = False
    open_high: bool = False
    is_choice: bool = False  # its values are labels, the simplest first, and not amounts

    def bounded(self, end: fmpq, is_low: bool, is_open: bool) -> Span:
        """The part of the span above or below a rational."""
        side = 1 if is_low else -1
        bound: Number = end
        if self.whole:
            bound, is_open = side * (numbers.floor(side * end) + 1 if is_open else -numbers.floor(-side * end)), False
        present = self.low if is_low else self.high
        if present is not None and side * (bound - present) < 0:
            return self
        return replace(self, low=bound, open_low=is_open) if is_low else replace(self, high=bound, open_high=is_open)

    def holds(self, x: Number) -> bool:
        return self.clamped(x) is x and (type(x) is int or not self.whole)

    def clamped(self, x: Number) -> Number:
        if self.low is not None and numbers.sign(x - self.low) < 0:
            return self.low
        return self.high if self.high is not None and numbers.sign(x - self.high) > 0 else x


ANY_REAL, ANY_WHOLE, CHANCE = Span(), Span(whole=True), Span(0, 1)


@dataclass(frozen=True)
class Style:
    """How the cells of one model are drawn."""

    reach: int = 0  # 0 is the numbers that a person tries first; 1 adds finer ones, 2 large, 3 extreme
    edges: float = 0.3  # how often a cell takes an end of its span, or 0
    degenerate: float = 0.3  # the same for a chance or a choice: how often an outcome is null, or a policy fixed
    largest_count: int | None = None  # how far a whole number may stray from its bound
    is_general: bool = False  # whether each choice takes its last label, the most general, and no count is least
    odd_laws: bool = False  # whether variables may be heavy-tailed or continuous unasked

    def size(self, random: Random) -> Number:
        """A positive number."""
        reach = random.randint(0, self.reach) if random.random() < 0.5 else self.reach
        if reach == 0:
            return random.choice(_PLAIN)
        if reach == 1:
            return fmpq(random.randint(1, 40), random.choice((2, 5, 10, 20, 50)))
        exponent = random.randint(-4, 3) if reach == 2 else random.choice((-1, 1)) * int(2 ** random.uniform(2, 9.1))
        return random.choice((1, 1, 2, 3, 5, 7)) * fmpq(10) ** exponent

    def share(self, random: Random) -> Number:
        """A number strictly between 0 and 1."""
        if self.reach == 0:
            return random.choice(_SHARES)
        if self.reach == 1 or random.random() < 0.3:
            return fmpq(random.randint(1, 39), 40)
        size = fmpq(self.size(random))
        small = min(size, 1 / size) / 2
        return random.choice((small, small, 1 - small, (1 + small) / 2, (1 - small) / 2))

    def drawn(self, span: Span, random: Random) -> Number:
        low, high = span.low, span.high
        if span.is_choice and self.is_general:
            return high
        if span.is_choice:
            return random.choice((low, low, high)) if random.random() < self.degenerate else random.randint(low, high)
        edges = self.degenerate if span is CHANCE else self.edges
        if random.random() < edges and not (span.whole and self.largest_count and edges < 1):
            ends = [end for end, shut in ((low, span.open_low), (high, span.open_high)) if end is not None and not shut]
            if (low is None or low < 0) and (high is None or high > 0):
                ends.append(0)
            if ends:
                return random.choice(ends)
        if low is not None and high is not None:
            if span.whole and high - low > 8 and self.reach == 0:
                high = low + 4
            inside = low + (high - low + span.whole) * self.share(random)
            return numbers.floor(inside) if span.whole else inside
        size = self.size(random)
        if span.whole and self.largest_count is not None:
            is_bounded = low is not None or high is not None
            size = random.randint(int(self.is_general), self.largest_count if is_bounded else self.largest_count + 1)
        elif span.whole and 0 < self.reach < 3 and random.random() < 0.6:
            size = int(2 ** random.uniform(0, 5.5 * self.reach))
        elif span.whole:
            size = numbers.floor(size if size >= 1 or self.reach < 2 else 1 / size) or 1
        elif self.reach == 3 and random.random() < 0.1:  # where a logarithm of a logarithm is large
            size = numbers.whole_power(10, random.choice((-1, 1, 1)) * 10 ** random.randint(3, 12))
        if low is None and high is None:
            return size if random.random() < 0.65 else -size
        return low + size if high is None else high - size


@cache
def _labels(options: int) -> Span:
    return Span(0, options - 1, whole=True, is_choice=True)


class Cells:
    """The cells of one model, with the log of those read and what has been computed from them."""

    def __init__(self, random: Random, style: Style, likely: Mapping[Hashable, Span], fuel: int) -> None:
        self.random, self.style = random, style
        self.refuel(fuel)
        self.likely = likely  # by variable: where the hypotheses seem to put its numbers
        self.takes_notes = False  # whether its values prepare to describe themselves
        self.values: dict[Path, Number] = {}
        self.spans: dict[Path, Span] = {}
        self.reads: list[Path] = []
        self._memory: dict[Hashable, tuple[Any, dict[Path, None]]] = {}

    def read(self, path: Path, span: Span) -> Number:
        self.reads.append(path)
        value = self.values.get(path)
        if value is None:
            self.spans[path] = span
            value = self.values[path] = self.fresh(path)
        return value

    def choice(self, path: Path, options: int) -> int:
        """One of 0..options - 1. The number of options may change with other cells."""
        return int(self.read(path, _labels(options))) % options

    def span_to_try(self, path: Path) -> Span:
        span = self.spans[path]
        likely = self.likely.get(path[0], span) if span is ANY_REAL or span is ANY_WHOLE else span
        return likely if likely.whole or not span.whole else span

    def fresh(self, path: Path) -> Number:
        # A hypothesis may bound only some of a sequence's terms.
        loosely = len(path) > 1 and self.random.random() < 0.1
        return self.style.drawn(self.spans[path] if loosely else self.span_to_try(path), self.random)

    def write(self, path: Path, value: Number) -> None:
        self.values[path] = value
        if self._memory:
            self._memory = {key: entry for key, entry in self._memory.items() if path not in entry[1]}

    def restore(self, values: Mapping[Path, Number]) -> None:
        """Go back to a copy of `values` taken earlier, forgetting the cells drawn since."""
        for path, value in list(self.values.items()):
            if values.get(path) is not value:
                self.write(path, None)
        self.values = dict(values)

    def remembered[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result of a computation, kept until one of the cells that it read is written."""
        entry = self._memory.get(key)
        if entry is None:
            start = len(self.reads)
            value = compute()
            self.reads[start:] = read = dict.fromkeys(self.reads[start:])
            self._memory[key] = value, read
            return value
        self.reads += entry[1]
        return entry[0]  # type: ignore[no-any-return]

    def refuel(self, fuel: int) -> None:
        self.fuel, self._metered = fuel, METER.work

    def left(self) -> int:
        """The fuel that is left, once the arithmetic done since the last call has been paid for."""
        self.refuel(self.fuel - (METER.work - self._metered))
        return self.fuel

    def spend(self, work: int) -> None:
        """Work is counted, not timed, so that a busy machine gives the same verdicts."""
        if work > self.left():
            self.fuel -= 10
            raise CannotTell
        self.fuel -= work
