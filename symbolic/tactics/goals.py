"""Take a goal apart by its logical form, and send each part to the tactic for its kind."""

from collections.abc import Sequence

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.tactics import averages, citing, densities
from symbolic.tactics.almost import density_ratio, prove_almost_surely, weakened
from symbolic.tactics.closing import close
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import Schema, backwards, guarded, implied, left, linear, right, unchanged, use
from symbolic.tactics.instances import informed, instances
from symbolic.tactics.integrability import prove_integrable
from symbolic.tactics.properties import by_logic
from symbolic.tactics.shapes import as_lambda, atoms, closed_parts, is_numerical, opened
from symbolic.terms import definitions, ops
from symbolic.terms.build import Abs, Ind
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import FALSE, TRUE, And, Eq, Implies, Not, Or, conjuncts, is_app
from symbolic.terms.sorts import PROP, fits, is_law, is_number
from symbolic.terms.tree import App, Term, Var, bind

MAX_WITNESSES = 6
_p = Var("p", PROP)
_AT_MOST_ONE = Schema([_p], Abs(Ind(_p)) <= Abs(1))
_OPAQUE = (definitions.TOTAL_VARIATION, definitions.HELLINGER_SQUARED)  # unfolded only by a step that says just that


def prove(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    if goal == TRUE:
        return kernel.conjoin()
    if is_app(goal, ops.FORALL):
        variable, body = opened(goal.args[0], context.free)
        found = context.prove(body, effort)
        return found and kernel.generalise(variable, found)
    if is_app(goal, ops.IMPLIES):
        found = _granting(context, goal.args[0], goal.args[1], effort)
        return found and kernel.discharge(goal.args[0], found)
    if is_app(goal, ops.AND) and not (effort is Effort.EVIDENT and is_numerical(goal)):
        context = informed(context, goal, effort) if effort > Effort.SIDE and not is_numerical(goal) else context
        first = context.prove(goal.args[0], effort)
        second = first and (context if effort <= Effort.SIDE else context.knowing(first)).prove(goal.args[1], effort)
        return first and second and kernel.conjoin(first, second)
    if is_app(goal, ops.EQ) and is_app(name := goal.args[0], *_OPAQUE) and unfolded(name) == goal.args[1]:
        return kernel.unfold(name)
    if is_numerical(goal) and (effort <= Effort.SIDE or not context.lemmas):
        return close(context, goal, effort)
    if is_numerical(goal):
        found = close(citing.with_events_compared(context, goal, effort), goal, effort)
        return found or citing.through_a_sum(context, goal, effort)
    if effort > Effort.SIDE:
        found = context.holds(goal)
        if found is not None:
            return found
        context = informed(context, goal, effort)
    if goal in context.known:
        return context.known[goal]
    found = (by_logic(context, goal) or _by_kind(context, goal, effort)) if isinstance(goal, App) else None
    found = found or (_by_quantified_condition(context, goal, effort) if effort > Effort.SIDE else None)
    if found is None and is_app(goal, ops.INTEGRABLE, ops.ALMOST_EVERYWHERE):
        return _by_equivalence(context, goal) if effort >= Effort.SIDE else None
    return found or close(context, goal, min(effort, Effort.ROUTINE))


def _by_equivalence(context: Context, goal: Term) -> Theorem | None:
    """A claim about a measure, from a stated fact that says when it holds, perhaps under an equal measure."""
    equations = [fact for fact in context.stating(ops.EQ) if is_app(fact.conclusion, ops.EQ)]
    for fact in equations:
        if left(fact) == goal:
            renamed = kernel.rewrite(right(fact), *(e for e in equations if is_law(left(e).sort)))
            if found := context.holds(right(renamed)):
                return backwards(kernel.transitive(fact, renamed), found)
    return None


def _granting(context: Context, premise: Term, goal: Term, effort: Effort) -> Theorem | None:
    """The goal from a premise. If that says that there is some value, or denies it, say so of a new variable."""
    denied = is_app(premise, ops.NOT)
    quantified = premise.args[0] if is_app(premise, ops.NOT) else premise
    inner = context.supposing(premise)
    if effort <= Effort.SIDE or not is_app(quantified, ops.EXISTS, *[ops.FORALL] * denied):
        return inner.prove(goal, effort)
    variable, body = opened(quantified.args[0], inner.free, goal.free)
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


def _by_quantified_condition(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    """Split on a "for all" or a "there is" that stands in an indicator."""
    switches = (part for part in closed_parts(goal) if is_app(part, definitions.INDICATOR, ops.ITE))
    inside = (atom for switch in switches for atom in atoms(switch.args[0]) if is_app(atom, ops.FORALL, ops.EXISTS))
    condition, branches = next(inside, None), []
    if condition is None or not is_app(goal, *ops.RELATIONS):
        return None
    for fact, truth in ((condition, TRUE), (Not(condition), FALSE)):
        there = kernel.rewrite(goal, linear(Eq(condition, truth), kernel.assume(fact)))
        found = _granting(context, fact, right(there), effort)
        if found is None:
            return None
        branches.append(backwards(there, found))
    return kernel.cases(condition, *branches)


def _by_kind(context: Context, goal: App, effort: Effort) -> Theorem | None:
    if (
        goal.op is ops.INTEGRABLE
        and is_law(goal.args[0].sort)
        and is_app(as_lambda(goal.args[1]).body, definitions.INDICATOR)
    ):
        return _of_an_event(goal)
    if goal.op is ops.INTEGRABLE:
        return prove_integrable(_with_oriented_integrals(context), goal, effort) or averages.integrable(
            context, goal, effort
        )
    if goal.op is ops.ALMOST_EVERYWHERE:
        return prove_almost_surely(context, goal, effort)
    stated = next((fact for fact in instances(context, [goal], rounds=1) if fact.conclusion == goal), None)
    if stated is not None or effort is Effort.EVIDENT:
        return stated
    if goal.op is ops.EXISTS:
        return by_witnesses(context, goal, _candidates(context, goal), effort) if effort > Effort.SIDE else None
    if goal.op in (ops.NOT, ops.OR, ops.EQ):
        return _connective(context, goal, effort)
    named = context.simplified(goal)
    if not unchanged(named) and (found := context.prove(right(named), effort)) is not None:
        return backwards(named, found)
    return _about_laws(context, goal, effort)


def _of_an_event(goal: App) -> Theorem:
    """An indicator is integrable under any law, so nothing need be worked out about this one."""
    law, indicator = goal.args
    point, body = opened(indicator, goal.free)
    assert isinstance(body, App)
    small = weakened(law, point, [], _AT_MOST_ONE(*body.args))
    axiom = use("integrable_dominated", law, indicator, bind(point, 1))
    return kernel.modus_ponens(axiom, kernel.split(use("expectation_constant", law, 1))[0], small)


def _with_oriented_integrals(context: Context) -> Context:
    """That an integral from a to b exists is said for each order of a and b. Keep what it says of the true one."""

    def extend() -> Context:
        stated = (fact for fact in context.stating(ops.IMPLIES) if is_app(right(fact), ops.INTEGRABLE))
        found = (implied(fact, context.evident(left(fact))) for fact in stated if right(fact) not in context.known)
        return context.knowing(*filter(None, found))

    return context.once("oriented", extend, context)


def _about_laws(context: Context, goal: App, effort: Effort) -> Theorem | None:
    if goal.op is ops.HAS_DENSITY:
        return _has_density(context, goal)
    if goal.op in (definitions.FINITE_KL, ops.ABSOLUTELY_CONTINUOUS):
        derived = densities.closed_form(context, definitions.KL(*goal.args))
        found = context.knowing(*derived).evident(goal) if derived else None
        if found is not None:
            return found
    if goal.op is ops.ABSOLUTELY_CONTINUOUS:
        ratio = density_ratio(context, *goal.args)
        if ratio is not None:
            return kernel.split(ratio)[0]
        meaning = (
            use("absolute_continuity", *goal.args) if effort > Effort.SIDE or goal.args[0] == goal.args[1] else None
        )
    else:
        is_a_step = goal.op is definitions.SUBGAUSSIAN and effort is Effort.SIDE
        meaning = kernel.unfold(goal) if goal.op.definition is not None and not is_a_step else None
    found = meaning and context.prove(right(meaning), effort)
    return meaning and found and backwards(meaning, found)


def _has_density(context: Context, goal: App) -> Theorem | None:
    law, function, base = goal.args
    for density in (densities.family_density(context, law), *densities.densities_of(context, law)):
        if density is not None and densities.parts(density)[2] == base:
            point, body = opened(densities.parts(density)[1], context.free, goal.free)
            same = context.holds(ops.EQ(body, function(point)))
            if same is not None:
                assert isinstance(density.conclusion, App)
                return kernel.convert(
                    kernel.congruence(density.conclusion, [None, kernel.generalise(point, same), None]), density
                )
    return (
        guarded("density_makes_law", base, function, by=context.holds)
        if law == ops.WITH_DENSITY(base, function)
        else None
    )


def _connective(context: Context, goal: App, effort: Effort) -> Theorem | None:
    first, last = goal.args[0], goal.args[-1]
    if goal.op is ops.EQ and is_law(first.sort):
        return (
            guarded("law_extensional", first, last, by=lambda g: context.prove(g, effort))
            if effort > Effort.SIDE
            else None
        )
    if goal.op is ops.NOT and is_app(first, definitions.FINITE_KL):
        named = right(context.simplified(first))
        assert isinstance(named, App)
        derived = densities.closed_form(context, definitions.KL(*named.args))
        if derived and (found := context.knowing(*derived, context.simplified(first)).evident(goal)):
            return found
    if goal.op is ops.EQ and first.sort is not PROP:
        return None
    options = {
        ops.NOT: lambda: [Implies(first, FALSE)],
        ops.OR: lambda: [Implies(Not(first), last), Implies(Not(last), first)],
        ops.EQ: lambda: [And(Implies(first, last), Implies(last, first))],
    }
    found = next(filter(None, (context.prove(option, effort) for option in options[goal.op]())), None)
    return found and linear(goal, found)


def _candidates(context: Context, goal: App) -> list[tuple[Term, ...]]:
    """Witnesses worth a try: the goal's own terms, the neighbours of the first, and the variables in use."""
    binder = as_lambda(goal.args[0])
    own = [part for part in closed_parts(goal) if fits(part.sort, binder.domain)]
    own[1:1] = [own[0] + 1, own[0] - 1] if own and is_number(own[0].sort) else []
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
    for claim in [Or(*claims)] * (len(claims) > 1) + claims:
        found = context.prove(claim, min(effort, Effort.ROUTINE) if len(claims) > 1 else effort)
        if found is not None:
            return linear(goal, found, *implications)
    return None
