"""A document is shown as its author wants it, in each medium."""

import pytest

import symbolic
from symbolic.render import github, html
from symbolic.render.terminal import Terminal, annotations_of

OPEN = "".join(f"Somehow $$\\|u_{{{n}}}\\| \\le c_{{{n}}}$$\n" for n in range(40))
SLIP = "After a while, $$(u - v)^2 = u^2 + 2uv + v^2$$\n"


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    path = tmp_path_factory.mktemp("causes") / "paper.tex"
    path.write_text(OPEN + SLIP)
    return symbolic.verify(path).results[0]


def test_the_slip_comes_first_and_the_rest_is_one_line(result):
    lines = Terminal().result(result).splitlines()
    assert ":41: suspect:" in lines[1]
    assert lines[2][lines[3].index("^")] == "+"
    assert lines[4].endswith("u^2 - 2uv + v^2$$")
    assert lines[-1] == "   40 open: may need to know more of `‖·‖` (lines 1, 2, 3, 4, 5, 6, 7, 8, ...)"
    assert len(lines) < 12


def test_one_line_is_explained(result):
    text = Terminal(explained=7).result(result)
    assert ":7: open:" in text
    assert ":41:" not in text
    assert "no relation sign" in Terminal(explained=99).result(result)


def test_the_page_leads_with_the_slip(result):
    page = html.section(result).html
    assert page.index("write `-` for `+`") < page.index("40 open: may need") < page.index("Every step")


def test_github_warns_of_the_slip_first(result):
    first, *_ = github.worst_first(annotations_of(result))
    assert github.command(first).startswith("::warning")
    assert first.line == 41


def test_a_folder_means_its_documents(tmp_path):
    (tmp_path / "main.tex").write_text("\\documentclass{article}\\begin{document}\\input{part}\\end{document}")
    (tmp_path / "part.tex").write_text("$$1 < 2$$")
    (tmp_path / "notes.md").write_text("$$2 < 3$$")
    assert [str(step.statement) for step in symbolic.verify(tmp_path).steps] == ["1 < 2", "2 < 3"]


def test_a_bound_letter_is_typeset_as_it_was_written(tmp_path):
    (tmp_path / "a.tex").write_text(r"Somehow \[ \inf_{\mathbf{x}} F(\mathbf{x}) \le 1 \]")
    assert r"F(\mathbf{x})" in symbolic.verify(tmp_path / "a.tex").to_latex(fragment=True)
