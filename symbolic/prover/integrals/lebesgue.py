"""Integrals over intervals of the real line: cut at kinks, change the variable, and read off master integrals."""

from collections.abc import Sequence
from functools import reduce
from math import perm

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Law, branch, left, linear, right, use
from symbolic.prover.integrals.methods import (
    Antiderivative,
    Change,
    Cut,
    Difference,
    Instance,
    Method,
    method,
    vanishing_log,
)
from symbolic.prover.integrals.monomials import Monomial, monomials_of, proportion, separated
from symbolic.prover.integrals.outcomes import (
    Outcome,
    assumed,
    combination,
    combined,
    combined_under,
    dominating,
    equated,
    equated_under,
    refuted,
    restricted,
    summed,
    supposed_integrable,
)
from symbolic.prover.integrals.regions import LINE, Region, derivative, kink, slope
from symbolic.prover.integrals.scope import Scope, Stuck, Undecided, X, at, over, varies
from symbolic.prover.real.laws import EXP_SIGN
from symbolic.prover.real.quotients import power
from symbolic.terms import ops
from symbolic.terms.build import Abs, exp
from symbolic.terms.inspection import ONE, ZERO
from symbolic.terms.logic import And, Eq, Implies, Ne
from symbolic.terms.tree import Num, Term, Var
lazy from symbolic.prover.integrals.suggestions import antiderivative

LEBESGUE, MOST_STEPS = ops.LEBESGUE(), 12
_y, _s, _d, _u, _v = (Var(f"any {name}") for name in "ysduv")


def on_line(scope: Scope, body: Term) -> Outcome:
    outcome = on(scope, LINE, body)
    return equated(outcome, kernel.symmetric(branch(outcome.integrand, kernel.conjoin())))


def on(scope: Scope, region: Region, body: Term, steps: int = MOST_STEPS) -> Outcome:
    """The outcome for the body restricted to the region, which is not empty."""
    scope.budget.seconds()
    if not steps:
        raise Stuck("too many changes of variable")
    inside = scope.given(region.guard)
    try:
        resolved = inside.prepared(body)
        if right(resolved) == ZERO:
            return _scaled(scope, region, resolved, None)
        constant, varying = separated(right(resolved))
        if constant != ONE and scope.known.holds(Ne(constant, 0)):
            return _scaled(scope, region, resolved, (constant, on(scope, region, varying, steps)))
        chosen = [(method(scope, region, m), m) for m in monomials_of(inside, body)]
    except Undecided as undecided:
        return _cut(scope, region, body, kink(scope, region, undecided), steps)
    groups: dict[Method, list[Monomial]] = {}
    for way, monomial in chosen:
        groups.setdefault(way, []).append(monomial)
    if len(groups) == 1 and not isinstance(way := chosen[0][0], Instance):
        form = inside.form(body)
        return equated_under(_by(way, scope, region, right(form), groups[way], steps - 1), region.guard, form)
    instances = [way for way in groups if isinstance(way, Instance)]
    divergent = [way for way in instances if not scope.true(way.master.at(way.master.condition, way.values))]
    if len(divergent) > 1:
        return _tilted(scope, region, body, divergent, steps - 1)
    parts = []
    for way, group in groups.items():
        total = reduce(ops.ADD, [monomial.term for monomial in group])
        if isinstance(way, Instance):
            parts.append(multiple(scope, region.guard, total, way))
        else:
            parts.append((ONE, _by(way, scope, region, total, group, steps - 1)))
    return combined_under(scope, LEBESGUE, region.guard, body, parts)


def _scaled(scope: Scope, region: Region, resolved: Theorem, part: tuple[Term, Outcome] | None) -> Outcome:
    """A constant factor stays outside, where the algebra of the integrand never meets it."""
    outcome = combined_under(scope, LEBESGUE, region.guard, right(resolved), [part] if part else [], rational=True)
    return equated_under(outcome, region.guard, resolved)


def multiple(scope: Scope, guard: Term, body: Term, instance: Instance) -> tuple[Term, Outcome]:
    """The body as a constant times an instance of a master."""
    coefficient = _ratio(scope.given(guard), body, instance.body)
    if varies(coefficient):
        raise Stuck(f"{body} is no multiple of {instance.master.name}")
    return coefficient, instance.master.outcome(scope, instance.values, instance.counts)


def _ratio(inside: Scope, body: Term, other: Term) -> Term:
    quotient, above, below = proportion(inside, body, other)
    return inside.value(quotient.factored(above, below))


def _by(way: Method, scope: Scope, region: Region, body: Term, group: Sequence[Monomial], steps: int) -> Outcome:
    if isinstance(way, Change):
        return _changed(scope, region, body, way, steps)
    if isinstance(way, Cut):
        return _cut(scope, region, body, way.point, steps)
    if isinstance(way, Difference):
        parts = [(ONE, on(scope, way.larger, body, steps)), (Num(-1), on(scope, way.excess, body, steps))]
        return _assembled(scope, region, body, parts, region.ends, [*region.ordered(scope), *way.excess.ordered(scope)])
    assert isinstance(way, Antiderivative)
    primitive = reduce(ops.ADD, [_antiderivative(scope, region, monomial) for monomial in group])
    return _by_antiderivative(scope, region, body, primitive, way.improper is not None)


def _cut(scope: Scope, region: Region, body: Term, point: Term, steps: int) -> Outcome:
    halves = region.halves(point)
    order = [fact for half in halves for fact in half.ordered(scope)]
    parts, stuck = [], None
    for half in reversed(halves):
        try:
            outcome = on(scope, half, body, steps)
        except Stuck as error:
            stuck = error
            continue
        if outcome.equation is None:
            smaller = Abs(outcome.integrand) <= Abs(restricted(region.guard, body))
            return dominating(restricted(region.guard, body), outcome, linear(smaller, *order))
        parts.append((ONE, outcome))
    if stuck:
        raise stuck
    return _assembled(scope, region, body, parts, [point], order)


