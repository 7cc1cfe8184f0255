"""Independent coordinates, and the Gaussian integral in n dimensions."""

from symbolic.kernel.axioms.form import Axiom
from symbolic.terms import ops
from symbolic.terms.build import Ind, Measure, integers, lebesgue, outcome
from symbolic.terms.logic import And, Eq, ForAll, Index, Product, Sum, between
from symbolic.terms.sorts import INT, REAL, function, law, measure
from symbolic.terms.tree import Var
from symbolic.terms.vectors import (
    Independent,
    NormalVector,
    S,
    coordinate,
    det,
    gaussian_density,
    inverse,
    mean,
    n,
    positive_definite,
    product_base,
)

a, b = integers("a b")
i, x = Index("i", 1, n), outcome(REAL)
laws, densities = Var("P", function(INT, law(REAL))), Var("p", function(INT, REAL, REAL))
base = Var("lambda", measure(REAL))
joint, gaussian = Independent(n, i, Measure(laws(i))), NormalVector(n, mean, S)
pair, moment = coordinate(a) * coordinate(b), S(a, b) + mean(a) * mean(b)

AXIOMS = (
    Axiom(
        "product_marginal",
        "Each coordinate of a product has its own law",
        [n, laws, a],
        [between(1, a, n)],
        ops.EQ(joint.law_of(coordinate(a)).term, laws(a)),
    ),
    Axiom(
        "product_density",
        "The density of independent coordinates is the product of their densities",
        [n, laws, densities, base],
        [n >= 0, ForAll(i, Measure(laws(i)).has_density(densities(i, x), Measure(base)))],
        joint.has_density(Product(i, densities(i, coordinate(i))), product_base(n, Measure(base))),
    ),
    Axiom(
        "matrix_inverse",
        "A positive definite matrix has an inverse",
        [n, S, a, b],
        [positive_definite(n, S), between(1, a, n), between(1, b, n)],
        Eq(Sum(i, inverse(n, S, a, i) * S(i, b)), Ind(Eq(a, b))),
    ),
    Axiom(
        "gaussian_vector_integral",
        "The Gaussian integral in n dimensions, with its first two moments",
        [n, mean, S],
        [n >= 0, positive_definite(n, S)],
        And(
            det(n, S) > 0,
            gaussian.has_density(gaussian_density(n, mean, S), product_base(n, lebesgue)),
            ForAll((a, 1, n), And(gaussian.integrable(coordinate(a)), Eq(gaussian.E(coordinate(a)), mean(a)))),
            ForAll((a, 1, n), ForAll((b, 1, n), And(gaussian.integrable(pair), Eq(gaussian.E(pair), moment)))),
        ),
    ),
)
