"""Averages with weights that may be 0: their signs, and what it means for one to vanish."""

from dataclasses import dataclass

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.averages import Argument, Average, Parts, average_of, is_average
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import Law, linear
from symbolic.prover.instances import instances
from symbolic.prover.normal_goal import NormalGoal
from symbolic.prover.relevance import is_arithmetic_fact, relevant
from symbolic.terms import ops
from symbolic.terms.build import Ind, reals
from symbolic.terms.inspection import ONE, ZERO, totals, written_factors
from symbolic.terms.logic import Eq, Implies, is_app
from symbolic.terms.tree import App, Num, Term

EFFORT = 50_000

_w, _d = reals("w d")
_WEIGHTED = Law([_w, _d], Implies(_w >= 0, Implies(_w > 0, _d >= 0), _w * _d >= 0))


def factors(term: Term) -> list[Term]:
    """The factors as they were written, without signs. A condition outside which the term is 0 is a factor too."""
    found: list[Term] = []
    for factor in written_factors(term):
        if is_app(factor, ops.ITE) and factor.args[2] == ZERO:
            found += [Ind(factor.args[0]), *factors(factor.args[1])]
        elif factor != Num(-1):
            found.append(factor)
    return found


@dataclass(frozen=True)
class Weighted:
    """The averages of `weight` times some quantity. `about` selects the facts that may help at one point."""

    average: Average
    weight: Term
    about: Term

    def of(self, quantity: Term) -> App:
        return self.average.of(self._weighted(quantity))

    def _weighted(self, quantity: Term) -> Term:
        return quantity if self.weight == ONE else self.weight * quantity

    def has_throughout(self, context: Context, claim: Term) -> bool:
        """Whether a claim about the point holds wherever the weight is positive."""
        where_weighty = Implies(self.weight > 0, claim)
        return bool(self.average.throughout(context, self.about, lambda inner: inner.holds(where_weighty)))

    def nonnegative(self, context: Context, quantity: Term, argue: Argument | None = None) -> Theorem | None:
        """As `Average.nonnegative`. `argue` shows that the quantity is nonnegative where the weight is positive."""

        def at_point(inner: Context) -> Theorem | None:
            sign, weighty = inner.holds(self.weight >= 0), inner.supposing(self.weight > 0)
            found = sign and (argue(weighty) if argue else weighty.holds(quantity >= 0))
            if sign is None or found is None:
                return None
            product = _WEIGHTED(self.weight, quantity, given=[sign, kernel.discharge(self.weight > 0, found)])
            return linear(self._weighted(quantity) >= 0, product)

        each = self.average.throughout(context, self.about, at_point)
        return each and self.average.nonnegative(context, self._weighted(quantity), each)

    def linear(self, context: Context, quantity: Term, parts: Parts) -> Theorem | None:
        """For a quantity that is a combination of others: that its average exists, and is that of theirs."""
        weighted = [(constant, self._weighted(part)) for constant, part in parts]
        apart = self.average.combination(context, self._weighted(quantity), weighted)
        combination = polynomials.total(constant * self.of(part) for constant, part in parts)
        return apart and kernel.conjoin(apart.exists, linear(Eq(self.of(quantity), combination), apart.equation))


def vanishing(context: Context, nonnegative: Theorem, null: Theorem) -> Context:
    """The context in which each term of a nonnegative total is known to be 0, since the total is."""
    _, more = kernel.split(nonnegative)
    if is_app(more.conclusion, ops.IMPLIES):
        return context.knowing(kernel.modus_ponens(more, null))
    return context.knowing(kernel.convert(kernel.rewrite(more.conclusion, null), more))


def at_point(context: Context, goal: Term, about: Term) -> Theorem | None:
    """By arithmetic on what is known of a term at one point. That may well be contradictory."""
    facts = [fact.theorem for fact in context.facts] + instances(context, [about])
    near = relevant(
        [fact for fact in facts if is_arithmetic_fact(fact.conclusion) and not totals(fact.conclusion)],
        goal,
        about,
    )
    return kernel.arithmetic(goal, near, effort=EFFORT)


def by_positive_terms(goal: Goal) -> Theorem | None:
    """`total > 0`, for positive terms with weights that may be 0, though not all of them.

    >>> uses(by_positive_terms, Sum(t, g(t) * exp(f(t))) > 0, g(t) >= 0, Sum(t, g(t)) > 0)
    True
    """
    context, (total, bound) = goal.remembered(NormalGoal).context, goal.args
    if bound != ZERO or not is_average(total, context):
        return None
    average, body = average_of(context, total)
    plain = Weighted(average, ONE, body)
    weight = polynomials.product(factor for factor in factors(body) if not plain.has_throughout(context, factor > 0))
    weighted = Weighted(average, weight, body)
    some = context.holds(weighted.of(ONE) > 0) if weight not in (body, ONE) else None
    nonnegative = some and plain.nonnegative(context, body)
    apart = nonnegative and weighted.linear(context, Num(-1), [(Num(-1), ONE)])
    if some is None or nonnegative is None or apart is None:
        return None

    def has_no_weight(inner: Context) -> Theorem | None:
        signs = [inner.holds(factor > 0) for factor in factors(body)]
        return at_point(inner.knowing(*filter(None, signs)), Num(-1) >= 0, body)

    # Were the total 0, no weight could be positive.
    null = vanishing(context.knowing(apart), nonnegative, kernel.assume(Eq(total, 0)))
    none = weighted.nonnegative(null, Num(-1), has_no_weight)
    if none is None:
        return None
    absurd = kernel.discharge(Eq(total, 0), kernel.split(none)[0])
    return linear(goal.statement, kernel.split(nonnegative)[0], some, apart, absurd)
