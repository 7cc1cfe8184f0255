"""Every example in the README and the docs runs.

A page runs from top to bottom in a scratch directory that holds a copy of docs/.

- `pycon` blocks are doctests.
- In `console` blocks, each `$ stepcheck ...` must print what follows it, and `$ echo $?` its exit status.
  `...` stands for any text, and a command with nothing after it must not report bad input.
- A block whose first line is a comment with a file name, such as `# mine.py`, is saved under that name.
- Other `python` blocks are executed.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|%|<!--) ([\w-]+\.(?:py|tex|sty|md))(?: -->)?\n")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_console(block, stepcheck):
    status = None
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *arguments = shlex.split(command.replace("\\\n", " "), comments=True)
        if command == "echo $?":
            assert status == int(expected)
            continue
        assert program == "stepcheck", f"only stepcheck runs in a console block; use a `sh` block for {command}"
        status, out, err = stepcheck(*arguments)
        if expected.strip():
            assert doctest.OutputChecker().check_output(expected, out + err, FLAGS), f"$ {command}\n{out}{err}"
        else:
            assert status != 2, f"$ {command}\n{err}"


def run_doctest(block, names, page):
    report = []
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
    failed, _ = doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_print_what_the_page_says(page, stepcheck, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "example"}
    for _, language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if saved := FILE_NAME.match(block):
            Path(saved[1]).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block, stepcheck)
        elif language == "pycon":
            run_doctest(block, names, page)
        elif language == "python":
            exec(compile(block, str(page), "exec"), names)


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`|\$[^$\n]*\$", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
        for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_library_page_is_current(stepcheck):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    assert page == stepcheck("list", "--markdown").out, "run: stepcheck list --markdown > docs/library.md"
