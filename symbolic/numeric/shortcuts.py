"""Defined propositions that quantify over too much to unfold. Each function confirms one, or leaves it undecided."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cmp_to_key, partial
from math import prod

from symbolic.numeric import curves
from symbolic.numeric.curves import LINEAR, Curve, Real, integer, sign
from symbolic.numeric.doubt import CannotTell
from symbolic.numeric.drawing import Value
from symbolic.numeric.histories import Policy, any_history
from symbolic.numeric.measures import Measure, OnOutcomes, Outcome
from symbolic.numeric.model import Model
from symbolic.numeric.moments import integrated
from symbolic.numeric.numbers import Number, is_nought
from symbolic.numeric.primitives import indices, matrix_of
from symbolic.numeric.runs import Run, runs
from symbolic.numeric.vectors import is_positive_definite
from symbolic.terms import definitions
from symbolic.terms.tree import Op
from symbolic.terms.vectors import positive_definite


def _order(first: Number, second: Number) -> int:
    return sign(first - second)


def _is_subgaussian(model: Model, law: Measure, variable: Value, scale: Real) -> bool:
    """A variable is so at half its range (Hoeffding's lemma), and a Gaussian one at its standard deviation."""
    played = [(run, curves.settled(x)) for run, x in runs(model, lambda run: variable(law.sample(run)))]
    values = [x for _, x in played]
    if Curve not in map(type, values):
        values.sort(key=cmp_to_key(_order))
        spread = values[-1] - values[0]
        return sign(spread * spread - 4 * scale * scale) <= 0
    if len(played) > 1 or len(played[0][0].unknowns) != 1:
        return False
    ((run, value),), (x,) = played, played[0][0].unknowns
    (_, factors), *others = curves.summands(run.weight)
    is_affine = all(factors in ({}, {x: LINEAR}) for _, factors in value.summands)
    if others or not is_affine or x.whole or (x.low, x.high) != (None, None) or list(factors) != [x]:
        return False
    slope, (k, m, _, b) = curves.derivative(value, x), factors[x]
    return is_nought(k) and not m and sign(slope * slope + 2 * b * scale * scale) <= 0


class _Coordinates(Outcome):
    """An outcome of which only the independent coordinates may be read."""

    def __init__(self, run: Run) -> None:
        self.run, self.coordinates = run, {}

    @property
    def index(self) -> int:  # type: ignore[override]
        raise CannotTell


def _use_own_coordinates(model: Model, variables: Sequence[Value]) -> bool:
    def names(variable: Value, run: Run) -> Iterable[Hashable]:
        variable(outcome := _Coordinates(run))
        return outcome.coordinates

    try:
        used = [{name for _, read in runs(model, partial(names, x)) for name in read} for x in variables]
    except CannotTell:
        return False
    return len(set[Hashable]().union(*used)) == sum(map(len, used))


def _are_independent(model: Model, law: Measure, *variables: Value) -> bool:
    """They read different coordinates; or they take finitely many values, and the joint masses are products."""
    if isinstance(law, OnOutcomes) and _use_own_coordinates(model, variables):
        return True

    def values(run: Run) -> list[Number]:
        point = law.sample(run)
        return [curves.number(variable(point)) for variable in variables]

    table = [(row, integrated(run, 1)) for run, row in runs(model, values)]
    model.spend(len(table) ** 2 * len(variables))

    def chance(row: list[Number], columns: Sequence[int]) -> Number:
        return curves.total([mass for other, mass in table if all(curves.equal(row[n], other[n]) for n in columns)])

    every = range(len(variables))
    return all(curves.equal(chance(row, every), prod(chance(row, [n]) for n in every)) for row, _ in table)


def _follows(model: Model, arms: Real, horizon: Real, policy: Policy, rule: Value) -> bool:
    """The policy sees only the earlier rounds, but the rule must hold however the history goes on."""

    def obeys(time: int, run: Run) -> bool:
        history = any_history(run)
        return all(rule(time)(arm)(history) for arm in policy.chances(integer(arms), time, history.before(time)))

    return sign(arms) > 0 and all(
        obeyed
        for time in indices(model, 1, horizon)
        for _, obeyed in runs(model, partial(obeys, time), everywhere=True)
    )


SHORTCUTS: dict[Op, Callable[..., bool]] = {
    definitions.SUBGAUSSIAN: _is_subgaussian,
    positive_definite: lambda model, size, entry: is_positive_definite(matrix_of(model, size, entry)),
    definitions.FOLLOWS: _follows,
    definitions.INDEPENDENT: _are_independent,
    definitions.MUTUALLY_INDEPENDENT: lambda model, law, low, high, family: _are_independent(
        model, law, *map(family, indices(model, low, high))
    ),
}
