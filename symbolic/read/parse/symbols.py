"""A symbol as it is written: a name, with the subscripts, superscripts and arguments that may vary."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from symbolic.read.parse.spellings import DOTS, INFINITY
from symbolic.read.parse.tree import EMPTY, Kind, Node, infix
from symbolic.terms.names import Name, latex_name, parsed, subscripted
from symbolic.terms.tree import Notation

BELOW, ABOVE, BESIDE = "_", "^", "("
_MARKS = {"*": "star", "\\dagger": "dagger", "+": "plus", "-": "minus"}
_LABELS = ("opt", "kl", "tv", "avg", "eff", "tot", "ucb", "int", "ext", "new", "old", "out", "est", "err", "emp")


class Slot(NamedTuple):
    position: str
    node: Node


@dataclass(frozen=True)
class Symbol:
    name: str
    slots: tuple[Slot, ...] = ()
    power: Node = EMPTY  # a superscript that is an exponent, unless the symbol's role says otherwise

    @property
    def stem(self) -> str:
        return parsed(self.name).stem

    @property
    def positions(self) -> tuple[str, ...]:
        return tuple(slot.position for slot in self.slots)

    @cached_property
    def key(self) -> str:
        """What a binder calls it: `i`, `i_1` or `n_k`."""
        return "_".join((self.name, *(slot.node.written for slot in self.slots)))

    def with_power_as_index(self) -> Symbol:
        return Symbol(self.name, self.slots + tuple(Slot(ABOVE, item) for item in self.power.items() if item))

    def with_arguments(self, fence: Node) -> Symbol:
        arguments = (item for part in fence.inner.items(Kind.SPLIT) for item in _flat(part))
        return replace(self, slots=self.slots + tuple(Slot(BESIDE, item) for item in arguments))

    def with_numerals_in_name(self) -> Symbol:
        """`x_1` as one name, where `x` is no sequence."""
        below = [slot.node for slot in self.slots if slot.position == BELOW]
        if not below or not all(node.text.isdigit() for node in below):
            return self
        name = parsed(self.name)
        whole = replace(name, below=(*name.below, *(node.text for node in below)))
        return Symbol(str(whole), self.slots[len(below) :], self.power)

    def notation(self, fixed: Iterable[bool]) -> Notation:
        """How to print it, with a placeholder for each slot that is not fixed."""
        plain: dict[str, list[str]] = {BELOW: [], ABOVE: [], BESIDE: []}
        latex: dict[str, list[str]] = {BELOW: [], ABOVE: [], BESIDE: []}
        count = 0
        for slot, is_fixed in zip(self.slots, fixed, strict=True):
            text = re.sub(r"[ #\\{}]", "", slot.node.written) if is_fixed else f"#{count}"
            plain[slot.position].append(text)
            latex[slot.position].append(latex_name(text) if is_fixed else text)
            count += not is_fixed
        indices, beside = ", ".join(plain[BELOW] + plain[ABOVE]), ", ".join(plain[BESIDE])
        head = subscripted(latex_name(self.name), ",".join(latex[BELOW]))
        head = f"{{{head}}}^{{({','.join(latex[ABOVE])})}}" if latex[ABOVE] else head
        return Notation(
            self.name + (f"[{indices}]" if indices else "") + (f"({beside})" if beside else ""),
            head + (f"({', '.join(latex[BESIDE])})" if beside else ""),
        )


_symbols = WeakKeyDictionary[Node, Symbol | None]()
_free = WeakKeyDictionary[Node, frozenset[str]]()


def symbol_of(node: Node) -> Symbol | None:
    """The node as a letter or a word with its primes and scripts, if that is what it is."""
    if node.kind is Kind.LETTER or node.kind is Kind.WORD:
        return Symbol(node.text.lstrip("\\"))
    if node.kind is not Kind.SCRIPTS:
        return None
    if node not in _symbols:
        base = symbol_of(node.parts[0].inner if node.parts[0].is_a(Kind.FENCE, "") else node.parts[0])
        _symbols[node] = None if base is None or base.power else _scripted(base, node)
    return _symbols[node]


def whole_symbol(node: Node, *, power_is_index: bool = False) -> Symbol | None:
    """The node as one symbol with its arguments and no exponent, if that is all it is."""
    is_called = node.kind is Kind.APPLY and node.parts[1].is_a(Kind.FENCE, "()")
    symbol = symbol_of(node.parts[0] if is_called else node)
    if symbol and symbol.power and power_is_index and not symbol.power.written.lstrip("- ").isdigit():
        symbol = symbol.with_power_as_index()
    if symbol is None or symbol.power:
        return None
    return symbol.with_arguments(node.parts[1]) if is_called else symbol


def lone_name(node: Node) -> str | None:
    """The name, if the node is one letter with nothing on it that varies."""
    symbol = symbol_of(node)
    symbol = symbol and symbol.with_numerals_in_name()
    return (
        symbol.name if symbol and not symbol.slots and not symbol.power and head_of(node).kind is Kind.LETTER else None
    )


def head_of(node: Node) -> Node:
    """What stands at the base of scripts and before brackets."""
    while node.kind in (Kind.SCRIPTS, Kind.APPLY):
        node = node.parts[0]
    return node


def _flat(node: Node) -> list[Node]:
    return [item for part in node.operands for item in _flat(part)] if node.kind is Kind.LIST else [node]


def _scripted(base: Symbol, node: Node) -> Symbol:
    name, slots, power = parsed(base.name), list(base.slots), EMPTY
    name = replace(name, primes=name.primes + len(node.text))
    for position, script in zip((BELOW, ABOVE), node.parts[1:], strict=True):
        name, script = _without_marks(name, script)
        if position == ABOVE and (label := _label(script, ABOVE)):
            name = replace(name, above=(*name.above, label))
        elif position == ABOVE and _is_bracketed_index(script) and name.stem != "e":
            slots += [Slot(ABOVE, item) for item in script.inner.items()]
        elif position == ABOVE:
            power = script
        else:
            for item in filter(None, _flat(script)):
                if label := _label(item, BELOW):
                    name = replace(name, below=(*name.below, label))
                else:
                    slots += [Slot(BELOW, index) for index in _apart(item)]
    return Symbol(str(name), tuple(sorted(slots, key=lambda slot: slot.position == ABOVE)), power)


def _without_marks(name: Name, script: Node) -> tuple[Name, Node]:
    """Primes, stars and the like at the start of a script are part of the name."""
    if script.kind is Kind.SUM and not any(script.operands) and len(script.signs) == 1:
        script = script.parts[1]
    factors = list(script.operands if script.kind is Kind.PRODUCT and not any(script.signs) else (script,))
    while factors and factors[0].is_sign("'", *_MARKS):
        mark = factors.pop(0).text
        name = (
            replace(name, primes=name.primes + 1) if mark == "'" else replace(name, marks=(*name.marks, _MARKS[mark]))
        )
        script = infix(Kind.PRODUCT, "", factors)
    return name, script


def _apart(index: Node) -> tuple[Node, ...]:
    """`a_{ij}` as `a_{i,j}`, and `a_{0j}` as `a_{0,j}`. But `a_{2k}` is at twice k."""
    factors = index.operands if index.kind is Kind.PRODUCT and not any(index.signs) else ()
    is_run = 1 < len(factors) <= 3 and all(lone_name(factor) or factor.kind is Kind.NUMERAL for factor in factors)
    return factors if is_run and not re.fullmatch(r"[2-9]", factors[0].text) else (index,)


def _label(script: Node, position: str) -> str:
    """The word that a script spells, if it is part of the name and stands for no value."""
    factors = script.operands if script.kind is Kind.PRODUCT and not any(script.signs) else (script,)
    if script.kind is Kind.TEXT or (script.kind is Kind.LETTER and script.text.endswith("_cal")):
        return re.sub(r"[^A-Za-z0-9]", "", script.text.replace("_cal", "cal"))
    if not all(factor.kind in (Kind.LETTER, Kind.WORD) and factor.text.isalnum() for factor in factors):
        return "infty" if position == BELOW and script.is_sign(INFINITY) else ""
    text = "".join(factor.text for factor in factors)
    is_word = all(factor.kind is Kind.WORD for factor in factors)
    is_spelled = len(text) == len(factors) and (text in _LABELS or len(text) > 3)
    is_initials = position == BELOW and text.isupper() and (len(text) == len(factors) > 1 or text in ("X", "Y", "Z"))
    return text if is_word or is_spelled or is_initials else ""


def _is_bracketed_index(script: Node) -> bool:
    items = script.inner.items() if script.is_a(Kind.FENCE, "()") else (EMPTY,)
    return all(re.fullmatch(r"\\?\w+'?( [-+] \d)?", item.written) for item in items)


def bound_symbols(header: Node) -> list[Node]:
    """What a subscript such as `1 <= i < j <= n`, `x, y` or `a: d_a > 0` binds."""
    found: list[Node] = []
    for clause in _flat(header.items(Kind.SPLIT)[0].items(Kind.LOGIC)[0]):
        sides = clause.items(Kind.RELATION)
        is_between = len(sides) > 2 and "\\in" not in clause.signs and not _is_index(sides[0], found)
        is_from_below = len(sides) == 2 and sides[0].kind is Kind.NUMERAL
        named = sides[1:-1] if is_between else sides[1:] if is_from_below else sides[0].inner.items()
        named = sides[:-1] if len(sides) > 2 and not is_between and "\\in" not in clause.signs else named
        if clause.is_sign(DOTS) or not all(symbol_of(item) for item in named):
            break
        found += [item for item in named if all(item.written != other.written for other in found)]
    return found


def _is_index(node: Node, found: list[Node]) -> bool:
    return lone_name(node) in ("i", "j") and not found


def key_of(node: Node) -> str:
    symbol = symbol_of(node)
    assert symbol is not None
    return symbol.with_power_as_index().key


def bound_keys(binder: Node) -> list[str]:
    """The symbols that a binder binds."""
    if len(binder.parts) > 3:
        points = [part.parts[1].inner if part.kind is Kind.APPLY else part for part in binder.parts[3].parts]
        return [key_of(point) for point in points if symbol_of(point)]
    return [key_of(node) for node in bound_symbols(binder.parts[0])]


def free(node: Node) -> frozenset[str]:
    """The names and keys of the symbols that are free in a tree."""
    if node not in _free:
        _free[node] = _free_in(node)
    return _free[node]


def _free_in(node: Node) -> frozenset[str]:
    if (symbol := symbol_of(node)) is not None:
        own = {symbol.key, symbol.with_numerals_in_name().name, symbol.name + BELOW * bool(symbol.slots)}
        own |= {symbol.with_power_as_index().key} if symbol.power else set()
        return frozenset(own).union(free(symbol.power), *(free(slot.node) for slot in symbol.slots)) - (
            {symbol.name} if symbol.slots else set()
        )
    inside = frozenset[str]().union(*map(free, node.parts))
    return inside.difference(bound_keys(node)) if node.kind is Kind.BINDER else inside


def names_in(node: Node) -> frozenset[str]:
    """The names of all its symbols, with their primes and stars, but without subscripts."""
    found, pending = set[str](), [node]
    while pending:
        part = pending.pop()
        symbol = symbol_of(part)
        found |= {symbol.name} if symbol else set()
        pending += [symbol.power, *(slot.node for slot in symbol.slots)] if symbol else part.parts
    return frozenset(found)
