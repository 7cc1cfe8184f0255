"""Named families of laws. The prover needs no rule for them, since it works from their densities."""

from symbolic.theories.families.models import MEANINGS
from symbolic.theory import Theory

THEORY = Theory(meanings=MEANINGS)
