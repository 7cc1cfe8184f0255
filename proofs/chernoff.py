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


def _tails(a: Term, bound: Term) -> Term:
    return And(P(deviation >= a) <= bound, P(deviation <= -a) <= bound, P(Abs(deviation) >= a) <= 2 * bound)


@theorem("Sub-Gaussian tails")
def subgaussian_tail(s: Proof) -> Statement:
    """Each tail of a sub-Gaussian variable falls off at least as fast as a Gaussian density."""
    a, sigma = s.reals("a sigma")
    s.given(P.subgaussian(X, sigma), sigma > 0, a >= 0)
    t, bound = s.choose("t", a / sigma**2, why="the best rate"), exp(-(a**2) / (2 * sigma**2))
    s.have(Eq(exp(-t * a) * exp(t**2 * sigma**2 / 2), bound))
    s.calc(P(deviation >= a)).le(exp(-t * a) * P.E(exp(t * deviation)), by=chernoff(P=P, X=deviation, a=a, t=t)).le(
        bound
    )
    s.calc(P(deviation <= -a)).le(exp(-t * a) * P.E(exp(-t * deviation)), by=chernoff(P=P, X=-deviation, a=a, t=t)).le(
        bound
    )
    s.have(P(Abs(deviation) >= a) <= P(deviation >= a) + P(deviation <= -a), why="one tail or the other")
    return _tails(a, bound)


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
    return s.have(_tails(a, exp(-(a**2) / (2 * v))), by=subgaussian_tail(P=P, X=X, a=a, sigma=sqrt(v)))


@theorem("Chernoff bound, lower tail")
def chernoff_lower(s: Proof) -> Statement:
    """Each exponential moment of -X bounds the lower tail."""
    a, t = s.reals("a t")
    s.given(t >= 0, P.integrable(exp(-t * X)))
    return s.have(P(a >= X) <= exp(t * a) * P.E(exp(-t * X)), by=chernoff(P=P, X=-X, a=-a, t=t))


@theorem("Chernoff bound", forms=[chernoff_lower, subgaussian_tail, gaussian_tail_bound])
def chernoff(s: Proof) -> Statement:
    """Each exponential moment bounds the upper tail."""
    a, t = s.reals("a t")
    s.given(t >= 0, P.integrable(exp(t * X)))
    return (
        s.calc(P(a <= X))
        .le(P(exp(t * X) >= exp(t * a)), why="the exponential is increasing")
        .le(exp(-t * a) * P.E(exp(t * X)), by=markov(P=P, X=exp(t * X), a=exp(t * a)))
    )
