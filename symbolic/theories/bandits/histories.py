"""Bandit histories, policies and the law that they make together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbolic.models import curves
from symbolic.models.curves import Real
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Number, is_nought
from symbolic.models.measures import Measure, Point
from symbolic.models.runs import Run

type Chances = dict[int, Number]
"""The arms that have a positive chance, with their chances."""


class History:
    """Rounds 1..length, each drawn when it is first looked at. Any other round is blank: arm 1, reward 0.

    `action` takes a number of arms and a round. `arms` is the number that the history was played with, if any.
    """

    def __init__(
        self, action: Callable[[int, int], int], reward: Callable[[int], Real], length: int | None, arms: int | None
    ) -> None:
        self._action, self._reward, self.length, self.arms = action, reward, length, arms
        self._actions: dict[tuple[int, int], int] = {}
        self._rewards: dict[int, Real] = {}

    def has(self, time: int) -> bool:
        return time >= 1 and (self.length is None or time <= self.length)

    def action(self, arms: int, time: int) -> int:
        key = self.arms or arms, time
        if key not in self._actions:
            self._actions[key] = self._action(*key) if self.has(time) else 1
        return (self._actions[key] - 1) % arms + 1

    def reward(self, time: int) -> Real:
        if time not in self._rewards:
            self._rewards[time] = self._reward(time) if self.has(time) else 0
        return self._rewards[time]

    def before(self, time: int) -> History:
        length = time - 1 if self.length is None else min(time - 1, self.length)
        return History(self.action, self.reward, max(length, 0), self.arms)


def any_history(run: Run) -> History:
    """Every history, over the runs, so long as it is read with one number of arms."""
    counts = set()

    def action(arms: int, _: int) -> int:
        counts.add(arms)
        if len(counts) > 1:
            raise CannotTell
        run.cells.spend(arms)
        return run.choose(range(1, arms + 1))

    return History(action, lambda _: curves.unknown(run), None, None)


@dataclass(eq=False)
class Policy:
    chances: Callable[[int, int, History], Chances]  # from the number of arms, the round and the rounds before it
    description: Callable[[], str]


@dataclass(eq=False)
class HistoryLaw(Measure):
    policy: Policy
    horizon: int
    arms: Sequence[Measure]

    def sample(self, run: Run) -> Point:
        count = len(self.arms)

        def action(_: int, time: int) -> int:
            run.cells.spend(3)
            return run.weighted(list(self.policy.chances(count, time, history).items()))

        def reward(time: int) -> Real:
            return self.arms[history.action(count, time) - 1].sample(run)

        history = History(action, reward, self.horizon, count)
        return history

    def weight(self, point: Point, diffuse: bool) -> Real:
        count, weight = len(self.arms), 1
        _require_same_space(point, count, self.horizon)
        for time in range(1, self.horizon + 1):
            arm = point.action(count, time)
            weight = weight * self.policy.chances(count, time, point).get(arm, 0)
            if is_nought(weight):
                break
            weight = weight * self.arms[arm - 1].weight_of_sample(point.reward(time))
        return weight

    def description(self) -> str:
        return f"{self.horizon} rounds of a bandit with arms {' and '.join(arm.description() for arm in self.arms)}"


@dataclass(eq=False)
class HistoryBase(Measure):
    """Each round has the counting measure on the arms, times a base for rewards."""

    arms: int
    horizon: int
    base: Measure

    def sample(self, run: Run) -> Point:
        run.cells.spend(self.horizon + self.arms)
        rounds = [(run.choose(range(1, self.arms + 1)), self.base.sample(run)) for _ in range(self.horizon)]
        return History(lambda _, t: rounds[t - 1][0], lambda t: rounds[t - 1][1], self.horizon, self.arms)

    def weight(self, point: Point, diffuse: bool) -> Real:
        _require_same_space(point, self.arms, self.horizon)
        weight = 1
        for time in range(1, self.horizon + 1):
            weight = weight * self.base.weight_of_sample(point.reward(time))
        return weight


def _require_same_space(history: History, arms: int, horizon: int) -> None:
    if (history.arms, history.length) != (arms, horizon):
        raise CannotTell
