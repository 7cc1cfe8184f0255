"""The minimax lower bound, with a constant nine times that of Theorem 4."""

from proofs.one_good_arm import one_good_arm
from symbolic.script import (
    KL,
    And,
    Eq,
    Exists,
    ForAll,
    If,
    Ind,
    Normal,
    Num,
    Proof,
    Statement,
    between,
    bind,
    sqrt,
    taking,
    theorem,
)


@theorem("A sharper minimax lower bound")
def minimax_sharp(s: Proof) -> Statement:
    """For every policy, some instance with unit-variance Gaussian arms and means in [0, 1] has regret at least
    sqrt((K - 1)T)/3, and nearly twice that when there are many arms."""
    K, T, j = s.integers("K T j")
    s.given(K >= 2, T >= K - 1)
    bandit = s.bandit(arms=K, horizon=T)
    n, i, k = bandit.pulls, bandit.arm_index("i"), bandit.arm_index("k")
    Delta = s.choose("Delta", sqrt((K - 1) / T), why="the gap")
    s.have(And(Delta > 0, Delta <= 1, Eq(Delta**2 * T, K - 1)), why="T is at least K - 1")
    least, plain = Num(2) / 3 * (1 - 1 / K) * sqrt((K - 1) * T), sqrt((K - 1) * T) / 3
    s.have(least >= plain, why="K is at least 2")

    mean = bind(k, bind(i, If(Eq(i, k), Delta, 0)))  # of arm i, when arm k is the good one
    s.have(between(0, mean(k, i), 1), why="the gap is small enough")
    reference, arm, c = Normal(Delta / K, 1), Normal(mean(k, i), 1), Delta**2 / 2
    s.have(KL(reference, arm) <= c * (Ind(Eq(i, k)) - 1 / K) ** 2, why="Gaussian divergence")
    nu = bandit.instance("nu", lambda i: Normal(mean(j, i), 1))
    missed = one_good_arm(p=bind(i, reference.term), q=bind(k, bind(i, arm.term)), c=c)
    s.obtain([j], bandit.is_arm(j), nu.law.E(n[j]) <= T / K * (1 + sqrt(2 * c * (K - 1) * T) / 3), by=missed)
    (
        s.calc(nu.regret)
        .eq(Delta * (T - nu.law.E(n[j])), why="each pull of another arm costs the gap")
        .ge(Delta * (T - T / K * (1 + (K - 1) / 3)), why="choice of j")
        .eq(least, why="substitute Delta")
    )
    s.have(And(nu.regret >= least, nu.regret >= plain))

    (means,) = s.sequences("theta")
    regret = bandit.instance("theta", lambda i: Normal(means(i), 1)).regret
    worst = Exists(means, And(ForAll(i, between(0, means(i), 1)), regret >= least, regret >= plain))
    return s.have(worst, by=taking(mean(j)), why="the instance whose good arm is j")
