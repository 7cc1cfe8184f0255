"""The simulator against a NumPy loop that plays one run at a time: `python benchmarks/simulation.py`.

Each figure is from a fresh process, start-up included, by the clock; the best of three. UCB, K = 10, T = 1000.
"""

import json
import os
import subprocess
import sys
import time

ARMS, HORIZON = 10, 1000
MEANS = [arm / (ARMS - 1) for arm in range(ARMS)]
LOOP_RUNS = 500

LOOP = f"""
import numpy as np

means, rng, regret = np.array({MEANS}), np.random.default_rng(0), 0.0
width = 4 * np.log({HORIZON})
for _ in range({LOOP_RUNS}):
    pulls, totals = np.zeros({ARMS}), np.zeros({ARMS})
    for t in range({HORIZON}):
        arm = t if t < {ARMS} else (totals / pulls + np.sqrt(width / pulls)).argmax()
        pulls[arm] += 1
        totals[arm] += rng.normal(means[arm])
    regret += pulls @ (means.max() - means)
print(regret / {LOOP_RUNS})
"""


def timed(arguments: list[str]) -> tuple[float, float, str]:
    """Seconds, peak megabytes and output of one Python process."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"python {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output


def main() -> None:
    print("| Program | Runs | Seconds | Pulls a second | Against the loop | Peak MB | Mean regret |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    command = f"-m symbolic simulate --json --policy ucb --horizon {HORIZON} --means {','.join(map(str, MEANS))} --runs"
    programs = [("NumPy loop", LOOP_RUNS, ["-c", LOOP])]
    programs += [("`stepcheck simulate`", runs, [*command.split(), str(runs)]) for runs in (40_000, 400_000)]
    rates = []
    for name, runs, arguments in programs:
        seconds, megabytes, output = min(timed(arguments) for _ in range(3))
        result = json.loads(output)
        regret = result if isinstance(result, float) else result["policies"][0]["instances"][0]["regret"]["mean"]
        rates.append(rate := runs * HORIZON / seconds)
        speed = f"{seconds:.2f} | {rate:,.0f} | {rate / rates[0]:.0f}x"
        print(f"| {name} | {runs:,} | {speed} | {megabytes:.0f} | {regret:.1f} |")


if __name__ == "__main__":
    main()
