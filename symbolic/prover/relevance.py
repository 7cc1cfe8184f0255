"""Which of the facts in force bear on a goal, and their normal forms."""

from collections.abc import Iterable, Iterator, Sequence, Set
from math import inf
from typing import NamedTuple

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Fact
from symbolic.terms import ops
from symbolic.terms.inspection import atoms, closed_parts, head, is_joint_law, linked, spine, totals
from symbolic.terms.logic import FALSE, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, is_measure
from symbolic.terms.tree import App, Call, Lam, Num, Term, Var, replace, subterms


class _Topics(NamedTuple):
    unknowns: frozenset[object]  # variables and functions; integers do not count, since a horizon would link all
    places: frozenset[object]  # what its sums and integrals are taken over
    both: frozenset[object]


@memo
def _topics(term: Term) -> _Topics:
    unknowns: set[object] = set()
    places: set[object] = set()
    for atom in atoms(term):
        if isinstance(atom, App) and any(isinstance(part, Lam) or is_measure(part.sort) for part in atom.args):
            measures = [part for part in subterms(atom) if is_measure(part.sort)]
            joint = list(filter(is_joint_law, measures))
            places.update(joint or map(head, measures))
            if not joint and not is_measure(atom.args[0].sort):
                places.add(atom.op)
        elif atom.sort is not INT or not isinstance(atom, Var):
            unknowns.add(head(atom))
            for argument in [a for a in atom.args if a.sort is INT] if isinstance(atom, App) else spine(atom)[1]:
                unknowns |= _topics(argument).unknowns
    return _Topics(frozenset(unknowns), frozenset(places), frozenset(unknowns | places))


def _bounds_a_variable(statement: Term, among: Set[object]) -> bool:
    """Whether one side of a relation is one of these variables, or applies one."""
    sides = statement.args if is_app(statement, *ops.RELATIONS) else ()
    return any(isinstance(side, Var | Call) and side.sort is not INT and head(side) in among for side in sides)


def relevant(facts: Iterable[Theorem], *goals: Term, widely: bool = False) -> list[Theorem]:
    """The facts that a chain of shared unknowns links to the goals.

    Unless `widely`, a parameter alone does not bring in a fact about sums or integrals.
    """

    def distance(fact: Theorem, reached: Set[object]) -> float:
        unknowns, places, both = _topics(fact.conclusion)
        if not both or not reached.isdisjoint(both if widely else places or unknowns):
            return 0
        return 0 if places and not widely and _bounds_a_variable(fact.conclusion, reached) else inf

    start = [topic for goal in goals for topic in _topics(goal).both]
    return list(linked(facts, start, lambda fact: _topics(fact.conclusion).both, distance))


def sharing_totals(facts: Sequence[Theorem], goal: Term) -> list[Theorem]:
    """Of facts in normal form, those with no sum or integral, and those that a chain of them links to the goal."""

    def distance(fact: Theorem, reached: Set[App]) -> float:
        own = totals(fact.conclusion)
        # Congruence may relate the moments of two members of a family, though they are different terms.
        small = all(isinstance(total.args[0], Call) for total in own)
        return 0 if small or not reached.isdisjoint(own) or _bounds_a_variable(fact.conclusion, goal.free) else inf

    if goal == FALSE:
        return list(facts)
    return list(linked(facts, totals(goal), lambda fact: set(totals(fact.conclusion)), distance))


def congruences(goal: Term, facts: Sequence[Theorem]) -> Iterator[Theorem]:
    """f(i) = f(j) if i = j, where the goal asks whether i = j. Z3's complete method does not know that."""
    others = {atom for fact in facts for atom in atoms(fact.conclusion)}
    for test in closed_parts(goal):
        if is_app(test, ops.EQ, ops.NE) and all(side.sort is INT for side in test.args):
            for old, new in (test.args, test.args[::-1]):
                for atom in (atom for atom in atoms(goal) if atom != old and not isinstance(old, Num)):
                    moved = replace(atom, {old: new})
                    if moved != atom and moved in others:
                        same = kernel.rewrite(atom, kernel.assume(ops.EQ(old, new)))
                        yield kernel.discharge(ops.EQ(old, new), same)


def is_arithmetic_fact(statement: Term) -> bool:
    return isinstance(statement, Call) or (isinstance(statement, App) and statement.op in _ARITHMETIC)


_ARITHMETIC = frozenset((*ops.RELATIONS, ops.NOT, ops.OR, ops.IMPLIES, ops.FALSE))


def normal_facts(context: Context, *goals: Term, widely: bool = False) -> list[Theorem]:
    """The relevant facts of arithmetic, with their sums and integrals in normal form."""
    facts = {fact.theorem: fact for fact in context.facts if is_arithmetic_fact(fact.theorem.conclusion)}
    return [
        _restated(context, facts[theorem]) for theorem in (relevant(facts, *goals, widely=widely) if goals else facts)
    ]


def _restated(context: Context, fact: Fact) -> Theorem:
    memory, statement = context.search.memory, fact.theorem.conclusion
    if all(isinstance(atom, Var) for atom in atoms(statement)):
        return fact.theorem
    if memory.depth:  # facts wait their turn, or each would need all the others first
        ready = context.recall(("normal", statement, False, context.definitions))
        return fact.theorem if ready is None else kernel.convert(ready, fact.theorem)
    home = fact.home if fact.home.definitions == context.definitions else context
    memory.depth += 1
    try:
        return home.once(("restated", statement), lambda: home.restated(fact.theorem), fact.theorem)
    finally:
        memory.depth -= 1
