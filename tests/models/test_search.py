"""False claims of each kind are refuted, and their true neighbours are not."""

from fractions import Fraction
from random import Random

import pytest

from symbolic.api.inputs import read_problem
from symbolic.budget import Budget
from symbolic.models.cells import Style
from symbolic.models.pool import THOROUGH, Effort
from symbolic.models.problems import Problem
from symbolic.models.search import Search, search
from symbolic.models.solving import satisfy
from symbolic.terms import definitions, ops
from symbolic.terms.build import (
    Abs,
    Ind,
    Integral,
    Max,
    Measure,
    Min,
    dP_dQ,
    event,
    exp,
    integers,
    log,
    outcome,
    probability,
    random_variable,
    reals,
    sqrt,
)
from symbolic.terms.logic import And, Eq, Exists, ForAll, If, Implies, Index, Ne, Sum, between
from symbolic.terms.sorts import HISTORY, INT, OUTCOME, REAL, function, measure
from symbolic.terms.tree import Var
from symbolic.theories.bandits.constants import HISTORY_OUTCOME, Bandit
from symbolic.theories.divergences.constants import KL, finite
from symbolic.theories.families.constants import Bernoulli, Normal
from symbolic.theories.standard import STANDARD

K, T, m, j = integers("K T m j")
c, d, x, eps, sigma, lam = reals("c d x eps sigma lam")
i, t = Index("i", 1, K), Index("t", 1, T)
a, b, mu = (Var(name, function(INT, REAL)) for name in ("a", "b", "mu"))
f, Z = Var("f", function(REAL, REAL)), Var("Z", function(INT, OUTCOME, REAL))
P, Q, w = probability("P"), probability("Q"), outcome()
X, Y, p, q = map(random_variable, "XYpq")
E, A, base = P.E, event("A"), Measure(Var("base", measure(OUTCOME)))
half = Fraction(1, 2)

bandit = Bandit(K, T)
n, action, reward = bandit.pulls, bandit.action, bandit.reward
nu, alt = bandit.instance("nu"), bandit.instance("nu'")
in_play = [K >= 2, T >= 1]
finite_arms = [*in_play, nu.has_densities, alt.has_densities, ForAll(i, finite(KL(nu.arm[i], alt.arm[i])))]
hard_pair = [
    *in_play,
    d > 0,
    d <= half,
    between(2, j, K),
    ForAll(i, nu.arm[i].equals(Normal(If(Eq(i, 1), d, 0), 1))),
    ForAll(i, alt.arm[i].equals(Normal(If(Eq(i, 1), d, If(Eq(i, j), 2 * d, 0)), 1))),
    ForAll((i, 2, K), nu.law.E(n[j]) <= nu.law.E(n[i])),
]
committed = [
    Eq(K, 2),
    m >= 1,
    2 * m <= T,
    d > 0,
    d <= 1,
    T * d**2 > 4,
    ForAll(i, between(0, nu.mean[i], 1)),
    Eq(nu.gap[1], 0),
    Eq(nu.gap[2], d),
    Eq(nu.law.E(n[2]), m + (T - 2 * m) * nu.law(event("W", HISTORY))),
]
s, arm, other = Var("s", INT), Var("arm", INT), Index("other", 1, K)
log_ratio = log(nu.arm[action[t]].pdf(reward[t]) / alt.arm[action[t]].pdf(reward[t]))


def ucb_index(of):
    pulls = bandit.pulls_by(s - 1, of)
    earned = Sum((m, 1, s - 1), Ind(Eq(action[m], of)) * reward[m])
    return If(pulls > 0, earned / pulls + sqrt(4 * log(T) / pulls), 0)


ucb = bandit.follows(s, arm, If(s <= K, Eq(arm, s), ForAll(other, ucb_index(other) <= ucb_index(arm))))
positive = [K >= 1, ForAll(i, a(i) > 0), ForAll(i, b(i) > 0)]
gaussian = [sigma > 0, eps > 0, lam > 0, P.law_of(X).equals(Normal(0, sigma**2))]
densities = [P.has_density(p, base), Q.has_density(q, base), finite(KL(P, Q))]
squares = [P.integrable(X), P.integrable(X**2)]

slope, (y, z) = Var("g", function(REAL, REAL)), reals("y z")
smooth = [c > 0, ForAll([y, z], f(z) <= f(y) + slope(y) * (z - y) + c / 2 * (z - y) ** 2)]

