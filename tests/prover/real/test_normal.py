import pytest

from symbolic.prover.derived import right
from symbolic.prover.real.known import Known
from symbolic.prover.real.normal import Normaliser


@pytest.mark.parametrize(
    ("equation", "given"),
    [
        ("log(4*a**2/b) == 2*log(2*a) - log(b)", "a > 0; b > 0"),
        ("log(1 - x**2) == log(1 - x) + log(1 + x)", "-1 < x < 1"),
        ("log(1/s**2) == -log(s**2)", "s != 0"),
        ("exp(x/2)**2*exp(y - x) == exp(y)", ""),
        ("x**(1/3)*x**(1/6)/sqrt(x) == 1", "x > 0"),
        ("sqrt(K - 1)**3 == (K - 1)*sqrt(K - 1)", "K > 1"),
        ("x**log(y) == y**log(x)", "x > 0; y > 0"),
        ("T**(1/(d + 2))*T**((d + 1)/(d + 2)) == T", "T > 0; d > 0"),
        ("r**(n + 2) == r**2*r**n", "integer(n); n >= 0"),
        ("gamma(a + 2) == a*(a + 1)*gamma(a)", "a > 0"),
        ("cosh(x)**2 - sinh(x)**2 == 1", ""),
    ],
)
def test_equal_terms_have_one_normal_form(posed, equation, given):
    goal, facts = posed(equation, given)
    normal = Normaliser(Known(facts))
    one, other = (right(normal.form(side)) for side in goal.args)
    assert one == other == right(normal.form(one))


@pytest.mark.parametrize("equation", ["x/x == 1", "exp(log(x)) == x", "log(x**2) == 2*log(x)", "sqrt(x)**2 == x"])
def test_no_law_is_applied_without_its_guard(posed, equation):
    goal, _ = posed(equation)
    assert Normaliser(Known([])).equal(*goal.args) is None
