"""What SymPy is asked for. Its answers are only suggestions, and the kernel checks them."""

import sympy
from sympy.integrals.rationaltools import ratint

from symbolic.prover.integrals.monomials import Monomial
from symbolic.prover.integrals.scope import Scope, Stuck, X
from symbolic.terms.build import log
from symbolic.terms.errors import InputError
from symbolic.terms.inspection import unknowns
from symbolic.terms.sorts import INT
from symbolic.terms.sympy_bridge import Bridge, Expression
from symbolic.terms.tree import Num, Term, replace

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
                logarithm(base) if scope.known.holds(_back(bridge, base) > 0) else sympy.log(abs(base))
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

    collect(logarithm(bridge.to_sympy(ratio)), sympy.S.One)
    constant = _back(bridge, sympy.S(collected.pop(sympy.S.One, 0)))
    return constant, [(_back(bridge, c), _back(bridge, statistic)) for statistic, c in collected.items() if c != 0]


def antiderivative(scope: Scope, monomial: Monomial, end: Term | None) -> Term:
    """Of a rational function, perhaps times one logarithm, by parts and partial fractions. Where the logarithm's
    argument u vanishes at an `end`, it appears as u*log(u), which the kernel knows to be continuous."""
    bridge = _bridge(scope, monomial.term)
    x = bridge.to_sympy(X)
    whole = all(
        power.sort is INT and isinstance(power, Num) and abs(power.value) <= MOST_DEGREE
        for power in monomial.exponents.values()
    )
    simple = all(base.is_polynomial(x) and sympy.degree(base, x) <= 2 for base in map(bridge.to_sympy, monomial.bases))
    if not (whole and simple) or sum(monomial.logs.values()) > 1 or abs(monomial.degree) > MOST_DEGREE:
        raise Stuck("no elementary antiderivative is known")
    base = next(iter(monomial.logs), None)
    rational = monomial.term if base is None else replace(monomial.term, {log(base): Num(1)})
    constant, integrand = bridge.to_sympy(rational).factor().as_independent(x, as_Add=False)
    outer = ratint(integrand, x, real=True)
    if base is None:
        return _back(bridge, constant * _real_logs(scope, bridge, outer))
    if not outer.is_rational_function(x):
        raise Stuck("a dilogarithm")
    u = bridge.to_sympy(base)
    outer = outer if end is None else outer - outer.subs(x, bridge.to_sympy(end))
    inner = _real_logs(scope, bridge, ratint(sympy.cancel(outer * u.diff(x) / u), x, real=True))
    return base * log(base) * _back(bridge, constant * sympy.cancel(outer / u)) - _back(bridge, constant * inner)


def _real_logs(scope: Scope, bridge: Bridge, expression: Expression) -> Expression:
    """SymPy writes log(x - 1) where x < 1 too."""
    negative = [part for part in expression.atoms(sympy.log) if scope.holds(_back(bridge, part.args[0]) < 0)]
    return expression.xreplace({part: sympy.log(-part.args[0]) for part in negative})


def _back(bridge: Bridge, expression: Expression) -> Term:
    try:
        return bridge.from_sympy(expression)
    except InputError as error:
        raise Stuck(error.cause) from None
