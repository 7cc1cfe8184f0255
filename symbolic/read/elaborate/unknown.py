"""Notation with no theory behind it. It is some function of the terms in it, so the algebra around it still works."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.read.elaborate.reader import Reader, Unread, is_uncertain
from symbolic.read.parse.spellings import DOTS
from symbolic.read.parse.symbols import bound_keys, free, head_of, symbol_of
from symbolic.read.parse.tree import EMPTY, Kind, Node
from symbolic.read.roles.solving import is_counted
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.glyphs import GREEK, SIGNS
from symbolic.terms.sorts import INT, REAL, Sort, function
from symbolic.terms.tree import Notation, Term, Var

_STRUCTURE = (Kind.LIST, Kind.SPLIT, Kind.RELATION, Kind.LOGIC, Kind.OPERATION, Kind.TABLE)
_AS_WRITTEN = (Kind.EMPTY, Kind.SIGN, Kind.TEXT, Kind.WORD)
_PLAIN = {name: SIGNS[name] for name in SIGNS if not name.isalpha() or not SIGNS[name].isascii()}
_PLAIN |= {"lvert": "|", "rvert": "|", "mid": "|", "|": "||", "le": "<=", "ge": ">=", "dots": "...", "in": " in "}


def unknown(reader: Reader, form: Node, arguments: Sequence[Term], sort: Sort = REAL, *, varies: bool = False) -> Term:
    """An unknown function, named by a tree with a `hole` for each argument. If it `varies`, it is random too."""
    latex = form.written
    plain = plain_text(latex)
    inputs = [*arguments, *([reader.outcome] if varies else [])]
    sorts = [REAL if term.sort is INT else term.sort for term in inputs]
    variable = Var(re.sub(r"#\d+", "·", plain), function(*sorts, sort))
    reader.unknowns.add(variable)
    if not reader.means and any(map(is_uncertain, arguments)):
        reader.guess(f"`{variable.name}` depends on the value of a random variable, and not on its law")
    return abbreviation(Notation(plain, latex), *arguments, value=variable(*inputs))


def hole(number: int) -> Node:
    return Node(Kind.SIGN, f"#{number}")


def plain_text(latex: str) -> str:
    r"""
    >>> plain_text(r"\lVert#0\rVert_{\operatorname{op}} \hat{\mu}^\top")
    '‖#0‖_op hat{mu}^⊤'
    """
    text = re.sub(r"\\(?:operatorname|mathrm|text)\{([^{}]*)\}", r"\1", latex)
    text = re.sub(r"\\math(cal|bb|bf|sf|frak)\{([^{}]*)\}", r"{\2_\1}", text)
    text = re.sub(r"\\([lr][vV]ert|[lr]angle) ?", lambda name: _PLAIN[name[1]], text)
    text = re.sub(r"(?<![_^a-z])\{(\w+_(?:cal|bb|bf|sf|frak))\}", r"\1", text)
    text = re.sub(r"([_^])\{(\\?\w+|#\d+|\*)\}", r"\1\2", text)
    text = re.sub(r"\\([a-zA-Z]+|.)", lambda name: name[1] if name[1] in GREEK else _PLAIN.get(name[1], name[1]), text)
    return " ".join(text.split())


def with_holes(reader: Reader, node: Node, arguments: list[Term]) -> Node:
    """The node with a hole for each largest part that is a number. Those are added to the arguments."""
    if node.kind in _AS_WRITTEN:
        return node
    is_run = node.kind is Kind.PRODUCT and not any(node.signs) and any(part.is_sign(DOTS) for part in node.parts)
    if is_run or node.kind in _STRUCTURE or (node.kind is Kind.FENCE and node.inner.kind in _STRUCTURE):
        return structure(reader, node, arguments)
    try:
        arguments.append(reader.number(node))
    except Unread:
        if any(part.kind is Kind.FAULT for part in node.walk()):
            raise
        return as_written(reader, node, arguments)
    return hole(len(arguments) - 1)


def structure(reader: Reader, node: Node, arguments: list[Term]) -> Node:
    """The node itself as it is, with holes in its parts."""
    if node.is_a(Kind.FENCE, "{}") and node.inner.kind is Kind.SPLIT:  # it binds a letter
        return as_written(reader, node, arguments)
    return replace(node, parts=tuple(with_holes(reader, part, arguments) for part in node.parts))


def as_written(reader: Reader, node: Node, arguments: list[Term], own: frozenset[str] = frozenset()) -> Node:
    """The node with holes only for the letters that are bound outside it."""
    if node.kind is Kind.FAULT:
        raise Unread(node.text)
    symbol = symbol_of(node)
    key = symbol.with_power_as_index().key if symbol else None
    if key is not None and key in reader.bound and key not in own:
        arguments.append(reader.bound[key])
        return hole(len(arguments) - 1)
    own |= set(bound_keys(node)) if node.kind is Kind.BINDER else set()
    return replace(node, parts=tuple(as_written(reader, part, arguments, own) for part in node.parts))


def opaque(reader: Reader, node: Node, sort: Sort = REAL) -> Term:
    """Something that is known only by how it is written. Under an expectation it may be random."""
    arguments: list[Term] = []
    return unknown(reader, as_written(reader, node, arguments), arguments, sort, varies=bool(reader.means))


def structured(reader: Reader, node: Node, sort: Sort = REAL) -> Term:
    """An unknown function of the numbers in a node."""
    arguments: list[Term] = []
    form = structure(reader, node, arguments)
    hides_symbols = bool(free(form)) or any(part.kind is Kind.TEXT or part.is_sign(DOTS) for part in form.walk())
    return unknown(reader, form, arguments, sort, varies=bool(reader.means) and hides_symbols)


def with_generic_points(reader: Reader, binder: Node) -> Term:
    """A binder with no theory, as an unknown function of its body at a point about which nothing is known.

    So two are equal if their bodies are equal at all points.
    """
    below, above, body = binder.parts[:3]
    keys, arguments = bound_keys(binder), list[Term]()
    if not keys or not body:
        return opaque(reader, binder)
    counts = bool(above) or any(map(is_counted, below.walk()))
    points = {key: Var(f"{key}°", INT if counts or key in "ijkntN" else REAL) for key in keys}
    if any(point in term.free for point in points.values() for term in reader.bound.values()):
        return opaque(reader, binder)
    header = as_written(reader, replace(binder, parts=(below, above, EMPTY, *binder.parts[3:])), arguments)
    with reader.binding(points):
        value = with_holes(reader, body, arguments)
    reader.unknowns.update(points.values())
    reader.guess(f"`{plain_text(head_of(binder).text)}` has a value, which depends on nothing but its operand")
    return unknown(reader, replace(header, parts=(*header.parts[:2], value, *header.parts[3:])), arguments)
