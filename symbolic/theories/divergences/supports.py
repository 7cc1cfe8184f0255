"""Where a density is positive, and whether another is positive there too."""

from collections.abc import Callable
from dataclasses import dataclass

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import branch, left, linear, right, use
from symbolic.prover.integrals.counting import at_point, listed, whole
from symbolic.prover.integrals.laws import Distribution
from symbolic.prover.integrals.lebesgue import LEBESGUE, on
from symbolic.prover.integrals.outcomes import Outcome, assumed, equated
from symbolic.prover.integrals.regions import Region, cuts_of, partition
from symbolic.prover.integrals.scope import Scope, Stuck, X, at, over
from symbolic.terms import ops
from symbolic.terms.definitions import IS_INTEGER
from symbolic.terms.inspection import ONE, ZERO
from symbolic.terms.logic import Eq, Implies, Ne, Not, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Term, Var, bind, children

type Place = Region | Term
type Prover = Callable[[Scope, Term], Theorem]


def positivity(scope: Scope, density: Term) -> Theorem:
    """|- density > 0, or its negation. Only the outer guards are resolved, since kinks inside seldom matter."""
    if not is_app(density, ops.ITE):
        scope.sign(density)  # a mass that vanishes may pin a parameter
        return scope.decide(density > 0)
    equation = branch(density, scope.decide(density.args[0]))
    inner = positivity(scope, right(equation))
    return linear(density > 0 if _is_positive(inner) else Not(density > 0), equation, inner)


def _is_positive(decision: Theorem) -> bool:
    return not is_app(decision.conclusion, ops.NOT)


