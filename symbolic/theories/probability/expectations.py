"""Integrals in normal form: linear, inside any finite sum, and evaluated where the law is known."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import linearity, polynomials
from symbolic.prover.averages import average_of
from symbolic.prover.context import Context
from symbolic.prover.derived import guarded, implied, left, pieces, right, unchanged, use
from symbolic.terms import ops
from symbolic.terms.inspection import as_app, at_new_variable, dependent_parts
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import REAL, is_law
from symbolic.terms.tree import App, Term, Var, bind, children, replace
from symbolic.theories.probability import densities
from symbolic.theories.probability.almost_surely import almost_surely
from symbolic.theories.probability.integration import Integration, pointwise
from symbolic.theories.sums.normal_form import picks
from symbolic.theories.sums.summation import for_each_index, termwise


def step(context: Context, term: App) -> Theorem | None:
    """One move on an integral whose measure is in normal form.

    >>> uses(step, Eq(P.E(2 * X + Sum(t, Z(t))), 2 * P.E(X) + Sum(t, P.E(Z(t)))), *map(P.integrable, (X, Z(t))))
    True
    """
    evaluated = densities.evaluated(context, term)
    if evaluated is not None:
        return evaluated
    measure, integrand = term.args
    point, body = at_new_variable(integrand, context.free, term.free)
    if point not in body.free and is_law(measure.sort):
        return kernel.split(use("expectation_constant", measure, body))[1]
    equation = context.canonical(body)
    if not unchanged(equation):
        return pointwise(term, point, equation)

    def integrable(goal: Term) -> Theorem | None:
        return context.noting_a_miss(context.holds(goal))

    parts = linearity.combination(body, point)
    if parts is not None:
        apart = context.noting_a_miss(Integration((measure,), point).combination(context, body, parts))
        return apart and apart.equation
    regrouped = linearity.exponentials_apart(body, point)
    if regrouped is not None:
        return pointwise(term, point, regrouped)
    same = with_simpler_denominator(context, term, point, body)
    if same is not None:
        return kernel.split(same)[1]
    for inner in polynomials.factors(body):
        if is_app(inner, ops.SUM) and not any(point in end.free for end in inner.args[:2]):
            merged = linearity.into_sum(body, inner)
            low, high, summand = children(right(merged))
            index, value = at_new_variable(summand, context.free, body.free, point.free)
            swap = guarded("integral_of_sum", measure, low, high, bind(index, bind(point, value)), by=integrable)
            if swap is not None:
                return kernel.transitive(pointwise(term, point, merged), kernel.split(swap)[1])
    tower = unconditioned(context, measure, point, body)
    return tower and kernel.transitive(pointwise(term, point, tower[0]), kernel.split(tower[1])[1])


def sum_into_integral(context: Context, total: App) -> Theorem | None:
    """|- the sum of c(i) E[f(i)] = E[the sum of c(i) f(i)], where an indicator in f then collapses that sum."""
    index, body, inside = context.in_range(total)
    inner = next((f for f in polynomials.factors(body) if is_app(f, ops.INTEGRAL) and picks(f, index)), None)
    if inner is None:
        return None
    measure = inner.args[0]
    others = polynomials.product(polynomials.without(polynomials.factors(body), inner))
    average, value = average_of(inside, inner, body)
    point, scaled = average.point, others * value
    apart = context.noting_a_miss(average.combination(inside, scaled, [(others, value)]))
    if apart is None:
        return None
    inward = kernel.transitive(kernel.identity(body, right(apart.equation)), kernel.symmetric(apart.equation))
    commutes = use("integral_of_sum", measure, *total.args[:2], bind(index, bind(point, scaled)))
    _, swap = pieces(kernel.modus_ponens(commutes, for_each_index(total.args, index, apart.exists)))
    outer = as_app(left(swap))
    collapsed = context.canonical(outer.args[1](point))
    if unchanged(collapsed):
        return None
    return kernel.transitive(termwise(total, index, inward), kernel.symmetric(swap), pointwise(outer, point, collapsed))


def with_simpler_denominator(context: Context, term: App, point: Var, body: Term) -> Theorem | None:
    """That the integrand may be replaced by one with a simpler denominator, which is almost nowhere 0."""
    simpler = linearity.reciprocals_apart(body, point)
    if simpler is None:
        return None
    same = almost_surely(
        context, term.args[0], point, body, lambda inner: linearity.where_nonzero(inner, body, *simpler)
    )
    return implied(use("integral_congruent", *term.args, bind(point, simpler[0])), same)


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
            product = children(left(kernel.split(tower)[1]))[1](point)
            same = context.evident(ops.EQ(body, product))
            if same is not None:
                return same, tower
    return None
