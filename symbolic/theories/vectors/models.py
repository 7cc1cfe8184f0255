"""What random vectors and matrices are in a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod

from symbolic.models import curves, numbers
from symbolic.models.cells import Path
from symbolic.models.curves import Real, integer, number, sign
from symbolic.models.drawing import normal, of_integer
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Number
from symbolic.models.measures import Measure, Point
from symbolic.models.model import Meanings, Model, SortMeaning
from symbolic.models.numbers import HALF
from symbolic.models.primitives import Mapped, NoValue, indices
from symbolic.models.runs import Run
from symbolic.models.spelling import spelled
from symbolic.terms import ops, sorts
from symbolic.terms.sorts import REAL, VECTOR, Sort
from symbolic.terms.vectors import positive_definite

type Matrix = list[list[Number]]


class Vector:
    """Coordinates 1..dimension, each drawn when it is first looked at, and 0 elsewhere. None is every index."""

    def __init__(self, coordinate: Callable[[int], Real], dimension: int | None) -> None:
        self._coordinate, self.dimension = cache(coordinate), dimension

    def __getitem__(self, index: int) -> Real:
        return self._coordinate(index) if self.dimension is None or 1 <= index <= self.dimension else 0

    def listed(self, dimension: int) -> list[Real]:
        if self.dimension != dimension:
            raise CannotTell
        return [self[index] for index in range(1, dimension + 1)]


@dataclass(eq=False)
class Product(Measure):
    factors: Sequence[Measure]
    are_laws: bool  # then a coordinate that nothing looks at need not be drawn

    def sample(self, run: Run) -> Point:
        vector = Vector(lambda index: self.factors[index - 1].sample(run), len(self.factors))
        if not self.are_laws:
            vector.listed(len(self.factors))
        return vector

    def weight(self, point: Point, diffuse: bool) -> Real:
        return prod(m.weight_of_sample(x) for m, x in zip(self.factors, point.listed(len(self.factors)), strict=True))

    def description(self) -> str:
        return "independent coordinates: " + "; ".join(factor.description() for factor in self.factors)


def _eliminated(matrix: Matrix) -> tuple[Number, Matrix | None]:
    """The determinant, and the inverse if there is one."""
    size, determinant = len(matrix), 1
    rows = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for column in range(size):
        lead = next((i for i in range(column, size) if sign(rows[i][column])), None)
        if lead is None:
            return 0, None
        rows[column], rows[lead] = rows[lead], rows[column]
        pivot = rows[column][column]
        determinant = determinant * (pivot if lead == column else -pivot)
        unit = [numbers.divide(entry, pivot) for entry in rows[column]]
        rows = [
            unit if i == column else [a - row[column] * b for a, b in zip(row, unit, strict=True)]
            for i, row in enumerate(rows)
        ]
    return determinant, [row[size:] for row in rows]


def determinant(matrix: Matrix) -> Number:
    return _eliminated(matrix)[0]


def inverse(matrix: Matrix) -> Matrix | None:
    return _eliminated(matrix)[1]


def is_positive_definite(matrix: Matrix) -> bool:
    """By Sylvester's criterion."""
    is_symmetric = all(curves.equal(row[j], matrix[j][i]) for i, row in enumerate(matrix) for j in range(i))
    corners = ([row[:size] for row in matrix[:size]] for size in range(1, len(matrix) + 1))
    return is_symmetric and all(sign(determinant(corner)) > 0 for corner in corners)


@dataclass(eq=False)
class Gaussian(Measure):
    means: Sequence[Number]
    covariance: Matrix  # positive definite

    def sample(self, run: Run) -> Point:
        """Each coordinate adds noise of its own to what the earlier ones explain."""
        values, left = list(self.means), self.covariance
        for k in range(len(values)):
            noise, column = normal(0, left[k][k]).sample(run), [numbers.divide(row[k], left[k][k]) for row in left]
            values = [value + share * noise for value, share in zip(values, column, strict=True)]
            left = [
                [a - share * b for a, b in zip(row, left[k], strict=True)]
                for row, share in zip(left, column, strict=True)
            ]
        return Vector(lambda index: values[index - 1], len(values))

    def weight(self, point: Point, diffuse: bool) -> Real:
        values = [curves.settled(x) for x in point.listed(len(self.means))]
        if not all(map(curves.is_diffuse, values)):
            raise CannotTell
        size, precision = _eliminated(self.covariance)
        offsets = [x - mean for x, mean in zip(values, self.means, strict=True)]
        form = curves.total(
            [entry * offsets[i] * offsets[j] for i, row in enumerate(precision or ()) for j, entry in enumerate(row)]
        )
        return curves.exp(form * -HALF) * numbers.power(numbers.power(2 * numbers.pi(), len(values)) * size, -HALF)


def matrix_of(model: Model, size: Real, entry: Mapped) -> Matrix:
    model.spend(max(integer(size), 0) ** 3)
    return [[number(entry(i)(j)) for j in indices(model, 1, size)] for i in indices(model, 1, size)]


def _product_of(model: Model, size: Real, factor: Mapped, are_laws: bool = True) -> Measure:
    return Product([factor(index) for index in indices(model, 1, size)], are_laws)


def _inverse(model: Model, size: Real, entry: Mapped, row: Real, column: Real) -> Real:
    found = inverse(matrix_of(model, size, entry))
    if found is None or not (1 <= integer(row) <= len(found) and 1 <= integer(column) <= len(found)):
        raise NoValue
    return found[integer(row) - 1][integer(column) - 1]


def _normal_vector(model: Model, size: Real, mean: Mapped, entry: Mapped) -> Measure:
    covariance = matrix_of(model, size, entry)
    if integer(size) < 0 or not is_positive_definite(covariance):
        raise NoValue
    return Gaussian([number(mean(index)) for index in indices(model, 1, size)], covariance)


def _coordinates_read(_: Model, vector: Vector, read: list[Path]) -> str:
    read_at = sorted(index for *_, index in read if isinstance(index, int))
    return ", ".join(f"{spelled(vector[index])} at {index}" for index in read_at) or "any"


def _two_coordinates(model: Model, _: Sort, path: Path) -> Measure:
    return Product([model.drawn(sorts.law(REAL), (*path, index)) for index in (1, 2)], are_laws=True)


MEANINGS = Meanings(
    constants={
        ops.COORDINATE: lambda _, vector, index: vector[integer(index)],
        ops.PRODUCT_LAW: _product_of,
        ops.PRODUCT_BASE: lambda model, size, base: _product_of(model, size, lambda _: base, are_laws=False),
        ops.NORMAL_VECTOR: _normal_vector,
        ops.DETERMINANT: lambda model, size, entry: determinant(matrix_of(model, size, entry)),
        ops.INVERSE: _inverse,
    },
    shortcuts={positive_definite: lambda model, size, entry: is_positive_definite(matrix_of(model, size, entry))},
    sorts={
        VECTOR: SortMeaning(
            lambda model, path: Vector(of_integer(model, REAL, path), None),
            lambda _, run: Vector(lambda _: curves.unknown(run), None),
            _coordinates_read,
        )
    },
    measures={VECTOR: _two_coordinates},
)
