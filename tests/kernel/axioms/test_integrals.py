"""The master integrals and series, and the Gaussian vector, against numerical integration."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proofs
from symbolic.kernel import AXIOMS
from symbolic.prover.integrals.masters import MASTERS
from symbolic.terms import ops, vectors
from symbolic.terms.logic import And, conjuncts, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Call, Num, Var, substitute, subterms
from symbolic.theories.divergences.quadrature import compiled

POSITIVE = st.sampled_from([Fraction(1, 2), Fraction(3, 4), Fraction(1), Fraction(5, 3), Fraction(3)])


def instance(axiom, data):
    def value(variable):
        signed = variable.name in "tc"
        return st.integers(0, 6) if variable.sort is INT else st.builds(lambda v: v - 2 * signed, POSITIVE)

    values = {variable: Num(data.draw(value(variable))) for variable in axiom.variables}
    assert compiled(substitute(And(*axiom.guards, ops.LT(0, 1)), values))(None)
    return substitute(axiom.conclusion, values), values


@pytest.mark.parametrize("master", MASTERS, ids=lambda master: master.name)
@settings(max_examples=4, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_a_master_has_the_value_that_quadrature_finds(master, data):
    conclusion, values = instance(AXIOMS[master.name], data)
    equation = next(p for p in subterms(conclusion) if is_app(p, ops.EQ) and is_app(p.args[0], ops.INTEGRAL))
    base, integrand = equation.args[0].args
    function, cuts = compiled(integrand.body), {0, 1, float(values.get(Var("c"), Num(0)).value)}
    if base == ops.COUNTING():
        estimate = sum(function(mpmath.mpf(k)) for k in range(-2, 80))
    else:
        estimate = mpmath.quad(function, [-mpmath.inf, *sorted(cuts), mpmath.inf])
    assert float(compiled(equation.args[1])(None)) == pytest.approx(float(estimate), rel=1e-6)


@pytest.mark.parametrize("name", ["gamma_recurrence", "gamma_values", "erf_odd"])
@settings(max_examples=5, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_the_special_functions_obey_their_laws(name, data):
    for part in conjuncts(instance(AXIOMS[name], data)[0]):
        left, right = (float(compiled(side)(None)) for side in part.args)
        assert left == pytest.approx(right) if part.op is ops.EQ else left > right


MODEL = {
    "n": 2,
    "a": np.array([0.5, -1.0]),
    "b": np.array([0.0, 0.25]),
    "S": np.array([[1.0, 0.5], [0.5, 2.0]]),
    "T": np.array([[1.5, -0.75], [-0.75, 1.0]]),
}
STEP = 0.1
GRID = np.meshgrid(*[np.arange(-14, 14, STEP)] * 2)
FUNCTIONS = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide, "pow": np.power}
FUNCTIONS |= {"neg": np.negative, "exp": np.exp, "log": np.log, "sqrt": np.sqrt, "pi": lambda: np.pi}


def on_grid(term):
    def matrix(function):
        return np.array([[on_grid(function(i, j)) for j in (1, 2)] for i in (1, 2)])

    match term:
        case Num(value):
            return float(value)
        case Var(name):
            return MODEL[name]
        case Call(callee, index):
            return on_grid(callee)[int(on_grid(index)) - 1]
        case App(ops.SUM, (low, high, summand)):
            return sum(on_grid(summand(k)) for k in range(int(on_grid(low)), int(on_grid(high)) + 1))
        case App(ops.COORDINATE, (_, index)):
            return GRID[int(on_grid(index)) - 1]
        case App(ops.DETERMINANT, (_, function)):
            return np.linalg.det(matrix(function))
        case App(ops.INVERSE, (_, function, i, j)):
            return np.linalg.inv(matrix(function))[int(on_grid(i)) - 1, int(on_grid(j)) - 1]
    return FUNCTIONS[term.op.name](*map(on_grid, term.args))


def test_the_gaussian_vector_has_its_mass_its_moments_and_its_divergence_in_the_plane():
    divergence, formula = proofs.LIBRARY["gaussian_kl_full"].lemma.conclusion.args
    p, q = (on_grid(vectors.gaussian_density(*law.args)) * STEP**2 for law in divergence.args)
    assert p.sum() == pytest.approx(1)
    assert [(p * x).sum() for x in GRID] == pytest.approx(MODEL["a"])
    moments = np.array([[(p * x * y).sum() for x in GRID] for y in GRID])
    assert moments == pytest.approx(MODEL["S"] + np.outer(MODEL["a"], MODEL["a"]), abs=1e-9)
    assert (p * np.log(p / q)).sum() == pytest.approx(on_grid(formula))
