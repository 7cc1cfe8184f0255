"""Score `stepcheck verify` on documents whose steps are labelled, and time it on long ones.

    python benchmarks/documents.py [-v] [--only scores|lengths]

The documents in cases/documents are model-written and model-labelled. Prints two Markdown tables, and exits with
status 1 on any wrong verdict. With -v it lists the steps that were missed.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import symbolic

CASES = Path(__file__).parent / "cases" / "documents"
ALARMS = ("refuted", "undefined")
SECTIONS = [
    r"""Let $x > 0$. Then \begin{align*} \frac{@x}{1 + @x} &\le \log(1 + @x) \\ &\le @x \\ &\le \frac{@^2 + x^2}{2} \\
    &\le (@ + x)^2 \\ &= @^2 + 2 \cdot @ x + x^2. \end{align*}""",
    r"""Let $n \ge 1$ be an integer, and let $a_1, \dots, a_n$ be numbers in $[0, 1]$. Then \begin{align*}
    \sum_{i=1}^n (a_i + @)^2 &= \sum_{i=1}^n a_i^2 + 2 \cdot @ \sum_{i=1}^n a_i + @^2 n \\
    &\le (1 + 2 \cdot @) \sum_{i=1}^n a_i + @^2 n \\ &\le (1 + 2 \cdot @) n + @^2 n \\ &= (1 + @)^2 n \\
    &\le (1 + @)^2 n^2. \end{align*}""",
    r"""Let $X$ be a random variable with values in $[0, 1]$. Then \begin{align*} \mathbb{P}(X \ge 1/@)
    &\le \mathbb{E}[@X] \\ &= @\mathbb{E}[X] \\ &\le @\mathbb{E}[X + X^2] \\ &\le 2 \cdot @ \mathbb{E}[X] \\
    &\le 2 \cdot @. \end{align*}""",
    r"""Let $T \ge @$ and $\epsilon = \sqrt{@/T}$. Then \begin{align*} T \epsilon + \frac{@}{\epsilon}
    &= 2 \sqrt{@T} \\ &\le @ + T \\ &\le 2T \\ &\le T^2 \\ &\le T^2 e^{\epsilon}. \end{align*}""",
]
"""Each has five steps. `@` is a numeral that differs from section to section, so that no step repeats another."""


def score(folder: Path, verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    rows = [json.loads(line) for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
    for name in sorted({row["file"] for row in rows}):
        counts["documents"] += 1
        steps = symbolic.verify(folder / name).steps
        found = {step.place.line: step.verdict.value for step in steps}
        for row in (row for row in rows if row["file"] == name):
            verdict, is_slip = found.get(row["line"], "not found"), row["truth"] in ("false", "undefined")
            accepted, alarmed = verdict in ("proved", "assumed"), verdict in ALARMS
            is_right = alarmed or verdict == "suspect" if is_slip else accepted or verdict == "conditional"
            kind = "slips" if is_slip else "true"
            counts.update({kind: 1, f"right {kind}": is_right, "wrong": accepted if is_slip else alarmed})
            if verbose and not is_right:
                print(f"{folder.name}/{name}:{row['line']} is {row['truth']}, got {verdict}", file=sys.stderr)
    return counts


def scores(verbose: bool) -> int:
    print(
        "| Set | Documents | True steps settled | Slips caught | Wrong verdicts | CPU (s) |\n|---|---|---|---|---|---|"
    )
    wrong = 0
    for folder in sorted(CASES.iterdir()):
        start, counts = time.process_time(), score(folder, verbose)
        shares = " | ".join(f"{counts[f'right {kind}']}/{counts[kind]}" for kind in ("true", "slips"))
        seconds = time.process_time() - start
        print(f"| {folder.name} | {counts['documents']} | {shares} | {counts['wrong']} | {seconds:.1f} |")
        wrong += counts["wrong"]
    return wrong


def long_document(steps: int, first: int) -> str:
    numbers = range(first, first + steps // 5)
    return "\n".join(f"\\section{{}} {SECTIONS[n % len(SECTIONS)]}".replace("@", str(n)) for n in numbers)


def lengths() -> None:
    print("\n| Steps | Proved | Wall (s) | CPU (s) |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for steps, first in ((100, 2), (1000, 100)):
            path = Path(folder) / "long.tex"
            path.write_text(long_document(steps, first), encoding="utf-8")
            wall, cpu = time.perf_counter(), time.process_time()
            proved = sum(step.holds for step in symbolic.verify(path).steps)
            print(
                f"| {steps} | {proved} | {time.perf_counter() - wall:.1f} | {time.process_time() - cpu:.1f} |",
                flush=True,
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("--only", choices=("scores", "lengths"))
    options = parser.parse_args()
    wrong = 0 if options.only == "lengths" else scores(options.verbose)
    if options.only != "scores":
        lengths()
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
