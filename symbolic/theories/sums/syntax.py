"""Sums, products and extrema in documents: which letter they bind, and over what range."""

from dataclasses import dataclass, field, replace
from functools import reduce

from symbolic.read.context.directives import Language
from symbolic.read.elaborate.ellipses import filled_in
from symbolic.read.elaborate.glossary import Named
from symbolic.read.elaborate.ranges import Range, bounds, conditions, natural_range, sort_of
from symbolic.read.elaborate.reader import Reader, Syntax, Unread
from symbolic.read.elaborate.sets import is_explicit, is_infinite, spelled_out
from symbolic.read.elaborate.unknown import hole, plain_text, unknown, with_holes
from symbolic.read.parse.formulas import tree_of
from symbolic.read.parse.spellings import DOTS
from symbolic.read.parse.symbols import bound_symbols, free, head_of, key_of, symbol_of
from symbolic.read.parse.tree import BRACKETS, EMPTY, Kind, Node, letter, relation
from symbolic.read.roles.solving import is_counted
from symbolic.read.roles.usage import INDEX_LETTERS
from symbolic.terms import definitions, ops
from symbolic.terms.build import Ind, floor, maximum, minimum
from symbolic.terms.logic import TRUE, And, If, conjuncts, is_app
from symbolic.terms.names import parsed
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import Num, Op, Term, Var, bind, subterms

_TOTALS = {"\\sum": ops.SUM, "\\prod": ops.PRODUCT}
_EXTREMA = {
    "max": definitions.MAXIMUM,
    "sup": definitions.MAXIMUM,
    "min": definitions.MINIMUM,
    "inf": definitions.MINIMUM,
}
_EXTREMA |= {"argmax": ops.ARGMAX, "argmin": definitions.ARGMIN}
_COUNTERS = ("i", "j", "k", "l")


