"""Goals about an integer: by induction, by its first few values, or with bounds in place of a floor."""

import math

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.derived import Proof, backwards, inducted, linear, right, then, use
from symbolic.prover.real.normal import Normaliser
from symbolic.prover.real.one_variable import edges, extent
from symbolic.prover.real.problem import Attempts, Problem, explained
from symbolic.prover.real.samples import Point, fails, value
from symbolic.prover.real.substitution import abstracted
from symbolic.terms import definitions, ops
from symbolic.terms.inspection import (
    applications,
    is_explicit_sum,
    is_relation,
    order,
    parts,
    rational,
    unknowns,
    variables,
    written_summands,
)
from symbolic.terms.logic import And, Eq, Implies, between, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Num, Term, Var, replace, substitute

_MOST_VALUES, _VALUES_OF_A_FLOOR, _COST_OF_CASES = 40, 3, 1.5


def last_terms(total: App, count: int, normal: Normaliser) -> tuple[Theorem, App]:
    """|- a sum or product = a shorter one and its last terms; and that shorter one."""
    if count <= 0:
        return kernel.reflexive(total), total
    low, high, body = total.args
    law = use("sum_last" if total.op is ops.SUM else "product_last", low, high, body)
    equation = kernel.modus_ponens(law, normal.known.require(low <= high))
    tidy = kernel.congruence(total.op(low, high - 1, body), [None, normal.form(high - 1), None])
    whole, shorter = right(equation), right(tidy)
    assert isinstance(whole, App) and isinstance(shorter, App)
    inner, rest = last_terms(shorter, count - 1, normal)
    return kernel.transitive(equation, kernel.congruence(whole, [kernel.transitive(tidy, inner), None])), rest


def without_first_term(total: App, normal: Normaliser) -> Theorem:
    """|- a sum that is not empty = its first term + the rest."""
    low, high, body = total.args
    start = normal.form(low + 1)
    facts = [
        use("sum_split", low, high, body, low),
        use("sum_last", low, low, body),
        use("sum_empty", low, low - 1, body),
    ]
    split = linear(Eq(total, body(low) + ops.SUM(low + 1, high, body)), *facts, normal.known.require(low <= high))
    tidy = kernel.congruence(ops.SUM(low + 1, high, body), [start, None, None])
    return then(split, lambda term: kernel.rewrite(term, tidy))


def _integers(problem: Problem) -> list[Var]:
    return [n for n in variables(problem.goal) if isinstance(n, Var) and n.sort is INT]


def by_induction(problem: Problem) -> Attempts:
    """Products, factorials and whole powers.

    >>> uses(by_induction, "gamma(n + 1) <= n**n", "integer(n)", "n >= 1")
    True
    """
    recursive = [u for u in unknowns(problem.goal) if is_explicit_sum(u)]
    recursive += [
        atom
        for atom in applications(problem.goal)
        if atom.op is ops.GAMMA or (atom.op is ops.POW and atom.args[1].sort is INT)
    ]
    for n in _integers(problem):
        if any(n in (atom.args[0] if atom.op is ops.GAMMA else atom.args[1]).free for atom in recursive):
            low = extent(problem, n)[0]
            starts = [edge for edge in edges(problem, n) if edge.sort is INT and unknowns(edge)]
            if low is not None:
                starts.append(Num(math.ceil(low)))
            for start in [start for start in starts if problem.known.holds(n >= start)][:1]:
                yield _upwards(problem, n, start)


def _upwards(problem: Problem, n: Var, start: Term) -> Proof | None:
    fixed = [h for h in problem.hypotheses if n not in h.free]
    beyond = problem.search.context([*fixed, n >= start]).known
    limits = [h for h in problem.hypotheses if n in h.free and not beyond.holds(h)]
    claim = Implies(And(*limits), problem.goal) if limits else problem.goal
    base = problem.solve_under(fixed, substitute(claim, {n: start}), cost=1)
    if base is None:
        return None
    after = substitute(claim, {n: n + 1})
    context = problem.search.context([*fixed, n >= start])
    totals = sorted((u for u in unknowns(claim) if is_explicit_sum(u)), key=order)
    unfolded = kernel.rewrite(after, *(_grown(total, n, context.normal) for total in totals))
    facts = [*context.known.facts.values(), kernel.assume(claim)]
    gammas = [right(context.normal.form(atom)) for atom in applications(claim) if atom.op is ops.GAMMA]
    opaque = [*totals, *(atom for atom in applications(*gammas) if atom.op is ops.GAMMA)]
    if gammas:
        unfolded = then(unfolded, context.normal.statement)
        facts = [*map(context.normal.fact, facts), *(context.known.require(atom > 0) for atom in opaque[len(totals) :])]
    step = abstracted(problem, opaque, facts, right(unfolded), cost=1)
    if step is None:
        return None
    onward = kernel.discharge(n >= start, kernel.discharge(claim, backwards(unfolded, step.theorem)))
    theorem = kernel.modus_ponens(
        kernel.specialise(inducted(n, claim, start, base.theorem, onward), n), problem.known.require(n >= start)
    )
    if limits:
        theorem = kernel.modus_ponens(theorem, kernel.conjoin(*map(kernel.assume, limits)))
    return explained(theorem, remark("by induction on {} from {}", n, start), step)


