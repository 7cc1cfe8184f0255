"""SymPy objects for what SymPy has no word for. Each carries the term that it stands for, so it can come back."""

from dataclasses import dataclass
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from symbolic.terms import ops
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import Term, Var, substitute

type Expression = Any


@dataclass(frozen=True)
class Template:
    """A term as a function of some of its variables."""

    parameters: tuple[Var, ...]
    body: Term

    def __call__(self, *arguments: Term) -> Term:
        return substitute(self.body, dict(zip(self.parameters, arguments, strict=True)))


class Named(sympy.Symbol):  # type: ignore[misc]
    """A symbol that stands for a whole term, such as a measure."""

    __slots__ = ("term",)
    term: Term

    def __new__(cls, name: str, term: Term, **facts: bool) -> Named:
        symbol: Named = sympy.Symbol.__xnew__(cls, name, **facts)
        symbol.term = term
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[str, Term], dict[str, bool]]:
        return (self.name, self.term), self._assumptions_orig

    def _hashable_content(self) -> tuple[object, ...]:
        return (*super()._hashable_content(), self.term.key)


class Holds(Boolean):  # type: ignore[misc]
    """The proposition that its argument, such as `forall(Lambda(i, ...))`, stands for."""

    def _sympystr(self, printer: Any) -> str:
        return str(printer.doprint(self.args[0]))


class E(sympy.Function):  # type: ignore[misc]
    """`E(P, Lambda(omega, X))` is an expectation or integral. `expand` takes it for granted that each part has one."""

    is_real = True
    maker = ops.INTEGRAL

    def _eval_expand_basic(self, **_: object) -> Expression:
        measure, integrand = self.args
        (point,), total = integrand.variables, sympy.S.Zero
        is_expectation = isinstance(measure, Named) and is_law(measure.term.sort)
        for summand in sympy.Add.make_args(sympy.expand_mul(integrand.expr, deep=False)):
            factor, rest = summand.as_independent(point, as_Add=False)
            if isinstance(rest, sympy.Sum) and not any(limit.has(point) for limit in rest.limits):
                total += factor * sympy.Sum(E(measure, sympy.Lambda(point, rest.function)).expand(), *rest.limits)
            else:
                total += factor if rest == 1 and is_expectation else factor * E(measure, sympy.Lambda(point, rest))
        return total
