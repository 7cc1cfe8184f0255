"""How total variation, Hellinger distance and chi-square compare with each other and with KL."""

from proofs.cauchy_schwarz import cauchy_schwarz_dominated_integral
from proofs.total_variation import P, Q, densities
from symbolic.script import (
    KL,
    TV,
    Abs,
    And,
    Eq,
    Proof,
    Statement,
    axiom,
    chi_squared,
    dP_dQ,
    finite,
    hellinger_squared,
    log,
    sqrt,
    theorem,
)

H2 = hellinger_squared(P, Q)


@theorem("Hellinger affinity")
def hellinger_affinity(s: Proof) -> Statement:
    """The squared Hellinger distance is twice what the integral of sqrt(pq) lacks of 1."""
    M, p, q = densities(s)
    square, expanded = (sqrt(p) - sqrt(q)) ** 2, p + q - 2 * sqrt(p * q)
    for small in (square, sqrt(p * q)):
        s.have(M.integrable(small), by=axiom("integrable_dominated", mu=M, f=small, g=p + q), why="it is at most p + q")
    return (
        s.calc(H2)
        .eq(M.E(square), why="definition")
        .eq(M.E(expanded), by=axiom("integral_congruent", mu=M, f=square, g=expanded), why="expand the square")
        .eq(2 - 2 * M.E(sqrt(p * q)), why="both densities integrate to 1")
    )


@theorem("Hellinger distance and total variation")
def hellinger_total_variation(s: Proof) -> Statement:
    """Total variation lies between half the squared Hellinger distance and the distance itself."""
    x, y = s.reals("x y")
    M, p, q = densities(s)
    h, u, v = Abs(p - q) / 2, p + q - 2 * sqrt(p * q), (p + q) / 2
    s.have(Eq(TV(P, Q), M.E(h)), why="definition")
    s.calc(H2).eq(2 - 2 * M.E(sqrt(p * q)), by=hellinger_affinity).eq(M.E(u), why="both densities integrate to 1")
    with s.suppose(x >= 0, y >= 0):
        smaller = s.have(x + y - Abs(x - y) <= 2 * sqrt(x * y), why="the geometric mean is at least the smaller")
    s.have(M.E(u) / 2 <= M.E(h), by=smaller, why="outcome by outcome")
    s.have(M.E(h) ** 2 <= M.E(u), by=cauchy_schwarz_dominated_integral(mu=M, h=h, u=u, v=v))
    return And(H2 >= 0, TV(P, Q) >= H2 / 2, TV(P, Q) <= sqrt(H2))


@theorem("Hellinger distance and KL")
def hellinger_kl(s: Proof) -> Statement:
    """The squared Hellinger distance is at most the divergence."""
    x, y = s.reals("x y")
    s.given(finite(KL(P, Q)))
    M, p, q = densities(s)
    s.have(Eq(H2, 2 - 2 * M.E(sqrt(p * q))), by=hellinger_affinity)
    s.have(P.almost_surely(q > 0))
    s.have(P.E(sqrt(p * q) / p) <= M.E(sqrt(p * q)), why="change of measure")
    with s.suppose(x > 0, y > 0):
        tangent = (
            s.calc(log(x / y))
            .eq(-2 * log(sqrt(x * y) / x))
            .ge(2 - 2 * (sqrt(x * y) / x), why="tangent to the logarithm")
            .end()
        )
    return (
        s.calc(KL(P, Q))
        .eq(P.E(log(p / q)), why="the likelihood ratio is the ratio of the densities")
        .ge(P.E(2 - 2 * (sqrt(p * q) / p)), by=tangent, why="outcome by outcome")
        .ge(H2)
    )


@theorem("Chi-square and KL")
def kl_chi_squared(s: Proof) -> Statement:
    """The divergence is at most log(1 + chi-square), and so at most chi-square."""
    r, chi2 = dP_dQ(P, Q), chi_squared(P, Q)
    s.given(finite(KL(P, Q)), Q.integrable((r - 1) ** 2))
    s.have(Q.integrable(r**2), by=axiom("integrable_dominated", mu=Q, f=r**2, g=2 * (r - 1) ** 2 + 2))
    s.have(Eq(Q.E(r**2), 1 + chi2), why="expand the square")
    s.have(Eq(P.E(r), Q.E(r**2)), why="change of measure")
    s.calc(KL(P, Q)).eq(P.E(log(r)), why="definition").le(log(P.E(r)), why="Jensen's inequality").le(
        P.E(r) - 1, why="tangent to the logarithm"
    )
    return And(KL(P, Q) <= log(1 + chi2), KL(P, Q) <= chi2)
