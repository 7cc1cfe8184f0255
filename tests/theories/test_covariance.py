"""A theory that is only definitions and tagged theorems gets proofs, witnesses and side conditions."""

import pytest

from symbolic.judge.claims import Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis
from symbolic.script import Abs, Eq, probability, random_variable
from symbolic.terms.build import reals
from symbolic.theories.covariance.constants import correlation, covariance
from symbolic.theories.standard import STANDARD

P, X, Y, (a, b) = probability("P"), random_variable("X"), random_variable("Y"), reals("a b")
MOMENTS = [P.integrable(term) for term in (X, Y, X**2, Y**2, X * Y)]
VARYING = [P.variance(X) > 0, P.variance(Y) > 0]


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (Eq(covariance(P, X, Y), covariance(P, Y, X)), [], "proved"),
        (Eq(covariance(P, X, X), P.variance(X)), [], "proved"),
        (Eq(covariance(P, X, Y), P.E(X * Y) - P.E(X) * P.E(Y)), [], "proved"),
        (Eq(covariance(P, a * X + b, Y), a * covariance(P, X, Y)), [], "proved"),
        (Eq(covariance(P, a * X + b, Y), a * covariance(P, X, Y) + b), [], "refuted"),
        (Eq(covariance(P, X, Y), 0), [P.independent(X, Y)], "proved"),
        (Eq(covariance(P, X, Y), 0), [], "refuted"),
        (Abs(correlation(P, X, Y)) <= 1, VARYING, "proved"),
        (correlation(P, X, Y) >= 0, VARYING, "refuted"),
        (Abs(correlation(P, X, Y)) <= 1, [], "undefined"),
    ],
    ids=str,
)
def test_a_claim_gets_its_verdict_with_no_hint(claim, given, verdict):
    assert judge(Claim(claim, STANDARD, [*map(Hypothesis, MOMENTS + given)])).verdict.value == verdict
