import json
from pathlib import Path

import pytest

from symbolic.read.scan.macros import Expander
from symbolic.read.scan.outline import Begin, Block, Display, Inline, Sentence, outline
from symbolic.read.scan.sources import MARKDOWN, Sources
from symbolic.read.scan.tokens import spelling
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_DOCUMENT_BYTES


class Project:
    def __init__(self, folder):
        self.folder = folder
        (folder / ".git").mkdir(parents=True)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def parts(self, name, content, macros=()):
        path = self.write(name, content)
        sources = Sources(path)
        self.expander = Expander(sources)
        for companion in (*sources.companions(), *macros):
            self.expander.file(companion, path)
        return outline(self.expander.file(path), self.expander.theorems, markdown=path.suffix in MARKDOWN)

    def formulas(self, name, content, macros=(), kind=Display):
        """The line of each one's first token, and its text without spaces."""
        sentences = [part for part in self.parts(name, content, macros) if isinstance(part, Sentence)]
        found = [piece for sentence in sentences for piece in sentence.pieces if isinstance(piece, kind)]
        visible = [[token for token in each.tokens if token.text not in (" ", "\\par")] for each in found]
        return [(tokens[0].line, spelling(tokens)) for tokens in visible]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
@pytest.mark.parametrize(
    "wrapped",
    [
        "\\[\n%s\n\\]",
        "$$\n%s\n$$",
        "\\begin{alignat}{2}\n%s\n\\end{alignat}",
        *(f"\\begin{{{name}}}\n%s\n\\end{{{name}}}" for name in ("align*", "eqnarray", "gather", "multline")),
    ],
)
def test_display_is_found_at_its_line(project, name, wrapped):
    assert project.formulas(name, wrapped % "1 < 2") == [(2, "1<2")]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be 1<2 \ee",
        r"\newcommand\eq[1]{\[#1\]} \eq{1<2}",
        r"\newenvironment{calc}{\begin{align*}}{\end{align*}} \begin{calc} 1<2 \end{calc}",
    ],
)
def test_display_may_be_made_by_a_macro(project, text):
    assert project.formulas("a.tex", text) == [(1, "1<2")]


def test_code_and_comments_are_not_mathematics(project):
    tex = "% $$1=2$$\n\\begin{verbatim}\n$$1=2$$\n\\end{verbatim}\\iffalse $$1=2$$ \\fi $$1<2$$"
    markdown = "```\n$$1=2$$\n```\n`$$1=2$$` <!-- $$1=2$$ --> 5% $$1<2$$\n\n    $$1=2$$\n"
    assert project.formulas("a.tex", tex) == project.formulas("a.md", markdown) == [(4, "1<2")]


def test_inline_formulas_may_touch(project):
    assert project.formulas("a.tex", "So $a$$b$ and $c$.", kind=Inline) == [(1, "a"), (1, "b"), (1, "c")]


def test_unclosed_inline_formula_ends_with_its_paragraph(project):
    assert project.formulas("a.tex", "So $x^{2$ here.\n\nThen \\[ 1<2 \\]") == [(3, "1<2")]


def test_input_of_an_input_is_resolved_from_the_root(project):
    project.write("setup/preamble.tex", r"\input{setup/names}")
    project.write("setup/names.tex", r"\def\n{7}")
    project.write("setup/setup/names.tex", r"\def\n{0}")
    assert project.formulas("main.tex", r"\input setup/preamble \[ \n \]") == [(1, "7")]


def test_local_package_is_read(project):
    project.write("mine.sty", r"\def\n{7} \endinput \def\n{0}")
    assert project.formulas("main.tex", r"\usepackage{mine} \[ \n \]") == [(1, "7")]


@pytest.mark.parametrize("name", ["../outside", "link", "data.txt", "gone", "main"])
def test_input_that_is_no_other_tex_file_of_the_project_is_never_opened(project, tmp_path, monkeypatch, name):
    (tmp_path / "outside.tex").write_text("$$1=2$$")
    (project.folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    project.write("data.txt", "$$1=2$$")
    opened, read_bytes = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: opened.append(path.name) or read_bytes(path))
    assert project.formulas("main.tex", f"\\input{{{name}}} $$1<2$$") == [(1, "1<2")]
    assert (opened, [missing for missing, _ in project.expander.missing]) == (["main.tex"], [name])


def test_chapter_has_the_macros_of_the_root_that_it_names(project):
    project.write("main.tex", r"\def\n{7} \begin{document} $$0$$ \input{parts/one} \end{document}")
    assert project.formulas("parts/one.tex", "% !TEX root = ../main.tex\n$$\\n$$") == [(2, "7")]


