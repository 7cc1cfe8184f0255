import os
from functools import partial
from pathlib import Path

import pytest

from symbolic import InputError
from symbolic.cli.console import Crash
from symbolic.cli.runs import Run
from symbolic.cli.tasks import Style, verify
from symbolic.cli.workers import Pool
from symbolic.plain import read_term

pytestmark = pytest.mark.plants_a_failure

# A proof file is a program, so it can break the prover of the process that checks it.
PROOF = """import os, time
from symbolic.script import *
from symbolic.judge import schedule

judged = schedule._judged
schedule._judged = lambda claim, *rest: FAULT if str(claim.statement) == "2 > 0" else judged(claim, *rest)
schedule.judge.__kwdefaults__["seconds"] = SECONDS

@theorem()
def mine(s):
    s.have(Num(0) > 1)
    s.have(Num(2) > 0)
    return s.have(Num(3) > 0)
"""


@pytest.fixture
def pool():
    yield (made := Pool())
    made.close()


def planted(tmp_path, fault, seconds=60):
    path = tmp_path / "mine.py"
    path.write_text(PROOF.replace("FAULT", fault).replace("SECONDS", str(seconds)))
    return str(path)


@pytest.mark.parametrize(("fault", "cause"), [("os._exit(9)", "the prover crashed"), ("1 / 0", "ZeroDivisionError")])
def test_a_failing_prover_costs_one_step_and_gives_status_4_whatever_else_happened(stepcheck, tmp_path, fault, cause):
    status, out, err = stepcheck("verify", planted(tmp_path, fault), "missing.tex")
    assert status == 4
    assert "mine.py:12: error: 2 > 0" in out
    assert cause in out
    assert out.splitlines()[-1] == "3 steps: 1 refuted, 1 error, 1 proved"
    assert err.startswith("missing.tex: ")


@pytest.mark.parametrize("command", ["latex", "report"])
def test_a_step_that_ended_in_error_is_printed_as_one(stepcheck, tmp_path, command):
    assert stepcheck(command, planted(tmp_path, "1 / 0"), "-o", tmp_path / "out").status == 4
    assert "ZeroDivisionError" in Path(tmp_path / "out").read_text()


def test_a_prover_that_hangs_leaves_its_step_open(tmp_path):
    with Run(grace=2) as run:
        found = run.subjects([planted(tmp_path, "time.sleep(600)", seconds=1)], [])
        ((verdicts, text),) = run.each(partial(verify, Style("text")), found)
    assert verdicts[1] == "open"
    assert "past its time" in text


def test_outcomes_keep_the_order_of_the_tasks(pool):
    assert list(pool.outcomes([partial(abs, -number) for number in range(5)], jobs=2)) == [0, 1, 2, 3, 4]


def test_jobs_are_processes_of_their_own(pool):
    assert len({*pool.outcomes([os.getpid] * 4, jobs=2)} - {os.getpid()}) == 2


def test_a_task_that_fails_outside_a_step_does_not_stop_the_others(pool):
    tasks = [partial(os._exit, 9), partial(divmod, 1, 0), partial(read_term, "("), partial(abs, 7)]
    assert [type(outcome) for outcome in pool.outcomes(tasks)] == [Crash, Crash, InputError, int]
