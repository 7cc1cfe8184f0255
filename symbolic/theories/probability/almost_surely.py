"""Almost-sure statements: argue at one outcome, assuming there whatever is known to hold almost surely."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import backwards, from_pointwise, guarded, implied, left, linear, right, use
from symbolic.prover.instances import informed, instances
from symbolic.prover.moves import Effort
from symbolic.terms import ops
from symbolic.terms.build import Ind
from symbolic.terms.inspection import as_lambda, at_new_variable, compared_laws, is_family_member
from symbolic.terms.logic import Eq, Not, is_app
from symbolic.terms.sorts import INT, REAL, is_law, is_number
from symbolic.terms.tree import App, Bound, Term, Var, bind, subterms
from symbolic.theories.probability import densities

MAX_FACTS = 12


def almost_surely(
    context: Context, measure: Term, point: Var, about: Term, argue: Callable[[Context], Theorem | None]
) -> Theorem | None:
    """Whatever `argue` proves at the point holds almost everywhere. `about` says which facts may help it.

    >>> uses(almost_surely, P.almost_surely(X + Y >= 1), P.almost_surely(X >= 1), P.almost_surely(Y >= 0))
    True
    """
    facts = [*_plain_facts(context, measure), *_ratios(context, measure, about), *_stated(context, measure, about)]
    if not is_law(measure.sort):
        facts += _where_dense(context, measure, about)
    return _from(context, measure, point, list({fact.conclusion: fact for fact in facts}.values())[-MAX_FACTS:], argue)


def _from(
    context: Context, measure: Term, point: Var, facts: list[Theorem], argue: Callable[[Context], Theorem | None]
) -> Theorem | None:
    facts = [fact for fact in facts if point in right(fact)(point).free - fact.conclusion.free]
    inner = context
    for fact in facts:
        inner = inner.supposing(right(fact)(point))
    theorem = argue(inner)
    return theorem and weakened(measure, point, facts, theorem)


def weakened(measure: Term, point: Var, facts: list[Theorem], theorem: Theorem) -> Theorem:
    """From almost-sure facts, and a theorem that assumes some of them at a point, that it holds almost surely."""
    first_for = {right(fact)(point): fact for fact in reversed(facts)}
    used = [fact for claim, fact in first_for.items() if claim in theorem.hypotheses]
    return from_pointwise(measure, point, theorem, used)


def _stated(context: Context, measure: Term, about: Term) -> list[Theorem]:
    facts = context.stating(ops.ALMOST_EVERYWHERE) + instances(context, [measure, about], rounds=1)
    return [fact for fact in facts if is_app(fact.conclusion, ops.ALMOST_EVERYWHERE) and left(fact) == measure]


def _plain_facts(context: Context, measure: Term) -> list[Theorem]:
    """That each density is positive, and whatever holds almost everywhere under its base."""

    def find() -> list[Theorem]:
        found = _stated(context, measure, measure)
        if is_app(measure, ops.LEBESGUE):
            found += [use("point_null", end) for end in _ends_of_supports(context)]
        for density in densities.all_densities(context, measure):
            _, function, base = densities.parts(density)
            point, value = at_new_variable(function, context.free, density.conclusion.free)
            found.append(
                _under_law(density, weakened(base, point, [], kernel.discharge(value > 0, kernel.assume(value > 0))))
            )
            found += [transferred(context, density, fact) for fact in _plain_facts(context, base)]
        return found

    return context.listed(("almost surely", measure), find)


def _where_dense(context: Context, base: Term, about: Term) -> Iterator[Theorem]:
    """What holds almost surely under a law holds almost everywhere that its density is positive."""
    for density in context.stating(ops.HAS_DENSITY):
        if densities.parts(density)[2] == base:
            law = densities.parts(density)[0]
            for fact in (*_plain_facts(context, law), *_ratios(context, law, about)):
                axiom = use("density_null_sets", *densities.parts(density), right(fact))
                yield kernel.convert(kernel.modus_ponens(axiom, density), fact)


def _ends_of_supports(context: Context) -> list[Term]:
    """The constants that the facts compare a real point with: whether an end belongs to a support never matters."""
    comparisons = (part for statement in context.known for part in subterms(statement) if is_app(part, *ops.RELATIONS))
    sides = (pair for part in comparisons for pair in (part.args, part.args[::-1]))
    return list(dict.fromkeys(end for x, end in sides if isinstance(x, Bound) and x.sort is REAL and not end.loose))


def _under_law(density: Theorem, where_positive: Theorem) -> Theorem:
    """From "almost everywhere, p > 0 implies A", A almost surely."""
    implication = as_lambda(right(where_positive))
    point, body = at_new_variable(implication)
    assert isinstance(body, App)
    axiom = use("density_null_sets", *densities.parts(density), bind(point, body.args[1]))
    return backwards(kernel.modus_ponens(axiom, density), where_positive)


def transferred(context: Context, density: Theorem, fact: Theorem) -> Theorem:
    """What holds almost everywhere under the base holds almost surely under the law."""
    _, function, base = densities.parts(density)
    point, value = at_new_variable(function, context.free, density.conclusion.free, fact.conclusion.free)
    return _under_law(
        density, weakened(base, point, [fact], kernel.discharge(value > 0, kernel.assume(right(fact)(point))))
    )


def density_ratio(context: Context, first: Term, second: Term) -> Theorem | None:
    """P << Q and dP/dQ = p/q almost surely under Q, from densities against one base."""

    def derive() -> Theorem | None:
        for upper in densities.all_densities(context, first):
            for lower in densities.all_densities(context, second):
                (_, p, base), (_, q, other_base) = densities.parts(upper), densities.parts(lower)
                if base != other_base:
                    continue
                point, value = at_new_variable(q, context.free, upper.conclusion.free, lower.conclusion.free)
                positive = _from(
                    context, first, point, _plain_facts(context, first), partial(Context.holds, goal=value > 0)
                )
                if positive is not None:
                    return implied(use("density_ratio", first, p, second, q, base), upper, lower, positive)
        return None

    return context.once(("density ratio", first, second), derive, None)


def _ratios(context: Context, measure: Term, about: Term) -> Iterator[Theorem]:
    for first, second in compared_laws(about):
        found = density_ratio(context, first, second) if measure in (first, second) else None
        if found is not None:
            continuous, ratio = kernel.split(found)
            density = kernel.modus_ponens(use("radon_nikodym", first, second), continuous)
            yield ratio if measure == second else transferred(context, density, ratio)


# Moves on a goal "almost surely ..."


class _Claim(NamedTuple):
    context: Context
    measure: Term
    point: Var
    body: Term


def _opened(goal: Goal) -> _Claim:
    return _Claim(goal.context, goal.args[0], *at_new_variable(goal.args[1], goal.context.free, goal.statement.free))


def at_every_outcome(goal: Goal) -> Theorem | None:
    """The claim is evident at any outcome.

    >>> uses(at_every_outcome, P.almost_surely(X**2 >= 0))
    True
    """
    context, measure, point, body = _opened(goal)
    surely = context.evident(body)
    return surely and weakened(measure, point, [], surely)


def at_one_outcome(goal: Goal, effort: Effort | None = None) -> Theorem | None:
    """The claim follows at an outcome from what holds almost surely.

    >>> uses(at_one_outcome, P.almost_surely(log(X) >= 0), P.almost_surely(X >= 1))
    True
    """
    context, measure, point, body = _opened(goal)
    care = goal.effort if effort is None else effort
    return almost_surely(context, measure, point, body, lambda inner: inner.prove(body, care))


def by_cited_lemma(goal: Goal) -> Theorem | None:
    """A cited lemma most likely speaks of this outcome.

    >>> claim = P.almost_surely(Sum(t, Z(t)) ** 2 <= n * Sum(t, Z(t) ** 2))
    >>> uses(by_cited_lemma, claim, n >= 1, by="cauchy_schwarz_count")
    True
    """
    context, measure, point, body = _opened(goal)
    if not any(lemma.insists for lemma in context.lemmas):
        return None
    return almost_surely(context, measure, point, body, lambda inner: informed(inner, body, goal.effort).holds(body))


def index_by_index(goal: Goal) -> Theorem | None:
    """Countably many almost-sure claims hold together.

    >>> uses(index_by_index, P.almost_surely(ForAll(t, Z(t) >= 0)), ForAll(t, P.almost_surely(Z(t) > 0)))
    True
    """
    (context, measure, point, body), effort = _opened(goal), goal.effort
    if is_app(body, ops.FORALL) and as_lambda(body.args[0]).domain is INT:
        index, each = at_new_variable(body.args[0], context.free, body.free, measure.free)
        found = context.prove(ops.ALMOST_EVERYWHERE(measure, bind(point, each)), effort)
        return implied(
            use("almost_surely_countable", measure, bind(index, bind(point, each))),
            found and kernel.generalise(index, found),
        )
    if is_app(body, ops.IMPLIES) and point not in body.args[0].free:
        condition, claim = body.args
        found = context.supposing(condition).prove(ops.ALMOST_EVERYWHERE(measure, bind(point, claim)), effort)
        if found is not None:
            holds = weakened(measure, point, [found], kernel.discharge(condition, kernel.assume(claim)))
            return kernel.cases(
                condition, holds, weakened(measure, point, [], linear(body, kernel.assume(Not(condition))))
            )
    return None


def _vanishes(context: Context, measure: Term, point: Var, value: Term, effort: Effort) -> Theorem | None:
    """A nonnegative function with integral 0 is 0 almost everywhere."""
    fact = guarded(
        "integral_nonnegative",
        measure,
        bind(point, value),
        by=lambda g: context.holds(g) or _at_point(context, g, effort),
    )
    if fact is None:
        return None
    sign, vanishing = kernel.split(fact)
    return implied(vanishing, context.knowing(sign).deeper.prove(left(vanishing), effort))


def _at_point(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    if not is_app(goal, ops.ALMOST_EVERYWHERE):
        return None
    point, body = at_new_variable(goal.args[1], context.free, goal.free)
    return almost_surely(context, goal.args[0], point, body, lambda inner: inner.prove(body, effort))


def by_null_probability(goal: Goal) -> Theorem | None:
    """The claim fails with probability 0.

    >>> uses(by_null_probability, P.almost_surely(X <= 1), Eq(P(X > 1), 0))
    True
    """
    context, measure, point, body = _opened(goal)
    if not is_law(measure.sort) or is_family_member(measure) or is_app(body, ops.FORALL, ops.IMPLIES):
        return None
    null = _vanishes(context, measure, point, Ind(Not(body)), Effort.ROUTINE)
    return null and weakened(measure, point, [null], linear(body, kernel.assume(right(null)(point))))


def by_vanishing(goal: Goal) -> Theorem | None:
    """An equation, where one side is never below the other and they have the same integral.

    >>> uses(by_vanishing, P.almost_surely(Eq(X, 0)), surely(X >= 0), Eq(P.E(X), 0))
    True
    """
    (context, measure, point, body), effort = _opened(goal), goal.effort
    if not (is_app(body, ops.EQ) and is_number(body.args[0].sort)):
        return None
    for a, b in (body.args, body.args[::-1]):
        null = _vanishes(context, measure, point, a - b, effort)
        if null is not None:
            return weakened(measure, point, [null], linear(body, kernel.assume(Eq(a - b, 0))))
    return None
