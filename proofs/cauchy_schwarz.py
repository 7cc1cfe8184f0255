"""The Cauchy-Schwarz inequality, for sums and for integrals against any measure, expectations among them."""

from collections.abc import Callable

from symbolic.script import (
    And,
    If,
    Integral,
    Proof,
    Statement,
    Sum,
    Term,
    bind,
    lebesgue,
    measure,
    probability,
    random_variable,
    theorem,
)

mu = measure("mu")


def _by_discriminant(s: Proof, total: Callable[[Term], Term], h: Term, u: Term, v: Term) -> Statement:
    a, b = s.reals("a b")
    H, U, V = total(h), total(u), total(v)
    form = s.have(a**2 * U - 2 * a * b * H + b**2 * V >= 0, why="so it is at each point")
    special = [form(a=H, b=U), form(a=V, b=H), form(a=1, b=H)]
    return s.have(H**2 <= U * V, by=special, why="the discriminant of a nonnegative quadratic form")


@theorem("Cauchy-Schwarz inequality for dominated sums")
def cauchy_schwarz_dominated(s: Proof) -> Statement:
    """If each h is at most the geometric mean of u and v in size, the same holds of their sums."""
    m, n = s.integers("m n")
    (h, u, v), i = s.sequences("h u v"), s.index("i", m, n)
    s.given(u(i) >= 0, v(i) >= 0, h(i) ** 2 <= u(i) * v(i))
    return _by_discriminant(s, lambda term: Sum(i, term), h(i), u(i), v(i))


@theorem("Cauchy-Schwarz inequality for dominated integrals")
def cauchy_schwarz_dominated_integral(s: Proof) -> Statement:
    """If h is at most the geometric mean of u and v in size, the same holds of their integrals."""
    h, u, v = map(random_variable, "huv")
    s.given(mu.integrable(u), mu.integrable(v), mu.almost_surely(And(u >= 0, v >= 0, h**2 <= u * v)))
    s.have(mu.integrable(h), why="it is at most u + v in size")
    return _by_discriminant(s, mu.E, h, u, v)


@theorem("Cauchy-Schwarz inequality against a constant")
def cauchy_schwarz_count(s: Proof) -> Statement:
    """The square of a sum is at most the number of terms times the sum of any bounds on their squares."""
    m, n = s.integers("m n")
    (h, u), i = s.sequences("h u"), s.index("i", m, n)
    s.given(h(i) ** 2 <= u(i))
    return s.have(
        Sum(i, h(i)) ** 2 <= (n - m + 1) * Sum(i, u(i)), by=cauchy_schwarz_dominated(h=h, u=u, v=bind(i, 1), m=m, n=n)
    )


@theorem("The second moment bounds the first")
def second_moment(s: Proof) -> Statement:
    """The square of a mean is at most the mean of any bound on the square."""
    P, X, Y = probability("P"), random_variable("X"), random_variable("Y")
    s.given(P.integrable(Y), P.almost_surely(X**2 <= Y))
    return s.have(P.E(X) ** 2 <= P.E(Y), by=cauchy_schwarz_dominated_integral(mu=P, h=X, u=Y, v=1))


@theorem("Cauchy-Schwarz inequality for integrals")
def cauchy_schwarz_integral(s: Proof) -> Statement:
    """The integral of a product of square-integrable functions is at most the product of their norms."""
    f, g = random_variable("f"), random_variable("g")
    s.given(mu.integrable(f**2), mu.integrable(g**2))
    claim = mu.E(f * g) ** 2 <= mu.E(f**2) * mu.E(g**2)
    return s.have(claim, by=cauchy_schwarz_dominated_integral(mu=mu, h=f * g, u=f**2, v=g**2))


@theorem("Cauchy-Schwarz inequality on an interval")
def cauchy_schwarz_interval(s: Proof) -> Statement:
    """Between two points, the integral of a product is at most the product of the norms."""
    (a, b), (f, g), x = s.reals("a b"), s.functions("f g"), lebesgue.outcome
    bodies = f(x) * g(x), f(x) ** 2, g(x) ** 2
    h, u, v = (If(And(a < x, x < b), body, 0) for body in bodies)
    s.given(a <= b, lebesgue.integrable(u), lebesgue.integrable(v))
    whole = cauchy_schwarz_dominated_integral(mu=lebesgue, h=h, u=u, v=v)
    s.have(lebesgue.E(h) ** 2 <= lebesgue.E(u) * lebesgue.E(v), by=whole)
    H, U, V = (Integral((x, a, b), body) for body in bodies)
    return s.have(H**2 <= U * V, why="definition")


@theorem(
    "Cauchy-Schwarz inequality",
    forms=[
        cauchy_schwarz_interval,
        cauchy_schwarz_integral,
        cauchy_schwarz_dominated,
        cauchy_schwarz_dominated_integral,
        cauchy_schwarz_count,
        second_moment,
    ],
)
def cauchy_schwarz(s: Proof) -> Statement:
    """An inner product is at most the product of the lengths."""
    m, n = s.integers("m n")
    (f, g), i = s.sequences("f g"), s.index("i", m, n)
    terms = {"h": bind(i, f(i) * g(i)), "u": bind(i, f(i) ** 2), "v": bind(i, g(i) ** 2)}
    return s.have(
        Sum(i, f(i) * g(i)) ** 2 <= Sum(i, f(i) ** 2) * Sum(i, g(i) ** 2), by=cauchy_schwarz_dominated(**terms)
    )
