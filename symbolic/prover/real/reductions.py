"""Moves that lose nothing: logic, definitions, cases, and the normal form."""

from collections.abc import Iterator
from itertools import permutations, product

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Proof, backwards, justified, linear, rewritten, right, unchanged
from symbolic.prover.real.normal import PIECEWISE
from symbolic.prover.real.problem import Attempts, Problem, explained, pruned
from symbolic.prover.real.quotients import Quotient
from symbolic.prover.real.solving import zeros
from symbolic.terms import definitions, ops
from symbolic.terms.defining import unfolded
from symbolic.terms.errors import SortError
from symbolic.terms.inspection import (
    applications,
    is_algebraic,
    is_iff,
    is_relation,
    negated,
    parts,
    smaller_first,
    transcendentals,
    unknowns,
    variables,
)
from symbolic.terms.logic import FALSE, TRUE, Eq, Implies, Ne, Not, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, REAL, is_number
from symbolic.terms.tree import App, Term, subterms


def unless_false(problem: Problem) -> Attempts:
    """Gives up on a goal that fails at a sample point."""
    if problem.is_false or not problem.remembered(_is_plausible):
        yield None


def _is_plausible(problem: Problem) -> bool:
    return problem.samples.allow(problem.goal)


def unless_algebraic(problem: Problem) -> Attempts:
    """Gives up on a goal that Z3 has already seen whole."""
    if not applications(problem.goal, *problem.relevant):
        yield None


def with_fewer_hypotheses(problem: Problem) -> Attempts:
    """Drop the side conditions that follow from the rest, and eliminate an unknown that only hypotheses bound.

    >>> uses(with_fewer_hypotheses, "(1 + 1/n)**(n + 1) >= e", "n > 0")
    True
    """
    kept = pruned(
        problem.relevant, problem.search.budget, lambda h: not is_app(h, ops.LE, ops.LT, ops.GE, ops.GT, ops.EQ)
    )
    facts = [problem.known.facts[hypothesis] for hypothesis in kept]
    for unknown in variables(*kept):
        if unknown not in unknowns(problem.goal) and unknowns(problem.goal) and is_number(unknown.sort):
            facts = _eliminated(unknown, facts)
    if {fact.conclusion for fact in facts} != set(problem.hypotheses):
        yield problem.solve_from(facts, problem.goal)


def _eliminated(x: Term, facts: list[Theorem]) -> list[Theorem]:
    """The facts without x, if each that holds it is a plain bound on it and that makes them no more."""
    bounds = [fact for fact in facts if x in unknowns(fact.conclusion)]
    lower: list[tuple[Term, bool, Theorem]] = []
    upper: list[tuple[Term, bool, Theorem]] = []
    for fact in bounds:
        relation = fact.conclusion
        if not is_app(relation, ops.LE, ops.LT, ops.GE, ops.GT):
            return facts
        small, large = smaller_first(relation)
        other = large if small == x else small
        if x not in (small, large) or x in unknowns(other) or (x.sort is INT and other.sort is not INT):
            return facts
        (upper if small == x else lower).append((other, relation.op in (ops.LT, ops.GT), fact))
    if len(lower) * len(upper) > len(bounds) + 2:
        return facts
    joined = []
    for (low, open_low, first), (high, open_high, second) in product(lower, upper):
        gap = open_low + open_high
        follows = low + gap <= high if x.sort is INT and gap else low < high if gap else low <= high
        if unknowns(follows) or not kernel.arithmetic(follows):
            joined.append(linear(follows, first, second))
    return [fact for fact in facts if fact not in bounds] + joined


def by_definitions(problem: Problem) -> Attempts:
    """Put a value for an unknown that a hypothesis fixes.

    >>> uses(by_definitions, "2**(-m) <= d/2", "0 < d <= 1", "m == ceil(log(2/d)/log(2))")
    True
    """
    for hypothesis, equation in _definitions(problem):
        try:
            facts = [rewritten(fact, equation) for s, fact in problem.known.facts.items() if s != hypothesis]
            step = kernel.rewrite(problem.goal, equation)
        except SortError:
            continue
        proof = problem.solve_from([*facts, *problem.known.nonzero(right(equation))], right(step))
        yield proof and explained(backwards(step, proof.theorem), proof)
        return


