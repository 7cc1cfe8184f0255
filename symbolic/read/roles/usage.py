"""How a whole document uses each symbol, before and after any one step."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum

from symbolic.read.parse.symbols import (
    BELOW,
    BESIDE,
    Symbol,
    bound_keys,
    bound_symbols,
    head_of,
    key_of,
    lone_name,
    symbol_of,
)
from symbolic.read.parse.tree import Kind, Node
from symbolic.terms.names import parsed

INDEX_LETTERS = frozenset((*"ijklmnrstuabhABIJKLMNHT", "ell", "tau"))
COUNT_LETTERS = frozenset((*"dijklmnpstHIJKLMNST", "ell"))
BASE_QUESTION = "the base of `log`"
FROM_ZERO = "[n]"
"""Is among the named symbols if the document has `[n]` equal to a list with 0 in it."""
TRANSPOSES = ("\\top", "\\dagger")


class Base(Enum):
    """What a document says of the base of `log`."""

    NATURAL = "nothing, or that it is natural"
    HINTED = "it speaks of entropy"
    UNCLEAR = "it speaks of bits or of a base"
    BINARY = "that it is 2"


@dataclass
class Usage:
    sequences: set[str] = field(default_factory=set)  # names with a subscript that is no numeral
    called: Counter[str] = field(default_factory=Counter)  # by `shape`: seen before a bracket that holds only arguments
    bare: Counter[str] = field(
        default_factory=Counter
    )  # by `shape`: seen as a factor or a term, with no bracket after it
    unraised: set[str] = field(default_factory=set)  # by `shape`: seen as a factor or a term, with no superscript
    superscripts: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by `shape`
    arrays: set[str] = field(default_factory=set)  # names of vectors, matrices and other things that are no numbers
    sets: set[str] = field(default_factory=set)  # names that something is a member of
    values: set[str] = field(default_factory=set)  # letters that stand for a value of their capital, as in `X = x`
    bound: set[str] = field(default_factory=set)  # letters that some sum or quantifier runs over
    named: set[str] = field(default_factory=set)  # names that stand alone in the prose
    headers: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by bound letter
    binders: dict[str, Node] = field(default_factory=dict)  # one for each text in `headers`
    base: Base = Base.NATURAL

    def note(self, tree: Node) -> None:
        for node in tree.walk():
            if (symbol := symbol_of(node)) and any(not slot.node.text.isdigit() for slot in symbol.slots):
                self.sequences.add(symbol.name)
            if node.kind is Kind.APPLY:
                self._note_call(*node.parts)
            elif node.kind is Kind.SCRIPTS:
                self._note_superscript(node, symbol)
            elif node.kind is Kind.BINDER and has_range(node) and node.parts[0].parts[-1].kind is not Kind.OPERATION:
                for index in bound_symbols(node.parts[0])[:1] if len(bound_symbols(node.parts[0])) == 1 else ():
                    self.headers[key_of(index)][header_text(node)] += 1
                    self.binders[header_text(node)] = node
            if node.kind is Kind.BINDER:
                self.bound.update(bound_keys(node))
            if node.kind is Kind.RELATION:
                self._note_membership(node)
            if node.kind in (Kind.SUM, Kind.PRODUCT, Kind.COMMAND) or _is_order(node):
                for operand in filter(None, map(symbol_of, node.parts)):
                    self.bare[shape(operand)] += 1
                    self.unraised.update(() if operand.power else (shape(operand),))

    def _note_call(self, head: Node, argument: Node) -> None:
        symbol = symbol_of(head)
        if symbol and argument.is_a(Kind.FENCE, "()") and is_argument_list(argument.inner):
            self.called[shape(symbol)] += 1

    def _note_superscript(self, node: Node, symbol: Symbol | None) -> None:
        if symbol and symbol.power:
            self.superscripts[shape(symbol)].add(symbol.power.written)
        if (node.parts[2].is_sign(*TRANSPOSES) or node.parts[2].text == "T_sf") and (base := symbol_of(head_of(node))):
            self.arrays.add(base.name)

    def _note_membership(self, node: Node) -> None:
        for left, between, right in zip(node.operands, node.signs, node.operands[1:], strict=False):
            members = {symbol.name for item in left.items() if (symbol := symbol_of(item))}
            if between == "\\in" and (whole := symbol_of(right)):
                self.sets.add(whole.name)
                is_space = whole.name == "C_bb" or (whole.name == "R_bb" and bool(whole.power))
                self.arrays |= members if is_space else set()
            elif between == "=" and left.kind is right.kind is Kind.LETTER and left.text == right.text.upper():
                self.values.add(right.text)
            elif left.is_a(Kind.FENCE, "[]") and right.is_a(Kind.FENCE, "{}") and right.inner.items()[0].text == "0":
                self.named.add(FROM_ZERO)
            elif between in ("\\succeq", "\\preceq", "\\succ", "\\prec"):
                self.arrays |= members

    def is_array(self, name: str) -> bool:
        return name in self.arrays or not {"bf", "vec"}.isdisjoint(parsed(name).marks)

    def is_raised(self, symbol: Symbol) -> bool:
        """Whether its superscript is an index, as in `x^{k+1} = x^k - g`."""
        text = symbol.power.written
        if symbol.power.is_a(Kind.FENCE, "[]"):
            return True
        if symbol.stem == "e" or not re.fullmatch(r"[01]|[ijkmnstKNT]( [-+] \d)?", text) or text == "T":
            return False
        others = self.superscripts[shape(symbol)]
        steps = any(re.fullmatch(r"[ijkmnst] [-+] 1", other) for other in others) and len(others) > 1
        if shape(symbol) not in self.unraised:
            return steps or text.isdigit() or bool(symbol.slots) or self.is_array(symbol.name)
        return text.isdigit() or self.is_array(symbol.name) or (steps and "0" in others and len(symbol.stem) == 1)

    def folded(self, symbol: Symbol) -> Symbol:
        """With numerals as part of its name, unless it is a sequence."""
        return symbol if symbol.name in self.sequences else symbol.with_numerals_in_name()

    def usual_binder(self, key: str) -> Node | None:
        """The range over which the document most often takes a letter."""
        return next((self.binders[text] for text, _ in self.headers.get(key, Counter()).most_common(1)), None)


def shape(symbol: Symbol) -> str:
    """A name, marked if it has indices or else if it has arguments: `x`, `x_` and `x(` are three symbols."""
    if not symbol.slots:
        return symbol.name
    return symbol.name + (BESIDE if symbol.positions[0] == BESIDE else BELOW)


def name_of(shape: str) -> str:
    return shape.removesuffix(BELOW).removesuffix(BESIDE)


def has_range(binder: Node) -> bool:
    """Whether a sum or product says from where to where its index goes, or in which set it lies."""
    below, above = binder.parts[:2]
    is_stated = below.signs == ("\\in",) or (below.signs == ("=",) and bool(above))
    return binder.text in ("\\sum", "\\prod", "max", "min") and is_stated


def header_text(binder: Node) -> str:
    return f"{binder.parts[0].written}^{binder.parts[1].written}"


def is_argument_list(inner: Node) -> bool:
    """Whether brackets around this would be needless in a product."""
    if inner.kind in (Kind.LIST, Kind.SPLIT, Kind.RELATION, Kind.NUMERAL) or lone_name(inner):
        return True
    symbol = symbol_of(inner.parts[0] if inner.kind is Kind.APPLY else inner)
    return symbol is not None and head_of(inner).kind is Kind.LETTER


def _is_order(node: Node) -> bool:
    return node.kind is Kind.RELATION and not {"<", ">", "\\le", "\\ge"}.isdisjoint(node.signs)
