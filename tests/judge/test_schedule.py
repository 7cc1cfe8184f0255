"""Which stages a claim goes through."""

from symbolic.judge.claims import Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis, Verdict
from symbolic.terms.build import exp, log, reals
from symbolic.theories.standard import STANDARD

x, y = reals("x y")


def test_a_plainly_false_claim_costs_no_search_for_a_proof():
    step = judge(Claim(exp(x) <= x, STANDARD))
    assert (step.verdict, step.tried) == (Verdict.REFUTED, ("a quick test",))


def test_a_step_that_is_expected_to_hold_is_not_tested_first():
    step = judge(Claim(log(x) <= x - 1, STANDARD, [Hypothesis(x > 0)], expected=True))
    assert (step.verdict, step.tried) == (Verdict.PROVED, ("a routine proof",))


def test_an_open_step_names_the_stages_and_the_moves_that_failed():
    step = judge(Claim(exp(x) <= y, STANDARD), refute=False)
    assert step.verdict is Verdict.OPEN
    assert {"a routine proof", "a thorough proof", "normal forms"} <= set(step.to_dict()["tried"])
