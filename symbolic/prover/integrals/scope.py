"""Algebra under a set of facts, which asks for a case split wherever a sign is not known.

The real prover's normal form leaves alone what it cannot decide. Integration cannot: it must know which branch of
a kink it is on, and whether a parameter is positive. So a `Scope` raises `Undecided`, and its caller splits.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import ceil, floor

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import Theorem
from symbolic.prover.derived import Law, backwards, branch, left, linear, pieces, right, then, use
from symbolic.prover.real.known import Known
from symbolic.prover.real.laws import EXP_SIGN
from symbolic.prover.real.normal import Normaliser
from symbolic.prover.real.quotients import Quotient, linear_combination, monomials
from symbolic.terms import ops
from symbolic.terms.build import exp, log, reals
from symbolic.terms.inspection import (
    CONNECTIVES,
    ONE,
    ZERO,
    denominator,
    is_arithmetic,
    is_rational_operation,
    is_relation,
    leaves,
)
from symbolic.terms.logic import FALSE, TRUE, And, Eq, Implies, Ne, Not, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Lam, Num, Op, Term, TermLike, Var, bind, replace, substitute

X = Var("variable of integration")
MOST_RECURRENCES = 60
_a, _b = reals("a b")
_NO_DIFFERENCE = Law([_a, _b], Implies(Eq(_a - _b, 0), Eq(_a, _b)))


@cache
def _through_exp(relation: Op) -> Law:
    return Law([_a], Eq(relation(_a, 0), relation(exp(_a) - 1, 0)), lambda: [EXP_SIGN(_a)])


@cache
def _through_log(relation: Op) -> Law:
    def support() -> list[Theorem]:
        ordered = [use("exp_increasing", log(one), log(other)) for one, other in ((_a, _b), (_b, _a))]
        return [*ordered, use("exp_log", _a), use("exp_log", _b)]

    return Law(
        [_a, _b], Implies(And(_a > 0, _b > 0), Eq(relation(_a - _b, 0), relation(log(_a) - log(_b), 0))), support
    )


def over(body: TermLike) -> Lam:
    return bind(X, body, "x")


def at(body: Term, point: Term) -> Term:
    return substitute(body, {X: point})


def varies(term: Term) -> bool:
    return X in term.free


class Stuck(Exception):
    """No rule applies."""


class Undefined(Stuck):
    """A term has no value."""


class Undecided(Exception):
    """The facts settle neither the condition nor its negation."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


class Pinned(Exception):
    """The facts leave a parameter one value, so the work should start again with that value for it."""

    def __init__(self, equation: Theorem) -> None:
        self.equation = equation


def _recurrences(positive: Theorem) -> list[Theorem]:
    return list(pieces(kernel.modus_ponens(use("gamma_recurrence", left(positive)), positive)))


