"""What a term is worth in floating point, for many outcomes at once. `sampling` adds the measures.

A number is a float, an array or an `Interval`; a proposition is a degree of truth from `intervals`; a function is a
Python function of one argument. Terms come with their abbreviations erased.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from symbolic.simulation import intervals
from symbolic.simulation.intervals import (
    FALSE,
    NEARLY,
    TRUE,
    UNKNOWN,
    Unsampled,
    at_most,
    ends,
    exact,
    increasing,
    negative,
    small,
    whole,
)
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import conjuncts, is_app
from symbolic.terms.memory import memo
from symbolic.terms.tree import App, Call, Lam, Num, Op, Term, Var, opened, subterms

type Values = Mapping[Var, Any]

_BLOCK, _SMALL = 2**18, 4096  # a range of indices becomes an axis where the arrays are small, a block at a time
_INTEGERS_TRIED = (*range(13), -1, -2, -5)
_REALS_TRIED = (0, *(sign * size for size in (1 / 16, 1 / 4, 1 / 2, 3 / 4, 1, 3 / 2, 2, 3, 10) for sign in (1, -1)))

open_binder: Callable[[Term], tuple[Var, Term]] = memo(opened)
_unfolded = memo(unfolded)


def _equal(left: Any, right: Any) -> Any:
    return np.minimum(at_most(left, right), at_most(right, left))


_OPERATIONS: dict[Op, Callable[..., Any]] = {
    ops.TRUE: lambda: TRUE,
    ops.FALSE: lambda: FALSE,
    ops.NOT: np.negative,
    ops.LE: at_most,
    ops.GE: lambda left, right: at_most(right, left),
    ops.LT: lambda left, right: -at_most(right, left),
    ops.GT: lambda left, right: -at_most(left, right),
    ops.ADD: partial(increasing, np.add),
    ops.SUB: lambda left, right: increasing(np.add, left, negative(right)),
    ops.NEG: negative,
    ops.MUL: intervals.times,
    ops.DIV: intervals.over,
    ops.POW: intervals.power,
    ops.PI: lambda: math.pi,
    ops.EXP: partial(increasing, np.exp),
    ops.LOG: partial(intervals.on_positives, np.log),
    ops.SQRT: partial(intervals.on_positives, np.sqrt),
    ops.ATAN: partial(increasing, np.arctan),
    ops.ERF: partial(increasing, np.vectorize(math.erf, otypes=[float])),
    ops.FLOOR: partial(increasing, intervals.floor),
    definitions.MIN: partial(increasing, np.minimum),
    definitions.MAX: partial(increasing, np.maximum),
    definitions.ABS: lambda value: increasing(partial(np.maximum, 0.0), increasing(np.maximum, value, negative(value))),
    ops.ACTION: lambda arms, time, histories: histories.action(whole(arms), exact(time)),
    ops.REWARD: lambda time, histories: histories.reward(exact(time)),
    ops.BEFORE: lambda time, histories: histories.first(whole(time) - 1),
    ops.CHOICE: lambda arms, player, time, arm, histories: histories.chance(
        small(arms), player, small(time), exact(arm)
    ),
}
_FOLDS: dict[Op, tuple[Any, float]] = {
    ops.SUM: (np.add, 0.0),
    ops.PRODUCT: (np.multiply, 1.0),
    definitions.MAXIMUM: (np.maximum, -np.inf),
    definitions.MINIMUM: (np.minimum, np.inf),
}


class Evaluator:
    def __init__(self, effort: float = math.inf) -> None:
        self._effort = effort  # how many more subterms it may evaluate
        self._known: dict[tuple[Any, ...], tuple[Any, Values]] = {}

    def __call__(self, term: Term, values: Values) -> Any:
        with np.errstate(all="ignore"):
            return self.value(term, values)

    def value(self, term: Term, values: Values) -> Any:
        if isinstance(term, Num):
            return float(term.value)
        if isinstance(term, Var):
            if term not in values:
                raise Unsampled(f"{term} has no value")
            return values[term]
        if isinstance(term, Lam):
            variable, body = open_binder(term)
            return lambda argument: self.value(body, {**values, variable: argument})
        self._spend(1)
        if isinstance(term, Call):
            return self.value(term.function, values)(exact(self.value(term.argument, values)))
        assert isinstance(term, App)
        if not _worth_remembering(term):
            return self.applied(term, values)
        key = self.key(term, values)
        if key not in self._known:
            self._known[key] = self.applied(term, values), values  # kept, so that no id is used again
        return self._known[key][0]

    def holds(self, proposition: Term, values: Values) -> bool:
        """Whether it is true as far as floats and samples can confirm; merely compatible is not enough."""
        return bool(np.all(self(proposition, values) >= NEARLY))

    @staticmethod
    def key(term: Term, values: Values) -> tuple[Any, ...]:
        """The same for two evaluations only if they are of one term at the same values."""
        return (term.key, *(v if isinstance(v := values.get(name), float) else (id(v),) for name in term.free))

    def applied(self, term: App, values: Values) -> Any:
        op, args = term.op, term.args
        if op in _OPERATIONS:
            return _OPERATIONS[op](*(self.value(argument, values) for argument in args))
        if op in (ops.AND, ops.OR, ops.IMPLIES):
            return self._connective(term, values)
        if op in (ops.EQ, ops.NE):
            return self._equality(args[0], args[1], values) * (1 if op is ops.EQ else -1)
        if op is ops.ITE:
            return self._conditional(term, values)
        if op in _FOLDS:
            return self._fold(*_FOLDS[op], args[0], args[1], args[2], values)
        if op is ops.ARGMAX:
            return self._argmax(term, values)
        if op in (ops.FORALL, ops.EXISTS):
            return self._quantified(term, values)
        if op.definition is None:
            raise Unsampled(f"{op.name} has no sampled meaning")
        return self.value(_unfolded(term), values)

    def points(self, variable: Var, body: Term, values: Values) -> Iterator[Any]:
        """The values at which a quantifier with no range is tried."""
        if sorts.is_number(variable.sort):
            yield from map(float, _INTEGERS_TRIED if variable.sort is sorts.INT else _REALS_TRIED)

    def _spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise Unsampled("it is too large to sample")

    def _connective(self, term: App, values: Values) -> Any:
        first = self.value(term.args[0], values) * (-1 if term.op is ops.IMPLIES else 1)
        combine, decisive = (np.minimum, FALSE) if term.op is ops.AND else (np.maximum, TRUE)
        return first if np.all(first == decisive) else combine(first, self.value(term.args[1], values))

    def _equality(self, left: Term, right: Term, values: Values) -> Any:
        a, b = self.value(left, values), self.value(right, values)
        if left.sort is sorts.PROP:
            return np.minimum(np.maximum(-a, b), np.maximum(a, -b))
        if not sorts.is_number(left.sort):
            return TRUE if a == b else UNKNOWN
        if left.sort is right.sort is sorts.INT and not any(isinstance(v, intervals.Interval) for v in (a, b)):
            return np.where(np.isnan(a + b), UNKNOWN, np.where(a == b, TRUE, FALSE))
        return _equal(a, b)

    def _conditional(self, term: App, values: Values) -> Any:
        condition = self.value(term.args[0], values)
        if not np.ndim(condition) and abs(condition) == TRUE:
            return self.value(term.args[1 if condition > 0 else 2], values)
        yes, no = self.value(term.args[1], values), self.value(term.args[2], values)
        if term.sort is sorts.PROP:
            return np.maximum(np.minimum(condition, yes), np.minimum(-condition, no))
        if not sorts.is_number(term.sort):
            raise Unsampled("a random condition chooses between laws")
        return intervals.select(condition, yes, no)

    def _fold(self, combine: Any, neutral: float, low: Term, high: Term, binder: Term, values: Values) -> Any:
        first, last = exact(self.value(low, values)), exact(self.value(high, values))
        start, stop = whole(np.min(first)), whole(np.max(last)) + 1
        variable, body = open_binder(binder)
        shape = np.broadcast_shapes(shape_of(binder, values), np.shape(first), np.shape(last))
        as_axis = math.prod(shape) <= _SMALL and _takes_an_axis(binder)
        step = _BLOCK // math.prod(shape) if as_axis else 1
        total: Any = neutral
        for begin in range(start, stop, step):
            index: Any = float(begin)
            self._spend(1)
            if as_axis:
                index = np.arange(index, min(begin + step, stop)).reshape(-1, *[1] * len(shape))
                self._spend(len(index) * math.prod(shape) // 100)
            part = self.value(body, {**values, variable: index})
            if as_axis or np.ndim(first) or np.ndim(last):
                inside = (first <= index) & (index <= last)
                part = increasing(partial(_masked, inside, neutral), part)
            if combine is np.multiply:
                total = intervals.times(total, np.prod(exact(part), axis=0) if as_axis else part)
            else:
                total = increasing(combine, total, increasing(combine.reduce, part) if as_axis else part)
            if body.sort is sorts.PROP and np.all(total == -neutral):
                break
        return total

    def _argmax(self, term: App, values: Values) -> Any:
        """A largest index, in the runs where one is surely as large as every other."""
        first, last, score = (self.value(argument, values) for argument in term.args)
        indices = range(whole(first), whole(last) + 1)
        self._spend(len(indices) ** 2 // 10)
        scores = [ends(score(float(index))) for index in indices]
        found: Any = np.nan
        for position, (low, _) in reversed(list(enumerate(scores))):
            rival = reduce(np.maximum, (high for _, high in scores[:position] + scores[position + 1 :]), -np.inf)
            found = np.where(low >= rival, float(indices[position]), found)
        return found if np.ndim(found) else float(found)

    def _quantified(self, term: App, values: Values) -> Any:
        sign = 1 if term.op is ops.FORALL else -1
        variable, body = open_binder(term.args[0])
        limits = range_of(variable, body, ops.IMPLIES if sign > 0 else ops.AND)
        if limits is not None:
            return self._fold(np.minimum if sign > 0 else np.maximum, sign * TRUE, *limits, term.args[0], values)
        truths = []
        for point in self.points(variable, body, values):
            truth = sign * self.value(body, {**values, variable: point})
            if np.ndim(truth) and not isinstance(point, float):
                if shape_of(term, values):
                    raise Unsampled("a statement about all outcomes depends on another outcome")
                truth = _all_that_have_a_value(truth)
            truths.append(truth)
        if not truths:
            raise Unsampled(f"it quantifies over {variable}")
        return sign * np.minimum(_all_that_have_a_value(np.stack(np.broadcast_arrays(*truths))), NEARLY)


def _masked(inside: Any, neutral: float, part: Any) -> Any:
    return np.where(inside, part, neutral)


def _all_that_have_a_value(truths: Any) -> Any:
    """Points that were only tried may overflow, or lie where a total function has some unknown value."""
    least = np.where(truths == UNKNOWN, TRUE, truths).min(axis=0)
    return np.where((truths == UNKNOWN).all(axis=0), UNKNOWN, least)


def shape_of(term: Term, values: Values) -> tuple[int, ...]:
    """The shape of the arrays that a term depends on."""
    return np.broadcast_shapes(*(getattr(values.get(variable), "shape", ()) for variable in term.free))


@memo
def range_of(variable: Var, body: Term, guard: Op) -> tuple[Term, Term] | None:
    """The ends of the range that the body of a quantifier gives its integer."""
    if variable.sort is not sorts.INT or not is_app(body, guard):
        return None
    lows, highs = [], []
    for part in conjuncts(body.args[0] if guard is ops.IMPLIES else body):
        if is_app(part, ops.LE, ops.LT, ops.GE, ops.GT):
            small, large = part.args if part.op in (ops.LE, ops.LT) else reversed(part.args)
            if large == variable and variable not in small.free:
                lows.append(ops.FLOOR(small))
            if small == variable and variable not in large.free:
                highs.append(ops.FLOOR(large))
    return (lows[0], highs[0]) if lows and highs else None


@memo
def _worth_remembering(term: App) -> bool:
    return sorts.is_measure(term.sort) or any(isinstance(a, Lam) or sorts.is_measure(a.sort) for a in term.args)


@memo
def _takes_an_axis(binder: Term) -> bool:
    """Whether the body can be evaluated for many values of its index at once."""
    return not any(
        sorts.is_measure(part.sort)
        or is_app(part, ops.BEFORE, ops.CHOICE, ops.ARGMAX, definitions.ARGMIN)
        or (isinstance(part, Lam) and not sorts.is_number(part.domain))
        for part in subterms(binder)
    )
