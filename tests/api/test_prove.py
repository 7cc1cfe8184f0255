import json

import pytest
import sympy

import proofs
import symbolic


def step(claim, given=()):
    (only,) = json.loads(json.dumps(symbolic.prove(claim, given).to_dict()))["steps"]
    return only


def test_a_chain_is_one_step():
    assert step("0 <= x**2 <= x", ["0 <= x <= 1"])["verdict"] == "proved"
    assert step("0 <= x <= x**2", ["0 <= x <= 1"])["verdict"] == "refuted"


def test_names_are_real_unless_declared_integers():
    assert step("K >= 2", ["K > 1"])["verdict"] == "refuted"
    declared = step("K >= 2", ["K > 1", "integer(K)"])
    assert (declared["verdict"], declared["given"]) == ("proved", ["integer(K)", "K > 1"])


def test_one_hypothesis_needs_no_list():
    assert step("x/x == 1", "x > 0")["verdict"] == "proved"


def test_sympy_expressions_bring_their_assumptions():
    x = sympy.Symbol("x", positive=True)
    assert step(sympy.log(x) <= x - 1)["verdict"] == "proved"


def test_latex_and_plain_syntax_share_their_variables():
    assert step(r"$\frac{\Delta}{K} \le \Delta/2$", ["integer(K)", "K > 1", r"$\Delta > 0$"])["verdict"] == "proved"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("x + 1",), "claims nothing"),
        (("x > 0", ["x"]), "says nothing"),
        (("x > 0", ["x > 1", "x < 0"]), "contradict"),
        (("x > 0", [], 0), "timeout"),
        (("x > 0", [], float("nan")), "timeout"),
        ((True,), "sympy.Eq"),
        ((None,), "NoneType"),
        (("not lesssim(x, 1)",), "whole claim"),
        (("x > 0", ["x <~ 1"]), "hides a constant"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(symbolic.InputError, match=cause):
        symbolic.prove(*arguments)


def test_terms_steps_and_theorems_display_as_mathematics():
    (only,) = symbolic.prove("x**2 >= 0").steps
    assert r"x^{2} \ge 0" in only.statement._repr_latex_()
    assert r"\text{proved}" in only._repr_latex_()
    assert r"D(P \,\|\, Q) \ge 0" in proofs.LIBRARY["gibbs"]._repr_latex_()


def test_a_result_shows_itself():
    result = symbolic.prove("x**2 >= 0")
    assert repr(result).startswith("proved: x**2 >= 0")
    assert "<msup>" in result._repr_html_()
    assert r"x^{2} \ge 0" in result.to_latex()
