"""Laws on the real line that are given by a density, and expectations under them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeGuard

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import Theorem
from symbolic.prover.derived import backwards, for_all, linear, right, use
from symbolic.prover.integrals.cases import in_every_case
from symbolic.prover.integrals.counting import COUNTING, at_point, over_integers
from symbolic.prover.integrals.lebesgue import LEBESGUE, on_line
from symbolic.prover.integrals.outcomes import Outcome, almost, combination, combined, dominating
from symbolic.prover.integrals.regions import cuts_of, partition
from symbolic.prover.integrals.scope import Pinned, Scope, Stuck, Undecided, Undefined, X, at, over, varies
from symbolic.prover.integrals.textbook import tidy
from symbolic.prover.real.quotients import Quotient
from symbolic.terms import ops
from symbolic.terms.build import Abs
from symbolic.terms.defining import unfolded, with_arguments
from symbolic.terms.definitions import ABS
from symbolic.terms.inspection import is_arithmetic, leaves
from symbolic.terms.logic import TRUE, And, Eq, If, Ne, is_app
from symbolic.terms.memory import memo_search
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.tree import App, Num, Op, Term, Var


class NoDensity(Exception):
    """Where the scope's conditions hold, the function of a law is not a density, or `unproved` is left to show."""

    def __init__(self, law: Term, scope: Scope, fault: Remark, unproved: bool = False) -> None:
        self.law, self.scope, self.fault, self.unproved = law, scope, fault, unproved


class Pole(Stuck):
    """A density has no value at one point. `mended` is the law with the density that is 0 there."""

    def __init__(self, law: App, point: Term) -> None:
        density = law.args[1](X)
        elsewhere: Term = Ne(X, point)
        if is_app(density, ops.ITE) and density.args[2] == Num(0):
            guard, density = density.args[:2]
            elsewhere = And(guard, elsewhere)
        self.law, self.mended = law, ops.WITH_DENSITY(law.args[0], over(If(elsewhere, density, 0)))


@dataclass(frozen=True)
class Distribution:
    """A law, with the theorem that gives its density."""

    has_density: Theorem

    @property
    def _parts(self) -> tuple[Term, ...]:
        assert isinstance(self.has_density.conclusion, App)
        return self.has_density.conclusion.args

    @property
    def term(self) -> Term:
        return self._parts[0]

    @property
    def density(self) -> Term:
        return self._parts[1](X)

    @property
    def base(self) -> Term:
        return self._parts[2]

    @property
    def formula(self) -> Term:
        """The density where it is not cut off."""
        density = self.density
        return density.args[1] if is_app(density, ops.ITE) and density.args[2] == Num(0) else density

    def law(self, name: str, function: Term) -> Theorem:
        """An axiom about a law with a density and one more function."""
        return kernel.modus_ponens(use(name, *self._parts, over(function)), self.has_density)

    def almost_surely(self, where_positive: Theorem, *known: Theorem) -> Theorem:
        """From: a positive density implies the claim, wherever what is `known` for the base holds."""
        return backwards(
            self.law("density_null_sets", right(where_positive)), almost(self.base, where_positive, *known)
        )


def is_member(term: Term) -> TypeGuard[App]:
    """Whether a law belongs to a family: a constant that is defined by a density on the real line."""
    return isinstance(term, App) and term.op.definition is not None and is_distribution(term.op.definition.body)


def is_distribution(term: Term) -> bool:
    return is_member(term) or (is_app(term, ops.WITH_DENSITY) and term.args[0] in (LEBESGUE, COUNTING))


def conditions(law: Term) -> Term:
    """What a family asks of its parameters."""
    assert isinstance(law, App)
    definition = law.op.definition
    return TRUE if definition is None or definition.domain is None else with_arguments(definition.domain, law)


def distribution(scope: Scope, law: Term) -> Distribution:
    assert isinstance(law, App)
    if is_member(law):
        general = kernel.specialise(_family_density(law.op, budget=scope.budget), *law.args)
        return Distribution(kernel.modus_ponens(general, scope.require(conditions(law))))
    return Distribution(in_every_case(scope, lambda case: _has_density(case, law)))


def _generic(family: Op, budget: Budget) -> tuple[App, Sequence[Var], Scope]:
    """The member whose parameters are variables."""
    assert family.definition is not None
    member = family(*family.definition.parameters)
    return member, family.definition.parameters, Scope([kernel.assume(conditions(member))], budget)


