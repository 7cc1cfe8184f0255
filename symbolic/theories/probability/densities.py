"""What densities say about integrals: closed forms for named laws, and changes of measure."""

from collections.abc import Callable, Iterator
from typing import Any

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.context import Context
from symbolic.prover.derived import backwards, guarded, left, linear, pieces, right, use
from symbolic.prover.instances import instances
from symbolic.prover.relevance import is_arithmetic_fact, relevant
from symbolic.terms import definitions, ops
from symbolic.terms.defining import unfolded
from symbolic.terms.inspection import (
    as_app,
    as_lambda,
    at_new_variable,
    closed_parts,
    is_arithmetic,
    is_family_member,
    is_named_integral,
)
from symbolic.terms.logic import Eq, is_app
from symbolic.terms.sorts import REAL, is_law, is_measure, is_number
from symbolic.terms.tree import App, Term, Var, bind, children, replace, subterms
lazy from symbolic.prover import integrals

CLOSED_FORM_WORK = 30


def _is_concrete(measure: Term) -> bool:
    return is_family_member(measure) or is_app(measure, ops.LEBESGUE, ops.COUNTING)


def _numerical_facts(context: Context, term: Term) -> list[Theorem]:
    parameters = [part for part in closed_parts(term) if is_number(part.sort) and not is_arithmetic(part)]
    facts = [fact.theorem for fact in context.facts] + instances(context, [term])
    return relevant(
        [fact for fact in facts if is_arithmetic_fact(fact.conclusion)], *(p for p in parameters if p != term)
    )


def is_tail(term: App) -> bool:
    """Whether an integral is over an event of a continuous law. Its closed form is dear, and seldom any help."""
    law = term.args[0]
    if term.op is not ops.INTEGRAL or not is_family_member(law) or not isinstance(law, App):
        return False
    continuous = children(law if law.op is ops.WITH_DENSITY else unfolded(law))[0] == ops.LEBESGUE()
    return continuous and any(is_app(part, definitions.INDICATOR) and part.loose for part in subterms(term.args[1]))


def closed_form(
    context: Context, term: App, tails: bool = False, in_one_case: Callable[[Any, App], Theorem] | None = None
) -> list[Theorem]:
    """What can be derived about an integral against laws that are given by formulas.

    >>> uses(closed_form, Eq(Normal(x, 1).E(outcome(REAL) ** 2), x**2 + 1))
    True
    """
    if is_tail(term) and not tails:
        return []
    if not all(_is_concrete(argument) for argument in term.args if is_measure(argument.sort)):
        return []

    def derive() -> list[Theorem]:
        facts, failures = _numerical_facts(context, term), context.search.failures
        key = (
            "closed form",
            term,
            frozenset(fact.conclusion for fact in facts if not fact.conclusion.free.isdisjoint(term.free)),
        )
        if key in failures:
            return []
        context.spend(CLOSED_FORM_WORK)
        proof = integrals.closed_form(term, facts, context.search.budget, in_one_case)
        if proof is None:
            failures.add(key)
        return list(pieces(proof)) if proof else []

    remembered = context.recall(("closed form", term))
    found = list(pieces(remembered)) if remembered else context.listed(("closed form", term), derive)
    if found and not remembered and not any(is_app(fact.conclusion, ops.IMPLIES) for fact in found):
        context.remember(("closed form", term), kernel.conjoin(*found))
    return found


def family_density(context: Context, law: Term) -> Theorem | None:
    if not is_family_member(law):
        return None
    return context.once(
        ("density", law), lambda: integrals.density(law, _numerical_facts(context, law), context.search.budget), None
    )


def value_among(context: Context, term: App, derived: list[Theorem]) -> Theorem | None:
    """|- term = its closed form, if that is among what was derived of it."""
    for fact in derived:
        if is_app(fact.conclusion, ops.EQ) and left(fact) == term:
            return fact
    return context.noting_a_miss(None) if _is_concrete(term.args[0]) and not is_tail(term) else None


def evaluated(context: Context, term: App) -> Theorem | None:
    """|- an integral = its closed form, or the integral against a known distribution that it is."""
    value = value_among(context, term, closed_form(context, term))
    if value is not None:
        return value
    for equivalence, equation in through_distribution(context, term):
        integrable = context.holds(right(equivalence))
        if integrable is not None:
            return kernel.modus_ponens(equation, backwards(equivalence, integrable))
    return _total_mass(context, term)


