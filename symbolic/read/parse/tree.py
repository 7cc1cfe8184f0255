"""The syntax tree of a formula. It has no types: it shows how the signs group, and not what they mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from symbolic.read.scan.tokens import Token, spelling
from symbolic.terms.glyphs import OPERATORS
from symbolic.terms.names import latex_name


class Kind(Enum):
    EMPTY = "nothing, as a missing script or side"
    NUMERAL = "digits"
    LETTER = "a letter with its font and accents, named as its variable is"
    WORD = "an upright name, such as KL or log"
    SIGN = "any other character or command"
    TEXT = "words"
    DIRECTIVE = "a directive between rows"
    GROUP = "glyphs between brackets or braces, not yet parsed"
    FENCE = "one part between the two brackets in `text`"
    SCRIPTS = "a base, its subscript and its superscript. `text` has its primes"
    COMMAND = r"such as \frac, with its arguments"
    APPLY = "a symbol and the bracket after it, or an operator and its operand"
    BINDER = "a big operator or a quantifier: its subscript, its superscript, its body and any differential"
    TABLE = "rows of cells, as in cases or a matrix"
    FAULT = "parts that do not make a formula. `text` says why"
    # In these, operands and signs alternate. They are listed from the tightest to the loosest.
    PRODUCT = "factors. The sign of a juxtaposition is empty"
    SUM = "terms"
    OPERATION = r"such as \cup or \wedge"
    RELATION = "sides"
    LOGIC = "and, or, implies"
    LIST = "items between commas or semicolons"
    SPLIT = "parts between bars or colons"


INFIX = (Kind.PRODUCT, Kind.SUM, Kind.OPERATION, Kind.RELATION, Kind.LOGIC, Kind.LIST, Kind.SPLIT)
FENCES = {
    **{pair: tuple(pair) for pair in ("()", "[]", "(]", "[)")},
    "{}": ("\\{", "\\}"),
    "||": ("\\lvert", "\\rvert"),
    "‖‖": ("\\lVert", "\\rVert"),
    "⌊⌋": ("\\lfloor", "\\rfloor"),
    "⌈⌉": ("\\lceil", "\\rceil"),
    "⟨⟩": ("\\langle", "\\rangle"),
    "⟦⟧": ("\\llbracket", "\\rrbracket"),
    "": ("{", "}"),
}
BRACKETS = ("()", "[]", "{}")


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    kind: Kind
    text: str = ""
    parts: tuple[Node, ...] = ()
    at: Token = Token("")  # noqa: RUF009 (tokens are immutable)
    tokens: tuple[Token, ...] = ()  # of words and directives, or of the mark on a relation

    def __repr__(self) -> str:
        inside = " ".join(filter(None, (self.text, *map(repr, self.parts))))
        return f"({self.kind.name.lower()} {inside})" if self.parts else self.text or "_"

    def __bool__(self) -> bool:
        return self.kind is not Kind.EMPTY

    def is_sign(self, *texts: str) -> bool:
        return self.kind is Kind.SIGN and self.text in texts

    def is_a(self, kind: Kind, *texts: str) -> bool:
        return self.kind is kind and (not texts or self.text in texts)

    @property
    def operands(self) -> tuple[Node, ...]:
        return self.parts[::2]

    @property
    def signs(self) -> tuple[str, ...]:
        return tuple(sign.text for sign in self.parts[1::2]) if self.kind in INFIX else ()

    @property
    def inner(self) -> Node:
        """What a fence holds. Anything else is its own inside."""
        return self.parts[0] if self.kind is Kind.FENCE else self

    def items(self, kind: Kind = Kind.LIST) -> tuple[Node, ...]:
        """The operands, if it is of this kind; else it alone."""
        return self.operands if self.kind is kind else (self,)

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.parts[::-1]

    @cached_property
    def written(self) -> str:
        """As LaTeX: one spelling for all the ways to type the same formula."""
        return _written(self)


EMPTY = Node(Kind.EMPTY)


def sign(text: str, near: Node = EMPTY) -> Node:
    return Node(Kind.SIGN, text, at=near.at)


def letter(name: str, near: Node = EMPTY) -> Node:
    return Node(Kind.LETTER, name, at=near.at)


def infix(kind: Kind, between: str, operands: Sequence[Node]) -> Node:
    """The operands with one sign between them, or the one operand."""
    parts = [part for operand in operands for part in (sign(between, operand), operand)][1:]
    return Node(kind, "", tuple(parts), parts[0].at) if len(parts) > 1 else parts[0] if parts else EMPTY


def relation(left: Node, text: str, right: Node) -> Node:
    return infix(Kind.RELATION, text, [left, right])


def replaced(node: Node, replacements: dict[str, Node]) -> Node:
    """With other nodes for those that are written as the keys are."""
    if node.written in replacements:
        return replacements[node.written]
    parts = tuple(replaced(part, replacements) for part in node.parts)
    return Node(node.kind, node.text, parts, node.at, node.tokens) if parts else node


def _written(node: Node) -> str:
    parts = [part.written for part in node.parts]
    match node.kind:
        case Kind.LETTER:
            return node.text if node.text[0] == "\\" else latex_name(node.text)
        case Kind.WORD:
            return "\\" + node.text if node.text in (*OPERATORS, "ln") else f"\\operatorname{{{node.text}}}"
        case Kind.TEXT:
            return f"\\text{{{spelling(node.tokens).strip()}}}"
        case Kind.FENCE | Kind.GROUP if node.text in FENCES:
            return _joined([FENCES[node.text][0], *parts, FENCES[node.text][1]])
        case Kind.SCRIPTS:
            return parts[0] + node.text + _scripts(*parts[1:])
        case Kind.BINDER if node.text in ("\\forall", "\\exists"):
            return f"{node.text} {parts[0]} : {parts[2]}"
        case Kind.BINDER:
            name = node.text if node.text[0] == "\\" else Node(Kind.WORD, node.text).written
            return " ".join(filter(None, (name + _scripts(*parts[:2]), *parts[2:])))
        case Kind.COMMAND:
            return _command(node.text, parts)
        case Kind.TABLE:
            rows = " \\\\ ".join(" & ".join(cell.written for cell in row.parts) for row in node.parts)
            return f"\\begin{{{node.text}}} {rows} \\end{{{node.text}}}"
        case Kind.APPLY:
            return _joined(parts, "" if node.parts[1].kind is Kind.FENCE else " ")
    if node.kind is Kind.LIST:
        return "".join(part + " " * (position % 2) for position, part in enumerate(parts)).strip()
    return _joined(parts, " ") if parts else node.text


def _joined(parts: Sequence[str], space: str = "") -> str:
    text = ""
    for part in filter(None, parts):
        needs_space = text[-1:].isalpha() and part[0].isalpha()
        text += (space or " " * needs_space if text else "") + part
    return text


def _scripts(below: str, above: str) -> str:
    scripts = (("_", below), ("^", above))
    return "".join(mark + (script if len(script) == 1 else f"{{{script}}}") for mark, script in scripts if script)


def _command(name: str, parts: list[str]) -> str:
    if name == "!":
        return parts[0] + name
    if name == "d":
        return " ".join(f"\\mathrm{{d}}{part}" for part in parts)
    if name == "\\sqrt":
        return name + (f"[{parts[0]}]" if parts[0] else "") + f"{{{parts[1]}}}"
    return name + "".join(f"{{{part}}}" for part in parts)
