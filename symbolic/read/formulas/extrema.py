"""A relation with a least or greatest value over real numbers, such as `inf_{s > 0} f(s)`, as one of its sides."""

from __future__ import annotations

from symbolic.read.formulas import binders
from symbolic.read.formulas.letters import INDEX_LETTERS
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.symbols import Cursor
from symbolic.read.tex.nodes import ORDERS, Kind, Nodes, has, written
from symbolic.terms import ops
from symbolic.terms.logic import And
from symbolic.terms.tree import Op, Term

_MIRRORED = {ops.LE: ops.GE, ops.GE: ops.LE, ops.EQ: ops.EQ}


def compared(reader: Reader, left: Nodes, op: Op, right: Nodes) -> Term | None:
    """A lower bound of a minimum bounds every value. An upper bound holds if some value meets it."""
    if op not in _MIRRORED or _is_extremum(reader, left) == _is_extremum(reader, right):
        return None
    if _is_extremum(reader, right):
        left, op, right = right, _MIRRORED[op], left
    cursor, other = Cursor(left), reader.number(right)
    bounds = ops.GE if cursor.take().text in ("min", "inf") else ops.LE
    header = cursor.scripts()[0]

    def said(quantifier: Op, relation: Op) -> Term:
        return binders.quantified(reader, quantifier, header, lambda: relation(reader.number(cursor.rest), other))

    if op is bounds:
        return said(ops.FORALL, bounds)
    if op is not ops.EQ and left[0].text in ("inf", "sup"):
        reader.unsure.append(f"`{left[0].text}` need not be attained")
    attained = said(ops.EXISTS, _MIRRORED[bounds])
    return And(said(ops.FORALL, bounds), attained) if op is ops.EQ else attained


def _is_extremum(reader: Reader, nodes: Nodes) -> bool:
    if not nodes or nodes[0].kind is not Kind.WORD or nodes[0].text not in ("min", "inf", "max", "sup"):
        return False
    cursor = Cursor(nodes[1:])
    header = cursor.scripts()[0]
    names = binders.bound_names(None, header) if header else []
    is_interval = has(header, "\\in") and (has(header[-1].items, ",") or written(header).endswith("R_bb"))
    is_real = len(names) == 1 and names[0] not in INDEX_LETTERS and (has(header, *ORDERS) or is_interval)
    return is_real and not has(header[-1].items, "\\dots") and not has(cursor.rest[1:], "+", "-")
