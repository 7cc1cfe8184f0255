"""A hypothesis, or a step taken on trust, gives a proof no more than it says."""

import pytest

import symbolic
from symbolic import kernel
from symbolic.judge.claims import Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis
from symbolic.script import *  # noqa: F403
from symbolic.terms import ops
from symbolic.terms.build import integers, random_variables, reals, surely
from symbolic.terms.logic import FALSE
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import Var, bind
from symbolic.terms.vectors import det, positive_definite
from symbolic.theories.standard import STANDARD

# ruff: noqa: F405
x, y, z = reals("x y z")
i, j, n = integers("i j n")
sigma, g = Var("sigma", function(INT, REAL)), Var("g", function(REAL, REAL))
P, Q, X, Y = probability("P"), probability("Q"), random_variables("X"), random_variable("Y")
scaled = bind(i, bind(j, Ind(Eq(i, j)) / (sigma(i) * sigma(j))))

# A hypothesis, what it does not say, and what it does.
HYPOTHESES = {
    "independence": (P.mutually_independent((i, 1, n), X(i) / sigma(i)), Ne(sigma(n + 1), 0), Ne(sigma(1), 0)),
    "independence over the index": (P.mutually_independent((i, 1, n), X(i) / i), FALSE, n > 0),
    "a definite matrix": (positive_definite(n, scaled), Ne(sigma(0), 0), Ne(sigma(1), 0)),
    "a determinant": (det(n, scaled) > 0, Ne(sigma(n + 1), 0), Ne(sigma(n), 0)),
    "a derivative": (ops.HAS_DERIVATIVE(bind(x, log(x)), y, z), FALSE, y > 0),
    "continuity": (ops.CONTINUOUS_ON(bind(x, 1 / g(x)), 0, 1), Ne(g(2), 0), Ne(g(1), 0)),
    "existence": (Exists(x, log(x) > y), z > 0, Exists(x, x > 0)),
    "existence with a fixed part": (Exists(x, sqrt(x) > 1 / y), z >= 0, Ne(y, 0)),
    "a denied existence": (Not(Exists(x, And(log(x) > y, x < 1))), z > 0, n > 0),
    "a premise": (ForAll(x, Implies(log(x) > 0, g(x) > 0)), g(-1) > 0, g(2) > 0),
    "a sub-Gaussian ratio": (P.subgaussian(1 / Y, 1), Ne(Y, 0), P.almost_surely(Ne(Y, 0))),
    "a density": (P.has_density(1 / Y, Q), Ne(Y, 0), Q.almost_surely(Ne(Y, 0))),
    "almost surely one or the other": (P.almost_surely(Or(1 / Y > 1, Eq(Y, 0))), P.almost_surely(Ne(Y, 0)), n > 0),
}


def verdict_from(hypothesis, claim, *, is_assumed):
    @theorem()
    def mine(s):
        s.given(n >= 1)
        s.assume(hypothesis) if is_assumed else s.given(hypothesis)
        return s.have(claim)

    return mine.conclusion.verdict


@pytest.mark.parametrize("name", HYPOTHESES)
def test_a_hypothesis_does_not_prove_what_would_only_suffice_for_its_value(name):
    hypothesis, unsaid, _ = HYPOTHESES[name]
    claim = Claim(surely(unsaid), STANDARD, [Hypothesis(n >= 1), Hypothesis(hypothesis)], work=3_000)
    assert judge(claim, refute=False).verdict == "open"


@pytest.mark.parametrize("is_assumed", [False, True])
@pytest.mark.parametrize("name", HYPOTHESES)
def test_a_hypothesis_proves_what_its_value_needs(name, is_assumed):
    hypothesis, _, said = HYPOTHESES[name]
    assert verdict_from(hypothesis, said, is_assumed=is_assumed) == "proved"


@pytest.mark.parametrize("name", ["independence", "existence", "a premise"])
def test_an_assumed_step_gives_no_more_than_a_hypothesis(name):
    hypothesis, unsaid, _ = HYPOTHESES[name]
    assert verdict_from(hypothesis, unsaid, is_assumed=True) in ("open", "refuted")


def test_an_assumed_lemma_gives_no_more_than_a_hypothesis():
    @theorem()
    def trusted(s):
        return s.assume(Exists(x, log(x) > y))

    assert trusted.lemma.statement == ForAll(y, Exists(x, And(x > 0, log(x) > y)))


def test_a_chosen_value_has_what_was_shown_of_it():
    @theorem()
    def mine(s):
        s.given(y > 0)
        s.obtain([x], Or(1 / (1 + x**2) > y, 1 / y > x), by=taking(0))
        return s.have(Exists(z, Or(1 / (1 + z**2) > y, z * y < 1)), by=taking(x))

    assert [step.verdict for step in mine.result.steps] == ["proved", "proved"]
    assert kernel.accepts(mine.conclusion.proof, mine.conclusion.statement, [y > 0])


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("x > 0", "1/x > 1 or x == 0", "refuted"),
        ("x > 0", "x == 0 or 1/x > 1", "refuted"),
        ("x >= 0", "1/x > 1 or x == 0", "proved"),
        ("x > 0", "log(x) > 1 or x < -1", "refuted"),
        ("x > 0 or y > 0", "log(x) > 0 or log(y) > 0", "proved"),
        ("x != 0", "1/x > 1 implies y > 0", "refuted"),
        ("x > 0", "Ind(1/x > 1 or x == 0) == 1", "refuted"),
        ("x != 0", "not (1/x > 1 and y > 0)", "refuted"),
        ("x > 0", "not (log(x) > 0)", "proved"),
        ("x != 0", "1/x > 1 or 1/x < 0", "proved"),
    ],
)
def test_one_part_of_a_hypothesis_may_have_no_value(claim, given, verdict):
    assert symbolic.prove(claim, [given]).steps[0].verdict == verdict


@pytest.mark.parametrize("claim", [Exists(x, log(x) > y), Or(1 / y > 0, y <= 0), Exists((i, 0, 2), 1 / i > 0)], ids=str)
def test_a_claim_that_would_do_as_a_hypothesis_is_no_alarm(claim):
    assert judge(Claim(claim, STANDARD, work=3_000)).verdict == "open"


@pytest.mark.parametrize("claim", [Or(1 / y**2 > 0, y > 0), Exists((i, 0, 2), 1 / i < 0)], ids=str)
def test_a_claim_that_no_part_settles_is_undefined(claim):
    assert judge(Claim(claim, STANDARD)).verdict == "undefined"
