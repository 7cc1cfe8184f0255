"""The search for counterexamples.

Models are drawn, plain numbers first and extreme ones later, and mended until they meet the hypotheses. Those that
come nearest to breaking the claim are pushed further. A model that does break it is shrunk, then described.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from flint import ctx, fmpq

from symbolic.numeric import numbers
from symbolic.numeric.cells import Path, Style
from symbolic.numeric.doubt import CannotTell
from symbolic.numeric.model import Code, Model
from symbolic.numeric.numbers import HALF, Irrational, Number
from symbolic.numeric.problems import Problem, Reading, Truth
from symbolic.numeric.solving import rounded, satisfy, simplest_between
from symbolic.numeric.spelling import can_spell, side_by_side
from symbolic.numeric.witness import in_context, witness
from symbolic.terms import ops
from symbolic.terms.tree import Term

BITS = 96
_FAULTS = (Truth.FALSE, Truth.UNDEFINED)
_SIMPLEST = (0, 1, 2, -1, HALF, 3, 4, fmpq(1, 4), -2, -HALF, fmpq(1, 3), fmpq(3, 4), 5, 10)


@dataclass(frozen=True)
class Counterexample:
    """A model, confirmed exactly, in which every hypothesis holds and the claim is false or has no value."""

    witness: Mapping[str, str]  # as a person would give it: {"K": "2", "policy": "always arm 2"}
    sides: tuple[str, str] | None = None  # what the two sides of a relation are worth there
    undefined: Term | None = None  # the term that has no value, if that is the fault


@dataclass(frozen=True)
class Findings:
    counterexample: Counterexample | None = None
    cases: int = 0  # how many models were confirmed to meet every hypothesis
    held: int = 0  # in how many of those the claim was found true, exactly or to 25 digits


@dataclass(frozen=True)
class Effort:
    """How far a search goes. A unit of fuel is a few microseconds."""

    models: int
    fuel: int
    fuel_per_model: int
    descents: int = 0


QUICK, THOROUGH = Effort(16, 900, 450), Effort(1200, 90_000, 40_000, descents=10)


def search(claim: Term, hypotheses: Sequence[Term], *, seconds: float, thorough: bool) -> Findings:
    """Look for a counterexample. The first look is cheap enough to take before every proof.

    >>> from symbolic.terms.build import exp, reals
    >>> (x,) = reals("x")
    >>> search(exp(x) > 1 + x, [], seconds=10, thorough=False).counterexample
    Counterexample(witness={'x': '0'}, sides=('1', '1'), undefined=None)
    """
    return Search(Problem(claim, hypotheses), Random(int(thorough)), seconds).run(THOROUGH if thorough else QUICK)


def style_of(turn: int, random: Random, odd_laws: bool) -> Style:
    """Plain numbers come first."""
    reach = 0 if turn < 10 else random.choice((0, 1, 1, 2) if turn < 60 else (0, 1, 1, 2, 2, 3))
    return Style(reach, random.choice((0, 0.15, 0.3, 0.6)), odd_laws and turn >= 60 and turn % 4 == 0)


class Search:
    def __init__(self, problem: Problem, random: Random, seconds: float) -> None:
        self.problem, self.random = problem, random
        self.deadline = time.monotonic() + seconds
        self.fuel = self.fuel_per_model = self.cases = self.held = 0
        self.nearest: list[tuple[float, Model]] = []

    def run(self, effort: Effort) -> Findings:
        self.fuel, self.fuel_per_model = effort.fuel, effort.fuel_per_model
        with ctx.workprec(BITS):
            found = self._sample(effort.models if self.problem.variables else 1, bool(effort.descents))
            if found is None and self.nearest:
                self.fuel = effort.fuel
                found = self._descend_from_nearest(effort.descents)
            if found is None:
                return Findings(None, self.cases, self.held)
            self.fuel, self.fuel_per_model = THOROUGH.fuel // 5, THOROUGH.fuel_per_model
            model, reading = found
            if reading.truth is Truth.FALSE:
                model, reading = self._undefined() or found
            self.fuel = THOROUGH.fuel // 3
            return Findings(self.counterexample(model, reading.truth), self.cases, self.held)

    def _is_over(self) -> bool:
        return self.fuel <= 0 or time.monotonic() > self.deadline

    def _tried(
        self, model: Model, attempts: int, fixed: Sequence[Path] = (), aims: Sequence[Code] = (), exactly: bool = False
    ) -> Reading | None:
        """The claim in a model, once that has been mended to meet the hypotheses. None if it could not be."""
        model.fuel = allowance = min(self.fuel_per_model, max(self.fuel, self.fuel_per_model // 4))
        try:
            if aims:
                satisfy(model, [*self.problem.conditions, *aims], attempts)
            if not satisfy(model, self.problem.conditions, attempts, fixed):
                return None
            return self.problem.read(model, exactly)
        finally:
            self.fuel -= allowance - model.fuel + 10

    def _models(self, number: int, odd_laws: bool) -> Iterator[tuple[int, Model]]:
        for turn in range(number):
            if turn and self._is_over():
                return
            yield turn, self.problem.model(self.random, style_of(turn, self.random, odd_laws), 0)

    def _sample(self, number: int, thorough: bool) -> tuple[Model, Reading] | None:
        problem, random = self.problem, self.random
        attempts = 4 + 3 * len(problem.conditions) if not thorough else 12 + 4 * len(problem.conditions)
        targets = problem.edges + problem.hazards if thorough else []
        most = self.fuel_per_model
        for turn, model in self._models(number, thorough):
            # Few models may be large, or one long sum would take the fuel of all the rest.
            self.fuel_per_model = most if not thorough or turn % 16 == 15 or not problem.variables else most // 10
            aims = random.sample(targets, min(len(targets), random.randint(1, 2))) if turn % 5 == 4 else []
            reading = self._tried(model, attempts, aims=aims, exactly=thorough and turn % 4 == 0)
            if reading is None:
                continue
            self.cases += 1
            self.held += reading.truth in (Truth.TRUE, Truth.CLOSE)
            if reading.truth in _FAULTS:
                return model, reading
            if thorough and (margin := self._margin(reading)) is not None:
                self.nearest.append((margin, model))
        self.fuel_per_model = most
        return None

    def _undefined(self) -> tuple[Model, Reading] | None:
        """A claim that is false here and has no value there is reported for the graver fault."""
        hazards = self.problem.hazards
        self.fuel_per_model = 1000
        for turn, model in self._models(0 if self.problem.is_dear else 12 + 8 * len(hazards), odd_laws=False):
            aims = [hazards[turn // 2 % len(hazards)]] if hazards and turn % 2 else []
            reading = self._tried(model, 4 + 2 * len(self.problem.conditions), aims=aims)
            if reading is not None and reading.truth is Truth.UNDEFINED:
                return model, reading
        return None

    # Descent

    def _margin(self, reading: Reading | None, relative: bool = True) -> float | None:
        """The logarithm of the room by which an inequality holds."""
        relation = self.problem.relation
        if (
            reading is None
            or reading.truth is not Truth.TRUE
            or not reading.sides
            or relation is None
            or relation.op is ops.EQ
        ):
            return None
        left, right = map(numbers.ball, reading.sides)
        room = abs(left - right) / (abs(left) + abs(right) if relative else 1)
        margin = float(room.log()) if room > 0 else math.nan
        return margin if math.isfinite(margin) else None

    def _descend_from_nearest(self, descents: int) -> tuple[Model, Reading] | None:
        ranked = [model for _, model in sorted(self.nearest, key=lambda entry: entry[0])]
        self.fuel_per_model //= 4
        for turn in range(descents):
            # The very nearest often crowd round one point of equality, so the starts are spread over the ranks.
            start = ranked[int(len(ranked) * (turn / descents) ** 3)]
            found = self._descend(start, relative=turn % 3 != 2, reserve=self.fuel - self.fuel // (descents - turn))
            if found is not None:
                return found
        return None

    def _descend(self, model: Model, relative: bool, reserve: int) -> tuple[Model, Reading] | None:
        best, random = self._margin(self._tried(model, 0), relative), self.random
        paths = [path for path in model.values if not model.spans[path].is_choice]
        move: dict[Path, tuple[str, Number]] = {}
        for _ in range(250):
            if best is None or not paths or self.fuel < reserve or self._is_over():
                break
            if not move:
                step = random.choice((-1, 1)) * fmpq(2) ** random.randint(-7, 1)
                kind = random.choice(("scale", "scale", "shift"))
                moved = random.sample(paths, min(len(paths), random.choice((1, 1, 2, 3))))
                move = {
                    path: (kind, step * (1 if n == 0 else random.choice((1, 1, 1, -1, 2))))
                    for n, path in enumerate(moved)
                }
            before = dict(model.values)
            try:
                for path, (kind, step) in move.items():
                    model.write(path, _moved(model, path, kind, step))
                reading = self._tried(model, 3, fixed=list(move))
            except CannotTell:
                reading = None
            if reading is not None and reading.truth in _FAULTS:
                return model, reading
            margin = self._margin(reading, relative)
            if margin is not None and margin < best:
                best, move = margin, {path: (kind, 2 * step) for path, (kind, step) in move.items()}
            else:
                model.restore(before)
                move = {}
        return None

    # Shrinking

    def counterexample(self, model: Model, truth: Truth) -> Counterexample | None:
        """The model made as simple as it can be while the claim has the same fault."""
        self.fuel_per_model, self.deadline = THOROUGH.fuel_per_model, max(self.deadline, time.monotonic() + 0.2)
        for _ in range(3):
            before = _complexity(model)
            for path in list(model.values):
                self._simplify(model, path, truth)
            if _complexity(model) == before:
                break
        return confirmed(self.problem, model)

    def _simplify(self, model: Model, path: Path, truth: Truth) -> None:
        for candidate in _simpler(model, path):
            if self._is_over():
                return
            before = dict(model.values)
            model.write(path, candidate)
            reading = self._tried(model, 3, fixed=[path])
            simpler = sum(_size(model.values[p]) - _size(value) for p, value in before.items()) < 0
            if (
                reading is not None
                and reading.truth is truth
                and (simpler or (model.values[path] == candidate and model.spans[path].is_choice))
            ):
                return
            model.restore(before)


def confirmed(problem: Problem, found: Model) -> Counterexample | None:
    """Evaluate everything afresh from the cells alone, so that nothing the search did can have a say."""
    model = problem.model(found.random, found.style, 20 * THOROUGH.fuel_per_model)
    model.values, model.spans, read = dict(found.values), dict(found.spans), []
    for condition in problem.conditions:
        if not satisfy(model, [condition], 0):
            return None
        read += model.reads
    reading = problem.read(model)
    if reading.truth not in _FAULTS:
        return None
    undefined = None if reading.undefined is None else in_context(problem.claim, reading.undefined)
    sides = reading.sides and side_by_side(*reading.sides)
    return Counterexample(witness(problem, model, read + model.reads), sides, undefined)


def _moved(model: Model, path: Path, kind: str, step: Number) -> Number:
    start, likely = rounded(model.values[path]), model.span_to_try(path)
    if abs(step) > 2**200:
        raise CannotTell
    change = step if kind == "shift" or start == 0 else start * (step if step > 0 else step / (1 - step))
    target = simplest_between(start + change * fmpq(7, 8), start + change)
    if likely.whole:
        target = numbers.floor(target) if change < 0 else -numbers.floor(-target)
    for end, is_open, side in ((likely.low, likely.open_low, 1), (likely.high, likely.open_high, -1)):
        if end is not None and side * (target - end) <= 0:
            target = (
                simplest_between((7 * end + start) * fmpq(1, 8), (3 * end + start) * fmpq(1, 4)) if is_open else end
            )
    if not can_spell(target):
        raise CannotTell
    return target


def _size(x: Number) -> float:
    if type(x) is Irrational:
        return 8 + sum(map(_size, x.parts))
    return math.log2(abs(int(x.numerator)) + 1) + math.log2(int(x.denominator)) + (x < 0) / 2


def _complexity(model: Model) -> float:
    return sum(map(_size, model.values.values()))


def _simpler(model: Model, path: Path) -> Iterator[Number]:
    """Values for a cell that are simpler than the one it has, the simplest first."""
    x, span, likely = model.values[path], model.spans[path], model.span_to_try(path)
    if span.is_choice:
        yield from range(min(x, 6))
        return
    candidates = list(_SIMPLEST)
    try:
        near = fmpq(rounded(x))
    except CannotTell:
        return
    if near:
        scale = fmpq(10) ** round(math.log10(abs(int(near.p))) - math.log10(int(near.q)))
        candidates += [numbers.sign(near) * factor * scale for factor in (fmpq(1, 10), 1, 10)]
    for bits in (1, 2, 4, 7, 10, 14, 20):
        candidates += [simplest_between(near * (1 - HALF**bits), near * (1 + HALF**bits))]
    for candidate in sorted(dict.fromkeys(candidates), key=_size):
        fits = (likely if len(path) == 1 else span).clamped(candidate) is candidate
        if fits and _size(candidate) < _size(x) and (candidate.denominator == 1 or not span.whole):
            yield int(candidate.numerator) if candidate.denominator == 1 else candidate
