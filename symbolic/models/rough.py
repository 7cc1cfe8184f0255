"""Tiny models in floating point, for the hundreds of quick looks that a document needs. They prove and refute nothing.

An unknown function has a drawn value at each point where it is read, and a measure has three points.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from symbolic.models.inexact import FLOATS, Code, Walker
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.defining import unfolded
from symbolic.terms.inspection import ORDERS, as_app, as_lambda, is_relation, spine
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, Sort, final, is_function, is_law, is_measure, is_number
from symbolic.terms.tree import App, Bound, Call, Term, Var

NO_VALUE = (ArithmeticError, ValueError, TypeError)
_POINTS = (0.3125, 0.5625, 1.4375)
_FEW = (1.37, 2.11, 3.59)
_GRID = 2.0**22  # adding this and taking it away again leaves about nine decimals
_GAUSS = ((0.1127016653792583, 5 / 18), (0.5, 8 / 18), (0.8872983346207417, 5 / 18))
_FUEL, _LONGEST_RANGE, _AIMED = 3_000, 70, 3
_PATIENCE = 2_500  # how many values may be read while one sample is mended
type Cell = tuple[Any, ...]
"""The key of a variable, which is quicker to hash than the variable, and its arguments."""


class Beyond(Exception):
    """The term has something that only an exact model can give a value."""


def is_close(first: float, second: float) -> bool:
    return abs(first - second) <= 1e-9 * (abs(first) + abs(second)) + 1e-13


class Sample:
    """The values that have been read so far. Each `turn` draws from other intervals."""

    def __init__(self, turn: int, is_signed: Callable[[Var], bool]) -> None:
        self.random, self.turn, self.is_signed = Random(turn), turn, is_signed
        self.cells: dict[Cell, Any] = {}
        self.variables: dict[Cell, Var] = {}
        self.reads: list[Cell] = []
        self.bound: list[Any] = []
        self.fuel, self.patience = _FUEL, _PATIENCE

    def read(self, variable: Var, cell: Cell) -> Any:
        if (found := self.cells.get(cell)) is None:
            self.variables[cell] = variable
            found = self.cells[cell] = self._drawn(variable, final(variable.sort))
        self.reads.append(cell)
        self.patience -= 1
        return found

    def _drawn(self, variable: Var, sort: Sort) -> Any:
        random, style = self.random, self.turn % 4
        if sort is REAL and style == 2:  # so few values that two things are often equal
            return random.choice(_FEW)
        if sort is REAL:
            size = random.uniform(0.1, 0.9) if style == 0 else math.exp(random.uniform(-1 - style, 1 + style / 2))
            return -size if style % 2 and self.is_signed(variable) and random.random() < 0.5 else size
        if sort is INT:
            return float(
                random.choice((2, 3) if not is_function(variable.sort) else (1, 2, 2, 3)) + (self.turn % 8 == 6)
            )
        if is_measure(sort):
            weights = [random.uniform(0.2, 1) for _ in _POINTS]
            return tuple(weight / sum(weights) if is_law(sort) else weight for weight in weights)
        if sort is PROP or sort is OUTCOME:
            return random.random() < 0.6 if sort is PROP else random.randrange(len(_POINTS))
        raise Beyond

    def at(self, code: Code, point: Any) -> Any:
        """The value of a binder's body at a point."""
        self.fuel -= 1
        if self.fuel < 0:
            raise OverflowError
        self.bound.append(point)
        try:
            return code(self)
        finally:
            self.bound.pop()

    def points(self, sort: Sort) -> Sequence[Any]:
        """Where a quantifier looks: for a real number, wherever a function has been read."""
        if sort is REAL:
            read = (each for cell in self.cells for each in cell[1:] if type(each) is float and not each.is_integer())
            return list(dict.fromkeys((*read, *_POINTS)))[:8]
        return (0.0, 1.0, 2.0, 3.0, 4.0, 5.0) if sort is INT else range(len(_POINTS))


