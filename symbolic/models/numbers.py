"""Exact arithmetic on rationals and irrationals.

An irrational carries an Arb ball, which settles nearly every comparison. Where it does not, the recipe is
computed again with more bits, and `normal_form` looks for an exact zero.

>>> from symbolic.models.numbers import exp, log, sqrt
>>> sign(power(sqrt(2), 2) - 2), sign(log(6) - log(2) - log(3)), sign(exp(fmpq(1, 10**40)) - 1)
(0, 0, 1)
"""

from collections.abc import Iterable

from flint import arb, ctx, fmpq

from symbolic.models.failures import CannotTell, TooClose
from symbolic.models.irrationals import METER, Irrational, Number, is_nought, refined
from symbolic.models.normal_form import vanishes

_LONGEST_RATIONAL = 3000  # in bits; a longer one is kept as a recipe
_MORE_BITS, _MOST_BITS = 400, 2500
HALF = fmpq(1, 2)


def _sign_of_ball(enclosure: arb) -> int | None:
    return 1 if enclosure > 0 else -1 if enclosure < 0 else 0 if enclosure.is_zero() else None


def sign(x: Number) -> int:
    """-1, 0 or 1, for certain."""
    if type(x) is not Irrational:
        return 1 if x > 0 else -1 if x < 0 else 0
    found = _sign_of_ball(x.ball)
    if found is None:
        found = _sign_of_ball(refined(x, _MORE_BITS))
    if found is None:
        found = 0 if x.ball.is_finite() and vanishes(x) else _sign_of_ball(refined(x, _MOST_BITS))
    if found is None:
        raise TooClose if x.ball.is_finite() else CannotTell
    return found


def total(terms: Iterable[Number]) -> Number:
    exact: Number = 0
    rest: list[Number] = []
    for term in terms:
        if type(term) is Irrational:
            rest.append(term)
            continue
        exact += term
        if type(exact) is fmpq and exact.height_bits() > _LONGEST_RATIONAL:
            rest.append(exact)
            exact = 0
    return exact + (rest[0] if len(rest) == 1 else Irrational("add", *rest)) if rest else exact


def divide(x: Number, y: Number) -> Number:
    """For y other than 0."""
    if type(y) is Irrational:
        return 0 if is_nought(x) else 1 if x is y else Irrational("div", x, y)
    if type(x) is Irrational:
        return x if y == 1 else Irrational("div", x, y)
    return fmpq(x, y) if type(x) is int and type(y) is int else x / y


def floor(x: Number) -> int:
    if type(x) is not Irrational:
        return int(x.numerator // x.denominator)
    if not abs(x.ball) < 2**1000:
        raise CannotTell
    enclosure = x.ball if x.ball.rad() < HALF / 2 else refined(x, _MOST_BITS)
    if not enclosure.rad() < HALF / 2:
        raise CannotTell
    with ctx.workprec(_MOST_BITS):  # not as a rational, since the middle may be as small as exp(-10**30)
        nearest = int((enclosure.mid() + HALF).mid().floor().fmpz())
    return nearest if sign(x - nearest) >= 0 else nearest - 1


def as_whole(x: Number) -> int | None:
    """The integer that a number is, if it is one."""
    if type(x) is not Irrational:
        return int(x.numerator) if x.denominator == 1 else None
    if not x.ball.contains_integer():
        return None
    below = floor(x)
    return None if sign(x - below) else below


def whole_power(x: Number, n: int) -> Number:
    """For x other than 0, or n >= 0."""
    if n in (0, 1):
        return x if n else 1
    if type(x) is Irrational:
        return Irrational("whole_power", x, n) if n > 0 else divide(1, whole_power(x, -n))
    if x in (0, 1, -1):
        return x if n % 2 else x * x
    if fmpq(x).height_bits() * abs(n) > _LONGEST_RATIONAL:
        return Irrational("whole_power", x, n)
    METER.work += 1
    return x**n if n > 0 else fmpq(x) ** n


def power(x: Number, y: Number) -> Number:
    """For x > 0, or a whole y."""
    if type(y) is not Irrational:
        if y.denominator == 1:
            return whole_power(x, int(y.numerator))
        if type(x) is not Irrational and y.denominator < 64:
            exact, degree = fmpq(x), int(y.denominator)
            root = fmpq(exact.p.root(degree), exact.q.root(degree))
            if root**degree == exact:
                return whole_power(root, int(y.numerator))
    return 1 if is_nought(x - 1) else Irrational("power", x, y)


def sqrt(x: Number) -> Number:
    """For x > 0."""
    return power(x, HALF)


def exp(x: Number) -> Number:
    if type(x) is Irrational and x.rule == "log":
        return x.parts[0]
    return 1 if is_nought(x) else Irrational("exp", x)


def log(x: Number) -> Number:
    """For x > 0."""
    if type(x) is Irrational:
        return x.parts[0] if x.rule == "exp" else Irrational("log", x)
    return 0 if x == 1 else Irrational("log", x)


def pi() -> Number:
    return Irrational("pi")


def gamma(x: Number) -> Number:
    """Away from its poles. A rational is first brought into (0, 1], so that the recurrence holds exactly."""
    if type(x) is Irrational or not -50 < x < 300:
        return Irrational("gamma", x)
    factor: Number = 1
    while x > 1:
        x -= 1
        factor *= x
    while x < 0:
        factor = divide(factor, x)
        x += 1
    return factor if x == 1 else factor * (sqrt(pi()) if x == HALF else Irrational("gamma", x))


def odd_function(rule: str, x: Number) -> Number:
    side = sign(x)
    return side and side * Irrational(rule, side * x)
