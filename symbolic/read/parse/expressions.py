"""Glyphs to a tree. Where the notation is ambiguous, the parser takes the usual reading and notes the question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from symbolic.read.parse import spellings
from symbolic.read.parse.spellings import ADDITIONS, BINDERS, COLUMN, DOTS, GAP, MULTIPLICATIONS, RELATIONS, ROW
from symbolic.read.parse.symbols import bound_keys, bound_symbols, free, head_of, key_of, symbol_of
from symbolic.read.parse.tree import BRACKETS, EMPTY, FENCES, Kind, Node, infix, sign
from symbolic.terms.limits import MAX_NESTING, MAX_OPERATIONS

_WORDS = {"and": "\\wedge", "or": "\\vee", "not": "\\neg", "for some": "\\exists", "such that": ":", "s.t.": ":"}
_WORDS |= dict.fromkeys(("for all", "for every", "for each", "for", "for any"), "\\forall")
_OPERANDS = (DOTS, spellings.INFINITY, "\\emptyset", "\\top", "\\dagger", "\\complement", "\\perp")
_PREFIXES_IN_SCRIPTS = (*(MULTIPLICATIONS - {"*", "\\cdot"}), *spellings.OPERATIONS)
_PREFIXES = ("\\nabla", "\\partial", "\\neg", "\\#")


class Question(NamedTuple):
    text: str
    is_settled: bool = False  # convention prefers the first answer, so the second can only hold back an alarm
    letter: str = ""  # it is a question only if this letter has a meaning outside the formula


@dataclass
class Choices:
    """The ambiguities met so far, and which of them get their second answer."""

    flipped: frozenset[str] = frozenset()
    asked: dict[str, Question] = field(default_factory=dict)

    def is_second(self, text: str, *, settled: bool = False, letter: str = "") -> bool:
        self.asked.setdefault(text, Question(text, settled, letter))
        return text in self.flipped


def fault(why: str, parts: Sequence[Node]) -> Node:
    return Node(Kind.FAULT, why, tuple(parts), parts[0].at if parts else EMPTY.at)


def split(glyphs: Sequence[Node], *signs: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for glyph in glyphs:
        if glyph.is_sign(*signs):
            parts.append([])
        else:
            parts[-1].append(glyph)
    return parts


def has(glyphs: Sequence[Node], *signs: str) -> bool:
    """Whether one of the signs stands outside all brackets."""
    return any(glyph.kind is Kind.SIGN and glyph.text in signs for glyph in glyphs)


def _spelled(glyphs: Sequence[Node]) -> str:
    return Node(Kind.FAULT, "", tuple(glyphs[:6])).written.replace(" ^ ", "^").replace(" _ ", "_")[:60]


def _with_infix(glyphs: list[Node]) -> list[Node]:
    r"""A big sign with no subscript that follows an operand, as in `A \bigcup B`, is the small one."""
    for place in range(1, len(glyphs) - 1):
        before, glyph, after = glyphs[place - 1 : place + 2]
        if glyph.is_sign(*spellings.SMALL) and before.kind is not Kind.SIGN and not after.is_sign("_", "^"):
            glyphs[place] = Node(Kind.SIGN, spellings.SMALL[glyph.text], at=glyph.at)
    return glyphs


class Parser:
    """The levels from quantifiers down to operations, which are split at their signs."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.depth = choices, 0
        self._scripts: dict[Node, Node] = {}

    def tree(self, glyphs: Sequence[Node]) -> Node:
        if len(glyphs) > 4 * MAX_OPERATIONS:
            return fault(f"it is beyond the limit of {MAX_OPERATIONS:,} operations", glyphs)
        signs = _with_infix([_as_sign(glyph) for glyph in _without_layout(glyphs)])
        if len(signs) == 1 and signs[0].is_sign(*RELATIONS, *spellings.ARROWS):
            return signs[0]  # prose uses it as a word
        return self.deeper(glyphs, partial(self._statement, signs))

    def script(self, group: Node) -> Node:
        """Each is parsed once: a look ahead at nested scripts would otherwise double the time at every level."""
        if group not in self._scripts:
            self._scripts[group] = self._script(group.parts)
        return self._scripts[group]

    def _script(self, glyphs: Sequence[Node]) -> Node:
        r"""In a script, operators may be marks, as in `S_{++}`, or prefixes, as in `P^{\otimes n}` and `L^{+/2}`."""
        marks = list(takewhile(lambda glyph: glyph.is_sign(*ADDITIONS, *_PREFIXES_IN_SCRIPTS), glyphs))
        is_prefix = has(marks, *_PREFIXES_IN_SCRIPTS)
        if len(marks) == len(glyphs) and (is_prefix or len(marks) > 1):
            return infix(Kind.PRODUCT, "", marks)
        if is_prefix and len(marks) <= 2:
            name = "".join(mark.text for mark in marks)
            return Node(Kind.COMMAND, name, (self.tree(glyphs[len(marks) :]),), marks[0].at)
        return self.tree(glyphs)

    def deeper(self, glyphs: Sequence[Node], parse: Callable[[], Node]) -> Node:
        if self.depth > MAX_NESTING:
            return fault(f"terms are nested beyond the limit of {MAX_NESTING}", glyphs)
        self.depth += 1
        tree = parse()
        self.depth -= 1
        return tree

    def _statement(self, glyphs: list[Node]) -> Node:
        starts = [position for position, glyph in enumerate(glyphs) if glyph.is_sign(*spellings.QUANTIFIERS)]
        if not starts:
            return self._level(glyphs, 0)
        first = starts[0]
        if first == 0:
            header, body = _header(glyphs[1:])
            return Node(Kind.BINDER, glyphs[0].text, (self.tree(header), EMPTY, self.tree(body)), glyphs[0].at)
        if glyphs[first - 1].is_sign(*spellings.ARROWS, "\\wedge", "\\vee", "\\neg", ":", "\\mid") or has(
            glyphs[first:], ":"
        ):
            rest = Node(Kind.GROUP, "", tuple(glyphs[first:]), glyphs[first].at)
            return self._level([*glyphs[:first], rest], 0)
        last = starts[-1]
        claim = self.tree(glyphs[: last - glyphs[last - 1].is_sign(",")])
        return Node(Kind.BINDER, glyphs[last].text, (self.tree(glyphs[last + 1 :]), EMPTY, claim), glyphs[last].at)

    def _level(self, glyphs: Sequence[Node], start: int) -> Node:
        present = {glyph.text for glyph in glyphs if glyph.kind is Kind.SIGN} if len(glyphs) > 1 else set()
        for level in range(start, len(_LEVELS)):
            kind, signs = _LEVELS[level]
            if present.isdisjoint(signs):
                continue
            signs = tuple(present.intersection(signs))
            pieces = split(glyphs, *signs)
            if kind is Kind.LOGIC and signs[0] in ("\\wedge", "\\vee") and not all(map(_is_proposition, pieces)):
                continue
            between = [glyph for glyph in glyphs if glyph.is_sign(*signs)]
            operands = [self._level(piece, level + 1) for piece in pieces]
            parts = [part for pair in zip(operands, [*between, EMPTY], strict=True) for part in pair][:-1]
            return Node(kind, "", tuple(parts), glyphs[0].at)
        return _Terms(self, glyphs).whole()

    def group(self, glyph: Node) -> Node:
        if glyph.text in FENCES:
            return Node(Kind.FENCE, glyph.text, (self.tree(glyph.parts),), glyph.at)
        rows = [row for row in split(glyph.parts, ROW) if row]
        cells = [tuple(self._cell(cell) for cell in split(row, COLUMN)) for row in rows]
        return Node(Kind.TABLE, glyph.text, tuple(Node(Kind.TABLE, "row", row, glyph.at) for row in cells), glyph.at)

    def _cell(self, glyphs: list[Node]) -> Node:
        """Without the punctuation after it, or the "if" before it."""
        while glyphs and glyphs[-1].is_sign(",", ".", ";", GAP):
            glyphs.pop()
        while len(glyphs) > 1 and (glyphs[0].is_sign(GAP, ",") or glyphs[0].text.lower() in ("if", "for", "when")):
            glyphs.pop(0)
        return self.tree(glyphs)


