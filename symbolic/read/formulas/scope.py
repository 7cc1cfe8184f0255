"""What the symbols mean, and what is known of them, at one point of a document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace

from symbolic.read.formulas.symbols import Symbol, Usage
from symbolic.read.tex.nodes import Node
from symbolic.terms import ops
from symbolic.terms.build import Measure, outcome, probability
from symbolic.terms.logic import ForAll, is_app
from symbolic.terms.sorts import INT, OUTCOME, REAL, SPACES, Sort, final, function, is_function
from symbolic.terms.tree import Op, Term, Var, bind, substitute, subterms
from symbolic.theories.bandits.constants import Bandit

HIDDEN_OUTCOMES = frozenset(outcome(space) for space in SPACES if space is not REAL)
ANY_OUTCOME = "?outcome"
"""The key of the doubt that what is said of random variables may be meant on some event only."""
ANY_SYMBOL = "*"
"""What a doubt is about when its sentence names no symbol."""
COORDINATE = Var("X", function(OUTCOME, REAL))
"""The point itself as a number, on the space that declared measures share."""


@dataclass(frozen=True)
class Entry:
    """A notation that stands for a term. Each slot of `pattern` has a position, and a text if it is fixed."""

    name: str
    pattern: tuple[tuple[str, str | None], ...]
    parameters: tuple[Var, ...]
    value: Term
    exact: bool = True  # a directive made it
    is_primitive: bool = False  # it names something of a bandit, which a `let` can constrain but not replace
    unsure: bool = False  # part of its reading was a guess
    stale: bool = False  # the section whose text made it has ended

    def fits(self, symbol: Symbol) -> bool:
        return symbol.positions == tuple(position for position, _ in self.pattern) and all(
            text in (None, slot.text) for (_, text), slot in zip(self.pattern, symbol.slots, strict=True)
        )


@dataclass(frozen=True)
class Fact:
    """A hypothesis. One that is not `firm` may or may not be meant: it proves nothing, but a witness must meet it."""

    term: Term
    origin: str
    exact: bool = False  # a directive gave it
    firm: bool = True
    cue: str = ""  # how it was introduced, such as "let" or "for"
    block: int = 0  # how many displays came before it
    asleep: bool = False  # a case that the current sentence considers rules it out
    picks: str = ""  # the symbol whose value it chooses
    trigger: frozenset[Op | Var] = frozenset()  # if any: it is needed only where one of these is used


@dataclass(frozen=True)
class Doubt:
    """The text says something about a symbol that was not understood."""

    origin: str
    strong: bool  # it sounds like a condition, and not like a mere description
    block: int
    lasting: bool = False  # no directive can say it


@dataclass
class Scope:
    usage: Usage = field(default_factory=Usage)
    guessed: set[Var] = field(default_factory=set)  # unknown functions and the like, in the whole document
    definitions: list[Term] = field(default_factory=list)  # likewise
    entries: dict[str, tuple[Entry, ...]] = field(default_factory=dict)
    typed: dict[Var, Var] = field(default_factory=dict)  # what a symbol is, if not a real number or sequence
    facts: list[Fact] = field(default_factory=list)
    doubts: dict[str, Doubt] = field(default_factory=dict)
    exact: set[str] = field(default_factory=set)  # the names that directives speak of
    declared: set[str] = field(default_factory=set)  # those, and the names that the prose introduces in full
    unrestricted: set[str] = field(default_factory=set)  # said to take any value
    stated: set[str] = field(default_factory=set)  # the names in a `given` or `let` since the last display
    sets: dict[str, tuple[Node, ...]] = field(default_factory=dict)  # the sets of numbers that have a name
    last_integrated: str = ""  # the letter that `[F]_a^b` puts its ends for
    raised: set[str] = field(default_factory=set)  # declared with an index as a superscript
    functions: set[str] = field(default_factory=set)
    extents: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # the indices that a sequence has
    summed: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # those that its last sum ran over
    used: set[Var] = field(default_factory=set)  # in the steps so far
    instances: set[str] = field(default_factory=set)
    densities: set[Var] = field(default_factory=set)
    bandit: Bandit | None = None
    first_law: Measure | None = None
    has_own_instance: bool = False  # `first_law` is no longer that of the bandit's unnamed instance
    base: Measure | None = None  # what `dx` integrates against, if measures were declared
    sample: str = ""  # the random variable that is the point itself
    space: Sort = OUTCOME
    block: int = 0

    def child(self) -> Scope:
        inner = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list | set) and name not in ("guessed", "definitions"):
                setattr(inner, name, copy(value))
        return inner

    @property
    def ambient(self) -> Measure:
        """What a bare P or E refers to."""
        return self.first_law or probability("P", self.space)

    def entry(self, symbol: Symbol) -> Entry | None:
        return next((entry for entry in self.entries.get(symbol.name, ()) if entry.fits(symbol)), None)

    def enter(self, entry: Entry) -> None:
        others = [other for other in self.entries.get(entry.name, ()) if other.pattern != entry.pattern]
        fixed_first = sorted([entry, *others], key=lambda candidate: len(candidate.parameters))
        self.entries[entry.name] = tuple(fixed_first)

    def knows_number(self, name: str) -> bool:
        """Whether the name alone is known to stand for a number."""
        scalars = (Var(name), Var(name, INT))
        return (
            scalars[0] in self.typed
            or any(scalars[0] in entry.value.free for entries in self.entries.values() for entry in entries)
            or (name in self.unrestricted and not self.entries.get(name))
            or any(not entry.pattern for entry in self.entries.get(name, ()))
            or any(not fact.term.free.isdisjoint(scalars) for fact in self.facts if fact.firm)
        )

    def retype(self, plain: Var, new: Var) -> None:
        """From now on, and in all that is known, read a symbol as an integer, a random variable or an event."""
        old = self.typed.get(plain, plain)
        self.typed[plain] = new
        if old == new:
            return
        value = _as(old, new)
        self.facts = [
            replace(fact, term=at_every_outcome(substitute(fact.term, {old: value}))) if old in fact.term.free else fact
            for fact in self.facts
            if old not in fact.term.free or _may_substitute(old, value, fact.term)
        ]
        for name, entries in self.entries.items():
            self.entries[name] = tuple(
                replace(entry, value=substitute(entry.value, {old: value})) if old in entry.value.free else entry
                for entry in entries
                if old not in entry.value.free or _may_substitute(old, value, entry.value)
            )
        if old.sort is REAL and new.sort is INT:
            self.extents = {
                name: (substitute(low, {old: new}), substitute(high, {old: new}))
                for name, (low, high) in self.extents.items()
            }

    def plain(self, variable: Var) -> Var:
        return next((plain for plain, typed in self.typed.items() if typed == variable), variable)


def domains(sort: Sort) -> Iterator[Sort]:
    while is_function(sort):
        yield sort.parts[0]
        sort = sort.parts[1]


def is_random(variable: Var) -> bool:
    return any(outcome(sort) in HIDDEN_OUTCOMES for sort in domains(variable.sort))


def as_integer(variable: Var) -> Var:
    return Var(variable.name, function(*domains(variable.sort), INT))


def as_random(variable: Var, space: Sort, result: Sort | None = None) -> Var:
    indices = [sort for sort in domains(variable.sort) if outcome(sort) not in HIDDEN_OUTCOMES]
    return Var(variable.name, function(*indices, space, result or final(variable.sort)))


def applied(variable: Var, arguments: Iterable[Term]) -> Term:
    """A symbol at its indices, and at the hidden outcome if it is random."""
    term = variable(*arguments)
    return term(outcome(term.sort.parts[0])) if is_function(term.sort) else term


def _as(old: Var, new: Var) -> Term:
    if is_random(old) or not is_random(new):
        return new
    indices = [Var(f"index {number}", sort) for number, sort in enumerate(domains(old.sort))]
    value = applied(new, indices)
    for index in reversed(indices):
        value = bind(index, value, "i")
    return value


def _may_substitute(old: Var, value: Term, term: Term) -> bool:
    """A letter that an expectation took for a constant cannot be made random there afterwards."""
    if final(value.sort) not in (INT, final(old.sort)) or list(domains(value.sort)) != list(domains(old.sort)):
        return False
    inside = (part for part in subterms(term) if is_app(part, ops.INTEGRAL, ops.INTEGRABLE))
    return HIDDEN_OUTCOMES.isdisjoint(value.free) or not any(old in part.free for part in inside)


def at_every_outcome(claim: Term) -> Term:
    """Close a claim over the hidden outcome. A real number that happens to be called omega stays free."""
    return ForAll(sorted(claim.free & HIDDEN_OUTCOMES, key=lambda hidden: hidden.sort.name), claim)
