"""Integrals: on the line, against the base of declared densities, or against a measure that is named."""

from __future__ import annotations

from collections.abc import Callable

from symbolic.read.formulas import laws
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.scope import COORDINATE, HIDDEN_OUTCOMES, applied, is_random
from symbolic.read.formulas.symbols import Cursor, lone_name, take_symbol
from symbolic.read.tex.nodes import Kind, Node, Nodes, Unread, has, letters, split, written
from symbolic.terms import ops
from symbolic.terms.build import Ind, Integral, Measure, outcome
from symbolic.terms.sorts import OUTCOME, PROP, REAL, measure
from symbolic.terms.tree import Lam, Num, Term, bind, fresh, replace, substitute

SIGNS = ("\\int", "\\iint", "\\iiint", "\\oint")
_WHOLE_SPACE = ("", "X_cal", "Omega", "x", "Y_cal", "Z_cal", "R_bb")
_MEASURE_LETTERS = ("P", "Q", "P_bb", "Q_bb", "mu", "nu", "pi", "rho", "zeta", "xi", "F")


def integral(reader: Reader, cursor: Cursor) -> Term:
    start, head = cursor.position, cursor.take()
    below, above = cursor.scripts()
    body, against, name = _take_integrand(reader, cursor)
    whole = cursor.nodes[start : cursor.position]
    if head.text != "\\int" or name == "?":
        return reader.unknown(whole)

    def integrand() -> Term:
        return reader.number(body) if body else Num(1)

    has_base = reader.scope.base is not None and (written(below) != "R_bb" or _has_density(reader, body))
    if above or (name and not against and not has_base):
        if against or not name:
            return reader.unknown(whole)
        return _on_the_line(reader, name, below, above, integrand, whole)
    found = laws.named(reader, against) if against else None
    if found is None and written(against) in ("", "mu", "nu", "lambda"):
        found = reader.scope.base
    if found is None:
        found = Measure(reader.unknown(against or [head], measure(reader.scope.space)))
    if written(below) in (*_WHOLE_SPACE, name):
        return over_points(reader, found, name, integrand)
    return over_points(reader, found, name, lambda: Ind(_region(reader, below)) * integrand())


def _has_density(reader: Reader, body: Nodes) -> bool:
    return not {density.name for density in reader.scope.densities}.isdisjoint(letters(body))


def _region(reader: Reader, below: Nodes) -> Term:
    try:
        return reader.proposition(below)
    except Unread:
        return reader.unknown(below, PROP)


def _take_integrand(reader: Reader, cursor: Cursor) -> tuple[Nodes, Nodes, str]:
    """The integrand, the measure if one is named, and the variable: "" if there is none and "?" if it is no letter."""
    rest, inner = cursor.rest, 0
    for position, node in enumerate(rest):
        if node.is_sign("\\int"):
            inner += 1
        found = _differential(reader, rest, position)
        if found is None:
            continue
        if inner and not any(_differential(reader, rest, later) for later in range(position + 1, len(rest))):
            break
        if inner:
            inner -= 1
            continue
        end, against, name = found
        while (further := _differential(reader, rest, end + has(rest[end : end + 1], "\\dots"))) is not None:
            end, name = further[0], "?"
        body = rest[:position]
        if not body and end < len(rest) and not rest[end].is_sign("+", "-"):
            break
        cursor.position += end
        return body, against, name
    above = rest[1].items if rest and rest[0].is_sign("\\frac") else ()
    if (found := _differential(reader, above, 0)) is not None and found[0] == len(above):
        cursor.position += 3
        return [rest[0], rest[1].holding([Node(Kind.DIGIT, "1", rest[1].at)]), rest[2]], found[1], found[2]
    end = next((n for n, node in enumerate(rest) if n and node.is_sign("+", "-")), len(rest))
    cursor.position += end
    return rest[:end], (), "?" if any(node.text in ("d", "\\partial") for node in rest[:end]) else ""


