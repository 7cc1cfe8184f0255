"""Compare the verdicts on every inequality, KL and document case with the recorded ones.

    python -m benchmarks.settled [--record] [--jobs N]

Exits 1 if a step that was settled is no longer, or is settled the other way, or if any step ends in `error`. Steps that
are newly settled are listed, and --record writes them into cases/settled.json.
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import symbolic

CASES = Path(__file__).parent / "cases"
RECORD = CASES / "settled.json"
SECONDS = 30  # far more than any recorded case needs, so that a busy machine changes nothing
SETTLED = ("proved", "refuted", "undefined", "conditional", "suspect", "assumed")

type Verdicts = dict[str, str]
"""By the name of a case, with the line and the position on it for a step of a document."""


def _rows(*names: str) -> list[dict]:
    return [json.loads(line) for name in names for line in (CASES / name).read_text(encoding="utf-8").splitlines()]


def cases() -> list[dict]:
    documents = sorted(path for path in (CASES / "documents").glob("*/*") if path.suffix != ".jsonl")
    return [
        *({"id": path.relative_to(CASES).as_posix()} for path in documents),
        *_rows("inequalities.jsonl", "inequalities_textbook.jsonl", "kl.jsonl", "kl_typed.jsonl"),
    ]


def verdicts_on(case: dict) -> Verdicts:
    if "claim" in case:
        return {case["id"]: symbolic.prove(case["claim"], case["given"], SECONDS).steps[0].verdict.value}
    if "p" in case:
        status = symbolic.kl(case["p"], case["q"], case["given"], SECONDS).exit_status
        return {f"kl/{case['id']}": {0: "proved", 4: "error"}.get(status, "open")}
    found: Verdicts = {}
    for step in symbolic.verify(CASES / case["id"]).steps:
        name = f"{case['id']}:{step.place.line}"
        while name in found:
            name += "+"
        found[name] = step.verdict.value
    return found


def losses(recorded: Verdicts, found: Verdicts) -> list[str]:
    """A conditional step that comes to be proved outright is no loss."""
    lost = [f"{name} ends in error" for name, verdict in found.items() if verdict == "error"]
    for name, before in recorded.items():
        now = found.get(name, "not found")
        if now != before and (before, now) != ("conditional", "proved"):
            lost.append(f"{name} was {before}, and is {now}")
    return lost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--jobs", type=int, metavar="N")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        found = {name: verdict for each in pool.map(verdicts_on, cases()) for name, verdict in each.items()}
    recorded = json.loads(RECORD.read_text(encoding="utf-8"))
    settled = {name: verdict for name, verdict in found.items() if verdict in SETTLED}
    lost = losses(recorded, found)
    for line in (*lost, *(f"{name} is newly {verdict}" for name, verdict in settled.items() if name not in recorded)):
        print(line)
    print(f"{len(settled)} of {len(found)} steps are settled. {len(recorded)} are recorded, and {len(lost)} lost.")
    if options.record:
        RECORD.write_text(json.dumps(settled, indent=0) + "\n", encoding="utf-8")
    return int(bool(lost))


if __name__ == "__main__":
    sys.exit(main())
