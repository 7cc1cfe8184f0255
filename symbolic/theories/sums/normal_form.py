"""Sums and products in normal form."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import indicators, linearity, polynomials
from symbolic.prover.context import Context
from symbolic.prover.derived import guarded, linear, right, unchanged, use
from symbolic.terms import ops
from symbolic.terms.build import Ind
from symbolic.terms.inspection import at_new_variable
from symbolic.terms.logic import Eq, is_app
from symbolic.terms.tree import App, Num, Term, Var, bind
from symbolic.theories.sums.summation import Summation, termwise

MAX_WRITTEN_OUT = 8


def step(context: Context, binder: App) -> Theorem | None:
    """One move on a sum or product whose ends are in normal form.

    >>> uses(step, Eq(Sum(t, Ind(Eq(t, j)) * f(t)), f(j)), between(1, j, n))
    True
    """
    low, high, _ = binder.args
    length = polynomials.whole_difference(high, low)
    if length is not None and length < 0:
        return guarded(f"{binder.op.name.lower()}_empty", *binder.args, by=context.evident)
    beyond = polynomials.polynomial(high).get((), 0)
    if (length is not None and length < MAX_WRITTEN_OUT) or (0 < beyond <= 2 and not isinstance(high, Num)):
        shorter = last_apart(context, binder)
        if shorter is not None:
            return shorter
    index, body, inside = context.in_range(binder)
    equation = inside.canonical(body)
    if not unchanged(equation):
        return termwise(binder, index, equation)
    if binder.op is ops.PRODUCT:
        return None
    if index not in body.free:
        return use("sum_constant", low, high, body)
    parts = linearity.combination(body, index)
    if parts is not None:
        return Summation((low, high), index).combination(context, body, parts).equation
    apart = linearity.exponentials_apart(body, index)
    if apart is None and (simpler := linearity.reciprocals_apart(body, index)):
        apart = linearity.where_nonzero(inside, body, *simpler)
    if apart is not None:
        return termwise(binder, index, apart)
    return _collapsed(binder, index, body) or _pushed_inward(context, binder, index, body)


def last_apart(context: Context, binder: App) -> Theorem | None:
    return guarded(f"{binder.op.name.lower()}_last", *binder.args, by=context.evident)


def _collapsed(binder: App, index: Var, body: Term) -> Theorem | None:
    factors = polynomials.factors(body)
    for factor in factors:
        value = indicators.solution(factor, index)
        if value is not None:
            rest = polynomials.product(polynomials.without(factors, factor))
            grouped = ops.MUL(factor, rest)
            picked = kernel.congruence(grouped, [linear(Eq(factor, Ind(Eq(index, value)))), None])
            arranged = termwise(binder, index, kernel.transitive(kernel.identity(body, grouped), picked))
            return kernel.transitive(arranged, use("sum_point", *binder.args[:2], bind(index, rest), value))
    return None


def picks(term: Term, index: Var) -> bool:
    """Whether a factor, perhaps under further sums and integrals, is the indicator of one value of the index."""
    if is_app(term, ops.SUM, ops.INTEGRAL):
        if any(index in end.free for end in term.args[:-1]):
            return False
        _, body = at_new_variable(term.args[-1], term.free)
        return any(picks(factor, index) for factor in polynomials.factors(body))
    return indicators.solution(term, index) is not None


def _pushed_inward(context: Context, binder: App, index: Var, body: Term) -> Theorem | None:
    """Swap the sum with one inside it: towards an indicator that collapses it, or into a fixed order."""
    inner = [factor for factor in polynomials.factors(body) if is_app(factor, ops.SUM, ops.INTEGRAL)]
    for factor in inner:
        if picks(factor, index):
            return _swapped(binder, index, body, factor) if factor.op is ops.SUM else None
    if len(inner) == 1 and inner[0].op is ops.SUM and not any(index in end.free for end in inner[0].args[:2]):
        in_order = [end.digest for end in binder.args[:2]] <= [end.digest for end in inner[0].args[:2]]
        other, term = at_new_variable(inner[0].args[2], context.free, body.free)
        would_come_back = any(picks(factor, other) for factor in polynomials.factors(term))
        return None if in_order or would_come_back else _swapped(binder, index, body, inner[0])
    return None


def _swapped(binder: App, index: Var, body: Term, inner: App) -> Theorem:
    equation = linearity.into_sum(body, inner)
    merged = right(equation)
    assert isinstance(merged, App)
    swap = use("sum_swap", *binder.args[:2], *merged.args[:2], bind(index, merged.args[2]))
    return kernel.transitive(termwise(binder, index, equation), swap)
