"""What histories, policies and their constants are in a model."""

from collections.abc import Sequence
from functools import cache, partial

from flint import fmpq

from symbolic.models import curves
from symbolic.models.cells import Path
from symbolic.models.curves import Real, integer, sign
from symbolic.models.drawing import LAST_INDEX, Function, shares_of_one
from symbolic.models.failures import CannotTell, Undefined
from symbolic.models.irrationals import is_nought
from symbolic.models.measures import Measure
from symbolic.models.model import Meanings, Model, SortMeaning, Value
from symbolic.models.numbers import HALF
from symbolic.models.primitives import Mapped, NoValue, indices
from symbolic.models.recipes import Fact, Recipes
from symbolic.models.runs import Run, runs
from symbolic.models.spelling import spelled
from symbolic.terms import ops, sorts
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import HISTORY, INT, POLICY, PROP, REAL, Sort, function
from symbolic.terms.tree import constant
from symbolic.theories.bandits.constants import FOLLOWS
from symbolic.theories.bandits.histories import Chances, History, HistoryBase, HistoryLaw, Policy, any_history

FOLLOWING = constant("following", (function(INT, INT, HISTORY, PROP),), POLICY)  # a policy that obeys a rule
_FREE_ROUNDS = 3  # then a policy keeps to one arm, or a long horizon would have too many histories


def _of_history(model: Model, result: Sort, path: Path) -> Function:
    kind = model.choice((*path, "kind"), 4)
    time = 1 + model.choice((*path, "round"), 3) if kind else 0

    def apply(history: History) -> Value:
        features = []
        if kind & 1:
            features.append(f"A[{time}] is {'odd' if history.action(2, time) == 1 else 'even'}")
        if kind & 2:
            features.append(f"X[{time}] {'>' if sign(history.reward(time) - HALF) > 0 else '<='} 1/2")
        return model.drawn(result, (*path, " and ".join(features) or "always"))

    return Function(apply)


def _policy(model: Model, path: Path) -> Policy:
    kind = model.choice((*path, "kind"), 7)
    free_rounds = None if kind < 2 else 1 if kind == 2 else _FREE_ROUNDS
    seen: dict[str, None] = {}

    def one(arms: int, *place: object) -> Chances:
        return {1 + model.choice((*path, "arm", *place), arms): 1}

    def several(arms: int, *place: object) -> Chances:
        return {arm: p for arm, p in enumerate(shares_of_one(model, (*path, *place), arms), 1) if sign(p)}

    def situation(arms: int, time: int, history: History) -> tuple[str, Chances]:
        if kind == 0:
            return "always", one(arms)
        period = min(time, LAST_INDEX)
        in_round = f"in round {period}" if period < LAST_INDEX else f"from round {period} on"
        if kind == 3:
            model.spend(arms)
            return in_round, dict.fromkeys(range(1, arms + 1), fmpq(1, arms))
        pick = one if kind in (1, 5) else several
        if kind < 5 or time <= 1:
            return in_round, pick(arms, period)
        arm, high = history.action(arms, time - 1), sign(history.reward(time - 1) - HALF) > 0
        return f"after arm {arm} pays {'more than' if high else 'at most'} 1/2,", pick(arms, arm, high)

    def chances(arms: int, time: int, history: History) -> Chances:
        if free_rounds is not None and time > free_rounds:
            seen[f"after round {free_rounds} keep to the same arm"] = None
            return {history.action(arms, free_rounds): 1}
        when, found = situation(arms, time, history)
        if model.takes_notes:
            seen[f"{when} {_spelled_chances(found)}"] = None
        return found

    return Policy(chances, lambda: "; ".join(sorted(seen, key=lambda part: part.startswith("after"))) or "any")


def _spelled_chances(chances: Chances) -> str:
    if len(chances) == 1:
        return f"arm {next(iter(chances))}"
    return " or ".join(f"arm {arm} (chance {spelled(chance)})" for arm, chance in chances.items())


def _history(model: Model, path: Path) -> History:
    return History(
        lambda _, time: model.drawn(INT, (*path, "A", time)),
        lambda time: model.drawn(REAL, (*path, "X", time)),
        None,
        None,
    )


def _rounds_read(model: Model, _: History, read: list[Path]) -> str:
    in_order = sorted(read, key=lambda path: str(path[::-1]))
    return ", ".join(f"{path[-2]}[{path[-1]}] = {spelled(model.values[path])}" for path in in_order)


def _two_rounds(model: Model, _: Sort, path: Path) -> Measure:
    arms = [model.drawn(sorts.law(REAL), (*path, arm)) for arm in (1, 2)]
    return HistoryLaw(_policy(model, (*path, "policy")), 2, arms)


