"""Goals of the form "f is integrable": by linearity, by a bound, or by comparison with what is known to be."""

from collections.abc import Callable
from functools import partial

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import linearity, polynomials
from symbolic.prover.averages import Parts
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import Law, backwards, guarded, implied, left, linear, right, unchanged, use
from symbolic.prover.instances import instances
from symbolic.prover.moves import Effort, Move, Table
from symbolic.terms import definitions, ops
from symbolic.terms.build import Abs, Ind, exp, reals
from symbolic.terms.inspection import ONE, ZERO, as_app, at_new_variable, written_summands
from symbolic.terms.logic import TRUE, And, Eq, Implies, is_app
from symbolic.terms.sorts import PROP, is_law
from symbolic.terms.tree import App, Num, Term, Var, bind, children
from symbolic.theories.probability import densities, expectations, uniform_bounds
from symbolic.theories.probability.almost_surely import almost_surely, weakened
from symbolic.theories.probability.integration import Integration, pointwise

MAX_COMPARISONS = 6
a, b, c, A = reals("a b c A")
_SCALED = Law([a, b, c, A], Implies(Abs(a) <= A, Eq(c, a * b), Abs(c) <= Abs(A * b)))


_p = Var("p", PROP)
_AT_MOST_ONE = Law([_p], Abs(Ind(_p)) <= Abs(1))


def at_sight(goal: Goal) -> Theorem | None:
    """0 is integrable; and under a law so are a constant and an indicator.

    >>> uses(at_sight, P.integrable(Ind(A)))
    True
    """
    measure, integrand = goal.args
    point, body = at_new_variable(integrand, goal.statement.free)
    if is_law(measure.sort) and point not in body.free:
        return kernel.split(use("expectation_constant", measure, body))[0]
    if is_law(measure.sort) and is_app(body, definitions.INDICATOR):
        small = weakened(measure, point, [], _AT_MOST_ONE(*body.args))
        axiom = use("integrable_dominated", measure, integrand, bind(point, 1))
        return kernel.modus_ponens(axiom, kernel.split(use("expectation_constant", measure, 1))[0], small)
    return kernel.split(use("integral_of_zero", measure))[0] if body == ZERO else None


def _with_oriented_integrals(context: Context) -> Context:
    """That an integral from a to b exists is said for each order of a and b. Keep what it says of the true one."""
    stated = (fact for fact in context.stating(ops.IMPLIES) if is_app(right(fact), ops.INTEGRABLE))
    found = (implied(fact, context.evident(left(fact))) for fact in stated if right(fact) not in context.known)
    return context.knowing(*filter(None, found))


def _summands(term: Term, point: Var) -> list[tuple[Term, Term]]:
    """A term as constants times the parts that it was written with."""
    if is_app(term, ops.ADD, ops.SUB) and point in term.free:
        return [(sign * c, part) for sign, summand in written_summands(term) for c, part in _summands(summand, point)]
    for constant, rest in (term.args, term.args[::-1]) if is_app(term, ops.MUL) else ():
        if point not in constant.free:
            return [(constant * c, part) for c, part in _summands(rest, point)]
    if is_app(term, ops.DIV) and point not in term.args[1].free:
        return [(c * (1 / term.args[1]), part) for c, part in _summands(term.args[0], point)]
    return [(ONE, term)]


