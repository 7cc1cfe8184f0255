"""A model in the words that a person would use."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic.numeric import numbers
from symbolic.numeric.cells import Path
from symbolic.numeric.doubt import CannotTell, Undefined
from symbolic.numeric.drawing import SHAPE, Function, Named, drawn, last_index, outcomes
from symbolic.numeric.histories import HistoryLaw
from symbolic.numeric.measures import Atoms, Measure, OnOutcomes
from symbolic.numeric.model import Model
from symbolic.numeric.problems import Problem
from symbolic.numeric.spelling import spelled
from symbolic.numeric.vectors import Product
from symbolic.terms import sorts
from symbolic.terms.sorts import HISTORY, INT, OUTCOME, POLICY, PROP, Sort
from symbolic.terms.tree import Lam, Term, Var, children, fill


def witness(problem: Problem, model: Model, read: list[Path]) -> dict[str, str]:
    """The variables that were drawn, as far as they were `read`. Those that a hypothesis defines are left out."""
    entries: dict[str, str] = {}
    for variable in (*problem.variables, *problem.recipes.helpers):
        if variable.sort is POLICY:
            try:
                entries["policy" if "policy" not in entries else variable.name] = model.variable(variable).description()
            except (CannotTell, Undefined):
                continue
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
    sort = sorts.function(INT, sorts.REAL) if sort is sorts.VECTOR else sort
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
    value = drawn(model, sort, path)
    if isinstance(value, Measure):
        return _measure(value)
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
    if sort is OUTCOME:
        return f"outcome {value.index + 1}"
    if sort is HISTORY:
        return ", ".join(
            f"{p[-2]}[{p[-1]}] = {spelled(model.values[p])}" for p in sorted(read, key=lambda p: str(p[::-1]))
        )
    if sort is POLICY:
        return str(value.description())
    return str(value).lower() if sort is PROP else spelled(value)


def _measure(measure: Measure) -> str:
    if isinstance(measure, Named):
        return measure.name()
    if isinstance(measure, OnOutcomes):
        return ", ".join(f"{spelled(mass)} on outcome {n}" for n, mass in enumerate(measure.masses, 1))
    if isinstance(measure, Product):
        return "independent coordinates: " + "; ".join(map(_measure, measure.factors))
    if isinstance(measure, HistoryLaw):
        return f"two rounds of a bandit with arms {' and '.join(map(_measure, measure.arms))}"
    assert isinstance(measure, Atoms)
    masses = measure.masses
    if numbers.is_nought(numbers.total(mass for _, mass in masses) - 1):
        if len(masses) == 1:
            return f"always {spelled(masses[0][0])}"
        if [atom for atom, _ in masses] == [1, 0]:
            return f"Bernoulli({spelled(masses[0][1])})"
    return ", ".join(f"{spelled(mass)} on {spelled(atom)}" for atom, mass in masses) or "0"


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
