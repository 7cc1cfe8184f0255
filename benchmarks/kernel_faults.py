"""Plant faults in a scratch copy of the kernel, one at a time, and see whether its tests fail.

    python benchmarks/kernel_faults.py [WORD]

Prints a Markdown table, and exits 1 if a fault goes unnoticed. WORD picks the faults whose description has it.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# What the fault is, its file under symbolic/kernel, the text that is there, and the text that replaces it.
FAULTS = [
    ("`exp_log` loses its guard", "axioms/reals.py", "[x], [x > 0], Eq(exp(log(x)), x)", "[x], [], Eq(exp(log(x)), x)"),
    ("`exp_tangent` is strict at 0", "axioms/reals.py", "[x], [Ne(x, 0)]", "[x], []"),
    (
        "`sum_constant` ignores reversed ranges",
        "axioms/sums.py",
        "If(a <= b + 1, (b - a + 1) * c, 0)",
        "(b - a + 1) * c",
    ),
    ("`sum_shift` has a flipped sign", "axioms/sums.py", "f(i - m)", "f(i + m)"),
    ("`integral_linear` loses integrability", "axioms/measures.py", "[mu.integrable(f), mu.integrable(g)]", "[]"),
    ("A zero integral vanishes everywhere", "axioms/measures.py", "mu.almost_surely(Eq(f, 0))", "ForAll(w, Eq(f, 0))"),
    ("`density_ratio` is upside down", "axioms/measures.py", "Eq(dP_dQ(P, Q), p / q)", "Eq(dP_dQ(P, Q), q / p)"),
    ("The past of a round holds that round", "axioms/bandits.py", "[1 <= t, t < s]", "[1 <= t, t <= s]"),
    ("`history_density` forgets the policy", "axioms/bandits.py", "chance(A) * densities(A, X)", "densities(A, X)"),
    (
        "The Gaussian integral has a wrong constant",
        "axioms/integrals.py",
        "exp(t**2 / (4 * r))),",
        "exp(t**2 / (2 * r))),",
    ),
    ("A logarithm is defined at 0", "definedness.py", "return [x > 0]", "return [x >= 0]"),
    (
        "An integral needs no integrability",
        "definedness.py",
        "return [ops.INTEGRABLE(measure, integrand)]",
        "return []",
    ),
    (
        "`or` guards its second part as `and` does",
        "definedness.py",
        "Not(first) if term.op is ops.OR else first",
        "first",
    ),
    (
        "A hypothesis grants sufficient conditions",
        "definedness.py",
        "(term, _Kind.NECESSARY)",
        "(term, _Kind.SUFFICIENT)",
    ),
    ("`or` grants the conditions of its first part", "meanings.py", " if condition in granted(second)[:-1]]", "]"),
    (
        "`exists` grants its conditions everywhere",
        "meanings.py",
        "[*outer, ops",
        "[*for_every(variable, granted(body)[:-1]), ops",
    ),
    ("`arithmetic` reads lazy facts twice", "arithmetic.py", "facts, watch = tuple(facts), tuple(watch)", "pass"),
    (
        "`congruence` forgets its equations",
        "rules.py",
        "for equation in equations if equation is not None]",
        "for equation in ()]",
    ),
    ("`generalise` ignores the hypotheses", "rules.py", "if any(variable in hypothesis.free for", "if any(False for"),
    ("`choose` lets its witness escape", "rules.py", "(*left, binder, conclusion)", "(*left, binder)"),
    ("`specialise` takes any function", "rules.py", "    require_measurable(value)\n", ""),
    ("Z3 is told that a floor is strictly below", "smt.py", "(and (<= {value} {x})", "(and (< {value} {x})"),
    ("Z3 is told that every reciprocal exists", "smt.py", "(or (= {x} 0.0) (and", "(or false (and"),
    (
        "`identity` cancels what may be 0",
        "identity.py",
        "return term in self.nonzero or",
        "return not isinstance(term, Num) or",
    ),
    ("An enclosure subtracts the wrong ends", "enclosure.py", "_hull(a - d, b - c)", "_hull(a - c, b - d)"),
    ("The derivative of a quotient has a flipped sign", "calculus.py", "-(u / v / v)", "u / v / v"),
    ("A logarithm is differentiable at 0", "calculus.py", "return 1 / u, [u > 0]", "return 1 / u, [u >= 0]"),
]


def first_failure(copy: Path, tests: str = "") -> str | None:
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=no", "-p", "no:cacheprovider", f"tests/kernel/{tests}"]
    environment = os.environ | {"PYTHONPATH": str(copy), "PYTHONDONTWRITEBYTECODE": "1", "COLUMNS": "300"}
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    failed = re.search(r"^FAILED \S*::(\w+(\[.*?\])?)", done.stdout, re.MULTILINE)
    if done.returncode and not failed:
        raise SystemExit(f"the tests could not run:\n{done.stdout}")
    return failed and failed[1]


def main() -> int:
    faults, missed = [fault for fault in FAULTS if " ".join(sys.argv[1:]) in fault[0]], 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in ("symbolic", "proofs", "tests"):
            shutil.copytree(ROOT / part, copy / part)
        shutil.copy(ROOT / "pyproject.toml", copy)
        if failure := first_failure(copy):
            raise SystemExit(f"{failure} fails with no fault planted")
        print("| Planted fault | First test that fails |\n|---|---|")
        for description, name, right, wrong in faults:
            file = copy / "symbolic" / "kernel" / name
            source = file.read_text(encoding="utf-8")
            if right not in source:
                raise SystemExit(f"{name} no longer has the text {right!r}")
            file.write_text(source.replace(right, wrong, 1), encoding="utf-8")
            likeliest = "axioms" if name.startswith("axioms/") else "rules" if name == "rules.py" else "random_terms"
            failure = first_failure(copy, f"test_{likeliest}.py") or first_failure(copy)
            file.write_text(source, encoding="utf-8")
            missed += failure is None
            print(f"| {description} | {f'`{failure}`' if failure else '**none**'} |", flush=True)
    print(f"\n{len(faults) - missed} of {len(faults)} faults fail the kernel's tests.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
