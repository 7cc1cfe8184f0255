"""The regret of explore-then-commit in terms of the gaps."""

from proofs.concentration import weighted_noise
from proofs.etc_upper_bound import etc_explored, etc_explores, etc_setting, is_etc
from proofs.played_arms import plays_by_rule
from proofs.regret_decomposition import regret_decomposition
from symbolic.script import (
    And,
    ArgMax,
    Eq,
    Implies,
    Ind,
    Ne,
    Or,
    Proof,
    Statement,
    Sum,
    between,
    bind,
    event,
    exp,
    probability,
    random_variable,
    taking,
    theorem,
)


@theorem("The noise of two arms")
def pair_noise(s: Proof) -> Statement:
    """The difference of the total noises of two arms is as light-tailed as if their pulls had been fixed in advance."""
    (K, T, i, b), (eta,) = s.integers("K T i b"), s.reals("eta")
    bandit = s.bandit(arms=K, horizon=T)
    nu, j, t = bandit.instance("nu"), bandit.arm_index("j"), s.index("t", 0, T)
    s.given(K >= 1, T >= 0, nu.is_subgaussian, bandit.is_arm(i), bandit.is_arm(b), Ne(i, b))
    N, S, M, R = (count(t, arm) for arm in (i, b) for count in (bandit.pulls_by, bandit.total_by))
    return s.have(
        nu.law.E(exp(eta * (S - N * nu.mean[i] - (R - M * nu.mean[b])) - eta**2 * (N + M) / 2)) <= 1,
        by=weighted_noise(c=bind(j, eta * (Ind(Eq(j, i)) - Ind(Eq(j, b)))), t=t),
        why="give the two arms opposite weights",
    )


@theorem("The worse of two samples looks better")
def wrong_order(s: Proof) -> Statement:
    """Of two light-tailed totals of m draws each, the one of smaller mean is seldom the larger."""
    P, chosen, (N, S, M, R) = probability("P"), event("A"), map(random_variable, "NSMR")
    m, worse, better = s.reals("m mu mu'")
    eta = (better - worse) / 2
    Z = s.let("Z", eta * (S - N * worse - (R - M * better)) - eta**2 * (N + M) / 2)
    s.given(worse <= better, P.E(exp(Z)) <= 1, P.almost_surely(Eq(m, N)), P.almost_surely(Eq(m, M)))
    s.given(P.almost_surely(Implies(chosen, R <= S)))
    level = m * (better - worse) ** 2 / 4
    s.have(P.almost_surely(Implies(chosen, level <= Z)))
    return s.calc(P(chosen)).le(P.E(exp(Z - level)), why="outcome by outcome").le(exp(-level))


@theorem("Committing to a worse arm")
def etc_wrong_arm(s: Proof) -> Statement:
    """After exploration, the chance of pulling a worse arm is exponentially small in m times its squared gap."""
    _, T, m, tau, nu = etc_setting(s)
    (t, i, b), bandit, P, mu = s.integers("t i b"), nu.bandit, nu.law, nu.mean
    s.given(tau < t, t <= T, bandit.is_arm(i), bandit.is_arm(b), Ne(i, b), mu[i] <= mu[b])
    N, S, M, R = (count(tau, arm) for arm in (i, b) for count in (bandit.pulls_by, bandit.total_by))
    pulled = Eq(bandit.action[t], i)
    s.have(P.almost_surely(Eq(m, N)), by=etc_explored(i=i))
    s.have(P.almost_surely(Eq(m, M)), by=etc_explored(i=b))
    s.have(P.almost_surely(Implies(And(pulled, t > tau), R <= S)), by=plays_by_rule(t=t, i=i))
    noise = pair_noise(i=i, b=b, t=tau, eta=(mu[b] - mu[i]) / 2)
    order = wrong_order(P=P, A=pulled, N=N, S=S, M=M, R=R, m=m, mu=mu[i], mu_=mu[b])
    return s.have(P(pulled) <= exp(-(m * (mu[b] - mu[i]) ** 2 / 4)), by=[noise, order])


@theorem("Pulls of a worse arm under explore-then-commit")
def etc_pulls(s: Proof) -> Statement:
    """An arm with a positive gap is pulled m times in exploration, and seldom after it."""
    K, T, m, tau, nu = etc_setting(s)
    (i, u, b), bandit, P, mu = s.integers("i u b"), nu.bandit, nu.law, nu.mean
    s.given(bandit.is_arm(i), nu.gap[i] > 0)
    j, t, n, rare = bandit.arm_index("j"), s.index("t", u + 1, T), bandit.pulls_by, exp(-m * nu.gap[i] ** 2 / 4)
    s.obtain([b], between(1, b, K), Eq(mu[b], nu.best_mean), by=taking(ArgMax(j, mu[j])), why="a best arm")
    s.obtain([u], between(0, u, T), u <= tau, Or(Eq(u, T), Eq(u, tau)), by=taking(T, tau), why="exploration ends")
    pulled = P(Eq(bandit.action[t], i))
    s.have(Eq(P.E(n(T, i)), P.E(n(u, i)) + Sum(t, pulled)), why="split the rounds")
    s.have(P.almost_surely(n(u, i) <= m), by=etc_explores(u=u, i=i))
    s.have(P.E(n(u, i)) <= m)
    s.have(Eq(exp(-(m * (mu[b] - mu[i]) ** 2 / 4)), rare))
    s.have(pulled <= rare, by=etc_wrong_arm(t=t, i=i, b=b))
    s.have(Sum(t, pulled) <= (T - u) * rare, why="term by term")
    return P.E(n(T, i)) <= m + T * rare


@theorem("Regret of explore-then-commit, gap by gap")
def etc_gap_bound(s: Proof) -> Statement:
    """On 1-sub-Gaussian arms, each worse arm costs its gap for m pulls, and for an exponentially small share of T."""
    K, T, m = s.integers("K T m")
    s.given(K >= 2, T >= 1, m >= 1)
    bandit = s.bandit(arms=K, horizon=T)
    nu, i = bandit.instance("nu"), bandit.arm_index("i")
    s.given(nu.is_subgaussian, is_etc(bandit, m, m * K))
    gap, pulls = nu.gap[i], nu.law.E(bandit.pulls[i])
    most = m + T * exp(-m * gap**2 / 4)
    s.have(Implies(gap > 0, pulls <= most), by=etc_pulls(i=i, tau=m * K))
    s.have(gap * pulls <= gap * most)
    return s.calc(nu.regret).eq(Sum(i, gap * pulls), by=regret_decomposition).le(Sum(i, gap * most), why="term by term")
