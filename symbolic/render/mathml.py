"""Terms as MathML, by way of their LaTeX, so that both show the same brackets."""

import unicodedata
from contextlib import suppress
from html import escape
from itertools import pairwise

from symbolic.render.breaking import CONNECTIVES, RELATIONS, width
from symbolic.render.formula import NOTHING, Node, parse
from symbolic.terms.glyphs import ACCENTS, GREEK, OPERATORS, SIGNS, SPACES
from symbolic.terms.tree import Term
from symbolic.terms.typesetting import latex

_ALPHABETS = {"mathcal": "SCRIPT", "mathbb": "DOUBLE-STRUCK", "mathbf": "BOLD", "mathfrak": "FRAKTUR"}
_WITH_LIMITS = (r"\sum", r"\prod", r"\bigotimes", r"\max", r"\min")
_FENCES = "()[]{}|‖⌊⌋⌈⌉⟨⟩"
_JOINTS = (*RELATIONS, *CONNECTIVES, "+")
_WIDEST_WHOLE = 36  # ems
_EMPTY_OPERAND = Node("row", "{}")
_TAGS = {"frac": "mfrac", "sqrt": "msqrt", "row": "mrow"}


def mathml(term: Term, *, display: bool = False) -> str:
    """
    >>> from symbolic.terms.tree import Var
    >>> mathml(Var("mu") < 1)
    '<math><mi>μ</mi><mo>&lt;</mo><mn>1</mn></math>'
    """
    style = ' displaystyle="true"' if display else ""
    return " ".join(f"<math{style}>{_all(piece)}</math>" for piece in _pieces(latex(term)))


def _pieces(source: str) -> list[tuple[Node, ...]]:
    """Browsers do not break a formula, so a long one is cut before its outermost signs."""
    nodes = parse(source).parts
    if width(source) <= _WIDEST_WHOLE:
        return [nodes]
    cuts = [position for position, node in enumerate(nodes) if position and node.source in _JOINTS]
    pieces = [nodes[start:end] for start, end in pairwise([0, *cuts, len(nodes)])]
    return [pieces[0], *((_EMPTY_OPERAND, *piece) for piece in pieces[1:])]


def _all(nodes: tuple[Node, ...]) -> str:
    written, visible = [], [node for node in nodes if node.source != " "]
    for before, node, after in zip([NOTHING, *visible], visible, [*visible[1:], NOTHING], strict=False):
        gap = '<mspace width="0.17em"></mspace>'
        named = _is_named_operator(node)
        starts = before is NOTHING or _glyph(before.text) in "([{|⌊⌈=<>≤≥≠,"
        if node.source == "-" and starts and before.kind in ("token", "row"):
            written.append('<mo form="prefix">−</mo>')
            continue
        if named and not starts:
            written.append(gap)
        written.append(_node(node))
        if named and after.kind != "fenced" and after.text not in ("(", "[", r"\{"):
            written.append(gap)
    return "".join(written)


def _is_named_operator(node: Node) -> bool:
    base = node.parts[0] if node.kind == "scripts" else node
    return base.kind.startswith("operator") or (base.kind == "token" and base.text[1:] in OPERATORS)


def _glyph(token: str) -> str:
    if not token.startswith("\\"):
        return {"-": "−", "*": "∗", "": "?"}.get(token, token)
    return GREEK.get(token[1:]) or SIGNS.get(token[1:]) or token[1:]


def _node(node: Node) -> str:
    kind, parts = node.kind, node.parts
    if kind in _TAGS:
        return f"<{_TAGS[kind]}>{_all(parts)}</{_TAGS[kind]}>"
    if kind in ACCENTS:
        tag, attribute = ("munder", "accentunder") if kind == "underline" else ("mover", "accent")
        return f'<{tag} {attribute}="true">{_node(parts[0])}<mo stretchy="false">{ACCENTS[kind]}</mo></{tag}>'
    match kind:
        case "token":
            return _token(node.text)
        case "text":
            return f"<mtext>{escape(node.text).replace(' ', '&#160;')}</mtext>"
        case "operator" | "operator*":
            return f"<mi>{escape(node.text)}</mi>"
        case "fenced":
            return f"<mrow>{_stretched(parts[0])}{_all(parts[1].parts)}{_stretched(parts[2])}</mrow>"
        case "middle":
            return _stretched(parts[0])
        case "root":
            return f"<mroot>{_node(parts[1])}{_node(parts[0])}</mroot>"
        case "binom":
            return f'<mrow><mo>(</mo><mfrac linethickness="0">{_all(parts)}</mfrac><mo>)</mo></mrow>'
        case "scripts":
            return _scripts(*parts)
        case "cases":
            cells = [f"<mtd>{_node(cell)}</mtd>" for cell in parts]
            rows = "".join(f"<mtr>{value}{when}</mtr>" for value, when in zip(cells[::2], cells[1::2], strict=False))
            return f"<mrow><mo>{{</mo><mtable>{rows}</mtable></mrow>"
    return _in_font(kind, parts[0])


def _token(token: str) -> str:
    glyph = escape(_glyph(token))
    if token[1:] in SPACES and token[0] == "\\":
        return f'<mspace width="{SPACES[token[1:]]}em"></mspace>'
    if token[:1].isdigit():
        return f"<mn>{glyph}</mn>"
    if glyph.isalpha() or glyph == "∞":
        upright = glyph.isupper() and token[1:] in GREEK
        return f'<mi mathvariant="normal">{glyph}</mi>' if upright else f"<mi>{glyph}</mi>"
    if glyph == "′":
        return '<mo class="prime" lspace="0" rspace="0">′</mo>'
    if glyph in _FENCES or glyph in "/…":
        return f'<mo stretchy="false" lspace="0" rspace="0">{glyph}</mo>'
    return f"<mo>{glyph}</mo>"


def _stretched(fence: Node) -> str:
    return f'<mo stretchy="true" symmetric="true" lspace="0" rspace="0">{escape(_glyph(fence.text))}</mo>'


def _scripts(base: Node, below: Node, above: Node) -> str:
    present = [script for script in (below, above) if script is not NOTHING]
    limits = base.text in _WITH_LIMITS or base.kind == "operator*"
    tags = ("munder", "mover", "munderover") if limits else ("msub", "msup", "msubsup")
    tag = tags[2 if len(present) == 2 else below is NOTHING]
    return f"<{tag}>{_node(base)}{''.join(map(_node, present))}</{tag}>"


def _in_font(font: str, content: Node) -> str:
    letters = content.source.strip("{}")
    if not letters.isalnum():
        return _node(content)
    if font not in _ALPHABETS:
        return f'<mi mathvariant="normal">{letters}</mi>' if font != "mathit" else _node(content)
    return f"<mi>{''.join(_styled(letter, _ALPHABETS[font]) for letter in letters)}</mi>"


def _styled(letter: str, alphabet: str) -> str:
    """Browsers ignore `mathvariant` for these alphabets, so the character itself is used."""
    name = unicodedata.name(letter).removeprefix("LATIN ").replace("LETTER ", "")
    for prefix in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
    return letter