_LEVELS: list[tuple[Kind, tuple[str, ...]]] = [
    (Kind.LOGIC, spellings.ARROWS),
    (Kind.SPLIT, (":", "\\mid", "\\|")),
    (Kind.LIST, (";",)),
    (Kind.LIST, (",",)),
    (Kind.LOGIC, ("\\vee",)),
    (Kind.LOGIC, ("\\wedge",)),
    (Kind.RELATION, tuple(RELATIONS)),
    (Kind.OPERATION, tuple(spellings.OPERATIONS)),
]


def _without_layout(glyphs: Sequence[Node]) -> list[Node]:
    """Without gaps, or the full stop before a closing remark."""
    kept = [glyph for glyph in glyphs if not glyph.is_sign(GAP, ROW, COLUMN)]
    if len(kept) > 2 and kept[-1].kind is Kind.TEXT and kept[-2].is_sign("."):
        del kept[-2]
    return kept


def _as_sign(glyph: Node) -> Node:
    word = _WORDS.get(glyph.text.strip(", ").lower()) if glyph.kind is Kind.TEXT else None
    return glyph if word is None else sign(word, glyph)


def _is_proposition(glyphs: Sequence[Node]) -> bool:
    return has(glyphs, *RELATIONS, "\\neg") or (len(glyphs) == 1 and has(glyphs[0].parts, *RELATIONS))


