"""One run of a command over its subjects: results in order, progress, and the exit status."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from symbolic.cli.console import BAD_INPUT, FOUND_FALSE, UNSETTLED, Progress, complain
from symbolic.cli.workers import Crash, Pool
from symbolic.script.steps import Place
from symbolic.terms.errors import InputError

Item = TypeVar("Item")
Shown = TypeVar("Shown")
_TASKS_WORTH_A_PROCESS = 10  # each process checks afresh the lemmas that it needs


class Run:
    """Each task gives an exit status and something to show. A task that fails does not stop the others."""

    def __init__(self, jobs: int | None = 1, grace: float = 30) -> None:
        self._jobs, self._grace = jobs, grace
        self._statuses: set[int] = set()
        self.errors: list[Exception] = []

    @property
    def status(self) -> int:
        worst = (status for status in (BAD_INPUT, FOUND_FALSE, UNSETTLED, 0) if status in self._statuses)
        return next(worst, UNSETTLED)

    def each(self, task: Callable[[Item], tuple[int, Shown]], items: Sequence[Item]) -> Iterator[Shown]:
        progress, finished = Progress(), 0

        def on_step(place: Place) -> None:
            where = f"({place.label})" if place.label else f"line {place.line}" if place.line else ""
            progress.show(f"[{finished}/{len(items)}] checking {place.theorem or place.file or ''} {where}")

        jobs = self._jobs or max(1, min(os.cpu_count() or 1, len(items) // _TASKS_WORTH_A_PROCESS))
        outcomes = Pool([partial(task, item) for item in items], jobs, self._grace, on_step).outcomes()
        try:
            for outcome in outcomes:
                progress.clear()
                finished += 1
                if isinstance(outcome, InputError | Crash):
                    self._statuses.add(BAD_INPUT if isinstance(outcome, InputError) else UNSETTLED)
                    self.errors.append(outcome)
                    complain(outcome)
                else:
                    self._statuses.add(outcome[0])
                    yield outcome[1]
        finally:
            outcomes.close()
            progress.clear()
