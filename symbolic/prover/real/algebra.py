"""Goals that are polynomial arithmetic, once exp, log and powers are in normal form and tied down by a few bounds."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from math import lcm

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.arithmetic import attempt
from symbolic.prover.derived import Proof, backwards, by_skeleton, left, linear, right
from symbolic.prover.real import bounds
from symbolic.prover.real.known import basics, constant_bounds
from symbolic.prover.real.normal import Normaliser
from symbolic.prover.real.problem import Attempts, Problem, explained
from symbolic.prover.real.quotients import Quotient, monomials
from symbolic.prover.real.samples import Point, fails, value
from symbolic.terms import ops
from symbolic.terms.inspection import (
    applications,
    denominator,
    is_relation,
    order,
    parts,
    transcendentals,
    unknowns,
    variables,
)
from symbolic.terms.logic import TRUE, Eq, Or
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, is_number
from symbolic.terms.tree import App, Term

_MOST_POINTS, _RANKS_A_ROUND, _FACTS_A_RANK = 12, 2, 2
_LARGEST_DIVISOR = 6
_NUMBER = re.compile(r"\(t(\d+)\s+(\(-\s+)?(?:\(/\s+)?([\d.]+)\??(?:\s+([\d.]+))?")


def at_once(problem: Problem) -> Attempts:
    """A sign or a linear consequence of the hypotheses.

    >>> uses(at_once, "exp(x) - 1 - x >= x**2/(2 + abs(x))")
    True
    """
    if theorem := problem.known.holds(problem.goal):
        yield Proof(theorem)


def by_constants(problem: Problem) -> Attempts:
    """A comparison of two constants.

    >>> uses(by_constants, "exp(pi) - pi < 19.99909998")
    True
    """
    goal = problem.goal
    if is_relation(goal) and not unknowns(goal):
        for digits in (20, 200):
            enclosure = constant_bounds(goal.args[0] - goal.args[1], digits)
            if enclosure and (theorem := by_skeleton(goal, enclosure)):
                yield explained(theorem, remark("by ball arithmetic"))


def by_normal_form(problem: Problem) -> Attempts:
    """An identity.

    >>> uses(by_normal_form, "log(a*b) == log(a) + log(b)", "a > 0", "b > 0")
    True
    """
    goal = problem.goal
    if is_relation(goal):
        difference = problem.normal.form(goal.args[0] - goal.args[1])
        if not unknowns(right(difference)) and (theorem := by_skeleton(goal, difference)):
            yield explained(theorem, remark("the difference of the two sides simplifies to {}", right(difference)))


def by_tangents(problem: Problem) -> Attempts:
    """Algebra with the monotonicity and the tangents of exp and log.

    >>> uses(by_tangents, "r*log(r) >= r - 1", "r > 0")
    True
    """
    yield _refined(problem, rounds=6, effort=30_000, prove=None)


def by_curves(problem: Problem, prove: Callable[[Term, Budget], Theorem]) -> Attempts:
    """The same with Taylor and Pade bounds and tangents at numerals, for as long as Z3 keeps finding models.

    >>> uses(by_curves, "exp(x) <= x + exp(9*x**2/16)")
    True
    """
    if transcendentals(problem.goal, *problem.relevant):
        yield _refined(problem, rounds=20, effort=200_000, prove=lambda bound: prove(bound, problem.search.budget))


def by_polynomials(problem: Problem, effort: int) -> Attempts:
    """More effort from Z3, for a goal in which there is nothing but roots.

    >>> uses(by_polynomials, "(a + b)**(1/3) <= a**(1/3) + b**(1/3)", "a >= 0", "b >= 0")
    True
    """
    if not transcendentals(problem.goal):
        yield _refined(problem, rounds=3, effort=effort, prove=None)


def _refined(problem: Problem, rounds: int, effort: int, prove: bounds.Prover | None) -> Proof | None:
    normal, budget = problem.normal, problem.search.budget
    stated = [problem.goal, *problem.relevant]
    equivalence = normal.statement(problem.goal)
    goal = right(equivalence)
    facts = [normal.fact(problem.known.facts[statement]) for statement in problem.relevant]
    question = goal, effort, frozenset(fact.conclusion for fact in facts)
    if question in problem.search.dead_ends:
        return None
    problem.search.dead_ends.add(question)
    points: list[bounds.OnGraph] | None = None
    used: set[object] = set()
    for _ in range(rounds):
        facts = list({f.conclusion: f for f in (*facts, *normal.cleared.values()) if f.conclusion != TRUE}.values())
        terms = [goal, *(fact.conclusion for fact in facts)]
        watch = [u for u in variables(*terms) if is_number(u.sort)] + transcendentals(*terms)
        support = [*facts, *_about_atoms(terms, normal)]
        problem.search.budget.spend(1 + len(support) / 5)
        seconds = min(budget.seconds(), effort / 1_000_000 + 0.1)
        answer = attempt(goal, support, "real", effort=effort, seconds=seconds, watch=watch)
        if answer is None or (isinstance(answer, str) and _is_discrete(terms)):
            answer = (
                kernel.arithmetic(goal, support, effort=effort // 4, seconds=min(seconds, budget.seconds())) or answer
            )
        problem.search.budget.spend(effort / 6_000 if answer is None else 0)
        if isinstance(answer, Theorem):
            problem.search.dead_ends.remove(question)
            return _explained(backwards(equivalence, answer), bool(used))
        if answer is None:
            return None
        if _refutes(model := _model(answer), problem):
            problem.is_false = True
            return None
        points = _points(problem, [*stated, *terms]) if points is None else points
        fresh = [entry for entry in bounds.broken(points, model, prove) if entry[0] not in used]
        if not fresh:
            return None
        for _, entries in islice(groupby(fresh, key=lambda entry: entry[1]), _RANKS_A_ROUND):
            for name, _, instance in islice(entries, _FACTS_A_RANK):
                used.add(name)
                theorem = instance()
                divides = any(denominator(part) is not None for part in parts(theorem.conclusion))
                facts.append(normal.fact(theorem) if divides else theorem)
    return None


def _explained(theorem: Theorem, bounded: bool) -> Proof:
    means = remark("by algebra, with the monotonicity and bounds of exp and log" if bounded else "by algebra")
    return explained(theorem, means)


def _is_discrete(terms: Sequence[Term]) -> bool:
    """Whether Z3's method for reals may miss something that its general one knows."""
    return any(atom.op is ops.FLOOR for atom in applications(*terms)) or any(
        part.op in (ops.EQ, ops.NE) and part.args[0].sort is INT for term in terms for part in parts(term)
    )


