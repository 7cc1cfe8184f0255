import json

import pytest
from typer.testing import CliRunner

from symbolic import InputError
from symbolic.cli.commands import app


def run(*arguments):
    quick = ["simulate", "--horizon", "12", "--runs", "5"]
    return CliRunner().invoke(app, [*quick, *map(str, arguments)], catch_exceptions=False).stdout


def test_json_holds_each_policy_on_the_given_means():
    found = json.loads(run("--policy", "UCB", "--policy", "uniform", "--means", "1/2, −0.25,0", "--json"))
    assert [result["policy"] for result in found["policies"]] == ["ucb", "uniform"]
    assert found["policies"][0]["instances"][0]["means"] == [0.5, -0.25, 0]


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_the_suffix_gives_the_format_of_the_plot(tmp_path, name, start):
    assert "Lemma 3" in run("--means", "0,1", "--plot", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(("name", "cause"), [("notes.tex", "a plot is a"), ("no/a.png", "does not exist")])
def test_a_plot_that_cannot_be_written_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        run("--means", "0,1", "--plot", tmp_path / name)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("means", ["0,,1", "0;1", "1/0,1", ""])
def test_unreadable_means_are_refused(means):
    with pytest.raises(InputError, match="numbers between commas"):
        run("--means", means)
