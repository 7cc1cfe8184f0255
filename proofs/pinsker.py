"""Laws whose divergence is small give a bounded variable nearly the same mean."""

from proofs.donsker_varadhan import donsker_varadhan
from proofs.gibbs import gibbs
from proofs.hoeffding_lemma import hoeffding_unit_interval
from proofs.total_variation import SOME_EVENT, B, total_variation_attained
from symbolic.script import (
    KL,
    TV,
    Abs,
    And,
    Eq,
    Ind,
    Proof,
    Statement,
    between,
    event,
    exp,
    finite,
    log,
    probability,
    random_variable,
    sqrt,
    theorem,
)

P, Q, X, A = probability("P"), probability("Q"), random_variable("X"), event("A")


@theorem("Pinsker's inequality, linear form")
def pinsker_linear(s: Proof) -> Statement:
    """The two means of a variable with values in [0, 1] differ by at most KL/eta + eta/8, for any positive eta."""
    eta, t = s.reals("eta t")
    s.given(finite(KL(P, Q)), Q.almost_surely(between(0, X, 1)), eta > 0)
    tilted = (
        s.calc(t * P.E(X))
        .le(KL(P, Q) + log(Q.E(exp(t * X))), by=donsker_varadhan(X=t * X))
        .le(KL(P, Q) + t * Q.E(X) + t**2 / 8, by=hoeffding_unit_interval)
        .end()
    )
    both = And(P.E(X) <= Q.E(X) + KL(P, Q) / eta + eta / 8, Q.E(X) <= P.E(X) + KL(P, Q) / eta + eta / 8)
    return s.have(both, by=[tilted(t=eta), tilted(t=-eta)], why="take t to be eta and its negative")


@theorem("Pinsker's inequality for events, linear form")
def pinsker_linear_events(s: Proof) -> Statement:
    """The two probabilities of an event differ by at most KL/eta + eta/8, for any positive eta."""
    (eta,) = s.reals("eta")
    s.given(finite(KL(P, Q)), eta > 0)
    both = And(P(A) <= Q(A) + KL(P, Q) / eta + eta / 8, Q(A) <= P(A) + KL(P, Q) / eta + eta / 8)
    return s.have(both, by=pinsker_linear(X=Ind(A), eta=eta))


@theorem("Pinsker's inequality for means")
def pinsker_means(s: Proof) -> Statement:
    """The two means of a variable with values in [0, 1] differ by at most sqrt(KL/2)."""
    s.given(finite(KL(P, Q)), Q.almost_surely(between(0, X, 1)))
    d = s.let("d", Abs(P.E(X) - Q.E(X)))
    s.have(KL(P, Q) >= 0, by=gibbs)
    with s.suppose(d > 0):
        s.have(d <= KL(P, Q) / (4 * d) + d / 2, by=pinsker_linear(eta=4 * d))
    s.have(2 * d**2 <= KL(P, Q), why="rearrange")
    return Abs(P.E(X) - Q.E(X)) <= sqrt(KL(P, Q) / 2)


@theorem("Pinsker's inequality for bounded variables")
def pinsker_bounded(s: Proof) -> Statement:
    """The two means of a variable with values in [a, b] differ by at most (b - a) sqrt(KL/2)."""
    a, b = s.reals("a b")
    s.given(finite(KL(P, Q)), Q.almost_surely(between(a, X, b)), a < b)
    U = s.let("U", (X - a) / (b - a))
    s.have(Eq(P.E(U) - Q.E(U), (P.E(X) - Q.E(X)) / (b - a)), why="linearity")
    return s.have(Abs(P.E(X) - Q.E(X)) <= (b - a) * sqrt(KL(P, Q) / 2), by=pinsker_means(P=P, Q=Q, X=U))


@theorem("Pinsker's inequality for total variation")
def pinsker_total_variation(s: Proof) -> Statement:
    """Total variation is at most sqrt(KL/2)."""
    s.given(finite(KL(P, Q)))
    s.obtain([SOME_EVENT], Eq(TV(P, Q), P(B) - Q(B)), by=total_variation_attained(P=P, Q=Q))
    return s.have(TV(P, Q) <= sqrt(KL(P, Q) / 2), by=pinsker_means(P=P, Q=Q, X=Ind(B)))


@theorem(
    "Pinsker's inequality",
    forms=[pinsker_total_variation, pinsker_means, pinsker_bounded, pinsker_linear, pinsker_linear_events],
)
def pinsker(s: Proof) -> Statement:
    """The two probabilities of an event differ by at most sqrt(KL/2)."""
    s.given(finite(KL(P, Q)))
    return s.have(Abs(P(A) - Q(A)) <= sqrt(KL(P, Q) / 2), by=pinsker_means(X=Ind(A)))
