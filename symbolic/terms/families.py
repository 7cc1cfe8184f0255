"""Named families of distributions: each is its density, against its base, under its parameter conditions."""

from symbolic.terms import ops
from symbolic.terms.build import Measure, exp, family_member, pi, reals, sqrt
from symbolic.terms.logic import Eq, If, between
from symbolic.terms.tree import Op, Term, TermLike, Var, bind, define

x, mean, variance, p = reals("x mean variance p")


def _family(name: str, parameters: list[Var], conditions: Term, base: Op, density: Term) -> Op:
    return define(name, parameters, ops.WITH_DENSITY(base(), bind(x, density)), conditions)


NORMAL = _family(
    "Normal",
    [mean, variance],
    variance > 0,
    ops.LEBESGUE,
    exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance),
)
BERNOULLI = _family("Bernoulli", [p], between(0, p, 1), ops.COUNTING, If(Eq(x, 1), p, If(Eq(x, 0), 1 - p, 0)))


def Normal(mean: TermLike, variance: TermLike) -> Measure:
    return family_member(NORMAL, mean, variance)


def Bernoulli(p: TermLike) -> Measure:
    return family_member(BERNOULLI, p)
