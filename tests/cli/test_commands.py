import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import symbolic
from symbolic.cli import checking

ROOT = Path(__file__).parents[2]
PROOF = '''from symbolic.script import *


@theorem("Lemma 1")
def mine(s):
    """A square and its neighbours."""
    (x,) = s.reals("x")
    s.given(x >= 0)
    s.have(x**2 >= x, "slip")
    return s.have(x**2 + 1 >= 2 * x, "fine")
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(PROOF)


def started(*arguments, **options):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **options.pop("env", {})}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *arguments], env=environment, **pipes, **options)


def test_a_failed_step_names_its_line_and_the_rest_is_still_checked(stepcheck):
    status, out, _ = stepcheck("verify", "mine.py")
    assert status == 1
    assert "mine.py:9: refuted: (slip) x**2 >= x" in out
    assert "2 steps: 1 refuted, 1 proved" in out.splitlines()[-1]


def test_json_is_what_python_returns(stepcheck):
    assert json.loads(stepcheck("verify", "mine.py", "--json").out) == symbolic.verify("mine.py").to_dict()
    assert json.loads(stepcheck("prove", "1/x > 0", "--json").out) == symbolic.prove("1/x > 0").to_dict()


def test_jobs_change_nothing_that_is_printed(stepcheck):
    Path("other.py").write_text(PROOF.replace("mine", "other"))
    assert stepcheck("verify", "mine.py", "other.py", "-j", 2) == stepcheck("verify", "mine.py", "other.py")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (PROOF.replace("x >= 0)", "x >= 0"), "bad.py:8: "),
        (PROOF.replace("x >= 0", "0 <= x <= 1"), "bad.py:8: a term is neither true nor false"),
        (PROOF.replace("2 * x", "0.5 * x"), "bad.py:10: 0.5 is not an exact number"),
        (PROOF.replace("x**2 >= x", "y >= x"), "bad.py:9: NameError"),
        ("import sys\nsys.exit(0)\n", "bad.py:2: SystemExit"),
        ("\0", "bad.py: "),
    ],
)
def test_an_error_in_a_proof_file_names_its_line(stepcheck, source, message):
    Path("bad.py").write_text(source)
    status, out, err = stepcheck("verify", "bad.py")
    assert (status, out) == (2, "")
    assert err.startswith(message)


def test_a_proof_file_may_have_a_byte_order_mark_and_crlf(stepcheck):
    clean = stepcheck("verify", "mine.py")
    Path("mine.py").write_bytes(PROOF.replace("\n", "\r\n").encode("utf-8-sig"))
    assert stepcheck("verify", "mine.py") == clean


def test_what_a_proof_file_prints_stays_out_of_json(stepcheck):
    Path("mine.py").write_text(PROOF + "print('hello')\n")
    assert len(json.loads(stepcheck("verify", "mine.py", "--json").out)["steps"]) == 2


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["prove", "-v**2 <= 0"], 0),
        (["prove", "x > 0", "--given", "-1 < x"], 1),
        (["prove", "log(x) <= x"], 1),
        (["prove", "x >"], 2),
        (["kl", r"$\mathcal{N}(\mu, 1)$", "Normal(0, 1)"], 0),
        (["kl", "Normal(0, -1)", "Normal(0, 1)"], 2),
        (["prove", "x > 0", "--json", "--latex"], 2),
        (["verify", "missing.py"], 2),
        (["verify", "."], 2),
        (["verify", "--jobs", "0"], 2),
        (["verify", "empty.py"], 3),
    ],
)
def test_exit_status(stepcheck, arguments, status):
    Path("empty.py").touch()
    assert stepcheck(*arguments).status == status


def test_a_misspelt_theorem_gets_a_suggestion(stepcheck):
    assert "did you mean gibbs?" in stepcheck("verify", "gibs").err


def test_list_states_a_false_theorem_without_judging_it(stepcheck):
    status, out, _ = stepcheck("list", "mine.py")
    assert status == 0
    assert "mine (Lemma 1)\n    A square and its neighbours.\n    given: x >= 0\n    then: x**2 + 1 >= 2*x" in out


def test_axioms_are_those_that_the_result_uses(stepcheck):
    Path("mine.py").write_text(PROOF.replace("x**2 >= x", "exp(x) > 0").replace("s.have(x**2 + 1", "s.assume(x**2 + 1"))
    out = stepcheck("axioms", "mine.py").out
    assert "exp_positive: " in out
    assert "assumed: (fine)" in out
    assert "sum_swap" not in out


def test_a_proof_file_finds_library_theorems_unasked():
    claim = 'P, Q = probability("P"), probability("Q")\n    s.given(finite(KL(P, Q)))\n    return KL(P, Q) > -1'
    Path("mine.py").write_text(f"from symbolic.script import *\n@theorem()\ndef mine(s):\n    {claim}\n")
    assert symbolic.verify("mine.py").exit_status == 0


def test_users_text_cannot_control_a_terminal(stepcheck):
    Path("mine.py").write_text(PROOF.replace('"slip"', r'"\x1b[2J"'))
    assert r"(\x1b[2J)" in stepcheck("verify", "mine.py").out


def test_colour_is_for_terminals_that_allow_it(stepcheck, monkeypatch):
    assert "\x1b" not in stepcheck("prove", "1 > 0").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert checking.wants_colour()
    monkeypatch.setenv("NO_COLOR", "1")
    assert not checking.wants_colour()


def test_help_imports_no_mathematics():
    out, imports = started("-X", "importtime", "-m", "symbolic", "--help").communicate()
    assert "verify" in out
    assert not {"sympy", "z3", "numpy", "flint", "rich", "hypothesis"} & set(imports.split())


def test_version(stepcheck):
    assert stepcheck("--version").out == f"stepcheck {symbolic.__version__}\n"


def test_the_shell_completes_names_in_the_library(stepcheck, monkeypatch):
    for name, value in {
        "_STEPCHECK_COMPLETE": "complete_bash",
        "COMP_WORDS": "stepcheck verify lec",
        "COMP_CWORD": "2",
    }.items():
        monkeypatch.setenv(name, value)
    assert stepcheck().out.split() == ["lecture"]


@pytest.mark.parametrize("command", ["axioms", "--help"])
def test_a_closed_pipe_ends_the_run_quietly(command):
    process = started("-m", "symbolic", command)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("prove '1 > 0' > /dev/full", 2, "error: cannot write to standard output: No space left on device\n"),
        ("verify mine.py --json > /dev/full", 2, "error: cannot write to standard output: No space left on device\n"),
        ("--help > /dev/full", 2, "error: cannot write to standard output: No space left on device\n"),
        ("prove '1 > 0' >&-", 2, "error: cannot write to standard output: it is closed\n"),
        ("prove '1 >' 2> /dev/full", 2, ""),
        ("prove --no-such-option 2> /dev/full", 2, ""),
        ("latex gibbs -o out.tex 2> /dev/full", 0, ""),
        ("prove '1 > 0' 2>&- <&-", 0, ""),
    ],
)
def test_an_output_that_cannot_be_written_is_no_verdict(command, status, message):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    line = f"'{sys.executable}' -m symbolic {command}"
    done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, message)


def test_a_module_beside_the_document_is_never_imported(stepcheck):
    for name in ("signal", "pickle", "multiprocessing", "fractions"):
        Path(f"{name}.py").write_text("open('imported', 'w')")
    Path("notes.tex").write_text(r"\[ 2 > 1 \]")
    assert stepcheck("verify", "notes.tex").status == 0
    assert not Path("imported").exists()


def test_ctrl_c_ends_the_run_and_its_workers():
    Path("slow.py").write_text(
        PROOF.replace("    (x,)", "    import os, time; print(os.getpid(), flush=True); time.sleep(600)\n    (x,)")
    )
    process = started(
        "-m", "symbolic", "verify", "slow.py", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    worker = int(process.stderr.readline())
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
