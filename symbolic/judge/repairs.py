"""Small changes that make a refuted or undefined step true. Testing picks the candidate; only a proof admits it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from random import Random

from symbolic.budget import Budget
from symbolic.judge.steps import Step, Verdict
from symbolic.models.model import Meanings
from symbolic.models.problems import Problem
from symbolic.models.search import Search
from symbolic.terms import ops
from symbolic.terms.logic import TRUE, Ne, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, REAL
from symbolic.terms.tree import Num, Op, Term, Var, subterms

type Proves = Callable[[Term, tuple[Term, ...]], bool]
"""Whether a statement is proved, given the step's hypotheses and these further ones."""

_LEAST_SHARE = 0.25  # a condition that keeps fewer of the drawn models changes the claim too much
_SIGNS = {ops.LE: "<=", ops.GE: ">="}
_PLAIN = (*ops.RELATIONS, ops.ADD, ops.SUB, ops.NEG)
_OTHER_RELATIONS: Mapping[Op, tuple[Op, ...]] = {
    ops.LT: (ops.LE, ops.GE),
    ops.GT: (ops.GE, ops.LE),
    ops.LE: (ops.GE,),
    ops.GE: (ops.LE,),
    ops.EQ: (ops.LE, ops.GE),
}


def repaired(step: Step, proves: Proves, meanings: Meanings, budget: Budget) -> Step:
    """The step with its `repair` and `needs`, if a simple repair is proved."""
    statement, hypotheses = step.statement, [hypothesis.term for hypothesis in step.given]
    assert statement is not None

    def tests(claim: Term, *further: Term) -> Search:
        return Search(Problem(claim, [*hypotheses, *further], meanings), Random(2), budget)

    if (
        step.verdict is Verdict.REFUTED
        and is_app(statement, *_OTHER_RELATIONS)
        and statement.args[0].sort in (INT, REAL)
    ):
        for relation in _OTHER_RELATIONS[statement.op]:
            variant = relation(*statement.args)
            if tests(variant).survives():
                return replace(step, repair=remark("holds with {}", _SIGNS[relation])) if proves(variant, ()) else step
    candidates = [condition for condition in _conditions(step, statement) if not _asserts(condition, statement)]
    shares = tests(statement).shares_kept(candidates) if candidates else []
    for share, need in sorted(zip(shares, candidates, strict=True), key=lambda pair: -pair[0])[:3]:
        # A bound that leaves a variable one value is no repair.
        room = Ne(*need.args) if is_app(need, ops.LE, ops.GE) else TRUE
        if share >= _LEAST_SHARE and tests(statement, need).survives() and tests(TRUE, need).shares_kept([room])[0]:
            found = replace(step, needs=(need,), repair=remark("holds if {}", need))
            return found if proves(statement, (need,)) else step
    return step


def _conditions(step: Step, statement: Term) -> Iterator[Term]:
    """Bounds that shut the witness out, and what it takes for the statement to have a value."""
    assert step.counterexample is not None
    for variable in sorted((v for v in statement.free if v.sort in (INT, REAL)), key=lambda v: v.name):
        try:
            value = Fraction(step.counterexample.witness.get(variable.name, ""))
        except ValueError:
            continue
        yield from _excluding(variable, value)
    if step.verdict is Verdict.UNDEFINED:
        yield from step.side_conditions


def _excluding(variable: Var, value: Fraction) -> Iterator[Term]:
    if variable.sort is INT:
        yield from (variable >= value + 1, variable >= value + 2)
        return
    if value.denominator <= 2:
        yield from (variable > value, variable < value, Ne(variable, value))
    yield from (variable >= end if value < end else variable <= end for end in (0, 1) if value != end)


def _asserts(condition: Term, statement: Term) -> bool:
    """Whether the claim only says how its variables compare, so that a condition on them all is the claim again."""
    is_plain = all(isinstance(part, Num | Var) or is_app(part, *_PLAIN) for part in subterms(statement))
    return condition == statement or (is_plain and condition.free == statement.free)
