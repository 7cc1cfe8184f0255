import gc
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from symbolic.cli.app import main


@pytest.fixture(autouse=True)
def _settled_heap():
    """Terms are kept for the life of the process, and scanning them all again after each test takes seconds."""
    yield
    gc.collect()
    gc.freeze()


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def stepcheck(capsys, monkeypatch):
    """Run the command in this process, which spares each test the imports."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["stepcheck", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code, *capsys.readouterr())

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
