"""What a letter stands for, and whether the bracket after it is a call or a factor."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic import kernel
from symbolic.kernel.calculus import derivative
from symbolic.read.formulas.reader import Reader, Retype, at, is_uncertain
from symbolic.read.formulas.scope import COORDINATE, Entry, applied, is_random
from symbolic.read.formulas.symbols import (
    ABOVE,
    BESIDE,
    SEPARATORS,
    Cursor,
    Slot,
    Symbol,
    is_argument_list,
    lone_name,
    take_symbol,
    whole_symbol,
)
from symbolic.read.tex.nodes import RELATIONS, Kind, Node, Nodes, Unread, has, letters, split, written
from symbolic.terms import ops
from symbolic.terms.abbreviations import abbreviation, erased
from symbolic.terms.build import e, pi
from symbolic.terms.glyphs import GREEK
from symbolic.terms.logic import And
from symbolic.terms.names import latex_name, parsed, subscripted
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, final, function, is_function, is_law, is_number
from symbolic.terms.tree import Call, Notation, Term, Var, substitute

INDEX_LETTERS = frozenset((*"ijklmnrstuabABIJKLMNHT", "ell", "tau"))
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "phi", "varphi", "psi", "Phi")
_ASYMPTOTIC = re.compile(r"(O|o|Omega|Theta|omega)(_cal)?(_tilde)?")
_PLAIN_SEPARATORS = {",": ", ", ";": "; ", "\\mid": " | ", "\\|": " || "}


def letter(reader: Reader, cursor: Cursor) -> Term:
    """The symbol at the cursor, with its arguments and its exponent."""
    start, node = cursor.position, cursor.rest[0]
    if node.kind is Kind.WORD and node.text == "d":
        raise Unread("cannot read the differential", node)
    symbol = take_symbol(cursor)
    is_raised = symbol.name in reader.scope.raised or (symbol.slots and reader.scope.usage.is_raised(symbol.name))
    if symbol.power and is_raised and ABOVE not in symbol.positions:
        symbol = symbol.with_power_as_index()
    term, power = _resolved(reader, cursor, symbol, start)
    if power and is_complement(reader, term, power):
        return ops.NOT(term) if term.sort is PROP else unknown_function(reader, "complement", [term])
    if power and symbol.slots and _may_be_index(reader, symbol, power):
        reader.unsure.append(f"the superscript of `{written(cursor.nodes[start : cursor.position])}` may be an index")
    return reader.grammar.raised(reader, term, power) if power else term


def is_complement(reader: Reader, term: Term, power: Nodes) -> bool:
    if written(power) not in ("c", "C", "\\complement"):
        return False
    is_set = any(parsed(variable.name).stem[0].isupper() for variable in term.free)
    return term.sort is PROP or (is_set and not reader.scope.knows_number(written(power)))


def _may_be_index(reader: Reader, symbol: Symbol, power: Nodes) -> bool:
    return symbol.name not in reader.scope.exact and not INDEX_LETTERS.isdisjoint(letters(power))


def _resolved(reader: Reader, cursor: Cursor, symbol: Symbol, start: int) -> tuple[Term, Nodes]:
    scope = reader.scope
    group = cursor.peek() if cursor.at_group("(", "[", "\\{") else None
    name = symbol.with_numerals_in_name()
    is_called = group is not None and (
        has(group.items, *SEPARATORS, *RELATIONS)
        or (group.text == "(" and (name.name, False) in scope.usage.called and lone_name(group.items) is not None)
    )
    if not name.slots and name.name in reader.bound and not is_called:
        return reader.bound[name.name], symbol.power
    found = declared(reader, symbol, group) or _density_alone(reader, symbol) or _derivative(reader, symbol, group)
    if found is not None:
        term, power, takes_group = found
        if not takes_group and group is not None and is_law(term.sort):
            raise Unread(f"`{written(cursor.nodes[start : cursor.position + 1])}` is no number")
        if takes_group or group is None or not _is_call(reader, symbol, group, cursor.nodes[start], defined=True):
            cursor.position += takes_group
            return term, power
    elif group is None or not _is_call(reader, symbol, group, cursor.nodes[start], defined=False):
        return _constant(reader, symbol, cursor, start) or (variable(reader, symbol), symbol.power)
    assert group is not None
    cursor.take()
    whole = cursor.nodes[start : cursor.position]
    if _ASYMPTOTIC.fullmatch(symbol.name) and not symbol.slots and symbol.name not in scope.functions:
        return reader.unknown(whole, each_time_new=True), ()
    if symbol.power and not written(symbol.power).isdigit():
        return reader.unknown(whole), ()
    if symbol.name == "Gamma" and not symbol.slots and not has(group.items, ","):
        return ops.GAMMA(reader.number(group.items)), symbol.power
    return _call(reader, symbol, group, whole), symbol.power


def declared(reader: Reader, symbol: Symbol, group: Node | None) -> tuple[Term, Nodes, bool] | None:
    """What a declared notation is worth, the exponent left over, and whether the brackets were part of it."""
    shapes: list[tuple[Symbol, Nodes]] = [(symbol.with_power_as_index(), ())] if symbol.power else []
    shapes += [(replace(shape, power=()), symbol.power) for shape in (symbol, symbol.with_letters_apart())]
    shapes += [(replace(symbol.with_numerals_in_name(), power=()), symbol.power)]
    for takes_group in (
        (True, False) if group and group.text == "(" and not has(group.items, "\\mid", *RELATIONS) else (False,)
    ):
        for shape, power in shapes:
            use = shape.with_arguments(group) if group and takes_group else shape
            entry = reader.scope.entry(use)
            if entry is not None and not entry.exact and _is_overloaded(reader, entry, use):
                continue
            if entry is not None and not (power == () and symbol.power and _is_square(reader, symbol)):
                return value_of(reader, entry, use), power, takes_group
    return None


def _is_overloaded(reader: Reader, entry: Entry, use: Symbol) -> bool:
    """Whether a function that the text defines on numbers, such as H(p), is here applied to something else."""
    slots = [slot for slot, (_, text) in zip(use.slots, entry.pattern, strict=True) if text is None]
    names = [name for slot in slots if slot.position == BESIDE for name in letters(slot.nodes[:1])]
    is_object = (name[0] in "PQXYZ" or "_" in name for name in names if not reader.scope.knows_number(name))
    return any(is_object) or any(has(slot.nodes, "\\dots") for slot in slots)


def _density_alone(reader: Reader, symbol: Symbol) -> tuple[Term, Nodes, bool] | None:
    """A density with no argument is taken at the outcome."""
    density = Var(symbol.name, function(OUTCOME, REAL))
    return (
        (applied(density, ()), symbol.power, False) if density in reader.scope.densities and not symbol.slots else None
    )


def _derivative(reader: Reader, symbol: Symbol, group: Node | None) -> tuple[Term, Nodes, bool] | None:
    """`f'(x)`, where the document defines `f` and not `f'`."""
    name = parsed(symbol.name)
    if group is None or group.text != "(" or not name.primes or symbol.name in reader.scope.declared:
        return None
    use = replace(symbol, power=()).with_arguments(group)
    entry = reader.scope.entry(replace(use, name=str(replace(name, primes=0))))
    if entry is None or entry.is_primitive or use.positions.count(BESIDE) != 1 or entry.pattern[-1][1] is not None:
        return None
    if entry.parameters[-1].sort is not REAL:
        return None
    value = entry.value
    for _ in range(name.primes):
        value = slope(value, entry.parameters[-1])
    named = abbreviation(use.notation(text is not None for _, text in entry.pattern), *entry.parameters, value=value)
    if not entry.exact and name.stem in "pq":
        reader.unsure.append(f"`{symbol.name}` is taken for a derivative")
    return value_of(reader, replace(entry, value=named), use), symbol.power, True


def slope(term: Term, variable: Var) -> Term:
    """The kernel's derivative, which has a value where the term has one and the rules of differentiation apply."""
    try:
        value, conditions = derivative(term, variable)
    except kernel.NotApplicable as error:
        raise Unread(str(error)) from None
    return partial(value, And(*kernel.obligations(term), *conditions))


