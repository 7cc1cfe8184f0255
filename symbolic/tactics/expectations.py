"""Integrals in normal form: linear, inside any finite sum, and evaluated where the law is known."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import densities, linearity, polynomials, rounds
from symbolic.tactics.almost import almost_surely
from symbolic.tactics.context import Context
from symbolic.tactics.derived import guarded, implied, left, pieces, right, unchanged, use
from symbolic.tactics.shapes import dependent_parts, opened
from symbolic.terms import definitions, ops
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import REAL, is_law
from symbolic.terms.tree import App, Term, Var, bind, replace


def step(context: Context, term: App) -> Theorem | None:
    """One move on an integral or a divergence whose measures are in normal form."""
    evaluated = densities.evaluated(context, term)
    if evaluated is not None or term.op is definitions.KL:
        return evaluated
    measure, integrand = term.args
    point, body = opened(integrand, context.free, term.free)
    if point not in body.free and is_law(measure.sort):
        return kernel.split(use("expectation_constant", measure, body))[1]
    equation = context.canonical(body)
    if not unchanged(equation):
        return pointwise(term, point, equation)

    def integrable(goal: Term) -> Theorem | None:
        theorem = context.holds(goal)
        context.search.memory.misses += theorem is None
        return theorem

    parts = linearity.combination(body, point)
    if parts is not None:
        proofs = [integrable(ops.INTEGRABLE(measure, bind(point, part))) for _, part in parts]
        if all(proofs):
            _, apart = combined(measure, point, parts, [proof for proof in proofs if proof])
            return kernel.transitive(pointwise(term, point, kernel.identity(body, linearity.nested(parts))), apart)
        return rounds.averaged_over_reward(context, term, point, body)
    regrouped = linearity.exponentials_apart(body, point)
    if regrouped is not None:
        return pointwise(term, point, regrouped)
    same = with_simpler_denominator(context, term, point, body)
    if same is not None:
        return kernel.split(same)[1]
    for inner in polynomials.factors(body):
        if is_app(inner, ops.SUM) and not any(point in end.free for end in inner.args[:2]):
            merged = linearity.into_sum(body, inner)
            low, high, summand = getattr(right(merged), "args")  # noqa: B009
            index, value = opened(summand, context.free, body.free, point.free)
            swap = guarded("integral_of_sum", measure, low, high, bind(index, bind(point, value)), by=integrable)
            if swap is not None:
                return kernel.transitive(pointwise(term, point, merged), kernel.split(swap)[1])
    tower = unconditioned(context, measure, point, body)
    if tower is not None:
        return kernel.transitive(pointwise(term, point, tower[0]), kernel.split(tower[1])[1])
    if is_app(body, ops.LOG) and is_app(ratio := body.args[0], ops.LIKELIHOOD_RATIO):
        divergence = kernel.unfold(definitions.KL(*ratio.args[:2]))
        return kernel.symmetric(divergence) if right(divergence) == term else None
    return rounds.averaged_over_reward(context, term, point, body)


def pointwise(term: App, point: Var, equation: Theorem) -> Theorem:
    """From body = other at an arbitrary point, that the integral, or being integrable, is the same for both."""
    return kernel.congruence(term, [None, kernel.generalise(point, equation)])


def with_simpler_denominator(context: Context, term: App, point: Var, body: Term) -> Theorem | None:
    """That the integrand may be replaced by one with a simpler denominator, which is almost nowhere 0."""
    simpler = linearity.reciprocals_apart(body, point)
    if simpler is None:
        return None
    same = almost_surely(
        context, term.args[0], point, body, lambda inner: linearity.where_nonzero(inner, body, *simpler)
    )
    return implied(use("integral_congruent", *term.args, bind(point, simpler[0])), same)


def combined(
    measure: Term, point: Var, parts: list[tuple[Term, Term]], proofs: list[Theorem]
) -> tuple[Theorem, Theorem]:
    """That a combination of integrable functions is integrable, and what its integral is."""
    integrable, zero = pieces(use("integral_of_zero", measure))
    waiting = list(proofs)

    def split(constant: Term, first: Term, rest: Term) -> Theorem:
        nonlocal integrable
        axiom = use("integral_linear", measure, constant, bind(point, first), bind(point, rest))
        integrable, equation = kernel.split(kernel.modus_ponens(axiom, waiting.pop(), integrable))
        return equation

    equation = linearity.distributed(parts, zero, split)
    return integrable, equation


def unconditioned(context: Context, measure: Term, point: Var, body: Term) -> tuple[Theorem, Theorem] | None:
    """For a product u(Y) E[X | Y]: that it has this form, and the tower rule for it."""
    factors = polynomials.factors(body)
    for factor in factors:
        if not is_app(factor, ops.CONDITIONAL) or factor.args[0] != measure or factor.args[2](point) != factor.args[3]:
            continue
        rest, y = polynomials.product(polynomials.without(factors, factor)), Var("?condition", REAL)
        condition = factor.args[3]
        if condition.sort is not REAL and condition in dependent_parts(rest, point):
            weight = replace(rest, {condition: ops.FLOOR(y)})
        else:
            weight = replace(rest, {condition: y})
        if point in weight.free:
            continue
        tower = guarded("tower", *factor.args[:3], bind(y, weight), by=context.holds)
        if tower is not None:
            product = getattr(left(kernel.split(tower)[1]), "args")[1](point)  # noqa: B009
            same = context.evident(ops.EQ(body, product))
            if same is not None:
                return same, tower
    return None
