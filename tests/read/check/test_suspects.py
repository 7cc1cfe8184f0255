import pytest

WORDS = "After some thought we arrive, as so often, at\n"


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("(u - v)^2 = u^2 + 2uv + v^2", "(u - v)^2 = u^2 - 2uv + v^2"),
        (r"\sum_{t=1}^n (2 a_t + 1) = 3 \sum_{t=1}^n a_t + n", r"\sum_{t=1}^n (2 a_t + 1) = 2 \sum_{t=1}^n a_t + n"),
        (r"c \log \frac{a}{b} = c \log \frac{b}{a}", r"c \log \frac{a}{b} = -c \log \frac{b}{a}"),
        (r"(\|w\| + 1)^2 - 1 = \|w\|^3 + 2\|w\|", r"(\|w\| + 1)^2 - 1 = \|w\|^2 + 2\|w\|"),
    ],
)
def test_a_slip_comes_with_its_edit_and_a_witness(check, wrong, right):
    (step,) = check(f"{WORDS}\\[\n{wrong}\n\\]").steps
    assert (step.verdict, step.edit.line, step.edit.proposed) == ("suspect", 3, right)
    assert step.counterexample.witness


def test_a_slip_against_a_definition_names_the_definition(check):
    text = "The update is $w_{t+1} = w_t - c g_t$ here.\n" + WORDS + "$$w_{t+1}^2 = w_t^2 + 2 c w_t g_t + c^2 g_t^2$$"
    (step,) = check(text).steps
    assert step.edit.proposed == "$$w_{t+1}^2 = w_t^2 - 2 c w_t g_t + c^2 g_t^2$$"
    assert "line 1" in str(step.reason)


def test_one_wrong_row_is_blamed_once(check):
    rows = "\\begin{align}\n(a + b)^2 - b^2\n&= a^2 + 3ab \\\\\n&= a (a + 2b)\n\\end{align}"
    first, second = check(WORDS + rows).steps
    assert (first.verdict, first.edit.line, second.verdict) == ("suspect", 4, "open")


def test_a_row_that_no_edit_mends_is_found_by_its_neighbours(verdicts):
    assert verdicts(WORDS + "$$(a + b)^2 - b^2 = 7a^5 - 9 a b^3 = a (a + 2b)$$") == ["suspect", "open"]


def test_an_edit_inside_a_macro_is_given_in_words(check):
    (step,) = check("\\newcommand{\\cross}{3uv}\n" + WORDS + r"\[ (u + v)^2 = u^2 + \cross + v^2 \]").steps
    assert (step.edit.proposed, str(step.repair)) == ("", "line 3: write `2` for `3`")


@pytest.mark.parametrize(
    "formula",
    [
        r"a x + b = a y + b",
        r"\mathbb{E}[-Z_i] = \mathbb{E}[Z_i] = 0",
        r"2 \|w\|^2 + c \le \|w\|^2 + c + d",
        r"\sum_{i=1}^n p_i \log 2 = \log 2",
        r"x^2 - 3x + 2 = 0",
    ],
)
def test_a_step_that_rests_on_context_is_not_suspect(verdicts, formula):
    assert "suspect" not in verdicts(f"{WORDS}\\[ {formula} \\]")
