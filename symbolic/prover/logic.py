"""Take a goal apart by its logical form, and send each part to the table of moves for its kind."""

from collections.abc import Sequence
from functools import partial

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import backwards, left, linear, right, unchanged
from symbolic.prover.difference import by_difference
from symbolic.prover.instances import informed, instances
from symbolic.prover.moves import Effort, Move, Table
from symbolic.terms import definitions, ops
from symbolic.terms.defining import unfolded
from symbolic.terms.inspection import (
    as_app,
    as_lambda,
    at_new_variable,
    atoms,
    closed_parts,
    is_arithmetic,
    is_named_integral,
    is_numerical,
    is_quantifier_free,
)
from symbolic.terms.logic import FALSE, TRUE, And, Eq, Implies, Not, Or, conjuncts, is_app
from symbolic.terms.sorts import INT, PROP, fits, is_number
from symbolic.terms.tree import App, Term, children

MAX_WITNESSES = 6


def prove(goal: Goal) -> Theorem | None:
    return goal.settled_by(_BY_FORM)


def for_any_value(goal: Goal) -> Theorem | None:
    """ "For all x", from the claim about a new variable.

    >>> uses(for_any_value, ForAll(x, x**2 >= 0))
    True
    """
    variable, body = at_new_variable(goal.args[0], goal.context.free)
    found = goal.context.prove(body, goal.effort)
    return found and kernel.generalise(variable, found)


def _implication(goal: Goal) -> Theorem | None:
    premise, conclusion = goal.args
    found = _granting(goal.context, premise, conclusion, goal.effort)
    return found and kernel.discharge(premise, found)


def _granting(context: Context, premise: Term, goal: Term, effort: Effort) -> Theorem | None:
    """The goal from a premise. If that says that there is some value, or denies it, say so of a new variable."""
    denied = is_app(premise, ops.NOT)
    quantified = premise.args[0] if is_app(premise, ops.NOT) else premise
    inner = context.supposing(premise)
    kinds = (ops.EXISTS, ops.FORALL) if denied else (ops.EXISTS,)
    if effort <= Effort.SIDE or not is_app(quantified, *kinds):
        return inner.prove(goal, effort)
    variable, body = at_new_variable(quantified.args[0], inner.free, goal.free)
    if quantified.op is ops.FORALL:
        # Were the goal false, the body would hold of any value.
        found = _granting(inner, Not(body), goal, effort)
        if found is None:
            return None
        each = linear(body, kernel.discharge(Not(body), found), kernel.assume(Not(goal)))
        return linear(goal, kernel.discharge(Not(goal), kernel.generalise(variable, each)), kernel.assume(premise))
    if denied:
        some = kernel.discharge(body, kernel.witness(quantified, variable, kernel.assume(body)))
        none = Implies(body.args[0], Not(body.args[1])) if is_app(body, ops.AND) else Not(body)
        return inner.knowing(kernel.generalise(variable, linear(none, some, kernel.assume(premise)))).prove(
            goal, effort
        )
    found = _granting(inner, body, goal, effort)
    return found and kernel.choose(kernel.assume(premise), variable, found)


def _candidates(context: Context, goal: Term) -> list[tuple[Term, ...]]:
    """Witnesses worth a try: the goal's own terms, the neighbours of the first, and the variables in use."""
    binder = as_lambda(children(goal)[0])
    own = [part for part in closed_parts(goal) if fits(part.sort, binder.domain)]
    if own and is_number(own[0].sort):
        own[1:1] = [own[0] + 1, own[0] - 1]
    in_use = sorted((variable for variable in context.free if fits(variable.sort, binder.domain)), key=lambda v: v.name)
    return [(term,) for term in list(dict.fromkeys([*own, *in_use]))[:MAX_WITNESSES]]