def _header(glyphs: Sequence[Node]) -> tuple[Sequence[Node], Sequence[Node]]:
    r"""Part `i \in [K]: body` at its colon, or else at the comma after the range."""
    for position, glyph in enumerate(glyphs[1:], 1):
        if glyph.is_sign(":", ".", *spellings.QUANTIFIERS):
            return glyphs[: position - glyphs[position - 1].is_sign(",")], glyphs[position + glyph.is_sign(":", ".") :]
    commas = [position for position, glyph in enumerate(glyphs) if glyph.is_sign(",")]
    relations = [position for position, glyph in enumerate(glyphs) if glyph.is_sign(*RELATIONS)]
    before_last = [position for position in commas if relations and position < relations[-1]]
    after_range = [position for position in before_last if relations[0] < position]
    cut = (after_range[-1:] or before_last[-1:] or [len(glyphs)])[0]
    return glyphs[:cut], glyphs[cut + 1 :]


class _Terms:
    """The levels from sums down to letters, which are read from left to right."""

    def __init__(self, parser: Parser, glyphs: Sequence[Node]) -> None:
        self.parser, self.choices, self.glyphs, self.position = parser, parser.choices, glyphs, 0

    def peek(self, ahead: int = 0) -> Node:
        position = self.position + ahead
        return self.glyphs[position] if position < len(self.glyphs) else EMPTY

    def take(self) -> Node:
        self.position += 1
        return self.peek(-1)

    def whole(self) -> Node:
        if (
            all(glyph.is_sign("*", "'", *spellings.PLACEHOLDERS, *_OPERANDS) for glyph in self.glyphs[:1])
            and len(self.glyphs) < 3
        ):
            return (
                infix(Kind.PRODUCT, "", self.glyphs) if not has(self.glyphs[1:], "_", "^") else fault("", self.glyphs)
            )
        parts = [EMPTY if self.peek().is_sign(*ADDITIONS) else self.product()]
        while self.peek():
            parts += [self.take(), self.product()]
        return self._extended(parts)

    def _extended(self, parts: list[Node]) -> Node:
        """A big operator takes in each following term up to the last that uses its index."""
        for start in range(0, len(parts) - 1, 2):
            binder = _last_binder(parts[start]) if start < len(parts) - 1 else None
            if binder is None:
                continue
            keys, end = bound_keys(binder), start
            for later in range(start + 2, len(parts), 2):
                end = later if not free(parts[later]).isdisjoint(keys) else end
                if (other := _last_binder(parts[later])) and not set(bound_keys(other)).isdisjoint(keys):
                    break
            question = f"where `{binder.written[:40]}` ends"
            if end > start and self.choices.is_second(question, letter=keys[0]):
                end = start
            elif end == start and binder.text == "\\sum" and not _last_binder(parts[start + 2]):
                end += 2 * self.choices.is_second(question, settled=True)
            if end > start:
                terms = [binder.parts[2], *parts[start + 1 : end + 1]]
                body = self.parser.deeper(terms, partial(self._extended, terms))
                parts[start : end + 1] = [_with_body(parts[start], body)]
        return (
            Node(Kind.SUM, "", tuple(parts), parts[0].at if parts[0] else parts[1].at) if len(parts) > 1 else parts[0]
        )

    def product(self, within: Sequence[str] = ()) -> Node:
        """`within` has the indices of the big operator whose body this is. A second one on them ends it."""
        parts = [self._signed()] if self.peek() else [EMPTY]
        while self.peek() and not self.peek().is_sign(*ADDITIONS):
            is_explicit = self.peek().is_sign(*MULTIPLICATIONS)
            if within and self._rebinds(int(is_explicit), within):
                break
            if self.peek().is_sign(spellings.EVALUATED):
                value = _product(parts)
                parts = [self._postfixed(Node(Kind.COMMAND, self.take().text, (value,), value.at))]
                continue
            between = self.take() if is_explicit else sign("", self.peek())
            parts += [between, self._denominator() if between.text == "/" else self._signed()]
        return _product(parts)

    def _rebinds(self, ahead: int, keys: Sequence[str]) -> bool:
        if self.peek(ahead).text not in BINDERS or not self.peek(ahead + 1).is_sign("_"):
            return False
        return any(key_of(node) in keys for node in bound_symbols(self.parser.script(self.peek(ahead + 2))))

    def _signed(self) -> Node:
        if not self.peek().is_sign("-"):
            return self._factor()
        minus = self.take()
        return Node(Kind.SUM, "", (EMPTY, minus, self.parser.deeper([self.peek()], self._signed)), minus.at)

    def _starts_factor(self) -> bool:
        glyph = self.peek()
        return glyph.text in (*BINDERS, *_PREFIXES) if glyph.kind is Kind.SIGN else bool(glyph)

    def _starts_operator(self) -> bool:
        glyph = self.peek()
        names = (*spellings.FUNCTIONS, *BINDERS, *spellings.MEANS, "P_bb", "Pr", "KL", spellings.INDICATOR)
        return glyph.text in names and not glyph.is_a(Kind.LETTER, "E")

    def _denominator(self) -> Node:
        start, factors = self.position, [self._signed()]
        if self._starts_factor() and not self.choices.is_second(f"`/{_spelled(self.glyphs[start:])}`"):
            while self._starts_factor():
                factors.append(self._factor())
        return infix(Kind.PRODUCT, "", factors)

    def _factor(self) -> Node:
        if self.parser.depth > MAX_NESTING:
            rest, self.position = self.glyphs[self.position :], len(self.glyphs)
            return fault(f"terms are nested beyond the limit of {MAX_NESTING}", rest)
        self.parser.depth += 1
        factor = self._postfixed(self._primary())
        self.parser.depth -= 1
        return factor

    def _primary(self) -> Node:
        glyph = self.take()
        if glyph.kind is Kind.GROUP:
            return self.parser.group(glyph)
        if glyph.kind is Kind.COMMAND:
            return replace(glyph, parts=tuple(self.parser.tree(argument.parts) for argument in glyph.parts))
        if glyph.text in BINDERS and glyph.kind is not Kind.TEXT:
            return self._binder(glyph)
        if glyph.kind in (Kind.LETTER, Kind.WORD) or glyph.is_sign(*_PREFIXES):
            return self._applied(self._scripted(glyph))
        if glyph.kind is Kind.SIGN and glyph.text not in _OPERANDS:
            closers = {pair[1] for pair in FENCES.values()}
            why = "nothing closes" if any(glyph.text == pair[0] for pair in FENCES.values()) else "cannot read"
            return fault(f"{'nothing opens' if glyph.text in closers else why} `{glyph.text}`", [glyph])
        return glyph

    def _scripted(self, base: Node) -> Node:
        primes, scripts = "", dict[str, Node]()
        while self.peek().is_sign("'") or (self.peek().is_sign("_", "^") and self.peek().text not in scripts):
            mark = self.take().text
            if mark == "'":
                primes += mark
            else:
                scripts[mark] = self.parser.script(self.take())
        parts = (base, scripts.get("_", EMPTY), scripts.get("^", EMPTY))
        return Node(Kind.SCRIPTS, primes, parts, base.at) if primes or scripts else base

    def _postfixed(self, node: Node) -> Node:
        for _ in range(MAX_NESTING // 10):
            if not self.peek().is_sign("!", "'", "_", "^"):
                break
            node = (
                Node(Kind.COMMAND, self.take().text, (node,), node.at)
                if self.peek().text == "!"
                else self._scripted(node)
            )
        return node

    def _applied(self, head: Node) -> Node:
        name, start = head_of(head), self.position
        is_mean = name.text in spellings.MEANS and not name.is_a(Kind.LETTER, "E")
        is_operator = is_mean or name.kind is Kind.SIGN or name.is_a(Kind.WORD, *spellings.FUNCTIONS)
        question = f"`{head.written} {_spelled(self.glyphs[start:])}`"
        if self.peek().is_a(Kind.GROUP, *BRACKETS):
            if is_operator and self._takes_what_follows(name, question):
                return Node(Kind.APPLY, "", (head, self._operand(question, is_mean=is_mean)), head.at)
            return Node(Kind.APPLY, "", (head, self.parser.group(self.take())), head.at)
        if not is_operator or not self._starts_factor():
            return head
        operand = self._factor() if name.kind is Kind.SIGN else self._operand(question, is_mean=is_mean)
        return Node(Kind.APPLY, "", (head, operand), head.at)

    def _takes_what_follows(self, name: Node, question: str) -> bool:
        """Whether an operator acts on more than its bracket, as in `E(X - m)^2`."""
        if self.peek(1).is_sign("!"):
            return True
        if not self.peek(1).is_sign("^") or name.text == "exp":
            return False
        is_usual = name.text.startswith("E") and self.peek().text == "()"
        return self.choices.is_second(question, settled=not is_usual) != (is_usual and has(self.peek().parts, "+", "-"))

    def _operand(self, question: str, *, is_mean: bool) -> Node:
        """What an operator with no brackets acts on."""
        is_closed = self.peek().is_a(Kind.COMMAND, "\\frac")
        factors = [self._factor()]
        if self._extends_operand(is_mean=is_mean):
            takes_all = is_mean or factors[0].kind is Kind.NUMERAL
            if takes_all != self.choices.is_second(question, settled=is_closed and not is_mean):
                while self._extends_operand(is_mean=is_mean):
                    factors.append(self._factor())
        operand = infix(Kind.PRODUCT, "", factors)
        if is_mean or not self.peek().is_sign("/"):
            return operand
        if operand.written == "1" or self.choices.is_second(f"the slash in {question}", settled=True):
            return Node(Kind.PRODUCT, "", (operand, self.take(), self._signed()), operand.at)
        return operand

    def _extends_operand(self, *, is_mean: bool) -> bool:
        """Any operator ends the operand of a function, but only a mean or a probability ends that of a mean."""
        ends_it = self._starts_operator() and (not is_mean or self.peek().text[0] in "EP")
        return self._starts_factor() and not ends_it

    def _binder(self, glyph: Node) -> Node:
        head = self._scripted(glyph)
        below, above = head.parts[1:] if head is not glyph else (EMPTY, EMPTY)
        if glyph.text in spellings.INTEGRALS:
            return self._integral(glyph, below, above)
        if not below and glyph.kind is Kind.WORD and self.peek().is_a(Kind.GROUP, *BRACKETS):
            return Node(Kind.APPLY, "", (head, self.parser.group(self.take())), glyph.at)
        keys = [key_of(node) for node in bound_symbols(below)]
        start, body = self.position, self.product(keys)
        factors = body.items(Kind.PRODUCT)
        ends_in_constant = keys and len(factors) > 1 and body.signs[-1] and free(factors[-1]).isdisjoint(keys)
        if glyph.text != "\\sum" and ends_in_constant:
            question = f"where `{head.written} {body.written[:30]}` ends"
            last_signs = [n for n in range(start, self.position) if self.glyphs[n] is body.parts[-2]]
            if last_signs and self.choices.is_second(question, settled=True):
                body, self.position = _product(list(body.parts[:-2])), last_signs[-1]
        return Node(Kind.BINDER, glyph.text, (below, above, body), glyph.at)

    def _integral(self, glyph: Node, below: Node, above: Node) -> Node:
        rest = self.glyphs[self.position :]
        start, end = _differentials(rest)
        if start == end:
            body = self.product()
            return Node(Kind.BINDER, glyph.text, (below, above, body, Node(Kind.COMMAND, "d")), glyph.at)
        self.position += end
        marks = [n for n in range(start, end) if _differential_end(rest, n) and (n == start or rest[n].text in _D)]
        marks = sorted(marks + [n for n in range(start, end) if rest[n].is_sign(DOTS)])
        pieces = [rest[first:last] for first, last in zip(marks, [*marks[1:], end], strict=True)]
        differential = Node(
            Kind.COMMAND, "d", tuple(self.parser.tree(_without_d(piece)) for piece in pieces), rest[start].at
        )
        body = self.product() if start == 0 and self._starts_factor() else self.parser.tree(rest[:start])
        return Node(Kind.BINDER, glyph.text, (below, above, body, differential), glyph.at)


_D = ("d", "\\partial")


def _differentials(glyphs: Sequence[Node]) -> tuple[int, int]:
    """Where the differentials of an integral start and end. Those of integrals inside it come first."""
    inner, position = 0, 0
    while position < len(glyphs):
        inner += glyphs[position].is_sign("\\int")
        end = _differential_end(glyphs, position)
        is_last = not any(_differential_end(glyphs, later) for later in range(end, len(glyphs))) if end else False
        if end and inner and is_last:
            break
        if end and not inner:
            while further := _differential_end(glyphs, end + has(glyphs[end : end + 1], DOTS)):
                end = further
            return position, end
        inner, position = inner - bool(end), end or position + 1
    return 0, 0


def _differential_end(glyphs: Sequence[Node], start: int) -> int:
    """Where a `dx`, `dP(x)` or `P(dx)` that starts here ends, or 0."""
    if start + 1 >= len(glyphs) or glyphs[start].kind is Kind.TEXT:
        return 0
    is_marked = glyphs[start].text in _D
    end = start + is_marked
    if glyphs[end].kind is not Kind.LETTER and not (
        glyphs[start].is_a(Kind.WORD, "d") and glyphs[end].is_a(Kind.GROUP, "()")
    ):
        return 0
    end += 1
    while end < len(glyphs) and glyphs[end].is_sign("'", "_", "^"):
        end += 1 if glyphs[end].text == "'" else 2
    bracket = glyphs[end].parts if end < len(glyphs) and glyphs[end].is_a(Kind.GROUP, "()") else ()
    if not is_marked:
        return end + 1 if len(bracket) == 2 and bracket[0].text == "d" and bracket[1].kind is Kind.LETTER else 0
    return min(end + (len(bracket) == 1), len(glyphs))


def _without_d(glyphs: Sequence[Node]) -> Sequence[Node]:
    if glyphs[0].is_sign(DOTS):
        return glyphs
    return glyphs[1:] if glyphs[0].text in _D else [*glyphs[:-1], replace(glyphs[-1], parts=glyphs[-1].parts[1:])]


def _product(parts: list[Node]) -> Node:
    return Node(Kind.PRODUCT, "", tuple(parts), parts[0].at) if len(parts) > 1 else parts[0]


def _last_binder(term: Node) -> Node | None:
    """The big operator that a term ends in, if one does and its end is open."""
    while term.kind is Kind.PRODUCT or (term.kind is Kind.APPLY and symbol_of(term.parts[0])):
        term = term.parts[-1]
    return term if term.kind is Kind.BINDER and len(term.parts) == 3 and term.parts[0] else None


def _with_body(term: Node, body: Node) -> Node:
    if term.kind is Kind.BINDER:
        return replace(term, parts=(*term.parts[:2], body))
    return replace(term, parts=(*term.parts[:-1], _with_body(term.parts[-1], body)))
