"""Integrals in documents: on the line, against the base of declared densities, or against a measure that is named."""

import re
from dataclasses import replace

from symbolic.read.elaborate.arithmetic import after_differential
from symbolic.read.elaborate.reader import COORDINATE, Reader, Unread
from symbolic.read.elaborate.sets import is_infinite
from symbolic.read.elaborate.unknown import as_written, opaque, unknown
from symbolic.read.parse.spellings import DOTS, INFINITY, INTEGRALS
from symbolic.read.parse.symbols import bound_symbols, free, head_of, key_of, lone_name, symbol_of
from symbolic.read.parse.tree import EMPTY, Kind, Node, infix, letter, relation
from symbolic.read.roles.solving import is_event, is_measure_name
from symbolic.terms import ops
from symbolic.terms.build import Ind, Integral, Measure, dP_dQ
from symbolic.terms.sorts import OUTCOME, REAL, is_function, measure
from symbolic.terms.tree import Call, Num, Term, fresh, substitute
from symbolic.theories.probability.law_syntax import any_law, integrands

_WHOLE_SPACE = ("", "X_cal", "Y_cal", "Z_cal", "Omega", "R_bb")


def integral(reader: Reader, node: Node) -> Term | None:
    if node.is_a(Kind.BINDER, "\\sum") and _is_over_points(reader, node):
        reader.guess("a sum over points is an integral against the base of the densities")
        return _against(reader, reader.model.base, key_of(bound_symbols(node.parts[0])[0]), EMPTY, node.parts[2])
    if not node.is_a(Kind.BINDER, *INTEGRALS[:3]):
        return None
    below, above, body, differential = node.parts
    if not differential.parts:
        body, differential = _with_differential(reader, below, body)
    if any(part.is_sign(DOTS) for part in differential.parts):  # the coordinates of one point
        stem = head_of(differential.parts[0]).text
        points = [name for name in sorted(free(body)) if re.fullmatch(rf"{stem}(_bf|_vec|_n)?", name)]
        if len(points) != 1 or above:
            return opaque(reader, node)
        return _on_the_line(reader, points[0], below, above, body)
    if len(differential.parts) > 1:
        if above:
            return opaque(reader, node)
        inner = replace(node, parts=(EMPTY, EMPTY, body, replace(differential, parts=differential.parts[:1])))
        return reader.number(
            replace(node, parts=(below, EMPTY, inner, replace(differential, parts=differential.parts[1:])))
        )
    (last,) = differential.parts or (EMPTY,)
    if last.kind is Kind.APPLY or not last or is_measure_name(last, body) or reader.law(last):
        named, at = last.parts if last.kind is Kind.APPLY else (last, EMPTY)
        if above or (at and not symbol_of(at.inner)):
            return opaque(reader, node)
        at = at or next(
            (each for each in bound_symbols(below) if key_of(each) in free(body) and key_of(each).islower()), EMPTY
        )
        name = key_of(at.inner) if at else ""
        return _against(reader, _measure(reader, named, has_point=bool(at)), name, below, body)
    name = key_of(last)
    name = (
        head_of(last).text
        if name not in free(body) and head_of(last).text in free(body) and last.parts[2:] and last.parts[2]
        else name
    )
    if reader.model.base is not None and not above and _has_density(reader, body):
        return _against(reader, reader.model.base, name, below, body)
    return _on_the_line(reader, name, below, above, body)


def _with_differential(reader: Reader, below: Node, body: Node) -> tuple[Node, Node]:
    r"""`\int dt/t`, and `\int_x f(x)`."""
    if body.is_a(Kind.COMMAND, "\\frac") and (last := after_differential(reader, body.parts[0])) and symbol_of(last):
        return replace(body, parts=(Node(Kind.NUMERAL, "1"), body.parts[1])), Node(Kind.COMMAND, "d", (last,))
    named = [each for each in bound_symbols(below) if key_of(each) in free(body) and key_of(each)[0].islower()]
    called = {name for part in body.walk() if part.kind is Kind.APPLY and (name := lone_name(part.parts[1].inner))}
    named = named or [letter(name) for name in called & free(body) - reader.bound.keys() if len(called) == 1]
    return body, Node(Kind.COMMAND, "d", tuple(named))


def _is_over_points(reader: Reader, node: Node) -> bool:
    letters = bound_symbols(node.parts[0])
    return (
        reader.model.base is not None
        and len(letters) == 1
        and not node.parts[1]
        and _has_density(reader, node.parts[2], key_of(letters[0]))
    )


