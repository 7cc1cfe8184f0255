"""Closed forms of expectations, integrals and series, from the master integrals.

>>> from symbolic.terms.build import exp, reals
>>> from symbolic.theories.families.constants import Normal
>>> m, l = reals("m l")
>>> P = Normal(m, 1)
>>> closed_form(P.E(exp(l * (P.outcome - m))), [], Budget(10)).conclusion.args[1].args[1]
exp(l**2/2)
"""

from collections.abc import Callable, Sequence

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.derived import for_all, left, pieces
from symbolic.prover.integrals.answers import answers
from symbolic.prover.integrals.cases import by_cases
from symbolic.prover.integrals.counting import COUNTING
from symbolic.prover.integrals.laws import (
    NoDensity,
    conditions,
    distribution,
    expectation,
    integral,
    is_distribution,
    is_member,
)
from symbolic.prover.integrals.lebesgue import LEBESGUE
from symbolic.prover.integrals.scope import Pinned, Scope, Stuck, Undecided, X
from symbolic.prover.integrals.textbook import textbook
from symbolic.terms import ops
from symbolic.terms.inspection import as_app, unknowns
from symbolic.terms.logic import And, is_app
from symbolic.terms.memory import memo_search
from symbolic.terms.sorts import is_measure
from symbolic.terms.tree import App, Lam, Num, Term, Var, children, replace, subterms

_FAILURES = (Stuck, Undecided, Pinned, NoDensity, NotApplicable)


def density(measure: Term, facts: Sequence[Theorem], budget: Budget) -> Theorem | None:
    """|- has_density(measure, its density, its base), for a member of a family or a law given by its density."""
    try:
        return distribution(Scope(facts, budget), measure).has_density if is_distribution(measure) else None
    except _FAILURES:
        return None


type InOneCase = Callable[[Scope, App], Theorem]
"""Derives that a term is finite, with its value, or that it is not. It may ask for a split into cases."""


def closed_form(
    term: App, facts: Sequence[Theorem], budget: Budget, in_one_case: InOneCase | None = None
) -> Theorem | None:
    """That an integral is finite, with its value; or that it is not; or each under a condition.

    A theory that has a name for some integral says in `in_one_case` how to derive it.
    """
    if not _applies(term):
        return None
    scope, derive = Scope(facts, budget), in_one_case or _integral
    try:
        return _from_general(scope, term, derive) or _derived(scope, term, derive)
    except _FAILURES:
        return None


def _applies(term: App) -> bool:
    if term.op is not ops.INTEGRAL:
        return all(map(is_distribution, term.args))
    if not is_distribution(term.args[0]) and term.args[0] not in (LEBESGUE, COUNTING):
        return False
    return all(part == X or X not in part.free for part in unknowns(term.args[1](X)))


def _derived(scope: Scope, term: App, derive: InOneCase) -> Theorem:
    found = answers(scope, list(by_cases(scope, lambda case: derive(case, term))), defined=False)
    return kernel.conjoin(*(answer.theorem for answer in found))


def _integral(scope: Scope, term: App) -> Theorem:
    measure, body = term.args[0], term.args[1](X)
    is_law = is_distribution(measure)
    outcome = expectation(scope, distribution(scope, measure), body) if is_law else integral(scope, measure, body)
    if outcome.equation is None:
        return outcome.verdict
    return kernel.conjoin(outcome.verdict, kernel.transitive(outcome.equation, textbook(scope, outcome.value)))


def _from_general(scope: Scope, term: App, derive: InOneCase) -> Theorem | None:
    """A result about members of families, from the same result with variables for the parameters."""
    members = [argument for argument in term.args if is_measure(argument.sort)]
    if not all(map(is_member, members)):
        return None
    parameters = [part for member in members for part in children(member) if not isinstance(part, Num)]
    integrands = [argument for argument in term.args if isinstance(argument, Lam)]
    others = [part for integrand in integrands for part in subterms(integrand) if part in unknowns(integrand(X))]
    variables = {
        part: Var(f"parameter {at}", part.sort) for at, part in enumerate(dict.fromkeys([*parameters, *others]))
    }
    general = _general(as_app(replace(term, variables)), tuple(variables.values()), derive, budget=scope.budget)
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
def _general(term: App, variables: tuple[Var, ...], derive: InOneCase, *, budget: Budget) -> Theorem | None:
    premise = And(*(conditions(part) for part in children(term) if is_member(part)))
    try:
        theorem = _derived(Scope([kernel.assume(premise)], budget), term, derive)
    except _FAILURES:
        return None
    return for_all(variables, kernel.discharge(premise, theorem))