def _differential(reader: Reader, nodes: Nodes, position: int) -> tuple[int, Nodes, str] | None:
    """Where `dx`, `dP`, `dP(x)` or `P(dx)` at this position ends, its measure and its variable."""
    cursor = Cursor(nodes)
    cursor.position = position
    node, following = cursor.peek(), cursor.peek(1)
    if node is None or following is None:
        return None
    if node.text not in ("d", "\\partial"):
        if node.kind is not Kind.LETTER:
            return None
        take_symbol(cursor)
        inner = cursor.rest[0].items if cursor.at_group("(") else ()
        name = lone_name(inner[1:]) if inner and inner[0].text == "d" else None
        return None if name is None else (cursor.position + 1, nodes[position : cursor.position], name)
    cursor.take()
    if following.is_group("(") and node.kind is not Kind.LETTER:
        cursor.take()
        cursor.scripts()
        return cursor.position, nodes[position + 1 : cursor.position], ""
    if following.kind is not Kind.LETTER:
        return None
    take_symbol(cursor)
    symbol = nodes[position + 1 : cursor.position]
    if node.kind is Kind.LETTER and reader.scope.knows_number("d") and any(n.text == "d" for n in cursor.rest):
        return None
    if cursor.at_group("(") and (name := lone_name(cursor.rest[0].items)):
        return cursor.position + 1, symbol, name
    if following.text in _MEASURE_LETTERS or laws.named(reader, symbol) is not None:
        return cursor.position, symbol, ""
    return cursor.position, (), lone_name(symbol) or "?"


def _on_the_line(reader: Reader, name: str, below: Nodes, above: Nodes, read: Callable[[], Term], whole: Nodes) -> Term:
    if not above and len(below) == 1 and below[0].is_group("(", "[") and len(split(below[0].items, ",")) == 2:
        below, above = split(below[0].items, ",")
    if not above and written(below) != "R_bb":
        if written(below) not in _WHOLE_SPACE:
            return reader.unknown(whole)
        reader.unsure.append(f"the range of `{name}` is not given")
    below = split(below, "=")[-1]
    low = None if not above or written(below) == "-\\infty" else reader.number(below)
    high = None if not above or written(above).lstrip("+") == "\\infty" else reader.number(above)
    variable, reader.scope.last_integrated = reader.new_variable(name, REAL), name
    with reader.binding(name, variable):
        body = read()
    shown = fresh(name, REAL, body.free, *(end.free for end in (low, high) if end is not None))
    return Integral((shown, low, high), substitute(body, {variable: shown}))


def over_points(reader: Reader, against: Measure, name: str, read: Callable[[], Term]) -> Term:
    return ops.INTEGRAL(against.term, integrands(reader, against, name, lambda: (read(),))[0])


def integrands(reader: Reader, against: Measure, name: str, read: Callable[[], tuple[Term, ...]]) -> list[Lam]:
    """What `read` finds, as functions of the outcome. `name`, if there is one, stands for the value drawn."""
    space = against.outcome.sort
    point = reader.new_variable("point", space)
    if name and space in (REAL, OUTCOME):
        with reader.binding(name, point if space is REAL else COORDINATE(point)):
            terms = reader.averaging(read)
    else:
        terms = reader.averaging(read)
    hidden = outcome(space)
    if space is not REAL:
        terms = tuple(substitute(term, {hidden: point}) for term in terms)
    drawn = {v for term in terms for v in term.free if v not in HIDDEN_OUTCOMES and is_random(v)}
    if space is REAL and not name and len(drawn) == 1 and not any(drawn <= f.term.free for f in reader.scope.facts):
        terms = tuple(
            replace(term, {applied(v, ()): point for v in drawn if len(v.sort.parts[1].parts) == 0}) for term in terms
        )
    if not name and any(not HIDDEN_OUTCOMES.isdisjoint(term.free) for term in terms):
        raise Unread(f"it is unclear how the measure {against.term} acts on these random variables")
    return [bind(point, term, name if space is REAL and name else hidden.name) for term in terms]
