import pytest

from symbolic import kernel
from symbolic.api.inputs import read_problem
from symbolic.budget import Budget, OutOfBudget
from symbolic.judge.claims import Claim
from symbolic.judge.schedule import judge
from symbolic.prover import real
from symbolic.prover.real import bounds
from symbolic.prover.real.problem import Problem, Search
from symbolic.prover.real.substitution import abstracted
from symbolic.terms.build import exp, integers, log, probability, random_variable
from symbolic.terms.logic import FALSE
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import Var, substitute
from symbolic.theories.standard import STANDARD


def shows(theorem, goal, facts):
    return theorem.conclusion == goal and theorem.hypotheses <= {h for fact in facts for h in fact.hypotheses}


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("sqrt((K - 1)/T)/2 > 0", "K >= 2; T >= K - 1"),
        ("1 + exp(x) != 0", ""),
        ("log(K) > 0", "integer(K); K > 1"),
        ("x**a*gamma(a) > 0", "x > 0; a > 0"),
        ("pi - e > 0", ""),
    ],
)
def test_quick_shows_side_conditions(posed, claim, given):
    goal, facts = posed(claim, given)
    assert shows(real.quick(goal, facts), goal, facts)


def test_quick_finds_the_few_facts_that_matter_among_many():
    (K, T), f = integers("K T"), Var("f", function(INT, REAL))
    facts = [kernel.assume(fact) for fact in (*(f(i) <= T for i in range(200)), T >= K - 1, K >= 2)]
    assert real.quick(1 / T > 0, facts).hypotheses == {T >= K - 1, K >= 2}


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("T*D/8*exp(-2*T*D**2/(K-1)) == exp(-1/2)/16*sqrt((K-1)*T)", "K >= 2; T >= 1; D == sqrt((K-1)/T)/2"),
        ("r*log(r) >= r - 1", "r > 0"),
        ("x*y <= x*log(x) - x + exp(y)", "x > 0"),
        ("exp(-a) >= exp(-b)", "a <= b"),
        ("log(K + 1) <= 2*log(K)", "K >= 2"),
        ("ceil(n/K) <= (n + K - 1)/K", "integer(n); integer(K); K >= 1"),
        ("exp(-1/2)/16 >= 1/27", ""),
    ],
)
def test_routine_knows_the_laws_and_tangents(posed, claim, given):
    goal, facts = posed(claim, given)
    assert shows(real.routine(goal, facts, Budget(60)).theorem, goal, facts)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        pytest.param("1 - p + p*exp(l) <= exp(l*p + l**2/8)", "0 <= p <= 1", id="logarithms"),
        pytest.param("p*log(p) + (1-p)*log(1-p) <= -4*log(2)*p*(1-p)", "0 < p < 1", id="limit at an open end"),
        pytest.param("(n + 1/2)*log(1 + 1/n) > 1", "n > 0", id="limit at infinity"),
        pytest.param("exp(s*x) <= 1 + (exp(s) - 1)*x", "0 <= x <= 1", id="convexity"),
        pytest.param("exp(x) <= 1 + x + x**2", "x <= 1.79", id="near a second touching point"),
        pytest.param("x >= a*log(x)", "a > 0; x > 0; x >= 2*a*log(a)", id="turning point"),
        pytest.param("(a + b)**p <= a**p + b**p", "a >= 0; b >= 0; 0 < p <= 1", id="powers of zero"),
        pytest.param("n**(1/n) <= 3**(1/3)", "integer(n); n >= 1", id="false between integers"),
        pytest.param("gamma(n + 1) <= n**n", "integer(n); n >= 1", id="induction"),
        pytest.param("m + T/sqrt(m) <= 1 + 2*T**(2/3)", "T >= 1; m == ceil(T**(2/3))", id="rounding"),
        pytest.param("Sum(2*sqrt(t) - 1/sqrt(t), (t, 1, T)) <= 4/3*T**(3/2)", "integer(T); T >= 0", id="telescoping"),
        pytest.param("Sum(t*g**t, (t, 0, n)) <= g/(1 - g)**2", "integer(n); n >= 0; 0 < g < 1", id="geometric"),
        pytest.param("Sum(1/t**3, (t, 1, n)) <= 5/4", "integer(n); n >= 1", id="antiderivative"),
        pytest.param("Sum(Sum(1/t**3, (s, 1, t)), (t, 1, n)) <= 2 - 1/n", "integer(n); n >= 1", id="nested"),
    ],
)
def test_thorough_closes_each_kind_of_goal(posed, claim, given):
    goal, facts = posed(claim, given)
    assert shows(real.thorough(goal, facts, Budget(60)).theorem, goal, facts)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x/x == 1", ""),
        ("log(a*b) == log(a) + log(b)", "a*b > 0"),
        ("sqrt(x**2) == x", ""),
        ("(x**2)**(1/2) == x", "x != 0"),
        ("log(1 + x) < x", "x > -1"),
        ("exp(x) <= 1 + x + x**2", "x <= 1.8"),
        ("Sum(1, (t, a, b)) == b - a + 1", "integer(a); integer(b)"),
        ("Sum(t, (t, 1, n)) == n*(n + 1)/2", "integer(n)"),
        ("K >= 2", "K > 1"),
    ],
)
def test_what_fails_at_an_edge_is_not_proved(posed, claim, given):
    assert real.thorough(*posed(claim, given), Budget(60)) is None