class _Rough(Walker):
    operations = FLOATS | {
        ops.EQ: lambda a, b: is_close(a, b) if type(a) is float else a == b,
        ops.LE: lambda a, b: a <= b or is_close(a, b),
        ops.GE: lambda a, b: a >= b or is_close(a, b),
        ops.LT: lambda a, b: a < b and not is_close(a, b),
        ops.GT: lambda a, b: a > b and not is_close(a, b),
        ops.FLOOR: lambda x: float(math.floor(x + 1e-12)),
        ops.MIXTURE: lambda p, q: tuple((a + b) / 2 for a, b in zip(p, q, strict=True)),
        ops.ABSOLUTELY_CONTINUOUS: lambda _p, _q: True,
    }

    def unknown(self, term: Term) -> Code:
        if isinstance(term, Bound):
            return lambda sample: sample.bound[-1 - term.index]
        if isinstance(term, Var | Call):
            head, arguments = spine(term)
            if not isinstance(head, Var) or is_function(term.sort):
                raise Beyond
            codes, alone = [self._argument(argument) for argument in arguments], (head.key,)
            if not codes:
                return lambda sample: sample.read(head, alone)
            return lambda sample: sample.read(head, (head.key, *[code(sample) for code in codes]))
        if not isinstance(term, App):
            raise Beyond
        return self._total(term) or self._of_measures(term)

    def _argument(self, term: Term) -> Code:
        """Rounded, so that two ways to work out one number name one cell."""
        code = self.compiled(term)
        return (lambda sample: (code(sample) + _GRID) - _GRID) if term.sort is REAL else code

    def _body(self, binder: Term) -> Code:
        return self.compiled(as_lambda(binder).body)

    def _total(self, term: App) -> Code | None:
        op = term.op
        if op in (ops.FORALL, ops.EXISTS, ops.ALMOST_EVERYWHERE):
            body, sort, each = (
                self._body(term.args[-1]),
                as_lambda(term.args[-1]).domain,
                any if op is ops.EXISTS else all,
            )
            if op is ops.EXISTS and sort is REAL:
                raise Beyond
            return lambda sample: each(sample.at(body, point) for point in sample.points(sort))
        if op in (ops.SUM, ops.PRODUCT, ops.ARGMAX):
            low, high, body = self.compiled(term.args[0]), self.compiled(term.args[1]), self._body(term.args[2])
            if op is ops.ARGMAX:
                return lambda sample: max(_between(low(sample), high(sample)), key=lambda index: sample.at(body, index))
            total = math.fsum if op is ops.SUM else math.prod
            return lambda sample: float(total(sample.at(body, index) for index in _between(low(sample), high(sample))))
        if op not in _IMPROPER and op is not definitions.INTEGRAL_BETWEEN:
            return None
        if not any(is_function(variable.sort) for variable in term.args[-1].free):
            raise Beyond  # a rule of three points says nothing of an explicit integral
        ends, body = [self.compiled(end) for end in term.args[:-1]], self._body(term.args[-1])
        if op in _IMPROPER:
            return lambda sample: sum(sample.at(body, ends[0](sample) + step) for step in _IMPROPER[op])
        return lambda sample: _gauss(sample, body, ends[0](sample), ends[1](sample))

    def _of_measures(self, term: App) -> Code:
        if term.op is ops.INTEGRABLE:
            return lambda _: True
        if term.op is ops.INTEGRAL:
            is_flat = is_app(term.args[0], ops.LEBESGUE) and any(is_function(v.sort) for v in term.args[1].free)
            weights = (lambda _: (1.0, 1.0, 1.0)) if is_flat else self.compiled(term.args[0])
            body, points = self._body(term.args[1]), _support(term.args[0])
            return lambda sample: sum(
                w * sample.at(body, point) for w, point in zip(weights(sample), points, strict=True)
            )
        if term.op is ops.LIKELIHOOD_RATIO:
            (first, second, point), points = map(self.compiled, term.args), _support(term.args[0])
            return lambda sample: first(sample)[place := points.index(point(sample))] / second(sample)[place]
        if term.op.definition is None or term.op in (
            definitions.INDEPENDENT,
            definitions.MUTUALLY_INDEPENDENT,
            definitions.SUBGAUSSIAN,
        ):
            raise Beyond
        return self.compiled(unfolded(term))


