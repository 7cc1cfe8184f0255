"""A model in the words that a person would use."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic.models.cells import Path
from symbolic.models.drawing import SHAPE, Function, last_index, outcomes
from symbolic.models.failures import CannotTell, Undefined
from symbolic.models.measures import Measure
from symbolic.models.model import Model
from symbolic.models.problems import Problem
from symbolic.terms import sorts
from symbolic.terms.sorts import INT, OUTCOME, PROP, Sort
from symbolic.terms.tree import Lam, Term, Var, children, fill


def witness(problem: Problem, model: Model, read: list[Path]) -> dict[str, str]:
    """The variables that were drawn, as far as they were `read`. Those that a hypothesis defines are left out."""
    entries: dict[str, str] = {}
    for variable in (*problem.variables, *problem.recipes.helpers):
        meaning = model.meanings.sorts.get(variable.sort)
        if meaning is not None and meaning.name:
            with suppress(CannotTell, Undefined):
                name = variable.name if meaning.name in entries else meaning.name
                entries[name] = meaning.described(model, model.variable(variable), [])
        elif variable in problem.recipes.in_words:
            entries[variable.name] = problem.recipes.in_words[variable]
        elif _is_idle(model, variable):
            continue
        elif variable not in problem.recipes.terms or variable in problem.recipes.spares:
            source = variable
            while source in problem.recipes.spares:
                source = problem.recipes.spares[source]
            own = [path for path in dict.fromkeys(read) if path[0] == source.key]
            if own or sorts.is_number(variable.sort) or (source is variable and sorts.is_measure(variable.sort)):
                entries.update(_entries(model, variable.name, variable.sort, (source.key,), own))
    return entries


def _is_idle(model: Model, variable: Var) -> bool:
    """Whether it is a law on a single outcome, of which there is only one."""
    return variable.sort is sorts.law(OUTCOME) and outcomes(model) == 1


def _entries(model: Model, name: str, sort: Sort, path: Path, read: list[Path]) -> Iterator[tuple[str, str]]:
    if sorts.is_function(sort) and sort.parts[0] is INT:
        last = last_index(model, sort.parts[1], path)
        for index in sorted({p[len(path)] for p in read} - {SHAPE}, key=lambda index: int(str(index))):
            onwards = "..." if index in (last, -last) else ""
            inner = f"{name[:-1]}, {index}{onwards}]" if name.endswith("]") else f"{name}[{index}{onwards}]"
            yield from _entries(model, inner, sort.parts[1], (*path, index), _under(read, (*path, index)))
    else:
        yield name, _described(model, sort, path, read)


def _under(read: list[Path], path: Path) -> list[Path]:
    return [p for p in read if p[: len(path)] == path]


def _described(model: Model, sort: Sort, path: Path, read: list[Path]) -> str:
    value = model.drawn(sort, path)
    if isinstance(value, Measure):
        return value.description()
    if isinstance(value, Function):
        if value.formula is not None:
            return value.formula()
        places = sorted({p[len(path)] for p in read} - {"kind", "round", "tail", SHAPE}, key=str)
        parts = {
            place: _described(model, sort.parts[1], (*path, place), _under(read, (*path, place))) for place in places
        }
        if sort.parts == (OUTCOME, PROP):
            return "{" + ", ".join(str(place) for place, text in parts.items() if text == "true") + "}"
        if len(set(parts.values())) == 1 and sort.parts[0] is not INT:
            return next(iter(parts.values())) + value.factor
        word = "at" if sort.parts[0] in (OUTCOME, INT) else "if"
        return (", ".join(f"{text} {word} {place}" for place, text in parts.items()) or "any") + value.factor
    return model.meanings.sorts[sort].described(model, value, read)


def in_context(claim: Term, part: Term) -> Term:
    """A part of a claim, with its binders' own names for the variables that are bound around it."""
    seen: set[Term] = set()
    pending: list[tuple[Term, tuple[Var, ...]]] = [(claim, ())]
    while pending:
        term, around = pending.pop()
        if term == part:
            return fill(term, around)
        if term not in seen:
            seen.add(term)
            inside = (*around, Var(term.name, term.domain)) if isinstance(term, Lam) else around
            pending += [(child, inside) for child in children(term)]
    return claim
