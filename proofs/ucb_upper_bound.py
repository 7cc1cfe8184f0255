"""The upper confidence bound policy has regret of order sqrt(KT log T)."""

from proofs.cauchy_schwarz import cauchy_schwarz_dominated
from proofs.concentration import sample_mean_deviation, strays
from proofs.played_arms import plays_by_rule
from proofs.regret_decomposition import regret_decomposition
from symbolic.script import (
    And,
    ArgMax,
    Bandit,
    Eq,
    ForAll,
    Implies,
    Ind,
    Ne,
    Proof,
    Statement,
    Sum,
    Term,
    between,
    bind,
    event,
    exp,
    induction,
    log,
    maximum,
    probability,
    random_variable,
    sqrt,
    taking,
    theorem,
)


def upper_index(bandit: Bandit, t: Term, arm: Term) -> Term:
    """An arm's sample mean before round t, and its bonus."""
    return bandit.mean_by(t - 1, arm) + sqrt(4 * log(bandit.horizon) / bandit.pulls_by(t - 1, arm))


def is_ucb(bandit: Bandit) -> Term:
    """The policy pulls a new arm while there is one, and after that an arm of largest index. Ties are arbitrary."""
    (t, a, j), n = Proof.integers("t a j"), bandit.pulls_by
    largest = And(n(t - 1, j) > 0, upper_index(bandit, t, j) <= upper_index(bandit, t, a))
    return bandit.follows(t, a, Implies(n(t - 1, a) > 0, ForAll((j, 1, bandit.arms), largest)))


