"""A symbol as it is written: a name, with the subscripts, superscripts and arguments that may vary."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from symbolic.read.tex.nodes import RELATIONS, Kind, Node, Nodes, Unread, has, split, unbraced, written
from symbolic.terms.names import RAISED, Name, latex_name, parsed, subscripted
from symbolic.terms.tree import Notation

BELOW, ABOVE, BESIDE = "_", "^", "("
SEPARATORS = (",", ";", "\\mid", "\\|")
_RAISED = {"*": "star", "\\dagger": "dagger", "+": "plus", "-": "minus"}
_LABELS = ("max", "min", "opt", "KL", "kl", "TV", "tv", "avg", "eff", "tot", "UCB", "ucb")


class Cursor:
    def __init__(self, nodes: Nodes) -> None:
        self.nodes, self.position = nodes, 0

    def peek(self, ahead: int = 0) -> Node | None:
        position = self.position + ahead
        return self.nodes[position] if position < len(self.nodes) else None

    def take(self) -> Node:
        node = self.peek()
        if node is None:
            raise Unread("a term is missing after", self.nodes[-1]) if self.nodes else Unread("a term is missing")
        self.position += 1
        return node

    def at_sign(self, *texts: str) -> bool:
        return (node := self.peek()) is not None and node.is_sign(*texts)

    def at_group(self, *openings: str) -> bool:
        return (node := self.peek()) is not None and node.is_group(*openings)

    def take_sign(self, *texts: str) -> bool:
        found = self.at_sign(*texts)
        self.position += found
        return found

    def scripts(self) -> tuple[Nodes, Nodes]:
        """The subscript and the superscript that come next, in either order."""
        found: dict[str, Nodes] = {}
        while self.at_sign(*{BELOW, ABOVE}.difference(found)):
            position = self.take().text
            found[position] = self.take().items
        return found.get(BELOW, ()), found.get(ABOVE, ())

    @property
    def rest(self) -> Nodes:
        return self.nodes[self.position :]


@dataclass(frozen=True)
class Slot:
    position: str
    nodes: tuple[Node, ...]

    @property
    def text(self) -> str:
        return written(self.nodes)


@dataclass(frozen=True)
class Symbol:
    name: str
    slots: tuple[Slot, ...] = ()
    power: tuple[Node, ...] = ()  # a superscript that is an exponent unless a declaration says otherwise

    @property
    def stem(self) -> str:
        return parsed(self.name).stem

    @property
    def positions(self) -> tuple[str, ...]:
        return tuple(slot.position for slot in self.slots)

    @property
    def variable_name(self) -> str:
        """It tells `w_i^t` from `w_{i,t}`."""
        return str(replace(parsed(self.name), above=("index",))) if ABOVE in self.positions else self.name

    def with_power_as_index(self) -> Symbol:
        raised = tuple(Slot(ABOVE, tuple(part)) for part in split(self.power, ",") if part)
        return Symbol(self.name, self.slots + raised)

    def with_arguments(self, group: Node) -> Symbol:
        arguments = tuple(Slot(BESIDE, tuple(part)) for part in split(group.items, ",", ";", "\\|"))
        return replace(self, slots=self.slots + arguments)

    def with_letters_apart(self) -> Symbol:
        """`a_{ij}` as `a_{i,j}`."""
        slots = [
            Slot(slot.position, (node,)) if _is_run(slot) else slot
            for slot in self.slots
            for node in (slot.nodes if _is_run(slot) else slot.nodes[:1])
        ]
        return replace(self, slots=tuple(slots))

    def with_numerals_in_name(self) -> Symbol:
        """`x_1` as one name, where `x` is no sequence."""
        if not self.slots or not all(slot.position == BELOW and slot.text.isdigit() for slot in self.slots):
            return self
        name = parsed(self.name)
        return Symbol(str(replace(name, below=(*name.below, *(slot.text for slot in self.slots)))), (), self.power)

    def notation(self, fixed: Iterable[bool]) -> Notation:
        """How to print it, with a placeholder for each slot that is not fixed."""
        plain: dict[str, list[str]] = {BELOW: [], ABOVE: [], BESIDE: []}
        latex: dict[str, list[str]] = {BELOW: [], ABOVE: [], BESIDE: []}
        count = 0
        for slot, is_fixed in zip(self.slots, fixed, strict=True):
            text = slot.text.replace(" ", "").replace("#", "") if is_fixed else f"#{count}"
            plain[slot.position].append(text)
            latex[slot.position].append(latex_name(text) if is_fixed else text)
            if not is_fixed:
                count += 1
        indices, beside = ", ".join(plain[BELOW] + plain[ABOVE]), ", ".join(plain[BESIDE])
        head = subscripted(latex_name(self.name), ",".join(latex[BELOW]))
        head = f"{{{head}}}^{{({','.join(latex[ABOVE])})}}" if latex[ABOVE] else head
        return Notation(
            self.name + (f"[{indices}]" if indices else "") + (f"({beside})" if beside else ""),
            head + (f"({', '.join(latex[BESIDE])})" if beside else ""),
        )


def _is_run(slot: Slot) -> bool:
    return slot.position == BELOW and 1 < len(slot.nodes) <= 3 and all(n.kind is Kind.LETTER for n in slot.nodes)


def take_symbol(cursor: Cursor) -> Symbol:
    """The letter or word at the cursor with its primes and scripts. Brackets after it are left."""
    name = parsed(cursor.take().text)
    slots: list[Slot] = []
    power: Nodes = ()
    while cursor.at_sign("'", BELOW) or (cursor.at_sign(ABOVE) and not power):
        position = cursor.take().text
        if position == "'":
            name = replace(name, primes=name.primes + 1)
            continue
        script = list(cursor.take().items)
        while script and script[0].is_sign("'", "*", "\\dagger"):
            name = _marked(name, script.pop(0).text)
        if len(script) == 1 and script[0].is_sign("+", "-"):
            name = _marked(name, script[0].text)
        elif position == ABOVE and (label := _label(script, ABOVE)):
            name = replace(name, above=(*name.above, label))
        elif position == ABOVE and _is_bracketed_index(script) and name.stem != "e":
            slots += [Slot(ABOVE, tuple(part)) for part in split(script[0].items, ",")]
        elif position == ABOVE:
            power = script
        else:
            for part in filter(None, split(script, ",", ";")):
                if label := _label(part, BELOW):
                    name = replace(name, below=(*name.below, label))
                else:
                    slots.append(Slot(BELOW, tuple(part)))
    return Symbol(str(name), tuple(sorted(slots, key=lambda slot: slot.position == ABOVE)), tuple(power))


def whole_symbol(nodes: Nodes, *, power_is_index: bool = False) -> Symbol | None:
    """The nodes as one symbol with its arguments, if that is all they are."""
    cursor = Cursor(unbraced(nodes))
    if not cursor.nodes or cursor.nodes[0].kind not in (Kind.LETTER, Kind.WORD):
        return None
    symbol = take_symbol(cursor)
    if symbol.power and power_is_index and not written(symbol.power).lstrip("-").isdigit():
        symbol = symbol.with_power_as_index()
    if cursor.at_group("("):
        symbol = symbol.with_arguments(cursor.take())
    return None if cursor.rest or symbol.power else symbol


def lone_name(nodes: Nodes) -> str | None:
    """The name, if the nodes are one letter with nothing on it that varies."""
    symbol = whole_symbol(nodes)
    symbol = symbol and symbol.with_numerals_in_name()
    return symbol.name if symbol and not symbol.slots and unbraced(nodes)[0].kind is Kind.LETTER else None


def spoken_of(nodes: Nodes) -> set[str]:
    """The names of the symbols in a formula, with their primes and stars."""
    found: set[str] = set()
    for position, node in enumerate(nodes):
        found |= spoken_of(node.items)
        if node.kind in (Kind.LETTER, Kind.WORD):
            symbol = take_symbol(Cursor(nodes[position:]))
            found |= {symbol.name, symbol.with_numerals_in_name().name}
    return found


def _marked(name: Name, mark: str) -> Name:
    if mark == "'":
        return replace(name, primes=name.primes + 1)
    assert _RAISED[mark] in RAISED
    return replace(name, marks=(*name.marks, _RAISED[mark]))


def _label(script: Nodes, position: str) -> str:
    """The word that a script spells, if it is part of the name and stands for no value."""
    text = re.sub(r"[^A-Za-z0-9]", "", written(script))
    if not script or any(node.is_group("(", "[") for node in script) or has(script, *RELATIONS):
        return ""
    is_word = script[0].kind in (Kind.WORD, Kind.TEXT) and (len(script) == 1 or not script[0].text.islower())
    is_set = len(script) == 1 and script[0].text.endswith("_cal")
    spelled = text in _LABELS and (position == BELOW or len(text) > 2) and len(script) == len(text)
    spelled |= position == BELOW and len(script) == len(text) > 1 and text.isalpha() and text.isupper()
    return text if is_word or is_set or spelled or (position == BELOW and text in ("infty", "e")) else ""


def _is_bracketed_index(script: Nodes) -> bool:
    if len(script) != 1 or not script[0].is_group("("):
        return False
    return all(re.fullmatch(r"\w+'? ?([-+]\d)?", written(part)) for part in split(script[0].items, ","))


@dataclass
class Usage:
    """How a whole document uses each name. That settles what a formula alone leaves unclear."""

    sequences: set[str] = field(default_factory=set)  # with a letter in a subscript
    called: set[tuple[str, bool]] = field(default_factory=set)  # as in `p(x)`; the flag is for a subscript
    bare: set[tuple[str, bool]] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)  # vectors and matrices
    named_in_prose: set[str] = field(default_factory=set)
    timed: set[str] = field(default_factory=set)  # with a subscript, and a round as a superscript
    unraised: set[str] = field(default_factory=set)  # with a subscript and no superscript
    counts_bits: bool = False

    def is_raised(self, name: str) -> bool:
        """Whether a superscript is an index, as in `w_i^t` where `w_i` is never seen."""
        return name in self.timed and name not in self.unraised

    def note(self, nodes: Nodes) -> None:
        for position, node in enumerate(nodes):
            self.note(node.items)
            if node.text in ("det", "tr", "Tr", "trace") and position + 1 < len(nodes):
                self.arrays.update(n.text for n in nodes[position + 1].items if n.text[0].isupper())
            if node.kind is not Kind.LETTER:
                continue
            cursor = Cursor(nodes)
            cursor.position = position
            symbol = take_symbol(cursor)
            key = (symbol.name, bool(symbol.slots))
            if any(not slot.text.isdigit() for slot in symbol.slots):
                self.sequences.add(symbol.name)
            if symbol.slots and (not symbol.power or re.fullmatch(r"t([-+]1)?", written(symbol.power))):
                (self.timed if symbol.power else self.unraised).add(symbol.name)
            if written(symbol.power) == "\\top" or re.search(r"_(bf|vec)", symbol.name):
                self.arrays.add(symbol.name)
            if re.match(r"\\in R_bb \^(?![+*]|\{[>\\])", written(cursor.rest[:4])):
                self.arrays.update(
                    n.text
                    for n in nodes[: position + 1]
                    if n.kind is Kind.LETTER and not has(nodes[:position], *RELATIONS)
                )
            if not cursor.at_group("("):
                self.bare.add(key)
            elif is_argument_list(cursor.take().items):
                self.called.add(key)


def is_argument_list(nodes: Nodes) -> bool:
    """Whether nobody would put these nodes in brackets to multiply by them."""
    if has(nodes, *SEPARATORS, *RELATIONS, "\\cdot") and (len(nodes) == 1 or has(nodes, *SEPARATORS, *RELATIONS)):
        return True
    symbol = whole_symbol(nodes[:-2] if written(nodes[-2:]) == "^c" and nodes[0].text[0].isupper() else nodes)
    return written(nodes).isdigit() or (symbol is not None and BESIDE not in symbol.positions)
