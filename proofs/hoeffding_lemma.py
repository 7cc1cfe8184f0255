"""A bounded variable has no larger exponential moments than a Gaussian."""

from symbolic.script import Eq, Proof, Statement, between, exp, probability, random_variable, theorem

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


@theorem("Hoeffding's lemma, centred on the unit interval")
def hoeffding_centred(s: Proof) -> Statement:
    """The centred exponential moments of a variable with values in [0, 1]."""
    (t,) = s.reals("t")
    s.given(P.almost_surely(between(0, X, 1)))
    return s.have(P.E(exp(t * (X - P.E(X)))) <= exp(t**2 / 8), by=hoeffding_unit_interval(X=X, t=t, P=P))


@theorem("Hoeffding's lemma", forms=[hoeffding_centred])
def hoeffding_lemma(s: Proof) -> Statement:
    """A variable with values in [a, b] has centred exponential moments at most those of a Gaussian whose standard
    deviation is (b - a)/2."""
    a, b, t = s.reals("a b t")
    s.given(P.almost_surely(between(a, X, b)))
    moment, bound = P.E(exp(t * (X - P.E(X)))), exp(t**2 * (b - a) ** 2 / 8)
    with s.suppose(a < b):
        U = s.let("U", (X - a) / (b - a))
        (
            s.calc(moment)
            .eq(P.E(exp(t * (b - a) * (U - P.E(U)))), why="rescale to the unit interval")
            .le(bound, by=hoeffding_centred(P=P, X=U, t=t * (b - a)))
            .end()
        )
    with s.suppose(a >= b):
        s.have(Eq(P.E(X), a), why="the variable is almost surely constant")
        s.calc(moment).eq(1).le(bound).end()
    return moment <= bound
