"""Samples of whole histories, and the law that a policy and the arms give them. Arms count from 1 here."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from symbolic.simulation.intervals import Unsampled, Unsuitable
from symbolic.simulation.laws import Array, Coin, Gaussian, Law
from symbolic.simulation.play import generator, rounds
from symbolic.simulation.policies import Past, Policy


@dataclass(frozen=True)
class Player:
    """What a policy variable stands for: a policy, and the horizon that it is tuned to."""

    policy: Policy
    horizon: int


@dataclass(frozen=True, eq=False)
class Histories:
    """One row for each round and one column for each run. A round that was not played is blank: arm 1, reward 0."""

    actions: Array
    rewards: Array
    _chances: dict[tuple[int, Player], Array] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int]:
        return (self.actions.shape[1],)

    def action(self, arms: int, time: Any) -> Array:
        number = self._at(self.actions, time, blank=1)
        return number if self._largest_action <= arms else (number - 1) % arms + 1

    def reward(self, time: Any) -> Array:
        return self._at(self.rewards, time, blank=0)

    def first(self, count: int) -> Histories:
        return Histories(self.actions[: max(count, 0)], self.rewards[: max(count, 0)])

    def beside(self, other: Histories) -> Histories:
        return Histories(np.hstack([self.actions, other.actions]), np.hstack([self.rewards, other.rewards]))

    def chance(self, arms: int, player: Player, time: int, arm: Any) -> Array:
        """The probability that the player gives an arm in a round, after the rounds before it."""
        if not player.policy.deterministic:
            raise Unsuitable(f"the chances of {player.policy.name} have no closed form")
        if time < 1:
            return np.full(self.shape, np.nan)
        if len(self._chances.get((arms, player), ())) < time:
            self._chances[arms, player] = self._replayed(arms, player, max(time, len(self.actions)))
        return self._at(self._chances[arms, player][time - 1], arm, blank=np.nan)

    @cached_property
    def _largest_action(self) -> float:
        return float(self.actions.max(initial=1))

    def _replayed(self, arms: int, player: Player, count: int) -> Array:
        past, rows = Past(arms, player.horizon, self.shape[0], generator(0)), []
        for time in range(1, count + 1):
            rows.append(player.policy.chances(past))
            past.record(self.action(arms, time).astype(np.intp) - 1, self.reward(time))
        return np.array(rows)

    def _at(self, table: Array, row: Any, blank: float) -> Array:
        inside = (row >= 1) & (row <= len(table))
        if not np.any(inside):
            return np.full(np.broadcast_shapes(np.shape(row), self.shape), float(blank))
        if not np.ndim(row):
            return np.asarray(table[int(row) - 1])
        return np.where(inside, table[np.where(inside, row, 1).astype(np.intp) - 1, np.arange(self.shape[0])], blank)


def arbitrary_histories(rng: np.random.Generator, length: int, count: int = 1024) -> Histories:
    """Histories of no particular law. Many begin with the arms in turn, as real ones do, and some have tied rewards."""
    time, shape = np.arange(1.0, length + 1)[:, None], (length, count)
    # Every number of arms up to 6 divides 60, so each arm is as likely as any other.
    actions = np.where(time <= rng.integers(-length // 2, length, count), time, rng.integers(1, 61, shape))
    rewards = rng.normal(0.5, 1, shape)
    return Histories(actions, np.where(rng.random(count) < 0.25, rewards > 0.5, rewards))


@dataclass(frozen=True)
class HistoryLaw:
    player: Player
    arms: tuple[Law, ...]
    length: int

    @cached_property
    def instance(self) -> Law:
        """The arms as one law with an array of parameters."""
        means, gaussians = np.array([arm.mean for arm in self.arms]), [a for a in self.arms if isinstance(a, Gaussian)]
        if 0 < len(gaussians) < len(self.arms):
            raise Unsampled("the arms belong to different families")
        return Gaussian(means, np.array([arm.variance for arm in gaussians])) if gaussians else Coin(means)

    def draw(self, rng: np.random.Generator, size: int, spread: float = 1) -> Histories:
        """With a `spread` above 1 the policy is ignored, so that rare actions and rare rewards are both common."""
        actions, rewards = np.empty((self.length, size)), np.empty((self.length, size))
        count = len(self.arms)
        if spread == 1:
            past = Past(count, self.player.horizon, size, rng.spawn(1)[0])
            for row, _ in enumerate(rounds(self.player.policy, self.instance, past, self.length, rng)):
                actions[row], rewards[row] = past.last_arm + 1, past.last_reward
            return Histories(actions, rewards)
        favourite, loyalty = rng.integers(count, size=size), rng.choice([0, 0.5, 1], size=size)
        for row in range(self.length):
            arm = np.where(rng.random(size) < loyalty, favourite, rng.integers(count, size=size))
            actions[row], rewards[row] = arm + 1, self.instance[arm].draw(rng, size, spread)
        return Histories(actions, rewards)

    def log_reward_density(self, histories: Histories) -> Array:
        """The part of the log density that does not come from the policy."""
        total = np.zeros(histories.shape)
        for time in range(1, self.length + 1):
            pulled = histories.action(len(self.arms), time).astype(np.intp) - 1
            total += self.instance[pulled].log_density(histories.reward(time))
        return total

    def log_density(self, histories: Histories) -> Array:
        total, count = self.log_reward_density(histories), len(self.arms)
        for time in range(1, self.length + 1):
            total += np.log(histories.chance(count, self.player, time, histories.action(count, time)))
        return total
