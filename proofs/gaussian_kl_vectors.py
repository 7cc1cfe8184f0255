"""Divergences between Gaussian vectors, with independent coordinates."""

from proofs.gaussian_kl import gaussian_kl
from proofs.kl_product import kl_product
from symbolic.script import (
    KL,
    Normal,
    Num,
    Proof,
    Statement,
    Sum,
    log,
    theorem,
    vectors,
)


@theorem("Gaussian samples")
def gaussian_kl_samples(s: Proof) -> Statement:
    """The divergence between n independent samples is n times that between single ones."""
    (n,), (m1, m2, v1, v2) = s.integers("n"), s.reals("mu_1 mu_2 v_1 v_2")
    i = s.index("i", 1, n)
    s.given(n >= 0, v1 > 0, v2 > 0)
    first, second = Normal(m1, v1), Normal(m2, v2)
    return (
        s.calc(KL(vectors.Independent(n, i, first), vectors.Independent(n, i, second)))
        .eq(Sum(i, KL(first, second)), by=kl_product)
        .eq(n * (log(v2 / v1) / 2 + (v1 + (m1 - m2) ** 2) / (2 * v2) - Num(1) / 2), by=gaussian_kl)
    )


@theorem("Diagonal covariance")
def gaussian_kl_diagonal(s: Proof) -> Statement:
    """The divergence between Gaussian vectors with independent coordinates."""
    (n,), (a, b, u, v) = s.integers("n"), s.sequences("a b u v")
    i = s.index("i", 1, n)
    s.given(n >= 0, u(i) > 0, v(i) > 0)
    first, second = Normal(a(i), u(i)), Normal(b(i), v(i))
    return (
        s.calc(KL(vectors.Independent(n, i, first), vectors.Independent(n, i, second)))
        .eq(Sum(i, KL(first, second)), by=kl_product)
        .eq(Sum(i, log(v(i) / u(i)) + (u(i) + (a(i) - b(i)) ** 2) / v(i) - 1) / 2, by=gaussian_kl)
    )
