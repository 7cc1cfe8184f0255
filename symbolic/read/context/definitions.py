"""`let`: a name for a term, or a value for a symbol that is in use."""

from __future__ import annotations

from dataclasses import dataclass, replace

from symbolic.read.context.hypotheses import LOCAL, add, for_all, read_hypothesis
from symbolic.read.context.ranges import subject
from symbolic.read.formulas import laws, letters
from symbolic.read.formulas.chance import is_event
from symbolic.read.formulas.propositions import is_set_of_outcomes
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.readings import only_reading, readings
from symbolic.read.formulas.scope import Entry, Fact, Scope, is_random
from symbolic.read.formulas.symbols import BELOW, BESIDE, Cursor, Slot, Symbol, lone_name, take_symbol, whole_symbol
from symbolic.read.tex import nodes as tex
from symbolic.read.tex.nodes import RELATIONS, Kind, Node, Nodes, Unread, has, sign, split, written
from symbolic.terms import definitions, ops, tree
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.logic import TRUE, And, Eq, ForAll, If, between, is_app
from symbolic.terms.names import parsed
from symbolic.terms.sorts import INT, REAL, is_law
from symbolic.terms.tree import Num, Term, Var, fresh, substitute

_RESERVED = ("E_bb", "P_bb", "Pr", "Ind", "log", "ln", "exp", "max", "min")
_BUILT_IN = ("Var", "Cov", "KL", "kl", "D_KL", "d_KL", "TV", "E", "P", "Q")
"""With brackets after them these have a meaning already, unless a directive gives them another."""
_WHOLE_OBJECTS = ("X", "Y", "Z", "P", "Q", "nu", "pi")


@dataclass(frozen=True)
class Check:
    """A value was picked for a symbol. `claim` says that it has a value, and meets the `ranges` stated before."""

    name: str
    claim: Term
    ranges: tuple[Fact, ...]


def defined_symbol(scope: Scope, left: Nodes, *, exact: bool = False) -> Symbol | None:
    """The symbol, if the left side of an equation is one that could be defined by it."""
    symbol = whole_symbol(left, power_is_index=True)
    if symbol is None or left[0].text in _RESERVED or (symbol.name in ("e", "pi") and not symbol.slots and not exact):
        return None
    arguments = left[-1].items if left[-1].is_group("(") else ()
    is_built_in = bool(arguments) and (symbol.name in _BUILT_IN or has(arguments, "\\|"))
    if has(arguments, "\\mid", *RELATIONS) or (is_built_in and not exact):
        return None
    if (
        whole_symbol(left) is None
        and not left[-1].is_group("(")
        and scope.entry(symbol) is None
        and not exact
        and BELOW not in symbol.positions
    ):
        return None
    if BESIDE in symbol.positions and scope.knows_number(symbol.name) and symbol.positions == (BESIDE,):
        return None
    plain = all(slot.text.isdigit() or lone_name(slot.nodes) for slot in symbol.with_letters_apart().slots)
    if not plain:
        return None
    symbol = symbol.with_letters_apart()
    return symbol if symbol.name in scope.usage.sequences or scope.entry(symbol) else symbol.with_numerals_in_name()


def is_in_use(scope: Scope, symbol: Symbol) -> bool:
    """Whether hypotheses, definitions or steps speak of the symbol as a variable."""
    entry = scope.entry(symbol)
    if entry is not None:
        return entry.is_primitive or (any(slot.text.isdigit() for slot in symbol.slots) and bool(entry.parameters))
    terms = [fact.term for fact in scope.facts if fact.firm]
    terms += [entry.value for entries in scope.entries.values() for entry in entries if not entry.stale]
    variables = {v for term in terms for v in term.free} | scope.used
    is_member = any(slot.text.isdigit() and slot.position == BELOW for slot in symbol.slots)
    return is_member or any(v.name == symbol.name and _takes(v) == len(symbol.slots) for v in variables)


def _takes(variable: Var) -> int:
    sort, count = variable.sort, -is_random(variable)
    while sort.name == "function":
        sort, count = sort.parts[1], count + 1
    return count


def mentions(nodes: Nodes, symbol: Symbol) -> bool:
    """Whether the symbol's own name is used in the nodes, with or without subscripts as it has them."""
    for position, node in enumerate(nodes):
        if node.kind in (Kind.LETTER, Kind.WORD):
            other = take_symbol(Cursor(nodes[position:]))
            same_shape = (BELOW in other.positions) == (BELOW in symbol.positions)
            if (
                other.name == symbol.name and same_shape
            ) or other.with_numerals_in_name().name == symbol.name != other.name:
                return True
        if mentions(node.items, symbol):
            return True
    return False