def _any_first_round(run: Run) -> Policy:
    """Every policy, so long as only its first round is looked at."""

    @cache
    def first(arms: int) -> Chances:
        chances, left = {}, 1
        for arm in range(1, arms):
            share = run.choose((0, 1, None))
            chances[arm] = left * (curves.unknown(run, low=0, high=1) if share is None else share)
            left = left - chances[arm]
        return {arm: chance for arm, chance in (chances | {arms: left}).items() if not is_nought(chance)}

    def chances(arms: int, time: int, _: History) -> Chances:
        if time != 1:
            raise CannotTell
        return first(arms)

    return Policy(chances, lambda: "any")


def _action(model: Model, arms: Real, time: Real, history: History) -> int:
    arms, time = integer(arms), integer(time)
    if arms < 1:
        raise NoValue
    if not history.has(time) and not model.junk:
        raise CannotTell
    return history.action(arms, time)


def _reward(model: Model, time: Real, history: History) -> Real:
    if not history.has(integer(time)) and not model.junk:
        raise CannotTell
    return history.reward(integer(time))


def _choice(model: Model, arms: Real, policy: Policy, time: Real, arm: Real, history: History) -> Real:
    arms, time, arm = integer(arms), integer(time), integer(arm)
    if arms < 1:
        raise NoValue
    if not 1 <= arm <= arms or not (model.junk or time == 1 or history.has(time - 1)):
        return model.unspecified("choice", REAL)
    return policy.chances(arms, time, history).get(arm, 0)


def _history_law(model: Model, arms: Real, horizon: Real, policy: Policy, laws: Mapped) -> Measure:
    each = [laws(arm) for arm in indices(model, 1, arms)]
    if not each or integer(horizon) < 0:
        raise NoValue
    return HistoryLaw(policy, integer(horizon), each)


def _history_base(_: Model, arms: Real, horizon: Real, base: Measure) -> Measure:
    if integer(arms) < 1 or integer(horizon) < 0:
        raise NoValue
    return HistoryBase(integer(arms), integer(horizon), base)


def _follows(model: Model, arms: Real, horizon: Real, policy: Policy, rule: Value) -> bool:
    """The policy sees only the earlier rounds, but the rule must hold however the history goes on."""

    def obeys(time: int, run: Run) -> bool:
        history = any_history(run)
        return all(rule(time)(arm)(history) for arm in policy.chances(integer(arms), time, history.before(time)))

    return sign(arms) > 0 and all(
        obeyed
        for time in indices(model, 1, horizon)
        for _, obeyed in runs(model, partial(obeys, time), everywhere=True)
    )


def _following(model: Model, rule: Value) -> Policy:
    ties = model.choice(("ties",), 3)

    def allows(time: int, arm: int, past: History) -> bool:
        try:
            return bool(rule(time)(arm)(past))
        except Undefined:  # the fault is the rule's, not that of the term that asked what the policy does
            return False

    def chances(arms: int, time: int, history: History) -> Chances:
        past = history.before(time)
        allowed = [arm for arm in indices(model, 1, arms) if allows(time, arm, past)] or [1]
        chosen = (allowed[:1], allowed[-1:], allowed)[ties]
        return dict.fromkeys(chosen, fmpq(1, len(chosen)))

    return Policy(
        chances, lambda: f"of the arms that its rule allows, {('the first', 'the last', 'any at random')[ties]}"
    )


def _from_rules(recipes: Recipes, known: Sequence[Fact]) -> None:
    for fact in known:
        if is_app(fact.body, FOLLOWS):
            recipes.build(fact, fact.body.args[2], FOLLOWING(fact.body.args[3]))


MEANINGS = Meanings(
    constants={
        ops.ACTION: _action,
        ops.REWARD: _reward,
        ops.BEFORE: lambda _, time, history: history.before(integer(time)),
        ops.CHOICE: _choice,
        ops.HISTORY_LAW: _history_law,
        ops.HISTORY_BASE: _history_base,
        FOLLOWING: _following,
    },
    shortcuts={FOLLOWS: _follows},
    sorts={
        HISTORY: SortMeaning(_history, lambda _, run: any_history(run), _rounds_read),
        POLICY: SortMeaning(
            # A policy keeps note of what it was asked, for its description, so it is made only once.
            lambda model, path: model.remembered(("policy", path), lambda: _policy(model, path)),
            lambda _, run: _any_first_round(run),
            lambda _, policy, __: str(policy.description()),
            name="policy",
        ),
    },
    functions={HISTORY: _of_history},
    measures={HISTORY: _two_rounds},
    recipes={"rules": _from_rules},
)
