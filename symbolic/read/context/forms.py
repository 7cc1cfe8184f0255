"""What the form of a relation shows: that it gives a symbol a range, or could define it."""

from symbolic.read.elaborate.glossary import Entries, look_up
from symbolic.read.parse.formulas import clauses
from symbolic.read.parse.spellings import DEFINED_AS, DOTS, MEANS
from symbolic.read.parse.symbols import BELOW, Symbol, bound_keys, free, head_of, lone_name, symbol_of, whole_symbol
from symbolic.read.parse.tree import EMPTY, Kind, Node, infix, relation
from symbolic.read.roles.solving import Role, is_counted
from symbolic.read.roles.usage import INDEX_LETTERS, Usage, shape

COMPARISONS = ("<", ">", "\\le", "\\ge")
_RESERVED = (*MEANS[:3], "P_bb", "Pr", "Ind", "log", "ln", "exp", "max", "min")
_NUMBER_SETS = {"R_bb": Role.REAL, "Z_bb": Role.INTEGER, "N_bb": Role.INTEGER}
_OPPOSITES = {"<": "\\ge", "\\ge": "<", ">": "\\le", "\\le": ">", "=": "\\ne", "\\ne": "=", "\\in": "\\notin"}
_SMALL = 14  # nodes


def is_claim(tree: Node) -> bool:
    return all(part.kind in (Kind.RELATION, Kind.LOGIC) or _is_quantified(part) for part in clauses(tree))


def _is_quantified(tree: Node) -> bool:
    return tree.is_a(Kind.BINDER, "\\forall", "\\exists")


def core(tree: Node) -> Node:
    """A relation without the "for all" around it."""
    return core(tree.parts[2]) if tree.is_a(Kind.BINDER, "\\forall") else tree


def symbols_in(side: Node, *, power_is_index: bool = False) -> list[Symbol]:
    """The symbols, if a side is one or a list of them."""
    found = [whole_symbol(item, power_is_index=power_is_index) for item in side.items() if not item.is_sign(DOTS)]
    is_lettered = all(head_of(item).text not in _RESERVED for item in side.items())
    is_lettered &= not any(
        item.kind is Kind.APPLY and item.parts[1].inner.kind in (Kind.SPLIT, Kind.RELATION) for item in side.items()
    )
    return [symbol for symbol in found if symbol] if all(found) and is_lettered else []


def subjects(tree: Node) -> list[Symbol]:
    """The symbols that a relation gives a range or a value to: the first side that stands alone."""
    tree = core(tree)
    for side in tree.operands if tree.kind is Kind.RELATION else ():
        others = frozenset[str]().union(*(free(other) for other in tree.operands if other is not side))
        if (found := symbols_in(side)) and others.isdisjoint(symbol.key for symbol in found):
            return found if side is tree.parts[0] or "\\in" not in tree.signs else []
    return []


def is_range(tree: Node) -> bool:
    r"""Whether it only says where a symbol lies, as `0 < p \le 1/2` and `i = 1, \dots, n` do."""
    if not subjects(tree) or any(BELOW not in s.positions and s.slots for s in subjects(tree)):
        return False
    tree = core(tree)
    if tree.signs == ("\\in",) or (tree.signs == ("=",) and is_counted(tree.parts[2])):
        return True
    is_small = all(is_simple(side) for side in tree.operands)
    return is_small and {*COMPARISONS, "\\ne"}.issuperset(tree.signs)


def is_simple(side: Node) -> bool:
    parts = list(side.walk())
    return side.kind is Kind.LIST or (
        len(parts) <= _SMALL and all(p.kind not in (Kind.APPLY, Kind.BINDER) for p in parts)
    )


def is_bounded_below(tree: Node) -> bool:
    """Whether a range is a whole one, which would replace an earlier range and not add to it."""
    tree, names = core(tree), {symbol.key for symbol in subjects(tree)}
    for left, sign, right in zip(tree.operands, tree.signs, tree.operands[1:], strict=False):
        larger = right if sign in ("<", "\\le") else left
        if sign in (*COMPARISONS, "\\in", "=") and not names.isdisjoint(symbol.key for symbol in symbols_in(larger)):
            return True
    return False


