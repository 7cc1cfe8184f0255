"""Bandit policies. Each picks the next arm for many independent runs at once. Arms count from 0 here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic.simulation.laws import Array

type Index = Callable[[Array, Array], Array]
"""An arm's score, from the total of its rewards and its number of pulls."""

_UNPULLED = 1e300  # the score of an arm with no pull; finite, because an arm's number goes into its last bits


class Past:
    """What a policy may look at: the rounds so far of `runs` independent runs."""

    def __init__(self, arms: int, horizon: int, runs: int, rng: np.random.Generator) -> None:
        self.arms, self.horizon, self.runs, self.rng = arms, horizon, runs, rng
        self.round = 1  # the one about to be played
        self.last_arm: Array = np.zeros(runs, dtype=np.intp)
        self.last_reward: Array = np.zeros(runs)
        self.memory: dict[str, Any] = {}  # the policy's own, kept from round to round
        # Arm by arm, so that comparing arms is a few passes over contiguous rows.
        self._pulls, self._totals = np.zeros(arms * runs), np.zeros(arms * runs)
        self._run = np.arange(runs)
        self._mask = (1 << (arms - 1).bit_length()) - 1
        self._scores: tuple[Index, Array] | None = None

    @property
    def pulls(self) -> Array:
        """How often each arm was pulled, with shape (runs, arms)."""
        return self._table(self._pulls)

    @property
    def totals(self) -> Array:
        """The sum of each arm's rewards, with shape (runs, arms)."""
        return self._table(self._totals)

    @property
    def means(self) -> Array:
        """The sample means, with shape (runs, arms); 0 for an arm with no pull."""
        means: Array = self.totals / np.maximum(self.pulls, 1)
        return means

    def _best(self, index: Index) -> Array:
        """In each run the first arm with no pull, or else an arm of largest index.

        Only the arm last pulled is scored again, so pass the same index in every round.
        """
        if self._scores is None:
            arm = np.arange(self.arms).repeat(self.runs)
            scores = np.where(self._pulls > 0, index(self._totals, np.maximum(self._pulls, 1)), _UNPULLED)
            self._scores = index, self._tagged(scores, arm)
        largest = self._scores[1].reshape(self.arms, self.runs).max(axis=0)
        return np.asarray(~largest.view(np.int64) & self._mask)

    def record(self, arm: Array, reward: Array) -> None:
        cells = arm * self.runs
        cells += self._run
        self._pulls[cells] = pulls = self._pulls.take(cells) + 1
        self._totals[cells] = totals = self._totals.take(cells) + reward
        if self._scores is not None:
            index, scores = self._scores
            scores[cells] = self._tagged(index(totals, pulls), arm)
        self.last_arm, self.last_reward, self.round = arm, reward, self.round + 1

    def _tagged(self, scores: Array, arm: Array) -> Array:
        """Scores whose last bits name their arm: `max` then finds the arm, several times faster than `argmax`."""
        bits = scores.view(np.int64) | self._mask
        bits ^= arm
        return bits.view(np.float64)

    def _table(self, cells: Array) -> Array:
        table = cells.reshape(self.arms, self.runs).T
        table.flags.writeable = False
        return table


type Choose = Callable[[Past], Any]


@dataclass(frozen=True)
class Policy:
    """`choose` picks the arms, except that with probability `exploration` a uniform arm is pulled instead."""

    name: str
    choose: Choose
    exploration: Callable[[Past], float] | None = None
    deterministic: bool = True  # whether `choose` is, so that each arm's chance is known
    pulls_each: int | None = None  # the m of explore-then-commit

    def __call__(self, past: Past) -> Array:
        chosen = np.broadcast_to(self.choose(past), past.runs)
        if self.exploration is None:
            return chosen
        explores = past.rng.random(past.runs) < self.exploration(past)
        return np.where(explores, past.rng.integers(past.arms, size=past.runs), chosen)

    def chances(self, past: Past) -> Array:
        """The probability of each arm, with shape (arms, runs), if `deterministic`."""
        exploration = self.exploration(past) if self.exploration else 0.0
        chosen = np.arange(past.arms)[:, None] == np.broadcast_to(self.choose(past), past.runs)
        return np.asarray(exploration / past.arms + (1 - exploration) * chosen)


def _sample_mean(totals: Array, pulls: Array) -> Array:
    return np.asarray(totals / pulls)


def _ucb(past: Past) -> Array:
    width = 4 * math.log(past.horizon)
    return past._best(lambda totals, pulls: totals / pulls + np.sqrt(width / pulls))


def _moss(past: Past) -> Array:
    share = past.horizon / past.arms
    return past._best(lambda totals, pulls: totals / pulls + np.sqrt(4 * np.log(np.maximum(share / pulls, 1)) / pulls))


def _gaussian_thompson(past: Past) -> Array:
    precision = past.pulls + 1
    noise = past.rng.standard_normal((past.arms, past.runs)).T
    return np.asarray(((past.totals + noise * np.sqrt(precision)) / precision).argmax(axis=1))


def _beta_thompson(past: Past) -> Array:
    return np.asarray(past.rng.beta(1 + past.totals, 1 + past.pulls - past.totals).argmax(axis=1))


def explore_then_commit(pulls_each: int) -> Policy:
    def choose(past: Past) -> Any:
        if past.round <= pulls_each * past.arms:
            return (past.round - 1) % past.arms
        if "kept" not in past.memory:
            past.memory["kept"] = past.means.argmax(axis=1)
        return past.memory["kept"]

    return Policy("etc", choose, pulls_each=pulls_each)


def _tuned_pulls(arms: int, horizon: int) -> int:
    return math.ceil((horizon**2 * math.log(arms) / (2 * (arms - 1) ** 2)) ** (1 / 3)) if arms > 1 else 1


def _decaying(past: Past) -> float:
    return min(1.0, math.cbrt(past.arms * math.log(past.round + 1) / past.round))


def built_in(arms: int, horizon: int, family: str) -> dict[str, Policy]:
    """The policies by name. They know the size of the problem and the family of the rewards, and no mean."""
    policies = (
        explore_then_commit(max(1, _tuned_pulls(arms, horizon))),
        Policy("epsilon-greedy", lambda past: past._best(_sample_mean), _decaying),
        Policy("ucb", _ucb),
        Policy("thompson", _beta_thompson if family == "bernoulli" else _gaussian_thompson, deterministic=False),
        Policy("moss", _moss),
        Policy("uniform", lambda past: 0, lambda past: 1.0),
    )
    return {policy.name: policy for policy in policies}
