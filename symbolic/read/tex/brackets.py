"""Match brackets, and tell the bars of an absolute value from those that separate."""

from __future__ import annotations

from dataclasses import replace

from symbolic.read.tex.nodes import COLUMN, ROW, Kind, Node, Nodes, Unread, without
from symbolic.terms.limits import MAX_NESTING

_CLOSERS = {
    "(": (")", "]"),
    "[": ("]", ")"),
    "\\{": ("\\}",),
    "\\lvert": ("\\rvert",),
    "\\lVert": ("\\rVert",),
    "\\lfloor": ("\\rfloor",),
    "\\lceil": ("\\rceil",),
    "\\langle": ("\\rangle",),
}
_CLOSING = {closer for closers in _CLOSERS.values() for closer in closers}
_ENDS_OPERAND = ("!", "'", "*", "\\infty", "\\dots")
_TAKES_OPERAND = ("log", "ln", "exp", "max", "min", "sup", "inf", "E_bb")


def matched(nodes: Nodes) -> list[Node]:
    levels: list[list[Node]] = [[]]
    openers: list[Node] = []
    for node in nodes:
        if node.is_sign(*_CLOSERS):
            openers.append(node)
            levels.append([])
            if len(openers) > MAX_NESTING:
                raise Unread(f"brackets are nested beyond the limit of {MAX_NESTING}")
        elif node.is_sign(*_CLOSING):
            if node.text == "\\rvert" and not (openers and openers[-1].text == "\\lvert"):
                levels[-1].append(replace(node, text="\\mid"))
                continue
            _separate(openers, levels, node)
            if not openers or node.text not in _CLOSERS[openers[-1].text]:
                raise Unread("nothing opens the bracket", node)
            inner, opener = levels.pop(), openers.pop()
            if opener.text == "\\{" and len(inner) == 1 and inner[0].is_group("array"):
                levels[-1].append(replace(inner[0], text="cases"))
            else:
                items = tuple(_bars(without(inner, ROW, COLUMN)))
                levels[-1].append(Node(Kind.GROUP, opener.text, opener.at, items, node.text))
        else:
            levels[-1].append(node)
    if openers and openers[-1].text == "\\{" and levels[-1] and levels[-1][0].is_group("array"):
        cases, *rest = levels.pop()
        openers.pop()
        levels[-1] += [replace(cases, text="cases"), *rest]
    if openers:
        raise Unread("nothing closes the bracket", openers[-1])
    return _bars(levels[0])


def _separate(openers: list[Node], levels: list[list[Node]], closer: Node) -> None:
    r"""`E[X \left| Y \right.]`: a bar that is still open when its bracket closes was a separator."""
    while openers and openers[-1].text in ("\\lvert", "\\lVert") and closer.text in (")", "]", "\\}"):
        bar, inner = openers.pop(), levels.pop()
        levels[-1] += [replace(bar, text="\\mid" if bar.text == "\\lvert" else "\\|"), *inner]


def _bars(nodes: Nodes) -> list[Node]:
    if not any(node.is_sign("|", "\\|", "\\mid") for node in nodes):
        return list(nodes)
    levels: list[list[Node]] = [[]]
    openers: list[Node] = []
    left = {bar: sum(node.is_sign(bar) for node in nodes) for bar in ("|", "\\|")}
    for position, node in enumerate(nodes):
        if not node.is_sign("|", "\\|"):
            _append(levels[-1], node)
            continue
        left[node.text] -= 1
        after_operand = _ends_in_operand(levels[-1])
        doubled = position + 1 < len(nodes) and nodes[position + 1].is_sign("|") and node.text == "|"
        if openers and openers[-1].text == node.text and after_operand:
            items, opener = levels.pop(), openers.pop()
            levels[-1].append(_enclosed(opener, items))
        elif not after_operand and levels[-1][-1:] and levels[-1][-1].is_sign("\\mid") and left[node.text] % 2 == 0:
            _append(levels[-1], replace(node, text="\\mid"))
        elif (not after_operand or (left[node.text] % 2 == 1 and not doubled)) and len(openers) < MAX_NESTING:
            openers.append(node)
            levels.append([])
        else:
            _append(levels[-1], replace(node, text="\\mid" if node.text == "|" else "\\|"))
    while openers:
        inner = levels.pop()
        levels[-1] += [openers.pop(), *inner]
    return levels[0]


def _append(level: list[Node], node: Node) -> None:
    if node.is_sign("\\mid") and level and level[-1].is_sign("\\mid"):
        level[-1] = replace(node, text="\\|")
    else:
        level.append(node)


def _enclosed(opener: Node, items: list[Node]) -> Node:
    if opener.text == "|" and len(items) == 1 and items[0].is_group("\\lvert"):
        return replace(items[0], text="\\lVert", close="\\rVert")
    name = "vert" if opener.text == "|" else "Vert"
    return Node(Kind.GROUP, f"\\l{name}", opener.at, tuple(without(items, ROW, COLUMN)), f"\\r{name}")


def _ends_in_operand(nodes: Nodes) -> bool:
    if not nodes:
        return False
    if len(nodes) > 2 and nodes[-2].is_sign("_", "^"):
        return _ends_in_operand(nodes[:-2])
    last = nodes[-1]
    return last.text in _ENDS_OPERAND if last.kind is Kind.SIGN else last.text not in _TAKES_OPERAND
