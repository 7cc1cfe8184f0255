"""The derivation of a divergence as lines of text."""

from collections.abc import Iterator

from symbolic.judge.results import Result
from symbolic.render.details import Detail, details, findings, listed
from symbolic.render.statements import equation
from symbolic.render.terminal import Terminal, detail_lines, stated
from symbolic.render.text import printable
from symbolic.terms.remarks import remark


def derivation(result: Result, terminal: Terminal) -> Iterator[str]:
    """The hypotheses, then each step with its case and its reason. The last steps are the answer."""
    heading = [Detail("let", remark("{}", equation(definition))) for definition in result.definitions]
    if result.hypotheses:
        heading.insert(0, Detail("given", listed([hypothesis.term for hypothesis in result.hypotheses])))
    yield from detail_lines(heading, 0)
    for step in result.steps:
        yield f"{terminal.verdict(step.verdict)} {stated(step)}"
        case = [hypothesis.term for hypothesis in step.given if hypothesis.origin == "case"]
        if case:
            yield from detail_lines([Detail("where", listed(case))])
        yield from detail_lines(details(step) if terminal.verbose else findings(step))
    yield from (printable(f"note: {note}") for note in result.notes)
