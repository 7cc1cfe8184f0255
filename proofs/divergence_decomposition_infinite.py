"""Lemma 3 when an arm's divergence is infinite."""

from proofs.log_likelihood_ratio import log_likelihood_ratio
from proofs.pulled_arm import integrable_for_pulled_arm, positive_for_pulled_arm
from symbolic.script import (
    KL,
    REAL,
    Abs,
    And,
    Eq,
    ForAll,
    Proof,
    Statement,
    Sum,
    axiom,
    bind,
    dP_dQ,
    finite,
    infinite,
    log,
    measure,
    outcome,
    probability,
    random_variable,
    random_variables,
    theorem,
)


@theorem("Terms of an integrable sum")
def integrable_terms(s: Proof) -> Statement:
    """If a sum is integrable, and each term is bounded below by an integrable variable, each term is integrable."""
    (n,) = s.integers("n")
    P, W, t = probability("P"), random_variable("W"), s.index("t", 1, n)
    Y, Z = random_variables("Y")(t), random_variables("Z")(t)
    s.given(P.integrable(W), P.almost_surely(Eq(W, Sum(t, Y))), P.integrable(Z), P.almost_surely(ForAll(t, Y + Z >= 0)))
    s.have(P.almost_surely(Sum(t, Y + Z) >= Y + Z), why="a nonnegative term is at most the sum")
    s.have(P.almost_surely(Eq(Sum(t, Y + Z), W + Sum(t, Z))))
    return s.have(
        P.integrable(Y), by=axiom("integrable_dominated", f=Y, g=Abs(W + Sum(t, Z)) + Abs(Z)), why="domination"
    )


@theorem("Finite divergence from densities")
def finite_kl_of_densities(s: Proof) -> Statement:
    """The divergence is finite if q is positive and log(p/q) is integrable under the law with density p."""
    P, Q, base, p, q = probability("P"), probability("Q"), measure("mu"), random_variable("p"), random_variable("q")
    s.given(P.has_density(p, base), Q.has_density(q, base), P.almost_surely(q > 0), P.integrable(log(p / q)))
    s.have(P.almost_surely(Eq(log(dP_dQ(P, Q)), log(p / q))), why="the likelihood ratio is the ratio of the densities")
    return finite(KL(P, Q))


@theorem("Finite divergence passes to a pulled arm")
def finite_kl_of_pulled_arm(s: Proof) -> Statement:
    """If the divergence of the histories is finite, so is that of each arm with a positive expected count."""
    K, T, j = s.integers("K T j")
    bandit = s.bandit(arms=K, horizon=T)
    nu, alt = bandit.instance("nu"), bandit.instance("nu'")
    A, X, n = bandit.action, bandit.reward, bandit.pulls
    P, Q, p, q = nu.law, alt.law, nu.arm, alt.arm
    i, t, x = bandit.arm_index("i"), bandit.round_index("t"), outcome(REAL)
    s.given(K >= 1, T >= 0, bandit.is_arm(j), finite(KL(P, Q)))

    s.obtain_densities(nu, alt)
    seen, other = p[A[t]].pdf(X[t]), q[A[t]].pdf(X[t])
    ratio, positive = log(seen / other), P.almost_surely(ForAll(t, And(seen > 0, other > 0)))
    s.have(And(positive, P.almost_surely(Eq(log(dP_dQ(P, Q)), Sum(t, ratio)))), by=log_likelihood_ratio)
    s.have(P.integrable(other / seen), why="change of measure")
    s.have(P.almost_surely(ForAll(t, ratio + other / seen >= 0)), why="tangent to the logarithm")
    each = integrable_terms(W=log(dP_dQ(P, Q)), Y=bind(t, ratio), Z=bind(t, other / seen), n=T, t=t)
    s.have(P.integrable(ratio), by=each)

    arm_ratio = bind(i, bind(x, log(p[i].pdf(x) / q[i].pdf(x))))
    with s.suppose(P(Eq(A[t], j)) > 0):
        s.have(p[j].almost_surely(q[j].pdf(x) > 0), by=positive_for_pulled_arm(f=alt.densities))
        s.have(p[j].integrable(arm_ratio(j, x)), by=integrable_for_pulled_arm(f=arm_ratio))
        s.have(finite(KL(p[j], q[j])), by=finite_kl_of_densities)
    with s.suppose(infinite(KL(p[j], q[j]))):
        s.have(Eq(P(Eq(A[t], j)), 0), why="or else the divergence would be finite")
        s.calc(P.E(n[j])).eq(Sum(t, P(Eq(A[t], j))), why="count the pulls").eq(0)
    s.given(P.E(n[j]) > 0)
    return finite(KL(p[j], q[j]))


@theorem("Lemma 3, the infinite case")
def divergence_decomposition_infinite(s: Proof) -> Statement:
    """If an arm with a positive expected count has infinite divergence, so do the histories."""
    K, T, j = s.integers("K T j")
    bandit = s.bandit(arms=K, horizon=T)
    nu, alt = bandit.instance("nu"), bandit.instance("nu'")
    s.given(K >= 1, T >= 0, bandit.is_arm(j), nu.law.E(bandit.pulls[j]) > 0, infinite(KL(nu.arm[j], alt.arm[j])))
    return s.have(infinite(KL(nu.law, alt.law)), by=finite_kl_of_pulled_arm, why="the contrapositive")
