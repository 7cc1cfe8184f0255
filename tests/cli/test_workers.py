import os
import signal
import time

import pytest

from symbolic import InputError
from symbolic.cli.workers import Crash, Pool
from symbolic.read.plain import read_term
from symbolic.script.guard import guarded
from symbolic.script.steps import Step, Verdict
from symbolic.script.verdict import Claim

FAULTS = {
    "crashed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "past its time": lambda: time.sleep(600),
    "ZeroDivision": lambda: 1 / 0,
}


def three_steps(fault):
    @guarded
    def judge(claim, seconds):
        if str(claim.statement) == "2 > 0":
            fault()
        return Step(claim.place, Verdict.ASSUMED, claim.statement)

    steps = [judge(Claim(read_term(f"{n} > 0")), seconds=0.2 if n == 2 else 60) for n in (1, 2, 3)]
    return [(step.verdict, str(step.reason)) for step in steps]


@pytest.mark.parametrize("cause", FAULTS)
def test_a_failing_prover_costs_one_open_step(cause):
    grace = 0.1 if cause == "past its time" else 60
    steps, later = Pool([lambda: three_steps(FAULTS[cause]), lambda: "done"], grace=grace).outcomes()
    assert [verdict for verdict, _ in steps] == ["assumed", "open", "assumed"]
    assert cause in steps[1][1]
    assert later == "done"


def test_outcomes_keep_the_order_of_the_tasks():
    def task(number):
        return lambda: (time.sleep(0.1 * (number == 0)), number, os.getpid())[1:]

    numbers, processes = zip(*Pool([*map(task, range(5))], jobs=2).outcomes(), strict=True)
    assert numbers == (0, 1, 2, 3, 4)
    assert len(set(processes)) == 2


def test_a_task_that_fails_outside_a_step_does_not_stop_the_others():
    outcomes = Pool([FAULTS["crashed"], FAULTS["ZeroDivision"], lambda: read_term("("), lambda: 7]).outcomes()
    assert [type(outcome) for outcome in outcomes] == [Crash, Crash, InputError, int]
