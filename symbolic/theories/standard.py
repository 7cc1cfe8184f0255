"""The theories that scripts, documents and one-line claims are judged with."""

from importlib import import_module

from symbolic.language.theorems import Theorem
from symbolic.theory import combined

NAMES = ("sums", "probability", "divergences", "families", "bandits", "vectors", "covariance")
"""Where two have a rule for one constant, that of the earlier is tried first."""

_PACKAGES = [import_module(f"symbolic.theories.{name}") for name in NAMES]
STANDARD = combined(*(package.THEORY for package in _PACKAGES))

THEOREMS = {
    value.name: value
    for package in _PACKAGES
    if hasattr(package, "rules")
    for value in vars(package.rules).values()
    if isinstance(value, Theorem)
}
"""The theorems that the theories tag, by name."""
