"""Tails from exponential moments."""

from proofs.markov import markov
from symbolic.script import (
    Abs,
    And,
    Eq,
    Normal,
    Proof,
    Statement,
    Term,
    exp,
    probability,
    random_variable,
    sqrt,
    theorem,
)

P, X = probability("P"), random_variable("X")
deviation = X - P.E(X)


def _tails(Y: Term, a: Term, bound: Term) -> Term:
    return And(P(a <= Y) <= bound, P(-a >= Y) <= bound, P(Abs(Y) >= a) <= 2 * bound)


@theorem("Sub-Gaussian tails, about a named mean")
def subgaussian_tail_about(s: Proof) -> Statement:
    """Each tail of a sub-Gaussian variable falls off at least as fast as a Gaussian density."""
    a, m, sigma = s.reals("a mu sigma")
    s.given(P.subgaussian(X, sigma), Eq(P.E(X), m), sigma > 0, a >= 0)
    t, bound = s.choose("t", a / sigma**2, why="the best rate"), exp(-(a**2) / (2 * sigma**2))
    s.have(Eq(exp(-t * a) * exp(t**2 * sigma**2 / 2), bound))
    upper, lower = P(X - m >= a), P(X - m <= -a)
    s.calc(upper).le(exp(-t * a) * P.E(exp(t * deviation)), by=chernoff(P=P, X=deviation, a=a, t=t)).le(bound)
    s.calc(lower).le(exp(-t * a) * P.E(exp(-t * deviation)), by=chernoff_lower(P=P, X=deviation, a=-a, t=t)).le(bound)
    s.have(P(Abs(X - m) >= a) <= upper + lower, why="one tail or the other")
    return _tails(X - m, a, bound)


@theorem("Sub-Gaussian tails")
def subgaussian_tail(s: Proof) -> Statement:
    """The tails of a sub-Gaussian variable about its mean."""
    a, sigma = s.reals("a sigma")
    s.given(P.subgaussian(X, sigma), sigma > 0, a >= 0)
    about = subgaussian_tail_about(P=P, X=X, a=a, mu=P.E(X), sigma=sigma)
    return s.have(_tails(deviation, a, exp(-(a**2) / (2 * sigma**2))), by=about)


@theorem("A Gaussian is sub-Gaussian")
def gaussian_is_subgaussian(s: Proof) -> Statement:
    """The scale of a Gaussian variable is its standard deviation."""
    m, v = s.reals("mu v")
    s.given(v > 0, P.law_of(X).equals(Normal(m, v)))
    return s.have(P.subgaussian(X, sqrt(v)), why="the Gaussian integral")


@theorem("Gaussian tails")
def gaussian_tail_bound(s: Proof) -> Statement:
    """The tails of a Gaussian variable."""
    a, m, v = s.reals("a mu v")
    s.given(v > 0, P.law_of(X).equals(Normal(m, v)), a >= 0)
    s.have(P.subgaussian(X, sqrt(v)), by=gaussian_is_subgaussian)
    s.have(Eq(P.E(X), m))
    return s.have(
        _tails(X - m, a, exp(-(a**2) / (2 * v))), by=subgaussian_tail_about(P=P, X=X, a=a, mu=m, sigma=sqrt(v))
    )


@theorem("Chernoff bound, lower tail")
def chernoff_lower(s: Proof) -> Statement:
    """Each exponential moment of -X bounds the lower tail."""
    a, t = s.reals("a t")
    s.given(t >= 0, P.integrable(exp(-t * X)))
    return s.have(P(a >= X) <= exp(t * a) * P.E(exp(-t * X)), by=chernoff(P=P, X=-X, a=-a, t=t))


@theorem("Chernoff bound", forms=[chernoff_lower, subgaussian_tail_about, subgaussian_tail, gaussian_tail_bound])
def chernoff(s: Proof) -> Statement:
    """Each exponential moment bounds the upper tail."""
    a, t = s.reals("a t")
    s.given(t >= 0, P.integrable(exp(t * X)))
    return (
        s.calc(P(a <= X))
        .le(P(exp(t * X) >= exp(t * a)), why="the exponential is increasing")
        .le(exp(-t * a) * P.E(exp(t * X)), by=markov(P=P, X=exp(t * X), a=exp(t * a)))
    )
