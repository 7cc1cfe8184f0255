"""How hard to search, and what a search returns."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from symbolic.kernel import Theorem
from symbolic.terms.remarks import Remark


class OutOfTime(Exception):
    """The deadline of the whole search has passed."""


class Budget:
    """A deadline. It is a backstop: each method bounds its own work by a count, so that load changes no verdict.

    For the same reason the clock can be the processor's, where no user has asked for a limit on real time.
    """

    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._deadline = clock, clock() + seconds

    def left(self) -> float:
        """The seconds that remain. Raises `OutOfTime` if none do."""
        remaining = self._deadline - self._clock()
        if remaining <= 0:
            raise OutOfTime
        return remaining


@dataclass(frozen=True)
class Proof:
    """A theorem, and a few lines on why it holds."""

    theorem: Theorem
    explanation: tuple[Remark, ...] = ()
