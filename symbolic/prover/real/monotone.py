"""Differentiate towards a point where the inequality is known, or between two such points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.calculus import derivative
from symbolic.prover.derived import Law, Proof, backwards, linear, right
from symbolic.prover.real.derivatives import SlopeSign, change
from symbolic.prover.real.explaining import briefly, in_factors
from symbolic.prover.real.known import Known
from symbolic.prover.real.one_variable import View, difficulty, edges, landmarks, views
from symbolic.prover.real.problem import Attempts, Problem, explained, instantiated, pruned
from symbolic.prover.real.samples import fails, value
from symbolic.prover.real.solving import zeros
from symbolic.terms import ops
from symbolic.terms.build import reals
from symbolic.terms.inspection import ZERO, is_relation, size, transcendentals
from symbolic.terms.logic import TRUE, Eq, Implies, Ne, is_app
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.tree import App, Op, Term, Var, substitute

_MOST_PLANS, _SHARES = 4, (1, 0.5, 0.1)
_STRICT = {ops.LE: ops.LT, ops.GE: ops.GT}
_WEAK = {ops.LT: ops.LE, ops.GT: ops.GE}


@dataclass(frozen=True)
class _Plan:
    view: View
    anchor: Term
    difficulty: float


def by_monotonicity(problem: Problem) -> Attempts:
    """A function that falls towards a point and is not negative there.

    >>> uses(by_monotonicity, "kl(p, q) >= 2*(p - q)**2", "0 < p < 1", "0 < q < 1")
    True
    """
    for plan in problem.remembered(_plans):
        try:
            yield _towards(plan.view, plan.anchor)
        except NotApplicable:
            yield None


def _plans(problem: Problem) -> list[_Plan]:
    plans = []
    for view in problem.remembered(views) if problem.samples.points() else ():
        problem.search.budget.spend(5 + size(view.function) / 6)
        seen: set[tuple[float, ...]] = set()
        for anchor in landmarks(view):
            problem.search.budget.seconds()
            places = tuple(round(value(anchor, point), 9) for point in problem.samples.points(anchor))
            if places in seen or not all(map(math.isfinite, places)) or not _falls_towards(view, anchor):
                continue
            seen.add(places)
            reaching = view.reaching(anchor)
            if _holds_at(reaching, anchor):
                there = right(problem.normal.form(reaching.at(anchor)))
                plans.append(_Plan(reaching, anchor, difficulty(view.rising) + 0.8 * difficulty(there)))
    return sorted(plans, key=lambda plan: plan.difficulty)[:_MOST_PLANS]


def _falls_towards(view: View, anchor: Term) -> bool:
    signs, key = {True: view.slope >= 0, False: view.slope <= 0}, view.x.key
    for share in _SHARES:
        for point in view.problem.samples.points(anchor, view.function):
            start = value(anchor, point)
            if point[key] != start:
                between = {**point, key: start + share * (point[key] - start)}
                if fails(signs[point[key] > start], between):
                    return False
    return True


def _holds_at(view: View, anchor: Term) -> bool:
    samples, there = view.problem.samples, view.at(anchor)
    defined = [point for point in samples.points(there) if not math.isnan(value(view.function, point))]
    gaps = sum(math.isnan(value(there, point)) for point in defined)
    return 3 * gaps < len(defined) and samples.allow(there >= 0)


def by_turning_point(problem: Problem) -> Attempts:
    """Split on whether the point at which the function is least lies in the range, or beyond one of its edges.

    >>> uses(by_turning_point, "x >= a*log(x)", "a > 0", "x > 0", "x >= 2*a*log(a)")
    True
    """
    samples = problem.samples
    for view in problem.remembered(views) if samples.points() else ():
        if view.slope_factor is not None:
            for turn, edge in product(zeros(view.slope_factor, view.x, problem.normal), edges(problem, view.x)):
                gaps = samples.values(turn - edge)
                if gaps and min(gaps) < -1e-6 < 1e-6 < max(gaps) and samples.allow(view.slope * (view.x - turn) >= 0):
                    yield problem.by_cases(edge <= turn, remark("the derivative in {} vanishes at {}", view.x, turn))
                    return


@cache
def _from_anchor(at_anchor: Op, away: Op, relation: Op) -> Law:
    x, a, here, there = names = reals("x a here there")
    cases = Implies(a < x, away(here, there)), Implies(x < a, away(here, there)), Implies(Eq(x, a), Eq(here, there))
    apart = [Ne(x, a)] if away is ops.GT else []
    return Law(names, Implies(at_anchor(there, 0), *cases, *apart, relation(here, 0)))


def _towards(view: View, anchor: Term) -> Proof | None:
    problem, x = view.problem, view.x
    assert isinstance(problem.goal, App)
    relation, there = problem.goal.op, view.at(anchor)
    touches = relation is ops.GT and min(map(abs, problem.samples.values(there))) < 1e-12
    at_anchor, away = (ops.GE, ops.GT) if touches else (relation, ops.GE)
    apart = [problem.known.require(Ne(x, anchor))] if touches else []
    start = _value_at(view, anchor, at_anchor)
    if start is None:
        return None
    slopes: list[Proof] = []
    sides = []
    for low, high, sign in ((anchor, x, away), (x, anchor, ops.LT if touches else ops.LE)):
        side, goal = low < high, Implies(low < high, away(view.function, there))
        if empty := problem.known.firmly(low >= high):
            sides.append(linear(goal, empty))
        else:
            slope_sign = _solving(problem, x, [side], slopes)
            moved = change(view.function, x, low, high, problem.known.assuming(side), sign, slope_sign)
            sides.append(linear(goal, kernel.discharge(side, moved)))
    same = _same_at(view, anchor)
    law = _from_anchor(at_anchor, away, relation)(x, anchor, view.function, there)
    theorem = view.concluded(kernel.modus_ponens(law, start.theorem, *sides, same, *apart))
    return explained(theorem, _about_slope(view), _about_value(view, anchor, start), *filter(_is_telling, slopes[:1]))


def _same_at(view: View, anchor: Term) -> Theorem:
    return kernel.discharge(Eq(view.x, anchor), kernel.rewrite(view.function, kernel.assume(Eq(view.x, anchor))))


def _is_telling(proof: Proof) -> bool:
    return len(proof.explanation) > 1


def _about_slope(view: View) -> Remark:
    function, x, factor = view.function, view.x, view.slope_factor
    if factor is None:
        way = "rises" if view.rising == TRUE else "falls"
        return briefly(remark("{} {} with {}", function, way, x), remark("the difference {} with {}", way, x))
    sign = remark("has the sign of {}", in_factors(factor))
    return briefly(
        remark("the derivative of {} in {} {}", function, x, sign),
        remark("the derivative in {} {}", x, sign),
        remark("differentiate in {}", x),
    )


def _about_value(view: View, anchor: Term, proof: Proof) -> Proof:
    there, place = right(view.problem.normal.form(view.at(anchor))), Eq(view.x, anchor)
    line = briefly(
        remark("the value at {} is {}", place, there),
        remark("so it is enough to take {}", place),
        remark("take the worst {}", view.x),
    )
    return explained(proof.theorem, line, proof if _is_telling(proof) else None)


def _value_at(view: View, anchor: Term, relation: Op) -> Proof | None:
    """That the function has the right sign at a point; without the variable, if the hypotheses lose nothing by it."""
    problem, x = view.problem, view.x
    goal = relation(view.at(anchor), 0)
    if right(problem.normal.form(view.at(anchor))) == ZERO:
        return None if relation is ops.GT else Proof(linear(goal, problem.normal.form(view.at(anchor))))
    moved = [_at(problem, substitute(h, {x: anchor})) for h in problem.hypotheses if x in h.free]
    facts = [fact for h, fact in problem.known.facts.items() if x not in h.free or not all(moved)]
    facts += [theorem for theorem in moved if theorem]
    kept = set(pruned((fact.conclusion for fact in facts), problem.search.budget))
    return problem.solve_from([fact for fact in facts if fact.conclusion in kept], goal, cost=1)


def _at(problem: Problem, statement: Term) -> Theorem | None:
    """A hypothesis at a point that may be the end of an open range."""
    weak = _WEAK[statement.op](*statement.args) if is_app(statement, *_WEAK) else statement
    if transcendentals(statement) and right(step := problem.normal.statement(statement)) == TRUE:
        return backwards(step, kernel.conjoin())
    return problem.known.firmly(statement) or problem.known.firmly(weak)


def _solving(problem: Problem, x: Var, extra: Sequence[Term], proofs: list[Proof]) -> SlopeSign:
    """Solves a goal about a point between two others as one about x, under what is true of that point too."""

    def solve(within: Known, point: Var, goal: Term) -> Theorem | None:
        carried = [h for h in problem.hypotheses if x not in h.free]
        shown: dict[Term, Theorem] = {}
        for hypothesis in (h for h in (*problem.hypotheses, *extra) if x in h.free):
            strict = [_STRICT[hypothesis.op](*hypothesis.args)] if is_app(hypothesis, *_STRICT) else []
            for version in (*strict, hypothesis):
                if theorem := within.firmly(substitute(version, {x: point})):
                    carried.append(version)
                    shown[theorem.conclusion] = theorem
                    break
        proof = problem.solve_under(pruned(carried, problem.search.budget), substitute(goal, {point: x}), cost=1)
        if proof is None:
            return None
        proofs.append(proof)
        return instantiated(proof.theorem, {x: point}, shown.get)

    return solve


def by_concavity(problem: Problem) -> Attempts:
    """A function that rises and then falls is least at an end.

    >>> uses(by_concavity, "log(1 + x) >= x - x**2", "x >= -0.68")
    True
    """
    for view, guide, low, high in problem.remembered(_arches):
        try:
            yield _between(view, guide, low, high)
        except NotApplicable:
            yield None


def _arches(problem: Problem) -> list[tuple[View, Term, Term, Term]]:
    """Each with a guide: a function that falls, and has the sign of the derivative."""
    found = []
    samples = problem.samples
    for view in problem.remembered(views) if samples.points() else ():
        x, ends = view.x, edges(problem, view.x)
        lows, highs = ([end for end in ends if samples.allow(side(end, x))] for side in (ops.LE, ops.GE))
        if not lows or not highs or view.slope_factor is None:
            continue
        low = max(lows, key=lambda end: sum(samples.values(end)))
        high = min(highs, key=lambda end: sum(samples.values(end)))
        reaching = view.reaching(low, high)
        if _holds_at(reaching, low) and _holds_at(reaching, high):
            for guide in dict.fromkeys((view.slope_factor, right(problem.normal.form(view.slope)))):
                if samples.allow(derivative(guide, x)[0] <= 0):
                    found.append((reaching, guide, low, high))
    return sorted(found, key=lambda arch: difficulty(arch[1]))[:2]


@cache
def _from_ends(relation: Op) -> Law:
    x, a, b, here, first, last, guide = names = reals("x a b here first last guide")
    return Law(
        names,
        Implies(
            *(relation(first, 0), relation(last, 0), a <= x, x <= b),
            *(Implies(Eq(x, a), Eq(here, first)), Implies(Eq(x, b), Eq(here, last))),
            *(Implies(a < x, x < b, guide >= 0, here >= first), Implies(a < x, x < b, guide <= 0, last <= here)),
            relation(here, 0),
        ),
    )


def _between(view: View, guide: Term, low: Term, high: Term) -> Proof | None:
    problem, x = view.problem, view.x
    assert is_relation(problem.goal)
    relation, inside = problem.goal.op, [low < x, x < high]
    bounds = [problem.known.require(low <= x), problem.known.require(x <= high)]
    first = _value_at(view, low, relation)
    last = first and _value_at(view, high, relation)
    if first is None or last is None:
        return None
    proofs: list[Proof] = []
    solve = _solving(problem, x, inside, proofs)
    sides = []
    for start, end, sign in ((low, x, ops.GE), (x, high, ops.LE)):

        def slope_sign(within: Known, point: Var, goal: Term, sign: Op = sign) -> Theorem | None:
            pair = (point, x) if sign is ops.GE else (x, point)
            falling = change(guide, x, *pair, within, ops.LE, solve)
            there = linear(sign(substitute(guide, {x: point}), 0), falling, within.facts[sign(guide, 0)])
            follows = solve(within, point, Implies(there.conclusion, goal))
            return follows and kernel.modus_ponens(follows, there)

        supposed = [*inside, sign(guide, 0)]
        theorem = change(view.function, x, start, end, problem.known.assuming(*supposed), sign, slope_sign)
        for statement in reversed(supposed):
            theorem = kernel.discharge(statement, theorem)
        sides.append(theorem)
    law = _from_ends(relation)(x, low, high, view.function, view.at(low), view.at(high), guide)
    same = _same_at(view, low), _same_at(view, high)
    theorem = view.concluded(kernel.modus_ponens(law, first.theorem, last.theorem, *bounds, *same, *sides))
    why = remark("{}, which changes only from + to -, so an end is worst", _about_slope(view))
    return explained(theorem, why, _about_value(view, low, first), _about_value(view, high, last))
