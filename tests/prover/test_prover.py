"""The tactics are general: statements that the library does not hold are proved with no hint."""

import pytest

from proofs.divergence_decomposition import divergence_decomposition
from symbolic.script import *  # noqa: F403
from symbolic.script import theorem

# ruff: noqa: F405
SCRIPTS = []


def case(script):
    SCRIPTS.append(script)
    return script


def any_bandit(s, means=True):
    L, H = s.integers("L H")
    s.given(L >= 2, H >= 1)
    bandit = s.bandit(L, H)
    xi = bandit.instance("xi", letter="r")
    s.given(*[xi.has_means] * means)
    return L, H, bandit, xi, bandit.arm_index("b"), bandit.round_index("u")


@case
def the_chain_with_other_names_and_skipped_lines(s):
    _, _, bandit, xi, b, u = any_bandit(s, means=False)
    zeta = bandit.instance("zeta", letter="g")
    J, Z = bandit.action[u], bandit.reward[u]
    s.given(xi.has_densities, zeta.has_densities, finite(KL(xi.arm[b], zeta.arm[b])))
    return (
        s.calc(xi.law.E(Sum(u, log(xi.arm[J].pdf(Z) / zeta.arm[J].pdf(Z)))))
        .eq(Sum(u, xi.law.E(KL(xi.arm[J], zeta.arm[J]))))
        .eq(Sum(b, KL(xi.arm[b], zeta.arm[b]) * xi.law.E(bandit.pulls[b])))
    )


@case
def a_threshold_of_a_third(s):
    _, H, bandit, xi, b, _ = any_bandit(s)
    (gap,) = s.reals("gap")
    s.given(gap > 0, Eq(xi.mean[b], If(Eq(b, 1), gap, 0)))
    return xi.regret >= xi.law(bandit.pulls[1] <= H / 3) * 2 * H * gap / 3


@case
def favouring_a_bad_arm(s):
    L, H, bandit, xi, b, _ = any_bandit(s)
    (gap,), (j,) = s.reals("gap"), s.integers("j")
    s.given(gap > 0, between(2, j, L), Eq(xi.mean[b], If(Eq(b, 1), gap, If(Eq(b, j), 2 * gap, 0))))
    return xi.regret >= xi.law(bandit.pulls[1] > H / 3) * H * gap / 3


@case
def gaussian_arms_of_any_variance(s):
    _, _, bandit, _, b, _ = any_bandit(s, means=False)
    (sigma,), (m, n) = s.reals("sigma"), s.sequences("m n")
    s.given(sigma > 0)
    first, second = (bandit.instance(f.name, lambda i, f=f: Normal(f(i), sigma**2)) for f in (m, n))
    weighted = Sum(b, first.law.E(bandit.pulls[b]) * (m(b) - n(b)) ** 2) / (2 * sigma**2)
    return s.have(Eq(KL(first.law, second.law), weighted), by=divergence_decomposition)


@case
def expected_total_reward(s):
    _, _, bandit, xi, b, u = any_bandit(s)
    return Eq(xi.law.E(Sum(u, bandit.reward[u])), Sum(b, xi.mean[b] * xi.law.E(bandit.pulls[b])))


@case
def regret_is_the_shortfall(s):
    _, H, bandit, xi, _, u = any_bandit(s)
    return Eq(xi.regret, H * xi.best_mean - xi.law.E(Sum(u, bandit.reward[u])))


@case
def regret_is_nonnegative(s):
    return any_bandit(s)[3].regret >= 0


@case
def regret_is_at_most_the_horizon(s):
    _, H, _, xi, b, _ = any_bandit(s)
    s.given(between(0, xi.mean[b], 1))
    return xi.regret <= H


@case
def pulls_add_up(s):
    _, H, bandit, xi, b, _ = any_bandit(s, means=False)
    return Eq(Sum(b, xi.law.E(bandit.pulls[b])), H)


@case
def a_centred_reward_is_fair_given_the_past(s):
    _, H, bandit, xi, _, _ = any_bandit(s)
    s.given(H >= 2)
    A, X = bandit.action, bandit.reward
    return Eq(xi.law.E(Ind(X[1] > 0) * (X[2] - xi.mean[A[2]])), 0)


