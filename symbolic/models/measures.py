"""Measures, their integrals, and the relations between them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from symbolic.models import curves, numbers
from symbolic.models.cells import Cells
from symbolic.models.curves import LINEAR, Curve, Real, equal, is_diffuse, settled, sign
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Number, is_nought
from symbolic.models.moments import integrated
from symbolic.models.runs import Null, Run, Unknown, runs
from symbolic.models.spelling import spelled

type Point = Any
"""A member of a space: a real, an `Outcome`, or what a theory makes one of."""


class Measure(ABC):
    @abstractmethod
    def sample(self, run: Run) -> Point:
        """A point. Over all runs, with their weights, it has this measure."""

    @abstractmethod
    def weight(self, point: Point, diffuse: bool) -> Real:
        """The mass of a point, or if `diffuse` the density there against Lebesgue measure."""

    def description(self) -> str:
        """How a witness shows it. Only a measure that a variable can be drawn as has one."""
        raise NotImplementedError

    def weight_of_sample(self, point: Point) -> Real:
        """The weight that is comparable between measures at a point that one of them gave."""
        point = settled(point)
        if type(point) is Curve and any(x.run.everywhere and not x.whole for x in point.unknowns):
            raise CannotTell
        return self.weight(point, is_diffuse(point))


@dataclass(eq=False)
class Atoms(Measure):
    """Finitely many reals with positive masses. A real may be listed twice."""

    masses: Sequence[tuple[Number, Number]]

    def sample(self, run: Run) -> Point:
        return run.weighted(self.masses)

    def weight(self, point: Point, diffuse: bool) -> Real:
        return 0 if diffuse else numbers.total(mass for atom, mass in self.masses if equal(point, atom))

    def description(self) -> str:
        if is_nought(numbers.total(mass for _, mass in self.masses) - 1):
            if len(self.masses) == 1:
                return f"always {spelled(self.masses[0][0])}"
            if [atom for atom, _ in self.masses] == [1, 0]:
                return f"Bernoulli({spelled(self.masses[0][1])})"
        return ", ".join(f"{spelled(mass)} on {spelled(atom)}" for atom, mass in self.masses) or "0"


@dataclass(eq=False)
class Line(Measure):
    """Lebesgue measure, or if `whole` the counting measure on the integers."""

    whole: bool

    def sample(self, run: Run) -> Point:
        return curves.unknown(run, self.whole)

    def weight(self, point: Point, diffuse: bool) -> Real:
        return int(not diffuse and curves.is_whole(point)) if self.whole else int(diffuse)


LEBESGUE, COUNTING = Line(whole=False), Line(whole=True)


@dataclass(eq=False)
class Mixture(Measure):
    """The sum of measures."""

    parts: Sequence[Measure]

    def sample(self, run: Run) -> Point:
        return run.choose(self.parts).sample(run)

    def weight(self, point: Point, diffuse: bool) -> Real:
        return curves.total([part.weight(point, diffuse) for part in self.parts])


@dataclass(eq=False)
class WithDensity(Measure):
    base: Measure
    density: Callable[[Point], Real]

    def sample(self, run: Run) -> Point:
        point = self.base.sample(run)
        density = self.density(point)
        if equal(density, 0):
            run.require_open()
            raise Null(run)
        run.weight = run.weight * density
        return settled(point)

    def weight(self, point: Point, diffuse: bool) -> Real:
        below = self.base.weight(point, diffuse)
        return 0 if is_nought(below) else below * self.density(point)


@dataclass(eq=False)
class Pieces(Measure):
    """A density against Lebesgue measure that has been worked out: intervals, each with a curve in its unknown."""

    pieces: Sequence[tuple[Unknown, Real]]

    def sample(self, run: Run) -> Point:
        x, density = run.choose(self.pieces)
        point = curves.unknown(run, low=x.low, high=x.high)
        run.weight = run.weight * curves.renamed(density, point)
        return point

    def weight(self, point: Point, diffuse: bool) -> Real:
        for x, density in self.pieces if diffuse else ():
            if _lies_in(point, x):
                point = settled(point)
                return (
                    curves.renamed(density, point) if curves.is_bare(point) else curves.substituted(density, x, point)
                )
        return 0


def _lies_in(point: Real, region: Unknown) -> bool:
    return (region.low is None or sign(point - region.low) > 0) and (
        region.high is None or sign(point - region.high) < 0
    )


@dataclass(eq=False)
class Image(Measure):
    """The law of a real function of a point."""

    cells: Cells
    source: Measure
    function: Callable[[Point], Real]

    def sample(self, run: Run) -> Point:
        return self.function(self.source.sample(run))

    def weight(self, point: Point, diffuse: bool) -> Real:
        if not diffuse:
            return integral(self.cells, self, lambda value: int(equal(value, point)))
        return curves.total([_density(run, settled(value), point) for run, value in runs(self.cells, self.sample)])


def _density(run: Run, value: Real, point: Real) -> Real:
    """What a run adds to the density of a value that is affine in one of its unknowns."""
    if type(value) is not Curve or all(x.whole for x in value.unknowns):
        return 0
    x, *others = value.unknowns
    if others or x.run is not run or any(factors not in ({}, {x: LINEAR}) for _, factors in value.summands):
        raise CannotTell
    slope = curves.derivative(value, x)
    origin = curves.divide(point - curves.substituted(value, x, 0), slope)
    if not _lies_in(origin, x):
        return 0
    run.weight = curves.substituted(run.weight, x, origin)
    run.unknowns.remove(x)
    return integrated(run, numbers.divide(sign(slope), slope))


@dataclass(eq=False)
class Outcome:
    """One of finitely many, with an independent real coordinate for each variable that has a law of its own."""

    index: int
    run: Run | None = None
    coordinates: dict[Hashable, Real] = field(default_factory=dict)

    def coordinate(self, name: Hashable, law: Measure) -> Real:
        """A coordinate has the same law under every measure on outcomes, and ranges over that law's support."""
        if self.run is None:
            raise CannotTell
        if name not in self.coordinates:
            self.coordinates[name] = law.sample(self.run)
        return self.coordinates[name]


