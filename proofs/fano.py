"""No test finds the true one among many laws that are all close to one reference."""

from proofs.donsker_varadhan import donsker_varadhan
from symbolic.script import (
    KL,
    Eq,
    Ind,
    Ne,
    Proof,
    Statement,
    Sum,
    exp,
    finite,
    floor,
    log,
    probabilities,
    probability,
    random_variable,
    theorem,
)


@theorem("Fano's inequality")
def fano(s: Proof) -> Statement:
    """A guess X of which of M laws holds is wrong, on average, with probability at least 1 - (D + log 2)/log M, where
    D is their average divergence from any reference law Q."""
    (M,) = s.integers("M")
    P, Q, X, j = probabilities("P"), probability("Q"), random_variable("X"), s.index("j", 1, M)
    s.given(M >= 2, finite(KL(P(j), Q)))
    right = Eq(X, j)
    s.have(Eq(Q.E(exp(log(M) * Ind(right))), 1 + (M - 1) * Q(right)), why="outcome by outcome")
    (
        s.calc(log(M) * P(j)(right))
        .le(KL(P(j), Q) + log(1 + (M - 1) * Q(right)), by=donsker_varadhan(P=P(j), Q=Q, X=log(M) * Ind(right)))
        .le(KL(P(j), Q) + log(2) + ((M - 1) * Q(right) - 1) / 2, why="tangent to the logarithm at 2")
        .end()
    )
    s.calc(Sum(j, Q(right))).le(Sum(j, Q(Eq(floor(X), j)))).le(1, why="the events are disjoint").end()
    (
        s.calc(log(M) * Sum(j, P(j)(right)))
        .le(Sum(j, KL(P(j), Q) + log(2) + ((M - 1) * Q(right) - 1) / 2), why="term by term")
        .le(Sum(j, KL(P(j), Q)) + M * log(2))
    )
    s.have(Eq(Sum(j, P(j)(Ne(X, j))), M - Sum(j, P(j)(right))), why="a guess is right or wrong")
    bound = (Sum(j, KL(P(j), Q)) / M + log(2)) / log(M)
    s.have(Sum(j, P(j)(right)) / M <= bound, why="divide")
    return Sum(j, P(j)(Ne(X, j))) / M >= 1 - bound
