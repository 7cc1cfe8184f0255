"""An output replaces only what stepcheck wrote, unless the user insists."""

from pathlib import Path

import pytest

NOTES = r"\input{chapter} \[ \two > 1 \]"
COMMANDS = {
    "out.tex": ["latex", "notes.tex", "-o"],
    "out.html": ["report", "notes.tex", "-o"],
    **{f"out.{kind}": ["simulate", "--means", "0,1", "--horizon", "5", "--plot"] for kind in ("png", "svg", "pdf")},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("notes.tex", "main.ltx", "MAIN.TEX"):
        Path(name).write_text(NOTES)
    Path("chapter.tex").write_text(r"\def\two{2}")


@pytest.mark.parametrize("name", COMMANDS)
def test_only_an_untouched_output_is_replaced_unasked(stepcheck, name):
    command, output = [*COMMANDS[name], name], Path(name)
    output.write_text("my own work")
    status, _, err = stepcheck(*command)
    assert (status, output.read_text()) == (2, "my own work")
    assert "--force" in err
    assert [stepcheck(*command, "--force").status, stepcheck(*command).status] == [0, 0]
    output.write_bytes(edited := output.read_bytes() + b"% a remark of my own\n")
    assert (stepcheck(*command).status, output.read_bytes()) == (2, edited)


@pytest.mark.parametrize("target", ["gaussian_kl", "notes.tex", "main.ltx", "MAIN.TEX"])
def test_an_input_of_a_document_is_not_replaced(stepcheck, target):
    assert stepcheck("latex", target, "-o", "chapter.tex").status == 2
    assert Path("chapter.tex").read_text() == r"\def\two{2}"


def test_not_even_force_replaces_what_is_being_checked(stepcheck):
    Path("link.tex").symlink_to("notes.tex")
    assert [stepcheck("latex", "notes.tex", "-o", name, "--force").status for name in ("./notes.tex", "link.tex")] == [
        2,
        2,
    ]
    assert Path("notes.tex").read_text() == NOTES


def test_an_output_is_known_after_git_has_changed_its_line_ends_and_keeps_its_mode(stepcheck):
    output = Path("out.tex")
    output.write_bytes(stepcheck("latex", "notes.tex").out.replace("\n", "\r\n").encode())
    output.chmod(0o600)
    assert stepcheck("latex", "notes.tex", "-o", output).status == 0
    assert output.stat().st_mode & 0o777 == 0o600


def test_a_run_that_fails_leaves_the_earlier_output(stepcheck):
    Path("out.tex").touch()
    assert stepcheck("latex", "notes.tex", "-o", "out.tex").status == 0
    earlier = Path("out.tex").read_text()
    assert stepcheck("latex", "gibbs", "missing.tex", "-o", "out.tex").status == 2
    assert Path("out.tex").read_text() == earlier
