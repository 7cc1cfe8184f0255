"""Break a typeset formula into lines, at its weakest joints. Widths are estimates, in ems."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbolic.render.formula import Node, parse
from symbolic.terms.glyphs import OPERATORS, SPACES

RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\ll", r"\lesssim", r"\in", r"\sim", r"\mapsto")
CONNECTIVES = (r"\implies", r"\iff", r"\text{ and }", r"\text{ or }")
_WIDTHS = {**dict.fromkeys(RELATIONS, 1.35), **dict.fromkeys(("+", "-"), 1.2), **dict.fromkeys("()[]|,.", 0.4)}
_WIDTHS |= {" ": 0.0, r"\implies": 2.8, r"\iff": 3.0, r"\sum": 1.6, r"\prod": 1.5, r"\int": 1.1, r"\cdot": 0.75}
_WIDTHS |= {r"\dots": 1.4, r"\infty": 1.0, r"\prime": 0.4, **{"\\" + name: width for name, width in SPACES.items()}}
_WIDTHS |= {"\\" + name: 0.5 * len(name) + 0.2 for name in OPERATORS}
_SCRIPT_SIZE = 0.72
_OPENERS, _CLOSERS = ("(", "[", r"\{", r"\lvert"), (")", "]", r"\}", r"\rvert")
_CONNECTIVE, _RELATION, _SUM, _PRODUCT, _PER_BRACKET = 0, 1, 2, 6, 3


def width(latex: str) -> float:
    return _width(parse(latex))


def _width(node: Node, *, small: bool = False) -> float:
    if node.kind == "scripts":
        base, scripts = _width(node.parts[0]), _SCRIPT_SIZE * max(_width(part, small=True) for part in node.parts[1:])
        stacked = node.parts[0].text in (r"\sum", r"\prod", r"\max", r"\min") or node.parts[0].kind == "operator*"
        return max(base, scripts) + 0.2 if stacked else base + scripts
    if node.kind == "token":
        usual = (
            0.5 * len(node.text) if node.text[:1].isdigit() else 0.76 if node.text.lstrip("\\")[:1].isupper() else 0.55
        )
        return min(_WIDTHS.get(node.text, usual), 0.8) if small else _WIDTHS.get(node.text, usual)
    parts = [_width(part, small=small) for part in node.parts]
    match node.kind:
        case "frac" | "binom":
            return max(parts) + 0.3
        case "cases":
            return max(parts[::2]) + max(parts[1::2], default=0) + 2.2
    return sum(parts) + 0.55 * len(node.text) + {"sqrt": 1.0, "root": 1.0, "fenced": 0.8}.get(node.kind, 0)


class _Part(NamedTuple):
    source: str
    width: float
    cost: float | None  # of a break just before it
    lead: str = ""  # what a line that starts with it begins with


def _parts(row: Node, limit: float, depth: int = 0) -> Iterator[_Part]:
    """A row in order, with brackets and numerators that are too wide for a line opened up."""
    previous, spaced, after_operand = "", False, False
    for node in row.parts:
        base = node.parts[0].text if node.kind == "scripts" else node.text
        cost, lead = None, ""
        if node.source in CONNECTIVES or previous == r"\colon":
            cost = _CONNECTIVE
        elif node.source in RELATIONS:
            cost = _RELATION
        elif node.source in ("+", "-") and after_operand:
            cost = _SUM
        elif spaced and after_operand and node.source not in (" ", r"\quad", r"\;") and node.kind != "text":
            cost, lead = (None, "") if base in _CLOSERS else (_PRODUCT, "" if base == r"\cdot" else r"\cdot ")
        cost = None if cost is None else cost + _PER_BRACKET * depth
        if node.kind == "frac" and _width(node) > 0.8 * limit > 2 * _width(node.parts[1]):
            yield _Part(rf"\frac{{1}}{node.parts[1].source} \biggl(", _width(node.parts[1]) + 1.1, cost, lead)
            yield from _parts(node.parts[0], limit, depth + 1)
            yield _Part(r"\biggr)", 0.8, None)
        elif node.kind == "fenced" and _width(node) > 0.8 * limit:
            opener, inside, closer = node.parts
            yield _Part(rf"\biggl{opener.source}", 0.8, cost, lead)
            yield from _parts(inside, limit, depth + 1)
            yield _Part(rf"\biggr{closer.source}", 0.8, None)
        else:
            yield _Part(r"\biggm|" if node.kind == "middle" else node.source, _width(node), cost, lead)
        depth += (base in _OPENERS) - (base in _CLOSERS)
        spaced = node.source == " "
        if not spaced:
            previous = node.source
            after_operand = _is_operand(node, base)


def _is_operand(node: Node, base: str) -> bool:
    if node.kind == "text" or base[1:] in OPERATORS or base[1:] in SPACES:
        return False
    signs = (
        *RELATIONS,
        *CONNECTIVES,
        *_OPENERS,
        "+",
        "-",
        ",",
        r"\cdot",
        r"\sum",
        r"\prod",
        r"\int",
        r"\colon",
        r"\|",
    )
    return base not in (*signs, r"\forall", r"\exists", r"\mid", r"\neg") and node.kind not in ("middle", "operator*")


def broken(latex: str, limit: float) -> list[str]:
    r"""Lines no wider than `limit`. One that has no joint is scaled down.

    >>> broken(r"a b + c (d + e) - f", 6)
    ['a b + c (d + e)', '- f']
    """
    parts, lines = list(_parts(parse(latex), limit)), list[str]()
    while parts:
        end = _first_break(parts, limit)
        line = ((parts[0].lead if lines else "") + "".join(part.source for part in parts[:end])).strip()
        too_wide = sum(part.width for part in parts[:end]) > 1.05 * limit
        lines.append(rf"\resizebox{{{limit:.0f}em}}{{!}}{{$\displaystyle {line}$}}" if too_wide else line)
        parts = parts[end:]
    return [re.sub(r"\\$", "", line) for line in lines]


def _first_break(parts: list[_Part], limit: float) -> int:
    used, best = 0.0, (float("inf"), len(parts))
    for position, part in enumerate(parts):
        if part.cost is not None and used > 1.5:
            best = min(best, (part.cost + 4 * (1 - used / limit), position))
        used += part.width
        if used > limit and best[1] < len(parts):
            return best[1]
    return len(parts)
