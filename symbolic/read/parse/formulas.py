"""A formula with its tree, and the ways to take a tree of propositions apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from symbolic.read.parse.brackets import matched
from symbolic.read.parse.expressions import Choices, Parser
from symbolic.read.parse.glyphs import Lexer
from symbolic.read.parse.spellings import DOTS
from symbolic.read.parse.symbols import names_in
from symbolic.read.parse.tree import EMPTY, Kind, Node, infix, replaced
from symbolic.read.scan.tokens import Token, tokenised


@dataclass(frozen=True, eq=False)
class Formula:
    """Glyphs with matched brackets. Or else a tree that was put together, which has one reading."""

    glyphs: tuple[Node, ...] = ()
    guesses: tuple[str, ...] = ()  # what was guessed of the tokens
    built: Node = EMPTY

    @cached_property
    def _usual(self) -> tuple[Node, Choices]:
        """The usual reading, and the questions that it met."""
        choices = Choices()
        tree = self.built or Parser(choices).tree(self.glyphs)
        return tree, choices

    @property
    def tree(self) -> Node:
        return self._usual[0]

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.tree)

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.guesses) or any(not (q.is_settled or q.letter) for q in self._usual[1].asked.values())

    def tree_with(self, choices: Choices) -> Node:
        """The tree under some choices, which learn of its questions."""
        tree, usual = self._usual
        choices.asked.update(usual.asked)
        return tree if choices.flipped.isdisjoint(usual.asked) else Parser(choices).tree(self.glyphs)


def formula(tokens: Sequence[Token]) -> Formula:
    r"""
    >>> formula(tokenised(r"\left( \tfrac12 \right) \, \hat\mu \leq \sum_t x_t - c")).tree
    (relation (product (fence () (command \frac 1 2)) _ mu_hat) \le (sum (binder \sum t _ (scripts x t _)) - c))
    """
    lexer = Lexer()
    glyphs = matched(lexer.glyphs(tokens))
    while glyphs and glyphs[-1].is_sign(".", ","):
        glyphs.pop()
    return Formula(tuple(glyphs), tuple(lexer.guesses))


def tree_of(text: str, **values: Node) -> Node:
    """The tree of some LaTeX, with other trees for some of its letters."""
    return replaced(formula(tokenised(text)).tree, values)


def clauses(node: Node) -> list[Node]:
    r"""Cut at the commas that mean "and", and not at those of `x, y > 0` or `i = 1, \dots, n`.

    >>> [clause.written for clause in clauses(tree_of(r"x, y > 0, i = 1, \dots, n"))]
    ['x, y > 0', 'i = 1, \\dots, n']
    """
    if node.kind is not Kind.LIST:
        return [node]
    if ";" in node.signs:
        return [clause for item in node.operands for clause in clauses(item)]
    items = list(node.operands)
    related = [position for position, item in enumerate(items) if item.kind is Kind.RELATION]
    found, start = [], 0
    for number, position in enumerate(related):
        following = related[number + 1] if number + 1 < len(related) else len(items)
        dots = [n for n in range(position + 1, following) if items[n].is_sign(DOTS)]
        is_enumerated = dots and items[position].signs[-1] == "="
        end = following if following == len(items) else min(dots[0] + 2, following) if is_enumerated else position + 1
        parts = list(items[position].parts)
        parts[0] = infix(Kind.LIST, ",", [*items[start:position], parts[0]])
        parts[-1] = infix(Kind.LIST, ",", [parts[-1], *items[position + 1 : end]])
        found.append(Node(Kind.RELATION, "", tuple(parts), items[start].at))
        start = end
    return found or items
