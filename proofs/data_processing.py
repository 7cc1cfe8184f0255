"""Reducing an experiment to one coin cannot increase a divergence."""

from symbolic.script import (
    KL,
    Eq,
    If,
    Ind,
    Proof,
    Statement,
    between,
    dP_dQ,
    event,
    finite,
    kl,
    log,
    probability,
    random_variable,
    theorem,
)

P, Q, X, A = probability("P"), probability("Q"), random_variable("X"), event("A")
r = dP_dQ(P, Q)


@theorem("Log-sum inequality")
def log_sum(s: Proof) -> Statement:
    """The part of a divergence that a weight in [0, 1] picks out is at least what its two means give."""
    s.given(finite(KL(P, Q)), Q.almost_surely(between(0, X, 1)), Q.E(X) > 0)
    c, p, q = s.reals("c")[0], P.E(X), Q.E(X)
    s.have(P.E(X / r) <= q, why="change of measure")
    with s.suppose(c > 0):
        tangent = (
            s.calc(P.E(X * log(r)))
            .ge(P.E(X * (log(c) + 1 - c / r)), why="tangent to the logarithm")
            .ge(p * log(c) + p - c * q)
            .end()
        )
    with s.suppose(p > 0):
        s.have(P.E(X * log(r)) >= p * log(p / q), by=tangent(c=p / q))
    with s.suppose(p <= 0):
        s.have(P.almost_surely(Eq(X, 0)))
        s.have(Eq(P.E(X * log(r)), 0))
    return P.E(X * log(r)) >= If(p > 0, p * log(p / q), 0)


@theorem("Data-processing inequality for means")
def data_processing_means(s: Proof) -> Statement:
    """The divergence of two laws is at least that of two coins with the means of a variable in [0, 1]."""
    s.given(finite(KL(P, Q)), Q.almost_surely(between(0, X, 1)), Q.E(X) > 0, Q.E(X) < 1)
    return (
        s.calc(kl(P.E(X), Q.E(X)))
        .le(P.E(X * log(r)) + P.E((1 - X) * log(r)), by=[log_sum(P=P, Q=Q, X=X), log_sum(P=P, Q=Q, X=1 - X)])
        .eq(KL(P, Q), why="linearity")
    )


@theorem("Data-processing inequality", forms=[data_processing_means])
def data_processing(s: Proof) -> Statement:
    """The divergence of two laws is at least that of two coins with the probabilities of an event."""
    s.given(finite(KL(P, Q)), Q(A) > 0, Q(A) < 1)
    return s.have(kl(P(A), Q(A)) <= KL(P, Q), by=data_processing_means(X=Ind(A)))