def _is_square(reader: Reader, symbol: Symbol) -> bool:
    """A numeral above a symbol that is declared both with and without an index there."""
    return written(symbol.power).isdigit() and reader.scope.entry(replace(symbol, power=())) is not None


def value_of(reader: Reader, entry: Entry, symbol: Symbol) -> Term:
    slots = [slot for slot, (_, text) in zip(symbol.slots, entry.pattern, strict=True) if text is None]
    arguments = [_argument(reader, slot, p) for slot, p in zip(slots, entry.parameters, strict=True)]
    if entry.stale:
        reader.unsure.append(f"`{entry.name}` was defined in another section")
    if entry.unsure:
        reader.unsure.append(f"the definition of `{entry.name}` can be read in other ways")
    value = entry.value
    for hidden in sorted(value.free, key=str) if not entry.exact else ():
        inner = reader.bound.get(hidden.name)
        if inner is None or inner.sort is not hidden.sort or hidden.name in reader.parameters:
            continue
        if not reader.second_reading(f"whether `{entry.name}` varies with `{hidden.name}`"):
            value = substitute(value, {hidden: inner})
    return at(value, entry.parameters, arguments)


def _argument(reader: Reader, slot: Slot, parameter: Var) -> Term:
    if parameter.sort is OUTCOME:
        return point(reader, slot.nodes)
    term = reader.number(slot.nodes)
    whole = reader.integer(term) if parameter.sort is INT else term
    if whole is None:
        raise Unread(f"the index `{slot.text}` need not be an integer")
    return whole


