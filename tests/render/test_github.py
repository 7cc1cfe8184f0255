from pathlib import Path

import pytest

from symbolic.render import github


@pytest.fixture(autouse=True)
def paper(tmp_path, monkeypatch):
    """A job that runs in a folder of the checkout, on twelve steps that cannot be read and then twelve slips."""
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    Path("notes.tex").write_text(
        "\\[ 1 \\le \\frac{1} \\]\n" * 12 + "".join(f"\\[ {n} < 1 \\]\n" for n in range(2, 14))
    )


def levels(out):
    return [line.split()[0] for line in out.splitlines() if line.startswith("::")]


def test_annotations_stand_on_the_line_from_the_root_of_the_checkout_and_the_worst_come_first(stepcheck):
    out = stepcheck("verify", "notes.tex", "--format", "github").out
    assert out.startswith("::error file=paper/notes.tex,line=13,title=stepcheck%3A refuted::2 < 1%0A")
    assert levels(out) == ["::error"] * 12 + ["::notice"] * 12


def test_what_github_would_not_show_is_added_to_the_summary(stepcheck, monkeypatch):
    Path("summary.md").write_text("earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    out = stepcheck("verify", "notes.tex", "missing.tex", "--format", "github").out
    summary = Path("summary.md").read_text()
    assert levels(out) == ["::error"] * 10 + ["::notice"] * 10
    assert out.startswith("::error file=paper/missing.tex,title=stepcheck%3A bad input::")
    assert summary.startswith("earlier\n\n### stepcheck: 5 more findings")
    assert [summary.count(f"| {verdict} |") for verdict in ("refuted", "unread")] == [3, 2]


def test_a_summary_that_cannot_be_written_loses_nothing(stepcheck, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "no/such/folder")
    assert len(levels(stepcheck("verify", "notes.tex", "--format", "github").out)) == 24


def test_a_target_that_is_unknown_is_annotated(stepcheck):
    assert levels(stepcheck("verify", "gibs", "--format", "github").out) == ["::error"]


def test_text_in_the_summary_stays_text():
    table, _ = github.summary([github.Annotation("open", "<img src=x> | [a](b) `c`")])
    assert "<code>&#60;img src=x&#62; &#124; &#91;a&#93;(b) &#96;c&#96;</code>" in table


def test_the_summary_stays_within_what_github_takes():
    table, left_over = github.summary([github.Annotation("open", "x" * 1000)] * 2000)
    assert len(table) < 2**20
    assert table.count("| open |") + len(left_over) == 2000