def _of_list(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.APPLY or not node.parts[0].is_a(Kind.WORD, "max", "min"):
        return None
    listed, is_maximum = node.parts[1].inner, node.parts[0].text == "max"
    if listed.kind is not Kind.LIST:
        return None
    items = [("+", None if item.is_sign(DOTS) else reader.number(item)) for item in listed.items()]
    terms = filled_in(items, definitions.MAXIMUM if is_maximum else definitions.MINIMUM)
    return reduce(maximum if is_maximum else minimum, (term for _, term in terms))


@dataclass
class _Index:
    """A bound letter. If its set is not known, the variable counts the members, and the letter is one of them."""

    key: str
    variable: Var
    value: Term
    size: Term | None = None
    said: list[Node] = field(default_factory=list)  # conditions on it
    above: Node = EMPTY


def _binder(reader: Reader, node: Node) -> Term | None:
    op = (_TOTALS.get(node.text) or _EXTREMA.get(node.text)) if node.kind is Kind.BINDER else None
    if op is None:
        return None
    if not node.parts[2]:
        raise Unread(f"nothing follows `{node.text}`")
    below = node.parts[0] or _implied_letter(reader, node)
    letters = bound_symbols(below)
    if not letters or (node.text not in _TOTALS and not _is_finite(reader, node, op, letters)):
        return None
    above, said = node.parts[1], conditions(below)
    if above and any(is_counted(part.parts[-1]) and part.signs == ("=",) for part in said):
        raise Unread(f"cannot tell which values `{below.written[:40]}` stands for")
    indices: list[_Index] = []
    outer = reader.bound
    try:
        for each in letters:
            indices.append(_index(reader, each, node, said))
            reader.bound = {**reader.bound, indices[-1].key: indices[-1].value}
        pending = [part for index in indices for each in index.said for part in conjuncts(reader.proposition(each))]
        pending += [part for each in said for part in conjuncts(reader.proposition(each))]
        term = reader.number(node.parts[2])
    finally:
        reader.bound = outer
    inner_high = None
    for position, index in reversed(list(enumerate(indices))):
        own = [part for part in pending if index.variable in part.free or position == 0]
        pending = [part for part in pending if part not in own]
        found = _range(reader, index, And(*own), term, inner_high)
        if found.guard != TRUE and node.text not in _TOTALS:
            return None
        if (whole := _bound(op, index, found, term)) is None:
            return None
        term, inner_high = whole, found.high
    return term


def _ends(binder: Node) -> str:
    return "..".join(end.written for end in (binder.parts[0].parts[-1], binder.parts[1]) if end)


def _implied_letter(reader: Reader, node: Node) -> Node:
    """A sum with no subscript runs over the one index that its terms have."""
    slots = (slot for part in node.parts[2].walk() if (symbol := symbol_of(part)) for slot in symbol.slots)
    names = (
        {name for slot in slots for name in free(slot.node)} & free(node.parts[2]) & INDEX_LETTERS - reader.bound.keys()
    )
    if len(names) != 1 or node.text not in _TOTALS:
        return EMPTY
    reader.guess(f"a sum with no index runs over `{min(names)}`")
    return letter(names.pop())


def _is_finite(reader: Reader, node: Node, op: Op, letters: list[Node]) -> bool:
    """Whether an extremum is over finitely many values, or likely is."""
    below, above, body = node.parts
    if len(letters) > 1 and op in (ops.ARGMAX, definitions.ARGMIN):
        return False
    for part in conditions(below):
        whole = spelled_out(reader, part.parts[-1]) if "\\in" in part.signs else EMPTY
        if is_counted(part.parts[-1]) if part.parts else False:
            return True
        if whole and is_explicit(reader, whole):
            return whole.items(Kind.OPERATION)[0].is_a(Kind.FENCE, "{}") or is_counted(whole.items(Kind.OPERATION)[0])
    is_indexed = all(sort_of(replace(reader, guesses={}), key_of(each), [below, body]) is INT for each in letters)
    is_arm = node.text in ("max", "min") and all(parsed(key_of(each)).stem == "a" for each in letters)
    is_counter = all(key_of(each) in (*_COUNTERS, "n", "m") for each in letters) and below.kind is Kind.RELATION
    return (
        bool(above)
        or (node.text not in ("sup", "inf") and (is_indexed or is_arm))
        or (is_counter and len(below.signs) > 1)
    )


def _index(reader: Reader, bound: Node, node: Node, said: list[Node]) -> _Index:
    """Takes from `said` what gives the letter its range."""
    key, above = key_of(bound), node.parts[1]
    variable = reader.new_variable(key, INT)
    index = _Index(key, variable, variable, above=above)
    own = [
        part
        for part in said
        if part.kind is Kind.RELATION and bound.written in (e.written for e in part.parts[0].inner.items())
    ]
    own = own or [
        part for part in said if part.kind is Kind.RELATION and bound.written in (e.written for e in part.operands)
    ]
    ranging = next((part for part in own if not {"\\ne", "\\notin"}.issuperset(part.signs)), None)
    has_end = ranging is not None and (
        bool(above) or len(ranging.signs) > 1 or ranging.signs[0] in ("\\in", "=", "\\le")
    )
    if not has_end and not above and (usual := _usual(reader, key)) is not None and not _is_named(reader, key, node):
        reader.guess(f"`{bound.written}` runs over `{_ends(usual)}`")
        first = relation(bound, usual.parts[0].signs[0], usual.parts[0].parts[-1])
        return (
            _from(reader, replace(index, above=usual.parts[1]), first, node)
            if ranging is None or first.signs == ("\\in",)
            else replace(index, above=usual.parts[1])
        )
    if ranging is None:
        return index if above or _is_named(reader, key, node) else _over_set(reader, index, EMPTY, node)
    if ranging.signs not in (("=",), ("\\in",)):
        return index
    if bound.written == ranging.parts[0].inner.items()[-1].written:
        said.remove(ranging)
    if ranging.parts[0].kind is Kind.FENCE:  # a pair in one set
        return _over_set(
            reader, index, Node(Kind.SCRIPTS, "", (Node(Kind.FENCE, "()", (ranging.parts[2],)), bound, EMPTY)), node
        )
    return _from(reader, index, relation(bound, ranging.signs[0], ranging.parts[2]), node)


def _from(reader: Reader, index: _Index, ranging: Node, node: Node) -> _Index:
    bound, _, right = ranging.parts
    if ranging.signs == ("=",) and not is_counted(right):
        if not index.above:
            raise Unread(f"the range `{ranging.written[:40]}` has no upper end")
        index.said.append(relation(bound, "\\ge", right))
    elif ranging.signs == ("=",) or is_explicit(reader, right):
        index.said.append(ranging)
    else:
        whole, *removed = right.operands if set(right.signs) == {"\\setminus"} else (right,)
        index.said += [relation(bound, "\\notin", part) for part in removed]
        if not _is_named(reader, index.key, node):
            return _over_set(reader, index, whole, node)
        if head_of(whole).text not in ("A_cal", "K_cal"):
            index.said.append(relation(bound, "\\in", whole))
    return index


def _usual(reader: Reader, key: str) -> Node | None:
    """A binder that states the range of the letter, or of one like it: in this chain, or else anywhere."""
    stem = parsed(key).stem
    like = [key, stem, *(_COUNTERS if stem in _COUNTERS else ())]
    found = [reader.roles.binders.get(each) for each in like] + [reader.known.usage.usual_binder(each) for each in like]
    fitting = (each for each in found if each is not None)
    return next((each for each in fitting if key not in free(each.parts[0].parts[-1]) | free(each.parts[1])), None)


def _is_named(reader: Reader, key: str, node: Node) -> bool:
    """Whether the letter is an index of something that a directive named, and so has a range of its own."""
    uses = (reader.look_up(part) for tree in node.parts for part in tree.walk() if reader.model.length and part.parts)
    return any(
        use and isinstance(use.entry, Named) and any(key in free(each) for each in use.entry.arguments(use.symbol))
        for use in uses
    )


def _over_set(reader: Reader, index: _Index, whole: Node, node: Node) -> _Index:
    stem = parsed(index.key).stem
    is_index = sort_of(replace(reader, guesses={}), index.key, [EMPTY, node.parts[2]]) is INT
    if not whole:
        reader.guess(f"`{index.key}` takes finitely many values")
        whole = letter("i" if stem in _COUNTERS else stem)
        if is_index or stem in _COUNTERS:
            return replace(index, size=_size(reader, whole))
    else:
        reader.guess(f"`{whole.written[:40]}` is finite")
    arguments: list[Term] = []
    form = (
        whole if whole.kind is Kind.LETTER and whole.text not in reader.bound else with_holes(reader, whole, arguments)
    )
    name, sort = plain_text(form.written), INT if is_index else REAL
    if arguments:
        value = unknown(
            reader, Node(Kind.SCRIPTS, "", (form, hole(len(arguments)), EMPTY)), [*arguments, index.variable], sort
        )
    else:
        reader.unknowns.add(members := Var(name, function(INT, sort)))
        value = members(index.variable)
    return replace(index, value=value, size=_size(reader, whole))


def _size(reader: Reader, whole: Node) -> Term:
    arguments: list[Term] = []
    form = (
        whole if whole.kind is Kind.LETTER and whole.text not in reader.bound else with_holes(reader, whole, arguments)
    )
    return unknown(reader, Node(Kind.FENCE, "||", (form,)), arguments, INT)


def _range(reader: Reader, index: _Index, holds: Term, term: Term, inner_high: Term | None) -> Range:
    """With the ends that its author left to be understood. No upper end means a series."""
    if index.size is not None and index.value != index.variable:
        return Range(Num(1), index.size, holds)
    found = bounds(index.variable, holds)
    low, high = found.low, found.high
    if index.above and not is_infinite(index.above):
        if high is not None:
            found = Range(low, None, And(found.guard, index.variable <= high))
        high = reader.number(index.above)
        if high.sort is not INT:
            reader.doubt(f"`{index.above.written[:30]}` is rounded down")
            high = floor(high)
    natural = natural_range(index.variable, And(found.guard, ops.EQ(term, term))) or (None, None)
    if low is None and natural[0] is None and index.size is None:
        reader.guess(f"`{index.key}` starts at 1")
    low = next((end for end in (low, natural[0]) if end is not None), Num(1))
    is_endless = is_infinite(index.above) or (
        isinstance(found.low, Num) and natural[1] is None and inner_high is None and not index.above
    )
    if high is None and is_endless and not index.above:
        reader.guess(f"`{index.key}` has no upper end")
    if high is None and not is_endless:
        shared = inner_high if inner_high is not None and index.variable not in inner_high.free else None
        high = next((end for end in (natural[1], index.size, shared) if end is not None), None)
        if high is None:
            reader.guess(f"`{index.key}` takes finitely many values")
            high = _size(reader, letter("i"))
    return Range(low, high, found.guard)


def _bound(op: Op, index: _Index, found: Range, term: Term) -> Term | None:
    assert found.low is not None
    if found.guard != TRUE:
        is_partial = any(is_app(p, ops.DIV, ops.LOG, ops.SQRT) and index.variable in p.free for p in subterms(term))
        term = (
            Ind(found.guard) * term
            if op is ops.SUM and not is_partial
            else If(found.guard, term, int(op is ops.PRODUCT))
        )
    name = index.key if index.value == index.variable and index.key.isalnum() else "i"
    if found.high is None:
        return definitions.SERIES(found.low, bind(index.variable, term, name)) if op is ops.SUM else None
    whole = op(found.low, found.high, bind(index.variable, term, name))
    is_picked = op in (ops.ARGMAX, definitions.ARGMIN) and index.value != index.variable
    return bind(index.variable, index.value)(whole) if is_picked else whole


def _cardinality(reader: Reader, node: Node) -> Term | None:
    if not node.is_a(Kind.FENCE, "||"):
        return None
    whole, symbol = spelled_out(reader, node.inner), symbol_of(node.inner)
    if (
        whole.items(Kind.OPERATION)[0].is_a(Kind.FENCE, *BRACKETS[1:])
        and whole is not node.inner
        and is_explicit(reader, whole)
    ) and (whole.is_a(Kind.FENCE, "{}") or is_counted(whole.items(Kind.OPERATION)[0])):
        return reader.number(tree_of(r"\sum_{i \in S} 1", S=node.inner))
    is_set = symbol and ("cal" in parsed(symbol.name).marks or symbol.name in reader.known.usage.sets)
    return (
        _size(reader, node.inner)
        if is_set and whole is node.inner and not reader.known.declared.get(head_of(whole).text)
        else None
    )


LANGUAGE = Language(Syntax(numbers=(_binder, _of_list, _cardinality)))
