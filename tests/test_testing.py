import json
import subprocess
import sys
from pathlib import Path

import pytest

import symbolic
from symbolic import InputError, testing

PROOF = """
from symbolic.script import exp, log, theorem

@theorem()
def mine(s):
    x, y = s.reals("x y")
    s.given(x > 0)
    s.have(log(x) <= x - 1, "true")
    s.have(log(x) < x - 1, "false")
    s.have(log(x - 1) < x, "undefined")
    with s.suppose(exp(x) < 0):
        s.have(x < 0, "vacuous")
    s.assume(y >= x, "assumed")
    return s.have(y > 0, "follows")
"""


@pytest.fixture
def proof(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(PROOF)
    return path


def test_each_step_is_tested_with_no_code_of_its_own(stepcheck, proof):
    done = stepcheck("test", proof, "--json")
    steps = {step["label"]: step for step in json.loads(done.out)["steps"]}
    statuses = {"true": "passed", "false": "failed", "undefined": "failed", "vacuous": "untested", "follows": "passed"}
    assert done.status == 1
    assert {label: step["status"] for label, step in steps.items()} == statuses
    assert steps["false"]["witness"] == {"x": "1"}
    assert steps["true"]["cases"] > 50
    assert steps["vacuous"]["cases"] == 0


def test_an_untested_step_is_listed_but_is_no_failure(stepcheck, proof):
    proof.write_text(PROOF.replace("log(x) < x - 1", "x > -1").replace("log(x - 1)", "log(x)"))
    done = stepcheck("test", proof, "--profile", "smoke")
    assert done.status == 0
    assert "untested: (vacuous) x < 0\n    no case that meets its hypotheses was found" in done.out


def test_a_seed_fixes_the_models(proof):
    proof.write_text(PROOF.replace("log(x) < x - 1", "x + y < 9 + x * y / 7"))
    first, again, *others = ([o.to_dict() for o in testing.run(proof, seed=seed)] for seed in (1, 1, 2, 3))
    assert first == again
    assert any(other != first for other in others)


def test_an_unknown_profile_is_refused():
    with pytest.raises(InputError, match="smoke, quick, thorough"):
        testing.run("gibbs", profile="long")


def test_one_line_collects_a_proof_into_pytest(proof):
    (proof.parent / "test_mine.py").write_text(
        "from symbolic.testing import step_tests\ntest_steps = step_tests('mine.py', profile='smoke')\n"
    )
    root = Path(symbolic.__file__).parents[1]
    command = [sys.executable, "-m", "pytest", "-q", "-o", f"pythonpath={root}", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=proof.parent, capture_output=True, text=True, timeout=170)
    assert "2 failed, 2 passed, 1 skipped" in done.stdout
    assert "test_steps[mine-false]" in done.stdout


def test_the_errata_are_refuted_at_the_points_that_the_docs_give():
    steps = symbolic.verify("errata").to_dict()["steps"]
    assert [(step["label"], step["verdict"]) for step in steps] == [
        ("14", "refuted"),
        ("12", "refuted"),
        ("", "refuted"),
    ]
    strict, one_arm, one_round = (step["witness"] for step in steps)
    assert (strict["K"], strict["T"], strict["policy"]) == ("2", "1", "always arm 2")
    assert (one_arm["K"], one_round["T"]) == ("1", "1")
