"""Sums and products in normal form."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import indicators, linearity, polynomials
from symbolic.tactics.context import Context
from symbolic.tactics.derived import Schema, guarded, left, linear, pieces, right, unchanged, use
from symbolic.tactics.shapes import as_lambda, opened
from symbolic.terms import ops
from symbolic.terms.build import Ind, integers
from symbolic.terms.logic import Eq, between, is_app
from symbolic.terms.tree import App, Num, Term, Var, bind

MAX_WRITTEN_OUT = 8
_m, _n = integers("m n")
_COUNT = Schema([_m, _n], Eq(ops.ITE(_m <= _n + 1, (_n - _m + 1) * 0, 0), 0))


def step(context: Context, binder: App) -> Theorem | None:
    """One move on a sum or product whose ends are in normal form."""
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
        return _distributed(binder, index, body, parts)
    apart = linearity.exponentials_apart(body, index)
    if apart is None and (simpler := linearity.reciprocals_apart(body, index)):
        apart = linearity.where_nonzero(inside, body, *simpler)
    if apart is not None:
        return termwise(binder, index, apart)
    return _collapsed(binder, index, body) or _pushed_inward(context, binder, index, body)


def last_apart(context: Context, binder: App) -> Theorem | None:
    return guarded(f"{binder.op.name.lower()}_last", *binder.args, by=context.evident)


def throughout(binder: App, index: Var, theorem: Theorem) -> Theorem:
    """From a theorem that may assume the index to be in the binder's range, that it holds for each such index."""
    return kernel.generalise(index, kernel.discharge(between(binder.args[0], index, binder.args[1]), theorem))


def termwise(binder: App, index: Var, equation: Theorem) -> Theorem:
    """From body = other, for an index in range, binder(body) = binder(other)."""
    other = bind(index, right(equation), as_lambda(binder.args[2]).name)
    axiom = use(f"{binder.op.name.lower()}_congruent", *binder.args, other)
    return kernel.modus_ponens(axiom, throughout(binder, index, equation))


def of_zeros(low: Term, high: Term) -> Theorem:
    return kernel.transitive(use("sum_constant", low, high, 0), _COUNT(low, high))


def _distributed(binder: App, index: Var, body: Term, parts: list[tuple[Term, Term]]) -> Theorem:
    low, high, _ = binder.args

    def split(constant: Term, first: Term, rest: Term) -> Theorem:
        return use("sum_linear", low, high, constant, bind(index, first), bind(index, rest))

    arranged = termwise(binder, index, kernel.identity(body, linearity.nested(parts)))
    return kernel.transitive(arranged, linearity.distributed(parts, of_zeros(low, high), split))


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


def _picks(term: Term, index: Var) -> bool:
    """Whether a factor, perhaps under further sums and integrals, is the indicator of one value of the index."""
    if is_app(term, ops.SUM, ops.INTEGRAL):
        if any(index in end.free for end in term.args[:-1]):
            return False
        _, body = opened(term.args[-1], term.free)
        return any(_picks(factor, index) for factor in polynomials.factors(body))
    return indicators.solution(term, index) is not None


def _pushed_inward(context: Context, binder: App, index: Var, body: Term) -> Theorem | None:
    """Swap the sum with a binder inside it: towards an indicator that collapses it, or into a fixed order."""
    inner = [factor for factor in polynomials.factors(body) if is_app(factor, ops.SUM, ops.INTEGRAL)]
    for factor in inner:
        if _picks(factor, index):
            if factor.op is ops.SUM:
                return swapped(context, binder, index, body, factor)
            return _into_integral(context, binder, index, body, factor)
    if len(inner) == 1 and inner[0].op is ops.SUM and not any(index in end.free for end in inner[0].args[:2]):
        in_order = [end.digest for end in binder.args[:2]] <= [end.digest for end in inner[0].args[:2]]
        other, term = opened(inner[0].args[2], context.free, body.free)
        would_come_back = any(_picks(factor, other) for factor in polynomials.factors(term))
        return None if in_order or would_come_back else swapped(context, binder, index, body, inner[0])
    return None


def swapped(context: Context, binder: App, index: Var, body: Term, inner: App) -> Theorem:
    equation = linearity.into_sum(body, inner)
    merged = right(equation)
    assert isinstance(merged, App)
    swap = use("sum_swap", *binder.args[:2], *merged.args[:2], bind(index, merged.args[2]))
    return kernel.transitive(termwise(binder, index, equation), swap)


def _into_integral(context: Context, binder: App, index: Var, body: Term, inner: App) -> Theorem | None:
    """The sum of c(i) E[f(i)] = E[the sum of c(i) f(i)], with that sum collapsed."""
    measure, integrand = inner.args
    inside = context.supposing(between(binder.args[0], index, binder.args[1]))
    integrable = inside.holds(ops.INTEGRABLE(measure, integrand))
    if integrable is None:
        context.search.memory.misses += 1
        return None
    others = polynomials.product(polynomials.without(polynomials.factors(body), inner))
    point, value = opened(integrand, inside.free, body.free)
    zero_integrable, zero = pieces(use("integral_of_zero", measure))
    linear_axiom = use("integral_linear", measure, others, integrand, bind(point, 0))
    scaled_integrable, apart = pieces(kernel.modus_ponens(linear_axiom, integrable, zero_integrable))
    apart = kernel.transitive(apart, kernel.rewrite(right(apart), zero))
    inward = termwise(binder, index, kernel.transitive(kernel.identity(body, right(apart)), kernel.symmetric(apart)))
    commutes = use("integral_of_sum", measure, *binder.args[:2], bind(index, bind(point, others * value + 0)))
    _, swap = pieces(kernel.modus_ponens(commutes, throughout(binder, index, scaled_integrable)))
    outer = left(swap)
    assert isinstance(outer, App)
    collapsed = context.canonical(outer.args[1](point))
    if outer.args[1](point) == right(collapsed):
        return None
    inner_equation = kernel.congruence(outer, [None, kernel.generalise(point, collapsed)])
    return kernel.transitive(inward, kernel.symmetric(swap), inner_equation)
