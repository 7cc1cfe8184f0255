"""Match brackets, and tell the bars of an absolute value from those that separate. One with no partner stays a sign."""

from collections.abc import Sequence
from dataclasses import replace

from symbolic.read.parse.spellings import (
    BINDERS,
    COLUMN,
    DOTS,
    EVALUATED,
    FUNCTIONS,
    INFINITY,
    MEANS,
    PLACEHOLDERS,
    ROW,
)
from symbolic.read.parse.tree import FENCES, Kind, Node
from symbolic.terms.limits import MAX_NESTING

_PAIRS = {pair: name for name, pair in FENCES.items() if name}
_OPENERS, _CLOSERS = ({pair[side] for pair in _PAIRS} for side in (0, 1))
_SEPARATORS = {"\\lvert": "\\mid", "\\lVert": "\\|", "\\rVert": "\\|"}
_TAKES_OPERAND = {*FUNCTIONS, *BINDERS, *MEANS}


def matched(glyphs: Sequence[Node], depth: int = 0) -> list[Node]:
    """The glyphs with what each pair of brackets holds as one group."""
    levels: list[list[Node]] = [[]]
    openers: list[Node] = []

    def give_up_last() -> None:
        opener, inner = openers.pop(), levels.pop()
        if opener.text == "\\{" and inner and inner[0].is_a(Kind.GROUP, "array", "matrix"):
            levels[-1] += [replace(inner[0], text="cases"), *inner[1:]]
        else:
            levels[-1] += [replace(opener, text=_SEPARATORS.get(opener.text, opener.text)), *inner]

    for position, glyph in enumerate(glyphs):
        if glyph.parts:
            levels[-1].append(_with_matched_parts(glyph, depth + len(openers)))
        elif glyph.is_sign(*_OPENERS) and depth + len(openers) < MAX_NESTING:
            openers.append(glyph)
            levels.append([])
        elif glyph.is_sign(*_CLOSERS):
            while openers and openers[-1].text in _SEPARATORS and glyph.text in (")", "]", "\\}"):
                give_up_last()  # in `E[X \left| Y \right.]` the bar is a separator
            name = _PAIRS.get((openers[-1].text, glyph.text)) if openers else None
            if name is not None:
                inner = [node for node in levels.pop() if not node.is_sign(ROW, COLUMN)]
                levels[-1].append(Node(Kind.GROUP, name, tuple(_bars(inner)), openers.pop().at))
            elif glyph.text == "\\rvert" and not _is_scripted(glyphs, position):
                levels[-1].append(replace(glyph, text="\\mid"))
            else:
                levels[-1].append(replace(glyph, text=_SEPARATORS.get(glyph.text, glyph.text)))
        else:
            levels[-1].append(glyph)
    while openers:
        give_up_last()
    return _bars(levels[0])


def _with_matched_parts(glyph: Node, depth: int) -> Node:
    if glyph.kind is Kind.GROUP:
        return replace(glyph, parts=tuple(matched(glyph.parts, depth + 1)))
    return replace(glyph, parts=tuple(_with_matched_parts(part, depth) if part.parts else part for part in glyph.parts))


def _is_scripted(glyphs: Sequence[Node], position: int) -> bool:
    return position + 1 < len(glyphs) and glyphs[position + 1].is_sign("_")


def _bars(glyphs: Sequence[Node]) -> list[Node]:
    if not any(glyph.is_sign("|", "\\|", "\\mid") for glyph in glyphs):
        return list(glyphs)
    levels: list[list[Node]] = [[]]
    openers: list[Node] = []
    left = {bar: sum(glyph.is_sign(bar) for glyph in glyphs) for bar in ("|", "\\|")}
    for position, glyph in enumerate(glyphs):
        if not glyph.is_sign("|", "\\|"):
            _append(levels[-1], glyph)
            continue
        left[glyph.text] -= 1
        after_operand, is_odd = _ends_in_operand(levels[-1]), left[glyph.text] % 2 == 1
        doubled = position + 1 < len(glyphs) and glyphs[position + 1].is_sign("|") and glyph.text == "|"
        if openers and openers[-1].text == glyph.text and after_operand:
            inner, opener = levels.pop(), openers.pop()
            levels[-1].append(_enclosed(opener, inner))
        elif levels[-1][-1:] and levels[-1][-1].is_sign("\\mid") and not is_odd:
            _append(levels[-1], replace(glyph, text="\\mid"))
        elif after_operand and _is_scripted(glyphs, position):
            levels[-1].append(replace(glyph, text=EVALUATED))
        elif (not after_operand or (is_odd and (not doubled or left["|"] > 2))) and len(openers) < MAX_NESTING:
            openers.append(glyph)
            levels.append([])
        else:
            _append(levels[-1], replace(glyph, text="\\mid" if glyph.text == "|" else "\\|"))
    while openers:
        inner, opener = levels.pop(), openers.pop()
        levels[-1] += [replace(opener, text="\\mid" if opener.text == "|" else "\\|"), *inner]
    return levels[0]


def _append(level: list[Node], glyph: Node) -> None:
    if glyph.is_sign("\\mid") and level and level[-1].is_sign("\\mid"):
        level[-1] = replace(glyph, text="\\|")
    else:
        level.append(glyph)


def _enclosed(opener: Node, inner: list[Node]) -> Node:
    if opener.text == "|" and len(inner) == 1 and inner[0].is_a(Kind.GROUP, "||"):
        return replace(inner[0], text="‖‖")
    parts = tuple(glyph for glyph in inner if not glyph.is_sign(ROW, COLUMN))
    return Node(Kind.GROUP, "||" if opener.text == "|" else "‖‖", parts, opener.at)


def _ends_in_operand(glyphs: Sequence[Node]) -> bool:
    end = len(glyphs)
    while end > 2 and glyphs[end - 2].is_sign("_", "^"):
        end -= 2
    if not end:
        return False
    last = glyphs[end - 1]
    if end == 1 and last.is_sign(*PLACEHOLDERS):
        return True
    if last.kind is Kind.SIGN:
        return last.text in ("!", "'", "*", INFINITY, DOTS)
    return last.text not in _TAKES_OPERAND or last.is_a(Kind.LETTER, "E")
