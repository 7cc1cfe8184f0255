"""Terms to and from SymPy. Nothing that comes back is believed: the kernel checks it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import sympy

from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.build import Integral
from symbolic.terms.errors import InputError
from symbolic.terms.logic import FALSE, TRUE, And, Or
from symbolic.terms.sorts import INT, PROP, REAL, is_number
from symbolic.terms.tree import App, Num, Op, Term, Var, bind, opened

Expression: TypeAlias = Any

_FUNCTIONS: dict[Op, Callable[..., Expression]] = {
    ops.POW: sympy.Pow,
    ops.EXP: sympy.exp,
    ops.LOG: sympy.log,
    ops.GAMMA: sympy.gamma,
    ops.POLYGAMMA: sympy.polygamma,
    ops.ERF: sympy.erf,
    ops.ATAN: sympy.atan,
    ops.FLOOR: sympy.floor,
    ops.NOT: sympy.Not,
    ops.IMPLIES: sympy.Implies,
    ops.EQ: sympy.Eq,
    ops.NE: sympy.Ne,
    ops.LT: sympy.Lt,
    ops.LE: sympy.Le,
    ops.GT: sympy.Gt,
    ops.GE: sympy.Ge,
    definitions.ABS: sympy.Abs,
    definitions.CEIL: sympy.ceiling,
    definitions.SINH: sympy.sinh,
    definitions.COSH: sympy.cosh,
    definitions.TANH: sympy.tanh,
    definitions.FACTORIAL: sympy.factorial,
    definitions.BINOMIAL: sympy.binomial,
}
_ASSOCIATIVE: dict[Op, Callable[..., Expression]] = {
    ops.AND: sympy.And,
    ops.OR: sympy.Or,
    definitions.MIN: sympy.Min,
    definitions.MAX: sympy.Max,
}
_TO_SYMPY: dict[Op, Callable[..., Expression]] = {
    **_FUNCTIONS,
    **_ASSOCIATIVE,
    ops.ADD: sympy.Add,
    ops.MUL: sympy.Mul,
    ops.SUB: lambda a, b: a - b,
    ops.DIV: lambda a, b: a / b,
    ops.NEG: lambda a: -a,
    ops.SQRT: sympy.sqrt,
    ops.PI: lambda: sympy.pi,
    ops.TRUE: lambda: sympy.true,
    ops.FALSE: lambda: sympy.false,
    ops.ITE: lambda condition, a, b: sympy.Piecewise((a, condition), (b, True)),
    definitions.EULER_NUMBER: lambda: sympy.E,
}
_FROM_SYMPY = {head: op for op, head in (_FUNCTIONS | _ASSOCIATIVE).items()}
_CONSTANTS = {
    sympy.pi: ops.PI(),
    sympy.E: definitions.EULER_NUMBER(),
    sympy.EulerGamma: -ops.POLYGAMMA(0, 1),
    sympy.true: TRUE,
    sympy.false: FALSE,
}


class Bridge:
    """One conversation with SymPy. What SymPy has no word for goes over as an unknown function, and comes back.

    SymPy is told that the terms in `positive` are positive, which lets it split their logarithms and roots.
    """

    def __init__(self, positive: Iterable[Term] = ()) -> None:
        self._positive = set(positive)
        self._symbols: dict[Term, Expression] = {}
        self._terms: dict[Expression, Term] = {}

    def to_sympy(self, term: Term) -> Expression:
        if isinstance(term, Num):
            return sympy.Rational(term.value.numerator, term.value.denominator)
        if is_abbreviation(term):
            return self.to_sympy(term.args[-1])
        if (
            isinstance(term, App)
            and term.op in _TO_SYMPY
            and all(is_number(a.sort) or a.sort is PROP for a in term.args)
        ):
            return _TO_SYMPY[term.op](*map(self.to_sympy, term.args))
        if isinstance(term, App) and term.op in (ops.SUM, ops.PRODUCT):
            index, body = opened(term.args[2], term.free)
            limits = tuple(map(self.to_sympy, (index, *term.args[:2])))
            return (sympy.Sum if term.op is ops.SUM else sympy.Product)(self.to_sympy(body), limits)
        return self._opaque(term)

    def _opaque(self, term: Term) -> Expression:
        if term not in self._symbols:
            facts = {"integer" if term.sort is INT else "real": True} if is_number(term.sort) else {}
            facts |= {"positive": True} if term in self._positive else {}
            name = str(term)
            while any(str(symbol) == name for symbol in self._symbols.values()):
                name += "'"
            symbol = sympy.Symbol(name, **facts)
            self._symbols[term], self._terms[symbol] = symbol, term
        return self._symbols[term]

    def from_sympy(self, expression: Expression) -> Term:
        back = self.from_sympy
        if expression in self._terms:
            return self._terms[expression]
        if expression in _CONSTANTS:
            return _CONSTANTS[expression]
        if isinstance(expression, sympy.Rational):
            return Num(Fraction(int(expression.p), int(expression.q)))
        if isinstance(expression, sympy.Symbol):
            return Var(expression.name, INT if expression.is_integer else REAL)
        if isinstance(expression, sympy.Add):
            first, *rest = sorted(expression.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
            return reduce(self._added, rest, back(first))
        if isinstance(expression, sympy.Mul | sympy.Pow):
            return self._product(expression)
        if isinstance(expression, sympy.Piecewise) and expression.args[-1].cond is sympy.true:
            *cases, last = expression.args
            return reduce(
                lambda rest, case: ops.ITE(back(case.cond), back(case.expr), rest), cases[::-1], back(last.expr)
            )
        if isinstance(expression, sympy.Sum | sympy.Product | sympy.Integral):
            return reduce(
                lambda body, limits: self._binder(expression, body, limits),
                expression.limits,
                back(expression.function),
            )
        if isinstance(expression, sympy.And | sympy.Or):
            return (And if isinstance(expression, sympy.And) else Or)(*map(back, expression.args))
        if expression.func in _FROM_SYMPY:
            op, arguments = _FROM_SYMPY[expression.func], map(back, expression.args)
            return reduce(op, arguments) if op in _ASSOCIATIVE else op(*arguments)
        raise InputError(f"the SymPy expression {expression} has no exact counterpart here")

    def _added(self, total: Term, part: Expression) -> Term:
        return total - self.from_sympy(-part) if part.could_extract_minus_sign() else total + self.from_sympy(part)

    def _product(self, expression: Expression) -> Term:
        coefficient, rest = expression.as_coeff_Mul(rational=True)
        if coefficient < 0:
            return -self.from_sympy(-expression)
        above: list[Term] = [Num(int(coefficient.p))] * (coefficient.p != 1)
        below: list[Term] = [Num(int(coefficient.q))] * (coefficient.q != 1)
        for factor in rest.as_ordered_factors():
            if not isinstance(factor, sympy.Pow):
                above.append(self.from_sympy(factor))
            elif factor.exp.is_Rational and factor.exp < 0:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self._power(factor.base, factor.exp))
        numerator: Term = reduce(ops.MUL, above) if above else Num(1)
        return numerator / reduce(ops.MUL, below) if below else numerator

    def _power(self, base: Expression, exponent: Expression) -> Term:
        term = self.from_sympy(base)
        return (
            term if exponent == 1 else ops.SQRT(term) if exponent == sympy.S.Half else term ** self.from_sympy(exponent)
        )

    def _binder(self, expression: Expression, body: Term, limits: Expression) -> Term:
        if len(limits) != 3:
            raise InputError(f"{expression} needs both its ends")
        variable = self.from_sympy(limits[0])
        assert isinstance(variable, Var)
        low = None if limits[1] == -sympy.oo else self.from_sympy(limits[1])
        high = None if limits[2] == sympy.oo else self.from_sympy(limits[2])
        if isinstance(expression, sympy.Integral):
            return Integral((variable, low, high), body)
        if low is None or (high is None and isinstance(expression, sympy.Product)):
            raise InputError(f"{expression} has an infinite end that is not supported")
        summand = bind(variable, body)
        if high is None:
            return definitions.SERIES(low, summand)
        return (ops.SUM if isinstance(expression, sympy.Sum) else ops.PRODUCT)(low, high, summand)


def to_sympy(term: Term) -> Expression:
    return Bridge().to_sympy(term)


def from_sympy(expression: Expression) -> Term:
    return Bridge().from_sympy(expression)


_SIGN_FACTS = {"positive": ops.GT, "negative": ops.LT, "nonnegative": ops.GE, "nonpositive": ops.LE, "nonzero": ops.NE}


def assumptions(expression: Expression) -> list[Term]:
    """What SymPy was told about the symbols of an expression, as hypotheses."""
    facts: list[Term] = []
    for symbol in sorted(expression.free_symbols, key=str):
        variable = from_sympy(symbol)
        facts += [definitions.IS_INTEGER(variable)] if symbol.is_integer else []
        facts += [sign(variable, 0) for name, sign in _SIGN_FACTS.items() if getattr(symbol, f"is_{name}")][:1]
    return facts
