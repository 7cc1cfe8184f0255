"""A model: cells, and how the variables of a problem are made from them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields
from random import Random
from typing import Any

from symbolic.models.cells import Cells, Path, Span, Style
from symbolic.models.failures import CannotTell, Undefined
from symbolic.models.recipes import RecipeFinder
from symbolic.models.runs import Run
from symbolic.terms.sorts import Sort, is_function, is_measure
from symbolic.terms.tree import Op, Term, Var

type Value = Any
"""What a term of any sort is worth. Functions are curried."""
type Scope = tuple[Value, ...]
"""The values of the bound variables, innermost last."""
type Code = Callable[[Model, Scope], Value]
"""A compiled term."""
type Comparison = tuple[Op, Code, Code, Scope]
type Cause = Comparison | list[Path] | None
"""What settled a proposition: a comparison of numbers, or failing that the cells to suspect."""


@dataclass(frozen=True)
class SortMeaning:
    """How to make and show the values of one sort."""

    drawn: Callable[[Model, Path], Value]  # one value, from the cells under a path
    arbitrary: Callable[[Model, Run], Value]  # every value, over the runs
    described: Callable[[Model, Value, list[Path]], str]  # a value, given the cells of it that were read
    name: str = ""  # what a witness calls such a variable, if its value can be described however it was made


@dataclass(frozen=True, eq=False)
class Meanings:
    """What a theory teaches the evaluator. The sum of two teaches both."""

    constants: Mapping[Op, Callable[..., Value]] = field(default_factory=dict)
    """The value of each primitive, from the model and the values of its arguments."""
    shortcuts: Mapping[Op, Callable[..., Value]] = field(default_factory=dict)
    """The same for a defined constant that is hard to unfold. If it gives something false, the definition is used."""
    sorts: Mapping[Sort, SortMeaning] = field(default_factory=dict)
    functions: Mapping[Sort, Callable[[Model, Sort, Path], Value]] = field(default_factory=dict)
    """Draws a function of each sort, given the sort of its result."""
    measures: Mapping[Sort, Callable[[Model, Sort, Path], Value]] = field(default_factory=dict)
    """Draws a measure on each sort, given the sort of the measure."""
    recipes: Mapping[str, RecipeFinder] = field(default_factory=dict)
    """Each reads from the hypotheses how to build some variables."""

    def __add__(self, other: Meanings) -> Meanings:
        return Meanings(*({**getattr(self, part.name), **getattr(other, part.name)} for part in fields(self)))


class Model(Cells):
    """With `junk`, the model is one of the total logic: what has no value gets an arbitrary one."""

    def __init__(
        self,
        meanings: Meanings,
        random: Random,
        style: Style = Style(),  # noqa: B008 (styles are immutable)
        likely: Mapping[Hashable, Span] | None = None,
        built: Mapping[int, Code] | None = None,
        *,
        fuel: int = 100_000,
        junk: bool = False,
    ) -> None:
        super().__init__(random, style, likely or {}, fuel)
        self.meanings = meanings
        self.built = built or {}  # by variable: how it is computed from the others, if it is not drawn
        self.junk = junk
        self.is_lenient = False  # whether a part of a proposition may settle it though another has no value
        self.has_coordinates = style.odd_laws  # whether there are more outcomes than `drawing.outcomes`
        self.last: Cause = None  # of the proposition evaluated last

    def variable(self, variable: Var) -> Value:
        if variable.key in self.built:
            return self.built[variable.key](self, ())
        return self.drawn(variable.sort, (variable.key,))

    def drawn(self, sort: Sort, path: Path) -> Value:
        """The value of a sort that the cells under a path make."""
        meanings = self.meanings
        if sort in meanings.sorts:
            return meanings.sorts[sort].drawn(self, path)
        if is_measure(sort) and sort.parts[0] in meanings.measures:
            return self.remembered(("drawn", path), lambda: meanings.measures[sort.parts[0]](self, sort, path))
        if is_function(sort) and sort.parts[0] in meanings.functions:
            return meanings.functions[sort.parts[0]](self, sort.parts[1], path)
        raise CannotTell

    def unspecified(self, name: str, sort: Sort) -> Value:
        """A value that the logic leaves open. No verdict may rest on one."""
        if not self.junk:
            raise CannotTell
        return self.drawn(sort, ("junk", name, sort))

    def fault(self, term: Term, strict: bool) -> None:
        """A term has no value. Returns only if the model has junk to put in its place."""
        if not self.junk:
            raise Undefined(term) if strict else CannotTell
