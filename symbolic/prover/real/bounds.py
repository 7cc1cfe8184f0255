"""Polynomial facts about points on the graph of exp, from which Z3 is given those that its model breaks.

An exponential, a logarithm and a power each give a point (a, A) with A = exp(a).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Law, consequence, use
from symbolic.prover.real import laws
from symbolic.prover.real.known import Known, constant_bounds, enclosed
from symbolic.prover.real.samples import Point, simple, value
from symbolic.terms import ops
from symbolic.terms.build import exp, log, reals
from symbolic.terms.inspection import is_algebraic, is_relation, leaves, rational, unknowns
from symbolic.terms.logic import And, Eq, Iff, Implies, Ne, is_app
from symbolic.terms.memory import memo_search
from symbolic.terms.tree import App, Num, Term, replace, substitute

a, A, b, B, low, high = reals("a A b B low high")
_FARTHEST = 60
type Prover = Callable[[Term], Theorem]


@dataclass(frozen=True)
class OnGraph:
    """`equation` says that `height` is exp(`place`)."""

    place: Term
    height: Term
    equation: Theorem


@dataclass(frozen=True, eq=False)
class Bound:
    """A statement about (a, A), or about that and (b, B). Without `support`, the prover itself proves it."""

    statement: Term
    support: Callable[[], Sequence[Theorem]] | None = None


def _tangent(at: Term) -> list[Theorem]:
    return [use("exp_tangent", at), laws.EXP_SIGN(at)]


def _shifted() -> list[Theorem]:
    return [*_tangent(a - b), consequence(Eq(exp(a), exp(a - b) * exp(b)), use("exp_add", a - b, b))]


def _ordered(x: Term, y: Term, u: Term, v: Term) -> Term:
    return And(Iff(x > y, u > v), Iff(x >= y, u >= v))


ORDER = Bound(_ordered(a, b, A, B), lambda: [use("exp_increasing", a, b), use("exp_increasing", b, a)])
OPPOSITE_ORDER = Bound(_ordered(a + b, Num(0), A * B, Num(1)), lambda: [laws.EXP_SIGN(a + b), use("exp_add", a, b)])
TANGENT = Bound(And(1 + a <= A, Implies(Ne(a, 0), 1 + a < A)), lambda: _tangent(a))
REFLECTED_TANGENT = Bound(
    And(A * (1 - a) <= 1, Implies(Ne(a, 0), A * (1 - a) < 1)),
    lambda: [*_tangent(-a), laws.EXP_OPPOSITE(a), laws.EXP_SIGN(a)],
)
_EXP_ABOVE_TANGENT = Law([a, b], exp(b) * (1 + a - b) <= exp(a), lambda: [*_shifted(), laws.EXP_SIGN(b)])
MOVING_TANGENT = Bound(B * (1 + a - b) <= A, lambda: [_EXP_ABOVE_TANGENT(a, b)])
CURVES = (
    Bound(Implies(a >= 0, a * (A + 1) >= 2 * (A - 1))),
    Bound(Implies(a <= 0, a * (A + 1) <= 2 * (A - 1))),
    Bound(Implies(a >= 0, 2 * a * A <= A**2 - 1)),
    Bound(Implies(a <= 0, 2 * a * A >= A**2 - 1)),
    Bound(Implies(a >= 0, 1 + a + a**2 / 2 <= A)),
    Bound(Implies(a <= 0, 1 + a + a**2 / 2 >= A)),
    Bound(1 + a + a**2 / 2 + a**3 / 6 <= A),
    Bound(A * (1 - a + a**2 / 2 - a**3 / 6) <= 1),
    Bound(A * (6 - 4 * a + a**2) >= 6 + 2 * a),
    Bound(A * (6 - 2 * a) <= 6 + 4 * a + a**2),
    Bound(a * (4 * A + 2) <= (A - 1) * (A + 5)),
    Bound(a * A * (2 * A + 4) >= (A - 1) * (5 * A + 1)),
)
_QUOTIENT = Law(
    [a, A, b, B], Implies(Eq(A, exp(a)), Eq(B, exp(b)), Eq(A / B, exp(a - b))), lambda: [*_shifted(), laws.EXP_SIGN(b)]
)
_NEAR_NUMBER = Law(
    [a, A, b, low, high],
    Implies(
        Eq(A, exp(a)),
        And(low <= exp(b), exp(b) <= high),
        low >= 0,
        And(low * (1 + a - b) <= A, A * (1 + b - a) <= high),
    ),
    lambda: [_EXP_ABOVE_TANGENT(a, b), _EXP_ABOVE_TANGENT(b, a), laws.EXP_SIGN(a)],
)


@memo_search
def _proved(bound: Bound, *, prove: Prover | None) -> Theorem:
    on_graph = substitute(bound.statement, {A: exp(a), B: exp(b)})
    if bound.support is not None:
        support = consequence(on_graph, *bound.support())
    else:
        assert prove is not None, "a bound with no support is offered only where calculus can prove it"
        support = prove(on_graph)
    if b not in bound.statement.free:
        return Law([a, A], Implies(Eq(A, exp(a)), bound.statement), lambda: [support]).theorem
    return Law([a, A, b, B], Implies(Eq(A, exp(a)), Eq(B, exp(b)), bound.statement), lambda: [support]).theorem


def _instance(bound: Bound, points: Sequence[OnGraph], prove: Prover | None) -> Theorem:
    values = [term for point in points for term in (point.place, point.height)]
    instance = kernel.specialise(_proved(bound, prove=prove), *values)
    return kernel.modus_ponens(instance, *(point.equation for point in points))


def on_graph(atom: App, known: Known) -> OnGraph | None:
    if atom.op is ops.EXP:
        return OnGraph(atom.args[0], atom, kernel.reflexive(atom))
    if atom.op not in (ops.LOG, ops.POW) or is_algebraic(atom) or not (positive := known.firmly(atom.args[0] > 0)):
        return None
    base = atom.args[0]
    if atom.op is ops.LOG:
        return OnGraph(atom, base, kernel.symmetric(kernel.modus_ponens(use("exp_log", base), positive)))
    return OnGraph(atom.args[1] * log(base), atom, kernel.modus_ponens(use("power_positive", *atom.args), positive))


def at_edges(atom: App, hypotheses: Sequence[Term]) -> Iterator[App]:
    """An application of one unknown, at the numerals that the hypotheses compare that unknown with."""
    if len(unknowns(atom)) == 1:
        (unknown,) = unknowns(atom)
        for hypothesis in filter(is_relation, hypotheses):
            for one, other in permutations(hypothesis.args):
                if one == unknown and not unknowns(other) and isinstance(edge := replace(atom, {one: other}), App):
                    inner = rational(edge.args[0])
                    if inner is None or (inner != 0 if atom.op is ops.EXP else inner > 0 and inner != 1):
                        yield edge


def broken(
    points: Sequence[OnGraph], model: Point, prove: Prover | None
) -> Iterator[tuple[object, int, Callable[[], Theorem]]]:
    """The facts that a model breaks, simplest first, each with a name, a rank and its proof.

    With a prover for the Taylor and Pade bounds they are among them, and so are tangents at numerals.
    """
    values = {point: (value(point.place, model), value(point.height, model)) for point in points}
    moving = [point for point in points if unknowns(point.place)]
    pairs = [pair for pair in combinations(points, 2) if pair[0] in moving or pair[1] in moving]
    alone = [(point,) for point in moving]
    ranks: list[tuple[Sequence[Bound], Sequence[Sequence[OnGraph]]]] = [
        ((ORDER,), pairs),
        ((TANGENT, REFLECTED_TANGENT), alone),
        ((OPPOSITE_ORDER,), pairs),
        ((MOVING_TANGENT,), pairs + [pair[::-1] for pair in pairs]),
        (CURVES if prove else (), alone),
    ]
    for rank, (bounds, groups) in enumerate(ranks):
        for group in groups:
            numbers = [number for point in group for number in values[point]]
            at = {variable.key: number for variable, number in zip((a, A, b, B), numbers, strict=False)}
            for bound in bounds:
                if value(bound.statement, at) == 0:
                    name = (bound, *(point.place for point in group))
                    yield name, rank, partial(_instance, bound, group, prove)
                    break
    for point in moving if prove else ():
        yield from _tangent_at_numeral(point.place, *values[point], len(ranks) - 1, partial(_near_number, point))
    for one, other in combinations(moving, 2) if prove else ():
        (x, u), (y, v) = values[one], values[other]
        if v > 0:
            yield from _tangent_at_numeral(
                one.place - other.place, x - y, u / v, len(ranks), partial(_between, one, other)
            )


def _tangent_at_numeral(
    name: Term, place: float, height: float, rank: int, instance: Callable[[Fraction], Theorem]
) -> Iterator[tuple[object, int, Callable[[], Theorem]]]:
    if 0 < height < math.inf and abs(gap := place - math.log(height)) > 1e-7:
        of_logs = all(is_app(leaf, ops.LOG) for leaf in leaves(name))
        centre = simple(math.log(height) if of_logs else place, abs(gap) / 8)
        if abs(centre) < _FARTHEST:
            yield (name, centre), rank, partial(instance, centre)


def _between(one: OnGraph, other: OnGraph, centre: Fraction) -> Theorem:
    """The same for the point that is the quotient of two others."""
    law = _QUOTIENT(one.place, one.height, other.place, other.height)
    equation = kernel.modus_ponens(law, one.equation, other.equation)
    return _near_number(OnGraph(one.place - other.place, one.height / other.height, equation), centre)


def _near_number(point: OnGraph, centre: Fraction) -> Theorem:
    enclosure = constant_bounds(exp(centre), 6) if centre else None
    if enclosure is None:
        return _instance(TANGENT, [point], None)
    lower, upper = enclosed(enclosure.conclusion)
    law = _NEAR_NUMBER(point.place, point.height, centre, lower, upper)
    return kernel.modus_ponens(law, point.equation, enclosure, consequence(Num(lower) >= 0))
