"""The variational lower bound on a divergence."""

from symbolic.script import KL, Proof, Statement, dP_dQ, exp, finite, log, probability, random_variable, theorem


@theorem("Donsker-Varadhan inequality")
def donsker_varadhan(s: Proof) -> Statement:
    """A mean under P is at most the divergence plus the logarithm of the exponential moment under Q."""
    P, Q, X = probability("P"), probability("Q"), random_variable("X")
    s.given(finite(KL(P, Q)), P.integrable(X), Q.integrable(exp(X)))
    r, Z = dP_dQ(P, Q), s.let("Z", Q.E(exp(X)))
    s.have(P.E(exp(X) / r) <= Z, why="change of measure")
    s.calc(P.E(X) - KL(P, Q) - log(Z)).le(P.E(exp(X) / r) / Z - 1, why="tangent to the logarithm").le(0)
    return P.E(X) <= KL(P, Q) + log(Q.E(exp(X)))