def by_witnesses(
    context: Context, goal: Term, candidates: Sequence[tuple[Term, ...]], effort: Effort
) -> Theorem | None:
    """There is a value with some property, if one of the candidates has it; which one may depend on the case."""
    claims, implications = [], []
    for values in candidates:
        stages = [goal]
        for value in values:
            if not is_app(stages[-1], ops.EXISTS) or not fits(value.sort, as_lambda(stages[-1].args[0]).domain):
                return None
            stages.append(stages[-1].args[0](value))
        parts = list(conjuncts(stages[-1]))
        proofs = [context.prove(part, Effort.EVIDENT if is_numerical(part) else effort) for part in parts]
        claims.append(And(*(part for part, proof in zip(parts, proofs, strict=True) if proof is None)))
        theorem = linear(stages[-1], kernel.assume(claims[-1]), *filter(None, proofs))
        try:
            for stage, value in reversed(list(zip(stages, values, strict=False))):
                theorem = kernel.witness(stage, value, theorem)
        except NotApplicable:
            return None
        implications.append(kernel.discharge(claims[-1], theorem))
    for claim in [Or(*claims), *claims] if len(claims) > 1 else claims:
        found = context.prove(claim, min(effort, Effort.ROUTINE) if len(claims) > 1 else effort)
        if found is not None:
            return linear(goal, found, *implications)
    return None


def _is_worth_splitting(goal: Goal) -> bool:
    """Arithmetic takes an evident conjunction in one call."""
    return goal.effort > Effort.EVIDENT or not is_numerical(goal.statement)


def _each_part(goal: Goal) -> Theorem | None:
    context, effort = goal.context, goal.effort
    if effort > Effort.SIDE and not is_numerical(goal.statement):
        context = informed(context, goal.statement, effort)
    first = context.prove(goal.args[0], effort)
    if first is None:
        return None
    second = (context.knowing(first) if effort > Effort.SIDE else context).prove(goal.args[1], effort)
    return second and kernel.conjoin(first, second)


def _is_a_definition(goal: Goal) -> bool:
    name, value = goal.args
    return is_named_integral(name) and unfolded(name) == value


def _about_numbers(goal: Goal) -> Theorem | None:
    return goal.settled_by(goal.context.rulebook.number_moves)


def _about_properties(goal: Goal) -> Theorem | None:
    context = goal.context
    if goal.effort > Effort.SIDE:
        found = context.holds(goal.statement)
        if found is not None:
            return found
        context = informed(context, goal.statement, goal.effort)
    found = context.known.get(goal.statement)
    return found or Goal(context, goal.statement, goal.effort).settled_by(context.rulebook.property_moves)


_always = partial(Move[Goal], least=Effort.EVIDENT, final=True)
_BY_FORM = Table(
    _always(0, "truth", lambda _: kernel.conjoin(), heads=(ops.TRUE,)),
    _always(0, "any value", for_any_value, heads=(ops.FORALL,)),
    _always(0, "suppose the premise", _implication, heads=(ops.IMPLIES,)),
    _always(0, "each part", _each_part, heads=(ops.AND,), when=_is_worth_splitting),
    _always(0, "definition", lambda goal: kernel.unfold(as_app(goal.args[0])), heads=(ops.EQ,), when=_is_a_definition),
    _always(1, "numbers", _about_numbers, when=lambda goal: is_numerical(goal.statement)),
    _always(2, "properties", _about_properties),
)


# Propositions that do more than compare numbers


def at_an_equal_index(goal: Goal) -> Theorem | None:
    """From i = j, what holds at i holds at j. The arithmetic oracle cannot see this under a binder.

    >>> uses(at_an_equal_index, P.integrable(Z(j)), P.integrable(Z(i)), Eq(i, j))
    True
    """
    equations = [fact for fact in goal.context.stating(ops.EQ) if left(fact).sort is INT is right(fact).sort]
    if equations and isinstance(goal.statement, App):
        for fact in goal.context.stating(goal.statement.op):
            there, here = (kernel.rewrite(term, *equations) for term in (fact.conclusion, goal.statement))
            if right(there) == right(here):
                return backwards(here, kernel.convert(there, fact))
    return None


def _by_propositional_logic(goal: Goal) -> Theorem | None:
    """The property is what some compound facts leave, whatever it means.

    >>> uses(_by_propositional_logic, P << Q, Or(P << Q, x > 0), x <= 0)
    True
    """
    compound = goal.context.stating(ops.IMPLIES, ops.OR, ops.NOT)
    if not any(goal.statement in atoms(fact.conclusion) for fact in compound):
        return None
    return _about_numbers(Goal(goal.context, goal.statement, Effort.EVIDENT))


def _as_an_instance(goal: Goal) -> Theorem | None:
    """A "for all" fact, at the terms of the goal.

    >>> uses(_as_an_instance, P.integrable(Z(1)), P.integrable(Z(t)), n >= 1)
    True
    """
    found = instances(goal.context, [goal.statement], rounds=1)
    return next((fact for fact in found if fact.conclusion == goal.statement), None)


