"""The evaluator against values that are known, or that mpmath computes from the same term."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
import sympy
from flint import fmpq
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from symbolic import InputError
from symbolic.api.inputs import read_problem
from symbolic.budget import Budget
from symbolic.models.curves import sign
from symbolic.models.evaluate import value
from symbolic.models.failures import CannotTell, Undefined
from symbolic.models.model import Model
from symbolic.models.search import search
from symbolic.plain import read_term
from symbolic.terms import ops
from symbolic.terms.build import Ind
from symbolic.terms.defining import unfolded
from symbolic.terms.definitions import SERIES
from symbolic.terms.logic import Eq, If, Sum
from symbolic.terms.sorts import INT
from symbolic.terms.sympy_bridge import to_sympy
from symbolic.terms.tree import Num, Var, bind
from symbolic.theories.bandits.constants import Bandit
from symbolic.theories.bandits.histories import Policy
from symbolic.theories.divergences.constants import KL, finite
from symbolic.theories.families.constants import FAMILIES, Bernoulli, Normal
from symbolic.theories.standard import STANDARD


def worth(text):
    return value(Model(STANDARD.meanings, Random(0)), read_term(text))


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(2)**2 == 2",
        "not sqrt(2)**2 < 2",
        "sqrt(8) == 2*sqrt(2)",
        "log(6) == log(2) + log(3)",
        "exp(2*log(3) - 1) == 9/e",
        "1/(sqrt(2) - 1) == sqrt(2) + 1",
        "sqrt(log(3))**4 == log(9)**2/4",
        "floor(log(8)/log(2)) == 3 and ceil(log(8)/log(2)) == 3",
        "floor(exp(-exp(70))) == 0 and ceil(exp(-exp(70))) == 1",
        "gamma(5/2) == 3*sqrt(pi)/4",
        "log(1 + 10**-40) < 10**-40",
        "exp(pi*sqrt(163)) != 262537412640768744",
        "0**0 == 1 and (-2)**3 == -8 and kl(0, 1/2) == log(2)",
        "Sum(1, (t, 3, 1)) == 0 and Product(2, (t, 3, 1)) == 1",
        "1 > 2 implies log(0) > 0",
        "KL(Normal(1, 4), Normal(0, 1)) == 2 - log(2)",
        "KL(Exponential(1), Exponential(2)) == 1 - log(2)",
        "KL(Geometric(1/2), Geometric(1/4)) == log(4/3)",
        "KL(Uniform(0, 1), Laplace(0, 1)) == log(2) + 1/2",
    ],
)
def test_a_true_statement_is_found_true_exactly(text):
    assert worth(text) is True


@pytest.mark.parametrize(
    "text",
    [
        "1/(sqrt(2)**2 - 2)",
        "0*log(0)",
        "(-8)**(1/3)",
        "0**-1",
        "gamma(-1)",
        "kl(1/2, 1)",
        "Max(t, (t, 2, 1))",
        "Integral(1/x, (x, 0, 1))",
        "Integral(x, (x, -oo, oo))",
        "KL(Bernoulli(1/2), Bernoulli(0))",
        "KL(Bernoulli(1/2), Normal(0, 1))",
        "KL(Pareto(1, 1), Exponential(1))",
    ],
)
def test_a_term_outside_its_domain_has_no_value(text):
    with pytest.raises(Undefined):
        worth(text)


@pytest.mark.parametrize("text", ["sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)", "Integral((exp(x) - 1)/x, (x, 0, 1))"])
def test_what_is_beyond_it_is_neither_false_nor_undefined(text):
    with pytest.raises(CannotTell):
        worth(text)


@pytest.mark.parametrize(
    ("integrand", "points"),
    [
        ("x**3*exp(x - 2*x**2)", ["-oo", "oo"]),
        ("(x - 1)**4*exp(-x**2/3)", ["1/2", "3"]),
        ("x**2*exp(3*x)", ["-oo", "1"]),
        ("abs(x**2 - 2)*exp(-x)", ["0", "sqrt(2)", "oo"]),
        ("log(x)**2/sqrt(x)", ["0", "2"]),
        ("log(x)/x + 1/x**3", ["2", "5"]),
        ("1/x", ["-3", "-1"]),
        ("x**(3/2)*log(x)**2*exp(-2*x)", ["0", "oo"]),
        ("sqrt(x)*log(x)*exp(-3*x**2)", ["0", "oo"]),
        ("Ind(exp(2*x) >= 3)*exp(-x)", ["0", "log(3)/2", "oo"]),
        ("max(x**3, 8)", ["-1", "2", "3"]),
    ],
)
def test_a_closed_form_agrees_with_quadrature(integrand, points):
    at = value(Model(STANDARD.meanings, Random(0)), bind(Var("x"), read_term(integrand)))
    ends = [float(point.replace("oo", "60")) if "oo" in point else float(worth(point)) for point in points]
    pieces = sorted({*ends, *(n for n in (-8, -2, 0, 2, 8) if ends[0] < n < ends[-1])})
    estimate = mpmath.quad(lambda x: float(at(fmpq(*float(x).as_integer_ratio()))), pieces)
    assert float(worth(f"Integral({integrand}, (x, {points[0]}, {points[-1]}))")) == pytest.approx(estimate, rel=1e-6)


def test_series_have_their_sums_and_a_heavy_one_has_none():
    n, model = Var("n", INT), Model(STANDARD.meanings, Random(0))
    assert value(model, Eq(SERIES(1, bind(n, n**2 / 2**n)), 6))
    assert float(value(model, SERIES(2, bind(n, 1 / n**2)))) == pytest.approx(float(mpmath.zeta(2)) - 1)
    with pytest.raises(Undefined):
        value(model, SERIES(1, bind(n, 1 / n)))


@pytest.mark.parametrize("name", FAMILIES)
def test_the_density_of_a_family_has_total_mass_one(name):
    """The evaluator takes this on trust, so it is checked here by other means."""
    chosen = {"n": 5, "p": Fraction(1, 3), "lo": 1, "hi": 2, "scale": 2}
    family = FAMILIES[name]
    base, density = unfolded(family(*(chosen.get(p.name, Fraction(3, 2)) for p in family.definition.parameters))).args
    at = value(Model(STANDARD.meanings, Random(0)), density)
    if base == ops.COUNTING():
        mass = sum(float(at(n)) for n in range(-3, 90))
    else:
        mass = mpmath.quad(
            lambda x: float(at(fmpq(*float(x).as_integer_ratio()))), [-mpmath.inf, 0, 1, 2, mpmath.inf], maxdegree=4
        )
    assert mass == pytest.approx(1, rel=1e-4)


def test_a_policy_that_looks_at_a_reward_is_enumerated_exactly():
    """Pull arm 1, and again only if it paid more than 1/2."""
    bandit, half, s = Bandit(Num(2), Num(2)), Fraction(1, 2), Var("s", INT)
    policy = Policy(lambda _, time, past: {1 if time == 1 or sign(2 * past.reward(1) - 1) > 0 else 2: 1}, str)
    model = Model(STANDARD.meanings, Random(0), built={bandit.policy.key: lambda *_: policy})
    n, A, X = bandit.pulls, bandit.action, bandit.reward
    nu, alt = (bandit.instance("nu", lambda i, p=p: Bernoulli(If(Eq(i, 1), p, half))).law for p in (half, half / 2))
    assert [value(model, law.E(n[1])) for law in (nu, alt)] == [fmpq(3, 2), fmpq(5, 4)]
    assert value(model, nu.E(X[1], given=Eq(A[2], 1))) == 1
    assert value(model, nu.E(Sum((s, 1, 2), Ind(Eq(A[s], 1)) * X[s]) / n[1])) == fmpq(3, 8)
    centred, raised = (bandit.instance("nu", lambda i, m=m: Normal(If(Eq(i, 1), m, 0), 1)).law for m in (half, 2))
    assert value(model, Eq(centred.E(n[1]), 3 * half))
    assert value(model, Eq(KL(centred, raised), Fraction(27, 16)))
    assert not value(model, finite(KL(nu, centred)))


expressions = st.recursive(
    st.sampled_from(["x", "y", "1", "2", "(1/3)"]),
    lambda parts: (
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts)
        | st.builds("{}({})".format, st.sampled_from(["exp", "log", "sqrt", "abs"]), parts)
    ),
    max_leaves=4,
)


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(expressions, st.sampled_from(["<", "<=", "=="]), expressions, st.sampled_from(["x > 0", "x*y == 2", "x <= y"]))
def test_a_witness_is_confirmed_by_an_independent_evaluation(left, relation, right, hypothesis):
    try:
        problem = read_problem([f"{left} {relation} {right}"], [hypothesis, "y >= 1"])
    except InputError:  # a tower of exponentials
        reject()
    (claim,), hypotheses = problem.terms, [h.term for h in problem.hypotheses]
    found = search(claim, hypotheses, STANDARD.meanings, Budget()).counterexample
    if found is None or found.undefined is not None:
        return

    def holds(relation):
        gap = to_sympy(relation.args[0] - relation.args[1])
        gap = gap.subs({symbol: to_sympy(read_term(found.witness[symbol.name])) for symbol in gap.free_symbols})
        return to_sympy(relation).func(sympy.N(gap, 60, chop=1e-50), 0)

    assert all(map(holds, hypotheses))
    assert not holds(claim)