@memo_search
def _family_density(family: Op, *, budget: Budget) -> Theorem:
    member, parameters, scope = _generic(family, budget)
    theorem = distribution(scope, unfolded(member)).has_density
    assert isinstance(theorem.conclusion, App)
    named = kernel.congruence(theorem.conclusion, [kernel.symmetric(kernel.unfold(member)), None, None])
    return for_all(parameters, kernel.discharge(conditions(member), kernel.convert(named, theorem)))


def _has_density(scope: Scope, law: App) -> Theorem:
    base, density = law.args[0], law.args[1](X)
    try:
        nonnegative = _nonnegative(scope, law, density)
    except Undefined:
        raise NoDensity(law, scope, remark("is undefined somewhere")) from None
    try:
        total = integral(scope, base, density).simplified(scope)
    except Stuck:
        raise NoDensity(law, scope, remark("has an integral for which no closed form was found"), True) from None
    if total.equation is None:
        raise NoDensity(law, scope, remark("has an infinite integral"))
    one = scope.holds(Eq(total.value, 1))
    if one is None:
        differs = scope.holds(Ne(total.value, 1)) or not any(map(is_arithmetic, leaves(total.value)))
        template = "integrates to {}, not 1" if differs else "integrates to {}, which was not shown to be 1"
        raise NoDensity(law, scope, remark(template, tidy(scope, total.value)), not differs)
    guards = kernel.generalise(X, nonnegative), total.verdict, kernel.transitive(total.equation, one)
    return kernel.modus_ponens(use("density_makes_law", *law.args), *guards)


def _nonnegative(scope: Scope, law: App, density: Term) -> Theorem:
    goal = density >= 0
    if is_app(density, ops.ITE) and (inside := scope.given(density.args[0]).known.holds(density.args[1] >= 0)):
        if theorem := kernel.arithmetic(goal, [kernel.discharge(density.args[0], inside)], "linear"):
            return theorem
    elif theorem := scope.known.holds(goal):
        return theorem
    regions = partition(scope, lambda inside: inside.decide(goal))
    points = []
    for point in cuts_of(regions):
        try:
            points.append((point, scope.decide(at(goal, point))))
        except Undefined:
            raise Pole(law, point) from None
    if any(is_app(decision.conclusion, ops.NOT) for _, decision in (*regions, *points)):
        raise NoDensity(law, scope, remark("is negative somewhere"))
    facts = [kernel.discharge(region.guard, decision) for region, decision in regions]
    return linear(goal, *facts, *(fact for point, decision in points for fact in (decision, at_point(density, point))))


def integral(scope: Scope, base: Term, body: Term) -> Outcome:
    return on_line(scope, body) if base == LEBESGUE else over_integers(scope, body)


def expectation(scope: Scope, law: Distribution, body: Term) -> Outcome:
    return _of_polynomial(scope, law, body) or _by_density(scope, law, body)


def _of_polynomial(scope: Scope, law: Distribution, body: Term) -> Outcome | None:
    """By linearity, from the moments of a family, which are derived once."""
    if not (is_member(law.term) and all(leaf == X or not varies(leaf) for leaf in leaves(body))):
        return None
    quotient = Quotient(body, scope.known.nonzero(body))
    if (
        X not in quotient.atoms
        or any(varies(atom) and atom != X for atom in quotient.atoms)
        or X in quotient.present(quotient.below)
    ):
        return None
    parts, holds = [], scope.require(conditions(law.term))
    for degree, coefficient in quotient.coefficients(quotient.above, X).items():
        moment = _moment(law.term.op, degree, budget=scope.budget)
        if moment is None:
            return None
        parts.append(
            (
                quotient.factored(coefficient, quotient.below),
                Outcome.of(kernel.modus_ponens(kernel.specialise(moment, *law.term.args), holds)),
            )
        )
    return combined(scope, law.term, parts, scope.known.identity(body, combination(parts)))


@memo_search
def _moment(family: Op, degree: int, *, budget: Budget) -> Theorem | None:
    """|- the mean of x**degree, if one formula serves for all parameters."""
    member, parameters, scope = _generic(family, budget)
    try:
        found = (
            _by_density(scope, distribution(scope, member), X**degree)
            if degree
            else Outcome.of(use("expectation_constant", member, 1))
        )
        return found.equation and for_all(
            parameters, kernel.discharge(conditions(member), found.simplified(scope).theorem)
        )
    except Stuck, Undecided, Pinned:
        return None


def _by_density(scope: Scope, law: Distribution, body: Term) -> Outcome:
    try:
        return integral(scope, law.base, law.density * body).carried(*kernel.split(law.law("density_integral", body)))
    except Stuck:
        if not is_app(body, ABS) or (signed := expectation(scope, law, body.args[0])).equation:
            raise
        return dominating(body, signed, linear(Abs(body.args[0]) <= Abs(body)))
