"""Terms as rational functions of their other parts, and back. Nothing here is believed: `kernel.identity` checks it."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.identity import Fractions
from symbolic.prover.derived import left
from symbolic.prover.polynomials import product
from symbolic.terms import ops
from symbolic.terms.inspection import ONE, ZERO, denominators, leaves, order
from symbolic.terms.tree import Num, Term

type Polynomial = Any
type Monomial = Sequence[int]
MOST_MONOMIALS, _MOST_FACTORED = 600, 200


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def power(base: Term, exponent: int) -> Term:
    return ONE if exponent == 0 else base if exponent == 1 else base**exponent


def scaled(coefficient: Fraction, term: Term) -> Term:
    if term == ONE or not coefficient:
        return Num(coefficient)
    return -term if coefficient == -1 else product([Num(coefficient), term])


def linear_combination(summands: Iterable[tuple[Fraction, Term]]) -> Term:
    """A linear combination, with what is added before what is subtracted."""
    result: Term | None = None
    for coefficient, term in sorted(summands, key=lambda summand: summand[0] < 0):
        if result is None:
            result = scaled(coefficient, term)
        else:
            result = (ops.ADD if coefficient > 0 else ops.SUB)(result, scaled(abs(coefficient), term))
    return ZERO if result is None else result


def monomials(polynomial: Polynomial) -> Iterator[tuple[Fraction, Monomial]]:
    if len(polynomial) > MOST_MONOMIALS:
        raise NotApplicable("the polynomial is too large to write out")
    for exponents, coefficient in polynomial.terms():
        yield fraction(coefficient), tuple(map(int, exponents))


def factorised(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A number, and the irreducible factors with their multiplicities, small ones first."""
    if len(polynomial) > _MOST_FACTORED or polynomial.total_degree() > _MOST_FACTORED:
        return Fraction(1), [(polynomial, 1)]
    content, factors = polynomial.factor()
    return fraction(content), sorted(((f, int(k)) for f, k in factors), key=lambda pair: (len(pair[0]), str(pair[0])))


class Quotient:
    """A term as `above / below`, two polynomials in `atoms` with no common factor."""

    def __init__(self, term: Term, nonzero: Sequence[Theorem]) -> None:
        fractions = Fractions(set(map(left, nonzero)), [term], order)
        self._fractions = fractions
        self.atoms, self.ring = fractions.unknowns, fractions.ring
        self.above, self.below = fractions.of(term)

    def polynomial(self, term: Term) -> Polynomial | None:
        """Another term, if it is a polynomial in the same atoms."""
        known = not denominators(term) and set(leaves(term)) <= set(self.atoms)
        return self._fractions.of(term)[0] if known else None

    def monomial(self, exponents: Monomial) -> Term:
        return product(map(power, self.atoms, exponents, strict=False))

    def term(self, polynomial: Polynomial) -> Term:
        return linear_combination(
            (coefficient, self.monomial(exponents)) for coefficient, exponents in monomials(polynomial)
        )

    def factored(self, above: Polynomial, below: Polynomial) -> Term:
        """A quotient in lowest terms, with its denominator in factors."""
        common = above.gcd(below)
        content, factors = factorised(below / common)
        numerator = self.term(above / common * content.denominator / content.numerator)
        return numerator / product(power(self.term(f), k) for f, k in factors) if factors else numerator

    def factors(self) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
        """The irreducible factors; those of the denominator have negative multiplicities."""
        (top, above), (bottom, below) = factorised(self.above), factorised(self.below)
        return top / bottom, above + [(factor, -count) for factor, count in below]

    def present(self, polynomial: Polynomial) -> list[Term]:
        return [atom for atom, degree in zip(self.atoms, polynomial.degrees(), strict=False) if degree > 0]

    def coefficients(self, polynomial: Polynomial, atom: Term) -> dict[int, Polynomial]:
        """The polynomial as one in a single atom."""
        at = self.atoms.index(atom)
        groups: dict[int, dict[tuple[int, ...], Any]] = {}
        for exponents, coefficient in polynomial.terms():
            groups.setdefault(int(exponents[at]), {})[(*exponents[:at], 0, *exponents[at + 1 :])] = coefficient
        return {degree: self.ring.from_dict(group) for degree, group in groups.items()}
