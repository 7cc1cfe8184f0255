"""The figure that belongs on a report."""

from collections.abc import Sequence

import proofs
from symbolic.api.targets import Subject
from symbolic.language.theorems import Theorem
lazy from symbolic.api.simulate import regret_svg
lazy from symbolic.simulation.bounds import bounds_in


def regret_plot(subjects: Sequence[Subject]) -> str:
    """An SVG of simulated regret beside the library's bounds, if one of those is among the subjects. Else nothing."""
    theorems = [one for one in subjects if isinstance(one, Theorem) and proofs.LIBRARY.get(one.name) is one]
    if not theorems:
        return ""
    bounds = (bound for one in theorems for bound in bounds_in(one.name, one.lemma.hypotheses, one.lemma.conclusion))
    return "" if next(bounds, None) is None else regret_svg()
