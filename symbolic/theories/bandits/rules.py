"""The bandit model at work: what is known before a round, and the law of its reward."""

from collections.abc import Iterator

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Goal, Rulebook
from symbolic.prover.derived import backwards, guarded, pieces, right, use
from symbolic.prover.moves import ByHead, Effort, Move, Table
from symbolic.terms import ops
from symbolic.terms.inspection import as_app, at_new_variable, closed_parts
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import HISTORY, INT, REAL
from symbolic.terms.tree import App, Lam, Num, Term, Var, bind, replace, subterms
from symbolic.theories.probability.almost_surely import by_null_probability


def known_earlier(context: Context, term: App) -> Theorem | None:
    """An action, reward or choice of the history cut before a later round = that of the whole history."""
    cut = term.args[-1]
    if not is_app(cut, ops.BEFORE):
        return None
    if term.op is ops.CHOICE:
        found = guarded("policy_sees_past", *term.args[:-1], *cut.args, by=context.evident)
    else:
        arms = term.args[0] if term.op is ops.ACTION else Num(1)
        both = guarded("past_keeps_rounds", arms, term.args[-2], *cut.args, by=context.evident)
        found = both and kernel.split(both)[0 if term.op is ops.ACTION else 1]
    return context.noting_a_miss(found)


def _as_last_round(context: Context, law: Term, integrand: Term) -> Iterator[tuple[Term, Lam, Theorem]]:
    """Each round t, with an h and the proof that the body is h(the past of t, A_t, X_t)."""
    if not is_app(law, ops.HISTORY_LAW):
        return
    history, body = at_new_variable(integrand, context.free, law.free)
    past, arm, reward = Var("?past", HISTORY), Var("?arm", INT), Var("?reward", REAL)
    for drawn in closed_parts(body):
        if is_app(drawn, ops.REWARD) and drawn.args[1] == history and history not in drawn.args[0].free:
            time = drawn.args[0]
            pulled = ops.ACTION(law.args[0], time, history)
            form = replace(body, {drawn: reward, pulled: arm, history: past})
            function = bind(past, bind(arm, bind(reward, form, "x"), "a"), "w")
            there = context.canonical(function(ops.BEFORE(time, history), pulled, drawn))
            here = context.canonical(body)
            if right(there) == right(here):
                yield time, function, kernel.generalise(history, kernel.transitive(here, kernel.symmetric(there)))


def averaged_over_reward(context: Context, term: App) -> Theorem | None:
    """E[h(past, A_t, X_t)] = E[the mean of h(past, A_t, .) under the law of arm A_t].

    >>> uses(averaged_over_reward, Eq(nu.law.E(bandit.reward[1]), nu.law.E(nu.mean[bandit.action[1]])), *a_bandit)
    True
    """
    law = term.args[0]
    for time, function, form in _as_last_round(context, *term.args):
        assert isinstance(law, App)
        rewritten = kernel.congruence(ops.INTEGRABLE(*term.args), [None, form])
        integrable = context.holds(ops.INTEGRABLE(*term.args))
        inner = context.knowing(kernel.convert(rewritten, integrable)) if integrable else context
        found = context.noting_a_miss(guarded("reward_law", *law.args, time, function, by=inner.evident))
        if found is not None:
            _, averaged, equation = pieces(found)
            context.remember(averaged.conclusion, averaged)
            return kernel.transitive(kernel.congruence(term, [None, form]), equation)
    return None


def integrable_by_reward(goal: Goal) -> Theorem | None:
    """A function of a round's reward is integrable if its conditional mean size is.

    >>> uses(integrable_by_reward, nu.law.integrable(bandit.reward[1]), *a_bandit)
    True
    """
    context, law = goal.context, goal.args[0]
    for time, function, form in _as_last_round(context, *goal.args):
        assert isinstance(law, App)
        found = guarded("reward_law_integrable", *law.args, time, function, by=context.holds)
        if found is not None:
            return backwards(kernel.congruence(as_app(goal.statement), [None, form]), found)
    return None


def _reads_a_reward(goal: Goal) -> bool:
    return any(is_app(part, ops.REWARD) for part in subterms(goal.statement))


def _is_a_distribution(context: Context, choice: App) -> Theorem | None:
    return guarded("policy_is_distribution", *choice.args[:3], choice.args[4], by=context.evident)


RULES = Rulebook(
    property_moves=Table(
        Move(14, "the law of the reward", integrable_by_reward, Effort.SIDE, Effort.SIDE, heads=(ops.INTEGRABLE,)),
        # What the model says of a reward, it says of expectations.
        Move(14, "probability 0", by_null_probability, heads=(ops.ALMOST_EVERYWHERE,), when=_reads_a_reward),
    ),
    rewrites=ByHead(
        {
            ops.INTEGRAL: averaged_over_reward,
            ops.ACTION: known_earlier,
            ops.REWARD: known_earlier,
            ops.CHOICE: known_earlier,
        }
    ),
    facts=ByHead({ops.ACTION: lambda _, action: use("action_is_arm", *action.args), ops.CHOICE: _is_a_distribution}),
    kept_as_written=(ops.HISTORY_LAW,),
)
