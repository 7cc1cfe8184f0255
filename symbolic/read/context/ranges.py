"""Which symbols a hypothesis gives a range to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from symbolic.read.formulas.scope import HIDDEN_OUTCOMES, Fact
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import erased, is_abbreviation
from symbolic.terms.logic import conjuncts, is_app
from symbolic.terms.memory import memo
from symbolic.terms.tree import Call, Lam, Num, Term, Var

_ORDERS = (ops.LT, ops.LE, ops.GT, ops.GE)


def relations(term: Term) -> Iterator[Term]:
    """What a hypothesis says, under its quantifiers and their guards."""
    if is_app(term, ops.FORALL) and isinstance(term.args[0], Lam):
        yield from relations(term.args[0].body)
    elif is_app(term, ops.IMPLIES) and term.loose:
        yield from relations(term.args[1])
    elif is_app(term, ops.AND):
        for part in conjuncts(term):
            yield from relations(part)
    else:
        yield term


def head(term: Term) -> Var | None:
    """The variable that a term is, or is a member of."""
    while isinstance(term, Call):
        term = term.function
    return term if isinstance(term, Var) else None


def _symbols(term: Term) -> frozenset[Var]:
    """The variables of a term, but not those that only say which member of a sequence is meant."""
    found = head(term)
    return frozenset((found,)) if found is not None else term.free - HIDDEN_OUTCOMES


@memo
def subject(term: Term) -> str | None:
    """The symbol that a hypothesis is about, if it compares that one alone with numbers."""
    names = set()
    for relation in relations(term):
        if not is_app(relation, *ops.RELATIONS, ops.OR):
            return None
        if any(isinstance(side, Var) for side in relation.args) and relation.loose:
            return None  # it compares the symbol with a quantified one
        for side in relation.args:
            named = is_abbreviation(side) and side.op.notation is not None and bool(side.free)
            names |= {side.op.notation.plain} if named else {variable.name for variable in _symbols(side)}  # type: ignore[attr-defined]
    return names.pop() if len(names) == 1 else None


def ranged(facts: Iterable[Fact]) -> set[Var]:
    """The variables that the facts compare with numbers, directly or through one another."""
    links = []
    for relation in (part for fact in facts for part in relations(fact.term)):
        if is_app(relation, *_ORDERS, ops.EQ):
            left, right = (side.args[0] if is_app(side, definitions.ABS) else side for side in relation.args)
            links += [(_symbols(left), _symbols(right)), (_symbols(right), _symbols(left))]
        elif is_app(relation, ops.OR):
            links.append((relation.free, frozenset()))
    found: set[Var] = set()
    while more := {v for own, other in links if len(own) == 1 and other <= found for v in own} - found:
        found |= more
    return found


@dataclass(frozen=True)
class Bound:
    is_lower: bool
    value: Fraction


def bounds(term: Term) -> list[Bound]:
    """The numerals that a hypothesis puts below and above its subject."""
    found = []
    for relation in relations(term):
        if is_app(relation, *_ORDERS, ops.EQ):
            for position, side in enumerate(relation.args):
                other = relation.args[1 - position]
                if (value := _value(side)) is not None and (head(other) is not None or is_abbreviation(other)):
                    is_lower = (relation.op in (ops.LT, ops.LE)) == (position == 0)
                    sides = (True, False) if relation.op is ops.EQ else (is_lower,)
                    found += [Bound(side, value) for side in sides]
    return found


def _value(term: Term) -> Fraction | None:
    term = erased(term)
    if is_app(term, ops.DIV) and isinstance(term.args[0], Num) and isinstance(term.args[1], Num) and term.args[1].value:
        return term.args[0].value / term.args[1].value
    return term.value if isinstance(term, Num) else None


def is_superseded(old: Term, new: Term) -> bool:
    """Whether a range cannot be meant together with a later one: that one is wider, or leaves it no room."""
    for before in bounds(old):
        for after in bounds(new):
            if before.value > after.value if before.is_lower else before.value < after.value:
                return True
            if before.is_lower != after.is_lower and before.value == after.value:
                return True
    return False
