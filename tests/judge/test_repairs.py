from dataclasses import replace

import pytest

from symbolic.api.inputs import read_problem
from symbolic.budget import Budget
from symbolic.judge.claims import Claim
from symbolic.judge.repairs import repaired
from symbolic.judge.schedule import judge
from symbolic.terms.remarks import Remark
from symbolic.theories.standard import STANDARD


def repair_of(text, *given):
    problem = read_problem([text], given)
    return judge(Claim(problem.terms[0], STANDARD, problem.hypotheses))


@pytest.mark.parametrize(
    ("claim", "given", "repair"),
    [
        ("exp(x) > 1 + x", [], "holds with >="),
        ("1/(p*(1 - p)) <= 4", ["0 < p < 1"], "holds with >="),
        ("sqrt((K - 1)*T) >= sqrt(K*T/2)", ["integer(K)", "K >= 1", "T >= 1"], "holds if K >= 2"),
        ("log(z)/(1 + z) <= log(z)/z", ["z > 0"], "holds if z >= 1"),
        ("x/x == 1", ["x >= 0"], "holds if x > 0"),
        ("(a - b)/(a - b) == 1", [], "holds if a - b != 0"),
    ],
)
def test_a_simple_repair_is_found(claim, given, repair):
    step = repair_of(claim, *given)
    assert str(step.repair) == repair
    assert [f"holds if {need}" for need in step.needs] == [repair] * repair.startswith("holds if")


@pytest.mark.parametrize(
    ("claim", "given"),
    [pytest.param("x >= 0", [], id="the claim itself"), pytest.param("x*x*x == 0", ["-1 <= x <= 1"], id="one point")],
)
def test_an_empty_repair_is_not_offered(claim, given):
    assert not repair_of(claim, *given).needs


def test_a_repair_that_is_not_proved_is_not_offered():
    step = replace(repair_of("exp(x) > 1 + x"), repair=Remark())
    assert not repaired(step, lambda statement, needs: False, STANDARD.meanings, Budget()).repair
