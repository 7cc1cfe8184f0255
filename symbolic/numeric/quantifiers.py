"""Statements about all values of a sort: by splitting the sort into regions, or failing that by an example."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import inf

from symbolic.numeric import curves, measures
from symbolic.numeric.doubt import CannotTell
from symbolic.numeric.drawing import Value, drawn, outcomes
from symbolic.numeric.histories import Chances, History, Policy, any_history
from symbolic.numeric.measures import Measure, Outcome, WithDensity
from symbolic.numeric.model import Cause, Model
from symbolic.numeric.moments import Diverges
from symbolic.numeric.numbers import is_nought
from symbolic.numeric.runs import Run, runs
from symbolic.numeric.vectors import Vector
from symbolic.terms.sorts import HISTORY, INT, OUTCOME, POLICY, PROP, REAL, VECTOR, Sort, is_function

EXAMPLE_IN_UNIT_INTERVAL = "example in [0, 1]"
_EXAMPLES, _FUEL_ONCE_SETTLED = 18, 1000


def _arbitrary(model: Model, run: Run, sort: Sort) -> Value:
    """Every value of a sort, over the runs."""
    if sort is REAL or sort is INT:
        return curves.unknown(run, whole=sort is INT)
    if sort is PROP:
        return run.choose((False, True))
    if sort is OUTCOME:
        return Outcome(run.choose(range(outcomes(model))), run)
    if sort is HISTORY:
        return any_history(run)
    if sort is VECTOR:
        return Vector(lambda _: curves.unknown(run), None)
    if sort is POLICY:
        return _any_first_round(run)
    if not is_function(sort) or sort.parts[0] not in ((INT,) if model.has_coordinates else (INT, OUTCOME)):
        raise CannotTell
    table: dict[int, Value] = {}

    def apply(argument: Value) -> Value:
        index = argument.index if sort.parts[0] is OUTCOME else curves.integer(argument)
        if index not in table:
            table[index] = _arbitrary(model, run, sort.parts[1])
        return table[index]

    return apply


def _any_first_round(run: Run) -> Policy:
    """Every policy, so long as only its first round is looked at."""

    @cache
    def first(arms: int) -> Chances:
        chances, left = {}, 1
        for arm in range(1, arms):
            share = run.choose((0, 1, None))
            chances[arm] = left * (curves.unknown(run, low=0, high=1) if share is None else share)
            left = left - chances[arm]
        return {arm: chance for arm, chance in (chances | {arms: left}).items() if not is_nought(chance)}

    def chances(arms: int, time: int, _: History) -> Chances:
        if time != 1:
            raise CannotTell
        return first(arms)

    return Policy(chances, lambda: "any")


def meets(model: Model, wanted: bool, truths: Iterable[bool], further: float = inf) -> bool:
    """Whether one of the truths is the wanted one. The rest get `further` fuel, in case one has no value."""
    found: list[Cause] = []
    start, reserve = len(model.reads), -inf
    try:
        for truth in truths:
            if truth is wanted and not found:
                found.append(model.last or model.reads[start:])
                reserve = model.left() - further
            if found and model.left() < reserve:
                break
            start = len(model.reads)
    except CannotTell:
        if not found:
            raise
    if found:
        model.last = found[0]
    return bool(found)


def somewhere(model: Model, wanted: bool, over: Sequence[Sort], holds: Callable[..., bool]) -> bool:
    """Whether some values of these sorts give the proposition the wanted truth value."""
    try:
        played = runs(model, lambda run: holds(*(_arbitrary(model, run, sort) for sort in over)), everywhere=True)
        return meets(model, wanted, (truth for _, truth in played), _FUEL_ONCE_SETTLED)
    except CannotTell:
        doubts = 0
        for example in range(_EXAMPLES):
            kind = "example" if example % 3 == 1 else EXAMPLE_IN_UNIT_INTERVAL
            try:
                if holds(*(drawn(model, sort, (kind, example, n, sort)) for n, sort in enumerate(over))) is wanted:
                    return True
            except CannotTell:
                doubts += 1
                if doubts > 2:
                    break
        raise


def almost_everywhere(model: Model, measure: Measure, holds: Callable[[Value], bool]) -> bool:
    return not meets(model, False, (truth for _, truth in runs(model, lambda run: holds(measure.sample(run)))))


def _is_nonnegative(model: Model, space: Sort, density: Callable[[Value], Value]) -> bool:
    return not somewhere(model, False, [space], lambda point: curves.sign(density(point)) >= 0)


def has_density(model: Model, space: Sort, law: Measure, density: Callable[[Value], Value], base: Measure) -> bool:
    return _is_nonnegative(model, space, density) and measures.are_equal(model, law, WithDensity(base, density))


def is_density(model: Model, space: Sort, density: Callable[[Value], Value], base: Measure) -> bool:
    try:
        return _is_nonnegative(model, space, density) and curves.equal(measures.integral(model, base, density), 1)
    except Diverges:
        return False
