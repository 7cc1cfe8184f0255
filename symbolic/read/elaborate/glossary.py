"""What a document has given a meaning to, at one point of it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace

from symbolic.read.parse.formulas import Formula
from symbolic.read.parse.symbols import Symbol, head_of, symbol_of
from symbolic.read.parse.tree import Kind, Node
from symbolic.terms.build import Measure, probability
from symbolic.terms.sorts import OUTCOME, Sort
from symbolic.terms.tree import Term, Var


@dataclass(frozen=True, eq=False)
class Entry:
    """A symbol with a meaning. Its slots are parameters, but for those that are `fixed` as they are written."""

    symbol: Symbol
    fixed: tuple[bool, ...]

    def fits(self, use: Symbol) -> bool:
        return (use.name, use.positions) == (self.symbol.name, self.symbol.positions) and all(
            not is_fixed or own.node.written == slot.node.written
            for is_fixed, own, slot in zip(self.fixed, self.symbol.slots, use.slots, strict=True)
        )

    def arguments(self, use: Symbol) -> list[Node]:
        return [slot.node for slot, is_fixed in zip(use.slots, self.fixed, strict=True) if not is_fixed]


@dataclass(frozen=True, eq=False)
class Named(Entry):
    """The author's name for a thing of a model, such as a pull count. A `let` can constrain it, but not replace it."""

    parameters: tuple[Var, ...]
    value: Term


@dataclass(frozen=True, eq=False)
class Defined(Entry):
    """A formula, which is read where the symbol is used."""

    value: Formula
    domain: tuple[Formula, ...] = ()  # the conditions on its parameters
    by_directive: bool = False
    earlier: Entries = field(default_factory=dict)  # what its symbols meant when it was made


type Entries = Mapping[str, tuple[Entry, ...]]


def with_entry(entries: Entries, entry: Entry) -> Entries:
    others = [
        other
        for other in entries.get(entry.symbol.name, ())
        if not (entry.fits(other.symbol) and other.fixed == entry.fixed)
    ]
    return {**entries, entry.symbol.name: tuple(sorted([entry, *others], key=lambda each: -sum(each.fixed)))}


@dataclass(frozen=True)
class Use:
    """A symbol in a formula, matched with its entry."""

    entry: Entry
    symbol: Symbol  # its `power` is an exponent


def look_up(entries: Entries, node: Node) -> Use | None:
    """The entry for a symbol with its arguments, whichever way its superscript and its numerals are taken."""
    is_call = node.kind is Kind.APPLY and node.parts[1].is_a(Kind.FENCE, "()")
    symbol = symbol_of(node.parts[0] if is_call else node) if entries else None
    if symbol is None or head_of(node).kind is Kind.SIGN:
        return None
    if is_call and node.parts[1].inner.kind in (Kind.SPLIT, Kind.RELATION):
        return None
    forms = [symbol, symbol.with_numerals_in_name()]
    if symbol.power:
        forms.insert(len(forms) if symbol.power.text.isdigit() else 0, symbol.with_power_as_index())
    for form in forms:
        use = form.with_arguments(node.parts[1]) if is_call else form
        for entry in entries.get(use.name, ()):
            if entry.fits(use):
                return Use(entry, use)
    return None


@dataclass(frozen=True, eq=False)
class Model:
    """What the directives have declared of the probability space."""

    space: Sort = OUTCOME
    first_law: Measure | None = None
    base: Measure | None = None  # what `dx` integrates against, if measures have densities
    densities: Set[Var] = frozenset()
    labels: Set[str] = frozenset()  # names that stand in scripts and are no indices, such as those of instances
    length: Node | None = None  # of a tuple that is written with dots
    parts: Mapping[str, object] = field(default_factory=dict)  # what each theory keeps for itself

    @property
    def ambient(self) -> Measure:
        """What a bare P or E refers to."""
        return self.first_law or probability("P", self.space)

    def keeping(self, name: str, part: object) -> Model:
        return replace(self, parts={**self.parts, name: part})
