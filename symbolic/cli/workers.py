"""Run checks in child processes, so that a solver that crashes or hangs costs one step and `--jobs` can share work.

A worker reports each step that it begins. If it dies or overruns, a new one repeats its task without that step.
Workers are spawned, which is the one start method that is safe on Linux, macOS and Windows. So a task must be a
function of a module, perhaps with plain arguments.
"""

import gc
import multiprocessing
import os
import signal
import time
from bisect import insort
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from typing import Any

from symbolic.cli.console import Crash, worded
from symbolic.terms.errors import InputError

type _StepKey = tuple[str, str]  # its place and its statement
type _Ruling = tuple[str, str]  # a verdict and its reason
_OVERRAN = ("open", "the prover ran past its time and was stopped")
_CRASHED = ("error", "stepcheck itself failed: the prover crashed")


@dataclass
class _Reporter:
    pipe: Connection
    rulings: Mapping[_StepKey, _Ruling]

    def begin(self, where: str, statement: str, seconds: float) -> _Ruling | None:
        self._send("begin", ((where, statement), seconds))
        return self.rulings.get((where, statement))

    def end(self) -> None:
        self._send("end", None)

    def _send(self, kind: str, content: object) -> None:
        try:
            self.pipe.send((kind, content))
        except OSError:  # the command has ended, and nobody waits for the rest
            raise SystemExit from None


def _attempt[Value](task: Callable[[], Value]) -> Value | InputError | Crash:
    try:
        return task()
    except InputError as error:
        return InputError(error.cause, error.file, error.line)
    except Exception as error:
        return worded(error)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # `judge` collects between steps, when enough has piled up
    from symbolic.judge.guard import WATCHER  # not lazy: it loads while the first task is on its way

    with suppress(EOFError, OSError):  # the command has ended
        while True:
            task, rulings = pipe.recv()
            WATCHER.set(_Reporter(pipe, rulings))
            pipe.send(("done", _attempt(task)))


@contextmanager
def _safe_start() -> Iterator[None]:
    """A new Python would import a `signal.py` that lies beside the document, and print a traceback on Ctrl-C."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,), daemon=True)
        with _safe_start():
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
class Pool:
    """`grace` is how many seconds past its own limit a step may run. `on_step` hears of each step as it begins."""

    grace: float = 30
    on_step: Callable[[str], None] = lambda _: None
    _workers: list[_Worker] = field(default_factory=list)
    _waiting: list[int] = field(default_factory=list)
    _done: dict[int, Any] = field(default_factory=dict)
    _rulings: dict[_StepKey, _Ruling] = field(default_factory=dict)

    def outcomes[Value](
        self, tasks: Sequence[Callable[[], Value]], jobs: int = 1
    ) -> Iterator[Value | InputError | Crash]:
        """What each task gave, in the order of the tasks. The workers stay for the next call."""
        self._waiting = list(range(len(tasks)))
        for worker in self._workers:
            worker.last = -2
        for number in range(len(tasks)):
            while number not in self._done:
                self._hand_out(tasks, jobs)
                self._listen()
            self._hand_out(tasks, jobs)
            yield self._done.pop(number)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _hand_out(self, tasks: Sequence[Callable[[], object]], jobs: int) -> None:
        while self._waiting:
            worker = next((worker for worker in self._workers if worker.task is None), None)
            if worker is None and len(self._workers) >= jobs:
                return
            if worker is None:
                self._workers.append(worker := _Worker())
            worker.task = worker.last = self._task_for(worker)
            self._waiting.remove(worker.task)
            with suppress(OSError):  # it has died, which listening will find
                worker.pipe.send((tasks[worker.task], self._rulings))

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
                self._replace(worker, _OVERRAN)

    def _receive(self, worker: _Worker) -> None:
        try:
            kind, content = worker.pipe.recv()
        except EOFError, OSError:
            self._replace(worker, _CRASHED)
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

    def _replace(self, worker: _Worker, ruling: _Ruling) -> None:
        assert worker.task is not None
        worker.stop()
        self._workers.remove(worker)
        if worker.steps and worker.steps[-1][0] not in self._rulings:
            self._rulings[worker.steps[-1][0]] = ruling
            insort(self._waiting, worker.task)
        else:
            status = worker.process.exitcode
            self._done[worker.task] = Crash(f"stepcheck itself failed: a worker process ended with status {status}")
