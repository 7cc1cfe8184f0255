import pytest

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.plain import read_term
from symbolic.prover.integrals import closed_form, density
from symbolic.prover.real.known import Known
from symbolic.prover.real.normal import Normaliser
from symbolic.terms import ops
from symbolic.terms.build import Abs, Ind, counting, exp, lebesgue, log, outcome, probability, reals
from symbolic.terms.logic import And, Eq, If, Not, between, conjuncts
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import Var
from symbolic.theories.divergences.constants import DIVERGENCE, KL, finite
from symbolic.theories.divergences.from_densities import conclusion
from symbolic.theories.families.constants import Bernoulli, Cauchy, Density, Gamma, Normal, Pareto, Poisson, Uniform

x, (m, v, l, p, q) = outcome(REAL), reals("m v l p q")
FACTS = [kernel.assume(fact) for fact in (v > 0, between(0, p, 1), q > 0, q < 1)]


def derived(term):
    proof = closed_form(term, FACTS, Budget(60), conclusion if term.op is DIVERGENCE else None)
    assert proof.hypotheses <= {fact.conclusion for fact in FACTS}
    return proof.conclusion


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (Normal(m, v).E(x**4), "m**4 + 6*m**2*v + 3*v**2"),
        (Normal(m, v).E(exp(l * (x - m))), "exp(l**2*v/2)"),
        (Normal(0, v).E(Abs(x)), "sqrt(2*v/pi)"),
        (Normal(m, v).E(Ind(x > m)), "1/2"),
        (Bernoulli(p).E(exp(l * x)), "1 - p + p*exp(l)"),
        (Poisson(v).E(x * (x - 1)), "v**2"),
        (Gamma(3, v).E(1 / x), "v/2"),
        (lebesgue.E(If(And(x > 0, x < 1), log(x) ** 2, 0)), "2"),
        (counting.E(If(x >= 2, q ** ops.FLOOR(x), 0)), "q**2/(1 - q)"),
    ],
    ids=str,
)
def test_an_integral_is_finite_with_its_textbook_value(term, expected):
    integrable, equation = derived(term).args
    assert integrable == ops.INTEGRABLE(*term.args)
    assert Normaliser(Known(FACTS)).equal(equation.args[1], read_term(expected))


@pytest.mark.parametrize(
    "term",
    [
        lebesgue.E(If(And(x > -1, x < 1), 1 / x**2, 0)),  # its antiderivative gives -2
        lebesgue.E(x),  # odd, but not integrable
        Cauchy(0, 1).E(x),
        Uniform(0, 1).E(1 / x),
        Pareto(1, 1).E(x**2 - 3 * x),
    ],
    ids=str,
)
def test_a_divergent_integral_gets_no_value(term):
    assert derived(term) == Not(ops.INTEGRABLE(*term.args))


def test_divergent_terms_that_cancel_leave_a_finite_integral():
    assert derived(Pareto(1, 1).E(x - x**2 / (x + 1))).args[1].args[1] == log(2)


def test_parameters_may_be_opaque_terms():
    i, mu = Var("i", INT), Var("mu", function(INT, REAL))
    other = If(Eq(i, 1), l, 0)
    assert derived(KL(Normal(mu(i), 1), Normal(other, 1))).args[1].args[1] == (mu(i) - other) ** 2 / 2


def test_the_bernoulli_formula_holds_at_the_ends_of_its_first_parameter():
    term = KL(Bernoulli(p), Bernoulli(q))
    assert derived(term) == And(finite(term), Eq(term, p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))))


def test_what_the_facts_do_not_decide_is_given_by_cases():
    assert {part.op for part in conjuncts(derived(KL(Bernoulli(q), Bernoulli(p))))} == {ops.IMPLIES}


@pytest.mark.parametrize(
    "term",
    [probability("P", REAL).E(x), Normal(0, 1).E(Var("f", function(REAL, REAL))(x)), Normal(0, l).E(x), m + v],
    ids=str,
)
def test_it_does_not_apply_to_unknown_laws_or_functions_or_outside_a_family(term):
    assert closed_form(term, FACTS, Budget(60)) is None


@pytest.mark.parametrize(("formula", "is_density"), [(2 * x, True), (x, False), (6 * x - 2, False)], ids=str)
def test_a_density_is_nonnegative_with_integral_one(formula, is_density):
    assert (density(Density((x, 0, 1), formula).term, [], Budget(60)) is not None) == is_density
