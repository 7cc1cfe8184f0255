"""Gibbs' inequality, with its case of equality."""

from symbolic.script import (
    KL,
    And,
    Eq,
    Iff,
    Ind,
    Not,
    Proof,
    Statement,
    dP_dQ,
    event,
    finite,
    log,
    probability,
    theorem,
)

P, Q = probability("P"), probability("Q")
r = dP_dQ(P, Q)


@theorem("No divergence from itself")
def kl_of_equal_laws(s: Proof) -> Statement:
    """The divergence of a law from itself is finite, and 0."""
    ratio = dP_dQ(P, P)
    s.have(P << P)
    s.have(Eq(P.E(ratio), 1))
    s.have(Eq(P.E(1 / ratio), 1))
    s.have(P.almost_surely(Eq(ratio + 1 / ratio, 2)), why="it is at least 2, and its mean is 2")
    s.have(P.almost_surely(Eq(log(ratio), 0)))
    return s.have(Eq(KL(P, P), 0))


@theorem("Gibbs' inequality")
def gibbs(s: Proof) -> Statement:
    """A divergence is nonnegative, and 0 exactly when the two laws are the same."""
    s.given(finite(KL(P, Q)))
    s.have(P.E(1 / r) <= 1, why="change of measure")
    s.calc(KL(P, Q)).eq(P.E(log(r)), why="definition").ge(P.E(1 - 1 / r), why="tangent to the logarithm").ge(0)

    with s.suppose(Eq(KL(P, Q), 0)):
        A = event("A")
        s.have(P.almost_surely(Eq(log(r), 1 - 1 / r)), why="the gap to the tangent is nonnegative and has mean 0")
        s.have(P.almost_surely(Eq(r, 1)), why="the tangent touches at one point")
        below = s.calc(P(A)).eq(P.E(Ind(A) / r)).le(Q(A), why="change of measure").end()
        s.have(P(Not(A)) <= Q(Not(A)), by=below(A=Not(A)))
        s.have(Eq(P(A), Q(A)))
        s.have(P.equals(Q))
    with s.suppose(P.equals(Q)):
        s.have(Eq(KL(P, Q), 0), by=kl_of_equal_laws)
    return And(KL(P, Q) >= 0, Iff(Eq(KL(P, Q), 0), P.equals(Q)))
