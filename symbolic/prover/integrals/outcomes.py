"""What is known of an integral, and how that passes to equal integrands and to linear combinations."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import backwards, branch, from_pointwise, left, linear, right, then, use
from symbolic.prover.integrals.scope import Scope, Stuck, X, over
from symbolic.terms import ops
from symbolic.terms.inspection import ZERO
from symbolic.terms.logic import FALSE, Eq, If, Not, is_app
from symbolic.terms.tree import App, Term


@dataclass(frozen=True)
class Outcome:
    """That a function is integrable, with an equation for its integral; or that it is not, with none."""

    verdict: Theorem
    equation: Theorem | None = None

    @staticmethod
    def of(conjunction: Theorem) -> Outcome:
        return Outcome(*kernel.split(conjunction))

    @property
    def theorem(self) -> Theorem:
        return self.verdict if self.equation is None else kernel.conjoin(self.verdict, self.equation)

    @property
    def _integrable(self) -> App:
        statement = self.verdict.conclusion if self.equation else left(self.verdict)
        assert isinstance(statement, App)
        return statement

    @property
    def measure(self) -> Term:
        return self._integrable.args[0]

    @property
    def integrand(self) -> Term:
        return self._integrable.args[1](X)

    @property
    def value(self) -> Term:
        assert self.equation is not None
        return right(self.equation)

    def simplified(self, scope: Scope) -> Outcome:
        return Outcome(self.verdict, self.equation and then(self.equation, scope.form))

    def carried(self, equivalence: Theorem, equality: Theorem) -> Outcome:
        """From: the other is integrable just when this is, and their integrals are equal, perhaps only if so."""
        if self.equation is None:
            return Outcome(backwards(kernel.congruence(Not(left(equivalence)), [equivalence]), self.verdict))
        verdict = backwards(equivalence, self.verdict)
        if is_app(equality.conclusion, ops.IMPLIES):
            premise = verdict if left(equality) == verdict.conclusion else self.verdict
            equality = kernel.modus_ponens(equality, premise)
        return Outcome(verdict, kernel.transitive(equality, self.equation))


def claim_of(almost_sure: Theorem) -> Term:
    """What holds almost everywhere, at the variable of integration."""
    return right(almost_sure)(X)


def almost(measure: Term, pointwise: Theorem, *known: Theorem) -> Theorem:
    return from_pointwise(measure, X, pointwise, known, "x")


def assumed(known: Sequence[Theorem]) -> list[Theorem]:
    return [kernel.assume(claim_of(fact)) for fact in known]


def equated(outcome: Outcome, equation: Theorem, *known: Theorem) -> Outcome:
    """The outcome for f, from that for g and f = g at each point where what is `known` holds."""
    law = use("integral_congruent", outcome.measure, over(left(equation)), over(right(equation)))
    return outcome.carried(*kernel.split(kernel.modus_ponens(law, almost(outcome.measure, equation, *known))))


def summed(measure: Term, parts: Sequence[tuple[Term, Outcome]]) -> Outcome:
    """The integral of c1*f1 + (c2*f2 + ... + 0), where all are integrable."""
    result = Outcome.of(use("integral_of_zero", measure))
    for coefficient, part in reversed(parts):
        law = use("integral_linear", measure, coefficient, over(part.integrand), over(result.integrand))
        verdict, equation = kernel.split(kernel.modus_ponens(law, part.verdict, result.verdict))
        assert part.equation is not None and result.equation is not None
        result = Outcome(
            verdict, kernel.transitive(equation, kernel.rewrite(right(equation), part.equation, result.equation))
        )
    return result


def combination(parts: Sequence[tuple[Term, Outcome]]) -> Term:
    result: Term = ZERO
    for coefficient, part in reversed(parts):
        result = coefficient * part.integrand + result
    return result


def supposed_integrable(measure: Term, integrand: Term) -> Outcome:
    function = over(integrand)
    return Outcome(kernel.assume(ops.INTEGRABLE(measure, function)), kernel.reflexive(ops.INTEGRAL(measure, function)))


def refuted(supposed: Outcome, integrable: Theorem, divergent: Outcome) -> Outcome:
    """The supposed integrand is not integrable, since a divergent one would then be."""
    premise = supposed.verdict.conclusion
    return Outcome(linear(Not(premise), kernel.discharge(premise, linear(FALSE, integrable, divergent.verdict))))


def dominating(larger: Term, divergent: Outcome, bound: Theorem, *known: Theorem) -> Outcome:
    """A function diverges if it is at least as large in size as one that does."""
    measure, supposed = divergent.measure, supposed_integrable(divergent.measure, larger)
    law = use("integrable_dominated", measure, over(divergent.integrand), over(larger))
    return refuted(supposed, kernel.modus_ponens(law, supposed.verdict, almost(measure, bound, *known)), divergent)


def combined(
    scope: Scope, measure: Term, parts: Sequence[tuple[Term, Outcome]], equation: Theorem, *known: Theorem
) -> Outcome:
    """The outcome for f, from f = `combination(parts)`. Two divergent parts may cancel, so they settle nothing."""
    finite = [(coefficient, part) for coefficient, part in parts if part.equation]
    if len(finite) == len(parts):
        return equated(summed(measure, parts), equation, *known)
    if len(finite) < len(parts) - 1:
        raise Stuck("several parts diverge")
    ((factor, divergent),) = [(coefficient, part) for coefficient, part in parts if not part.equation]
    if not scope.sign(factor):
        raise Stuck("a divergent part has the coefficient 0")
    supposed = supposed_integrable(measure, left(equation))
    whole = equated(supposed, kernel.symmetric(equation), *known)
    rest = summed(measure, [(1 / factor, whole), *((-c / factor, part) for c, part in finite)])
    isolated = kernel.identity(divergent.integrand, rest.integrand, [scope.require(ops.NE(factor, 0))])
    return refuted(supposed, equated(rest, isolated).verdict, divergent)


def restricted(guard: Term, body: Term) -> Term:
    return If(guard, body, 0)


def combined_under(
    scope: Scope, measure: Term, guard: Term, body: Term, parts: Sequence[tuple[Term, Outcome]], rational: bool = False
) -> Outcome:
    """The outcome for a body under a guard, which algebra shows to be a combination of others under that guard."""
    whole, sides = restricted(guard, body), []
    for decision in (kernel.assume(guard), kernel.assume(Not(guard))):
        own = branch(whole, decision)
        others = kernel.rewrite(combination(parts), *(branch(part.integrand, decision) for _, part in parts))
        inside = scope.given(guard).known.identity if rational else scope.given(guard).equal
        same = inside if decision.conclusion == guard else kernel.identity
        sides.append(kernel.transitive(own, same(right(own), right(others)), kernel.symmetric(others)))
    return combined(scope, measure, parts, kernel.cases(guard, *sides))


def equated_under(outcome: Outcome, guard: Term, equation: Theorem) -> Outcome:
    """The outcome for f under a guard, from that for g under it and f = g wherever it holds."""
    if left(equation) == right(equation):
        return outcome
    sides = (restricted(guard, side(equation)) for side in (left, right))
    return equated(outcome, linear(Eq(*sides), kernel.discharge(guard, equation)))
