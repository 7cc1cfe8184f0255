"""What the prover knows of divergences."""

from typing import Any

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Goal, Rulebook
from symbolic.prover.derived import right
from symbolic.prover.moves import ByHead, Effort, Move, Table
from symbolic.terms import ops
from symbolic.terms.inspection import as_lambda
from symbolic.terms.logic import is_app
from symbolic.terms.tree import App, children
from symbolic.theories.divergences.constants import CHI_SQUARED, DIVERGENCE, FINITE_KL
from symbolic.theories.probability import densities
lazy from symbolic.theories.divergences.from_densities import conclusion  # it imports SymPy, which is slow


def _in_one_case(scope: Any, term: App) -> Theorem:
    return conclusion(scope, term)


def closed_form(context: Context, divergence: App) -> list[Theorem]:
    """Whether the divergence of two laws with formulas is finite, and its value.

    >>> uses(closed_form, Eq(KL(Normal(x, 1), Normal(y, 1)), (x - y) ** 2 / 2))
    True
    """
    return densities.closed_form(context, divergence, in_one_case=_in_one_case)


def _evaluated(context: Context, divergence: App) -> Theorem | None:
    return densities.value_among(context, divergence, closed_form(context, divergence))


def _as_a_divergence(_: Context, integral: App) -> Theorem | None:
    """|- the mean of log(dP/dQ) under P = KL(P, Q)."""
    body = as_lambda(integral.args[1]).body
    if not (is_app(body, ops.LOG) and is_app(ratio := body.args[0], ops.LIKELIHOOD_RATIO)):
        return None
    if ratio.args[0].loose or ratio.args[1].loose:
        return None
    definition = kernel.unfold(DIVERGENCE(*ratio.args[:2]))
    return kernel.symmetric(definition) if right(definition) == integral else None


def _by_closed_form(goal: Goal) -> Theorem | None:
    """Finite, infinite or absolutely continuous, as the derivation of the divergence shows.

    >>> uses(_by_closed_form, finite(KL(Normal(x, 1), Normal(y, 2))))
    True
    """
    claim = goal.args[0] if is_app(goal.statement, ops.NOT) else goal.statement
    if not is_app(claim, FINITE_KL, ops.ABSOLUTELY_CONTINUOUS):
        return None
    named = goal.context.simplified(claim)
    derived = closed_form(goal.context, DIVERGENCE(*children(right(named))))
    return goal.context.knowing(*derived, named).evident(goal.statement) if derived else None


RULES = Rulebook(
    property_moves=Table(
        Move(21, "a closed form", _by_closed_form, Effort.SIDE, heads=(FINITE_KL, ops.ABSOLUTELY_CONTINUOUS, ops.NOT))
    ),
    rewrites=ByHead(
        {DIVERGENCE: _evaluated, ops.INTEGRAL: _as_a_divergence, CHI_SQUARED: lambda _, term: kernel.unfold(term)}
    ),
    signs=ByHead({DIVERGENCE: closed_form}),
)
