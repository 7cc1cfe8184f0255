"""The search for counterexamples.

Models are drawn, plain numbers first and extreme ones later, and mended until they meet the hypotheses. Those that
come nearest to breaking the claim are pushed further. A model that does break it is shrunk, then described.
"""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from random import Random

from flint import ctx, fmpq

from symbolic.numeric import numbers
from symbolic.numeric.cells import Path, Style
from symbolic.numeric.doubt import CannotTell
from symbolic.numeric.evaluate import compiled
from symbolic.numeric.model import Code, Model
from symbolic.numeric.numbers import Number
from symbolic.numeric.problems import FAULTS, Problem, Reading, Truth, is_dear
from symbolic.numeric.shrinking import complexity, simpler
from symbolic.numeric.solving import onto_edge, rounded, satisfy, simplest_between
from symbolic.numeric.spelling import can_spell, side_by_side
from symbolic.numeric.witness import in_context, witness
from symbolic.terms.tree import Term

BITS = 96
_SECONDS_TO_SHRINK, _SECONDS_A_TERM = 0.2, 1e-5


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


QUICK, THOROUGH = Effort(16, 1500, 1200), Effort(1200, 120_000, 40_000, descents=10)
LAST_LOOKS = range(1, 6)
"""The seeds of further thorough searches, for a claim that would otherwise stay open."""


def search(claim: Term, hypotheses: Sequence[Term], *, seconds: float, thorough: bool, seed: int = 0) -> Findings:
    """Look for a counterexample. The first look is cheap enough to take before every proof.

    >>> from symbolic.terms.build import exp, reals
    >>> (x,) = reals("x")
    >>> search(exp(x) > 1 + x, [], seconds=10, thorough=False).counterexample
    Counterexample(witness={'x': '0'}, sides=('1', '1'), undefined=None)
    """
    random = Random(10 * seed + thorough)
    return Search(Problem(claim, hypotheses), random, seconds).run(THOROUGH if thorough else QUICK)


def survives(claim: Term, hypotheses: Sequence[Term], *, seconds: float) -> bool:
    """Whether a claim held in some models of the hypotheses, and failed in none, in a search of a few milliseconds."""
    return Search(Problem(claim, hypotheses), Random(2), seconds).survives()


def shares_kept(claim: Term, hypotheses: Sequence[Term], conditions: Sequence[Term], *, seconds: float) -> list[float]:
    """For each condition, the share of drawn models that meet it; or 0 if the claim fails in one of those."""
    return Search(Problem(claim, hypotheses), Random(3), seconds).shares_kept(conditions) if conditions else []


class Size(IntEnum):
    """How large a model with measures or sequences is. The work on it can grow exponentially with its counts."""

    LEAST = 0
    SMALL = 1
    GENERAL = 2  # small, but with no special structure: a false equation fails in almost any such model
    LARGER = 3


def style_of(turn: int, random: Random, odd_laws: bool, size: Size | None) -> Style:
    """Plain numbers come first."""
    reach = 0 if turn < 10 else random.choice((0, 1, 1, 2) if turn < 60 else (0, 1, 1, 2, 2, 3))
    if size is Size.GENERAL:
        return Style(min(reach, 1), random.choice((0, 0, 0.8)), 0, 1, is_general=True)
    largest_count = (
        None
        if size is None
        else 0
        if size is Size.LEAST
        else 1
        if size is Size.SMALL
        else random.choice((2, 2, 2, 3, 3, 8))
    )
    edges = 1 if turn == 1 else random.choice((0, 0.15, 0.3, 0.6) if size is None else (0, 0.2, 0.5, 0.9))
    return Style(
        reach,
        edges,
        random.choice((0, 0, 0.3, 0.6)),
        largest_count,
        odd_laws=odd_laws and turn >= 20 and random.random() < 0.25,
    )


