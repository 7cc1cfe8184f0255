import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic import InputError
from symbolic.plain import declared_integers, read_term
from symbolic.terms import definitions, ops
from symbolic.terms.build import reals
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Num, Var, subterms
from symbolic.terms.typesetting import latex
from symbolic.theories.families import constants

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
x, y = reals("x y")


def filled(templates, *parts):
    return st.builds(lambda template, *values: template.format(*values), st.sampled_from(templates), *parts)


ARITHMETIC = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "({})*({})", "({})/({})", "{} - ({})", "-{}**2 + {}", "{}*-{}"]
CALLS = ["log({})*{}", "max({}, {})", "({})**({})", "Sum(t*{}, (t, 1, n))/{}", "({} if x < 1 else {})", "w[n]*{} - {}"]
atoms = st.sampled_from(["x", "y", "2", "3", "0.25", "1.05"])
arithmetic = st.recursive(atoms, lambda inner: filled(ARITHMETIC, inner, inner), max_leaves=6)
numbers = st.recursive(atoms | st.just("lambda"), lambda e: filled(ARITHMETIC + CALLS, e, e), max_leaves=6)
claims = st.recursive(
    filled(["{} <= {}", "{} == {}", "0 < {} <= {}", "{} != {} > 1"], numbers, numbers),
    lambda e: filled(["{} and {}", "({}) or {}", "not {} and ({})", "({}) implies {}", "(({}) iff ({}))"], e, e),
    max_leaves=3,
)


def value(term):
    if isinstance(term, Num | Var):
        return term.value if isinstance(term, Num) else {"x": 0.7, "y": -1.3}[term.name]
    name = {ops.DIV: "truediv"}.get(term.op, term.op.name)
    first, *rest = (float(value(argument)) for argument in term.args)
    return getattr(first, f"__{name}__")(*rest)


@seeded
@given(claims)
def test_what_is_printed_reads_back_as_the_same_term(text):
    try:
        term = read_term(text, ["n"])
    except InputError as error:
        assert "digits" in error.cause or "exponent" in error.cause
    else:
        assert read_term(str(term), ["n"]) == term


@seeded
@given(arithmetic)
def test_precedence_is_that_of_python(text):
    try:
        expected = eval(text, {"x": 0.7, "y": -1.3})
    except ZeroDivisionError:
        return
    assert math.isclose(value(read_term(text)), expected, rel_tol=1e-9, abs_tol=1e-9)


WORDS = "x n 1 0 .5 1e9 oo e ( ( ) ) [ ] , + - * / ** ^ ² < <= == <~ and not if else iff Sum Integral Density Normal KL"


@settings(seeded, max_examples=500)
@given(
    st.lists(st.sampled_from([*WORDS.split(), "log", "gamma"]) | st.characters(), max_size=12),
    claims,
    st.integers(0, 60),
)
def test_any_text_is_read_or_refused(words, claim, cut):
    for text in (" ".join(words), claim[:cut] + "".join(words[:2]) + claim[cut:]):
        try:
            term = read_term(text, declared_integers(text) | {"n"})
        except InputError as error:
            assert error.cause
        else:
            assert str(term) and latex(term)


def test_a_caret_binds_as_a_power():
    assert read_term("x^2+1") == x**2 + 1
    assert read_term("2^x^y") == 2 ** (x**y)


def test_decimals_are_exact():
    assert read_term("0.1") == Num(Fraction(1, 10))
    assert read_term("1_000.5e-3") == Num(Fraction(2001, 2000))


@pytest.mark.parametrize("text", ["\ufeffΔ² − 1 ≤ 2·λ\r\n", " Delta ^ 2-1<=2*lambda", "Δ**2\xa0–\t1 ⩽ 2×𝜆"])
def test_other_signs_and_spacing_read_the_same(text):
    assert read_term(text) == read_term("Delta**2 - 1 <= 2*lambda")


def test_a_name_is_a_function_only_where_it_is_called():
    assert read_term("gamma*gamma(gamma)") == Var("gamma") * ops.GAMMA(Var("gamma"))


def test_the_index_of_a_sum_is_an_integer_in_its_body_alone():
    term = read_term("t + Sum(t, (t, 1, oo))")
    assert term.free == {Var("t")}
    assert term.args[1].op is definitions.SERIES
    assert term.args[1].args[1].body.sort is INT


def test_a_density_is_built_on_its_range():
    assert read_term("Density(y*x, (x, 0, oo))") == constants.Density((x, 0, None), y * x).term


@pytest.mark.parametrize(
    ("text", "names"),
    [("integer(K)", {"K"}), ("K > 1 and integer (K)", {"K"}), ("integer(K) or K > 1", set()), ("integer(K/2)", set())],
)
def test_only_a_plain_declaration_makes_an_integer(text, names):
    assert declared_integers(text) == names


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("2x > 1", "write a product with *", 1),
        ("x > lgo(y)", "unknown function 'lgo'", 4),
        ("x > Log(y)", "did you mean log?", 4),
        ("|x| > 0", "abs(x)", 0),
        ("(x > 1", "expected ')'", 6),
        ("x < oo", "oo is no number", 4),
        ("Sum(t, (t, 1, n)) > 0", "integer(n)", 0),
        ("Sum(t, t, 1, n) > 0", "(variable, low, high)", 0),
        ("__import__('os')", "unknown function", 0),
    ],
)
def test_an_error_points_at_its_cause(text, cause, column):
    with pytest.raises(InputError) as raised:
        read_term(text)
    message, _, caret = raised.value.cause.split("\n")
    assert cause in message
    assert caret.index("^") - 4 == column


def test_a_long_sum_is_not_deep_nesting():
    assert sum(isinstance(part, Var) for part in subterms(read_term("+".join(f"x{k}" for k in range(500))))) == 500
