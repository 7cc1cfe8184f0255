"""What the engine is told of a piece of mathematics. `symbolic/theories` has one folder for each."""

from dataclasses import dataclass, field

from symbolic.models import drawing
from symbolic.models.model import Meanings
from symbolic.prover import claims
from symbolic.prover.context import Rulebook


@dataclass(frozen=True, eq=False)
class Theory:
    rules: Rulebook = field(default_factory=Rulebook)  # for the prover
    meanings: Meanings = field(default_factory=Meanings)  # for the evaluator


def combined(*theories: Theory) -> Theory:
    """Logic and real arithmetic, with these theories. A claim is judged with one such value."""
    return Theory(
        sum((theory.rules for theory in theories), claims.RULES),
        sum((theory.meanings for theory in theories), drawing.MEANINGS),
    )
