"""Bounds on the size of a term that do not depend on the outcome."""

from collections.abc import Iterator

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.averages import average_of
from symbolic.prover.context import Context
from symbolic.prover.derived import Law, linear, right, use
from symbolic.prover.instances import index_ranges, instances
from symbolic.prover.linearity import nested
from symbolic.terms import definitions, ops
from symbolic.terms.build import Abs, Ind, exp, reals
from symbolic.terms.inspection import (
    ONE,
    RING,
    ZERO,
    as_lambda,
    atoms,
    core_of,
    dependent_parts,
    is_arithmetic,
    is_picked_index,
    is_polynomial,
)
from symbolic.terms.logic import If, Implies, Sum, between, conjuncts, is_app
from symbolic.terms.sorts import INT, PROP
from symbolic.terms.tree import App, Num, Op, Term, Var, fresh, replace
from symbolic.theories.sums.summation import Summation, for_each_index

a, b, A, B = reals("a b A B")
p = Var("p", PROP)
_BOTH = (Abs(a) <= A, Abs(b) <= B)
_BINARY: dict[Op, Law] = {
    op: Law([a, b, A, B], Implies(*_BOTH, Abs(op(a, b)) <= (A * B if op is ops.MUL else A + B)))
    for op in (ops.ADD, ops.SUB, ops.MUL, definitions.MIN, definitions.MAX)
}
_UNARY: dict[Op, Law] = {op: Law([a, A], Implies(Abs(a) <= A, Abs(op(a)) <= A)) for op in (ops.NEG, definitions.ABS)}
_CONSTANT = Law([a], Abs(a) <= Abs(a))
_INDICATOR = Law([p], Abs(Ind(p)) <= 1)
_CASES = Law([p, a, b, A, B], Implies(*_BOTH, Abs(If(p, a, b)) <= A + B))


def bound_on(context: Context, term: Term, point: Var) -> Theorem | None:
    """|term| <= some term that does not mention the point.

    >>> uses(bound_on, P.integrable(exp(Ind(A) * Sum(t, Ind(Z(t) > 0)))))
    True
    """
    if point not in term.free:
        return _CONSTANT(term)
    if is_app(term, definitions.INDICATOR):
        return _INDICATOR(term.args[0])
    return context.once(
        ("size", term, point),
        lambda: (
            _by_structure(context, term, point) or _by_index(context, term, point) or _by_facts(context, term, point)
        ),
        None,
    )


def _by_structure(context: Context, term: Term, point: Var) -> Theorem | None:
    if not isinstance(term, App):
        return None
    if is_app(term, ops.POW, ops.DIV) and len(factors := _as_product(term, point)) > 1:
        found = bound_on(context, polynomials.product(factors), point)
        return found and linear(Abs(term) <= right(found), found, kernel.identity(term, polynomials.product(factors)))
    if term.op is ops.SUM and not any(point in end.free for end in term.args[:2]):
        return _of_sum(context, term, point)
    if term.op not in (*_BINARY, *_UNARY, ops.ITE, ops.EXP):
        return None
    operands, sizes = term.args[1:] if term.op is ops.ITE else term.args, []
    for operand in operands:
        if (found := bound_on(context, operand, point)) is None:
            return None
        sizes.append(found)
    if term.op is ops.EXP:
        limit = right(sizes[0])
        facts = (use("exp_positive", operands[0]), use("exp_increasing", operands[0], limit), sizes[0])
        return linear(Abs(term) <= exp(limit), *facts)
    schema = _CASES if term.op is ops.ITE else (_BINARY | _UNARY)[term.op]
    return schema(*term.args, *map(right, sizes), given=sizes)


def _as_product(term: App, point: Var) -> list[Term]:
    first, second = term.args
    if term.op is ops.DIV:
        return [first, 1 / second] if first != Num(1) else []
    whole = isinstance(second, Num) and second.sort is INT and second.value <= polynomials.MAX_EXPONENT
    return [first] * int(second.value) if whole and isinstance(second, Num) else []


