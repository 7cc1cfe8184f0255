"""Moves that rearrange an inequality in normal form: into factors, under a logarithm, or to a power."""

from collections.abc import Iterator
from functools import cache, reduce

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Law, Proof, backwards, consequence, left, linear, right, then, use
from symbolic.prover.real import laws
from symbolic.prover.real.explaining import briefly
from symbolic.prover.real.known import Known
from symbolic.prover.real.laws import x, y
from symbolic.prover.real.problem import Attempts, Problem, explained
from symbolic.prover.real.quotients import Polynomial, Quotient, factorised, monomials, power
from symbolic.terms import ops
from symbolic.terms.build import exp, log
from symbolic.terms.inspection import (
    ZERO,
    applications,
    denominators,
    is_relation,
    order,
    parts,
    transcendentals,
    unknowns,
    variables,
)
from symbolic.terms.logic import Eq, Implies, Not, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.tree import App, Op, Term

_LARGEST_MULTIPLE = 40


def compared_with_zero(problem: Problem) -> tuple[Op, Term] | None:
    """The relation and the term, if the goal says that a term is positive or not negative."""
    goal = problem.goal
    if is_relation(goal) and goal.op in (ops.GE, ops.GT) and goal.args[1] == ZERO:
        return goal.op, goal.args[0]
    return None


def _polynomial(problem: Problem) -> tuple[Op, Theorem, Quotient] | None:
    if (compared := compared_with_zero(problem)) is None:
        return None
    equation, quotient = problem.normal.quotient(right(problem.normal.form(compared[1])))
    equation = kernel.transitive(problem.normal.form(compared[1]), equation)
    return (compared[0], equation, quotient) if quotient.below.is_one() else None


def _from_form(problem: Problem, equation: Theorem, theorem: Theorem) -> Theorem:
    """The goal, from the same statement about another form of its term."""
    assert isinstance(problem.goal, App) and isinstance(theorem.conclusion, App)
    same = kernel.transitive(equation, problem.known.identity(right(equation), theorem.conclusion.args[0]))
    return backwards(kernel.congruence(problem.goal, [same, None]), theorem)


@cache
def _product_sign(relation: Op) -> Law:
    return Law([x, y], Implies(*_on_the_same_side(x, y, relation), relation(x * y, 0)))


def _on_the_same_side(first: Term, second: Term, relation: Op) -> list[Term]:
    """What it takes for a product to be `>=` or `>` 0."""
    conditions = [Implies(first > 0, relation(second, 0)), Implies(first < 0, relation(-second, 0))]
    return [*conditions, Not(Eq(first, 0))] if relation is ops.GT else conditions


def by_factors(problem: Problem) -> Attempts:
    """A product, by the sign of its smallest factor.

    >>> uses(by_factors, "x*(exp(x) - 1)/(exp(x) + 1) <= x**2/2")
    True
    """
    if (found := _polynomial(problem)) is None:
        return
    relation, equation, quotient = found
    factors = [(factor, count) for factor, count in quotient.factors()[1] if unknowns(quotient.term(factor))]
    if sum(count for _, count in factors) < 2:
        return
    factor = factors[0][0] ** factors[0][1] if len(factors) > 1 else factors[0][0]
    first, rest = quotient.term(factor), quotient.term(quotient.above / factor)
    for one, other in ((first, rest), (quotient.term(-factor), quotient.term(-quotient.above / factor))):
        goals = [relation(one, 0), relation(other, 0)]
        if all(map(problem.samples.allow, goals)) and (proofs := problem.solve_all(goals)):
            law = laws.combination(ops.MUL, relation, relation, relation)(one, other)
            yield explained(
                _from_form(problem, equation, kernel.modus_ponens(law, *(p.theorem for p in proofs))), *proofs
            )
    if proofs := problem.solve_all(_on_the_same_side(first, rest, relation)):
        theorem = kernel.modus_ponens(_product_sign(relation)(first, rest), *(proof.theorem for proof in proofs))
        yield explained(_from_form(problem, equation, theorem), *proofs)


