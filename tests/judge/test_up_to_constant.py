import pytest

import symbolic


def step(claim, *given):
    return symbolic.prove(claim, given=given, timeout=60).steps[0]


def test_a_claim_up_to_a_constant_is_proved_with_a_numeral():
    found = step("lesssim(log(1 + 5*x), log(1 + x))", "x >= 0")
    assert (found.verdict.value, str(found.statement)) == ("proved", "log(1 + 5*x) <= 8*log(1 + x)")


@pytest.mark.parametrize(("given", "verdict"), [("T >= 1", "refuted"), ("T > 1", "open")])
def test_a_witness_refutes_only_by_failing_for_every_constant(given, verdict):
    assert step("lesssim(1, T - 1)", given).verdict.value == verdict
