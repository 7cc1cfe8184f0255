"""Changes of variable: real variables for what is not one, a reciprocal for infinity, and a ratio for a pair."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Proof, linear, right
from symbolic.prover.real.explaining import with_terms
from symbolic.prover.real.known import Known
from symbolic.prover.real.problem import Attempts, Problem, explained, instantiated, pruned
from symbolic.prover.real.rearranging import compared_with_zero
from symbolic.prover.real.samples import Point, value
from symbolic.terms import ops
from symbolic.terms.build import log
from symbolic.terms.errors import SortError
from symbolic.terms.inspection import (
    applications,
    is_explicit_sum,
    is_relation,
    order,
    transcendentals,
    unknowns,
    variables,
)
from symbolic.terms.logic import Eq, Ne, is_app
from symbolic.terms.remarks import joined, remark
from symbolic.terms.sorts import INT, REAL, is_number
from symbolic.terms.tree import App, Term, Var, replace

_WEIGHTS, _MOST_SCALED = (0, 1, -1, 2, -2), 4


def by_abstraction(problem: Problem) -> Attempts:
    """Put real variables for integers, floors, expectations and whatever else cannot be differentiated in.

    >>> uses(by_abstraction, "2**n >= n**2", "integer(n)", "n >= 4")
    True
    """
    terms = [problem.goal, *problem.relevant]
    hidden = sorted(
        {u for term in terms for u in unknowns(term) if is_number(u.sort) and not is_real_variable(u)}, key=order
    )
    floors = [atom for atom in applications(*terms) if atom.op is ops.FLOOR]
    if hidden or floors:
        facts = [_tightened(problem.known.facts[h]) for h in problem.relevant]
        facts += [fact for floor in floors for fact in _about_floor(problem, floor)]
        yield abstracted(problem, [*hidden, *floors], facts, problem.goal)


def is_real_variable(term: Term) -> bool:
    return isinstance(term, Var) and term.sort is REAL


def unless_discrete(problem: Problem) -> Attempts:
    """Stops before calculus, which has had its chance on the goal with real variables."""
    if any(not is_real_variable(u) or is_explicit_sum(u) for u in unknowns(problem.goal)) or any(
        atom.op is ops.FLOOR for atom in applications(problem.goal)
    ):
        yield None


def abstracted(
    problem: Problem, atoms: Sequence[Term], facts: Iterable[Theorem], goal: Term, cost: float = 0
) -> Proof | None:
    """A goal, from facts, by way of the same with a real variable for each atom."""
    known = Known(facts)
    shown = known.facts
    taken = {variable for term in (goal, *shown, *problem.hypotheses) for variable in term.free}
    names: dict[Term, Term] = {}
    back: dict[Var, Term] = {}
    for atom in atoms:
        name = atom.name if isinstance(atom, Var) else "u"
        while Var(name) in taken:
            name += "'"
        taken.add(Var(name))
        names[atom], back[Var(name)] = Var(name), atom
    try:
        hypotheses, general = [replace(statement, names) for statement in shown], replace(goal, names)
    except SortError:  # an integer also ends a sum or is an index, where no real can stand
        return None
    proof = problem.solve_under(pruned(hypotheses, problem.search.budget), general, cost)
    if proof is None:
        return None
    theorem = instantiated(proof.theorem, back, kernel.assume)
    values = {name: atom for atom, name in names.items()}
    restored = (with_terms(line, lambda term: replace(term, values)) for line in proof.explanation)
    return Proof(known.justified(theorem), tuple(restored))


def _about_floor(problem: Problem, floor: Term) -> Iterator[Theorem]:
    assert is_app(floor, ops.FLOOR)
    yield linear(floor <= floor.args[0])
    yield linear(floor.args[0] < floor + 1)
    seen = [number for number in problem.samples.values(floor) if math.isfinite(number)]
    for bounds in ([floor >= k for k in (1, 0)], [floor <= k for k in (-1, 0)]) if seen else ():
        yield from [theorem for theorem in map(problem.known.holds, bounds) if theorem][:1]


def _tightened(fact: Theorem) -> Theorem:
    """A strict inequality between integers, as one that says as much about reals."""
    statement = fact.conclusion
    if is_app(statement, ops.LT, ops.GT) and all(side.sort is INT for side in statement.args):
        small, large = statement.args if statement.op is ops.LT else statement.args[::-1]
        return linear(small + 1 <= large, fact)
    return fact


def _changed(problem: Problem, old: Mapping[Term, Term], new: Mapping[Var, Term], *extra: Term) -> Proof | None:
    """The goal, with the `old` variables written in terms of the `new`, and those in terms of the old."""
    proof = problem.solve(problem.goal, *(Eq(*pair) for pair in old.items()), *extra, cost=0.5)
    if proof is None:
        return None

    def shown(statement: Term) -> Theorem | None:
        same = problem.normal.equal(*statement.args) if is_relation(statement) and statement.op is ops.EQ else None
        return same or problem.known.firmly(statement)

    why = remark("put {}", joined([remark("{}", Eq(*pair)) for pair in new.items()], " and "))
    return explained(instantiated(proof.theorem, new, shown), why, proof)


def by_reciprocal(problem: Problem) -> Attempts:
    """Bring infinity to 0 where logarithms cancel there.

    >>> uses(by_reciprocal, "(n + 1/2)*log(1 + 1/n) >= 1", "n >= 1")
    True
    """
    compared = compared_with_zero(problem)
    for x in variables(problem.goal) if compared else ():
        moving = [atom for atom in transcendentals(problem.goal) if x in unknowns(atom)]
        if compared and len(_logarithms(compared[1], x)) == len(moving) > 1 and _is_unbounded(problem, x):
            u = problem.fresh("u")
            turned = problem.search.context([*(replace(h, {x: 1 / u}) for h in problem.hypotheses), u > 0])
            if log(u) in _logarithms(right(turned.normal.form(replace(compared[1], {x: 1 / u}))), u):
                continue
            if problem.known.holds(x > 0):
                yield _changed(problem, {x: 1 / u}, {u: 1 / x}, u > 0)
            elif problem.known.holds(x >= 0):
                yield problem.by_cases(x > 0)


def _logarithms(term: Term, x: Term) -> list[App]:
    return [atom for atom in transcendentals(term) if atom.op is ops.LOG and x in unknowns(atom)]


def _is_unbounded(problem: Problem, x: Term) -> bool:
    far = ({**point, x.key: 1e9} for point in problem.samples.points(problem.goal)[:4])
    return any(all(value(hypothesis, point) == 1 for hypothesis in problem.hypotheses) for point in far)


def by_scaling(problem: Problem) -> Attempts:
    """Be rid of a variable, where scaling several together leaves the sign of the term alone.

    >>> uses(by_scaling, "(a - b)/(log(a) - log(b)) <= (a + b)/2", "a > b", "b > 0")
    True
    """
    compared, points = compared_with_zero(problem), problem.samples.points(problem.goal)
    if compared is None or not 1 < len(names := variables(problem.goal)) <= _MOST_SCALED or not points:
        return
    usable = [point for point in points if 1e-6 < abs(value(compared[1], point)) < 1e9][:3]
    for weights in product(_WEIGHTS, repeat=len(names)) if len(usable) > 1 else ():
        pivots = [name for name, weight in zip(names, weights, strict=True) if weight == 1]
        if pivots and _is_homogeneous(compared[1], dict(zip(names, weights, strict=True)), usable):
            pivot = next((name for name in pivots if problem.known.holds(Ne(name, 0))), None)
            if pivot is None:
                yield problem.by_cases(Ne(pivots[0], 0))
            elif not (problem.known.holds(pivot > 0) or problem.known.holds(pivot < 0)):
                yield problem.by_cases(pivot > 0)
            else:
                scaled = [(n, pivot**w) for n, w in zip(names, weights, strict=True) if w and n != pivot]
                ratios = {problem.fresh(letter): pair for letter, pair in zip("uvw", scaled, strict=False)}
                old = {name: u * factor for u, (name, factor) in ratios.items()}
                yield _changed(problem, old, {u: name / factor for u, (name, factor) in ratios.items()})
            return


def _is_homogeneous(term: Term, weights: Mapping[Term, int], points: Sequence[Point]) -> bool:
    ratios = []
    for point in points:
        moved = point | {name.key: point[name.key] * 1.25**weight for name, weight in weights.items()}
        ratios.append(value(term, moved) / value(term, point))
        if not abs(ratios[-1] - ratios[0]) < 1e-6 * ratios[0]:
            return False
    return sum(map(bool, weights.values())) > 1
