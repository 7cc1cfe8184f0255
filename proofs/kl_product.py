"""The divergence between two laws with independent coordinates."""

from proofs.products import log_ratio_of_products
from symbolic.script import (
    KL,
    REAL,
    And,
    Eq,
    ForAll,
    Product,
    Proof,
    Statement,
    Sum,
    axiom,
    bind,
    dP_dQ,
    finite,
    log,
    measure,
    theorem,
    vectors,
)


@theorem("Independent coordinates")
def kl_product(s: Proof) -> Statement:
    """The divergence between two products of laws is the sum of the divergences of the factors."""
    (n,) = s.integers("n")
    i = s.index("i", 1, n)
    P_i, Q_i, X_i = vectors.laws("P", i), vectors.laws("Q", i), vectors.coordinate(i)
    s.given(n >= 0, finite(KL(P_i, Q_i)))
    P, Q = vectors.Independent(n, i, P_i), vectors.Independent(n, i, Q_i)

    base, p, q, x = measure("lambda", REAL), vectors.densities("p"), vectors.densities("q"), P_i.outcome
    have_densities = P_i.has_density(p(i, x), base), Q_i.has_density(q(i, x), base)
    s.obtain([*base.term.free, p, q], *have_densities, by=axiom("common_base"), why="a common base")
    joint, product = vectors.product_base(n, base), axiom("product_density")
    s.have(P.has_density(Product(i, p(i, X_i)), joint), by=product, why="independence")
    s.have(Q.has_density(Product(i, q(i, X_i)), joint), by=product, why="independence")
    marginal = s.have(P.law_of(X_i).equals(P_i), by=axiom("product_marginal"), why="the law of a coordinate")

    positive, ratio = bind(x, And(p(i, x) > 0, q(i, x) > 0)), bind(x, log(p(i, x) / q(i, x)))
    surely = axiom("distribution_null_sets", P=P, f=P.bound(X_i), C=positive)
    on_average = axiom("distribution_integral", P=P, f=P.bound(X_i), u=ratio)
    s.have(P_i.almost_surely(positive(x)), why="each divergence is finite")
    s.have(P.almost_surely(positive(X_i)), by=[surely, marginal], why="the law of a coordinate")
    s.have(P.almost_surely(ForAll(i, positive(X_i))))
    s.have(
        P.almost_surely(Eq(log(dP_dQ(P, Q)), Sum(i, ratio(X_i)))), by=log_ratio_of_products, why="divide the densities"
    )
    s.have(Eq(P_i.E(ratio(x)), KL(P_i, Q_i)), why="the divergence in densities")
    s.have(P.integrable(ratio(X_i)), by=[on_average, marginal], why="the law of a coordinate")
    s.have(Eq(P.E(ratio(X_i)), KL(P_i, Q_i)), by=[on_average, marginal], why="the law of a coordinate")
    s.have(P.integrable(Sum(i, ratio(X_i))))
    return s.calc(KL(P, Q)).eq(Sum(i, P.E(ratio(X_i))), why="the mean of the log-ratio").eq(Sum(i, KL(P_i, Q_i)))
