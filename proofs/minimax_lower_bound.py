"""No policy has regret much below sqrt(KT) on every Gaussian instance."""

from proofs.bretagnolle_huber import bretagnolle_huber
from proofs.divergence_decomposition import divergence_decomposition
from proofs.regret_decomposition import least_pulled_arm
from symbolic.script import (
    KL,
    And,
    Eq,
    Exists,
    ForAll,
    If,
    Normal,
    Num,
    Proof,
    Statement,
    algebra,
    between,
    bind,
    exp,
    maximum,
    sqrt,
    taking,
    theorem,
)


@theorem("Theorem 4")
def minimax_lower_bound(s: Proof) -> Statement:
    """For every policy, some instance with unit-variance Gaussian arms and means in [0, 1] has regret of the order
    of the square root of the number of arms times the horizon."""
    K, T, j = s.integers("K T j")
    s.given(K >= 2, T >= K - 1)
    bandit = s.bandit(arms=K, horizon=T)
    n, i = bandit.pulls, bandit.arm_index("i")

    (Delta,) = s.reals("Delta")
    bound = T * Delta / 8 * exp(-2 * T * Delta**2 / (K - 1))
    best_gap = algebra.maximiser(bound, Delta, positive=[T, K - 1])
    s.choose("Delta", best_gap, why="the gap at which the bound below is largest")
    s.have(And(Delta > 0, 2 * Delta <= 1), why="T is at least K - 1")

    mu = s.let_sequence("mu", lambda i: If(Eq(i, 1), Delta, 0))
    nu = bandit.instance("nu", lambda i: Normal(mu(i), 1))
    s.obtain([j], between(2, j, K), nu.law.E(n[j]) <= T / (K - 1), by=least_pulled_arm)
    raised = s.let_sequence("mu'", lambda i: If(Eq(i, j), 2 * Delta, mu(i)))
    alt = bandit.instance("nu'", lambda i: Normal(raised(i), 1))
    P, Q = nu.law, alt.law

    s.have(nu.regret >= P(n[1] <= T / 2) * T * Delta / 2, "13", why="each pull of another arm costs the gap")
    s.have(alt.regret >= Q(n[1] > T / 2) * T * Delta / 2, "14", why="each pull of the first arm costs the gap")
    (
        s.calc(KL(P, Q))
        .eq(P.E(n[j]) * KL(nu.arm[j], alt.arm[j]), by=divergence_decomposition)
        .eq(P.E(n[j]) * 2 * Delta**2, why="Gaussian divergence")
        .le(2 * T * Delta**2 / (K - 1), why="choice of j")
    )
    (
        s.calc(maximum(nu.regret, alt.regret))
        .ge((nu.regret + alt.regret) / 2)
        .ge(T * Delta / 4 * (P(n[1] <= T / 2) + Q(n[1] > T / 2)), why="(13) and (14)")
        .ge(T * Delta / 8 * exp(-KL(P, Q)), by=bretagnolle_huber)
        .ge(bound)
        .eq(algebra.substitute(bound, Delta, best_gap, positive=[T, K - 1]))
        .eq(least := exp(Num(-1) / 2) / 16 * sqrt((K - 1) * T))
    )
    s.have(least >= sqrt((K - 1) * T) / 27)
    s.have(least >= sqrt(K * T) / 38, why="K - 1 is at least K/2")

    (means,) = s.sequences("theta")
    regret = bandit.instance("theta", lambda i: Normal(means(i), 1)).regret
    enough = And(regret >= least, regret >= sqrt((K - 1) * T) / 27, regret >= sqrt(K * T) / 38)
    worst = Exists(means, And(ForAll(i, between(0, means(i), 1)), enough))
    return s.have(worst, "12", by=taking(bind(i, mu(i)), bind(i, raised(i))), why="the worse of the two instances")