class _Problem:
    """One goal, opened at a point. `known` says which functions are integrable against its measure.

    >>> uses(_Problem.by_structure, P.integrable(3 * X + Ind(A) * Y), P.integrable(X), P.integrable(Y))
    True
    """

    def __init__(self, goal: Goal) -> None:
        self.context = context = goal.context.once(
            "oriented", partial(_with_oriented_integrals, goal.context), goal.context
        )
        self.goal, self.measure, self.effort = as_app(goal.statement), goal.args[0], goal.effort
        self.point, self.body = at_new_variable(goal.args[1], context.free, self.goal.free)
        facts = instances(context, [self.goal], rounds=1)
        if any(is_app(fact.conclusion, definitions.SUBGAUSSIAN) for fact in facts):
            facts = instances(context, [self.goal])  # what it says of exponentials is a rule in its turn
        facts = context.stating(ops.INTEGRABLE) + facts
        self.known = [fact for fact in facts if is_app(fact.conclusion, ops.INTEGRABLE) and left(fact) == self.measure]

    def as_stated(self) -> Theorem | None:
        return next((fact for fact in self.known if fact.conclusion == self.goal), None)

    def as_side_condition(self) -> Theorem | None:
        return self.context.holds(self.goal)

    def by_parts(self, parts: Parts) -> Theorem | None:
        found = Integration((self.measure,), self.point).combination(self.context, self.body, parts)
        return found and found.exists

    def by_written_parts(self) -> Theorem | None:
        """A combination of integrable functions is so, even if the terms of its expansion are not known to be.

        >>> uses(_Problem.by_written_parts, P.integrable(2 * (X + Y) ** 2), P.integrable((X + Y) ** 2))
        True
        """
        parts = _summands(self.body, self.point)
        return self.by_parts(parts) if any(is_app(f, ops.POW, ops.MUL) and f != self.body for _, f in parts) else None

    def of(self, body: Term) -> Theorem | None:
        return self.context.holds(ops.INTEGRABLE(self.measure, bind(self.point, body)))

    def through(self, equation: Theorem) -> Theorem | None:
        """By an equation between the integrand and another."""
        other = self.of(right(equation))
        return other and backwards(pointwise(self.goal, self.point, equation), other)

    def dominated(self, almost_surely_smaller: Theorem | None) -> Theorem | None:
        """By a proof that almost everywhere |body| <= |g|."""
        if almost_surely_smaller is None:
            return None
        comparison = right(almost_surely_smaller)(self.point)
        assert isinstance(comparison, App) and isinstance(comparison.args[1], App)
        larger = comparison.args[1].args[0]
        axiom = use("integrable_dominated", self.measure, self.goal.args[1], bind(self.point, larger))
        return implied(axiom, self.of(larger), almost_surely_smaller)

    def surely_below(self, larger: Term, *facts: Theorem) -> Theorem | None:
        return self.dominated(weakened(self.measure, self.point, [], linear(Abs(self.body) <= Abs(larger), *facts)))

    def by_law(self) -> Theorem | None:
        """By the closed form of the integral, where the law has a formula.

        >>> uses(_Problem.by_law, P.integrable(X**2), P.law_of(X).equals(Normal(0, 1)))
        True
        """
        named = self.context.simplified(self.measure)
        if not unchanged(named):
            moved = kernel.congruence(self.goal, [named, None])
            found = self.context.holds(right(moved))
            if found is not None:
                return backwards(moved, found)
        integral = ops.INTEGRAL(*self.goal.args)
        for equivalence, _ in densities.through_distribution(self.context, integral):
            if (found := self.context.holds(right(equivalence))) is not None:
                return backwards(equivalence, found)
        return next((f for f in densities.closed_form(self.context, integral) if f.conclusion == self.goal), None)

    def by_structure(self) -> Theorem | None:
        body, point = self.body, self.point
        parts = linearity.combination(body, point)
        if parts is not None:
            return self.by_parts(parts)
        if is_app(body, ops.SUM) and not any(point in end.free for end in body.args[:2]):
            index, term = at_new_variable(body.args[2], self.context.free, body.free)
            family = bind(index, bind(point, term))
            found = guarded("integral_of_sum", self.measure, *body.args[:2], family, by=self.context.holds)
            if found is not None:
                return kernel.split(found)[0]
        found = self.dominated(almost_surely(self.context, self.measure, point, body, self._bounded_factors_out))
        if found is None and is_app(body, definitions.ABS):
            return self.surely_below(body.args[0])
        if found is None and is_app(body, ops.ITE, definitions.MIN, definitions.MAX):
            return self.surely_below(Abs(body.args[-2]) + Abs(body.args[-1]))
        return found

    def _bounded_factors_out(self, context: Context) -> Theorem | None:
        factors = polynomials.factors(self.body)
        bounded = [factor for factor in factors if uniform_bounds.bound_on(context, factor, self.point)]
        rest = polynomials.product(factor for factor in factors if factor not in bounded)
        limit = uniform_bounds.bound_on(context, polynomials.product(bounded), self.point) if bounded else None
        if limit is None:
            return None
        apart = kernel.identity(self.body, polynomials.product(bounded) * rest)
        return _SCALED(polynomials.product(bounded), rest, self.body, right(limit), given=[limit, apart])

    def by_normal_form(self) -> Theorem | None:
        """By an equal integrand in normal form.

        >>> uses(_Problem.by_normal_form, P.integrable(X * Sum(t, Z(t))), P.integrable(X * Z(t)))
        True
        """
        context, body, point = self.context, self.body, self.point
        equation = context.canonical(body)
        if not unchanged(equation):
            return self.through(equation)
        if linearity.combination(body, point) is not None:
            return None
        apart = linearity.exponentials_apart(body, point)
        if apart is not None and (found := self.through(apart)) is not None:
            return found
        same = expectations.with_simpler_denominator(context, self.goal, point, body)
        if same is not None and (found := context.holds(right(kernel.split(same)[0]))) is not None:
            return backwards(kernel.split(same)[0], found)
        for factor in polynomials.factors(body):
            if is_app(factor, ops.SUM) and factor != body and (found := self.through(linearity.into_sum(body, factor))):
                return found
        tower = expectations.unconditioned(context, self.measure, point, body)
        if tower is not None:
            return backwards(pointwise(self.goal, point, tower[0]), kernel.split(tower[1])[0])
        indexed = next(uniform_bounds.over_indices(context, body, point), None)
        return (indexed and self.surely_below(right(indexed), indexed)) or self.by_change_of_measure()

    def by_change_of_measure(self) -> Theorem | None:
        """By the same integral under a measure that this one has a density against.

        >>> uses(_Problem.by_change_of_measure, P.integrable(Y), P.has_density(X, mu), mu.integrable(X * Y))
        True
        """
        if self.context.nesting > 3:
            return None
        for equivalence, _ in densities.changes_of_measure(self.context, ops.INTEGRAL(*self.goal.args)):
            for turned in (equivalence, kernel.symmetric(equivalence)):
                here, there = children(left(turned)), right(turned)
                body = here[1](self.point)
                if here[0] == self.measure and polynomials.polynomial(body) == polynomials.polynomial(self.body):
                    found = self.context.deeper.deeper.prove(there, self.effort)
                    if found is not None:
                        same = kernel.identity(self.body, body)
                        return backwards(pointwise(self.goal, self.point, same), backwards(turned, found))
        return None

    def by_known_exponential(self) -> Theorem | None:
        """An exponential is seldom integrable by its structure, so first look for one like it among the facts.

        >>> uses(_Problem.by_known_exponential, P.integrable(exp(X + Ind(A))), P.integrable(exp(X)))
        True
        """
        others = (right(fact)(self.point) for fact in reversed(self.known) if is_app(self.body, ops.EXP))
        return next(filter(None, (self._as_multiple_of(other) for other in others if is_app(other, ops.EXP))), None)

    def by_stated_equation(self) -> Theorem | None:
        """A fact says that the integrand is almost everywhere another.

        >>> uses(_Problem.by_stated_equation, P.integrable(X), P.almost_surely(Eq(X, Y)), P.integrable(Y))
        True
        """
        for fact in self.context.stating(ops.ALMOST_EVERYWHERE):
            equation = right(fact)(self.point) if left(fact) == self.measure else TRUE
            if is_app(equation, ops.EQ) and equation.args[0] == self.body:
                other = self.of(equation.args[1])
                if other is not None:
                    same = kernel.modus_ponens(use("integral_congruent", *self.goal.args, right(other)), fact)
                    return backwards(kernel.split(same)[0], other)
        return None

    def by_comparison(self) -> Theorem | None:
        """It is no larger than 1 and the functions that are known to be integrable, taken together.

        >>> uses(_Problem.by_comparison, P.integrable(X), P.integrable(X**2))
        True
        """
        known, effort = self.known, self.effort
        others = [right(fact)(self.point) for fact in known][-MAX_COMPARISONS:]
        for other in others:
            if (found := self._as_multiple_of(other)) is not None:
                return found
        constant = [Num(1)] if is_law(self.measure.sort) else []
        if not others and effort is Effort.SIDE and not any(is_app(f, ops.DIV) for f in polynomials.factors(self.body)):
            return None
        larger = polynomials.total([*constant, *map(Abs, others)])
        smaller = Abs(self.body) <= Abs(larger)
        about = And(smaller, *(fact.conclusion for fact in known))
        return self.dominated(
            almost_surely(self.context, self.measure, self.point, about, lambda inner: inner.prove(smaller, effort))
        )

    def _as_multiple_of(self, other: Term) -> Theorem | None:
        """The integrand is a known one, up to a numeral or to a bounded term in an exponent."""
        mine, theirs = self.context.canonical(self.body), self.context.canonical(other)
        ours, known = polynomials.polynomial(right(mine)), polynomials.polynomial(right(theirs))
        if ours and ours.keys() == known.keys():
            ratio = next(c / known[monomial] for monomial, c in ours.items())
            if not polynomials.plus(ours, known, -ratio):
                return self.surely_below(
                    ratio * other, mine, theirs, kernel.identity(right(mine), ratio * right(theirs))
                )
        if not (is_app(u := right(mine), ops.EXP) and is_app(v := right(theirs), ops.EXP)):
            return None
        excess = polynomials.as_term(polynomials.polynomial(u.args[0] - v.args[0]))
        limit = uniform_bounds.bound_on(self.context, exp(excess), self.point)
        if limit is None:
            return None
        exponents = kernel.identity(u.args[0], excess + v.args[0])
        apart = kernel.transitive(mine, kernel.congruence(u, [exponents]), use("exp_add", excess, v.args[0]))
        apart = kernel.transitive(apart, kernel.congruence(ops.MUL(exp(excess), v), [None, kernel.symmetric(theirs)]))
        smaller = _SCALED(exp(excess), other, self.body, right(limit), given=[limit, apart])
        return self.dominated(weakened(self.measure, self.point, [], smaller))


