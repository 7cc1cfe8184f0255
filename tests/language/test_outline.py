import pytest

from symbolic.judge.steps import Derivation
from symbolic.script import And, Eq, Exists, Sum, algebra, cases, induction, log, taking, theorem
from symbolic.terms.errors import InputError


def verdicts(script):
    return [step.verdict for step in theorem()(script).result.steps]


def test_a_wrong_step_serves_no_later_one_and_stops_none():
    def script(s):
        (x,) = s.reals("x")
        s.have(x**2 >= 1)
        s.have(x**2 >= 0)
        return x**2 + 1 >= 2

    assert verdicts(script) == ["refuted", "proved", "refuted"]


def test_a_supposition_ends_with_its_block():
    def script(s):
        (x,) = s.reals("x")
        with s.suppose(x > 1):
            s.have(x**3 > 1)
        return x**3 > 1

    assert verdicts(script) == ["proved", "refuted"]


def test_what_rests_on_an_assumption_says_so_even_through_a_lemma():
    @theorem()
    def trusting(s):
        (f,) = s.sequences("f")
        s.assume(f(1) >= 2, "hope")
        return f(1) >= 1

    @theorem()
    def citing(s):
        (f,) = s.sequences("f")
        return s.have(f(1) >= 0, by=trusting)

    assert [step.to_dict()["rests_on"] for step in (trusting.conclusion, citing.conclusion)] == [["hope"], ["hope"]]


def test_an_assumption_is_not_generalised():
    def script(s):
        x, y = s.reals("x y")
        s.assume(x > 0)
        return y > 0

    assert verdicts(script) == ["assumed", "refuted"]


def test_an_unproved_lemma_proves_nothing():
    @theorem()
    def wrong(s):
        (f,) = s.sequences("f")
        return f(1) >= 1

    def citing(s):
        (f,) = s.sequences("f")
        return s.have(f(1) >= 0, by=wrong)

    assert verdicts(citing) != ["proved"]


def test_a_theorem_cannot_use_itself():
    @theorem()
    def circular(s):
        (f,) = s.sequences("f")
        return s.have(f(1) >= 1, by=circular)

    with pytest.raises(InputError, match="uses circular itself"):
        circular.result  # noqa: B018


def test_a_witness_that_does_not_exist_proves_nothing():
    def script(s):
        x, y = s.reals("x y")
        s.obtain([y], y**2 < x)
        return x > 0

    assert not theorem()(script).conclusion.holds


def test_a_conclusion_cannot_mention_a_chosen_value():
    def script(s):
        return s.choose("y", 3) > 0

    with pytest.raises(InputError, match="say that it exists"):
        verdicts(script)


def test_a_conclusion_does_not_depend_on_a_choice():
    def script(s):
        x, z = s.reals("x z")
        y = s.choose("y", x + 1)
        return s.have(Exists(z, z > x), by=taking(y))

    conclusion = theorem()(script).conclusion
    assert (conclusion.verdict, conclusion.given, conclusion.proof.hypotheses) == ("proved", (), frozenset())


def test_contradictory_hypotheses_are_an_error():
    def script(s):
        (x,) = s.reals("x")
        s.given(x > 1, x < 0)
        return x > 5

    with pytest.raises(InputError, match="contradict"):
        verdicts(script)


def test_hints_never_make_a_true_step_fail():
    def script(s):
        (x,), (n,) = s.reals("x"), s.integers("n")
        return s.have(x**2 >= 0, by=[induction(n), cases(x > 3), taking(x)])

    assert verdicts(script) == ["proved"]


def test_sympy_algebra_is_shown_only_if_the_kernel_agrees():
    def script(s):
        x, y = s.reals("x y")
        s.given(x > 0, y > 0)
        s.calc(log(x * y)).eq(algebra.expand_logs(log(x * y), positive=[x, y]))
        return s.have(x + y > 0, by=Derivation("guess", x, y))

    expanded, guessed = theorem()(script).result.steps
    assert [str(derivation.after) for derivation in expanded.algebra] == ["log(x) + log(y)"]
    assert (guessed.verdict, guessed.algebra) == ("proved", ())


def test_a_step_about_an_index_serves_under_a_sum():
    def script(s):
        (n,), (f,) = s.integers("n"), s.sequences("f")
        i = s.index("i", 1, n)
        s.given(n >= 0)
        s.assume(f(i) <= 2)
        return Sum(i, f(i)) <= 2 * n

    assert verdicts(script) == ["assumed", "proved"]


def test_python_comparisons_that_lose_half_are_refused():
    def chained(s):
        (x,) = s.reals("x")
        return 0 <= x <= 1

    def compared(s):
        (x,) = s.reals("x")
        return And(x == x, Eq(x, x))

    for script, advice in ((chained, "And"), (compared, "Eq")):
        with pytest.raises(InputError, match=advice):
            verdicts(script)
