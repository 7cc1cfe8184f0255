"""Derive a KL divergence, step by step."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

lazy import sympy

from symbolic.api.findings import Findings
from symbolic.api.inputs import Input, Problem, read_problem
from symbolic.judge.starting import start_a_check
from symbolic.judge.steps import Hypothesis
from symbolic.kernel import assume, obligations
from symbolic.prover.hints import premises
from symbolic.prover.integrals.laws import is_distribution
from symbolic.prover.real.known import Known
from symbolic.render.divergence import derivation
from symbolic.render.terminal import Terminal
from symbolic.terms import ops
from symbolic.terms.errors import InputError
from symbolic.terms.logic import FALSE, Not, conjuncts, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.tree import App, Num, Term, children
from symbolic.theories.divergences.derivation import Derived, derive
from symbolic.theories.families.constants import FAMILIES
lazy from symbolic.terms.sympy_bridge import Bridge, printed
lazy from symbolic.theories.divergences.quadrature import divergence


@dataclass(frozen=True, eq=False, repr=False)
class Divergence(Findings):
    """The steps of a derivation, and its answer."""

    derived: Derived
    symbols: tuple[Any, ...] = ()  # the SymPy symbols that the hypotheses were written with
    numerical: float | None = None  # by quadrature or summation, where no closed form was found; not checked

    @cached_property
    def value(self) -> Any:
        """A SymPy expression in closed form, with `oo` and `Piecewise` where needed; None if none was found."""
        if not self.derived.answers:
            return None
        convert = Bridge().to_sympy
        *cases, (last, _) = [
            (sympy.oo if value is None else convert(value), convert(condition))
            for condition, value in self.derived.answers
        ]
        value = sympy.Piecewise(*cases, (last, True)) if cases else last
        own = {symbol.name: symbol for symbol in self.symbols}
        return value.xreplace(
            {symbol: own.get(symbol.name, sympy.Symbol(symbol.name)) for symbol in value.free_symbols}
        )

    def text(self, terminal: Terminal) -> str:
        return "\n".join(derivation(self.results[0], terminal))

    def to_dict(self) -> dict[str, Any]:
        cases = [
            {"value": "oo" if value is None else str(value), "where": str(condition)}
            for condition, value in self.derived.answers
        ]
        value = None if self.value is None else printed(self.value)
        return {**super().to_dict(), "value": value, "cases": cases, "numerical": self.numerical}


def kl(p: Input, q: Input, given: Input | Iterable[Input] = (), timeout: float = 20) -> Divergence:
    """The divergence of one distribution from another, with its derivation. Raises `InputError` on bad input.

    >>> kl("Poisson(a)", "Poisson(b)").value
    a*log(a/b) - a + b
    """
    if not isinstance(timeout, int | float) or not 0 < timeout < inf:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    start_a_check()
    stated = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    counts = [f"integer({name})" for law in (p, q) for name in _counts(law)]
    problem = read_problem([p, q], [*stated, *counts], distributions=True)
    symbols = tuple(symbol for item in stated for symbol in getattr(item, "free_symbols", ()))
    for law in problem.terms:
        if not is_distribution(law):
            raise InputError(f"{law} is not a distribution: use Density(expr, (x, lo, hi)) or {', '.join(FAMILIES)}")
    first, second = problem.terms
    derived = derive(first, second, _hypotheses(problem), timeout)
    result = replace(derived.result, hypotheses=(*problem.declarations, *derived.result.hypotheses))
    if derived.answers or first.free or second.free:
        return Divergence((result,), derived, symbols)
    number = divergence(first, second) if derived.remaining is not None else None
    notes = () if number is None else (remark("numerically, and unchecked, the divergence is {}", f"{number:.10g}"),)
    return Divergence((replace(result, notes=notes),), derived, symbols, number)


def _counts(law: Input) -> list[str]:
    """The names in a binomial's number of trials, which are integers whether or not that is given."""
    trials = re.search(r"Bin[^(]*\(([^,]*),", law) if isinstance(law, str) else None
    return re.findall(r"(?<![\w\\])[^\W\d][\w']*+(?!\s*\()", trials[1]) if trials else []


def _hypotheses(problem: Problem) -> list[Hypothesis]:
    """What was given, and what the families ask of their parameters besides."""
    hypotheses = list(problem.hypotheses)
    if _known(hypotheses).firmly(FALSE):
        raise InputError(f"the hypotheses contradict each other: {', '.join(str(h.term) for h in hypotheses)}")
    for law in problem.terms:
        for condition in _needs(law):
            known = _known(hypotheses)
            if known.firmly(condition):
                continue
            hypotheses.append(Hypothesis(condition, "parameter condition"))
            if known.firmly(Not(condition)) or _known(hypotheses).firmly(FALSE):
                where = " under the hypotheses" if condition.free else ""
                raise InputError(f"{law} needs {condition}, which is false{where}")
            if not condition.free:
                raise InputError(f"{law} needs {condition}, which could not be shown")
    return hypotheses


def _known(hypotheses: list[Hypothesis]) -> Known:
    return Known(map(assume, premises(tuple(hypothesis.term for hypothesis in hypotheses))))


def _needs(law: Term) -> list[Term]:
    assert isinstance(law, App)
    if not is_app(law, ops.WITH_DENSITY):
        return list(obligations(law))
    density = children(law.args[1])[0]
    guards = conjuncts(density.args[0]) if is_app(density, ops.ITE) and density.args[2] == Num(0) else ()
    ends = [side for guard in guards if is_app(guard, ops.LT) for side in guard.args if not side.loose]
    return [*obligations(ends[0] < ends[1]), ends[0] < ends[1]] if len(ends) == 2 else []
