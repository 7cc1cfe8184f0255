"""Tails from the first two moments."""

from symbolic.script import Abs, Proof, Statement, probability, random_variable, theorem

P, X = probability("P"), random_variable("X")


@theorem("Markov's inequality")
def markov(s: Proof) -> Statement:
    """A nonnegative variable is seldom much larger than its mean."""
    (a,) = s.reals("a")
    s.given(P.integrable(X), P.almost_surely(X >= 0), a > 0)
    return s.have(P(a <= X) <= P.E(X) / a, why="outcome by outcome, the indicator is at most X/a")


@theorem("Chebyshev's inequality, about any centre")
def chebyshev_about(s: Proof) -> Statement:
    """A variable is seldom much further from a point than it is in mean square."""
    a, c = s.reals("a c")
    s.given(P.integrable((X - c) ** 2), a > 0)
    return (
        s.calc(P(Abs(X - c) >= a))
        .eq(P((X - c) ** 2 >= a**2), why="the same event")
        .le(P.E((X - c) ** 2) / a**2, by=markov(X=(X - c) ** 2, a=a**2))
    )


@theorem("Chebyshev's inequality", forms=[chebyshev_about])
def chebyshev(s: Proof) -> Statement:
    """A variable is seldom many standard deviations from its mean."""
    (a,) = s.reals("a")
    s.given(P.integrable(X), P.integrable((X - P.E(X)) ** 2), a > 0)
    return s.have(P(Abs(X - P.E(X)) >= a) <= P.variance(X) / a**2, by=chebyshev_about)
