"""A tagged theorem serves a step only if it has the right form and is itself proved."""

import pytest

from symbolic.judge.claims import Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis, Verdict
from symbolic.language.theorems import theorem
from symbolic.prover import tagged
from symbolic.terms.build import exp, log, probability, random_variable, reals
from symbolic.terms.errors import InputError
from symbolic.terms.logic import Eq
from symbolic.theories.standard import STANDARD, THEOREMS
from symbolic.theory import Theory, combined

P, X, (x, y) = probability("P"), random_variable("X"), reals("x y")


def lemma_that(statement):
    @theorem(theory=STANDARD)
    def stated(s):
        return s.have(statement)

    return stated.lemma


@pytest.mark.parametrize("name", THEOREMS)
def test_each_theorem_of_a_theory_is_proved(name):
    assert {step.verdict for step in THEOREMS[name].result.steps} == {Verdict.PROVED}


@pytest.mark.parametrize(
    ("tag", "statement", "cause"),
    [
        (tagged.rewrite, exp(x) > 0, "must be an equation"),
        (tagged.rewrite, Eq(exp(x), exp(x + y - y)), "does not fix y"),
        (tagged.sign, x <= x + 1, "must be a bound on one term"),
        (tagged.monotone, log(1 + x**2) <= exp(x**2), r"must be f\(...\) <= f\(...\)"),
    ],
)
def test_a_theorem_of_another_form_is_refused(tag, statement, cause):
    with pytest.raises(InputError, match=cause):
        tag(lemma_that(statement))


def test_a_false_theorem_proves_nothing():
    mistaken = combined(Theory(rules=tagged.sign(lemma_that(P.E(X) >= 0))), STANDARD)
    step = judge(Claim(P.E(X) + 1 >= 1, mistaken, [Hypothesis(P.integrable(X))]), refute=False)
    assert step.verdict is Verdict.OPEN
    assert "stated" in str(step.reason)
