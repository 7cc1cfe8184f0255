"""The divergence as an integral of densities."""

from symbolic.script import (
    KL,
    If,
    Proof,
    Statement,
    finite,
    log,
    measure,
    probability,
    random_variable,
    theorem,
)

P, Q = probability("P"), probability("Q")


@theorem("The divergence in densities")
def kl_of_densities(s: Proof) -> Statement:
    """With densities against one base, the divergence is an integral over the points where p is positive."""
    base, p, q = measure("mu"), random_variable("p"), random_variable("q")
    s.given(P.has_density(p, base), Q.has_density(q, base), finite(KL(P, Q)))
    return (
        s.calc(KL(P, Q))
        .eq(P.E(log(p / q)), why="the likelihood ratio is the ratio of the densities")
        .eq(base.E(If(p > 0, p * log(p / q), 0)), why="an expectation is an integral against the density")
    )
