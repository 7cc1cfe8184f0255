"""Formulas to terms, with all that was guessed on the way."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from symbolic.read.elaborate import arithmetic, propositions
from symbolic.read.elaborate.glossary import Defined, Entries, Model, Named, look_up
from symbolic.read.elaborate.reader import HIDDEN_OUTCOMES, Reader, Syntax, Unread, at_every_outcome
from symbolic.read.parse.expressions import Choices, Question
from symbolic.read.parse.formulas import Formula
from symbolic.read.parse.symbols import BESIDE
from symbolic.read.parse.tree import Kind, Node, infix, replaced, sign
from symbolic.read.roles.calls import Calls
from symbolic.read.roles.solving import COUNTED, VARYING, Known, Role, Roles, solve
from symbolic.read.roles.usage import shape
from symbolic.terms import ops
from symbolic.terms.build import Measure
from symbolic.terms.errors import SortError
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import INT, is_law
from symbolic.terms.tree import Call, Term, Var, subterms


def with_basics(theories: Syntax) -> Syntax:
    """The rules of some theories, with those for logic and arithmetic around them."""
    return Syntax(propositions=propositions.FIRST) + theories + Syntax(arithmetic.NUMBERS, propositions.PROPOSITIONS)


@dataclass(frozen=True, eq=False)
class Statement:
    """Formulas with signs between them, each of which may have several readings."""

    sides: tuple[Formula, ...]
    signs: tuple[str, ...] = ()
    kind: Kind = Kind.RELATION

    def tree_with(self, read: Callable[[Formula], Node]) -> Node:
        trees = [read(side) for side in self.sides]
        parts = [part for between, tree in zip(("", *self.signs), trees, strict=True) for part in (sign(between), tree)]
        return Node(self.kind, "", tuple(parts[1:]), trees[0].at) if self.signs else trees[0]

    @cached_property
    def tree(self) -> Node:
        return self.tree_with(lambda side: side.tree)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(side.names for side in self.sides))


def built(tree: Node) -> Statement:
    return Statement((Formula(built=tree),))


@dataclass(frozen=True)
class Reading:
    term: Term
    guesses: tuple[str, ...] = ()  # each keeps a verdict from being firm
    doubts: tuple[str, ...] = ()  # each keeps a failure from being an alarm
    unknowns: frozenset[Var] = frozenset()
    shapes: frozenset[str] = frozenset()  # of its symbols
    questions: tuple[Question, ...] = ()  # where it could be read otherwise


@dataclass(frozen=True, eq=False)
class Elaborator:
    """Reads formulas at one point of a document, with one set of roles and one answer to each question."""

    syntax: Syntax
    known: Known
    entries: Entries = field(default_factory=dict)
    model: Model = field(default_factory=Model)
    roles: Roles = field(default_factory=Roles)
    flipped: frozenset[str] = frozenset()

    @cached_property
    def _shapes(self) -> tuple[Set[str], Set[str]]:
        """Those that are known to be numbers, and those that are known to take arguments."""
        declared = self.known.declared
        said = (
            *declared.items(),
            *(pair for pair in self.known.described.items() if not pair[0].endswith(("_", BESIDE))),
        )
        numbers = {key for key, roles in said if not roles.isdisjoint((Role.NUMBER, Role.REAL, Role.INTEGER))}
        functions = {key for key, roles in declared.items() if key.endswith(BESIDE) or Role.LAW in roles}
        for entry in (entry for found in self.entries.values() for entry in found):
            takes_brackets = BESIDE in entry.symbol.positions or (isinstance(entry, Named) and is_law(entry.value.sort))
            (functions if takes_brackets else numbers).add(shape(entry.symbol))
        return numbers - functions, functions

    def _calls(self) -> Calls:
        return Calls(self.known.usage, Choices(self.flipped), *self._shapes)

    def _spelled_out(self, node: Node) -> Node | None:
        use = look_up(self.entries, node)
        if use is None:
            return None
        arguments = use.entry.arguments(use.symbol)
        if isinstance(use.entry, Defined):
            parameters = (parameter.written for parameter in use.entry.arguments(use.entry.symbol))
            values = {name: Node(Kind.FENCE, "()", (value,)) for name, value in zip(parameters, arguments, strict=True)}
            return replaced(self._calls().resolved(use.entry.value.tree), values)
        assert isinstance(use.entry, Named)
        counts = [each for each, wanted in zip(arguments, use.entry.parameters, strict=True) if wanted.sort is INT]
        varies = not HIDDEN_OUTCOMES.isdisjoint(use.entry.value.free)
        return infix(Kind.LIST, ",", [*(Node(Kind.COMMAND, COUNTED, (each,)) for each in counts), *[VARYING] * varies])

    def with_roles(self, claims: Sequence[Statement], facts: Sequence[Statement] = ()) -> Elaborator:
        """With roles for the symbols of these statements too."""
        calls = self._calls()
        claimed, supposed = [
            [each.tree_with(lambda side: calls.resolved(side.tree_with(calls.choices))) for each in group]
            for group in (claims, facts)
        ]
        known = replace(self.known, spelled_out=self._spelled_out)
        return replace(self, known=known, roles=solve(claimed, supposed, known, self.roles))

    def reader(self) -> Reader:
        return Reader(self.syntax, self.known, self.roles, self._calls(), self.entries, self.model)

    def read(self, statement: Statement, *, almost_surely: bool = False) -> Reading:
        """Raises `Unread`."""
        reader = self.reader()
        try:
            term = self._closed(reader.proposition(statement.tree_with(reader.tree)), almost_surely)
        except SortError as error:
            raise Unread(error.cause) from None
        asked = reader.choices.asked.values()
        questions = tuple(
            q for q in asked if not q.letter or self.known.declared.get(q.letter) or q.letter in self.entries
        )
        return Reading(
            term,
            tuple(reader.guesses),
            tuple(reader.doubts),
            frozenset(reader.unknowns),
            frozenset(reader.shapes),
            questions,
        )

    def _closed(self, claim: Term, almost_surely: bool) -> Term:
        """A claim about random variables holds at every outcome, but only almost surely if it has a density in it."""
        hidden, ambient = claim.free & HIDDEN_OUTCOMES, self.model.ambient
        parts = [part for part in subterms(claim) if not hidden.isdisjoint(part.free)] if hidden else []
        for part in parts:
            if is_app(part, ops.LIKELIHOOD_RATIO, ops.CONDITIONAL):
                law = part.args[0]
                if not law.loose and HIDDEN_OUTCOMES.isdisjoint(law.free):
                    return at_every_outcome(Measure(law).almost_surely(claim))
        almost_surely |= any(
            isinstance(p, Call) and not self.model.densities.isdisjoint(p.function.free) for p in parts
        )
        return at_every_outcome(ambient.almost_surely(claim) if almost_surely and ambient.outcome in hidden else claim)
