"""Named families of distributions: each is its density, against its base, under its parameter conditions."""

from collections.abc import Callable, Mapping

from symbolic.terms import ops
from symbolic.terms.build import Abs, Measure, exp, family_member, gamma, log, pi, reals, sqrt
from symbolic.terms.defining import define
from symbolic.terms.definitions import BINOMIAL as choose
from symbolic.terms.definitions import FACTORIAL as factorial
from symbolic.terms.logic import And, Eq, If, between, within
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Notation, Op, Term, TermLike, Var, bind

x, mean, variance, p, rate, shape, scale, loc, a, b, lo, hi = reals("x mean variance p rate shape scale loc a b lo hi")
n = Var("n", INT)
_NOTATIONS = {
    "Normal": Notation("Normal(#0, #1)", r"\mathcal{N}\left(#0, #1\right)"),
    "Bernoulli": Notation("Bernoulli(#0)", r"\mathrm{Ber}\left(#0\right)"),
}
_families: dict[str, Op] = {}


def Density(over: tuple[Var, TermLike | None, TermLike | None], density: TermLike) -> Measure:
    """The law with this density on an interval. It is defined only if the density is nonnegative, of integral 1."""
    variable, low, high = over
    body = density if low is None and high is None else If(within(*over), density, 0)
    return Measure(ops.WITH_DENSITY(ops.LEBESGUE(), bind(variable, body)))


def _family(name: str, parameters: list[Var], conditions: Term, law: Measure) -> Callable[..., Measure]:
    family = _families[name] = define(name, parameters, law.term, conditions, _NOTATIONS.get(name))
    return lambda *values: family_member(family, *values)


def _masses(mass: Term) -> Measure:
    return Measure(ops.WITH_DENSITY(ops.COUNTING(), bind(x, mass)))


_LINE, _POSITIVE, _z = (x, None, None), (x, 0, None), (x - loc) / scale

Normal = _family(
    "Normal",
    [mean, variance],
    variance > 0,
    Density(_LINE, exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)),
)
Bernoulli = _family("Bernoulli", [p], between(0, p, 1), _masses(If(Eq(x, 1), p, If(Eq(x, 0), 1 - p, 0))))
Binomial = _family(
    "Binomial",
    [n, p],
    And(n >= 0, between(0, p, 1)),
    _masses(If(between(0, x, n), choose(n, x) * p**x * (1 - p) ** (n - x), 0)),
)
Poisson = _family("Poisson", [rate], rate > 0, _masses(If(x >= 0, exp(-rate) * rate**x / factorial(x), 0)))
Geometric = _family("Geometric", [p], And(p > 0, p <= 1), _masses(If(x >= 0, p * (1 - p) ** x, 0)))
Exponential = _family("Exponential", [rate], rate > 0, Density(_POSITIVE, rate * exp(-rate * x)))
Gamma = _family(
    "Gamma",
    [shape, rate],
    And(shape > 0, rate > 0),
    Density(_POSITIVE, rate**shape * x ** (shape - 1) * exp(-rate * x) / gamma(shape)),
)
Beta = _family(
    "Beta",
    [a, b],
    And(a > 0, b > 0),
    Density((x, 0, 1), gamma(a + b) / (gamma(a) * gamma(b)) * x ** (a - 1) * (1 - x) ** (b - 1)),
)
Laplace = _family("Laplace", [loc, scale], scale > 0, Density(_LINE, exp(-Abs(x - loc) / scale) / (2 * scale)))
Uniform = _family("Uniform", [lo, hi], lo < hi, Density((x, lo, hi), 1 / (hi - lo)))
Pareto = _family(
    "Pareto",
    [scale, shape],
    And(scale > 0, shape > 0),
    Density((x, scale, None), shape * scale**shape / x ** (shape + 1)),
)
LogNormal = _family(
    "LogNormal",
    [mean, variance],
    variance > 0,
    Density(_POSITIVE, exp(-((log(x) - mean) ** 2) / (2 * variance)) / (x * sqrt(2 * pi * variance))),
)
HalfNormal = _family(
    "HalfNormal",
    [variance],
    variance > 0,
    Density(_POSITIVE, 2 * exp(-(x**2) / (2 * variance)) / sqrt(2 * pi * variance)),
)
Gumbel = _family("Gumbel", [loc, scale], scale > 0, Density(_LINE, exp(-_z - exp(-_z)) / scale))
Cauchy = _family("Cauchy", [loc, scale], scale > 0, Density(_LINE, 1 / (pi * scale * (1 + _z**2))))
Rayleigh = _family("Rayleigh", [scale], scale > 0, Density(_POSITIVE, x / scale**2 * exp(-(x**2) / (2 * scale**2))))
Weibull = _family(
    "Weibull",
    [shape, scale],
    And(shape > 0, scale > 0),
    Density(_POSITIVE, shape / scale * (x / scale) ** (shape - 1) * exp(-((x / scale) ** shape))),
)
InverseGamma = _family(
    "InverseGamma",
    [shape, scale],
    And(shape > 0, scale > 0),
    Density(_POSITIVE, scale**shape * x ** (-shape - 1) * exp(-scale / x) / gamma(shape)),
)

FAMILIES: Mapping[str, Op] = frozendict(_families)
"""Each family by name. Its definition has its parameters, and their conditions as its domain."""
NORMAL, BERNOULLI = FAMILIES["Normal"], FAMILIES["Bernoulli"]
