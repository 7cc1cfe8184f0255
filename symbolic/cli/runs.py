"""One run of a command over its subjects: results in order, progress, and the exit status."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Self

import proofs
from symbolic.cli.console import BAD_INPUT, FAILED, FOUND_FALSE, UNSETTLED, Crash, Progress, complain
from symbolic.cli.workers import Pool
from symbolic.terms.errors import InputError
lazy from symbolic.api.targets import Subject, subjects

_TASKS_WORTH_A_PROCESS = 10  # each process checks afresh the lemmas that it needs


@dataclass(frozen=True)
class Reference:
    """A theorem or document, in a form that can be sent to a worker."""

    targets: tuple[str, ...]
    macros: tuple[str, ...]
    position: int
    name: str

    def subject(self) -> Subject:
        found = _subjects(self.targets, self.macros)
        if self.position >= len(found) or found[self.position].name != self.name:
            raise InputError(f"the file that has {self.name} changed while it was being checked")
        return found[self.position]


@cache
def _subjects(targets: tuple[str, ...], macros: tuple[str, ...]) -> list[Subject]:
    return subjects(targets, macros)


def _references(targets: tuple[str, ...], macros: tuple[str, ...]) -> list[Reference]:
    found = _subjects(targets, macros)
    return [Reference(targets, macros, position, subject.name) for position, subject in enumerate(found)]


class Run:
    """Each task gives an exit status and something to show. A task that fails does not stop the others.

    Only the workers import the prover, so that no command waits for it twice.
    """

    def __init__(self, jobs: int | None = 1, grace: float = 30) -> None:
        self._jobs, self._pool, self._progress = jobs, Pool(grace), Progress()
        self._statuses: set[int] = set()
        self.errors: list[Exception] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()
        self._progress.clear()

    @property
    def status(self) -> int:
        worst = (status for status in (FAILED, BAD_INPUT, FOUND_FALSE, UNSETTLED, 0) if status in self._statuses)
        return next(worst, UNSETTLED)

    def subjects(self, targets: Sequence[str] | None, macros: Sequence[str] | None) -> list[Reference]:
        """Each worker that will be needed looks them up, so that all import the prover at the same time."""
        expected = sum(len(proofs.GROUPS.get(name, [name])) for name in targets) if targets else len(proofs.LIBRARY)
        return self.once(partial(_references, tuple(targets or ()), tuple(macros or ())), self._jobs_for(expected))

    def _jobs_for(self, tasks: int) -> int:
        return min(tasks, self._jobs or max(1, min(os.cpu_count() or 1, tasks // _TASKS_WORTH_A_PROCESS)))

    def once[Value](self, task: Callable[[], Value], workers: int = 1) -> Value:
        """What a task gives that the command cannot do without."""
        outcome, *_ = self._pool.outcomes([task] * workers, workers)
        if isinstance(outcome, InputError | Crash):
            raise outcome
        return outcome

    def each[Item, Value](self, task: Callable[[Item], tuple[int, Value]], items: Sequence[Item]) -> Iterator[Value]:
        finished = 0
        self._pool.on_step = lambda where: self._progress.show(f"[{finished}/{len(items)}] checking {where}")
        for outcome in self._pool.outcomes([partial(task, item) for item in items], self._jobs_for(len(items))):
            self._progress.clear()
            finished += 1
            if isinstance(outcome, InputError | Crash):
                self._statuses.add(BAD_INPUT if isinstance(outcome, InputError) else FAILED)
                self.errors.append(outcome)
                complain(outcome)
            else:
                self._statuses.add(outcome[0])
                yield outcome[1]
