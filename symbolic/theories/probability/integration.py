"""An integral against a measure, as an `Average`."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import linearity
from symbolic.prover.averages import Argument, Average, Combination, Parts
from symbolic.prover.context import Context
from symbolic.prover.derived import backwards, implied, left, linear, pieces, right, use
from symbolic.prover.linearity import nested
from symbolic.terms import ops
from symbolic.terms.inspection import ONE, ZERO
from symbolic.terms.logic import FALSE, Eq
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import App, Term, Var, bind
from symbolic.theories.probability import densities
from symbolic.theories.probability.almost_surely import almost_surely, weakened


def pointwise(term: App, point: Var, equation: Theorem) -> Theorem:
    """From body = other at an arbitrary point, that the integral, or being integrable, is the same for both."""
    return kernel.congruence(term, [None, kernel.generalise(point, equation)])


class Integration(Average):
    op = ops.INTEGRAL

    @property
    def measure(self) -> Term:
        return self.place[0]

    @property
    def mass(self) -> Term | None:
        return ONE if is_law(self.measure.sort) else None

    def of_one(self, context: Context) -> Theorem:
        return kernel.split(use("expectation_constant", self.measure, 1))[1]

    def throughout(self, context: Context, about: Term, argue: Argument) -> Theorem | None:
        return almost_surely(context, self.measure, self.point, about, argue)

    def congruent(self, first: Term, second: Term, each: Theorem) -> Theorem:
        axiom = use("integral_congruent", *self.of(first).args, bind(self.point, second))
        return kernel.split(kernel.modus_ponens(axiom, each))[1]

    def nonnegative(self, context: Context, body: Term, each: Theorem) -> Theorem | None:
        exists = context.holds(ops.INTEGRABLE(*self.of(body).args))
        return implied(use("integral_nonnegative", *self.of(body).args), exists, each)

    def positive(self, context: Context, body: Term, each: Theorem) -> Theorem | None:
        measure, point, strictly = self.measure, self.point, kernel.assume(body > 0)
        weakly = weakened(measure, point, [each], linear(body >= 0, strictly))
        found = self.nonnegative(context, body, weakly) if is_law(measure.sort) else None
        if found is None:
            return None
        # Were the integral 0, then 1 = 0 would hold almost surely, and so in expectation.
        nonnegative, vanishing = kernel.split(found)
        null = kernel.modus_ponens(vanishing, kernel.assume(left(vanishing)))
        absurd = linear(Eq(1, 0), strictly, kernel.assume(right(null)(point)))
        same = self.congruent(ONE, ZERO, weakened(measure, point, [each, null], absurd))
        false = linear(FALSE, same, use("expectation_constant", measure, 1), use("expectation_constant", measure, 0))
        return linear(self.of(body) > 0, nonnegative, kernel.discharge(left(vanishing), false))

    def combination(self, context: Context, body: Term, parts: Parts) -> Combination | None:
        measure, point, waiting = self.measure, self.point, []
        for _, part in parts:
            found = context.holds(ops.INTEGRABLE(measure, bind(point, part)))
            if found is None:
                return None
            waiting.append(found)
        exists, zero = pieces(use("integral_of_zero", measure))

        def split(constant: Term, first: Term, rest: Term) -> Theorem:
            nonlocal exists
            axiom = use("integral_linear", measure, constant, bind(point, first), bind(point, rest))
            exists, equation = kernel.split(kernel.modus_ponens(axiom, waiting.pop(), exists))
            return equation

        apart, same = linearity.distributed(parts, zero, split), kernel.identity(body, nested(parts))
        return Combination(
            backwards(pointwise(ops.INTEGRABLE(*self.of(body).args), point, same), exists),
            kernel.transitive(pointwise(self.of(body), point, same), apart),
        )

    def weighted_body_of(self, context: Context, total: App) -> Term | None:
        for _, density, base in map(densities.parts, densities.densities_of(context, total.args[0])):
            if base == self.measure:
                return density(self.point) * total.args[1](self.point)
        return None

    def underlying(self, context: Context) -> list[tuple[Average, Term]]:
        known = map(densities.parts, densities.densities_of(context, self.measure))
        return [(Integration((base,), self.point), density(self.point)) for _, density, base in known]

    def units(self, context: Context) -> list[Term]:
        known = map(densities.parts, context.stating(ops.HAS_DENSITY))
        return [density(self.point) for _, density, base in known if base == self.measure][:2]

    def moved_here(self, context: Context, total: App) -> list[Theorem]:
        return list(densities.equivalents(context, total))
