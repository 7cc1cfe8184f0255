"""What the prover knows of covariances, beyond their definition."""

from symbolic.language.outline import Proof
from symbolic.language.theorems import Statement, theorem
from symbolic.prover import tagged
from symbolic.terms.build import Abs, probability, random_variable
from symbolic.terms.logic import Eq
from symbolic.theories import probability as measures
from symbolic.theories import sums
from symbolic.theories.covariance.constants import correlation, covariance
from symbolic.theory import combined

_KNOWN = combined(sums.THEORY, measures.THEORY)
P, X, Y = probability("P"), random_variable("X"), random_variable("Y")


@theorem("Independent variables are uncorrelated", theory=_KNOWN)
def independent_uncorrelated(s: Proof) -> Statement:
    """Independent variables with means have covariance 0."""
    s.given(P.independent(X, Y), P.integrable(X), P.integrable(Y))
    s.have(P.integrable(X * Y))
    s.have(Eq(P.E(X * Y), P.E(X) * P.E(Y)))
    return s.have(Eq(covariance(P, X, Y), 0))


@theorem("A correlation lies between -1 and 1", theory=_KNOWN)
def correlation_bounded(s: Proof) -> Statement:
    """A correlation is at most 1 in size."""
    u, v, c = P.variance(X), P.variance(Y), covariance(P, X, Y)
    s.given(P.integrable(X), P.integrable(Y), P.integrable(X**2), P.integrable(Y**2), u > 0, v > 0)
    s.have(P.integrable(X * Y), why="it is at most X^2 + Y^2 in size")
    residual = P.E((v * (X - P.E(X)) - c * (Y - P.E(Y))) ** 2)
    s.calc(v * (u * v - c**2)).eq(residual).ge(0)
    s.have(c**2 <= u * v)
    return s.have(Abs(correlation(P, X, Y)) <= 1)


RULES = tagged.rewrite(independent_uncorrelated.lemma) + tagged.sign(correlation_bounded.lemma)
