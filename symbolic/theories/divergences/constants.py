"""The divergences and distances between two laws."""

from symbolic.terms import ops
from symbolic.terms.build import Measure
from symbolic.terms.defining import define
from symbolic.terms.definitions import ABS
from symbolic.terms.errors import SortError
from symbolic.terms.logic import And, Not, is_app
from symbolic.terms.sorts import OUTCOME, law
from symbolic.terms.tree import Notation, Term, Var, bind

P, Q, w = Var("P", law(OUTCOME)), Var("Q", law(OUTCOME)), Var("w", OUTCOME)

# "KL(P, Q) < oo" is a property of the pair, and "KL(P, Q) == oo" is its negation. Infinity is never a value.
_log_ratio = bind(w, ops.LOG(ops.LIKELIHOOD_RATIO(P, Q, w)))
_PLAIN, _LATEX = "KL(#0, #1)", r"D\left(#0 \,\|\, #1\right)"
FINITE_KL = define(
    "finite_kl",
    [P, Q],
    And(ops.ABSOLUTELY_CONTINUOUS(P, Q), ops.INTEGRABLE(P, _log_ratio)),
    And(),
    Notation(_PLAIN + " < oo", _LATEX + r" < \infty", denied=Notation(_PLAIN + " == oo", _LATEX + r" = \infty")),
)
DIVERGENCE = define("KL", [P, Q], ops.INTEGRAL(P, _log_ratio), FINITE_KL(P, Q), Notation(_PLAIN, _LATEX))

# Any two laws have densities against their mixture. The library proves that TV is the supremum over events.
_mixed = ops.MIXTURE(P, Q)
_first, _second = ops.LIKELIHOOD_RATIO(P, _mixed, w), ops.LIKELIHOOD_RATIO(Q, _mixed, w)
TOTAL_VARIATION = define(
    "TV",
    [P, Q],
    ops.INTEGRAL(_mixed, bind(w, ABS(_first - _second) / 2)),
    And(),
    Notation("TV(#0, #1)", r"\mathrm{TV}\left(#0, #1\right)"),
)
HELLINGER_SQUARED = define(
    "H2",
    [P, Q],
    ops.INTEGRAL(_mixed, bind(w, (ops.SQRT(_first) - ops.SQRT(_second)) ** 2)),
    And(),
    Notation("H2(#0, #1)", r"H^2\left(#0, #1\right)"),
)
CHI_SQUARED = define(
    "chi2",
    [P, Q],
    ops.INTEGRAL(Q, bind(w, (ops.LIKELIHOOD_RATIO(P, Q, w) - 1) ** 2)),
    notation=Notation("chi2(#0, #1)", r"\chi^2\left(#0 \,\|\, #1\right)"),
)


def KL(first: Measure, second: Measure) -> Term:
    return DIVERGENCE(first.term, second.term)


def TV(first: Measure, second: Measure) -> Term:
    """Total variation: the supremum over events."""
    return TOTAL_VARIATION(first.term, second.term)


def hellinger_squared(first: Measure, second: Measure) -> Term:
    """The integral of (sqrt(p) - sqrt(q))**2, with no factor 1/2."""
    return HELLINGER_SQUARED(first.term, second.term)


def chi_squared(first: Measure, second: Measure) -> Term:
    return CHI_SQUARED(first.term, second.term)


def finite(divergence: Term) -> Term:
    """KL(P, Q) < oo."""
    if not is_app(divergence, DIVERGENCE):
        raise SortError(f"only a KL divergence can be finite or infinite, not {divergence}; see `integrable`")
    return FINITE_KL(*divergence.args)


def infinite(divergence: Term) -> Term:
    """KL(P, Q) == oo."""
    return Not(finite(divergence))
