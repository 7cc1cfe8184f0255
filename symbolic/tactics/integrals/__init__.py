"""Closed forms of KL divergences, expectations, integrals and series, from the master integrals.

>>> from symbolic.terms.build import exp, reals
>>> from symbolic.terms.families import Normal
>>> m, l = reals("m l")
>>> P = Normal(m, 1)
>>> closed_form(P.E(exp(l * (P.outcome - m))), [], Budget(10)).theorem.conclusion.args[1].args[1]
exp(l**2/2)
"""

from __future__ import annotations

from collections.abc import Sequence

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.tactics.derived import left, pieces
from symbolic.tactics.effort import Budget, Proof
from symbolic.tactics.integrals.answers import answers
from symbolic.tactics.integrals.cases import by_cases
from symbolic.tactics.integrals.counting import COUNTING
from symbolic.tactics.integrals.laws import (
    NoDensity,
    conditions,
    distribution,
    expectation,
    integral,
    is_distribution,
    is_member,
)
from symbolic.tactics.integrals.lebesgue import LEBESGUE
from symbolic.tactics.integrals.scope import Pinned, Scope, Stuck, Undecided, X
from symbolic.tactics.integrals.textbook import textbook
from symbolic.tactics.real.laws import for_all
from symbolic.tactics.real.structure import unknowns
from symbolic.terms import ops
from symbolic.terms.definitions import KL
from symbolic.terms.logic import And, is_app
from symbolic.terms.memory import memo_search
from symbolic.terms.remarks import remark
from symbolic.terms.tree import App, Num, Term, Var, children, replace, subterms

_FAILURES = (Stuck, Undecided, Pinned, NoDensity, NotApplicable)


def density(measure: Term, facts: Sequence[Theorem], budget: Budget) -> Theorem | None:
    """|- has_density(measure, its density, its base), for a member of a family or a law given by its density."""
    try:
        return distribution(Scope(facts, budget), measure).has_density if is_distribution(measure) else None
    except _FAILURES:
        return None


def closed_form(term: Term, facts: Sequence[Theorem], budget: Budget) -> Proof | None:
    """That a KL divergence or an integral is finite, with its value; or that it is not; or each under a condition."""
    if not _applies(term):
        return None
    scope = Scope(facts, budget)
    try:
        theorem = _from_general(scope, term) or _derived(scope, term)
    except _FAILURES:
        return None
    return Proof(
        theorem, (remark("{} from its density" if is_app(term, KL) else "{} from the master integrals", term),)
    )


def _applies(term: Term) -> bool:
    if is_app(term, KL):
        return all(map(is_distribution, term.args))
    if not (is_app(term, ops.INTEGRAL) and (is_distribution(term.args[0]) or term.args[0] in (LEBESGUE, COUNTING))):
        return False
    return all(part == X or X not in part.free for part in unknowns(term.args[1](X)))


def _derived(scope: Scope, term: Term) -> Theorem:
    found = answers(scope, list(by_cases(scope, lambda case: _in_one_case(case, term))), defined=False)
    return kernel.conjoin(*(answer.theorem for answer in found))


def _in_one_case(scope: Scope, term: Term) -> Theorem:
    assert isinstance(term, App)
    if term.op is KL:
        from symbolic.tactics.integrals.divergence import divergence

        conclusion = divergence(scope, *(distribution(scope, law) for law in term.args)).conclusion
        if conclusion is None:
            raise Stuck("no closed form was found")
        return conclusion
    measure, body = term.args[0], term.args[1](X)
    is_law = is_distribution(measure)
    outcome = expectation(scope, distribution(scope, measure), body) if is_law else integral(scope, measure, body)
    if outcome.equation is None:
        return outcome.verdict
    return kernel.conjoin(outcome.verdict, kernel.transitive(outcome.equation, textbook(scope, outcome.value)))


def _from_general(scope: Scope, term: Term) -> Theorem | None:
    """A result about members of families, from the same result with variables for the parameters."""
    assert isinstance(term, App)
    members = term.args if term.op is KL else term.args[:1]
    if not all(map(is_member, members)):
        return None
    parameters = [part for member in members for part in children(member) if not isinstance(part, Num)]
    others = [part for part in subterms(term.args[1]) if part in unknowns(term.args[1](X))] if term.op is not KL else []
    variables = {
        part: Var(f"parameter {at}", part.sort) for at, part in enumerate(dict.fromkeys([*parameters, *others]))
    }
    general = _general(replace(term, variables), tuple(variables.values()), budget=scope.budget)
    if general is None:
        return None
    theorem = kernel.specialise(general, *variables)
    theorem = kernel.modus_ponens(theorem, scope.require(left(theorem)))
    if not is_app(theorem.conclusion, ops.AND) or not is_app(left(theorem), ops.IMPLIES):
        return theorem
    for case in pieces(theorem):
        if condition := scope.known.firmly(left(case)):
            return kernel.modus_ponens(case, condition)
    return theorem


@memo_search
def _general(term: Term, variables: tuple[Var, ...], *, budget: Budget) -> Theorem | None:
    premise = And(*(conditions(part) for part in children(term) if is_member(part)))
    try:
        theorem = _derived(Scope([kernel.assume(premise)], budget), term)
    except _FAILURES:
        return None
    return for_all(variables, kernel.discharge(premise, theorem))
