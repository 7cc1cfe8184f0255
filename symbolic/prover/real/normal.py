"""A normal form for rational functions of exponentials, logarithms, roots and powers.

Logarithms are split over the factors of their arguments, exponentials over the summands of theirs, and a power of
a positive base is an exponential. What is left is a rational function in lowest terms. A law is applied only where
the facts give its guard.

>>> from symbolic.terms.build import reals
>>> a, b = reals("a b")
>>> normal = Normaliser(Known([kernel.assume(a > 0)]))
>>> right(normal.form(log(a**2 * exp(b)) - 2 * log(a) + sqrt(4 * a) / sqrt(a))) == b + 2
True
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from flint import fmpz

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.derived import left, linear, right, then, use
from symbolic.prover.polynomials import product
from symbolic.prover.real import laws
from symbolic.prover.real.known import Known, constant_bounds
from symbolic.prover.real.laws import exp_multiple
from symbolic.prover.real.quotients import (
    Polynomial,
    Quotient,
    factorised,
    linear_combination,
    monomials,
    power,
    scaled,
)
from symbolic.terms import definitions, ops
from symbolic.terms.build import exp, log, sqrt
from symbolic.terms.inspection import (
    CONNECTIVES,
    MAX_POWER,
    MAX_ROOT,
    ONE,
    ZERO,
    denominator,
    is_arithmetic,
    is_rational_operation,
    is_relation,
    leaves,
    rational,
    unknowns,
)
from symbolic.terms.logic import FALSE, TRUE, Eq, Ne, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, PROP, is_number
from symbolic.terms.tree import App, Num, Term, replace

PIECEWISE = (
    definitions.ABS,
    definitions.MIN,
    definitions.MAX,
    definitions.INDICATOR,
    definitions.ROOT,
    definitions.BINOMIAL,
)
_LARGEST_FACTORED = 10**15


@dataclass(frozen=True)
class Exponential:
    """An atom of the normal form that equals exp(rate * base). It is a root if `base` is a logarithm."""

    base: Term
    rate: Fraction
    is_root: bool
    equation: Theorem


class Normaliser:
    """Normal forms under one set of facts. Each method returns an equation with its argument on the left."""

    def __init__(self, known: Known) -> None:
        self.known = known
        self.exponentials: dict[Term, Exponential] = {}
        self.cleared: dict[Term, Theorem] = {}  # the signs of the denominators that facts have lost
        self._forms: dict[Term, Theorem] = {}
        self._factored: dict[tuple[Term, bool], tuple[Theorem, Theorem, Theorem]] = {}
        self._atoms: dict[Term, Theorem] = {}
        self._statements: dict[tuple[Term, bool], Theorem] = {}

    def form(self, term: Term) -> Theorem:
        """|- term = its normal form. Two terms are equal if the normal form of their difference is 0."""
        if not is_arithmetic(term):
            return kernel.reflexive(term)
        if term not in self._forms:
            self.known.spend(0.2)
            try:
                self._forms[term] = then(self._mapped(term, self._atom), self._collected)
            except NotApplicable:
                self._forms[term] = kernel.reflexive(term)
        return self._forms[term]

    def equal(self, one: Term, other: Term) -> Theorem | None:
        """|- one = other, if the normal form shows it."""
        difference = self.form(one - other)
        return linear(Eq(one, other), difference) if right(difference) == ZERO else None

    def statement(self, statement: Term, keep: bool = False) -> Theorem:
        """|- statement = one in which each relation compares a polynomial with 0.

        Factors of known sign are dropped. With `keep`, only denominators and exponentials are.
        """
        if (statement, keep) not in self._statements:
            equation = kernel.reflexive(statement)
            if is_relation(statement):
                equation = laws.difference(statement.op)(*statement.args)
                equation = then(equation, lambda relation: self._compared(relation, keep))
            elif is_arithmetic(statement) and (statement.op in CONNECTIVES or statement.args[-1].sort is PROP):
                equation = kernel.congruence(statement, [self.statement(part, keep) for part in statement.args])
            self._statements[statement, keep] = equation
        return self._statements[statement, keep]

    def fact(self, theorem: Theorem) -> Theorem:
        """A fact in normal form. It keeps its factors, or x > 0 would come to say nothing."""
        return kernel.convert(self.statement(theorem.conclusion, keep=True), theorem)

    def quotient(self, term: Term) -> tuple[Theorem, Quotient]:
        """A normal form with all exponentials of one base as powers of one, and that as a rational function."""
        equation = self._replaced(term, self.powers(leaves(term)))
        return equation, Quotient(right(equation), self.known.nonzero(right(equation)))

    def powers(self, atoms: Iterable[Term]) -> dict[Term, Theorem]:
        """Each exponential among the atoms, as a whole power of one that serves all with its base."""
        groups: dict[tuple[Term, bool], list[Exponential]] = {}
        for atom in atoms:
            if found := self.exponentials.get(atom):
                groups.setdefault((found.base, found.is_root), []).append(found)
        equations = {}
        for (base, is_root), members in groups.items():
            rates = [member.rate for member in members]
            unit = Fraction(1 if is_root else gcd(*(r.numerator for r in rates)), lcm(*(r.denominator for r in rates)))
            if all(abs(rate / unit) <= MAX_POWER for rate in rates) and (unit.denominator <= MAX_ROOT or not is_root):
                generator = self._exponential(base, unit, is_root)
                for member in members:
                    if member.rate != unit:
                        raised = kernel.symmetric(self._raised(generator, int(member.rate / unit)))
                        equations[left(member.equation)] = kernel.transitive(member.equation, raised)
        return equations

    # Relations

    def _compared(self, relation: Term, keep: bool) -> Theorem:
        assert isinstance(relation, App)
        term = relation.args[0]
        equation = kernel.congruence(relation, [self.form(term), None])
        if isinstance(right(self.form(term)), Num):
            return then(equation, _decided)
        try:
            split, positive, folded = self._stripped(right(self.form(term)), keep)
        except NotApplicable:
            return equation
        scaling = kernel.modus_ponens(laws.scaling(relation.op)(left(folded), left(positive)), positive)
        equation = kernel.transitive(
            kernel.congruence(relation, [kernel.transitive(self.form(term), split), None]),
            scaling,
            kernel.congruence(relation.op(left(folded), 0), [folded, None]),
        )
        return then(equation, _decided) if isinstance(right(folded), Num) else equation

    def _stripped(self, term: Term, keep: bool) -> tuple[Theorem, Theorem, Theorem]:
        """|- term = kept * dropped, |- dropped > 0, and |- kept = its normal form."""
        if (term, keep) in self._factored:
            return self._factored[term, keep]
        equation, quotient = self.quotient(term)
        content, factors = quotient.factors()
        above = quotient.ring.constant(1 if content > 0 else -1)
        dropped: list[Term] = [Num(abs(content))]
        alone = sum(count > 0 and len(factor) > 1 for factor, count in factors) == 1
        for factor, count in factors:
            stays = (alone and len(factor) > 1) or (keep and quotient.term(factor) not in self.exponentials)
            if sign := 0 if stays and count > 0 else self.sign(quotient, factor):
                signed = quotient.term(sign * factor)
                dropped.append(power(signed, count))
                if keep and count < 0:
                    self.cleared[signed] = self.known.require(signed > 0)
                above *= sign ** abs(count)
            elif count > 0:
                above *= factor**count
            else:
                dropped.append(power(quotient.term(factor) ** 2, count))
                above *= factor**-count
        kept, positive = quotient.term(above), product(dropped)
        split = kernel.transitive(equation, self.known.identity(right(equation), kept * positive))
        self._factored[term, keep] = split, self.known.require(positive > 0), self._polynomial(kept)
        return self._factored[term, keep]

    def _polynomial(self, term: Term) -> Theorem:
        return self.form(term) if any(leaf in self.exponentials for leaf in leaves(term)) else kernel.reflexive(term)

    def sign(self, quotient: Quotient, factor: Polynomial) -> int:
        for firmly in (False, True):
            for sign in (1, -1):
                if self.known.holds(quotient.term(sign * factor) > 0, firmly):
                    return sign
        return 0

    # Rational functions

    def _mapped(self, term: Term, change: Callable[[Term], Theorem | None]) -> Theorem:
        """Change parts of a rational function, and keep track of which denominators are not zero."""
        changed = change(term)
        if changed is not None or not is_rational_operation(term):
            return changed or kernel.reflexive(term)
        equations = [self._mapped(argument, change) for argument in term.args]
        below = denominator(term)
        if below is not None:
            at = 1 if term.op is ops.DIV else 0
            if nonzero := self.known.firmly(Ne(below, 0)):
                self.known.learn(_carried(nonzero, equations[at]))
            elif change == self._atom:
                equations[at] = self.form(below)
        return kernel.congruence(term, equations)

    def _replaced(self, term: Term, equations: Mapping[Term, Theorem]) -> Theorem:
        return self._mapped(term, equations.get) if equations else kernel.reflexive(term)

    def _collected(self, term: Term) -> Theorem:
        equation, quotient = self.quotient(term)
        generators = [self.exponentials.get(atom) for atom in quotient.atoms]
        shared = quotient.below.term_content().degrees()
        shift = [int(degree) if generator else 0 for generator, degree in zip(generators, shared, strict=False)]
        content, factors = factorised(quotient.below / quotient.ring.term(exp_vec=[*shift, 0]))
        folds: dict[Term, Theorem] = {}
        overflows = False

        def written(polynomial: Polynomial, scale: Fraction, lowered: list[int]) -> Term:
            nonlocal overflows
            summands = []
            for coefficient, exponents in monomials(polynomial):
                counts = [exponent - by for exponent, by in zip(exponents, lowered, strict=False)]
                for generator, count in zip(generators, counts, strict=True):
                    if generator and count not in (0, 1):
                        fold = then(self._raised(generator, count), self._exp_of_multiple)
                        folds[left(fold)] = fold
                        overflows |= generator.is_root and not 0 < count * generator.rate < 1
                summands.append((coefficient * scale, quotient.monomial(counts)))
            return linear_combination(summands)

        result = written(quotient.above, 1 / content, shift)
        if factors:
            unshifted = [0] * len(shift)
            below = [(written(factor, Fraction(1), unshifted), count) for factor, count in factors]
            for factor, _ in below:
                self._keep_nonzero(factor, right(equation))
            result /= product(power(factor, count) for factor, count in below)
        equation = kernel.transitive(equation, self.known.identity(right(equation), result))
        equation = kernel.transitive(equation, self._replaced(result, folds))
        return then(equation, self._collected) if overflows else equation

    def _keep_nonzero(self, factor: Term, origin: Term) -> None:
        """A factor of a denominator is not zero, since the denominators that it came from are not."""
        if not self.known.holds(Ne(factor, 0)):
            theorem = kernel.arithmetic(Ne(factor, 0), self.known.nonzero(origin), "real", effort=20_000, seconds=0.2)
            self.known.learn(theorem or self.known.require(Ne(factor, 0)))

    # Atoms

    def _atom(self, term: Term) -> Theorem | None:
        if is_rational_operation(term) or not is_arithmetic(term):
            return None
        if term not in self._atoms:
            try:
                self._atoms[term] = self._expanded(term)
            except NotApplicable:
                self._atoms[term] = kernel.reflexive(term)
        return self._atoms[term]

    def _expanded(self, atom: App) -> Theorem:
        if atom.op is ops.ITE or atom.op in PIECEWISE:
            branch = self._branch(atom)
            if branch is not None:
                return then(branch, lambda term: self._mapped(term, self._atom))
        elif atom.op.definition is not None:
            return then(kernel.unfold(atom), lambda term: self._mapped(term, self._atom))
        if atom.op in (ops.POW, ops.SQRT):
            return self._power(atom)
        if atom.op is ops.LOG:
            return self._log(atom)
        inner = self._inside(atom)
        if atom.op is ops.FLOOR and not unknowns(atom) and (value := constant_bounds(atom)):
            return value if is_app(value.conclusion, ops.EQ) else inner
        if right(inner) == ops.ERF(0):
            return kernel.transitive(inner, self.known.require(Eq(ops.ERF(0), 0)))
        if atom.op is ops.GAMMA:
            return then(inner, self._gamma)
        return then(inner, self._exp) if atom.op is ops.EXP else inner

    def _inside(self, atom: App) -> Theorem:
        return kernel.congruence(atom, [self.form(part) if is_number(part.sort) else None for part in atom.args])

    def _branch(self, atom: App) -> Theorem | None:
        """The piece of a piecewise term that the facts select."""
        choice = atom if atom.op is ops.ITE else right(kernel.unfold(atom))
        assert isinstance(choice, App)
        for value in choice.args[1:]:
            if theorem := self.known.holds(Eq(atom, value)):
                return theorem
        return None

    def _power(self, atom: App) -> Theorem:
        base = atom.args[0]
        inner = self._inside(atom)
        plain = right(inner)
        assert isinstance(plain, App)
        if is_rational_operation(plain):
            whole = kernel.congruence(atom, [None, self.form(atom.args[1])])
            return then(whole, lambda term: self._mapped(term, self._atom))
        if plain.args[0] == ZERO and (vanishes := self.known.holds(Eq(plain, 0))):
            return kernel.transitive(inner, vanishes)
        positive = self._positive(base)
        if positive is None and plain.op is ops.POW and plain.args[1].sort is INT:
            return then(inner, self._whole_power)
        if positive is None:
            halved = plain.op is ops.POW and plain.args[1] == Num(Fraction(1, 2))
            root = self.known.firmly(Eq(plain, sqrt(plain.args[0]))) if halved else None
            return kernel.transitive(inner, root) if root else inner
        as_exp = laws.ROOT_AS_EXP(base) if atom.op is ops.SQRT else use("power_positive", *atom.args)
        return then(kernel.modus_ponens(as_exp, positive), lambda term: self._mapped(term, self._atom))

    def _whole_power(self, atom: Term) -> Theorem:
        """Powers of one base whose exponents differ by a numeral come to hold the same atom."""
        assert isinstance(atom, App)
        base, exponent = atom.args
        offset = _constant_term(exponent)
        step = laws.POWER_STEP(base, exponent)
        guard = self.known.holds(left(step)) if offset is not None and 0 <= offset <= MAX_ROOT else None
        if guard is None:
            return kernel.reflexive(atom)
        return then(kernel.modus_ponens(step, guard), lambda term: self._mapped(term, self._atom))

    def _gamma(self, atom: Term) -> Theorem:
        """Likewise for values of the Gamma function whose arguments differ by a whole number."""
        assert isinstance(atom, App)
        (argument,) = atom.args
        if argument == ONE:
            return kernel.split(use("gamma_values"))[0]
        offset = _constant_term(argument)
        guard = self.known.holds(argument - 1 > 0) if offset is not None and 1 <= offset <= MAX_POWER else None
        if guard is None:
            return kernel.reflexive(atom)
        step = linear(Eq(atom, (argument - 1) * ops.GAMMA(argument - 1)), use("gamma_recurrence", argument - 1), guard)
        return then(step, lambda term: self._mapped(term, self._atom))

    def _positive(self, term: Term) -> Theorem | None:
        theorem = self.known.firmly(term > 0)
        if theorem is None and right(form := self.form(term)) != term:
            theorem = self.known.firmly(right(form) > 0)
            if theorem is not None:
                self.known.learn(theorem := _carried(theorem, kernel.symmetric(form)))
        return theorem

    def _log(self, atom: App) -> Theorem:
        inner, positive = self._inside(atom), self._positive(atom.args[0])
        if positive is None:
            return inner
        form = self.form(atom.args[0])
        self.known.learn(_carried(positive, form))
        equation, quotient = self.quotient(right(form))
        equation = kernel.transitive(form, equation)
        content, factors = quotient.factors()
        one = quotient.ring.constant(1)
        above, below, signed = one if content > 0 else -one, one, _primes(abs(content))
        for factor, count in factors:
            if sign := self.sign(quotient, factor):
                signed.append((quotient.term(sign * factor), count))
                above *= sign ** abs(count)
            elif count % 2 == 0 and self.known.holds(Ne(quotient.term(factor), 0)):
                signed.append((quotient.term(factor**2), count // 2))
            elif count > 0:
                above *= factor**count
            else:
                below *= factor**-count
        rest = quotient.factored(above, below)
        if rest != ONE:
            others = product(power(base, count) for base, count in signed)
            split = kernel.transitive(equation, self.known.identity(right(equation), rest * others))
            scaling = kernel.modus_ponens(laws.scaling(ops.GT)(rest, others), self.known.require(others > 0))
            self.known.learn(kernel.convert(scaling, _carried(positive, split)))
            signed.append((rest, 1))
        exponent = sum((count * log(base) for base, count in signed), ZERO)
        raised = self._exp_of_sum(exponent, self._exp_of_log)
        value = kernel.transitive(equation, self.known.identity(right(equation), right(raised)))
        value = kernel.congruence(atom, [kernel.transitive(value, kernel.symmetric(raised))])
        return then(kernel.transitive(value, use("log_exp", exponent)), lambda t: self._mapped(t, self._log_of_factor))

    def _log_of_factor(self, atom: Term) -> Theorem | None:
        if not is_app(atom, ops.LOG):
            return None
        if found := self.exponentials.get(atom.args[0]):
            return kernel.transitive(kernel.congruence(atom, [found.equation]), use("log_exp", found.rate * found.base))
        form = self._polynomial(atom.args[0])
        self.known.learn(_carried(self.known.require(atom.args[0] > 0), form))
        return kernel.congruence(atom, [form])

    def _exp(self, atom: Term) -> Theorem:
        assert isinstance(atom, App)
        quotient = Quotient(atom.args[0], self.known.nonzero(atom.args[0]))
        whole, remainder = divmod(quotient.above, quotient.below)
        summands = [(rate, quotient.monomial(exponents)) for rate, exponents in monomials(whole)]
        content, _ = factorised(quotient.below)
        for rate, exponents in monomials(remainder):
            below = quotient.below * content.denominator / content.numerator
            summands.append((rate / content, quotient.factored(quotient.ring.term(exp_vec=exponents), below)))
        exponent = sum((rate * base for rate, base in summands), ZERO)
        split = kernel.congruence(atom, [self.known.identity(atom.args[0], exponent)])
        return kernel.transitive(split, self._exp_of_sum(exponent, self._exp_of_multiple))

    def _exp_of_sum(self, exponent: Term, each: Callable[[Term], Theorem]) -> Theorem:
        """For an exponent of the form 0 + a + b + ..."""
        if not is_app(exponent, ops.ADD):
            return use("exp_zero")
        start, last = exponent.args
        factors = [self._exp_of_sum(start, each), each(exp(last))]
        return kernel.transitive(
            use("exp_add", start, last), kernel.congruence(ops.MUL(exp(start), exp(last)), factors)
        )

    def _exp_of_log(self, term: Term) -> Theorem:
        """|- exp(k * log(x)) = x**k"""
        count, base = _multiple(term)
        assert isinstance(base, App)
        if abs(count) > 1000:
            raise NotApplicable("the power is too large")
        undone = kernel.modus_ponens(use("exp_log", base.args[0]), self.known.require(base.args[0] > 0))
        raised = exp_multiple(int(count), base)
        return kernel.transitive(raised, kernel.congruence(ops.POW(exp(base), count), [undone, None]))

    def _exp_of_multiple(self, term: Term) -> Theorem:
        """|- exp(rate * base) = an atom; for a root, times a whole power."""
        rate, base = _multiple(term)
        small = rate.denominator <= MAX_ROOT and abs(rate) <= MAX_POWER
        if not (is_app(base, ops.LOG) and small and self.known.firmly(base.args[0] > 0)):
            return kernel.symmetric(self._exponential(base, rate, False).equation)
        whole, part = divmod(rate, 1)
        if not part:
            return self._exp_of_log(term)
        root = kernel.symmetric(self._exponential(base, part, True).equation)
        if not whole:
            return root
        first = exp(whole * base)
        factors = kernel.congruence(ops.MUL(first, left(root)), [self._exp_of_log(first), root])
        summed = kernel.congruence(exp(rate * base), [self.known.identity(rate * base, whole * base + part * base)])
        return kernel.transitive(summed, use("exp_add", whole * base, part * base), factors)

    def _exponential(self, base: Term, rate: Fraction, is_root: bool) -> Exponential:
        atom: Term = exp(scaled(rate, base))
        if is_root:
            assert isinstance(base, App)
            atom = sqrt(base.args[0]) if rate == Fraction(1, 2) else base.args[0] ** rate
        if atom not in self.exponentials:
            assert isinstance(atom, App)
            equation = kernel.reflexive(atom)
            if is_root:
                law = laws.ROOT_AS_EXP(*atom.args) if atom.op is ops.SQRT else use("power_positive", *atom.args)
                equation = kernel.modus_ponens(law, self.known.require(atom.args[0] > 0))
            start = right(equation)
            assert isinstance(start, App)
            equation = kernel.transitive(equation, laws.exp_equal(start.args[0], rate * base))
            self.exponentials[atom] = Exponential(base, rate, is_root, equation)
        return self.exponentials[atom]

    def _raised(self, generator: Exponential, count: int) -> Theorem:
        """|- generator**count = exp(count * rate * base)"""
        exponent = generator.rate * generator.base
        return kernel.transitive(
            kernel.congruence(ops.POW(left(generator.equation), count), [generator.equation, None]),
            kernel.symmetric(exp_multiple(count, exponent)),
            laws.exp_equal(count * exponent, (count * generator.rate) * generator.base),
        )


@memo
def _decided(relation: Term) -> Theorem:
    """|- a relation between numerals = true, or = false."""
    return linear(Eq(relation, TRUE if kernel.arithmetic(relation, (), "linear") else FALSE))


def _carried(sign: Theorem, equation: Theorem) -> Theorem:
    """From the sign of a, and a = b, the sign of b."""
    assert isinstance(sign.conclusion, App)
    return kernel.convert(kernel.congruence(sign.conclusion, [equation, None]), sign)


def _constant_term(term: Term) -> Fraction | None:
    return rational(replace(term, dict.fromkeys(leaves(term), ZERO)))


def _multiple(term: Term) -> tuple[Fraction, Term]:
    match term:
        case App(ops.EXP, (App(ops.MUL, (Num(rate), base)),)):
            return rate, base
    raise NotApplicable(f"{term} is not the exponential of a multiple")


def _primes(number: Fraction) -> list[tuple[Term, int]]:
    found: list[tuple[Term, int]] = []
    for part, sign in ((number.numerator, 1), (number.denominator, -1)):
        factors = fmpz(part).factor() if part < _LARGEST_FACTORED else [(part, 1)]
        found += [(Num(int(prime)), sign * int(count)) for prime, count in factors]
    return found