def _has_density(reader: Reader, body: Node, at: str = "") -> bool:
    names = {density.name for density in reader.model.densities if density.sort.parts[0] is OUTCOME}
    if at:
        return any(
            p.kind is Kind.APPLY and head_of(p).text in names and lone_name(p.parts[1].inner) == at for p in body.walk()
        )
    return any((symbol := symbol_of(part)) and symbol.with_numerals_in_name().name in names for part in body.walk())


def _measure(reader: Reader, named: Node, *, has_point: bool) -> Measure:
    found = reader.law(named) if named else None
    if found is not None and (named.text != "P" or not has_point or reader.model.first_law):
        return found
    if reader.model.base is not None and named.text in ("", "mu", "nu", "lambda"):
        return reader.model.base
    arguments: list[Term] = []
    form = as_written(reader, named, arguments) if named else letter("lambda")
    return Measure(unknown(reader, form, arguments, measure(REAL if has_point else reader.model.space)))


def _against(reader: Reader, against: Measure | None, name: str, below: Node, body: Node) -> Term:
    assert against is not None

    def read() -> tuple[Term]:
        value = reader.number(body) if body else Num(1)
        if head_of(below).text in (*_WHOLE_SPACE, name) and not is_event(below):
            return (value,)
        is_set = against.outcome.sort is REAL and name and not is_event(below)
        return (Ind(reader.proposition(relation(letter(name), "\\in", below) if is_set else below)) * value,)

    return ops.INTEGRAL(against.term, integrands(reader, against, name, read)[0])


def _on_the_line(reader: Reader, name: str, below: Node, above: Node, body: Node) -> Term:
    if not above and below.kind is Kind.FENCE and len(below.inner.items()) == 2:
        below, above = below.inner.items()
    along = reader.new_variable(name, REAL)
    with reader.binding({name: along}):
        value = reader.number(body) if body else Num(1)
    if not above and below.written != "\\mathbb{R}":
        if below or any(is_function(variable.sort) for variable in value.free):
            region = below.parts[-1] if below.signs == ("\\in",) else EMPTY if lone_name(below) == name else below
            arguments: list[Term] = []
            form = infix(
                Kind.PRODUCT,
                "",
                [
                    letter("d"),
                    as_written(reader, region, arguments) if region else letter(name[0] if name[1:2] in "_'" else name),
                ],
            )
            against = Measure(unknown(reader, form, arguments, measure(REAL)))
            return ops.INTEGRAL(
                against.term, integrands(reader, against, name, lambda: (reader.number(body) if body else Num(1),))[0]
            )
        reader.guess(f"`{name}` ranges over the whole line")
    below = below.parts[2] if below.signs == ("=",) else below
    if above and not below:
        raise Unread("an integral has an upper end and no lower one")
    low = None if not above or below.written == f"- {INFINITY}" else reader.number(below)
    high = None if not above or is_infinite(above) else reader.number(above)
    shown = fresh(name, REAL, value.free, *(end.free for end in (low, high) if end is not None))
    return Integral((shown, low, high), substitute(value, {along: shown}))


def likelihood_ratio(reader: Reader, node: Node) -> Term | None:
    """`dP/dQ`, perhaps at a point."""
    at = EMPTY
    if (
        node.kind is Kind.PRODUCT
        and len(node.parts) == 3
        and node.parts[2].is_a(Kind.FENCE, "()")
        and not node.signs[0]
    ):
        node, at = node.parts[0], node.parts[2].inner
    if node.kind is Kind.PRODUCT and node.signs == ("", "/"):
        node = Node(Kind.COMMAND, "\\frac", (replace(node, parts=node.parts[:3]), node.parts[4]))
    if not node.is_a(Kind.COMMAND, "\\frac") or (at and not lone_name(at)):
        return None
    above, below = (after_differential(reader, part) for part in node.parts)
    if not above or not below:
        return None
    sides = [side.inner for side in (above, below)]
    known = next((law for side in sides if (law := reader.law(side))), None)
    if known is None and not all(
        head_of(side.items(Kind.PRODUCT)[0]).text.removesuffix("_bb") in ("P", "Q", "mu", "nu") for side in sides
    ):
        return None
    first, second = (any_law(reader, side, known.outcome.sort if known else REAL if at else None) for side in sides)
    if not at:
        return dP_dQ(first, second)
    where = reader.number(at)
    if first.outcome.sort is REAL:
        return ops.LIKELIHOOD_RATIO(first.term, second.term, where)
    if isinstance(where, Call) and where.function == COORDINATE:
        return ops.LIKELIHOOD_RATIO(first.term, second.term, where.argument)
    return dP_dQ(first, second)