_IMPROPER = {definitions.SERIES: (0.0, 1.0, 2.0, 3.0), definitions.INTEGRAL_ABOVE: _POINTS}
_IMPROPER |= {definitions.INTEGRAL_BELOW: tuple(-point for point in _POINTS)}
_WALKER = _Rough()


def _support(measure: Term) -> Sequence[Any]:
    return _POINTS if measure.sort.parts[0] is REAL else range(len(_POINTS))


def _between(low: float, high: float) -> list[float]:
    if high - low > _LONGEST_RANGE:
        raise OverflowError
    return [float(index) for index in range(int(low), int(high) + 1)]


def _gauss(sample: Sample, body: Code, low: float, high: float) -> float:
    return (high - low) * sum(weight * sample.at(body, low + (high - low) * node) for node, weight in _GAUSS)


@memo
def is_within_reach(term: Term) -> bool:
    try:
        _WALKER.compiled(erased(term))
    except Beyond:
        return False
    return all(final(v.sort) in (REAL, INT, PROP, OUTCOME) or is_measure(final(v.sort)) for v in term.free)


def value(term: Term, sample: Sample) -> Any:
    """None if it has none."""
    sample.fuel, sample.reads = _FUEL, []
    try:
        found = _WALKER.compiled(erased(term))(sample)
    except NO_VALUE:
        return None
    return None if type(found) is float and not math.isfinite(found) else found


def _mend(term: Term, sample: Sample) -> None:
    """Change some cells so that a hypothesis holds, if that is easy."""
    if is_app(term, ops.FORALL, ops.ALMOST_EVERYWHERE):
        binder = as_lambda(term.args[-1])
        for point in sample.points(binder.domain):
            sample.at(lambda _: _mend(binder.body, sample), point)
    elif is_app(term, ops.AND):
        for part in term.args:
            _mend(part, sample)
    elif is_app(term, ops.IMPLIES):
        if _WALKER.compiled(term.args[0])(sample):
            _mend(term.args[1], sample)
    else:
        sample.reads, holds = [], _WALKER.compiled(term)
        with suppress(*NO_VALUE):
            if holds(sample):
                return
        if is_app(term, ops.EQ) and _assigned(term, holds, sample):
            return
        cells = [cell for cell in dict.fromkeys(sample.reads) if not is_measure(final(sample.variables[cell].sort))]
        if sample.patience < 0:
            raise OverflowError
        if cells and (sample.turn % 2 or sample.random.random() < 0.2):
            sample.random.shuffle(cells)
        any(_moved(term, holds, cell, sample) for cell in cells[:4])


def _assigned(equation: App, holds: Code, sample: Sample) -> bool:
    """If one side is a member of a real sequence or a value of a function, give it the value of the other."""
    for own, other in (equation.args, equation.args[::-1]):
        if isinstance(own, Call) and own.sort is REAL:
            reads = sample.reads
            sample.reads = []
            wanted, _ = _WALKER.compiled(other)(sample), _WALKER.compiled(own)(sample)
            cell, sample.reads = sample.reads[-1], reads
            if wanted > 0 or sample.is_signed(sample.variables[cell]):
                sample.cells[cell] = wanted
                return bool(holds(sample))
    return False


def _moved(term: Term, holds: Code, cell: Cell, sample: Sample) -> bool:
    before = sample.cells[cell]
    for candidate in _candidates(term, cell, sample):
        if type(candidate) is float and candidate <= 0 and not sample.is_signed(sample.variables[cell]):
            continue
        sample.cells[cell] = candidate
        with suppress(*NO_VALUE):
            if holds(sample):
                return True
    sample.cells[cell] = before
    return False


