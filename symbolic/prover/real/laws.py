"""Small lemmas about signs, exponentials and powers. The kernel proves each from the axioms when it is first used."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import Law, consequence, linear, rewritten, then, use
from symbolic.terms import ops
from symbolic.terms.build import exp, integers, log, reals, sqrt
from symbolic.terms.logic import And, Eq, Implies, Ne, Or
from symbolic.terms.tree import Num, Op, Term

x, y = reals("x y")
(n,) = integers("n")


def _tangent_at(point: Term) -> list[Theorem]:
    return [use("exp_tangent", point), use("exp_zero"), use("exp_positive", point)]


def _side_of_one(a: Term, value: Term) -> Term:
    return And(Implies(a > 0, value > 1), Implies(a < 0, value < 1), Implies(Eq(a, 0), Eq(value, 1)))


EXP_SIGN = Law([x], And(exp(x) > 0, _side_of_one(x, exp(x))), lambda: [*_tangent_at(x), use("exp_increasing", x, 0)])
LOG_SIGN = Law([x], Implies(x > 0, _side_of_one(log(x), x)), lambda: [EXP_SIGN(log(x)), use("exp_log", x)])
POWER_POSITIVE = Law([x, y], Implies(x > 0, x**y > 0), lambda: [use("power_positive", x, y), EXP_SIGN(y * log(x))])
POWER_SIGN = Law(
    [x, y],
    And(
        Implies(x > 0, And(x**y > 0, _side_of_one(y * (x - 1), x**y))),
        Implies(Eq(x, 0), y > 0, Eq(x**y, 0)),
        Implies(Eq(y, 0), Eq(x**y, 1)),
    ),
    lambda: [
        use("power_positive", x, y),
        EXP_SIGN(y * log(x)),
        LOG_SIGN(x),
        kernel.discharge(Eq(x, 0), kernel.rewrite(x**y, kernel.assume(Eq(x, 0)))),
        kernel.discharge(Eq(y, 0), kernel.rewrite(x**y, kernel.assume(Eq(y, 0)))),
        use("power_of_zero", y),
    ],
)
EXP_HALVES = Law([x], Eq(exp(x), exp(x / 2) * exp(x / 2)), lambda: [use("exp_add", x / 2, x / 2)])
ROOT_AS_EXP = Law(
    [x],
    Implies(x > 0, Eq(sqrt(x), exp(log(x) / 2))),
    lambda: [EXP_HALVES(log(x)), use("exp_log", x), use("exp_positive", log(x) / 2)],
)
EXP_OPPOSITE = Law(
    [x],
    Eq(exp(x) * exp(-x), 1),
    lambda: [linear(Eq(exp(x + -x), 1), use("exp_zero")), use("exp_add", x, -x)],
)


@cache
def combination(op: Op, first: Op, second: Op | None, result: Op) -> Law:
    """The sign of a sum, product, quotient or root, from the signs of its one or two parts."""
    if second is None:
        return Law([x], Implies(first(x, 0), result(op(x), 0)))
    return Law([x, y], Implies(first(x, 0), second(y, 0), result(op(x, y), 0)))


@cache
def scaling(relation: Op) -> Law:
    return Law([x, y], Implies(y > 0, Eq(relation(x * y, 0), relation(x, 0))))


@cache
def difference(relation: Op) -> Law:
    """Each relation as one between a difference and 0, with < and <= turned round."""
    turned = {ops.LT: ops.GT, ops.LE: ops.GE}.get(relation)
    return Law([x, y], Eq(relation(x, y), relation(x - y, 0) if turned is None else turned(y - x, 0)))


@cache
def _exp_multiple(count: int) -> Theorem:
    unit = exp(x)
    if count in (0, 1):
        value = linear(Eq(exp(count * x), unit**count), use("exp_zero"))
    elif count < 0:
        inverse = consequence(Eq(exp(count * x), 1 / exp(-count * x)), *_opposites(count))
        value = then(inverse, lambda term: kernel.rewrite(term, exp_multiple(-count, x)))
    else:
        low, high = count // 2, count - count // 2
        value = kernel.transitive(exp_equal(count * x, low * x + high * x), use("exp_add", low * x, high * x))
        value = then(value, lambda term: kernel.rewrite(term, exp_multiple(low, x), exp_multiple(high, x)))
    nonzero = [use("exp_positive", x), kernel.modus_ponens(POWER_POSITIVE(unit, abs(count)), use("exp_positive", x))]
    return kernel.generalise(x, then(value, lambda term: kernel.identity(term, unit**count, nonzero)))


def _opposites(count: int) -> list[Theorem]:
    return [rewritten(EXP_OPPOSITE(count * x), kernel.identity(-(count * x), -count * x))]


def exp_multiple(count: int, term: Term) -> Theorem:
    """|- exp(count * term) = exp(term)**count"""
    return kernel.specialise(_exp_multiple(count), term)


def exp_equal(left: Term, other: Term, nonzero: Sequence[Theorem] = ()) -> Theorem:
    """|- exp(left) = exp(other), for two forms of one rational function."""
    return kernel.congruence(exp(left), [kernel.identity(left, other, nonzero)])


@cache
def root_power(exponent: Fraction) -> Law:
    """What makes x**(p/q) algebraic: its q-th power is x**p. For a positive exponent, x may be 0."""
    p, q, power = exponent.numerator, exponent.denominator, x ** Num(exponent)

    def support() -> list[Theorem]:
        positive = kernel.assume(x > 0)
        as_exp = kernel.modus_ponens(use("power_positive", x, exponent), positive)
        raised = kernel.transitive(
            kernel.rewrite(power**q, as_exp),
            kernel.symmetric(exp_multiple(q, exponent * log(x))),
            exp_equal(q * (exponent * log(x)), p * log(x)),
            exp_multiple(p, log(x)),
            kernel.rewrite(exp(log(x)) ** p, kernel.modus_ponens(use("exp_log", x), positive)),
        )
        vanishing = linear(Implies(Eq(x, 0), Num(exponent) > 0, Eq(power, 0)), POWER_SIGN(x, exponent))
        return [kernel.discharge(x > 0, raised), vanishing, POWER_POSITIVE(x, exponent)]

    return Law([x], Implies(x >= 0 if p > 0 else x > 0, And(power >= 0, Eq(power**q, x**p))), support)


POWER_STEP = Law(
    [x, n],
    Implies(Or(n >= 1, Ne(x, 0)), Eq(x**n, x * x ** (n - 1))),
    lambda: [use("power_successor", x, n - 1)],
)
