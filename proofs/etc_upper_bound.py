"""Explore-then-commit has regret of order T^(2/3)."""

from proofs.concentration import arm_noise
from proofs.fixed_samples import all_at_bound, expected_maximum, noise_is_centred, tails_at_fixed_count
from proofs.played_arms import action_is_allowed, plays_by_rule
from symbolic.script import (
    And,
    ArgMax,
    Bandit,
    Eq,
    ForAll,
    Implies,
    Ind,
    Instance,
    Max,
    Ne,
    Num,
    Or,
    Proof,
    Statement,
    Sum,
    Term,
    between,
    bind,
    ceil,
    exp,
    induction,
    log,
    sqrt,
    taking,
    theorem,
)


def etc_rule(bandit: Bandit, m: Term, tau: Term) -> Term:
    """Up to round tau, an arm that has had fewer than m pulls; after it, one whose total was then largest."""
    (t, a, j), K, S = Proof.integers("t a j"), bandit.arms, bandit.total_by
    explore = Implies(t <= tau, bandit.pulls_by(t - 1, a) < m)
    commit = Implies(t > tau, ForAll((j, 1, K), S(tau, j) <= S(tau, a)))
    return bind(t, bind(a, And(explore, commit)))


def is_etc(bandit: Bandit, m: Term, tau: Term) -> Term:
    t, a = Proof.integers("t a")
    return bandit.follows(t, a, etc_rule(bandit, m, tau)(t, a))


def etc_setting(s: Proof) -> tuple[Term, Term, Term, Term, Instance]:
    """The lemmas call mK, the length of exploration, tau."""
    K, T, m, tau = s.integers("K T m tau")
    s.given(K >= 2, T >= 1, m >= 1, tau >= 0, Eq(tau, m * K))
    bandit = s.bandit(arms=K, horizon=T)
    nu = bandit.instance("nu")
    s.given(nu.is_subgaussian, is_etc(bandit, m, tau))
    return K, T, m, tau, nu


@theorem("Exploration is bounded")
def etc_explores(s: Proof) -> Statement:
    """While it explores, the policy pulls no arm more than m times."""
    _, T, m, tau, nu = etc_setting(s)
    P, A, n = nu.law, nu.bandit.action, nu.bandit.pulls_by
    i, t, (u,) = nu.bandit.arm_index("i"), s.index("t", 0, T - 1), s.integers("u")
    s.given(between(0, u, T), u <= tau)
    s.have(P.almost_surely(Implies(And(Eq(A[t + 1], i), t < tau), n(t, i) < m)), by=plays_by_rule(t=t + 1, i=i))
    return s.have(P.almost_surely(n(u, i) <= m), by=induction(u))


@theorem("Exploration is even")
def etc_explored(s: Proof) -> Statement:
    """At the end of exploration each arm has been pulled m times."""
    K, T, m, tau, nu = etc_setting(s)
    s.given(tau <= T)
    P, i = nu.law, nu.bandit.arm_index("i")
    n = nu.bandit.pulls_by(tau, i)
    s.have(Eq(Sum(i, P.E(n)), tau), why="one arm is pulled in each round")
    s.have(P.almost_surely(n <= m), by=etc_explores(u=tau, i=i))
    return s.have(P.almost_surely(Eq(m, n)), by=all_at_bound(P=P, N=bind(i, n), K=K, m=m, i=i))


@theorem("The mean noise after exploration")
def etc_centred(s: Proof) -> Statement:
    """After exploration, the total noise of each arm has mean 0."""
    _, T, m, tau, nu = etc_setting(s)
    s.given(tau <= T)
    P, i = nu.law, nu.bandit.arm_index("i")
    n, S, mu = nu.bandit.pulls_by(tau, i), nu.bandit.total_by(tau, i), nu.mean[i]
    s.have(P.almost_surely(Eq(m, n)), by=etc_explored(i=i))
    s.have(Eq(P.E(n), m))
    s.have(Eq(P.E(S), mu * P.E(n)), by=noise_is_centred(t=tau, i=i))
    return Eq(P.E(S - m * mu), 0)


@theorem("The noise after exploration")
def etc_noise(s: Proof) -> Statement:
    """After exploration, the total noise of each arm is as light-tailed as that of m draws."""
    _, T, m, tau, nu = etc_setting(s)
    s.given(tau <= T)
    P, i, (eta,) = nu.law, nu.bandit.arm_index("i"), s.reals("eta")
    n, S, mu = nu.bandit.pulls_by(tau, i), nu.bandit.total_by(tau, i), nu.mean[i]
    s.have(P.almost_surely(Eq(m, n)), by=etc_explored(i=i))
    light = tails_at_fixed_count(P=P, S=S, N=n, m=m, mu=mu, eta=eta)
    return s.have(P.E(exp(eta * (S - m * mu))) <= exp(eta**2 * m / 2), by=[arm_noise(t=tau, i=i, eta=eta), light])


@theorem("The largest noise after exploration")
def etc_largest_noise(s: Proof) -> Statement:
    """After exploration, the largest total noise of any arm has mean at most sqrt(2 m log K)."""
    K, T, m, tau, nu = etc_setting(s)
    s.given(tau <= T)
    P, i, eta = nu.law, nu.bandit.arm_index("i"), sqrt(2 * log(K) / m)
    Y, c = nu.bandit.total_by(tau, i) - m * nu.mean[i], exp(eta**2 * m / 2)
    s.have(And(eta > 0, Eq(log(K * c) / eta, m * eta)), why="this rate is the best")
    s.have(P.E(exp(eta * Y)) <= c, by=etc_noise(i=i, eta=eta))
    s.have(P.E(Max(i, Y)) <= log(K * c) / eta, by=expected_maximum(P=P, Y=bind(i, Y), K=K, eta=eta, c=c))
    return P.E(Max(i, Y)) <= m * eta


