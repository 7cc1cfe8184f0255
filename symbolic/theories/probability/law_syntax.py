"""Which probability measure a document means, and what is averaged against it."""

import dataclasses
from collections.abc import Callable

from symbolic.read.elaborate.glossary import Defined, Named
from symbolic.read.elaborate.letters import value_of
from symbolic.read.elaborate.reader import COORDINATE, Reader, Unread, is_random, is_uncertain
from symbolic.read.elaborate.unknown import as_written, unknown
from symbolic.read.parse.symbols import free, head_of, lone_name, symbol_of
from symbolic.read.parse.tree import EMPTY, Kind, Node, infix, letter, replaced
from symbolic.read.roles.solving import Role
from symbolic.terms.build import Measure, outcome
from symbolic.terms.sorts import OUTCOME, REAL, Sort, is_law, law
from symbolic.terms.tree import Lam, Term, Var, bind, replace, substitute

LAW_OF = "law of "
"""Starts the name of the entry that gives the measure which a subscript of P or E refers to."""
_LETTERS = ("P", "P_bb", "P_bf", "Pr", "Prob")


def declared_law(reader: Reader, node: Node) -> Term | None:
    symbol = symbol_of(node)
    if symbol is None:
        return None
    if use := reader.look_up(node):
        if isinstance(use.entry, Defined) and head_of(use.entry.value.tree).kind is not Kind.FENCE:
            outer, reader.entries = (
                reader.entries,
                {name: e for name, e in reader.entries.items() if name != symbol.name},
            )
            is_a_law = reader.law(use.entry.value.tree) is not None and use.entry.value.tree.text != "P"
            reader.entries = outer
        else:
            is_a_law = isinstance(use.entry, Named) and is_law(use.entry.value.sort)
        return value_of(reader, use) if is_a_law and not use.symbol.power else None
    if Role.LAW in reader.known.declared.get(name := lone_name(node) or "", ()):
        return Var(name, law(reader.model.space))
    if head_of(node).text in _LETTERS:
        if node.parts:
            return _tagged(reader, node)
        return reader.model.ambient.term if node.text != "P" or reader.model.first_law is None else None
    return None


def _tagged(reader: Reader, operator: Node) -> Term | None:
    """The declared measure that the scripts of P or E name: an instance, perhaps with its policy, or a density."""
    scripts = [
        script
        for script in operator.parts[1:]
        if script and not (script is operator.parts[2] and script.text.isdigit())
    ]
    items = [
        item
        for script in scripts
        for item in (script.operands if script.kind in (Kind.LIST, Kind.PRODUCT) else (script,))
    ]
    tags = [item for item in items if item.text != "pi"] if len(items) > 1 or reader.model.length else items
    tags = [
        tag
        for tag in tags
        if len(tags) == 1
        or lone_name(tag) not in reader.model.labels - {t.removeprefix(LAW_OF) for t in reader.entries}
    ]
    if operator.text == "'" and not tags:
        tags = [letter("'")]
    if not tags:
        return reader.model.ambient.term if items else None
    head = head_of(tags[0])
    if len(tags) > 1 or head.kind not in (Kind.LETTER, Kind.NUMERAL):
        return None
    symbol = symbol_of(tags[0])
    name = LAW_OF + (symbol.name if symbol else head.text)
    for form in (symbol, symbol.with_numerals_in_name()) if symbol else ():
        for entry in reader.entries.get(LAW_OF + form.name, ()):
            if entry.fits(dataclasses.replace(form, name=LAW_OF + form.name)) and isinstance(entry, Named):
                arguments = map(reader.integer, entry.arguments(form))
                return substitute(entry.value, dict(zip(entry.parameters, arguments, strict=True)))
    found = reader.entries.get(name, ()) if symbol is None else ()
    return found[0].value if found and isinstance(found[0], Named) else None


def any_law(reader: Reader, node: Node, space: Sort | None = None) -> Measure:
    """The law that a node names, or else an unknown one."""
    found = reader.law(node)
    if found is not None and (space is None or found.outcome.sort is space or node.text != "P"):
        return found
    sort, name = law(reader.model.space if space is None else space), lone_name(node)
    if name is not None and name not in reader.bound:
        reader.unknowns.add(Var(name, sort))
        return Measure(Var(name, sort))
    arguments: list[Term] = []
    form = _with_random_indices(reader, node, arguments)
    is_conditional = (
        head_of(node).text == "P" and node.kind is Kind.SCRIPTS and not free(node.parts[1]).isdisjoint("tsnk")
    )
    return Measure(unknown(reader, form, arguments, sort, varies=is_conditional and bool(reader.means)))


