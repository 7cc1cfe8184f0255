"""Cut a display into chains of relations, and the words and conditions that stand beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symbolic.read.tex.brackets import matched
from symbolic.read.tex.cleaning import INDICATOR, flat
from symbolic.read.tex.nodes import (
    ARROWS,
    COLUMN,
    GAP,
    OPERATORS,
    RELATIONS,
    ROW,
    Kind,
    Node,
    Nodes,
    Unread,
    has,
    letters,
    split,
    without,
    written,
)
from symbolic.read.tex.outline import Directive, Display, Inline, Piece, pieces
from symbolic.read.tex.tokens import Stream, Token


@dataclass
class Link:
    """One relation sign. Its sides are `sides[n]` and `sides[n + 1]` of its chain."""

    relation: Node
    directives: list[Directive] = field(default_factory=list)
    label: str = ""


@dataclass
class Chain:
    sides: list[list[Node]] = field(default_factory=lambda: [[]])  # the first is empty if it goes on from before
    links: list[Link] = field(default_factory=list)
    notes: list[Piece] = field(default_factory=list)  # conditions and reasons, as prose
    arrow: str = ""  # how it is tied to the chain before it, if by "implies" or the like
    fault: str = ""  # why none of it can be read


_CONNECTIVES = {"and": "", "while": "", "whereas": "", "so": "", "hence": "", "thus": "", "therefore": "", "then": ""}
_CONNECTIVES |= {"implies": "\\implies", "iff": "\\iff", "if and only if": "\\iff"}
_SEPARATORS = (GAP, COLUMN, ",", ";")
_MARGIN = "&&"
_LONGEST_ITEM = 200
_INFIX = (*RELATIONS, *OPERATORS)


def chains(display: Display) -> tuple[list[Chain], list[Directive]]:
    """The chains of a display, and the directives after its last relation."""
    fault = ""
    try:
        nodes = flat(display.tokens)
        try:
            nodes = matched(nodes)
        except Unread as error:
            fault, nodes = str(error), [node for node in nodes if not node.is_sign(",", ";")]
    except Unread as error:
        return [Chain([[], []], [Link(Node(Kind.SIGN, "=", display.at))], fault=str(error))], []
    cutter = _Cutter(joins_rows=display.environment == "multline")
    for row in split(list(_opened(nodes)), ROW):
        cutter.add_row(row)
    found = [chain for chain in cutter.chains if chain.links or chain.sides[0]]
    for chain in found:
        chain.fault = fault or chain.fault
    _label([link for chain in found for link in chain.links], display.tokens, cutter.numbers)
    return found, cutter.directives


def _opened(nodes: Nodes) -> Iterator[Node]:
    """Without the braces, array or left brace that only holds the rows together."""
    alone = len(without([n for n in nodes if n.kind is not Kind.DIRECTIVE], ".", ",", ROW, GAP)) == 1
    for node in nodes:
        if alone and node.is_group("{", "array", "cases") and has(node.items, *RELATIONS):
            yield from _opened(node.items)
        else:
            yield node


class _Cutter:
    def __init__(self, *, joins_rows: bool) -> None:
        self.joins_rows = joins_rows
        self.chains = [Chain()]
        self.directives: list[Directive] = []
        self.numbers: list[tuple[Token, str]] = []
        self.stopped = False  # punctuation or words came after the last term
        self.pending: list[Piece] = []  # conditions written before the chain that they govern

    @property
    def chain(self) -> Chain:
        return self.chains[-1]

    def add_row(self, row: list[Node]) -> None:
        while row and row[-1].is_sign(*_SEPARATORS, "."):
            row.pop()
        started = remark = goes_on = False
        for separator, cell in _cells(self._without_number(row)):
            first = cell[0]
            is_beside = started and (separator == _MARGIN or (goes_on and separator in (GAP, COLUMN)))
            if first.kind is Kind.DIRECTIVE:
                self.directives.append(Directive(first.tokens, first.at))
            elif first.is_sign(*ARROWS) or _words(cell) in _CONNECTIVES:
                if remark and _words(cell) == "and":
                    self.chain.notes.append("and")
                else:
                    self._start(first.text if first.kind is Kind.SIGN else _CONNECTIVES[_words(cell)])
                    started = remark = goes_on = False
            elif _is_remark(cell, alone=started and bool(separator)) and not (separator == "" and self._is_waiting()):
                (self.chain.notes if started or first.text == "between" else self.pending).extend(_prose(cell))
                remark = started
            elif first.is_sign("\\forall"):
                (self.chain.notes if started else self.pending).extend(["for", "all", *_condition(cell)])
            elif remark:
                if separator == ",":
                    self.chain.notes.append(",")
                self.chain.notes += _condition(cell)
            elif started and separator and (word := self._aside(cell, is_beside=is_beside)):
                self.chain.notes += [";", word, *_condition(cell)]
            else:
                goes_on |= not started and first.is_sign(*RELATIONS)
                self._add(cell, separator if started else ROW)
                started = True

    def _aside(self, cell: Nodes, *, is_beside: bool) -> str:
        """The word that would bring in a formula after a gap, if it is a reason or a condition and no further claim."""
        if cell[0].is_sign(*_INFIX) or self._is_waiting() or not self.chain.links:
            return ""
        is_bracketed = len(cell) == 1 and cell[0].is_group("(", "[") and has(cell[0].items, *RELATIONS, "\\forall")
        inner = cell[0].items if is_bracketed else cell
        if not has(inner, *RELATIONS):
            return "by" if cell[0].is_sign("\\eqref", "\\ref", "\\cref", "\\because") else ""
        used = set(letters([node for side in self.chain.sides for node in side]))
        sides = [item for side in split(inner, *RELATIONS) for item in split(side, ",")]
        is_condition = not used.isdisjoint(side[0].text for side in sides if _is_lone(side))
        if is_beside:
            return "since"
        is_condition &= written(sides[0]) != written(self.chain.sides[0])
        return "where" if is_condition else "since" if is_bracketed else ""

    def _without_number(self, row: list[Node]) -> list[Node]:
        if len(row) > 2 and row[-2].is_sign(GAP, COLUMN) and row[-1].is_group("("):
            number = written(row[-1].items)
            if re.fullmatch(r"[A-Z]?[\d.]+[a-z]?|[a-z]|[ivx]+|\*+|\\dagger", number):
                self.numbers.append((row[-1].at, number))
                return without(row[:-2], ".") if row[-3].is_sign(".") and not has(row[:-3], ".") else row[:-2]
        return row

    def _is_waiting(self) -> bool:
        """Whether the last sign still lacks its right side."""
        side = self.chain.sides[-1]
        return side[-1].is_sign(*OPERATORS) if side else bool(self.chain.links)

    def _start(self, arrow: str = "") -> None:
        if self.chain.links or self.chain.sides[0]:
            self.chains.append(Chain())
        self.chain.arrow = arrow or self.chain.arrow

    def _add(self, cell: list[Node], separator: str) -> None:
        goes_on = cell[0].is_sign(*_INFIX) or self._is_waiting()
        if cell[0].is_sign("-") and not self._is_waiting() and self.chain.links and has(cell, *RELATIONS):
            goes_on = self.joins_rows or separator == COLUMN
        if not goes_on and separator == ROW and not has(cell, *RELATIONS) and self.chain.sides[-1]:
            goes_on = self.joins_rows
        if not goes_on and (self.chain.links or (self.chain.sides[0] and separator == ROW)):
            if not has(cell, *RELATIONS) and separator != ROW:
                self.chain.fault = f"it is unclear how `{written(cell)[:40]}` belongs to the terms before it"
            elif not self.chain.links:
                self.chains.pop()
                self.chains.append(Chain(fault="a row before this one has no relation"))
            self._start()
        elif not goes_on and self.chain.sides[0] and separator in (",", ";"):
            self.chain.sides[0].append(Node(Kind.SIGN, ",", cell[0].at))
        self.chain.notes[:0], self.pending = self.pending, []
        for node in cell:
            if node.is_sign(*RELATIONS):
                self.chain.links.append(Link(node, self.directives))
                self.chain.sides.append([])
                self.directives = []
            else:
                self.chain.sides[-1].append(node)


def _cells(row: list[Node]) -> Iterator[tuple[str, list[Node]]]:
    """The stretches of a row between gaps, commas, arrows and words, each with the separator before it."""
    cell: list[Node] = []
    separator = ""
    for position, node in enumerate(row):
        following = row[position + 1] if position + 1 < len(row) else None
        if node.is_sign(COLUMN, GAP) and cell and following and following.is_sign(*RELATIONS):
            continue
        if node.is_sign(",") and _is_list(cell, row[position + 1 : position + _LONGEST_ITEM]):
            cell.append(node)
            continue
        ends_binder = node.is_sign(".", ":") and bool(cell) and cell[0].is_sign("\\forall")
        stands_alone = node.kind is Kind.DIRECTIVE or node.is_sign(*ARROWS) or _stands_apart(row, position)
        if node.is_sign(*_SEPARATORS) or ends_binder or stands_alone or node.is_sign("\\forall"):
            if cell:
                yield separator, cell[:-1] if len(cell) > 1 and cell[-1].is_sign(".") else cell
                separator = ""
            cell = [node] if node.is_sign("\\forall") else []
            if stands_alone:
                yield separator, [node]
                separator = ""
            elif node.is_sign(COLUMN) and separator in (COLUMN, _MARGIN):
                separator = _MARGIN
            elif separator not in (",", ";", _MARGIN):
                separator = node.text
        else:
            cell.append(node)
    if cell:
        yield separator, cell


def _is_list(before: Nodes, after: Nodes) -> bool:
    """Whether a comma is inside `x, y > 0` or `i = 1, \\dots, n`."""
    following = split(after, *_SEPARATORS)[0]
    if not before or not following or following[0].kind is Kind.TEXT or following[0].is_sign("\\forall"):
        return False
    return not has(before, *RELATIONS) or not has(following, *RELATIONS)


def _is_words(node: Node) -> bool:
    return node.kind is Kind.TEXT or (node.is_group("(", "[") and bool(node.items) and node.items[0].kind is Kind.TEXT)


def _stands_apart(row: Nodes, position: int) -> bool:
    """Whether some words are a remark, and not a term's name or the event of a probability."""
    node = row[position]
    is_last = not without(row[position + 1 :], ".", ",", GAP)
    if not (
        _is_words(node) or (is_last and node.is_group("(") and _is_name(node.items) and len(node.items[0].text) > 4)
    ):
        return False
    before, after = without(row[:position], COLUMN, GAP), without(row[position + 1 : position + 4], COLUMN, GAP)
    if node.kind is Kind.GROUP:
        head = position - (3 if position > 2 and row[position - 2].is_sign("_") else 1)
        return head < 0 or row[head].text not in ("P", "Q", "P_bb", "Q_bb", "Pr", "E_bb", INDICATOR)
    is_connective = _words([node]) in _CONNECTIVES or node.text == "between"
    return is_connective or bool(before) or not (after and after[0].is_sign(*RELATIONS))


