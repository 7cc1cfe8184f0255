"""The variational lower bound on a divergence."""

from symbolic.script import KL, Proof, Statement, dP_dQ, exp, finite, log, probability, random_variable, theorem


@theorem("Donsker-Varadhan inequality")
def donsker_varadhan(s: Proof) -> Statement:
    """A mean under P is at most the divergence plus the logarithm of the exponential moment under Q."""
    P, Q, X, (c, x, y) = probability("P"), probability("Q"), random_variable("X"), s.reals("c x y")
    s.given(finite(KL(P, Q)), P.integrable(X), Q.integrable(exp(X)))
    r = dP_dQ(P, Q)
    with s.suppose(y > 0):
        tangent = (
            s.calc(x - log(y) - c)
            .le(exp(x - log(y) - c) - 1, why="tangent to the exponential")
            .eq(exp(-c) * (exp(x) / y) - 1)
            .end()
        )
    s.have(P.E(exp(X) / r) <= Q.E(exp(X)), why="change of measure")
    shifted = (
        s.calc(P.E(X) - KL(P, Q) - c)
        .le(exp(-c) * P.E(exp(X) / r) - 1, by=tangent, why="outcome by outcome")
        .le(exp(-c) * Q.E(exp(X)) - 1)
        .end()
    )
    return s.have(P.E(X) <= KL(P, Q) + log(Q.E(exp(X))), by=shifted(c=log(Q.E(exp(X)))), why="the best c")
