"""Enumerates the ways in which a computation can go.

A computation that needs an outcome gets a `Run`, and asks it only for what it looks at: an action, or the side of
a threshold on which a reward falls. It is played again for each other answer. So the runs split the space into
finitely many regions, on each of which the computation is one formula in the run's unknowns.
"""

from collections.abc import Callable, Iterator, Sequence

from symbolic.models import numbers
from symbolic.models.cells import Cells
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Number

type Linear = dict[Unknown | None, Number]  # None stands for the constant term
type _Condition = tuple[Linear, bool]  # the form is positive, or if not strict at least 0
_MOST_CONDITIONS = 150


class Null(Exception):
    """The run has weight 0, so nothing that happens in it matters."""

    def __init__(self, run: Run) -> None:
        self.run = run


class Run:
    """One region. In a run that is `everywhere` single points count; otherwise null sets are left out."""

    def __init__(self, cells: Cells, script: list[int], pending: list[list[int]], everywhere: bool) -> None:
        self.cells, self.everywhere = cells, everywhere
        self.weight: Number = 1
        self.is_over = False
        self.unknowns: list[Unknown] = []
        self.conditions: list[_Condition] = []  # those that tie several unknowns together
        self._script, self._pending, self._position = script, pending, 0

    def require_open(self) -> None:
        """Its outcome may be kept and looked at again, but once the run is over it cannot be split further."""
        if self.is_over:
            raise CannotTell

    def choose[Result](self, options: Sequence[Result]) -> Result:
        if len(options) == 1:
            return options[0]
        self.require_open()
        if not options:
            raise Null(self)
        if self._position == len(self._script):
            self.cells.spend(len(options))
            self._pending += ([*self._script, other] for other in range(len(options) - 1, 0, -1))
            self._script.append(0)
        self._position += 1
        return options[self._script[self._position - 1]]

    def weighted[Result](self, options: Sequence[tuple[Result, Number]]) -> Result:
        """One of the options, whose weights are all positive."""
        option, weight = self.choose(options)
        self.weight = self.weight * weight
        return option

    def side(self, form: Linear) -> int:
        """The sign of a linear form in several real unknowns."""
        if not self.everywhere or any(x is not None and (x.run is not self or x.whole) for x in form):
            raise CannotTell
        sides = self.possible(form, (-1, 0, 1))
        side = self.choose(sides)
        if len(sides) > 1:
            self.conditions += _saying(form, side)
        return side

    def possible(self, form: Linear, sides: Sequence[int]) -> list[int]:
        known = self.conditions + [condition for x in self.unknowns for condition in x.bounds()]
        self.cells.spend(10 * len(known))
        return [side for side in sides if _satisfiable(known + _saying(form, side))]


class Unknown:
    """A real in an open interval, or an integer in a closed one, until a run pins it to a `value`."""

    def __init__(self, run: Run, whole: bool = False, low: Number = None, high: Number = None) -> None:
        self.run, self.whole, self.low, self.high = run, whole, low, high
        self.value: Number = None
        run.unknowns.append(self)

    def bounds(self) -> list[_Condition]:
        if self.value is not None:
            return _saying({self: 1, None: -self.value}, 0)
        ends = [(end, side) for end, side in ((self.low, 1), (self.high, -1)) if end is not None and not self.whole]
        return [condition for end, side in ends for condition in _saying({self: 1, None: -end}, side)]

    def side(self, point: Number) -> int:
        """The sign of the unknown less a number."""
        if self.value is not None:
            return numbers.sign(self.value - point)
        if self.whole:
            return self._side_of_whole(point)
        if self.low is not None and numbers.sign(self.low - point) >= 0:
            return 1
        if self.high is not None and numbers.sign(self.high - point) <= 0:
            return -1
        run = self.run
        sides: Sequence[int] = (-1, 1, 0) if run.everywhere else (-1, 1)
        side = run.choose(run.possible({self: 1, None: -point}, sides) if run.conditions else sides)
        setattr(self, ("value", "low", "high")[side], point)
        return side

    def _side_of_whole(self, point: Number) -> int:
        below, above = -numbers.floor(-point) - 1, numbers.floor(point) + 1
        options = []
        for side, low, high in ((0, below + 1, above - 1), (-1, None, below), (1, above, None)):
            low = max((end for end in (low, self.low) if end is not None), default=None)
            high = min((end for end in (high, self.high) if end is not None), default=None)
            if low is None or high is None or low <= high:
                options.append((side, low, high))
        side, self.low, self.high = self.run.choose(options)
        self.pin_if_finite()
        return side

    def pin_if_finite(self) -> None:
        if self.whole and self.value is None and self.low is not None and self.high is not None:
            self.run.cells.spend(self.high - self.low)
            self.value = self.run.choose(range(self.low, self.high + 1))


def runs[Result](
    cells: Cells, compute: Callable[[Run], Result], everywhere: bool = False
) -> Iterator[tuple[Run, Result]]:
    """Each run that is not null, with what the computation gave in it."""
    pending: list[list[int]] = [[]]
    while pending:
        cells.spend(10)
        run = Run(cells, pending.pop(), pending, everywhere)
        try:
            result = compute(run)
        except Null as null:
            if null.run is not run:  # an enclosing computation drew from its own outcome here
                raise
            continue
        finally:
            run.is_over = True
        yield run, result


def _saying(form: Linear, side: int) -> list[_Condition]:
    opposite = {x: -coefficient for x, coefficient in form.items()}
    return [(form if side > 0 else opposite, True)] if side else [(form, False), (opposite, False)]


def _satisfiable(conditions: list[_Condition]) -> bool:
    """Fourier-Motzkin elimination."""
    for x in dict.fromkeys(x for form, _ in conditions for x in form if x is not None):
        by_sign: tuple[list[_Condition], ...] = ([], [], [])
        for condition in conditions:
            by_sign[numbers.sign(condition[0].get(x, 0))].append(condition)
        conditions, lower, upper = by_sign
        if len(conditions) + len(lower) * len(upper) > _MOST_CONDITIONS:
            raise CannotTell
        conditions += (
            ({y: a.get(y, 0) * -b[x] + b.get(y, 0) * a[x] for y in a | b if y is not x}, a_strict or b_strict)
            for a, a_strict in lower
            for b, b_strict in upper
        )
    return all(numbers.sign(form.get(None, 0)) >= strict for form, strict in conditions)
