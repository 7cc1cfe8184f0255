"""Goals of the form "f is integrable": by linearity, by a bound, or by comparison with what is known to be."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import bounds, densities, expectations, linearity, polynomials, rounds
from symbolic.tactics.almost import almost_surely, weakened
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import Schema, backwards, guarded, implied, left, linear, right, unchanged, use
from symbolic.tactics.instances import instances
from symbolic.tactics.shapes import opened
from symbolic.terms import definitions, ops
from symbolic.terms.build import Abs, exp, reals
from symbolic.terms.logic import TRUE, And, Eq, Implies, is_app
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import App, Num, Term, Var, bind, subterms

MAX_COMPARISONS = 6
a, b, c, A = reals("a b c A")
_SCALED = Schema([a, b, c, A], Implies(Abs(a) <= A, Eq(c, a * b), Abs(c) <= Abs(A * b)))


def prove_integrable(context: Context, goal: App, effort: Effort) -> Theorem | None:
    measure, integrand = goal.args
    point, body = opened(integrand, context.free, goal.free)
    if point not in body.free and is_law(measure.sort):
        return kernel.split(use("expectation_constant", measure, body))[0]
    if body == Num(0):
        return kernel.split(use("integral_of_zero", measure))[0]
    facts = instances(context, [goal], rounds=1)
    if any(is_app(fact.conclusion, definitions.SUBGAUSSIAN) for fact in facts):
        facts = instances(context, [goal])  # what it says of exponentials is a rule in its turn
    facts = context.stating(ops.INTEGRABLE) + facts
    known = [fact for fact in facts if is_app(fact.conclusion, ops.INTEGRABLE) and left(fact) == measure]
    stated = next((fact for fact in known if fact.conclusion == goal), None)
    if stated is not None or effort is Effort.EVIDENT:
        return stated
    problem = _Problem(context, goal, point, body)
    if effort is Effort.SIDE:
        return (
            problem.by_law()
            or problem.by_known_exponential(known)
            or problem.by_stated_equation()
            or problem.by_structure()
            or problem.by_normal_form()
            or problem.by_comparison(known, effort)
        )
    return context.holds(goal) or problem.by_comparison(known, effort) or problem.by_change_of_measure(effort)


class _Problem:
    def __init__(self, context: Context, goal: App, point: Var, body: Term) -> None:
        self.context, self.goal, self.measure, self.point, self.body = context, goal, goal.args[0], point, body

    def of(self, body: Term) -> Theorem | None:
        return self.context.holds(ops.INTEGRABLE(self.measure, bind(self.point, body)))

    def through(self, equation: Theorem) -> Theorem | None:
        """By an equation between the integrand and another."""
        other = self.of(right(equation))
        return other and backwards(expectations.pointwise(self.goal, self.point, equation), other)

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
        try:
            parts = linearity.combination(body, point)
        except polynomials.TooLarge:
            return None
        if parts is not None:
            proofs = [self.of(part) for _, part in parts]
            if all(proofs):
                combined, _ = expectations.combined(self.measure, point, parts, [proof for proof in proofs if proof])
                arranged = expectations.pointwise(self.goal, point, kernel.identity(body, linearity.nested(parts)))
                return backwards(arranged, combined)
            return None
        if is_app(body, ops.SUM) and not any(point in end.free for end in body.args[:2]):
            index, term = opened(body.args[2], self.context.free, body.free)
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
        bounded = [factor for factor in factors if bounds.size(context, factor, self.point)]
        rest = polynomials.product(factor for factor in factors if factor not in bounded)
        limit = bounds.size(context, polynomials.product(bounded), self.point) if bounded else None
        if limit is None:
            return None
        apart = kernel.identity(self.body, polynomials.product(bounded) * rest)
        return _SCALED(polynomials.product(bounded), rest, self.body, right(limit), given=[limit, apart])

    def by_normal_form(self) -> Theorem | None:
        context, body, point = self.context, self.body, self.point
        found = rounds.integrable_by_reward(context, self.goal, point, body)
        if found is not None:
            return found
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
            return backwards(expectations.pointwise(self.goal, point, tower[0]), kernel.split(tower[1])[0])
        # Under another arm's name a reward is seldom integrable, and the law of the reward has been tried.
        drawn = any(is_app(part, ops.REWARD) for part in subterms(body))
        indexed = None if drawn else next(bounds.over_indices(context, body, point), None)
        return (indexed and self.surely_below(right(indexed), indexed)) or self.by_change_of_measure(Effort.SIDE)

    def by_change_of_measure(self, effort: Effort) -> Theorem | None:
        if self.context.nesting > 3:
            return None
        for equivalence, _ in densities.changes_of_measure(self.context, ops.INTEGRAL(*self.goal.args)):
            for turned in (equivalence, kernel.symmetric(equivalence)):
                here, there = getattr(left(turned), "args"), right(turned)  # noqa: B009
                body = here[1](self.point)
                if here[0] == self.measure and polynomials.polynomial(body) == polynomials.polynomial(self.body):
                    found = self.context.deeper.deeper.prove(there, effort)
                    if found is not None:
                        same = kernel.identity(self.body, body)
                        return backwards(expectations.pointwise(self.goal, self.point, same), backwards(turned, found))
        return None

    def by_known_exponential(self, known: list[Theorem]) -> Theorem | None:
        """An exponential is seldom integrable by its structure, so first look for one like it among the facts."""
        others = (right(fact)(self.point) for fact in reversed(known) if is_app(self.body, ops.EXP))
        return next(filter(None, (self._as_multiple_of(other) for other in others if is_app(other, ops.EXP))), None)

    def by_stated_equation(self) -> Theorem | None:
        """A fact says that the integrand is almost everywhere another."""
        for fact in self.context.stating(ops.ALMOST_EVERYWHERE):
            equation = right(fact)(self.point) if left(fact) == self.measure else TRUE
            if is_app(equation, ops.EQ) and equation.args[0] == self.body:
                other = self.of(equation.args[1])
                if other is not None:
                    same = kernel.modus_ponens(use("integral_congruent", *self.goal.args, right(other)), fact)
                    return backwards(kernel.split(same)[0], other)
        return None

    def by_comparison(self, known: list[Theorem], effort: Effort) -> Theorem | None:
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
        limit = bounds.size(self.context, exp(excess), self.point)
        if limit is None:
            return None
        exponents = kernel.identity(u.args[0], excess + v.args[0])
        apart = kernel.transitive(mine, kernel.congruence(u, [exponents]), use("exp_add", excess, v.args[0]))
        apart = kernel.transitive(apart, kernel.congruence(ops.MUL(exp(excess), v), [None, kernel.symmetric(theirs)]))
        smaller = _SCALED(exp(excess), other, self.body, right(limit), given=[limit, apart])
        return self.dominated(weakened(self.measure, self.point, [], smaller))
