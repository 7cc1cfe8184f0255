"""Antidifferences and antiderivatives, as SymPy proposes them. Each is checked by whoever uses it."""

import sys
from collections.abc import Callable
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

lazy import sympy
lazy from sympy import factor, integrate, summation
lazy from sympy.concrete.gosper import gosper_term
lazy from sympy.integrals.manualintegrate import manualintegrate

from symbolic.budget import Budget, OutOfBudget
from symbolic.terms import ops
from symbolic.terms.inspection import applications
from symbolic.terms.memory import memo_search
from symbolic.terms.tree import Term, Var
lazy from symbolic.terms.sympy_bridge import Bridge

type _Method = Callable[[Any, Any], Any]
_MOST_CALLS = 400_000


class _Interrupted(BaseException):
    """Not an `Exception`, since SymPy catches many of those and carries on."""


def antidifference(term: Term, t: Var, positive: tuple[Term, ...], budget: Budget) -> Term | None:
    """G with G(t) - G(t - 1) = term."""
    return _asked(_by_summation, term, t, positive, budget=budget)


def antiderivative(term: Term, x: Var, positive: tuple[Term, ...], budget: Budget) -> Term | None:
    """A function whose derivative for x > 0 is the term."""
    exponential = any(atom.op is ops.EXP for atom in applications(term))
    methods = (_by_rules, _by_risch) if exponential else (_by_risch, _by_rules)
    answers = (_asked(method, term, x, (*positive, x), budget=budget) for method in methods)
    return next((answer for answer in answers if answer is not None), None)


def _by_summation(expression: Any, index: Any) -> Any:
    if expression.is_polynomial(index):
        return summation(expression, (index, 1, index))
    shifted = expression.subs(index, index + 1)
    ratio = gosper_term(shifted, index)
    return None if ratio is None else factor(ratio) * shifted


def _by_risch(expression: Any, x: Any) -> Any:
    return integrate(expression, x, meijerg=False, heurisch=False, manual=False, conds="none")


def _by_rules(expression: Any, x: Any) -> Any:
    return manualintegrate(expression, x)


@memo_search
def _asked(method: _Method, term: Term, x: Var, positive: tuple[Term, ...], *, budget: Budget) -> Term | None:
    """SymPy has no limit of its own, so its calls of functions are counted."""
    calls = 0

    def count(frame: FrameType, _event: str, _argument: object) -> None:
        nonlocal calls
        if frame.f_code.co_flags & CO_GENERATOR:
            return  # it may be closing, and Python would then swallow the exception
        calls += 1
        if calls > _MOST_CALLS:
            raise _Interrupted
        if not calls % 1_000:
            try:
                budget.seconds()
            except OutOfBudget:
                raise _Interrupted from None

    bridge, previous = Bridge(positive), sys.gettrace()
    sys.settrace(count)
    try:
        answer = method(bridge.to_sympy(term), bridge.to_sympy(x))
        if answer is None or answer.has(sympy.Sum, sympy.Integral):
            return None
        return bridge.from_sympy(answer.replace(sympy.Piecewise, _generic_case))
    except _Interrupted, Exception:  # whatever goes wrong in SymPy, there is just no proposal
        budget.seconds()
        return None
    finally:
        sys.settrace(previous)


def _generic_case(*cases: Any) -> Any:
    return next((value for value, condition in cases if not condition.is_Equality), cases[-1][0])
