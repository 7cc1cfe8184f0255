"""The search for counterexamples.

Models are drawn, plain numbers first and extreme ones later, and mended until they meet the hypotheses. Those that
come nearest to breaking the claim are pushed further. A model that does break it is shrunk, then described.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from random import Random

from flint import ctx, fmpq

from symbolic.budget import Budget
from symbolic.models import numbers
from symbolic.models.cells import Path
from symbolic.models.evaluate import compiled
from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import Number
from symbolic.models.model import Code, Meanings, Model
from symbolic.models.pool import BITS, FUEL_A_UNIT, QUICK, THOROUGH, Effort, Size, Start, pool, style_of
from symbolic.models.problems import FAULTS, Problem, Reading, Truth, is_dear
from symbolic.models.shrinking import complexity, simpler
from symbolic.models.solving import onto_edge, rounded, satisfy, simplest_between
from symbolic.models.spelling import can_spell, side_by_side
from symbolic.models.witness import in_context, witness
from symbolic.terms.tree import Term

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


LAST_LOOKS = range(1, 6)
"""The seeds of further thorough searches, for a claim that would otherwise stay open."""


def search(
    claim: Term,
    hypotheses: Sequence[Term],
    meanings: Meanings,
    budget: Budget,
    effort: Effort = QUICK,
    *,
    seed: int = 0,
    shown: bool = True,
) -> Findings:
    """Look for a counterexample. One that will be `shown` is made as simple as it can be.

    >>> search(exp(x) > 1 + x, [], STANDARD.meanings, Budget(10)).counterexample
    Counterexample(witness={'x': '0'}, sides=('1', '1'), undefined=None)
    """
    problem = Problem(claim, hypotheses, meanings)
    random = Random(10 * seed if effort is QUICK else 10 * seed + 1)
    return Search(problem, random, budget).run(effort, shown, trusts_pool=not seed)


class Search:
    def __init__(self, problem: Problem, random: Random, budget: Budget) -> None:
        self.problem, self.random, self.budget = problem, random, budget
        self.starts: Sequence[Start] = ()
        self.fuel = self.fuel_per_model = self.cases = self.held = 0
        self.nearest: list[tuple[float, Model, dict[Path, Number]]] = []

    def run(self, effort: Effort, shown: bool = True, trusts_pool: bool = False) -> Findings:
        """With `trusts_pool`, no more is spent on hypotheses for which the pool has found no model."""
        with ctx.workprec(BITS):
            model = self._fault(effort, shown, trusts_pool)
            return Findings(None if model is None else confirmed(self.problem, model), self.cases, self.held)

    def survives(self) -> bool:
        """Whether the claim held in some models, and failed in none, in a search of a few milliseconds."""
        self.fuel = self.fuel_per_model = 5 * QUICK.fuel * (4 if self.problem.is_dear else 1)
        with ctx.workprec(BITS):
            return self._sample(80) is None and self.held > 0

    def first_case(self) -> Findings:
        """Go on only until the claim has held once, or failed."""
        self.fuel, self.fuel_per_model = 2 * THOROUGH.fuel, 4 * THOROUGH.fuel_per_model
        with ctx.workprec(BITS):
            found = self._sample(200, enough=1)
            return Findings(None if found is None else self.explained(found[0], found[1].truth), self.cases, self.held)

    def shares_kept(self, conditions: Sequence[Term]) -> list[float]:
        """For each condition, the share of drawn models that meet it; or 0 if the claim fails in one of those."""
        self.fuel = self.fuel_per_model = 3 * QUICK.fuel * (4 if self.problem.is_dear else 1)
        kept: list[list[bool]] = [[] for _ in conditions]
        with ctx.workprec(BITS):
            for _, model in self._models(30, odd_laws=False):
                if (reading := self._tried(model, QUICK.mendings(self.problem))) is not None:
                    self.cases += 1
                    for faults, condition in zip(kept, conditions, strict=True):
                        if satisfy(model, [compiled(condition)], 0):
                            faults.append(reading.truth in FAULTS)
        return [0 if any(faults) else len(faults) / max(self.cases, 1) for faults in kept]

    def explained(self, model: Model, truth: Truth) -> Counterexample | None:
        """The counterexample that a model with a fault shrinks to."""
        self._shrink(model, truth)
        return confirmed(self.problem, model)

    def _fault(self, effort: Effort, shown: bool, trusts_pool: bool) -> Model | None:
        """A model in which the claim is false or has no value."""
        problem = self.problem
        self.starts = pool(problem, effort if trusts_pool else QUICK)
        found = self._from_numbers_alone(effort) if effort is not QUICK else None
        self.fuel, self.fuel_per_model = effort.scaled_for(problem)
        found = found or self._in_the_pool()
        if found is None and effort is not QUICK and (self.starts or not trusts_pool):
            found = self._sample(effort.models if problem.variables else 1)
        if found is None and self.nearest:
            self.fuel = effort.fuel
            found = self._descend_from_nearest(effort.descents) or self._lengthen_sums(effort)
        if found is None or not shown:
            return found and found[0]
        self.budget = Budget(_SECONDS_TO_SHRINK) if self.budget.is_spent else self.budget
        model, reading = found
        if reading.truth is Truth.FALSE:
            self.fuel = THOROUGH.fuel // 5
            model, reading = self._undefined() or found
        self._shrink(model, reading.truth)
        return model

    def _in_the_pool(self) -> tuple[Model, Reading] | None:
        for start in self.starts if self.problem.variables else self.starts[:1]:
            model = start.model(self.problem, self.random)
            with self._fuelled(model):
                reading = self.problem.read(model, exactly=False)
            if self._is_a_fault(reading):
                return model, reading
            if self._is_over():
                break
        return None

    def _is_a_fault(self, reading: Reading) -> bool:
        """Counts the case too."""
        self.cases += 1
        if reading.truth in (Truth.TRUE, Truth.CLOSE):
            self.held += 1
        return reading.truth in FAULTS

    def _from_numbers_alone(self, effort: Effort) -> tuple[Model, Reading] | None:
        """Break a claim about numbers with no thought of measures, then find measures that fit those numbers."""
        problem = self.problem
        if not problem.is_dear or is_dear(problem.claim):
            return None
        plain = [h for h in problem.hypotheses + problem.premises if not is_dear(h)]
        numerical = Problem(problem.claim, plain, problem.meanings, problem.junk)
        seed = Search(numerical, self.random, self.budget)._fault(effort, shown=True, trusts_pool=False)
        if seed is None:
            return None
        self.fuel, self.fuel_per_model = 3 * effort.fuel, effort.fuel_per_model
        for _, drawn in self._models(60, odd_laws=False):
            model = Start(drawn.style, None, seed.values, seed.spans).model(problem, self.random)
            reading = self._tried(model, 4 * len(problem.conditions), fixed=list(seed.values))
            if reading is not None and reading.truth in FAULTS:
                self.cases += 1
                return model, reading
        return None

    def _is_over(self) -> bool:
        return self.fuel <= 0 or self.budget.is_spent

    @contextmanager
    def _fuelled(self, model: Model) -> Iterator[None]:
        """Give a model its allowance, and afterwards count what it used."""
        allowance = min(self.fuel_per_model, max(self.fuel, self.fuel_per_model // 4))
        model.refuel(allowance)
        try:
            yield
        finally:
            used = allowance - model.left() + 10
            self.fuel -= used
            self.budget.charge(used / FUEL_A_UNIT)

    def _tried(
        self, model: Model, attempts: int, fixed: Sequence[Path] = (), aims: Sequence[Code] = (), exactly: bool = False
    ) -> Reading | None:
        """The claim in a model, once that has been mended to meet the hypotheses. None if it could not be."""
        with self._fuelled(model):
            if aims:
                satisfy(model, [*self.problem.conditions, *aims], attempts)
            if not satisfy(model, self.problem.conditions, attempts, fixed):
                return None
            return self.problem.read(model, exactly)

    def _models(self, number: int, odd_laws: bool) -> Iterator[tuple[int, Model]]:
        random, spent = self.random, dict.fromkeys(Size, 0)
        met: dict[Size | None, list[Model]] = defaultdict(list)
        for start in self.starts if self.problem.keeps_counts_small else ():
            met[start.size].append(start.model(self.problem, random))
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
                if self.cases > cases:
                    met[size].append(model)

    def _sample(self, number: int, enough: float = math.inf) -> tuple[Model, Reading] | None:
        """Try new models, some of them aimed at the edges of the hypotheses and of the claim's domain."""
        problem, random = self.problem, self.random
        attempts, targets, most = THOROUGH.mendings(problem), problem.edges + problem.hazards, self.fuel_per_model
        for turn, model in self._models(number, odd_laws=True):
            # Few models may be large, or one long sum would take the fuel of all the rest.
            is_large = turn < 2 or (problem.is_dear and model.style.largest_count != 0) or turn % 16 == 15
            self.fuel_per_model = min(most, THOROUGH.fuel_per_model) if is_large else most // 10
            aims = random.sample(targets, min(len(targets), random.randint(1, 2))) if turn % 5 == 4 else []
            if turn % 5 == 3 and problem.worst_cases:
                aims = random.choice(problem.worst_cases)
            reading = self._tried(model, attempts, aims=aims, exactly=turn % 4 == 0)
            if turn % 3 == 2 and reading is not None and reading.truth is Truth.TRUE and onto_edge(model):
                reading = self._tried(model, attempts)
            if reading is None:
                continue
            if self._is_a_fault(reading):
                return model, reading
            if self.held >= enough:
                break
            if (margin := self.problem.margin(reading)) is not None:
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
                if path not in values or self.budget.is_spent or length * _SECONDS_A_TERM > self.budget.seconds():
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
