"""Measures, integrals and expectations, almost-sure statements and densities."""

from symbolic.theories.probability.models import MEANINGS
from symbolic.theories.probability.rules import RULES
from symbolic.theory import Theory

THEORY = Theory(rules=RULES, meanings=MEANINGS)
