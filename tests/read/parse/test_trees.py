import pytest

from symbolic.read.parse.expressions import Choices
from symbolic.read.parse.formulas import formula, tree_of
from symbolic.read.parse.symbols import free, symbol_of
from symbolic.read.parse.tree import Kind
from symbolic.read.scan.macros import Expander


def parsed(text):
    return formula(Expander().text(text))


def faults(text):
    return [node.text for node in parsed(text).tree.walk() if node.kind is Kind.FAULT]


TREES = {
    r"a + 2b \le c": r"(relation (sum a + (product 2 _ b)) \le c)",
    r"-x^2": "(sum _ - (scripts x _ 2))",
    r"f(x, y)": "(apply f (fence () (list x , y)))",
    r"\det V_t": "(apply det (scripts V t _))",
    r"\sqrt[3]{n!}": r"(command \sqrt 3 (command ! n))",
    r"|a| + |b|": "(sum (fence || a) + (fence || b))",
    r"P(A | B)": r"(apply P (fence () (split A \mid B)))",
    r"\|\cdot\|_2": r"(scripts (fence ‖‖ \cdot) 2 _)",
    r"\sum_i a_i + b_i + c": r"(sum (binder \sum i _ (sum (scripts a i _) + (scripts b i _))) + c)",
    r"\int_0^1 x \, dx": r"(binder \int 0 1 x (command d x))",
    r"\forall x: x \ge 0": r"(binder \forall x _ (relation x \ge 0))",
    r"\begin{cases} 1 & \text{if } x > 0 \end{cases}": "(table cases (table row 1 (relation x > 0)))",
    r"\unheard{x}{y}": r"(command \unheard x y)",
    r"P^{\otimes n}": r"(scripts P _ (command \otimes n))",
    r"M^{+/2}": "(scripts M _ (command +/ 2))",
    r"A^\circ": r"(scripts A _ \circ)",
    r"a \approx_\epsilon b": r"(relation a \approx b)",
    r"\implies": r"\implies",
}


@pytest.mark.parametrize(("text", "tree"), TREES.items())
def test_signs_group_as_they_are_read(text, tree):
    assert repr(parsed(text).tree) == tree


@pytest.mark.parametrize("text", TREES)
def test_written_form_reads_as_the_same_tree(text):
    tree = parsed(text).tree
    assert repr(tree_of(tree.written)) == repr(tree)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"\left( \tfrac12 \right) \leqslant \bigl| x \bigr|", r"(\frac{1}{2}) \le |x|"),
        ("α ≤ x²", r"\alpha \le x^2"),
        (r"\mathop{\mbox{\ensuremath{\mathbb{E}}}}\nolimits_p [X]", r"\mathbb{E}_p[X]"),
        (r"\mbox{\ensuremath{a + b}} + \text{ $c^2$ } + \mbox{\(d\)}", "a + b + c^2 + d"),
        (r"\mbox{\boldmath$x$} + \symbf{y}", r"\mathbf{x} + \bm y"),
        (r"\def\l{\mathopen{}\mathclose\bgroup\left}\def\r{\aftergroup\egroup\right} a\l|b\r|c", r"a\left|b\right|c"),
        (r"\underbrace{a + b}_{\ge 0} \mkern-2mu + \textcolor{red}{c}", "a + b + c"),
        (r"{a \over b}", r"\frac ab"),
        (r"a \mathrel{\stackon[1pt]{=}{\scriptstyle\Delta}} b", "a := b"),
        (r"\mathbb{V}\textrm{ar}(X)", r"\operatorname{Var}(X)"),
        (r"\textrm{\textsc{kl}}(p)", r"\mathrm{kl}(p)"),
    ],
)
def test_typography_does_not_change_the_tree(text, plain):
    assert repr(parsed(text).tree) == repr(parsed(plain).tree)
    assert not parsed(text).guesses


def test_text_with_words_between_formulas_stays_text():
    assert parsed(r"\text{$a$ or $b$}").tree.kind is Kind.TEXT


@pytest.mark.parametrize(
    ("text", "name"),
    [(r"\hat\mu^*", "mu_hat_star"), ("S_{++}", "S_plus_plus"), (r"\breve x", "x_breve"), ("x'", "x'")],
)
def test_marks_are_part_of_a_name(text, name):
    assert symbol_of(parsed(text).tree).name == name


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("(a + b", "nothing closes"),
        ("a + b)", "nothing opens"),
        ("x^10", "one digit"),
        (r"\def\a{\a} 1 + \a", "recursive"),
        (r"a \le_K b", "cannot read"),
    ],
)
def test_fault_says_why(text, why):
    assert why in faults(text)[0]


def test_full_stop_before_a_remark_is_no_fault():
    assert not faults(r"x = y . \quad \text{as we saw}")


def test_ambiguity_has_a_second_reading():
    whole, choices = parsed("1/2x"), Choices()
    usual = whole.tree_with(choices)
    assert whole.is_ambiguous
    assert repr(usual) == "(product 1 / (product 2 _ x))"
    assert repr(whole.tree_with(Choices(frozenset(choices.asked)))) == "(product 1 / 2 _ x)"


def test_bound_letters_are_not_free():
    assert free(tree_of(r"\sum_{i=1}^n i + \int_0^b t \, dt")) == {"n", "b"}
