"""The one measure of how much a search may do."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf


class OutOfBudget(Exception):
    """The work or the time of `budget` is used up."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget


class Budget:
    """Counted work, in units of about a millisecond, so that a busy machine gives the same verdicts.

    The clock is a backstop. It is the processor's, unless a user has asked for a limit on `real_time`.

    >>> step = Budget(work=100)
    >>> with step.share(10) as part:
    ...     while True:
    ...         part.spend(1)
    >>> step.spent
    11.0
    """

    def __init__(self, seconds: float = inf, work: float = inf, *, real_time: bool = False) -> None:
        self.work, self.spent = work, 0.0
        self._clock = time.monotonic if real_time else time.process_time
        self._deadline = self._clock() + seconds
        self._whole: Budget | None = None

    @contextmanager
    def share(self, work: float = inf, seconds: float = inf) -> Iterator[Budget]:
        """A part of this budget. If the part runs out, the `with` block ends and the caller goes on."""
        part = Budget(seconds, work)
        part._whole = self
        try:
            yield part
        except OutOfBudget as spent:
            if spent.budget is not part:
                raise

    def charge(self, work: float) -> None:
        """Count work, for a caller that asks `is_spent` where it can stop."""
        self.spent += work
        if self._whole is not None:
            self._whole.charge(work)

    def spend(self, work: float) -> None:
        """Count work. Raises `OutOfBudget` if that was too much."""
        self.charge(work)
        self.seconds()

    def seconds(self) -> float:
        """The time that is left. Raises `OutOfBudget` if no time or no work is."""
        outside = inf if self._whole is None else self._whole.seconds()
        own = self._deadline - self._clock()
        if own <= 0 or self.spent > self.work:
            raise OutOfBudget(self)
        return min(own, outside)

    @property
    def is_spent(self) -> bool:
        try:
            self.seconds()
        except OutOfBudget:
            return True
        return False
