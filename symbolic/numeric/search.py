"""The search for counterexamples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symbolic.terms.tree import Term


@dataclass(frozen=True)
class Counterexample:
    """A model, confirmed exactly, in which every hypothesis holds and the claim is false or has no value."""

    witness: Mapping[str, str]  # as a person would give it: {"K": "2", "policy": "always arm 2"}
    sides: tuple[str, str] | None = None  # what the two sides of a relation are worth there
    undefined: Term | None = None  # the term that has no value, if that is the fault


@dataclass(frozen=True)
class Findings:
    counterexample: Counterexample | None = None
    cases: int = 0  # how many models were confirmed to meet every hypothesis


def search(claim: Term, hypotheses: Sequence[Term], *, seconds: float, thorough: bool) -> Findings:
    """Look for a counterexample. The first look is cheap enough to take before every proof."""
    return Findings()
