"""Which of the facts in force bear on a goal, and their normal forms."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.context import Context, Fact
from symbolic.tactics.shapes import atoms, call_arguments, closed_parts, head
from symbolic.terms import definitions, ops
from symbolic.terms.logic import FALSE, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, is_measure
from symbolic.terms.tree import App, Call, Lam, Num, Term, Var, replace, subterms


@dataclass(frozen=True)
class _Topics:
    unknowns: frozenset[object]  # variables and functions; integers do not count, since a horizon would link all
    binders: frozenset[object]  # what its sums and integrals are taken over


@memo
def _topics(term: Term) -> _Topics:
    unknowns: set[object] = set()
    binders: set[object] = set()
    for atom in atoms(term):
        if isinstance(atom, App) and any(isinstance(part, Lam) or is_measure(part.sort) for part in atom.args):
            measures = [part for part in subterms(atom) if is_measure(part.sort)]
            histories = [measure for measure in measures if is_app(measure, ops.HISTORY_LAW)]
            binders.update(histories or [*map(head, measures), *[atom.op] * (not is_measure(atom.args[0].sort))])
        elif atom.sort is not INT or not isinstance(atom, Var):
            unknowns.add(head(atom))
            for argument in map(
                _topics, [a for a in atom.args if a.sort is INT] if isinstance(atom, App) else call_arguments(atom)
            ):
                unknowns |= argument.unknowns
    return _Topics(frozenset(unknowns), frozenset(binders))


def _bounds_a_variable(statement: Term, among: Set[object]) -> bool:
    """Whether one side of a relation is one of these variables, or applies one."""
    sides = statement.args if is_app(statement, *ops.RELATIONS) else ()
    return any(isinstance(side, Var | Call) and side.sort is not INT and head(side) in among for side in sides)


def _linked(statements: Sequence[Term], goals: Sequence[Term], widely: bool) -> list[int]:
    reached = {topic for goal in goals for topic in _topics(goal).unknowns | _topics(goal).binders}
    chosen, rest = list[int](), dict(enumerate(map(_topics, statements)))

    def is_linked(position: int, topics: _Topics) -> bool:
        if not topics.binders:
            return not topics.unknowns or not reached.isdisjoint(topics.unknowns)
        if not reached.isdisjoint(topics.binders):
            return True
        return not reached.isdisjoint(topics.unknowns) if widely else _bounds_a_variable(statements[position], reached)

    while linked := [position for position, topics in rest.items() if is_linked(position, topics)]:
        chosen += linked
        for topics in map(rest.pop, linked):
            reached |= topics.unknowns | topics.binders
    return chosen


def relevant(facts: Sequence[Theorem], *goals: Term, widely: bool = False) -> list[Theorem]:
    """The facts that a chain of shared unknowns links to the goals. Unless `widely`, a parameter alone does not
    bring in a fact about sums or integrals."""
    return [facts[position] for position in _linked([fact.conclusion for fact in facts], goals, widely)]


@memo
def _integrals(term: Term) -> tuple[App, ...]:
    return tuple(atom for atom in atoms(term) if is_app(atom, ops.SUM, ops.PRODUCT, ops.INTEGRAL, definitions.KL))


def sharing_binders(facts: Sequence[Theorem], goal: Term) -> list[Theorem]:
    """Of facts in normal form, those with no sum or integral, and those that a chain of them links to the goal."""
    reached, chosen, rest = set(_integrals(goal)), list[Theorem](), list(facts)

    def is_linked(fact: Theorem) -> bool:
        own = _integrals(fact.conclusion)
        # Congruence may relate the moments of two members of a family, though they are different terms.
        small = all(isinstance(atom.args[0], Call) for atom in own)
        return small or not reached.isdisjoint(own) or _bounds_a_variable(fact.conclusion, goal.free)

    while linked := list(filter(is_linked, rest)):
        rest = [fact for fact in rest if not is_linked(fact)]
        chosen += linked
        reached.update(*(_integrals(fact.conclusion) for fact in linked))
    return list(facts) if goal == FALSE else chosen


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
    facts = [fact for fact in context.facts if is_arithmetic_fact(fact.theorem.conclusion)]
    chosen = _linked([fact.theorem.conclusion for fact in facts], goals, widely) if goals else range(len(facts))
    return [_restated(context, facts[position]) for position in chosen]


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
