"""Random vectors with independent or Gaussian coordinates."""

from symbolic.theories.vectors.models import MEANINGS
from symbolic.theory import Theory

THEORY = Theory(meanings=MEANINGS)
