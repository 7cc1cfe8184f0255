"""Measure the regret of policies, and set it beside the bounds that apply."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import numpy as np

from symbolic.simulation import play
from symbolic.simulation.bounds import Bound, LowerBound, Means, Play, UpperBound
from symbolic.simulation.laws import Array, Coin, Law, instance
from symbolic.simulation.policies import Choose, Past, Policy, built_in
from symbolic.terms.errors import InputError

_MOST_INSTANCES = 32
_MOST_PILOT_RUNS = 500
_HORIZONS = 7
_RAISE, _HIGHEST_COIN = 0.1, 0.99


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float | None  # one standard error; None for a single run


@dataclass(frozen=True)
class BoundValue:
    theorem: str
    formula: str
    value: float


@dataclass(frozen=True)
class Measured:
    means: Means
    regret: Estimate
    upper_bounds: tuple[BoundValue, ...]


@dataclass(frozen=True)
class Divergence:
    """The two sides of the divergence decomposition, from the first instance to `alternative`, on the same runs."""

    alternative: Means
    histories: Estimate  # the mean log likelihood ratio
    arms: Estimate  # the sum over arms of pulls times divergence


@dataclass(frozen=True)
class Point:
    horizon: int
    bound: float | None
    regret: Estimate | None
    means: Means | None  # the instance that has this regret


@dataclass(frozen=True)
class Curve:
    """A lower bound and the worst regret on its instances, an upper bound and its regret, or regret alone."""

    kind: Literal["lower", "upper", "regret"]
    theorem: str | None
    points: tuple[Point, ...]


@dataclass(frozen=True)
class PolicyResult:
    policy: str
    pulls_each: int | None  # the m of explore-then-commit
    instances: tuple[Measured, ...]
    divergence: Divergence
    curves: tuple[Curve, ...]


@dataclass(frozen=True)
class Simulation:
    arms: int
    horizon: int
    runs: int
    rewards: str
    seed: int
    hard_pair_of: str | None  # the theorem whose instances were played, if no means were given
    lower_bounds: tuple[BoundValue, ...]
    policies: tuple[PolicyResult, ...]

    def to_dict(self) -> dict[str, Any]:
        return {key: _with_lists(value) for key, value in asdict(self).items()}


@dataclass
class Experiment:
    arms: int
    horizon: int
    runs: int
    rewards: str
    seed: int
    means: Means | None
    bounds: Sequence[Bound]
    progress: Callable[[int, int], None]  # told how many pulls have been made, and how many there will be
    _done: int = 0
    _total: int = 0
    _regrets: dict[tuple[Any, ...], Estimate] = field(default_factory=dict)
    _hard: dict[tuple[str, int], list[Means]] = field(default_factory=dict)

    def run(self, policies: Sequence[str | Choose], *, curves: bool) -> Simulation:
        lower = self._lower_bounds()
        applying = [(b, b.at(self.arms, self.horizon)) for b in lower if b.family == self.rewards]
        source = None if self.means else self._source([bound for bound, value in applying if value is not None])
        horizons = self._horizons() if curves else []
        rounds = sum(t * (bool(self.means) + sum(len(self._instances(b, t)) for b in lower)) for t in horizons)
        rounds += self.horizon * (2 if source else 1)
        self._total = len(policies) * (self.runs * rounds + self._pilot_runs * self.horizon)
        results = tuple(self._result(policy, source, lower, horizons) for policy in policies)
        values = _tightest(applying)
        pair = source.theorem if source else None
        return Simulation(self.arms, self.horizon, self.runs, self.rewards, self.seed, pair, values, results)

    def _lower_bounds(self) -> list[LowerBound]:
        """Of each theorem, the one that is largest at this size."""
        every = [bound for bound in self.bounds if isinstance(bound, LowerBound)]
        return [
            max((b for b in every if b.theorem == name), key=lambda bound: bound.at(self.arms, self.horizon) or 0)
            for name in dict.fromkeys(bound.theorem for bound in every)
        ]

    def _source(self, applying: Sequence[LowerBound]) -> LowerBound:
        for bound in applying:
            if len(self._instances(bound, self.horizon)) > 1:
                return bound
        raise InputError(
            f"no lower bound of the library has a hard pair for {self.arms} {self.rewards} arms"
            f" and a horizon of {self.horizon}: give the means, or a horizon of at least the number of arms"
        )

    def _horizons(self) -> list[int]:
        first = min(self.horizon, max(self.arms, 2) if self.horizon < 10 * self.arms else 2 * self.arms)
        return sorted({round(horizon) for horizon in np.geomspace(first, self.horizon, _HORIZONS)})

    def _instances(self, bound: LowerBound, horizon: int) -> list[Means]:
        if (bound.theorem, horizon) not in self._hard:
            found = bound.instances.at(self.arms, horizon) if bound.instances else ()
            applies = bound.at(self.arms, horizon) is not None
            self._hard[bound.theorem, horizon] = _spread(list(dict.fromkeys(found))) if applies else []
        return self._hard[bound.theorem, horizon]

    def _result(
        self, policy: str | Choose, source: LowerBound | None, lower: Sequence[LowerBound], horizons: Sequence[int]
    ) -> PolicyResult:
        if source:
            first, *others = self._instances(source, self.horizon)
        else:
            assert self.means
            first, others = self.means, self._raised(self.means)
        regret, divergence = self._against(policy, first, others)
        measured = [(first, regret)]
        if source:
            measured += [
                (divergence.alternative, self._regret(policy, self.rewards, divergence.alternative, self.horizon))
            ]
        instances = tuple(Measured(means, r, self._upper(policy, means, self.horizon)) for means, r in measured)
        curves = self._curves(policy, source, lower, horizons) if horizons else ()
        played = self._policy(policy, self.rewards, self.horizon)
        return PolicyResult(played.name, played.pulls_each, instances, divergence, tuple(curves))

    def _raised(self, means: Means) -> list[Means]:
        """The instances in which another arm has overtaken the best."""
        top = max(means) + _RAISE
        top = min(top, _HIGHEST_COIN) if self.rewards == Coin.name else top
        arms = [arm for arm in range(self.arms) if arm != means.index(max(means))]
        return [(*means[:arm], top, *means[arm + 1 :]) for arm in _spread(arms)]

    def _against(self, policy: str | Choose, means: Means, others: Sequence[Means]) -> tuple[Estimate, Divergence]:
        """The regret, and the divergence to the one of the other instances that is hardest to tell from this one."""
        arms = instance(self.rewards, means)
        sides = {other: _sides(arms, instance(self.rewards, other)) for other in others}
        # Chosen on other runs: an arm is seldom pulled where it was unlucky, which would bias the likelihood ratio.
        played, weights = self._policy(policy, self.rewards, self.horizon), {o: sides[o][1] for o in others}
        pilot = play.averages(played, arms, self.horizon, self._pilot_runs, weights, (self.seed, 1), self._advance)
        nearest = min(others, key=lambda other: pilot[other].mean)
        statistics = {"regret": play.regret(arms), "histories": sides[nearest][0], "arms": sides[nearest][1]}
        found = self._play(policy, arms, self.horizon, statistics)
        self._regrets[id(policy), self.rewards, means, self.horizon] = found["regret"]
        return found["regret"], Divergence(nearest, found["histories"], found["arms"])

    @property
    def _pilot_runs(self) -> int:
        return min(self.runs, _MOST_PILOT_RUNS)

    def _curves(
        self, policy: str | Choose, source: LowerBound | None, lower: Sequence[LowerBound], horizons: Sequence[int]
    ) -> Iterator[Curve]:
        own: list[Point] = []
        for bound in lower:
            points = [self._worst(policy, bound, horizon) for horizon in horizons]
            points = [point for point in points if point.bound is not None]
            own = points if bound is source else own
            if points:
                yield Curve("lower", bound.theorem, tuple(points))
        if self.means:
            own = [Point(t, None, self._regret(policy, self.rewards, self.means, t), self.means) for t in horizons]
            yield Curve("regret", None, tuple(own))
        above = [(p, {b.theorem: b.value for b in self._upper(policy, p.means, p.horizon)}) for p in own if p.means]
        # Over a few rounds most policies look alike, so the longest horizon says whose bound it is.
        for theorem in above[-1][1]:
            bounded = (Point(p.horizon, values[theorem], p.regret, p.means) for p, values in above if theorem in values)
            yield Curve("upper", theorem, tuple(bounded))

    def _worst(self, policy: str | Choose, bound: LowerBound, horizon: int) -> Point:
        regrets = {
            means: self._regret(policy, bound.family, means, horizon) for means in self._instances(bound, horizon)
        }
        worst = max(regrets, key=lambda means: regrets[means].mean, default=None)
        return Point(horizon, bound.at(self.arms, horizon), regrets[worst] if worst else None, worst)

    def _upper(self, policy: str | Choose, means: Means, horizon: int) -> tuple[BoundValue, ...]:
        played = Play(self._policy(policy, self.rewards, horizon), self.rewards, means, horizon)
        upper = (bound for bound in self.bounds if isinstance(bound, UpperBound))
        return _tightest([(bound, bound.at(played)) for bound in upper])

    def _regret(self, policy: str | Choose, family: str, means: Means, horizon: int) -> Estimate:
        key = (id(policy), family, means, horizon)
        if key in self._regrets:
            self._advance(self.runs * horizon)
        else:
            arms = instance(family, means)
            self._regrets[key] = self._play(policy, arms, horizon, {"regret": play.regret(arms)})["regret"]
        return self._regrets[key]

    def _play(
        self, policy: str | Choose, arms: Law, horizon: int, statistics: dict[Any, Callable[[Past], Array]]
    ) -> dict[Any, Estimate]:
        played = self._policy(policy, arms.name, horizon)
        found = play.averages(played, arms, horizon, self.runs, statistics, (self.seed, 0), self._advance)
        return {name: Estimate(average.mean, average.error) for name, average in found.items()}

    def _policy(self, policy: str | Choose, family: str, horizon: int) -> Policy:
        return built_in(self.arms, horizon, family)[policy] if isinstance(policy, str) else play.own_policy(policy)

    def _advance(self, pulls: int) -> None:
        self._done += pulls
        self.progress(self._done, self._total)


def _sides(arms: Law, other: Law) -> tuple[Callable[[Past], Array], Callable[[Past], Array]]:
    """Each run's log likelihood ratio, and its pulls weighted by the divergences of the arms.

    In both families the log ratio is affine in the reward, so its values at 0 and 1 give it all. A reward that cannot
    happen counts for nothing.
    """
    with np.errstate(invalid="ignore"):
        at_0, at_1 = (
            np.where(arms.log_density(x) > -math.inf, arms.log_density(x) - other.log_density(x), 0) for x in (0, 1)
        )
    divergences = (1 - arms.mean) * at_0 + arms.mean * at_1
    return (
        lambda past: ((past.pulls - past.totals) * at_0 + past.totals * at_1).sum(axis=1),
        lambda past: (past.pulls * divergences).sum(axis=1),
    )


def _tightest(values: Sequence[tuple[Bound, float | None]]) -> tuple[BoundValue, ...]:
    """For each theorem, the least of its bounds that apply."""
    found = [BoundValue(bound.theorem, str(bound.term), value) for bound, value in values if value is not None]
    names = dict.fromkeys(bound.theorem for bound in found)
    return tuple(min((b for b in found if b.theorem == name), key=lambda b: b.value) for name in names)


def _spread[Item](items: list[Item]) -> list[Item]:
    """All of them, or an evenly spaced choice that keeps the first and the last."""
    positions = np.linspace(0, len(items) - 1, min(len(items), _MOST_INSTANCES))
    return [items[round(position)] for position in positions]


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(part) for key, part in value.items()}
    return list(map(_with_lists, value)) if isinstance(value, tuple) else value
