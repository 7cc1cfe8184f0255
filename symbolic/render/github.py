"""Steps that need attention, as GitHub Actions annotations on their lines."""

from symbolic.render.details import step_details
from symbolic.render.terminal import detail_lines, stated
from symbolic.render.text import printable, short_path
from symbolic.script.results import Result
from symbolic.script.steps import Verdict
from symbolic.terms.errors import InputError

_LEVELS = {Verdict.REFUTED: "error", Verdict.UNDEFINED: "error", Verdict.OPEN: "warning"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def annotation(level: str, title: str, message: str, file: str | None, line: int | None) -> str:
    """
    >>> print(annotation("error", "refuted", "50%\\n::stop", "a,b.tex", 3))
    ::error file=a%2Cb.tex,line=3,title=stepcheck%3A refuted::50%25%0A::stop
    """
    properties = {"file": file and short_path(file), "line": line, "title": f"stepcheck: {title}"}
    escape = str.maketrans(_IN_PROPERTY)
    written = ",".join(f"{key}={printable(str(value)).translate(escape)}" for key, value in properties.items() if value)
    text = "\n".join(map(printable, message.split("\n")))
    return f"::{level} {written}::{text.translate(str.maketrans(_IN_MESSAGE))}"


def annotations(result: Result) -> str:
    return "\n".join(
        annotation(
            _LEVELS.get(step.verdict, "notice"),
            step.verdict,
            "\n".join([stated(step), *detail_lines(step_details(step), 0)]),
            step.place.file,
            step.place.line,
        )
        for step in result.steps
        if not step.holds
    )


def failure(error: Exception) -> str:
    if isinstance(error, InputError):
        return annotation("error", "bad input", error.cause, error.file, error.line)
    return annotation("error", "failure", str(error), None, None)
