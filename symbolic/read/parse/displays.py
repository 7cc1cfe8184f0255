"""Cut a display into chains of relations, and the words and conditions that stand beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symbolic.read.parse.brackets import matched
from symbolic.read.parse.expressions import fault, has, split
from symbolic.read.parse.formulas import Formula, formula
from symbolic.read.parse.glyphs import Lexer
from symbolic.read.parse.spellings import (
    ADDITIONS,
    ARROWS,
    COLUMN,
    DOTS,
    GAP,
    MULTIPLICATIONS,
    OPERATIONS,
    RELATIONS,
    ROW,
)
from symbolic.read.parse.tree import BRACKETS, Kind, Node
from symbolic.read.scan.outline import Directive, Display, Inline, Piece, Reference, pieces
from symbolic.read.scan.tokens import Stream, Token

type Word = str | Formula | Reference
_SEPARATORS = (GAP, COLUMN, ",", ";")
_MARGIN = "&&"
_OPERATORS = (*ADDITIONS, *MULTIPLICATIONS, *OPERATIONS)
_LONGEST_ITEM = 200
_WANTS_FORMULA = re.compile(
    r"\b(for|if|where|when|whenever|with|since|as|because|by|using|use|uses|from|provided|given|on|at|under|to|s t"
    r"|that)\b( \w+){0,3}$"
)
_GOES_TO_A_CLAIM = re.compile(r"\b(only if|so that|implies that|follows that|leads to|equivalent to)$")


@dataclass(eq=False)
class Link:
    """One relation sign. Its sides are `sides[n]` and `sides[n + 1]` of its chain."""

    relation: Node
    row: int = 0
    directives: list[Directive] = field(default_factory=list)
    label: str = ""


@dataclass(eq=False)
class Note:
    """A condition or a reason, as prose."""

    words: list[Word]
    row: int


@dataclass(eq=False)
class Chain:
    sides: list[Formula] = field(default_factory=list)  # the first has no glyphs if it goes on from before
    links: list[Link] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    lead: list[Word] = field(default_factory=list)  # the words in the display that bring it in
    arrow: str = ""  # how it is tied to the chain before it, if by "implies" or the like
    is_beside: bool = False  # it starts in the row where the chain before it ends
    is_in_margin: bool = False  # and where reasons are written


@dataclass(frozen=True)
class Layout:
    chains: list[Chain]
    directives: list[Directive]  # those after the last relation
    braces: list[Formula]  # what the braces under and over terms say of them


def words_of(said: Sequence[Piece]) -> list[Word]:
    return [formula(p.tokens) if isinstance(p, Inline) else p for p in said if isinstance(p, str | Inline | Reference)]


def layout(display: Display) -> Layout:
    r"""
    >>> from symbolic.read.scan.tokens import tokenised
    >>> found = layout(Display(tokenised(r"a &= b \\ &\quad + c \\ &\le d, \qquad -e < f"), Token("")))
    >>> [[side.tree.written for side in chain.sides] for chain in found.chains]
    [['a', 'b + c', 'd'], ['- e', 'f']]
    """
    lexer = Lexer()
    cutter = _Cutter(joins_rows=display.environment in ("multline", "dmath"))
    for row in split(list(_opened(matched(lexer.glyphs(display.tokens)))), ROW):
        cutter.add_row(row)
    found = cutter.finished(tuple(lexer.guesses))
    _label([link for chain in found for link in chain.links], display.tokens, cutter.numbers)
    braces = [_braced(matched(under), matched(said)) for under, said in lexer.braced if under and said]
    return Layout(found, cutter.directives, [each for each in braces if each.tree.kind is Kind.RELATION])


def inline_chain(whole: Formula) -> Chain:
    """The chain of a formula that is one relation or several in a row."""
    sides = [Formula(tuple(side), whole.guesses) for side in split(whole.glyphs, *RELATIONS)]
    return Chain(sides, [Link(glyph) for glyph in whole.glyphs if glyph.is_sign(*RELATIONS)])


def _braced(under: list[Node], said: list[Node]) -> Formula:
    equals = [] if said[0].is_sign(*RELATIONS) else [Node(Kind.SIGN, "=", at=said[0].at)]
    is_words = any(glyph.kind is Kind.TEXT for glyph in said) or (bool(equals) and has(said, *RELATIONS))
    return Formula(() if is_words else (*under, *equals, *said))


def _opened(glyphs: Sequence[Node]) -> Iterator[Node]:
    """Without the array or the left brace that only holds the rows together."""
    is_alone = sum(g.kind is not Kind.DIRECTIVE and not g.is_sign(".", ",", ROW, GAP, COLUMN) for g in glyphs) == 1
    for position, glyph in enumerate(glyphs):
        if is_alone and glyph.is_a(Kind.GROUP, "", "array", "cases", "matrix") and has(glyph.parts, *RELATIONS):
            yield from _opened(glyph.parts)
        elif position or not glyph.is_sign("\\{"):
            yield glyph


class _Cutter:
    def __init__(self, *, joins_rows: bool) -> None:
        self.joins_rows = joins_rows
        self.chains, self.sides = [Chain()], [[list[Node]()]]  # for each chain, the glyphs of each side
        self.directives: list[Directive] = []
        self.numbers: list[tuple[Token, str]] = []
        self.pending: list[Word] = []  # words before the chain that they govern
        self.row = 0
        self.note: Note | None = None  # the one that further formulas in this row belong to
        self.started = self.goes_on = False  # whether this row has a term yet, and whether it opened with a relation

    def finished(self, guesses: tuple[str, ...]) -> list[Chain]:
        if self.pending:
            self.chains[-1].notes.append(Note(self.pending, self.row))
        for chain, sides in zip(self.chains, self.sides, strict=True):
            chain.sides = [Formula(tuple(side), guesses) for side in sides]
        return [chain for chain in self.chains if chain.links or chain.sides[0].glyphs or chain.notes]

    def add_row(self, row: list[Node]) -> None:
        while row and row[-1].is_sign(*_SEPARATORS, "."):
            row.pop()
        self.row, self.note, self.started, self.goes_on = self.row + 1, None, False, False
        for separator, cell in _cells(self._without_number(row)):
            first = cell[0]
            if first.kind is Kind.DIRECTIVE:
                self.directives.append(Directive(first.tokens, first.at))
            elif first.is_sign(*ARROWS):
                self._start(first.text)
            elif _is_remark(cell, alone=self.started and bool(separator)) and (separator or not self._is_waiting()):
                self._remark(_prose(cell))
            elif first.is_sign("\\forall") or first.is_sign("\\because"):
                self._remark(["for", "all"] if first.text == "\\forall" else ["because"])
                self._said([Formula(tuple(cell[1:]))] if cell[1:] else [], "")
            elif self.note is not None and not first.is_sign(*RELATIONS):
                self._said([Formula(tuple(cell))], separator)
            else:
                self.note = None
                self._add(cell, separator)

    def _remark(self, words: list[Word]) -> None:
        text = " ".join(word.lower() if isinstance(word, str) else "§" for word in words)
        if text in ("implies", "iff", "if and only if"):
            self._start("\\implies" if text == "implies" else "\\iff")
        elif self.note is not None and text in ("and", ", and"):
            self.note.words += words
        elif _WANTS_FORMULA.search(text) and not _GOES_TO_A_CLAIM.search(text):
            self.note = Note(words if self.started else self.pending, self.row)
            self.pending += [] if self.started else words
            self.chains[-1].notes += [self.note] if self.started else []
        else:
            self.note = None
            self.pending += words

    def _said(self, formulas: list[Formula], separator: str) -> None:
        assert self.note is not None
        self.note.words += [",", *formulas] if separator == "," else formulas
        if not self.started and formulas:
            self.note = None  # what a leading condition governs comes next

    def _without_number(self, row: list[Node]) -> list[Node]:
        if len(row) > 2 and row[-2].is_sign(GAP, COLUMN) and row[-1].is_a(Kind.GROUP, "()"):
            number = "".join(glyph.text for glyph in row[-1].parts)
            if re.fullmatch(r"[A-Z]?[\d.]+[a-z]?|[a-z]|[ivx]+|\*+|\\dagger", number):
                self.numbers.append((row[-1].at, number))
                while len(row) > 1 and (row[-2].is_sign(*_SEPARATORS, ".")):
                    row.pop(-2)
                return row[:-1]
        return row

    def _is_waiting(self) -> bool:
        """Whether the last sign still lacks its right side."""
        side = self.sides[-1][-1]
        return side[-1].is_sign(*_OPERATORS) if side else bool(self.chains[-1].links)

    def _start(self, arrow: str = "") -> None:
        if self.chains[-1].links or self.sides[-1][0]:
            self.chains.append(Chain(is_beside=self.started))
            self.sides.append([[]])
        self.chains[-1].arrow, self.note = arrow or self.chains[-1].arrow, None

    def _add(self, cell: list[Node], separator: str) -> None:
        chain, first = self.chains[-1], cell[0]
        is_bracketed = len(cell) == 1 and first.is_a(Kind.GROUP, *BRACKETS) and has(first.parts, *RELATIONS, "\\forall")
        if self.started and separator and is_bracketed and chain.links and not self._is_waiting():
            inner = [glyph for glyph in first.parts if not glyph.is_sign("\\forall")]
            lead = ["for", "all"] if len(inner) < len(first.parts) else []
            chain.notes.append(Note([*lead, Formula(tuple(inner))], self.row))
            return
        if self._opens_chain(cell, separator):
            is_in_margin = self.started and (separator == _MARGIN or (self.goes_on and separator in (GAP, COLUMN)))
            self._start()
            self.chains[-1].is_in_margin = is_in_margin and not self.pending
        elif separator in (",", ";") and self.started and not first.is_sign(*RELATIONS):
            self.sides[-1][-1].append(Node(Kind.SIGN, separator, at=first.at))
        elif self.sides[-1][-1] and not (first.is_sign(*RELATIONS, *_OPERATORS) or self._is_waiting()) and chain.links:
            is_unclear = self.started and separator != COLUMN and first.kind is not Kind.NUMERAL
            cell = [fault("it is unclear how this belongs to the terms before it:", cell)] if is_unclear else cell
        self._place_pending()
        self.goes_on |= not self.started and first.is_sign(*RELATIONS)
        self.started = True
        for glyph in cell:
            if glyph.is_sign(*RELATIONS):
                self.chains[-1].links.append(Link(glyph, self.row, self.directives))
                self.sides[-1].append([])
                self.directives = []
            else:
                self.sides[-1][-1].append(glyph)

    def _place_pending(self) -> None:
        chain = self.chains[-1]
        if chain.links and self.pending:
            chain.notes.append(Note(self.pending, self.row))
        else:
            chain.lead += self.pending
        self.pending = []

    def _opens_chain(self, cell: list[Node], separator: str) -> bool:
        first, has_links = cell[0], bool(self.chains[-1].links)
        if self._is_waiting() or first.is_sign(*RELATIONS) or not has(cell, *RELATIONS):
            return False
        if not has_links:
            return not (self.joins_rows or first.is_sign(*_OPERATORS) or (self.started and not self.pending))
        if first.is_sign("-"):
            return separator not in (COLUMN, _MARGIN) and not (self.joins_rows and not self.started)
        return not first.is_sign(*_OPERATORS)


def _cells(row: list[Node]) -> Iterator[tuple[str, list[Node]]]:
    """The stretches of a row between gaps, commas, arrows and words, each with the separator before it."""
    cell: list[Node] = []
    separator = ""
    for position, glyph in enumerate(row):
        following = row[position + 1] if position + 1 < len(row) else None
        if glyph.is_sign(COLUMN, GAP) and cell and following and following.is_sign(*RELATIONS, COLUMN, GAP):
            rest = next((each for each in row[position : position + 9] if not each.is_sign(COLUMN, GAP)), glyph)
            if rest.is_sign(*RELATIONS):
                continue
        if glyph.is_sign(",") and _is_list(cell, row[position + 1 : position + _LONGEST_ITEM]):
            cell.append(glyph)
            continue
        ends_binder = glyph.is_sign(".", ":") and bool(cell) and cell[0].is_sign("\\forall")
        stands_alone = glyph.kind is Kind.DIRECTIVE or glyph.is_sign(*ARROWS) or _stands_apart(row, position)
        if not (glyph.is_sign(*_SEPARATORS, "\\forall", "\\because") or ends_binder or stands_alone):
            cell.append(glyph)
            continue
        if cell and cell[-1].is_sign("."):
            cell.pop()
        if cell:
            yield separator, cell
            separator = ""
        cell = [glyph] if glyph.is_sign("\\forall", "\\because") else []
        if stands_alone:
            yield separator, [glyph]
            separator = GAP if glyph.kind is not Kind.DIRECTIVE else separator
        elif glyph.is_sign(COLUMN) and separator in (COLUMN, _MARGIN):
            separator = _MARGIN
        elif separator not in (",", ";", _MARGIN) and not (separator == COLUMN and glyph.text == GAP) and not cell:
            separator = glyph.text
    if cell:
        yield separator, cell


def _is_list(before: Sequence[Node], after: Sequence[Node]) -> bool:
    r"""Whether a comma is inside `x, y > 0` or `i = 1, \dots, n`."""
    following = split(after, *_SEPARATORS)[0]
    if not before or not following or following[0].kind is Kind.TEXT or following[0].is_sign("\\forall"):
        return False
    if before[0].is_sign("\\forall") and len(before) == 2 and len(split(following, *RELATIONS)[0]) > 1:
        return False
    return not has(before, *RELATIONS) or not has(following, *RELATIONS) or following[0].is_sign(DOTS)


def _is_words(glyph: Node) -> bool:
    is_bracketed = glyph.is_a(Kind.GROUP, "()", "[]") and any(part.kind is Kind.TEXT for part in glyph.parts[:2])
    return glyph.kind is Kind.TEXT or is_bracketed


def _stands_apart(row: Sequence[Node], position: int) -> bool:
    """Whether some words are a remark, and not a term's name or the event of a probability."""
    glyph = row[position]
    if not (_is_words(glyph) or _is_bracketed_word(glyph)):
        return False
    before = row[position - (3 if position > 2 and row[position - 2].is_sign("_") else 1)] if position else None
    if glyph.kind is Kind.GROUP and has(row[position + 1 : position + 2], "^", "_"):
        return False
    if glyph.kind is Kind.GROUP:
        return before is None or before.kind not in (Kind.LETTER, Kind.WORD) or before.text.islower()
    after = [each for each in row[position + 1 : position + 4] if not each.is_sign(COLUMN, GAP)]
    is_a_side = (before is None or before.is_sign(*RELATIONS, COLUMN)) and bool(after) and after[0].is_sign(*RELATIONS)
    return glyph.text == "remark" or not is_a_side