def _total_mass(context: Context, term: App) -> Theorem | None:
    """A likelihood ratio has mean 1."""
    ratio = as_lambda(term.args[1]).body
    if not is_app(ratio, ops.LIKELIHOOD_RATIO) or ratio.args[1] != term.args[0] or ratio.args[0].loose:
        return None
    density = guarded("radon_nikodym", *ratio.args[:2], by=context.holds)
    if density is None or parts(density)[1] != term.args[1]:
        return None
    point, body = at_new_variable(term.args[1], context.free, term.free)
    moved = kernel.modus_ponens(use("density_integral", *parts(density), bind(point, 1)), density)
    same = kernel.congruence(term, [None, kernel.generalise(point, kernel.identity(body, body * 1))])
    return linear(Eq(term, 1), same, moved, use("expectation_constant", ratio.args[0], 1))


def through_distribution(context: Context, term: App) -> Iterator[tuple[Theorem, Theorem]]:
    """For an integrand u(X) with X of a named law: the two halves of the axiom that moves it to that law."""
    if not context.definitions or not is_law(term.args[0].sort):
        return
    point, body = at_new_variable(term.args[1], context.free, term.free)
    value = Var("?value", REAL)
    for fact in context.stating(ops.EQ) + instances(context, [term], rounds=1):
        if (
            is_app(fact.conclusion, ops.EQ)
            and is_app(image := left(fact), ops.DISTRIBUTION)
            and image.args[0] == term.args[0]
        ):
            function = replace(body, {image.args[1](point): value}) if image.args[1](point).sort is REAL else body
            if point not in function.free:
                equivalence, equation = kernel.split(
                    use("distribution_integral", *image.args, bind(value, function, "x"))
                )
                yield equivalence, equation


def densities_of(context: Context, law: Term) -> list[Theorem]:
    """The known densities of a law, its likelihood ratios against other laws among them."""

    def find() -> list[Theorem]:
        found = []
        for fact in context.stating(ops.HAS_DENSITY, ops.ABSOLUTELY_CONTINUOUS) + instances(context, [law], rounds=1):
            statement = fact.conclusion
            if is_app(statement, ops.HAS_DENSITY) and statement.args[0] == law:
                found.append(fact)
            elif is_app(statement, ops.ABSOLUTELY_CONTINUOUS) and statement.args[0] == law:
                found.append(kernel.modus_ponens(use("radon_nikodym", *statement.args), fact))
        return list({fact.conclusion: fact for fact in found}.values())

    return context.listed(("densities", law), find) if is_law(law.sort) else []


def all_densities(context: Context, law: Term) -> list[Theorem]:
    """The known densities of a law, and last the one that its formula gives."""
    return [*densities_of(context, law), *filter(None, [family_density(context, law)])]


def parts(density: Theorem) -> tuple[Term, ...]:
    """The law, the density and the base."""
    assert isinstance(density.conclusion, App)
    return density.conclusion.args


def changes_of_measure(context: Context, term: App) -> Iterator[tuple[Theorem, Theorem]]:
    """For an integral that is an expectation, or one against a density, the two halves of E_P[f] = integral of p f."""
    measure, integrand = term.args
    for density in densities_of(context, measure):
        yield kernel.split(kernel.modus_ponens(use("density_integral", *parts(density), integrand), density))
    point, body = at_new_variable(integrand, context.free, term.free)
    factors = polynomials.factors(body)
    ratios = [factor for factor in factors if is_app(factor, ops.LIKELIHOOD_RATIO) and factor.args[1] == measure]
    for fact in context.stating(ops.HAS_DENSITY) + instances(context, [term, *ratios], rounds=1):
        if is_app(fact.conclusion, ops.HAS_DENSITY) and parts(fact)[2] == measure and parts(fact)[1](point) in factors:
            rest = polynomials.product(polynomials.without(factors, parts(fact)[1](point)))
            yield kernel.split(kernel.modus_ponens(use("density_integral", *parts(fact), bind(point, rest)), fact))


def equivalents(context: Context, total: App) -> Iterator[Theorem]:
    """For each other measure that an integral moves to: that it is integrable there, and equal."""
    total = as_app(unfolded(total)) if is_named_integral(total) else total
    for equivalence, equation in changes_of_measure(context, total) if total.op is ops.INTEGRAL else ():
        integrable = context.holds(left(equivalence))
        if integrable is not None:
            yield kernel.conjoin(kernel.convert(equivalence, integrable), kernel.modus_ponens(equation, integrable))
