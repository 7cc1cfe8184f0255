"""UCB is within a factor of order sqrt(log T) of the best that any policy can do."""

from proofs.minimax_sharp import minimax_sharp
from proofs.ucb_upper_bound import is_ucb, ucb_upper_bound
from symbolic.script import (
    And,
    ArgMax,
    Eq,
    Exists,
    ForAll,
    Ind,
    Ne,
    Normal,
    Num,
    Proof,
    Statement,
    Sum,
    between,
    log,
    sqrt,
    taking,
    theorem,
)


@theorem("A unit Gaussian is 1-sub-Gaussian")
def unit_gaussian_is_subgaussian(s: Proof) -> Statement:
    """A Gaussian law of variance 1 is 1-sub-Gaussian."""
    law = Normal(*s.reals("mu"), 1)
    return s.have(law.subgaussian(law.outcome, 1), why="the Gaussian integral")


@theorem("Regret of UCB on bounded gaps")
def ucb_worst_case(s: Proof) -> Statement:
    """With gaps of at most 1, the regret of UCB is at most 6.5 sqrt((K - 1) T log T)."""
    K, T, b = s.integers("K T b")
    s.given(K >= 2, T >= 2, T >= K - 1)
    bandit = s.bandit(arms=K, horizon=T)
    nu, i = bandit.instance("nu"), bandit.arm_index("i")
    s.given(nu.is_subgaussian, is_ucb(bandit), nu.gap[i] <= 1)
    s.have(4 * sqrt((K - 1) * T * log(T)) + 2 * (K - 1) <= Num(13) / 2 * sqrt(log(T)) * sqrt((K - 1) * T))
    s.obtain([b], between(1, b, K), Eq(nu.gap[b], 0), by=taking(ArgMax(i, nu.mean[i])), why="a best arm")
    s.calc(Sum(i, nu.gap[i])).le(Sum(i, Ind(Ne(i, b)))).eq(K - 1)
    return s.have(nu.regret <= Num(13) / 2 * sqrt(log(T)) * sqrt((K - 1) * T), by=ucb_upper_bound)


@theorem("UCB is nearly minimax optimal")
def ucb_near_optimal(s: Proof) -> Statement:
    """The regret of UCB on any unit-variance Gaussian instance with means in [0, 1] is at most 20 sqrt(log T) times
    the regret that any other policy has on some such instance."""
    K, T = s.integers("K T")
    s.given(K >= 2, T >= 2, T >= K - 1)
    bandit, (mu, theta, hard) = s.bandit(arms=K, horizon=T), s.sequences("mu theta eta")
    rival, i, root = bandit.with_policy("pi'"), bandit.arm_index("i"), sqrt((K - 1) * T)
    nu = bandit.instance("nu", lambda i: Normal(mu(i), 1))
    s.given(is_ucb(bandit), between(0, mu(i), 1))
    s.have(nu.is_subgaussian, by=unit_gaussian_is_subgaussian)
    s.have(nu.gap[i] <= 1, why="the means lie in [0, 1]")
    s.have(nu.regret <= Num(13) / 2 * sqrt(log(T)) * root, by=ucb_worst_case(p=nu.laws))

    least = rival.instance("eta", lambda i: Normal(hard(i), 1)).regret
    bounds = least >= Num(2) / 3 * (1 - 1 / K) * root, least >= root / 3
    s.obtain([hard], between(0, hard(i), 1), *bounds, by=minimax_sharp(pi=rival.policy))
    regret = rival.instance("theta", lambda i: Normal(theta(i), 1)).regret
    close = And(ForAll(i, between(0, theta(i), 1)), nu.regret <= 20 * sqrt(log(T)) * regret)
    return s.have(Exists(theta, close), by=taking(hard), why="the instance of the lower bound")
