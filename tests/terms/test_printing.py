import pytest

from symbolic.terms import ops
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.build import Ind, exp, integers, log, outcome, probability, reals
from symbolic.terms.build import random_variable as random
from symbolic.terms.logic import And, Eq, ForAll, Implies, Not, Sum
from symbolic.terms.names import Name, latex_name, notation, parsed
from symbolic.terms.printing import plain
from symbolic.terms.sorts import INT, OUTCOME, REAL, function
from symbolic.terms.tree import Notation, Num, Var, bind, substitute
from symbolic.terms.typesetting import latex
from symbolic.theories.bandits.constants import Bandit
from symbolic.theories.divergences.constants import KL, finite, infinite

x, y, z = reals("x y z")
K, T, t = integers("K T t")
P, Q, X = probability("P"), probability("Q"), random("X")
bandit = Bandit(K, T)
nu, other = bandit.instance("nu"), bandit.instance("nu'")
i = bandit.arm_index("i")

CASES = [
    (x - (y - z), "x - (y - z)", "x - (y - z)"),
    (x + -y, "x + (-y)", "x + (-y)"),
    (-(x**2), "-x**2", "-x^{2}"),
    ((-x) ** 2, "(-x)**2", "(-x)^{2}"),
    ((x**y) ** z, "(x**y)**z", "(x^{y})^{z}"),
    (x / (y * z), "x/(y*z)", r"\frac{x}{y z}"),
    (x ** (y / (2 * z)), "x**(y/(2*z))", "x^{y/(2 z)}"),
    (x * 2, "x*2", r"x \cdot 2"),
    (2 * (Num(1) / 3), "2*(1/3)", r"2 \cdot \frac{1}{3}"),
    (log(x) * y, "log(x)*y", r"\log x \cdot y"),
    (log(x * y), "log(x*y)", r"\log (x y)"),
    (log(x) ** 2, "log(x)**2", r"(\log x)^{2}"),
    (exp(x) ** 2, "exp(x)**2", "(e^{x})^{2}"),
    (Var("mu'") ** 2, "mu'**2", r"(\mu')^{2}"),
    (Sum(i, i) * x, "Sum(i, (i, 1, K))*x", r"\left(\sum_{i=1}^{K} i\right) x"),
    (Sum(i, i + x), "Sum(i + x, (i, 1, K))", r"\sum_{i=1}^{K} (i + x)"),
    (And(x < y, y <= z), "x < y <= z", r"x < y \le z"),
    (And(x < y, y > z), "x < y and y > z", r"x < y \text{ and } y > z"),
    (Not(x < y), "not (x < y)", r"\neg (x < y)"),
    (ForAll(i, i > 0), "for all i in 1..K: i > 0", r"\forall i \in \{1, \dots, K\} \colon i > 0"),
    (P.E(X) ** 2, "E_P[X]**2", r"\mathbb{E}_{P}[X]^{2}"),
    (P.E(X, given=X > 0), "E_P[X | X > 0]", r"\mathbb{E}_{P}[X \mid X > 0]"),
    (finite(KL(P, Q)), "KL(P, Q) < oo", r"D(P \,\|\, Q) < \infty"),
    (infinite(KL(P, Q)), "KL(P, Q) == oo", r"D(P \,\|\, Q) = \infty"),
    (other.law.E(bandit.pulls[i]), "E_nu'[n[T](i)]", r"\mathbb{E}_{\nu'}[n_{T}(i)]"),
    (nu.law(bandit.pulls[1] > 0), "P_nu(n[T](1) > 0)", r"P_{\nu}(n_{T}(1) > 0)"),
    (Ind(Eq(bandit.action[t], i)), "Ind(A[t] == i)", r"\mathbf{1}\{A_{t} = i\}"),
]


@pytest.mark.parametrize(("term", "as_plain", "as_latex"), CASES, ids=[case[1] for case in CASES])
def test_a_term_has_the_brackets_that_it_needs_and_no_more(term, as_plain, as_latex):
    assert (plain(term), latex(term)) == (as_plain, as_latex)


def test_a_bound_variable_is_renamed_where_it_would_capture():
    assert plain(substitute(Sum((t, 1, 3), x * t), {x: t})) == "Sum(t*s, (s, 1, 3))"


def test_the_outcome_is_shown_where_an_inner_expectation_uses_an_outer_one():
    outer = Var("outer", OUTCOME)
    inner = Q.E(X * substitute(X, {outcome(): outer}))
    assert plain(P.E(bind(outer, inner))) == "E_(omega ~ P)[E_Q[X*X(omega)]]"


def test_every_outcome_goes_unsaid_only_at_the_top():
    surely = ForAll(outcome(), X > 0)
    assert plain(surely) == "X > 0"
    assert plain(Implies(surely, x > 0)) == "(for all omega: X > 0) implies x > 0"


def test_a_part_from_under_a_binder_can_be_printed():
    assert plain(bind(t, Sum(i, i * t)).body) == "Sum(i*?0, (i, 1, K))"


def test_a_slot_of_a_notation_is_bracketed_unless_it_is_enclosed():
    shown = Notation("#0! + f(#1)", "#0! + f(#1)")
    assert plain(abbreviation(shown, x + 1, y + 1, value=x)) == "(x + 1)! + f(y + 1)"


def test_a_function_that_only_passes_its_arguments_on_is_its_name():
    matrix = Var("S", function(INT, INT, REAL))
    assert plain(bind(t, bind(i, matrix(t, i)))) == "S"
    assert plain(bind(t, bind(i, matrix(i, t)))) == "t -> i -> S[i, t]"


def test_variables_that_would_look_alike_are_set_apart():
    assert latex(Var("x1") + Var("x_1")) == r"\mathit{x1} + x_{1}"


@pytest.mark.parametrize(
    ("name", "typeset"),
    [
        (Name("mu", ("hat", "star"), 1, ("i",)), r"\hat{\mu}'^{*}_{i}"),
        (Name("R", below=("nu'",), above=("UCB",)), r"R^{\mathrm{UCB}}_{\nu'}"),
        (Name("F", ("cal",), below=("1", "2")), r"\mathcal{F}_{1,2}"),
    ],
)
def test_a_name_is_parsed_into_the_parts_that_made_it(name, typeset):
    assert parsed(str(name)) == name
    assert latex_name(str(name)) == typeset


@pytest.mark.parametrize("text", [r"\input{x}", "^^5cinput", "}{", "a%b", "$x$"])
def test_no_name_or_notation_becomes_live_latex(text):
    named = abbreviation(notation(text, 1), x, value=x)
    for term in (Var(text), named, abbreviation(Notation(text, text), value=x)):
        assert latex(ops.NEG(term)).startswith(r"-\text{")
        assert text not in latex(term)
