"""Regret as a weighted count of pulls, and the arm that is pulled least."""

from symbolic.script import ArgMin, Eq, Exists, Ind, Proof, Statement, Sum, taking, theorem


@theorem("Regret decomposition")
def regret_decomposition(s: Proof) -> Statement:
    """Regret is the sum of the gaps, each weighted by how often its arm is pulled."""
    K, T = s.integers("K T")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu = bandit.instance("nu")
    s.given(nu.has_means)
    A, n, E, gap = bandit.action, bandit.pulls, nu.law.E, nu.gap
    i, t = bandit.arm_index("i"), bandit.round_index("t")
    return (
        s.calc(nu.regret)
        .eq(E(Sum(t, gap[A[t]])), why="definition")
        .eq(E(Sum(t, Sum(i, Ind(Eq(A[t], i)) * gap[i]))), why="one arm is pulled in each round")
        .eq(Sum(i, gap[i] * E(n[i])), why="count the pulls")
    )


@theorem("The least pulled arm")
def least_pulled_arm(s: Proof) -> Statement:
    """Some arm other than the first gets no more than an equal share of the expected pulls."""
    K, T, j = s.integers("K T j")
    s.given(K >= 2, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    n, E, i = bandit.pulls, bandit.instance("nu").law.E, s.index("i", 2, K)
    least = s.let("j", ArgMin(i, E(n[i])))
    (
        s.calc(E(n[least]))
        .le(Sum(i, E(n[i])) / (K - 1), why="a minimum is at most an average")
        .eq((T - E(n[1])) / (K - 1), why="the pulls add up to T")
        .le(T / (K - 1))
    )
    return s.have(Exists((j, 2, K), E(n[j]) <= T / (K - 1)), by=taking(least))
