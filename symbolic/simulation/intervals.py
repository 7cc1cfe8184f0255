"""Numbers known only within an interval, and truth in degrees. Everything works on arrays; NaN is "no value"."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from symbolic.simulation.laws import Array

# "And" is the minimum, "or" the maximum and "not" a change of sign.
TRUE = 3
NEARLY = 2  # true up to rounding, or at every point tried
COMPATIBLE = 1  # the confidence intervals allow it
UNKNOWN = 0
FALSE = -TRUE

ROUNDING = 1e-9
_HEAVY_TAIL = 1000
_MOST_ROWS = 100


class Unsampled(Exception):
    """A term has no Monte Carlo meaning in this model. The argument says why."""


class Unsuitable(Unsampled):
    """The fault of this model alone, such as a negative variance: another may do."""


@dataclass(frozen=True, eq=False)
class Interval:
    low: Any
    high: Any


def ends(value: Any) -> tuple[Any, Any]:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


def exact(value: Any) -> Any:
    if isinstance(value, Interval):
        raise Unsampled("an estimate stands where an exact number is needed")
    return value


def whole(value: Any) -> int:
    if np.ndim(exact(value)) or not math.isfinite(value):
        raise Unsampled("a size or a round has no single value")
    return int(value)


def small(value: Any) -> int:
    """A number of arms or rounds, each of which takes a row of a sample."""
    if whole(value) > _MOST_ROWS:
        raise Unsampled("it is too large to sample")
    return int(value)


def increasing(function: Callable[..., Any], *values: Any) -> Any:
    """Apply a function that does not decrease in any argument."""
    if not any(isinstance(value, Interval) for value in values):
        return function(*values)
    lows, highs = zip(*map(ends, values), strict=True)
    return Interval(function(*lows), function(*highs))


def _hull(*candidates: Any) -> Interval:
    return Interval(reduce(np.minimum, candidates), reduce(np.maximum, candidates))


def negative(value: Any) -> Any:
    return Interval(-value.high, -value.low) if isinstance(value, Interval) else -value


def times(left: Any, right: Any) -> Any:
    if isinstance(left, Interval) or isinstance(right, Interval):
        return _hull(*(a * b for a in ends(left) for b in ends(right)))
    return left * right


def over(left: Any, right: Any) -> Any:
    low, high = ends(right)
    apart = (low > 0) | (high < 0)
    if isinstance(left, Interval) or isinstance(right, Interval):
        return _hull(*(np.where(apart, np.divide(a, b), np.nan) for a in ends(left) for b in (low, high)))
    return np.where(apart, np.divide(left, right), np.nan)


def power(base: Any, exponent: Any) -> Any:
    if not isinstance(base, Interval) and not isinstance(exponent, Interval):
        return np.float_power(base, exponent)
    low, high = ends(base)
    if isinstance(exponent, Interval):
        low = np.where(low > 0, low, np.nan)
    return _hull(*(np.float_power(a, b) for a in (low, high, np.clip(0.0, low, high)) for b in ends(exponent)))


def on_positives(function: Callable[[Any], Any], value: Any) -> Any:
    """A root or a logarithm, of the part of an interval where it has a value."""
    if isinstance(value, Interval):
        return Interval(function(np.maximum(value.low, 0.0)), function(value.high))
    return function(value)


def floor(value: Any) -> Any:
    return np.floor(value + 1e-12 * np.abs(value))


def select(condition: Any, yes: Any, no: Any) -> Any:
    if np.all(np.abs(condition) == TRUE):
        return increasing(lambda a, b: np.where(condition > 0, a, b), yes, no)
    either = _hull(*ends(yes), *ends(no))
    return increasing(
        lambda a, b, c: np.where(condition == TRUE, a, np.where(condition == FALSE, b, c)), yes, no, either
    )


def at_most(left: Any, right: Any) -> Any:
    """The truth of left <= right."""
    (a, b), (c, d) = ends(left), ends(right)
    slack = ROUNDING * (1 + np.abs(a) + np.abs(d))
    if not isinstance(left, Interval) and not isinstance(right, Interval):
        truth = np.where((a < c - slack) | (a == c), TRUE, np.where(a > c + slack, FALSE, NEARLY))
        return np.where(np.isfinite(slack), truth, UNKNOWN)
    # Intervals that are wider than the numbers compared are no test at all.
    narrow = (b - a) + (d - c) < 1 + np.abs(a + b) / 2 + np.abs(c + d) / 2
    overlap = np.where(narrow, COMPATIBLE, UNKNOWN)
    truth = np.where(b < c - slack, TRUE, np.where(a > d + slack, FALSE, overlap))
    return np.where(narrow, TRUE, UNKNOWN) if left is right else truth


def confidence_interval(values: Any, probes: Any, risk: float) -> Interval:
    """An interval that misses the mean of what `values` samples with probability at most `risk`.

    This is the empirical Bernstein bound, which needs the range of the variable. That is taken from the sample and
    from `probes`, the variable at rare outcomes, and is at least 1, for the sake of events that neither has met.
    """
    low, high = ends(values)
    count, rare = len(low), np.concatenate(ends(probes))
    if not count or not (np.isfinite(low).all() and np.isfinite(high).all()):
        return Interval(np.nan, np.nan)
    seen = max(-low.min(), high.max())
    rare = rare[~np.isnan(rare)]
    if count == 1 or np.abs(rare).max(initial=0) > _HEAVY_TAIL * (seen or 1):
        return Interval(-np.inf, np.inf)
    span = max(1.0, rare.max(initial=high.max()) - rare.min(initial=low.min()))
    level = math.log(4 / risk)

    def margin(sample: Array) -> float:
        return float(math.sqrt(2 * sample.var(ddof=1) * level / count) + 7 * span * level / (3 * (count - 1)))

    return Interval(low.mean() - margin(low), high.mean() + margin(high))


def written(value: Any) -> str:
    low, high = (float(end) for end in ends(value))
    return f"{low:.6g}" if low == high else f"{(low + high) / 2:.4g} +/- {(high - low) / 2:.2g}"
