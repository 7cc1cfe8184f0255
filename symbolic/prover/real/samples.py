"""Points that meet the hypotheses, in floating point. They steer the search and are never believed."""

import math
import operator
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction

from symbolic import kernel
from symbolic.models.inexact import Code, Walker
from symbolic.prover.real.known import enclosed
from symbolic.terms import ops
from symbolic.terms.inspection import (
    is_arithmetic,
    is_explicit_sum,
    is_rational_operation,
    is_relation,
    parts,
    unknowns,
    variables,
)
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import INT, PROP
from symbolic.terms.tree import App, Term, opened

type Point = dict[int, float]  # by the key of an unknown
COUNT, _SWEEPS, _TRIES, _LONGEST_SUM, _LONGEST_NESTED = 28, 70, 3, 300, 10
_MOST_STARTS = 300


class _Floats(Walker):
    """A point gives each unknown its value, and may give one to an application too."""

    def code(self, term: Term) -> Code:
        computed, key = super().code(term), term.key
        if not is_explicit_sum(term) and (not is_arithmetic(term) or is_rational_operation(term) or term.sort is PROP):
            return computed
        return lambda at: at[key] if key in at else computed(at)

    def unknown(self, term: Term) -> Code:
        if not is_explicit_sum(term):
            return operator.itemgetter(term.key)
        index, body = opened(term.args[2], term.free)
        low, high, summand = map(self.compiled, (*term.args[:2], body))
        longest = _LONGEST_NESTED if any(map(is_explicit_sum, unknowns(body))) else _LONGEST_SUM

        def fold(at: Point) -> float:
            indices = range(int(low(at)), int(high(at)) + 1)
            if len(indices) > longest:
                raise OverflowError
            terms = (summand({**at, index.key: float(i)}) for i in indices)
            return math.fsum(terms) if term.op is ops.SUM else float(math.prod(terms))

        return fold


_compiled = _Floats().compiled


def value(term: Term, point: Point) -> float:
    """What a term is worth, with 1 and 0 for true and false; nan if that cannot be told.

    A value that the point gives an application overrides the true one.
    """
    try:
        return float(_compiled(term)(point))
    except ArithmeticError, ValueError, KeyError:
        return math.nan


def simple(number: float, tolerance: float) -> Fraction:
    """A fraction with a small denominator within the tolerance of a number."""
    exact, limit = Fraction(number), 1
    while abs((near := exact.limit_denominator(limit)) - exact) > tolerance:
        limit *= 4
    return near


def fails(statement: Term, point: Point) -> bool:
    """Whether a statement is false at a point, by more than rounding can explain."""
    if value(statement, point) != 0:
        return False
    if not is_relation(statement):
        return False
    left, right = statement.args
    a, b = value(left, point), value(right, point)
    if not math.isfinite(a - b) or abs(a - b) <= 1e-9 * (abs(a) + abs(b)):
        return False
    if any(map(is_explicit_sum, unknowns(statement))) or any(part.op is ops.ITE for part in parts(statement)):
        return abs(a - b) > 1e-7 * (1 + _magnitude(left - right, point))  # Arb has no word for these
    box = {}
    for unknown in variables(statement):
        centre = Fraction(point[unknown.key])
        radius = 0 if unknown.sort is INT else abs(centre) / 2**44
        box[unknown] = centre - radius, centre + radius
    try:
        low, high = enclosed(kernel.enclosure(left - right, box).conclusion)
    except kernel.NotApplicable:
        return False
    return low > 0 if a > b else high < 0


def _magnitude(term: Term, point: Point) -> float:
    """What the term would be worth if nothing in it cancelled."""
    if is_app(term, ops.ADD, ops.SUB, ops.NEG, ops.MUL):
        sizes = [_magnitude(argument, point) for argument in term.args]
        return math.prod(sizes) if term.op is ops.MUL else sum(sizes)
    return abs(value(term, point))


