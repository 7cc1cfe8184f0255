"""A model: cells, and how the variables of a problem are made from them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from random import Random
from typing import TypeAlias

from symbolic.numeric.cells import Cells, Path, Span, Style
from symbolic.numeric.doubt import CannotTell, Undefined
from symbolic.numeric.drawing import Value, drawn
from symbolic.terms.sorts import POLICY, Sort
from symbolic.terms.tree import Op, Term, Var

Scope: TypeAlias = tuple[Value, ...]
"""The values of the bound variables, innermost last."""
Code: TypeAlias = Callable[["Model", Scope], Value]
"""A compiled term."""
Comparison: TypeAlias = tuple[Op, Code, Code, Scope]
Cause: TypeAlias = Comparison | list[Path] | None
"""What settled a proposition: a comparison of numbers, or failing that the cells to suspect."""


class Model(Cells):
    """With `junk`, the model is one of the total logic: what has no value gets an arbitrary one."""

    def __init__(
        self,
        random: Random,
        style: Style = Style(),  # noqa: B008 (styles are immutable)
        likely: Mapping[Hashable, Span] | None = None,
        built: Mapping[int, Code] | None = None,
        *,
        fuel: int = 100_000,
        junk: bool = False,
    ) -> None:
        super().__init__(random, style, likely or {}, fuel)
        self.built = built or {}  # by variable: how it is computed from the others, if it is not drawn
        self.junk = junk
        self.is_lenient = False  # whether a part of a proposition may settle it though another has no value
        self.has_coordinates = style.odd_laws  # whether there are more outcomes than `drawing.outcomes`
        self.last: Cause = None  # of the proposition evaluated last

    def variable(self, variable: Var) -> Value:
        if variable.key in self.built:
            return self.built[variable.key](self, ())
        if variable.sort is POLICY:  # it keeps note of what it was asked, for its description
            return self.remembered(variable.key, lambda: drawn(self, POLICY, (variable.key,)))
        return drawn(self, variable.sort, (variable.key,))

    def unspecified(self, name: str, sort: Sort) -> Value:
        """A value that the logic leaves open. No verdict may rest on one."""
        if not self.junk:
            raise CannotTell
        return drawn(self, sort, ("junk", name, sort))

    def fault(self, term: Term, strict: bool) -> None:
        """A term has no value. Returns only if the model has junk to put in its place."""
        if not self.junk:
            raise Undefined(term) if strict else CannotTell