def _of_sum(context: Context, term: App, point: Var) -> Theorem | None:
    average, body = average_of(context, term)
    each = bound_on(average.inside(context), body, point)
    if each is None:
        return None
    limit, facts = right(each), []
    for sign in (ONE, Num(-1)):
        parts = [(sign, body), (ONE, limit)]
        margin = linear(nested(parts) >= 0, each)
        facts.append(average.lifted(context, ops.GE, parts, lambda _, known=margin: known))  # type: ignore[misc]
    return linear(Abs(term) <= average.of(limit), *filter(None, facts))


def over_indices(context: Context, term: Term, point: Var) -> Iterator[Theorem]:
    """|f(N)| <= the sum of |f(i)|, for each random index N in the term that has a known range."""
    for random in dependent_parts(term, point):
        ends = _range_of(context, random)
        if ends is None or any(point in end.free for end in ends) or random == term:
            continue
        index = fresh("i", INT, context.free, term.free)
        each = Abs(replace(term, {random: index}))
        everywhere = for_each_index(ends, index, linear(each >= 0))
        at_least = kernel.split(Summation(ends, index).nonnegative(context, each, everywhere))[1]
        in_range = context.holds(between(ends[0], random, ends[1]))
        if in_range is not None:
            yield kernel.modus_ponens(kernel.specialise(at_least, random), in_range)


def _range_of(context: Context, term: Term) -> tuple[Term, Term] | None:
    """The ends between which a count lies, or a picked index by what the theories know of it."""
    if is_app(term, ops.SUM) and is_app(as_lambda(term.args[2]).body, definitions.INDICATOR):
        return ZERO, Sum((Var("i", INT), term.args[0], term.args[1]), 1)
    known = index_ranges(context, term) if is_picked_index(term) else []
    limits = [part.args for fact in known for part in conjuncts(core_of(fact.conclusion)) if is_app(part, ops.LE)]
    ends = [
        (low, high) for low, middle in limits for other, high in limits if middle == other and is_picked_index(middle)
    ]
    return ends[0] if ends else None


def _by_index(context: Context, term: Term, point: Var) -> Theorem | None:
    ends = _range_of(context, term) if is_picked_index(term) else None
    if ends is not None and not any(point in end.free for end in ends):
        in_range = context.evident(between(ends[0], term, ends[1]))
        return in_range and linear(Abs(term) <= Abs(ends[0]) + Abs(ends[1]), in_range)
    indices = {part: Var("?index", INT) for part in dependent_parts(term, point) if _range_of(context, part)}
    for found in over_indices(context, term, point) if point not in replace(term, indices).free else ():
        further = bound_on(context, right(found), point) if point in right(found).free else _CONSTANT(right(found))
        return further and linear(Abs(term) <= right(further), found, further)
    return None


def _by_facts(context: Context, term: Term, point: Var) -> Theorem | None:
    """Try as a bound the constants that the facts compare the term's unknowns with."""
    unknowns = {atom for atom in atoms(term) if point in atom.free}
    limits: dict[Term, None] = {}
    for fact in [known.theorem for known in context.facts] + instances(context, [term], rounds=1):
        for statement in conjuncts(fact.conclusion):
            if is_app(statement, ops.LE, ops.LT, ops.GE, ops.GT, ops.EQ) and not unknowns.isdisjoint(atoms(statement)):
                limits.update((side, None) for side in statement.args if point not in side.free)
    if not (limits.keys() - {Num(0)} or (limits and is_polynomial(term)) or _may_bound_itself(term)):
        return None
    return context.holds(Abs(term) <= polynomials.total([Num(1), *map(Abs, limits)]))


def _may_bound_itself(term: Term) -> bool:
    """Whether the term is like x/(1 + |x|) or exp(-x**2), whose operands may be unbounded while it is not."""
    if is_app(term, ops.EXP):
        return all(c < 0 for c in polynomials.polynomial(term.args[0]).values())
    return is_arithmetic(term) and not is_app(term, *RING, definitions.ABS, ops.LOG)
