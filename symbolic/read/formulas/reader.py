"""The state of reading one formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from symbolic.read.formulas.scope import COORDINATE, HIDDEN_OUTCOMES, Scope, as_integer, is_random
from symbolic.read.formulas.symbols import Cursor
from symbolic.read.tex.nodes import Nodes, Unread, as_name, everywhere
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.build import outcome
from symbolic.terms.limits import MAX_NESTING
from symbolic.terms.logic import is_app
from symbolic.terms.names import parsed
from symbolic.terms.sorts import INT, OUTCOME, REAL, Sort, function
from symbolic.terms.tree import Call, Num, Term, Var, substitute

Value = TypeVar("Value")
_RANDOM_LETTERS = ("X", "Y", "Z", "U", "V", "W")
_occurrences = count()


class Retype(Exception):
    """The formula shows that a symbol is not the real number that it was taken for."""

    def __init__(self, old: Var, new: Var) -> None:
        self.old, self.new = old, new


@dataclass(frozen=True)
class Ambiguity:
    question: str
    settled: bool  # convention prefers the first reading, so the other can only hold back an alarm


@dataclass(frozen=True)
class Grammar:
    """The rules that call one another. Each reaches the others through the reader."""

    number: Callable[[Reader, Nodes], Term]
    proposition: Callable[[Reader, Nodes], Term]
    product: Callable[[Reader, Cursor], Term]
    factor: Callable[[Reader, Cursor], Term]
    starts_factor: Callable[[Cursor], bool]
    raised: Callable[[Reader, Term, Nodes], Term]


@dataclass
class Reader:
    grammar: Grammar
    scope: Scope
    declaring: bool = False  # `n \in \mathbb{N}` says what n is, and is no claim
    flipped: frozenset[str] = frozenset()  # the questions that get their second answer
    ambiguities: dict[str, Ambiguity] = field(default_factory=dict)
    bound: dict[str, Term] = field(default_factory=dict)
    parameters: set[str] = field(default_factory=set)  # those of `bound` that a definition binds
    unsure: list[str] = field(default_factory=list)  # what was guessed
    averaged: list[list[Var]] = field(default_factory=list)  # the plain symbols under each open expectation
    candidates: list[tuple[Var, bool]] = field(default_factory=list)  # of closed ones, and whether it was constant
    outside: set[Var] = field(default_factory=set)  # the plain symbols under no expectation
    depth: int = 0

    def number(self, nodes: Nodes) -> Term:
        with self.deeper():
            return self.grammar.number(self, nodes)

    def proposition(self, nodes: Nodes) -> Term:
        with self.deeper():
            return self.grammar.proposition(self, nodes)

    def product(self, cursor: Cursor) -> Term:
        with self.deeper():
            return self.grammar.product(self, cursor)

    def factor(self, cursor: Cursor) -> Term:
        with self.deeper():
            return self.grammar.factor(self, cursor)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self.depth > 3 * MAX_NESTING:
            raise Unread(f"terms are nested beyond the limit of {MAX_NESTING}")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def second_reading(self, question: str, *, settled: bool = False) -> bool:
        self.ambiguities.setdefault(question, Ambiguity(question, settled))
        return question in self.flipped

    def new_variable(self, name: str, sort: Sort) -> Var:
        """A variable to bind, which no definition can mention by accident."""
        return Var(f"{name} {self.depth}.{len(self.bound)}", sort)

    @contextmanager
    def binding(self, name: str, value: Term) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, name: value}
        try:
            yield
        finally:
            self.bound = outer

    def with_variable(self, name: str, sort: Sort, read: Callable[[Var], Value]) -> Value:
        """Read something with a letter bound: as an integer, if it turns out to be used as one."""
        variable = self.new_variable(name, sort)
        try:
            with self.binding(name, COORDINATE(variable) if sort is OUTCOME else variable):
                return read(variable)
        except Retype as change:
            if change.old != variable:
                raise
            if change.new.sort not in (INT, OUTCOME):
                raise Unread(f"the bound letter `{name}` is used as a random variable or an event") from None
            sort = change.new.sort
        return self.with_variable(name, sort, read)

    def averaging(self, read: Callable[[], Value]) -> Value:
        """Read what stands under an expectation, and note the undeclared letters that might be random."""
        self.averaged.append([])
        try:
            value = read()
        finally:
            seen = self.averaged.pop()
        parts = value if isinstance(value, tuple) else (value,)
        varies = any(isinstance(part, Term) and is_uncertain(part) for part in parts)
        self.candidates += [(variable, not varies) for variable in seen]
        return value

    def integer(self, term: Term) -> Term | None:
        """The term, if it is an integer. Letters whose sum or product it is are made integers."""
        if term.sort is INT:
            return term
        real = _real_letters(erased(term))
        if not real:
            return None
        raise Retype(real[0], as_integer(real[0]))

    def unknown(self, nodes: Nodes, sort: Sort = REAL, *, each_time_new: bool = False) -> Term:
        """Notation with no theory behind it: some function of the bound variables in it, and of the outcome."""
        mentioned = {node.text for node in everywhere(nodes)}
        used = [value for name, value in self.bound.items() if parsed(name).stem in mentioned or name in mentioned]
        if self.averaged:
            used.append(outcome(self.scope.space))
        name = as_name(nodes)
        if each_time_new:
            name += f"[{next(_occurrences)}]"
        variable = Var(name, function(*(value.sort for value in used), sort))
        self.scope.guessed.add(variable)
        return variable(*used)

    def next_random(self) -> Var | None:
        """An undeclared letter that an expectation or a probability shows to be random."""
        scope = self.scope
        declares_random = any(is_random(typed) and typed.name in scope.exact for typed in scope.typed.values())
        for last_resort in (False, True):
            for variable, was_constant in self.candidates:
                name = parsed(variable.name)
                is_constrained = any(variable in fact.term.free for fact in scope.facts if fact.firm)
                usual = name.stem in _RANDOM_LETTERS and not (variable.name in scope.exact and is_constrained)
                known = variable.name in scope.declared or is_constrained
                if not usual and (known or variable in self.outside):
                    continue
                looks_random = variable.sort is not REAL or not {"hat", "bar", "tilde"}.isdisjoint(name.marks)
                capital = name.stem[0].isupper() and name.stem not in ("Delta", "K", "T", "C")
                if usual or capital or (looks_random and not declares_random) or (last_resort and was_constant):
                    return variable
        return None


def is_uncertain(term: Term) -> bool:
    """Whether a term depends on the outcome, or on the point of an integral or expectation around it."""
    return any(variable in HIDDEN_OUTCOMES or variable.name.startswith("point ") for variable in term.free)


def _real_letters(term: Term) -> list[Var] | None:
    """The symbols that keep a polynomial from being an integer, or None if something else does."""
    if term.sort is INT:
        return []
    head = term
    while isinstance(head, Call):
        head = head.function
    if isinstance(head, Var):
        return [head]
    natural_power = is_app(term, ops.POW) and isinstance(term.args[1], Num) and term.args[1].sort is INT
    if not (is_app(term, ops.ADD, ops.SUB, ops.MUL, ops.NEG) or (is_app(term, ops.POW) and natural_power)):
        return None
    parts = [_real_letters(argument) for argument in term.args]
    return None if None in parts else [variable for part in parts for variable in part or ()]


def at(value: Term, parameters: tuple[Var, ...], arguments: list[Term]) -> Term:
    return substitute(value, dict(zip(parameters, arguments, strict=True)))
