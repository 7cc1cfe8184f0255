"""The axioms: named, guarded statements, each a general textbook fact."""

from collections.abc import Mapping
from functools import cache

from symbolic.kernel.axioms import bandits, integrals, measures, reals, sums, vectors
from symbolic.kernel.axioms.form import Axiom
from symbolic.kernel.theorem import Rejected, Theorem, derive

__all__ = ["AXIOMS", "Axiom", "axiom"]

AXIOMS: Mapping[str, Axiom] = frozendict(
    {entry.name: entry for module in (reals, sums, measures, integrals, vectors, bandits) for entry in module.AXIOMS}
)


@cache
def axiom(name: str) -> Theorem:
    """|- for all its variables, each guard in turn implies its conclusion."""
    if name not in AXIOMS:
        raise Rejected(f"there is no axiom called {name!r}")
    return derive(AXIOMS[name].statement, by=name)
