"""The divergence between two Gaussians, from their densities."""

from symbolic.script import KL, Eq, Normal, Num, Proof, Statement, algebra, dP_dQ, exp, log, pi, sqrt, theorem


@theorem("Gaussian divergence")
def gaussian_kl(s: Proof) -> Statement:
    """The divergence between two Gaussians, of any means and variances."""
    m1, m2, v1, v2 = s.reals("mu_1 mu_2 v_1 v_2")
    s.given(v1 > 0, v2 > 0)
    P, Q = Normal(m1, v1), Normal(m2, v2)
    x = P.outcome
    p, q = (exp(-((x - m) ** 2) / (2 * v)) / sqrt(2 * pi * v) for m, v in ((m1, v1), (m2, v2)))

    expansion = algebra.expand_logs(log(p / q), positive=[v1, v2])
    s.have(P.almost_surely(Eq(log(dP_dQ(P, Q)), expansion.after)), by=expansion, why="the ratio of the densities")
    own = s.have(Eq(P.E((x - m1) ** 2), v1), why="the Gaussian integral, differentiated twice")
    other = s.have(Eq(P.E((x - m2) ** 2), v1 + (m1 - m2) ** 2), why="likewise")
    return (
        s.calc(KL(P, Q))
        .eq(P.E(expansion.after), why="the mean of the log-ratio")
        .eq(log(v2 / v1) / 2 - P.E((x - m1) ** 2) / (2 * v1) + P.E((x - m2) ** 2) / (2 * v2), why="linearity")
        .eq(log(v2 / v1) / 2 + (v1 + (m1 - m2) ** 2) / (2 * v2) - Num(1) / 2, by=[own, other], why="the two moments")
    )


@theorem("Equal variances")
def gaussian_kl_equal_variance(s: Proof) -> Statement:
    """With a common variance, only the distance between the means matters."""
    m1, m2, v = s.reals("mu_1 mu_2 v")
    s.given(v > 0)
    return s.have(Eq(KL(Normal(m1, v), Normal(m2, v)), (m1 - m2) ** 2 / (2 * v)), by=gaussian_kl)


@theorem("Unit variance")
def gaussian_kl_unit_variance(s: Proof) -> Statement:
    """Between Gaussians of variance 1, the divergence is half the squared distance between the means."""
    m1, m2 = s.reals("mu_1 mu_2")
    return s.have(Eq(KL(Normal(m1, 1), Normal(m2, 1)), (m1 - m2) ** 2 / 2), by=gaussian_kl_equal_variance)
