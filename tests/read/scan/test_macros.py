import pytest

from symbolic.read.scan.macros import Expander
from symbolic.read.scan.tokens import GUESS, RECURSION, spelling
from symbolic.terms.errors import InputError


def expanded(text):
    return spelling(Expander().text(text)).replace(" ", "")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (r"\newcommand{\pow}[2][2]{#2^{#1}} \pow{x} + \pow[4]{y}", "x^{2}+y^{4}"),
        (r"\def\pair#1,#2.{#2-#1} \pair a,{b,c}.", "{b,c}-a"),
        (r"\DeclarePairedDelimiter\abs\lvert\rvert \abs*{x} \abs[\big]{x}", r"\left\lvertx\right\rvert" * 2),
        (r"\DeclareMathOperator*{\mx}{max} \mx", r"\operatorname{max}"),
        (r"\def\maker#1{\def#1##1{(##1)}} \maker\p \p x", "(x)"),
        (r"\def\set#1{\expandafter\def\csname c#1\endcsname{[#1]}} \set A \cA", "[A]"),
    ],
)
def test_arguments_are_passed_as_tex_passes_them(text, result):
    assert expanded(text) == result


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (r"\def\a{1} {\def\a{2}\a} \a", "{2}1"),
        (r"\def\a{1} \begingroup\def\a{2}\endgroup \a", "1"),
        (r"\def\a{1} \begin{x}\def\a{2}\end{x} \a", r"\begin{x}\end{x}1"),
        (r"\def\a{1} {{\gdef\a{2}}} \a", "{{}}2"),
        (r"\def\a{1} {\global\def\a{2}} \a", "{}2"),
        (r"{\def\a{2}} \a", r"{}\a"),
    ],
)
def test_definition_ends_with_its_group_unless_global(text, result):
    assert expanded(text) == result


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (r"\def\a{1} \let\b=\a \def\a{2} \b\a", "12"),
        (r"\let\old\sqrt \renewcommand\sqrt[1]{\old{#1+1}} \sqrt x", r"\sqrt{x+1}"),
        (r"\let\t\phi \let\phi\varphi \let\varphi\t \phi\varphi", r"\varphi\phi"),
        (r"\def\a{1} \edef\b{\a} \def\c{\a} \def\a{2} \b\c", "12"),
        (r"\def\a{1} \edef\b{\noexpand\a} \def\a{2} \b", "2"),
    ],
)
def test_let_and_edef_take_the_meaning_of_the_moment(text, result):
    assert expanded(text) == result


def test_providecommand_defines_only_what_is_new():
    text = r"\def\a{1} \providecommand\a{2} \providecommand\b{3} \providecommand\alpha{4} \a\b\alpha"
    assert expanded(text) == r"13\alpha"


def test_restyled_structure_keeps_its_meaning():
    assert expanded(r"\renewcommand\section[1]{x} \def\left{y} \section{A}\left") == r"\section{A}\left"


@pytest.mark.parametrize(
    "text",
    [
        r"\iffalse n \iftrue n \else n \fi \else y \fi",
        r"\newif\iflong \iflong n \fi \longtrue \iflong y \else n \fi",
        r"\def\a{1}\def\b{1} \ifx \a \b y \else n \fi",
        r"\ifdefined\missing n \else y \fi",
        r"\def\level{2} \ifnum\level>1 y \else n \fi",
        r"\newcommand\f[1]{\ifthenelse{\equal{#1}{}}{y}{n}} \f{}",
        r"\def\f{\@ifstar{y}{n}} \f*",
    ],
)
def test_conditional_that_can_be_decided_takes_one_branch(text):
    assert expanded(text) == "y"


def test_conditional_that_cannot_be_decided_is_marked():
    assert expanded(r"\ifvmode a \else b \fi") == rf"\ifvmodea{GUESS}b{GUESS}"


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\a{x\b} \def\b{\a}",
        r"\def\a{{\a}}",
        r"\def\a{\a\a}",
        r"\def\a{\b{x}} \def\b#1{\b{#1#1}}",
        r"\def\a{\b{x}} \def\b#1{#1\b{#1}\b{#1}}",
        r"\def\a{\b\b} \def\b#1{#1#1}",
    ],
)
def test_runaway_macro_spoils_only_its_own_formula(definition):
    first, *bad, last = expanded(definition + r"\def\ok{1} \ok;" + r"$\a$;" * 200 + r"\ok").split(";")
    assert (first, last, len(bad)) == ("1", "1", 200)
    assert all(RECURSION in each and each.endswith("$") and each.count("{") == each.count("}") for each in bad)


def test_macro_that_loops_through_its_argument_is_cut_short():
    assert expanded(r"\def\w#1{#1#1} \w\w ; 1").endswith(";1")


def test_macro_that_ran_away_can_be_redefined():
    assert expanded(r"\def\a{\a} \a \def\b{yy} \def\a{" + r"\b" * 99 + r"} \a") == RECURSION + "yy" * 99


def test_oversized_expansion_is_refused():
    with pytest.raises(InputError, match="limit"):
        expanded(r"\def\x{x}" + r"\edef\x{\x\x}" * 25)


@pytest.mark.parametrize(("use", "result"), [(r"\f{x}", "n1x"), (r"\f*[2]{x}", "s2x"), (r"\f{x}(a(b))", "n1x|a(b)")])
def test_xparse_arguments_may_be_left_out(use, result):
    definition = r"\NewDocumentCommand\f{s O{1} m d()}{\IfBooleanTF{#1}{s}{n}#2#3\IfValueT{#4}{|#4}}"
    assert expanded(definition + use) == result


def test_physics_is_known_only_once_loaded():
    assert expanded(r"\abs{x} \usepackage{amsmath,physics} \abs*{x}") == r"\abs{x}\lvertx\rvert"


def test_overlay_that_hides_its_text_on_some_slides_is_a_guess():
    assert expanded(r"\uncover<2->{a} \pause \alert<3>{b} \only<1>{c}") == f"ab{GUESS}c"


def test_expansion_stands_at_the_macro_and_arguments_where_they_were_typed():
    tokens = Expander().text("\\def\\f#1{a#1}\n\\f{\nb}")
    assert [(token.text, token.line) for token in tokens if token.text != " "] == [("a", 2), ("b", 3)]
