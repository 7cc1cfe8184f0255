"""Integrals on the real line: three rules of calculus, the master integrals and series, and their special functions."""

from fractions import Fraction

from symbolic.kernel.axioms.form import Axiom
from symbolic.terms import ops
from symbolic.terms.build import Abs, Measure, counting, exp, gamma, integers, lebesgue, log, outcome, pi, reals, sqrt
from symbolic.terms.definitions import BINOMIAL, FACTORIAL, IS_INTEGER
from symbolic.terms.logic import And, Eq, ForAll, If, Iff, Implies, Ne, Or, between
from symbolic.terms.sorts import PROP, REAL, function, measure
from symbolic.terms.tree import Term, Var

x, half = outcome(REAL), Fraction(1, 2)
a, b, c, r, s, t, u = reals("a b c r s t u")
(n,) = integers("n")
f, g, slope, inverse = (Var(name, function(REAL, REAL)) for name in ("f", "g", "g'", "h"))
A, B = (Var(name, function(REAL, PROP)) for name in "AB")
mu_, M = Var("mu", measure(REAL)), Var("M", function(REAL, REAL))
mu, erf, polygamma = Measure(mu_), ops.ERF, ops.POLYGAMMA
before, after = If(B(x), f(x), 0), If(A(x), f(g(x)) * Abs(slope(x)), 0)


def _is(base: Measure, integrand: Term, value: Term) -> Term:
    return And(base.integrable(integrand), Eq(base.E(integrand), value))


def _is_just_when(condition: Term, base: Measure, integrand: Term, value: Term) -> Term:
    return And(Iff(base.integrable(integrand), condition), Implies(condition, Eq(base.E(integrand), value)))


AXIOMS = (
    Axiom("point_null", "A point has length 0", [c], [], lebesgue.almost_surely(Ne(x, c))),
    Axiom("counting_whole", "Only whole numbers are counted", [], [], counting.almost_surely(IS_INTEGER(x))),
    Axiom(
        "counting_point", "Each whole number counts once", [c, a], [IS_INTEGER(c)], _is(counting, If(Eq(x, c), a, 0), a)
    ),
    Axiom(
        "fundamental_theorem",
        "The fundamental theorem of calculus",
        [g, slope, a, b],
        [
            a <= b,
            ops.CONTINUOUS_ON(g, a, b),
            ForAll(u, Implies(And(a < u, u < b), ops.HAS_DERIVATIVE(g, u, slope(u)))),
            Or(ops.CONTINUOUS_ON(slope, a, b), ForAll(u, Implies(And(a < u, u < b), slope(u) >= 0))),
        ],
        _is(lebesgue, If(And(a < x, x < b), slope(x), 0), g(b) - g(a)),
    ),
    Axiom(
        "substitution",
        "A change of variable, by a differentiable bijection g from A to B with inverse h",
        [g, slope, inverse, A, B, f],
        [
            ForAll(u, Implies(A(u), And(ops.HAS_DERIVATIVE(g, u, slope(u)), B(g(u)), Eq(inverse(g(u)), u)))),
            ForAll(u, Implies(B(u), And(A(inverse(u)), Eq(g(inverse(u)), u)))),
        ],
        And(
            Iff(lebesgue.integrable(before), lebesgue.integrable(after)),
            Implies(lebesgue.integrable(after), Eq(lebesgue.E(before), lebesgue.E(after))),
        ),
    ),
    Axiom(
        "laplace_derivative",
        "Inside its interval of convergence, a Laplace transform may be differentiated under the integral",
        [mu_, f, g, M, a, b, t, c],
        [
            ForAll(s, Implies(And(a < s, s < b), _is(mu, f(x) * exp(s * g(x)), M(s)))),
            And(a < t, t < b),
            ops.HAS_DERIVATIVE(M, t, c),
        ],
        _is(mu, f(x) * g(x) * exp(t * g(x)), c),
    ),
    Axiom(
        "gaussian_integral",
        "The Gaussian integral",
        [t, r],
        [],
        _is_just_when(r > 0, lebesgue, exp(t * x - r * x**2), sqrt(pi / r) * exp(t**2 / (4 * r))),
    ),
    Axiom(
        "gaussian_tail",
        "The tail of the Gaussian integral is the error function",
        [t, r, c],
        [r > 0],
        _is(
            lebesgue,
            If(c < x, exp(t * x - r * x**2), 0),
            sqrt(pi / r) * exp(t**2 / (4 * r)) * (1 - erf(sqrt(r) * (c - t / (2 * r)))) / 2,
        ),
    ),
    Axiom(
        "gamma_integral",
        "Euler's Gamma integral",
        [a, r],
        [],
        _is_just_when(And(a > 0, r > 0), lebesgue, If(ops.LT(0, x), x ** (a - 1) * exp(-r * x), 0), gamma(a) / r**a),
    ),
    Axiom(
        "beta_integral",
        "Euler's Beta integral",
        [a, b],
        [],
        _is_just_when(
            And(a > 0, b > 0),
            lebesgue,
            If(And(ops.LT(0, x), x < 1), x ** (a - 1) * (1 - x) ** (b - 1), 0),
            gamma(a) * gamma(b) / gamma(a + b),
        ),
    ),
    Axiom(
        "two_sided_integral",
        "The Cauchy-Schlomilch integral, which decays exponentially at both ends",
        [a, b],
        [And(a > 0, b > 0)],
        _is(lebesgue, If(ops.LT(0, x), exp(-a * x - b / x) / (x * sqrt(x)), 0), sqrt(pi / b) * exp(-2 * sqrt(a * b))),
    ),
    Axiom(
        "exponential_series",
        "The series of the exponential",
        [t],
        [],
        _is(counting, If(x >= 0, exp(t * x) / FACTORIAL(x), 0), exp(exp(t))),
    ),
    Axiom(
        "geometric_series",
        "The geometric series",
        [r],
        [],
        _is_just_when(r > 0, counting, If(x >= 0, exp(-r * x), 0), 1 / (1 - exp(-r))),
    ),
    Axiom(
        "binomial_theorem",
        "The binomial theorem",
        [t, n],
        [n >= 0],
        _is(counting, If(between(0, x, n), BINOMIAL(n, x) * exp(t * x), 0), (1 + exp(t)) ** n),
    ),
    Axiom(
        "gamma_recurrence",
        "The Gamma function is positive on the right; its recurrence, with two logarithmic derivatives",
        [a],
        [a > 0],
        And(
            gamma(a) > 0,
            Eq(gamma(a + 1), a * gamma(a)),
            Eq(polygamma(0, a + 1), polygamma(0, a) + 1 / a),
            Eq(polygamma(1, a + 1), polygamma(1, a) - 1 / a**2),
        ),
    ),
    Axiom(
        "gamma_values",
        "The Gamma function and its logarithmic derivatives at 1 and 1/2",
        [],
        [],
        And(
            Eq(gamma(1), 1),
            Eq(gamma(half), sqrt(pi)),
            Eq(polygamma(0, half), polygamma(0, 1) - 2 * log(2)),
            Eq(polygamma(1, 1), pi**2 / 6),
            Eq(polygamma(1, half), pi**2 / 2),
        ),
    ),
    Axiom("erf_odd", "The error function is odd", [a], [], Eq(erf(-a), -erf(a))),
)
