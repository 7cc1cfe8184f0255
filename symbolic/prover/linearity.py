"""Linearity, once for sums and integrals: constants come out, and the binder goes to each product."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.context import Context
from symbolic.prover.derived import linear, right, use
from symbolic.prover.polynomials import Monomial
from symbolic.terms import ops
from symbolic.terms.logic import Eq, Ne, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Num, Term, Var, bind


def combination(body: Term, variable: Var) -> list[tuple[Term, Term]] | None:
    """A body in normal form as constants times products that depend on the variable; None if it is one product."""
    groups = polynomials.collected(polynomials.polynomial(body), variable)
    parts = [(polynomials.as_term(c), polynomials.product(factors)) for factors, c in groups.items()]
    return None if len(parts) == 1 and parts[0][0] == Num(1) else parts


def nested(parts: Sequence[tuple[Term, Term]]) -> Term:
    return parts[0][0] * parts[0][1] + nested(parts[1:]) if parts else Num(0)


def distributed(
    parts: Sequence[tuple[Term, Term]], zero: Theorem, split: Callable[[Term, Term, Term], Theorem]
) -> Theorem:
    """binder(nested(parts)) = the same combination of binders. `split(c, f, g)` takes binder(c f + g) apart."""
    equation = zero
    for position in reversed(range(len(parts))):
        step = split(*parts[position], nested(parts[position + 1 :]))
        apart = right(step)
        assert isinstance(apart, App)
        equation = kernel.transitive(step, kernel.congruence(apart, [None, equation]))
    return equation


def exponentials_apart(body: Term, variable: Var) -> Theorem | None:
    """A product, with its exponentials made into one that depends on the variable and one that does not."""
    factors: Monomial = polynomials.factors(body)
    found = [factor for factor in factors if is_app(factor, ops.EXP) and variable in factor.free]
    if len(found) > 1:
        first, second = (factor.args[0] for factor in found[:2])
        before: Term = found[0] * found[1]
        equation = kernel.symmetric(use("exp_add", first, second))
        others = polynomials.without(polynomials.without(factors, found[0]), found[1])
    elif found:
        exponent = found[0].args[0]
        constant = polynomials.collected(polynomials.polynomial(exponent), variable).get(())
        if not constant:
            return None
        moving = polynomials.as_term(polynomials.plus(polynomials.polynomial(exponent), constant, -1))
        before, others = found[0], polynomials.without(factors, found[0])
        apart = kernel.identity(exponent, polynomials.as_term(constant) + moving)
        equation = kernel.transitive(
            kernel.congruence(found[0], [apart]), use("exp_add", polynomials.as_term(constant), moving)
        )
    else:
        return None
    grouped = ops.MUL(before, polynomials.product(others))
    return kernel.transitive(kernel.identity(body, grouped), kernel.congruence(grouped, [equation, None]))


def reciprocals_apart(body: Term, variable: Var) -> tuple[Term, list[Term]] | None:
    """A product, with one denominator cancelled or split into its factors; and what must not be 0 for that."""
    factors = polynomials.factors(body)
    for factor in (factor for factor in factors if is_app(factor, ops.DIV) and variable in factor.free):
        below, others = factor.args[1], polynomials.without(factors, factor)
        (monomial, coefficient), *more = polynomials.in_order(polynomials.polynomial(below)) or [((), Fraction(0))]
        if below in others:
            return polynomials.product(polynomials.without(others, below)), [below]
        if monomial and not more and (coefficient != 1 or len(monomial) > 1):
            reciprocals = [1 / part for part in monomial]
            return polynomials.product([*others, Num(1 / coefficient), *reciprocals]), [*monomial, below]
    return None


def where_nonzero(context: Context, body: Term, other: Term, denominators: list[Term]) -> Theorem | None:
    facts = [context.holds(Ne(denominator, 0)) for denominator in denominators]
    try:
        return kernel.identity(body, other, [fact for fact in facts if fact]) if all(facts) else None
    except kernel.NotApplicable:  # a denominator holds another, which is not known to be nonzero
        return None


def into_sum(body: Term, inner: App) -> Theorem:
    """A product with a sum among its factors = the sum of the other factors times its terms."""
    others = polynomials.product(polynomials.without(polynomials.factors(body), inner))
    low, high, summand = inner.args
    zero = bind(Var("i", INT), 0)
    nothing = linear(Eq(ops.SUM(low, high, zero), 0), use("sum_constant", low, high, 0))
    apart = use("sum_linear", low, high, others, summand, zero)
    apart = kernel.transitive(apart, kernel.rewrite(right(apart), nothing))
    return kernel.transitive(kernel.identity(body, right(apart)), kernel.symmetric(apart))