@theorem("The cost of committing")
def etc_commits(s: Proof) -> Statement:
    """After exploration, the arm pulled has an expected gap of at most sqrt(2 log(K)/m)."""
    K, T, m, tau, nu = etc_setting(s)
    t, b = s.integers("t b")
    s.given(tau < t, t <= T)
    P, A, S, mu, gap = nu.law, nu.bandit.action[t], nu.bandit.total_by, nu.mean, nu.gap
    i = nu.bandit.arm_index("i")
    Y = s.let_sequence("Y", lambda i: S(tau, i) - m * mu[i])
    s.obtain([b], between(1, b, K), Eq(mu[b], nu.best_mean), by=taking(ArgMax(i, mu[i])), why="a best arm")
    s.have(P.almost_surely(etc_rule(nu.bandit, m, tau)(t, A)), by=action_is_allowed(t=t))
    s.have(P.almost_surely(S(tau, b) <= S(tau, A)), why="exploration is over")
    s.have(Y(A) <= Max(i, Y(i)))
    s.have(m * P.E(gap[A]) <= P.E(Max(i, Y(i))) - P.E(Y(b)), why="outcome by outcome")
    s.have(Eq(P.E(Y(b)), 0), by=etc_centred(i=b))
    s.have(P.E(Max(i, Y(i))) <= m * sqrt(2 * log(K) / m), by=etc_largest_noise)
    return P.E(gap[A]) <= sqrt(2 * log(K) / m)


@theorem("The cost of exploring")
def etc_exploration_cost(s: Proof) -> Statement:
    """With gaps of at most 1, the rounds of exploration cost at most m(K - 1)."""
    K, T, m, tau, nu = etc_setting(s)
    u, b = s.integers("u b")
    P, A, gap, i, t = nu.law, nu.bandit.action, nu.gap, nu.bandit.arm_index("i"), s.index("t", 1, u)
    s.given(gap[i] <= 1, between(0, u, T), u <= tau)
    n = nu.bandit.pulls_by(u, i)
    s.obtain([b], between(1, b, K), Eq(gap[b], 0), by=taking(ArgMax(i, nu.mean[i])), why="a best arm")
    s.have(P.almost_surely(n <= m), by=etc_explores(u=u, i=i))
    s.have(between(0, P.E(n), m))
    s.have(gap[i] * P.E(n) <= m * Ind(Ne(i, b)))
    return (
        s.calc(Sum(t, P.E(gap[A[t]])))
        .eq(Sum(i, gap[i] * P.E(n)), why="count the pulls")
        .le(Sum(i, m * Ind(Ne(i, b))), why="term by term")
        .eq(m * (K - 1))
    )


def _best_length(K: Term, T: Term) -> Term:
    return ceil((T**2 * log(K) / (2 * (K - 1) ** 2)) ** (Num(1) / 3))


def _best_bound(K: Term, T: Term) -> Term:
    return K - 1 + Num(239) / 100 * ((K - 1) * T**2 * log(K)) ** (Num(1) / 3)


@theorem("Tuning the exploration")
def etc_tuning(s: Proof) -> Statement:
    """Balancing the two costs gives a bound of order T^(2/3)."""
    K, T, m = s.integers("K T m")
    s.given(K >= 2, T >= 1, Eq(m, _best_length(K, T)))
    return m * (K - 1) + T * sqrt(2 * log(K) / m) <= _best_bound(K, T)


@theorem("Regret of explore-then-commit")
def etc_upper_bound(s: Proof) -> Statement:
    """On 1-sub-Gaussian arms with gaps of at most 1, explore-then-commit pays for its exploration and for the
    error of its choice. With the best m, the total is of order T^(2/3). S is the total reward of an arm."""
    K, T, m = s.integers("K T m")
    s.given(K >= 2, T >= 1, m >= 1)
    nu = s.bandit(arms=K, horizon=T).instance("nu")
    s.given(is_etc(nu.bandit, m, m * K))
    (u,), i = s.integers("u"), nu.bandit.arm_index("i")
    s.given(nu.is_subgaussian, nu.gap[i] <= 1)
    t = s.index("t", u + 1, T)
    cost, error = nu.law.E(nu.gap[nu.bandit.action[t]]), sqrt(2 * log(K) / m)
    last = taking(T, m * K)
    s.obtain([u], between(0, u, T), u <= m * K, Or(Eq(u, T), Eq(u, m * K)), by=last, why="exploration ends")
    s.have(cost <= error, by=etc_commits(t=t, tau=m * K))
    s.have(Sum(t, cost) <= (T - u) * error, why="term by term")
    s.have(Sum((t, 1, u), cost) <= m * (K - 1), by=etc_exploration_cost(u=u, tau=m * K))
    s.have(Eq(nu.regret, Sum((t, 1, u), cost) + Sum(t, cost)))
    regret = nu.regret <= m * (K - 1) + T * error
    s.have(regret)
    best = Implies(Eq(m, _best_length(K, T)), nu.regret <= _best_bound(K, T))
    s.have(best, by=etc_tuning(K=K, T=T, m=m))
    return And(regret, best)
