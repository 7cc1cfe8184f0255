"""Run checks in child processes, so that a solver that crashes or hangs costs one step and `--jobs` can share work.

A worker reports each step that it begins. If it dies or overruns, a new one repeats its task with that step left open.
"""

from __future__ import annotations

import multiprocessing
import signal
import time
from bisect import insort
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeAlias, TypeVar

from symbolic.script.guard import WATCHER
from symbolic.script.steps import Place
from symbolic.terms.errors import InputError

Value = TypeVar("Value")
_StepKey: TypeAlias = tuple[Place, str]
_USUAL_SECONDS = 30.0


class Crash(Exception):
    """A task failed outside any step."""


@dataclass
class _Reporter:
    pipe: Connection
    failed: Mapping[_StepKey, str]

    def begin(self, place: Place, statement: str, seconds: float | None) -> str | None:
        self.pipe.send(("begin", ((place, statement), seconds or _USUAL_SECONDS)))
        return self.failed.get((place, statement))

    def end(self) -> None:
        self.pipe.send(("end", None))


def _attempt(task: Callable[[], Value]) -> Value | InputError | Crash:
    try:
        return task()
    except InputError as error:
        return InputError(error.cause, error.file, error.line)
    except Exception as error:
        return Crash(f"stepcheck itself failed with {type(error).__name__}: {error}")


def _serve(tasks: Sequence[Callable[[], object]], pipe: Connection, parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent.close()
    try:
        while True:
            number, failed = pipe.recv()
            WATCHER.set(_Reporter(pipe, failed))
            pipe.send(("done", _attempt(tasks[number])))
    except (EOFError, OSError):  # the command has ended
        return


class _Worker:
    def __init__(self, tasks: Sequence[Callable[[], object]]) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("fork").Process(
            target=_serve, args=(tasks, theirs, self.pipe), daemon=True
        )
        self.process.start()
        theirs.close()
        self.task: int | None = None
        self.last = -2
        self.steps: list[tuple[_StepKey, float]] = []  # a step that needs a lemma has the lemma's steps inside it
        self.heard = time.monotonic()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


@dataclass
class Pool(Generic[Value]):
    """`grace` is how many seconds past its own limit a step may run. `on_step` hears of each step as it begins."""

    tasks: Sequence[Callable[[], Value]]
    jobs: int = 1
    grace: float = 30
    on_step: Callable[[Place], None] = lambda _: None
    _workers: list[_Worker] = field(default_factory=list)
    _waiting: list[int] = field(default_factory=list)
    _done: dict[int, Value | InputError | Crash] = field(default_factory=dict)
    _failed: dict[_StepKey, str] = field(default_factory=dict)

    def outcomes(self) -> Generator[Value | InputError | Crash, None, None]:
        """What each task gave, in the order of the tasks."""
        if "fork" not in multiprocessing.get_all_start_methods():
            yield from map(_attempt, self.tasks)
            return
        self._waiting.extend(range(len(self.tasks)))
        try:
            for number in range(len(self.tasks)):
                while number not in self._done:
                    self._hand_out()
                    self._listen()
                self._hand_out()
                yield self._done.pop(number)
        finally:
            for worker in self._workers:
                worker.stop()

    def _hand_out(self) -> None:
        while self._waiting:
            worker = next((worker for worker in self._workers if worker.task is None), None)
            if worker is None and len(self._workers) >= self.jobs:
                return
            if worker is None:
                self._workers.append(worker := _Worker(self.tasks))
            worker.task = worker.last = self._task_for(worker)
            self._waiting.remove(worker.task)
            worker.pipe.send((worker.task, self._failed))

    def _task_for(self, worker: _Worker) -> int:
        """Theorems tend to use those just before them, so a worker keeps to a run of neighbours while it can."""
        if worker.last + 1 in self._waiting:
            return worker.last + 1
        is_spoken_for = any(other.last + 1 == self._waiting[0] for other in self._workers)
        return self._waiting[len(self._waiting) // 2 if is_spoken_for else 0]

    def _listen(self) -> None:
        busy = [worker for worker in self._workers if worker.task is not None]
        ready = wait([worker.pipe for worker in busy], timeout=0.05)
        for worker in busy:
            if worker.pipe in ready:
                self._receive(worker)
            elif worker.steps and time.monotonic() > worker.heard + worker.steps[-1][1] + self.grace:
                self._replace(worker, "the prover ran past its time and was stopped")

    def _receive(self, worker: _Worker) -> None:
        try:
            kind, content = worker.pipe.recv()
        except (EOFError, OSError):
            self._replace(worker, "the prover crashed")
            return
        worker.heard = time.monotonic()
        if kind == "begin":
            worker.steps.append(content)
            self.on_step(content[0][0])
        elif kind == "end":
            worker.steps.pop()
        else:
            assert worker.task is not None
            self._done[worker.task], worker.task = content, None

    def _replace(self, worker: _Worker, cause: str) -> None:
        assert worker.task is not None
        worker.stop()
        self._workers.remove(worker)
        if worker.steps:
            self._failed[worker.steps[-1][0]] = cause
            insort(self._waiting, worker.task)
        else:
            self._done[worker.task] = Crash(f"a worker process ended with status {worker.process.exitcode}")
