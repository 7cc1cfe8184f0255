"""What SymPy is asked for. Its answers are only suggestions, and the kernel checks them."""

from __future__ import annotations

import sympy

from symbolic.tactics.integrals.scope import Scope, Stuck, X
from symbolic.tactics.integrals.shapes import Monomial
from symbolic.tactics.real.structure import unknowns
from symbolic.terms.errors import InputError
from symbolic.terms.sympy_bridge import Bridge, Expression
from symbolic.terms.tree import Num, Term

MOST_DEGREE = 6


def _bridge(scope: Scope, term: Term) -> Bridge:
    return Bridge(unknown for unknown in unknowns(term) if scope.known.holds(unknown > 0))


def statistics(scope: Scope, ratio: Term) -> tuple[Term, list[tuple[Term, Term]]]:
    """The logarithm of a ratio of densities: a constant, and statistics with their coefficients."""
    bridge = _bridge(scope, ratio)
    x = bridge.to_sympy(X)
    collected: dict[Expression, Expression] = {}

    def logarithm(expression: Expression) -> Expression:
        if expression.is_Mul and not any(factor.is_negative for factor in expression.args):
            return sympy.Add(*map(logarithm, expression.args))
        if expression.is_Pow and expression.exp.is_even:
            base = expression.base
            return expression.exp * (
                logarithm(base) if scope.known.holds(bridge.from_sympy(base) > 0) else sympy.log(abs(base))
            )
        if expression.is_Pow:
            return expression.exp * logarithm(expression.base)
        return expression.args[0] if isinstance(expression, sympy.exp) else sympy.log(expression)

    def collect(expression: Expression, factor: Expression) -> None:
        coefficient, statistic = expression.as_independent(x, as_Add=False)
        if statistic.is_Add:
            for part in statistic.args:
                collect(part, factor * coefficient)
        elif statistic.is_Mul and any(part.is_Add and part.is_polynomial(x) for part in statistic.args):
            collect(sympy.expand_mul(statistic, deep=False), factor * coefficient)
        else:
            collected[statistic] = collected.get(statistic, 0) + factor * coefficient

    try:
        collect(logarithm(bridge.to_sympy(ratio)), sympy.S.One)
        constant = bridge.from_sympy(sympy.S(collected.pop(sympy.S.One, 0)))
        return constant, [(bridge.from_sympy(c), bridge.from_sympy(s)) for s, c in collected.items() if c != 0]
    except InputError as error:
        raise Stuck(error.cause) from None


def antiderivative(scope: Scope, monomial: Monomial) -> Term:
    """Of a rational function, perhaps times one logarithm: SymPy does those by parts and partial fractions."""
    whole = all(isinstance(power, Num) and power.value.denominator == 1 for power in monomial.exponents.values())
    if not whole or sum(monomial.logs.values()) > 1 or abs(monomial.degree) > MOST_DEGREE:
        raise Stuck("no elementary antiderivative is known")
    bridge = _bridge(scope, monomial.term)
    x = bridge.to_sympy(X)
    constant, integrand = bridge.to_sympy(monomial.term).factor().as_independent(x, as_Add=False)
    if any(not base.is_polynomial(x) or sympy.degree(base, x) > 2 for base in map(bridge.to_sympy, monomial.bases)):
        raise Stuck("no elementary antiderivative is known")
    logarithm = sympy.Mul(*(part for part in integrand.atoms(sympy.log) if part.has(x)))
    outer = sympy.integrals.rationaltools.ratint(integrand / logarithm, x, real=True)
    if logarithm != 1 and not outer.is_rational_function(x):
        raise Stuck("no elementary antiderivative is known")
    inner = sympy.integrals.rationaltools.ratint(sympy.cancel(outer * logarithm.diff(x)), x, real=True)
    try:
        return bridge.from_sympy(constant * (outer * logarithm - inner))
    except InputError as error:
        raise Stuck(error.cause) from None
