"""The Kullback-Leibler divergence: its two branches."""

from symbolic.script import (
    KL,
    Eq,
    Not,
    Proof,
    Statement,
    dP_dQ,
    infinite,
    log,
    probability,
    theorem,
)

P, Q = probability("P"), probability("Q")


@theorem("Definition 1")
def kl_definition(s: Proof) -> Statement:
    """Where P has a density against Q whose logarithm is integrable, the divergence is the mean of that logarithm."""
    s.given(P << Q, P.integrable(log(dP_dQ(P, Q))))
    return s.have(Eq(KL(P, Q), P.E(log(dP_dQ(P, Q)))), "1", why="definition")


@theorem("Definition 1, infinite branch")
def kl_infinite(s: Proof) -> Statement:
    """If Q misses an event that P does not, the divergence is infinite."""
    s.given(Not(P << Q))
    return s.have(infinite(KL(P, Q)), "1", why="definition")
