"""What the evaluator cannot get from a family's density alone."""

from symbolic.models import curves, measures
from symbolic.models.curves import Curve, Real
from symbolic.models.drawing import normal
from symbolic.models.measures import Measure
from symbolic.models.model import Meanings, Model
from symbolic.theories.families.constants import NORMAL


def _around_an_unknown(model: Model, mean: Real, variance: Real) -> Measure | None:
    """A normal law whose mean is itself being drawn: that mean, plus noise."""
    if type(mean) is not Curve or curves.sign(variance) <= 0:
        return None
    return measures.Image(model, normal(0, curves.number(variance)), lambda noise: mean + noise)


MEANINGS = Meanings(shortcuts={NORMAL: _around_an_unknown})
