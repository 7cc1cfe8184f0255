"""Regret against the horizon on log axes, beside the proved bounds."""

import io
import math
import os
from pathlib import Path

lazy from matplotlib import rc_context
lazy from matplotlib.axes import Axes
lazy from matplotlib.axis import Axis
lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from symbolic.render.seals import sealed
from symbolic.simulation.experiment import Curve, PolicyResult, Simulation
from symbolic.terms.errors import InputError

_FORMATS = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}  # no date, so that a seed fixes the file
_LOWER_COLOURS = ("#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")  # told apart with any colour vision
_UPPER_COLOURS = ("#D55E00", "#7F3C8D", "#8C6D31")
_MARKERS = "os^vD"
_COLUMNS = 3


def file_format(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError("a plot is a .png, .svg or .pdf file", os.fspath(path))
    return kind


def inline_svg(simulation: Simulation) -> str:
    """The plot as an `<svg>` element."""
    text = image(simulation, "svg").decode()
    return text[text.index("<svg") :]


def image(simulation: Simulation, kind: str) -> bytes:
    with rc_context({"svg.hashsalt": "stepcheck"}):
        figure(simulation).savefig(output := io.BytesIO(), format=kind, dpi=150, metadata=_FORMATS[kind])
    return sealed(output.getvalue(), kind)


def figure(simulation: Simulation) -> Figure:
    """One panel for each policy."""
    if not all(result.curves for result in simulation.policies):
        raise InputError("a plot needs a simulation that was run with curves=True")
    count = len(simulation.policies)
    columns = 2 if count == 4 else min(count, _COLUMNS)
    rows = math.ceil(count / columns)
    drawing = Figure(figsize=(max(8, 4.6 * columns), 3.8 * rows + 1.8), layout="constrained")
    panels = drawing.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    for axes, result in zip(panels.flat, simulation.policies, strict=False):
        _panel(axes, result, simulation)
    for axes in panels.flat[count:]:
        axes.remove()
    _number_ticks(drawing.axes[0].xaxis)  # the panels share their axes
    _number_ticks(drawing.axes[0].yaxis)
    for axes in panels[:, 0]:
        axes.set_ylabel("regret")
    for axes in drawing.axes[-columns:]:
        axes.set_xlabel("horizon T")
        axes.tick_params(labelbottom=True)
    lines = {str(line.get_label()): line for axes in drawing.axes for line in axes.lines}
    labels = sorted(
        (name for name in lines if not name.startswith("_")), key=lambda name: lines[name].get_linestyle() == "-"
    )
    drawing.legend([lines[name] for name in labels], labels, loc="outside lower center", ncols=2, frameon=False)
    drawing.suptitle(f"K = {simulation.arms}, runs = {simulation.runs:,}; bars are two standard errors")
    return drawing


def _panel(axes: Axes, result: PolicyResult, simulation: Simulation) -> None:
    axes.set_title(result.policy, parse_math=False)
    axes.set(xscale="log", yscale="log")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    upper = list(dict.fromkeys(c.theorem for each in simulation.policies for c in each.curves if c.kind == "upper"))
    for number, curve in enumerate(result.curves):
        if curve.kind == "lower":
            colour = _LOWER_COLOURS[number % len(_LOWER_COLOURS)]
            _bound(axes, curve, f"{curve.theorem} (lower)", colour, "--")
            _regret(
                axes,
                curve,
                f"worst regret on the instances of {curve.theorem}",
                colour,
                _MARKERS[number % len(_MARKERS)],
            )
        elif curve.kind == "upper":
            _bound(
                axes,
                curve,
                f"{curve.theorem} (upper)",
                _UPPER_COLOURS[upper.index(curve.theorem) % len(_UPPER_COLOURS)],
                "-.",
            )
        else:
            _regret(axes, curve, f"regret on the given {simulation.rewards.capitalize()} arms", "black", "x")


def _number_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def _bound(axes: Axes, curve: Curve, label: str, colour: str, dashes: str) -> None:
    points = [(point.horizon, point.bound) for point in curve.points if point.bound and point.bound > 0]
    if points:
        marker = "_" if len(points) == 1 else ""
        axes.plot(*zip(*points, strict=True), linestyle=dashes, marker=marker, color=colour, label=label)


def _regret(axes: Axes, curve: Curve, label: str, colour: str, marker: str) -> None:
    """A regret of 0 has no place on a log axis."""
    points = [
        (p.horizon, p.regret.mean, 2 * (p.regret.error or 0)) for p in curve.points if p.regret and p.regret.mean > 0
    ]
    if points:
        horizons, means, bars = zip(*points, strict=True)
        axes.plot(horizons, means, marker=marker, markersize=4, color=colour, label=label)
        axes.errorbar(horizons, means, bars, fmt="none", color=colour, capsize=2)
