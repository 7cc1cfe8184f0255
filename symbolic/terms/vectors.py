"""Laws of random vectors: independent coordinates, and Gaussians of any covariance.

A vector has a coordinate for every integer. A law in n dimensions draws coordinates 1..n and leaves the rest 0. A
matrix is a function of two indices.
"""

from symbolic.terms import ops, sorts
from symbolic.terms.build import Measure, exp, integers, outcome, pi, probability, sqrt
from symbolic.terms.defining import define
from symbolic.terms.logic import And, Eq, Exists, ForAll, Implies, Index, Ne, Sum
from symbolic.terms.sorts import INT, REAL, VECTOR, function
from symbolic.terms.tree import Term, TermLike, Var, bind, fresh

(n,) = integers("n")
i, j = Index("i", 1, n), Index("j", 1, n)
mean, v, S = Var("m", function(INT, REAL)), Var("v", function(INT, REAL)), Var("S", function(INT, INT, REAL))


def coordinate(index: TermLike) -> Term:
    """One coordinate of the vector drawn, as a random variable."""
    return ops.COORDINATE(outcome(VECTOR), index)


def Independent(dimension: TermLike, index: Var, law: Measure) -> Measure:
    """The law of independent coordinates, of which the one at the index has the law."""
    return Measure(ops.PRODUCT_LAW(dimension, bind(index, law.term)))


def law(name: str) -> Measure:
    """An arbitrary law of a vector."""
    return probability(name, VECTOR)


def laws(name: str, index: TermLike) -> Measure:
    """One of a sequence of laws on the real line."""
    return Measure(Var(name, function(INT, sorts.law(REAL)))(index))


def densities(name: str) -> Var:
    """A sequence of functions on the real line."""
    return Var(name, function(INT, REAL, REAL))


def product_base(dimension: TermLike, base: Measure) -> Measure:
    return Measure(ops.PRODUCT_BASE(dimension, base.term))


def matrix(name: str) -> Var:
    return Var(name, function(INT, INT, REAL))


det, inverse = ops.DETERMINANT, ops.INVERSE
positive_definite = define(
    "positive_definite",
    [n, S],
    And(
        ForAll([i, j], Eq(S(i, j), S(j, i))),
        ForAll(v, Implies(Exists(i, Ne(v(i), 0)), Sum(i, Sum(j, S(i, j) * v(i) * v(j))) > 0)),
    ),
    domain=And(),
)


def gaussian_density(dimension: Term, means: Term, covariance: Term) -> Term:
    row, column = (fresh(name, INT, dimension.free, means.free, covariance.free) for name in "ij")
    spread = (coordinate(row) - means(row)) * (coordinate(column) - means(column))
    form = Sum((row, 1, dimension), Sum((column, 1, dimension), inverse(dimension, covariance, row, column) * spread))
    return exp(-form / 2) / sqrt((2 * pi) ** dimension * det(dimension, covariance))


def NormalVector(dimension: TermLike, means: Term, covariance: Term) -> Measure:
    return Measure(ops.NORMAL_VECTOR(dimension, means, covariance))
