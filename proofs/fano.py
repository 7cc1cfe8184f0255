"""No test finds the true one among many laws that are all close to one reference."""

from proofs.donsker_varadhan import donsker_varadhan
from symbolic.script import *


@theorem("Fano's inequality")
def fano(s: Proof) -> Statement:
    """A guess X of which of M laws holds is right, on average, with probability at most (D + log 2)/log M, where D is
    their average divergence from any reference law Q."""
    (M,), (t, q) = s.integers("M"), s.reals("t q")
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
    s.have(Sum(j, Q(right)) <= 1, why="the events are disjoint")
    (
        s.calc(log(M) * Sum(j, P(j)(right)))
        .le(Sum(j, KL(P(j), Q) + log(2) + ((M - 1) * Q(right) - 1) / 2), why="term by term")
        .le(Sum(j, KL(P(j), Q)) + M * log(2))
    )
    return Sum(j, P(j)(right)) / M <= (Sum(j, KL(P(j), Q)) / M + log(2)) / log(M)
