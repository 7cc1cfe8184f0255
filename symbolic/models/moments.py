"""Integrates a curve over a run's region in closed form, or finds that the integral diverges."""

from math import comb

from symbolic.models import curves, numbers
from symbolic.models.curves import FLAT, Curve, Real, Shape, shape_at
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Irrational, Number, is_nought
from symbolic.models.numbers import HALF, divide, sign
from symbolic.models.runs import Run, Unknown

_HIGHEST_MOMENT = 30


class Diverges(Exception):
    """The integrand is certainly not integrable."""


def integrated(run: Run, value: Real) -> Real:
    """The part of an integral that a run makes up, where the integrand is `value`."""
    value = run.weight * value
    own = [x for x in run.unknowns if x.value is None]
    if not own:
        return curves.settled(value)
    curves.require_plain(value)
    terms = curves.summands(curves.settled(value))
    divergent = [factors for _, factors in terms if any(_diverges(x, factors.get(x, FLAT)) for x in own)]
    if divergent:
        # Summands can cancel each other at a pole, but far out one of them outgrows the rest.
        far_out = len(own) == 1 and any(_diverges_far_out(own[0], f.get(own[0], FLAT)) for f in divergent)
        certain = (len(divergent) == 1 or far_out) and all(x in own for factors in divergent for x in factors)
        raise Diverges if certain else CannotTell
    results = []
    for coefficient, factors in terms:
        for x in own:
            coefficient = coefficient * (_series if x.whole else _integral)(x.low, x.high, factors.get(x, FLAT))
        outer = {x: shape for x, shape in factors.items() if x not in own}
        results.append(coefficient * Curve([(1, outer)]) if outer else coefficient)
    return curves.total(results)


def _diverges_far_out(x: Unknown, shape: Shape) -> bool:
    sides = [side for side, end in ((-1, x.low), (1, x.high)) if end is None]
    return any((sign(shape.b) or side * sign(shape.a) or sign(shape.k + 1)) >= 0 for side in sides)


def _diverges(x: Unknown, shape: Shape) -> bool:
    at_pole = (
        not x.whole and sign(shape.k + 1) <= 0 and any(end is not None and not sign(end) for end in (x.low, x.high))
    )
    return at_pole or _diverges_far_out(x, shape)


def _across(low: Number, high: Number, shape: Shape) -> Number:
    """The rise of a shape that tends to 0 at an infinite end, and at 0 if its power is positive."""
    at_low, at_high = (
        0 if end is None or (sign(shape.k) > 0 and not sign(end)) else shape_at(shape, end) for end in (low, high)
    )
    return at_high - at_low


def _integral(low: Number, high: Number, shape: Shape) -> Number:
    k, m, a, b = shape
    if is_nought(a) and is_nought(b):
        return _of_power(low, high, k, m)
    degree = numbers.as_whole(k)
    if not m and degree is not None and 0 <= degree <= _HIGHEST_MOMENT:
        return _of_exponential(low, high, degree, a) if is_nought(b) else _of_gaussian(low, high, degree, a, b)
    if high is not None or low is None or sign(low) or not (is_nought(a) or is_nought(b)):
        raise CannotTell
    return _of_gamma(k + 1, m, -a) if is_nought(b) else HALF ** (m + 1) * _of_gamma((k + 1) * HALF, m, -b)


def _of_power(low: Number, high: Number, k: Number, m: int) -> Number:
    if not sign(k + 1):
        if sign(high) < 0:
            return numbers.log(divide(high, low))
        return divide(_across(low, high, Shape(m=m + 1)), m + 1)
    return divide(_across(low, high, Shape(k + 1, m)) - (m and m * _of_power(low, high, k, m - 1)), k + 1)


def _of_exponential(low: Number, high: Number, k: int, a: Number) -> Number:
    return divide(_across(low, high, Shape(k, 0, a)) - (k and k * _of_exponential(low, high, k - 1, a)), a)


def _of_gaussian(low: Number, high: Number, degree: int, a: Number, b: Number) -> Number:
    if sign(b) > 0:
        raise CannotTell
    scale, centre = numbers.sqrt(-b), divide(-a, 2 * b)
    below, above = (
        side if end is None else numbers.odd_function("erf", scale * (end - centre))
        for side, end in ((-1, low), (1, high))
    )
    height = divide(numbers.sqrt(numbers.pi()) * numbers.exp(a * centre * HALF), 2 * scale)
    before, moment = 0, height * (above - below)
    for k in range(degree):
        before, moment = moment, divide(_across(low, high, Shape(k, 0, a, b)) - k * before - a * moment, 2 * b)
    return moment


def _of_gamma(shape: Number, m: int, rate: Number) -> Number:
    """The integral of x^(shape - 1) log(x)^m exp(-rate x) over x > 0."""
    if m > 2:
        raise CannotTell
    mean = Irrational("polygamma", 0, shape) - numbers.log(rate)
    moment = (1, mean, mean * mean + Irrational("polygamma", 1, shape))[m]
    return moment * divide(numbers.gamma(shape), numbers.power(rate, shape))


def _series(low: Number, high: Number, shape: Shape) -> Number:
    k, m, a, b = shape
    if m or not is_nought(b) or low is None or high is not None or low > 100:
        raise CannotTell
    if is_nought(a):
        return Irrational("zeta", -k) - numbers.total(numbers.power(n, k) for n in range(1, low))
    degree = numbers.as_whole(k)
    if degree is None or not 0 <= degree <= _HIGHEST_MOMENT:
        raise CannotTell
    ratio, sums = numbers.exp(a), list[Number]()
    for j in range(degree + 1):  # shifting the index by one gives each sum from the lower ones
        shifted = numbers.total(comb(j, lower) * value for lower, value in enumerate(sums))
        sums.append(divide(shape_at(Shape(j, 0, a), low) + ratio * shifted, 1 - ratio))
    return sums[-1]
