import pytest
import sympy

import proofs
from symbolic import InputError
from symbolic.api.inputs import read_problem
from symbolic.kernel import AXIOMS
from symbolic.terms.build import Ind, integers, probability, random_variable
from symbolic.terms.logic import Eq, Sum
from symbolic.terms.sorts import INT, PROP, REAL, function
from symbolic.terms.sympy_bridge import Bridge, from_sympy, to_sympy
from symbolic.terms.tree import Var
from symbolic.theories.bandits.constants import Bandit
from symbolic.theories.divergences.constants import KL

K, T = integers("K T")
bandit = Bandit(K, T)
nu, other = bandit.instance("nu"), bandit.instance("nu'")
i, t = bandit.arm_index("i"), bandit.round_index("t")
w = Var("w", function(INT, REAL))
x = sympy.Symbol("x")


@pytest.mark.parametrize("structured", [False, True])
def test_a_summand_shows_its_dependence_on_the_index(structured):
    bridge = Bridge(structured=structured)
    assert bridge.from_sympy(bridge.to_sympy(Sum((i, 1, 2), w(i))).doit()) == w(1) + w(2)
    assert bridge.to_sympy(Sum(i, nu.law.E(bandit.pulls[i]))).doit().func is sympy.Sum


def test_a_closed_unknown_is_one_symbol_by_default():
    assert Bridge().to_sympy(KL(nu.law, other.law)).is_Symbol


def test_a_named_quantity_follows_a_change_of_its_index():
    pulls = to_sympy(nu.law.E(bandit.pulls[i]))
    assert str(pulls) == "E(P_nu, Lambda(omega, n(T, i, omega)))"
    assert from_sympy(pulls.subs(to_sympy(i), 2)) == nu.law.E(bandit.pulls[2])


def test_expanding_an_expectation_keeps_random_factors_inside():
    P, X, c = probability("P"), random_variable("X"), Var("c")
    assert from_sympy(to_sympy(P.E(c * X * (X - P.E(X)))).expand()) == c * P.E(X**2) - c * P.E(X) ** 2


def test_names_that_look_alike_stay_apart():
    twin = bandit.instance("nu", letter="q")
    assert str(twin.regret) == str(nu.regret)
    assert to_sympy(twin.regret - nu.regret) != 0


def test_a_relation_that_sympy_could_decide_stays_a_relation():
    assert isinstance(to_sympy(K**2 >= 0), sympy.GreaterThan)


def test_bandit_terms_come_back_unchanged():
    pulled = bandit.action[t]
    claim = Sum(t, nu.law.E(Ind(Eq(pulled, i)))) <= KL(nu.arm[pulled], other.arm[pulled])
    assert from_sympy(to_sympy(claim)) == claim


def test_every_axiom_and_library_step_goes_to_sympy_and_back():
    statements = [axiom.conclusion for axiom in AXIOMS.values()]
    statements += [line.statement for theorem in proofs.LIBRARY.values() for line in theorem.outline.lines]
    for statement in statements:
        relation = to_sympy(statement)
        back = from_sympy(relation)
        assert isinstance(relation, sympy.logic.boolalg.Boolean), statement
        assert back.sort is PROP and back.free <= statement.free, statement


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"positive": True}, ["y > 0"]),
        ({"nonnegative": True}, ["y >= 0"]),
        ({"real": True, "negative": False}, ["y >= 0"]),
        ({"nonzero": True}, ["y != 0"]),
        ({"even": True}, ["integer(y/2)", "integer(y)"]),
        ({"real": True}, []),
    ],
)
def test_assumptions_of_symbols_are_hypotheses(facts, expected):
    problem = read_problem([sympy.Symbol("y", **facts) > x])
    assert [str(h.term) for h in (*problem.hypotheses, *problem.declarations)] == expected


def test_a_sum_may_have_its_end_declared_in_plain_syntax():
    n = sympy.Symbol("n")
    problem = read_problem([sympy.Sum(1 / x, (x, 1, n)) > 0], ["integer(n)", "n >= 1"])
    assert str(problem.terms[0]) == "Sum(1/x, (x, 1, n)) > 0"


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (x > 0.1, "float"),
        (x > sympy.Symbol("x", positive=True), "two SymPy symbols"),
        (x > sympy.Symbol("p", prime=True), "cannot be stated"),
        (sympy.sin(x) < 2, "no exact counterpart"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused(claim, cause):
    with pytest.raises(InputError, match=cause):
        read_problem([claim])
