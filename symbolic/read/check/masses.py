"""What goes without saying of mass functions such as `p(x)` and `p(x, y)`: they sum to 1, or to their marginals."""

import re
from collections.abc import Iterator

from symbolic.read.check.instances import sites
from symbolic.terms.abbreviations import erased
from symbolic.terms.inspection import spine
from symbolic.terms.logic import Eq, ForAll, Sum
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import Term, Var, fresh

_MASS = re.compile(r"([pq])\((\w+)(?:, (\w+))?\)")


def totals(statement: Term) -> Iterator[Term]:
    """For each mass function that a statement sums over the members `S[1]` to `S[|S|]` of a set."""
    named = {variable.name: variable for variable in statement.free}
    marginals = {name: each for name, each in named.items() if each.sort is function(REAL, REAL)}
    index, other = fresh("j", INT, statement.free), fresh("i", INT, statement.free)
    for mass, arguments in map(spine, sites(erased(statement))):
        match = _MASS.fullmatch(mass.name) if isinstance(mass, Var) else None
        sets = [spine(argument)[0] for argument in arguments]
        sizes = [named[f"|{each}|"] for each in sets if f"|{each}|" in named and each.sort is function(INT, REAL)]
        if match is None or len(sizes) != len(sets) or len(sets) != (2 if match[3] else 1):
            continue
        if not match[3]:
            if not any(name.startswith(f"{match[1]}(") and ", " in name for name in named):
                yield Eq(Sum((index, 1, sizes[0]), mass(sets[0](index))), 1)
            continue
        for kept, summed in ((0, 1), (1, 0)):
            if (marginal := marginals.get(f"{match[1]}({match[2 + kept]})")) is not None:
                point = {kept: sets[kept](other), summed: sets[summed](index)}
                total = Sum((index, 1, sizes[summed]), mass(point[0], point[1]))
                yield ForAll((other, 1, sizes[kept]), Eq(total, marginal(point[kept])))
