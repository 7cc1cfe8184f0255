"""Keep a failure of stepcheck itself to the one step that it failed on, and say that it is one."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import Protocol
lazy import logging

from symbolic.judge.steps import Step, Verdict
from symbolic.terms.errors import InputError, SortError
from symbolic.terms.remarks import remark


class Watcher(Protocol):
    """Is told which step is being judged, so that it knows which to blame if the process dies or hangs."""

    def begin(self, where: str, statement: str, seconds: float) -> tuple[str, str] | None:
        """The verdict and the reason that the step must be given, if it brought an earlier attempt down."""

    def end(self) -> None: ...


WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class StepFailed(Exception):
    """A judgement that was only a means to another ended in `error`, so that one must too."""

    def __init__(self, step: Step) -> None:
        self.step = step


def unless_failed(step: Step) -> Step:
    if step.verdict is Verdict.ERROR:
        raise StepFailed(step)
    return step


def guarded(blank: Step, work: Callable[[], Step], seconds: float = 0) -> Step:
    """What the work gives, or else the blank step as an `error`. Bad input is still raised.

    Given the `seconds` that the work may take, whoever watches this process is told of it.
    """
    watcher = WATCHER.get() if seconds else None
    ruling = watcher.begin(str(blank.place), str(blank.statement), seconds) if watcher else None
    try:
        if ruling is None:
            return work()
        return replace(blank, verdict=Verdict(ruling[0]), reason=remark("{}", ruling[1]))
    except StepFailed as failure:
        return replace(blank, verdict=Verdict.ERROR, reason=failure.step.reason)
    except Exception as error:
        # An ill-sorted term that no line of the user's is to blame for was made by stepcheck.
        if isinstance(error, InputError) and (error.file is not None or not isinstance(error, SortError)):
            raise
        return _failed(blank, error)
    finally:
        if watcher:
            watcher.end()


def _failed(blank: Step, error: Exception) -> Step:
    logging.getLogger("symbolic").debug("stepcheck failed on %s", blank.place, exc_info=error)
    reason = remark("stepcheck itself failed with {}: {}", type(error).__name__, str(error)[:200])
    return replace(blank, verdict=Verdict.ERROR, reason=reason)
