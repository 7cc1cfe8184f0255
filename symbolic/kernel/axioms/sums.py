"""Induction, and sums, products and maxima over ranges of integers. A reversed range is empty."""

from symbolic.kernel.axioms.form import Axiom
from symbolic.terms import ops
from symbolic.terms.build import Ind, integers
from symbolic.terms.logic import And, Eq, ForAll, If, Implies, Index, Product, Sum, between
from symbolic.terms.sorts import INT, PROP, REAL, function
from symbolic.terms.tree import Var

a, b, m, n = integers("a b m n")
i, j = Index("i", a, b), Index("j", m, n)
c = Var("c")
f, g = (Var(name, function(INT, REAL)) for name in "fg")
h, claim = Var("h", function(INT, INT, REAL)), Var("claim", function(INT, PROP))
best = ops.ARGMAX(a, b, f)

AXIOMS = (
    Axiom(
        "induction",
        "Induction upwards from a base",
        [claim, a],
        [claim(a), ForAll(n, Implies(n >= a, claim(n), claim(n + 1)))],
        ForAll(n, Implies(n >= a, claim(n))),
    ),
    Axiom("sum_empty", "An empty sum is 0", [a, b, f], [b < a], Eq(Sum(i, f(i)), 0)),
    Axiom(
        "sum_last", "Split off the last term", [a, b, f], [a <= b], Eq(Sum(i, f(i)), Sum((i, a, b - 1), f(i)) + f(b))
    ),
    Axiom(
        "sum_split",
        "Split the range of a sum",
        [a, b, f, m],
        [a - 1 <= m, m <= b],
        Eq(Sum(i, f(i)), Sum((i, a, m), f(i)) + Sum((i, m + 1, b), f(i))),
    ),
    Axiom(
        "sum_shift", "Shift the index of a sum", [a, b, f, m], [], Eq(Sum(i, f(i)), Sum((i, a + m, b + m), f(i - m)))
    ),
    Axiom(
        "sum_linear",
        "Sums are linear",
        [a, b, c, f, g],
        [],
        Eq(Sum(i, c * f(i) + g(i)), c * Sum(i, f(i)) + Sum(i, g(i))),
    ),
    Axiom("sum_constant", "A sum of equal terms", [a, b, c], [], Eq(Sum(i, c), If(a <= b + 1, (b - a + 1) * c, 0))),
    Axiom(
        "sum_congruent",
        "Equal terms have equal sums",
        [a, b, f, g],
        [ForAll(i, Eq(f(i), g(i)))],
        Eq(Sum(i, f(i)), Sum(i, g(i))),
    ),
    Axiom(
        "sum_nonnegative",
        "A sum of nonnegative terms is nonnegative, and at least each term",
        [a, b, f],
        [ForAll(i, f(i) >= 0)],
        And(Sum(i, f(i)) >= 0, ForAll(i, f(i) <= Sum(i, f(i)))),
    ),
    Axiom(
        "sum_swap",
        "Finite sums commute",
        [a, b, m, n, h],
        [],
        Eq(Sum(i, Sum(j, h(i, j))), Sum(j, Sum(i, h(i, j)))),
    ),
    Axiom(
        "sum_point",
        "An indicator picks one term",
        [a, b, f, m],
        [],
        Eq(Sum(i, Ind(Eq(i, m)) * f(i)), Ind(between(a, m, b)) * f(m)),
    ),
    Axiom("product_empty", "An empty product is 1", [a, b, f], [b < a], Eq(Product(i, f(i)), 1)),
    Axiom(
        "product_last",
        "Split off the last factor",
        [a, b, f],
        [a <= b],
        Eq(Product(i, f(i)), Product((i, a, b - 1), f(i)) * f(b)),
    ),
    Axiom(
        "product_congruent",
        "Equal factors have equal products",
        [a, b, f, g],
        [ForAll(i, Eq(f(i), g(i)))],
        Eq(Product(i, f(i)), Product(i, g(i))),
    ),
    Axiom(
        "maximum_attained",
        "Finitely many numbers have a largest",
        [a, b, f],
        [a <= b],
        And(between(a, best, b), ForAll(i, f(i) <= f(best))),
    ),
)
