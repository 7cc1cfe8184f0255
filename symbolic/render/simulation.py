"""A simulation as text for the terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from symbolic.simulation.bounds import Means
from symbolic.simulation.experiment import Curve, Estimate, PolicyResult, Simulation

_GROUPS_SHOWN = 12


def lines(simulation: Simulation) -> Iterator[str]:
    yield (
        f"K = {simulation.arms} {simulation.rewards.capitalize()} arms, T = {simulation.horizon:,},"
        f" runs = {simulation.runs:,}, seed = {simulation.seed}; +/- is one standard error"
    )
    if simulation.hard_pair_of:
        yield f"Instances: the hard pair of {simulation.hard_pair_of}"
    for bound in simulation.lower_bounds:
        yield f"{bound.theorem}: on some instance, every policy has regret >= {bound.formula} = {_number(bound.value)}"
    for result in simulation.policies:
        yield from ("", result.policy + (f" with m = {result.pulls_each}" if result.pulls_each else ""))
        yield from _aligned(list(_rows(result)))


def _rows(result: PolicyResult) -> Iterator[tuple[str, str, str]]:
    for name, measured in zip(("nu", "nu'"), result.instances, strict=False):
        yield f"regret on {name}", _estimate(measured.regret), f"means {_means(measured.means)}"
        for bound in measured.upper_bounds:
            yield "  proved at most", _number(bound.value), f"{bound.theorem}: {bound.formula}"
    divergence = result.divergence
    other = "" if len(result.instances) > 1 else f"; nu' has means {_means(divergence.alternative)}"
    yield "KL(P_nu, P_nu')", _estimate(divergence.histories), f"Lemma 3, left side{other}"
    yield "sum of E[n(i)] KL(i)", _estimate(divergence.arms), "Lemma 3, right side"
    for curve in result.curves:
        yield from _worst(curve)


def _worst(curve: Curve) -> Iterator[tuple[str, str, str]]:
    last = curve.points[-1]
    if curve.kind == "lower" and last.regret and last.bound is not None:
        yield (
            "worst regret",
            _estimate(last.regret),
            f"on the instances of {curve.theorem}: at least {_number(last.bound)}",
        )


def _aligned(rows: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
    return (f"  {what:{first}}  {value:{second}}  {note}" for what, value, note in rows)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _estimate(estimate: Estimate) -> str:
    if estimate.error is None:
        return _number(estimate.mean)
    error = 0 if estimate.error < 1e-12 * abs(estimate.mean) else float(f"{estimate.error:.2g}")
    return f"{_number(estimate.mean)} +/- {_number(error)}"


def _means(means: Means) -> str:
    """As in `0.5, 0 (x9)`."""
    parts = []
    for mean, equal in groupby(means):
        count = len(list(equal))
        parts += [f"{mean:.4g} (x{count})"] if count > 3 else [f"{mean:.4g}"] * count
    return ", ".join(parts if len(parts) <= _GROUPS_SHOWN else [*parts[:_GROUPS_SHOWN], "..."])
