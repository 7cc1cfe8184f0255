"""Play a policy many times, in batches, so that memory does not grow with the number of runs."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic.simulation.laws import Array, Law
from symbolic.simulation.policies import Choose, Past, Policy
from symbolic.terms.errors import InputError

_CELLS = 2**16  # arms times runs in a batch: its three tables then stay in the processor's cache
_FEWEST_RUNS, _MOST_RUNS = 256, 8192
_NOISE_BLOCK = 2**18


@dataclass
class Average:
    """The mean of a stream of samples, and its standard error."""

    count: int = 0
    mean: float = 0.0
    _squares: float = 0.0

    def add(self, samples: Array) -> None:
        mean, count = float(samples.mean()), self.count + len(samples)
        shift = mean - self.mean
        self._squares += float(((samples - mean) ** 2).sum()) + shift**2 * self.count * len(samples) / count
        self.mean += shift * len(samples) / count
        self.count = count

    @property
    def error(self) -> float | None:
        """One sample says nothing about the spread."""
        return math.sqrt(self._squares / (self.count - 1) / self.count) if self.count > 1 else None


def generator(*seed: int) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(seed))


def rounds(policy: Policy, arms: Law, past: Past, count: int, rng: np.random.Generator) -> Iterator[Past]:
    """Play `count` rounds, and yield after each. `rng` draws the rewards, and must not be the policy's own."""
    for noise in _noise(arms, count, past.runs, rng):
        arm = policy(past)
        past.record(arm, arms[arm].shaped(noise))
        yield past


def _noise(arms: Law, count: int, runs: int, rng: np.random.Generator) -> Iterator[Array]:
    """A row for each round. Drawing them is half the work, so another thread draws one block ahead."""
    rows = max(1, _NOISE_BLOCK // runs)
    block = arms.noise(rng, (min(rows, count), runs))
    with ThreadPoolExecutor(1) as helper:
        for start in range(rows, count, rows):
            following = helper.submit(arms.noise, rng, (min(rows, count - start), runs))
            yield from block
            block = following.result()
    yield from block


def averages(
    policy: Policy,
    arms: Law,
    horizon: int,
    runs: int,
    statistics: Mapping[Any, Callable[[Past], Array]],
    seed: Sequence[int],
    advance: Callable[[int], None] = lambda pulls: None,
) -> dict[Any, Average]:
    """The average over runs of each statistic of a finished run. `advance` is told of the pulls as they are made."""
    results = {name: Average() for name in statistics}
    count = len(arms.mean)
    batches = math.ceil(runs / min(max(_CELLS // count, _FEWEST_RUNS), _MOST_RUNS))
    for batch in range(batches):
        size = (runs + batch) // batches
        past = Past(count, horizon, size, generator(*seed, batch, 1))
        for _ in rounds(policy, arms, past, horizon, generator(*seed, batch, 2)):
            advance(size)
        for name, statistic in statistics.items():
            results[name].add(statistic(past))
    return results


def regret(arms: Law) -> Callable[[Past], Array]:
    """The pseudo-regret of each run."""
    gaps = arms.mean.max() - arms.mean
    return lambda past: np.asarray((past.pulls * gaps).sum(axis=1))


def own_policy(choose: Choose) -> Policy:
    """A user's function as a policy, with each of its answers checked."""
    name = getattr(choose, "__name__", type(choose).__name__)

    def checked(past: Past) -> Array:
        arm = np.asarray(choose(past))
        if arm.dtype.kind not in "iu" or arm.shape not in ((), (past.runs,)):
            raise InputError(
                f"the policy {name} must return one whole number, or one for each of the {past.runs} runs,"
                f" but in round {past.round} it returned {arm.dtype} of shape {arm.shape}"
            )
        if arm.min() < 0 or arm.max() >= past.arms:
            wrong = arm.min() if arm.min() < 0 else arm.max()
            raise InputError(f"in round {past.round} the policy {name} chose arm {wrong}: arms are 0..{past.arms - 1}")
        return arm.astype(np.intp)

    return Policy(name, checked, deterministic=False)
