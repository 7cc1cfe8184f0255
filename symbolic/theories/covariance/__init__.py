"""The covariance and the correlation of two random variables."""

from symbolic.theories.covariance.rules import RULES
from symbolic.theory import Theory

THEORY = Theory(rules=RULES)
