import json
import re
from pathlib import Path

import pytest
import sympy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import symbolic
from benchmarks.kl import check, is_derived, is_right, member, rows, table_lines
from symbolic import InputError, kernel
from symbolic.api.inputs import read_problem
from symbolic.theories.divergences.quadrature import divergence
from symbolic.theories.families.constants import FAMILIES

# One typed density for each way of integrating. `python -m benchmarks.kl` checks them all, and every pair of families.
KINDS = """logistic_laplace semicircle_uniform power_power
loggamma_pareto invgauss_levy genpareto_exponential""".split()  # noqa: SIM905


@pytest.mark.parametrize("row", [row for row in rows("kl_typed.jsonl") if row["id"] in KINDS], ids=lambda r: r["id"])
def test_a_typed_density_agrees_with_quadrature(row):
    found = symbolic.kl(row["p"], row["q"], row["given"])
    assert is_derived(found)
    assert check(row["p"], row["q"], found, 1)


@settings(max_examples=6, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(FAMILIES)), st.sampled_from(["Normal", "Exponential", "Gamma", "Uniform", "Bernoulli"]))
def test_a_pair_of_families_agrees_with_quadrature(first, second):
    p, q = member(first, "1"), member(second, "2")
    found = symbolic.kl(p, q)
    assert is_derived(found)
    assert check(p, q, found, 2)


@pytest.mark.parametrize("family", ["Bernoulli", "Binomial", "Geometric"])
def test_a_discrete_family_agrees_with_summation_up_to_its_boundary(family):
    p, q = (member(family, suffix).replace("n2", "n1") for suffix in "12")
    assert set(check(p, q, symbolic.kl(p, q), 15)) == {"confirmed"}


@pytest.mark.parametrize(
    "row", [row for row in rows("kl.jsonl") if row["id"] in ("normal_laplace", "pareto_normal")], ids=lambda r: r["id"]
)
def test_every_step_is_one_that_the_kernel_accepts(row):
    found = symbolic.kl(row["p"], row["q"], row["given"])
    assert is_right(found.value, row)
    for step in found.steps:
        assert kernel.accepts(step.proof, step.statement, [hypothesis.term for hypothesis in step.given])
    assert any(step.algebra for step in found.steps)


@pytest.mark.parametrize(
    ("p", "q", "expected"),
    [
        ("Binomial(3, 1)", "Binomial(3, 1/2)", 3 * sympy.log(2)),
        ("Beta(1, 3/2)", "Uniform(0, 1)", sympy.log(sympy.Rational(3, 2)) - sympy.Rational(1, 3)),
        ("Bernoulli(1/2)", "Bernoulli(0)", sympy.oo),
        ("Bernoulli(1/2)", "Normal(0, 1)", sympy.oo),
        ("Uniform(0, 1)", "Poisson(1)", sympy.oo),
        ("Poisson(2)", "Binomial(5, 1/2)", sympy.oo),
        ("Cauchy(0, 1)", "Gumbel(0, 1)", sympy.oo),
        ("Density(1/(4*sqrt(abs(x))), (x, -1, 1))", "Uniform(-1, 1)", 1 - sympy.log(2)),
        ("Cauchy(0, s)", "Cauchy(0, s)", 0),
        ("Normal(0, s**2)", "Normal(m, s**2)", sympy.Symbol("m") ** 2 / (2 * sympy.Symbol("s") ** 2)),
    ],
)
def test_edges_and_supports(p, q, expected):
    found = symbolic.kl(p, q)
    assert (found.value, found.exit_status) == (expected, 0)


def test_large_whole_parameters_are_not_multiplied_out():
    p, q = "Beta(300, 400)", "Beta(2, 3)"
    found = symbolic.kl(p, q)
    assert is_derived(found)
    assert float(found.value) == pytest.approx(divergence(*read_problem([p, q]).terms))


def test_a_proof_can_use_the_divergence_of_any_family():
    claim = "KL(Poisson(a), Poisson(b)) <= (a - b)**2/b"
    assert symbolic.prove(claim, ["a > 0", "b > 0"], timeout=60).exit_status == 0


def test_the_value_is_in_the_symbols_that_were_given():
    a = sympy.Symbol("a", positive=True)
    assert symbolic.kl("Exponential(a)", "Exponential(1)", a > 2).value.free_symbols == {a}


def test_parameter_conditions_are_assumed_and_shown():
    (result,) = symbolic.kl("Binomial(n, p)", "Normal(0, v)").results
    assert {str(h.term) for h in result.hypotheses} == {"integer(n)", "n >= 0", "0 <= p", "p <= 1", "v > 0"}


def test_without_a_closed_form_the_mean_that_remains_is_shown_with_a_numerical_value():
    found = symbolic.kl("Normal(0, 1)", "Cauchy(1, 2)")
    assert (found.value, found.exit_status) == (None, 3)
    assert "E_" in str(found.steps[-1].statement)
    assert found.numerical == pytest.approx(0.76198720213)


@pytest.mark.parametrize(
    ("p", "hypotheses", "cause"),
    [
        ("Normal(0, -1)", [], "needs -1 > 0"),
        ("Normal(0, v)", ["v < 0"], "needs v > 0"),
        ("Normal(1/0, 1)", [], "needs 0 != 0"),
        ("Bernoulli(3/2)", [], "needs 3/2 <= 1"),
        ("Binomial(5/2, 1/2)", [], "integer"),
        ("Uniform(1, 1)", [], "needs 1 < 1"),
        ("Normal(m, 1)", ["m > 1", "m < 0"], "contradict"),
        ("x + 1", [], "not a distribution"),
        ("Density(x, (x, 0, 1))", [], "integrates to 1/2, not 1"),
        ("Density(c*x, (x, 0, 1))", ["c > 0"], "integrates to c/2, not 1"),
        ("Density(6*x - 2, (x, 0, 1))", [], "negative"),
        ("Density(1/x, (x, 0, 1))", [], "infinite integral"),
        ("Density(log(x - 2), (x, 0, 1))", [], "undefined somewhere"),
        ("Density(a*x**(a - 1), (x, 0, 1))", [], "not 1 where"),
        ("Density(1, (x, 1, 0))", [], "needs 1 < 0"),
    ],
)
def test_bad_input_names_its_cause(p, hypotheses, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        symbolic.kl(p, "Normal(0, 1)", hypotheses)


def test_the_command_prints_json_and_latex_that_compiles(stepcheck, pdflatex):
    status, out, _ = stepcheck("kl", "Poisson(a)", "Poisson(b)", "--json")
    assert (status, json.loads(out)) == (0, symbolic.kl("Poisson(a)", "Poisson(b)").to_dict())
    pdflatex(symbolic.kl("Density(a/x**(a + 1), (x, 1, oo))", "Exponential(r)", "a > 0").to_latex())


def test_the_table_in_the_docs_is_what_the_tool_prints():
    assert "\n".join(table_lines()) in (Path(__file__).parents[2] / "docs" / "kl.md").read_text(encoding="utf-8")
