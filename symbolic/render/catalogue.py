"""Statements without their proofs: the library's theorems, and the axioms that results rest on."""

from collections.abc import Sequence

from symbolic.kernel import AXIOMS, Axiom
from symbolic.render.details import statement
from symbolic.render.terminal import detail_lines, stated
from symbolic.render.text import counted, printable
from symbolic.script.results import Result
from symbolic.script.steps import Hypothesis, Verdict
from symbolic.script.theorems import Theorem


def entry(theorem: Theorem) -> str:
    outline = theorem.outline
    heading = theorem.name + (f" ({theorem.title})" if theorem.title else "")
    words = [f"    {theorem.summary}"] if theorem.summary else []
    lines = detail_lines(statement(outline.hypotheses, outline.definitions, outline.conclusion.statement))
    return "\n".join([*map(printable, (heading, *words)), *lines])


def _axiom(axiom: Axiom) -> str:
    found = statement([Hypothesis(guard) for guard in axiom.guards], (), axiom.conclusion)
    return "\n".join([f"{axiom.name}: {axiom.summary}", *detail_lines(found)])


def gaps(result: Result) -> list[str]:
    """The steps of a result, or behind it, that the kernel did not prove."""
    steps = (*result.steps, *(assumed for step in result.steps for assumed in step.rests_on))
    return [f"{step.verdict}: {stated(step)}" for step in steps if step.verdict is not Verdict.PROVED]


def foundations(basis: frozenset[str], unproved: Sequence[str]) -> str:
    axioms, oracles = [axiom for axiom in AXIOMS.values() if axiom.name in basis], sorted(basis - AXIOMS.keys())
    summary = counted(len(axioms), "axiom") + (f"; oracles: {', '.join(oracles)}" if oracles else "")
    return "\n".join([*map(_axiom, axioms), *dict.fromkeys(unproved), printable(summary)])
