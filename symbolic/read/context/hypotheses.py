"""Add a hypothesis or a definition to a scope, and retire what it replaces."""

from collections.abc import Sequence
from dataclasses import replace

from symbolic.read.context import forms
from symbolic.read.context.scope import BY_DIRECTIVE, CASES, LOCAL, Fact, Scope, Source
from symbolic.read.elaborate.glossary import Defined, Named, look_up
from symbolic.read.elaborate.readings import Statement, built
from symbolic.read.parse.formulas import Formula
from symbolic.read.parse.symbols import BESIDE, Slot, Symbol, bound_symbols, free, key_of, lone_name
from symbolic.read.parse.tree import Kind, Node, letter
from symbolic.read.roles.solving import Role
from symbolic.read.roles.usage import INDEX_LETTERS, name_of
from symbolic.read.scan.tokens import Token
from symbolic.terms.names import parsed

_INTRODUCING = (Source.THROUGHOUT, Source.LET, Source.FOR)
_WHOLE_OBJECTS = ("X", "Y", "Z", "P", "Q", "nu", "pi")
_BUILT_IN = ("Var", "Cov", "KL", "kl", "D_KL", "d_KL", "TV", "E", "P", "Q", "e", "pi")


def supposing(scope: Scope, fact: Fact, together: Sequence[Token] = ()) -> Scope:
    """`together` has the places of the facts of the same sentence, which add to one another."""
    if not fact.subjects:
        return _after_cases(scope, fact).adding(fact)
    is_pinned = any(
        other.source is Source.DIRECTIVE
        and other.age == scope.age
        and other.role is None
        and other.subjects == fact.subjects
        for other in scope.facts
    )
    if is_pinned and fact.source not in (*BY_DIRECTIVE, *CASES) and _is_own_range(fact):
        return scope  # a `given` replaces the range that the prose gives the same symbol
    return _with_room(_after_cases(scope, fact), fact, together).adding(fact)


def _is_own_range(fact: Fact) -> bool:
    """Whether it ties its symbol to numbers alone, or defines it."""
    is_alone = fact.names <= set(map(name_of, fact.subjects)) | INDEX_LETTERS
    return fact.role is None and (is_alone or fact.defines is not None)


def _after_cases(scope: Scope, fact: Fact) -> Scope:
    """A new supposition about the same symbols may be the next case."""
    if fact.source not in CASES:
        return scope
    scope = scope.ending(
        lambda old: old.source in CASES and old.age < scope.age and not old.certain and old.names == fact.names
    )
    return scope.guessing(
        lambda old: old.source in CASES and old.age < scope.age and not fact.names.isdisjoint(old.names)
    )


def _with_room(scope: Scope, fact: Fact, together: Sequence[Token]) -> Scope:
    names = set(map(name_of, fact.subjects))
    is_whole = fact.role is not None or fact.defines is not None or forms.is_bounded_below(fact.statement.tree)

    def is_earlier(old: Fact) -> bool:
        return old.source not in BY_DIRECTIVE and old.at not in together and not names.isdisjoint(old.names)

    def is_replaced(old: Fact) -> bool:
        return is_earlier(old) and not fact.subjects.isdisjoint(old.subjects)

    if fact.source is Source.DIRECTIVE:
        return scope.ending(lambda old: fact.role is None and _is_own_range(old) and is_replaced(old))
    if fact.source not in _INTRODUCING:
        return scope.guessing(lambda old: is_whole and is_replaced(old) and old.age < scope.age)
    if fact.role not in (None, Role.REAL) and names.isdisjoint(scope.used) and not fact.certain:
        return scope
    if fact.certain and is_whole and names & scope.doubted.keys():
        scope = replace(scope, doubted={name: line for name, line in scope.doubted.items() if name not in names})
    scope = scope.ending(lambda old: is_whole and is_replaced(old) and (old.age < scope.age or not old.certain))
    return scope.guessing(
        lambda old: is_earlier(old) and (old.age < scope.age or (is_replaced(old) and is_whole and old.role is None))
    )