@pytest.mark.parametrize(
    ("preamble", "result"),
    [
        (r"\let\old\sqrt \renewcommand\sqrt[1]{\old{#1+1}}", r"\sqrt{\phi+1}"),
        (r"\let\t\phi \let\phi\varphi \let\varphi\t", r"\sqrt{\varphi}"),
    ],
)
def test_preamble_that_is_read_twice_means_what_it_does_once(project, preamble, result):
    macros = [project.write("preamble.tex", preamble)]
    assert project.formulas("a.tex", r"\input{preamble} $$\sqrt{\phi}$$", macros) == [(1, result)]


def test_latin_1_is_read_only_if_declared(project):
    text = "Théorème $$1<2$$".encode("latin-1")
    assert project.formulas("a.tex", b"\\usepackage[latin1]{inputenc}\n" + text) == [(2, "1<2")]
    with pytest.raises(InputError, match="UTF-8"):
        project.parts("a.tex", text)


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
def test_windows_files_read_the_same(project, name):
    text = "Words\n\n\\[\nx + 1 > 1\n\\]\n"
    assert project.formulas(name, "\ufeff" + text.replace("\n", "\r\n")) == [(4, "x+1>1")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tex", "x" * (MAX_DOCUMENT_BYTES + 1), "limit"),
        ("a.tex", "% stepcheck: given x^{2 > 0", "braces"),
        ("a.ipynb", "{", "not a notebook"),
        ("a.ipynb", "[]", "not a notebook"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_file_is_refused_with_its_cause(project, name, text, cause):
    with pytest.raises(InputError, match=cause):
        project.parts(name, text)


@pytest.mark.parametrize(
    ("text", "inline"),
    [
        ("It costs $5 or $10.", []),
        (r"Pay \$3 if $x>0$.", ["x>0"]),
        ("One $ here\n\nand one $ there.", []),
        ("Both {math}`a_1` and $`b_1`$ and \\(c\\).", ["a_1", "b_1", "c"]),
        ("For $$x > 1$$ we have", []),
    ],
)
def test_inline_mathematics_is_told_from_prices(project, text, inline):
    assert [found for _, found in project.formulas("a.md", text, kind=Inline)] == inline


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("> $$\n> 1 < 2\n> $$", (2, "1<2")),
        ("\\\\[ x\\_1 \\le 2 \\\\]", (1, r"x_1\le2")),
        ("```math\n1 < 2\n```", (2, "1<2")),
        ("```{math}\n:label: a\n1 < 2\n```", (2, r"\label{a}1<2")),
        ("````{prf:lemma}\nThen\n```{math}\n1 < 2\n```\n````", (4, "1<2")),
        ("- item\n\n    $$1 < 2$$", (3, "1<2")),
    ],
)
def test_markdown_dialects_have_their_displays(project, text, found):
    assert project.formulas("a.md", text) == [found]


@pytest.mark.parametrize("text", ["::: {#lem-a}\nIt holds.\n:::", "```{prf:lemma}\n:label: lem-a\nIt holds.\n```"])
def test_markdown_division_is_a_theorem_with_its_label(project, text):
    begun = project.parts("a.md", text)[0]
    assert (begun.block, begun.labels) == (Block.THEOREM, ["lem-a"])


@pytest.mark.parametrize(
    "head",
    [
        "---\nmath:\n  '\\sq': '#1^2'\n---\n",
        "---\nheader-includes:\n  - \\newcommand{\\sq}[1]{#1^2}\n---\n",
        '<script>\nMathJax = {tex: {macros: {\nsq: ["#1^2", 1]}}}\n</script>\n',
        "\n\n\nSay ${\\def\\sq#1{#1^2}}$.\n",
    ],
)
def test_markdown_page_may_define_macros(project, head):
    assert project.formulas("a.md", head + "\n$$\\sq x$$") == [(6, "x^2")]


def test_site_configuration_defines_macros(project):
    project.write("_config.yml", "sphinx:\n  config:\n    tex:\n      macros:\n        sq: ['#1^2', 1]\n")
    assert project.formulas("pages/a.md", "$$\\sq x$$") == [(1, "x^2")]


def test_notebook_has_the_displays_of_its_markdown_at_the_lines_of_its_file(project):
    cells = [
        {"cell_type": "code", "source": ["'$$1=2$$'"]},
        {"cell_type": "markdown", "source": []},
        {"cell_type": "markdown", "source": ["Words\n", "$$1<2$$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    ((line, found),) = project.formulas("a.ipynb", text)
    assert found == "1<2"
    assert found in text.split("\n")[line - 1]


def test_newtheorem_names_its_block(project):
    begun = project.parts("a.tex", r"\newtheorem{hyp}[thm]{Assumption} \begin{hyp} It holds. \end{hyp}")[0]
    assert isinstance(begun, Begin)
    assert (begun.block, begun.name) == (Block.DEFINITION, "Assumption")
