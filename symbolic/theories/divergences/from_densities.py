"""A KL divergence from two densities: compare supports, expand the log-ratio into statistics, and take their means."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Law, backwards, left, linear, right, use
from symbolic.prover.integrals.laws import Distribution, distribution, expectation
from symbolic.prover.integrals.outcomes import Outcome, almost, assumed, combination, combined, dominating, equated
from symbolic.prover.integrals.scope import Scope, Stuck, at, over
from symbolic.prover.integrals.suggestions import statistics
from symbolic.prover.integrals.textbook import textbook, tidy
from symbolic.prover.real.known import Known
from symbolic.terms import ops
from symbolic.terms.build import Abs, log, reals
from symbolic.terms.inspection import ONE, ZERO
from symbolic.terms.logic import Eq, If, Implies, Not, is_app
from symbolic.terms.tree import App, Num, Term, subterms
from symbolic.theories.divergences.constants import DIVERGENCE, FINITE_KL
from symbolic.theories.divergences.supports import Singular, Support, transferred

_part, _total = reals("part total")
_ONE_SIDED = {
    side: Law([_part, _total], Implies(side(_total - _part, 0), Abs(If(side(_part, 0), _part, 0)) <= Abs(_total)))
    for side in (ops.GE, ops.LE)
}


@dataclass
class Divergence:
    """The stages of a derivation, as far as they went."""

    first: Distribution
    second: Distribution
    support: Support
    singular: Singular | None = None
    ratio: list[Theorem] = field(default_factory=list)  # P << Q; almost surely dP/dQ = p/q; and q > 0
    expansion: Theorem | None = None  # almost surely log(dP/dQ) = a linear combination of statistics
    moments: list[Outcome] = field(default_factory=list)
    collected: Theorem | None = None  # KL = that combination of the moments
    remaining: Term | None = None  # what KL comes to, if some mean has no closed form
    conclusion: Theorem | None = None  # finite, with its value; or not finite

    def almost_surely(self, claim: Term) -> Theorem:
        """|- a claim that holds wherever the first density is positive, perhaps about dP/dQ, holds almost surely."""
        if not any(is_app(part, ops.LIKELIHOOD_RATIO) for part in subterms(claim)):
            return self.support.surely(claim, Scope.always)
        own = self.first.almost_surely(kernel.discharge(self.first.density > 0, kernel.assume(self.first.density > 0)))
        known = own, *self.ratio[1:]
        positive, equation, covered = assumed(known)
        ratio = Known([positive, covered]).require(right(equation) > 0)
        return almost(self.first.term, linear(claim, equation, ratio), *known)


def divergence(scope: Scope, first: Distribution, second: Distribution) -> Divergence:
    p, q = first.term, second.term
    found = Divergence(first, second, Support(scope, first))
    finite = kernel.unfold(FINITE_KL(p, q))
    covered = found.support.compared(second)
    if isinstance(covered, Singular):
        found.singular, found.conclusion = covered, linear(Not(FINITE_KL(p, q)), finite, covered.theorem)
        return found
    law = use("density_ratio", p, over(first.density), q, over(second.density), first.base)
    continuous, ratio = kernel.split(kernel.modus_ponens(law, first.has_density, second.has_density, covered))
    found.ratio = [continuous, transferred(continuous, ratio), covered]
    whole = _expanded(scope, found) if found.support.regions else _at_points(scope, found)
    if whole is None:
        return found
    if whole.equation is None:
        found.conclusion = linear(Not(FINITE_KL(p, q)), finite, whole.verdict)
        return found
    found.collected = kernel.transitive(kernel.unfold(DIVERGENCE(p, q)), whole.equation)
    value = (
        kernel.transitive(found.collected, textbook(scope, whole.value)) if found.support.regions else found.collected
    )
    found.conclusion = kernel.conjoin(backwards(finite, kernel.conjoin(continuous, whole.verdict)), value)
    return found


def _log_ratio(found: Divergence) -> Theorem:
    """|- log(dP/dQ) = log(p/q), where dP/dQ = p/q."""
    (ratio,) = assumed(found.ratio[1:2])
    return kernel.congruence(log(left(ratio)), [ratio])


def _at_points(scope: Scope, found: Divergence) -> Outcome:
    """With mass at a few points alone, the textbook form is the sum itself."""
    first, second = found.first, found.second
    outcome = equated(expectation(scope, first, log(first.density / second.density)), _log_ratio(found), found.ratio[1])
    masses = [
        [tidy(scope, at(law.density, point)) for law in (first, second)] for point in reversed(found.support.points)
    ]
    total = _written(ZERO, [(p, log(tidy(scope, p / q))) for p, q in masses])
    total = tidy(scope, total) if len(masses) == 1 or scope.value(total) == ZERO else total
    assert outcome.equation is not None
    return Outcome(outcome.verdict, kernel.transitive(outcome.equation, scope.equal(outcome.value, total)))


def _expanded(scope: Scope, found: Divergence) -> Outcome | None:
    first, second, support = found.first, found.second, found.support
    inside = scope.given(support.regions[0].guard) if len(support.regions) == 1 else scope
    exact = log(first.density / second.density)
    try:
        constant, weighted = statistics(inside, first.formula / second.formula)
        constant = tidy(scope, constant)
        expansion = _written(constant, weighted)
        expanded = support.surely(Eq(exact, expansion), _equal)
    except Stuck:
        constant, weighted, expansion = ZERO, [(ONE, exact)], exact
        expanded = almost(first.term, kernel.reflexive(exact))
    pointwise = kernel.transitive(_log_ratio(found), *assumed([expanded]))
    found.expansion = almost(first.term, pointwise, found.ratio[1], expanded)

    means = [(coefficient, statistic, _mean(scope, first, statistic)) for coefficient, statistic in weighted]
    parts: list[tuple[Term, Outcome]] = [(ONE, Outcome.of(use("expectation_constant", first.term, constant)))]
    parts += [(coefficient, mean) for coefficient, _, mean in means if mean and mean.equation]
    values = [(coefficient, mean.value) for coefficient, mean in parts[1:]]
    found.moments = [mean for _, mean in parts[1:]]
    left_over = [entry for entry in means if not (entry[2] and entry[2].equation)]
    if left_over:
        rest = _together(scope, found, left_over)
        if rest is None:
            integrals = [
                (coefficient, ops.INTEGRAL(first.term, over(statistic))) for coefficient, statistic, _ in left_over
            ]
            found.remaining = _written(tidy(scope, _written(constant, values)), integrals)
            return None
        parts.append(rest)
        found.moments.append(rest[1])
        if rest[1].equation:
            values.append((rest[0], rest[1].value))
    (known,) = assumed([found.expansion])
    equation = kernel.transitive(known, scope.known.identity(expansion, combination(parts)))
    whole = combined(scope, first.term, parts, equation, found.expansion)
    if whole.equation is None:
        return whole
    return Outcome(
        whole.verdict, kernel.transitive(whole.equation, scope.known.identity(whole.value, _written(constant, values)))
    )


def _equal(scope: Scope, equation: Term) -> Theorem:
    assert is_app(equation, ops.EQ)
    return scope.equal_as_written(*equation.args) or scope.equal(*equation.args)


def _written(constant: Term, weighted: Sequence[tuple[Term, Term]]) -> Term:
    """A linear combination, without factors of 1 and with its signs and denominators outside."""
    total = None if constant == ZERO else constant
    for coefficient, statistic in weighted:
        negative, above, below = _unsigned(coefficient)
        term = statistic if above == ONE else above * statistic
        term = term if below == ONE else term / below
        total = (-term if negative else term) if total is None else total - term if negative else total + term
    return ZERO if total is None else total


def _unsigned(coefficient: Term) -> tuple[bool, Term, Term]:
    if isinstance(coefficient, Num):
        return coefficient.value < 0, Num(abs(coefficient.value.numerator)), Num(coefficient.value.denominator)
    if is_app(coefficient, ops.NEG):
        negative, above, below = _unsigned(coefficient.args[0])
        return not negative, above, below
    return (
        (False, coefficient.args[0], coefficient.args[1]) if is_app(coefficient, ops.DIV) else (False, coefficient, ONE)
    )


def _mean(scope: Scope, law: Distribution, statistic: Term) -> Outcome | None:
    try:
        mean = expectation(scope, law, statistic)
    except Stuck:
        return None
    return (
        mean
        if mean.equation is None
        else Outcome(mean.verdict, kernel.transitive(mean.equation, textbook(scope, mean.value)))
    )


def _together(
    scope: Scope, found: Divergence, left_over: list[tuple[Term, Term, Outcome | None]]
) -> tuple[Term, Outcome] | None:
    """The statistics without a finite mean of their own, as one: they may cancel, or one may outweigh the others."""
    if len(left_over) == 1:
        coefficient, _, mean = left_over[0]
        return None if mean is None else (coefficient, mean)
    total = _written(ZERO, [(coefficient, statistic) for coefficient, statistic, _ in left_over])
    if mean := _mean(scope, found.first, total):
        return ONE, mean
    for entry in left_over:
        if entry[2] and (outweighed := _outweighed(scope, found, entry[0] * entry[1], total)):
            return ONE, outweighed
    return None


def _outweighed(scope: Scope, found: Divergence, part: Term, total: Term) -> Outcome | None:
    """The total diverges if a part does on one side of 0, and the rest of the total lies on that side too."""
    for side in (ops.GE, ops.LE):
        try:
            rest = found.support.surely(side(total - part, 0), Scope.require)
        except Stuck:
            continue
        one_sided = If(side(part, 0), part, 0)
        if (mean := _mean(scope, found.first, one_sided)) and mean.equation is None:
            (known,) = assumed([rest])
            bound = kernel.modus_ponens(_ONE_SIDED[side](part, total), known)
            return dominating(total, mean, bound, rest)
    return None


def conclusion(scope: Scope, term: App) -> Theorem:
    """|- a divergence is finite, with its value; or it is not."""
    found = divergence(scope, *(distribution(scope, law) for law in term.args)).conclusion
    if found is None:
        raise Stuck("no closed form was found")
    return found