def _assembled(
    scope: Scope,
    region: Region,
    body: Term,
    parts: Sequence[tuple[Term, Outcome]],
    points: list[Term],
    order: list[Theorem],
) -> Outcome:
    """The parts have the same body on other regions, and add up to this one except at the points."""
    avoided = [use("point_null", point) for point in points]
    same = linear(Eq(restricted(region.guard, body), combination(parts)), *order, *assumed(avoided))
    return combined(scope, LEBESGUE, parts, same, *avoided)


def _changed(scope: Scope, region: Region, body: Term, change: Change, steps: int) -> Outcome:
    old, new, guard = change.old, change.new, change.region.guard
    outcome = on(scope, change.region, at(body, old) * Abs(slope(old)), steps)
    before, after = scope.given(region.guard), scope.given(guard)
    forth = [derivative(after, old), after.require(at(region.guard, old)), after.equal(at(new, old), X)]
    back = [before.require(at(guard, new)), before.equal(at(old, new), X)]
    law = use("substitution", *map(over, (old, slope(old), new, guard, region.guard, body)))
    bijective = [
        kernel.generalise(X, kernel.discharge(g, kernel.conjoin(*facts)))
        for g, facts in ((guard, forth), (region.guard, back))
    ]
    return outcome.carried(*kernel.split(kernel.modus_ponens(law, *bijective)))


def _antiderivative(scope: Scope, region: Region, monomial: Monomial) -> Term:
    inside, n = scope.given(region.guard), monomial.degree
    if not monomial.bases:
        rate = monomial.rate(X)
        wave = _ratio(inside, monomial.term, power(X, n))
        if not scope.sign(rate):
            raise Stuck("the exponent vanishes")
        terms: list[Term] = [(-1) ** k * perm(n, k) * power(X, n - k) / rate ** (k + 1) for k in range(n + 1)]
        return wave * reduce(ops.ADD, terms)
    return antiderivative(inside, monomial, vanishing_log(scope, region, monomial))


def _by_antiderivative(scope: Scope, region: Region, body: Term, primitive: Term, improper: bool) -> Outcome:
    """The body must be continuous up to the ends or, if it is improper there, keep one sign."""
    (low, high), inside = region.ends, scope.given(region.guard)

    def continuous(function: Term) -> Theorem:
        rule = kernel.specialise(kernel.continuity(over(function)), low, high)
        return kernel.modus_ponens(rule, scope.always(left(rule)))

    def throughout(theorem: Theorem) -> Theorem:
        return kernel.generalise(X, kernel.discharge(region.guard, theorem))

    sign = Num(inside.sign(body)) if improper else ONE
    primitive = sign * primitive
    law = use("fundamental_theorem", over(primitive), over(slope(primitive)), low, high)
    law = kernel.modus_ponens(
        law, scope.require(low <= high), continuous(primitive), throughout(derivative(inside, primitive))
    )
    tame = throughout(inside.require(slope(primitive) >= 0)) if improper else continuous(slope(primitive))
    outcome = Outcome.of(kernel.modus_ponens(law, linear(left(law), tame)))
    return combined_under(scope, LEBESGUE, region.guard, body, [(sign, outcome)])


_BETWEEN_TILTS = Law(
    [_d, _s],
    Implies(_d >= 0, exp(_d * _s) <= 1 + exp((_d + 1) * _s)),
    lambda: [EXP_SIGN(_d * _s), EXP_SIGN((_d + 1) * _s), use("exp_increasing", _d * _s, (_d + 1) * _s)],
)
_BOUNDED_TILT = Law(
    [_y, _u, _v],
    Implies(And(_u > 0, _v > 0, _u <= 1 + _v), Abs(_y * _u) <= Abs(_y + _y * _v)),
)


def _tilted(scope: Scope, region: Region, body: Term, divergent: Sequence[Instance], steps: int) -> Outcome:
    """Several monomials diverge. A factor exp(d*S) leaves only the worst divergent, and exp((d + 1)*S) none; but the
    first factor is at most 1 plus the second, so the body itself cannot be integrable."""
    master = divergent[0].master
    for parameter in master.statistics:
        values = [way.values[master.variables.index(parameter)] for way in divergent]
        worst = [v for v in values if all(scope.holds(other > v) for other in values if other is not v)]
        if worst and parameter in master.condition.free and scope.holds(worst[0] <= 0):
            break
    else:
        raise Stuck("several parts diverge equally")
    shift, statistic = scope.value(-worst[0]), master.statistics[parameter]
    near, far = exp(shift * statistic), exp((shift + 1) * statistic)
    critical, convergent = (on(scope, region, body * factor, steps) for factor in (near, far))
    if critical.equation or not convergent.equation:
        raise Stuck("several parts diverge")
    supposed = supposed_integrable(LEBESGUE, restricted(region.guard, body))
    larger = summed(LEBESGUE, [(ONE, supposed), (ONE, convergent)])
    tilts = kernel.modus_ponens(_BETWEEN_TILTS(shift, statistic), scope.require(shift >= 0))
    sizes = kernel.conjoin(use("exp_positive", shift * statistic), use("exp_positive", (shift + 1) * statistic), tilts)
    bound = linear(
        Abs(critical.integrand) <= Abs(larger.integrand), kernel.modus_ponens(_BOUNDED_TILT(body, near, far), sizes)
    )
    return refuted(supposed, larger.verdict, dominating(larger.integrand, critical, bound))