def _about_atoms(terms: Sequence[Term], normal: Normaliser) -> Iterator[Theorem]:
    """Signs and constants; and that exponentials of one base are powers of one."""
    powers = list(normal.powers(applications(*terms)).values())
    yield from powers
    derived = set(map(left, powers))
    for atom in applications(*terms, *map(right, powers)):
        if atom not in derived:
            yield from (fact for fact in basics(atom) if fact not in basics(*atom.args))
            if atom.op is ops.FLOOR:
                yield from _remainders(atom)
            if atom in normal.exponentials:
                yield linear(atom > 0, normal.known.require(atom > 0))


def _remainders(floor: App) -> Iterator[Theorem]:
    """That an integer divided by a small numeral leaves one of a few remainders."""
    quotient = Quotient(floor.args[0], [])
    if all(atom.sort is INT for atom in quotient.present(quotient.above)):
        divisor = lcm(*(rate.denominator for rate, _ in monomials(quotient.above)))
        if divisor <= _LARGEST_DIVISOR:
            whole = quotient.term(quotient.above * divisor)
            cases = Or(*(Eq(whole, divisor * floor + remainder) for remainder in range(divisor)))
            yield from filter(None, [kernel.arithmetic(cases, (), "linear", effort=20_000)])


def _model(text: str) -> Point:
    return {
        int(key): (-1 if minus else 1) * float(above) / float(below or 1)
        for key, minus, above, below in _NUMBER.findall(text)
    }


def _refutes(model: Point, problem: Problem) -> bool:
    """Whether the goal is plainly false at the model, with every function at its true value."""
    point = {u.key: model.get(u.key, 1.0) for u in variables(problem.goal, *problem.relevant)}
    whole = all(point[u.key].is_integer() for u in variables(problem.goal) if u.sort is INT)
    return whole and all(value(h, point) == 1 for h in problem.relevant) and fails(problem.goal, point)


def _points(problem: Problem, terms: Sequence[Term]) -> list[bounds.OnGraph]:
    atoms = transcendentals(*terms)[:_MOST_POINTS]
    atoms += [edge for atom in atoms for edge in bounds.at_edges(atom, problem.relevant)]
    atoms += sorted((atom for atom in applications(*terms) if not unknowns(atom)), key=order)
    points: dict[Term, bounds.OnGraph] = {}
    for atom in atoms:
        try:
            if point := bounds.on_graph(atom, problem.known):
                place, height = map(problem.normal.form, (point.place, point.height))
                raised = kernel.congruence(ops.EXP(point.place), [place])
                equation = kernel.transitive(kernel.symmetric(height), point.equation, raised)
                points.setdefault(right(place), bounds.OnGraph(right(place), right(height), equation))
        except NotApplicable:
            continue
    return list(points.values())[:_MOST_POINTS]
