"""Relations, connectives and quantifiers; and events, which are propositions about the outcome."""

from dataclasses import replace
from itertools import product

from symbolic.read.elaborate.glossary import Defined
from symbolic.read.elaborate.letters import symbol_and_power
from symbolic.read.elaborate.ranges import quantified
from symbolic.read.elaborate.reader import Reader, Rule, Unread
from symbolic.read.elaborate.sets import is_infinite, member
from symbolic.read.elaborate.unknown import opaque, structured
from symbolic.read.parse.formulas import clauses, tree_of
from symbolic.read.parse.spellings import DOTS, INFINITY
from symbolic.read.parse.symbols import bound_symbols, free, head_of, lone_name, symbol_of
from symbolic.read.parse.tree import BRACKETS, Kind, Node, infix, letter, relation
from symbolic.read.roles.solving import Role, is_counted, is_event
from symbolic.read.roles.usage import INDEX_LETTERS, shape
from symbolic.terms import ops
from symbolic.terms.logic import FALSE, TRUE, And, Eq, Iff, Not, Or
from symbolic.terms.sorts import PROP
from symbolic.terms.tree import Op, Term

ORDERS = {"=": ops.EQ, ":=": ops.EQ, "=:": ops.EQ, "\\equiv": ops.EQ, "\\ne": ops.NE}
ORDERS |= {"<": ops.LT, ">": ops.GT, "\\le": ops.LE, "\\ge": ops.GE}
_QUANTIFIERS = {"\\forall": ops.FORALL, "\\exists": ops.EXISTS, "\\bigcap": ops.FORALL, "\\bigcup": ops.EXISTS}
_MIRRORED = {ops.LE: ops.GE, ops.GE: ops.LE, ops.EQ: ops.EQ}
_COMPLEMENTS = ("c", "C", "\\complement")


def _taken_apart(reader: Reader, node: Node) -> Term | None:
    """Lists, chains and connectives, down to one relation between two things."""
    if node.kind is Kind.LIST:
        return And(*map(reader.proposition, clauses(node)))
    if node.kind is Kind.RELATION and len(node.signs) > 1:
        return And(
            *(reader.proposition(replace(node, parts=node.parts[n : n + 3])) for n in range(0, len(node.parts) - 1, 2))
        )
    if node.kind is Kind.RELATION and Kind.LIST in (node.parts[0].kind, node.parts[2].kind):
        return _each(reader, *node.parts)
    if node.kind not in (Kind.LOGIC, Kind.OPERATION):
        return None
    holds = reader.proposition(node.parts[-1])
    if len(set(node.signs)) > 1:
        raise Unread(f"it is unclear how `{node.written[:40]}` is bracketed")
    for part in reversed(node.operands[:-1]):
        first = reader.proposition(part)
        match node.signs[0]:
            case "\\wedge" | "\\cap":
                holds = And(first, holds)
            case "\\vee" | "\\cup":
                holds = Or(first, holds)
            case "\\setminus" if len(node.signs) == 1:
                holds = And(first, Not(holds))
            case "\\implies" | "\\impliedby" | "\\iff" if len(node.signs) == 1:
                holds = {"\\implies": ops.IMPLIES(first, holds), "\\iff": Iff(first, holds)}.get(
                    node.signs[0], ops.IMPLIES(holds, first)
                )
            case other:
                raise Unread(f"cannot read `{other}` between events")
    return holds


def _each(reader: Reader, left: Node, sign: Node, right: Node) -> Term:
    """`a, b > 0`, `x_1, ..., x_n > 0` and `i = 1, ..., n`."""
    if is_counted(right) and right.kind is Kind.LIST and sign.text == "=":
        return And(*(member(reader, reader.number(item), right) for item in left.items()))
    if any(item.is_sign(DOTS) for item in left.items()):
        general, header = enumerated(left)
        return reader.proposition(Node(Kind.BINDER, "\\forall", (header, header, relation(general, sign.text, right))))
    if right.kind is Kind.LIST and (sign.text not in ("<", ">", "\\le", "\\ge") or is_counted(right)):
        raise Unread(f"cannot read a list after `{sign.text}`")
    return And(*(reader.proposition(relation(a, sign.text, b)) for a, b in product(left.items(), right.items())))


