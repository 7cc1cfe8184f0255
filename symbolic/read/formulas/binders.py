"""Sums, products, extrema and quantifiers: which letter they bind, over what range, and where they end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from symbolic.read.formulas.ellipses import filled_in
from symbolic.read.formulas.integrals import over_points
from symbolic.read.formulas.letters import INDEX_LETTERS
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.symbols import BELOW, Cursor, Symbol, lone_name, take_symbol, whole_symbol
from symbolic.read.tex.nodes import ORDERS, RELATIONS, Kind, Node, Nodes, Unread, has, sign, split, written
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.build import Ind, ceil, floor, maximum, minimum
from symbolic.terms.logic import TRUE, And, If, between, conjuncts, is_app
from symbolic.terms.names import parsed
from symbolic.terms.sorts import INT, OUTCOME, REAL, function
from symbolic.terms.tree import App, Call, Num, Op, Term, Var, bind, subterms

SIGNS = {"\\sum": ops.SUM, "\\prod": ops.PRODUCT}
WORDS: dict[str, Op | None] = {
    **dict.fromkeys(("max", "sup"), definitions.MAXIMUM),
    **dict.fromkeys(("min", "inf"), definitions.MINIMUM),
    "argmax": ops.ARGMAX,
    "argmin": definitions.ARGMIN,
    **dict.fromkeys(("lim", "liminf", "limsup")),
}
_SUCH_THAT = (":", "\\mid", ";")
_FLIPPED = {ops.LE: ops.GE, ops.LT: ops.GT, ops.GE: ops.LE, ops.GT: ops.LT}
_ARMS = ("A_cal", "K_cal")
_COUNT_LETTERS = ["d", "i", "j", "k", "l", "m", "n", "s", "t", "H", "I", "J", "K", "L", "M", "N", "S", "T"]


class _NoFiniteRange(Exception):
    """An extremum is over something other than a range of integers."""


@dataclass(frozen=True)
class Range:
    low: Term | None
    high: Term | None
    guard: Term


def binder(reader: Reader, cursor: Cursor) -> Term:
    start, head = cursor.position, cursor.take()
    below, above = cursor.scripts()
    op = SIGNS.get(head.text) or WORDS[head.text]
    listed = cursor.rest[0].items if cursor.at_group("(", "\\{", "[", "{") else ()
    if not below and head.text in ("max", "min") and has(listed, ",") and not has(listed, ":", "\\mid"):
        return _of_list(reader, cursor.take().items, head.text == "max")
    names = bound_names(reader, below) if below else []
    body = _body(reader, cursor, head, names)
    if not body:
        raise Unread("nothing follows", head)
    if op is not None and names:
        try:
            return _ranged(reader, op, names, below, above, body)
        except _NoFiniteRange:
            pass
    return reader.unknown(cursor.nodes[start : cursor.position])


def _of_list(reader: Reader, nodes: Nodes, is_maximum: bool) -> Term:
    items = [("+", None if written(part) == "\\dots" else reader.number(part)) for part in split(nodes, ",")]
    terms = filled_in(reader, items, definitions.MAXIMUM if is_maximum else definitions.MINIMUM)
    return reduce(maximum if is_maximum else minimum, (term for _, term in terms))


def bound_names(reader: Reader | None, below: Nodes) -> list[str]:
    """The letters that a subscript such as `1 <= i < j <= n` or `a: d_a > 0` binds."""
    head = split(below, *_SUCH_THAT)[0]
    sides = split(head, *RELATIONS)
    if len(sides) > 2 and not has(head, ",", "\\in"):
        inner = [lone_name(side) for side in sides[1:-1]]
        if all(inner) and written(sides[0])[:1].isdigit():
            return [name for name in inner if name]
    first = sides[0][0].items if len(sides[0]) == 1 and sides[0][0].is_group("(") else sides[0]
    if len(sides) > 2 and not has(head, ",", "\\in") and lone_name(sides[1]):
        first = sides[1]
    names = [lone_name(part) or _symbol_name(part) for part in split(first, ",")]
    if reader is not None and written(head) in ("i<j", "i\\ne j"):
        is_fixed = "j" in reader.bound or "j" in reader.scope.usage.named_in_prose or reader.scope.knows_number("j")
        names += [] if is_fixed else ["j"]
    return [name for name in names if name] if all(names) else []


def _symbol_name(nodes: Nodes) -> str | None:
    """An index such as `n_k` or `x^n` is bound as it is spelled."""
    return None if whole_symbol(nodes, power_is_index=True) is None else f"<{written(nodes)}>"


def _body(reader: Reader, cursor: Cursor, head: Node, names: list[str]) -> Nodes:
    """Take the next term, and each after it up to the last that uses an index."""
    rest = cursor.rest
    starts = [
        n for n, node in enumerate(rest) if n and node.is_sign("+", "-") and not rest[n - 1].is_sign("\\cdot", "/")
    ]
    ends = [*starts, len(rest)]
    end = ends[0]
    for begin, finish in zip(starts, ends[1:], strict=True):
        uses, rebinds = _uses(rest[begin:finish], set(names))
        if uses:
            end = finish
        if rebinds:
            break
    if end == ends[0]:
        end = _end_of_product(reader, rest[:end], head, set(names))
    cursor.position += end
    return rest[:end]


def _end_of_product(reader: Reader, nodes: Nodes, head: Node, names: set[str]) -> int:
    """A second operator on the same index ends the first. So may a factor that does not use the index."""
    for position, node in enumerate(nodes[1:], 1):
        is_argument = nodes[position - 1].kind is Kind.WORD
        if _is_binder(node) and not is_argument and _uses(nodes[position:], names) == (False, True):
            return position - 1 if nodes[position - 1].is_sign("\\cdot", "/") else position
    if head.text in ("\\sum", "lim") or not names:
        return len(nodes)
    for position, node in enumerate(nodes):
        if node.is_sign("\\cdot") and position and not _uses(nodes[position:], names)[0]:
            if reader.second_reading(f"where `{head.text} {written(nodes[:6])}` ends", settled=True):
                return position
            break
    return len(nodes)


def _is_binder(node: Node) -> bool:
    return node.is_sign(*SIGNS) or (node.kind is Kind.WORD and node.text in WORDS)


def _uses(nodes: Nodes, names: set[str]) -> tuple[bool, bool]:
    """Whether one of the letters is free in the nodes, and whether an operator among them binds it anew."""
    rebinds = False
    for position, node in enumerate(nodes):
        if _is_binder(node):
            cursor = Cursor(nodes[position + 1 :])
            again = names & set(bound_names(None, cursor.scripts()[0]))
            rebinds, names = rebinds or bool(again), names - again
        if node.kind is Kind.LETTER and _is_one_of(take_symbol(Cursor(nodes[position:])), names):
            return True, rebinds
        if node.items and _uses(node.items, names)[0]:
            return True, rebinds
    return False, rebinds


def _is_one_of(symbol: Symbol, names: set[str]) -> bool:
    """`i^*` and `a_t` are not the indices `i` and `a`."""
    symbol = symbol.with_numerals_in_name()
    spelled = (f"<{symbol.name}{mark}" for mark in "_^")
    return (symbol.name in names and not symbol.slots) or any(n.startswith(start) for start in spelled for n in names)


def _ranged(reader: Reader, op: Op, names: list[str], below: Nodes, above: Nodes, body: Nodes) -> Term:
    name = names[0]
    if name[0] == "<":
        return _with_plain_index(reader, op, names, below, above, body)
    is_sum = op in SIGNS.values()
    if len(names) > 1 and not is_sum and op not in (definitions.MAXIMUM, definitions.MINIMUM):
        raise _NoFiniteRange
    if reader.scope.base is not None and op is ops.SUM and not above and _takes_density(reader, name, body):
        reader.unsure.append("a sum over points is read as an integral against the densities' base")
        return over_points(reader, reader.scope.base, name, lambda: reader.number(body))
    index = reader.new_variable(name, INT)
    is_defined = _named_set(below) in reader.scope.sets
    named_set = "" if is_defined else _named_set(below)
    is_counter = bool(above) or parsed(name).stem in INDEX_LETTERS or has(below, "=") or _is_listed(below) or is_defined
    if not is_sum and not is_counter:
        raise _NoFiniteRange
    value: Term = index
    if not is_counter:
        elements = Var(named_set or name, function(INT, INT if name in _subscripts(body) else REAL))
        reader.scope.guessed.add(elements)
        value = elements(index)
    own, others = _conditions(below, names)
    with reader.binding(name, value):
        found = _range(reader, index, own, above)
        term = _ranged(reader, op, names[1:], others, above, body) if len(names) > 1 else reader.number(body)
    low, high, guard = _completed(
        reader, index, found, term, named_set, name, is_sum, infinite=_is_endless(below, above)
    )
    if isinstance(found.low, Num) and found.high is not None and not any(" " in v.name for v in found.high.free):
        reader.scope.summed.update(dict.fromkeys(_sequences(index, term), (found.low, found.high)))
    if guard != TRUE:
        if not is_sum:
            raise _NoFiniteRange
        is_total = op is ops.SUM and not any(
            is_app(p, ops.DIV, ops.LOG, ops.SQRT) and index in p.free for p in subterms(term)
        )
        term = Ind(guard) * term if is_total else If(guard, term, int(op is ops.PRODUCT))
    if high is None:
        if op is not ops.SUM:
            raise _NoFiniteRange
        return definitions.SERIES(low, bind(index, term, name))
    return op(low, high, bind(index, term, name))


def _with_plain_index(reader: Reader, op: Op, names: list[str], below: Nodes, above: Nodes, body: Nodes) -> Term:
    """Put one letter for an index that is spelled with several."""
    spelled = split(split(split(below, *_SUCH_THAT)[0], *RELATIONS)[0], ",")[0]
    if _symbol_name(spelled) != names[0]:
        raise _NoFiniteRange
    stand_in = Node(Kind.LETTER, f"{parsed(spelled[0].text).stem}_{len(reader.bound)}", spelled[0].at)

    def renamed(nodes: Nodes) -> list[Node]:
        result: list[Node] = []
        for node in nodes:
            result.append(node)
            if written(result[-len(spelled) :]) == written(spelled):
                result[-len(spelled) :] = [stand_in]
            elif node.items:
                result[-1] = node.holding(renamed(node.items))
        return result

    return _ranged(reader, op, [stand_in.text, *names[1:]], renamed(below), above, renamed(body))


def _conditions(below: Nodes, names: list[str]) -> tuple[Nodes, Nodes]:
    """The part of a subscript that is about its first index alone, and what it says to the others."""
    if len(names) == 1:
        return below, ()
    at = below[0]
    first, rest = Node(Kind.LETTER, names[0], at.at), [Node(Kind.LETTER, name, at.at) for name in names[1:]]
    listed = [node for name in rest for node in (name, sign(",", at))][:-1]
    head, *such_that = split(below, *_SUCH_THAT)
    tail = [node for part in such_that for node in (sign(":", at), *part)]
    cut = next((n for n, node in enumerate(head) if node.is_sign(*RELATIONS)), len(head))
    if has(head[:cut], ",") or head[0].is_group("("):
        shared = [] if head[0].is_group("(") and not has(head, "=") else head[cut:]
        if head[0].is_group("(") and head[cut:]:
            raise _NoFiniteRange
        return [first, *shared], [*listed, *shared, *tail]
    sides = split(head, *ORDERS)
    if len(sides) == 2:
        return [first], [*listed, sign(":", at), *head, *tail]
    second = next(n for n, node in enumerate(head) if node.is_sign(*ORDERS) and n > cut)
    return [*head[:second], sign("\\le", at), *sides[-1]], [*head[cut + 1 :], *tail]


def _is_listed(below: Nodes) -> bool:
    return any(node.is_group("[", "\\{") and (node.text != "[" or not has(node.items, ",")) for node in below)


def _is_endless(below: Nodes, above: Nodes) -> bool:
    return written(above).lstrip("+") == "\\infty" or (
        not above and has(below, "\\ge") and written(below)[-1].isdigit()
    )


def _named_set(below: Nodes) -> str:
    sides = split(split(below, *_SUCH_THAT)[0], "\\in")
    return written(sides[1]) if len(sides) == 2 and sides[1] and sides[1][0].kind is not Kind.GROUP else ""


def _subscripts(nodes: Nodes) -> set[str]:
    found: set[str] = set()
    for position, node in enumerate(nodes):
        found |= _subscripts(node.items)
        if position and nodes[position - 1].is_sign(BELOW):
            found |= {item.text for item in node.items}
    return found


def _takes_density(reader: Reader, name: str, nodes: Nodes) -> bool:
    densities = {density.name for density in reader.scope.densities if density.sort.parts[0] is OUTCOME}
    return any(
        (position and nodes[position - 1].text in densities and written(node.items) == name)
        or _takes_density(reader, name, node.items)
        for position, node in enumerate(nodes)
    )


def condition(reader: Reader, nodes: Nodes) -> Term:
    """What a subscript or a quantifier says of its letters, which are bound already."""
    parts = split(nodes, *_SUCH_THAT)
    was_declaring, reader.declaring = reader.declaring, True
    try:
        said = [part for number, part in enumerate(parts) if part and (number or has(part, *RELATIONS))]
        return And(*(reader.proposition(part) for part in said))
    finally:
        reader.declaring = was_declaring


def _range(reader: Reader, index: Var, below: Nodes, above: Nodes) -> Range:
    high = None
    if above and written(above).lstrip("+") != "\\infty":
        with reader.binding(index.name.split()[0], Var(index.name.split()[0], INT)):
            high = _whole(reader, reader.number(above), floor)
    head = split(below, *_SUCH_THAT)[0]
    first, *further = split(head, ",")
    if has(first, "=") and (above or not has(head, "\\dots")):
        low = _whole(reader, reader.number(split(first, "=")[-1]), ceil)
        guards = [condition(reader, part) for part in [*further, *split(below, *_SUCH_THAT)[1:]]]
        if not above:
            raise Unread(f"the range `{written(below)}` has no upper end")
        return Range(low, high, And(*guards))
    if _named_set(below) in _ARMS and _named_set(below) not in reader.scope.sets:
        below = below[len(head) :]
    found = bounds(index, condition(reader, below), partial(_bounding, reader))
    return Range(found.low, high if found.high is None else found.high, found.guard)


def _bounding(reader: Reader, term: Term, rounding: Op) -> Term:
    """In `k <= x` the bound need not be whole, and is taken to be only if its letters are those of counts."""
    is_count = all(v.sort is not REAL or parsed(v.name).stem in _COUNT_LETTERS for v in term.free)
    return _whole(reader, term, rounding) if is_count else rounding(term)


def _whole(reader: Reader, term: Term, rounding: Op) -> Term:
    whole = None if is_abbreviation(term) and term.sort is REAL else reader.integer(term)
    return rounding(term) if whole is None else whole


def bounds(index: Var, holds: Term, whole: Callable[[Term, Op], Term]) -> Range:
    """The least and greatest index that a condition allows, and what else it asks."""
    low = high = None
    guards = []
    for part in conjuncts(holds):
        op, other = _as_bound(index, part)
        if op in (ops.GE, ops.GT) and low is None:
            low = whole(other, ceil) if op is ops.GE else _plus(whole(other, floor), 1)
        elif op in (ops.LE, ops.LT) and high is None:
            high = whole(other, floor) if op is ops.LE else _plus(whole(other, ceil), -1)
        elif (values := _listed_values(index, part)) and low is None and high is None:
            low, high = Num(min(values)), Num(max(values))
            if len(values) <= max(values) - min(values):
                guards.append(part)
        else:
            guards.append(part)
    return Range(low, high, And(*guards))


def _listed_values(index: Var, part: Term) -> set[int]:
    """The integers of `i in {0, 1}`, if that is what the condition says."""
    if is_app(part, ops.OR):
        first, second = (_listed_values(index, each) for each in part.args)
        return first | second if first and second else set()
    value = part.args[1] if is_app(part, ops.EQ) and part.args[0] == index else None
    return {int(value.value)} if isinstance(value, Num) and value.sort is INT else set()


def _as_bound(index: Var, part: Term) -> tuple[Op | None, Term]:
    if is_app(part, *_FLIPPED):
        left, right = part.args
        if left == index and index not in right.free:
            return part.op, right
        if right == index and index not in left.free:
            return _FLIPPED[part.op], left
    return None, part


def _plus(term: Term, amount: int) -> Term:
    return Num(term.value + amount) if isinstance(term, Num) else term + 1 if amount > 0 else term - 1


def natural_range(reader: Reader, index: Var, term: Term, *, of_sequences: bool = True) -> tuple[Term, Term] | None:
    """The indices that the things in a term have: the arms, the rounds, or those that a hypothesis speaks of."""
    for part in subterms(term):
        if is_abbreviation(part) and index in part.args[-2].free and not part.args[-2].loose:
            found = bounds(index, part.args[-2], lambda bound, _: bound)
            if found.low is not None and found.high is not None and found.high.sort is INT:
                return found.low, found.high
    known = [name for name in _sequences(index, term) if of_sequences and name in reader.scope.extents]
    return reader.scope.extents[known[0]] if known else None


def _sequences(index: Var, term: Term) -> list[str]:
    """The names of the sequences that a term takes at an index."""
    members = (part for part in subterms(term) if isinstance(part, Call) and part.argument == index)
    return [member.function.name for member in members if isinstance(member.function, Var)]


def _completed(
    reader: Reader, index: Var, found: Range, term: Term, named_set: str, name: str, is_sum: bool, *, infinite: bool
) -> tuple[Term, Term | None, Term]:
    """A range with the ends that its author left to be understood."""
    low, high, guard = found.low, found.high, found.guard
    if low is None or high is None:
        natural = natural_range(reader, index, And(guard, ops.EQ(term, term)))
        seen = [reader.scope.summed[each] for each in _sequences(index, term) if each in reader.scope.summed]
        if natural is None and seen and not named_set:
            natural = seen[0]
            reader.unsure.append(f"the range of `{name}` is taken from another sum")
        if low is None:
            if natural is None and any(_is_about_size(index, part) for part in conjuncts(guard)):
                raise _NoFiniteRange
            if natural is None:
                reader.unsure.append(f"the range of `{name}` is not given")
            low = Num(1) if natural is None else natural[0]
        if high is None and natural is not None and not (infinite and found.low is not None and is_sum):
            high = natural[1]
        elif high is None and not infinite:
            if not is_sum and not _subscripted(index, term):
                raise _NoFiniteRange
            high = size_of(reader, named_set or name)
            if named_set:
                guard = And(*(part for part in conjuncts(guard) if not _is_membership(part, named_set)))
    for excluded in (ops.NE(index, low), ops.NOT(ops.EQ(index, low))) if not is_sum else ():
        if guard == excluded:
            low, guard = _plus(low, 1), TRUE
    return low, high, guard


def _is_about_size(index: Var, condition: Term) -> bool:
    """Whether a condition such as `|k| <= n` computes with the index, which then need not start at 1."""
    parts = (part for part in subterms(condition) if isinstance(part, App) and not is_abbreviation(part))
    return any(index in part.args and part.op is not ops.NE and part.op is not ops.ACTION for part in parts)


def _subscripted(index: Var, term: Term) -> bool:
    return any(
        isinstance(part, Call) and part.argument == index and part.function.sort.parts[0] is INT
        for part in subterms(term)
    )


def _is_membership(part: Term, named_set: str) -> bool:
    return any(variable.name == membership_name(named_set) for variable in part.free)


def membership_name(named_set: str) -> str:
    return "in·" + named_set.replace("\\", "").replace(" ", "")


def size_of(reader: Reader, name: str) -> Term:
    """How many values an index takes, where the document does not say. It may vary with the bound letters in it."""
    used = [value for bound, value in reader.bound.items() if bound != name and f"{bound}" in name.split("_")[1:]]
    size = Var(f"|{name}|", function(*(value.sort for value in used), INT))
    reader.scope.guessed.add(size)
    return size(*used)


def quantified(
    reader: Reader, quantifier: Op, header: Nodes, body: Callable[[], Term], *, counts: bool = False
) -> Term:
    """For all, or for some, values of the letters that `header` introduces."""
    names = bound_names(None, header)
    if not names or any(name[0] == "<" for name in names):
        raise Unread(f"cannot tell which letters `{written(header)}` introduces")
    variables: list[Var] = []

    def nested(position: int) -> Term:
        if position == len(names):
            return _closed(reader, quantifier, variables, condition(reader, header), body())

        def inner(variable: Var) -> Term:
            variables[position:] = [variable]
            return nested(position + 1)

        known = reader.scope.typed.get(Var(names[position]))
        return reader.with_variable(
            names[position], INT if counts or (known is not None and known.sort is INT) else REAL, inner
        )

    return nested(0)


def _closed(reader: Reader, quantifier: Op, variables: list[Var], guard: Term, body: Term) -> Term:
    connective = ops.IMPLIES if quantifier is ops.FORALL else ops.AND
    conditions = list(conjuncts(guard))
    for position, variable in reversed(list(enumerate(variables))):
        own = [part for part in conditions if variable in part.free or position == 0]
        conditions = [part for part in conditions if part not in own]
        guards = [And(*own)]
        if variable.sort is INT:
            found = bounds(variable, And(*own), lambda term, rounding: term if term.sort is INT else rounding(term))
            natural = natural_range(reader, variable, And(*own, body), of_sequences=not own) or (None, None)
            low = natural[0] if found.low is None else found.low
            high = natural[1] if found.high is None else found.high
            if low is None and high is not None and _subscripted(variable, body):
                low = Num(1)
            if low is not None and high is not None:
                guards = [between(low, variable, high), found.guard]
                _note_extents(reader, variable, body, low, high)
        for condition_ in reversed([part for part in guards if part != TRUE]):
            body = connective(condition_, body)
        body = quantifier(bind(variable, body, variable.name.split()[0]))
    return body


def _note_extents(reader: Reader, index: Var, body: Term, low: Term, high: Term) -> None:
    if reader.declaring and isinstance(low, Num) and not any(" " in variable.name for variable in high.free):
        for name in _sequences(index, body):
            reader.scope.extents.setdefault(name, (low, high))