def point(reader: Reader, nodes: Nodes) -> Term:
    """The outcome at which a density is taken."""
    term, scope, name = reader.number(nodes), reader.scope, lone_name(nodes)
    if isinstance(term, Call) and term.function == COORDINATE:
        return term.argument
    if name in reader.bound and isinstance(term, Var) and term.sort is REAL:
        raise Retype(term, Var(term.name, OUTCOME))
    if name is not None and name not in reader.bound and name not in scope.entries:
        current = scope.typed.get(Var(name), Var(name))
        if not is_random(current) or not scope.sample:
            scope.sample = name if is_random(current) else scope.sample
            scope.declared.add(name)
            raise Retype(current, COORDINATE)
    raise Unread(f"a density is taken at `{written(nodes)}`, which is not a point of its space")


def _constant(reader: Reader, symbol: Symbol, cursor: Cursor, start: int) -> tuple[Term, Nodes] | None:
    scope = reader.scope
    if symbol.slots or symbol.name not in ("e", "pi"):
        return None
    after_numeral = start > 0 and cursor.nodes[start - 1].kind is Kind.DIGIT
    is_variable = scope.knows_number(symbol.name) or symbol.name in scope.usage.named_in_prose
    if symbol.name == "e":
        return None if is_variable and not symbol.power else (e, symbol.power)
    return None if is_variable and not (after_numeral or written(symbol.power) == "2") else (pi, symbol.power)


def _is_call(reader: Reader, symbol: Symbol, group: Node, head: Node, *, defined: bool) -> bool:
    scope, key = reader.scope, (symbol.name, bool(symbol.slots))
    if has(group.items, *SEPARATORS, *RELATIONS) or (symbol.name in scope.functions and group.text == "("):
        return not (group.text == "[" and has(group.items, *RELATIONS) and scope.knows_number(symbol.name))
    if key == ("Gamma", False) and not defined and not scope.knows_number("Gamma"):
        return True
    name = symbol.with_numerals_in_name()
    current = scope.typed.get(Var(name.name))
    if current is not None and is_random(current) and not name.slots and lone_name(group.items):
        return True
    is_number = defined or (not name.slots and (scope.knows_number(name.name) or name.name in ("e", "pi")))
    is_number |= bool(name.slots) and any(
        v.name == name.name and _is_sequence(v) for f in scope.facts for v in f.term.free
    )
    question = f"`{written([head, group])}` as a call or a product"
    if is_argument_list(group.items):
        return not (is_number and reader.second_reading(question, settled=symbol.name not in scope.exact))
    if is_number or head.text in letters(group.items):
        return key in scope.usage.called and not is_number and key not in scope.usage.bare
    if head.kind is not Kind.LETTER or _ASYMPTOTIC.fullmatch(symbol.name):
        return key not in scope.usage.bare or symbol.stem in ("O", "o")
    if key in scope.usage.called:
        is_close = key in scope.usage.bare and symbol.stem not in _FUNCTION_LETTERS and group.text == "("
        return not (is_close and reader.second_reading(question))
    if key in scope.usage.bare and symbol.stem not in ("f", "g"):
        return False
    return symbol.stem in _FUNCTION_LETTERS or reader.second_reading(question, settled=True)


def _is_sequence(variable: Var) -> bool:
    return is_function(variable.sort) and is_number(variable.sort.parts[1]) and variable.sort.parts[0] is INT


def plain_variable(reader: Reader, symbol: Symbol, beside: Sequence[Term] = ()) -> tuple[Var, list[Term]]:
    """The variable behind an undeclared symbol, as a real number, sequence or function; and its arguments."""
    if symbol.name not in reader.scope.usage.sequences:
        symbol = symbol.with_numerals_in_name()
    apart = symbol.with_letters_apart()
    if all(slot.text in reader.bound or slot.text in "ijklst" for slot in apart.slots):
        symbol = apart
    indices = [_index(reader, slot) for slot in symbol.slots]
    plain = Var(symbol.variable_name, function(*(index.sort for index in indices), *(REAL for _ in beside), REAL))
    if any(index.sort is REAL for index in indices) or (beside and symbol.name not in reader.scope.functions):
        reader.scope.guessed.add(plain)
    return plain, [*indices, *beside]