def _definitions(problem: Problem) -> Iterator[tuple[Term, Theorem]]:
    equations = [h for h in problem.relevant if is_relation(h) and h.op is ops.EQ]
    for equation in equations:
        for unknown, other in permutations(equation.args):
            if _may_replace(unknown, other):
                fact = problem.known.facts[equation]
                yield equation, fact if unknown == equation.args[0] else kernel.symmetric(fact)
    for equation in equations:
        gap = equation.args[0] - equation.args[1]
        quotient = Quotient(gap, problem.known.nonzero(gap))
        for unknown in quotient.present(quotient.above):
            coefficients = quotient.coefficients(quotient.above, unknown)
            if max(coefficients) == 1:
                other = quotient.factored(-coefficients.get(0, 0 * quotient.above), coefficients[1])
                if _may_replace(unknown, other) and (solved := problem.known.firmly(Eq(unknown, other))):
                    yield equation, solved


def _may_replace(unknown: Term, other: Term) -> bool:
    keeps_integers = unknown.sort is REAL or other.sort is INT
    return keeps_integers and variables(unknown) == [unknown] and unknown not in subterms(other)


def by_logic(problem: Problem) -> Attempts:
    """Take a conjunction, an implication, a disjunction or a negation apart.

    >>> uses(by_logic, "3**n >= n**3", "integer(n)", "n >= 0")
    True
    """
    goal = problem.goal
    if is_app(goal, ops.AND) or is_iff(goal):
        halves = goal.args if goal.op is ops.AND else [Implies(*pair) for pair in permutations(goal.args)]
        proofs = problem.solve_all(halves)
        yield (proofs and explained(linear(goal, *(proof.theorem for proof in proofs)), *proofs)) or None
    elif is_app(goal, ops.IMPLIES):
        yield _supposing(problem, *goal.args)
    elif is_app(goal, ops.OR):
        for one, other in permutations(goal.args):
            yield _supposing(problem, negated(one), other)
    elif is_app(goal, ops.NOT):
        inner = goal.args[0]
        yield _supposing(problem, TRUE, negated(inner)) if is_relation(inner) else _supposing(problem, inner, FALSE)
    elif is_app(goal, ops.NE):
        for strict in (ops.GT(*goal.args), ops.LT(*goal.args)):
            yield _supposing(problem, TRUE, strict)


def _supposing(problem: Problem, premise: Term, conclusion: Term) -> Proof | None:
    proof = problem.solve_with([kernel.assume(premise)], conclusion)
    return proof and explained(linear(problem.goal, kernel.discharge(premise, proof.theorem)), proof)


def by_contradiction(problem: Problem) -> Attempts:
    """Show that a hypothesis about exp or log cannot hold, where no sample point meets them all.

    >>> uses(by_contradiction, "x <= 1", "cosh(x) <= 1 + x**2/2 - 1/100")
    True
    """
    if not problem.samples.points() and (problem.goal == FALSE or not transcendentals(problem.goal)):
        suspects = [h for h in problem.relevant if is_relation(h) and transcendentals(h)]
        for suspect in suspects[:-4:-1]:
            others = [h for h in problem.hypotheses if h != suspect]
            if problem.search.context(others).samples.points():
                proof = problem.solve_under(others, negated(suspect), cost=1)
                yield proof and explained(linear(problem.goal, proof.theorem, kernel.assume(suspect)), proof)


def without_hard_hypotheses(problem: Problem) -> Attempts:
    """Do without the hypotheses about exp and log, where they leave no sample point to steer by.

    >>> uses(without_hard_hypotheses, "sinh(x) <= x*cosh(x)", "x >= 0", "x*exp(x) == y*log(y)", "y > 0")
    True
    """
    plain = [hypothesis for hypothesis in problem.hypotheses if not transcendentals(hypothesis)]
    if len(plain) < len(problem.hypotheses) and not problem.samples.points():
        yield problem.solve_under(plain, problem.goal)