def let(scope: Scope, left: Nodes, right: Nodes, kind: Fact) -> Check | None:
    """Define the left side, or pick its value. Raises `Unread`."""
    if not left or not right:
        raise Unread("a definition needs a symbol, `=` and a value")
    symbol = defined_symbol(scope, left, exact=kind.exact)
    if symbol is not None and not symbol.slots and _is_set(right):
        scope.sets[written(left)] = tuple(right)
        read_hypothesis(scope.child(), [Node(Kind.DIGIT, "1", left[0].at), sign("\\in", left[0]), *left])
    elif symbol is not None and not symbol.slots and _is_tuple(right):
        _let_tuple(scope, symbol, right[0], kind)
    elif symbol is None or mentions(right, symbol):
        if symbol is not None and not symbol.slots:
            raise Unread(f"`{written(left)}` is defined by itself")
        _constrain(scope, left, right, kind)
    elif is_in_use(scope, symbol) or kind.cue == LOCAL or _is_passing_value(scope, symbol, right, kind):
        if symbol.slots:
            _constrain(scope, left, right, kind)
            return None
        return _pick(scope, symbol.name, left, right, kind)
    else:
        _define(scope, symbol, right, kind)
    return None


def _is_passing_value(scope: Scope, symbol: Symbol, right: Nodes, kind: Fact) -> bool:
    """A numeral that the prose gives a letter is a hypothesis, which a report shows and a later range replaces."""
    is_numeral = not any(node.kind in (Kind.LETTER, Kind.WORD) for node in tex.everywhere(right))
    return is_numeral and not kind.exact and not symbol.slots and scope.entry(symbol) is None


def _constrain(scope: Scope, left: Nodes, right: Nodes, kind: Fact) -> None:
    """An equation for all values of the letters in the subscripts and brackets on its left."""
    own = [name for node in left[1:] for name in tex.letters(node.items)]
    indices = [name for name in dict.fromkeys(own) if name.islower() and not _is_fixed(scope, name)]
    add(scope, read_hypothesis(scope, for_all(indices, [*left, sign("=", left[0]), *right])), kind)


def _is_fixed(scope: Scope, name: str) -> bool:
    return name in scope.instances or any(
        Var(name, INT) in f.term.free or Var(name) in f.term.free for f in scope.facts if f.firm
    )


def _pick(scope: Scope, name: str, left: Nodes, right: Nodes, kind: Fact) -> Check | None:
    equation = read_hypothesis(scope, [*left, sign("=", left[0]), *right])
    if not (is_app(equation, ops.EQ) and isinstance(equation.args[0], Var)):
        add(scope, equation, kind)
        return None
    variable, value = equation.args[0], equation.args[1]
    if (
        any(fact.exact and fact.block == scope.block and _fixes(fact, variable) for fact in scope.facts)
        and not kind.exact
    ):
        return None
    replaced = [fact for fact in scope.facts if (kind.exact or not fact.exact) and not fact.asleep]
    ranges = [
        fact for fact in replaced if subject(fact.term) == name and fact.picks != name and not _fixes(fact, variable)
    ]
    earlier = [fact for fact in replaced if fact.picks == name or (not fact.exact and _fixes(fact, variable))]
    asleep = [replace(fact, asleep=True) for fact in (*ranges, *earlier) if kind.cue == LOCAL and fact.firm]
    scope.facts = [fact for fact in scope.facts if fact not in ranges and fact not in earlier] + asleep
    scope.facts.append(replace(kind, term=equation, picks=name, block=scope.block))
    ranges = [fact for fact in ranges if fact.firm]
    if not kind.exact and not ranges:
        return None
    stated = [tree.replace(fact.term, {variable: value}) for fact in ranges]
    if value.sort is REAL and variable.sort is INT:
        stated.insert(0, definitions.IS_INTEGER(value))
    return Check(name, And(*stated) if stated else Eq(value, value), tuple(ranges))


def _fixes(fact: Fact, variable: Var) -> bool:
    return is_app(fact.term, ops.EQ) and fact.term.args[0] == variable


def _define(scope: Scope, symbol: Symbol, right: Nodes, kind: Fact) -> None:
    fixed = [not _is_parameter(scope, slot, right, kind) for slot in symbol.slots]
    names = [lone_name(slot.nodes) or "" for slot, is_fixed in zip(symbol.slots, fixed, strict=True) if not is_fixed]
    if len(set(names)) < len(names):
        raise Unread("a definition needs distinct letters for its parameters")
    positions = [slot.position for slot, is_fixed in zip(symbol.slots, fixed, strict=True) if not is_fixed]

    def read(reader: Reader, variables: tuple[Var, ...] = ()) -> Term:
        if len(variables) == len(names):
            reader.parameters = set(names)
            value = _value(reader, right)
            named = abbreviation(symbol.notation(fixed), *variables, value=value)
            return substitute(named, {v: _parameter(n, v) for n, v in enumerate(variables)})
        name = names[len(variables)]
        is_index = positions[len(variables)] != BESIDE and parsed(name).stem in letters.INDEX_LETTERS
        return reader.with_variable(name, INT if is_index else REAL, lambda new: read(reader, (*variables, new)))

    first = only_reading(readings(scope, read))
    parameters = tuple(sorted((v for v in first.value.free if v.name.startswith("parameter ")), key=str))
    pattern = tuple((slot.position, slot.text if f else None) for slot, f in zip(symbol.slots, fixed, strict=True))
    unsure = bool(first.unsure)
    scope.enter(Entry(symbol.name, pattern, parameters, first.value, kind.exact, unsure=unsure))
    shown = {p: fresh(name, p.sort, first.value.free) for p, name in zip(parameters, names, strict=True)}
    scope.definitions.append(substitute(first.value, shown))
    scope.doubts.pop(symbol.name, None)
    scope.facts = [f for f in scope.facts if f.firm or all(v.name != symbol.name for v in f.term.free)]


