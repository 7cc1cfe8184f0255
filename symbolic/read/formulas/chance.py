"""Expectations, probabilities, indicators and divergences."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from symbolic.read.formulas import integrals, laws
from symbolic.read.formulas.letters import declared, is_differential, partial, point
from symbolic.read.formulas.reader import Reader, is_uncertain
from symbolic.read.formulas.scope import COORDINATE, domains
from symbolic.read.formulas.symbols import BELOW, BESIDE, Cursor, lone_name, take_symbol, whole_symbol
from symbolic.read.tex.cleaning import INDICATOR
from symbolic.read.tex.nodes import RELATIONS, Kind, Node, Nodes, Unread, everywhere, has, split, written
from symbolic.terms import definitions, ops
from symbolic.terms.build import Ind, Measure, dP_dQ, kl, outcome
from symbolic.terms.defining import with_arguments
from symbolic.terms.logic import And
from symbolic.terms.sorts import INT, PROP, REAL, final
from symbolic.terms.tree import App, Call, Term, substitute
from symbolic.theories.divergences.constants import KL, TV, chi_squared

_EXPECTATIONS = ("E_bb", "E_bf", "E")
_VARIANCES = ("Var", "var", "V_bb")
_INDICATORS = (INDICATOR, "I_bb", "I_bf", "I", "chi", "ind")
_DIVERGENCE = re.compile(r"KL|kl|[Dd](_(KL|kl))?")
_VARIATION = re.compile(r"TV|tv|(d|D|delta)_(TV|tv)")
_BRACKETS = ("(", "[", "\\{")
_EVENT_SIGNS = (*RELATIONS, "\\cap", "\\cup", "\\bigcup", "\\bigcap", "\\exists", "\\forall", "\\neg")


def is_operator(node: Node) -> bool:
    return node.text in ("E_bb", "P_bb", "Pr", INDICATOR, "Var", "KL")


def operator(reader: Reader, cursor: Cursor) -> Term | None:
    """The term at the cursor, if it is one of probability theory. If not, the cursor stays."""
    start, node = cursor.position, cursor.rest[0]
    symbol = take_symbol(cursor)
    head, group = cursor.nodes[start : cursor.position], cursor.peek() if cursor.at_group(*_BRACKETS) else None
    own = declared(reader, symbol, group)
    found = None
    if node.text in reader.bound and len(head) == 1:
        pass
    elif own is None or own[0].sort.parts:
        for attempt in (_expectation, _indicator, _divergence, _probability, _density):
            cursor.position = start + len(head)
            if (found := attempt(reader, cursor, head, group)) is not None:
                break
    if found is None and own is None and _is_ratio_with_slash(reader, cursor.nodes[start:]):
        cursor.position = start
        return _ratio_with_slash(reader, cursor)
    if found is None:
        cursor.position = start
    return found


def _expectation(reader: Reader, cursor: Cursor, head: Nodes, group: Node | None) -> Term | None:
    name = head[0].text
    if name not in (*_EXPECTATIONS, *_VARIANCES, "Cov"):
        return None
    if group is not None and has(split(group.items, "\\mid")[0], ",") and name != "Cov":
        return None
    if (
        name == "E"
        and head[0].kind is Kind.LETTER
        and (
            group is None
            or reader.scope.knows_number("E")
            or (group.text != "[" and "E" in reader.scope.usage.named_in_prose)
        )
    ):
        return None
    measure, drawn, power = _measure(reader, head)
    if group is not None:
        cursor.take()
        if cursor.at_sign(BELOW) and len(head) == 1:
            measure, drawn, _ = _measure(reader, [*head, cursor.take(), cursor.take()])
        if name == "Cov":
            return _covariance(reader, measure, drawn, group)
        body, *conditions = split(group.items, "\\mid")
        value = _averaged(reader, measure, drawn, lambda: reader.number(body), conditions, name in _VARIANCES)
    else:
        value = _averaged(reader, measure, drawn, lambda: _unbracketed(reader, cursor), [], name in _VARIANCES)
    return value ** reader.number(power) if power else value


def _unbracketed(reader: Reader, cursor: Cursor) -> Term:
    """`E X Y` may be E[XY] or E[X] Y."""
    question = f"`E {written(cursor.rest[:6])}`"
    body = reader.factor(cursor)
    while reader.grammar.starts_factor(cursor):
        if is_operator(cursor.rest[0]) or reader.second_reading(question):
            break
        body *= reader.factor(cursor)
    return body


def _measure(reader: Reader, head: Nodes) -> tuple[Measure, str, Nodes]:
    """The measure that the scripts of E or P name, the letter drawn from it, and an exponent."""
    primed = has(head, "'")
    below, above = Cursor([node for node in head[1:] if not node.is_sign("'")]).scripts()
    power = above if written(above).isdigit() else ()
    above = () if power else above
    if not (below or above or primed):
        return reader.scope.ambient, "", power
    sides = split(below, "\\sim")
    drawn = lone_name(sides[0]) if len(sides) == 2 and not above and not primed else None
    if drawn is not None:
        return laws.any_law(reader, sides[1]), drawn, power
    if primed:
        found = laws.tagged(reader, head[1:], ())
    else:
        found = laws.tagged(reader, below, above) or (None if above else laws.named(reader, below))
    if found is None:
        found = laws.any_law(reader, below if not (above or primed) else head[1:])
        if lone_name(below) and written(below)[0].isupper() and written(below)[0] not in "PQ":
            raise Unread("cannot tell what is held fixed in an average over", below[0])
    return found, "", power


def _averaged(
    reader: Reader, measure: Measure, drawn: str, body: Callable[[], Term], conditions: list[list[Node]], variance: bool
) -> Term:
    if len(conditions) > 1:
        raise Unread("an expectation has two conditioning bars")
    parts = integrals.integrands(reader, measure, drawn, lambda: (body(), *(_given(reader, c) for c in conditions)))
    if not conditions:
        return definitions.VARIANCE(measure.term, parts[0]) if variance else ops.INTEGRAL(measure.term, parts[0])
    value, given = (part(measure.outcome) for part in parts)
    mean = measure.E(value, given=given)
    return measure.E((value - mean) ** 2, given=given) if variance else mean


def _given(reader: Reader, nodes: Nodes) -> Term:
    """An event, or a random variable. Several variables, or a sigma-field, count as one that is unknown."""
    if has(nodes, *_EVENT_SIGNS) or is_event(reader, nodes):
        return reader.proposition(nodes)
    if not has(nodes, ",") and not any(node.text.endswith("_cal") for node in nodes):
        term = reader.number(nodes)
        if is_uncertain(term) or reader.averaged[-1]:
            return term
    return reader.unknown(nodes)


def is_event(reader: Reader, nodes: Nodes) -> bool:
    """Whether the nodes start with a symbol that is known to be an event."""
    if not nodes or nodes[0].kind is not Kind.LETTER:
        return False
    symbol = take_symbol(Cursor(nodes))
    names = {symbol.variable_name, symbol.with_numerals_in_name().name, symbol.name.replace("_bar", "")}
    scope = reader.scope
    is_indexed = bool(symbol.slots if symbol.name in scope.usage.sequences else symbol.with_numerals_in_name().slots)

    def has_shape(positions: Iterable[bool]) -> bool:
        return any(positions) == is_indexed

    events = [typed for typed in scope.typed.values() if typed.name in names and final(typed.sort) is PROP]
    defined = [entry for name in names for entry in scope.entries.get(name, ()) if entry.value.sort is PROP]
    return any(has_shape(sort in (INT, REAL) for sort in domains(event.sort)) for event in events) or any(
        has_shape(position != BESIDE for position, _ in entry.pattern) for entry in defined
    )


def _covariance(reader: Reader, measure: Measure, drawn: str, group: Node) -> Term:
    sides = split(group.items, ",")
    if len(sides) != 2:
        raise Unread("a covariance takes two variables:", group)
    first, second = (
        part(measure.outcome)
        for part in integrals.integrands(reader, measure, drawn, lambda: tuple(map(reader.number, sides)))
    )
    return measure.E((first - measure.E(first)) * (second - measure.E(second)))


def _probability(reader: Reader, cursor: Cursor, head: Nodes, group: Node | None) -> Term | None:
    if group is None:
        return None
    name, items = head[0].text, group.items
    of_event = has(items, *_EVENT_SIGNS) or is_event(reader, items) or bool(items and items[0].is_group("\\{"))
    measure = laws.named(reader, head)
    power: Nodes = ()
    if measure is None and (name in laws.PROBABILITY_LETTERS or name in ("Q", "Q_bb")):
        first = items[0].text if items else ""
        if not (of_event or name in ("P_bb", "Pr") or (first[:1] in "ABCEFG" and len(split(items, ",")) == 1)):
            return None
        measure, _, power = _measure(reader, head) if name[0] == "P" else (laws.any_law(reader, head), "", ())
    if measure is None:
        return None
    cursor.take()
    if group.text == "[" and not of_event and name not in laws.PROBABILITY_LETTERS:
        return integrals.over_points(reader, measure, "", lambda: reader.number(items))
    happens, *conditions = split(items, "\\mid")
    if conditions and not all(
        has(part, *_EVENT_SIGNS) or is_event(reader, part) or _names_event(part) for part in conditions
    ):
        return _averaged(reader, measure, "", lambda: Ind(event(reader, happens)), conditions, False)
    parts = integrals.integrands(reader, measure, "", lambda: tuple(event(reader, p) for p in (happens, *conditions)))
    if not conditions:
        chance = measure(parts[0])
    else:
        chance = measure(And(*(part(measure.outcome) for part in parts))) / measure(parts[1])
    return chance ** reader.number(power) if power else chance


def _names_event(nodes: Nodes) -> bool:
    return bool(nodes) and nodes[0].text in ("A", "B", "C", "E", "G", "E_cal") and not has(nodes, ",", BELOW)


def event(reader: Reader, nodes: Nodes) -> Term:
    """An event. One that is told in words, or that speaks of sets, is unknown."""
    in_words = any(node.kind is Kind.TEXT and node.text not in ("and", "or", "not") for node in nodes)
    if not in_words:
        try:
            return reader.proposition(nodes)
        except Unread:
            if not nodes or not (has(nodes, "\\dots", "\\to") or not has(nodes, *RELATIONS)):
                raise
    return reader.unknown(nodes, PROP)


def _indicator(reader: Reader, cursor: Cursor, head: Nodes, group: Node | None) -> Term | None:
    name = head[0].text
    if name not in _INDICATORS:
        return None
    below = Cursor(head[1:]).scripts()[0]
    nodes = below or (group.items if group else ())
    is_plain = name in ("I", "chi", "ind")
    if not nodes or (is_plain and (has(nodes, ";", "\\mid") or not _speaks_of_event(reader, nodes))):
        return None
    if below and group and group.text == "(" and lone_name(group.items):
        if is_event(reader, below) and reader.scope.base is not None:
            return Ind(substitute(event(reader, below), {outcome(): point(reader, cursor.take().items)}))
        return Ind(reader.proposition([*cursor.take().items, Node(Kind.SIGN, "\\in", group.at), *below]))
    if not below:
        cursor.position += 1
    return Ind(event(reader, nodes))


def _speaks_of_event(reader: Reader, nodes: Nodes) -> bool:
    inner = nodes[0].items if len(nodes) == 1 and nodes[0].is_group(*_BRACKETS) else nodes
    return has(inner, *_EVENT_SIGNS) or is_event(reader, inner)


def indicator_written_one(reader: Reader, cursor: Cursor) -> Term | None:
    """`1_A` and `1{X > 0}`."""
    first, second, third = cursor.peek(), cursor.peek(1), cursor.peek(2)
    if first is None or second is None or first.text != "1":
        return None
    if second.is_sign(BELOW) and third is not None:
        cursor.position += 3
        return Ind(event(reader, third.items))
    if second.is_group(*_BRACKETS) and _speaks_of_event(reader, second.items):
        cursor.position += 2
        return Ind(event(reader, second.items))
    return None


def _divergence(reader: Reader, cursor: Cursor, head: Nodes, group: Node | None) -> Term | None:
    is_chi_squared = written(head) == "chi ^2"
    symbol = whole_symbol(head[:1] if is_chi_squared else head)
    if symbol is None or symbol.slots or group is None or symbol.name in reader.scope.functions:
        return None
    separator = "\\|" if has(group.items, "\\|") else "," if has(group.items, ",") else "\\mid"
    sides = split(group.items, separator)
    if len(sides) != 2 or not all(sides):
        return None
    if _VARIATION.fullmatch(symbol.name):
        cursor.take()
        return _total_variation(reader, sides)
    if is_chi_squared:
        cursor.take()
        return chi_squared(*_pair(reader, sides))
    if not _DIVERGENCE.fullmatch(symbol.name):
        return None
    are_laws = any(laws.named(reader, side, expected=True) is not None for side in sides)
    if symbol.name in ("d", "D") and separator != "\\|" and symbol.name not in reader.scope.exact:
        if not are_laws and (symbol.name == "D" or not all(_is_chance(reader, side) for side in sides)):
            return None
        if not are_laws:
            reader.unsure.append("`d` is taken for the binary KL divergence")
    cursor.take()
    if not are_laws and (symbol.name in ("kl", "d") or all(_is_chance(reader, side) for side in sides)):
        return kl(*map(reader.number, sides))
    return KL(*_pair(reader, sides))


def _is_chance(reader: Reader, nodes: Nodes) -> bool:
    """Whether an argument of a divergence is a number, and so the mean of a coin."""
    names = [node.text for node in everywhere(nodes) if node.kind is Kind.LETTER]
    is_probability = len(nodes) > 1 and nodes[-1].is_group("(") and nodes[0].text in ("P_bb", "Pr")
    is_probability |= len(nodes) == 2 and nodes[1].is_group("(") and laws.named(reader, nodes[:1]) is not None
    if has(nodes, "\\otimes", "\\circ") or any(has(node.items, "\\otimes") for node in nodes):
        return False
    numbers = reader.scope.knows_number
    return is_probability or all(
        numbers(name) or name in reader.bound or name in reader.scope.extents for name in names[:1]
    )


def _pair(reader: Reader, sides: list[list[Node]]) -> tuple[Measure, Measure]:
    known = [laws.named(reader, side, expected=True) for side in sides]
    space = next((found.outcome.sort for found in known if found is not None), None)
    first, second = (found or laws.any_law(reader, side, space) for found, side in zip(known, sides, strict=True))
    return first, second


def _total_variation(reader: Reader, sides: list[list[Node]]) -> Term:
    return TV(*_pair(reader, sides))


def distance(reader: Reader, node: Node, cursor: Cursor) -> Term | None:
    """`||P - Q||_TV`, with the cursor at its subscript."""
    sides = split(node.items, "-")
    if len(sides) != 2 or not cursor.at_sign(BELOW) or written(cursor.rest[1:2]).strip("{ }").lower() != "tv":
        return None
    cursor.position += 2
    return _total_variation(reader, sides)


def _density(reader: Reader, cursor: Cursor, head: Nodes, group: Node | None) -> Term | None:
    """`N(x; m, v)` and `N(x | m, v)`; and a declared density with no argument, which is taken at the outcome."""
    found = laws.family([*head, group]) if group else None
    if found is None or group is None:
        return None
    where, *parameters = split(cursor.take().items, ";", "\\mid")
    if len(parameters) != 1:
        raise Unread("a number is wanted in place of the distribution", head[0])
    member = laws.member(reader, found[0], parameters[0])
    assert isinstance(member, App)
    assert member.op.definition is not None
    assert member.op.definition.domain is not None
    return partial(laws.density_of(member, reader.number(where)), with_arguments(member.op.definition.domain, member))


def likelihood_ratio(reader: Reader, above: Nodes, below: Nodes, cursor: Cursor) -> Term | None:
    """dP/dQ, if the two sides of a fraction are differentials. Between functions it is an unknown derivative."""
    if not (is_differential(reader, above) and is_differential(reader, below)):
        return None
    sides = [list(side[1:]) for side in (above, below)]
    known = any(laws.named(reader, side) is not None for side in sides)
    looks_like_laws = all(side and side[0].text.removesuffix("_bb") in ("P", "Q") for side in sides)
    at_point = cursor.at_group("(") and lone_name(cursor.rest[0].items) is not None
    if above[0].text != "d" or not (known or looks_like_laws):
        whole = [*above, Node(Kind.SIGN, "/", above[0].at), *below, *([cursor.take()] if at_point else ())]
        return reader.unknown(whole)
    first, second = _pair(reader, sides)
    if not at_point:
        return dP_dQ(first, second)
    where = reader.number(cursor.take().items)
    if first.outcome.sort is REAL:
        return ops.LIKELIHOOD_RATIO(first.term, second.term, where)
    if isinstance(where, Call) and where.function == COORDINATE:
        return ops.LIKELIHOOD_RATIO(first.term, second.term, where.argument)
    return dP_dQ(first, second)


def _is_ratio_with_slash(reader: Reader, nodes: Nodes) -> bool:
    parts = split(nodes, "/")
    return len(parts) > 1 and is_differential(reader, parts[0]) and len(parts[1]) > 1 and parts[1][0].text == "d"


def _ratio_with_slash(reader: Reader, cursor: Cursor) -> Term | None:
    start, above = cursor.position, split(cursor.rest, "/")[0]
    cursor.position += len(above) + 2
    take_symbol(cursor)
    found = likelihood_ratio(reader, above, cursor.nodes[start + len(above) + 1 : cursor.position], cursor)
    if found is None:
        cursor.position = start
    return found
