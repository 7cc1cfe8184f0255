"""Play real policies, and compare their regret with the bounds of the library."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import cast

import proofs
from symbolic.language.outline import Citation, Line
from symbolic.language.theorems import Theorem
from symbolic.prover.hints import Witnesses
from symbolic.render.plot import inline_svg
from symbolic.simulation.bounds import Bound, HardInstances, LowerBound, Means, bounds_in
from symbolic.simulation.experiment import Experiment, Simulation
from symbolic.simulation.laws import FAMILIES, Coin, Gaussian
from symbolic.simulation.policies import Choose, built_in
from symbolic.terms import limits, sorts
from symbolic.terms.errors import InputError
from symbolic.terms.tree import Term

_DEFAULT_ARMS = 5


def simulate(
    policy: str | Choose | Iterable[str | Choose] = "ucb",
    *,
    arms: int | None = None,
    horizon: int = 1000,
    runs: int = 1000,
    means: Iterable[float] | None = None,
    rewards: str = Gaussian.name,
    seed: int = 0,
    curves: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Simulation:
    """Measure the regret of a policy, or of several, on the given means or else on the lower bound's hard pair.

    A policy is a name, "all", or a function from the `Past` of many runs to their next arms, counted from 0.
    With `curves`, shorter horizons and the instances of every lower bound are played too, for a plot.

    >>> simulate(lambda past: 1, means=[0.5, 0.25], horizon=100, runs=10).policies[0].instances[0].regret.mean
    25.0
    """
    if rewards not in FAMILIES:
        raise InputError(f"rewards are {' or '.join(FAMILIES)}, not {rewards!r}")
    given = None if means is None else _checked_means(means, rewards)
    arms = _whole(
        "the number of arms", (len(given) if given else _DEFAULT_ARMS) if arms is None else arms, 2, limits.MAX_ARMS
    )
    if given and len(given) != arms:
        raise InputError(f"there are {arms} arms but {len(given)} means")
    horizon = _whole("the horizon", horizon, 1, limits.MAX_HORIZON)
    runs, seed = _whole("the number of runs", runs, 1, limits.MAX_RUNS), _whole("the seed", seed, 0, 2**64 - 1)
    policies = _checked_policies(policy, list(built_in(arms, horizon, rewards)))
    experiment = Experiment(arms, horizon, runs, rewards, seed, given, _library_bounds(), progress)
    return experiment.run(policies, curves=curves)


def regret_svg() -> str:
    """An `<svg>` element for an HTML page: UCB and explore-then-commit beside the bounds of the library."""
    experiment = Experiment(3, 1000, 200, Gaussian.name, 0, None, _library_bounds(), lambda done, total: None)
    return inline_svg(experiment.run(["ucb", "etc"], curves=True))


def _library_bounds() -> list[Bound]:
    return [bound for theorem in proofs.LIBRARY.values() if _mentions_regret(theorem) for bound in _bounds_of(theorem)]


def _mentions_regret(theorem: Theorem) -> bool:
    """Whether its file does. A statement comes only from running the script, whose algebra can outlast a simulation."""
    return "regret" in inspect.getsource(sys.modules[theorem.script.__module__]).lower()


def _bounds_of(theorem: Theorem) -> Iterator[Bound]:
    for bound in bounds_in(theorem.name, theorem.lemma.hypotheses, theorem.lemma.conclusion):
        yield replace(bound, instances=_instances(theorem, bound)) if isinstance(bound, LowerBound) else bound


def _instances(theorem: Theorem, bound: LowerBound) -> HardInstances | None:
    """The means that the proof offers for "there is an instance", or else those of a lower bound that it cites."""
    lines = (theorem.outline.conclusion, *reversed(theorem.outline.lines))
    for line in lines:
        if means := tuple(_offered(line)):
            return HardInstances(bound.regret, means, tuple(hypothesis.term for hypothesis in line.given))
    reasons = (reason.source if isinstance(reason, Citation) else reason for line in lines for reason in line.reasons)
    cited = (other for reason in reasons if isinstance(reason, Theorem) for other in _bounds_of(reason))
    return next((b.instances for b in cited if isinstance(b, LowerBound) and b.family == bound.family), None)


def _offered(line: Line) -> Iterator[Term]:
    for reason in line.reasons:
        for means, *_ in reason.candidates if isinstance(reason, Witnesses) else ():
            if sorts.fits(means.sort, sorts.function(sorts.INT, sorts.REAL)):
                yield means


def _whole(what: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def _checked_means(means: Iterable[float], rewards: str) -> Means:
    if isinstance(means, str) or not isinstance(means, Iterable):
        raise InputError(f"the means must be a list of numbers, not {means!r}")
    listed = list(means)
    low, high = (0, 1) if rewards == Coin.name else (-limits.MAX_MEAN, limits.MAX_MEAN)
    for mean in listed:
        if not isinstance(mean, Real) or not low <= cast(float, mean) <= high:
            raise InputError(f"the mean of a {rewards} arm must be a number from {low:,} to {high:,}, not {mean}")
    if len(listed) < 2:
        raise InputError("give a mean for each of at least 2 arms")
    return tuple(map(float, listed))


def _checked_policies(policy: str | Choose | Iterable[str | Choose], names: Sequence[str]) -> list[str | Choose]:
    listed = list(policy) if isinstance(policy, Iterable) and not isinstance(policy, str) else [policy]
    policies: list[str | Choose] = []
    for one in listed or [""]:
        if not callable(one) and one not in (*names, "all"):
            raise InputError(f"there is no policy {one!r}: choose from {', '.join(names)} or all")
        policies += [chosen for chosen in (names if one == "all" else [one]) if chosen not in policies]
    return policies