# A name, hypotheses, a true claim and a false one.
PAIRS = [
    (
        "supporting lines",
        [ForAll([y, z], f(z) - f(y) >= slope(y) * (z - y))],
        f((x + d) / 2) <= (f(x) + f(d)) / 2,
        f((x + d) / 2) >= (f(x) + f(d)) / 2,
    ),
    (
        "a step down a smooth function",
        smooth,
        f(x - slope(x) / c) <= f(x) - slope(x) ** 2 / (2 * c),
        f(x - slope(x) / c) <= f(x) - slope(x) ** 2 / c,
    ),
    (
        "events that are seldom drawn",
        [d > 0, d < Fraction(1, 50)],
        P(Abs(X - 7) <= d) <= P(7 + d >= X),
        P(And(Abs(X - 7) <= d, Abs(X - c) <= d)) <= P(7 - d / 2 >= X) + P(7 + d / 2 <= X),
    ),
    (
        "quantified bounds",
        positive,
        Sum(i, a(i) * log(b(i) / a(i))) <= Sum(i, b(i) - a(i)),
        Sum(i, a(i) * log(b(i) / a(i))) <= Sum(i, a(i) * (a(i) / b(i) - 1)),
    ),
    (
        "a given total",
        [K >= 2, ForAll(i, a(i) >= 0), Eq(Sum(i, a(i)), T)],
        Sum(i, sqrt(a(i))) <= sqrt(K * T),
        Sum(i, sqrt(a(i))) <= sqrt(K * T) * Fraction(99, 100),
    ),
    ("a function variable", [ForAll(x, f(x) >= 0)], f(c) + f(d) >= f(c), f(c + d) <= f(c) + f(d)),
    (
        "variance",
        squares,
        Eq(P.variance(c * X + d), c**2 * P.variance(X)),
        Eq(P.variance(c * X + d), c * P.variance(X)),
    ),
    ("Markov", [eps > 0, *squares], P(eps <= X) <= E(Abs(X)) / eps, P(eps <= X) <= E(X) / eps),
    (
        "a bounded variable",
        [ForAll(w, between(0, X, 1))],
        E(exp(lam * (X - E(X)))) <= exp(lam**2 / 8),
        E(exp(lam * (X - E(X)))) <= exp(lam**2 / 9),
    ),
    ("null outcomes", [ForAll(w, X >= 0), Eq(E(X), 0)], P.almost_surely(Eq(X, 0)), ForAll(w, Eq(X, 0))),
    (
        "null events",
        [ForAll(w, X < Y), P.integrable(X), P.integrable(Y)],
        E(Ind(A) * X) <= E(Ind(A) * Y),
        E(Ind(A) * X) < E(Ind(A) * Y),
    ),
    (
        "a sub-Gaussian variable",
        [eps > 0, P.subgaussian(X, 1)],
        P(X - E(X) >= eps) <= exp(-(eps**2) / 2),
        P(X - E(X) >= eps) <= exp(-2 * eps**2),
    ),
    (
        "independence",
        [definitions.INDEPENDENT(P.term, P.bound(X), P.bound(Y)), *squares, P.integrable(Y**2)],
        Eq(P.variance(X + Y), P.variance(X) + P.variance(Y)),
        Eq(P.variance(X - Y), P.variance(X) - P.variance(Y)),
    ),
    (
        "dependent variables",
        [K >= 1, ForAll(i, ForAll(w, between(0, Z(i, w), 1))), ForAll(i, Eq(E(Z(i, w)), c))],
        4 * P.variance(Sum(i, Z(i, w))) <= K**2,
        4 * P.variance(Sum(i, Z(i, w))) <= K,
    ),
    ("heavy tails", [P.integrable(X), P.integrable(Y)], P.integrable(X + Y), P.integrable(X * Y)),
    (
        "a Gaussian tail",
        gaussian,
        P(eps <= X) <= exp(-(eps**2) / (2 * sigma**2)),
        P(eps <= X) <= exp(-(eps**2) / sigma**2),
    ),
    (
        "a Gaussian moment",
        gaussian,
        Eq(E(exp(lam * X)), exp(lam**2 * sigma**2 / 2)),
        Eq(E(exp(lam * X)), exp(lam**2 * sigma / 2)),
    ),
    (
        "a Gaussian integral",
        [c > 0],
        Eq(Integral((x, None, None), x**2 * exp(-c * x**2)), sqrt(ops.PI() / c**3) / 2),
        Eq(Integral((x, None, None), x**2 * exp(-c * x**2)), sqrt(ops.PI() / c) / 2),
    ),
    ("densities", densities, Eq(KL(P, Q), E(log(p / q))), Eq(KL(P, Q), -E(log(p / q)))),
    ("a change of measure", [P << Q, P.integrable(X)], Eq(E(X), Q.E(X * dP_dQ(P, Q))), Eq(Q.E(X), E(X * dP_dQ(P, Q)))),
    ("two families", [c > 0, c < 1], finite(KL(Bernoulli(half), Bernoulli(c))), finite(KL(Bernoulli(c), Normal(0, 1)))),
    (
        "the divergence decomposition",
        finite_arms,
        Eq(KL(nu.law, alt.law), Sum(i, nu.law.E(n[i]) * KL(nu.arm[i], alt.arm[i]))),
        Eq(KL(nu.law, alt.law), Sum(i, alt.law.E(n[i]) * KL(nu.arm[i], alt.arm[i]))),
    ),
    (
        "conditioning on an action",
        finite_arms,
        Eq(KL(nu.law, alt.law), Sum(t, nu.law.E(nu.law.E(log_ratio, given=action[t])))),
        Eq(KL(nu.law, alt.law), Sum(t, nu.law.E(nu.law.E(log_ratio, given=action[t]) ** 2))),
    ),
    (
        "the least pulled arm",
        in_play,
        nu.law.E(Min(i, n[i])) <= Min(i, nu.law.E(n[i])),
        Eq(nu.law.E(Min(i, n[i])), Min(i, nu.law.E(n[i]))),
    ),
    (
        "Gaussian arms",
        hard_pair,
        alt.regret >= alt.law(n[1] > T / 2) * T * d / 2,
        alt.regret > alt.law(n[1] > T / 2) * T * d / 2,
    ),
    (
        "the divergence of Gaussian bandits",
        hard_pair,
        Eq(KL(nu.law, alt.law), 2 * d**2 * nu.law.E(n[j])),
        Eq(KL(nu.law, alt.law), 2 * d**2 * alt.law.E(n[j])),
    ),
    ("an equation about the policy", committed, nu.regret >= m * d, nu.regret < m * d + 1 / T),
    (
        "a policy that follows a rule",
        [*in_play, ucb, nu.has_means],
        nu.regret <= T * Max(i, nu.gap[i]),
        nu.regret < Sum(i, nu.gap[i]) + Ind(T <= K),
    ),
    (
        "every history",
        [K >= 1, T >= 1],
        ForAll(HISTORY_OUTCOME, Eq(Sum(i, n[i]), T)),
        ForAll(HISTORY_OUTCOME, Implies(K >= 2, n[1] < T)),
    ),
    (
        "the existence of an instance",
        [K >= 1, T >= 1],
        Exists(mu, bandit.instance("nu", lambda k: Normal(mu(k), 1)).regret >= 0),
        Exists(mu, And(bandit.instance("nu", lambda k: Normal(mu(k), 1)).regret >= sqrt(K * T) / 100)),
    ),
]
each_pair = pytest.mark.parametrize(("hypotheses", "true", "false"), [pytest.param(*p[1:], id=p[0]) for p in PAIRS])


