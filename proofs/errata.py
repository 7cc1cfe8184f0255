"""The lecture's false claims. Each is stated in a form that the lecture's own implies, and each is refuted."""

from symbolic.script import (
    And,
    Bernoulli,
    Eq,
    Exists,
    ForAll,
    If,
    Implies,
    Normal,
    Proof,
    Statement,
    between,
    log,
    sqrt,
    theorem,
)


@theorem("Erratum: the strict (14)")
def strict_regret_bound(s: Proof) -> Statement:
    """Under the second instance, regret is strictly more than T Delta/2 times the chance that arm 1 gets most pulls."""
    K, T, j = s.integers("K T j")
    (Delta,) = s.reals("Delta")
    s.given(K >= 2, T >= K - 1, Delta > 0, 2 * Delta <= 1, between(2, j, K))
    bandit = s.bandit(arms=K, horizon=T)
    n, other = bandit.pulls, s.index("k", 2, K)
    nu = bandit.instance("nu", lambda i: Normal(If(Eq(i, 1), Delta, 0), 1))
    alt = bandit.instance("nu'", lambda i: Normal(If(Eq(i, 1), Delta, If(Eq(i, j), 2 * Delta, 0)), 1))
    s.given(nu.law.E(n[j]) <= nu.law.E(n[other]))
    return s.have(alt.regret > alt.law(n[1] > T / 2) * T * Delta / 2, "14")


@theorem("Erratum: Theorem 4 with one arm")
def lower_bound_with_one_arm(s: Proof) -> Statement:
    """Whenever T is at least K - 1, some Gaussian instance has regret at least a positive constant times sqrt(KT)."""
    K, T = s.integers("K T")
    (c,), (theta,) = s.reals("c"), s.sequences("theta")
    s.given(K >= 1, T >= 1, T >= K - 1)
    bandit = s.bandit(arms=K, horizon=T)
    i, nu = bandit.arm_index("i"), bandit.instance("nu", lambda i: Normal(theta(i), 1))
    return s.have(
        Exists([c, theta], And(c > 0, ForAll(i, between(0, theta(i), 1)), nu.regret >= c * sqrt(K * T))), "12"
    )


@theorem("Erratum: the upper bound in one round")
def upper_bound_in_one_round(s: Proof) -> Statement:
    """Some policy has regret at most a constant times sqrt(KT log T) on every instance with Bernoulli arms."""
    K, T = s.integers("K T")
    (C,), (theta,) = s.reals("C"), s.sequences("theta")
    s.given(K >= 2, T >= 1)
    bandit = s.bandit(arms=K, horizon=T)
    i, nu = bandit.arm_index("i"), bandit.instance("nu", lambda i: Bernoulli(theta(i)))
    bounded = ForAll(theta, Implies(ForAll(i, between(0, theta(i), 1)), nu.regret <= C * sqrt(K * T * log(T))))
    return s.have(Exists([*bandit.policy.free, C], bounded))
