"""Both are definitions, so the kernel and the evaluator need not be told what they mean."""

from symbolic.terms import ops
from symbolic.terms.build import Measure, sqrt
from symbolic.terms.defining import define
from symbolic.terms.definitions import VARIANCE
from symbolic.terms.sorts import OUTCOME, REAL, function, law
from symbolic.terms.tree import Notation, Term, TermLike, Var, bind

P, w = Var("P", law(OUTCOME)), Var("w", OUTCOME)
X, Y = Var("X", function(OUTCOME, REAL)), Var("Y", function(OUTCOME, REAL))

COVARIANCE = define(
    "Cov",
    [P, X, Y],
    ops.INTEGRAL(P, bind(w, (X(w) - ops.INTEGRAL(P, X)) * (Y(w) - ops.INTEGRAL(P, Y)))),
    notation=Notation("Cov_#0(#1, #2)", r"\mathrm{Cov}_{#0}\left(#1, #2\right)"),
)
CORRELATION = define(
    "Corr",
    [P, X, Y],
    COVARIANCE(P, X, Y) / sqrt(VARIANCE(P, X) * VARIANCE(P, Y)),
    notation=Notation("Corr_#0(#1, #2)", r"\mathrm{Corr}_{#0}\left(#1, #2\right)"),
)


def covariance(law: Measure, first: TermLike, second: TermLike) -> Term:
    return COVARIANCE(law.term, law.bound(first), law.bound(second))


def correlation(law: Measure, first: TermLike, second: TermLike) -> Term:
    return CORRELATION(law.term, law.bound(first), law.bound(second))
