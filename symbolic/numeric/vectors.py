"""Random vectors and matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod

from symbolic.numeric import curves, numbers
from symbolic.numeric.curves import Real, sign
from symbolic.numeric.doubt import CannotTell
from symbolic.numeric.measures import Measure, Point
from symbolic.numeric.numbers import HALF, Number
from symbolic.numeric.runs import Run

Matrix = list[list[Number]]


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
    normal: Callable[[Number, Number], Measure]

    def sample(self, run: Run) -> Point:
        """Each coordinate adds noise of its own to what the earlier ones explain."""
        values, left = list(self.means), self.covariance
        for k in range(len(values)):
            noise, column = self.normal(0, left[k][k]).sample(run), [numbers.divide(row[k], left[k][k]) for row in left]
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
