"""Shows that an irrational is exactly 0, by the laws of exp, log and powers.

A form is a sum of monomials with rational coefficients, and a monomial is a product of atoms with rational
exponents. Every rewriting keeps the value, so a form that cancels is 0. One that does not may still be.
"""

from functools import reduce
from typing import Any

from flint import fmpq, fmpz

from symbolic.models.failures import CannotTell
from symbolic.models.irrationals import METER, Irrational, Number

type Monomial = tuple[tuple[int, Number], ...]  # (the number of an atom, its exponent), in order
type Form = dict[Monomial, fmpq]
_ONE = fmpq(1)
_MOST_WORK = 12_000
_LARGEST_EXPONENT = 3000
_MOST_BITS_FACTORED = 4000


def vanishes(x: Irrational) -> bool:
    try:
        algebra = _Algebra()
        return not algebra.without_denominators(algebra.form(x))
    except CannotTell:
        return False


def _constant(value: Number) -> Form:
    return {(): fmpq(value)} if value else {}


def _sum(*forms: Form) -> Form:
    result: Form = {}
    for form in forms:
        for monomial, coefficient in form.items():
            result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def _scaled(factor: Number, form: Form) -> Form:
    return {monomial: factor * coefficient for monomial, coefficient in form.items()}


def _factors(whole: fmpz) -> list[tuple[fmpz, int]]:
    """Into primes where that is quick. Any factors would do."""
    if whole.bit_length() > _MOST_BITS_FACTORED:  # FLINT tests what is left for being prime, and heeds no deadline
        return [(whole, 1)]
    return list(whole.factor() if whole.bit_length() < 70 else whole.factor_smooth(12, proved=0))


