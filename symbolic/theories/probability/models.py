"""What measures, outcomes and integrals are in a model."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cmp_to_key, partial
from math import prod

from symbolic.models import curves, measures, numbers
from symbolic.models.cells import Path, Span
from symbolic.models.curves import LINEAR, Curve, Real, equal, number, sign
from symbolic.models.drawing import Function, Named, normal, outcomes, shares_of_one
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Irrational, Number, is_nought
from symbolic.models.measures import COUNTING, LEBESGUE, Atoms, Measure, OnOutcomes, Outcome, Point, WithDensity
from symbolic.models.model import Meanings, Model, SortMeaning, Value
from symbolic.models.moments import Diverges, integrated
from symbolic.models.numbers import HALF
from symbolic.models.primitives import Mapped, NoValue, indices
from symbolic.models.runs import Run, runs
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.sorts import OUTCOME, REAL, Sort
from symbolic.theories.probability import recipes

_MASS = Span(0)
_UNIFORM = WithDensity(LEBESGUE, lambda x: int(sign(x) > 0 and sign(x - 1) < 0))
_TAILS: dict[str, Callable[[Real], Real]] = {
    "1/U": lambda u: curves.power(u, -1),
    "1/sqrt(U)": lambda u: curves.power(u, -HALF),
    "U**(-1/4)": lambda u: curves.power(u, -HALF / 2),
    "log(1/U)": lambda u: -curves.log(u),
}


def _of_outcome(model: Model, result: Sort, path: Path) -> Function:
    is_heavy = result is REAL and model.style.odd_laws and model.choice((*path, "tail"), 3)
    tail = list(_TAILS)[model.choice(("tails",), len(_TAILS))] if is_heavy else ""

    def apply(outcome: Outcome) -> Value:
        found = model.drawn(result, (*path, f"outcome {outcome.index + 1}"))
        return found * _TAILS[tail](outcome.coordinate("U", _UNIFORM)) if tail else found

    return Function(apply, factor=tail and f", times {tail} for a U uniform on (0, 1)")


def _odd_law(model: Model, path: Path) -> Measure:
    kind = model.choice((*path, "family"), 3)
    if kind == 0:
        return normal(model.drawn(REAL, (*path, "mean")), 1)
    if kind == 1:
        mass = numbers.divide(1, Irrational("zeta", 2))
        return Named(
            COUNTING, lambda n: mass * curves.power(n, -2) if sign(n - 1) >= 0 else 0, lambda: "6/(pi*n)**2 on n >= 1"
        )
    return Named(COUNTING, lambda n: curves.power(2, -n) if sign(n - 1) >= 0 else 0, lambda: "2**-n on n >= 1")


def _masses(model: Model, sort: Sort, path: Path, count: int) -> list[Number]:
    if sorts.is_law(sort):
        return shares_of_one(model, path, count)
    return [model.read((*path, "mass", position), _MASS) for position in range(count)]


def _on_the_line(model: Model, sort: Sort, path: Path) -> Measure:
    if model.style.odd_laws and model.choice((*path, "odd"), 2):
        return _odd_law(model, path)
    # The laws of one model are of one kind, so that they have a fair chance of a finite divergence.
    kind = model.choice(("laws",), 4)
    if kind == 1:
        atoms = [model.drawn(REAL, (*path, "atom"))]
    else:
        atoms = [model.drawn(REAL, ("atom", position)) for position in range(kind)] if kind else [1, 0]
    return Atoms(
        [(atom, mass) for atom, mass in zip(atoms, _masses(model, sort, path, len(atoms)), strict=True) if sign(mass)]
    )


def _integral(model: Model, measure: Measure, integrand: Mapped) -> Real:
    try:
        return measures.integral(model, measure, integrand)
    except Diverges:
        raise NoValue from None


def _integrable(model: Model, measure: Measure, integrand: Mapped) -> bool:
    try:
        measures.integral(model, measure, integrand)
    except Diverges:
        return False
    return True


def _likelihood_ratio(model: Model, first: Measure, second: Measure, point: Point) -> Real:
    dominated = measures.is_dominated(model, first, second)
    if not dominated and not model.junk:
        raise NoValue
    below = second.weight_of_sample(point)
    if equal(below, 0) or not dominated:
        junk = model.unspecified("dP/dQ", REAL)
        return junk * junk if dominated else junk
    return curves.divide(first.weight_of_sample(point), below)


def _distribution(model: Model, law: Measure, variable: Mapped) -> Measure:
    image = measures.Image(model, law, variable)
    measures.almost_everywhere(model, image, lambda _: True)  # finds out if the variable has no value
    return image


def _conditional(model: Model, law: Measure, variable: Mapped, given: Mapped, value: Real) -> Real:
    _integral(model, law, variable)
    value = number(value)
    chance = measures.integral(model, law, lambda point: int(equal(given(point), value)))
    if not sign(chance):
        return model.unspecified("conditional", REAL)
    share = measures.integral(model, law, lambda point: variable(point) if equal(given(point), value) else 0)
    return curves.divide(share, chance)


# Properties that quantify over too much to unfold. Each function confirms one, or leaves it undecided.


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


def _are_mutually_independent(model: Model, law: Measure, low: Real, high: Real, family: Mapped) -> bool | None:
    return _are_independent(model, law, *map(family, indices(model, low, high)))


MEANINGS = Meanings(
    constants={
        ops.INTEGRAL: _integral,
        ops.INTEGRABLE: _integrable,
        ops.LEBESGUE: lambda _: measures.LEBESGUE,
        ops.COUNTING: lambda _: measures.COUNTING,
        ops.MIXTURE: lambda _, *laws: measures.WithDensity(measures.Mixture(laws), lambda _: HALF),
        ops.ABSOLUTELY_CONTINUOUS: measures.is_dominated,
        ops.LIKELIHOOD_RATIO: _likelihood_ratio,
        ops.DISTRIBUTION: _distribution,
        ops.CONDITIONAL: _conditional,
        **recipes.CONSTANTS,
    },
    shortcuts={
        definitions.SUBGAUSSIAN: _is_subgaussian,
        definitions.INDEPENDENT: _are_independent,
        definitions.MUTUALLY_INDEPENDENT: _are_mutually_independent,
    },
    sorts={
        OUTCOME: SortMeaning(
            lambda model, path: Outcome(model.choice(path, outcomes(model))),
            lambda model, run: Outcome(run.choose(range(outcomes(model))), run),
            lambda _, outcome, __: f"outcome {outcome.index + 1}",
        )
    },
    functions={OUTCOME: _of_outcome},
    measures={
        OUTCOME: lambda model, sort, path: OnOutcomes(_masses(model, sort, path, outcomes(model))),
        REAL: _on_the_line,
    },
    recipes={"laws": recipes.from_laws},
)
