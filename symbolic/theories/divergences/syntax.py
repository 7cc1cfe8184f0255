"""KL divergence, total variation and the chi-squared distance in documents."""

import re

from symbolic.read.context.directives import Language
from symbolic.read.elaborate.reader import Reader, Syntax
from symbolic.read.parse.symbols import head_of, symbol_of
from symbolic.read.parse.tree import Kind, Node
from symbolic.read.roles.solving import Role, averaged
from symbolic.read.roles.usage import shape
from symbolic.terms.abbreviations import erased
from symbolic.terms.build import Measure, kl
from symbolic.terms.logic import is_app
from symbolic.terms.tree import Term
from symbolic.theories.divergences.constants import DIVERGENCE, KL, TV, chi_squared, finite
from symbolic.theories.probability.law_syntax import any_law

_DIVERGENCE = re.compile(r"KL|kl|[Dd](_(KL|kl))?")
_VARIATION = re.compile(r"TV|tv|(d|D|delta)_(TV|tv)")


def _divergence(reader: Reader, node: Node) -> Term | None:
    symbol = symbol_of(node.parts[0]) if node.kind is Kind.APPLY else None
    if (
        symbol is None
        or symbol.slots
        or reader.look_up(node)
        or Role.FUNCTION in reader.known.declared.get(symbol.name + "(", ())
    ):
        return None
    pair = node.parts[1].inner
    sides = _sides(pair)
    if sides is None:
        return None
    if symbol.name == "chi" and symbol.power.written == "2":
        return chi_squared(*_laws(reader, sides))
    if _VARIATION.fullmatch(symbol.name) and not symbol.power:
        return TV(*_laws(reader, sides))
    if symbol.power or not _DIVERGENCE.fullmatch(symbol.name):
        return None
    are_laws = any(reader.law(side) for side in sides)
    are_chances = not are_laws and all(_is_chance(reader, side) for side in sides)
    if symbol.name in ("d", "D") and "\\|" not in pair.signs and not are_laws:
        if symbol.name == "D" or not are_chances:
            return None
        reader.guess("`d` is the binary KL divergence")
    if are_chances or (symbol.name == "kl" and not are_laws):
        return kl(*map(reader.number, sides))
    return KL(*_laws(reader, sides))


def _sides(pair: Node) -> tuple[Node, Node] | None:
    """What stands before and after the double bar, or else the one comma or bar."""
    if pair.signs.count("\\|") == 1:
        cut = 2 * pair.signs.index("\\|") + 1
        first, second = (
            part[0] if len(part) == 1 else Node(pair.kind, "", part)
            for part in (pair.parts[:cut], pair.parts[cut + 1 :])
        )
        return first, second
    return (pair.parts[0], pair.parts[2]) if pair.signs in ((",",), ("\\mid",)) and all(pair.operands) else None


def _is_chance(reader: Reader, node: Node) -> bool:
    """Whether an argument of a divergence is a number, and so the mean of a coin."""
    if averaged(node) or (node.kind is Kind.APPLY and reader.law(node.parts[0])):
        return True
    if any(part.is_sign("\\otimes", "\\circ") or part.kind is Kind.SPLIT for part in node.walk()):
        return False
    symbol = next(filter(None, map(symbol_of, node.walk())), None)
    if symbol is None:
        return True
    key = shape(reader.known.usage.folded(symbol))
    return (
        bool(reader.known.declared.get(key) or reader.known.described.get(key))
        or symbol.key in reader.bound
        or symbol.name in reader.entries
    )


def _laws(reader: Reader, sides: tuple[Node, Node]) -> tuple[Measure, Measure]:
    space = next((law.outcome.sort for side in sides if side.text != "P" and (law := reader.law(side))), None)
    return any_law(reader, sides[0], space), any_law(reader, sides[1], space)


def _norm(reader: Reader, node: Node) -> Term | None:
    """`||P - Q||_TV`."""
    if node.kind is not Kind.SCRIPTS or not head_of(node).is_a(Kind.FENCE, "‖‖", "||"):
        return None
    inner, label = node.parts[0].inner, "".join(part.text for part in node.parts[1].walk())
    if label.lower() != "tv" or inner.signs != ("-",) or not inner.parts[0]:
        return None
    value = TV(*_laws(reader, (inner.parts[0], inner.parts[2])))
    return value ** reader.number(node.parts[2]) if node.parts[2] else value


def _is_finite(term: Term) -> Term | None:
    return next((finite(form) for form in (term, erased(term)) if is_app(form, DIVERGENCE)), None)


LANGUAGE = Language(Syntax(numbers=(_divergence, _norm), finiteness=(_is_finite,)))
