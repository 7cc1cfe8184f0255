"""The exponential, the logarithm, powers and the mean value theorem."""

from symbolic.kernel.axioms.form import Axiom
from symbolic.terms import ops
from symbolic.terms.build import exp, integers, log, reals
from symbolic.terms.logic import And, Eq, Exists, ForAll, Implies, Ne, Or
from symbolic.terms.sorts import REAL, function
from symbolic.terms.tree import Num, Var

x, y, a, b = reals("x y a b")
(n,) = integers("n")
f, slope = Var("f", function(REAL, REAL)), Var("f'", function(REAL, REAL))
inside = And(a < x, x < b)

AXIOMS = (
    Axiom("exp_add", "The exponential turns sums into products", [x, y], [], Eq(exp(x + y), exp(x) * exp(y))),
    Axiom("exp_positive", "The exponential is positive", [x], [], exp(x) > 0),
    Axiom("exp_tangent", "The exponential lies strictly above its tangent at 0", [x], [Ne(x, 0)], exp(x) > 1 + x),
    Axiom("exp_zero", "The exponential of 0 is 1", [], [], Eq(exp(0), 1)),
    Axiom("exp_increasing", "The exponential is strictly increasing", [x, y], [x < y], exp(x) < exp(y)),
    Axiom("exp_log", "The exponential undoes the logarithm", [x], [x > 0], Eq(exp(log(x)), x)),
    Axiom("log_exp", "The logarithm undoes the exponential", [x], [], Eq(log(exp(x)), x)),
    Axiom("log_mul", "The logarithm turns products into sums", [x, y], [x > 0, y > 0], Eq(log(x * y), log(x) + log(y))),
    Axiom("power_positive", "A power of a positive base", [x, y], [x > 0], Eq(x**y, exp(y * log(x)))),
    Axiom("power_of_zero", "A positive power of 0 is 0", [y], [y > 0], Eq(Num(0) ** y, 0)),
    Axiom("power_successor", "Whole powers multiply up", [x, n], [Or(n >= 0, Ne(x, 0))], Eq(x ** (n + 1), x * x**n)),
    Axiom("erf_bounded", "The error function lies between -1 and 1", [x], [], And(ops.ERF(x) > -1, ops.ERF(x) < 1)),
    Axiom(
        "mean_value",
        "The mean value theorem",
        [f, slope, a, b],
        [a < b, ops.CONTINUOUS_ON(f, a, b), ForAll(x, Implies(inside, ops.HAS_DERIVATIVE(f, x, slope(x))))],
        Exists(x, And(inside, Eq(f(b) - f(a), slope(x) * (b - a)))),
    ),
)
