import pytest

from symbolic.read.parse.displays import layout
from symbolic.read.scan.macros import Expander
from symbolic.read.scan.outline import Display
from symbolic.read.scan.tokens import Token


def laid_out(text, environment=""):
    return layout(Display(Expander().text(text), Token(""), environment))


def written(chain):
    signs = ["", *(link.relation.text for link in chain.links)]
    return " ".join(f"{sign} {side.tree.written}" for sign, side in zip(signs, chain.sides, strict=True)).strip()


def words(note):
    return " ".join(word if isinstance(word, str) else word.tree.written for word in note.words)


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        (r"a &= b + \\ & c \\[2pt] &\overset{(i)}{<} (d \\ &\quad + e).", ["a = b + c < (d + e)"]),
        (r"a & = & b \\ & < & c", ["a = b < c"]),
        (r"1 &< 2, \quad 3 < 4 \\ -5 &< 6", ["1 < 2", "3 < 4", "- 5 < 6"]),
        (r"x, y > 0", ["x, y > 0"]),
        (r"\begin{split} a &= b \\ &= c \end{split}", ["a = b = c"]),
        (r"\left\{ \begin{array}{l} a = b \\ c = d \end{array} \right.", ["a = b", "c = d"]),
        (r"a = P(X = 1) = b", ["a = P(X = 1) = b"]),
        (r"a = \beta(\textrm{level})^2", [r"a = \beta(\operatorname{level})^2"]),
        (r"< 3", ["< 3"]),
        (r"a = b. \quad \text{(see above)}", ["a = b"]),
        (r"a = b \quad . \quad \text{(see above)}", ["a = b"]),
        (r"a = b. \addtocounter{equation}{1}\tag{\theequation}", ["a = b"]),
    ],
)
def test_display_is_cut_into_chains(text, chains):
    assert [written(chain) for chain in laid_out(text).chains] == chains


def test_link_stands_at_the_line_of_its_sign_and_has_the_label_of_its_row():
    (chain,) = laid_out("a &= b \\label{one} \\\\\n&< c \\tag{2} \\\\\n&< d \\quad (3)").chains
    assert [(link.relation.at.line, link.label) for link in chain.links] == [(1, "one"), (2, "2"), (3, "3")]


@pytest.mark.parametrize(
    ("reason", "said"),
    [
        (r"\quad \text{since } x \ge 1", r"since x \ge 1"),
        (r"&& (x \ge 1)", r"x \ge 1"),
        (r", \quad \forall x > 0", "for all x > 0"),
        (r". \tag{by convexity}", "by convexity"),
        (r". \marginnote{by convexity}[2pt]", "by convexity"),
        (r". \side{by convexity}", "by convexity"),
    ],
)
def test_reason_beside_a_row_is_a_note(reason, said):
    side = r"\def\side#1{\checkoddpage\ifoddpage\marginnote{#1}\else{\reversemarginpar\marginnote{#1}}\fi}"
    (chain,) = laid_out(rf"{side} a &< b {reason} \\ &< c").chains
    assert (written(chain), [words(note) for note in chain.notes]) == ("a < b < c", [said])


def test_formula_in_the_margin_is_told_from_the_chain():
    assert [chain.is_in_margin for chain in laid_out(r"a &< b && u < v").chains] == [False, True]


def test_arrow_ties_two_chains():
    assert [chain.arrow for chain in laid_out(r"a < b \Rightarrow c < d").chains] == ["", r"\implies"]


def test_directive_belongs_to_the_next_link():
    (chain,) = laid_out("a &= b \\\\\n% stepcheck: skip\n&= c").chains
    assert [len(link.directives) for link in chain.links] == [0, 1]


def test_brace_says_something_of_its_term():
    assert [each.tree.written for each in laid_out(r"a = \underbrace{b + c}_{> 0}").braces] == ["b + c > 0"]
