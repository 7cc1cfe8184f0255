import subprocess
import sys
from pathlib import Path

import pytest

from symbolic.plain import read_term
from symbolic.terms import limits

ROOT = Path(__file__).parents[2]
UNDER_A_CAP = """
import resource
import symbolic
from symbolic.terms import limits

resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for claim, given, cause in [
    ("x" * 10**7, [], "characters"),
    ("(" * 5000 + "x" + ")" * 5000 + " > 0", [], "nested"),
    ("-" * 5000 + "x > 0", [], "nested"),
    ("x**" * 5000 + "x > 0", [], "nested"),
    ("x+" * 5000 + "x > 0", [], "signs and calls"),
    ("9" * 5000 + " > 0", [], "digits"),
    ("1e999999999999 > 0", [], "digits"),
    ("9**9**9 > 0", [], "digits"),
    ("(1/2)**(10**9) > 0", [], "digits"),
    ("gamma(10**9) > 0", [], "digits"),
    ("x**(10**9) >= 0", [], "exponent"),
    ("((x**100 + 1)**100 + 1)**100 > 0", [], "exponent"),
    ("x > 0", ["x > 1"] * 10**6, "hypotheses"),
]:
    try:
        symbolic.prove(claim, given)
    except symbolic.InputError as error:
        assert cause in error.cause, (claim[:40], error)
    else:
        raise AssertionError(claim[:40])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")
def test_input_past_a_limit_is_refused_under_a_cap_on_time_and_memory():
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "text",
    [f"x**{limits.MAX_EXPONENT}", "10**300", "2**-1000", "x**(1/100000)", "x**1.0001", "x**(2/3)**2", "2**log(1000)"],
)
def test_input_within_the_limits_is_read(text):
    assert read_term(str(read_term(text))) == read_term(text)


def test_the_docs_state_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        assert not name.startswith("MAX_") or f"| `{name}` | {value:,} |" in page