def enumerated(listed: Node) -> tuple[Node, Node]:
    r"""`x_1, ..., x_n` as `x_i` and `i \in \{1, ..., n\}`."""
    first, last = listed.parts[0], listed.parts[-1]
    if first.kind is last.kind is Kind.SCRIPTS and first.parts[0].written == last.parts[0].written:
        places = [place for place in (1, 2) if first.parts[place].written != last.parts[place].written]
        if len(places) == 1 and first.parts[places[0]].kind is Kind.NUMERAL:
            index, parts = letter(next(name for name in "ijkl" if name not in free(last))), list(first.parts)
            parts[places[0]] = index
            ends = {"i": index, "a": first.parts[places[0]], "b": last.parts[places[0]]}
            return replace(first, parts=tuple(parts)), tree_of(r"i \in \{a, \dots, b\}", **ends)
    raise Unread(f"cannot tell which terms `{listed.written[:40]}` stands for")


def _quantifier(reader: Reader, node: Node) -> Term | None:
    if not node.is_a(Kind.BINDER, *_QUANTIFIERS):
        return None
    header, above, body = node.parts
    if node.text.startswith("\\big") and above and header.signs == ("=",):
        last = letter("n") if is_infinite(above) else above
        header = tree_of(
            r"i \in \{a, \dots" + (r"\}" if is_infinite(above) else r", b\}"),
            i=header.parts[0],
            a=header.parts[2],
            b=last,
        )
    return quantified(reader, _QUANTIFIERS[node.text], header, body, lambda: reader.proposition(body))