class _Algebra:
    """The atoms of one question. Each is a kind and what it is made of:

    prime, pi     positive constants
    exp           the exponential of a monomial
    base          a positive form that is no monomial of positive atoms
    log           the logarithm of a positive atom
    any other     that function of some forms
    """

    def __init__(self) -> None:
        self.atoms: list[tuple[str, Any]] = []
        self.numbers: dict[tuple[str, Any], int] = {}
        self.forms: dict[int, Form] = {}
        self.work = 0

    def atom(self, kind: str, content: Any) -> int:
        number = self.numbers.setdefault((kind, content), len(self.atoms))
        if number == len(self.atoms):
            self.atoms.append((kind, content))
        return number

    def is_positive(self, atom: int) -> bool:
        kind, content = self.atoms[atom]
        return kind in ("prime", "pi", "exp", "base") or (kind == "log" and self.atoms[content][0] in ("prime", "pi"))

    def form(self, x: Number) -> Form:
        if type(x) is not Irrational:
            return _constant(x)
        if id(x) not in self.forms:
            self.forms[id(x)] = self._form_of_recipe(x)
        return self.forms[id(x)]

    def _form_of_recipe(self, x: Irrational) -> Form:
        parts = [self.form(part) for part in x.parts]
        match x.rule:
            case "add":
                return _sum(*parts)
            case "sub":
                return _sum(parts[0], _scaled(-1, parts[1]))
            case "mul":
                return self.times(*parts)
            case "div":
                return self.times(parts[0], self.whole_power(x.parts[1], -1))
            case "whole_power":
                return self.whole_power(*x.parts)
            case "power":
                return self.exp(self.times(parts[1], self.log(parts[0])))
            case "exp":
                return self.exp(parts[0])
            case "log":
                return self.log(parts[0])
        return {((self.atom(x.rule, tuple(frozenset(part.items()) for part in parts)), 1),): _ONE}

    def monomial(self, exponents: dict[int, fmpq]) -> Form:
        """A product of powers, with the whole powers of primes and of bases multiplied out."""
        coefficient, kept, bases = _ONE, [], []
        for atom, exponent in sorted(exponents.items()):
            kind, content = self.atoms[atom]
            if kind == "prime" or (kind == "base" and exponent >= 1):
                whole = int(exponent.numerator // exponent.denominator)
                if abs(whole) > _LARGEST_EXPONENT:
                    raise CannotTell
                exponent -= whole
                if kind == "prime":
                    coefficient *= fmpq(content) ** whole
                else:
                    bases += [dict(content)] * whole
            if exponent:
                kept.append((atom, int(exponent) if exponent.denominator == 1 else exponent))  # an int hashes faster
        return reduce(self.times, bases, {tuple(kept): coefficient})

    def times(self, left: Form, right: Form) -> Form:
        work = len(right) * sum(len(m) + 1 for m in left) + len(left) * sum(map(len, right))
        self.work += work
        METER.work += 4 * work
        if self.work > _MOST_WORK:
            raise CannotTell
        return _sum(*(_scaled(a * b, self._product(m, n)) for m, a in left.items() for n, b in right.items()))

    def _product(self, first: Monomial, second: Monomial) -> Form:
        if not second:
            return {first: _ONE}
        exponents = dict(first)
        for atom, exponent in second:
            exponents[atom] = exponent + exponents.get(atom, 0)
        return self.monomial(exponents)

    def whole_power(self, x: Number, n: int) -> Form:
        form = self.form(x)
        if abs(n) > _LARGEST_EXPONENT:
            raise CannotTell
        if len(form) == 1:
            ((monomial, coefficient),) = form.items()
            return _scaled(coefficient**n, self.monomial({atom: n * exponent for atom, exponent in monomial}))
        if n > 0:
            return reduce(self.times, [form] * n)
        side = 1 if x.ball > 0 else -1 if x.ball < 0 else 0
        if not side:
            raise CannotTell
        return _scaled(side ** (n % 2), self.exp(_scaled(n, self.log(_scaled(side, form)))))

    def exp(self, form: Form) -> Form:
        exponents: dict[int, fmpq] = {}
        for monomial, coefficient in form.items():
            is_log = len(monomial) == 1 and monomial[0][1] == 1 and self.atoms[monomial[0][0]][0] == "log"
            exponents[self.atoms[monomial[0][0]][1] if is_log else self.atom("exp", monomial)] = coefficient
        return self.monomial(exponents)

    def log(self, form: Form) -> Form:
        """Of a positive form. Its leading term is taken out, so that multiples of a form share their base."""
        if not form:
            raise CannotTell
        atoms = sorted({atom for monomial in form for atom, _ in monomial})
        leading = min(form, key=lambda monomial: [dict(monomial).get(atom, fmpq(0)) for atom in atoms])
        size = abs(form[leading])
        if len(form) == 1:
            exponents = {atom: exponent for atom, exponent in leading if self.is_positive(atom)}
        else:
            exponents = {atom: exponent for atom, exponent in leading if self.atoms[atom][0] in ("exp", "pi")}
        rest = self.times(_scaled(1 / size, form), self.monomial({atom: -n for atom, n in exponents.items()}))
        logs = [_scaled(exponent, self._log_of_atom(atom)) for atom, exponent in exponents.items()]
        for side, whole in ((1, size.p), (-1, size.q)):
            logs += [_scaled(side * n, self._log_of_atom(self.atom("prime", prime))) for prime, n in _factors(whole)]
        if rest != {(): _ONE}:
            logs.append(self._log_of_atom(self.atom("base", frozenset(rest.items()))))
        return _sum(*logs)

    def _log_of_atom(self, atom: int) -> Form:
        kind, content = self.atoms[atom]
        return {content if kind == "exp" else ((self.atom("log", atom), 1),): _ONE}

    def without_denominators(self, form: Form) -> Form:
        """A positive multiple of the form in which no base has a negative exponent."""
        while below := [(a, n) for monomial in form for a, n in monomial if n < 0 and self.atoms[a][0] == "base"]:
            atom, exponent = max(below, key=lambda factor: (factor[0], -factor[1]))
            form = self.times(form, {((atom, -exponent),): _ONE})
        return form
