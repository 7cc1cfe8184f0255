"""Cut a range into pieces: small boxes for ball arithmetic, and a neighbourhood of each point that needs more."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.enclosure import Box
from symbolic.prover.derived import Law, justified, left, linear
from symbolic.prover.real.known import enclosed
from symbolic.prover.real.one_variable import View, difficulty, extent, landmarks, views
from symbolic.prover.real.problem import Attempts, Problem, explained
from symbolic.prover.real.rearranging import compared_with_zero
from symbolic.prover.real.samples import fails, simple, value
from symbolic.terms.build import reals
from symbolic.terms.inspection import is_relation, unknowns, variables
from symbolic.terms.logic import Implies, Not, between
from symbolic.terms.remarks import remark
from symbolic.terms.tree import Num, Term

_MOST_BOXES, _MOST_HALVINGS, _MOST_DIMENSIONS, _GRID = 500, 16, 3, 24
x, a, b, m = reals("x a b m")
_LOWER_HALF = Law([x, a, b, m], Implies(between(a, x, b), x <= m, between(a, x, m)))
_UPPER_HALF = Law([x, a, b, m], Implies(between(a, x, b), Not(x <= m), between(m, x, b)))
_POSITIVE = Law([x, a, b], Implies(between(a, x, b), a > 0, x > 0))


def by_boxes(problem: Problem) -> Attempts:
    """An inequality with room to spare on a bounded range.

    >>> uses(by_boxes, "exp(x) <= 1 + x + x**2", "1/2 <= x <= 1.79")
    True
    """
    compared = compared_with_zero(problem)
    if compared is None or not 0 < len(names := variables(compared[1])) <= _MOST_DIMENSIONS:
        return
    box: dict[Term, tuple[Fraction, Fraction]] = {}
    for name in names:
        low, high = extent(problem, name)
        if low is None or high is None:
            return
        box[name] = low, high
    if not _has_room(problem, compared[1], box):
        return
    within = [problem.known.require(between(low, name, high)) for name, (low, high) in box.items()]
    subdivision = _Subdivision(problem, compared[1], box)
    pieces = subdivision.pieces(box, _MOST_HALVINGS * len(box))
    theorem = linear(problem.goal, justified(subdivision.joined(box, pieces), *within))
    yield explained(theorem, remark("by ball arithmetic on {} boxes", str(subdivision.leaves)))


def _has_room(problem: Problem, term: Term, box: Box) -> bool:
    """Whether the term stays clear of 0 on a grid, wherever the closure of the hypotheses holds."""
    steps = _GRID if len(box) == 1 else 4
    axes = [[float(low + (high - low) * k / steps) for k in range(steps + 1)] for low, high in box.values()]
    limits = [h for h in problem.hypotheses if {*box} >= unknowns(h) and len(h.free) > 1]
    for place in product(*axes):
        point = {name.key: number for name, number in zip(box, place, strict=True)}
        if not any(fails(limit, point) for limit in limits) and not value(term, point) > 1e-12:
            return False
    return True


type _Pieces = Theorem | tuple[Term, _Pieces, _Pieces]  # an enclosure that settles a box, or a variable and two halves


class _Subdivision:
    def __init__(self, problem: Problem, term: Term, whole: Box) -> None:
        self.problem, self.term, self.whole = problem, term, whole
        self.limits = [h for h in problem.hypotheses if is_relation(h) and {*whole} >= unknowns(h) and len(h.free) > 1]
        self.leaves = 0

    def pieces(self, box: Box, halvings: int) -> _Pieces:
        self.problem.search.budget.spend(0.3)
        if settled := self._settled(box):
            self.leaves += 1
            return settled
        if not halvings or self.leaves > _MOST_BOXES:
            raise NotApplicable("the boxes would be too many")
        name = max(box, key=lambda n: (box[n][1] - box[n][0]) / (self.whole[n][1] - self.whole[n][0] or 1))
        lower, upper = _halves(box, name)
        return name, self.pieces(lower, halvings - 1), self.pieces(upper, halvings - 1)

    def _settled(self, box: Box) -> Theorem | None:
        """|- the term is positive, on the assumption that each variable lies in the box."""
        for order in (0, 2):
            if (bound := _enclosure(self.term, box, order)) and (low := enclosed(bound.conclusion))[0] > 0:
                positive = linear(Num(low[0]) > 0)
                return kernel.modus_ponens(_POSITIVE(self.term, *low), bound, positive)
        middle = {name.key: float(low + high) / 2 for name, (low, high) in box.items()}
        for limit in (limit for limit in self.limits if value(limit, middle) == 0):
            assert is_relation(limit)
            if bound := _enclosure(limit.args[0] - limit.args[1], box, 0):
                low_, high_ = enclosed(bound.conclusion)
                if low_ > 0 or high_ < 0:
                    return linear(self.term > 0, bound, kernel.assume(limit))
        return None

    def joined(self, box: Box, pieces: _Pieces) -> Theorem:
        if isinstance(pieces, Theorem):
            return pieces
        name, (low, high) = pieces[0], box[pieces[0]]
        condition, inside, cases = name <= (low + high) / 2, kernel.assume(between(low, name, high)), []
        for law, case, half, part in zip(
            (_LOWER_HALF, _UPPER_HALF), (condition, Not(condition)), _halves(box, name), pieces[1:], strict=True
        ):
            narrowed = kernel.modus_ponens(law(name, low, high, (low + high) / 2), inside, kernel.assume(case))
            cases.append(justified(self.joined(half, part), narrowed))
        return kernel.cases(condition, *cases)


def _halves(box: Box, name: Term) -> tuple[Box, Box]:
    low, high = box[name]
    return {**box, name: (low, (low + high) / 2)}, {**box, name: ((low + high) / 2, high)}


def _enclosure(term: Term, box: Box, order: int) -> Theorem | None:
    try:
        theorem = kernel.enclosure(term, box, order=order)
    except NotApplicable:
        return None
    for _ in box:
        theorem = kernel.modus_ponens(theorem, kernel.assume(left(theorem)))
    return theorem


def by_splitting(problem: Problem) -> Attempts:
    """Cut the range of the one variable, so that the function is monotone near each zero, pole and infinite end.

    >>> uses(by_splitting, "u - log(1 + u) >= min(u, u**2)/4", "u >= 0")
    True
    """
    candidates = problem.remembered(views)
    if candidates and len(variables(problem.goal)) == 1:
        view = min(candidates, key=lambda candidate: difficulty(candidate.rising))
        low, high = extent(problem, view.x)
        start, end = -math.inf if low is None else float(low), math.inf if high is None else float(high)
        for cut in _cuts(view, start, end):
            if start < cut < end:
                yield problem.by_cases(view.x <= cut, remark("split the range at {}", Num(cut)))
                return


def _cuts(view: View, start: float, end: float) -> Iterator[Fraction]:
    term, key = view.function, view.x.key
    places = sorted({value(mark, {}) for mark in landmarks(view) if not unknowns(mark)} - {math.nan})
    special = [p for p in places if start <= p <= end and not abs(value(term, {key: p})) > 1e-11]
    yield from (simple(place, 1e-9) for place in special if simple(place, 1e-9).denominator < 1000)
    for place in special:
        for sign, room in ((1, end - place), (-1, place - start)):
            for width in (min(room, 4) / 2**k for k in range(12)) if room > 0 else ():
                reach = min(room, 1.25 * width)
                if _is_monotone(view, [place + sign * reach * k / _GRID for k in range(1, _GRID)]):
                    if width < room:
                        yield simple(place + sign * width, width / 8)
                    break
    for sign, edge, other in ((1, end, start), (-1, start, end)):
        if math.isinf(edge):
            origin = other if math.isfinite(other) else 0
            for distance in (0, *(2.0**k * max(1, abs(origin) / 4) for k in range(24))):
                far = [origin + sign * (0.8 * distance + 1.4**k - 1) for k in range(60)]
                if _is_monotone(view, far):
                    yield simple(origin + sign * distance, distance / 8 + 1e-12)
                    break


def _is_monotone(view: View, places: list[float]) -> bool:
    signs = view.slope >= 0, view.slope <= 0
    return any(not any(fails(sign, {view.x.key: place}) for place in places) for sign in signs)