def reintroducing(scope: Scope, symbols: Node, together: Sequence[Token]) -> Scope:
    """After "for all x" or "let f be ...", what the prose said of the symbol before its last step is over."""
    names = {symbol.name for symbol in forms.symbols_in(symbols)}

    def is_earlier(old: Fact) -> bool:
        return old.source not in BY_DIRECTIVE and old.at not in together and not names.isdisjoint(old.names)

    def is_replaced(old: Fact) -> bool:
        return is_earlier(old) and old.age < scope.age and not names.isdisjoint(map(name_of, old.subjects))

    return scope.ending(is_replaced).guessing(is_earlier)


def generalised(scope: Scope, tree: Node, fixed: frozenset[str]) -> Node:
    """ "Let a_i > 0" is about every `i`, unless the text speaks of one."""
    for name in reversed(forms.free_indices(tree, scope.entries)):
        if name not in fixed and not any(name in map(name_of, fact.subjects) for fact in scope.facts):
            tree = forms.for_all(letter(name, tree), tree)
    return tree


def governed(tree: Node, headers: Sequence[Node]) -> Node:
    """For all values of those letters of the headers that the relation has."""
    for header in reversed(headers):
        if not free(tree).isdisjoint(map(key_of, bound_symbols(header))):
            tree = forms.for_all(header, tree)
    return tree


def definition(scope: Scope, equation: Statement, source: Source, headers: Sequence[Formula] = ()) -> Defined | None:
    """What an equation defines, if its left side is a symbol that is not in use as a variable."""
    if not forms.is_equation(equation.tree):
        return None
    left, right = equation.tree.operands
    symbol, is_directive = forms.definable(left, right, scope.usage), source is Source.DIRECTIVE
    if (
        symbol is None
        or source in LOCAL[1:]
        or (symbol.name in _BUILT_IN and not is_directive and (left.kind is Kind.APPLY or symbol.name.islower()))
    ):
        return None
    use = look_up(scope.entries, left)
    if use and (
        isinstance(use.entry, Named)
        or use.entry.fixed.count(False) > sum(not s.node.text.isdigit() for s in symbol.slots)
    ):
        return None
    if use is None and (scope.is_in_use(symbol.name) or any(slot.node.text.isdigit() for slot in symbol.slots)):
        return None
    if not is_directive and not symbol.slots and not free(right) and right.kind is not Kind.FENCE:
        return None  # a numeral is a hypothesis, which a report shows
    fixed = tuple(not _is_parameter(scope, slot, right, is_directive) for slot in symbol.slots)
    parameters = {key_of(slot.node) for slot, is_fixed in zip(symbol.slots, fixed, strict=True) if not is_fixed}
    domain = tuple(
        each for each in headers if each.tree.kind is Kind.RELATION and not parameters.isdisjoint(free(each.tree))
    )
    value = equation.sides[-1] if equation.signs else Formula(built=right, guesses=equation.sides[0].guesses)
    earlier = {
        name: found for name, found in scope.entries.items() if name in value.names and isinstance(found[0], Defined)
    }
    return Defined(symbol, fixed, value, domain, is_directive, earlier if is_directive else {})


def _is_parameter(scope: Scope, slot: Slot, right: Node, is_directive: bool) -> bool:
    name = lone_name(slot.node)
    if name is None or name in scope.model.labels or (parsed(name).stem in _WHOLE_OBJECTS and not is_directive):
        return False
    is_fixed = any(name in fact.subjects and fact.source not in LOCAL for fact in scope.facts)
    return (
        name in free(right)
        or slot.position == BESIDE
        or (not is_fixed and (is_directive or parsed(name).stem in "ijkta"))
    )


def for_its_parameters(scope: Scope, equation: Statement, symbol: Symbol) -> Statement:
    """An equation that constrains a symbol, for all values of the letters in its subscripts and brackets."""
    fixed = {name for fact in scope.facts if fact.certain for name in fact.subjects} | scope.model.labels
    names = [name for slot in symbol.slots for name in sorted(free(slot.node)) if name.islower() and name not in fixed]
    return built(governed(equation.tree, [letter(name) for name in dict.fromkeys(names)])) if names else equation
