"""The likelihood ratio of a bandit's history does not depend on the policy."""

from proofs.products import log_ratio_of_products, positive_factors
from symbolic.script import And, Eq, ForAll, Product, Proof, Statement, Sum, algebra, axiom, dP_dQ, log, theorem


@theorem("The log likelihood ratio of a history")
def log_likelihood_ratio(s: Proof) -> Statement:
    """Almost surely each reward drawn has a positive density in both instances, and the log likelihood ratio of the
    history is the sum of those of its rewards."""
    K, T = s.integers("K T")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu, alt = bandit.instance("nu"), bandit.instance("nu'")
    A, X, P, Q, t = bandit.action, bandit.reward, nu.law, alt.law, bandit.round_index("t")
    s.given(nu.has_densities, alt.has_densities, P << Q)

    policy, seen, other = bandit.choice(t, A[t]), nu.arm[A[t]].pdf(X[t]), alt.arm[A[t]].pdf(X[t])
    model = axiom("history_density")
    s.have(P.has_density(Product(t, policy * seen), bandit.base), by=model, why="the bandit model")
    s.have(Q.has_density(Product(t, policy * other), bandit.base), by=model, why="the bandit model")
    s.have(
        P.almost_surely(ForAll(t, policy * seen > 0)), by=positive_factors, why="a density is positive where it draws"
    )
    s.have(Q.almost_surely(ForAll(t, policy * other > 0)), by=positive_factors, why="likewise")
    s.have(P.almost_surely(ForAll(t, And(seen > 0, other > 0))), why="absolute continuity")
    with_policy = Sum(t, log(policy * seen / (policy * other)))
    s.have(P.almost_surely(Eq(log(dP_dQ(P, Q)), with_policy)), by=log_ratio_of_products, why="divide the densities")
    cancelled = algebra.cancel(with_policy)
    s.have(P.almost_surely(Eq(with_policy, cancelled.after)), by=cancelled, why="the policy cancels")
    positive = P.almost_surely(ForAll(t, And(seen > 0, other > 0)))
    return And(positive, P.almost_surely(Eq(log(dP_dQ(P, Q)), Sum(t, log(seen / other)))))
