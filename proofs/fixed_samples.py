"""Facts about samples whose size is fixed in advance."""

from symbolic.script import (
    Eq,
    If,
    Max,
    Proof,
    Statement,
    Sum,
    exp,
    log,
    probability,
    random_variable,
    random_variables,
    theorem,
)


@theorem("No room to spare")
def all_at_bound(s: Proof) -> Statement:
    """If K variables are at most m and their means add up to mK, each is almost surely m."""
    P, N, (K,), (m,) = probability("P"), random_variables("N"), s.integers("K"), s.reals("m")
    i, j = s.index("i", 1, K), s.index("j", 1, K)
    s.given(K >= 1, P.integrable(N(j)), P.almost_surely(N(j) <= m), Eq(Sum(j, P.E(N(j))), m * K))
    s.have(P.E(N(j)) <= m)
    (
        s.calc(Sum(j, P.E(N(j))))
        .le(Sum(j, If(Eq(j, i), P.E(N(i)), m)), why="bound all terms but one")
        .eq(m * (K - 1) + P.E(N(i)))
    )
    s.have(Eq(P.E(N(i)), m))
    return s.have(P.almost_surely(Eq(m, N(i))), why="the difference is nonnegative and has mean 0")


@theorem("The mean of a maximum")
def expected_maximum(s: Proof) -> Statement:
    """If the exponentials of K variables have means at most c, their maximum has mean at most log(Kc)."""
    P, Y, (K,), (c, eta) = probability("P"), random_variables("Y"), s.integers("K"), s.reals("c eta")
    i = s.index("i", 1, K)
    s.given(K >= 1, c > 0, eta > 0, P.integrable(Y(i)), P.E(exp(eta * Y(i))) <= c)
    top = Max(i, Y(i))
    (
        s.calc(exp(eta * P.E(top)))
        .le(P.E(exp(eta * top)), why="Jensen's inequality")
        .le(Sum(i, P.E(exp(eta * Y(i)))), why="the largest term is at most the sum")
        .le(K * c)
    )
    return P.E(top) <= log(K * c) / eta


@theorem("A count that is not random")
def tails_at_fixed_count(s: Proof) -> Statement:
    """A total that is sub-Gaussian in a count, which is almost surely m, is sub-Gaussian with variance m."""
    P, S, N = probability("P"), random_variable("S"), random_variable("N")
    m, mu, eta = s.reals("m mu eta")
    Z = exp(eta * (S - N * mu) - eta**2 * N / 2)
    s.given(P.almost_surely(Eq(m, N)), P.E(Z) <= 1)
    s.have(P.almost_surely(Eq(exp(eta * (S - m * mu)), exp(eta**2 * m / 2) * Z)))
    return s.calc(P.E(exp(eta * (S - m * mu)))).eq(exp(eta**2 * m / 2) * P.E(Z)).le(exp(eta**2 * m / 2))


@theorem("Noise has mean zero")
def noise_is_centred(s: Proof) -> Statement:
    """The expected total reward of an arm is its mean times its expected number of pulls."""
    K, T = s.integers("K T")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu, i, t = bandit.instance("nu"), bandit.arm_index("i"), s.index("t", 0, T)
    s.given(nu.has_means)
    E = nu.law.E
    return s.have(Eq(E(bandit.total_by(t, i)), nu.mean[i] * E(bandit.pulls_by(t, i))), why="the law of the rewards")
