"""Theorems that are written with the notation of the standard theories, and checked with all of them."""

from collections.abc import Callable, Sequence

from symbolic.language import outline
from symbolic.language.outline import Line
from symbolic.language.theorems import Statement, Theorem
from symbolic.prover.hints import ByAxiom
from symbolic.terms.tree import TermLike, as_term
from symbolic.theories.bandits.constants import Bandit, Instance
from symbolic.theories.standard import STANDARD


class Proof(outline.Proof):
    """What a theorem's function is handed, to write its hypotheses and steps into."""

    def bandit(self, arms: TermLike, horizon: TermLike) -> Bandit:
        """Any policy on arms 1..`arms`, for `horizon` rounds."""
        return Bandit(as_term(arms), as_term(horizon), new_index=self.index)

    def obtain_densities(self, first: Instance, second: Instance) -> Line:
        """From here on, let each arm's `pdf` be its density against one base measure."""
        variables = [first.bandit.reward_base, first.densities, second.densities]
        common = ByAxiom("common_base")
        return self.obtain(variables, first.has_densities, second.has_densities, by=common, why="a common base")


def theorem(title: str = "", *, forms: Sequence[Theorem] = ()) -> Callable[[Callable[[Proof], Statement]], Theorem]:
    """Make a function into a theorem. Its docstring is the statement in words, and it returns its conclusion."""
    return lambda script: Theorem(script, STANDARD, title, forms, Proof)
