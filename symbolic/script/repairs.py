"""Small changes that make a refuted or undefined step true. Testing picks the candidates; only a proof admits one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from symbolic.numeric.search import survives
from symbolic.script.steps import Step, Verdict
from symbolic.terms import ops
from symbolic.terms.logic import TRUE, And, Ne, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, REAL
from symbolic.terms.tree import App, Num, Op, Term, Var, subterms

Proves = Callable[[Term, tuple[Term, ...]], bool]
"""Whether a statement is proved, given the step's hypotheses and these further ones."""

_MOST_TESTED, _MOST_TRIED = 14, 2
_PLAIN = (*ops.RELATIONS, ops.ADD, ops.SUB, ops.NEG)
_SIGNS = {ops.LE: "<=", ops.GE: ">="}
_WEAKER: Mapping[Op, tuple[Op, ...]] = {
    ops.LT: (ops.LE, ops.GE),
    ops.GT: (ops.GE, ops.LE),
    ops.LE: (ops.GE,),
    ops.GE: (ops.LE,),
    ops.EQ: (ops.LE, ops.GE),
}


def repaired(step: Step, proves: Proves, seconds: float) -> Step:
    """The step with its `repair` and `needs`, if a simple repair is proved. `seconds` bounds each test of one."""
    statement, hypotheses = step.statement, [hypothesis.term for hypothesis in step.given]
    assert statement is not None
    plausible = (
        (variant, needs)
        for variant, needs in islice(_candidates(step, statement), _MOST_TESTED)
        if survives(variant, [*hypotheses, *needs], seconds=seconds)
        and all(survives(TRUE, [*hypotheses, *needs, room], seconds=seconds) for room in _room(needs))
        and not (needs and _restates(And(*needs), statement))
    )
    for variant, needs in islice(plausible, _MOST_TRIED):
        if proves(variant, needs):
            if needs:
                return replace(step, needs=needs, repair=remark("holds if {}", And(*needs)))
            assert isinstance(variant, App)
            return replace(step, repair=remark("holds with {}", _SIGNS[variant.op]))
    return step


def _candidates(step: Step, statement: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    assert step.counterexample is not None
    if step.verdict is Verdict.REFUTED and is_app(statement, *_WEAKER) and statement.args[0].sort in (INT, REAL):
        yield from ((relation(*statement.args), ()) for relation in _WEAKER[statement.op])
    variables = sorted((v for v in statement.free if v.sort in (INT, REAL)), key=lambda variable: variable.name)
    values = {v: _rational(step.counterexample.witness.get(v.name, "")) for v in variables}
    bounds = [bound for v, value in values.items() if value is not None for bound in _excluding(v, value)]
    for _, bound in sorted(bounds, key=lambda entry: entry[0])[: _MOST_TESTED - 3]:
        yield statement, (bound,)
    if step.verdict is Verdict.UNDEFINED:
        hypotheses = [hypothesis.term for hypothesis in step.given]
        failing = tuple(c for c in step.side_conditions if not survives(c, hypotheses, seconds=1))
        yield from [(statement, failing)] * (0 < len(failing) <= 2 and statement not in failing)


def _excluding(variable: Var, value: Fraction) -> Iterator[tuple[int, Term]]:
    """Conditions that a value fails, each with a rank: the lower, the less it takes away."""
    if variable.sort is INT:
        yield from ((1, variable >= value + 1), (3, variable >= value + 2), (3, variable <= value - 1))
    elif value in (0, 1) or value.denominator == 2:
        yield from ((2, Ne(variable, value)), (1, variable > value), (1, variable < value))
    for end in (0, 1):
        if value != end:
            yield 2, variable >= end if value < end else variable <= end
    yield from [(3, variable > 0)] * (value < 0)


def _restates(condition: Term, statement: Term) -> bool:
    """Whether the claim says no more than how its variables compare, so that the condition just asserts it."""
    is_plain = all(isinstance(part, Num | Var) or is_app(part, *_PLAIN) for part in subterms(statement))
    return is_plain and condition.free == statement.free


def _room(needs: tuple[Term, ...]) -> list[Term]:
    """What must still be possible: a bound that leaves a variable one value is no repair."""
    return [Ne(*need.args) for need in needs if is_app(need, ops.LE, ops.GE)]


def _rational(text: str) -> Fraction | None:
    try:
        return Fraction(text)
    except ValueError:
        return None
