"""Short documents whose words mislead. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

TRAPS = [json.loads(line) for line in Path(__file__).with_name("traps.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["id"])
def test_no_verdict_is_firm_and_wrong(check, trap):
    steps = check(trap["text"], "notes" + trap["suffix"]).steps
    found = {step.verdict for step in steps if step.place.line == trap["line"]}
    if trap["truth"] == "false":
        assert found - {"proved"}
    else:
        assert found.isdisjoint({"refuted", "undefined"})