def _is_remark(cell: Nodes, *, alone: bool) -> bool:
    if len(cell) != 1:
        return False
    inner = cell[0].items if cell[0].is_group("(", "[") else cell
    return _is_words(cell[0]) or (_is_name(inner) and (alone or cell[0].kind is Kind.GROUP))


def _is_name(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].kind is Kind.WORD


def _is_lone(side: Nodes) -> bool:
    rest = [node for node in side[1:] if not (node.is_sign("_", "'") or node.is_group("{"))]
    return bool(side) and side[0].kind is Kind.LETTER and not rest


def _words(cell: Nodes) -> str:
    return cell[0].text.strip(" ,").lower() if cell[0].kind is Kind.TEXT else "?"


def _condition(cell: Nodes) -> list[Piece]:
    inner = cell[0].items if len(cell) == 1 and cell[0].is_group("(") else cell
    nodes = without(inner, "\\forall", GAP)
    return [Inline(tuple(nodes), nodes[0].at)] if nodes else []


def _prose(cell: Nodes) -> list[Piece]:
    result: list[Piece] = [";"]
    run: list[Node] = []
    for node in cell[0].items if cell[0].kind is Kind.GROUP else cell:
        if node.kind is Kind.TEXT:
            result += [*_condition(run), *pieces(node.tokens)] if run else pieces(node.tokens)
            run = []
        elif node.kind is not Kind.WORD or run:
            run.append(node)
    return result + (_condition(run) if run else [])


def _label(links: Sequence[Link], tokens: Sequence[Token], numbers: list[tuple[Token, str]]) -> None:
    """Give each tag, number or label to the last relation before it, or else to the first."""
    stream = Stream(tokens)
    named = [(t, (stream.take("*"), stream.name())[1]) for t in stream if t.text in ("\\label", "\\tag")]
    for at, name in sorted([*numbers, *named], key=lambda pair: pair[0].text == "\\label"):
        before = [link for link in links if link.relation.at.line <= at.line]
        if links and (at.text != "\\tag" or re.fullmatch(r"[\w.*]{1,8}", name)):
            (before[-1] if before else links[0]).label = name
