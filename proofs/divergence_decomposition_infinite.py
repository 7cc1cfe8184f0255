"""Lemma 3 when an arm's divergence is infinite."""

from proofs.log_likelihood_ratio import log_likelihood_ratio
from proofs.pulled_arm import integrable_for_pulled_arm, positive_for_pulled_arm
from symbolic.script import Abs, And, Eq, ForAll, KL, Proof, REAL, Statement, Sum, axiom, bind, dP_dQ, finite, infinite, log, measure, outcome, probability, random_variable, random_variables, theorem


@theorem("Terms of an integrable sum")
def integrable_terms(s: Proof) -> Statement:
    """If a sum is integrable, and each term is bounded below by an integrable variable, each term is integrable."""
    (n,) = s.integers("n")
    P, W, t = probability("P"), random_variable("W"), s.index("t", 1, n)
    Y, Z = random_variables("Y")(t), random_variables("Z")(t)
    s.given(P.integrable(W), P.almost_surely(Eq(W, Sum(t, Y))), P.integrable(Z), P.almost_surely(ForAll(t, Y + Z >= 0)))
    s.have(P.almost_surely(Y + Z <= Sum(t, Y + Z)), why="a nonnegative term is at most the sum")
    s.have(P.almost_surely(Eq(Sum(t, Y + Z), W + Sum(t, Z))))
    return s.have(P.integrable(Y), by=axiom("integrable_dominated", f=Y, g=Abs(W + Sum(t, Z)) + Abs(Z)), why="domination")


@theorem("Finite divergence from densities")
def finite_kl_of_densities(s: Proof) -> Statement:
    """The divergence is finite if q is positive and log(p/q) is integrable under the law with density p."""
    P, Q, base, p, q = probability("P"), probability("Q"), measure("mu"), random_variable("p"), random_variable("q")
    s.given(P.has_density(p, base), Q.has_density(q, base), P.almost_surely(q > 0), P.integrable(log(p / q)))
    s.have(P.almost_surely(Eq(log(dP_dQ(P, Q)), log(p / q))), why="the likelihood ratio is the ratio of the densities")
    return finite(KL(P, Q))


@theorem("Lemma 3, the infinite case")
def divergence_decomposition_infinite(s: Proof) -> Statement:
    """If an arm with a positive expected count has infinite divergence, so do the histories."""
    K, T, j = s.integers("K T j")
    s.given(K >= 1, T >= 0)
    bandit = s.bandit(arms=K, horizon=T)
    nu, alt = bandit.instance("nu"), bandit.instance("nu'")
    A, X, n = bandit.action, bandit.reward, bandit.pulls
    P, Q, p, q = nu.law, alt.law, nu.arm, alt.arm
    i, t, x = bandit.arm_index("i"), bandit.round_index("t"), outcome(REAL)
    s.given(bandit.is_arm(j), P.E(n[j]) > 0, infinite(KL(p[j], q[j])))

    s.obtain_densities(nu, alt)
    seen, other = p[A[t]].pdf(X[t]), q[A[t]].pdf(X[t])
    ratio, arm_ratio = log(seen / other), bind(i, bind(x, log(p[i].pdf(x) / q[i].pdf(x))))
    with s.suppose(finite(KL(P, Q))):
        positive = P.almost_surely(ForAll(t, And(seen > 0, other > 0)))
        s.have(And(positive, P.almost_surely(Eq(log(dP_dQ(P, Q)), Sum(t, ratio)))), by=log_likelihood_ratio)
        s.have(P.integrable(other / seen), why="change of measure")
        s.have(P.almost_surely(ForAll(t, ratio + other / seen >= 0)), why="tangent to the logarithm")
        each = integrable_terms(W=log(dP_dQ(P, Q)), Y=bind(t, ratio), Z=bind(t, other / seen), n=T, t=t)
        s.have(P.integrable(ratio), by=each)
        with s.suppose(P(Eq(A[t], j)) > 0):
            s.have(p[j].almost_surely(q[j].pdf(x) > 0), by=positive_for_pulled_arm(f=alt.densities))
            s.have(p[j].integrable(arm_ratio(j, x)), by=integrable_for_pulled_arm(f=arm_ratio))
            s.have(finite(KL(p[j], q[j])), by=finite_kl_of_densities)
        s.have(Eq(P(Eq(A[t], j)), 0), why="that divergence is infinite")
        s.calc(P.E(n[j])).eq(Sum(t, P(Eq(A[t], j))), why="count the pulls").eq(0)
    return s.have(infinite(KL(P, Q)), why="by contradiction")
