"""A value of each sort, made from cells, and how a person would describe it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import fmpq

from symbolic.numeric import curves, numbers
from symbolic.numeric.cells import ANY_REAL, ANY_WHOLE, CHANCE, Cells, Path, Span
from symbolic.numeric.curves import Real, sign
from symbolic.numeric.doubt import CannotTell
from symbolic.numeric.histories import Chances, History, HistoryLaw, Policy
from symbolic.numeric.measures import COUNTING, LEBESGUE, Atoms, Measure, OnOutcomes, Outcome, WithDensity
from symbolic.numeric.numbers import HALF, Number
from symbolic.numeric.spelling import spelled
from symbolic.numeric.vectors import Product, Vector
from symbolic.terms import sorts
from symbolic.terms.sorts import HISTORY, INT, OUTCOME, POLICY, PROP, REAL, VECTOR, Sort

Value: TypeAlias = Any
"""What a term of any sort is worth. Functions are curried."""
LAST_INDEX = 12  # a sequence is constant from here on, so finitely many cells give all of it
_FREE_ROUNDS = 3  # then a policy keeps to one arm, or a long horizon would have too many histories
SHAPE = "shape"
_MASS = Span(0)


@dataclass(eq=False)
class Function:
    apply: Callable[[Value], Value]
    formula: Callable[[], str] | None = None  # None for a table
    factor: str = ""  # what multiplies the table

    def __call__(self, argument: Value) -> Value:
        return self.apply(argument)


def drawn(cells: Cells, sort: Sort, path: Path) -> Value:
    if sort is REAL or sort is INT:
        return cells.read(path, ANY_REAL if sort is REAL else ANY_WHOLE)
    if sort is PROP:
        return bool(cells.choice(path, 2))
    if sort is OUTCOME:
        return Outcome(cells.choice(path, outcomes(cells)))
    if sort is HISTORY:
        return History(
            lambda _, time: drawn(cells, INT, (*path, "A", time)),
            lambda time: drawn(cells, REAL, (*path, "X", time)),
            None,
            None,
        )
    if sort is VECTOR:
        return Vector(_of_integer(cells, REAL, path), None)
    if sort is POLICY:
        return _policy(cells, path)
    if sorts.is_measure(sort):
        return cells.remembered(("drawn", path), lambda: _measure(cells, sort, path))
    if sorts.is_function(sort) and sort.parts[0] in _FUNCTIONS:
        return _FUNCTIONS[sort.parts[0]](cells, sort.parts[1], path)
    raise CannotTell


def outcomes(cells: Cells) -> int:
    return (1, 2, 2, 2, 3, 4)[cells.choice(("outcomes",), 6)]


def _shares(cells: Cells, path: Path, count: int) -> list[Number]:
    """Chances that add up to 1. Each cell takes its share of what is left, so all are linear in each cell."""
    cells.spend(count)
    shares, left = [], 1
    for position in range(count - 1):
        shares.append(left * cells.read((*path, "share", position), CHANCE))
        left = left - shares[-1]
    return [*shares, left]


# Functions


def last_index(cells: Cells, result: Sort, path: Path) -> int:
    """Some sequences are constant. One of truths ends soon, since nothing but luck can mend it."""
    if cells.choice((*path, SHAPE), 6) == 1:
        return 1
    return 3 if sorts.final(result) is PROP else LAST_INDEX


def _of_integer(cells: Cells, result: Sort, path: Path) -> Function:
    last = last_index(cells, result, path)

    def apply(index: Real) -> Value:
        if sign(index - last) >= 0 or sign(index + last) <= 0:
            index = sign(index) * last
        return drawn(cells, result, (*path, curves.integer(index)))

    return Function(apply)


def _of_real(cells: Cells, result: Sort, path: Path) -> Function:
    kind = cells.choice((*path, "kind"), 4) if result is REAL else 3
    if kind == 3:
        return Function(
            lambda x: drawn(
                cells, result, (*path, "x <= 0" if sign(x) <= 0 else "x > 1" if sign(x - 1) > 0 else "0 < x <= 1")
            )
        )
    a, b, c = (drawn(cells, REAL, (*path, "coefficient", n)) if n < 2 or kind == 1 else 0 for n in range(3))
    if kind == 2:
        return Function(lambda x: a * curves.exp(b * x), lambda: f"x: ({spelled(a)})*exp(({spelled(b)})*x)")
    terms = [(a, ""), (b, "*x"), (c, "*x**2")]
    return Function(
        lambda x: a + (b + c * x) * x,
        lambda: "x: " + (" + ".join(spelled(n) + text for n, text in terms if sign(n)).replace("+ -", "- ") or "0"),
    )


_UNIFORM = WithDensity(LEBESGUE, lambda x: int(sign(x) > 0 and sign(x - 1) < 0))
_TAILS: dict[str, Callable[[Real], Real]] = {
    "1/U": lambda u: curves.power(u, -1),
    "1/sqrt(U)": lambda u: curves.power(u, -HALF),
    "U**(-1/4)": lambda u: curves.power(u, -HALF / 2),
    "log(1/U)": lambda u: -curves.log(u),
}


def _of_outcome(cells: Cells, result: Sort, path: Path) -> Function:
    is_heavy = result is REAL and cells.style.odd_laws and cells.choice((*path, "tail"), 3)
    tail = list(_TAILS)[cells.choice(("tails",), len(_TAILS))] if is_heavy else ""

    def apply(outcome: Outcome) -> Value:
        found = drawn(cells, result, (*path, f"outcome {outcome.index + 1}"))
        return found * _TAILS[tail](outcome.coordinate("U", _UNIFORM)) if tail else found

    return Function(apply, factor=tail and f", times {tail} for a U uniform on (0, 1)")


def _of_history(cells: Cells, result: Sort, path: Path) -> Function:
    kind = cells.choice((*path, "kind"), 4)
    time = 1 + cells.choice((*path, "round"), 3) if kind else 0

    def apply(history: History) -> Value:
        features = []
        if kind & 1:
            features.append(f"A[{time}] is {'odd' if history.action(2, time) == 1 else 'even'}")
        if kind & 2:
            features.append(f"X[{time}] {'>' if sign(history.reward(time) - HALF) > 0 else '<='} 1/2")
        return drawn(cells, result, (*path, " and ".join(features) or "always"))

    return Function(apply)


_FUNCTIONS = {INT: _of_integer, REAL: _of_real, OUTCOME: _of_outcome, HISTORY: _of_history}


# Measures


@dataclass(eq=False)
class Named(WithDensity):
    name: Callable[[], str]


def normal(mean: Number, variance: Number) -> Measure:
    height = numbers.power(2 * numbers.pi() * variance, -HALF)
    return Named(
        LEBESGUE,
        lambda x: height * curves.exp(curves.divide((x - mean) * (x - mean), -2 * variance)),
        lambda: f"Normal({spelled(mean)}, {spelled(variance)})",
    )


def _odd_law(cells: Cells, path: Path) -> Measure:
    kind = cells.choice((*path, "family"), 3)
    if kind == 0:
        return normal(drawn(cells, REAL, (*path, "mean")), 1)
    if kind == 1:
        mass = numbers.divide(1, numbers.Irrational("zeta", 2))
        return Named(
            COUNTING, lambda n: mass * curves.power(n, -2) if sign(n - 1) >= 0 else 0, lambda: "6/(pi*n)**2 on n >= 1"
        )
    return Named(COUNTING, lambda n: curves.power(2, -n) if sign(n - 1) >= 0 else 0, lambda: "2**-n on n >= 1")


def _measure(cells: Cells, sort: Sort, path: Path) -> Measure:
    def masses(count: int) -> list[Number]:
        if sorts.is_law(sort):
            return _shares(cells, path, count)
        return [cells.read((*path, "mass", position), _MASS) for position in range(count)]

    if sort.parts[0] is OUTCOME:
        return OnOutcomes(masses(outcomes(cells)))
    if sort.parts[0] is HISTORY:
        arms = [drawn(cells, sorts.law(REAL), (*path, arm)) for arm in (1, 2)]
        return HistoryLaw(_policy(cells, (*path, "policy")), 2, arms)
    if sort.parts[0] is VECTOR:
        return Product([drawn(cells, sorts.law(REAL), (*path, index)) for index in (1, 2)], are_laws=True)
    if cells.style.odd_laws and cells.choice((*path, "odd"), 2):
        return _odd_law(cells, path)
    # The laws of one model are of one kind, so that they have a fair chance of a finite divergence.
    kind = cells.choice(("laws",), 4)
    if kind == 1:
        atoms = [drawn(cells, REAL, (*path, "atom"))]
    else:
        atoms = [drawn(cells, REAL, ("atom", position)) for position in range(kind)] if kind else [1, 0]
    return Atoms([(atom, mass) for atom, mass in zip(atoms, masses(len(atoms)), strict=True) if sign(mass)])


# Policies


def _policy(cells: Cells, path: Path) -> Policy:
    kind = cells.choice((*path, "kind"), 7)
    free_rounds = None if kind < 2 else 1 if kind == 2 else _FREE_ROUNDS
    seen: dict[str, None] = {}

    def one(arms: int, *place: object) -> Chances:
        return {1 + cells.choice((*path, "arm", *place), arms): 1}

    def several(arms: int, *place: object) -> Chances:
        return {arm: p for arm, p in enumerate(_shares(cells, (*path, *place), arms), 1) if sign(p)}

    def situation(arms: int, time: int, history: History) -> tuple[str, Chances]:
        if kind == 0:
            return "always", one(arms)
        period = min(time, LAST_INDEX)
        in_round = f"in round {period}" if period < LAST_INDEX else f"from round {period} on"
        if kind == 3:
            cells.spend(arms)
            return in_round, dict.fromkeys(range(1, arms + 1), fmpq(1, arms))
        pick = one if kind in (1, 5) else several
        if kind < 5 or time <= 1:
            return in_round, pick(arms, period)
        arm, high = history.action(arms, time - 1), sign(history.reward(time - 1) - HALF) > 0
        return f"after arm {arm} pays {'more than' if high else 'at most'} 1/2,", pick(arms, arm, high)

    def chances(arms: int, time: int, history: History) -> Chances:
        if free_rounds is not None and time > free_rounds:
            seen[f"after round {free_rounds} keep to the same arm"] = None
            return {history.action(arms, free_rounds): 1}
        when, found = situation(arms, time, history)
        if cells.takes_notes:
            seen[f"{when} {_spelled_chances(found)}"] = None
        return found

    return Policy(chances, lambda: "; ".join(sorted(seen, key=lambda part: part.startswith("after"))) or "any")


def _spelled_chances(chances: Chances) -> str:
    if len(chances) == 1:
        return f"arm {next(iter(chances))}"
    return " or ".join(f"arm {arm} (chance {spelled(chance)})" for arm, chance in chances.items())
