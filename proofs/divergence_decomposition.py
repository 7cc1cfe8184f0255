"""The divergence between two laws of a bandit's history, arm by arm."""

from proofs.log_likelihood_ratio import log_likelihood_ratio
from proofs.products import positive_factors
from symbolic.script import (
    KL,
    Eq,
    ForAll,
    Ind,
    Product,
    Proof,
    Statement,
    Sum,
    algebra,
    axiom,
    dP_dQ,
    finite,
    log,
    theorem,
)


@theorem("Lemma 3")
def divergence_decomposition(s: Proof) -> Statement:
    """Under any policy, the divergence between the histories of two instances is the sum of the arms' divergences,
    each weighted by how often the arm is pulled under the first instance."""
    K, T = s.integers("K T")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu, alt = bandit.instance("nu"), bandit.instance("nu'")
    A, X, n = bandit.action, bandit.reward, bandit.pulls
    P, Q, p, q = nu.law, alt.law, nu.arm, alt.arm
    i, t = bandit.arm_index("i"), bandit.round_index("t")
    s.given(finite(KL(p[i], q[i])))

    s.obtain_densities(nu, alt)
    policy, seen, other = bandit.choice(t, A[t]), p[A[t]].pdf(X[t]), q[A[t]].pdf(X[t])
    model = axiom("history_density")
    s.have(P.has_density(Product(t, policy * seen), bandit.base), "3", by=model, why="the bandit model")
    s.have(Q.has_density(Product(t, policy * other), bandit.base), "4", by=model, why="the bandit model")

    s.have(
        P.almost_surely(ForAll(t, policy * seen > 0)), by=positive_factors, why="a density is positive where it draws"
    )
    s.have(P.almost_surely(ForAll(t, other > 0)), why="each arm's divergence is finite")
    s.have(P << Q, why="(4) is positive where (3) is")
    ratio, arm_kl = log(seen / other), KL(p[A[t]], q[A[t]])
    s.have(P.almost_surely(Eq(log(dP_dQ(P, Q)), Sum(t, ratio))), "5", by=log_likelihood_ratio, why="the policy cancels")
    by_round = algebra.collect(P.E(Sum(t, ratio)))
    s.have(Eq(by_round.before, by_round.after), by=by_round, why="each arm's divergence is finite")

    return (
        s.calc(KL(P, Q))
        .eq(P.E(log(dP_dQ(P, Q))), "6", why="definition")
        .eq(Sum(t, P.E(ratio)), "7", why="(5) and linearity")
        .eq(Sum(t, P.E(P.E(ratio, given=A[t]))), "8", why="tower rule")
        .eq(Sum(t, P.E(arm_kl)), "9", why="the reward has the law of the arm pulled")
        .eq(Sum(i, P.E(Sum(t, Ind(Eq(A[t], i)) * arm_kl))), "10", why="one arm is pulled in each round")
        .eq(Sum(i, P.E(n[i]) * KL(p[i], q[i])), "11", why="count the pulls")
        .end("2")
    )
