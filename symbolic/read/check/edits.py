"""The small changes to a formula that undo the slips people make."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from enum import IntEnum

from symbolic.read.parse.symbols import free
from symbolic.read.parse.tree import EMPTY, Kind, Node, infix, letter, sign
from symbolic.read.roles.usage import INDEX_LETTERS
from symbolic.read.scan.tokens import Token
from symbolic.terms.names import parsed

_ONE, _TWO = Node(Kind.NUMERAL, "1"), Node(Kind.NUMERAL, "2")
_HALF = Node(Kind.COMMAND, "\\frac", (_ONE, _TWO))
_FACTORS = (Kind.LETTER, Kind.FENCE, Kind.APPLY)


class Size(IntEnum):
    """How much an edit changes. Only the last could be excused by a fact about the symbols."""

    TOKEN = 1  # a sign or a digit
    CONSTANT = 2  # a square, a factor 2, or an index that is one off
    SYMBOL = 3


@dataclass(frozen=True, eq=False)
class Change:
    """`after` in place of the node `before`. In the source, that is `new` in place of `old` at a token."""

    before: Node
    after: Node
    size: Size
    at: Token
    old: str
    new: str

    def made_in(self, tree: Node) -> Node:
        if tree is self.before:
            return self.after
        parts = tuple(map(self.made_in, tree.parts))
        return tree if parts == tree.parts else replace(tree, parts=parts)


def changes(side: Node, other: Node) -> list[Change]:
    """The edits of one side of a relation, the smallest first.

    >>> from symbolic.read.parse.formulas import tree_of
    >>> side = tree_of("a - 3")
    >>> [change.made_in(side).written for change in changes(side, side)][:3]
    ['a + 3', 'a - 2', 'a - 4']
    """
    found = [*_negated(side), *(change for node in side.walk() for change in _of_node(node))]
    found += _of_terms(side, free(other) - free(side))
    found += _swaps(side, free(side) - free(other), free(other))
    ends = [part for node in side.walk() if node.is_a(Kind.BINDER, "\\int") for part in node.parts[0].walk()]
    found = [change for change in found if change.before not in ends]  # an empty range would drop a whole term
    return sorted(found, key=lambda change: change.size)


def _whole(before: Node, after: Node, size: Size) -> Change:
    return Change(before, after, size, before.at, before.written, after.written)


def _prefixed(node: Node, prefix: Node, size: Size) -> Change:
    after = infix(Kind.PRODUCT, "", [prefix, *(node.operands if node.signs and not any(node.signs) else [node])])
    return Change(node, after, size, node.at, "", f"{prefix.written} ")


def _negated(node: Node) -> Iterator[Change]:
    if node and not (node.kind is Kind.SUM and not node.parts[0]):
        rest = node.parts if node.kind is Kind.SUM else (node,)
        yield Change(node, Node(Kind.SUM, "", (EMPTY, sign("-"), *rest)), Size.CONSTANT, node.at, "", "-")


def _of_node(node: Node) -> Iterator[Change]:
    if node.is_sign("+", "-"):
        opposite = "-" if node.text == "+" else "+"
        yield Change(node, sign(opposite, node), Size.TOKEN, node.at, node.text, opposite)
    elif node.kind is Kind.NUMERAL and node.text.isdigit() and len(node.text) < 6:
        number = int(node.text)
        for value in dict.fromkeys((number - 1, number + 1, 2 * number, *([number // 2] * (number % 2 == 0)))):
            if value > 0:
                size = Size.TOKEN if abs(value - number) == 1 else Size.CONSTANT
                yield Change(node, replace(node, text=str(value)), size, node.at, node.text, str(value))
    elif node.kind is Kind.SCRIPTS:
        yield from _shifts(*node.parts[1].items())
        if node.parts[2].kind in (Kind.NUMERAL, Kind.LETTER) and node.parts[0].text == "e":
            yield from _negated(node.parts[2])
    elif node.is_a(Kind.BINDER, "\\sum", "\\prod"):
        yield from _shifts(node.parts[1])
    if node.kind in (Kind.PRODUCT, Kind.SUM) or node.is_a(Kind.COMMAND, "\\frac"):
        for part in node.parts:
            if part.kind in _FACTORS:
                yield _whole(part, Node(Kind.SCRIPTS, "", (part, EMPTY, _TWO)), Size.CONSTANT)
            elif part.kind is Kind.SCRIPTS and not part.parts[2]:
                yield _whole(part, replace(part, parts=(*part.parts[:2], _TWO)), Size.CONSTANT)


def _shifts(*indices: Node) -> Iterator[Change]:
    for index in indices:
        if index.kind is Kind.LETTER and index.text in INDEX_LETTERS:
            yield from (_whole(index, infix(Kind.SUM, each, [index, _ONE]), Size.CONSTANT) for each in "+-")
        elif index.kind is Kind.SUM and len(index.parts) == 3 and index.parts[0] and index.parts[2].text == "1":
            yield _whole(index, index.parts[0], Size.CONSTANT)


def _of_terms(side: Node, missing: Set[str]) -> Iterator[Change]:
    """A factor that a term has lost."""
    for term in filter(None, side.items(Kind.SUM)):
        yield from (_prefixed(term, factor, Size.CONSTANT) for factor in (_TWO, _HALF))
        if term.kind is not Kind.NUMERAL and len(missing) == 1:
            yield _prefixed(term, letter(min(missing)), Size.SYMBOL)


def _swaps(side: Node, strangers: Set[str], theirs: Set[str]) -> Iterator[Change]:
    """A letter that stands on one side only, for one that the other side has."""
    for name in sorted(strangers) if len(strangers) <= 2 else ():
        uses = [node for node in side.walk() if node.is_a(Kind.LETTER, name)]
        for other in sorted(theirs) if len(uses) == 1 else ():
            is_alike = parsed(other).stem.lower() == parsed(name).stem.lower()
            if is_alike or len(theirs) <= 8:
                yield _whole(uses[0], letter(other), Size.SYMBOL)