def _move(
    cost: float, name: str, method: Callable[[_Problem], Theorem | None], least: Effort, most: Effort = Effort.THOROUGH
) -> Move[Goal]:
    return Move(cost, name, lambda goal: method(goal.remembered(_Problem)), least, most, (ops.INTEGRABLE,))


MOVES = Table(
    Move(3, "integrable at sight", at_sight, Effort.EVIDENT, heads=(ops.INTEGRABLE,)),
    _move(6, "a stated integrability", _Problem.as_stated, Effort.EVIDENT),
    _move(7, "integrability as a side condition", _Problem.as_side_condition, Effort.ROUTINE),
    _move(10, "the formula of the law", _Problem.by_law, Effort.SIDE, Effort.SIDE),
    _move(11, "a known exponential", _Problem.by_known_exponential, Effort.SIDE, Effort.SIDE),
    _move(12, "an equal integrand", _Problem.by_stated_equation, Effort.SIDE, Effort.SIDE),
    _move(13, "the parts of the integrand", _Problem.by_structure, Effort.SIDE, Effort.SIDE),
    _move(15, "the normal form of the integrand", _Problem.by_normal_form, Effort.SIDE, Effort.SIDE),
    _move(16, "a larger integrable function", _Problem.by_comparison, Effort.SIDE),
    _move(17, "a change of measure", _Problem.by_change_of_measure, Effort.ROUTINE),
    _move(18, "the integrand as written", _Problem.by_written_parts, Effort.SIDE),
)
