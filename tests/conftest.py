import gc
import logging
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from symbolic.cli.app import main

settings.register_profile("stepcheck", database=None)  # no run depends on an earlier one
settings.load_profile("stepcheck")


@pytest.fixture(autouse=True)
def _settled_heap():
    """Terms are kept for the life of the process, and scanning them all again after each test takes seconds."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _no_step_ends_in_error(caplog, request):
    """stepcheck goes on after it has failed on a step, so no other assertion need notice."""
    caplog.set_level(logging.DEBUG, logger="symbolic")
    yield
    failures = [record for record in caplog.get_records("call") if record.name == "symbolic"]
    if failures and not request.node.get_closest_marker("plants_a_failure"):
        raise AssertionError(failures[0].getMessage()) from failures[0].exc_info[1]


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def stepcheck(capfd, monkeypatch, request):
    """Run the command from this process. Its workers are processes of their own."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["stepcheck", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        done = Finished(stopped.value.code, *capfd.readouterr())
        assert done.status != 4 or request.node.get_closest_marker("plants_a_failure"), done
        return done

    return run


@pytest.fixture
def pdflatex(tmp_path):
    """Compile a document, and give the log."""
    if shutil.which("pdflatex") is None:
        pytest.skip("pdflatex is not installed")

    def run(source):
        (tmp_path / "compiled.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "compiled.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
        assert done.returncode == 0, done.stdout[-2000:]
        return done.stdout

    return run
