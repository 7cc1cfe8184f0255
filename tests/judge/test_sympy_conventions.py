"""A claim means the same in SymPy and here, and the usual conventions hold."""

import json
from itertools import product

import pytest
import sympy
from sympy import Rational, Sum, binomial

import symbolic
from symbolic.models.evaluate import value
from symbolic.models.model import Model
from symbolic.plain import read_term
from symbolic.theories.standard import STANDARD

i, j, k, n = sympy.symbols("i j k n", integer=True)
x = sympy.Symbol("x", real=True)


def verdict(claim, *given):
    return symbolic.prove(claim, list(given), timeout=20).steps[0].verdict


@pytest.mark.parametrize(
    ("claim", "given", "expected"),
    [
        (Sum(1, (i, 1, n)) >= 0, [], "refuted"),
        (Sum(1, (i, 1, n)) >= 0, [n >= 0], "proved"),
        (Sum(i**2, (i, k, 3)) >= 0, [], "refuted"),
        (Sum(Sum(1, (j, 3, i)), (i, 1, n)) >= 0, [n >= 1], "refuted"),
        (sympy.Eq(Sum(i, (i, 1, n)), n * (n + 1) / 2), [], "proved"),
        (sympy.Product(2, (i, 1, n)) >= 1, [], "refuted"),
        (n >= 0, [sympy.Eq(Sum(1, (i, 1, n)), n)], "refuted"),
        (k <= n, [binomial(n, k) >= 0], "refuted"),
        (n >= 0, [binomial(n, k) > 0], "refuted"),
        (sympy.Or(sympy.log(x) < x, x <= 0), [], "proved"),
        (sympy.Or(1 / x > 0, -x >= 0), [], "proved"),
        (x >= 0, [sympy.factorial(x) > 0], "refuted"),
    ],
    ids=str,
)
def test_a_sympy_expression_has_sympys_meaning(claim, given, expected):
    assert verdict(claim, *given) == expected


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Sum(1, (i, 1, n)) >= 0", []),
        ("Sum(i, (i, 2, n)) == 0", ["n <= 1"]),
        ("Product(2, (i, 1, n)) == 1", ["n <= 0"]),
        ("root(n, 3)**3 == n", []),
    ],
)
def test_a_proved_step_is_true_in_sympy(claim, given):
    (step,) = symbolic.prove(claim, ["integer(n)", *given], timeout=20).steps
    assert step.verdict == "proved"
    assert all(step.to_sympy().subs(n, at).doit() == sympy.true for at in (-8, -1, 0))


def test_a_sum_that_cannot_be_reversed_goes_to_sympy_as_it_stands():
    (step,) = symbolic.prove("Sum(i, (i, 1, n)) <= n**2", ["integer(n)", "n >= 1"]).steps
    assert step.to_sympy().lhs == Sum(i, (i, 1, n))


def test_a_binomial_coefficient_has_the_value_that_sympy_gives_it():
    numbers = [*range(-3, 5), Rational(1, 2), Rational(-3, 2), Rational(5, 2)]
    for top, bottom in product(numbers, repeat=2):
        expected = binomial(top, bottom)
        if expected.is_finite:
            found = value(Model(STANDARD.meanings, None), read_term(f"binomial({top}, {bottom})"))
            assert float(found) == pytest.approx(float(expected)), (top, bottom)


@pytest.mark.parametrize(
    ("claim", "given", "expected"),
    [
        ("binomial(2, 3) == 0", [], "proved"),
        ("binomial(2, -1) == 0", [], "proved"),
        ("binomial(-2, 3) == -4", [], "proved"),
        ("binomial(n, k) == 0", ["integer(n)", "integer(k)", "0 <= n < k"], "proved"),
        ("binomial(2, 3) == 1", [], "refuted"),
        ("binomial(-1, 1/2) == 0", [], "undefined"),
        ("kl(0, 0) == 0", [], "proved"),
        ("kl(1, 1) == 0", [], "proved"),
        ("kl(p, p) == 0", ["0 <= p <= 1"], "proved"),
        ("kl(1/2, 0) > 0", [], "undefined"),
        ("q > 0", ["kl(p, q) <= 1"], "refuted"),
        (r"$\sqrt[3]{-8} = -2$", [], "proved"),
        (r"$\sqrt[3]{x^3} = x$", [], "proved"),
        (r"$\sqrt[5]{-32} = 2$", [], "refuted"),
        (r"$\sqrt[4]{-16} = -2$", [], "undefined"),
        (r"$\sqrt[3]{abc} \le (a + b + c)/3$", ["a > 0", "b > 0", "c > 0"], "proved"),
    ],
)
def test_the_usual_conventions_hold(claim, given, expected):
    assert verdict(claim, *given) == expected


@pytest.mark.parametrize(
    ("p", "q", "part"),
    [
        ("Beta(3000, 4000)", "Weibull(37/11, 2)", "polygamma(0, 3000)"),
        ("Gamma(2000, 3)", "Gamma(1500, 2)", "gamma(1500)"),
        ("Normal(10**3000, 1)", "Normal(0, 1)", "5" + "0" * 5999),
    ],
    ids=["beta", "gamma", "normal"],
)
def test_a_divergence_with_large_parameters_is_printed(p, q, part):
    found = symbolic.kl(p, q)
    assert part in json.loads(json.dumps(found.to_dict()))["value"]
    assert found.to_latex()
