"""Two facts about finite products, for the density of a history."""

from symbolic.script import Eq, ForAll, Product, Proof, Statement, Sum, induction, log, theorem


@theorem("Factors of a positive product")
def positive_factors(s: Proof) -> Statement:
    """If a product of nonnegative numbers is positive, so is each of them."""
    n, m = s.integers("n m")
    (f,), t = s.sequences("f"), s.index("t", 1, n)
    s.given(f(t) >= 0, Product(t, f(t)) > 0)
    with s.suppose(f(t) <= 0):
        s.have(ForAll((m, t, n), Eq(Product((t, 1, m), f(t)), 0)), by=induction(), why="a zero factor stays")
        s.have(Eq(Product(t, f(t)), 0))
    return s.have(ForAll(t, f(t) > 0))


@theorem("Logarithm of a ratio of products")
def log_ratio_of_products(s: Proof) -> Statement:
    """The logarithm of a ratio of products of positive numbers is a sum."""
    (n,) = s.integers("n")
    (f, g), t = s.sequences("f g"), s.index("t", 1, n)
    s.given(n >= 0, f(t) > 0, g(t) > 0)
    return s.have(Eq(log(Product(t, f(t)) / Product(t, g(t))), Sum(t, log(f(t) / g(t)))), by=induction())