def _candidates(term: Term, cell: Cell, sample: Sample) -> Iterator[Any]:
    start, variable = sample.cells[cell], sample.variables[cell]
    if not is_number(final(variable.sort)):
        yield not start if type(start) is bool else start
    elif final(variable.sort) is INT:
        yield from (start + 1, start - 1, start + 2, 1.0, 0.0, 6.0, 10.0, 20.0, 64.0)
    elif is_relation(term) and term.op is not ops.NE:
        root = _root(_WALKER.compiled(term.args[0] - term.args[1]), cell, sample)
        if root is not None:
            share = sample.random.uniform(0.05, 0.9)
            yield from (root * share, root / share, root + share, root - share) if term.op in ORDERS else (root,)
        yield from (start * 10, start / 10, start * 1000, start / 1000, -start) if term.op in ORDERS else ()


def _root(difference: Code, cell: Cell, sample: Sample) -> float | None:
    """By the secant method."""
    here, there = sample.cells[cell], 1.1 * sample.cells[cell] + 0.01
    with suppress(*NO_VALUE):
        height = difference(sample)
        for _ in range(9):
            sample.cells[cell] = there
            if abs(new := difference(sample)) < 1e-13:
                break
            here, there, height = there, there - new * (there - here) / (new - height), new
        return float(there)
    return None


@dataclass(frozen=True)
class Look:
    """How a claim fared in some models of its hypotheses."""

    held: tuple[Sample, ...] = ()
    failed: tuple[Sample, ...] = ()

    @property
    def passes(self) -> bool:
        return bool(self.held) and not self.failed


def look(
    claim: Term, hypotheses: Sequence[Term], is_signed: Callable[[Var], bool], *, turns: int = 12, enough: int = 1
) -> Look | None:
    """Stops after `enough` failures. None if the claim is beyond such models; a hypothesis that is, is ignored.

    >>> from symbolic.terms.build import log, reals
    >>> x, y = reals("x y")
    >>> [look(log(x * y) <= log(x), given, lambda _: False).passes for given in ([y < 1], [])]
    [True, False]
    """
    if not is_within_reach(claim):
        return None
    conditions = [erased(each) for each in hypotheses if is_within_reach(each)]
    held, failed = list[Sample](), list[Sample]()
    for turn in range(turns):
        sample = Sample(turn, is_signed)
        outcome = value(claim, sample)
        if conditions:
            outcome = value(claim, sample) if meets(conditions, sample) else None
        if outcome is not None:
            (held if outcome else failed).append(sample)
        is_identity = is_app(claim, ops.EQ) and len(held) >= 4 and not failed
        if len(failed) >= enough or is_identity or (turn >= 3 and not held and not failed):
            break
    if held and not failed and is_app(claim, *ORDERS):
        aimed = (Sample(turn, is_signed) for turn in range(_AIMED))
        failed += islice((each for each in aimed if meets([_clearly_broken(claim), *conditions], each)), enough)
    return Look(tuple(held), tuple(failed))


def _clearly_broken(inequality: Term) -> Term:
    """Chance seldom breaks a loose bound, so the last samples are steered towards this."""
    left, right = as_app(erased(inequality)).args
    return left > right if is_app(inequality, ops.LE, ops.LT) else left < right


def meets(conditions: Sequence[Term], sample: Sample) -> bool:
    """Whether the sample, once mended, is a model of some erased terms."""
    sample.patience = _PATIENCE
    for _ in range(4):
        broken = [each for each in conditions if not value(each, sample)]
        if not broken:
            return True
        for each in broken:
            if sample.patience < 0:
                return False
            sample.fuel = _FUEL
            with suppress(*NO_VALUE):
                _mend(each, sample)
    return False
