"""The oracle for quantifier-free arithmetic: Z3."""

import os
import time
from collections.abc import Sequence
from functools import cache
from typing import Literal, get_args

import z3

from symbolic.kernel import smt
from symbolic.kernel.theorem import Rejected, Theorem, derive, require_closed, statement
from symbolic.terms.sorts import PROP
from symbolic.terms.tree import Term
from symbolic.z3_options import our_turn

Method = Literal["linear", "mixed", "real"]
_GROEBNER_DEGREE, _LONG_SEARCH, _SHORT_SECONDS = 10, 200_000, 0.35
_OUT_OF_RESOURCES = ("canceled", "resource limit", "timeout", "memory")


@cache
def _shared_context(_method: Method, _process: int) -> z3.Context:
    return _new_context()


def restart_solver() -> None:
    """Forget earlier questions, which sway Z3's choice among proofs."""
    _shared_context.cache_clear()


def _new_context() -> z3.Context:
    context = z3.Context()
    z3.Z3_eval_smtlib2_string(context.ref(), "(set-option :produce-unsat-cores true)")
    return context


def arithmetic(
    goal: Term, facts: Sequence[Theorem] = (), method: Method = "mixed", *, effort: int = 0, seconds: float = 10
) -> Theorem | None:
    """The goal, from those of the facts that Z3 needs, or None.

    "mixed" knows integers and congruence, and reasons a little about products. "linear" is the same in a solver of
    its own, for the many problems that need no such reasoning. "real" is complete for polynomials, but knows no
    congruence and rests on all the facts. `effort` counts Z3's own steps, so it bounds the search in the same way on
    every machine; 0 is no bound.
    """
    answer = attempt(goal, facts, method, effort=effort, seconds=seconds)
    return answer if isinstance(answer, Theorem) else None


def attempt(
    goal: Term, facts: Sequence[Theorem], method: Method, *, effort: int, seconds: float, watch: Sequence[Term] = ()
) -> Theorem | str | None:
    """What `arithmetic` proves; or, if Z3 finds a model, the SMT-LIB values there of the terms in `watch`."""
    facts, watch = tuple(facts), tuple(watch)
    require_closed(goal, *map(statement, facts), *watch)
    if goal.sort is not PROP or method not in get_args(Method):
        raise Rejected(f"Z3 is asked about a proposition, by one of the methods {get_args(Method)}")
    if effort:  # some of Z3's work on products counts no steps, so a count brings a time of its own
        seconds = min(seconds, 0.15 + effort / 1_000_000)
    started, used = time.monotonic(), time.process_time()
    answer = _asked(goal, facts, method, effort, seconds, watch)
    # Z3 counts real time. A short limit that went mostly to other processes must not decide a verdict.
    starved = time.monotonic() - started >= seconds > 1.5 * (time.process_time() - used)
    if answer is None and starved and seconds <= _SHORT_SECONDS:
        return _asked(goal, facts, method, effort, 5 * seconds, watch)
    return answer


def _asked(
    goal: Term, facts: Sequence[Theorem], method: Method, effort: int, seconds: float, watch: Sequence[Term]
) -> Theorem | str | None:
    real_only = method == "real"
    terms = [fact.conclusion for fact in facts]
    lines = smt.declarations([goal, *terms, *watch], real_only)
    lines.append(f"(assert (not {smt.name(goal)}))")
    if real_only:
        lines += [f"(assert {smt.name(term)})" for term in terms]
        lines.append("(check-sat-using (then simplify propagate-values solve-eqs elim-term-ite qfnra-nlsat))")
    else:
        lines += [f"(assert (! {smt.name(term)} :named h{position}))" for position, term in enumerate(terms)]
        lines.append("(check-sat)")
    limits = f"(set-option :rlimit {int(effort)})(set-option :timeout {max(1, int(1000 * seconds))})"
    # Z3's Groebner bases heed neither limit, and on high degrees they can take many seconds.
    modest = max(map(smt.degree, (goal, *terms))) <= _GROEBNER_DEGREE
    products = f"(set-option :smt.arith.nl.grobner {'true' if modest else 'false'})"
    with our_turn():
        # What a context has seen sways its search, and a long search can afford a new one.
        owner = _new_context() if real_only and effort >= _LONG_SEARCH else _shared_context(method, os.getpid())
        context = owner.ref()
        try:
            answer = z3.Z3_eval_smtlib2_string(context, "(push)" + "".join([*lines[:-1], products, limits, lines[-1]]))
            if answer.strip() == "sat" and watch:
                return str(z3.Z3_eval_smtlib2_string(context, f"(get-value ({' '.join(map(smt.name, watch))}))"))
            if answer.strip() != "unsat":
                return None
            core = "" if real_only else z3.Z3_eval_smtlib2_string(context, "(get-unsat-core)")
        except z3.Z3Exception as error:
            restart_solver()
            context = None
            if not any(limit in str(error) for limit in _OUT_OF_RESOURCES):
                raise
            return None
        finally:
            if context is not None:
                z3.Z3_eval_smtlib2_string(context, "(set-option :rlimit 0)(set-option :timeout 0)(pop)")
    used = facts if real_only else [facts[int(label[1:])] for label in core.strip("()\n ").split()]
    return derive(goal, used, by="Z3 arithmetic")
