"""Bounds on regret, recognised by the shape of a theorem's statement and evaluated from its terms."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from symbolic.simulation.evaluator import Values, open_binder
from symbolic.simulation.histories import Histories, HistoryLaw, Player
from symbolic.simulation.intervals import Unsampled, exact
from symbolic.simulation.laws import FAMILIES, Coin, Gaussian
from symbolic.simulation.play import generator
from symbolic.simulation.policies import Policy
from symbolic.simulation.sampling import Risk, Sampler
from symbolic.terms import definitions, ops, sorts, tree
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import And, between, conjuncts, is_app
from symbolic.terms.tree import App, Lam, Term, Var, fresh, subterms
from symbolic.theories.bandits.constants import FOLLOWS, Bandit, Instance
from symbolic.theories.families import constants

type Means = tuple[float, ...]
_FAMILY_NAMES = {constants.NORMAL: Gaussian.name, constants.BERNOULLI: Coin.name}
_ROUNDS_TESTED = 24


@dataclass(frozen=True)
class Regret:
    """The regret of any policy on an instance, with the variables that stand for the size of the problem."""

    arms: Var
    horizon: Var
    policy: Var
    laws: Lam


@dataclass(frozen=True)
class HardInstances:
    """The means that a proof offers, as functions of the arm, and what is known of the variables in them."""

    regret: Regret
    means: tuple[Term, ...]
    conditions: tuple[Term, ...]

    def at(self, arms: int, horizon: int) -> Iterator[Means]:
        """Each candidate, for every arm that its integers may stand for, whichever the policy would make it."""
        for candidate in self.means:
            means, ranges = _without_policy(erased(candidate), self.regret.policy)
            conditions = [c for c in (*_parts(self.conditions), *ranges) if self.regret.policy not in c.free]
            values = _defined(_sizes(self.regret, arms, horizon), conditions)
            unknown = sorted((v for v in means.free if v.sort is sorts.INT and v not in values), key=str)
            for choice in product(map(float, range(1, arms + 1)), repeat=len(unknown)):
                chosen, evaluator = _defined({**values, **dict(zip(unknown, choice, strict=True))}, conditions), _new()
                with suppress(Unsampled):
                    if all(evaluator.holds(c, chosen) for c in conditions if c.free <= chosen.keys()):
                        arm, mean = open_binder(tree.bind(i := fresh("i", sorts.INT, means.free), means(i)))
                        table = exact(evaluator(mean, {**chosen, arm: np.arange(1.0, arms + 1)}))
                        yield tuple(np.broadcast_to(table, arms).tolist())


class Play:
    """A few whole runs of a policy, to see which rules it follows."""

    def __init__(self, policy: Policy, family: str, means: Means, horizon: int) -> None:
        self.law = HistoryLaw(Player(policy, horizon), tuple(FAMILIES[family](mean) for mean in means), horizon)

    @cached_property
    def _histories(self) -> Histories:
        return self.law.draw(generator(0), int(np.clip(2**16 // (len(self.law.arms) * self.law.length), 4, 256)))

    def follows(self, rule: Term, values: Values) -> bool:
        """Whether the rule allows the arms that were pulled, in early, middle and late rounds."""
        time, rest = open_binder(rule)
        arm, rest = open_binder(rest)
        history, allowed = open_binder(rest)
        spaced = (space(1, self.law.length, _ROUNDS_TESTED // 2).round() for space in (np.linspace, np.geomspace))
        for t in np.union1d(*spaced).tolist():
            pulled = self._histories.action(len(self.law.arms), t)
            if not _new().holds(allowed, {**values, time: t, arm: pulled, history: self._histories}):
                return False
        return True


@dataclass(frozen=True)
class Bound:
    theorem: str
    regret: Regret
    term: Term
    hypotheses: tuple[Term, ...]

    def _value(self, values: Values) -> float | None:
        """None unless every hypothesis is confirmed."""
        evaluator = _new()
        with suppress(Unsampled):
            if all(evaluator.holds(hypothesis, values) for hypothesis in self.hypotheses):
                value = float(exact(evaluator(erased(self.term), values)))
                return value if np.isfinite(value) else None
        return None


@dataclass(frozen=True)
class LowerBound(Bound):
    """Every policy has at least this regret on some instance of the family."""

    family: str
    instances: HardInstances | None = None

    def at(self, arms: int, horizon: int) -> float | None:
        return self._value(_defined(_sizes(self.regret, arms, horizon), self.hypotheses))


@dataclass(frozen=True)
class UpperBound(Bound):
    """A policy that follows the rule has at most this regret on each instance that meets the hypotheses."""

    rule: Term

    def at(self, play: Play) -> float | None:
        arms = play.law.arms
        values = _sizes(self.regret, len(arms), play.law.length)
        for variable in self.regret.laws.free:
            if variable.sort is sorts.function(sorts.INT, sorts.law(sorts.REAL)):
                values[variable] = lambda arm: arms[int(arm) - 1]
            elif variable.sort is sorts.function(sorts.INT, sorts.REAL):
                values[variable] = lambda arm: play.law.instance.mean.take(np.asarray(arm, dtype=int) - 1, mode="clip")
        values = _defined(values, self.hypotheses)
        if (pulls_each := play.law.player.policy.pulls_each) is not None:
            values = {v: float(pulls_each) for v in self.rule.free if v.sort is sorts.INT} | values
        with suppress(Unsampled):
            law_of = _new()(self.regret.laws, values)
            same_arms = all(law_of(float(number)) == arm for number, arm in enumerate(arms, 1))
            if same_arms and play.follows(self.rule, values):
                return self._value(values)
        return None


def bounds_in(theorem: str, hypotheses: Sequence[Term], conclusion: Term) -> Iterator[LowerBound | UpperBound]:
    """The bounds in a statement: "some means have regret >= b", or "regret <= b" if a rule is followed."""
    given = _parts(hypotheses)
    for claim in conjuncts(conclusion):
        if is_app(claim, ops.IMPLIES):
            yield from bounds_in(theorem, (*given, claim.args[0]), claim.args[1])
        elif is_app(claim, ops.EXISTS):
            means, body = tree.opened(claim.args[0], And(*given).free)
            for larger, smaller in filter(None, map(_ordered, conjuncts(body))):
                regret = _regret(larger)
                if regret and (family := _family(regret.laws, means)):
                    yield LowerBound(theorem, regret, smaller, given, family)
        elif (sides := _ordered(claim)) and (regret := _regret(sides[1])):
            subject = (regret.arms, regret.horizon, regret.policy)
            rule = next((h for h in given if is_app(h, FOLLOWS) and h.args[:3] == subject), None)
            if isinstance(rule, App):
                yield UpperBound(theorem, regret, sides[0], tuple(h for h in given if h != rule), rule.args[3])


def _ordered(claim: Term) -> tuple[Term, Term] | None:
    """The larger and the smaller side of an inequality."""
    if not is_app(claim, ops.GE, ops.GT, ops.LE, ops.LT):
        return None
    left, right = claim.args
    return (left, right) if claim.op in (ops.GE, ops.GT) else (right, left)


def _regret(term: Term) -> Regret | None:
    match value := erased(term):
        case App(ops.INTEGRAL, (App(ops.HISTORY_LAW, (Var() as K, Var() as T, Var() as policy, Lam() as laws)), _)):
            if value == erased(Instance(Bandit(K, T, policy), "nu", "p", laws).regret):
                return Regret(K, T, policy, laws)
    return None


def _family(laws: Lam, means: Var) -> str | None:
    arm, law = open_binder(laws)
    if means.sort is not sorts.function(sorts.INT, sorts.REAL) or not isinstance(law, App):
        return None
    simulated = (constants.NORMAL(means(arm), 1), constants.BERNOULLI(means(arm)))
    return _FAMILY_NAMES[law.op] if law in simulated else None


def _without_policy(term: Term, policy: Var) -> tuple[Term, list[Term]]:
    """The term with a variable for each arm that it picks by the policy, such as the least pulled, and their ranges."""
    for part in subterms(term):
        if is_app(part, ops.ARGMAX, definitions.ARGMIN) and policy in part.free and not part.loose:
            arm = fresh("picked", sorts.INT, term.free)
            rest, ranges = _without_policy(tree.replace(term, {part: arm}), policy)
            return rest, [between(part.args[0], arm, part.args[1]), *ranges]
    return term, []


def _parts(hypotheses: Sequence[Term]) -> tuple[Term, ...]:
    return tuple(conjuncts(erased(And(*hypotheses))))


def _sizes(regret: Regret, arms: int, horizon: int) -> dict[Var, Any]:
    return {regret.arms: float(arms), regret.horizon: float(horizon)}


def _defined(values: Values, hypotheses: Sequence[Term]) -> dict[Var, Any]:
    """The values, with those that hypotheses of the form `x == ...` fix."""
    known = dict(values)
    for hypothesis in hypotheses:
        match hypothesis:
            case App(ops.EQ, (Var() as variable, value)) if variable not in known:
                with suppress(Unsampled):
                    known[variable] = _new()(value, known)
    return known


def _new() -> Sampler:
    return Sampler(runs=1000, risk=Risk(1e-9), seed=(0,))
