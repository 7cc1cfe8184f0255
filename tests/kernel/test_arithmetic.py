import pytest
import z3

import symbolic

THEIRS = {"timeout": "1234", "rlimit": "7", "ctrl_c": "true", "pp.decimal": "false", "smt.arith.nl.grobner": "false"}


@pytest.mark.parametrize(
    "call",
    [
        lambda: symbolic.prove("exp(u) * (2 - u) <= 2 + u", ["u >= 0"], timeout=30),
        lambda: symbolic.prove("u**12 + v**12 >= 2 * u**6 * v**6"),
        lambda: symbolic.kl("Exponential(u)", "Exponential(7)"),
    ],
)
def test_the_callers_z3_options_neither_change_nor_decide_a_verdict(call):
    for name, value in THEIRS.items():
        z3.set_param(name, value)
    try:
        assert call().exit_status == 0
        assert {name: z3.get_param(name) for name in THEIRS} == THEIRS
    finally:
        z3.reset_params()
