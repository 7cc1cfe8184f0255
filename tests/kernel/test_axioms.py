"""Every axiom holds in drawn models of the total logic, and none has a guard that it could do without."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from flint import fmpq

from symbolic.budget import Budget
from symbolic.kernel import AXIOMS
from symbolic.models.evaluate import value
from symbolic.models.model import Model
from symbolic.models.pool import Effort
from symbolic.models.problems import Problem
from symbolic.models.recipes import SLOPE
from symbolic.models.search import Search
from symbolic.terms import ops
from symbolic.terms.build import exp, log, outcome, reals
from symbolic.terms.defining import on_space as moved
from symbolic.terms.logic import TRUE, If, conjuncts
from symbolic.terms.sorts import OUTCOME, REAL, function
from symbolic.terms.tree import Var, as_term, bind, substitute
from symbolic.theories.standard import STANDARD

u, k, m = reals("u k m")
w, g, heavy = outcome(), Var("g", function(OUTCOME, REAL)), Var("h", function(OUTCOME, REAL))

# Values at which to test the axioms whose guards chance would not meet.
INSTANCES = {
    "substitution": [
        {
            "g": bind(u, 1 - 2 * u),
            "g'": bind(u, -2),
            "h": bind(u, (1 - u) / 2),
            "A": bind(u, u > k),
            "B": bind(u, u < 1 - 2 * k),
            "f": bind(u, u * exp(m * u)),
        },
        {
            "g": bind(u, exp(u)),
            "g'": bind(u, exp(u)),
            "h": bind(u, log(u)),
            "A": bind(u, TRUE),
            "B": bind(u, u > 0),
            "f": bind(u, If(u > 1, u**m, 0)),
        },
    ],
    "laplace_derivative": [
        {"c": SLOPE(Var("M", function(REAL, REAL)), Var("t")), "a": -1, "b": 2},
    ],
}

# The evaluator has no closed form for these, so they are checked by quadrature.
BY_QUADRATURE = {
    "beta_integral": [{"a": Fraction(3, 2), "b": Fraction(7, 3)}],
    "two_sided_integral": [{"a": 1, "b": 1}, {"a": Fraction(1, 3), "b": 5}],
    "exponential_series": [{"t": 0}, {"t": Fraction(-3, 2)}, {"t": 2}],
}

# Values at which a guard is needed, where chance would not find them.
NEEDED_AT = {
    ("fundamental_theorem", 1): {"g": bind(u, If(u > 0, 1, 0)), "a": 0},
    ("mean_value", 1): {"f": bind(u, If(u > 0, 1, 0)), "a": 0},
    ("tower", 0): {"u": bind(u, If(u > 0, 1, 0)), "f": bind(w, If(g(w) > 0, 1, heavy(w)))},
}

# Guards that no model of the evaluator shows to be needed.
BEYOND_SMALL_MODELS = {
    ("tower", 1): "the factor must be unbounded, and the evaluator conditions only on finitely many values",
    ("fundamental_theorem", 3): "a derivative that is not integrable oscillates, like that of x^2 sin(1/x^2)",
    ("product_density", 0): "a product of fewer than no laws is the empty one here, but the logic leaves it open",
    ("gaussian_vector_integral", 0): "in fewer than no dimensions the law is junk that the evaluator cannot compare",
    ("past_keeps_rounds", 0): "rounds before the first are blank in every model here, but the logic leaves them open",
    ("action_law", 3): "it takes a function of past rewards that is not integrable, and drawn ones are bounded",
    ("reward_law_integrable", 1): "there is no round 0 to pull an arm in, and its blank reward is integrable here",
    (
        "reward_law_integrable",
        4,
    ): "it takes a function of past rewards that is not integrable, and drawn ones are bounded",
}


def at(values, axiom, terms):
    chosen = {variable: as_term(values[variable.name]) for variable in axiom.variables if variable.name in values}
    return [substitute(term, chosen) for term in terms]


def findings(conclusion, *guards, effort):
    return Search(Problem(conclusion, guards, STANDARD.meanings, junk=True), Random(0), Budget()).run(effort)


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_holds_in_drawn_models(name):
    axiom, held = AXIOMS[name], 0
    for values in [{}, *INSTANCES.get(name, ())]:
        found = findings(*at(values, axiom, [axiom.conclusion, *axiom.guards]), effort=Effort(120, 12_000, 15_000, 1))
        assert found.counterexample is None
        assert found.held or not values
        held += found.held
    assert held or name in BY_QUADRATURE


@pytest.mark.parametrize("name", [n for n, a in AXIOMS.items() if moved(a.statement, REAL) != a.statement])
def test_an_axiom_about_any_space_holds_on_the_real_line(name):
    parts = [moved(part, REAL) for part in (AXIOMS[name].conclusion, *AXIOMS[name].guards)]
    assert findings(*parts, effort=Effort(80, 5000, 15_000, 1)).counterexample is None


@pytest.mark.parametrize(("name", "values"), [(n, values) for n, cases in BY_QUADRATURE.items() for values in cases])
def test_a_master_integral_agrees_with_quadrature(name, values):
    (statement,) = at(values, AXIOMS[name], [AXIOMS[name].conclusion])
    *_, equation = conjuncts(statement)
    integral, closed_form = (equation.args[1] if equation.op is ops.IMPLIES else equation).args
    model = Model(STANDARD.meanings, Random(0))
    integrand = value(model, integral.args[1])
    if integral.args[0] == ops.COUNTING():
        estimate = sum(float(integrand(n)) for n in range(-5, 80))
    else:
        estimate = mpmath.quad(lambda x: float(integrand(fmpq(*float(x).as_integer_ratio()))), [-1, 0, 1, 10, 200])
    assert estimate == pytest.approx(float(value(model, closed_form)), rel=1e-9)


GUARDS = [(name, position) for name, axiom in AXIOMS.items() for position in range(len(axiom.guards))]


@pytest.mark.parametrize(("name", "position"), [guard for guard in GUARDS if guard not in BEYOND_SMALL_MODELS])
def test_an_axiom_fails_without_any_one_of_its_guards(name, position):
    axiom = AXIOMS[name]
    others = [guard for place, guard in enumerate(axiom.guards) if place != position]
    parts = at(NEEDED_AT.get((name, position), {}), axiom, [axiom.conclusion, *others])
    assert findings(*parts, effort=Effort(2000, 100_000, 15_000, 1)).counterexample is not None


def test_the_tables_above_name_only_what_exists():
    assert {*NEEDED_AT, *BEYOND_SMALL_MODELS} <= set(GUARDS)
    assert {*INSTANCES, *BY_QUADRATURE} <= set(AXIOMS)
