"""An integrand as a sum of monomials: x**n * exp(a linear combination of statistics) * powers of logarithms."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from symbolic.prover.integrals.scope import Scope, Stuck, X, varies
from symbolic.prover.polynomials import product
from symbolic.prover.real.quotients import Polynomial, Quotient, factorised, power
from symbolic.terms import ops
from symbolic.terms.inspection import ZERO, is_rational_operation
from symbolic.terms.logic import is_app
from symbolic.terms.tree import Num, Term, Var


@dataclass(frozen=True)
class Monomial:
    """`term` is a constant times x**degree, each base**exponent, each exp(rate * statistic), each log(base)**count,
    and factors of other kinds."""

    term: Term
    degree: int
    exponents: Mapping[Term, Term]
    rates: Mapping[Term, Term]
    logs: Mapping[Term, int]
    others: tuple[Term, ...]

    @property
    def bases(self) -> list[Term]:
        found = [*self.exponents, *self.logs]
        return list(dict.fromkeys([*found, X] if self.degree < 0 else found))

    def exponent(self, base: Term) -> Term:
        return self.exponents.get(base, ZERO) + (self.degree if base == X else 0)

    def rate(self, statistic: Term) -> Term:
        return self.rates.get(statistic, ZERO)


def monomials_of(scope: Scope, body: Term) -> list[Monomial]:
    quotient = scope.quotient(body)
    special = [at for at, atom in enumerate(quotient.atoms) if varies(atom) and atom != X]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {}
    for exponents, coefficient in quotient.above.terms():
        groups.setdefault(tuple(exponents[at] for at in special), {})[exponents] = coefficient
    return [m for group in groups.values() for m in _of_group(scope, quotient, quotient.ring.from_dict(group))]


def _of_group(scope: Scope, quotient: Quotient, above: Polynomial) -> Iterator[Monomial]:
    """A polynomial in x, times one product of the other atoms, over the common denominator."""
    common = above.gcd(quotient.below)
    above, below = above / common, quotient.below / common
    exponents: dict[Term, Term] = {}
    rates: dict[Term, Term] = {}
    logs: Counter[Term] = Counter()
    degree, others, plain = 0, [], []
    factors = [*factorised(above)[1], *((factor, -count) for factor, count in factorised(below)[1])]
    for factor, count in factors:
        term = quotient.term(factor)
        if not varies(term):
            continue
        if term == X:
            degree += count
        elif found := scope.normal.exponentials.get(term):
            constant, statistic = separated(found.base)
            table, key = (exponents, statistic.args[0]) if is_app(statistic, ops.LOG) else (rates, statistic)
            table[key] = table.get(key, ZERO) + count * found.rate * constant
        elif is_app(term, ops.LOG) and count > 0:
            logs[term.args[0]] += count
        elif len(factor) == 1 and not is_app(term, ops.LOG):
            others.append(term)
        else:
            plain.append((factor, count))
    polynomial = quotient.ring.constant(1)
    for factor, count in plain:
        signed = [scope.value(quotient.term(sign * factor)) for sign in (1, -1)]
        base = next((base for base in signed if base in exponents or base in logs), None)
        if base is None and count > 0:
            polynomial *= factor**count
        else:
            if base is None:
                base = signed[1] if scope.sign(signed[0]) < 0 else signed[0]
            exponents[base] = exponents.get(base, ZERO) + count
    rest = quotient.factored(above / polynomial, below)
    exponents, rates = (
        {k: v for k, v in ((k, scope.value(v)) for k, v in t.items()) if v != ZERO} for t in (exponents, rates)
    )
    for raised, part in (quotient.coefficients(polynomial, X) if X in quotient.atoms else {0: polynomial}).items():
        term = product([quotient.term(part), power(X, raised), rest])
        yield Monomial(term, degree + raised, exponents, rates, logs, tuple(others))


def separated(term: Term) -> tuple[Term, Term]:
    """A product as its constant factor and the factor that varies."""
    above: list[list[Term]] = [[], []]
    below: list[list[Term]] = [[], []]

    def walk(part: Term, count: int) -> None:
        if is_rational_operation(part) and part.op in (ops.MUL, ops.DIV) and varies(part):
            walk(part.args[0], count)
            walk(part.args[1], -count if part.op is ops.DIV else count)
        elif is_app(part, ops.NEG) and varies(part):
            above[0].append(Num(-1))
            walk(part.args[0], count)
        else:
            (above if count > 0 else below)[varies(part)].append(part)

    walk(term, 1)
    constant, varying = (
        product(top) / product(bottom) if bottom else product(top) for top, bottom in zip(above, below, strict=True)
    )
    return constant, varying


def proportion(scope: Scope, one: Term, other: Term) -> tuple[Quotient, Polynomial, Polynomial]:
    """one / other in lowest terms, though `other` may vanish somewhere."""
    marker = Var("the other")
    quotient = scope.quotient(one - marker * other)
    parts = quotient.coefficients(quotient.above, marker) if marker in quotient.atoms else {}
    if 1 not in parts:
        raise Stuck("a ratio to 0")
    above, below = parts.get(0, 0 * parts[1]), -parts[1]
    return quotient, above / above.gcd(below), below / above.gcd(below)
