"""The minimax lower bound for rewards in [0, 1]."""

from proofs.one_good_arm import one_good_arm
from symbolic.script import (
    KL,
    And,
    Bernoulli,
    Eq,
    Exists,
    ForAll,
    If,
    Ind,
    Num,
    Proof,
    Statement,
    between,
    bind,
    kl,
    sqrt,
    taking,
    theorem,
)


@theorem("The divergence of nearly fair coins")
def bernoulli_kl_quadratic(s: Proof) -> Statement:
    """Between means in [1/4, 3/4], the Bernoulli divergence is at most 8/3 times the squared difference."""
    x, y = s.reals("x y")
    s.given(between(Num(1) / 4, x, Num(3) / 4), between(Num(1) / 4, y, Num(3) / 4))
    return (
        s.calc(KL(Bernoulli(x), Bernoulli(y)))
        .eq(kl(x, y), why="Bernoulli divergence")
        .le(8 * (x - y) ** 2 / 3, why="the second derivative in x is at most 16/3")
    )


@theorem("The minimax lower bound for Bernoulli arms")
def minimax_bernoulli(s: Proof) -> Statement:
    """For every policy, some instance with Bernoulli arms and means in [1/4, 3/4] has regret at least
    0.15 sqrt((K - 1)T), and nearly twice that when there are many arms."""
    K, T, j = s.integers("K T j")
    s.given(K >= 2, T >= K - 1)
    bandit = s.bandit(arms=K, horizon=T)
    n, i, k = bandit.pulls, bandit.arm_index("i"), bandit.arm_index("k")
    Delta = s.choose("Delta", sqrt((K - 1) / T) / 2, why="the gap")
    s.have(And(Delta > 0, 2 * Delta <= 1, Eq(4 * Delta**2 * T, K - 1)), why="T is at least K - 1")
    least, plain = Num(3) / 10 * (1 - 1 / K) * sqrt((K - 1) * T), Num(3) / 20 * sqrt((K - 1) * T)
    s.have(least >= plain, why="K is at least 2")

    mean = bind(k, bind(i, If(Eq(i, k), (1 + Delta) / 2, (1 - Delta) / 2)))  # of arm i, when arm k is the good one
    s.have(between(Num(1) / 4, mean(k, i), Num(3) / 4), why="the gap is small enough")
    centre = (1 - Delta) / 2 + Delta / K
    reference, arm, c = Bernoulli(centre), Bernoulli(mean(k, i)), 8 * Delta**2 / 3
    s.have(KL(reference, arm) <= c * (Ind(Eq(i, k)) - 1 / K) ** 2, by=bernoulli_kl_quadratic(x=centre, y=mean(k, i)))
    nu = bandit.instance("nu", lambda i: Bernoulli(mean(j, i)))
    missed = one_good_arm(p=bind(i, reference.term), q=bind(k, bind(i, arm.term)), c=c)
    s.obtain([j], bandit.is_arm(j), nu.law.E(n[j]) <= T / K * (1 + sqrt(2 * c * (K - 1) * T) / 3), by=missed)
    (
        s.calc(nu.regret)
        .eq(Delta * (T - nu.law.E(n[j])), why="each pull of another arm costs the gap")
        .ge(Delta * (T - T / K * (1 + 2 * (K - 1) / 5)), why="choice of j")
        .eq(least, why="substitute Delta")
    )
    s.have(And(nu.regret >= least, nu.regret >= plain))

    (means,) = s.sequences("theta")
    regret = bandit.instance("theta", lambda i: Bernoulli(means(i))).regret
    nearly_fair = ForAll(i, between(Num(1) / 4, means(i), Num(3) / 4))
    worst = Exists(means, And(nearly_fair, regret >= least, regret >= plain))
    return s.have(worst, by=taking(mean(j)), why="the instance whose good arm is j")