class Scope:
    def __init__(
        self, facts: Iterable[Theorem], budget: Budget, pins: Sequence[Theorem] = (), conditions: tuple[Term, ...] = ()
    ) -> None:
        self.conditions = conditions  # those of the facts that a case split assumed
        self.facts, self.budget, self.pins = tuple(facts), budget, tuple(pins)
        self.known = Known((*self.facts, *self.pins))
        self.normal = Normaliser(self.known)
        self._prepared: dict[Term, Theorem] = {left(pin): pin for pin in pins}
        self._forms: dict[Term, Theorem] = {}
        self._scaled: Known | None = None
        self._inner: dict[Term, Scope] = {TRUE: self}

    def given(self, guard: Term) -> Scope:
        """The scope in which a condition on the variable of integration is assumed too."""
        if guard not in self._inner:
            self._inner[guard] = Scope((*self.facts, kernel.assume(guard)), self.budget, self.pins)
        return self._inner[guard]

    def form(self, term: Term) -> Theorem:
        """|- term = its normal form, in which no kink is left."""
        if term not in self._forms:
            self._forms[term] = equation = then(self.prepared(term), self.normal.form)
            self._forms.setdefault(right(equation), kernel.reflexive(right(equation)))
        return self._forms[term]

    def value(self, term: Term) -> Term:
        return right(self.form(term))

    def quotient(self, term: Term) -> Quotient:
        return self.normal.quotient(self.value(term))[1]

    def equal(self, one: Term, other: Term) -> Theorem:
        """|- one = other. Raises `Stuck` if the normal form does not show it."""
        if one == other:
            return kernel.reflexive(one)
        first, second = self.prepared(one), self.prepared(other)
        middle = self.equal_as_written(right(first), right(second))
        if middle is None:
            raise Stuck("the two sides differ")
        return kernel.transitive(first, middle, kernel.symmetric(second))

    def equal_as_written(self, one: Term, other: Term) -> Theorem | None:
        """|- one = other, if that needs no kink to be resolved."""
        difference = self.normal.form(one - other)
        return kernel.modus_ponens(_NO_DIFFERENCE(one, other), difference) if right(difference) == ZERO else None

    def holds(self, goal: Term) -> Theorem | None:
        if theorem := self.known.holds(goal):
            return theorem
        if is_app(goal, ops.AND):
            first = self.holds(goal.args[0])
            second = first and self.holds(goal.args[1])
            return kernel.conjoin(first, second) if first and second else None
        if is_app(goal, ops.OR) and (first := self.holds(goal.args[0])):
            return linear(goal, first)
        equation = self._simplified(goal)
        theorem = self.known.firmly(right(equation))
        theorem = theorem or self._by_monotony(right(equation))
        theorem = backwards(equation, theorem) if theorem else self.known.firmly(goal)
        if theorem is not None:
            self.known.learn(theorem)
        return theorem

    def _by_monotony(self, goal: Term) -> Theorem | None:
        """Compare logarithms or exponentials in place of the two sides, of the goal and of the facts alike."""
        relation = goal.args[0] if is_app(goal, ops.NOT) else goal
        if not (
            is_relation(relation)
            and any(is_app(a, ops.EXP, ops.LOG, ops.SQRT, ops.POW) for a in leaves(relation.args[0]))
        ):
            return None
        if self._scaled is None:
            stated = [
                fact for fact in self.known.facts.values() if is_relation(fact.conclusion) and varies(fact.conclusion)
            ]
            plain = [self.normal.fact(fact) for fact in stated]
            moved = [kernel.convert(equation, fact) for fact in plain for equation in self._rescaled(fact.conclusion)]
            self._scaled = Known([*self.known.facts.values(), *plain, *moved])
        for equation in (kernel.reflexive(relation), *self._rescaled(relation)):
            equation = equation if relation is goal else kernel.congruence(Not(relation), [equation])
            if theorem := self._scaled.firmly(right(equation)):
                return backwards(equation, theorem)
        return None

    def _rescaled(self, relation: Term) -> Iterator[Theorem]:
        """|- (a - b against 0) = the same between their logarithms, or their exponentials."""
        if not (is_relation(relation) and relation.args[1] == ZERO):
            return
        difference = relation.args[0]
        if any(is_app(atom, ops.LOG) for atom in leaves(difference)):
            yield then(_through_exp(relation.op)(difference), self.normal.statement)
        elif is_app(difference, ops.SUB) and (signs := self.known.holds(And(*(side > 0 for side in difference.args)))):
            yield then(kernel.modus_ponens(_through_log(relation.op)(*difference.args), signs), self.normal.statement)

    def require(self, goal: Term) -> Theorem:
        """The goal, which should be true, though perhaps only by cases."""
        theorem = self.holds(goal)
        if theorem is None:
            raise Stuck(str(goal))
        return theorem

    def decide(self, condition: Term) -> Theorem:
        """The condition or its negation."""
        theorem = self.known.holds(condition) or self.known.holds(Not(condition))
        if theorem is None and is_app(condition, *CONNECTIVES):
            parts = [self.decide(part) for part in condition.args]
            return Known(parts).holds(condition) or linear(Not(condition), *parts)
        theorem = theorem or self.holds(condition) or self.holds(Not(condition))
        if theorem is None:
            raise Undecided(self._simplest(condition))
        return theorem

    def true(self, condition: Term) -> bool:
        return self.decide(condition).conclusion == condition

    def sign(self, term: Term) -> int:
        """1, 0 or -1. Once it has returned, `require` proves it."""
        if isinstance(term, Num):
            return (term.value > 0) - (term.value < 0)
        if self.true(term > 0):
            return 1
        if self.true(term < 0):
            return -1
        self._pin(term)
        return 0

    def _pin(self, vanishing: Term) -> None:
        if varies(vanishing):
            return
        quotient = self.quotient(vanishing)
        for factor, count in quotient.factors()[1]:
            for atom in reversed(quotient.present(factor) if count > 0 else []):
                parts = quotient.coefficients(factor, atom)
                if max(parts) == 1 and not is_arithmetic(atom):
                    value = quotient.factored(-parts.get(0, 0 * factor), parts[1])
                    if not atom.free <= value.free and (equation := self.holds(Eq(atom, value))):
                        raise Pinned(equation)

    def _simplified(self, statement: Term) -> Theorem:
        return then(self.prepared(statement), self.normal.statement)

    def _simplest(self, condition: Term) -> Term:
        """A condition to split on: about one factor, with no minus sign on either side."""
        simple = right(self._simplified(condition))
        if not is_relation(simple):
            return condition
        quotient = self.quotient(simple.args[0])
        factors = quotient.factors()[1]
        relation, polynomial = simple.op, quotient.above
        if len(factors) > 1 or any(count != 1 for _, count in factors):
            for factor, _ in factors:
                self.sign(quotient.term(factor))
        terms = [(coefficient, quotient.monomial(exponents)) for coefficient, exponents in monomials(polynomial)]
        larger, smaller = (
            linear_combination((side * c, term) for c, term in terms if side * c > 0) for side in (1, -1)
        )
        turned = {ops.GT: ops.LT, ops.GE: ops.LE}.get(relation, relation)
        balanced = turned(smaller, larger) if isinstance(larger, Num) else relation(larger, smaller)
        return balanced if quotient.below.is_one() else simple

    # What the normal form needs done first

    def prepared(self, term: Term) -> Theorem:
        """|- term = itself with kinks resolved, Gamma functions reduced and the signs of its bases known."""
        if term not in self._prepared:
            self._prepared[term] = self._prepare(term)
        return self._prepared[term]

    def _prepare(self, term: Term) -> Theorem:
        if is_app(term, ops.GAMMA, ops.POLYGAMMA, ops.ERF):
            inner = kernel.congruence(term, [self.form(part) for part in term.args])
            return then(inner, self._odd if term.op is ops.ERF else self._reduced)
        if not is_arithmetic(term) or term in (TRUE, FALSE):
            return kernel.reflexive(term)
        if term.op.definition is not None:
            equation = then(kernel.unfold(term), self.prepared)
            return kernel.reflexive(term) if is_app(right(equation), ops.ITE) else equation  # keep abs(m) as it is
        if term.op is ops.ITE:
            return self._branch(term)
        if term.op is ops.MUL and right(first := self.prepared(term.args[0])) == ZERO:
            return _vanishing(kernel.congruence(term, [first, None]))
        try:
            equation = kernel.congruence(term, [self.prepared(part) for part in term.args])
        except Stuck, Undecided:  # which does not matter in a factor that 0 multiplies
            if term.op is not ops.MUL or self.value(term.args[0]) != ZERO:
                raise
            return _vanishing(kernel.congruence(term, [self.form(term.args[0]), None]))
        result = right(equation)
        assert isinstance(result, App)
        if (term.op is ops.MUL and ZERO in result.args) or (term.op is ops.DIV and result.args[0] == ZERO):
            return _vanishing(equation)
        below = result.args[1] if term.op is ops.DIV and result.args[1] == ZERO else denominator(result)
        if below is not None and not self.known.holds(Ne(below, 0)):
            if not self.sign(below):
                raise Undefined
            self.require(Ne(below, 0))
        if term.op in (ops.LOG, ops.SQRT, ops.POW) and not is_rational_operation(result):
            return then(equation, self._on_its_base)
        return equation

    def _branch(self, choice: App) -> Theorem:
        try:
            decision = self.decide(choice.args[0])
        except Undecided:
            if varies(choice):
                raise
            return kernel.reflexive(choice)
        return then(branch(choice, decision), self.prepared)

    def _on_its_base(self, term: Term) -> Theorem:
        assert isinstance(term, App)
        base, exponent = term.args[0], term.args[-1]
        if term.op is ops.POW and is_rational_operation(whole := base ** self.value(exponent)):
            return then(kernel.congruence(term, [None, self.form(exponent)]), lambda _: self.prepared(whole))
        sign = self.sign(base)
        if sign > 0 or (sign < 0 and term.op is ops.POW and exponent.sort is INT):
            return kernel.reflexive(term)
        if sign < 0 or term.op is ops.LOG or (term.op is ops.POW and self.sign(exponent) < 0):
            raise Undefined
        signs = [self.require(Eq(base, 0))]
        value = ONE if term.op is ops.POW and not self.sign(exponent) else ZERO
        if term.op is ops.POW:
            signs.append(self.require(exponent > 0 if value == ZERO else Eq(exponent, 0)))
        return Known(signs).require(Eq(term, value))

    def _odd(self, term: Term) -> Theorem:
        assert isinstance(term, App)
        (argument,) = term.args
        if argument == ZERO:
            return linear(Eq(term, 0), use("erf_odd", 0))
        if self.quotient(argument).factors()[0] > 0:
            return kernel.reflexive(term)
        opposite = self.value(-argument)
        return kernel.transitive(kernel.congruence(term, [self.equal(argument, -opposite)]), use("erf_odd", opposite))

    def _reduced(self, term: Term) -> Theorem:
        """Move the argument of gamma or polygamma by whole steps, as near to 0 as it is known to stay positive."""
        assert isinstance(term, App)
        *order, argument = term.args
        for special in pieces(use("gamma_values")):
            if left(special) == term:
                return then(special, self.prepared)
        offset = self._constant_part(argument)
        steps = ceil(offset) - 1 if isinstance(argument, Num) else floor(offset)
        if varies(term) or not 0 < abs(steps) <= MOST_RECURRENCES or order not in ([], [ZERO], [ONE]):
            return kernel.reflexive(term)
        lower = self.value(argument - 1) if steps > 0 else argument
        positive = self.holds(lower > 0)
        if positive is None:
            return kernel.reflexive(term)
        law = _recurrences(positive)[1 if not order else 2 if order == [ZERO] else 3]
        if steps > 0:
            moved = kernel.congruence(term, [*(None for _ in order), self.equal(argument, lower + 1)])
            return then(kernel.transitive(moved, law), self.prepared)
        solved = left(law) - replace(right(law), {term: ZERO}) if order else left(law) / argument
        back = then(kernel.rewrite(solved, law), lambda expanded: self.known.identity(expanded, term))
        return then(kernel.symmetric(back), self.prepared)

    def _constant_part(self, term: Term) -> Fraction:
        quotient = self.quotient(term)
        return sum(
            (c for c, exponents in monomials(quotient.above // quotient.below) if not any(exponents)), Fraction()
        )

    def always(self, goal: Term) -> Theorem:
        """A goal under implications and universal quantifiers."""
        if is_app(goal, ops.FORALL):
            return kernel.generalise(X, self.always(goal.args[0](X)))
        if is_app(goal, ops.IMPLIES):
            return kernel.discharge(goal.args[0], self.given(goal.args[0]).always(goal.args[1]))
        return self.require(goal)


def _vanishing(equation: Theorem) -> Theorem:
    return then(equation, lambda term: kernel.identity(term, ZERO))
