"""Statements without their proofs: the library's theorems, and the axioms that results rest on."""

import re
from collections.abc import Iterator, Sequence

from symbolic.judge.results import Result
from symbolic.judge.steps import Hypothesis, Verdict
from symbolic.kernel import AXIOMS, Axiom
from symbolic.language.theorems import Theorem
from symbolic.render.details import Detail
from symbolic.render.statements import statement
from symbolic.render.terminal import detail_lines, stated
from symbolic.render.text import counted, printable
from symbolic.terms.typesetting import latex

_INTRODUCTION = """# The library

These statements are printed from the theorems by `stepcheck list --markdown`. Letters are real unless they are listed
as integers. Cite a theorem by its name: `by=name` in a proof file, or `% stepcheck: by name` in a document."""


def _heading(theorem: Theorem) -> str:
    return theorem.name + (f" ({theorem.title})" if theorem.title else "")


def _statement(theorem: Theorem) -> Iterator[Detail]:
    return statement(theorem.outline.hypotheses, theorem.outline.definitions, theorem.outline.conclusion.statement)


def entry(theorem: Theorem) -> str:
    words = [f"    {theorem.summary}"] if theorem.summary else []
    return "\n".join([*map(printable, (_heading(theorem), *words)), *detail_lines(_statement(theorem))])


def markdown(theorems: Sequence[Theorem]) -> str:
    """A page of statements, with mathematics as GitHub sets it."""

    def text(words: str) -> str:
        return re.sub(r"[\\`*<$&]|(?<!\w)_|\](?=\()", r"\\\g<0>", printable(words))

    parts = [_INTRODUCTION]
    for theorem in theorems:
        items = [
            f"- {heading}: " + "".join(text(p) if isinstance(p, str) else f"$`{latex(p)}`$" for p in content.parts)
            for heading, content in _statement(theorem)
        ]
        parts += filter(None, (f"## {text(_heading(theorem))}", text(theorem.summary), "\n".join(items)))
    return "\n\n".join(parts)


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
