"""The Monte Carlo meaning of measures: an expectation is a confidence interval, from a sample of outcomes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from symbolic.simulation.evaluator import Evaluator, Values, open_binder, shape_of
from symbolic.simulation.histories import HistoryLaw, Player, arbitrary_histories
from symbolic.simulation.intervals import (
    FALSE,
    NEARLY,
    ROUNDING,
    TRUE,
    UNKNOWN,
    Interval,
    Unsampled,
    Unsuitable,
    at_most,
    confidence_interval,
    ends,
    exact,
    increasing,
    select,
    small,
    times,
    whole,
)
from symbolic.simulation.laws import Coin, Gaussian
from symbolic.simulation.play import generator
from symbolic.terms import definitions, ops, sorts, tree
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.tree import App, Num, Op, Term, Var, subterms
from symbolic.theories.families import constants

_PROBES, _PROBE_SPREAD = 512, 2.5  # the most extreme of them lies about seven standard deviations out
_MOST_CONDITIONS = 64
BASES = {Gaussian: ops.LEBESGUE, Coin: ops.COUNTING}


@dataclass
class Risk:
    """A probability of error, shared by however many estimates are made: the j-th takes 1/(j(j+1)) of it."""

    total: float
    estimates: int = 0

    def share(self) -> float:
        self.estimates += 1
        return self.total / (self.estimates * (self.estimates + 1))


@dataclass(frozen=True)
class Image:
    """The law of a function of an outcome."""

    law: Any
    function: Callable[[Any], Any]


class Sampler(Evaluator):
    """With `quadrature`, a smooth integral against a law on the line is computed and not sampled."""

    def __init__(
        self, runs: int, risk: Risk, seed: tuple[int, ...], *, quadrature: bool = True, effort: float = math.inf
    ) -> None:
        super().__init__(effort)
        self._runs, self._risk, self._rng, self._quadrature = runs, risk, generator(*seed), quadrature
        self._samples: dict[Any, Any] = {}
        self._groups: dict[tuple[Any, ...], tuple[dict[float, Interval], Values]] = {}
        self._integrals: dict[Op, Callable[[App, Values], Any]] = {
            ops.INTEGRAL: self._integral,
            ops.INTEGRABLE: self._integrable,
            ops.ALMOST_EVERYWHERE: self._almost_surely,
            ops.CONDITIONAL: self._conditional_mean,
        }
        self._of_values: dict[Op, Callable[..., Any]] = {
            constants.NORMAL: _gaussian,
            constants.BERNOULLI: _coin,
            ops.LEBESGUE: lambda: ops.LEBESGUE,
            ops.COUNTING: lambda: ops.COUNTING,
            ops.HISTORY_LAW: _history_law,
            ops.HISTORY_BASE: lambda arms, length, base: (whole(arms), whole(length), base),
            ops.DISTRIBUTION: Image,
            ops.LIKELIHOOD_RATIO: _likelihood_ratio,
            ops.ABSOLUTELY_CONTINUOUS: _absolutely_continuous,
            ops.HAS_DENSITY: self._has_density,
        }

    def applied(self, term: App, values: Values) -> Any:
        if term.op in (ops.EQ, ops.NE) and sorts.is_measure(term.args[0].sort) and shape_of(term, values):
            raise Unsampled("a law depends on the outcome")
        if term.op not in self._integrals and term.op not in self._of_values:
            return super().applied(term, values)
        action = _outer_arm(term)
        if action is not None and shape_of(action, values):
            return self._arm_by_arm(term, action, values)
        if term.op in self._integrals:
            return self._integrals[term.op](term, values)
        return self._of_values[term.op](*(self.value(argument, values) for argument in term.args))

    def points(self, variable: Var, body: Term, values: Values) -> Iterator[Any]:
        yield from super().points(variable, body, values)
        if variable.sort is sorts.OUTCOME:
            yield np.append(self._rng.normal(0, self._rng.choice([1, 3, 10], _PROBES)), [0, 1])
        if variable.sort is sorts.HISTORY:
            sizes = [
                int(v) for name in body.free if name.sort is sorts.INT and isinstance(v := values.get(name), float)
            ]
            length = small(max([2, *sizes])) + 2
            if length not in self._samples:
                self._samples[length] = arbitrary_histories(self._rng, length)
            yield self._samples[length]

    def outcomes(self, law: Any) -> Any:
        """`runs` draws from a law, and after them the probes: outcomes that it makes rare."""
        if isinstance(law, Image):
            return np.broadcast_to(exact(law.function(self.outcomes(law.law))), self._runs + _PROBES)
        if not isinstance(law, Gaussian | Coin | HistoryLaw):
            raise Unsampled("only a probability measure can be sampled")
        if isinstance(law, Gaussian | Coin) and _is_random(law):
            raise Unsampled("a law depends on the outcome")
        if law in self._samples:
            return self._samples[law]
        if isinstance(law, HistoryLaw) and law.length < law.player.horizon:
            sample = self.outcomes(replace(law, length=small(law.player.horizon))).first(law.length)
        else:
            common: Any = law.draw(self._rng, self._runs)
            rare: Any = law.draw(self._rng, _PROBES, _PROBE_SPREAD)
            sample = common.beside(rare) if isinstance(law, HistoryLaw) else np.concatenate([common, rare])
        self._samples[law] = sample
        return sample

    def _arm_by_arm(self, term: App, action: App, values: Values) -> Any:
        pulled, result = np.asarray(self.value(action, values)), np.nan if sorts.is_number(term.sort) else UNKNOWN
        for arm in np.unique(pulled[np.isfinite(pulled)]):
            part = self.value(_with_arm(term, action, int(arm)), values)
            result = select(np.where(pulled == arm, TRUE, FALSE), part, result)
        return result

    def _on_sample(self, measure: Term, variable: Term, values: Values) -> Any:
        if shape_of(measure, values) or shape_of(variable, values):
            raise Unsampled("an inner expectation depends on the outer outcome")
        result = self.value(variable, values)(self.outcomes(self.value(measure, values)))
        return increasing(lambda end: np.broadcast_to(end, self._runs + _PROBES), result)

    def _mean(self, sample: Any, among: Any = slice(None)) -> Interval:
        common = increasing(lambda end: end[: self._runs][among], sample)
        return confidence_interval(common, increasing(lambda end: end[self._runs :], sample), self._risk.share())

    def _integral(self, term: App, values: Values) -> Any:
        measure, integrand = term.args
        law, (point, body) = self.value(measure, values), open_binder(integrand)
        if sorts.is_law(measure.sort) and point not in body.free:
            return self.value(body, values)
        if isinstance(law, Gaussian | Coin) and (self._quadrature or shape_of(term, values)):
            if body == point:
                return law.mean
            if isinstance(law, Coin):
                return _coin_mean(law, self.value(integrand, values))
            if _is_smooth(body, point):
                found = _hermite_mean(law, self.value(integrand, values), len(shape_of(term, values)))
                if found is not None:
                    return found
        return self._mean(self._on_sample(measure, integrand, values))

    def _integrable(self, term: App, values: Values) -> Any:
        low, high = ends(self.value(ops.INTEGRAL(*term.args), values))
        return np.where(np.isfinite(high - low), NEARLY, UNKNOWN)

    def _almost_surely(self, term: App, values: Values) -> Any:
        truths = self._on_sample(term.args[0], term.args[1], values)
        # A probe on the line is rare but possible. A probe history may be one that the policy never makes.
        possible = isinstance(self.value(term.args[0], values), Gaussian | Coin)
        return FALSE if possible and FALSE in truths else min(NEARLY, truths[: self._runs].min())

    def _conditional_mean(self, term: App, values: Values) -> Any:
        measure, variable, condition, at = term.args
        known = ops.CONDITIONAL(measure, variable, condition, 0)
        key = self.key(known, values)
        if key not in self._groups:
            sample = self._on_sample(measure, variable, values)
            labels = exact(self._on_sample(measure, condition, values))[: self._runs]
            if len(distinct := np.unique(labels)) > _MOST_CONDITIONS:
                raise Unsampled("it conditions on a variable that takes many values")
            self._groups[key] = {label: self._mean(sample, labels == label) for label in distinct}, values
        where, result = exact(self.value(at, values)), np.nan
        for label, mean in self._groups[key][0].items():
            result = select(np.where(where == label, TRUE, FALSE), mean, result)
        return result

    def _has_density(self, law: Any, density: Callable[[Any], Any], base: Any) -> Any:
        if isinstance(law, HistoryLaw):
            own_base: Any = (len(law.arms), law.length, BASES[type(law.instance)])
        else:
            own_base = BASES.get(type(law))
        if base != own_base:
            return UNKNOWN
        sample = self.outcomes(law)
        ratio = np.broadcast_to(exact(density(sample)) / np.exp(law.log_density(sample)), sample.shape)
        return min(NEARLY, at_most(np.abs(ratio[: self._runs] - 1), 0.0).min())


def _is_random(law: Gaussian | Coin) -> bool:
    return any(np.ndim(parameter) for parameter in vars(law).values())


def _parameter(value: Any, valid: Any) -> Any:
    if not np.all(valid):
        raise Unsuitable("a law has a parameter outside its range")
    return value if np.ndim(value) else float(value)


def _gaussian(mean: Any, variance: Any) -> Gaussian:
    return Gaussian(_parameter(mean, np.isfinite(exact(mean))), _parameter(variance, exact(variance) > 0))


def _coin(mean: Any) -> Coin:
    return Coin(_parameter(mean, exact(mean) * (1 - mean) >= 0))


def _history_law(count: Any, length: Any, player: Player, arm: Callable[[float], Any]) -> HistoryLaw:
    arms = tuple(arm(float(index)) for index in range(1, small(count) + 1))
    if not arms or whole(length) < 0 or not all(isinstance(a, Gaussian | Coin) and not _is_random(a) for a in arms):
        raise Unsampled("a bandit needs Gaussian or Bernoulli arms")
    return HistoryLaw(player, arms, small(length))


def _comparable(first: Any, second: Any) -> bool:
    """Whether two laws have densities against one base and, for histories, come from one policy."""
    if isinstance(first, HistoryLaw) and isinstance(second, HistoryLaw):
        return replace(first, arms=second.arms) == second and list(map(type, first.arms)) == list(
            map(type, second.arms)
        )
    return type(first) is type(second) and isinstance(first, Gaussian | Coin)


def _likelihood_ratio(first: Any, second: Any, outcome: Any) -> Any:
    if not _comparable(first, second):
        raise Unsampled("two laws have no common density")
    if isinstance(first, HistoryLaw):
        return np.exp(first.log_reward_density(outcome) - second.log_reward_density(outcome))
    return np.exp(first.log_density(exact(outcome)) - second.log_density(outcome))


def _absolutely_continuous(first: Any, second: Any) -> Any:
    if not _comparable(first, second):
        return UNKNOWN
    if isinstance(first, HistoryLaw):
        return max(UNKNOWN, min(map(_absolutely_continuous, first.arms, second.arms, strict=True)))
    if isinstance(first, Gaussian):
        return TRUE
    return np.where((second.mean * (1 - second.mean) > 0) | (first.mean == second.mean), TRUE, FALSE)


def _coin_mean(law: Coin, function: Callable[[float], Any]) -> Any:
    heads, tails = (
        select(np.where(chance > 0, TRUE, FALSE), times(chance, function(side)), 0.0)
        for side, chance in ((1.0, law.mean), (0.0, 1 - law.mean))
    )
    return increasing(np.add, heads, tails)


_hermite_rule = cache(np.polynomial.hermite_e.hermegauss)


def _hermite_mean(law: Gaussian, function: Callable[[Any], Any], axes: int) -> Any:
    """Gauss-Hermite quadrature, or None unless two rules agree."""
    results = []
    for size in (32, 41):
        nodes, weights = (array.reshape(-1, *[1] * axes) for array in _hermite_rule(size))
        heights = function(law.mean + np.sqrt(law.variance) * nodes)
        if isinstance(heights, Interval):
            return None
        results.append((weights * heights).sum(axis=0) / weights.sum())
    return results[1] if np.allclose(results[0], results[1], rtol=ROUNDING / 10, atol=ROUNDING / 1000) else None


@memo
def _is_smooth(body: Term, point: Var) -> bool:
    """Whether no jump can hide between the nodes of a quadrature rule."""
    return not any(
        point in part.free and (part.sort is sorts.PROP or is_app(part, ops.FLOOR, definitions.CEIL))
        for part in subterms(body)
    )


@memo
def _outer_arm(term: App) -> App | None:
    """An arm, picked by an outer history, that a measure or an integrand mentions, as A_t in KL(p[A_t], q[A_t])."""
    if sorts.is_measure(term.sort):
        return None
    scope = term.args[:-1] if term.op in (ops.CONDITIONAL, ops.LIKELIHOOD_RATIO) else term.args
    arms = (
        p for argument in scope for p in subterms(argument) if is_app(p, ops.ACTION, ops.ARGMAX, definitions.ARGMIN)
    )
    return next((arm for arm in arms if not arm.loose and any(v.sort is sorts.HISTORY for v in arm.free)), None)


@memo
def _with_arm(term: Term, action: Term, arm: int) -> Term:
    return tree.replace(term, {action: Num(arm)})
