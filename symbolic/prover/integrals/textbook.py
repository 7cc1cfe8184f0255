"""Write a value as a textbook would: one term for each special function, logarithms and powers merged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from symbolic.kernel import Theorem
from symbolic.prover.integrals.scope import Scope, Stuck
from symbolic.prover.polynomials import product
from symbolic.prover.real.quotients import Polynomial, Quotient, factorised, monomials, power
from symbolic.terms import ops, tree
from symbolic.terms.build import exp, log, sqrt
from symbolic.terms.inspection import ONE, ZERO, is_arithmetic, leaves, size
from symbolic.terms.logic import is_app
from symbolic.terms.tree import App, Num, Term

MOST_MERGED_POWER, MOST_REGROUPED = 4, 12
_HALF = Num(Fraction(1, 2))


@dataclass(frozen=True)
class _Summand:
    number: Fraction
    above: tuple[Term, ...] = ()
    below: tuple[Term, ...] = ()

    def times(self, above: Iterable[Term], below: Iterable[Term] = ()) -> _Summand:
        return _Summand(self.number, (*self.above, *above), (*self.below, *below))

    def without_denominator(self, factor: Term) -> _Summand | None:
        if isinstance(factor, Num) and self.number.denominator % factor.value == 0:
            return replace(self, number=self.number * factor.value)
        return replace(self, below=tuple(f for f in self.below if f != factor)) if factor in self.below else None

    @property
    def magnitude(self) -> Term:
        above = product([Num(abs(self.number.numerator)), *self.above])
        below = product([Num(self.number.denominator), *self.below])
        return above if below == ONE else above / below if self.above or self.below else Num(abs(self.number))


def _sum(summands: Sequence[_Summand]) -> Term:
    result: Term | None = None
    for summand in sorted(summands, key=lambda summand: summand.number < 0):
        size = summand.magnitude
        if result is None:
            result = size if summand.number > 0 else Num(-size.value) if isinstance(size, Num) else -size
        else:
            result = result + size if summand.number > 0 else result - size
    return ZERO if result is None else result


def _summands(term: Term) -> list[_Summand]:
    if is_app(term, ops.ADD, ops.SUB):
        return [*_summands(term.args[0]), _Summand(Fraction(1 if term.op is ops.ADD else -1), term.args[1:])]
    return [_Summand(Fraction(1), (term,))]


def textbook(scope: Scope, term: Term) -> Theorem:
    """|- term = its tidy form.

    >>> from symbolic import kernel
    >>> from symbolic.budget import Budget
    >>> from symbolic.terms.build import reals
    >>> a, b = reals("a b")
    >>> scope = Scope([kernel.assume(a > 0), kernel.assume(b > 0)], Budget(10))
    >>> textbook(scope, (log(a) - log(b) + a * a - 2 * a * b + b * b) / 2).conclusion.args[1]
    log(a/b)/2 + (a - b)**2/2
    """
    try:
        return scope.equal(term, tidy(scope, term))
    except Stuck:
        return scope.form(term)


def tidy(scope: Scope, term: Term) -> Term:
    """The tidy form, unchecked."""
    return _Writer(scope, scope.quotient(term)).written()


class _Writer:
    def __init__(self, scope: Scope, quotient: Quotient) -> None:
        self.scope, self.quotient = scope, quotient
        self._polynomials: dict[str, Term] = {}
        special = (
            is_app(a, ops.POLYGAMMA) or (is_arithmetic(a) and a.op not in (ops.PI, ops.ITE)) for a in quotient.atoms
        )
        bound = quotient.present(quotient.below / quotient.below.term_content())  # as in 1/(exp(r) - 1)
        self.special = [at for at, flag in enumerate(special) if flag and quotient.atoms[at] not in bound]

    def written(self) -> Term:
        quotient, ring = self.quotient, self.quotient.ring
        shared = [
            int(degree) if at in self.special else 0
            for at, degree in enumerate(quotient.below.term_content().degrees())
        ]
        below = quotient.below / ring.term(exp_vec=shared)
        groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {}
        for exponents, coefficient in quotient.above.terms():
            plain = tuple(0 if at in self.special else int(count) for at, count in enumerate(exponents))
            groups.setdefault(tuple(int(exponents[at]) - shared[at] for at in self.special), {})[plain] = coefficient
        logs: list[tuple[Polynomial, dict[Term, Fraction]]] = []
        summands: list[_Summand] = []
        for counts, terms in groups.items():
            coefficient = ring.from_dict(terms)
            factors = {quotient.atoms[at]: count for at, count in zip(self.special, counts, strict=True) if count}
            if list(factors.values()) == [1] and is_app(atom := next(iter(factors)), ops.LOG):
                lead = coefficient.leading_coefficient()
                cluster = next((bases for other, bases in logs if other == coefficient / lead), None)
                if cluster is None:
                    logs.append((coefficient / lead, cluster := {}))
                cluster[atom.args[0]] = Fraction(int(lead.p), int(lead.q))
            elif factors:
                summands.append(self._with_special(self._single(coefficient, below), factors))
            else:
                summands += self._rational(coefficient, below)
        merged = [
            summand for coefficient, bases in logs for summand in self._logs(self._single(coefficient, below), bases)
        ]
        return _sum([*merged, *summands])

    def _logs(self, coefficient: _Summand, bases: dict[Term, Fraction]) -> Iterable[_Summand]:
        unit = Fraction(gcd(*(r.numerator for r in bases.values())), lcm(*(r.denominator for r in bases.values())))
        if max(map(abs, bases.values())) > MOST_MERGED_POWER * unit:
            for magnitude in dict.fromkeys(map(abs, bases.values())):
                yield from self._logs(coefficient, {b: r for b, r in bases.items() if abs(r) == magnitude})
            return
        unit = (
            unit if any(rate * coefficient.number > 0 for rate in bases.values()) == (coefficient.number > 0) else -unit
        )
        argument = self._ratio({base: int(rate / unit) for base, rate in bases.items()})
        yield replace(coefficient, number=coefficient.number * unit).times([log(argument)])

    def _ratio(self, counts: dict[Term, int]) -> Term:
        number, sides = Fraction(1), (list[Term](), list[Term]())
        for base, count in sorted(counts.items(), key=lambda pair: pair[0] != ops.PI()):
            if isinstance(base, Num):
                number *= base.value**count
            else:
                sides[1 if count < 0 else 0].append(power(self._inner(base), abs(count)))
        return _Summand(number, *map(tuple, sides)).magnitude

    def _inner(self, term: Term) -> Term:
        if is_app(term, ops.GAMMA, ops.POLYGAMMA, ops.ERF, ops.ATAN, ops.LOG):
            return App(term.op, tuple(tidy(self.scope, part) for part in term.args))
        return term if leaves(term) == (term,) else tidy(self.scope, term)

    def _with_special(self, summand: _Summand, factors: dict[Term, int]) -> _Summand:
        sides: tuple[list[Term], list[Term]] = [], []
        exponent: Term = ZERO
        exponents: dict[Term, Term] = {}
        for atom, count in factors.items():
            found = self.scope.normal.exponentials.get(atom)
            if found is None:
                sides[1 if count < 0 else 0].append(power(self._inner(atom), abs(count)))
                continue
            share = count * found.rate * found.base
            logs = [leaf for leaf in leaves(found.base) if is_app(leaf, ops.LOG)]
            rate = tree.replace(share, dict.fromkeys(logs, ONE))
            if len(logs) == 1 and self.scope.value(share - rate * logs[0]) == ZERO:
                exponents[logs[0].args[0]] = exponents.get(logs[0].args[0], ZERO) + rate
            else:
                exponent += share
        powers: dict[Term, dict[Term, int]] = {}
        for base, rate in exponents.items():
            sign = 1 if self.scope.quotient(rate).factors()[0] > 0 else -1
            rate = tidy(self.scope, sign * rate)
            if rate == _HALF and sign > 0 and (lowered := summand.without_denominator(base)):
                summand, sign = lowered, -1
            powers.setdefault(rate, {})[base] = sign
        for rate, bases in powers.items():
            downstairs = max(bases.values()) < 0
            base = self._ratio({base: -sign if downstairs else sign for base, sign in bases.items()})
            sides[downstairs].append(sqrt(base) if rate == _HALF else base**rate)
        return summand.times([*sides[0], *([] if exponent == ZERO else [exp(tidy(self.scope, exponent))])], sides[1])

    def _single(self, above: Polynomial, below: Polynomial) -> _Summand:
        """A quotient in factors."""
        common = above.gcd(below)
        number, sides = Fraction(1), (list[Term](), list[Term]())
        for side, polynomial in enumerate((above / common, below / common)):
            content, factors = factorised(polynomial)
            for factor, count in factors:
                if len(factor) > 1 and self.scope.known.holds(self.quotient.term(-factor) >= 0):
                    factor, content = -factor, content * (-1) ** count
                sides[side].append(power(self._polynomial(factor), count))
            number *= 1 / content if side else content
        return _Summand(number, *map(tuple, sides))

    def _polynomial(self, irreducible: Polynomial) -> Term:
        if (key := str(irreducible)) not in self._polynomials:
            plain = _sum(
                [
                    _Summand(c, tuple(power(a, k) for a, k in zip(self.quotient.atoms, e, strict=False) if k))
                    for c, e in monomials(irreducible)
                ]
            )
            regrouped = map(_sum, self._regrouped(irreducible, self.quotient.ring.constant(1)))
            self._polynomials[key] = min([plain, *regrouped], key=size)
        return self._polynomials[key]

    def _rational(self, above: Polynomial, below: Polynomial) -> list[_Summand]:
        whole = above // below
        if len(below) == 1 and not below.is_constant() and whole.is_constant() and whole != 0:
            return [*self._rational(above - whole * below, below), self._single(whole, self.quotient.ring.constant(1))]
        if above.is_zero():
            return []
        return min([[self._single(above, below)], *self._regrouped(above, below)], key=lambda parts: size(_sum(parts)))

    def _regrouped(self, above: Polynomial, below: Polynomial) -> Iterable[list[_Summand]]:
        """The quotient with the monomials that hold one unknown apart from those that do not."""
        if not (1 if not below.is_constant() else 2) < len(above) <= MOST_REGROUPED:
            return
        for atom in self.quotient.present(above):
            without = self.quotient.coefficients(above, atom).get(0)
            if without is not None:
                yield [*self._parts(above - without, below), *self._parts(without, below)]

    def _parts(self, above: Polynomial, below: Polynomial) -> list[_Summand]:
        """One summand; or several, in place of a bracket with nothing around it."""
        single = self._single(above, below)
        if (
            single.below
            or len(single.above) != 1
            or abs(single.number) != 1
            or not is_app(single.above[0], ops.ADD, ops.SUB)
        ):
            return [single]
        return [replace(part, number=part.number * single.number) for part in _summands(single.above[0])]
