"""What `verify` and `prove` return: a report that can show itself."""

from symbolic.judge.results import Report
from symbolic.render.terminal import Terminal
lazy from symbolic.render.html import notebook
lazy from symbolic.render.latex import document, section


class Findings(Report):
    """`steps`, `exit_status` and `to_dict()` are those of the command."""

    def __repr__(self) -> str:
        return self.text(Terminal())

    def text(self, terminal: Terminal) -> str:
        return "\n".join(terminal.result(one) if one.name else terminal.claim(one.steps[0]) for one in self.results)

    def to_latex(self, *, fragment: bool = False, side_conditions: bool = False) -> str:
        sections = [section(result, with_conditions=side_conditions, fragment=fragment) for result in self.results]
        return document(sections, fragment=fragment)

    def _repr_html_(self) -> str:
        return notebook(self.results)
