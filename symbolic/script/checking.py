"""Judge the lines of a theorem in order."""

from dataclasses import replace

from symbolic import kernel
from symbolic.script.results import Result
from symbolic.script.steps import Step, Verdict
from symbolic.script.theorems import Theorem
from symbolic.script.verdict import Claim, Memory, judge


def check(theorem: Theorem) -> Result:
    outline, memory = theorem.outline, Memory()
    steps: list[Step] = []
    for line in outline.lines:
        if line.assumed:
            steps.append(Step(line.place, Verdict.ASSUMED, line.statement, line.given))
            continue
        step = judge(Claim(line.statement, line.given, line.place, tuple(steps), memory=memory))
        steps.append(replace(step, continues=line.continues))
    conclusion = outline.conclusion.statement
    return Result(
        theorem.name, tuple(steps), theorem.title, theorem.summary, outline.hypotheses, outline.definitions, conclusion
    )


def closed_proof(theorem: Theorem) -> kernel.Theorem | None:
    return None
