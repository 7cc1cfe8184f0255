"""What the prover knows of measures and integrals."""

from functools import partial
from itertools import product

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.averages import average_of
from symbolic.prover.context import Context, Goal, Rulebook
from symbolic.prover.derived import backwards, guarded, left, linear, right, use
from symbolic.prover.gathering import sign_and_size
from symbolic.prover.instances import cited_inequalities
from symbolic.prover.moves import ByHead, Effort, Move, Table
from symbolic.prover.normal_goal import NormalGoal, has_totals_to_enter, totals_in
from symbolic.terms import definitions, ops
from symbolic.terms.build import Ind
from symbolic.terms.inspection import as_app, at_new_variable, atoms, totals
from symbolic.terms.logic import Implies, is_app
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import App, Lam, Term
from symbolic.theories.probability import almost_surely, densities, expectations, integrability
from symbolic.theories.probability.integration import Integration

MAX_PAIRS = 6


def with_events_compared(goal: Goal) -> Theorem | None:
    """By arithmetic, knowing where an event of the goal implies, or follows from, one that a cited lemma speaks of.

    >>> uses(with_events_compared, 4 * P(X > 4) <= 1, P.almost_surely(X >= 0), P.E(X) <= 1, by="markov")
    True
    """
    mine = _probabilities(goal.statement)
    if not mine or not goal.context.lemmas:
        return None
    extended, cited = cited_inequalities(goal)
    theirs = dict.fromkeys(event for statement in cited for event in _probabilities(statement))
    pairs = [(a, b) for a, b in product(mine, theirs) if a not in theirs and b not in mine and a.args[0] == b.args[0]]
    normal = goal.remembered(NormalGoal)
    found = (_monotone(extended, *pair) for a, b in pairs[:MAX_PAIRS] for pair in ((a, b), (b, a)))
    return normal.attempt(Effort.ROUTINE) if normal.add(filter(None, found)) else None


def _probabilities(term: Term) -> list[App]:
    return [atom for atom in atoms(term) if is_app(atom, definitions.PROBABILITY)]


def _monotone(context: Context, smaller: App, larger: App) -> Theorem | None:
    average, _ = average_of(context, smaller, larger)
    event, other = (probability.args[1](average.point) for probability in (smaller, larger))

    def at_point(inner: Context) -> Theorem | None:
        found = inner.holds(Implies(event, other))
        return found and linear(Ind(event) <= Ind(other), found)

    found = average.ordered(context, Ind(event), Ind(other), at_point)
    return found and linear(smaller <= larger, found, kernel.unfold(smaller), kernel.unfold(larger))


def note_changes_of_measure(goal: Goal) -> None:
    """Collect each integral's form under the other measures that the goal speaks of, for the moves that follow."""
    normal = goal.remembered(NormalGoal)
    found = totals_in([normal.target, *normal.related])
    places = {place for total in found for place in total.args if not isinstance(place, Lam)}
    for link in [link for total in found for link in densities.equivalents(normal.context, total)]:
        equation = normal.context.restated(kernel.split(link)[1])
        if all(total.args[0] in places for total in totals(equation.conclusion)):
            normal.add([link])


def _note_tails(goal: Goal) -> None:
    normal = goal.remembered(NormalGoal)
    for tail in filter(densities.is_tail, totals_in([normal.target])):
        normal.add(densities.closed_form(normal.context, tail, tails=True))


def by_known_density(goal: Goal) -> Theorem | None:
    """ "P has this density", if it is equal to one that P is known to have, or P is defined by it.

    >>> uses(by_known_density, P.has_density(X + X, mu), P.has_density(2 * X, mu))
    True
    """
    context, (law, function, base) = goal.context, goal.args
    for density in densities.all_densities(context, law):
        if densities.parts(density)[2] == base:
            point, body = at_new_variable(densities.parts(density)[1], context.free, goal.statement.free)
            same = context.holds(ops.EQ(body, function(point)))
            if same is not None:
                equal = kernel.congruence(as_app(density.conclusion), [None, kernel.generalise(point, same), None])
                return kernel.convert(equal, density)
    if law != ops.WITH_DENSITY(base, function):
        return None
    return guarded("density_makes_law", base, function, by=context.holds)


def by_density_ratio(goal: Goal) -> Theorem | None:
    """P << Q, if the density of Q is positive wherever that of P is.

    >>> uses(by_density_ratio, P << Q, P.has_density(X, mu), Q.has_density(Y, mu), surely(Y > 0))
    True
    """
    ratio = almost_surely.density_ratio(goal.context, *goal.args)
    return ratio and kernel.split(ratio)[0]


