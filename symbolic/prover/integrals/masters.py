"""The master integrals and series, and the moments that differentiation in a parameter gives of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import Theorem
from symbolic.prover.derived import backwards, branch, for_all, justified, left, linear, use
from symbolic.prover.integrals.outcomes import Outcome, equated, restricted
from symbolic.prover.integrals.regions import derivative
from symbolic.prover.integrals.scope import Scope, Stuck, X, over
from symbolic.prover.polynomials import product
from symbolic.prover.real.quotients import power
from symbolic.terms import ops
from symbolic.terms.build import exp, log, reals
from symbolic.terms.inspection import ZERO
from symbolic.terms.logic import TRUE, And, Not, is_app
from symbolic.terms.memory import memo_search
from symbolic.terms.tree import App, Term, Var, bind, substitute

MOST_DERIVATIVES = 24


@dataclass(frozen=True, eq=False)
class Master:
    """An axiom whose integrand depends on each parameter t of `statistics` only by a factor exp(t * statistic)."""

    name: str
    title: str
    statistics: Mapping[Var, Term]

    @property
    def variables(self) -> Sequence[Var]:
        return kernel.AXIOMS[self.name].variables

    @cached_property
    def _parts(self) -> tuple[tuple[Term, ...], App]:
        """The conditions under which it converges, and the integral."""
        axiom = kernel.AXIOMS[self.name]
        assert isinstance(axiom.conclusion, App)
        value = axiom.conclusion.args[1]
        conditions = tuple(axiom.guards)
        if is_app(value, ops.IMPLIES):
            conditions, value = value.args[:1], value.args[1]
        assert isinstance(value, App) and isinstance(value.args[0], App)
        return conditions, value.args[0]

    @property
    def condition(self) -> Term:
        return And(*self._parts[0])

    @property
    def is_sharp(self) -> bool:
        """Whether it is known to diverge where its condition fails."""
        return not kernel.AXIOMS[self.name].guards

    @cached_property
    def guard_and_body(self) -> tuple[Term, Term]:
        integrand = self._parts[1].args[1](X)
        return (integrand.args[0], integrand.args[1]) if is_app(integrand, ops.ITE) else (TRUE, integrand)

    def body(self, counts: Sequence[int]) -> Term:
        return product([self.guard_and_body[1], *map(power, self.statistics.values(), counts, strict=False)])

    def at(self, term: Term, values: Sequence[Term]) -> Term:
        return substitute(term, dict(zip(self.variables, values, strict=True)))

    def outcome(self, scope: Scope, values: Sequence[Term], counts: Sequence[int]) -> Outcome:
        """The integral at these parameters, with each statistic to its power as a further factor."""
        condition = self.at(self.condition, values)
        decision = scope.decide(condition)
        if decision.conclusion == condition:
            if sum(counts) > MOST_DERIVATIVES:
                raise Stuck("the moment is of too high an order")
            general = _moment(self, tuple(counts), budget=scope.budget)
            return Outcome.of(kernel.modus_ponens(kernel.specialise(general, *values), decision))
        if any(counts) or not self.is_sharp:
            raise Stuck(f"{self.name} diverges")
        just_when = kernel.split(use(self.name, *values))[0]
        return _with_guard(Outcome(linear(Not(left(just_when)), just_when, decision)))


def _with_guard(outcome: Outcome) -> Outcome:
    if is_app(outcome.integrand, ops.ITE):
        return outcome
    return equated(outcome, branch(restricted(TRUE, outcome.integrand), kernel.conjoin()))


@memo_search
def _moment(master: Master, counts: tuple[int, ...], *, budget: Budget) -> Theorem:
    """|- for all parameters, the condition implies that the integrand is integrable, with its integral."""
    premise = kernel.assume(master.condition)
    if any(counts):
        outcome = _differentiated(master, counts, Scope([premise], budget))
    else:
        stated = use(master.name, *master.variables)
        if is_app(stated.conclusion, ops.IMPLIES):
            stated = kernel.modus_ponens(stated, premise)
        verdict, equation = kernel.split(stated)
        if is_app(equation.conclusion, ops.IMPLIES):
            verdict, equation = backwards(verdict, premise), kernel.modus_ponens(equation, premise)
        outcome = _with_guard(Outcome(verdict, equation))
    proof = kernel.discharge(master.condition, outcome.theorem)
    return for_all(master.variables, justified(proof, kernel.conjoin()))


def _differentiated(master: Master, counts: tuple[int, ...], scope: Scope) -> Outcome:
    slot = next(position for position, count in enumerate(counts) if count)
    t, statistic = list(master.statistics.items())[slot]
    fewer = tuple(count - (position == slot) for position, count in enumerate(counts))
    guard, (s,) = master.guard_and_body[0], reals("s'")
    low, high = ZERO if t in master.condition.free else t - 1, t + 1
    weight = restricted(guard, substitute(master.body(fewer), {t: ZERO}))

    def pointwise(scope: Scope, one: Term, other: Term) -> Theorem:
        outside = scope.given(Not(guard)) if guard != TRUE else scope
        return kernel.cases(guard, scope.given(guard).equal(one, other), outside.equal(one, other))

    nearby = scope.given(And(low < s, s < high))
    known = master.outcome(nearby, [s if variable == t else variable for variable in master.variables], fewer)
    known = equated(known, pointwise(nearby, weight * exp(s * statistic), known.integrand))
    throughout = kernel.generalise(s, kernel.discharge(And(low < s, s < high), known.theorem))
    slope = derivative(scope, substitute(known.value, {s: X}), t)
    assert isinstance(slope.conclusion, App)
    values = over(weight), over(statistic), bind(s, known.value), low, high, t, slope.conclusion.args[2]
    law = use("laplace_derivative", known.measure, *values)
    result = Outcome.of(kernel.modus_ponens(law, throughout, scope.require(And(low < t, t < high)), slope))
    return equated(result, pointwise(scope, restricted(guard, master.body(counts)), result.integrand)).simplified(scope)


_a, _b, _r, _t = reals("a b r t")
MASTERS = (
    GAUSSIAN := Master("gaussian_integral", "the Gaussian integral", {_t: X, _r: -(X**2)}),
    GAUSSIAN_TAIL := Master("gaussian_tail", "the Gaussian tail", {_t: X}),
    GAMMA := Master("gamma_integral", "the Gamma integral", {_a: log(X), _r: -X}),
    BETA := Master("beta_integral", "the Beta integral", {_a: log(X), _b: log(1 - X)}),
    TWO_SIDED := Master("two_sided_integral", "the Cauchy-Schlomilch integral", {_a: -X, _b: -1 / X}),
    EXPONENTIAL_SERIES := Master("exponential_series", "the exponential series", {_t: X}),
    GEOMETRIC_SERIES := Master("geometric_series", "the geometric series", {_r: -X}),
    BINOMIAL_THEOREM := Master("binomial_theorem", "the binomial theorem", {_t: X}),
)