def _grown(total: App, n: Var, normal: Normaliser) -> Theorem:
    """|- the sum or product at n + 1 = itself at n, and the terms that are new."""
    after = substitute(total, {n: n + 1})
    assert isinstance(after, App)
    count = rational(right(normal.form(after.args[1] - total.args[1])))
    if count is None or not 0 <= count <= _MOST_VALUES:
        raise NotApplicable(f"{total} does not grow by a few terms")
    equation, rest = last_terms(after, int(count), normal)
    same = kernel.congruence(rest, [None, normal.known.identity(rest.args[1], total.args[1]), None])
    return then(equation, lambda term: kernel.rewrite(term, same))


def by_small_values(problem: Problem) -> Attempts:
    """Check the first values of an integer one by one, where the goal is false between them.

    >>> uses(by_small_values, "n**(1/n) <= 3**(1/3)", "integer(n)", "n >= 1")
    True
    """
    for n in _integers(problem):
        low, high = extent(problem, n)
        if low is None:
            continue
        first = math.ceil(low)
        places = (first + k / 4 for k in range(4 * _MOST_VALUES, 0, -1) if high is None or first + k / 4 < high)
        points = problem.samples.points(problem.goal)[:6]
        gaps = (x for x in places if x % 1 and any(_fails_at(problem, {**point, n.key: x}) for point in points))
        last = math.floor(high) if high is not None and high - low < _MOST_VALUES else next(map(math.floor, gaps), None)
        if last is not None:
            yield _one_by_one(problem, n, range(first, last + 1), n >= last + 1)
            return
    for floor in (atom for atom in applications(problem.goal) if atom.op is ops.FLOOR):
        seen = [round(number) for number in problem.samples.values(floor) if math.isfinite(number)] or [0]
        for end, sign, beyond in ((min(seen), 1, ops.GE), (max(seen), -1, ops.LE)):
            if problem.solve(beyond(floor, end), cost=problem.depth):
                values = range(end, end + sign * _VALUES_OF_A_FLOOR, sign)
                yield _one_by_one(problem, floor, values, beyond(floor, values.stop))
                return


def _fails_at(problem: Problem, point: Point) -> bool:
    return all(value(h, point) == 1 for h in problem.relevant) and fails(problem.goal, point)


def _one_by_one(problem: Problem, n: Term, values: range, rest: Term) -> Proof | None:
    covered = problem.solve(n >= values[0] if values.step > 0 else n <= values[0], cost=problem.depth)
    others = covered and problem.solve(problem.goal, rest, cost=_COST_OF_CASES)
    if covered is None or others is None:
        return None
    shown = [covered.theorem, kernel.discharge(rest, others.theorem)]
    for number in values:
        fixed = kernel.assume(Eq(n, number))
        step = kernel.rewrite(problem.goal, fixed)
        ranges = [linear(And(number <= n.args[0], n.args[0] < number + 1), fixed)] if is_app(n, ops.FLOOR) else [fixed]
        if (proof := problem.solve_with(ranges, right(step), cost=1)) is None:
            return None
        shown.append(kernel.discharge(fixed.conclusion, backwards(step, proof.theorem)))
    why = remark("check {} one by one", between(min(values), n, max(values)))
    return explained(linear(problem.goal, *shown), why, others)


def by_rounding(problem: Problem) -> Attempts:
    """Bound each summand by itself with a floor or a ceiling moved to whichever end of its range is worse.

    >>> uses(by_rounding, "2**ceil(log(n)/log(2)) <= 2*n", "integer(n)", "n >= 1")
    True
    """
    goal = problem.goal
    if not is_relation(goal) or goal.op in (ops.EQ, ops.NE):
        return
    smaller = 1 if goal.op in (ops.LE, ops.LT) else -1
    steps, weaker = [], {}
    for sign, summand in (*written_summands(goal.args[0], smaller), *written_summands(goal.args[1], -smaller)):
        rounded = [part for part in parts(summand) if part.op is definitions.CEIL]
        rounded = rounded or [part for part in parts(summand) if part.op is ops.FLOOR]
        if rounded:
            atom, relation = rounded[-1], ops.LE if sign > 0 else ops.GE
            ends = atom.args[0], atom.args[0] + (1 if atom.op is definitions.CEIL else -1)
            options = (relation(summand, replace(summand, {atom: end})) for end in ends)
            step = next(filter(problem.samples.allow, options), None)
            if step is None:
                return
            steps.append(step)
            weaker[summand] = step.args[1]
    if steps and (proofs := problem.solve_all([replace(goal, weaker), *steps], cost=1)):
        theorem = linear(goal, *(proof.theorem for proof in proofs))
        yield explained(theorem, *(remark("{}", step) for step in steps), proofs[0])
