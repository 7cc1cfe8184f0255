"""Indicators and cases in normal form: products of indicators of `p <= q` and `p == q`."""

from fractions import Fraction
from typing import TypeGuard

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.context import Context
from symbolic.prover.derived import Law, branch, linear, right, unchanged
from symbolic.prover.polynomials import Monomial
from symbolic.terms import definitions, ops
from symbolic.terms.build import Ind, reals
from symbolic.terms.inspection import closed_parts, is_about_indices, is_picked_index, is_relation
from symbolic.terms.logic import Eq, If, Implies, Ne, Not, is_app
from symbolic.terms.sorts import INT, PROP, is_number
from symbolic.terms.tree import App, Num, Op, Term, Var

p, q = Var("p", PROP), Var("q", PROP)
a, b, c, d, e = reals("a b c d e")

_BY_CONNECTIVE: dict[Op, Law] = {
    ops.NOT: Law([p], Eq(Ind(Not(p)), 1 - Ind(p))),
    ops.AND: Law([p, q], Eq(Ind(ops.AND(p, q)), Ind(p) * Ind(q))),
    ops.OR: Law([p, q], Eq(Ind(ops.OR(p, q)), Ind(p) + Ind(q) - Ind(p) * Ind(q))),
    ops.IMPLIES: Law([p, q], Eq(Ind(Implies(p, q)), 1 - Ind(p) + Ind(p) * Ind(q))),
    ops.NE: Law([a, b], Eq(Ind(Ne(a, b)), 1 - Ind(Eq(a, b)))),
    ops.GT: Law([a, b], Eq(Ind(a > b), 1 - Ind(a <= b))),
    ops.LT: Law([a, b], Eq(Ind(a < b), 1 - Ind(b <= a))),
    ops.GE: Law([a, b], Eq(Ind(a >= b), Ind(b <= a))),
}
_CASES = Law([p, a, b], Eq(If(p, a, b), Ind(p) * a + (1 - Ind(p)) * b))
_RESCALED = {
    op: Law([a, b, c, d, e], Implies(test, Eq(c * (a - b), d - e), Eq(Ind(op(a, b)), Ind(op(d, e)))))
    for op, test in ((ops.LE, c > 0), (ops.EQ, Ne(c, 0)))
}
_WHERE = Law([p, a, b], Implies(Implies(p, Eq(a, b)), Eq(Ind(p) * a, Ind(p) * b)))
_ONE = Law([p], Implies(p, Eq(Ind(p), 1)))


def step(context: Context, term: App, expand: bool) -> Theorem | None:
    """One move on an indicator or an `If`: pick its branch, or with `expand` write it in simpler indicators.

    >>> uses(step, Eq(P(Or(A, B)) ** 2, (P(A) + P(B) - P(And(A, B))) ** 2))
    True
    """
    condition, expands = term.args[0], expand and is_number(term.sort)
    if not (expands and _is_composite(condition)):
        decided = _decided(context, term)
        if decided is not None or not expands:
            return decided
    if term.op is ops.ITE:
        return _CASES(*term.args)
    if _is_composite(condition):
        return _BY_CONNECTIVE[condition.op](*condition.args)
    if is_relation(condition):
        return _against_zero(context, condition)
    return kernel.congruence(term, [context.simplified(condition)])


def _is_composite(condition: Term) -> TypeGuard[App]:
    return is_app(condition, *_BY_CONNECTIVE) and (condition.op is not ops.NE or is_relation(condition))


def _decided(context: Context, term: App) -> Theorem | None:
    condition = term.args[0]
    for fact in (condition, Not(condition)):
        theorem = context.evident(fact) if is_about_indices(condition) else context.known.get(fact)
        if theorem is not None:
            return branch(term, theorem)
    return None


def _against_zero(context: Context, comparison: App) -> Theorem | None:
    first, second = comparison.args
    value = polynomials.polynomial(right(context.canonical(first - second)))
    leading = polynomials.in_order(value)[0][1] if value else Fraction(1)
    scale = Num(1 / (leading if comparison.op is ops.EQ else abs(leading)))
    if first.sort is INT and second.sort is INT:
        scale = Num(1 if scale.value > 0 else -1)  # an index must stay an integer
    equation = context.canonical(scale * (first - second))
    value = polynomials.polynomial(right(equation))
    sides = tuple(polynomials.as_term({m: c * sign for m, c in value.items() if c * sign > 0}) for sign in (1, -1))
    if comparison.args == sides:
        return None
    equation = kernel.transitive(equation, kernel.identity(right(equation), sides[0] - sides[1]))
    test = linear(scale > 0 if comparison.op is ops.LE else Ne(scale, 0))
    return _RESCALED[comparison.op](first, second, scale, *sides, given=[test, equation])


def solution(factor: Term, unknown: Term) -> Term | None:
    """The value of an unknown at which an indicator in normal form is 1, if it is the indicator of one value."""
    if not (is_app(factor, definitions.INDICATOR) and is_app(equation := factor.args[0], ops.EQ)):
        return None
    if not is_number(equation.args[0].sort):
        return None
    value = polynomials.solved_for(polynomials.polynomial(equation.args[0] - equation.args[1]), unknown)
    if value is None or unknown in closed_parts(value) or (unknown.sort is INT and value.sort is not INT):
        return None
    return value


def absorbed(context: Context, monomial: Monomial) -> Theorem | None:
    """A product, rewritten with what one of its indicators says: 1{A = i} f(A) is 1{A = i} f(i)."""
    for factor in monomial if len(monomial) > 1 else ():
        if not is_app(factor, definitions.INDICATOR):
            continue
        condition, rest = factor.args[0], polynomials.product(polynomials.without(monomial, factor))
        inside = closed_parts(rest)
        if monomial.count(factor) > 1:
            equation = _ONE(condition, given=[kernel.assume(condition)])
        else:
            unknowns = [*filter(is_picked_index, closed_parts(condition))][:1]
            value = solution(factor, unknowns[0]) if unknowns and unknowns[0] in inside else None
            if value is None or any(map(is_picked_index, closed_parts(value))):
                continue
            equation = linear(Eq(unknowns[0], value), kernel.assume(condition))
        there = kernel.rewrite(rest, equation)
        if not unchanged(there):
            return _WHERE(condition, rest, right(there), given=[kernel.discharge(condition, there)])
    return None
