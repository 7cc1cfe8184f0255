"""A formula as a tree of matched brackets, with its layout taken out and each sign spelled in one way."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from symbolic.read.tex.tokens import Token


class Kind(Enum):
    LETTER = "a letter with its font and accents, named as its variable is"
    WORD = "an upright name, such as KL or log"
    DIGIT = "one digit"
    SIGN = "any other character or command"
    GROUP = "brackets, braces or an environment, named by how it opens"
    TEXT = "words"
    DIRECTIVE = "a directive between rows"


@dataclass(frozen=True)
class Node:
    kind: Kind
    text: str
    at: Token
    items: tuple[Node, ...] = ()
    close: str = ""
    tokens: tuple[Token, ...] = ()  # of text and directives

    def is_sign(self, *texts: str) -> bool:
        return self.kind is Kind.SIGN and self.text in texts

    def is_group(self, *openings: str) -> bool:
        return self.kind is Kind.GROUP and self.text in openings

    def holding(self, items: Sequence[Node]) -> Node:
        return replace(self, items=tuple(items))


type Nodes = Sequence[Node]

ORDERS = ("=", "<", ">", "\\le", "\\ge", "\\ne")
DEFINED_AS = ":="
UP_TO_CONSTANT = ("\\lesssim", "\\gtrsim")
INEXACT = ("\\approx", "\\to", "\\simeq", "\\propto", "\\asymp", "\\gg", "\\gets", "\\preceq", "\\succeq", "\\cong")
MEMBERSHIPS = ("\\in", "\\notin", "\\sim", "\\ll", "\\subseteq", "\\supseteq", "\\perp")
RELATIONS = (*ORDERS, DEFINED_AS, "=:", *UP_TO_CONSTANT, *INEXACT, *MEMBERSHIPS)
ARROWS = ("\\implies", "\\iff", "\\impliedby")
OPERATORS = ("+", "-", "\\cdot", "/")
ROW, COLUMN, GAP = "\\\\", "&", "\\quad"


class Unread(Exception):
    """Mathematics that was not understood."""

    def __init__(self, cause: str, node: Node | None = None) -> None:
        super().__init__(cause if node is None else f"{cause} `{written([node])[:60]}`")


def written(nodes: Nodes) -> str:
    """One spelling for all the ways to type the same formula."""
    return "".join(map(_written, nodes)).strip()


def as_name(nodes: Nodes) -> str:
    """Plain text for a formula that is read as one unknown."""
    text = written(nodes)
    for command, plain in (
        ("\\|", "||"),
        ("\\mid", "|"),
        ("\\dots", "..."),
        ("\\le ", "<="),
        ("\\ge ", ">="),
        ("_bb", ""),
    ):
        text = text.replace(command, plain)
    text = re.sub(r"\\[lr]vert", "|", re.sub(r"\\[lr]Vert", "||", text)).replace("\\", "")
    return re.sub(r" (?![^\W_])|(?<![^\W_]) ", "", text).replace(" ", "·")


def _written(node: Node) -> str:
    if node.is_group("{"):
        inner = written(node.items)
        return inner if len(node.items) == 1 else f"{{{inner}}}"
    if node.kind is Kind.GROUP:
        return f"{node.text}{' ' * node.text[-1].isalpha()}{written(node.items)}{node.close}"
    return node.text + " " if len(node.text) > 1 and node.text[-1].isalpha() else node.text


def split(nodes: Nodes, *separators: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node.is_sign(*separators):
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def has(nodes: Nodes, *signs: str) -> bool:
    """Whether one of the signs stands outside all brackets."""
    return any(node.is_sign(*signs) for node in nodes)


def without(nodes: Nodes, *signs: str) -> list[Node]:
    return [node for node in nodes if not node.is_sign(*signs)]


def unbraced(nodes: Nodes) -> Nodes:
    return unbraced(nodes[0].items) if len(nodes) == 1 and nodes[0].is_group("{") else nodes


def everywhere(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from everywhere(node.items)


def letters(nodes: Nodes) -> list[str]:
    return list(dict.fromkeys(node.text for node in everywhere(nodes) if node.kind is Kind.LETTER))


def sign(text: str, near: Node) -> Node:
    return Node(Kind.SIGN, text, near.at)
