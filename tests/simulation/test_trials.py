import pytest

from symbolic.simulation.trials import simulate_claim
from symbolic.terms.build import (
    ArgMin,
    Ind,
    Measure,
    dP_dQ,
    exp,
    integers,
    log,
    outcome,
    probability,
    random_variable,
    reals,
    sqrt,
)
from symbolic.terms.logic import And, Eq, ForAll, If, Implies, Product, Sum, between
from symbolic.terms.ops import HISTORY_BASE
from symbolic.terms.sorts import REAL
from symbolic.terms.tree import Num
from symbolic.theories.bandits.constants import HISTORY_OUTCOME, REWARD_BASE, Bandit
from symbolic.theories.divergences.constants import KL, finite
from symbolic.theories.families.constants import Bernoulli, Gamma, Normal

K, T, j, u = integers("K T j u")
a, b, v, w, l, Delta = reals("a b v w l Delta")
x = outcome(REAL)
bandit = Bandit(K, T)
nu, alt = bandit.instance("nu"), bandit.instance("nu'")
A, X, n = bandit.action, bandit.reward, bandit.pulls
P, Q, p, q = nu.law, alt.law, nu.arm, alt.arm
i, t = bandit.arm_index("i"), bandit.round_index("t")
ratio, arm_kl = log(p[A[t]].pdf(X[t]) / q[A[t]].pdf(X[t])), KL(p[A[t]], q[A[t]])
LEMMA_3 = [K >= 1, T >= 1, ForAll(i, finite(KL(p[i], q[i]))), nu.has_densities, alt.has_densities]

first = bandit.instance("nu", lambda arm: Normal(If(Eq(arm, 1), Delta, 0), 1))
second = bandit.instance("nu'", lambda arm: Normal(If(Eq(arm, 1), Delta, If(Eq(arm, j), 2 * Delta, 0)), 1))
PAIR = [K >= 2, T >= 1, Delta > 0, between(2, j, K)]
few, many = n[1] <= T / 2, n[1] > T / 2

gaussian_kl = log(w / v) / 2 + (v + (a - b) ** 2) / (2 * w) - Num(1) / 2
history_base = Measure(HISTORY_BASE(K, T, REWARD_BASE.term))
R, Y = probability("R"), random_variable("Y")
noise = Sum(t, Ind(Eq(A[t], 1)) * (X[t] - Delta))


def index(arm):
    total = Sum((u, 1, t - 1), Ind(Eq(A[u], arm)) * X[u])
    return total / bandit.pulls_by(t - 1, arm) + sqrt(4 * log(T) / bandit.pulls_by(t - 1, arm))


ucb = bandit.follows(
    t,
    j,
    And(
        Implies(ForAll(i, bandit.pulls_by(t - 1, i) >= 1), ForAll(i, index(i) <= index(j))),
        Implies(bandit.pulls_by(t - 1, j) >= 1, ForAll(i, bandit.pulls_by(t - 1, i) >= 1)),
    ),
)
in_turn = bandit.follows(t, j, Implies(t <= K, Eq(j, t)))

