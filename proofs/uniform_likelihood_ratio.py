"""The likelihood ratio against the uniform law."""

from symbolic.script import (
    REAL,
    Eq,
    Implies,
    Or,
    Proof,
    Statement,
    Uniform,
    dP_dQ,
    lebesgue,
    outcome,
    probability,
    theorem,
)


@theorem("Example 2")
def uniform_likelihood_ratio(s: Proof) -> Statement:
    """Against the uniform law on the unit interval, the likelihood ratio is the density, almost everywhere."""
    P, Q, x = probability("P", REAL), Uniform(0, 1), outcome(REAL)
    (p,) = s.functions("p")
    s.given(P.has_density(p(x), lebesgue), Implies(Or(x < 0, x > 1), Eq(p(x), 0)))
    s.have(P << Q)
    return s.have(Q.almost_surely(Eq(dP_dQ(P, Q), p(x))), why="the uniform density is 1")