def by_own_terms(goal: Goal) -> Theorem | None:
    """ "There is an x", by trying the terms that the goal and the facts mention.

    >>> uses(by_own_terms, Exists(x, x > y))
    True
    """
    return by_witnesses(goal.context, goal.statement, _candidates(goal.context, goal.statement), goal.effort)


def _as_implications(goal: Goal) -> Theorem | None:
    """A negation, a disjunction or an equivalence.

    >>> uses(_as_implications, Or(x < 0, ForAll(t, x + t > 0)))
    True
    """
    first, last = goal.args[0], goal.args[-1]
    if is_app(goal.statement, ops.NOT):
        options = [Implies(first, FALSE)]
    elif is_app(goal.statement, ops.OR):
        options = [Implies(Not(first), last), Implies(Not(last), first)]
    else:
        options = [And(Implies(first, last), Implies(last, first))] if first.sort is PROP else []
    found = next(filter(None, (goal.context.prove(option, goal.effort) for option in options)), None)
    return found and linear(goal.statement, found)


def _with_arguments_in_normal_form(goal: Goal) -> Theorem | None:
    """The same property, of its arguments in normal form.

    >>> uses(_with_arguments_in_normal_form, P.subgaussian(X, Sum(t, c)), P.subgaussian(X, n * c), n >= 1)
    True
    """
    if not isinstance(goal.statement, App) or is_arithmetic(goal.statement):
        return None
    equation = goal.context.simplified(goal.statement)
    return None if unchanged(equation) else goal.through(equation)


def by_definition(goal: Goal) -> Theorem | None:
    """A defined property, from what it stands for. One with a quantifier in it is no side condition.

    >>> uses(by_definition, finite(KL(P, Q)), P << Q, P.integrable(log(dP_dQ(P, Q))))
    True
    """
    statement = goal.statement
    if not isinstance(statement, App) or statement.op.definition is None or is_arithmetic(statement):
        return None
    meaning = kernel.unfold(statement)
    return goal.through(meaning) if goal.effort > Effort.SIDE or is_quantifier_free(right(meaning)) else None


def _by_quantified_condition(goal: Goal) -> Theorem | None:
    """Split on a "for all" or a "there is" that stands in an indicator.

    >>> uses(_by_quantified_condition, Ind(ForAll(t, f(t) > 0)) <= Ind(f(1) > 0), n >= 1)
    True
    """
    switches = (part for part in closed_parts(goal.statement) if is_app(part, definitions.INDICATOR, ops.ITE))
    inside = (atom for switch in switches for atom in atoms(switch.args[0]) if is_app(atom, ops.FORALL, ops.EXISTS))
    condition, branches = next(inside, None), []
    if condition is None:
        return None
    for fact, truth in ((condition, TRUE), (Not(condition), FALSE)):
        there = kernel.rewrite(goal.statement, linear(Eq(condition, truth), kernel.assume(fact)))
        found = _granting(goal.context, fact, right(there), goal.effort)
        if found is None:
            return None
        branches.append(backwards(there, found))
    return kernel.cases(condition, *branches)


def _as_numbers(goal: Goal) -> Theorem | None:
    """By arithmetic, to which each property is an unknown truth.

    >>> uses(_as_numbers, Not(P << Q), Implies(P << Q, exp(x) < 0))
    True
    """
    return _about_numbers(Goal(goal.context, goal.statement, min(goal.effort, Effort.ROUTINE)))


PROPERTY_MOVES = Table(
    Move(1, "an equal index", at_an_equal_index, Effort.EVIDENT),
    Move(2, "propositional logic", _by_propositional_logic, Effort.EVIDENT),
    Move(5, "an instance of a fact", _as_an_instance, Effort.EVIDENT),
    Move(10, "the part that differs", by_difference, heads=(ops.EQ,)),
    Move(20, "witnesses", by_own_terms, heads=(ops.EXISTS,)),
    Move(22, "implications", _as_implications, Effort.SIDE, heads=(ops.NOT, ops.OR, ops.EQ)),
    Move(25, "normal forms", _with_arguments_in_normal_form, Effort.SIDE),
    Move(35, "its definition", by_definition, Effort.SIDE),
    Move(40, "cases on a quantifier", _by_quantified_condition, heads=ops.RELATIONS),
    Move(50, "arithmetic", _as_numbers, Effort.EVIDENT),
)
