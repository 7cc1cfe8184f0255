"""Derivatives, continuity and the mean value theorem, with their side conditions proved from known facts.

>>> from symbolic.terms.build import log, reals
>>> x, a, b = reals("x a b")
>>> known = Known([kernel.assume(a > 0), kernel.assume(a < b)])
>>> change(log(x), x, a, b, known, ops.GT, lambda inside, _, goal: inside.holds(goal)).conclusion
log(b) > log(a)
"""

from collections.abc import Callable
from functools import cache

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.calculus import derivative
from symbolic.prover.derived import Law, justified, left, use
from symbolic.prover.real.known import Known
from symbolic.terms import ops
from symbolic.terms.build import reals
from symbolic.terms.logic import And, Eq, Implies, between
from symbolic.terms.sorts import REAL
from symbolic.terms.tree import App, Op, Term, Var, bind, fresh, substitute

# Given what is known of a point strictly between two others, that point, and a goal about the derivative there.
type SlopeSign = Callable[[Known, Var, Term], Theorem | None]


def derivative_at(body: Term, x: Var, at: Term, known: Known) -> Theorem:
    """|- has_derivative(x: body, at, slope). Raises `NotApplicable` unless the facts make the body smooth there."""
    rule = kernel.specialise(kernel.differentiate(bind(x, body)), at)
    return kernel.modus_ponens(rule, known.require(left(rule)))


def continuous_between(body: Term, x: Var, low: Term, high: Term, known: Known) -> Theorem:
    """|- continuous_on(x: body, low, high). Raises `NotApplicable` unless the facts make it so."""
    rule = kernel.specialise(kernel.continuity(bind(x, body)), low, high)
    point, throughout = _new_point(known, body, low, high), left(rule)
    assert isinstance(throughout, App)
    inside, conditions = _sides(throughout.args[0](point))
    assert inside == between(low, point, high)
    shown = kernel.discharge(inside, known.assuming(inside).require(conditions))
    return kernel.modus_ponens(rule, kernel.generalise(point, shown))


def change(body: Term, x: Var, low: Term, high: Term, known: Known, relation: Op, slope_sign: SlopeSign) -> Theorem:
    """|- relation(body at high, body at low), if low < high and the derivative between has that relation to 0."""
    point, slope = _new_point(known, body, low, high), derivative(body, x)[0]
    inside = And(low < point, point < high)
    within = known.assuming(inside)
    smooth = kernel.generalise(point, kernel.discharge(inside, derivative_at(body, x, point, within)))
    ordered, continuous = known.require(low < high), continuous_between(body, x, low, high, known)
    exists = kernel.modus_ponens(
        use("mean_value", bind(x, body), bind(x, slope), low, high), ordered, continuous, smooth
    )
    at_low, at_high, there = (substitute(term, {x: at}) for term, at in ((body, low), (body, high), (slope, point)))
    sign = slope_sign(within, point, relation(there, 0))
    if sign is None:
        raise NotApplicable(f"cannot show {relation(there, 0)}")
    located, equation = kernel.split(kernel.assume(And(inside, Eq(at_high - at_low, there * (high - low)))))
    law = _from_slope(relation)(at_high, at_low, there, high, low)
    return kernel.choose(exists, point, kernel.modus_ponens(law, equation, ordered, justified(sign, located)))


@cache
def _from_slope(relation: Op) -> Law:
    u, v, slope, b, a = variables = reals("u v slope b a")
    return Law(variables, Implies(Eq(u - v, slope * (b - a)), a < b, relation(slope, 0), relation(u, v)))


def _sides(implication: Term) -> tuple[Term, ...]:
    assert isinstance(implication, App) and implication.op is ops.IMPLIES
    return implication.args


def _new_point(known: Known, *terms: Term) -> Var:
    mentioned = (part.free for fact in known.facts.values() for part in (fact.conclusion, *fact.hypotheses))
    return fresh("xi", REAL, *mentioned, *(term.free for term in terms))
