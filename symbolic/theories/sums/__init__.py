"""Finite sums, products and extrema over a range of integers."""

from symbolic.theories.sums.models import MEANINGS
from symbolic.theories.sums.rules import RULES
from symbolic.theory import Theory

THEORY = Theory(rules=RULES, meanings=MEANINGS)