@case
def markov_inequality(s):
    P, X, (a,) = probability("P"), random_variable("X"), s.reals("a")
    s.given(X >= 0, P.integrable(X), a > 0)
    return P(a <= X) <= P.E(X) / a


@case
def variance_by_moments(s):
    P, X = probability("P"), random_variable("X")
    s.given(P.integrable(X**2))
    return Eq(P.variance(X), P.E(X**2) - P.E(X) ** 2)


@case
def inclusion_and_exclusion(s):
    P, A, B = probability("P"), event("A"), event("B")
    return Eq(P(Or(A, B)), P(A) + P(B) - P(And(A, B)))


@case
def a_bounded_variable_has_a_mean(s):
    P, X = probability("P"), random_variable("X")
    s.given(between(0, X, 1))
    return P.E(X**2) <= P.E(X)


def two_densities(s):
    P, Q, base, f, g = probability("P"), probability("Q"), measure("m"), random_variable("f"), random_variable("g")
    s.given(P.has_density(f, base), Q.has_density(g, base))
    return P, Q, base, f, g


@case
def a_divergence_of_positive_densities(s):
    P, Q, base, f, g = two_densities(s)
    s.given(f > 0, g > 0, finite(KL(P, Q)))
    return Eq(KL(P, Q), base.E(f * log(f / g)))


@case
def the_smaller_and_the_larger_density(s):
    _, _, base, f, g = two_densities(s)
    return Eq(base.E(minimum(f, g)) + base.E(maximum(f, g)), 2)


@case
def some_arm_gets_at_most_its_share(s):
    L, H, bandit, xi, b, _ = any_bandit(s, means=False)
    return Min(b, xi.law.E(bandit.pulls[b])) <= H / L


@case
def going_on_from_an_earlier_bound(s):
    _, H, _, xi, _, _ = any_bandit(s)
    (d,) = s.reals("d")
    s.given(d > 0, xi.regret <= H * d * exp(-H * d**2))
    return xi.regret <= sqrt(H) / 2


@case
def sums_are_linear(s):
    (n,), (f, g), (c,) = s.integers("n"), s.sequences("f g"), s.reals("c")
    i = s.index("i", 1, n)
    s.given(n >= 0)
    return Eq(Sum(i, c * f(i) - g(i) + 2), c * Sum(i, f(i)) - Sum(i, g(i)) + 2 * n)


@case
def sums_telescope(s):
    (n,), (f,) = s.integers("n"), s.sequences("f")
    i = s.index("i", 1, n)
    s.given(n >= 0)
    return Eq(Sum(i, f(i + 1) - f(i)), f(n + 1) - f(1))


@case
def double_sums_commute(s):
    (m, n), (f, g) = s.integers("m n"), s.sequences("f g")
    i, j = s.index("i", 1, m), s.index("j", 1, n)
    return Eq(Sum(i, Sum(j, f(i) * g(j))), Sum(j, g(j)) * Sum(i, f(i)))


@case
def a_maximum_is_at_least_the_average(s):
    (n,), (f,) = s.integers("n"), s.sequences("f")
    i = s.index("i", 1, n)
    s.given(n >= 1)
    return Max(i, f(i)) >= Sum(i, f(i)) / n


@case
def logarithm_of_a_product(s):
    (n,), (f,) = s.integers("n"), s.sequences("f")
    i = s.index("i", 1, n)
    s.given(n >= 0, f(i) > 0)
    return Eq(log(Product(i, f(i))), Sum(i, log(f(i))))


@case
def a_gaussian_second_moment(s):
    P, X, (m, v) = probability("P"), random_variable("X"), s.reals("m v")
    s.given(v > 0, P.law_of(X).equals(Normal(m, v)))
    return Eq(P.E(X**2), m**2 + v)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.__name__)
def test_routine_statements_are_proved(script):
    steps = theorem()(script).result.steps
    assert [(step.verdict, str(step.reason)) for step in steps if step.verdict != "proved"] == []
