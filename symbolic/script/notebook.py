"""How steps, results and theorems display in Jupyter. Each function is the `_repr_latex_` of a class."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symbolic.script.results import Result
    from symbolic.script.steps import Step
    from symbolic.script.theorems import Theorem


def _table(rows: list[tuple[str, str]]) -> str:
    body = r" \\ ".join(rf"\text{{{heading}}} & \displaystyle {formula}" for heading, formula in rows)
    return rf"$$\begin{{array}}{{rl}} {body} \end{{array}}$$"


def _row(step: Step) -> tuple[str, str]:
    from symbolic.terms.typesetting import latex

    return step.verdict, "" if step.statement is None else latex(step.statement)


def of_step(step: Step) -> str:
    return _table([_row(step)])


def of_result(result: Result) -> str:
    return _table([*map(_row, result.steps)])


def of_theorem(theorem: Theorem) -> str:
    """Its statement. Displaying a theorem does not check it."""
    from symbolic.terms.typesetting import latex

    given = [("given", latex(hypothesis)) for hypothesis in theorem.lemma.hypotheses]
    return _table([*given, ("then", latex(theorem.lemma.conclusion))])
