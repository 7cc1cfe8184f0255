"""Relations, membership, connectives and quantifiers; and events, which are propositions about the outcome."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, product
from string import ascii_lowercase

from symbolic.read.formulas import binders, extrema, laws, letters
from symbolic.read.formulas.reader import Reader, Retype
from symbolic.read.formulas.scope import Scope, applied, as_random, is_random
from symbolic.read.formulas.symbols import Cursor, lone_name, spoken_of, take_symbol, whole_symbol
from symbolic.read.tex.nodes import (
    GAP,
    ORDERS,
    RELATIONS,
    Kind,
    Node,
    Nodes,
    Unread,
    has,
    sign,
    split,
    without,
    written,
)
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.build import Measure
from symbolic.terms.logic import FALSE, TRUE, And, Eq, Iff, Ne, Not, Or, between, is_app
from symbolic.terms.sorts import INT, PROP, REAL, function
from symbolic.terms.tree import Lam, Term, Var
from symbolic.theories.divergences.constants import DIVERGENCE, finite, infinite

_ORDERS = {
    "=": ops.EQ,
    ":=": ops.EQ,
    "=:": ops.EQ,
    "\\ne": ops.NE,
    "<": ops.LT,
    ">": ops.GT,
    "\\le": ops.LE,
    "\\ge": ops.GE,
}
_WORDS = {"and": "\\wedge", "or": "\\vee", "not": "\\neg", "for all": "\\forall", "for every": "\\forall"}
_WORDS |= {"for each": "\\forall", "for": "\\forall", "for any": "\\forall", "for some": "\\exists"}
_WORDS |= {"such that": ":", "s.t.": ":"}
_QUANTIFIERS = {"\\forall": ops.FORALL, "\\exists": ops.EXISTS, "\\bigcap": ops.FORALL, "\\bigcup": ops.EXISTS}
_NUMBER_SETS = {"R_bb": None, "Z_bb": None, "N_bb": 0}


def proposition(reader: Reader, nodes: Nodes) -> Term:
    nodes = [_as_sign(node) for node in without(nodes, GAP)]
    if not nodes:
        raise Unread("a condition is missing")
    if nodes[-1].kind is Kind.TEXT and nodes[-1].text.strip("()") in ("a.s.", "almost surely"):
        return almost_surely(reader.scope, reader.proposition(nodes[:-1]))
    if nodes[0].is_sign("\\forall", "\\exists"):
        header, body = _header(nodes[1:])
        return binders.quantified(reader, _QUANTIFIERS[nodes[0].text], header, lambda: reader.proposition(body))
    last = max((n for n, node in enumerate(nodes) if node.is_sign("\\forall", "\\exists")), default=0)
    if last and not has(nodes[last:], ":") and not nodes[last - 1].is_sign("\\implies", "\\wedge", "\\vee", "\\neg"):
        before = _without_last_comma(nodes[:last])
        quantifier = _QUANTIFIERS[nodes[last].text]
        return binders.quantified(reader, quantifier, nodes[last + 1 :], lambda: reader.proposition(before))
    for arrow, op in (("\\iff", Iff), ("\\implies", ops.IMPLIES)):
        if has(nodes, arrow):
            first = split(nodes, arrow)[0]
            return op(reader.proposition(first), reader.proposition(nodes[len(first) + 1 :]))
    for connective, joined in (("\\vee", Or), ("\\wedge", And)):
        parts = split(nodes, connective)
        if len(parts) > 1 and (all(_is_whole(part) for part in parts) or not has(nodes, *RELATIONS)):
            return joined(*map(reader.proposition, parts))
    if len(clauses := _clauses(nodes)) > 1:
        return And(*map(reader.proposition, clauses))
    if nodes[0].is_sign("\\neg"):
        return Not(reader.proposition(nodes[1:]))
    return _chain(reader, nodes) if has(nodes, *RELATIONS) else _event(reader, nodes)


def almost_surely(scope: Scope, holds: Term) -> Term:
    return scope.ambient.almost_surely(holds) if scope.ambient.outcome in holds.free else holds


def _is_whole(nodes: Nodes) -> bool:
    return has(nodes, *RELATIONS, "\\neg") or (len(nodes) == 1 and any(has(n.items, *RELATIONS) for n in nodes))


def _as_sign(node: Node) -> Node:
    word = _WORDS.get(node.text.strip(", ").lower()) if node.kind is Kind.TEXT else None
    return node if word is None else sign(word, node)


def _header(nodes: Nodes) -> tuple[Nodes, Nodes]:
    """Part `i \\in [K]: body` at its colon or else at the comma after the range."""
    for position, node in enumerate(nodes[1:], 1):
        is_decimal_point = node.is_sign(".") and written(nodes[position + 1 : position + 2]).isdigit()
        if node.is_sign(":", ".", "\\forall", "\\exists") and not is_decimal_point:
            body = nodes[position + 1 :] if node.is_sign(":", ".") else nodes[position:]
            return _without_last_comma(nodes[:position]), body
    commas = [n for n, node in enumerate(nodes) if node.is_sign(",")]
    ranged = [n for n in commas if has(nodes[:n], *RELATIONS) and has(split(nodes[n + 1 :], ",")[0], *RELATIONS)]
    if not commas:
        raise Unread("a quantifier needs a colon before what it governs")
    cut = (ranged or commas[-1:])[0]
    return nodes[:cut], nodes[cut + 1 :]


def _clauses(nodes: Nodes) -> list[list[Node]]:
    """Cut at the commas that mean "and", and not at those of `x, y > 0` or `i = 1, ..., n`."""
    if not has(nodes, *RELATIONS):
        return split(nodes, ",")
    clauses: list[list[Node]] = [[]]
    parts = split(nodes, ",")
    for number, part in enumerate(parts):
        more_relations = any(has(later, *RELATIONS) for later in parts[number:])
        in_ellipsis = any(has(near, "\\dots") for near in parts[max(number - 1, 0) : number + 2]) and has(
            clauses[-1], "="
        )
        if has(clauses[-1], *RELATIONS) and more_relations and not (in_ellipsis and not has(part, *RELATIONS)):
            clauses.append(part)
        else:
            clauses[-1] += [sign(",", nodes[0]), *part] if clauses[-1] else part
    return clauses


def _chain(reader: Reader, nodes: Nodes) -> Term:
    sides = split(nodes, *RELATIONS)
    signs = [node for node in nodes if node.is_sign(*RELATIONS)]
    links = zip(pairwise(sides), signs, strict=True)
    return And(*(relation(reader, left, node, right) for (left, right), node in links))


def relation(reader: Reader, left: Nodes, node: Node, right: Nodes) -> Term:
    if node.text == "=" and has(right, ",") and has(right, "\\dots") and lone_name(left):
        return _member(reader, left, [Node(Kind.GROUP, "\\{", node.at, tuple(right), "\\}")])
    if has(right, "\\dots") and has(right, ","):
        raise Unread("cannot tell which relations `\\dots` stands for")
    if has(left, ",") or (has(right, ",") and node.text in ORDERS):
        return _each(reader, left, node, right)
    if node.text in ("\\in", "\\notin"):
        holds = _member(reader, left, right)
        return holds if node.text == "\\in" else Not(holds)
    if node.text == "\\sim":
        return _drawn(reader, left, right)
    if node.text == "\\perp":
        return reader.scope.ambient.independent(*reader.averaging(lambda: (reader.number(left), reader.number(right))))
    if node.text == "\\ll":
        return laws.any_law(reader, left) << laws.any_law(reader, right)
    if node.text in ("\\lesssim", "\\gtrsim"):
        small, large = (left, right) if node.text == "\\lesssim" else (right, left)
        return ops.LESSSIM(reader.number(small), reader.number(large))
    if node.text in ("\\subseteq", "\\supseteq"):
        inner, outer = (left, right) if node.text == "\\subseteq" else (right, left)
        return ops.IMPLIES(reader.proposition(inner), reader.proposition(outer))
    if node.text not in _ORDERS:
        raise Unread("there is no exact meaning to", node)
    op = _ORDERS[node.text]
    if written(right).lstrip("+-") == "\\infty" or written(left).lstrip("+-") == "\\infty":
        return _against_infinity(reader, left, node, right)
    if op in (ops.EQ, ops.NE):
        if any(laws.named(reader, side) is not None and written(side) != "P" for side in (left, right)):
            first = laws.named(reader, left) or laws.any_law(reader, left, laws.any_law(reader, right).outcome.sort)
            return op(first.term, laws.any_law(reader, right, first.outcome.sort).term)
        if any(is_set_of_outcomes(side) for side in (left, right)):
            return op(reader.proposition(left), reader.proposition(right))
    found = extrema.compared(reader, left, op, right)
    return op(reader.number(left), reader.number(right)) if found is None else found


def is_set_of_outcomes(nodes: Nodes) -> bool:
    """Whether the nodes are an event in braces, or a union or intersection of such."""
    in_braces = any(node.is_group("\\{") and has(node.items, *RELATIONS, "\\forall", "\\exists") for node in nodes)
    return in_braces and (nodes[0].is_group("\\{") or nodes[0].is_sign("\\bigcup", "\\bigcap"))


def _each(reader: Reader, left: Nodes, node: Node, right: Nodes) -> Term:
    """`a, b > 0` and `x_1, ..., x_n > 0`."""
    items = split(left, ",")
    if not has(left, "\\dots"):
        if has(right, ",") and node.text == "=":
            raise Unread("cannot read a list after", node)
        return And(*(relation(reader, a, node, b) for a, b in product(items, split(right, ","))))
    general, header = listed(items)
    return binders.quantified(reader, ops.FORALL, header, lambda: relation(reader, general, node, right))


def listed(items: list[list[Node]]) -> tuple[list[Node], list[Node]]:
    """`x_1, ..., x_n` as `x_i` and `i \\in \\{1, ..., n\\}`."""
    first, last = items[0], split(items[-1], "\\dots")[-1]
    scripts = [n for n, (a, b) in enumerate(zip(first, last, strict=False)) if written([a]) != written([b])]
    if len(first) != len(last) or len(scripts) != 1 or not first[scripts[0]].is_group("{"):
        raise Unread(f"cannot tell which terms `{written(first)}, ..., {written(last)}` stands for")
    place, near = scripts[0], first[0]
    index = Node(Kind.LETTER, next(n for n in "ijk" if n not in written(last[place:])), near.at)
    ends = (*first[place].items, sign(",", near), sign("\\dots", near), sign(",", near), *last[place].items)
    general = [*first[:place], first[place].holding([index]), *first[place + 1 :]]
    return general, [index, sign("\\in", near), Node(Kind.GROUP, "\\{", near.at, ends, "\\}")]


def _against_infinity(reader: Reader, left: Nodes, node: Node, right: Nodes) -> Term:
    term = reader.number(left if "\\infty" in written(right) else right)
    inner = erased(term)
    if node.text == "=" and is_app(inner, DIVERGENCE):
        return infinite(inner)
    if node.text not in ("<", "\\ne") or written(right).lstrip("+") != "\\infty":
        if node.text == "<" and written(left) == "-\\infty":
            return Eq(term, term)
        raise Unread("there is no arithmetic on `\\infty`")
    if is_app(term, DIVERGENCE) or is_app(inner, DIVERGENCE):
        return finite(term if is_app(term, DIVERGENCE) else inner)
    if is_app(term, definitions.VARIANCE):
        chance = Measure(term.args[0])
        value = term.args[1](chance.outcome)
        return And(chance.integrable(value), chance.integrable(value**2))
    if not is_app(term, ops.INTEGRAL):
        return Eq(term, term)
    measure, integrand = term.args
    assert isinstance(integrand, Lam)
    if is_app(integrand.body, definitions.ABS):
        integrand = Lam(integrand.domain, integrand.body.args[0], integrand.name)
    return ops.INTEGRABLE(measure, integrand)


def _drawn(reader: Reader, left: Nodes, right: Nodes) -> Term:
    ambient = reader.scope.ambient
    distribution = laws.any_law(reader, right, REAL)
    if distribution.outcome.sort is not REAL:
        letters.point(reader, left)
        if distribution.term != ambient.term:
            raise Unread(f"a variable is drawn from `{written(right)}`, but a bare E refers to {ambient.term}")
        return TRUE
    value = reader.averaging(lambda: reader.number(left))
    symbol = whole_symbol(left)
    if symbol is not None and reader.declaring and reader.scope.entry(symbol) is None:
        plain = letters.plain_variable(reader, symbol)[0]
        current = reader.scope.typed.get(plain, plain)
        reader.scope.declared.add(symbol.name)
        if not is_random(current):
            raise Retype(current, as_random(current, reader.scope.space))
        reader.scope.guessed.discard(current)
    return ambient.law_of(value).equals(distribution)


def _member(reader: Reader, left: Nodes, nodes: Nodes) -> Term:
    if has(nodes, "\\setminus"):
        whole, *removed = split(nodes, "\\setminus")
        return And(_member(reader, left, whole), *(_negated(_member(reader, left, part)) for part in removed))
    for connective, joined in (("\\cup", Or), ("\\cap", And)):
        if has(nodes, connective):
            return joined(*(_member(reader, left, part) for part in split(nodes, connective)))
    if not nodes:
        raise Unread("a set is missing")
    if written(nodes) in reader.scope.sets:
        with reader.deeper():
            return _member(reader, left, reader.scope.sets[written(nodes)])
    if len(left) == 1 and left[0].is_group("(") and has(left[0].items, ","):
        return reader.unknown([*left, sign("\\in", left[0]), *nodes], PROP)
    element, head = reader.number(left), nodes[0]
    items = split(head.items, ",")
    if head.text in _NUMBER_SETS and (found := _in_number_set(reader, element, nodes)) is not None:
        return found
    if len(nodes) == 1 and head.is_group("(", "[") and len(items) == 2:
        limits = []
        if written(items[0]) != "-\\infty":
            limits.append((ops.LE if head.text == "[" else ops.LT)(reader.number(items[0]), element))
        if written(items[1]).lstrip("+") != "\\infty":
            limits.append((ops.LE if head.close == "]" else ops.LT)(element, reader.number(items[1])))
        return And(*limits)
    if len(nodes) == 1 and head.is_group("[") and len(items) == 1:
        return _counted(reader, element, [[Node(Kind.DIGIT, "1", head.at)], items[0]])
    if len(nodes) == 1 and head.is_group("\\{") and not has(head.items, ":", "\\mid"):
        if has(head.items, "\\dots"):
            listed = [part for item in items for part in split(item, "\\dots") if part]
            is_endless = written(head.items).endswith("\\dots")
            return _counted(reader, element, [*listed, []] if is_endless else listed)
        return Or(*(Eq(element, reader.number(item)) for item in items))
    if len(nodes) == 1 and head.is_group("\\{") and (name := lone_name(split(head.items, ":", "\\mid", "\\in")[0])):
        with reader.binding(name, element):
            parts = [part for part in split(head.items, ":", "\\mid") if has(part, *RELATIONS)]
            return And(*map(reader.proposition, parts))
    if head.kind is Kind.GROUP:
        raise Unread(f"cannot read the set `{written(nodes)[:60]}`")
    used = [value for name, value in reader.bound.items() if name in spoken_of(nodes)]
    belongs = Var(binders.membership_name(written(nodes)), function(REAL, *(value.sort for value in used), PROP))
    reader.scope.guessed.add(belongs)
    return belongs(element, *used)


def _negated(holds: Term) -> Term:
    return Ne(*holds.args) if is_app(holds, ops.EQ) else Not(holds)


def _is_integer(reader: Reader, element: Term) -> list[Term]:
    is_whole = (reader.integer(element) is not None) if reader.declaring else element.sort is INT
    return [] if is_whole else [definitions.IS_INTEGER(element)]


def _in_number_set(reader: Reader, element: Term, nodes: Nodes) -> Term | None:
    name, marks = nodes[0].text, "".join(written(script) for script in Cursor(nodes[1:]).scripts()).replace(" ", "")
    whole = [] if name == "R_bb" else _is_integer(reader, element)
    if marks in (">0", "++", "+*", "\\ge1") or (
        marks in ("+", "*") and name != "R_bb" and (name, marks) != ("Z_bb", "*")
    ):
        return And(*whole, element >= 1 if name != "R_bb" or marks == "\\ge1" else element > 0)
    if marks in ("\\ge0", "+", "0") or (name == "N_bb" and not marks):
        return And(*whole, element >= 0)
    return None if marks else And(*whole)


def _counted(reader: Reader, element: Term, shown: list[list[Node]]) -> Term:
    """Membership of `{1, 2, ..., n}`. An empty last item is no end."""
    terms = [reader.number(item) for item in shown if item]
    steps = [written(item) for item in shown[:2]]
    if len(shown) > 2 and all(map(str.isdigit, steps)) and int(steps[1]) - int(steps[0]) != 1:
        raise Unread("cannot read a list that does not count in ones")
    if not terms or any(reader.integer(term) is None for term in terms):
        raise Unread("the ends of a list of integers must be integers")
    return And(
        *_is_integer(reader, element), between(terms[0], element, terms[-1]) if shown[-1] else terms[0] <= element
    )


def _event(reader: Reader, nodes: Nodes) -> Term:
    if not nodes[0].is_sign("\\bigcup", "\\bigcap") and not (
        len(nodes) > 1 and nodes[1].is_sign("_") and nodes[0].kind is Kind.SIGN
    ):
        for connective, joined in (("\\cup", Or), ("\\cap", And)):
            if has(nodes, connective):
                return joined(*map(reader.proposition, split(nodes, connective)))
        if len(parts := split(nodes, "\\setminus")) == 2:
            return And(reader.proposition(parts[0]), Not(reader.proposition(parts[1])))
    cursor = Cursor(nodes)
    head = nodes[0]
    if head.is_sign("\\bigcup", "\\bigcap", "\\cup", "\\cap"):
        cursor.take()
        below, above = cursor.scripts()
        if above:
            start, low = split(below, "=")[0], split(below, "=")[-1]
            endless = written(above).lstrip("+") == "\\infty"
            below = (
                [*low, sign("\\le", head), *start, sign("\\le", head), *above]
                if not endless
                else [*start, sign("\\ge", head), *low]
            )
        quantifier = ops.EXISTS if "cup" in head.text else ops.FORALL
        return binders.quantified(reader, quantifier, below, lambda: reader.proposition(cursor.rest), counts=True)
    if head.is_group("(", "[", "\\{", "{", "\\bar("):
        inner = reader.proposition(_without_outcome(head.items))
        inner = Not(inner) if head.text == "\\bar(" else inner
        if len(nodes) == 1 or written(nodes[1:]) in ("^c", "^C", "^\\complement"):
            return inner if len(nodes) == 1 else Not(inner)
    if head.is_sign("\\emptyset") or (written(nodes) == "Omega"):
        return FALSE if head.kind is Kind.SIGN else TRUE
    if head.kind is not Kind.LETTER:
        raise Unread("an event or a relation is wanted in place of", head)
    return _named_event(reader, cursor)


def _without_outcome(nodes: Nodes) -> Nodes:
    """`{omega : X(omega) > 0}` says `X > 0`."""
    return nodes[2:] if len(nodes) > 2 and nodes[0].text == "omega" and nodes[1].is_sign(":", "\\mid") else nodes


def _named_event(reader: Reader, cursor: Cursor) -> Term:
    symbol = take_symbol(cursor)
    group = cursor.peek() if cursor.at_group("(") else None
    negated = False
    if "_bar" in symbol.name and reader.scope.entry(symbol) is None:
        symbol, negated = replace(symbol, name=symbol.name.replace("_bar", "")), True
    found = letters.declared(reader, symbol, group)
    if found is not None:
        term, power, takes_group = found
        cursor.position += takes_group
    else:
        beside = [reader.number(part) for part in split(cursor.take().items, ",")] if group else []
        plain, arguments = letters.plain_variable(reader, symbol, beside)
        current, power = reader.scope.typed.get(plain, plain), symbol.power
        is_number = (
            reader.scope.knows_number(plain.name) or symbol.name in reader.bound or symbol.stem in ascii_lowercase
        )
        if current == plain and not is_number:
            raise Retype(plain, as_random(plain, reader.scope.space, PROP))
        term = applied(current, arguments)
    power = power or cursor.scripts()[1]
    if cursor.rest or term.sort is not PROP or (power and not letters.is_complement(reader, term, power)):
        raise Unread(f"`{written(cursor.nodes)}` is no event")
    return Not(term) if negated != bool(power) else term


def _without_last_comma(nodes: Nodes) -> Nodes:
    return nodes[:-1] if nodes[-1].is_sign(",") else nodes
