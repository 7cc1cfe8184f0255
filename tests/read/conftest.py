import pytest

from symbolic.read.documents import Knowledge, check_document
from symbolic.theories.standard import STANDARD
from symbolic.theories.syntax import LANGUAGE


@pytest.fixture
def check(tmp_path):
    """Check some text as a document, with no library."""

    def run(text, name="notes.tex", **options):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return check_document(tmp_path / name, Knowledge(LANGUAGE, STANDARD), **options)

    return run


@pytest.fixture
def verdicts(check):
    return lambda *arguments, **options: [step.verdict.value for step in check(*arguments, **options).steps]


@pytest.fixture
def read(check):
    """The steps of a document as they are read. Each is taken on trust, so that none is searched for."""

    def run(lead, formula, after=""):
        directives = "".join(f"% stepcheck: {part}\n" for part in lead if not part[0].isupper())
        prose = " ".join(part for part in lead if part[0].isupper())
        return check(f"{directives}{prose}\n% stepcheck: assume\n\\[ {formula} \\] {after}\n").steps

    return run