@dataclass(eq=False)
class OnOutcomes(Measure):
    masses: Sequence[Number]

    def sample(self, run: Run) -> Point:
        return Outcome(run.weighted([option for option in enumerate(self.masses) if sign(option[1])]), run)

    def weight(self, point: Point, diffuse: bool) -> Real:
        return self.masses[point.index]

    def description(self) -> str:
        return ", ".join(f"{spelled(mass)} on outcome {n}" for n, mass in enumerate(self.masses, 1))


def integral(cells: Cells, measure: Measure, integrand: Callable[[Point], Real]) -> Real:
    """Raises `Diverges` if it does."""
    # Every run is played first, since an integrand with no value on a later one is the graver fault.
    played = list(runs(cells, lambda run: integrand(measure.sample(run))))
    cells.spend(sum(20 * len(run.unknowns) * len(curves.summands(value)) for run, value in played))
    return curves.total([integrated(run, value) for run, value in played])


def almost_everywhere(cells: Cells, measure: Measure, holds: Callable[[Point], bool]) -> bool:
    return all([found for _, found in runs(cells, lambda run: holds(measure.sample(run)))])  # noqa: C419 (as above)


def is_dominated(cells: Cells, measure: Measure, by: Measure) -> bool:
    return measure is by or cells.remembered(
        ("<<", measure, by), lambda: almost_everywhere(cells, measure, lambda x: not equal(by.weight_of_sample(x), 0))
    )


def are_equal(cells: Cells, first: Measure, second: Measure) -> bool:
    def agree(point: Point) -> bool:
        return equal(first.weight_of_sample(point), second.weight_of_sample(point))

    return first is second or (almost_everywhere(cells, first, agree) and almost_everywhere(cells, second, agree))


def density_against(measure: Measure, base: Measure, point: Point) -> Real:
    """One density of a measure that the base dominates."""
    for diffuse in (False, True):
        below = base.weight(point, diffuse)
        if not equal(below, 0):
            return curves.divide(measure.weight(point, diffuse), below)
    return 0


def _support(cells: Cells, measure: Measure) -> list[tuple[Real, Real]]:
    return [(settled(point), settled(run.weight)) for run, point in runs(cells, measure.sample)]


def tabulated(cells: Cells, measure: Measure) -> Measure:
    """A measure on the real line, worked out once if it has finitely many atoms or a density of curves."""
    try:
        parts = _support(cells, measure)
    except CannotTell:
        return measure
    if not any(Curve in map(type, part) for part in parts):
        return Atoms(parts)
    if all(
        is_diffuse(x) and curves.is_bare(x) and (type(weight) is not Curve or weight.unknowns == x.unknowns)
        for x, weight in parts
    ):
        return Pieces([(x.unknowns[0], weight) for x, weight in parts])
    return measure


def dominating(cells: Cells, measures: Sequence[Measure]) -> Measure:
    """A base against which all these measures on the real line have densities."""
    atoms: list[Number] = []
    lines: dict[Measure, None] = {}
    for measure in measures:
        for point, _ in _support(cells, measure):
            if type(point) is Curve:
                lines[LEBESGUE if is_diffuse(point) else COUNTING] = None
            elif not any(equal(point, atom) for atom in atoms):
                atoms.append(point)
    parts = [*lines, *([Atoms([(atom, 1) for atom in atoms])] if atoms else [])]
    return parts[0] if len(parts) == 1 else Mixture(parts)
