"""Rewards concentrate, however the policy picks the arms."""

from symbolic.script import (
    REAL,
    And,
    Eq,
    ForAll,
    Implies,
    Ind,
    Proof,
    Statement,
    Sum,
    Term,
    bind,
    event,
    events,
    exp,
    induction,
    outcome,
    probability,
    random_variable,
    sqrt,
    theorem,
)

x = outcome(REAL)


@theorem("One round of the supermartingale")
def one_more_round(s: Proof) -> Statement:
    """If the exponential of a score has mean at most 1 under each arm, a round does not raise that of the total."""
    K, T, t, u = s.integers("K T t u")
    bandit = s.bandit(arms=K, horizon=T)
    nu, g, i = bandit.instance("nu"), bandit.score("g"), bandit.arm_index("i")
    A, X, P, p = bandit.action, bandit.reward, nu.law, nu.arm
    M = s.let_sequence("M", lambda t: exp(Sum((u, 1, t), g(A[u], X[u]))))
    s.given(K >= 1, t >= 0, t < T, p[i].E(exp(g(i, x))) <= 1, P.integrable(M(t)))
    return (
        s.calc(P.E(M(t + 1)))
        .eq(P.E(M(t) * p[A[t + 1]].E(exp(g(A[t + 1], x)))), why="the reward has the law of the arm pulled")
        .le(P.E(M(t)), why="the hypothesis on that arm")
    )


@theorem("The exponential supermartingale")
def exponential_supermartingale(s: Proof) -> Statement:
    """If the exponential of a score has mean at most 1 under each arm, so has that of the total score of any policy."""
    K, T, u = s.integers("K T u")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu, g = bandit.instance("nu"), bandit.score("g")
    A, X, P, p = bandit.action, bandit.reward, nu.law, nu.arm
    i, t = bandit.arm_index("i"), s.index("t", 0, T)
    s.given(p[i].E(exp(g(i, x))) <= 1)
    M = s.let_sequence("M", lambda t: exp(Sum((u, 1, t), g(A[u], X[u]))))
    s.have(ForAll(t, P.integrable(M(t))), by=induction(), why="by induction, in Tonelli's form of the reward's law")
    with s.suppose(t < T):
        s.have(P.E(M(t + 1)) <= P.E(M(t)), by=one_more_round(t=t, g=g))
    return s.have(P.E(M(t)) <= 1, by=induction(t))


@theorem("Weighted noise is sub-Gaussian")
def weighted_noise(s: Proof) -> Statement:
    """With 1-sub-Gaussian arms and a weight for each, the weighted noise of any policy has the same light tails."""
    K, T, u = s.integers("K T u")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu, (c,) = bandit.instance("nu"), s.sequences("c")
    A, X, P, p, mu = bandit.action, bandit.reward, nu.law, nu.arm, nu.mean
    i, t = bandit.arm_index("i"), s.index("t", 0, T)
    s.given(nu.is_subgaussian)

    def score(arm: Term, reward: Term) -> Term:
        return c(arm) * (reward - mu[arm]) - c(arm) ** 2 / 2

    s.have(p[i].E(exp(c(i) * (x - mu[i]))) <= exp(c(i) ** 2 / 2), why="the arm is sub-Gaussian")
    s.have(p[i].E(exp(score(i, x))) <= 1)
    total = Sum((u, 1, t), score(A[u], X[u]))
    return s.have(P.E(exp(total)) <= 1, by=exponential_supermartingale(g=bind(i, bind(x, score(i, x)))))


@theorem("The noise of one arm")
def arm_noise(s: Proof) -> Statement:
    """The total noise of an arm is as light-tailed as if its number of pulls had been fixed in advance."""
    (K, T), (eta,) = s.integers("K T"), s.reals("eta")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu, i, j, t = bandit.instance("nu"), bandit.arm_index("i"), bandit.arm_index("j"), s.index("t", 0, T)
    s.given(nu.is_subgaussian)
    n, S = bandit.pulls_by(t, i), bandit.total_by(t, i)
    return s.have(
        nu.law.E(exp(eta * (S - n * nu.mean[i]) - eta**2 * n / 2)) <= 1,
        by=weighted_noise(c=bind(j, eta * Ind(Eq(j, i)))),
        why="give weight to one arm alone",
    )


def strays(count: Term, average: Term, mean: Term, sign: Term | int, width: Term) -> Term:
    """An average of some draws is above (sign 1) or below (sign -1) its mean by at least sqrt(width/count)."""
    return And(count > 0, sign * (average - mean) >= sqrt(width / count))


@theorem("Chernoff's bound at one value of a random count")
def tail_at_count(s: Proof) -> Statement:
    """Where a random count takes a given value, a total that is sub-Gaussian in that count has a Gaussian tail."""
    P, S, N = probability("P"), random_variable("S"), random_variable("N")
    w, m, mu, sign = s.reals("w m mu sigma")
    rate = sign * sqrt(w / m)
    Z = s.let("Z", rate * (S - N * mu) - rate**2 * N / 2)
    s.given(w >= 0, m > 0, Eq(sign**2, 1), P.E(exp(Z)) <= 1)
    far = And(strays(N, S / N, mu, sign, w), Eq(N, m))
    s.have(Implies(far, w / 2 <= Z))
    return s.calc(P(far)).le(P.E(exp(Z - w / 2)), why="outcome by outcome").le(exp(-w / 2))


@theorem("Law of total probability")
def total_probability(s: Proof) -> Statement:
    """If exactly one of some cases holds wherever an event does, its probability splits over them."""
    P, A, B, (n,) = probability("P"), events("A"), event("B"), s.integers("n")
    i = s.index("i", 1, n)
    s.given(P.almost_surely(Implies(B, Eq(Sum(i, Ind(A(i))), 1))))
    return s.calc(P(B)).eq(P.E(Sum(i, Ind(And(B, A(i)))))).eq(Sum(i, P(And(B, A(i)))), why="linearity")


@theorem("Concentration of a sample mean")
def sample_mean_deviation(s: Proof) -> Statement:
    """Under any policy, the sample mean of a 1-sub-Gaussian arm is seldom far above, or far below, its mean."""
    (K, T), (w, sign) = s.integers("K T"), s.reals("w sigma")
    s.given(K >= 1, T >= 0, w >= 0, Eq(sign**2, 1))
    bandit = s.bandit(arms=K, horizon=T)
    nu, i, t = bandit.instance("nu"), bandit.arm_index("i"), s.index("t", 0, T)
    s.given(nu.is_subgaussian)
    P, n, m = nu.law, bandit.pulls_by(t, i), s.index("m", 1, t)
    far = strays(n, bandit.mean_by(t, i), nu.mean[i], sign, w)
    s.have(Implies(n > 0, Eq(Sum(m, Ind(Eq(n, m))), 1)), why="the count is at most t")
    noise = arm_noise(eta=sign * sqrt(w / m), i=i, t=t)
    tail = tail_at_count(P=P, S=bandit.total_by(t, i), N=n, m=m, mu=nu.mean[i], sigma=sign, w=w)
    s.have(P(And(far, Eq(n, m))) <= exp(-w / 2), by=[noise, tail])
    return (
        s.calc(P(far)).eq(Sum(m, P(And(far, Eq(n, m)))), by=total_probability).le(t * exp(-w / 2), why="term by term")
    )
