"""Sums of independent variables."""

from proofs.chernoff import subgaussian_tail
from proofs.hoeffding_lemma import hoeffding_lemma
from symbolic.script import (
    Eq,
    Product,
    Proof,
    Statement,
    Sum,
    axiom,
    between,
    exp,
    induction,
    probability,
    random_variable,
    random_variables,
    sqrt,
    theorem,
)

P = probability("P")


@theorem("Variances add")
def variance_of_sum(s: Proof) -> Statement:
    """The variance of a sum of two independent variables is the sum of their variances."""
    X, Y = random_variable("X"), random_variable("Y")
    s.given(P.independent(X, Y), P.integrable(X**2), P.integrable(Y**2))
    s.have(Eq(P.E(X * Y), P.E(X) * P.E(Y)), why="independence")
    return s.have(Eq(P.variance(X + Y), P.variance(X) + P.variance(Y)), why="expand the square")


@theorem("The exponential of a sum")
def exp_of_sum(s: Proof) -> Statement:
    """The exponential of a sum is the product of the exponentials."""
    (n,), (f,) = s.integers("n"), s.sequences("f")
    i = s.index("i", 1, n)
    s.given(n >= 0)
    return s.have(Eq(exp(Sum(i, f(i))), Product(i, exp(f(i)))), by=induction())


@theorem("A product of bounded factors")
def product_bound(s: Proof) -> Statement:
    """A product of n nonnegative factors, each at most exp(c), is at most exp(nc)."""
    (n,), (f,), (c,) = s.integers("n"), s.sequences("f"), s.reals("c")
    i = s.index("i", 1, n)
    s.given(n >= 0, between(0, f(i), exp(c)))
    return s.have(Product(i, f(i)) <= exp(n * c), by=induction())


@theorem("Independent sub-Gaussian variables")
def subgaussian_sum(s: Proof) -> Statement:
    """A sum of n independent sub-Gaussian variables is sub-Gaussian, with sqrt(n) times their scale."""
    (n,), (sigma, t) = s.integers("n"), s.reals("sigma t")
    X, i = random_variables("X"), s.index("i", 1, n)
    s.given(n >= 0, P.mutually_independent(i, X(i)), P.subgaussian(X(i), sigma))
    S, each = Sum(i, X(i)), t * (X(i) - P.E(X(i)))
    whole, factors = t * (S - P.E(S)), Product(i, exp(each))
    s.have(P.integrable(X(i)))
    (
        s.calc(P.E(factors))
        .eq(Product(i, P.E(exp(each))), why="independence")
        .le(exp(n * (t**2 * sigma**2 / 2)), by=product_bound(c=t**2 * sigma**2 / 2), why="factor by factor")
    )
    s.have(Eq(exp(whole), factors), by=exp_of_sum)
    s.have(Eq(P.E(exp(whole)), P.E(factors)), by=axiom("integral_congruent", mu=P, f=exp(whole), g=factors))
    s.have(P.E(exp(whole)) <= exp(t**2 * (sqrt(n) * sigma) ** 2 / 2))
    return P.subgaussian(S, sqrt(n) * sigma)


@theorem("Hoeffding's inequality")
def hoeffding_inequality(s: Proof) -> Statement:
    """A sum of independent variables with values in [a, b] stays close to its mean."""
    (n,), (a, b, epsilon) = s.integers("n"), s.reals("a b epsilon")
    X, i = random_variables("X"), s.index("i", 1, n)
    s.given(n >= 1, P.mutually_independent(i, X(i)), P.almost_surely(between(a, X(i), b)), a < b, epsilon >= 0)
    S = Sum(i, X(i))
    s.have(P.subgaussian(X(i), (b - a) / 2), by=hoeffding_lemma)
    s.have(P.subgaussian(S, sqrt(n) * ((b - a) / 2)), by=subgaussian_sum)
    return s.have(
        P(S - P.E(S) >= epsilon) <= exp(-2 * epsilon**2 / (n * (b - a) ** 2)),
        by=subgaussian_tail(X=S, a=epsilon, sigma=sqrt(n) * ((b - a) / 2)),
    )