@theorem("Early and late pulls")
def late_pulls(s: Proof) -> Statement:
    """An arm is pulled at most 1 + v times before its count exceeds v."""
    (K, T), (v,) = s.integers("K T"), s.reals("v")
    s.given(K >= 1, T >= 0, v >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    P, A, n = bandit.instance("nu").law, bandit.action, bandit.pulls_by
    i, t = bandit.arm_index("i"), bandit.round_index("t")
    late = And(Eq(A[t], i), n(t - 1, i) > v)
    s.have(n(T, i) <= 1 + v + Sum(t, Ind(late)), by=induction(T))
    return s.calc(P.E(n(T, i))).le(P.E(1 + v + Sum(t, Ind(late)))).eq(1 + v + Sum(t, P(late)), why="linearity")


@theorem("Optimism")
def optimism(s: Proof) -> Statement:
    """A well-sampled worse arm has the larger index only if it is overestimated or the better arm underestimated."""
    P, pulled = probability("P"), event("A")
    N, Y, M, Z = map(random_variable, "NYMZ")
    w, worse, better, Delta = s.reals("w mu mu' Delta")
    s.given(w >= 0, Delta > 0, worse + Delta <= better)
    ahead = And(M > 0, Z + sqrt(w / M) <= Y + sqrt(w / N))
    s.given(P.almost_surely(Implies(And(pulled, N > 0), ahead)))
    over, under = strays(N, Y, worse, 1, w), strays(M, Z, better, -1, w)
    sampled = 4 * w / Delta**2 < N
    s.have(Implies(sampled, And(N > 0, 2 * sqrt(w / N) < Delta)), why="the bonus is under half the gap")
    return s.have(P(And(pulled, sampled)) <= P(over) + P(under), why="outcome by outcome")


@theorem("A late pull of a worse arm")
def ucb_late_pull(s: Proof) -> Statement:
    """Once a worse arm has been pulled often enough, UCB is unlikely to pull it in any given round."""
    (K, T, i, b), (Delta,) = s.integers("K T i b"), s.reals("Delta")
    s.given(K >= 1, T >= 1)
    bandit = s.bandit(arms=K, horizon=T)
    nu = bandit.instance("nu")
    P, A, mu, w = nu.law, bandit.action, nu.mean, 4 * log(T)
    t = bandit.round_index("t")
    s.given(nu.is_subgaussian, is_ucb(bandit))
    s.given(bandit.is_arm(i), bandit.is_arm(b), Delta > 0, mu[i] + Delta <= mu[b])
    N, Y, M, Z = (count(t - 1, arm) for arm in (i, b) for count in (bandit.pulls_by, bandit.mean_by))
    ahead = And(M > 0, upper_index(bandit, t, b) <= upper_index(bandit, t, i))
    s.have(P.almost_surely(Implies(And(Eq(A[t], i), N > 0), ahead)), by=plays_by_rule(t=t, i=i))
    estimates = optimism(P=P, A=Eq(A[t], i), N=N, Y=Y, M=M, Z=Z, w=w, mu=mu[i], mu_=mu[b], Delta=Delta)
    over, under = P(strays(N, Y, mu[i], 1, w)), P(strays(M, Z, mu[b], -1, w))
    s.have(over <= (t - 1) * exp(-w / 2), by=sample_mean_deviation(i=i, t=t - 1, sigma=1, w=w, p=nu.laws, T=T))
    s.have(under <= (t - 1) * exp(-w / 2), by=sample_mean_deviation(i=b, t=t - 1, sigma=-1, w=w, p=nu.laws, T=T))
    return (
        s.calc(P(And(Eq(A[t], i), 4 * w / Delta**2 < N)))
        .le(over + under, by=estimates)
        .le(2 * (t - 1) * exp(-w / 2))
        .eq(2 * (t - 1) / T**2)
    )


@theorem("Pulls of a worse arm under UCB")
def ucb_pulls(s: Proof) -> Statement:
    """UCB pulls an arm with a positive gap only logarithmically often."""
    K, T, b = s.integers("K T b")
    s.given(K >= 1, T >= 1)
    bandit = s.bandit(arms=K, horizon=T)
    nu = bandit.instance("nu")
    P, A, n, mu, gap = nu.law, bandit.action, bandit.pulls_by, nu.mean, nu.gap
    i, t = bandit.arm_index("i"), bandit.round_index("t")
    s.given(nu.is_subgaussian, is_ucb(bandit))
    s.have(Eq(Sum(t, 2 * (t - 1)), T * (T - 1)), by=induction(T))
    s.obtain([b], between(1, b, K), Eq(mu[b], nu.best_mean), by=taking(ArgMax(i, mu[i])), why="a best arm")
    with s.suppose(gap[i] > 0):
        v = 4 * (4 * log(T)) / gap[i] ** 2
        late = P(And(Eq(A[t], i), n(t - 1, i) > v))
        s.have(late <= 2 * (t - 1) / T**2, by=ucb_late_pull(i=i, b=b, t=t, Delta=gap[i]))
        s.have(Sum(t, late) <= Sum(t, 2 * (t - 1)) / T**2)
        s.have(Sum(t, late) <= 1)
        s.have(P.E(n(T, i)) <= 1 + v + Sum(t, late), by=late_pulls(i=i, v=v))
        return s.have(P.E(n(T, i)) <= 2 + 16 * log(T) / gap[i] ** 2)


@theorem("From gaps to the worst case")
def gap_free_bound(s: Proof) -> Statement:
    """Counts that add up to T, each at most 2 + c/gap^2, cost at most sqrt(c (K - 1) T) beyond twice the gaps."""
    (K, b), (T, c), (gap, N) = s.integers("K b"), s.reals("T c"), s.sequences("Delta N")
    i = s.index("i", 1, K)
    s.given(c >= 0, between(1, b, K), Eq(gap(b), 0), gap(i) >= 0, N(i) >= 0, Eq(Sum(i, N(i)), T))
    s.given(Implies(gap(i) > 0, N(i) <= 2 + c / gap(i) ** 2))
    excess, worse = gap(i) * maximum(N(i) - 2, 0), c * Ind(Ne(i, b))
    s.have(excess**2 <= worse * N(i))
    terms = {"h": bind(i, excess), "u": bind(i, worse), "v": N}
    s.have(Sum(i, excess) ** 2 <= Sum(i, worse) * Sum(i, N(i)), by=cauchy_schwarz_dominated(**terms))
    s.have(Eq(Sum(i, worse), c * (K - 1)))
    return (
        s.calc(Sum(i, gap(i) * N(i)))
        .le(Sum(i, excess) + 2 * Sum(i, gap(i)))
        .le(sqrt(c * (K - 1) * T) + 2 * Sum(i, gap(i)))
    )


@theorem("Regret of UCB")
def ucb_upper_bound(s: Proof) -> Statement:
    """On 1-sub-Gaussian arms, UCB pulls each worse arm O(log T) times, and has regret O(sqrt(KT log T))."""
    K, T, b = s.integers("K T b")
    s.given(K >= 1, T >= 1)
    bandit = s.bandit(arms=K, horizon=T)
    nu = bandit.instance("nu")
    E, n, mu, gap, i = nu.law.E, bandit.pulls, nu.mean, nu.gap, bandit.arm_index("i")
    s.given(nu.is_subgaussian, is_ucb(bandit))
    s.have(Eq(Sum(i, E(n[i])), T), why="one arm is pulled in each round")
    s.obtain([b], between(1, b, K), Eq(gap[b], 0), by=taking(ArgMax(i, mu[i])), why="a best arm")
    pulls = ForAll(i, Implies(gap[i] > 0, E(n[i]) <= 2 + 16 * log(T) / gap[i] ** 2))
    s.have(Implies(gap[i] > 0, E(n[i]) <= 2 + 16 * log(T) / gap[i] ** 2), by=ucb_pulls(i=i))
    counts = gap_free_bound(Delta=bind(i, gap[i]), N=bind(i, E(n[i])), c=16 * log(T), K=K, T=T, b=b)
    regret = (
        s.calc(nu.regret)
        .eq(Sum(i, gap[i] * E(n[i])), by=regret_decomposition)
        .le(4 * sqrt((K - 1) * T * log(T)) + 2 * Sum(i, gap[i]), by=counts)
    )
    return And(pulls, regret.ends)