def _with_random_indices(reader: Reader, node: Node, arguments: list[Term]) -> Node:
    """The node with a hole for each subscript, if it is a member of a family, and else for each bound letter."""
    is_indexed = node.kind is Kind.SCRIPTS and node.parts[1] and not node.parts[2]
    symbol = symbol_of(node) if is_indexed and node.parts[1].kind is not Kind.NUMERAL else None
    if symbol and len(symbol.slots) == 1 and head_of(node).text[0] not in "PE":
        arguments.append(reader.number(node.parts[1]))
        return Node(Kind.SCRIPTS, node.text, (node.parts[0], Node(Kind.SIGN, "#0"), EMPTY))
    return as_written(reader, node, arguments)


def measure_of(reader: Reader, operator: Node) -> tuple[Measure, str, Node]:
    """The measure that the scripts of E or P name, the letter that is drawn from it, and an exponent."""
    below, above = operator.parts[1:] or (EMPTY, EMPTY)
    power, above = (above, EMPTY) if above.text.isdigit() else (EMPTY, above)
    if not (below or above or (operator.parts and operator.text)):
        around = [each for each in reader.means if each.outcome.sort is reader.model.space]
        return around[-1] if around else reader.model.ambient, "", power
    if below.signs == ("\\sim",) and not above and (drawn := lone_name(below.parts[0])):
        found = reader.law(below.parts[2])
        is_declared = found is not None and (below.parts[2].text != "P" or reader.model.first_law is not None)
        return found if found and is_declared else any_law(reader, below.parts[2], REAL), drawn, power
    tagged = _tagged(reader, operator)
    found = Measure(tagged) if tagged is not None else None if above else reader.law(below)
    if found is None:
        is_own = not above and not operator.text and head_of(below).text[:1] in ("P", "Q")
        reader.guess(f"`{operator.written[:40]}` is an average against one probability measure")
        found = any_law(reader, below if is_own else Node(Kind.SCRIPTS, operator.text, (letter("P"), below, above)))
    return found, "", power


def as_sum(reader: Reader, operator: Node, body: Node) -> Node:
    """An average under a mass function `p(X, Y)` as a sum over the values of its variables. Else nothing."""
    mass, above = operator.parts[1:] or (EMPTY, EMPTY)
    if above or mass.kind is not Kind.APPLY or not head_of(mass).text.islower() or reader.law(mass):
        return EMPTY
    drawn, *given = mass.parts[1].inner.items(Kind.SPLIT)
    names = [each.text for each in drawn.items()]
    values = {name.upper(): letter(name.lower(), mass) for name in names}
    is_plain = all(each.kind is Kind.LETTER and len(each.text) == 1 for each in drawn.items())
    if not is_plain or any(value.text in free(body) for value in values.values()):
        return EMPTY
    reader.guess(f"`{mass.written[:40]}` is a mass function on finitely many values")
    for condition in (each for part in given for each in part.items() if each.signs == ("=",)):
        values[condition.written] = condition.parts[2]
    total = replaced(infix(Kind.PRODUCT, "\\cdot", [mass, Node(Kind.FENCE, "()", (body,))]), values)
    for name in sorted(map(str.lower, names), reverse=True):
        total = Node(Kind.BINDER, "\\sum", (letter(name, mass), EMPTY, total))
    return total


def integrands(reader: Reader, against: Measure, drawn: str, read: Callable[[], tuple[Term, ...]]) -> list[Lam]:
    """What `read` finds, as functions of the outcome. A letter `drawn` stands for the value drawn."""
    space = against.outcome.sort
    at = reader.new_variable("point", space)
    if drawn and space is REAL:
        with reader.binding({drawn: at}):
            terms = read()
    else:
        with reader.binding({drawn: COORDINATE(at)} if drawn and space is OUTCOME else {}), reader.averaging(against):
            terms = read()
    if space is not REAL:
        terms = tuple(substitute(term, {outcome(space): at}) for term in terms)
    random = {variable for term in terms for variable in term.free if is_random(variable)}
    if space is REAL and not drawn and len(random) == 1 and not reader.known.declared.get(min(random, key=str).name):
        terms = tuple(
            replace(term, {v(reader.outcome): at for v in random if not v.sort.parts[1].parts}) for term in terms
        )
    if not drawn and any(map(is_uncertain, terms)):
        raise Unread(f"it is unclear how the measure {against.term} acts on these random variables")
    if all(at not in term.free for term in terms) and any(term.free for term in terms) and not reader.known.pinned:
        reader.guess("nothing under an expectation is random")
    return [bind(at, term, drawn if space is REAL and drawn else outcome(space).name) for term in terms]
