"""No test tells apart two laws whose divergence is small."""

from symbolic.script import KL, Not, Num, Proof, Statement, dP_dQ, event, exp, finite, log, probability, theorem


@theorem("Bretagnolle-Huber inequality")
def bretagnolle_huber(s: Proof) -> Statement:
    """The two errors of any test between P and Q cannot both be small unless the divergence is large."""
    P, Q, A = probability("P"), probability("Q"), event("A")
    s.given(finite(KL(P, Q)))
    r, D = dP_dQ(P, Q), KL(P, Q)
    x, d = s.reals("x d")
    with s.suppose(x > 0):
        tangent = (
            s.calc(1 / (1 + x))
            .ge(exp(-d) / 2 * (1 + d - log((1 + x) / 2)), why="tangent to the exponential")
            .ge(exp(-d) / 2 * (Num(3) / 2 + d - log(x) - 1 / (2 * x)), why="tangent to the logarithm")
            .end()
        )
    s.have(P.E(1 / r) <= 1, why="change of measure")
    return (
        s.calc(P(A) + Q(Not(A)))
        .ge(P.E(1 / (1 + r)), why="change of measure")
        .ge(P.E(exp(-D) / 2 * (Num(3) / 2 + D - log(r) - 1 / (2 * r))), by=tangent, why="outcome by outcome")
        .ge(exp(-D) / 2, why="linearity")
    )
