import pytest

import proofs
from symbolic import kernel
from symbolic.language.outline import Line


@pytest.mark.parametrize("name", proofs.LIBRARY)
def test_every_step_is_proved_on_the_axioms_alone(name):
    for step in proofs.LIBRARY[name].result.steps:
        assert (step.verdict, step.rests_on) == ("proved", ()), f"line {step.place.line}: {step.reason}"
        assert kernel.accepts(step.proof, step.statement, [hypothesis.term for hypothesis in step.given])


def lecture_lines() -> dict[str, Line]:
    outlines = (proofs.LIBRARY[name].outline for name in proofs.GROUPS["lecture"])
    return {line.place.label: line for outline in outlines for line in outline.lines}


def test_each_numbered_equation_is_a_step():
    assert set(lecture_lines()) >= {str(number) for number in range(1, 15)}


def test_routine_steps_have_no_hint():
    lines = lecture_lines()
    assert [label for label in ("7", "8", "9", "10", "11", "13", "14") if lines[label].reasons] == []


def test_theorem_4_assumes_only_the_range_of_arms_and_rounds():
    assert list(map(str, proofs.LIBRARY["minimax_lower_bound"].lemma.hypotheses)) == ["K >= 2", "T >= K - 1"]


def test_every_step_converts_to_sympy():
    steps = [step for name in proofs.GROUPS["lecture"] for step in proofs.LIBRARY[name].result.steps]
    numbered = {step.place.label: step.to_sympy() for step in steps}
    assert all(numbered[label].is_Relational for label in ("6", "7", "8", "9", "10", "11", "13", "14"))
