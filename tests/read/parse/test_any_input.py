import re
import time
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from symbolic.read.parse.displays import layout
from symbolic.read.parse.expressions import Choices
from symbolic.read.parse.formulas import Formula, clauses, formula
from symbolic.read.parse.symbols import free
from symbolic.read.parse.tree import Kind
from symbolic.read.scan.macros import Expander
from symbolic.read.scan.markdown import markdown_tokens
from symbolic.read.scan.outline import Display, outline
from symbolic.read.scan.tokens import Token, tokenised
from symbolic.terms.errors import InputError

VISIBLE = r"""x y z 3 7 . + - * < \ge \in ( ) [ ] { } \{ \} | \| ^ _ ' , ; : / ! \frac \sqrt \sum \int d \log \max \dots
\mathbb{E} P \forall \exists \infty \mid \sim \text{if} \begin{cases} \end{cases} & \\ \cup \implies \hat \left \right
\cdot \otimes \quad \over \mathbf \mathrm \text \mbox $ \ensuremath \unheard \nabla \wedge \overset \mathop \big"""
HIDING = r"""= \label \tag \underbrace \substack \not \begin \end \kern \eqno \marginnote \ifvmode \intertext é ² ٣ ①"""
TEX = r"""\def \edef \let \newcommand \NewDocumentCommand \newenvironment \DeclarePairedDelimiterX \newif \newtheorem
\a \a \b # #1 1 m { { } } [ ] \ifx \ifnum \iffalse \else \fi \ifthenelse \csname \endcsname \expandafter \noexpand
\global \input \usepackage \endinput \begin \end {proof} {align} {document} $ $$ \[ \] \( \item \section \label \par
\footnote Proof Lemma of . ( ) : ' ² %stepcheck: \@ifstar"""
MARKDOWN = r"""$ $$ ` ``` ```{math} ```{note} ::: # > - --- \[ \] \\[ \( \begin{align} \end{align} <!-- --> <script>
stepcheck: {#a} math: macros: Proof x 1 . \ { } \ref{ @a-b"""
VALID = (
    r"\sum _ { x \in y } \frac { x ^ 3 } { \sqrt { z } } \ge \max \{ y , 7 \} - \log z / 3",
    r"\mathbb{E} \left [ x \mid y \right ] & < \int _ 3 ^ 7 | z | d z \\ & < \| y \| _ 3 \quad \forall y \in z",
    r"P ( x < 3 ) \ge \begin{cases} y ' & \text{if} z < 7 \\ \hat x ! & z \ge 7 \end{cases}",
)
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def soup(pieces, spaces=(" ",)):
    pairs = st.tuples(st.sampled_from(pieces.split()), st.sampled_from(spaces))
    return st.lists(pairs.map("".join), max_size=20).map("".join)


@st.composite
def mangled(draw):
    pieces = draw(st.sampled_from(VALID)).split()
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.integers(0, 2))] = draw(st.lists(st.sampled_from(VISIBLE.split()), max_size=2))
    return " ".join(pieces)


def formulas_of(text):
    """Those of the text as a display, with its relation signs and its words."""
    for chain in layout(Display(tokenised(text), Token(""))).chains:
        yield from (*chain.sides, *(Formula(built=link.relation) for link in chain.links), *chain.lead)
        yield from (word for note in chain.notes for word in note.words)


def read_in_every_way(text):
    for each in (formula(tokenised(text)), *formulas_of(text)):
        if isinstance(each, Formula):
            each.tree_with(choices := Choices())
            for tree in (each.tree, each.tree_with(Choices(frozenset(choices.asked)))):
                assert isinstance(tree.written, str)
                assert isinstance(free(tree), frozenset)
                assert clauses(tree)


def counted(text):
    """The letters, digits and relation signs that no command's name could account for."""
    text = re.sub(r"\\(left|right|big) <", "", text)  # an angle bracket
    return Counter(re.findall(r"\\ge|\\in\b|[xyz37<]", re.sub(r"\\(?!ge|in\b)[a-zA-Z]+|\bmax\b", "", text)))


def kept(part):
    if not isinstance(part, Formula):
        return str(part)
    texts = [node.text for node in part.tree.walk() if node.kind not in (Kind.FAULT, Kind.TEXT)]
    return " ".join([*texts, *(token.text for node in part.tree.walk() for token in node.tokens)])


@seeded
@given(soup(f"{VISIBLE} {HIDING}", (" ", "")) | mangled())
@example(".①")
def test_no_formula_makes_the_parser_raise(text):
    read_in_every_way(text)


@seeded
@given(soup(VISIBLE) | mangled())
@example(r"\sum \left ^ 3")
def test_formula_drops_no_letter_digit_or_relation(text):
    assert counted(text) <= counted(kept(formula(tokenised(text))))


@seeded
@given(soup(re.sub(r"\\(text|mbox|unheard|mathrm)\s", "", VISIBLE)) | mangled())
def test_layout_drops_no_letter_digit_or_relation(text):
    words_may_hide_signs = re.search(r"\\(text|mbox|unheard|mathrm) ", text)
    assert words_may_hide_signs or counted(text) <= counted(" ".join(map(kept, formulas_of(text))))


@seeded
@given(soup(TEX, (" ", "", "\n")))
def test_no_tex_makes_the_scanner_raise(text):
    with suppress(InputError):
        outline(Expander().text(text), {})


@seeded
@given(soup(MARKDOWN, (" ", "", "\n", "\n\n")))
def test_no_markdown_makes_the_scanner_raise(text):
    outline(markdown_tokens(text, "a.md"), {}, markdown=True)


def seconds(read, text):
    start = time.process_time()
    read(text)
    return time.process_time() - start


def assert_near_linear(read, opening, closing):
    short, long = (seconds(read, opening * size + "x" + closing * size) for size in (150, 1200))
    assert long < 24 * short + 0.25  # eight times the text; the square would take 64 times as long


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        *[("(", ")"), ("{", "}"), ("x^{", "}"), (r"\frac{1}{", "}"), (r"\sum_{", "} x"), ("|", "|"), ("(", "")],
        *[(piece, "") for piece in ("x + ", "x = ", "x, ", "x/", "-", "x_1", r"\log ", r"\sum_i x_i + ", "f(x)")],
        *[(piece, "") for piece in (r"\forall x ", r"x &= y \label{a} \\", r"\hat ", r"\bf ", "1,")],
        (r"\int ", " dx"),
        (r"\sum_i x \sum_{", "} y"),
    ],
)
def test_parsing_time_is_near_linear(opening, closing):
    assert_near_linear(lambda text: [kept(each) for each in formulas_of(text)], opening, closing)


@pytest.mark.parametrize(
    "piece", ["%stepcheck: skip\n", "{", "$", r"\[", r"\begin{a}", r"\item[", r"\csname", r"\expandafter", "`", "A. "]
)
def test_scanning_time_is_near_linear(piece):
    def scan(text):
        outline(Expander().text(text), {})
        markdown_tokens(text, "a.md")

    assert_near_linear(scan, piece + " ", "")