def _by_null_sets(goal: Goal) -> Theorem | None:
    """P << Q, from its definition by null sets.

    >>> uses(_by_null_sets, P << P)
    True
    """
    if goal.effort is Effort.SIDE and goal.args[0] != goal.args[1]:
        return None
    return goal.through(use("absolute_continuity", *goal.args))


def _event_by_event(goal: Goal) -> Theorem | None:
    """Two laws are equal if they agree on each event.

    >>> uses(_event_by_event, P.equals(Q), ForAll(event("A").function, Eq(P(A), Q(A))))
    True
    """
    if not is_law(goal.args[0].sort):
        return None
    return guarded("law_extensional", *goal.args, by=partial(goal.context.prove, effort=goal.effort))


def _by_equivalence(goal: Goal) -> Theorem | None:
    """A claim about a measure, from a stated fact that says when it holds, perhaps under an equal measure.

    >>> uses(_by_equivalence, P.integrable(X), Eq(P.integrable(X), Q.integrable(Y)), Q.integrable(Y))
    True
    """
    equations = goal.context.stating(ops.EQ) if goal.effort > Effort.EVIDENT else []
    for fact in equations:
        if left(fact) == goal.statement:
            renamed = kernel.rewrite(right(fact), *(e for e in equations if is_law(left(e).sort)))
            if found := goal.context.holds(right(renamed)):
                return backwards(kernel.transitive(fact, renamed), found)
    return None


def _ratio_is_a_density(context: Context, ratio: App) -> Theorem | None:
    return guarded("radon_nikodym", *ratio.args[:2], by=context.holds)


def _density_is_nonnegative(density: Theorem) -> Theorem:
    return kernel.modus_ponens(use("density_nonnegative", *densities.parts(density)), density)


_sure = partial(Move[Goal], heads=(ops.ALMOST_EVERYWHERE,))
_ALMOST_SURELY = Table(
    _sure(10, "every outcome", almost_surely.at_every_outcome, Effort.EVIDENT),
    _sure(11, "one outcome, briefly", partial(almost_surely.at_one_outcome, effort=Effort.SIDE), Effort.SIDE),
    _sure(12, "a cited lemma at one outcome", almost_surely.by_cited_lemma),
    _sure(13, "index by index", almost_surely.index_by_index, Effort.SIDE),
    _sure(15, "one outcome", almost_surely.at_one_outcome),
    _sure(16, "a vanishing integral", almost_surely.by_vanishing),
    _sure(17, "probability 0", almost_surely.by_null_probability),
)
_OF_LAWS = Table(
    Move(21, "event by event", _event_by_event, heads=(ops.EQ,)),
    Move(26, "a known density", by_known_density, Effort.SIDE, heads=(ops.HAS_DENSITY,)),
    Move(30, "the ratio of densities", by_density_ratio, Effort.SIDE, heads=(ops.ABSOLUTELY_CONTINUOUS,)),
    Move(32, "null sets", _by_null_sets, Effort.SIDE, heads=(ops.ABSOLUTELY_CONTINUOUS,)),
    Move(
        19, "an equivalence", _by_equivalence, Effort.EVIDENT, heads=(ops.INTEGRABLE, ops.ALMOST_EVERYWHERE), final=True
    ),
)

RULES = Rulebook(
    number_moves=Table(
        Move(13, "a cited event", with_events_compared),
        Move(41, "changes of measure", note_changes_of_measure, when=has_totals_to_enter),
        Move(49, "tail integrals", _note_tails, Effort.THOROUGH, when=has_totals_to_enter),
    ),
    property_moves=integrability.MOVES + _ALMOST_SURELY + _OF_LAWS,
    rewrites=ByHead({ops.INTEGRAL: expectations.step, ops.SUM: expectations.sum_into_integral}),
    facts=ByHead({ops.LIKELIHOOD_RATIO: _ratio_is_a_density}),
    signs=ByHead({ops.INTEGRAL: sign_and_size}),
    consequences=ByHead({ops.HAS_DENSITY: _density_is_nonnegative}),
    averages=ByHead({ops.INTEGRAL: Integration}),
    kept_as_written=(ops.ALMOST_EVERYWHERE, ops.INTEGRABLE, ops.HAS_DENSITY, ops.CONDITIONAL),
)
