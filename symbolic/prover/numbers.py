"""The prover's own moves on a relation between numbers. Theories add theirs to the same table."""

from functools import partial

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import gathering, indices, real
from symbolic.prover.arithmetic import as_they_stand, from_facts, no_harder_than
from symbolic.prover.context import GUESS, MAX_NESTING, Goal
from symbolic.prover.derived import linear, right, unchanged
from symbolic.prover.difference import by_difference
from symbolic.prover.instances import instances
from symbolic.prover.jensen import by_jensen
from symbolic.prover.known_bounds import by_known_bound
from symbolic.prover.moves import Effort, Move, Table
from symbolic.prover.normal_goal import NormalGoal, has_totals_to_enter, totals_in
from symbolic.prover.relevance import normal_facts, relevant
from symbolic.prover.weighted import by_positive_terms
from symbolic.terms import definitions, ops
from symbolic.terms.inspection import (
    ONE,
    ZERO,
    atoms,
    closed_parts,
    is_elementary,
    is_picked_index,
    is_relation,
    totals,
)
from symbolic.terms.logic import FALSE, TRUE, And, Eq, Not, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.tree import Var


def _from_facts_as_they_stand(goal: Goal) -> Theorem | None:
    """By one question to the arithmetic oracle, with nothing rewritten.

    >>> uses(_from_facts_as_they_stand, x + 1 <= 2 * y, x <= y, y >= 1)
    True
    """
    if indices.is_linear(goal.statement):
        return indices.decide(goal.context, goal.statement)
    return real.quick(goal.statement, as_they_stand(goal.context, goal.statement))


def _is_a_guess(goal: Goal) -> bool:
    return goal.context.nesting > 0 and goal.effort > Effort.SIDE


def _is_a_false_guess(goal: Goal) -> bool:
    search = goal.context.search
    return _is_a_guess(goal) and search.budget.spent >= search.patience and goal.context.is_false(goal.statement)


def _is_too_deep(goal: Goal) -> bool:
    context = goal.context
    if context.nesting < MAX_NESTING:
        return False
    return gathering.can_be_gathered(right(context.simplified(goal.statement)), context.root.free)


def _if_evident(goal: Goal) -> Theorem | None:
    if _is_a_guess(goal) and not indices.is_linear(goal.statement):
        return None
    return goal.context.evident(goal.statement)


def without_normal_forms(goal: Goal) -> Theorem | None:
    """A goal about numbers alone, or whose sums and integrals are in the facts or on both sides, as it stands.

    >>> uses(without_normal_forms, exp(P.E(X)) >= 1 + P.E(X), P.integrable(X))
    True
    """
    context, statement = goal.context, goal.statement
    facts = as_they_stand(context, statement)
    if is_elementary(statement):
        elementary = [fact for fact in facts if is_elementary(fact.conclusion)]
        found = from_facts(context, statement, elementary, goal.effort)
        if found is not None or len(elementary) == len(facts):
            return found
    if context.nesting and not totals(statement):
        return None
    familiar = {atom for fact in facts for atom in atoms(fact.conclusion)}
    if is_relation(statement) and not context.nesting:
        familiar |= set(atoms(statement.args[0])).intersection(atoms(statement.args[1]))
    if not all(atom in familiar or isinstance(atom, Var) for atom in atoms(statement)):
        return None
    return from_facts(
        context, statement, no_harder_than(statement, facts) if context.nesting else facts, Effort.ROUTINE
    )


def _as_side_condition(goal: Goal) -> Theorem | None:
    """By normal forms and the signs of sums and integrals, with no search.

    >>> uses(_as_side_condition, sqrt(Sum(t, f(t) ** 2)) >= 0)
    True
    """
    normal = goal.remembered(NormalGoal)
    found = normal.attempt(Effort.SIDE)
    if found is None and not goal.context.nesting and normal.add_signs([goal.statement]):
        return normal.attempt(Effort.SIDE)
    return found


def in_normal_form(goal: Goal) -> Theorem | None:
    """By arithmetic, once the sums and integrals of the goal and of the facts are in normal form.

    >>> uses(in_normal_form, Eq(P.variance(X), P.E(X**2) - P.E(X) ** 2), P.integrable(X), P.integrable(X**2))
    True
    """
    return goal.remembered(NormalGoal).attempt(Effort.ROUTINE)


def _one_side_of_a_disjunction(goal: Goal) -> Theorem | None:
    """It holds if one side does wherever the other fails.

    >>> uses(_one_side_of_a_disjunction, Or(c < 0, Sum(t, maximum(c, f(t))) >= 0))
    True
    """
    context = goal.remembered(NormalGoal).context
    for kept, other in (goal.args, goal.args[::-1]):
        found = context.deeper.supposing(Not(other)).prove(kept, goal.effort)
        if found is not None:
            return linear(goal.statement, kernel.discharge(Not(other), found))
    return None


def by_cases(goal: Goal, *, on_totals: bool) -> Theorem | None:
    """Split on the condition of an indicator, so that it becomes a fact. The condition has a total, or has none.

    >>> uses(by_cases, If(P(A) > x, P(Or(A, B)), 1) > x, x < 1)
    True
    """
    context, statement = goal.remembered(NormalGoal).context, goal.statement
    switches = [part for part in closed_parts(statement) if is_app(part, definitions.INDICATOR, ops.ITE)]
    switches = [switch for switch in switches if bool(totals(switch.args[0])) == on_totals]
    if not switches or not totals(statement):
        return None
    context.spend(GUESS)
    condition, branches = switches[0].args[0], []
    for fact, truth in ((condition, TRUE), (Not(condition), FALSE)):
        assumed = kernel.assume(fact)
        equations = [linear(Eq(condition, truth), assumed)]
        for switch in (switch for switch in switches if switch.args[0] == condition):
            if_true, if_false = switch.args[1:] or (ONE, ZERO)
            equations.append(linear(Eq(switch, if_true if truth == TRUE else if_false), assumed))
        if truth == TRUE and is_app(condition, ops.EQ) and is_picked_index(condition.args[0]):
            equations.append(assumed)
        found = goal.through(kernel.rewrite(statement, *equations), context.deeper.supposing(fact))
        if found is None:
            return None
        branches.append(found)
    context.note(remark("by cases"))
    return kernel.cases(condition, *branches)


