"""Antidifferences and antiderivatives, as SymPy proposes them. Each is checked by whoever uses it."""

import sys
from collections.abc import Callable
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from symbolic.tactics.effort import Budget, OutOfTime
from symbolic.terms.tree import Term, Var, replace

_MOST_CALLS = 400_000
_answers: dict[tuple[object, ...], Term | None] = {}


class _Interrupted(BaseException):
    """Not an `Exception`, since SymPy catches many of those and carries on."""


def antidifference(term: Term, t: Var, positive: tuple[Term, ...], budget: Budget) -> Term | None:
    """G with G(t) - G(t - 1) = term."""

    def propose(sympy: Any, expression: Any, index: Any) -> Any:
        shifted = expression.subs(index, index + 1)
        if expression.is_polynomial(index):
            return sympy.summation(expression, (index, 1, index))
        from sympy.concrete.gosper import gosper_term

        ratio = gosper_term(shifted, index)
        return None if ratio is None else sympy.factor(ratio) * shifted

    return _asked("antidifference", propose, term, t, positive, budget)


def antiderivative(term: Term, t: Var, x: Var, positive: tuple[Term, ...], budget: Budget) -> Term | None:
    """A function of the real x whose derivative is the term at t = x."""

    def propose(sympy: Any, expression: Any, variable: Any) -> Any:
        from sympy.integrals.manualintegrate import manualintegrate

        return manualintegrate(expression, variable)

    return _asked("antiderivative", propose, replace(term, {t: x}), x, (*positive, x), budget)


def _asked(
    question: str,
    propose: Callable[[Any, Any, Any], Any],
    term: Term,
    x: Var,
    positive: tuple[Term, ...],
    budget: Budget,
) -> Term | None:
    key = question, term, x, positive
    if key not in _answers:
        _answers[key] = _within_bounds(propose, term, x, positive, budget)
    return _answers[key]


def _within_bounds(
    propose: Callable[[Any, Any, Any], Any], term: Term, x: Var, positive: tuple[Term, ...], budget: Budget
) -> Term | None:
    """SymPy has no limit of its own, so its calls of functions are counted."""
    import sympy

    from symbolic.terms.sympy_bridge import Bridge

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
                budget.left()
            except OutOfTime:
                raise _Interrupted from None

    bridge, previous = Bridge(positive), sys.gettrace()
    sys.settrace(count)
    try:
        answer = propose(sympy, bridge.to_sympy(term), bridge.to_sympy(x))
        generic = answer is not None and answer.replace(sympy.Piecewise, _generic_case)
        return None if answer is None or generic.has(sympy.Sum, sympy.Integral) else bridge.from_sympy(generic)
    except (_Interrupted, Exception):  # whatever goes wrong in SymPy, there is just no proposal
        budget.left()
        return None
    finally:
        sys.settrace(previous)


def _generic_case(*cases: Any) -> Any:
    return next((value for value, condition in cases if not condition.is_Equality), cases[-1][0])
