"""The divergence between Gaussian vectors of any covariances, from their density and first two moments."""

from symbolic.script import (
    KL,
    Eq,
    Proof,
    Statement,
    Sum,
    axiom,
    bind,
    dP_dQ,
    lebesgue,
    log,
    probability,
    random_variable,
    theorem,
    vectors,
)


@theorem("Mean of a quadratic form")
def quadratic_form_mean(s: Proof) -> Statement:
    """The mean of a quadratic form about any centre b is a trace, plus the form at the mean less b."""
    (n,), (a, b), B, S = s.integers("n"), s.sequences("a b"), vectors.matrix("B"), vectors.matrix("S")
    i, j = s.index("i", 1, n), s.index("j", 1, n)
    P, X = vectors.law("P"), vectors.coordinate
    s.given(Eq(P.E(X(i)), a(i)), Eq(P.E(X(i) * X(j)), S(j, i) + a(i) * a(j)))
    spread, offset = (X(i) - b(i)) * (X(j) - b(j)), (a(i) - b(i)) * (a(j) - b(j))
    s.have(Eq(P.E(B(i, j) * spread), B(i, j) * S(j, i) + B(i, j) * offset), why="the two moments")
    s.have(Eq(P.E(Sum(j, B(i, j) * spread)), Sum(j, P.E(B(i, j) * spread))), by=axiom("integral_of_sum"))
    return (
        s.calc(P.E(Sum(i, Sum(j, B(i, j) * spread))))
        .eq(Sum(i, Sum(j, P.E(B(i, j) * spread))), by=axiom("integral_of_sum"), why="linearity")
        .eq(Sum(i, Sum(j, B(i, j) * S(j, i))) + Sum(i, Sum(j, B(i, j) * offset)))
    )


@theorem("A log-ratio of two statistics")
def kl_of_two_statistics(s: Proof) -> Statement:
    """Where the log-ratio is half a constant less one statistic plus another, the divergence is that of their means."""
    (c,), U, V = s.reals("c"), random_variable("U"), random_variable("V")
    P, Q = probability("P"), probability("Q")
    s.given(P.integrable(U), P.integrable(V), P.almost_surely(Eq(log(dP_dQ(P, Q)), (c - U + V) / 2)))
    s.have(P.integrable((c - U + V) / 2))
    return s.have(Eq(KL(P, Q), (c - P.E(U) + P.E(V)) / 2))


@theorem("Full covariance")
def gaussian_kl_full(s: Proof) -> Statement:
    """The divergence between Gaussian vectors of any covariances is half of: a trace, a quadratic form in the
    difference of the means and a log-determinant, less the dimension."""
    (n,), (a, b), S, T = s.integers("n"), s.sequences("a b"), vectors.matrix("S"), vectors.matrix("T")
    i, j = s.index("i", 1, n), s.index("j", 1, n)
    s.given(n >= 0, vectors.positive_definite(n, S), vectors.positive_definite(n, T))
    P, Q, X = vectors.NormalVector(n, a, S), vectors.NormalVector(n, b, T), vectors.coordinate
    A, B = vectors.inverse(n, S, i, j), vectors.inverse(n, T, i, j)
    first, second = (axiom("gaussian_vector_integral", n=n, m=mean, S=matrix) for mean, matrix in ((a, S), (b, T)))

    s.have(vectors.det(n, S) > 0, by=first)
    s.have(vectors.det(n, T) > 0, by=second)
    s.have(P.has_density(vectors.gaussian_density(n, a, S), vectors.product_base(n, lebesgue)), by=first)
    s.have(Q.has_density(vectors.gaussian_density(n, b, T), vectors.product_base(n, lebesgue)), by=second)
    determinants = log(vectors.det(n, T) / vectors.det(n, S))
    own, other = (Sum(i, Sum(j, M * ((X(i) - m(i)) * (X(j) - m(j))))) for M, m in ((A, a), (B, b)))
    s.have(P.almost_surely(Eq(log(dP_dQ(P, Q)), (determinants - own + other) / 2)), why="the ratio of the densities")

    s.have(Eq(P.E(X(i)), a(i)), by=first, why="the first moment")
    s.have(Eq(P.E(X(i) * X(j)), S(j, i) + a(i) * a(j)), by=first, why="the second moment")
    s.have(Eq(Sum(j, A * S(j, i)), 1), by=axiom("matrix_inverse"), why="the diagonal of the identity")
    identity, trace = (Sum(i, Sum(j, M * S(j, i))) for M in (A, B))
    nothing, form = (Sum(i, Sum(j, M * ((a(i) - m(i)) * (a(j) - m(j))))) for M, m in ((A, a), (B, b)))
    s.have(Eq(identity + nothing, n), why="the trace of the identity")
    s.have(Eq(P.E(own), identity + nothing), by=quadratic_form_mean(P=P, a=a, b=a, S=S, B=bind(i, bind(j, A))))
    s.have(Eq(P.E(other), trace + form), by=quadratic_form_mean(P=P, a=a, b=b, S=S, B=bind(i, bind(j, B))))
    linearity = kl_of_two_statistics(P=P, Q=Q, c=determinants, U=P.bound(own), V=P.bound(other))
    return (
        s.calc(KL(P, Q))
        .eq((determinants - P.E(own) + P.E(other)) / 2, by=linearity)
        .eq((trace + form + determinants - n) / 2)
    )
