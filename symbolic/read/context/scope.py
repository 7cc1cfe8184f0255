"""What is known at one point of a document. A scope never changes, so each step keeps its own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

from symbolic.read.context import forms
from symbolic.read.elaborate.glossary import Defined, Entries, Model, with_entry
from symbolic.read.elaborate.reader import Syntax
from symbolic.read.elaborate.readings import Elaborator, Statement
from symbolic.read.parse.spellings import DEFINED_AS, ORDERS
from symbolic.read.parse.symbols import free
from symbolic.read.parse.tree import Kind
from symbolic.read.roles.solving import Known, Role
from symbolic.read.roles.usage import Usage, name_of, shape
from symbolic.read.scan.tokens import Token
from symbolic.terms.tree import Op, Term, Var

MOST_GUESSED = 80
"""A scope keeps this many guessed hypotheses, the latest. The others are still offered, as all formulas are."""
ANYTHING = ""
"""What a sentence that names no symbol is about."""


class Source(Enum):
    DIRECTIVE = "a directive gives it"
    MODEL = "a declaration implies it"
    THROUGHOUT = "throughout"
    LET = "let, fix, define or choose"
    SUPPOSED = "suppose or assume"
    FOR = "for all, for, or where"
    IF = "if or when"
    CLAIM = "the document claims it"
    MENTION = "the document has it, in words that were not understood"


BY_DIRECTIVE = (Source.DIRECTIVE, Source.MODEL)
LOCAL = (Source.FOR, Source.IF)
CASES = (Source.SUPPOSED, Source.IF)
HYPOTHESES = (Source.THROUGHOUT, Source.LET, Source.SUPPOSED, *LOCAL)


@dataclass(frozen=True, eq=False)
class Fact:
    statement: Statement  # a proposition, or else the symbols that have the `role`
    at: Token
    source: Source
    certain: bool = False
    role: Role | None = None
    defines: Defined | None = None
    term: Term | None = None  # what a declaration implies is given as a term
    trigger: frozenset[Op | Var] = frozenset()  # if any: it is needed only where one of these is used
    keyword: str = ""  # of its directive
    age: int = 0  # how many displays with steps came before it
    on_event: bool = False  # it is said of the outcomes in some event, and not of all

    @property
    def origin(self) -> str:
        return f"{f'`{self.keyword}`' if self.keyword else 'the text'} at line {self.at.line}"

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The shapes of the symbols that it gives a range, a value or a role."""
        tree = self.statement.tree
        found = [self.defines.symbol] if self.defines else forms.symbols_in(tree) if self.role else forms.subjects(tree)
        return frozenset(shape(symbol.with_numerals_in_name()) for symbol in found)

    @cached_property
    def names(self) -> frozenset[str]:
        """Of its free symbols, and of its subjects with their numerals."""
        if self.term is not None:
            return frozenset(variable.name for variable in self.term.free)
        return frozenset(map(name_of, free(self.statement.tree)))

    @cached_property
    def guessed(self) -> Fact:
        """As no more than a guess, unless a directive gave it."""
        return replace(self, certain=False) if self.certain and self.source not in BY_DIRECTIVE else self


