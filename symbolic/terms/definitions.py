"""The defined constants that the kernel or the builder speaks of; a theory defines its own.

Each is worth what its body is worth, and adds nothing to what must be trusted."""

from symbolic.terms import ops
from symbolic.terms.defining import define
from symbolic.terms.logic import And, Eq, ForAll, If, Implies, Ne, Not, Or, Product, between
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, function, law
from symbolic.terms.tree import Notation, Num, Term, Var, bind

x, y, a, b, p, q = (Var(name) for name in "xyabpq")
i, low, high = (Var(name, INT) for name in ("i", "low", "high"))
exp, log = ops.EXP, ops.LOG

holds = Var("holds", PROP)
INDICATOR = define("Ind", [holds], If(holds, 1, 0))
ABS = define("abs", [x], If(x >= 0, x, -x), domain=And())
MIN = define("min", [x, y], If(x <= y, x, y), domain=And())
MAX = define("max", [x, y], If(x >= y, x, y), domain=And())
CEIL = define("ceil", [x], -ops.FLOOR(-x))
EULER_NUMBER = define("e", [], exp(1))
SINH = define("sinh", [x], (exp(x) - exp(-x)) / 2)
COSH = define("cosh", [x], (exp(x) + exp(-x)) / 2)
TANH = define("tanh", [x], (exp(x) - exp(-x)) / (exp(x) + exp(-x)), domain=And())
IS_INTEGER = define("integer", [x], Eq(ops.FLOOR(x), x))
FACTORIAL = define("factorial", [x], ops.GAMMA(x + 1), domain=x >= 0)


def _is_negative_integer(number: Term) -> Term:
    return And(number < 0, IS_INTEGER(number))


# Outside 0 <= y <= x it is the usual extension: for a whole y it is 0 if y < 0, and else a polynomial in x.
_by_gamma = ops.GAMMA(x + 1) / (ops.GAMMA(y + 1) * ops.GAMMA(x - y + 1))
_of_negative = Num(-1) ** ops.FLOOR(y) * ops.GAMMA(y - x) / (ops.GAMMA(y + 1) * ops.GAMMA(-x))
_extended = If(_is_negative_integer(x), _of_negative, If(_is_negative_integer(x - y), 0, _by_gamma))
BINOMIAL = define(
    "binomial",
    [x, y],
    If(
        between(0, y, x),
        FACTORIAL(x) / (FACTORIAL(y) * FACTORIAL(x - y)),
        If(_is_negative_integer(y), 0, _extended),
    ),
    domain=Or(x >= 0, Not(IS_INTEGER(x)), IS_INTEGER(y)),
)

# The real root of degree y. A negative number has one if y is odd.
ROOT = define(
    "root",
    [x, y],
    If(x >= 0, x ** (1 / y), -((-x) ** (1 / y))),
    domain=And(Ne(y, 0), Or(x >= 0, IS_INTEGER((y - 1) / 2)), Or(y > 0, Ne(x, 0))),
)

# At p = 0 and p = 1 a zero multiplies an unknown logarithm, which is the convention 0 log 0 = 0 log(0/0) = 0.
BINARY_KL = define(
    "kl",
    [p, q],
    p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)),
    domain=And(between(0, p, 1), between(0, q, 1), Or(q > 0, Eq(p, 0)), Or(q < 1, Eq(p, 1))),
)

terms = Var("f", function(INT, REAL))
ARGMIN = define("argmin", [low, high, terms], ops.ARGMAX(low, high, bind(i, -terms(i))))
MAXIMUM = define("Max", [low, high, terms], terms(ops.ARGMAX(low, high, terms)))
MINIMUM = define("Min", [low, high, terms], terms(ARGMIN(low, high, terms)))
SERIES = define("Series", [low, terms], ops.INTEGRAL(ops.COUNTING(), bind(x, If(x >= low, terms(ops.FLOOR(x)), 0))))

f, lebesgue = Var("f", function(REAL, REAL)), ops.LEBESGUE()
INTEGRAL_ABOVE = define("integral_above", [a, f], ops.INTEGRAL(lebesgue, bind(x, If(a < x, f(x), 0))))
INTEGRAL_BELOW = define("integral_below", [b, f], ops.INTEGRAL(lebesgue, bind(x, If(x < b, f(x), 0))))
INTEGRAL_BETWEEN = define(
    "integral_between",
    [a, b, f],
    If(
        a <= b,
        ops.INTEGRAL(lebesgue, bind(x, If(And(a < x, x < b), f(x), 0))),
        -ops.INTEGRAL(lebesgue, bind(x, If(And(b < x, x < a), f(x), 0))),
    ),
)

P, w = Var("P", law(OUTCOME)), Var("w", OUTCOME)
event, X = Var("A", function(OUTCOME, PROP)), Var("X", function(OUTCOME, REAL))
PROBABILITY = define("Prob", [P, event], ops.INTEGRAL(P, bind(w, INDICATOR(event(w)))))
EXPECTATION_GIVEN = define(
    "expectation_given", [P, X, event], ops.INTEGRAL(P, bind(w, If(event(w), X(w), Num(0)))) / PROBABILITY(P, event)
)
VARIANCE = define("Var", [P, X], ops.INTEGRAL(P, bind(w, (X(w) - ops.INTEGRAL(P, X)) ** 2)))

# Sub-Gaussian with scale s: the centred exponential moments are at most those of a Gaussian of variance s^2.
rate, scale = Var("lambda"), Var("s")
moment = bind(w, exp(rate * (X(w) - ops.INTEGRAL(P, X))))
light = And(ops.INTEGRABLE(P, moment), ops.INTEGRAL(P, moment) <= exp(rate**2 * scale**2 / 2))
SUBGAUSSIAN = define(
    "subgaussian",
    [P, X, scale],
    And(ops.INTEGRABLE(P, X), ForAll(rate, light)),
    And(),
    Notation("#1 is #2-subgaussian under #0", r"#1 \text{ is } #2\text{-sub-Gaussian under } #0"),
)

# Independence: a product of integrable functions, one of each variable, is integrable and its mean factorises.
Y, g = Var("Y", function(OUTCOME, REAL)), Var("g", function(REAL, REAL))
one, other, both = bind(w, f(X(w))), bind(w, g(Y(w))), bind(w, f(X(w)) * g(Y(w)))
factorises = And(ops.INTEGRABLE(P, both), Eq(ops.INTEGRAL(P, both), ops.INTEGRAL(P, one) * ops.INTEGRAL(P, other)))
INDEPENDENT = define(
    "independent",
    [P, X, Y],
    ForAll([f, g], Implies(ops.INTEGRABLE(P, one), ops.INTEGRABLE(P, other), factorises)),
    And(),
    Notation("#1 and #2 are independent under #0", r"#1 \text{ and } #2 \text{ are independent under } #0"),
)
family, u, span = Var("X", function(INT, OUTCOME, REAL)), Var("u", function(INT, REAL, REAL)), (i, low, high)
each, every = bind(w, u(i, family(i, w))), bind(w, Product(span, u(i, family(i, w))))
factorises = And(ops.INTEGRABLE(P, every), Eq(ops.INTEGRAL(P, every), Product(span, ops.INTEGRAL(P, each))))
MUTUALLY_INDEPENDENT = define(
    "mutually_independent",
    [P, low, high, family],
    ForAll(u, Implies(ForAll(span, ops.INTEGRABLE(P, each)), factorises)),
    And(),
    Notation(
        "#3 is independent on #1..#2 under #0", r"#3 \text{ is independent on } \{#1, \dots, #2\} \text{ under } #0"
    ),
)
