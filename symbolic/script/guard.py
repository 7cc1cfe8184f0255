"""Keep a prover that fails to the one step that it failed on."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Protocol, TypeVar, cast

from symbolic.script.steps import Place, Step, Verdict
from symbolic.terms.errors import InputError
from symbolic.terms.remarks import remark

if TYPE_CHECKING:
    from symbolic.script.verdict import Claim

Judge = TypeVar("Judge", bound=Callable[..., Step])


class Watcher(Protocol):
    """Is told which step is being judged, so that it knows which to blame if the process dies or hangs."""

    def begin(self, place: Place, statement: str, seconds: float | None) -> str | None:
        """Why the step must be left open, if it brought an earlier attempt down."""

    def end(self) -> None: ...


WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def guarded(judge: Judge) -> Judge:
    """Make a failure of `judge` an open step. Bad input is still raised."""

    @wraps(judge)
    def attempt(claim: Claim, **options: float) -> Step:
        watcher = WATCHER.get()
        failure = watcher and watcher.begin(claim.place, str(claim.statement), options.get("seconds"))
        try:
            if not failure:
                return judge(claim, **options)
        except InputError:
            raise
        except Exception as error:
            failure = f"the prover failed with {type(error).__name__}: {str(error)[:200]}"
        finally:
            if watcher:
                watcher.end()
        return Step(claim.place, Verdict.OPEN, claim.statement, tuple(claim.given), remark("{}", failure))

    return cast(Judge, attempt)
