"""Read a formula again until every symbol has its sort, and once more for each ambiguity."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from symbolic.read.formulas import arithmetic, propositions
from symbolic.read.formulas.reader import Grammar, Reader, Retype
from symbolic.read.formulas.scope import Scope, as_random, is_random
from symbolic.read.tex.nodes import Unread
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_READINGS, require_moderate
from symbolic.terms.tree import Term

Value = TypeVar("Value")
_GRAMMAR = Grammar(
    arithmetic.number,
    propositions.proposition,
    arithmetic.signed_product,
    arithmetic.factor,
    arithmetic.starts_factor,
    arithmetic.raised,
)
_MOST_RETYPINGS = 60


@dataclass(frozen=True)
class Reading[Value]:
    value: Value
    unsure: tuple[str, ...]
    question: str = ""  # what makes it differ from the first reading
    settled: bool = False  # convention speaks against it


def readings[Value](scope: Scope, read: Callable[[Reader], Value], *, declaring: bool = False) -> list[Reading[Value]]:
    """Every way to read a formula, the most usual first. Raises `Unread` if that one fails."""
    value, reader = _settled(scope, read, declaring, frozenset())
    found = [Reading(value, tuple(reader.unsure))]
    questions = list(reader.ambiguities.values())
    if 2 ** len(questions) > MAX_READINGS:
        raise Unread(f"it has more than {MAX_READINGS} readings, as in {questions[0].question}")
    for number in range(1, 2 ** len(questions)):
        chosen = [question for bit, question in enumerate(questions) if number >> bit & 1]
        try:
            value, reader = _settled(scope.child(), read, declaring, frozenset(q.question for q in chosen))
        except Unread:
            continue
        if all(value != other.value for other in found):
            found.append(Reading(value, tuple(reader.unsure), chosen[0].question, any(q.settled for q in chosen)))
    return found


def only_reading[Value](found: list[Reading[Value]]) -> Reading[Value]:
    """The reading of a formula that is no step, and so cannot be judged in each of several."""
    for other in found[1:]:
        if not other.settled:
            raise Unread(f"{other.question} can be read in two ways: add brackets")
    return found[0]


def _settled[Value](
    scope: Scope, read: Callable[[Reader], Value], declaring: bool, flipped: frozenset[str]
) -> tuple[Value, Reader]:
    for _ in range(_MOST_RETYPINGS):
        reader = Reader(_GRAMMAR, scope, declaring, flipped)
        try:
            value = read(reader)
            if isinstance(value, Term):
                require_moderate(value)
        except Retype as change:
            if change.old in scope.guessed or (is_random(change.new) and change.old.name not in scope.declared):
                scope.guessed.add(change.new)
            scope.retype(scope.plain(change.old), change.new)
            continue
        except InputError as error:
            raise Unread(error.cause) from None
        plain = reader.next_random()
        if plain is None:
            return value, reader
        scope.guessed.add(random := as_random(scope.typed.get(plain, plain), scope.space))
        scope.retype(plain, random)
    raise Unread("its symbols are used in ways that do not fit together")
