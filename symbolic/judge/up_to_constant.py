"""Claims that hold up to a constant: `a <~ b` says that one number c > 0 has a <= c*b throughout."""

from dataclasses import replace
from functools import partial

from symbolic.budget import Budget, OutOfBudget
from symbolic.judge.claims import Claim
from symbolic.judge.guard import guarded, unless_failed
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Step, Verdict
from symbolic.terms import ops
from symbolic.terms.logic import And, Eq, Or, is_app
from symbolic.terms.remarks import joined, remark

_CONSTANTS = (1, 2, 3, 4, 8, 16, 32, 100, 1000, 10**4, 10**6, 10**9)


def judge_up_to_constant(claim: Claim, *, seconds: float = 30) -> Step:
    """Judge `a <~ b`. A proved step states the constant. A witness refutes it only by failing for every constant."""
    step = claim.open_step()
    return guarded(step, partial(_with_a_constant, claim, step, seconds))


def _with_a_constant(claim: Claim, step: Step, seconds: float) -> Step:
    assert is_app(claim.statement, ops.LESSSIM)
    small, large = claim.statement.args
    budget, beaten = Budget(seconds, real_time=claim.on_the_clock), 0
    try:
        # Some constant serves at this point. The first alternative is there so that both sides must have values.
        some_constant = Or(small < large, large > 0, small < 0, And(Eq(small, 0), Eq(large, 0)))
        pointwise = judge(replace(claim, statement=some_constant, repair=False), seconds=budget.seconds() / 4)
        if unless_failed(pointwise).verdict in (Verdict.REFUTED, Verdict.UNDEFINED):
            why = remark("it fails there for every constant") if pointwise.verdict is Verdict.REFUTED else None
            found = pointwise.counterexample and replace(pointwise.counterexample, sides=None)
            return replace(step, verdict=pointwise.verdict, counterexample=found, reason=why or pointwise.reason)
        for constant in _CONSTANTS:
            bound = small <= (large if constant == 1 else constant * large)
            attempt = judge(replace(claim, statement=bound, repair=False), seconds=budget.seconds() / 2)
            if unless_failed(attempt).verdict is Verdict.PROVED:
                found_it = remark("it holds with the constant {}", str(constant))
                return replace(attempt, reason=joined([found_it, attempt.reason]))
            beaten = constant if attempt.verdict is Verdict.REFUTED else beaten
    except OutOfBudget:
        pass
    too_small = f"; {beaten:,} is too small" if beaten else ""
    return replace(step, reason=remark("no constant was found{}", too_small))