def by_coefficients(problem: Problem) -> Attempts:
    """A polynomial in one positive atom, none of whose coefficients is negative.

    >>> uses(by_coefficients, "sqrt(a**2 + b**2) <= (a**p + b**p)**(1/p)", "a > 0", "b > 0", "0 < p <= 2")
    True
    """
    if (found := _polynomial(problem)) is None or len(variables(problem.goal)) < 2 or not problem.samples.points():
        return
    relation, equation, quotient = found
    for atom in reversed(quotient.present(quotient.above)):
        coefficients = {k: quotient.term(c) for k, c in quotient.coefficients(quotient.above, atom).items()}
        goals = [term >= 0 for term in coefficients.values()]
        if len(goals) < 2 or not unknowns(atom) or not all(map(problem.samples.allow, goals)):
            continue
        if relation is ops.GT:
            goals[-1] = list(coefficients.values())[-1] > 0
        if problem.known.holds(relation(atom, 0)) and (proofs := problem.solve_all(goals)):
            signs = Known([*(proof.theorem for proof in proofs), problem.known.require(relation(atom, 0))])
            whole = reduce(ops.ADD, (term * power(atom, k) for k, term in coefficients.items()))
            theorem = _from_form(problem, equation, signs.require(relation(whole, 0)))
            yield explained(theorem, remark("as a polynomial in {} it has no negative coefficient", atom), *proofs)
            return


@cache
def _under_logarithm(relation: Op) -> Law:
    return Law(
        [x, y],
        Implies(
            Implies(y <= 0, relation(x - y, 0)),
            Implies(y > 0, x > 0),
            Implies(y > 0, x > 0, relation(log(x), log(y))),
            relation(x - y, 0),
        ),
        lambda: [use("exp_increasing", log(y), log(x)), use("exp_log", x), use("exp_log", y)],
    )


@cache
def _to_power(relation: Op, degree: int) -> Law:
    return Law([x, y], Implies(x >= 0, Implies(y >= 0, relation(x**degree, y**degree)), relation(x - y, 0)))


def _isolated(problem: Problem, quotient: Quotient, atom: Term) -> Iterator[tuple[Term, Term]]:
    """The polynomial as a difference with the atom on one side, and the first part not negative."""
    coefficients = quotient.coefficients(quotient.above, atom)
    if len(coefficients) == 2 and 0 in coefficients:
        inside, outside = quotient.above - coefficients[0], coefficients[0]
        for larger, smaller in ((inside, -outside), (outside, -inside)):
            pair = right(problem.normal.form(quotient.term(larger))), right(problem.normal.form(quotient.term(smaller)))
            if problem.samples.allow(pair[0] >= 0):
                yield pair
                return


def _from_difference(problem: Problem, theorem: Theorem) -> Theorem:
    assert isinstance(problem.goal, App) and isinstance(theorem.conclusion, App)
    same = problem.normal.equal(problem.goal.args[0], theorem.conclusion.args[0])
    if same is None:
        raise kernel.NotApplicable("the two forms differ")
    return backwards(kernel.congruence(problem.goal, [same, None]), theorem)


def by_logarithms(problem: Problem, promising: bool) -> Attempts:
    """Take logarithms. That is promising if it removes an exponent that is not linear, and nests nothing hard.

    >>> uses(by_logarithms, "cosh(x) <= exp(x**2/2)")
    True
    """
    if (found := _polynomial(problem)) is None:
        return
    relation, _, quotient = found
    exponentials = [atom for atom in quotient.present(quotient.above) if is_app(atom, ops.EXP) and unknowns(atom)]
    for atom in sorted(exponentials, key=order, reverse=True)[:2]:
        sides = quotient.coefficients(quotient.above, atom).values()
        nested = [part for side in sides for f, _ in factorised(side)[1] if len(f) > 1 for part in quotient.present(f)]
        if promising == (_is_hard(atom) and not any(map(_is_hard, nested))):
            for larger, smaller in _isolated(problem, quotient, atom):
                law = _under_logarithm(relation)(larger, smaller)
                proof = _through(problem, law, 3, cost=0 if promising else 1)
                why = briefly(remark("take logarithms in {}", relation(larger, smaller)), remark("take logarithms"))
                yield proof and explained(_from_difference(problem, proof.theorem), why, proof)
                return


def _is_hard(atom: Term) -> bool:
    """Whether an atom is a logarithm, or an exponential whose exponent is not linear in each variable."""
    if not is_app(atom, ops.EXP):
        return bool(transcendentals(atom))
    (exponent,) = atom.args
    powers = [part for part in parts(exponent) if part.op is ops.POW]
    return any(map(unknowns, [*applications(exponent), *denominators(exponent), *powers]))


def _through(problem: Problem, law: Theorem, count: int, cost: float = 0) -> Proof | None:
    """What a law concludes, once its premises are solved. Only the last is the hard one."""
    proof = None
    for position in range(count):
        assert isinstance(law.conclusion, App)
        premise = law.conclusion.args[0]
        easy = problem.known.firmly(premise) if position < count - 1 else None
        proof = Proof(easy) if easy else _implication(problem, premise, cost)
        if proof is None:
            return None
        law = kernel.modus_ponens(law, proof.theorem)
    return explained(law, proof)


