"""Which numbers are simpler than which, for the witness that a person would rather read."""

import math
from collections.abc import Iterator

from flint import fmpq

from symbolic.models import numbers
from symbolic.models.cells import Cells, Path
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Irrational, Number
from symbolic.models.numbers import HALF
from symbolic.models.solving import rounded, simplest_between
from symbolic.terms.numerals import digits_of

_SIMPLEST = (0, 1, 2, -1, HALF, 3, 4, fmpq(1, 4), -2, -HALF, fmpq(1, 3), fmpq(3, 4), 5, 10)


def _length(whole: int) -> float:
    digits = digits_of(abs(whole))
    leading = digits.rstrip("0") or "0"
    return math.log2(int(leading) + 1) + 2.4 * (len(digits) - len(leading))


def complexity(x: Number) -> float:
    if type(x) is Irrational:
        return 8 + sum(map(complexity, x.parts))
    return _length(int(x.numerator)) + _length(int(x.denominator)) + bool(x < 0) / 2


def _nearer_to_one(x: fmpq) -> list[Number]:
    """Powers of ten from about x towards 1, with the sign of x."""
    if not x:
        return []
    exponent = math.log10(abs(int(x.p))) - math.log10(int(x.q))
    exponents = {round(exponent * share) for share in (0.1, 0.25, 0.5, 0.75, 0.9)} | {
        math.floor(exponent),
        math.ceil(exponent),
    }
    return [numbers.sign(x) * fmpq(10) ** n for n in sorted(exponents)]


def simpler(cells: Cells, path: Path) -> Iterator[Number]:
    """Values for a cell that are simpler than the one it has, the simplest first."""
    x, span = cells.values[path], cells.spans[path]
    if span.is_choice:
        yield from (label for label in range(min(x, 6)) for _ in range(4))  # each try draws the cells it opens afresh
        return
    try:
        near = fmpq(rounded(x))
    except CannotTell:
        return
    candidates = [*_SIMPLEST, *_nearer_to_one(near), *(1 - gap for gap in _nearer_to_one(1 - near))]
    candidates += [
        simplest_between(near * (1 - HALF**bits), near * (1 + HALF**bits)) for bits in (1, 2, 4, 7, 10, 14, 20)
    ]
    bounds = cells.span_to_try(path) if len(path) == 1 else span
    for candidate in sorted(dict.fromkeys(candidates), key=complexity):
        whole = numbers.as_whole(candidate)
        if (
            complexity(candidate) < complexity(x)
            and bounds.clamped(candidate) is candidate
            and (whole is not None or not span.whole)
        ):
            yield candidate if whole is None else whole
