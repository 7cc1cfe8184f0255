"""Sums whose terms are elementary. Each is compared, term by term, with one that telescopes."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Proof, backwards, for_all, inducted, justified, linear, right, use
from symbolic.prover.polynomials import product
from symbolic.prover.real import proposals
from symbolic.prover.real.explaining import briefly
from symbolic.prover.real.induction import last_terms, without_first_term
from symbolic.prover.real.normal import Normaliser
from symbolic.prover.real.problem import Attempts, Context, Problem, explained, instantiated
from symbolic.prover.real.quotients import Quotient, linear_combination, monomials, power
from symbolic.prover.real.samples import value
from symbolic.prover.real.solving import zeros
from symbolic.prover.real.substitution import abstracted
from symbolic.terms import definitions, ops
from symbolic.terms.build import integers
from symbolic.terms.inspection import (
    ONE,
    applications,
    is_explicit_sum,
    is_relation,
    order,
    parts,
    rational,
    unknowns,
    variables,
)
from symbolic.terms.logic import Eq, ForAll, Implies, Sum, between, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import App, Lam, Op, Term, Var, bind, opened, replace

_MOST_WRITTEN_OUT, _COST_OF_A_TERM, _SLOWEST_DECAY = 120, 0.25, 0.9
type _Stretched = tuple[Var, Term]  # a width h, and the difference over a step of that width


def explicit_sums(problem: Problem) -> list[App]:
    return sorted((u for u in unknowns(problem.goal) if is_explicit_sum(u)), key=order)


def _rewritten(problem: Problem, equation: Theorem, *extra: Term, cost: float = 0) -> Proof | None:
    step = kernel.rewrite(problem.goal, equation)
    proof = problem.solve(right(step), *extra, cost=cost)
    return proof and explained(backwards(step, proof.theorem), proof)


def by_writing_out(problem: Problem) -> Attempts:
    """A sum or a product that is empty, or has a known small number of terms.

    >>> uses(by_writing_out, "Sum(1/t, (t, 1, 100)) <= 5.19")
    True
    """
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
    whole = linear(Implies(a <= b + 1, bounded(b)), kernel.specialise(inducted(n, claim(n), a - 1, base, step), b))
    return for_all([f, G, a, b], kernel.discharge(termwise.conclusion, whole))


def by_telescoping(problem: Problem) -> Attempts:
    """A bound on a sum, where the bound itself, a closed form or an integral telescopes.

    >>> uses(by_telescoping, "Sum(k/2**k, (k, 1, n)) < 2", "integer(n)", "n >= 1")
    True
    """
    for total in [total for total in explicit_sums(problem) if total.op is ops.SUM][:1]:
        low, high, summand = total.args
        assert isinstance(summand, Lam)
        if not problem.known.holds(low <= high + 1):
            yield problem.by_cases(low <= high)
            return
        t = problem.fresh(summand.name, INT)
        inside = problem.search.context([*problem.hypotheses, between(low, t, high)])
        for partial, stretched in _partial_sums(problem, total, t, inside):
            problem.search.budget.spend(1)
            function_ = bind(t, partial)
            bound, step = function_(high) - function_(low - 1), partial - function_(t - 1)
            if not all(math.isfinite(value(function_(low - 1), p)) for p in problem.samples.points(bound)[:3]):
                continue
            if not problem.samples.allow(replace(problem.goal, {total: bound})):
                continue
            for relation in (ops.EQ, ops.LE, ops.GE):
                termwise = relation(summand(t), step)
                fits = inside.samples.allow(termwise) and inside.samples.allow(replace(termwise, {t: low}))
                if fits and _helps(problem, total, relation, bound):
                    yield _compared(problem, total, t, function_, relation, stretched)
                    break


def _helps(problem: Problem, total: App, relation: Op, bound: Term) -> bool:
    """Whether a bound from this side is the one that the goal needs."""
    if relation is ops.EQ or not is_relation(problem.goal):
        return True
    far = bound + (-1 if relation is ops.LE else 1) * 10 * (1 + bound**2)
    return problem.samples.allow(replace(problem.goal, {total: far}))


def _for_each(t: Var, inside: Term, theorem: Theorem) -> Theorem:
    return kernel.generalise(t, kernel.discharge(inside, justified(theorem, *kernel.split(kernel.assume(inside)))))


def by_inner_sums(problem: Problem) -> Attempts:
    """Put a closed form for a sum inside the terms of another.

    >>> uses(by_inner_sums, "Sum(Sum(1/t**4, (s, 1, t)), (t, 1, n)) <= 3/2", "integer(n)", "n >= 1")
    True
    """
    for total in (total for total in explicit_sums(problem) if total.op is ops.SUM):
        low, high, summand = total.args
        t = problem.fresh("t", INT)
        inside = between(low, t, high)
        for inner in sorted((u for u in unknowns(summand(t)) if is_explicit_sum(u) and u.op is ops.SUM), key=order):
            if equation := _closed_form(problem, inner, inside):
                each = kernel.rewrite(summand(t), equation)
                law = use("sum_congruent", low, high, summand, bind(t, right(each)))
                yield _rewritten(problem, kernel.modus_ponens(law, _for_each(t, inside, each)))
                return


def _closed_form(problem: Problem, total: App, inside: Term) -> Theorem | None:
    context = problem.search.context([*problem.hypotheses, inside])
    low, high, summand = total.args
    s, term = opened(summand, *(part.free for part in (problem.goal, *context.hypotheses)))
    if s not in term.free:
        counted = context.known.holds(low <= high + 1)
        return counted and linear(Eq(total, (high - low + 1) * term), use("sum_constant", low, high, term), counted)
    for closed in (bind(s, closed) for closed in _antidifferences(problem, term, s, context)):
        if proof := problem.solve(Eq(total, closed(high) - closed(low - 1)), inside):
            return proof.theorem
    return None


def _compared(
    problem: Problem, total: App, t: Var, partial: Lam, relation: Op, stretched: _Stretched | None
) -> Proof | None:
    low, high, summand = total.args
    bound, inside = partial(high) - partial(low - 1), between(low, t, high)
    goal = relation(summand(t), partial(t) - partial(t - 1))
    termwise = problem.solve(goal, inside, cost=problem.depth if stretched else 0)
    if termwise is None and stretched:
        termwise = _by_stretching(problem, goal, inside, *stretched)
    if termwise is None:
        return None
    law = kernel.specialise(_telescoping(relation), summand, partial, low, high)
    compared = kernel.modus_ponens(law, _for_each(t, inside, termwise.theorem), problem.known.require(low <= high + 1))
    why = briefly(
        remark("sum {} over {}", goal, t), remark("the sum telescopes to {}", bound), remark("the sum telescopes")
    )
    if relation is ops.EQ:
        proof = _rewritten(problem, compared)
    elif proof := problem.solve(replace(problem.goal, {total: bound})):
        facts = [compared, proof.theorem, *problem.known.facts.values()]
        rest = abstracted(problem, [total], facts, problem.goal)
        proof = rest and explained(rest.theorem, proof)
    return proof and explained(proof.theorem, why, *([termwise] if len(termwise.explanation) > 1 else []), proof)


def _by_stretching(problem: Problem, goal: App, inside: Term, h: Var, integral: Term) -> Proof | None:
    """Compare a term with an integral over a width h, which calculus can do from h = 0, and put h = 1."""
    general = goal.op(h * goal.args[0], integral)
    proof = problem.solve(general, inside, h >= 0, h <= 1)
    if proof is None:
        return None
    normal = problem.search.context([*problem.hypotheses, inside]).normal
    theorem = instantiated(proof.theorem, {h: ONE}, normal.known.holds)
    assert is_relation(theorem.conclusion)
    same = [normal.equal(*pair) for pair in zip(theorem.conclusion.args, goal.args, strict=True)]
    return explained(linear(goal, theorem, *filter(None, same)))


def _partial_sums(problem: Problem, total: App, t: Var, inside: Context) -> Iterator[tuple[Term, _Stretched | None]]:
    """Functions of t whose differences may bound the terms."""
    low, high, summand = total.args
    term, budget = summand(t), problem.search.budget
    if (claimed := _claimed(problem, total)) is not None:
        for end, place, sign in ((high, t, 1), (low, t + 1, -1)):
            for n in (n for n in variables(end) if n in claimed.free and n not in summand.free):
                for solution in zeros(end - place, n, problem.normal):
                    bound = replace(claimed, {n: solution})
                    yield bound if sign > 0 else -bound, None
        yield t * (claimed / (high - low + 1)), None
    yield from ((t * summand(end), None) for end in (high, low))
    yield from ((closed, None) for closed in _antidifferences(problem, term, t, inside))
    x, h = problem.fresh("x"), problem.fresh("h")
    for simpler in _simpler_terms(term, t, low, high):
        integral = proposals.antiderivative(replace(simpler, {t: x}), x, _positive(problem, term), budget)
        if integral is not None:
            logs = (part for part in parts(integral) if part.op is ops.LOG)  # SymPy may have log(-u) for log(u)
            negative = [part for part in logs if inside.known.holds(replace(part.args[0], {x: t}) < 0)]
            integral = replace(integral, {part: ops.LOG(-part.args[0]) for part in negative})
            area, height = bind(x, integral), bind(x, replace(simpler, {t: x}))
            for ahead in (Fraction(0), Fraction(1), Fraction(1, 2)):
                yield area(t + ahead if ahead else t), (h, area(t + ahead * h) - area(t - (1 - ahead) * h))
            yield area(t) + simpler / 2, (h, area(t) - area(t - h) + h * (simpler - height(t - h)) / 2)
    ratio = summand(low + 1) / summand(low)  # if no later ratio is larger, a geometric series bounds the sum
    if not unknowns(ratio) and 0 < (number := value(ratio, {})) < _SLOWEST_DECAY:
        yield -summand(t + 1) / (1 - Fraction(math.ceil(number * 64), 64)), None


def _positive(problem: Problem, term: Term) -> tuple[Term, ...]:
    return tuple(name for name in variables(term) if problem.known.holds(name > 0))


def _antidifferences(problem: Problem, term: Term, t: Var, inside: Context) -> Iterator[Term]:
    closed = _geometric(term, t, inside.normal)
    moving = [atom for atom in applications(right(inside.normal.form(term))) if t in atom.free]
    if closed is None and all(atom.op is ops.GAMMA or t not in atom.args[0].free for atom in moving):
        closed = proposals.antidifference(term, t, _positive(problem, term), problem.search.budget)
    if closed is not None:
        yield closed


def _simpler_terms(term: Term, t: Var, low: Term, high: Term) -> Iterator[Term]:
    """The term; and it with one piece for a minimum or a maximum, or with its logarithms held at an end."""
    extrema = [part for part in parts(term) if part.op in (definitions.MIN, definitions.MAX) and t in part.free]
    logs = [part for part in parts(term) if part.op is ops.LOG and t in part.free]
    if extrema:
        yield from (replace(term, {extrema[-1]: piece}) for piece in extrema[-1].args)
    elif not any(part.op in (ops.GAMMA, ops.FLOOR, ops.ITE) for part in parts(term)):
        yield term
        yield from (replace(term, {part: replace(part, {t: end}) for part in logs}) for end in (high, low) if logs)


def _geometric(term: Term, t: Var, normal: Normaliser) -> Term | None:
    """The antidifference of polynomials times geometric sequences, by summation by parts. SymPy takes far longer."""
    form = right(normal.form(term))
    quotient = Quotient(form, normal.known.nonzero(form))
    ratios = [_ratio(atom, t, normal) for atom in quotient.atoms]
    if None in ratios or t in quotient.term(quotient.below).free:
        return None
    pieces = []
    for rate, exponents in monomials(quotient.above):
        ratio = right(
            normal.form(product(power(r, k) for r, k in zip(ratios, exponents, strict=False) if r is not None))
        )
        if ratio == ONE:
            return None
        degree = exponents[quotient.atoms.index(t)] if t in quotient.atoms else 0
        rest = product(power(atom, k) for atom, k in zip(quotient.atoms, exponents, strict=False) if atom != t)
        difference = power(t, degree)
        for k in range(degree + 1):
            pieces.append((rate * (-1) ** k, difference * rest * ratio / (ratio - 1) ** (k + 1)))
            difference = right(normal.form(difference - replace(difference, {t: t - 1})))
    return linear_combination(pieces) / quotient.term(quotient.below)


def _ratio(atom: Term, t: Var, normal: Normaliser) -> Term | None:
    """By what constant an atom is multiplied from one t to the next; 1 for t itself."""
    if atom == t or t not in atom.free:
        return ONE
    if not is_app(atom, ops.EXP, ops.POW):
        return None
    step = right(normal.form(replace(atom.args[-1], {t: t + 1}) - atom.args[-1]))
    ratio = atom.op(*atom.args[:-1], step)
    return None if t in ratio.free else ratio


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
    """Take the first term exactly, where an integral is too coarse for it.

    >>> uses(by_first_term, "Sum(1/t**3, (t, 1, n)) <= 5/4", "integer(n)", "n >= 1")
    True
    """
    for total in [total for total in explicit_sums(problem) if total.op is ops.SUM][:1]:
        low, high, summand = total.args
        if problem.known.holds(low <= high):
            cost = 1 if summand.free else _COST_OF_A_TERM  # terms with parameters make the goal grow
            yield _rewritten(problem, without_first_term(total, problem.normal), cost=cost)
        elif problem.known.holds(low <= high + 1):
            yield _empty_or_not(problem, low, high)


def _empty_or_not(problem: Problem, low: Term, high: Term) -> Proof | None:
    others = problem.solve(problem.goal, low <= high)
    empty = others and problem.solve(problem.goal, Eq(high, low - 1))
    if empty is None or others is None:
        return None
    cases = kernel.discharge(Eq(high, low - 1), empty.theorem), kernel.discharge(low <= high, others.theorem)
    return explained(linear(problem.goal, *cases, problem.known.require(low <= high + 1)), others)
