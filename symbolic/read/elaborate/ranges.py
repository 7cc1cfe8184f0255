"""Which values a bound letter takes, and quantifiers over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbolic.read.elaborate.glossary import Named
from symbolic.read.elaborate.reader import COORDINATE, Reader, Unread, shown_name
from symbolic.read.parse.formulas import clauses
from symbolic.read.parse.symbols import bound_symbols, key_of, lone_name
from symbolic.read.parse.tree import Kind, Node
from symbolic.read.roles.solving import Role, Use, uses_of
from symbolic.read.roles.usage import INDEX_LETTERS
from symbolic.terms import ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.build import ceil, floor
from symbolic.terms.logic import TRUE, And, between, conjuncts, is_app
from symbolic.terms.names import parsed
from symbolic.terms.sorts import INT, OUTCOME, REAL, Sort
from symbolic.terms.tree import Num, Op, Term, Var, bind, subterms

_FLIPPED = {ops.LE: ops.GE, ops.LT: ops.GT, ops.GE: ops.LE, ops.GT: ops.LT}


@dataclass(frozen=True)
class Range:
    low: Term | None
    high: Term | None
    guard: Term


def conditions(header: Node) -> list[Node]:
    """What a subscript or a quantifier says of its letters."""
    parts = [clause for part in header.items(Kind.SPLIT) for clause in clauses(part)]
    named = {node.written for node in bound_symbols(header)}
    return [part for part in parts if part and not named.issuperset(item.written for item in part.inner.items())]


def bounds(index: Var, holds: Term) -> Range:
    """The least and greatest index that a condition allows, and what else it asks."""
    low = high = None
    guards = []
    for part in conjuncts(holds):
        op, other = _as_bound(index, part)
        if op in (ops.GE, ops.GT) and low is None:
            low = _whole(other, ceil) if op is ops.GE else _plus(_whole(other, floor), 1)
        elif op in (ops.LE, ops.LT) and high is None:
            high = _whole(other, floor) if op is ops.LE else _plus(_whole(other, ceil), -1)
        elif (values := _listed_values(index, part)) and low is None and high is None:
            low, high = Num(min(values)), Num(max(values))
            guards += [part] if len(values) <= max(values) - min(values) else []
        else:
            guards.append(part)
    return Range(low, high, And(*guards))


def _whole(term: Term, rounding: Op) -> Term:
    return term if term.sort is INT else rounding(term)


def _plus(term: Term, amount: int) -> Term:
    return Num(term.value + amount) if isinstance(term, Num) else term + 1 if amount > 0 else term - 1


def _as_bound(index: Var, part: Term) -> tuple[Op | None, Term]:
    if is_app(part, *_FLIPPED):
        left, right = part.args
        if left == index and index not in right.free:
            return part.op, right
        if right == index and index not in left.free:
            return _FLIPPED[part.op], left
    return None, part


def _listed_values(index: Var, part: Term) -> set[int]:
    """The integers of `i in {0, 1}`, if that is what the condition says."""
    if is_app(part, ops.OR):
        first, second = (_listed_values(index, each) for each in part.args)
        return first | second if first and second else set()
    value = part.args[1] if is_app(part, ops.EQ) and part.args[0] == index else None
    return {int(value.value)} if isinstance(value, Num) and value.sort is INT else set()


def natural_range(index: Var, term: Term) -> tuple[Term, Term] | None:
    """The indices that the named things in a term have, such as the arms or the rounds."""
    for part in subterms(term):
        if is_abbreviation(part) and index in part.args[-2].free and not part.args[-2].loose:
            found = bounds(index, part.args[-2])
            if found.low is not None and found.high is not None:
                return found.low, found.high
    return None


def sort_of(reader: Reader, key: str, trees: Sequence[Node]) -> Sort:
    """What a letter is bound as: an integer if it is used as one, or a point if a density is taken at it."""
    for node in (node for tree in trees for node in tree.walk() if reader.entries and node.parts):
        if (use := reader.look_up(node)) and isinstance(use.entry, Named):
            for argument, parameter in zip(use.entry.arguments(use.symbol), use.entry.parameters, strict=True):
                if lone_name(argument) == key and parameter.sort is not REAL:
                    return parameter.sort
    uses = uses_of(key, trees, reader.known)
    is_index = Use.INDEX in uses and parsed(key).stem in INDEX_LETTERS
    is_guessed = is_index and Use.END not in uses and not reader.known.pinned
    if is_guessed and Use.ARITHMETIC in uses - uses_of(key, trees[:1], reader.known):
        reader.guess(f"`{key}` is an integer")
    return INT if is_index or Use.END in uses or Role.INTEGER in reader.known.declared.get(key, ()) else REAL


def quantified(reader: Reader, quantifier: Op, header: Node, body: Node, read: Callable[[], Term]) -> Term:
    """For all, or for some, values of the letters that `header` introduces."""
    keys = [key_of(node) for node in bound_symbols(header)]
    if not keys:
        raise Unread(f"cannot tell which letters `{header.written[:40]}` introduces")
    variables = [reader.new_variable(key, sort_of(reader, key, [header, body])) for key in keys]
    values = [COORDINATE(variable) if variable.sort is OUTCOME else variable for variable in variables]
    with reader.binding(dict(zip(keys, values, strict=True))):
        pending = [part for node in conditions(header) for part in conjuncts(reader.proposition(node))]
        claim = read()
    connective = ops.IMPLIES if quantifier is ops.FORALL else ops.AND
    for position, variable in reversed(list(enumerate(variables))):
        own = [part for part in pending if variable in part.free or position == 0]
        pending = [part for part in pending if part not in own]
        for guard in reversed([part for part in _guards(variable, And(*own), claim) if part != TRUE]):
            claim = connective(guard, claim)
        claim = quantifier(bind(variable, claim, shown_name(variable)))
    return claim


def _guards(variable: Var, holds: Term, claim: Term) -> list[Term]:
    if variable.sort is not INT:
        return [holds]
    found, natural = bounds(variable, holds), natural_range(variable, And(holds, claim)) or (None, None)
    low = natural[0] if found.low is None else found.low
    high = natural[1] if found.high is None else found.high
    return [holds] if low is None or high is None else [between(low, variable, high), found.guard]