def _pointwise(goal: Goal, *, deeply: bool = False, less_a_fact: bool = False) -> Theorem | None:
    """Gather the goal as it is written, and then its normal form.

    >>> uses(_pointwise, Sum(t, log(f(t))) <= Sum(t, f(t)) - n, f(t) > 0, n >= 1)
    True
    """
    normal = goal.remembered(NormalGoal)
    context = normal.context.deeper if deeply else normal.context.shallow
    if not less_a_fact:
        found = gathering.by_gathering(context, goal.statement, goal.effort)
        if found is not None or unchanged(normal.equation):
            return found
        return normal.concluded(gathering.by_gathering(context, normal.target, goal.effort))
    stated = relevant([fact.theorem for fact in context.facts], goal.statement)
    if stated and (found := gathering.by_gathering(context, goal.statement, goal.effort, stated)):
        return found
    restated = normal_facts(normal.context, goal.statement, normal.target)
    return normal.concluded(gathering.by_gathering(context, normal.target, goal.effort, restated)) if restated else None


def with_estimates(goal: Goal) -> Theorem | None:
    """By arithmetic, with the signs of all the sums and integrals at hand and with how they compare.

    >>> uses(with_estimates, P(And(A, B)) ** 2 <= P(A) ** 2)
    True
    """
    normal = goal.remembered(NormalGoal)
    context = normal.context
    normal.add_signs([goal.statement, *normal.related])
    normal.add(gathering.comparisons(context, totals_in([normal.target, *normal.related])))
    normal.link(normal.add(instances(context.knowing(*normal.rules), [normal.target, *normal.latest], rounds=1)))
    return normal.attempt(Effort.ROUTINE)


def _both_ways(goal: Goal) -> Theorem | None:
    """An equation as two inequalities.

    >>> uses(_both_ways, Eq(P.E(X), c), P.E(X) <= c, P.almost_surely(X >= c))
    True
    """
    if not is_relation(goal.statement) or goal.context.nesting:
        return None
    a, b = goal.args
    found = goal.remembered(NormalGoal).context.deeper.prove(And(a <= b, a >= b), Effort.ROUTINE)
    return found and linear(goal.statement, found)


def _is_the_step(goal: Goal) -> bool:
    return not goal.context.nesting


def _is_linear(goal: Goal) -> bool:
    return has_totals_to_enter(goal) and gathering.is_linear_in_totals(goal.statement)


def _is_not_linear(goal: Goal) -> bool:
    return has_totals_to_enter(goal) and not gathering.is_linear_in_totals(goal.statement)


# Gathering suits a goal that is linear in its sums and integrals. For any other, estimates come first.
NUMBER_MOVES = Table(
    Move(0, "the facts as they stand", _from_facts_as_they_stand, Effort.EVIDENT, Effort.EVIDENT),
    Move(1, "give up a false guess", lambda _: None, when=_is_a_false_guess, final=True),
    Move(2, "linear arithmetic", _if_evident, Effort.SIDE),
    Move(4, "term by term", gathering.as_written, when=_is_the_step),
    Move(5, "the part that differs", by_difference, heads=ops.RELATIONS, when=_is_the_step),
    Move(6, "algebra", without_normal_forms),
    Move(7, "an earlier bound", by_known_bound, when=_is_the_step),
    Move(9, "give up a deep goal", lambda _: None, when=_is_too_deep, final=True),
    Move(10, "signs", _as_side_condition, Effort.SIDE, Effort.SIDE),
    Move(12, "normal forms", in_normal_form),
    Move(20, "one side of an or", _one_side_of_a_disjunction, heads=(ops.OR,), when=has_totals_to_enter),
    Move(25, "cases on a total", partial(by_cases, on_totals=True), when=has_totals_to_enter),
    Move(30, "pointwise", _pointwise, when=has_totals_to_enter),
    Move(32, "pointwise, less a fact", partial(_pointwise, less_a_fact=True), when=_is_linear),
    Move(34, "pointwise, in depth", partial(_pointwise, deeply=True), when=_is_linear),
    Move(42, "estimates", with_estimates, when=has_totals_to_enter),
    Move(43, "Jensen's inequality", by_jensen, when=has_totals_to_enter),
    Move(48, "positive terms", by_positive_terms, heads=(ops.GT, ops.NE), when=has_totals_to_enter),
    Move(50, "calculus", lambda goal: goal.remembered(NormalGoal).attempt(Effort.THOROUGH), Effort.THOROUGH),
    Move(60, "pointwise, less a fact", partial(_pointwise, less_a_fact=True), when=_is_not_linear),
    Move(62, "pointwise, in depth", partial(_pointwise, deeply=True), when=_is_not_linear),
    Move(70, "cases", partial(by_cases, on_totals=False), when=has_totals_to_enter),
    Move(80, "two inequalities", _both_ways, Effort.THOROUGH, heads=(ops.EQ,), when=has_totals_to_enter),
)
