"""A bounded variable has no larger exponential moments than a Gaussian."""

from symbolic.script import Proof, Statement, between, exp, probability, random_variable, theorem

P, X = probability("P"), random_variable("X")


@theorem("Hoeffding's lemma on the unit interval")
def hoeffding_unit_interval(s: Proof) -> Statement:
    """The exponential moments of a variable with values in [0, 1]."""
    t, x, p = s.reals("t x p")
    s.given(P.almost_surely(between(0, X, 1)))
    with s.suppose(between(0, x, 1)):
        chord = s.have(exp(t * x) <= 1 - x + x * exp(t), why="the exponential lies below its chord")
    with s.suppose(between(0, p, 1)):
        coin = s.have(1 - p + p * exp(t) <= exp(t * p + t**2 / 8), why="calculus")
    return (
        s.calc(P.E(exp(t * X)))
        .le(1 - P.E(X) + P.E(X) * exp(t), by=chord, why="the chord, outcome by outcome")
        .le(exp(t * P.E(X) + t**2 / 8), by=coin(p=P.E(X)), why="the case of a coin")
    )
