"""The builder: write terms as they stand on the page.

A random variable is a function of an outcome. Here alone the outcome is hidden: it is the variable
`outcome(space)`, and each expectation, probability or almost-sure statement binds it.

>>> P, X = probability("P"), random_variable("X")
>>> P.E((X - P.E(X)) ** 2).free == {P.term, Var("X", function(OUTCOME, REAL))}
True
"""

from collections.abc import Callable
from dataclasses import dataclass

from symbolic.terms import definitions, ops, sorts
from symbolic.terms.logic import ForAll, Range, ends, ranged
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, Sort, function, law
from symbolic.terms.tree import Lam, Op, Term, TermLike, Var, as_term, bind

exp, log, sqrt, floor, gamma = ops.EXP, ops.LOG, ops.SQRT, ops.FLOOR, ops.GAMMA
Abs, ceil, Ind, kl = definitions.ABS, definitions.CEIL, definitions.INDICATOR, definitions.BINARY_KL
minimum, maximum = definitions.MIN, definitions.MAX
pi, e = ops.PI(), definitions.EULER_NUMBER()


def reals(names: str) -> tuple[Var, ...]:
    return tuple(Var(name, REAL) for name in names.split())


def integers(names: str) -> tuple[Var, ...]:
    return tuple(Var(name, INT) for name in names.split())


def Max(over: Range, body: TermLike) -> Term:
    return ranged(definitions.MAXIMUM, over, body)


def Min(over: Range, body: TermLike) -> Term:
    return ranged(definitions.MINIMUM, over, body)


def ArgMax(over: Range, body: TermLike) -> Term:
    return ranged(ops.ARGMAX, over, body)


def ArgMin(over: Range, body: TermLike) -> Term:
    return ranged(definitions.ARGMIN, over, body)


def Integral(over: tuple[Var, TermLike | None, TermLike | None], body: TermLike) -> Term:
    """An integral on the real line; None is an infinite end."""
    variable, low, high = over
    integrand = bind(variable, body)
    if low is None:
        return ops.INTEGRAL(ops.LEBESGUE(), integrand) if high is None else definitions.INTEGRAL_BELOW(high, integrand)
    if high is None:
        return definitions.INTEGRAL_ABOVE(low, integrand)
    return definitions.INTEGRAL_BETWEEN(low, high, integrand)


def outcome(space: Sort = OUTCOME) -> Var:
    """The hidden outcome. On the real line it is the value drawn."""
    return Var("omega", space)


def surely(claim: Term) -> Term:
    """What is said of a random variable is said of every outcome."""
    return ForAll([variable for variable in claim.free if variable == outcome(variable.sort)], claim)


def random_variable(name: str, space: Sort = OUTCOME) -> Term:
    return Var(name, function(space, REAL))(outcome(space))


def event(name: str, space: Sort = OUTCOME) -> Term:
    return Var(name, function(space, PROP))(outcome(space))


def random_variables(name: str, space: Sort = OUTCOME) -> Callable[[TermLike], Term]:
    """A sequence of random variables: `X(i)`."""
    return lambda index: Var(name, function(INT, space, REAL))(index, outcome(space))


def events(name: str, space: Sort = OUTCOME) -> Callable[[TermLike], Term]:
    return lambda index: Var(name, function(INT, space, PROP))(index, outcome(space))


@dataclass(frozen=True)
class Measure:
    """A measure, with the notations that bind its outcome. Calling it gives the probability of an event."""

    term: Term

    @property
    def outcome(self) -> Var:
        return outcome(self.term.sort.parts[0])

    def bound(self, body: TermLike) -> Lam:
        """A random variable or an event as the function that it is."""
        return body if isinstance(body, Lam) else bind(self.outcome, body)

    def E(self, body: TermLike, given: Term | None = None) -> Term:
        """The expectation or integral; `given` is an event or a random variable."""
        if given is None:
            return ops.INTEGRAL(self.term, self.bound(body))
        if given.sort is PROP:
            return definitions.EXPECTATION_GIVEN(self.term, self.bound(body), self.bound(given))
        return ops.CONDITIONAL(self.term, self.bound(body), self.bound(given), given)

    def __call__(self, happens: Term) -> Term:
        return definitions.PROBABILITY(self.term, self.bound(happens))

    def variance(self, body: TermLike) -> Term:
        return definitions.VARIANCE(self.term, self.bound(body))

    def subgaussian(self, body: TermLike, scale: TermLike) -> Term:
        """A law on the real line is itself sub-Gaussian if its `outcome` is."""
        return definitions.SUBGAUSSIAN(self.term, self.bound(body), scale)

    def independent(self, first: TermLike, second: TermLike) -> Term:
        return definitions.INDEPENDENT(self.term, self.bound(first), self.bound(second))

    def mutually_independent(self, over: Range, body: TermLike) -> Term:
        index, low, high = ends(over)
        return definitions.MUTUALLY_INDEPENDENT(self.term, low, high, bind(index, self.bound(body)))

    def integrable(self, body: TermLike) -> Term:
        return ops.INTEGRABLE(self.term, self.bound(body))

    def almost_surely(self, happens: Term) -> Term:
        return ops.ALMOST_EVERYWHERE(self.term, self.bound(happens))

    def has_density(self, density: TermLike, base: Measure) -> Term:
        return ops.HAS_DENSITY(self.term, self.bound(density), base.term)

    def law_of(self, variable: TermLike) -> Measure:
        return Measure(ops.DISTRIBUTION(self.term, self.bound(variable)))

    def equals(self, other: Measure) -> Term:
        return ops.EQ(self.term, other.term)

    def __lshift__(self, other: Measure) -> Term:
        return ops.ABSOLUTELY_CONTINUOUS(self.term, other.term)


lebesgue, counting = Measure(ops.LEBESGUE()), Measure(ops.COUNTING())


def probability(name: str, space: Sort = OUTCOME) -> Measure:
    return Measure(Var(name, law(space)))


def probabilities(name: str, space: Sort = OUTCOME) -> Callable[[TermLike], Measure]:
    """A sequence of laws: `P(i)`."""
    return lambda index: Measure(Var(name, function(INT, law(space)))(index))


def measure(name: str, space: Sort = OUTCOME) -> Measure:
    """A sigma-finite measure."""
    return Measure(Var(name, sorts.measure(space)))


def family_member(family: Op, *parameters: TermLike) -> Measure:
    return Measure(family(*map(as_term, parameters)))


def mixture(first: Measure, second: Measure) -> Measure:
    """(P + Q)/2."""
    return Measure(ops.MIXTURE(first.term, second.term))


def dP_dQ(first: Measure, second: Measure) -> Term:
    """The likelihood ratio, as a random variable."""
    return ops.LIKELIHOOD_RATIO(first.term, second.term, first.outcome)
