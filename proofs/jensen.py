"""Jensen's inequality, for a function that has a supporting line at each point.

For a function given by a formula, the checker finds the supporting line itself and proves that it is one.
"""

from proofs.cauchy_schwarz import cauchy_schwarz_count, second_moment
from symbolic.script import (
    Eq,
    ForAll,
    Proof,
    Statement,
    Sum,
    probability,
    random_variable,
    theorem,
)


@theorem("Jensen's inequality for weighted sums")
def jensen_weighted(s: Proof) -> Statement:
    """If f lies above a line through each point of its graph, f of a weighted average is at most the average of f."""
    (m, n), (f, g), (y, z) = s.integers("m n"), s.functions("f g"), s.reals("y z")
    (p, x), i = s.sequences("p x"), s.index("i", m, n)
    s.given(ForAll([y, z], f(z) >= f(y) + g(y) * (z - y)), p(i) >= 0, Eq(Sum(i, p(i)), 1))
    mean = Sum(i, p(i) * x(i))
    s.have(Sum(i, p(i) * f(x(i))) >= Sum(i, p(i) * (f(y) + g(y) * (x(i) - y))), why="the line through any point")
    line = s.have(Sum(i, p(i) * f(x(i))) >= f(y) + g(y) * (mean - y), why="the weights add up to 1")
    return s.have(f(mean) <= Sum(i, p(i) * f(x(i))), by=line(y=mean), why="take the point to be the mean")


@theorem("Jensen's inequality", forms=[jensen_weighted, second_moment, cauchy_schwarz_count])
def jensen(s: Proof) -> Statement:
    """If f lies above a line through each point of its graph, f of a mean is at most the mean of f."""
    P, X, (f, g), (y, z) = probability("P"), random_variable("X"), s.functions("f g"), s.reals("y z")
    s.given(ForAll([y, z], f(z) >= f(y) + g(y) * (z - y)), P.integrable(X), P.integrable(f(X)))
    line = s.have(P.E(f(X)) >= f(y) + g(y) * (P.E(X) - y), why="the line through any point, outcome by outcome")
    return s.have(f(P.E(X)) <= P.E(f(X)), by=line(y=P.E(X)), why="take the point to be the mean")
