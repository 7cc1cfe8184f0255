"""Probability measures: declared ones, the named families, and unknown ones."""

from __future__ import annotations

from symbolic.read.formulas.letters import declared
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.symbols import Cursor, Symbol, take_symbol, whole_symbol
from symbolic.read.tex.nodes import Kind, Node, Nodes, Unread, has, letters, split, unbraced, written
from symbolic.terms.build import Measure
from symbolic.terms.defining import unfolded
from symbolic.terms.sorts import INT, Sort, is_law, law
from symbolic.terms.tree import App, Term, Var
from symbolic.theories.families.constants import FAMILIES

_ALIASES = {"N_cal": "Normal", "Ber": "Bernoulli", "Bern": "Bernoulli", "Bin": "Binomial", "Poi": "Poisson"}
_ALIASES |= {"Pois": "Poisson", "Exp": "Exponential", "Unif": "Uniform", "Geom": "Geometric", "U_cal": "Uniform"}
PROBABILITY_LETTERS = ("P", "P_bb", "P_bf", "Pr", "Prob")
LAW_OF = "law of "
"""Starts the name of the entry that gives the measure which a subscript of P or E refers to."""


def family(nodes: Nodes, *, expected: bool = False) -> tuple[str, Node] | None:
    """The name of a family and its bracket. Where a law is `expected`, the bare letter N is one too."""
    if len(nodes) < 2 or not nodes[-1].is_group("(", "["):
        return None
    spelled = "".join(node.text for node in nodes[:-1])
    name = "Normal" if expected and spelled == "N" else _ALIASES.get(spelled, spelled)
    is_gamma_function = name == "Gamma" and not has(nodes[-1].items, ",")
    return (name, nodes[-1]) if name in FAMILIES and not is_gamma_function else None


def member(reader: Reader, name: str, arguments: Nodes) -> Term:
    op, values = FAMILIES[name], [reader.number(part) for part in split(arguments, ",")]
    if len(values) != len(op.parameters):
        raise Unread(f"{name} takes {len(op.parameters)} parameters, not {len(values)}")
    for sort, value in zip(op.parameters, values, strict=True):
        if sort is INT and reader.integer(value) is None:
            raise Unread(f"the parameter {value} of {name} must be an integer")
    return op(*values)


def named(reader: Reader, nodes: Nodes, *, expected: bool = False) -> Measure | None:
    """The law that the nodes name, if it is declared or of a known family."""
    nodes = unbraced(nodes)
    if found := family(nodes, expected=expected):
        return Measure(member(reader, found[0], found[1].items))
    if not nodes or nodes[0].kind not in (Kind.LETTER, Kind.WORD):
        return None
    cursor = Cursor(nodes)
    symbol = take_symbol(cursor)
    if not cursor.rest and (entry := declared(reader, symbol, None)) and not entry[1] and is_law(entry[0].sort):
        return Measure(entry[0])
    if cursor.rest:
        return None
    if nodes[0].text in PROBABILITY_LETTERS and written(nodes[1:]) == "'":
        return tagged(reader, nodes[1:], ())
    if nodes[0].text in PROBABILITY_LETTERS:
        scripts = Cursor(nodes[1:]).scripts()
        if len(nodes) == 1 and (nodes[0].text != "P" or reader.scope.first_law is None):
            return reader.scope.ambient
        return tagged(reader, *scripts) if any(scripts) else None
    return tagged(reader, nodes, ()) if symbol.name not in reader.scope.instances else None


def tagged(reader: Reader, below: Nodes, above: Nodes) -> Measure | None:
    """The declared measure that the scripts of P or E name: an instance, perhaps with its policy, or a density."""
    parts = [part for script in (below, above) for part in _parts(script) if written(part) != "pi"]
    if len(parts) == 2 and reader.scope.bandit and written(parts[1]) == str(reader.scope.bandit.horizon):
        parts.pop()
    if len(parts) != 1:
        return reader.scope.ambient if not parts and reader.scope.bandit and (below or above) else None
    short = reader.scope.entry(Symbol(LAW_OF + written(parts[0])))
    if short is not None:
        return Measure(short.value)
    cursor = Cursor(parts[0])
    if cursor.rest[0].kind is not Kind.LETTER:
        return None
    symbol = take_symbol(cursor)
    found = declared(reader, Symbol(LAW_OF + symbol.name, symbol.slots, symbol.power), None)
    return Measure(found[0]) if found and not found[1] and not cursor.rest else None


def _parts(script: Nodes) -> list[Nodes]:
    if len(script) == 2 and "pi" in (script[0].text, script[1].text) and script[0].kind is script[1].kind:
        return [script[:1], script[1:]]
    return [part for part in split(script, ",", ";") if part]


def any_law(reader: Reader, nodes: Nodes, space: Sort | None = None) -> Measure:
    """The law that the nodes name, or else an unknown one."""
    found = named(reader, nodes, expected=True)
    if found is not None:
        return found
    sort = law(reader.scope.space if space is None else space)
    symbol = whole_symbol(nodes)
    symbol = symbol and symbol.with_numerals_in_name()
    if symbol is None or symbol.slots or symbol.name in reader.bound:
        outside, reader.averaged = reader.averaged, reader.averaged if _may_vary(nodes) else []
        try:
            return Measure(reader.unknown(nodes, sort))
        finally:
            reader.averaged = outside
    if symbol.name not in reader.scope.unrestricted:
        reader.scope.guessed.add(Var(symbol.name, sort))
    return Measure(Var(symbol.name, sort))


def _may_vary(nodes: Nodes) -> bool:
    return any(name[0].isupper() for name in letters(nodes[1:]))


def density_of(distribution: Term, point: Term) -> Term:
    """The density of a member of a named family, as in `N(x; m, v)`."""
    assert isinstance(distribution, App)
    body = unfolded(distribution)
    assert isinstance(body, App)
    return body.args[1](point)
