"""Jensen's inequality, for whatever function a sum or an integral applies.

The function is compared with its tangent at the mean. That it lies on one side of its tangents is a statement about
two reals, which the real prover shows. The tangent then sums or integrates to the function of the mean.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.calculus import derivative
from symbolic.prover import polynomials, weighted
from symbolic.prover.averages import average_of
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import Law, backwards, implied, left, linear, pieces, right
from symbolic.prover.moves import Effort
from symbolic.prover.normal_goal import NormalGoal, totals_in
from symbolic.prover.weighted import Weighted
from symbolic.terms import definitions, ops
from symbolic.terms.build import reals
from symbolic.terms.defining import unfolded
from symbolic.terms.errors import SortError
from symbolic.terms.inspection import as_difference, atoms, dependent_parts
from symbolic.terms.logic import And, Eq, If, Implies, Ne, Not, is_app
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.sorts import REAL, is_number
from symbolic.terms.tree import App, Num, Op, Term, Var, fresh, replace, substitute

MAX_TOTALS, MAX_READINGS, MAX_TRIED = 6, 12, 2
_KINKS = (definitions.ABS, definitions.MIN, definitions.MAX)
# Below, t is the total of a function, a and b are an intercept and a slope, m is the total of the argument,
# w that of the weights and y the mean. A gap g is the total of the function less the line.
_g, _t, _a, _b, _m, _w, _y, _v = reals("g t a b m w y v")
_BALANCED = Eq(_m, _w * _y)
_GAP_CLOSES = {
    sign: Law(
        [_g, _t, _v, _b, _m, _w, _y],
        Implies(
            _g >= 0, Eq(_g, sign * _t + -sign * (_v - _b * _y) * _w + -sign * _b * _m), _BALANCED, relation(_t, _w * _v)
        ),
    )
    for sign, relation in ((1, ops.GE), (-1, ops.LE))
}
_AT_EDGE = Law(
    [_g, _a, _b, _m, _w, _y, _v],
    Implies(
        _g >= 0,
        Eq(_g, _a * _w + _b * _m),
        _BALANCED,
        _w > 0,
        Eq(_v, _a + _b * _y),
        Not(_v > 0),
        And(Eq(_g, 0), Eq(_v, 0)),
    ),
)


def by_jensen(goal: Goal) -> Theorem | None:
    """By arithmetic, with Jensen's inequality for a sum or an integral whose mean the goal speaks of too.

    >>> uses(by_jensen, exp(P.E(X)) <= P.E(exp(X)), P.integrable(X), P.integrable(exp(X)))
    True
    """
    if goal.context.nesting > 1:
        return None
    normal = goal.remembered(NormalGoal)
    for bound, reason in _inequalities(normal.context, [goal.statement, normal.target, *normal.related], goal.effort):
        if normal.add([bound]) and (found := normal.attempt(Effort.ROUTINE)) is not None:
            goal.context.note(reason)
            return found
    return None


def _inequalities(context: Context, terms: Sequence[Term], effort: Effort) -> Iterator[tuple[Theorem, Remark]]:
    totals = _totals(terms)

    def is_about_the_terms(reading: _Reading) -> bool:
        means = [right(context.canonical(reading.average.of(part))) for part in (reading.argument, Num(1))]
        return set(_totals(means)).issubset(totals)

    for total in totals[:MAX_TOTALS]:
        readings = filter(is_about_the_terms, islice(_readings(context, total), MAX_READINGS))
        attempts = (_Attempt(context, reading).bound(effort) for reading in islice(readings, MAX_TRIED))
        yield from islice(filter(None, attempts), 1)


def _totals(terms: Sequence[Term]) -> list[App]:
    oriented = (atom for term in terms for atom in atoms(term) if is_app(atom, definitions.INTEGRAL_BETWEEN))
    upwards = [atoms(unfolded(integral))[-2] for integral in oriented]
    return [binder for binder in totals_in([*upwards, *terms]) if binder.op in (ops.SUM, ops.INTEGRAL)]


@dataclass(frozen=True)
class _Reading:
    """The body of a sum or an integral as a weight times `value`, which is `function` at x = `argument`."""

    average: Weighted
    value: Term
    function: Term
    x: Var
    argument: Term


def _readings(context: Context, total: App) -> Iterator[_Reading]:
    plain, body = average_of(context, total)
    point = plain.point
    x = fresh("x", REAL, context.free, total.free, point.free)
    factors = [factor for factor in weighted.factors(body) if point in factor.free]
    for argument in (part for part in dependent_parts(body, point) if is_number(part.sort) and part != body):
        try:
            inside = [factor for factor in factors if point not in replace(factor, {argument: x}).free]
        except SortError:
            continue
        # In p log p, the first p may be part of the function or the weight.
        for chosen in dict.fromkeys((tuple(inside), tuple(factor for factor in inside if factor != argument))):
            weight = polynomials.product(factor for factor in factors if factor not in chosen)
            average, value = Weighted(plain, weight, body), polynomials.product(chosen)
            if _is_curved(function := replace(value, {argument: x}), x):
                yield _Reading(average, value, function, x, argument)
                if is_app(argument, ops.DIV) and weight != Num(1):
                    yield _Reading(average, value, replace(value, {argument: 1 / x}), x, ops.DIV(*argument.args[::-1]))


def _slope(function: Term, x: Var) -> Term:
    """The derivative, or at a kink that of one of the pieces."""
    for part in dependent_parts(function, x):
        if is_app(part, *_KINKS):
            return _slope(replace(function, {part: unfolded(part)}), x)
        if is_app(part, ops.ITE):
            return If(part.args[0], *(_slope(replace(function, {part: piece}), x) for piece in part.args[1:]))
    return derivative(function, x)[0]


def _is_affine(term: Term, x: Var) -> bool:
    return set(polynomials.collected(polynomials.polynomial(term), x)) <= {(), (x,)}


def _is_curved(function: Term, x: Var) -> bool:
    if _is_affine(function, x) or any(is_app(part, definitions.INDICATOR) for part in dependent_parts(function, x)):
        return False
    try:
        _slope(function, x)
    except NotApplicable:
        return False
    return True


class _Attempt:
    """Jensen's inequality for one reading. Until the end, the mean is a variable."""

    def __init__(self, context: Context, reading: _Reading) -> None:
        self.context, self.reading, self.average, self.x = context, reading, reading.average, reading.x
        self.mean = fresh("mean", REAL, context.free, self.average.of(reading.value).free)
        self.mass, self.moment = self.average.of(Num(1)), self.average.of(reading.argument)
        self.balanced = kernel.assume(Eq(self.moment, self.mass * self.mean))
        self.height, self.slope = (self.at_mean(term) for term in (reading.function, _slope(reading.function, self.x)))

    def at_mean(self, term: Term) -> Term:
        return substitute(term, {self.x: self.mean})

    def at_point(self, term: Term) -> Term:
        return substitute(term, {self.x: self.reading.argument})

    def bound(self, effort: Effort) -> tuple[Theorem, Remark] | None:
        """How the total compares with the total weight times the function of the mean, and why."""
        positive = self.context.holds(self.mass > 0)
        domain = self.domain() if positive else {}
        tangent = self.height + self.slope * (self.x - self.mean)
        side = positive and self.side(tangent, domain, effort)
        if positive is None or not side:
            return None
        (sign, law), value = side, self.reading.value
        gap = sign * (value - self.at_point(tangent))
        parts = [(Num(sign), value), (-sign * (self.height - self.slope * self.mean), Num(1))]
        apart = self.average.linear(self.context, gap, [*parts, (-sign * self.slope, self.reading.argument)])
        found = apart and self.no_deficit(self.context.knowing(apart, positive, self.balanced), gap, law, domain)
        if apart is None or found is None:
            return None
        values = (self.average.of(gap), self.average.of(value), self.height, self.slope, self.moment, self.mass)
        found = _GAP_CLOSES[sign](*values, self.mean, given=[found, [*pieces(apart)][-1], self.balanced])
        shape = "convex" if sign > 0 else "concave"
        return self.at_true_mean(found, positive), remark(
            "by Jensen's inequality, as {} is {}", self.reading.function, shape
        )

    def domain(self) -> dict[Term, Op]:
        """The margins by which the argument is nonnegative and in the function's domain, each with `>=` or `>`."""
        shapes = filter(None, map(as_difference, kernel.obligations(self.reading.function)))
        margins = [margin for _, margin in shapes if self.x in margin.free and _is_affine(margin, self.x)]
        found: dict[Term, Op] = {}
        for margin in (polynomials.as_term(polynomials.polynomial(term)) for term in (*margins, self.x)):
            for relation in (ops.GT, ops.GE):
                if margin not in found and self.average.has_throughout(
                    self.context, relation(self.at_point(margin), 0)
                ):
                    found[margin] = relation
        return found

    def side(self, tangent: Term, domain: dict[Term, Op], effort: Effort) -> tuple[int, Theorem] | None:
        """The sign of the function less its tangent, and the proof for each x, if the mean is inside the domain."""
        bounds = [relation(margin, 0) for margin, relation in domain.items()]
        inner = reduce(Context.supposing, [*bounds, *(self.at_mean(margin) > 0 for margin in domain)], self.context)
        for care in dict.fromkeys((Effort.ROUTINE, effort)):
            for sign, relation in ((1, ops.GE), (-1, ops.LE)):
                found = inner.shallow.prove(relation(self.reading.function, tangent), care)
                if found is not None:
                    for bound in reversed(bounds):
                        found = kernel.discharge(bound, found)
                    return sign, kernel.generalise(self.x, found)
        return None

    def no_deficit(self, context: Context, gap: Term, law: Theorem, domain: dict[Term, Op]) -> Theorem | None:
        """That the gap between the function and its tangent has a nonnegative total."""

        def by_law(inner: Context) -> Theorem | None:
            bounds = (inner.holds(relation(self.at_point(margin), 0)) for margin, relation in domain.items())
            instance = implied(kernel.specialise(law, self.reading.argument), *bounds)
            return instance and self.as_written(inner, gap, instance)

        interior = [self.at_mean(margin) > 0 for margin in domain]
        found = self.average.nonnegative(reduce(Context.supposing, interior, context), gap, by_law)
        found = found and kernel.split(found)[0]
        for margin, inside in zip(domain, interior, strict=True):
            edge = found and self.at_edge(context, margin, gap)
            found = found and edge and kernel.cases(inside, found, edge)
        return found

    def as_written(self, context: Context, gap: Term, fact: Theorem) -> Theorem | None:
        same = context.prove(Eq(self.at_point(self.reading.function), self.reading.value), Effort.ROUTINE)
        return same and linear(gap >= 0, fact, same)

    def at_edge(self, context: Context, margin: Term, gap: Term) -> Theorem | None:
        """The mean is at an end of the domain only if the argument is there too, and then there is no gap."""
        argument, each, mean = self.reading.argument, self.at_point(margin), self.at_mean(margin)
        start, rate = substitute(margin, {self.x: Num(0)}), _slope(margin, self.x)
        apart = self.average.linear(context, each, [(start, Num(1)), (rate, argument)])
        nonnegative = apart and self.average.nonnegative(context.knowing(apart), each)
        if apart is None or nonnegative is None:
            return None
        facts = [kernel.split(nonnegative)[0], [*pieces(apart)][-1], self.balanced, context.known[self.mass > 0]]
        facts += [kernel.identity(mean, start + rate * self.mean), kernel.assume(Not(mean > 0))]
        values = (self.average.of(each), start, rate, self.moment, self.mass, self.mean, mean)
        null, at_end = kernel.split(_AT_EDGE(*values, given=facts))

        def no_gap(inner: Context) -> Theorem | None:
            meets = weighted.at_point(inner, Eq(self.mean, argument), self.average.weight * argument)
            if meets is None:
                return None
            touches = kernel.rewrite(gap >= 0, meets)
            level = kernel.identity(
                self.at_point(_slope(self.reading.function, self.x)) * (argument - argument), Num(0)
            )
            found = self.as_written(inner, substitute(gap, {self.mean: argument}), level)
            return found and backwards(touches, found)

        found = self.average.nonnegative(weighted.vanishing(context.knowing(at_end), nonnegative, null), gap, no_gap)
        return found and kernel.split(found)[0]

    def at_true_mean(self, found: Theorem, positive: Theorem) -> Theorem:
        general = kernel.generalise(self.mean, kernel.discharge(self.balanced.conclusion, found))
        unit = self.context.holds(Eq(self.mass, 1))
        if unit is None:
            mean = self.moment / self.mass
            balance = kernel.identity(self.moment, self.mass * mean, [linear(Ne(self.mass, 0), positive)])
            return kernel.modus_ponens(kernel.specialise(general, mean), balance)
        result = kernel.specialise(general, self.moment)
        result = kernel.convert(kernel.rewrite(result.conclusion, unit), result)
        return kernel.modus_ponens(result, linear(left(result)))