def declared_by(tree: Node, usage: Usage) -> list[tuple[str, Role]]:
    """The roles that a hypothesis gives its symbols by comparing them, or by putting them in a set of numbers."""
    tree = core(tree)
    if tree.kind is Kind.LIST:
        return [pair for clause in clauses(tree) if clause.kind is not Kind.LIST for pair in declared_by(clause, usage)]
    if tree.kind is not Kind.RELATION:
        return []
    last, role = tree.parts[-1], None
    whole = last.items(Kind.OPERATION)[0]
    if set(COMPARISONS).issuperset(tree.signs) or (
        tree.signs == ("=",) and not free(last) and last.kind in (Kind.NUMERAL, Kind.PRODUCT, Kind.COMMAND, Kind.SUM)
    ):
        role = Role.NUMBER
    elif tree.signs[-1] in ("\\in", "=") and is_counted(whole) and (whole.kind is Kind.LIST) == (tree.signs[-1] == "="):
        role = Role.INTEGER
    elif tree.signs == ("\\in",) and whole.kind is Kind.FENCE and whole.inner.kind is Kind.LIST:
        role = Role.NUMBER if whole.text != "{}" or not free(whole) else None
    elif tree.signs == ("\\in",) and not free(whole.parts[2] if whole.kind is Kind.SCRIPTS else EMPTY):
        is_space = whole.kind is Kind.SCRIPTS and whole.parts[2].kind is Kind.NUMERAL
        role = None if is_space else _NUMBER_SETS.get(head_of(whole).text)
    elif tree.signs == ("\\sim",):
        role = Role.RANDOM
    sides = tree.operands if set(COMPARISONS).issuperset(tree.signs) else tree.operands[:1]
    found = [symbol for side in sides for symbol in symbols_in(side) if not usage.is_array(symbol.name)]
    return [(shape(usage.folded(symbol)), role) for symbol in found] if role else []


def definable(left: Node, right: Node, usage: Usage) -> Symbol | None:
    """The symbol, if an equation between these sides could be its definition."""
    symbol = whole_symbol(left, power_is_index=True)
    if (
        symbol is None
        or not right
        or head_of(left).text in _RESERVED
        or (is_counted(right) and right.kind is Kind.LIST)
    ):
        return None
    if left.kind is Kind.APPLY and left.parts[1].inner.kind in (Kind.SPLIT, Kind.RELATION):
        return None
    plain = symbol_of(left)
    if plain and plain.power and not plain.slots and not usage.is_raised(plain):
        return None
    names = [slot.node.text if slot.node.text.isdigit() else lone_name(slot.node) for slot in symbol.slots]
    letters = [name for name in names if name and not name.isdigit()]
    if None in names or len(set(letters)) < len(letters):
        return None
    symbol = usage.folded(symbol)
    used = (usage.folded(other) for part in right.walk() if (other := symbol_of(part)) and part.parts)
    is_recursive = (
        symbol.name in free(right)
        if BELOW not in symbol.positions
        else any(other.name == symbol.name and other.slots for other in used)
    )
    return None if is_recursive else symbol


def is_equation(tree: Node) -> bool:
    return tree.signs in (("=",), (DEFINED_AS,)) and tree.kind is Kind.RELATION


def free_indices(tree: Node, entries: Entries) -> list[str]:
    """The letters that only say which member of a sequence is meant, as `i` does in `a_i > 0`."""
    members: dict[str, set[str]] = {}
    for node in tree.walk():
        symbol = symbol_of(node)
        if symbol is None or look_up(entries, node):
            continue
        for slot in symbol.slots:
            for name in free(slot.node) & free(tree) & INDEX_LETTERS:
                members.setdefault(name, set()).add(f"{symbol.name} {symbol.slots.index(slot)}")
    places = [place for found in members.values() for place in found]
    ends = {name for node in tree.walk() if node.kind is Kind.BINDER for end in node.parts[:2] for name in free(end)}
    return (
        sorted(name for name in members if name.islower() and name not in ends)
        if len(set(places)) == len(places)
        else []
    )


def for_all(header: Node, body: Node) -> Node:
    return Node(Kind.BINDER, "\\forall", (header, EMPTY, body), body.at)


def merged(tree: Node) -> Node:
    """With one "for all" for a letter that a sentence both names and gives a range."""
    inner = tree.parts[2] if tree.is_a(Kind.BINDER, "\\forall") else EMPTY
    if not inner.is_a(Kind.BINDER, "\\forall") or bound_keys(inner) != bound_keys(tree):
        return tree
    return merged(for_all(infix(Kind.SPLIT, ":", [*tree.parts[0].items(Kind.SPLIT), inner.parts[0]]), inner.parts[2]))


def negation(tree: Node) -> Node | None:
    opposite = _OPPOSITES.get(tree.signs[0]) if tree.kind is Kind.RELATION and len(tree.signs) == 1 else None
    return None if opposite is None else relation(tree.parts[0], opposite, tree.parts[2])