def found(claim, hypotheses=()):
    return search(claim, hypotheses, STANDARD.meanings, Budget(), THOROUGH).counterexample


@each_pair
def test_a_false_claim_is_refuted(hypotheses, true, false):
    assert found(false, hypotheses).undefined is None


@each_pair
def test_its_true_neighbour_holds_in_models_of_the_hypotheses(hypotheses, true, false):
    findings = Search(Problem(true, hypotheses, STANDARD.meanings), Random(0), Budget()).run(
        Effort(100, 20_000, 20_000, descents=1)
    )
    assert findings.counterexample is None
    assert findings.held > 0


def test_a_witness_reads_as_a_person_would_give_it():
    example = found(alt.regret > alt.law(n[1] > T / 2) * T * d / 2, hard_pair)
    assert example.witness == {"K": "2", "T": "1", "d": "1/2", "j": "2", "policy": "always arm 2"}
    assert example.sides == ("0", "0")


@pytest.mark.parametrize(
    ("claim", "hypotheses", "term"),
    [
        (Eq(E(X + 1), E(X) + 1), [], E(X + 1)),
        (Eq(E(1, given=A), 1), [], E(1, given=A)),
        (Eq(KL(P, Q) - KL(P, Q), 0), [], KL(P, Q)),
        (nu.gap[j] >= 0, [K >= 1, nu.has_means], nu.gap[j]),
        (Eq(Integral((x, -1, 1), 1 / x**2), -2), [], Integral((x, -1, 1), 1 / x**2)),
        (Sum(i, a(i) / c) >= 0, [ForAll(i, a(i) >= 0), Eq(c, Sum(i, a(i)))], a(i) / c),
        (1 / (10 * x - 37) ** 2 > 0, [], 1 / (10 * x - 37) ** 2),
        (1 / (x**2 - 2) > 5, [], 1 / (x**2 - 2)),
    ],
    ids=str,
)
def test_a_term_with_no_value_is_named(claim, hypotheses, term):
    assert found(claim, hypotheses).undefined == term


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        pytest.param(Exists(x, exp(x) + x**3 > 10**30 * c), [], id="a witness that is hard to find"),
        pytest.param(c < 0, [ForAll(x, exp(x) < 10**40 + x**4 + c)], id="a false hypothesis"),
        pytest.param(ForAll(w, dP_dQ(P, P) > 0), [], id="the value of a version at a null outcome"),
        pytest.param(And(c <= c, ForAll(j, Implies(ops.ERF(j) > 0, j >= 1))), [], id="a fraction for an integer"),
        pytest.param(c < 0, [exp(c) < 0], id="contradictory hypotheses"),
        pytest.param(Eq(sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2)), [], id="an equality that balls cannot see"),
    ],
)
def test_what_cannot_be_confirmed_is_not_reported(claim, hypotheses):
    assert (
        Search(Problem(claim, hypotheses, STANDARD.meanings), Random(0), Budget())
        .run(Effort(100, 20_000, 2000))
        .counterexample
        is None
    )


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        pytest.param("log(1 + x) <= x - x**2/2 + x**3/3.01", ["x >= 0"], id="only near 0"),
        pytest.param("x**10*exp(-x) <= 453999", ["x >= 0"], id="only at a peak"),
        pytest.param("(x - 37.5)**2 + (y - 1234)**2 >= 0.001", [], id="only in a small dip"),
        pytest.param("log(log(T)) <= 10", ["T >= 3"], id="only at a tower of ten"),
        pytest.param("Sum(1/t, (t, 1, n)) <= 9", ["integer(n)", "n >= 1"], id="only for a long sum"),
        pytest.param("a*b < a**p/p + b**q/q", ["a > 0", "b > 0", "p > 1", "1/p + 1/q == 1"], id="only at equality"),
        pytest.param("8*log(T)/n < d**2", ["T >= 2", "d > 0", "n >= 8*log(T)/d**2"], id="only on an irrational edge"),
    ],
)
def test_a_claim_that_fails_in_few_places_is_refuted(claim, given):
    problem = read_problem([claim], given)
    assert found(problem.terms[0], [hypothesis.term for hypothesis in problem.hypotheses]).undefined is None


def test_each_part_of_a_conjunction_is_pushed_towards_failing():
    outside_a_dip = (x - Fraction(75, 2)) ** 2 + (y - 1234) ** 2 >= Fraction(1, 1000)
    assert found(And(exp(x) > x, outside_a_dip), [x >= 0]).witness == {"x": "75/2", "y": "1234"}


def test_a_witness_names_a_slope_that_was_built_for_it():
    assert found(f(x) <= f(0) + slope(0) * x, smooth).witness["g"] == "the slope of f"


def test_no_policy_is_said_to_follow_a_rule_about_the_round_itself():
    rule = event("R", HISTORY)
    hypotheses = [Eq(K, 1), T >= 1, bandit.follows(s, arm, rule)]
    assert found(nu.law.almost_surely(rule), hypotheses) is None


@pytest.mark.parametrize("style", [Style(largest_count=0), Style(largest_count=1, is_general=True)])
def test_two_indices_are_made_to_differ_in_a_style_that_draws_them_equal(style):
    problem = Problem(a(j) <= a(m), [j >= 1, m >= 1, Ne(j, m)], STANDARD.meanings)
    assert satisfy(problem.model(Random(0), style, 5000), problem.conditions, 12)
