"""Time every command from a cold start, and every Python entry point, on small inputs and on ten times those.

    python benchmarks/timing.py [--repeat N] [--only WORD]

Prints two Markdown tables. A time is the least of N runs. Each run of a command is a new process, and its multiple is
against `python -c "import sympy"` timed in the same way. Memory is that of the largest process.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
STEPS = 20


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    status: int


UNHINTED = """from symbolic.script import *

@theorem()
def two_instances(s):
    K, T = s.integers("K T")
    bandit = s.bandit(arms=K, horizon=T)
    nu, other, i = bandit.instance("nu"), bandit.instance("nu'"), bandit.arm_index("i")
    s.given(K >= 2, T >= 1, finite(KL(nu.arm[i], other.arm[i])))
    few = bandit.pulls[1] <= T / 2
    cost = Sum(i, nu.law.E(bandit.pulls[i]) * KL(nu.arm[i], other.arm[i]))
    s.have(Eq(KL(nu.law, other.law), cost))
    errors = s.calc(nu.law(few) + other.law(Not(few)))
    return errors.ge(exp(-KL(nu.law, other.law)) / 2).eq(exp(-cost) / 2)
"""


def squares(count: int) -> str:
    left = " + ".join(f"2*x{k}*y{k}" for k in range(count))
    return left + " <= " + " + ".join(f"x{k}**2 + y{k}**2" for k in range(count))


def mixture(count: int) -> str:
    """A density on (0, 1) with `count` terms."""
    return "Density((" + " + ".join(f"{k}*x**{k - 1}" for k in range(1, count + 1)) + f")/{count}, (x, 0, 1))"


def proof_file(steps: int) -> str:
    claims = ["log(1 + {k} * x) <= {k} * x", "sqrt({k} * x) <= ({k} + x) / 2", "x / (x + {k}) < 1", "exp(-x) <= {k}"]
    lines = [f"    s.have({claims[k % 4].format(k=k + 1)})" for k in range(steps - 1)]
    head = ["from symbolic.script import *", "@theorem()", "def bounds(s):", '    (x,) = s.reals("x")']
    return "\n".join([*head, "    s.given(x > 0)", *lines, "    return x + 1 > 1\n"])


def document(steps: int) -> str:
    chain = r"\begin{align*} \log(1 + N x) &\le N x \\ &\le \frac{N^2 + x^2}{2} \end{align*}"
    return "\n".join(["Let $x > 0$.", *(chain.replace("N", str(k + 2)) for k in range(steps // 2))]) + "\n"


def commands() -> list[tuple[str, list[str]]]:
    typed = [
        "--help",
        "list",
        "axioms",
        "axioms gibbs",
        "prove 'x**2 + 1 >= 2*x'",
        "prove 'log(x) <= x - 2' -g 'x > 0'",
        "prove 'kl(p, q) >= 2*(p - q)**2' -g '0 <= p <= 1' -g '0 < q < 1'",
        "kl 'Normal(m, v)' 'Normal(n, w)'",
        "kl 'Gamma(a, r)' 'Gamma(b, s)'",
        "verify gibbs",
        "verify lecture",
        "verify errata",
        "verify",
        "verify --jobs 1",
        "verify unhinted.py",
        *(f"verify steps{count}.{kind}" for kind in ("py", "tex") for count in (STEPS, 10 * STEPS)),
        "latex lecture",
        f"latex steps{10 * STEPS}.tex",
        "report lecture -o out.html",
        f"report steps{10 * STEPS}.tex -o out.html",
        "test gibbs",
        *(f"test steps{count}.py" for count in (STEPS, 10 * STEPS)),
        *(f"simulate --policy ucb --arms 5 --horizon 1000 --runs {runs}" for runs in (1000, 10_000)),
    ]
    generated = [(f"prove ({count} sums of squares)", ["prove", squares(count)]) for count in (3, 30)]
    return [(text, shlex.split(text)) for text in typed] + generated


def calls() -> list[tuple[str, str, str]]:
    """A name, a call that loads what the timed one needs, and the timed call."""
    prove, kl = "prove('log(y) <= y', ['y > 0'])", "kl('Exponential(1)', 'Exponential(2)')"
    return [
        *((f"prove, {count} sums of squares", prove, f"prove({squares(count)!r})") for count in (3, 30)),
        ("kl, two normals", kl, "kl('Normal(m, v)', 'Normal(n, w)')"),
        *((f"kl, a density of {count} terms", kl, f"kl({mixture(count)!r}, 'Beta(2, 1)')") for count in (1, 10)),
        ("verify, lecture", prove, "verify('lecture')"),
        *(
            (f"verify, {count} steps of .{kind}", prove, f"verify('steps{count}.{kind}')")
            for kind in ("py", "tex")
            for count in (STEPS, 10 * STEPS)
        ),
        *(
            (f"simulate, {runs} runs", "simulate(arms=2, horizon=9, runs=9)", f"simulate(arms=5, runs={runs})")
            for runs in (1000, 10_000)
        ),
    ]


def cold(arguments: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, process.returncode
    )


def warm(first: str, call: str) -> float:
    script = f"import symbolic, time; symbolic.{first}; t = time.process_time(); symbolic.{call}"
    output = subprocess.check_output([sys.executable, "-c", script + "; print(time.process_time() - t)"])
    return float(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3, metavar="N")
    parser.add_argument("--only", default="", metavar="WORD", help="time only the rows that have this word")
    options = parser.parse_args()
    os.environ["PYTHONPATH"] = str(ROOT)
    subprocess.run([sys.executable, "-m", "compileall", "-q", ROOT / "symbolic", ROOT / "proofs"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for count in (STEPS, 10 * STEPS):
            Path(f"steps{count}.py").write_text(proof_file(count))
            Path(f"steps{count}.tex").write_text(document(count))
        Path("unhinted.py").write_text(UNHINTED)
        unit = min(cold(["-c", "import sympy"]) for _ in range(7))
        print(f'`python -c "import sympy"` takes {unit.wall:.2f} s and {unit.megabytes:.0f} MB.\n')
        print("| stepcheck | Seconds | Multiple | CPU multiple | MB | Exit status |\n|---|--:|--:|--:|--:|--:|")
        for name, words in (row for row in commands() if options.only in row[0]):
            cost = min(cold(["-m", "symbolic", *words]) for _ in range(options.repeat))
            figures = (
                f"{cost.wall:.2f} | {cost.wall / unit.wall:.1f} | {cost.cpu / unit.cpu:.1f} | {cost.megabytes:.0f}"
            )
            print(f"| `{name}` | {figures} | {cost.status} |", flush=True)
        print("\n| Python, after one other call | CPU seconds |\n|---|--:|")
        for name, first, call in (row for row in calls() if options.only in row[0]):
            print(f"| {name} | {min(warm(first, call) for _ in range(options.repeat)):.3f} |", flush=True)


if __name__ == "__main__":
    main()
