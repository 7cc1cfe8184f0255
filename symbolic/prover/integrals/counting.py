"""Sums over the whole numbers: finitely many points, and a master series for the rest."""

from collections.abc import Sequence
from math import ceil, floor

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import linear, right, use
from symbolic.prover.integrals import masters
from symbolic.prover.integrals.lebesgue import multiple
from symbolic.prover.integrals.methods import Instance
from symbolic.prover.integrals.monomials import Monomial, monomials_of
from symbolic.prover.integrals.outcomes import Outcome, assumed, combination, combined, combined_under, equated
from symbolic.prover.integrals.regions import Region, cuts_of, partition
from symbolic.prover.integrals.scope import Scope, Stuck, X, at
from symbolic.terms import ops
from symbolic.terms.definitions import IS_INTEGER
from symbolic.terms.inspection import ONE, ZERO
from symbolic.terms.logic import Eq, between
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Num, Term

COUNTING, MOST_POINTS = ops.COUNTING(), 40


def listed(region: Region) -> list[Term] | None:
    """The whole numbers of a region, if they are few."""
    if not (isinstance(region.low, Num) and isinstance(region.high, Num)):
        return None
    numbers = range(floor(region.low.value) + 1, ceil(region.high.value))
    return [Num(number) for number in numbers] if numbers.stop - numbers.start <= MOST_POINTS else None


def whole(scope: Scope, points: Sequence[Term]) -> list[Term]:
    return [point for point in points if point.sort is INT or scope.true(IS_INTEGER(point))]


def at_point(body: Term, point: Term) -> Theorem:
    """|- x = point implies body = its value there"""
    return kernel.discharge(Eq(X, point), kernel.rewrite(body, kernel.assume(Eq(X, point))))


def over_integers(scope: Scope, body: Term) -> Outcome:
    integral = use("counting_whole")
    unfloored = kernel.rewrite(body, linear(Eq(ops.FLOOR(X), X), *assumed([integral])))
    if right(unfloored) != body:
        return equated(over_integers(scope, right(unfloored)), unfloored, integral)
    pieces = partition(scope, lambda inside: _resolved(inside, body))
    points, wide = whole(scope, cuts_of(pieces)), []
    facts = [fact for region, _ in pieces for fact in region.ordered(scope)]
    for region, equation in pieces:
        if (equation is None or right(equation) != ZERO) and (few := listed(region)) is not None:
            points += few
            continue
        if equation is None:
            raise Stuck("the summand is undefined")
        facts.append(kernel.discharge(region.guard, equation))
        if right(equation) != ZERO:
            wide.append((region, right(equation)))
    if len(wide) > 1:
        raise Stuck("a series in several pieces")
    parts: list[tuple[Term, Outcome]] = []
    series: Term = ZERO
    for region, term in wide:
        before = listed(Region(Num(-1), region.low))
        if before is None or not isinstance(region.low, Num) or region.low.value < -1:
            raise Stuck("a series that does not start near 0")
        points += before
        parts.append((ONE, _series(scope, region, term)))
        series = parts[0][1].integrand
    for point in dict.fromkeys(points):
        mass = scope.form(at(body, point) - at(series, point))
        facts += [mass, at_point(body, point), at_point(series, point)]
        law = kernel.modus_ponens(use("counting_point", point, right(mass)), scope.require(IS_INTEGER(point)))
        parts.append((ONE, Outcome.of(law)))
    same = linear(Eq(body, combination(parts)), *facts, *assumed([integral]))
    return combined(scope, COUNTING, parts, same, integral).simplified(scope)


def _resolved(inside: Scope, body: Term) -> Theorem | None:
    """None where it is undefined, as it may be between two whole numbers."""
    try:
        return inside.prepared(body)
    except Stuck:
        return None


def _series(scope: Scope, region: Region, body: Term) -> Outcome:
    """The sum from 0 to the upper end of the region."""
    guard = X >= 0 if region.high is None else between(0, X, region.high)
    monomials = monomials_of(scope.given(guard), body)
    parts = [multiple(scope, guard, monomial.term, _instance(region, monomial)) for monomial in monomials]
    return combined_under(scope, COUNTING, guard, body, parts)


def _instance(region: Region, monomial: Monomial) -> Instance:
    rate, counts = monomial.rate(X), (monomial.degree,)
    if monomial.degree < 0 or (region.high is not None and region.high.sort is not INT):
        raise Stuck("no master series fits")
    if region.high is not None:
        return Instance(masters.BINOMIAL_THEOREM, (rate, region.high), counts)
    if monomial.others:
        return Instance(masters.EXPONENTIAL_SERIES, (rate,), counts)
    return Instance(masters.GEOMETRIC_SERIES, (-rate,), counts)
