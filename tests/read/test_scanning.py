import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.read.claims import latex_claim
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_DOCUMENT_BYTES


def found(result):
    return [(step.place.line, str(step.statement)) for step in result.steps]


@pytest.mark.parametrize(
    "wrapped",
    [
        "\\[\n%s\n\\]",
        "$$\n%s\n$$",
        *(f"\\begin{{{name}}}\n%s\n\\end{{{name}}}" for name in ("align*", "eqnarray", "gather", "multline")),
        "\\begin{equation}\\begin{split}\n%s\n\\end{split}\\end{equation}",
        "$$\\begin{aligned}\n%s\n\\end{aligned}$$",
    ],
)
@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
def test_each_relation_is_a_step_at_the_line_of_its_sign(check, wrapped, name):
    rows = "1 &< 2 + \\\\\n & 1 \\tag{a} \\\\[2pt]\n &\\overset{(i)}{=} (1 \\\\\n &\\quad + 2) && \\text{by algebra}"
    assert found(check(wrapped % rows, name)) == [(2, "1 < 2 + 1"), (4, "2 + 1 == 1 + 2")]


def test_chain_goes_on_in_the_next_display(check):
    result = check("$$1 < 2 \\quad (6)$$\n\n$$\\le 3 \\quad (7)$$", "notes.md")
    assert found(result) == [(1, "1 < 2"), (3, "2 <= 3")]
    assert [(step.place.label, step.continues) for step in result.steps] == [("6", False), ("7", True)]


def test_one_display_may_hold_several_claims(check):
    result = check(r"\begin{align} 1 &< 2, \quad 3 < 4 \\ -5 &< 6 \end{align}")
    assert [statement for _, statement in found(result)] == ["1 < 2", "3 < 4", "-5 < 6"]


def test_code_and_comments_are_not_mathematics(check):
    tex = "% $$1=2$$\n\\begin{verbatim}\n$$1=2$$\n\\end{verbatim}\\iffalse $$1=2$$ \\fi $$1<2$$"
    markdown = "```\n$$1=2$$\n```\n`$$1=2$$` <!-- $$1=2$$ --> 5% $$1<2$$\n\n    $$1=2$$\n"
    assert found(check(tex)) == found(check(markdown, "notes.md")) == [(4, "1 < 2")]


def test_markdown_quotations_and_site_escapes(check):
    assert found(check("> $$\n> 1 < 2\n> $$\n\n\\\\[ x\\_1 \\le x\\_1 \\\\]", "a.md")) == [
        (2, "1 < 2"),
        (5, "x_1 <= x_1"),
    ]


def test_windows_files_read_the_same(check):
    text = "% stepcheck: given x > 0\n\n\\[\nx + 1 > 1\n\\]\n"
    assert found(check("\ufeff" + text.replace("\n", "\r\n"))) == found(check(text)) == [(4, "x + 1 > 1")]


def test_macros_are_expanded(check):
    preamble = r"""\newcommand{\pow}[2][2]{#2^{#1}} \def\pair#1,#2.{#1 + #2} \DeclarePairedDelimiter\abs\lvert\rvert
    \let\oldsqrt\sqrt \renewcommand{\sqrt}[1]{\oldsqrt{#1}} \DeclareMathOperator{\mx}{max} \def\be{\begin{equation}}"""
    result = check(preamble + r"\be \pow{x} + \pow[4]{x} + \abs*{\pair a,b.} + \mx(\sqrt 2, 1) \ge 0 \end{equation}")
    assert found(result) == [(2, "x**2 + x**4 + abs(a + b) + max(sqrt(2), 1) >= 0")]


def test_macro_files_and_inputs_are_read(check, tmp_path):
    (tmp_path / "defs.sty").write_text("\\def\\e{\\epsilon}\n% stepcheck: given \\e > 0\n")
    (tmp_path / "part.tex").write_text("\n\\[ 2\\e > \\e \\]")
    result = check(r"\input part \input{gone}", macros=[tmp_path / "defs.sty"])
    (step,) = result.steps
    assert (step.verdict, step.place.file, step.place.line) == ("proved", str(tmp_path / "part.tex"), 2)
    assert "gone was not read" in str(result.notes[-1])


def test_input_reads_only_tex_inside_the_project(check, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "secret.tex").write_text("$$1<2$$")
    (tmp_path / "inner" / "data.txt").write_text("$$1<2$$")
    (tmp_path / "inner" / "link.tex").symlink_to(tmp_path / "secret.tex")
    assert not check(r"\input{data.txt}", "inner/notes.tex").steps
    for name in ("../secret", "link"):
        with pytest.raises(InputError, match="outside"):
            check(f"\\input{{{name}}}", "inner/notes.tex")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{x\b} \def\b{\a} $$\a = 1$$", "recursive"),
        (r"\input{notes}", "inputs itself"),
        ("x" * (MAX_DOCUMENT_BYTES + 1), "limit"),
        ("% stepcheck: gvien x > 0", "no directive"),
        (r"% stepcheck: given x \boxplus 0", "boxplus"),
        ("% stepcheck: given x > 1; x < 0\n$$x > 5$$", "contradict"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_refused_with_its_cause(check, text, cause):
    with pytest.raises(InputError, match=cause):
        check(text)


def test_one_bad_display_does_not_stop_the_rest(verdicts):
    assert verdicts(r"\[ \frac{1}{(2} = 3 \] \[ 9^{9^9} > 1 \] \[ 1 < 2 \]") == ["unread", "unread", "proved"]


def test_summary_counts_every_display(check):
    text = "$$y = 2$$ $$1<2$$ $$x$$\n% stepcheck: skip\n$$1=2$$ $3 = 4$"
    counted = "4 displays: 1 of definitions, 1 with steps, 1 without a relation, 1 skipped."
    assert str(check(text).notes[0]) == f"{counted} Inline mathematics is not checked."


PIECES = r"""x y n 1 2 . + - = < \le \in ( ) [ ] { } \{ \} | \| ^ _ ' , : / ! \frac \sqrt \sum \int d \log \max \dots
\mathbb{E} P \forall \infty \mid \sim \text{if} \begin{cases} \end{cases} & \\ \cup \implies \hat \left \right"""


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12))
def test_any_text_is_read_as_a_proposition_or_refused(pieces):
    try:
        claim, _ = latex_claim(" ".join(pieces))
    except InputError as error:
        assert "cannot read" in error.cause
    else:
        assert claim.sort.name == "proposition"


@pytest.mark.parametrize(
    "reason", [r"&& 1 + u \le e^u", r"&& (x \ge 1)", r"\quad \text{since } x \ge 1", r"&& \eqref{a}"]
)
def test_reason_beside_a_row_is_no_step_and_no_hypothesis(check, reason):
    rows = rf"x &\le x + 1 {reason} \\ &\le 2x"
    steps = check(f"% stepcheck: given x > 0\n\\begin{{align}}{rows}\\end{{align}}").steps
    assert [(str(step.statement), step.verdict) for step in steps] == [
        ("x <= x + 1", "proved"),
        ("x + 1 <= 2*x", "refuted"),
    ]


def test_two_dollars_amid_words_are_inline_where_one_is_never_used(check):
    assert found(check("For $$x > 1$$ we have\n\n$$x^2 > x$$", "notes.md")) == [(3, "x**2 > x")]
