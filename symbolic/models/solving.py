"""Makes the hypotheses true in a model, by moving one cell at a time to mend the comparison that failed."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from symbolic.models import curves, numbers
from symbolic.models.cells import Path, Span
from symbolic.models.failures import CannotTell, Undefined
from symbolic.models.irrationals import Irrational, Number, ball, is_nought
from symbolic.models.model import Code, Comparison, Model
from symbolic.models.numbers import HALF, sign
from symbolic.models.spelling import can_spell
from symbolic.terms import ops

type Gap = Callable[[Number], Number]
"""The left side of a comparison less its right, as a function of one cell. None where it has no value."""
_SECANT_STEPS, _CELLS_TRIED = 14, 3


def satisfy(model: Model, hypotheses: Sequence[Code], attempts: int, fixed: Collection[Path] = ()) -> bool:
    """Whether every hypothesis is now confirmed. The `fixed` cells are moved only if no other can be."""
    crossings: dict[Path, Number] = {}
    for remaining in range(attempts, -1, -1):
        model.fuel -= 2 * len(hypotheses)
        failure = _first_failure(model, hypotheses)
        if failure is None:
            return True
        if not remaining or model.left() <= 0 or not _mend(model, *failure, fixed, crossings):
            break
    return False


def onto_edge(model: Model) -> bool:
    """Make an equation of the comparison that was evaluated last, such as one inside an event."""
    last = model.last
    return isinstance(last, tuple) and _mend(model, (ops.EQ, *last[1:]), [], (), {})


def _first_failure(model: Model, hypotheses: Sequence[Code]) -> tuple[Comparison | None, list[Path]] | None:
    for hypothesis in hypotheses:
        model.reads, model.last = [], None
        try:
            if not hypothesis(model, ()):
                cause = model.last
                return (cause, model.reads) if isinstance(cause, tuple) else (None, cause or model.reads)
        except CannotTell, Undefined:
            return None, model.reads
    return None


def _mend(
    model: Model, failed: Comparison | None, read: list[Path], fixed: Collection[Path], crossings: dict[Path, Number]
) -> bool:
    if failed is not None and (fixed or model.random.random() < 0.9):
        for path, root in _cells_to_move(model, failed, fixed)[:_CELLS_TRIED]:
            start = model.values[path]
            with suppress(CannotTell):
                root = _root(_gap(model, failed, path), start, model.spans[path]) if root is None else root
                if root is not None and can_spell(root):
                    earlier, crossings[path] = crossings.get(path), root
                    if failed[0] is not ops.EQ:
                        root = _across(model, failed, start, root, bool(fixed), earlier)
                    if (target := _admitted(model, path, root, start, failed[0] is ops.EQ)) is not None:
                        model.write(path, target)
                        return True
            model.write(path, start)
    movable = [path for path in dict.fromkeys(read) if path not in fixed]
    if movable:
        path = model.random.choice(movable)
        model.write(path, model.fresh(path))
    return bool(movable)


def _cells_to_move(model: Model, failed: Comparison, fixed: Collection[Path]) -> list[tuple[Path, Number]]:
    """The amounts that a comparison reads, in the order to try. One that is a whole side comes with the other side."""
    op, left, right, scope = failed
    sides = []
    for side in (left, right):
        model.reads = []
        try:
            sides.append((curves.number(side(model, scope)), model.reads))
        except CannotTell, Undefined:
            return []
    lone = {
        path: other
        for (value, read), (other, others_read) in (sides, sides[::-1])
        for path in read[-1:]
        if model.values[path] is value and path not in others_read and set(read) == {path}
    }
    paths = [path for path in dict.fromkeys(sides[0][1] + sides[1][1]) if not model.spans[path].is_choice]
    model.random.shuffle(paths)
    if model.random.random() < (0.9 if op is ops.EQ else 0.6):
        paths.sort(key=lambda path: path not in lone)
    paths = [path for path in paths if path not in fixed] or [path for path in paths if path in lone]
    return [(path, lone.get(path)) for path in paths]


def _gap(model: Model, comparison: Comparison, path: Path) -> Gap:
    _, left, right, scope = comparison
    whole = model.spans[path].whole

    def gap(x: Number) -> Number:
        if model.spans[path].clamped(x) is not x or (whole and type(x) is Irrational):
            return None
        if whole and x.denominator != 1:  # join the values at whole numbers by straight lines
            below = numbers.floor(x)
            low, high = gap(below), gap(below + 1)
            return None if low is None or high is None else low + (high - low) * (x - below)
        model.write(path, numbers.floor(x) if whole else x)
        model.fuel -= 5
        try:
            return curves.number(left(model, scope) - right(model, scope))
        except CannotTell, Undefined:
            return None

    return gap


def _across(model: Model, failed: Comparison, start: Number, root: Number, closely: bool, earlier: Number) -> Number:
    """A value at the root of a failed inequality, or beyond it, short of where an `earlier` one turned it back."""
    random, style = model.random, model.style
    side = sign(root - start) or random.choice((-1, 1))
    on_edge = type(root) is not Irrational if closely else random.random() < style.edges
    if on_edge and failed[0] in (ops.LE, ops.GE) and sign(root - start):
        return root
    if earlier is not None and sign(earlier - root) == side:
        step = (earlier - root) * style.share(random)
    elif closely:
        step = (root - start) * fmpq(1, 2 ** random.randint(1, 12)) if sign(root - start) else side * style.size(random)
    else:
        step = side * style.size(random)
    return simplest_between(root + step * HALF, root + step)


def _admitted(model: Model, path: Path, target: Number, start: Number, is_equation: bool) -> Number:
    """The target as a value that the cell can hold, or None if moving the cell is no use."""
    likely = model.span_to_try(path)
    if likely.whole and is_equation:
        target = numbers.as_whole(target)
    elif likely.whole:
        target = -numbers.floor(-target) if sign(target - start) > 0 else numbers.floor(target)
    if target is None:
        return None
    inside = (likely if len(path) == 1 else model.spans[path]).clamped(target)
    if inside is not target and (not sign(inside - start) or (is_equation and len(path) == 1)):
        return None
    ends = [end for end, is_open in ((likely.low, likely.open_low), (likely.high, likely.open_high)) if is_open]
    return None if len(path) == 1 and any(not sign(inside - end) for end in ends) else inside


def rounded(x: Number, bits: int = 60) -> Number:
    """A rational near a number."""
    if type(x) is not Irrational and fmpq(x).height_bits() <= 2 * bits:
        return x
    middle = ball(x).mid()
    if not abs(middle) < 2**1000 or 0 < abs(middle) < fmpq(1, 2**1000):
        raise CannotTell
    return middle.fmpq()


def simplest_between(first: Number, second: Number) -> Number:
    """The rational with the least denominator in about this closed interval."""
    low, high = sorted((fmpq(rounded(first)), fmpq(rounded(second))))
    if high < 0:
        return -simplest_between(-high, -low)
    if low <= 0:
        return 0
    whole = int(low.ceil())
    if whole <= high:
        return whole
    return whole - 1 + 1 / fmpq(simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1)))


def _root(gap: Gap, start: Number, span: Span) -> Number:
    """Where the gap vanishes: exactly if it is linear or the root is simple, otherwise nearly. None if not found."""
    try:
        x = rounded(start)
        a, at_a = x, gap(x)
        for b in (x + 1, x - 1) if x.denominator == 1 else (x * fmpq(7, 8), x * fmpq(9, 8)):
            if (at_b := gap(b)) is not None and at_a is not None and sign(at_b - at_a):
                break
        for step in range(_SECANT_STEPS):
            if at_a is None or at_b is None or not sign(at_b - at_a):
                return None
            exact = b - numbers.divide(at_b * (b - a), at_b - at_a)
            x = rounded(exact)
            if step == 0 and (span.clamped(x) is not x or (type(exact) is Irrational and _is_root(gap, exact))):
                return exact
            at_x = gap(x)
            for _ in range(4):
                if at_x is None:
                    x = (x + 3 * b) * fmpq(1, 4)
                    at_x = gap(x)
            if at_x is not None and is_nought(at_x):
                return x
            if abs(x - b) * 2**40 <= abs(x) or (at_x is not None and abs(ball(at_x)) < 1e-14 * abs(ball(at_b))):
                return next((guess for guess in _guesses(x) if _is_root(gap, guess)), x)
            a, at_a, b, at_b = b, at_b, x, at_x
    except CannotTell:
        pass
    return None


def _is_root(gap: Gap, x: Number) -> bool:
    try:
        found = gap(x) if can_spell(x) else None
        return found is not None and not sign(found)
    except CannotTell:
        return False


def _guesses(x: fmpq) -> Iterator[Number]:
    """Simple numbers that agree with x to many digits."""

    def recognised(y: float) -> fmpq | None:
        simple = Fraction(y).limit_denominator(10_000)
        return (
            fmpq(simple.numerator, simple.denominator)
            if math.isclose(simple, y, rel_tol=1e-10, abs_tol=1e-12)
            else None
        )

    if abs(x) > 10**9:
        return
    near = float(x)
    if (plain := recognised(near)) is not None:
        yield plain
    elif square := recognised(near * near):
        yield sign(x) * numbers.sqrt(square)
    elif near > 0 and (logarithm := recognised(math.log(near))):
        yield numbers.exp(logarithm)
    elif near < 20 and (exponential := recognised(math.exp(near))):
        yield numbers.log(exponential)