def variable(reader: Reader, symbol: Symbol, beside: Sequence[Term] = ()) -> Term:
    plain, arguments = plain_variable(reader, symbol, beside)
    current = reader.scope.typed.get(plain, plain)
    if symbol.name in reader.scope.usage.arrays or (len(symbol.stem) > 1 and symbol.stem not in GREEK):
        reader.scope.guessed.update(() if symbol.name in reader.scope.exact else (current,))
    if "plus" in parsed(symbol.name).marks and symbol.name not in reader.scope.declared:
        reader.unsure.append(f"`{symbol.stem}` with a plus may be its positive part")
    is_count = final(current.sort) is INT and not arguments
    if not reader.averaged:
        reader.outside.add(plain)
    elif not (is_random(current) or is_count or any(map(is_uncertain, arguments))):
        reader.averaged[-1].append(plain)
    return applied(current, arguments)


def _index(reader: Reader, slot: Slot) -> Term:
    term = number_or_unknown(reader, slot.nodes)
    counted = all(parsed(v.name.split()[0]).stem in INDEX_LETTERS for v in erased(term).free if final(v.sort) is REAL)
    whole = reader.integer(term) if counted else None
    return term if whole is None else whole


def number_or_unknown(reader: Reader, nodes: Nodes) -> Term:
    """An argument of an unknown function may be a set, a measure or anything else."""
    if not nodes:
        raise Unread("an argument is missing")
    if not has(nodes, "\\dots", *RELATIONS):
        try:
            return reader.number(nodes)
        except Unread:
            pass
    return reader.unknown(nodes)


def _call(reader: Reader, symbol: Symbol, group: Node, whole: Nodes) -> Term:
    scope = reader.scope
    random = scope.typed.get(Var(symbol.name))
    if random is not None and is_random(random) and not symbol.slots and lone_name(group.items):
        if lone_name(group.items) == "omega":
            return applied(random, ())
        return random(point(reader, group.items)) if scope.base else reader.unknown(whole)
    if has(group.items, "\\dots", *RELATIONS) or (group.text != "(" and reader.averaged):
        return reader.unknown(whole)
    separators = [node.text for node in group.items if node.is_sign(*SEPARATORS)]
    arguments = [number_or_unknown(reader, part) for part in split(group.items, *SEPARATORS)]
    if group.text == "(" and set(separators) <= {","}:
        return variable(reader, symbol, arguments)
    indices = [number_or_unknown(reader, slot.nodes) for slot in symbol.slots]
    slots = [f"#{len(indices) + number}" for number in range(len(arguments))]
    below = ",".join(f"#{number}" for number in range(len(indices)))
    plain = "".join(slot + _PLAIN_SEPARATORS.get(s, "") for slot, s in zip(slots, [*separators, ""], strict=True))
    latex = "".join(f"{slot} {s} " for slot, s in zip(slots, [*separators, ""], strict=True)).strip()
    shown = Notation(
        f"{symbol.name}{f'[{below}]' if below else ''}({plain})",
        f"{subscripted(latex_name(symbol.name), below)}({latex})",
    )
    name = f"{symbol.name}{group.text}{''.join(_PLAIN_SEPARATORS[s].strip() for s in separators)}{group.close}"
    value = unknown_function(reader, name.replace("\\", ""), [*indices, *arguments])
    return abbreviation(shown, *indices, *arguments, value=value)


def unknown_function(reader: Reader, name: str, arguments: Sequence[Term]) -> Term:
    unknown = Var(name, function(*(REAL for _ in arguments), REAL))
    reader.scope.guessed.add(unknown)
    return unknown(*arguments)


def partial(value: Term, domain: Term) -> Term:
    """A term that has a value only where a condition holds, as the last of some cases has."""
    return abbreviation(Notation("#0", "#0"), value, value=value, domain=domain)


def is_differential(reader: Reader, nodes: Nodes, *, alone: bool = False) -> bool:
    """Whether the nodes are `dx` or the like or, if `alone`, just the `d` of a derivative."""
    if not nodes or nodes[0].text not in ("d", "\\partial"):
        return False
    rest = nodes[3:] if len(nodes) > 2 and nodes[1].is_sign(ABOVE) else nodes[1:]
    if alone:
        return not rest
    if nodes[0].kind is not Kind.LETTER:
        return True
    is_symbol = whole_symbol(rest, power_is_index=True) is not None or (len(rest) == 1 and rest[0].is_group("("))
    names_law = bool(rest) and rest[0].text in ("P", "Q", "P_bb", "Q_bb")
    return names_law or ((is_symbol or len(rest) == 3) and not reader.scope.knows_number("d"))
