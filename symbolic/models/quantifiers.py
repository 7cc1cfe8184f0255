"""Statements about all values of a sort: by splitting the sort into regions, or failing that by an example."""

from collections.abc import Callable, Iterable, Sequence
from math import inf

from symbolic.models import curves, measures
from symbolic.models.failures import CannotTell
from symbolic.models.measures import Measure, WithDensity
from symbolic.models.model import Cause, Model, Value
from symbolic.models.moments import Diverges
from symbolic.models.recipes import EXAMPLE_IN_UNIT_INTERVAL
from symbolic.models.runs import Run, runs
from symbolic.terms.sorts import INT, OUTCOME, Sort, is_function

_EXAMPLES, _FUEL_ONCE_SETTLED = 18, 1000


def _arbitrary(model: Model, run: Run, sort: Sort) -> Value:
    """Every value of a sort, over the runs."""
    if sort in model.meanings.sorts:
        return model.meanings.sorts[sort].arbitrary(model, run)
    if not is_function(sort) or sort.parts[0] not in ((INT,) if model.has_coordinates else (INT, OUTCOME)):
        raise CannotTell
    table: dict[int, Value] = {}

    def apply(argument: Value) -> Value:
        index = argument.index if sort.parts[0] is OUTCOME else curves.integer(argument)
        if index not in table:
            table[index] = _arbitrary(model, run, sort.parts[1])
        return table[index]

    return apply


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
                if holds(*(model.drawn(sort, (kind, example, n, sort)) for n, sort in enumerate(over))) is wanted:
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
