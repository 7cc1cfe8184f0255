"""The state of reading one formula, and the rules that it is read by."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from symbolic.read.elaborate.glossary import Entries, Model, Use, look_up
from symbolic.read.parse.expressions import Choices
from symbolic.read.parse.formulas import Formula
from symbolic.read.parse.tree import Kind, Node
from symbolic.read.roles.calls import Calls
from symbolic.read.roles.solving import Known, Roles
from symbolic.terms.build import Measure, outcome
from symbolic.terms.limits import MAX_NESTING
from symbolic.terms.logic import ForAll
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, SPACES, Sort, function, is_function, is_number
from symbolic.terms.tree import Term, Var

HIDDEN_OUTCOMES = frozenset(outcome(space) for space in SPACES if space is not REAL)
COORDINATE = Var("X", function(OUTCOME, REAL))
"""The point itself as a number, on the space that declared measures share."""


class Unread(Exception):
    """A formula has no meaning that could be checked."""


type Rule = Callable[[Reader, Node], Term | None]


@dataclass(frozen=True)
class Syntax:
    """Rules from trees to terms. The first that gives a term is taken."""

    numbers: Sequence[Rule] = ()
    propositions: Sequence[Rule] = ()
    laws: Sequence[Rule] = ()
    finiteness: Sequence[Callable[[Term], Term | None]] = ()  # what it means that a term is finite

    def __add__(self, other: Syntax) -> Syntax:
        return Syntax(
            (*self.numbers, *other.numbers),
            (*self.propositions, *other.propositions),
            (*self.laws, *other.laws),
            (*self.finiteness, *other.finiteness),
        )


@dataclass
class Reader:
    syntax: Syntax
    known: Known
    roles: Roles
    calls: Calls
    entries: Entries
    model: Model
    bound: Mapping[str, Term] = field(default_factory=dict)
    means: tuple[Measure, ...] = ()  # of the expectations and probabilities around what is being read
    guesses: dict[str, None] = field(default_factory=dict)  # each keeps a step from being proved, or an alarm
    doubts: dict[str, None] = field(default_factory=dict)  # each keeps it from being an alarm
    unknowns: set[Var] = field(default_factory=set)  # what the document does not define, and has no theory
    shapes: set[str] = field(default_factory=set)  # of the symbols that were read
    values: dict[object, Term] = field(default_factory=dict)  # of the definitions that were read
    sample: str = ""  # the random variable at which a density was taken
    depth: int = 0

    @property
    def choices(self) -> Choices:
        return self.calls.choices

    def tree(self, formula: Formula) -> Node:
        self.guesses.update(dict.fromkeys(formula.guesses))
        return self.calls.resolved(formula.tree_with(self.choices))

    def number(self, node: Node) -> Term:
        term = self._by(self.syntax.numbers, node)
        if term is None or not is_number(term.sort):
            raise Unread(f"`{node.written[:60]}` is no number" if node else "a term is missing")
        return term

    def proposition(self, node: Node) -> Term:
        term = self._by(self.syntax.propositions, node)
        if term is None or term.sort is not PROP:
            raise Unread(f"`{node.written[:60]}` is no relation or event" if node else "a condition is missing")
        return term

    def law(self, node: Node) -> Measure | None:
        """The law that a node names, if it is declared or of a known family."""
        term = self._by(self.syntax.laws, node)
        return None if term is None else Measure(term)

    def _by(self, rules: Sequence[Rule], node: Node) -> Term | None:
        if node.kind is Kind.FAULT:
            raise Unread(
                f"{node.text} `{node.written[:40]}`" if node.text.endswith(":") else node.text or "a script has no base"
            )
        if self.depth > 3 * MAX_NESTING:
            raise Unread(f"terms are nested beyond the limit of {MAX_NESTING}")
        self.depth += 1
        try:
            for rule in rules:
                if (term := rule(self, node)) is not None:
                    return term
            return None
        finally:
            self.depth -= 1

    def look_up(self, node: Node) -> Use | None:
        return look_up(self.entries, node)

    def guess(self, text: str) -> None:
        self.guesses[text] = None

    def doubt(self, text: str) -> None:
        self.doubts[text] = None

    def new_variable(self, name: str, sort: Sort) -> Var:
        """A variable to bind, which nothing else can be called."""
        return Var(f"{name} {self.depth}.{len(self.bound)}", sort)

    @contextmanager
    def binding(self, values: Mapping[str, Term]) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, **values}
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def averaging(self, measure: Measure) -> Iterator[None]:
        outer, self.means = self.means, (*self.means, measure)
        try:
            yield
        finally:
            self.means = outer

    @property
    def outcome(self) -> Var:
        return outcome(self.model.space)

    def integer(self, node: Node) -> Term:
        term = self.number(node)
        if term.sort is not INT:
            raise Unread(f"`{node.written[:40]}` need not be an integer")
        return term


def shown_name(variable: Var) -> str:
    """The author's letter for a `new_variable`."""
    return variable.name.split()[0]


def domains(sort: Sort) -> Iterator[Sort]:
    while is_function(sort):
        yield sort.parts[0]
        sort = sort.parts[1]


def is_random(variable: Var) -> bool:
    return any(outcome(sort) in HIDDEN_OUTCOMES for sort in domains(variable.sort))


def is_uncertain(term: Term) -> bool:
    return not HIDDEN_OUTCOMES.isdisjoint(term.free)


def at_every_outcome(claim: Term) -> Term:
    """Close a claim over the hidden outcome. A real number that happens to be called omega stays free."""
    return ForAll(sorted(claim.free & HIDDEN_OUTCOMES, key=lambda hidden: hidden.sort.name), claim)