def _relation(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.RELATION:
        return None
    left, sign, right = node.parts
    if not left or not right:
        raise Unread(f"a side of `{sign.text}` is missing")
    if sign.text in ("\\in", "\\notin"):
        holds = member(reader, reader.number(left), right)
        return holds if sign.text == "\\in" else Not(holds)
    if sign.text in ("\\lesssim", "\\gtrsim"):
        return ops.LESSSIM(*map(reader.number, (left, right) if sign.text == "\\lesssim" else (right, left)))
    if sign.text in ("\\subseteq", "\\supseteq") and any(is_an_event(reader, side) for side in (left, right)):
        return ops.IMPLIES(*map(reader.proposition, (left, right) if sign.text == "\\subseteq" else (right, left)))
    if sign.text not in ORDERS:
        if reader.means:
            return structured(reader, node, PROP)
        raise Unread(f"there is no exact meaning to `{sign.text}`")
    op = ORDERS[sign.text]
    if sign.text == "\\equiv":
        reader.guess("`\\equiv` is an equation")
    if is_infinite(right) or is_infinite(left) or left.written == f"- {INFINITY}" or right.written == f"- {INFINITY}":
        return _against_infinity(reader, left, op, right)
    if op in (ops.EQ, ops.NE) and any(is_an_event(reader, side) for side in (left, right)):
        return op(reader.proposition(left), reader.proposition(right))
    if op is ops.EQ and any("." in part.text[:-2] for part in node.walk() if part.kind is Kind.NUMERAL):
        reader.doubt("the decimal may be rounded")
    found = _with_extremum(reader, left, op, right)
    return op(reader.number(left), reader.number(right)) if found is None else found


def is_an_event(reader: Reader, node: Node) -> bool:
    """Whether its form, a definition or a declaration shows that something is an event."""
    if node.kind is Kind.OPERATION or (
        node.kind is Kind.SCRIPTS and node.parts[2].written in _COMPLEMENTS and not symbol_of(node)
    ):
        return is_an_event(reader, node.parts[0])
    if node.is_a(Kind.BINDER, "\\bigcup", "\\bigcap"):
        return is_an_event(reader, node.parts[2])
    if node.is_a(Kind.FENCE, "{}", "()"):
        inner = _without_outcome(node.inner)
        return inner.kind is not Kind.SPLIT and (
            is_an_event(reader, inner) or (inner.kind is not Kind.OPERATION and is_event(inner))
        )
    if (use := reader.look_up(node)) and isinstance(use.entry, Defined):
        return is_an_event(reader, use.entry.value.tree)
    symbol = symbol_of(node)
    return symbol is not None and Role.EVENT in reader.known.declared.get(shape(reader.known.usage.folded(symbol)), ())


def _against_infinity(reader: Reader, left: Node, op: Op, right: Node) -> Term:
    if op is ops.LT and left.written == f"- {INFINITY}":
        return Eq(term := reader.number(right), term)
    if op not in (ops.EQ, ops.LT, ops.NE) or not is_infinite(right):
        raise Unread("there is no arithmetic on `\\infty`")
    term = reader.number(left)
    finite = next((found for rule in reader.syntax.finiteness if (found := rule(term)) is not None), None)
    if op is ops.EQ:
        if finite is None:
            raise Unread("there is no arithmetic on `\\infty`")
        return Not(finite)
    if finite is None and (reader.unknowns or not symbol_of(left)):
        reader.guess(f"`{left.written[:40]}` has a value")
    return Eq(term, term) if finite is None else finite


def _with_extremum(reader: Reader, left: Node, op: Op, right: Node) -> Term | None:
    """A lower bound of a minimum over real numbers bounds every value. An upper bound holds if some value meets it."""
    if op not in _MIRRORED or _is_real_extremum(reader, left) == _is_real_extremum(reader, right):
        return None
    if _is_real_extremum(reader, right):
        left, op, right = right, _MIRRORED[op], left
    (header, _, body), other = left.parts, reader.number(right)
    bounding = ops.GE if left.text in ("min", "inf") else ops.LE

    def said(quantifier: Op, comparison: Op) -> Term:
        return quantified(reader, quantifier, header, body, lambda: comparison(reader.number(body), other))

    if header.kind is not Kind.RELATION:
        reader.guess(f"`{header.written}` ranges over the real numbers")
    if op is bounding:
        return said(ops.FORALL, bounding)
    if left.text in ("inf", "sup"):
        reader.doubt(f"`{left.text}` need not be attained")
    attained = said(ops.EXISTS, _MIRRORED[bounding])
    return And(said(ops.FORALL, bounding), attained) if op is ops.EQ else attained


def _is_real_extremum(reader: Reader, node: Node) -> bool:
    """Whether it is a least or greatest value of a formula, over an interval."""
    if not node.is_a(Kind.BINDER, "min", "inf", "max", "sup") or node.parts[1]:
        return False
    header, _, body = node.parts
    names = [lone_name(each) for each in bound_symbols(header)]
    if (
        len(names) != 1
        or names[0] is None
        or any(part.kind is Kind.APPLY and head_of(part).kind is Kind.LETTER for part in body.walk())
    ):
        return False
    if any((symbol := symbol_of(part)) and symbol.slots and names[0] in free(part) for part in body.walk()):
        return False
    last = header.items(Kind.RELATION)[-1]
    if "\\in" in header.signs:
        return last.written == "\\mathbb{R}" or (last.inner.kind is Kind.LIST and last.text != "{}")
    is_counter = names[0] in INDEX_LETTERS - {"s", "t", "u", "r", "a", "b"}
    return not is_counter and "=" not in header.signs and not reader.known.usage.is_array(names[0])


def _without_outcome(node: Node) -> Node:
    """`{omega : X(omega) > 0}` says `X > 0`."""
    is_built = node.kind is Kind.SPLIT and lone_name(node.parts[0].items(Kind.RELATION)[0]) == "omega"
    return infix(Kind.SPLIT, ":", node.operands[1:]) if is_built else node


def _event(reader: Reader, node: Node) -> Term | None:
    if node.is_a(Kind.FENCE, *BRACKETS, ""):
        inner = _without_outcome(node.inner)
        if inner.kind is not Kind.SPLIT and (node.text != "{}" or is_event(inner)):
            return reader.proposition(inner)
    if node.is_a(Kind.COMMAND, "\\bar") or (node.kind is Kind.APPLY and node.parts[0].is_sign("\\neg")):
        return Not(reader.proposition(node.parts[-1]))
    if (
        node.kind is Kind.SCRIPTS
        and not symbol_of(node)
        and not node.parts[1]
        and node.parts[2].written in _COMPLEMENTS
    ):
        return Not(reader.proposition(node.parts[0]))
    if node.is_sign("\\emptyset") or node.is_a(Kind.LETTER, "Omega"):
        return FALSE if node.kind is Kind.SIGN else TRUE
    if (
        node.kind is Kind.LETTER
        and "_bar" in node.text
        and is_an_event(reader, whole := letter(node.text.replace("_bar", "")))
    ):
        return Not(reader.proposition(whole))
    if head_of(node).kind is Kind.LETTER and (
        reader.means or is_an_event(reader, node) or head_of(node).text[0].isupper()
    ):
        term, power = symbol_and_power(reader, node, PROP) or (None, node)
        if term is not None and term.sort is PROP and (not power or power.written in _COMPLEMENTS):
            return Not(term) if power else term
    return opaque(reader, node, PROP) if reader.means or any(part.kind is Kind.TEXT for part in node.walk()) else None


FIRST: tuple[Rule, ...] = (_taken_apart,)
"""These come before the rules of the theories, which so see one relation at a time."""
PROPOSITIONS: tuple[Rule, ...] = (_quantifier, _relation, _event)
