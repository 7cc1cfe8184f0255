"""SymPy's account of the steps whose authors did not ask it for one. It costs time, so it is made only on request."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symbolic.budget import Budget
from symbolic.judge.claims import Claim, Memory
from symbolic.judge.guard import guarded
from symbolic.judge.results import Result
from symbolic.judge.schedule import follows_routinely
from symbolic.judge.steps import Derivation, Step, Verdict
from symbolic.script import algebra
from symbolic.terms import ops
from symbolic.terms.errors import InputError
from symbolic.terms.logic import Eq, is_app
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import subterms
from symbolic.theories.standard import STANDARD


def with_algebra(result: Result) -> Result:
    """The result, with SymPy's collected form of each side that has a sum or expectation, if the kernel agrees."""
    memory, steps = Memory(), []
    for position, step in enumerate(result.steps):
        steps.append(guarded(step, partial(_with_own_algebra, step, result.steps[: position + 1], memory)))
    return replace(result, steps=tuple(steps))


def _with_own_algebra(step: Step, earlier: tuple[Step, ...], memory: Memory) -> Step:
    found = step.algebra or tuple(_confirmed(step, earlier, memory))
    return replace(step, algebra=found) if found else step


def _confirmed(step: Step, earlier: tuple[Step, ...], memory: Memory) -> Iterator[Derivation]:
    statement = step.statement
    if step.verdict is not Verdict.PROVED or statement is None or not is_app(statement, *ops.RELATIONS):
        return
    for side in statement.args[1:] if step.continues else statement.args:
        if not is_number(side.sort) or not any(is_app(part, ops.SUM, ops.INTEGRAL) for part in subterms(side)):
            continue
        try:
            found = algebra.collect(side)
        except InputError:  # SymPy gave a form that is no term
            continue
        claim = Claim(Eq(side, found.after), STANDARD, step.given, earlier=earlier, memory=memory)
        if found.after != side and follows_routinely(claim, Budget()):
            yield found