# Each true claim, a wrong variant of it, and their hypotheses.
CLAIMS = {
    "Gaussian KL": (
        Eq(KL(Normal(a, v), Normal(b, w)), gaussian_kl),
        Eq(KL(Normal(b, w), Normal(a, v)), gaussian_kl),
        [v > 0, w > 0],
    ),
    "Gaussian moment": (Eq(Normal(a, v).E(x**2), a**2 + v), Eq(Normal(a, v).E(x**2), a**2 + v**2), [v > 0]),
    "Bernoulli mean": (Eq(Bernoulli(a).E(x), a), Eq(Bernoulli(a).E(x), 1 - a), [between(0, a, 1)]),
    "Markov": (R(a <= Y) <= R.E(Y) / a, R(a <= Y) >= R.E(Y) / a, [a > 0, R.almost_surely(Y >= 0)]),
    "(3)": (
        P.has_density(Product(t, bandit.choice(t, A[t]) * p[A[t]].pdf(X[t])), history_base),
        P.has_density(Product(t, bandit.choice(t, A[t]) * q[A[t]].pdf(X[t])), history_base),
        LEMMA_3,
    ),
    "(5)": (
        P.almost_surely(Eq(log(dP_dQ(P, Q)), Sum(t, ratio))),
        P.almost_surely(Eq(log(dP_dQ(Q, P)), Sum(t, ratio))),
        LEMMA_3,
    ),
    "(9)": (
        Eq(Sum(t, P.E(P.E(ratio, given=A[t]))), Sum(t, P.E(arm_kl))),
        Eq(Sum(t, Q.E(Q.E(ratio, given=A[t]))), Sum(t, P.E(arm_kl))),
        LEMMA_3,
    ),
    "conditional law": (
        ForAll(t, P.almost_surely(Eq(P.E(X[t], given=A[t]), nu.mean[A[t]]))),
        ForAll(t, P.almost_surely(Eq(P.E(X[t], given=A[t]), nu.mean[1]))),
        LEMMA_3,
    ),
    "Lemma 3": (
        Eq(KL(P, Q), Sum(i, P.E(n[i]) * KL(p[i], q[i]))),
        Eq(KL(P, Q), Sum(i, P.E(n[i]) * KL(p[i], q[i])) / 2),
        LEMMA_3,
    ),
    "(13)": (
        first.regret >= first.law(few) * T * Delta / 2,
        first.regret >= first.law(few) * T * Delta,
        PAIR,
    ),
    "(14)": (
        second.regret >= second.law(many) * T * Delta / 2,
        second.regret <= second.law(many) * T * Delta / 2,
        PAIR,
    ),
    "least pulled arm": (
        first.law.E(n[j]) <= T / (K - 1),
        first.law.E(n[j]) <= T / (2 * K + 2),
        [*PAIR, Eq(j, ArgMin((u, 2, K), first.law.E(n[u])))],
    ),
    "a random arm": (
        P.E(nu.mean[ArgMin(i, n[i])]) <= nu.best_mean,
        P.E(nu.mean[ArgMin(i, n[i])]) >= nu.best_mean,
        LEMMA_3,
    ),
    "counts, surely": (
        ForAll(HISTORY_OUTCOME, Eq(Sum(i, n[i]), T)),
        ForAll(HISTORY_OUTCOME, n[1] <= T - 1),
        [K >= 1, T >= 1],
    ),
    "supermartingale": (
        first.law.E(exp(l * noise - l**2 * n[1] / 2)) <= 1,
        first.law.E(exp(l * noise + l * n[1] / 2)) <= 1,
        [K >= 1, T >= 1, between(Num(1) / 8, l, Num(1) / 4)],
    ),
    "a rule": (P.almost_surely(n[K] >= 1), P.almost_surely(n[K] >= 2), [K >= 2, T >= K, in_turn]),
    "UCB": (P.almost_surely(n[K] >= 1), P.almost_surely(n[K] <= 1), [K >= 2, T >= K, ucb]),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_true_claim_is_tested_and_passes(name):
    claim, _, hypotheses = CLAIMS[name]
    trial = simulate_claim(claim, hypotheses)
    assert (trial.failure, trial.cases) == (None, 4)


@pytest.mark.parametrize("name", CLAIMS)
def test_a_wrong_variant_is_caught(name):
    _, claim, hypotheses = CLAIMS[name]
    assert simulate_claim(claim, hypotheses, cases=12).failure


def test_counts_under_the_wrong_instance_are_caught():
    wrong = Eq(KL(first.law, second.law), second.law.E(n[j]) * 2 * Delta**2)
    failure = simulate_claim(wrong, PAIR, cases=12).failure
    assert set(failure.witness) == {"K", "T", "Delta", "j", "policy"}
    assert "+/-" in failure.sides[0]


@pytest.mark.parametrize(
    "claim",
    [
        Eq(Normal(0, 1).E(exp(8 * x - 32)), 1),
        Eq(Normal(0, 1).E(exp(20 * x - 200)), 1),
        Normal(0, 1)(x > 9) > 0,
        Normal(0, 1)(x > 5) >= Num(1) / 10**7,
        Normal(0, 1)(And(x > Num(1) / 100, x < Num(2) / 100)) >= Num(3) / 1000,
    ],
    ids=str,
)
def test_heavy_tails_and_rare_events_never_fail_a_true_claim(claim):
    assert not any(simulate_claim(claim, [], seed=seed, cases=1, runs=2000).failure for seed in range(10))


def test_a_claim_that_is_not_tested_says_why():
    assert simulate_claim(a <= a + 1, []).skipped == "nothing in it is random"
    assert "met its hypotheses" in simulate_claim(Normal(a, 1).E(x) > 9, [a > 1, a < 0]).skipped
    assert "no sampled meaning" in simulate_claim(Gamma(2, 1).E(x) > 9, []).skipped


@pytest.mark.parametrize(
    "claim",
    [
        Bandit(Num(2), Num(10**9)).instance("nu").regret >= 0,
        Bandit(Num(10**9), Num(2)).instance("nu").regret >= 0,
        Normal(0, 1).E(x) <= Sum((u, 1, 10**12), u),
        Normal(0, 1).E(Sum((u, 1, 10**12), 1) * x) <= 1,
    ],
    ids=str,
)
def test_what_is_too_large_is_skipped(claim):
    assert simulate_claim(claim, []).skipped == "it is too large to sample"


def test_a_seed_fixes_the_trial():
    _, claim, hypotheses = CLAIMS["Lemma 3"]
    assert simulate_claim(claim, hypotheses, seed=1) == simulate_claim(claim, hypotheses, seed=1)
    assert simulate_claim(claim, hypotheses, seed=1) != simulate_claim(claim, hypotheses, seed=2)