@dataclass(frozen=True, eq=False)
class Scope:
    syntax: Syntax
    usage: Usage = field(default_factory=Usage)
    facts: tuple[Fact, ...] = ()
    named: Entries = field(default_factory=dict)  # by the directives that declare a model
    model: Model = field(default_factory=Model)
    doubted: Mapping[str, int] = field(default_factory=dict)  # the last line about each name that was not understood
    last_doubt: int = 0  # the last such line of any kind, in the blocks that are open
    warning: str = ""  # the last of those words that suggest a claim is not exact, in this paragraph
    ended: frozenset[Token] = frozenset()  # the places of hypotheses that later words replaced
    used: frozenset[str] = frozenset()  # the names in its steps so far
    age: int = 0

    @cached_property
    def entries(self) -> Entries:
        entries = self.named
        for fact in self.facts:
            entries = with_entry(entries, fact.defines) if fact.defines and fact.certain else entries
        return entries

    @cached_property
    def pinned(self) -> frozenset[str]:
        """The names that directives speak of."""
        return frozenset(self.named).union(*(fact.names for fact in self.facts if fact.source in BY_DIRECTIVE))

    @cached_property
    def elaborator(self) -> Elaborator:
        declared, described = defaultdict[str, set[Role]](set), defaultdict[str, set[Role]](set)
        for fact in self.facts:
            for key, role in self._roles_in(fact):
                (declared if fact.certain else described)[key].add(role)
        known = Known(self.usage, dict(declared), dict(described), self.pinned, self.is_doubted)
        return Elaborator(self.syntax, known, self.entries, self.model)

    def _roles_in(self, fact: Fact) -> list[tuple[str, Role]]:
        if fact.role is None:
            return [] if fact.defines or fact.term is not None else forms.declared_by(fact.statement.tree, self.usage)
        keys = [
            shape(self.usage.folded(symbol)) for symbol in forms.symbols_in(fact.statement.tree, power_is_index=True)
        ]
        return [(key + "(" if fact.role is Role.FUNCTION and key == name_of(key) else key, fact.role) for key in keys]

    def is_doubted(self, name: str) -> bool:
        """Whether words that were not understood may say what a symbol is."""
        return name in self.doubted or (self.last_doubt > 0 and not self.pinned) or name in self._members

    @cached_property
    def _members(self) -> frozenset[str]:
        r"""The names that a hypothesis ties to something by a sign that is no comparison, as `U \in SO(3)` does."""
        relations = (fact for fact in self.facts if fact.statement.tree.kind is Kind.RELATION)
        strange = (fact for fact in relations if not {*ORDERS, DEFINED_AS}.issuperset(fact.statement.tree.signs))
        return frozenset(name_of(key) for fact in strange for key in free(fact.statement.tree.parts[0]))

    def adding(self, *facts: Fact) -> Scope:
        kept = (*self.facts, *(replace(fact, age=self.age) for fact in facts))
        excess = sum(not fact.certain for fact in kept) - MOST_GUESSED
        oldest = [fact for fact in kept if not fact.certain][: max(excess, 0)]
        return replace(self, facts=tuple(fact for fact in kept if fact not in oldest))

    def without(self, is_dropped: Callable[[Fact], bool]) -> Scope:
        kept = tuple(fact for fact in self.facts if not is_dropped(fact))
        return self if len(kept) == len(self.facts) else replace(self, facts=kept)

    def ending(self, is_over: Callable[[Fact], bool]) -> Scope:
        """Without some facts, which are not even to be offered any more."""
        over = [fact.at for fact in self.facts if is_over(fact)]
        return replace(self.without(is_over), ended=self.ended.union(over)) if over else self

    def guessing(self, is_shaken: Callable[[Fact], bool] = lambda _: True) -> Scope:
        """With some facts of the prose no longer certain, nor those that use a definition among them."""
        shaken = [fact for fact in self.facts if fact.guessed is not fact and is_shaken(fact)]
        if not shaken:
            return self
        scope = replace(self, facts=tuple(fact.guessed if fact in shaken else fact for fact in self.facts))
        lost = {fact.defines.symbol.name for fact in shaken if fact.defines}
        return scope.guessing(lambda fact: fact.defines is not None and not lost.isdisjoint(fact.names))

    def doubting(self, names: Iterable[str], line: int) -> Scope:
        """After words that were not understood, which could have ended or changed anything that the prose said."""
        doubted = {**self.doubted, **dict.fromkeys(list(names) or [ANYTHING], line)}
        return replace(self.guessing(), doubted=doubted, last_doubt=line)

    def is_in_use(self, name: str) -> bool:
        """Whether hypotheses, definitions or steps speak of a symbol as a variable."""
        return name in self.used or any(
            fact.certain and fact.role is None and name in fact.names for fact in self.facts
        )
