"""Prove or refute one claim."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from symbolic.api.findings import Findings
from symbolic.api.inputs import Input, read_problem
from symbolic.judge.claims import ASKED, Claim
from symbolic.judge.results import Result
from symbolic.judge.schedule import judge
from symbolic.judge.starting import start_a_check
from symbolic.judge.up_to_constant import judge_up_to_constant
from symbolic.terms import ops
from symbolic.terms.errors import InputError
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import PROP
from symbolic.terms.tree import children, subterms
from symbolic.theories.standard import STANDARD


def prove(claim: Input, given: Input | Iterable[Input] = (), timeout: float = 3) -> Findings:
    """Judge a claim under hypotheses, within `timeout` seconds. Raises `InputError` on bad input.

    >>> prove("x/x == 1", given=["x > 0"]).steps[0].verdict.value
    'proved'
    """
    if not isinstance(timeout, int | float) or not 0 < timeout < inf:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    start_a_check()
    problem = read_problem([claim], given)
    (statement,) = problem.terms
    if statement.sort is not PROP:
        raise InputError(f"{statement} claims nothing: write a relation with ==, <=, <, >=, > or !=")
    if any(is_app(part, ops.LESSSIM) for child in children(statement) for part in subterms(child)):
        raise InputError("lesssim must be the whole claim")
    decide = judge_up_to_constant if is_app(statement, ops.LESSSIM) else judge
    step = decide(Claim(statement, STANDARD, problem.hypotheses, work=ASKED, on_the_clock=True), seconds=timeout)
    step = replace(step, given=(*problem.declarations, *step.given))
    return Findings((Result("", (step,), hypotheses=step.given),))