def by_pieces(problem: Problem) -> Attempts:
    """Split on the condition of an absolute value, a minimum, a maximum or an indicator.

    >>> uses(by_pieces, "exp(x) - 1 - x >= x**2/(2 + abs(x))")
    True
    """
    pieces = (part for part in parts(problem.goal) if part.op in PIECEWISE or part.op is ops.ITE)
    for piece in pieces:
        choice = piece if piece.op is ops.ITE else unfolded(piece)
        assert isinstance(choice, App)
        if any(part.op in PIECEWISE and unfolded(part) == piece for part in parts(problem.goal)):
            continue
        picked = problem.known.branch(piece)
        if picked is None:
            condition = choice.args[0]
            yield problem.by_cases(condition, remark("consider {} and {} in turn", condition, negated(condition)))
            return
        step = kernel.rewrite(problem.goal, picked)
        if not unchanged(step):
            proof = problem.solve(right(step))
            yield proof and explained(backwards(step, proof.theorem), proof)
            return


def by_edges(problem: Problem) -> Attempts:
    """Treat apart the case in which the argument of a logarithm or the base of a power is 0.

    >>> uses(by_edges, "kl(2*p, p) >= p/3", "0 < p <= 1/2")
    True
    """
    if all(atom.op is ops.SQRT for atom in applications(problem.goal)):
        return
    for atom in applications(right(problem.normal.form(_gap(problem.goal)))):
        if atom.op not in (ops.LOG, ops.POW, ops.SQRT) or problem.known.firmly(atom.args[0] > 0):
            continue
        _, quotient = problem.normal.quotient(atom.args[0])
        for factor, count in quotient.factors()[1]:
            term = quotient.term(factor)
            if count < 0 or not unknowns(term) or (transcendentals(term) and is_algebraic(atom)):
                continue
            signed = problem.known.firmly(term >= 0) or problem.known.firmly(term <= 0)
            if signed and not problem.known.firmly(Ne(term, 0)) and not problem.known.holds(Eq(term, 0)):
                strict = term > 0 if signed.conclusion == (term >= 0) else term < 0
                yield _at_edge(problem, term, strict, signed)
                return
            if not signed and problem.known.firmly(Ne(term, 0)):
                yield problem.by_cases(term > 0)
                return


def _at_edge(problem: Problem, term: Term, strict: Term, signed: Theorem) -> Proof | None:
    inside = problem.solve(problem.goal, strict)
    edge = inside and problem.solve(problem.goal, Eq(term, 0))
    if inside is None or edge is None:
        return None
    vanishing = justified(edge.theorem, linear(Eq(term, 0), signed, kernel.assume(Not(strict))))
    x = variables(term)[-1]
    place = next((Eq(x, zero) for zero in zeros(term, x, problem.normal)), Eq(term, 0))
    note = remark("the case {} is checked apart", place)
    return explained(kernel.cases(strict, inside.theorem, vanishing), inside, note)


def _gap(goal: Term) -> Term:
    return goal.args[0] - goal.args[1] if is_relation(goal) else definitions.INDICATOR(goal)


def by_both_sides(problem: Problem) -> Attempts:
    """An equation as two inequalities.

    >>> uses(by_both_sides, "atan(x) + atan(-x) == 0")
    True
    """
    goal = problem.goal
    if is_relation(goal) and goal.op is ops.EQ:
        proofs = problem.solve_all([ops.LE(*goal.args), ops.GE(*goal.args)])
        yield explained(linear(goal, *(proof.theorem for proof in proofs)), *proofs) if proofs else None


def in_normal_form(problem: Problem) -> Attempts:
    """From here on a goal says that a polynomial in the atoms of the normal form is positive or not negative.

    >>> uses(in_normal_form, "sinh(x) <= x*cosh(x)", "x >= 0")
    True
    """
    step = problem.normal.statement(problem.goal)
    facts = [problem.normal.fact(problem.known.facts[h]) for h in problem.relevant if transcendentals(h)]
    facts = [fact for fact in facts if fact.conclusion != TRUE and fact.conclusion not in problem.hypotheses]
    if is_relation(problem.goal) and right(step) != problem.goal:
        problem.search.origins.setdefault(right(step), _gap(problem.goal))
    if right(step) != problem.goal or facts:
        proof = problem.solve_with(facts, right(step))
        yield proof and explained(backwards(step, proof.theorem), proof)
