"""Sums whose terms are elementary. Each is compared, term by term, with one that telescopes."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.derived import backwards, linear, right, use
from symbolic.tactics.effort import Proof
from symbolic.tactics.real import proposals
from symbolic.tactics.real.induction import inducted, last_terms, without_first_term
from symbolic.tactics.real.laws import for_all
from symbolic.tactics.real.polynomials import Quotient
from symbolic.tactics.real.problem import Attempts, Problem, explained, given
from symbolic.tactics.real.samples import value
from symbolic.tactics.real.solving import zeros
from symbolic.tactics.real.structure import is_explicit_sum, is_relation, order, rational, unknowns, variables
from symbolic.tactics.real.substitution import abstracted
from symbolic.terms import ops
from symbolic.terms.build import integers
from symbolic.terms.logic import Eq, ForAll, Implies, Sum, between
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import App, Lam, Op, Term, Var, bind, replace

_MOST_WRITTEN_OUT, _COST_OF_A_TERM = 120, 0.25


def explicit_sums(problem: Problem) -> list[App]:
    return sorted((u for u in unknowns(problem.goal) if is_explicit_sum(u)), key=order)


def _rewritten(problem: Problem, equation: Theorem, *extra: Term, cost: float = 0) -> Proof | None:
    step = kernel.rewrite(problem.goal, equation)
    proof = problem.solve(right(step), *extra, cost=cost)
    return proof and explained(backwards(step, proof.theorem), proof)


def by_writing_out(problem: Problem) -> Attempts:
    """A sum or a product that is empty, or has a known small number of terms."""
    for total in explicit_sums(problem):
        low, high, _ = total.args
        count = rational(right(problem.normal.form(high - low + 1)))
        if problem.known.holds(high < low):
            count = Fraction(0)
        if count is not None and count <= _MOST_WRITTEN_OUT:
            equation, rest = last_terms(total, int(count), problem.normal)
            empty = use("sum_empty" if total.op is ops.SUM else "product_empty", *rest.args)
            empty = kernel.modus_ponens(empty, problem.known.require(rest.args[1] < rest.args[0]))
            yield _rewritten(problem, kernel.transitive(equation, kernel.rewrite(right(equation), empty)))
            return


@cache
def _telescoping(relation: Op) -> Theorem:
    """|- for all f, G, a and b: if a <= b + 1, and each f(t) has the relation to G(t) - G(t - 1), so has their sum."""
    (a, b, t), (f, G) = integers("a b t"), (Var(name, function(INT, REAL)) for name in "fG")
    termwise = kernel.assume(ForAll((t, a, b), relation(f(t), G(t) - G(t - 1))))
    n = Var("n", INT)

    def bounded(end: Term) -> Term:
        return relation(Sum((t, a, end), f(t)), G(end) - G(a - 1))

    def claim(end: Term) -> Term:
        return Implies(end <= b, bounded(end))

    base = linear(claim(a - 1), use("sum_empty", a, a - 1, f))
    facts = [use("sum_last", a, n + 1, f), kernel.specialise(termwise, n + 1)]
    step = linear(Implies(n >= a - 1, claim(n), claim(n + 1)), *facts)
    whole = linear(Implies(a <= b + 1, bounded(b)), inducted(n, claim(n), a - 1, base, step, b))
    return for_all([f, G, a, b], kernel.discharge(termwise.conclusion, whole))


def by_telescoping(problem: Problem) -> Attempts:
    """Such as Sum(1/sqrt(t), (t, 1, n)) <= 2*sqrt(n): the bound itself, a closed form or an integral telescopes."""
    for total in [total for total in explicit_sums(problem) if total.op is ops.SUM][:1]:
        low, high, summand = total.args
        assert isinstance(summand, Lam)
        if not problem.known.holds(low <= high + 1):
            yield problem.by_cases(low <= high)
            return
        t = problem.fresh(summand.name, INT)
        inside = problem.search.context([*problem.hypotheses, between(low, t, high)])
        for partial in _partial_sums(problem, total, t):
            function_ = bind(t, partial)
            bound, step = function_(high) - function_(low - 1), partial - function_(t - 1)
            if not all(math.isfinite(value(function_(low - 1), p)) for p in problem.samples.points(bound)[:3]):
                continue
            if not problem.samples.allow(replace(problem.goal, {total: bound})):
                continue
            first = {t: low}
            for relation in (ops.EQ, ops.LE, ops.GE):
                termwise = relation(summand(t), step)
                fits = inside.samples.allow(termwise) and inside.samples.allow(replace(termwise, first))
                if fits and _helps(problem, total, relation, bound):
                    yield _compared(problem, total, t, function_, relation)
                    break


def _helps(problem: Problem, total: App, relation: Op, bound: Term) -> bool:
    """Whether a bound from this side is the one that the goal needs."""
    if relation is ops.EQ or not is_relation(problem.goal):
        return True
    far = bound + (-1 if relation is ops.LE else 1) * (1 + bound**2)
    return problem.samples.allow(replace(problem.goal, {total: far}))


def _compared(problem: Problem, total: App, t: Var, partial: Lam, relation: Op) -> Proof | None:
    low, high, summand = total.args
    bound, inside = partial(high) - partial(low - 1), between(low, t, high)
    termwise = problem.solve(relation(summand(t), partial(t) - partial(t - 1)), inside)
    if termwise is None:
        return None
    each = given(termwise.theorem, *kernel.split(kernel.assume(inside)))
    law = kernel.specialise(_telescoping(relation), summand, partial, low, high)
    each = kernel.generalise(t, kernel.discharge(inside, problem.known.justified(each)))
    compared = kernel.modus_ponens(law, each, problem.known.require(low <= high + 1))
    why = remark("{}, since {}", compared.conclusion, termwise.theorem.conclusion)
    if relation is ops.EQ:
        proof = _rewritten(problem, compared)
    elif proof := problem.solve(replace(problem.goal, {total: bound})):
        facts = [compared, proof.theorem, *problem.known.facts.values()]
        rest = abstracted(problem, [total], facts, problem.goal)
        proof = rest and explained(rest.theorem, proof)
    return proof and explained(proof.theorem, why, *([termwise] if len(termwise.explanation) > 1 else []), proof)


def _partial_sums(problem: Problem, total: App, t: Var) -> Iterator[Term]:
    """Functions of t whose differences may bound the terms."""
    low, high, summand = total.args
    term, budget = summand(t), problem.search.budget
    if (claimed := _claimed(problem, total)) is not None:
        for end, place, sign in ((high, t, 1), (low, t + 1, -1)):
            for n in (n for n in variables(end) if n in claimed.free and n not in summand.free):
                for solution in zeros(end - place, n, problem.normal):
                    yield sign * replace(claimed, {n: solution}) if sign < 0 else replace(claimed, {n: solution})
    yield from (t * summand(end) for end in (high, low))
    positive = tuple(name for name in variables(total) if problem.known.holds(name > 0))
    if (closed := proposals.antidifference(term, t, positive, budget)) is not None:
        yield closed
    x = problem.fresh("x")
    if (integral := proposals.antiderivative(term, t, x, positive, budget)) is not None:
        yield from (replace(integral, {x: place}) for place in (t, t + 1, t + Fraction(1, 2)))
        yield replace(integral, {x: t}) + term / 2


def _claimed(problem: Problem, total: App) -> Term | None:
    """What the goal compares the sum with."""
    if not is_relation(problem.goal):
        return None
    gap = problem.goal.args[0] - problem.goal.args[1]
    quotient = Quotient(gap, problem.known.nonzero(gap))
    if total not in quotient.atoms or max(coefficients := quotient.coefficients(quotient.above, total)) != 1:
        return None
    claimed = quotient.factored(-coefficients.get(0, 0 * quotient.above), coefficients[1])
    return None if any(map(is_explicit_sum, unknowns(claimed))) else claimed


def by_first_term(problem: Problem) -> Attempts:
    """Take the first term exactly, where an integral is too coarse for it."""
    for total in [total for total in explicit_sums(problem) if total.op is ops.SUM][:1]:
        low, high, _ = total.args
        if problem.known.holds(low <= high):
            yield _rewritten(problem, without_first_term(total, problem.normal), cost=_COST_OF_A_TERM)
        elif problem.known.holds(low <= high + 1):
            yield _empty_or_not(problem, low, high)


def _empty_or_not(problem: Problem, low: Term, high: Term) -> Proof | None:
    empty = problem.solve(problem.goal, Eq(high, low - 1))
    others = empty and problem.solve(problem.goal, low <= high)
    if empty is None or others is None:
        return None
    cases = kernel.discharge(Eq(high, low - 1), empty.theorem), kernel.discharge(low <= high, others.theorem)
    return explained(linear(problem.goal, *cases, problem.known.require(low <= high + 1)), others)
