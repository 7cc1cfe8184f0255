"""The primitive constants, with what each means. `definitions` has those that stand for other terms.

Every function is total in the logic: outside its domain it has some unknown value. `kernel.definedness` gives
the domains.
"""

from symbolic.terms.sorts import ANY, HISTORY, INT, OUTCOME, POLICY, PROP, REAL, VECTOR, function, law, measure
from symbolic.terms.tree import ADD, DIV, EQ, GE, GT, ITE, LE, LT, MUL, NE, NEG, POW, PRODUCT, SUB, SUM, constant

__all__ = ["ADD", "DIV", "EQ", "GE", "GT", "ITE", "LE", "LT", "MUL", "NE", "NEG", "POW", "PRODUCT", "SUB", "SUM"]

# Logic. EQ between propositions is "if and only if".
TRUE, FALSE = (constant(name, (), PROP) for name in ("true", "false"))
NOT = constant("not", (PROP,), PROP)
AND, OR, IMPLIES = (constant(name, (PROP, PROP), PROP) for name in ("and", "or", "implies"))
FORALL, EXISTS = (constant(name, (function(ANY, PROP),), PROP) for name in ("forall", "exists"))
RELATIONS = (EQ, NE, LT, LE, GT, GE)
LESSSIM = constant("lesssim", (REAL, REAL), PROP)  # no axiom speaks of it: see `script.constants`

# Real functions. POW(x, y) has a value if x > 0, if x = 0 and y >= 0, and if x < 0 and y is a whole number.
PI = constant("pi", (), REAL)
EXP, LOG, SQRT, GAMMA, ERF, ATAN = (
    constant(name, (REAL,), REAL) for name in ("exp", "log", "sqrt", "gamma", "erf", "atan")
)
POLYGAMMA = constant("polygamma", (INT, REAL), REAL)  # derivative n + 1 of log(gamma(x))
FLOOR = constant("floor", (REAL,), INT)
ARGMAX = constant("argmax", (INT, INT, function(INT, REAL)), INT)  # one index of a largest value in lo..hi

# Calculus
HAS_DERIVATIVE = constant("has_derivative", (function(REAL, REAL), REAL, REAL), PROP)  # (f, x, f'(x))
CONTINUOUS_ON = constant("continuous_on", (function(REAL, REAL), REAL, REAL), PROP)  # f restricted to [a, b]

# Measures. INTEGRAL against a law is an expectation. Where it diverges, its unknown value is the same for
# integrands that agree almost everywhere.
_MEASURE, _LAW, _VARIABLE = measure(OUTCOME), law(OUTCOME), function(OUTCOME, REAL)
INTEGRAL = constant("integral", (_MEASURE, _VARIABLE), REAL)
INTEGRABLE = constant("integrable", (_MEASURE, _VARIABLE), PROP)
ALMOST_EVERYWHERE = constant("almost_everywhere", (_MEASURE, function(OUTCOME, PROP)), PROP)
LEBESGUE = constant("lebesgue", (), measure(REAL))
COUNTING = constant("counting", (), measure(REAL))  # mass 1 at each whole number
HAS_DENSITY = constant("has_density", (_LAW, _VARIABLE, _MEASURE), PROP)  # (P, p, base); p >= 0 everywhere
WITH_DENSITY = constant("with_density", (_MEASURE, _VARIABLE), _LAW)
ABSOLUTELY_CONTINUOUS = constant("absolutely_continuous", (_LAW, _LAW), PROP)
LIKELIHOOD_RATIO = constant("likelihood_ratio", (_LAW, _LAW, OUTCOME), REAL)  # one version of dP/dQ
MIXTURE = constant("mixture", (_LAW, _LAW), _LAW)  # (P + Q)/2
DISTRIBUTION = constant("distribution", (_LAW, _VARIABLE), law(REAL))  # the law of X under P
CONDITIONAL = constant("conditional", (_LAW, _VARIABLE, _VARIABLE, REAL), REAL)  # one version of E_P[X | Y = y]

# Vectors. The first argument is the dimension n: coordinates 1..n are drawn, and the rest are 0.
_MATRIX = function(INT, INT, REAL)
COORDINATE = constant("coordinate", (VECTOR, INT), REAL)
PRODUCT_LAW = constant("product_law", (INT, function(INT, law(REAL))), law(VECTOR))  # (n, the law of each coordinate)
PRODUCT_BASE = constant("product_base", (INT, measure(REAL)), measure(VECTOR))  # base^n
NORMAL_VECTOR = constant("NormalVector", (INT, function(INT, REAL), _MATRIX), law(VECTOR))  # (n, means, covariance)
DETERMINANT = constant("det", (INT, _MATRIX), REAL)
INVERSE = constant("inverse", (INT, _MATRIX, INT, INT), REAL)  # (n, S, i, j): one entry of the inverse of S

# Bandits. The first argument is the number of arms K. A policy gives, for every K >= 1, each round and the
# rounds before it, a distribution on 1..K.
ACTION = constant("action", (INT, INT, HISTORY), INT)  # (K, t, w): A_t, in 1..K at every history
REWARD = constant("reward", (INT, HISTORY), REAL)  # (t, w): X_t
BEFORE = constant("before", (INT, HISTORY), HISTORY)  # (t, w): w with round t and all later ones blanked
CHOICE = constant("choice", (INT, POLICY, INT, INT, HISTORY), REAL)  # (K, policy, t, a, w): the chance of arm a
HISTORY_LAW = constant("history_law", (INT, INT, POLICY, function(INT, law(REAL))), law(HISTORY))  # (K, T, ., arms)
HISTORY_BASE = constant("history_base", (INT, INT, measure(REAL)), measure(HISTORY))  # (counting x base)^T