def _implication(problem: Problem, statement: Term, cost: float = 0) -> Proof | None:
    premises, conclusion = [], statement
    while is_app(conclusion, ops.IMPLIES):
        premises.append(conclusion.args[0])
        conclusion = conclusion.args[1]
    shown = [problem.known.firmly(premise) or kernel.assume(premise) for premise in premises]
    proof = problem.solve_with([s for s in shown if s.conclusion in s.hypotheses], conclusion, cost)
    if proof is None:
        return None
    theorem = proof.theorem
    for premise in reversed(premises):
        theorem = kernel.discharge(premise, theorem)
    return explained(theorem, proof)


def by_squaring(problem: Problem) -> Attempts:
    """Raise both sides to a power, to be rid of a root with a logarithm or an exponential under it.

    >>> uses(by_squaring, "sqrt(log(t + 1)/(t + 1)) <= sqrt(log(t)/t)", "t >= 3")
    True
    """
    if (found := _polynomial(problem)) is None:
        return
    relation, _, quotient = found
    for atom in reversed(quotient.present(quotient.above)):
        if is_app(atom, ops.SQRT, ops.POW) and transcendentals(atom.args[0]):
            root = problem.normal.exponentials.get(atom)
            if root is None and atom.op is not ops.SQRT:
                continue
            degree = root.rate.denominator if root else 2
            for larger, smaller in _isolated(problem, quotient, atom):
                yield _raised(problem, relation, atom, degree, larger, smaller)
                return


def _raised(problem: Problem, relation: Op, root: App, degree: int, larger: Term, smaller: Term) -> Proof | None:
    radicand = root.args[0]
    signed = problem.solve(radicand >= 0)
    if signed is None:
        return None
    law = _to_power(relation, degree)(larger, smaller)
    if root in problem.normal.exponentials:
        proof = _through(problem, law, 2)
    else:
        proof = _squared(problem, law, root, signed.theorem)
    why = remark("isolate the root and raise both sides to the power {}", str(degree))
    return proof and explained(_from_difference(problem, proof.theorem), why, proof)


def _squared(problem: Problem, law: Theorem, root: App, signed: Theorem) -> Proof | None:
    """As `_through`, for a root that may be 0, whose square the normal form leaves alone."""
    first = problem.solve_with([signed], left(law))
    if first is None:
        return None
    law = kernel.modus_ponens(law, first.theorem)
    guarded = left(law)
    assert isinstance(guarded, App)
    guard, comparison = guarded.args
    assert isinstance(comparison, App)
    difference = comparison.args[0] - comparison.args[1]
    quotient = Quotient(difference, [])
    coefficients = quotient.coefficients(quotient.above, root)
    if not set(coefficients) <= {0, 2}:
        return None
    squared, constant = (quotient.term(coefficients.get(degree, 0 * quotient.above)) for degree in (2, 0))
    gap = squared * root**2 + constant
    square = consequence(Eq(root**2, root.args[0]), signed)
    same = then(kernel.identity(difference, gap), lambda term: kernel.rewrite(term, square))
    proof = _implication(problem, Implies(guard, comparison.op(right(same), 0)))
    return proof and explained(kernel.modus_ponens(law, linear(guarded, same, proof.theorem)), proof)


@cache
def _exponentiated(relation: Op) -> Law:
    return Law([x], Implies(relation(exp(x), 1), relation(x, 0)), lambda: [laws.EXP_SIGN(x)])


def by_exponentials(problem: Problem) -> Attempts:
    """Exponentiate a combination of logarithms.

    >>> uses(by_exponentials, "log(1 + a*b) <= log(1 + a) + log(1 + b)", "a >= 0", "b >= 0")
    True
    """
    if (found := _polynomial(problem)) is None:
        return
    relation, _, quotient = found
    summands = list(monomials(quotient.above))
    if all(_is_logarithm(quotient, exponents) and abs(rate) <= _LARGEST_MULTIPLE for rate, exponents in summands):
        assert isinstance(problem.goal, App)
        term = problem.goal.args[0]
        step = problem.normal.statement(relation(exp(term), 1))
        if sum(is_app(atom, ops.LOG) for atom in quotient.present(quotient.above)) > 1:
            proof = problem.solve(right(step))
            if proof:
                theorem = kernel.modus_ponens(_exponentiated(relation)(term), backwards(step, proof.theorem))
                yield explained(
                    theorem, briefly(remark("exponentiate {}", problem.goal), remark("exponentiate")), proof
                )


def _is_logarithm(quotient: Quotient, exponents: Polynomial) -> bool:
    monomial = quotient.monomial(exponents)
    return is_app(monomial, ops.LOG) or not unknowns(monomial)
