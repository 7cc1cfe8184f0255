"""Every step of the library, in drawn models. `stepcheck test` does the same in many more."""

import pytest

import proofs
from symbolic import testing
from symbolic.script.properties import Status


@pytest.mark.parametrize("name", proofs.LIBRARY)
def test_no_step_fails_and_the_theorem_holds_in_an_instance_of_its_hypotheses(name):
    outline = proofs.LIBRARY[name].outline
    outcomes = testing.run(name, profile="smoke")
    assert [outcome.to_dict() for outcome in outcomes if outcome.status is Status.FAILED] == []
    conclusion = outcomes[outline.lines.index(outline.conclusion)]
    assert conclusion.status is Status.PASSED, conclusion.reason