def test_an_expectation_serves_as_a_variable_for_calculus():
    mean = probability("P").E(random_variable("X"))
    goal, facts = log(1 + mean) >= 2 * mean / (2 + mean), [kernel.assume(mean >= 0)]
    assert shows(real.thorough(goal, facts, Budget(60)).theorem, goal, facts)


def test_hypotheses_about_exp_can_be_contradictory(posed):
    _, facts = posed("x == x", "x > 0; exp(x) < 1 + x + x**2/2")
    assert shows(real.thorough(FALSE, facts, Budget(60)).theorem, FALSE, facts)


def test_a_proof_explains_itself(posed):
    proof = real.thorough(*posed("kl(p, q) >= 2*(p - q)**2", "0 < p < 1; 0 < q < 1"), Budget(60))
    assert list(map(str, proof.explanation)) == [
        "the derivative in q has the sign of (2*q - 1)**2*(q - p)",
        "the value at q == p is 0",
    ]


def test_the_search_stops_at_its_deadline(posed):
    with pytest.raises(OutOfBudget):
        real.thorough(*posed("cosh(x) <= exp(x**2/2)"), Budget(0))


@pytest.mark.parametrize("bound", bounds.CURVES, ids=lambda bound: str(bound.statement))
def test_the_prover_proves_its_own_taylor_and_pade_bounds(bound):
    statement = substitute(bound.statement, {bounds.A: exp(bounds.a)})
    assert shows(real.thorough(statement, [], Budget(60)).theorem, statement, [])


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("sqrt(log(t))**2 <= log(t) + exp(t) - t**2", ["t >= 1"]),
        ("2**floor(log(n)/log(2))*u > n/2*u", ["n >= 1", "u >= 0"]),
    ],
)
def test_a_move_that_does_not_fit_a_goal_steps_aside(claim, given):
    problem = read_problem([claim], given)
    assert judge(Claim(problem.terms[0], STANDARD, problem.hypotheses), seconds=5, refute=False).verdict != "error"


def test_an_integer_that_ends_a_sum_is_not_abstracted_to_a_real():
    goal = read_problem(["Sum(1/t, (t, 1, n)) <= n"], ["integer(n)"]).terms[0]
    search = Search([], Budget(5))
    assert abstracted(Problem(goal, search.context([]), search), [*goal.free], [], goal) is None
