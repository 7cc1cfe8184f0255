"""What sums, products and extrema are worth in a model."""

from functools import reduce
from operator import mul

from symbolic.models import curves
from symbolic.models.curves import Real, sign
from symbolic.models.model import Meanings, Model
from symbolic.models.primitives import Mapped, NoValue, indices
from symbolic.terms import ops


def _product(model: Model, low: Real, high: Real, factor: Mapped) -> Real:
    factors = [factor(index) for index in indices(model, low, high)]
    model.spend(len(factors) ** 2 // 50)
    return reduce(mul, factors, 1)


def _argmax(model: Model, low: Real, high: Real, value: Mapped) -> int:
    values = {index: value(index) for index in indices(model, low, high)}
    if not values:
        raise NoValue
    return reduce(lambda best, index: index if sign(values[index] - values[best]) > 0 else best, values)


MEANINGS = Meanings(
    constants={
        ops.SUM: lambda model, low, high, term: curves.total([term(index) for index in indices(model, low, high)]),
        ops.PRODUCT: _product,
        ops.ARGMAX: _argmax,
    }
)
