import pytest

from symbolic.terms.abbreviations import erased
from symbolic.terms.build import integers, log, probability, random_variable, reals
from symbolic.terms.errors import SortError
from symbolic.terms.logic import Eq, Sum
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import Var, bind, substitute
from symbolic.theories.bandits.constants import Bandit

x, y = reals("x y")
K, s, t = integers("K s t")
f = Var("f", function(INT, REAL))


def test_terms_keep_their_form_but_not_the_names_of_bound_variables():
    assert Sum((t, 1, K), t * x) == Sum((s, 1, K), s * x)
    assert len({x + y, y + x, x / x, x * 1, x}) == 5


def test_substitution_captures_nothing_and_is_simultaneous():
    assert substitute(Sum((t, 1, 3), x), {x: t}) == Sum((s, 1, 3), t)
    assert substitute(Sum((t, 1, 3), f(t)), {f: bind(s, s * t)}) == Sum((s, 1, 3), s * t)
    assert substitute(x - y, {x: y, y: x}) == y - x


def test_an_inner_expectation_has_its_own_outcome():
    P, X = probability("P"), random_variable("X")
    assert P.E(X - P.E(X)).args[1].body.args[1] == P.E(X)


def test_an_abbreviation_hides_no_variable_from_substitution():
    assert erased(substitute(Bandit(K, t).pulls[1], {K: s})) == erased(Bandit(s, t).pulls[1])


@pytest.mark.parametrize(
    "mistake",
    [
        pytest.param(lambda: 0 <= x <= 1, id="a chained comparison"),
        pytest.param(lambda: x + 0.5, id="a float"),
        pytest.param(lambda: Eq(x == y, x > 0), id="Python's equality"),
        pytest.param(lambda: log(x > 0), id="the logarithm of a proposition"),
        pytest.param(lambda: f(K / 2), id="a quotient as an index"),
        pytest.param(lambda: Sum((t, 1, x), t), id="a real end of a sum"),
        pytest.param(lambda: substitute(K + 1, {K: x}), id="a real for an integer"),
    ],
)
def test_what_makes_no_sense_is_refused(mistake):
    with pytest.raises(SortError):
        mistake()