def _is_bracketed_word(glyph: Node) -> bool:
    inside = glyph.parts if glyph.is_a(Kind.GROUP, "()") else ()
    return len(inside) == 1 and inside[0].kind is Kind.WORD and len(inside[0].text) > 4


def _is_remark(cell: Sequence[Node], *, alone: bool) -> bool:
    if len(cell) != 1:
        return False
    glyph = cell[0]
    return _is_words(glyph) or _is_bracketed_word(glyph) or (alone and glyph.kind is Kind.WORD)


def _prose(cell: Sequence[Node]) -> list[Word]:
    words: list[Word] = []
    run: list[Node] = []
    for glyph in cell[0].parts if cell[0].kind is Kind.GROUP else cell:
        if glyph.kind is Kind.TEXT or (glyph.kind is Kind.WORD and not run):
            words += [Formula(tuple(run))] if run else []
            words += words_of(pieces(glyph.tokens)) if glyph.kind is Kind.TEXT else [glyph.text]
            run = []
        else:
            run.append(glyph)
    return [word for word in (*words, *([Formula(tuple(run))] if run else [])) if word not in ("(", ")")]


def _label(links: Sequence[Link], tokens: Sequence[Token], numbers: list[tuple[Token, str]]) -> None:
    """Give each tag, number or label to the last relation before it, or else to the first."""
    stream = Stream(tokens)
    named = [(t, (stream.take("*"), stream.name())[1]) for t in stream if t.text in ("\\label", "\\tag")]
    for at, name in sorted([*numbers, *named], key=lambda pair: pair[0].text == "\\label"):
        before = [link for link in links if link.relation.at.line <= at.line]
        if links and (at.text != "\\tag" or re.fullmatch(r"[\w.*]{1,8}", name)):
            (before[-1] if before else links[0]).label = name
