"""The letters that a display is stated "for all" values of: what is assumed or supposed of them holds for each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbolic.read.context.prose import spelled
from symbolic.read.formulas.binders import bound_names
from symbolic.read.formulas.scope import Scope
from symbolic.read.tex.nodes import RELATIONS, Nodes, has
from symbolic.read.tex.outline import Inline, Piece
from symbolic.terms.logic import And, Implies, closure
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import Call, Term, Var, subterms

_HEADERS = r"(?:(?:real|integers?|rounds?|arms?|times?) )?(§\d+(?: (?:,|and|, and) §\d+)*)"
_FOR_ALL = rf"\bfor (?:all|every|each|any) {_HEADERS}"
_JUST_BEFORE = re.compile(rf"(?:^|(?<=[a-z] )|(?<=[a-z] , )){_FOR_ALL}(?: ,)?(?: we have| it holds)?(?: that)?(?: :)?$")
_JUST_AFTER = re.compile(rf"^(?:[,;] )?{_FOR_ALL}(?: [.,;])?$")


@dataclass(frozen=True)
class Quantifiers:
    certain: tuple[Nodes, ...] = ()  # such as `s \in [T]`, from a "for all" that can only be the display's
    possible: tuple[Nodes, ...] = ()  # from any "for" around it, or from a range beside it

    def __or__(self, other: Quantifiers) -> Quantifiers:
        return Quantifiers(self.certain + other.certain, self.possible + other.possible)


def around(lead: Sequence[Piece], trailing: Sequence[Piece]) -> Quantifiers:
    """From the words before and after a display."""
    certain = (*_headers(_JUST_BEFORE, lead), *_headers(_JUST_AFTER, trailing))
    loosely = re.compile(rf"\bfor (?!some )(?:[a-z]+ ){{0,3}}{_HEADERS}")
    return Quantifiers(certain, (*_headers(loosely, lead), *_headers(loosely, trailing)))


def beside(notes: Sequence[Piece]) -> Quantifiers:
    """From the notes inside a display."""
    return Quantifiers(tuple(_headers(_JUST_AFTER, notes)), tuple(_headers(re.compile(_HEADERS), notes)))


def _headers(pattern: re.Pattern[str], pieces: Sequence[Piece]) -> Iterator[Nodes]:
    for match in pattern.finditer(spelled(pieces)):
        for number in re.findall(r"\d+", match[1]):
            if isinstance(piece := pieces[int(number)], Inline) and piece.nodes:
                yield piece.nodes


def for_all_values(scope: Scope, statement: Term, quantifiers: Quantifiers) -> Term:
    """The statement for each value in range of the letters that are certainly quantified, if every range was read."""
    variables: list[Var] = []
    facts = [fact.term for fact in scope.facts if fact.firm and not fact.asleep]
    for header in quantifiers.certain:
        named = _named(statement, [header])
        is_ranged = all(any(variable in fact.free for fact in facts) for variable in named)
        if any(v.name in scope.doubts for v in named) or (has(header, *RELATIONS) and not is_ranged):
            return statement
        variables += [variable for variable in named if variable not in variables]
    ranges = [fact for fact in facts if not fact.free.isdisjoint(variables)]
    return closure(variables, Implies(And(*ranges), statement) if ranges else statement)


def perhaps_quantified(statement: Term, quantifiers: Quantifiers) -> tuple[Var, ...]:
    """The variables that the text may mean all values of: those after a "for", and indices and arguments."""
    arguments = {v for part in subterms(statement) if isinstance(part, Call) for v in part.argument.free}
    found = {*_named(statement, quantifiers.possible), *(v for v in arguments if is_number(v.sort))}
    return tuple(sorted(found, key=str))


def _named(statement: Term, headers: Sequence[Nodes]) -> list[Var]:
    names = {name for header in headers for name in bound_names(None, header)}
    return sorted((v for v in statement.free if v.name in names and is_number(v.sort)), key=str)
