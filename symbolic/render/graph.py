"""What rests on what, as an SVG: each result stands to the right of those that it uses."""

from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from typing import NamedTuple

_ROW, _BOX, _GAP, _LETTER = 34, 24, 44, 7.2  # pixels
_LONGEST_NAME = 34


class Vertex(NamedTuple):
    name: str
    uses: tuple[str, ...] = ()
    badge: str = ""  # the sign of its verdict, if it is on the page
    style: str = "elsewhere"
    anchor: str = ""


def graph(vertices: Sequence[Vertex]) -> str:
    """Results that neither use nor serve another are left out. If all are, there is no graph."""
    known = {name: Vertex(name) for vertex in vertices for name in vertex.uses}
    known |= {vertex.name: vertex for vertex in vertices if vertex.uses or vertex.name in known}
    if not known:
        return ""
    boxes = _placed(known)
    drawn = "".join(_drawn(known[name], boxes) for name in reversed(boxes))  # later boxes first, so lines run behind
    wide = max(x + width for x, _, width in boxes.values()) + 2
    high = max(y for _, y, _ in boxes.values()) + _BOX + 2
    return (
        f'<svg viewBox="0 0 {wide:.0f} {high:.0f}" width="{wide:.0f}" style="min-width: {0.7 * wide:.0f}px">'
        f"{drawn}</svg>"
    )


def _label(vertex: Vertex) -> str:
    name = vertex.name if len(vertex.name) <= _LONGEST_NAME else "…" + vertex.name[1 - _LONGEST_NAME :]
    return f"{vertex.badge} {name}".strip()


def _placed(known: Mapping[str, Vertex]) -> dict[str, tuple[float, float, float]]:
    """The left, top and width of each box. A box is as near as it can be to the height of those that it uses."""

    @cache
    def depth(name: str) -> int:
        return max((depth(used) + 1 for used in known[name].uses if used != name), default=0)

    @cache
    def level_of(name: str) -> int:
        """As late as it can be, which keeps the lines short."""
        users = (other for other in known if name in known[other].uses and other != name)
        return min((level_of(user) - 1 for user in users), default=depth(name))

    def wanted(name: str) -> float:
        heights = [boxes[used][1] for used in known[name].uses if used in boxes]
        return sum(heights) / len(heights) if heights else 0

    def first_user(name: str) -> int:
        return next((position for position, vertex in enumerate(known.values()) if name in vertex.uses), 0)

    boxes: dict[str, tuple[float, float, float]] = {}
    x = 1.0
    for level in range(max(map(depth, known)) + 1):
        column = sorted(
            (name for name in known if level_of(name) == level), key=lambda name: (wanted(name), first_user(name))
        )
        width, y = max(len(_label(known[name])) for name in column) * _LETTER + 18, 1.0
        for name in column:
            y = max(y, wanted(name))
            boxes[name] = (x, y, width)
            y += _ROW
        x += width + _GAP
    return boxes


def _edge(start: tuple[float, float, float], end: tuple[float, float, float]) -> str:
    x0, y0, x1, y1 = start[0] + start[2], start[1] + _BOX / 2, end[0], end[1] + _BOX / 2
    curve = f"M{x0:.0f} {y0:.0f}C{x0 + _GAP:.0f} {y0:.0f} {x1 - _GAP:.0f} {y1:.0f} {x1:.0f} {y1:.0f}"
    return f'<path d="{curve}m-6 -3l6 3l-6 3"/>'


def _drawn(vertex: Vertex, boxes: Mapping[str, tuple[float, float, float]]) -> str:
    """A box with the lines that lead to it, which stand out when it is pointed at."""
    x, y, width = boxes[vertex.name]
    edges = "".join(_edge(boxes[used], boxes[vertex.name]) for used in vertex.uses)
    uses = f" uses {', '.join(vertex.uses)}" if vertex.uses else ""
    drawn = (
        f'<g class="{vertex.style}"><title>{escape(vertex.name + uses)}</title>{edges}'
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{_BOX}" rx="5"/>'
        f'<text x="{x + 9:.0f}" y="{y + 16:.0f}">{escape(_label(vertex))}</text></g>'
    )
    return f'<a href="#{escape(vertex.anchor)}">{drawn}</a>' if vertex.anchor else drawn