class Search:
    def __init__(self, problem: Problem, random: Random, seconds: float) -> None:
        self.problem, self.random = problem, random
        self.deadline = time.monotonic() + seconds
        self.fuel = self.fuel_per_model = self.cases = self.held = 0
        self.nearest: list[tuple[float, Model, dict[Path, Number]]] = []

    def run(self, effort: Effort) -> Findings:
        with ctx.workprec(BITS):
            model = self._fault(effort)
            return Findings(None if model is None else confirmed(self.problem, model), self.cases, self.held)

    def survives(self) -> bool:
        self.fuel = self.fuel_per_model = 5 * QUICK.fuel * (4 if self.problem.is_dear else 1)
        with ctx.workprec(BITS):
            return self._sample(80, thorough=True) is None and self.held > 0

    def first_case(self) -> Findings:
        """Go on only until the claim has held once, or failed."""
        self.fuel, self.fuel_per_model = 2 * THOROUGH.fuel, 4 * THOROUGH.fuel_per_model
        with ctx.workprec(BITS):
            found = self._sample(200, thorough=True, enough=1)
            return Findings(None if found is None else self.explained(found[0], found[1].truth), self.cases, self.held)

    def shares_kept(self, conditions: Sequence[Term]) -> list[float]:
        self.fuel = self.fuel_per_model = 3 * QUICK.fuel * (4 if self.problem.is_dear else 1)
        kept: list[list[bool]] = [[] for _ in conditions]
        with ctx.workprec(BITS):
            for _, model in self._models(30, odd_laws=False):
                if (reading := self._tried(model, 4 + 3 * len(self.problem.conditions))) is not None:
                    self.cases += 1
                    for faults, condition in zip(kept, conditions, strict=True):
                        faults += [reading.truth in FAULTS] * satisfy(model, [compiled(condition)], 0)
        return [0 if any(faults) else len(faults) / max(self.cases, 1) for faults in kept]

    def explained(self, model: Model, truth: Truth) -> Counterexample | None:
        """The counterexample that a model with a fault shrinks to."""
        self._shrink(model, truth)
        return confirmed(self.problem, model)

    def _fault(self, effort: Effort) -> Model | None:
        """A simple model in which the claim is false or has no value."""
        found = self._from_numbers_alone(effort)
        # One model of a bandit costs as much as a hundred of numbers.
        scale = 5 if effort.descents and self.problem.is_dear else 1
        self.fuel, self.fuel_per_model = scale * effort.fuel, scale * effort.fuel_per_model
        found = found or self._sample(effort.models if self.problem.variables else 1, bool(effort.descents))
        if found is None and self.nearest:
            self.fuel = effort.fuel
            found = self._descend_from_nearest(effort.descents) or self._lengthen_sums(effort)
        if found is None:
            return None
        self.deadline = max(self.deadline, time.monotonic() + _SECONDS_TO_SHRINK)
        model, reading = found
        if reading.truth is Truth.FALSE:
            self.fuel = THOROUGH.fuel // 5
            model, reading = self._undefined() or found
        self._shrink(model, reading.truth)
        return model

    def _from_numbers_alone(self, effort: Effort) -> tuple[Model, Reading] | None:
        """Break a claim about numbers with no thought of measures, then find measures that fit those numbers."""
        problem = self.problem
        if not problem.is_dear or is_dear(problem.claim):
            return None
        plain = Problem(
            problem.claim, [h for h in problem.hypotheses + problem.premises if not is_dear(h)], problem.junk
        )
        seed = Search(plain, self.random, self.deadline - time.monotonic())._fault(effort)
        if seed is None:
            return None
        self.fuel, self.fuel_per_model = 3 * THOROUGH.fuel, THOROUGH.fuel_per_model
        for _, model in self._models(60, odd_laws=False):
            model.values, model.spans = dict(seed.values), dict(seed.spans)
            reading = self._tried(model, 4 * len(problem.conditions), fixed=list(seed.values))
            if reading is not None and reading.truth in FAULTS:
                self.cases += 1
                return model, reading
        return None

    def _is_over(self) -> bool:
        return self.fuel <= 0 or time.monotonic() > self.deadline

    def _tried(
        self, model: Model, attempts: int, fixed: Sequence[Path] = (), aims: Sequence[Code] = (), exactly: bool = False
    ) -> Reading | None:
        """The claim in a model, once that has been mended to meet the hypotheses. None if it could not be."""
        allowance = min(self.fuel_per_model, max(self.fuel, self.fuel_per_model // 4))
        model.refuel(allowance)
        try:
            if aims:
                satisfy(model, [*self.problem.conditions, *aims], attempts)
            if not satisfy(model, self.problem.conditions, attempts, fixed):
                return None
            return self.problem.read(model, exactly)
        finally:
            self.fuel -= allowance - model.left() + 10

    def _models(self, number: int, odd_laws: bool) -> Iterator[tuple[int, Model]]:
        random, spent = self.random, dict.fromkeys(Size, 0)
        met: dict[Size | None, list[Model]] = defaultdict(list)
        for turn in range(number):
            if turn and self._is_over():
                return
            # Each size gets the same fuel, so small models are many.
            size = min(spent, key=spent.__getitem__) if self.problem.keeps_counts_small else None
            style, fuel, cases = style_of(turn, random, odd_laws, size), self.fuel, self.cases
            if met[size] and random.random() < 0.5:
                # What confirmed its hypotheses is remembered, as far as the cells that change leave it alone.
                model = random.choice(met[size])
                model.style = replace(style, odd_laws=model.style.odd_laws)
                paths = [path for path in model.values if len(path) > 1 or not model.spans[path].whole]
                for path in random.sample(paths, random.randint(min(len(paths), 1), (len(paths) + 1) // 2)):
                    model.write(path, model.fresh(path))
            else:
                model = self.problem.model(random, style, 0)
            yield turn, model
            if size is not None:
                spent[size] += fuel - self.fuel
                met[size] += [model] * (self.cases > cases)

    def _sample(self, number: int, thorough: bool, enough: float = math.inf) -> tuple[Model, Reading] | None:
        problem, random = self.problem, self.random
        attempts = 4 + 3 * len(problem.conditions) if not thorough else 12 + 4 * len(problem.conditions)
        targets = problem.edges + problem.hazards if thorough else []
        most = self.fuel_per_model
        for turn, model in self._models(number, thorough):
            # Few models may be large, or one long sum would take the fuel of all the rest.
            is_large = turn < 2 or (problem.is_dear and model.style.largest_count != 0) or turn % 16 == 15
            self.fuel_per_model = (
                most if not thorough else min(most, THOROUGH.fuel_per_model) if is_large else most // 10
            )
            aims = random.sample(targets, min(len(targets), random.randint(1, 2))) if turn % 5 == 4 else []
            reading = self._tried(model, attempts, aims=aims, exactly=thorough and turn % 4 == 0)
            if thorough and turn % 3 == 2 and reading is not None and reading.truth is Truth.TRUE and onto_edge(model):
                reading = self._tried(model, attempts)
            if reading is None:
                continue
            self.cases += 1
            self.held += reading.truth in (Truth.TRUE, Truth.CLOSE)
            if reading.truth in FAULTS:
                return model, reading
            if self.held >= enough:
                break
            if thorough and (margin := self.problem.margin(reading)) is not None:
                self.nearest.append((margin, model, dict(model.values)))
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

    def _descend_from_nearest(self, descents: int) -> tuple[Model, Reading] | None:
        ranked = sorted(self.nearest, key=lambda entry: entry[0])
        self.fuel_per_model //= 4
        for turn in range(descents):
            # The very nearest often crowd round one point of equality, so the starts are spread over the ranks.
            _, start, values = ranked[int(len(ranked) * (turn / descents) ** 3)]
            start.restore(values)
            found = self._descend(start, relative=turn % 3 != 2, reserve=self.fuel - self.fuel // (descents - turn))
            if found is not None:
                return found
        return None

    def _lengthen_sums(self, effort: Effort) -> tuple[Model, Reading] | None:
        """A slowly growing sum passes a bound only after more terms than a drawn model is allowed."""
        _, model, values = min(self.nearest, key=lambda entry: entry[0])
        for variable in self.problem.ends_of_sums:
            model.restore(values)
            best, path = math.inf, (variable.key,)
            for length in (effort.fuel // 400, effort.fuel // 40, effort.fuel // 4):
                if path not in values or time.monotonic() + length * _SECONDS_A_TERM > self.deadline:
                    break
                self.fuel = self.fuel_per_model = 30 * length
                model.write(path, length)
                reading = self._tried(model, 2, fixed=[path])
                if reading is not None and reading.truth in FAULTS:
                    return model, reading
                margin = self.problem.margin(reading)
                if margin is None or margin > best - 0.1:
                    break
                best = margin
        return None

    def _descend(self, model: Model, relative: bool, reserve: int) -> tuple[Model, Reading] | None:
        best, random = self.problem.margin(self._tried(model, 0), relative), self.random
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
            if reading is not None and reading.truth in FAULTS:
                return model, reading
            margin = self.problem.margin(reading, relative)
            if margin is not None and margin < best:
                best, move = margin, {path: (kind, 2 * step) for path, (kind, step) in move.items()}
            else:
                model.restore(before)
                move = {}
        return None

    # Shrinking

    def _shrink(self, model: Model, truth: Truth) -> None:
        """Make the model as simple as it can be while the claim has the same fault."""
        self.fuel, self.fuel_per_model = THOROUGH.fuel // 3, THOROUGH.fuel_per_model
        for _ in range(8):
            if not sum(self._simplify(model, path, truth) for path in sorted(model.values, key=len)):
                break

    def _simplify(self, model: Model, path: Path, truth: Truth) -> bool:
        for candidate in simpler(model, path):
            if self._is_over():
                break
            before = dict(model.values)
            model.write(path, candidate)
            reading = self._tried(model, 3, fixed=[path])
            gain = sum(complexity(value) - complexity(model.values[p]) for p, value in before.items())
            if reading is not None and reading.truth is truth and (gain > 0 or model.spans[path].is_choice):
                return True
            model.restore(before)
        return False


def confirmed(problem: Problem, found: Model) -> Counterexample | None:
    """Evaluate everything afresh from the cells alone, so that nothing the search did can have a say."""
    model = problem.model(found.random, found.style, 30 * THOROUGH.fuel)
    model.takes_notes = True
    model.values, model.spans, read = dict(found.values), dict(found.spans), []
    if not all(model.spans[path].holds(value) for path, value in model.values.items()):
        return None
    for condition in problem.conditions:
        if not satisfy(model, [condition], 0):
            return None
        read += model.reads
    reading = problem.read(model)
    if reading.truth not in FAULTS:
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
