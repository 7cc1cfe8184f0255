"""Build the random variables, densities and base measures that the hypotheses describe."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbolic.models import curves, measures
from symbolic.models.model import Model, Value
from symbolic.models.primitives import indices
from symbolic.models.recipes import Fact, Recipes
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.inspection import spine
from symbolic.terms.logic import conjuncts, is_app
from symbolic.terms.sorts import INT, OUTCOME, REAL, function, law, measure
from symbolic.terms.tree import App, Lam, Num, Op, Term, Var, bind, constant, fresh, opened, substitute

_BASE = measure(REAL)
DENSITY = constant("density", (law(OUTCOME), measure(OUTCOME), OUTCOME), REAL)  # (P, base, point)
DOMINATING = constant("dominating", (_BASE, INT, INT, function(INT, _BASE)), _BASE)  # one measure and a range of them
COORDINATE = constant("own_coordinate", (INT, INT, INT, law(REAL), OUTCOME), REAL)  # (name, index, index, law, outcome)


def _dominating(model: Model, other: measures.Measure, low: int, high: int, laws: Value) -> measures.Measure:
    return measures.dominating(model, [other, *map(laws, indices(model, low, high))])


CONSTANTS: dict[Op, Callable[..., Value]] = {
    DENSITY: lambda _, law, base, point: measures.density_against(law, base, point),
    DOMINATING: _dominating,
    COORDINATE: lambda _, name, i, j, law, point: point.coordinate((name, curves.integer(i), curves.integer(j)), law),
}


def from_laws(recipes: Recipes, known: Sequence[Fact]) -> None:
    """A variable with a stated law or independence gets a coordinate of its own, and a density comes from its law."""
    for fact in known:
        if is_app(fact.body, ops.EQ):
            for image, other in (fact.body.args, fact.body.args[::-1]):
                if is_app(image, ops.DISTRIBUTION) and image.args[0].sort.parts[0] is OUTCOME:
                    _own_law(recipes, fact, image.args[1], other)
                    break
    said_explicitly = set(recipes.terms)
    for fact in known:
        if is_app(fact.body, definitions.INDEPENDENT, definitions.MUTUALLY_INDEPENDENT):
            _independence(recipes, fact, said_explicitly)
    for fact in known:
        if is_app(fact.body, ops.HAS_DENSITY):
            _density(recipes, fact, said_explicitly)


def _independence(recipes: Recipes, fact: Fact, said_explicitly: set[Var]) -> None:
    assert isinstance(fact.body, App)
    for variable in (part for part in fact.body.args if isinstance(part, Lam)):
        bound = fact.variables
        if variable.domain is INT:
            index, member = opened(variable, frozenset(bound))
            assert isinstance(member, Lam)
            bound, variable = (*bound, index), member
        head, arguments = spine(variable.body)
        if isinstance(head, Var) and head not in said_explicitly and variable.domain is OUTCOME:
            subscripts = [argument for argument in arguments if argument.sort is INT]
            laws = Var(f"law of {head.name}", function(*[INT] * len(subscripts), law(REAL)))
            if _own_law(recipes, replace(fact, variables=bound), variable, laws(*subscripts)):
                recipes.helpers.append(laws)


def _own_law(recipes: Recipes, fact: Fact, variable: Term, its_law: Term) -> bool:
    """Make a random variable a coordinate of the outcome, independent of all else."""
    point, value = opened(variable, frozenset(fact.variables))
    subscripts = [*spine(value)[1][:-1], Num(0), Num(0)][:2]
    if any(subscript.sort is not INT for subscript in subscripts) or not sorts.is_law(its_law.sort):
        return False
    recipes.coordinates += 1
    drawn = COORDINATE(recipes.coordinates, *subscripts, its_law, point)
    return recipes.build(replace(fact, variables=(*fact.variables, point)), value, drawn)


def _density(recipes: Recipes, fact: Fact, said_explicitly: set[Var]) -> None:
    assert isinstance(fact.body, App)
    owner, density, base = fact.body.args
    point, value = opened(density, frozenset(fact.variables), fact.body.free)
    if spine(value)[0] in said_explicitly or spine(value)[1][-1:] != [point]:
        recipes.build(fact, owner, ops.WITH_DENSITY(base, density))
        return
    if isinstance(base, Var) and base.sort is _BASE and base not in said_explicitly and base not in owner.free:
        _dominate(recipes, fact, base, owner)
    recipes.build(replace(fact, variables=(*fact.variables, point)), value, DENSITY(owner, base, point))


def _dominate(recipes: Recipes, fact: Fact, base: Var, owner: Term) -> None:
    index = fact.variables[0] if fact.variables else fresh("i", INT, owner.free)
    bounds = [part for guard in fact.guards for part in conjuncts(guard) if is_app(part, ops.LE)]
    low = next((part.args[0] for part in bounds if part.args[1] == index), Num(1))
    high = next((part.args[1] for part in bounds if part.args[0] == index), Num(1))
    if len(fact.variables) <= 1 and index.sort is low.sort is high.sort is INT and not recipes.uses(owner, base):
        earlier = recipes.terms.get(base, substitute(owner, {index: low}))
        recipes.terms[base] = DOMINATING(earlier, low, high, bind(index, owner))
