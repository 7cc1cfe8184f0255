"""Membership of intervals, lists of integers, sets of numbers, and sets about which nothing is known."""

from symbolic.read.elaborate.glossary import Defined
from symbolic.read.elaborate.reader import Reader, Unread
from symbolic.read.elaborate.unknown import hole, unknown, with_holes
from symbolic.read.parse.formulas import tree_of
from symbolic.read.parse.spellings import DOTS, INFINITY
from symbolic.read.parse.symbols import head_of, lone_name
from symbolic.read.parse.tree import Kind, Node, relation
from symbolic.read.roles.solving import is_counted
from symbolic.read.roles.usage import FROM_ZERO
from symbolic.terms import definitions, ops
from symbolic.terms.logic import And, Eq, Ne, Not, Or, between, is_app
from symbolic.terms.sorts import INT, PROP
from symbolic.terms.tree import Num, Term

_INTERVALS = ("()", "[]", "(]", "[)")


def spelled_out(reader: Reader, node: Node) -> Node:
    """The set that a name was defined to be, or else the node."""
    use = reader.look_up(node)
    if use and isinstance(use.entry, Defined) and all(use.entry.fixed) and not use.symbol.power:
        return reader.tree(use.entry.value)
    return node


def is_explicit(reader: Reader, node: Node) -> bool:
    """Whether it can be told which numbers a set holds."""
    node = spelled_out(reader, node)
    if node.kind is Kind.OPERATION:
        return is_explicit(reader, node.parts[0])
    if node.is_a(Kind.FENCE, "{}") and node.inner.kind is Kind.SPLIT:
        first = node.inner.parts[0]
        return "\\in" not in first.signs or is_explicit(reader, first.parts[-1])
    return node.kind is Kind.FENCE or head_of(node).text in ("R_bb", "Z_bb", "N_bb")


def member(reader: Reader, element: Term, whole: Node) -> Term:
    node = spelled_out(reader, whole)
    if node.kind is Kind.OPERATION and {"\\setminus", "\\cup", "\\cap"}.issuperset(node.signs):
        holds = member(reader, element, node.parts[0])
        for sign, part in zip(node.signs, node.operands[1:], strict=True):
            other = member(reader, element, part)
            holds = Or(holds, other) if sign == "\\cup" else And(holds, other if sign == "\\cap" else _negated(other))
        return holds
    items = node.inner.items()
    if is_counted(node):
        return _counted(reader, element, node)
    if node.is_a(Kind.FENCE, *_INTERVALS) and len(items) == 2:
        limits = []
        if items[0].written != f"- {INFINITY}":
            limits.append((ops.LE if node.text[0] == "[" else ops.LT)(reader.number(items[0]), element))
        if not is_infinite(items[1]):
            limits.append((ops.LE if node.text[1] == "]" else ops.LT)(element, reader.number(items[1])))
        return And(*limits)
    if node.is_a(Kind.FENCE, "{}") and node.inner.kind is not Kind.SPLIT:
        return Or(*(Eq(element, reader.number(item)) for item in items))
    if node.is_a(Kind.FENCE, "{}") and (name := lone_name(node.inner.parts[0].items(Kind.RELATION)[0])):
        with reader.binding({name: element}):
            return And(*(reader.proposition(part) for part in node.inner.operands if not lone_name(part)))
    if (found := _in_number_set(reader, element, node)) is not None:
        return found
    arguments = [element]
    return unknown(reader, relation(hole(0), "\\in", with_holes(reader, node, arguments)), arguments, PROP)


def is_infinite(node: Node) -> bool:
    return node.written.lstrip("+ ") == INFINITY


def _negated(holds: Term) -> Term:
    return Ne(*holds.args) if is_app(holds, ops.EQ) else Not(holds)


def _whole(element: Term) -> list[Term]:
    return [] if element.sort is INT else [definitions.IS_INTEGER(element)]


def _in_number_set(reader: Reader, element: Term, node: Node) -> Term | None:
    name = head_of(node).text
    if name not in ("R_bb", "Z_bb", "N_bb") or node.kind is Kind.APPLY:
        return None
    marks = "".join(script.written for script in node.parts[1:]).replace(" ", "")
    whole = [] if name == "R_bb" else _whole(element)
    if marks in (">0", "++", "+*", "\\ge1") or (name, marks) in (("N_bb", "+"), ("N_bb", "*"), ("Z_bb", "+")):
        if (name, marks) == ("Z_bb", "+"):
            reader.guess(f"`{node.written}` starts at 1")
        return And(*whole, element >= 1 if name != "R_bb" or marks == "\\ge1" else element > 0)
    if marks in ("\\ge0", "+", "0") or (name == "N_bb" and not marks):
        starts_at_zero = marks in ("\\ge0", "0") or not reader.choices.is_second(
            f"whether `{node.written}` holds 0", settled=True
        )
        return And(*whole, element >= 0 if starts_at_zero else element > 0)
    return None if marks else And(*whole)


def _counted(reader: Reader, element: Term, node: Node) -> Term:
    """Membership of `[n]` or `{1, 2, ..., n}`."""
    if node.is_a(Kind.FENCE, "[]"):
        if FROM_ZERO in reader.known.usage.named:
            reader.guess(f"`{node.written}` counts from 1")
        node = tree_of("1, \\dots, n", n=node.inner)
    items = node.inner.items()
    terms = [reader.number(item) for item in items if not item.is_sign(DOTS) and not is_infinite(item)]
    first = terms[:2] if not items[1].is_sign(DOTS) else []
    if not terms or items[0].is_sign(DOTS) or any(term.sort is not INT for term in terms):
        raise Unread(f"cannot tell which integers `{node.written[:40]}` holds")
    if len(first) == 2 and isinstance(first[0], Num) and first[1] != Num(first[0].value + 1):
        raise Unread("cannot read a list that does not count in ones")
    is_endless = items[-1].is_sign(DOTS) or is_infinite(items[-1])
    return And(*_whole(element), terms[0] <= element if is_endless else between(terms[0], element, terms[-1]))
