"""Caches that last from one check to the next, and the means to empty them."""

from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import Any, cast

_caches: list[Callable[[], None]] = []
_failures: set[Hashable] = set()


def emptied_with_caches(clear: Callable[[], None]) -> Callable[[], None]:
    _caches.append(clear)
    return clear


def memo[Function: Callable[..., Any]](function: Function) -> Function:
    """Cache a function whose result depends on its arguments alone."""
    cached = cache(function)
    emptied_with_caches(cached.cache_clear)
    return cast(Function, cached)


def memo_search[Function: Callable[..., Any]](search: Function) -> Function:
    """Cache a search that gives None when it fails.

    It may only have run out of time, so a failure is kept for one check and no longer. Keyword arguments, such as a
    budget, are not part of the question.
    """
    found: dict[Hashable, Any] = {}
    emptied_with_caches(found.clear)

    @wraps(search)
    def cached(*question: Hashable, **means: object) -> Any:
        answer = found.get(question)
        if answer is None and (search, question) not in _failures:
            answer = search(*question, **means)
            if answer is None:
                _failures.add((search, question))
            else:
                found[question] = answer
        return answer

    return cast(Function, cached)


def forget_failures() -> None:
    _failures.clear()


def forget_everything() -> None:
    """Only time is lost: terms and theorems that are still in use stay as they are."""
    forget_failures()
    for clear in _caches:
        clear()