class Samples:
    """A walk that changes one unknown at a time, and likes the boundaries that the hypotheses draw."""

    def __init__(self, hypotheses: Sequence[Term], visited: list[Point]) -> None:
        """`visited` holds the points of related walks, from one of which this one may start; it adds its own."""
        self._hypotheses, self._visited = hypotheses, visited
        self._random = random.Random(0)
        self._points: list[Point] | None = None

    def points(self, *terms: Term) -> list[Point]:
        """Points that also give values to the unknowns of the terms. There may be none."""
        if self._points is None:
            self._points = list(self._walk())
            self._visited += self._points
        for unknown in variables(*terms):
            if self._points and unknown.key not in self._points[0]:
                for point in self._points:
                    point[unknown.key] = self._fitted(unknown, self._anywhere())
        return self._points

    def allow(self, statement: Term) -> bool:
        """Whether no point is against the statement."""
        return not any(fails(statement, point) for point in self.points(statement))

    def values(self, term: Term) -> list[float]:
        return [number for point in self.points(term) if not math.isnan(number := value(term, point))]

    def _walk(self) -> Iterable[Point]:
        own = {u: [h for h in self._hypotheses if u in unknowns(h)] for u in variables(*self._hypotheses)}
        point = {unknown.key: 1.0 if unknown.sort is INT else 0.5 for unknown in own}
        for earlier in self._visited[-_MOST_STARTS:] if _broken(self._hypotheses, point) else ():
            if all(value(hypothesis, earlier) == 1 for hypothesis in self._hypotheses):
                point = {key: earlier.get(key, number) for key, number in point.items()}
                break
        found = 0
        for sweep in range(_SWEEPS):
            for unknown, hypotheses in own.items():
                self._move(unknown, hypotheses, point)
            if all(value(hypothesis, point) == 1 for hypothesis in self._hypotheses):
                found += 1
                yield dict(point)
            if found == COUNT or (not found and sweep * len(own) > 2 * _SWEEPS):
                return

    def _move(self, unknown: Term, hypotheses: Sequence[Term], point: Point) -> None:
        key, current = unknown.key, point[unknown.key]
        broken = _broken(hypotheses, point)
        edges = [edge for h in hypotheses if is_relation(h) and math.isfinite(edge := _edge(h, key, point))]
        for _ in range(_TRIES):
            point[key] = self._fitted(unknown, self._proposal(current, edges))
            if _broken(hypotheses, point) <= broken:
                return
        point[key] = current

    def _proposal(self, current: float, edges: Sequence[float]) -> float:
        draw = self._random.random()
        if not edges or draw < 0.15:
            return self._anywhere()
        edge = self._random.choice(edges)
        below = max((e for e in edges if e <= current), default=None)
        above = min((e for e in edges if e >= current and e != below), default=None)
        if draw < 0.25:
            return edge
        if below is not None and above is not None:
            share = self._random.random() ** (1 if draw < 0.7 else 4)
            return self._random.choice((below + share * (above - below), above - share * (above - below)))
        outwards = current != edge and draw < 0.85
        return edge + (math.copysign(self._anywhere(), current - edge) if outwards else self._anywhere())

    def _anywhere(self) -> float:
        return self._random.choice((-1, 1)) * math.exp(self._random.gauss(0, self._random.choice((0.8, 0.8, 2, 2, 5))))

    @staticmethod
    def _fitted(unknown: Term, number: float) -> float:
        return float(number > 0) if unknown.sort is PROP else float(round(number)) if unknown.sort is INT else number


def _broken(hypotheses: Sequence[Term], point: Point) -> float:
    """A hypothesis about fewer unknowns weighs more, since there are fewer ways to mend it."""
    return sum(8.0 ** -len(unknowns(hypothesis)) for hypothesis in hypotheses if value(hypothesis, point) != 1)


def _edge(relation: App, key: int, point: Point) -> float:
    """Where the two sides would meet if they were linear in one unknown."""
    gap, start = relation.args[0] - relation.args[1], point[key]
    here, there = value(gap, point), value(gap, {**point, key: start + 1})
    edge = start + here / (here - there) if here != there else math.nan
    return round(edge, 12) if abs(edge) < 1e12 else math.nan
