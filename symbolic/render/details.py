"""What there is to say about a step or a result, whatever the medium."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten
from typing import NamedTuple

from symbolic.judge.results import Result
from symbolic.judge.steps import Hypothesis, Step, Verdict
from symbolic.render.conditions import notable_conditions
from symbolic.terms import ops
from symbolic.terms.remarks import Remark, joined, remark
from symbolic.terms.tree import Term

_WORST_FIRST = (
    *(Verdict.ERROR, Verdict.REFUTED, Verdict.UNDEFINED, Verdict.SUSPECT, Verdict.OPEN, Verdict.UNREAD),
    *(Verdict.CONDITIONAL, Verdict.ASSUMED, Verdict.PROVED),
)
_LONGEST_POINT = 200  # characters. The JSON has all of a witness
_PLAIN_ORIGINS = ("", "given", "range")


class Detail(NamedTuple):
    heading: str
    content: Remark


def overall(result: Result) -> Verdict:
    """The worst verdict among a result's steps, and those of other results that it rests on."""
    found = {step.verdict for step in result.steps} | {s.verdict for step in result.steps for s in step.rests_on}
    found |= {Verdict.CONDITIONAL for each in result.taken if each.is_guess and found}
    return next((verdict for verdict in _WORST_FIRST if verdict in found), Verdict.OPEN)


def listed(terms: Sequence[Term], separator: str = "; ") -> Remark:
    return joined([remark("{}", term) for term in terms], separator)


def name_of(step: Step) -> str:
    """How another step refers to this one."""
    return f"({step.place.label})" if step.place.label else f"line {step.place.line}" if step.place.line else "a step"


def _with_origin(hypothesis: Hypothesis) -> Remark:
    plain = hypothesis.origin in _PLAIN_ORIGINS
    return remark("{}", hypothesis.term) if plain else remark("{} ({})", hypothesis.term, hypothesis.origin)


def _point(witness: Mapping[str, str], *, in_short: bool) -> str:
    """In short, plain letters come first, and sequences and functions as far as there is room."""
    names = sorted(witness, key=lambda name: (not name.isidentifier(), "[-" in name)) if in_short else witness
    point = ", ".join(f"{name} = {witness[name]}" for name in names)
    return shorten(point, _LONGEST_POINT) if in_short else point


def findings(step: Step) -> Iterator[Detail]:
    """The verdict's grounds: the witness, the reason and any repair."""
    if found := step.counterexample:
        if found.witness:
            yield Detail("at", remark("{}", _point(found.witness, in_short=step.verdict is Verdict.SUSPECT)))
        if found.sides:
            yield Detail("sides", remark("left {}, right {}", *found.sides))
        if found.undefined is not None and found.undefined not in step.reason.parts:
            yield Detail("no value", remark("{}", found.undefined))
    if step.reason:
        yield Detail("reason", step.reason)
    if step.needs and not step.repair:
        yield Detail("needs", listed(step.needs))
    if step.guesses:
        yield Detail("guesses", remark("{}", "; ".join(step.guesses)))
    if step.leans_on:
        yield Detail("from", joined([*map(_with_origin, step.leans_on)]))
    if step.repair:
        yield Detail("repair", step.repair)
    if step.rests_on:
        yield Detail("assumes", remark("{}", ", ".join(map(name_of, step.rests_on))))


def side_conditions(step: Step) -> Iterator[Detail]:
    """What was shown so that the terms of a proved step have values."""
    if step.verdict is Verdict.PROVED and step.statement is not None and (found := notable_conditions(step.statement)):
        yield Detail("defined as", listed(found))


def details(step: Step) -> Iterator[Detail]:
    """All that is known of a step: its hypotheses, its findings, its side conditions and SymPy's algebra."""
    if step.verdict is Verdict.PROVED:
        yield from findings(step)
        used = [_with_origin(hypothesis) for hypothesis in step.used if hypothesis.origin != "chosen"]
        if len(used) < len(step.used):
            used.append(remark("the values chosen above"))
        if used:
            yield Detail("using", joined(used))
    else:
        if step.given:
            yield Detail("given", joined([*map(_with_origin, step.given)]))
        yield from findings(step)
    if step.verdict is Verdict.OPEN and step.tried:
        yield Detail("tried", remark("{}", "; ".join(step.tried)))
    yield from side_conditions(step)
    for work in step.algebra:
        yield Detail("SymPy", remark("{}: {}", work.operation, ops.EQ(work.before, work.after)))


def source_of(step: Step) -> str:
    return " ".join(step.source.split())


def step_details(step: Step) -> Iterator[Detail]:
    """The details of a step, after its source if it was read from text."""
    if step.source and step.statement is not None:
        yield Detail("source", remark("{}", source_of(step)))
    yield from details(step)
