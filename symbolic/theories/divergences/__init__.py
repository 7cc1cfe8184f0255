"""KL divergence, total variation, and the Hellinger and chi-squared distances."""

from symbolic.theories.divergences.rules import RULES
from symbolic.theory import Theory

THEORY = Theory(rules=RULES)
