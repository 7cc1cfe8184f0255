"""Weighted sums and integrals, treated alike: their signs, and what it means for one to vanish."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import expectations, linearity, polynomials, sums
from symbolic.tactics.almost import almost_surely
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import Schema, backwards, implied, linear, right, use
from symbolic.tactics.facts import is_arithmetic_fact, relevant
from symbolic.tactics.instances import instances
from symbolic.tactics.pointwise import has_binders
from symbolic.tactics.shapes import opened
from symbolic.terms import ops
from symbolic.terms.build import Ind, reals
from symbolic.terms.logic import Eq, Implies, between, is_app
from symbolic.terms.tree import App, Num, Term, Var, bind

EFFORT = 50_000
_w, _d = reals("w d")
_WEIGHTED = Schema([_w, _d], Implies(_w >= 0, Implies(_w > 0, _d >= 0), _w * _d >= 0))
Argument = Callable[[Context], Theorem | None]


def factors(term: Term) -> list[Term]:
    """The factors as they were written, without signs. A condition outside which the term is 0 is a factor too."""
    if is_app(term, ops.MUL, ops.NEG):
        return [factor for part in term.args for factor in factors(part)]
    if is_app(term, ops.ITE) and term.args[2] == Num(0):
        return [Ind(term.args[0]), *factors(term.args[1])]
    return [*factors(term.args[0]), 1 / term.args[1]] if is_app(term, ops.DIV) else [term]


@dataclass(frozen=True)
class Average:
    """The sums or integrals, over the range or measure of `binder`, of `weight` times some quantity at `point`."""

    binder: App
    point: Var
    weight: Term

    def of(self, quantity: Term) -> App:
        return self.binder.op(*self.binder.args[:-1], bind(self.point, self._weighted(quantity)))

    def _weighted(self, quantity: Term) -> Term:
        return quantity if self.weight == Num(1) else self.weight * quantity

    def _throughout(self, context: Context, argue: Argument) -> Theorem | None:
        """What `argue` shows at the point holds for each index, or almost everywhere."""
        if self.binder.op is ops.INTEGRAL:
            return almost_surely(context, self.binder.args[0], self.point, self.binder.args[1](self.point), argue)
        each = argue(context.supposing(between(self.binder.args[0], self.point, self.binder.args[1])))
        return each and sums.throughout(self.binder, self.point, each)

    def has_throughout(self, context: Context, claim: Term) -> bool:
        """Whether a claim about the point holds wherever the weight is positive."""
        return bool(self._throughout(context, lambda inner: inner.holds(Implies(self.weight > 0, claim))))

    def nonnegative(self, context: Context, quantity: Term, argue: Argument | None = None) -> Theorem | None:
        """That the total of a quantity is nonnegative, and what the axiom adds to that. `argue` shows that the
        quantity is nonnegative where the weight is positive."""

        def at_point(inner: Context) -> Theorem | None:
            sign, weighty = inner.holds(self.weight >= 0), inner.supposing(self.weight > 0)
            found = sign and (argue(weighty) if argue else weighty.holds(quantity >= 0))
            if sign is None or found is None:
                return None
            product = _WEIGHTED(self.weight, quantity, given=[sign, kernel.discharge(self.weight > 0, found)])
            return linear(self._weighted(quantity) >= 0, product)

        total, each = self.of(quantity), self._throughout(context, at_point)
        if each is None or total.op is ops.SUM:
            return each and kernel.modus_ponens(use("sum_nonnegative", *total.args), each)
        return implied(use("integral_nonnegative", *total.args), context.holds(ops.INTEGRABLE(*total.args)), each)

    def linear(self, context: Context, quantity: Term, parts: list[tuple[Term, Term]]) -> Theorem | None:
        """For a quantity that is a combination of others: its total is that of theirs, and an integral exists."""
        total = self.of(quantity)
        combination = polynomials.total(constant * self.of(part) for constant, part in parts)
        if total.op is ops.SUM:
            difference = context.canonical(total - combination)
            return linear(Eq(total, combination), difference) if right(difference) == Num(0) else None
        proofs = [context.holds(ops.INTEGRABLE(*self.of(part).args)) for _, part in parts]
        if not all(proofs):
            return None
        weighted = [(constant, self._weighted(part)) for constant, part in parts]
        exists, apart = expectations.combined(total.args[0], self.point, weighted, [p for p in proofs if p])
        same = kernel.identity(self._weighted(quantity), linearity.nested(weighted))
        return kernel.conjoin(
            backwards(expectations.pointwise(ops.INTEGRABLE(*total.args), self.point, same), exists),
            linear(Eq(total, combination), expectations.pointwise(total, self.point, same), apart),
        )


def _summands(term: Term, point: Var) -> list[tuple[Term, Term]]:
    """A term as constants times the parts that it was written with."""
    if is_app(term, ops.ADD, ops.SUB) and point in term.free:
        sign = 1 if term.op is ops.ADD else -1
        return [*_summands(term.args[0], point), *((sign * c, part) for c, part in _summands(term.args[1], point))]
    for constant, rest in (term.args, term.args[::-1]) if is_app(term, ops.MUL) else ():
        if point not in constant.free:
            return [(constant * c, part) for c, part in _summands(rest, point)]
    if is_app(term, ops.DIV) and point not in term.args[1].free:
        return [(c * (1 / term.args[1]), part) for c, part in _summands(term.args[0], point)]
    return [(Num(1), term)]


def integrable(context: Context, goal: App, effort: Effort) -> Theorem | None:
    """A combination of integrable functions is integrable, even if the terms of its expansion are not known to be."""
    point, body = opened(goal.args[1], context.free, goal.free)
    parts = _summands(body, point) if effort > Effort.EVIDENT else []
    if not any(is_app(part, ops.POW, ops.MUL) and part != body for _, part in parts):
        return None
    found = Average(ops.INTEGRAL(*goal.args), point, Num(1)).linear(context, body, parts)
    return found and kernel.split(found)[0]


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
        [fact for fact in facts if is_arithmetic_fact(fact.conclusion) and not has_binders(fact.conclusion)],
        goal,
        about,
    )
    return kernel.arithmetic(goal, near, effort=EFFORT)


def positive(context: Context, goal: Term) -> Theorem | None:
    """Goals `total > 0`, for positive terms with weights that may be 0, though not all of them.

    >>> from symbolic.script.verdict import Claim, Hypothesis, judge
    >>> from symbolic.terms.build import event, exp, probability
    >>> P, A = probability("P"), event("A")
    >>> judge(Claim(P.E(Ind(A) * exp(Ind(A))) > 0, [Hypothesis(P(A) > 0)])).verdict.value
    'proved'
    """
    if not (
        is_app(goal, ops.GT, ops.NE) and goal.args[1] == Num(0) and is_app(total := goal.args[0], ops.SUM, ops.INTEGRAL)
    ):
        return None
    point, body = opened(total.args[-1], context.free, total.free)
    plain = Average(total, point, Num(1))
    weighted = Average(
        total, point, polynomials.product(f for f in factors(body) if not plain.has_throughout(context, f > 0))
    )
    mass = weighted.of(Num(1))
    some = context.holds(mass > 0) if weighted.weight not in (body, Num(1)) else None
    nonnegative = some and plain.nonnegative(context, body)
    apart = nonnegative and weighted.linear(context, Num(-1), [(Num(-1), Num(1))])
    if some is None or nonnegative is None or apart is None:
        return None
    # Were the total 0, no weight could be positive.
    null = vanishing(context.knowing(apart), nonnegative, kernel.assume(Eq(total, 0)))
    none = weighted.nonnegative(null, Num(-1), lambda inner: at_point(inner, Num(-1) >= 0, body))
    return none and linear(
        goal, kernel.split(nonnegative)[0], some, apart, kernel.discharge(Eq(total, 0), kernel.split(none)[0])
    )