def _parameter(number: int, like: Var) -> Var:
    return Var(f"parameter {number}", like.sort)


def _is_parameter(scope: Scope, slot: Slot, right: Nodes, kind: Fact) -> bool:
    name = lone_name(slot.nodes)
    if name is None or name in scope.instances:
        return False
    typed = scope.typed.get(Var(name))
    if (typed is not None and is_random(typed)) or (parsed(name).stem in _WHOLE_OBJECTS and not kind.exact):
        return False
    is_free_index = slot.position != BESIDE and parsed(name).stem in "ijkta" and not _is_fixed(scope, name)
    return slot.nodes[0].text in tex.letters(right) or is_free_index or (kind.exact and not _is_fixed(scope, name))


def _value(reader: Reader, nodes: Nodes) -> Term:
    found = laws.named(reader, nodes) if written(nodes) != "P" else None
    if found is not None:
        return found.term
    in_brackets = len(nodes) == 1 and nodes[0].is_group("(") and has(nodes[0].items, *RELATIONS)
    if _is_set(nodes):
        raise Unread("there is no theory of families of sets such as", nodes[0])
    if is_set_of_outcomes(nodes) or in_brackets or has(nodes, "\\cap", "\\cup", "\\bigcap", "\\bigcup", "\\setminus"):
        return reader.proposition(nodes)
    return reader.proposition(nodes) if is_event(reader, nodes) else reader.number(nodes)


def _is_set(nodes: Nodes) -> bool:
    """Whether the nodes are a set of numbers, and no event."""
    first = nodes[0]
    if first.is_group("["):
        return (len(nodes) == 1 and (has(first.items, ",") or lone_name(first.items) is not None)) or has(
            nodes, "\\setminus"
        )
    head = split(first.items, ":", "\\mid")[0]
    is_built = len(head) < len(first.items) and lone_name(split(head, "\\in")[0]) not in (None, "omega")
    return first.is_group("\\{") and (is_built or not has(first.items, *RELATIONS, "\\forall", "\\exists"))


def _is_tuple(nodes: Nodes) -> bool:
    return (
        len(nodes) == 1 and nodes[0].is_group("(") and has(nodes[0].items, ",") and not has(nodes[0].items, *RELATIONS)
    )


def _let_tuple(scope: Scope, symbol: Symbol, group: Node, kind: Fact) -> None:
    """`(a, b, ..., b)` is the sequence that starts with `a` and goes on with `b`."""
    items = split(group.items, ",")
    gaps = [position for position, item in enumerate(items) if written(item) == "\\dots"]
    if gaps and (
        len(gaps) > 1 or gaps[0] in (0, len(items) - 1) or written(items[gaps[0] - 1]) != written(items[gaps[0] + 1])
    ):
        raise Unread("cannot tell which entries `\\dots` stands for in", group)
    index, length = Var("parameter 0", INT), scope.bandit.arms if scope.bandit else None
    front, back = (items[: gaps[0]], items[gaps[0] + 1 :]) if gaps else (items, [])
    while len(front) > 1 and gaps and written(front[-2]) == written(front[-1]):
        front.pop()
    while back and written(back[0]) == written(front[-1]):
        back.pop(0)
    if back and length is None:
        raise Unread("cannot tell how many entries there are in", group)

    def read(reader: Reader) -> Term:
        value = reader.number(front[-1])
        for offset, item in enumerate(reversed(back)):
            assert length is not None
            value = If(Eq(index, length - offset if offset else length), reader.number(item), value)
        for position in reversed(range(len(front) - 1)):
            value = If(Eq(index, position + 1), reader.number(front[position]), value)
        return value

    value = readings(scope, read)[0].value
    member = Symbol(symbol.name, (Slot(BELOW, (Node(Kind.LETTER, "i", group.at),)),))
    scope.usage.sequences.add(symbol.name)
    entry = scope.entry(member)
    if entry is not None and entry.is_primitive and length is not None and not is_law(entry.value.sort):
        arm = fresh("i", INT, value.free, entry.value.free)
        named = substitute(entry.value, {entry.parameters[0]: arm})
        add(scope, ForAll((arm, 1, length), Eq(named, substitute(value, {index: arm}))), kind)
    else:
        domain = TRUE if gaps else between(1, index, Num(len(items)))
        named = abbreviation(member.notation([False]), index, value=value, domain=domain)
        scope.enter(Entry(symbol.name, ((BELOW, None),), (index,), named, kind.exact))