class Support:
    """The intervals, and for a discrete law the points between them, on which its density is positive."""

    def __init__(self, scope: Scope, law: Distribution) -> None:
        self.scope, self.law = scope, law
        pieces = partition(scope, lambda inside: positivity(inside, law.density))
        self._facts = [kernel.discharge(region.guard, decision) for region, decision in pieces]
        self._cuts = cuts_of(pieces)
        self.regions = [
            r for r, decision in pieces if _is_positive(decision) and (self.is_continuous or listed(r) != [])
        ]
        self.points = []
        for point in self._counted(self._cuts):
            decision = positivity(scope, at(law.density, point))
            self._facts += [decision, at_point(law.density, point)]
            if _is_positive(decision):
                self.points.append(point)

    @property
    def is_continuous(self) -> bool:
        return self.law.base == LEBESGUE

    def _counted(self, points: list[Term]) -> list[Term]:
        return [] if self.is_continuous else whole(self.scope, points)

    def _pieces(self, claim: Term, prove: Prover) -> tuple[list[tuple[Place, Theorem]], list[Term]]:
        found: list[tuple[Place, Theorem]] = [(point, prove(self.scope, at(claim, point))) for point in self.points]
        cuts = []
        for region in self.regions:
            pieces = partition(self.scope, lambda inside: prove(inside, claim), region)
            cuts += cuts_of(pieces[1:])
            found += [(point, prove(self.scope, at(claim, point))) for point in self._counted(cuts_of(pieces[1:]))]
            found += [piece for piece in pieces if self.is_continuous or listed(piece[0]) != []]
        return found, cuts

    def surely(self, claim: Term, prove: Prover) -> Theorem:
        """|- almost surely the claim, which `prove` shows on each piece."""
        return self._surely(claim, *self._pieces(claim, prove))

    def _surely(self, claim: Term, found: list[tuple[Place, Theorem]], cuts: list[Term]) -> Theorem:
        facts = list(self._facts)
        for place, theorem in found:
            facts += (
                [kernel.discharge(place.guard, theorem)]
                if isinstance(place, Region)
                else [theorem, at_point(claim, place)]
            )
        known = (
            [use("point_null", cut) for cut in (*self._cuts, *cuts)] if self.is_continuous else [use("counting_whole")]
        )
        return self.law.almost_surely(linear(Implies(self.law.density > 0, claim), *facts, *assumed(known)), *known)

    def compared(self, other: Distribution) -> Theorem | Singular:
        """|- almost surely the other density is positive; or why the law is not absolutely continuous."""
        if other.base != self.law.base:
            return self._against_other_base(other)
        claim = other.density > 0
        found, cuts = self._pieces(claim, lambda scope, goal: positivity(scope, children(goal)[0]))
        for place, decision in found:
            if not _is_positive(decision):
                event = other.almost_surely(kernel.discharge(claim, kernel.assume(claim)))
                return self._singular(other, event, place, decision)
        return self._surely(claim, found, cuts)

    def _against_other_base(self, other: Distribution) -> Singular:
        place: Place = self.points[0] if self.points else self.regions[0]
        if self.is_continuous:
            known, n = use("counting_whole"), Var("n", INT)
            each = kernel.generalise(n, use("point_null", n))
            avoided = kernel.modus_ponens(use("almost_surely_countable", LEBESGUE, bind(n, over(Ne(X, n)))), each)
            fractional = linear(Not(IS_INTEGER(X)), kernel.specialise(assumed([avoided])[0], ops.FLOOR(X)))
            missed, extra = fractional, [avoided]
        else:
            place = self._whole_point(place)
            known, extra = use("point_null", place), []
            missed = kernel.conjoin()
        event = other.almost_surely(kernel.discharge(other.density > 0, assumed([known])[0]), known)
        return self._singular(other, event, place, missed, *extra)

    def _whole_point(self, place: Place) -> Term:
        if not isinstance(place, Region):
            return place
        point = self.scope.value(ZERO if not place.ends else place.ends[0] + (1 if place.low is not None else -1))
        if not (place.contains(self.scope, point) and whole(self.scope, [point])):
            raise Stuck("no whole number is known to lie between two cuts")
        return point

    def _singular(
        self, other: Distribution, event: Theorem, place: Place, missed: Theorem, *known: Theorem
    ) -> Singular:
        """The event is almost sure under the other law, but `missed` at a place of positive mass under this one."""
        scope, law, claim = self.scope, self.law, right(event)(X)
        facts = [*self._facts, kernel.discharge(place.guard, missed) if isinstance(place, Region) else missed]
        if isinstance(place, Region) and self.is_continuous:
            low = place.low if place.low is not None else ZERO if place.high is None else place.high - 1
            window = Region(low, low + 1 if place.high is None else place.high)
            mass = on(scope, window, ONE).simplified(scope)
            facts += [scope.require(bound) for bound in _nested(place, self.regions, scope)]
        else:
            place = self._whole_point(place)
            mass = Outcome.of(kernel.modus_ponens(use("counting_point", place, 1), scope.require(IS_INTEGER(place))))
            facts += [at_point(claim, place), *(fact for fact in scope.known.near(place > 0))]
        continuous = kernel.assume(ops.ABSOLUTELY_CONTINUOUS(law.term, other.term))
        sure = kernel.convert(law.law("density_null_sets", claim), transferred(continuous, event))
        vanishing = linear(Eq(mass.integrand, 0), *facts, *assumed([sure, *known]))
        zero = equated(Outcome.of(use("integral_of_zero", law.base)), vanishing, sure, *known)
        assert zero.equation is not None and mass.equation is not None
        absurd = kernel.discharge(continuous.conclusion, zero.equation)
        return Singular(linear(Not(continuous.conclusion), absurd, mass.equation, scope.require(mass.value > 0)), place)


def _nested(place: Region, regions: list[Region], scope: Scope) -> list[Term]:
    """How the place lies inside the region of the support that it was cut from."""
    for region in regions:
        pairs = [
            (a, b) for a, b in ((region.low, place.low), (place.high, region.high)) if a is not None and b is not None
        ]
        if len(pairs) == len(region.ends) and all(scope.holds(a <= b) for a, b in pairs):
            return [a <= b for a, b in pairs]
    raise Stuck("the place lies in no region")


@dataclass(frozen=True)
class Singular:
    theorem: Theorem  # not P << Q
    place: Place  # where P has mass that Q lacks


def transferred(continuous: Theorem, almost_sure: Theorem) -> Theorem:
    """From P << Q and a claim that is almost sure under Q, the same under P."""
    every = kernel.convert(use("absolute_continuity", left(continuous), right(continuous)), continuous)
    return kernel.modus_ponens(kernel.specialise(every, right(almost_sure)), almost_sure)
