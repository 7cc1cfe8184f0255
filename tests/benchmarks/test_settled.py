"""A seeded sample of the cases keeps its recorded verdicts. `python -m benchmarks.settled` runs them all."""

import json
from random import Random

import pytest

from benchmarks import settled

RECORDED = json.loads(settled.RECORD.read_text(encoding="utf-8"))
SAMPLED = {"documents": 6, "inequalities": 200, "divergences": 30}


def kind_of(case):
    return "inequalities" if "claim" in case else "divergences" if "p" in case else "documents"


def recorded_for(case):
    name = f"kl/{case['id']}" if "p" in case else case["id"]
    return {step: verdict for step, verdict in RECORDED.items() if step.partition(":")[0] == name}


def sample(kind):
    cases = [case for case in settled.cases() if kind_of(case) == kind and recorded_for(case)]
    return Random(0).sample(cases, SAMPLED[kind])


@pytest.mark.parametrize("case", [case for kind in SAMPLED for case in sample(kind)], ids=lambda case: case["id"])
def test_what_was_settled_still_is(case):
    assert settled.losses(recorded_for(case), settled.verdicts_on(case)) == []


def test_each_kind_of_loss_is_noticed():
    recorded = {"a": "proved", "b": "refuted", "c": "proved", "d": "conditional"}
    assert settled.losses(recorded, {"a": "open", "b": "proved", "d": "proved", "e": "error", "f": "proved"}) == [
        "e ends in error",
        "a was proved, and is open",
        "b was refuted, and is proved",
        "c was proved, and is not found",
    ]
