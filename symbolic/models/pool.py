"""Models of a set of hypotheses, found once for all the claims that are tested under them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from random import Random

from flint import ctx

from symbolic.models.cells import Path, Span, Style
from symbolic.models.irrationals import Number
from symbolic.models.model import Model
from symbolic.models.problems import Problem
from symbolic.models.solving import satisfy
from symbolic.terms.memory import memo_search

BITS = 96
FUEL_A_UNIT = 300
"""How much of a model's fuel makes one unit of a `Budget`."""


@dataclass(frozen=True)
class Effort:
    """How far a search goes. A unit of fuel is a few microseconds."""

    models: int
    fuel: int
    fuel_per_model: int
    descents: int = 0

    def scaled_for(self, problem: Problem) -> tuple[int, int]:
        """The fuel in all, and for one model. One with measures costs as much as a hundred of numbers."""
        scale = 5 if self.descents and problem.is_dear else 1
        return scale * self.fuel, scale * self.fuel_per_model

    def mendings(self, problem: Problem) -> int:
        """How many times a model may be mended before it is given up."""
        count = len(problem.conditions)
        return 12 + 4 * count if self.descents else 4 + 3 * count


QUICK = Effort(16, 1500, 1200)
BRIEF = Effort(80, 6000, 3000, descents=1)
THOROUGH = Effort(1200, 120_000, 40_000, descents=10)


class Size(IntEnum):
    """How large a model with measures or sequences is. The work on it can grow exponentially with its counts."""

    LEAST = 0
    SMALL = 1
    GENERAL = 2  # small, but with no special structure: a false equation fails in almost any such model
    LARGER = 3


def style_of(turn: int, random: Random, odd_laws: bool, size: Size | None) -> Style:
    """How to draw the cells of a model. Early turns take plain numbers, and later ones finer and larger ones."""
    reach = 0 if turn < 10 else random.choice((0, 1, 1, 2) if turn < 60 else (0, 1, 1, 2, 2, 3))
    if size is Size.GENERAL:
        return Style(min(reach, 1), random.choice((0, 0, 0.8)), 0, 1, is_general=True)
    largest_count = random.choice((2, 2, 2, 3, 3, 8)) if size is Size.LARGER else None if size is None else int(size)
    edges = 1 if turn == 1 else random.choice((0, 0.15, 0.3, 0.6) if size is None else (0, 0.2, 0.5, 0.9))
    return Style(
        reach,
        edges,
        random.choice((0, 0, 0.3, 0.6)),
        largest_count,
        odd_laws=odd_laws and turn >= 20 and random.random() < 0.25,
    )


@dataclass(frozen=True)
class Start:
    """The cells that make the hypotheses true. A claim draws any others that it reads."""

    style: Style
    size: Size | None
    values: Mapping[Path, Number]
    spans: Mapping[Path, Span]

    def model(self, problem: Problem, random: Random) -> Model:
        model = problem.model(random, self.style, 0)
        model.values, model.spans = dict(self.values), dict(self.spans)
        return model


def pool(problem: Problem, effort: Effort) -> tuple[Start, ...]:
    """Models of a problem's hypotheses. It depends on those alone, and not on the claim or on what was asked before.

    More effort is spent only where less has found no model.
    """
    for each in (QUICK, BRIEF, THOROUGH):
        question = (
            problem.meanings,
            tuple(problem.conditions),
            problem.keeps_counts_small,
            problem.is_dear,
            problem.junk,
        )
        found = _found(question, each, problem=problem)
        if found or each.fuel >= effort.fuel:
            break
    return found


@memo_search
def _found(_question: object, effort: Effort, *, problem: Problem) -> tuple[Start, ...]:
    random, spent, found = Random(effort.fuel), dict.fromkeys(Size, 0), list[Start]()
    fuel, fuel_per_model = effort.scaled_for(problem)
    enough = QUICK.models if effort is QUICK else 3
    with ctx.workprec(BITS):
        for turn in range(effort.models):
            if sum(spent.values()) >= fuel or len(found) == enough:
                break
            # Each size gets the same fuel, so small models are many.
            size = min(spent, key=spent.__getitem__) if problem.keeps_counts_small else None
            model = problem.model(random, style_of(turn, random, effort is THOROUGH, size), fuel_per_model)
            if satisfy(model, problem.conditions, effort.mendings(problem)):
                found.append(Start(model.style, size, model.values, model.spans))
            spent[size or Size.LEAST] += fuel_per_model - model.left() + 10
    return tuple(found)
