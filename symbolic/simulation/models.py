"""Draw a model: moderate numbers, Gaussian or Bernoulli laws and a real policy that meet the hypotheses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from symbolic.models.recipes import Fact, facts
from symbolic.simulation.evaluator import Values
from symbolic.simulation.histories import Histories, Player
from symbolic.simulation.intervals import FALSE, TRUE, Unsampled, Unsuitable, written
from symbolic.simulation.laws import Coin, Gaussian, Law
from symbolic.simulation.policies import built_in, explore_then_commit
from symbolic.simulation.sampling import BASES, Sampler
from symbolic.terms import ops, sorts
from symbolic.terms.inspection import spine
from symbolic.terms.logic import And, is_app
from symbolic.terms.sorts import Sort
from symbolic.terms.tree import Term, Var, bind, opened, subterms
from symbolic.theories.bandits.constants import FOLLOWS

_TRIES = 12  # of one variable, before the model is given up
_PERIOD = 12  # of a function of an integer
_UNIT = (1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 7 / 8)
_RANGES = (_UNIT, (0, *_UNIT, 1), (1 / 4, 1 / 2, 1, 3 / 2, 2), (-2, -1, -1 / 2, 0, 1 / 2, 1, 2))
_SHAPES: dict[str, Callable[[Any], Any]] = {
    "z": lambda z: z,
    "z**2": np.square,
    "abs(z)": np.abs,
    "tanh(z)": np.tanh,
    "1/(1 + z**2)": lambda z: 1 / (1 + z * z),
}


@dataclass
class Model:
    sampler: Sampler
    rng: np.random.Generator
    family: type[Law]
    values: dict[Var, Any] = field(default_factory=dict)
    witness: dict[Var, str] = field(default_factory=dict)

    def meet(self, hypotheses: Sequence[Term], claim: Term) -> bool:
        """Give each variable a value, in turn, at which the hypotheses that it completes are confirmed."""
        whole = And(claim, *hypotheses)
        fixed = dict(pair for fact in reversed(facts(hypotheses)) for pair in self._fixed_by(fact))
        arms, horizons = _sizes(whole)
        ruled = And(*(h for h in hypotheses if is_app(h, FOLLOWS))).free
        early = arms | ruled | And(*(horizon <= horizon for horizon in horizons)).free
        waiting = sorted(whole.free, key=lambda v: (v in fixed, _turn(v, early), v.name, str(v.sort)))
        if not all(self.sampler.holds(h, {}) for h in hypotheses if not h.free):
            return False
        while waiting:
            ready = next((v for v in waiting if v in fixed and fixed[v][0] <= self.values.keys()), None)
            variable = waiting[0] if ready is None else ready
            waiting.remove(variable)
            completed = [h for h in hypotheses if variable in h.free and h.free.isdisjoint(waiting)]
            for _ in range(_TRIES if ready is None else 1):
                if ready is not None:
                    self.values[variable] = fixed[variable][1](dict(self.values))
                elif variable.sort is sorts.POLICY:
                    self.values[variable], self.witness[variable] = self._player(horizons, ruled - arms)
                elif variable in arms or variable in horizons:
                    size = self._pick((2, 2, 3, 3, 4) if variable in arms else range(2, 9))
                    self.values[variable], self.witness[variable] = float(size), str(size)
                else:
                    self.values[variable], self.witness[variable] = self._drawn(variable.sort)
                if all(self._confirmed(hypothesis) for hypothesis in completed):
                    break
            else:
                return False
            if ready is not None and sorts.is_number(variable.sort):
                self.witness[variable] = written(self.values[variable])
        return True

    def _confirmed(self, hypothesis: Term) -> bool:
        try:
            return self.sampler.holds(hypothesis, self.values)
        except Unsuitable:
            return False

    def _fixed_by(self, fact: Fact) -> Iterator[tuple[Var, tuple[frozenset[Var], Callable[[Values], Any]]]]:
        """The variable that an equation or a density defines, with what it depends on and how to compute it."""
        if is_app(fact.body, ops.EQ):
            (named, indices), value = spine(fact.body.args[0]), fact.body.args[1]
            compute: Callable[[Term, Values], Any] = self.sampler
            if not sorts.fits(value.sort, fact.body.args[0].sort):
                return
        elif is_app(fact.body, ops.HAS_DENSITY):
            point, density = opened(fact.body.args[1], frozenset(fact.variables))
            (named, indices), value, compute = spine(density), fact.body.args[0], self._density
            if indices[-1:] != [point]:
                return
            indices.pop()
        else:
            return
        for index in reversed(indices):
            if not isinstance(index, Var) or index not in fact.variables:
                return
            value = bind(index, value)
        if isinstance(named, Var) and named not in value.free and value.free.isdisjoint(fact.variables):
            yield named, (value.free, partial(compute, value))

    def _density(self, laws: Term, values: Values) -> Callable[[Any], Any]:
        law = self.sampler(laws, values)
        if not callable(law):
            return partial(_density_at, law)
        return lambda index: lambda x: sum(np.where(index == i, _density_at(law(i), x), 0.0) for i in np.unique(index))

    def _pick(self, choices: Sequence[Any]) -> Any:
        return choices[int(self.rng.integers(len(choices)))]

    def _player(self, horizons: Sequence[Term], ruled: frozenset[Var]) -> tuple[Player, str]:
        known = [self.sampler(horizon, self.values) for horizon in horizons if horizon.free <= self.values.keys()]
        horizon = int(max([1, *known]))
        policies = built_in(2, horizon, Gaussian.name)
        stated = [int(self.values[v]) for v in sorted(ruled, key=str) if v.sort is sorts.INT and v not in horizons]
        policies["etc"] = explore_then_commit(max(1, self._pick(stated or (1, 2))))
        policy = self._pick(list(policies.values()))
        return Player(policy, horizon), policy.name + (f" with m = {policy.pulls_each}" if policy.pulls_each else "")

    def _drawn(self, sort: Sort, numbers: Sequence[float] | None = None) -> tuple[Any, str]:
        if sorts.is_number(sort):
            number = self._pick(
                (0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6) if sort is sorts.INT else numbers or self._pick(_RANGES)
            )
            return float(number), str(Fraction(number).limit_denominator(100))
        if sort is sorts.PROP:
            return (TRUE, "true") if self.rng.integers(2) else (FALSE, "false")
        if sorts.is_measure(sort) and sort.parts[0] in (sorts.REAL, sorts.OUTCOME):
            return self._law() if sorts.is_law(sort) else (BASES[self.family], BASES[self.family].name)
        if not sorts.is_function(sort):
            raise Unsampled(f"a variable of sort {sort} cannot be sampled")
        if sort.parts[0] is sorts.INT:
            return self._table(sort.parts[1], numbers or self._pick(_RANGES))
        return self._function(sort)

    def _law(self) -> tuple[Law, str]:
        mean, shown = self._drawn(sorts.REAL, _UNIT if self.family is Coin else (-1, 0, 1 / 4, 1 / 2, 3 / 4, 1))
        if self.family is Coin:
            return Coin(mean), f"Bernoulli({shown})"
        variance, spread = self._drawn(sorts.REAL, (1, 1, 1, 1, 1, 1, 1 / 2, 3 / 2))
        return Gaussian(mean, variance), f"Normal({shown}, {spread})"

    def _table(self, sort: Sort, numbers: Sequence[float]) -> tuple[Callable[[Any], Any], str]:
        entries, shown = zip(*(self._drawn(sort, numbers) for _ in range(_PERIOD)), strict=True)
        return partial(_entry, entries), f"{', '.join(shown[:8])}, ... at 1, 2, ..."

    def _function(self, sort: Sort) -> tuple[Callable[[Any], Any], str]:
        """A fixed shape of z, where z is an affine function of the arguments."""
        result = sorts.final(sort)
        if result not in (sorts.REAL, sorts.PROP):
            raise Unsampled(f"a variable of sort {sort} cannot be sampled")
        slope, offset, shape = self._pick((-1, 1 / 2, 1)), self._pick((-1 / 2, 0, 1 / 4)), self._pick(list(_SHAPES))

        def applied(rest: Sort, z: Any) -> Any:
            if sorts.is_function(rest):
                return lambda argument: applied(rest.parts[1], z + slope * _feature(argument))
            return _SHAPES[shape](z) if result is sorts.REAL else np.where(z > 0.3, TRUE, FALSE)

        described = f"z = {offset} + {slope} * (the sum of its arguments; a history counts as X_1 + A_2/2)"
        return applied(sort, offset), f"{shape if result is sorts.REAL else 'z > 0.3'}, where {described}"


def _feature(argument: Any) -> Any:
    return argument.reward(1) + argument.action(60, 2) / 2 if isinstance(argument, Histories) else argument


def _entry(entries: Sequence[Any], index: Any) -> Any:
    """The entry at an index, or at each of an array of them."""
    if not np.isfinite(index).all():
        raise Unsampled("an index has no value")
    position = (np.asarray(index, dtype=int) - 1) % len(entries)
    return _chosen(entries, position) if np.ndim(index) else entries[position]


def _chosen(entries: Sequence[Any], position: Any) -> Any:
    if callable(entries[0]):
        return lambda argument: _chosen([entry(argument) for entry in entries], position)
    if isinstance(entries[0], Gaussian | Coin):
        raise Unsampled("a law depends on the outcome")
    return np.choose(position, entries)


def _density_at(law: Any, point: Any) -> Any:
    if not hasattr(law, "log_density"):
        raise Unsampled("a law has no known density")
    return np.exp(law.log_density(point))


def _sizes(term: Term) -> tuple[frozenset[Var], list[Term]]:
    """The variables that count arms, and the horizons."""
    bandits = [part for part in subterms(term) if is_app(part, ops.HISTORY_LAW, FOLLOWS, ops.ACTION)]
    arms = frozenset(part.args[0] for part in bandits if isinstance(part.args[0], Var))
    ruled = [part.args[1] for part in bandits if part.op is FOLLOWS]
    horizons = ruled or [part.args[1] for part in bandits if part.op is ops.HISTORY_LAW]
    return arms, [horizon for horizon in horizons if not horizon.loose]


def _turn(variable: Var, early: frozenset[Var]) -> int:
    """Sizes come first. Other integers come last, since one may be an arm that the policy seldom pulls."""
    if variable.sort is sorts.INT:
        return 0 if variable in early else 4
    return 3 if variable.sort is sorts.POLICY else 1 if variable.sort is sorts.REAL else 2
