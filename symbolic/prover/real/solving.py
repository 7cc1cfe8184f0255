"""Solve an equation for one unknown. A solution is only a proposal."""

from collections.abc import Iterator

from symbolic.prover.derived import right
from symbolic.prover.real.normal import Normaliser
from symbolic.prover.real.quotients import Polynomial, Quotient, linear_combination, monomials
from symbolic.terms import ops
from symbolic.terms.build import exp, log, sqrt
from symbolic.terms.inspection import rational, unknowns
from symbolic.terms.logic import is_app
from symbolic.terms.tree import Num, Term

_MOST_LAYERS = 3


def zeros(term: Term, x: Term, normal: Normaliser, layers: int = _MOST_LAYERS) -> Iterator[Term]:
    """Values of x at which a factor of the term vanishes, for factors that can be turned inside out."""
    if x in unknowns(term) and layers:
        _, quotient = normal.quotient(right(normal.form(term)))
        for factor, count in quotient.factors()[1]:
            if count > 0:
                yield from _factor_zeros(quotient, factor, x, normal, layers)


def _factor_zeros(quotient: Quotient, factor: Polynomial, x: Term, normal: Normaliser, layers: int) -> Iterator[Term]:
    moving = [atom for atom in quotient.present(factor) if x in unknowns(atom)]
    if len(moving) > 1 and all(is_app(atom, ops.LOG) for atom in moving):
        yield from _log_zeros(quotient, factor, moving, x, normal, layers)
    if len(moving) > 1 and any(is_app(atom, ops.EXP) for atom in moving):
        yield from _monomial_zeros(quotient, factor, moving, x, normal, layers)
    if len(moving) == 2 and x in moving:
        yield from _root_zeros(quotient, factor, moving, x, normal, layers)
    if len(moving) != 1:
        return
    (atom,) = moving
    coefficients = quotient.coefficients(factor, atom)
    degree = max(coefficients)
    values: list[Term] = []
    if set(coefficients) <= {0, degree}:
        value = quotient.factored(-coefficients.get(0, 0 * factor), coefficients[degree])
        values = [value] if degree == 1 else [value ** (Num(1) / degree), -(value ** (Num(1) / degree))]
    elif degree == 2 and atom == x:
        a, b, c = (coefficients[k] for k in (2, 1, 0))
        root = sqrt(quotient.term(b * b - 4 * a * c))
        values = [(sign * root - quotient.term(b)) / quotient.term(2 * a) for sign in (1, -1)]
    for value in values:
        if atom == x:
            yield value
        elif (inner := _undone(atom, value)) is not None:
            yield from zeros(inner, x, normal, layers - 1)


def _undone(atom: Term, value: Term) -> Term | None:
    """What vanishes where an application has the value."""
    if is_app(atom, ops.LOG):
        return atom.args[0] - exp(value)
    known = rational(value)
    if is_app(atom, ops.EXP) and (known is None or known > 0):
        return atom.args[0] - log(value)
    if is_app(atom, ops.SQRT):
        return atom.args[0] - value**2
    if is_app(atom, ops.POW):
        return atom.args[0] - value ** (1 / atom.args[1])
    return None


def _log_zeros(
    quotient: Quotient, factor: Polynomial, logs: list[Term], x: Term, normal: Normaliser, layers: int
) -> Iterator[Term]:
    """For a multiple of a combination of logarithms."""
    slope = quotient.coefficients(factor, logs[0]).get(1)
    if slope is not None:
        whole, remainder = divmod(factor, slope)
        combination = linear_combination((rate, quotient.monomial(exponents)) for rate, exponents in monomials(whole))
        if not set(quotient.present(remainder)) & set(logs):
            yield from zeros(exp(combination) - exp(-quotient.factored(remainder, slope)), x, normal, layers - 1)


def _monomial_zeros(
    quotient: Quotient, factor: Polynomial, moving: list[Term], x: Term, normal: Normaliser, layers: int
) -> Iterator[Term]:
    """For two products of powers of x, by their logarithms."""
    last = next(atom for atom in reversed(moving) if is_app(atom, ops.EXP))
    sides = list(quotient.coefficients(factor, last).items())
    if len(sides) == 2:
        (j, one), (k, other) = sides
        ratio = quotient.factored(-one, other) * last ** (j - k)
        if normal.known.holds(ratio > 0):
            yield from zeros(log(ratio), x, normal, layers - 1)


def _root_zeros(
    quotient: Quotient, factor: Polynomial, moving: list[Term], x: Term, normal: Normaliser, layers: int
) -> Iterator[Term]:
    """For a factor that is linear in a root, and holds x outside it too."""
    (root,) = (atom for atom in moving if atom != x)
    coefficients = quotient.coefficients(factor, root)
    if is_app(root, ops.SQRT, ops.POW) and len(coefficients) == 2 and 0 in coefficients:
        degree = max(coefficients)
        exponent = rational(root.args[-1]) if root.op is ops.POW else Num(1).value / 2
        if exponent is not None:
            value = quotient.factored(-coefficients[0], coefficients[degree])
            cleared = root.args[0] ** (exponent.numerator * degree) - value**exponent.denominator
            yield from zeros(cleared, x, normal, layers - 1)
