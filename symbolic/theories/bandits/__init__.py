"""Policies, histories, and the law that a policy and the arms give a history."""

from symbolic.theories.bandits.models import MEANINGS
from symbolic.theories.bandits.rules import RULES
from symbolic.theory import Theory

THEORY = Theory(rules=RULES, meanings=MEANINGS)
