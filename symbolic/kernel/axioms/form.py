"""The form of an axiom."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic.terms.logic import Implies, closure
from symbolic.terms.tree import Term, Var


@dataclass(frozen=True)
class Axiom:
    """For all values of `variables`, the `guards` imply the `conclusion`, whatever undefined terms are worth."""

    name: str
    summary: str
    variables: Sequence[Var]
    guards: Sequence[Term]
    conclusion: Term

    def __post_init__(self) -> None:
        """Whoever holds an axiom must not be able to drop one of its guards."""
        object.__setattr__(self, "variables", tuple(self.variables))
        object.__setattr__(self, "guards", tuple(self.guards))

    @property
    def statement(self) -> Term:
        return closure(self.variables, Implies(*self.guards, self.conclusion))
