"""What a symbol stands for: a bound variable, something defined, a constant, or a variable of its own."""

from dataclasses import replace

from symbolic import kernel
from symbolic.kernel.calculus import derivative
from symbolic.read.elaborate.glossary import Defined, Named, Use
from symbolic.read.elaborate.reader import COORDINATE, Reader, Unread, is_uncertain
from symbolic.read.elaborate.unknown import plain_text, structure, unknown, with_holes
from symbolic.read.parse.symbols import ABOVE, BESIDE, Slot, Symbol, free, head_of, key_of, lone_name, symbol_of
from symbolic.read.parse.tree import EMPTY, Kind, Node, letter
from symbolic.read.roles.solving import Role
from symbolic.read.roles.usage import INDEX_LETTERS, shape
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.build import e, maximum, outcome, pi
from symbolic.terms.glyphs import GREEK
from symbolic.terms.logic import And
from symbolic.terms.names import latex_name, parsed
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, Sort, function
from symbolic.terms.tree import Call, Notation, Term, Var, substitute


def symbol_and_power(reader: Reader, node: Node, sort: Sort = REAL) -> tuple[Term, Node] | None:
    """The value of a symbol with its arguments, and the superscript that is left to be an exponent."""
    is_call = node.kind is Kind.APPLY and node.parts[1].kind is Kind.FENCE
    symbol = symbol_of(node.parts[0] if is_call else node)
    if symbol is None:
        return None
    for form in (symbol.with_power_as_index(), symbol, symbol.with_numerals_in_name()) if not is_call else ():
        if form.key in reader.bound:
            return reader.bound[form.key], form.power
    if use := reader.look_up(node):
        _doubt_if_iterated(reader, use.symbol, node)
        return value_of(reader, use, sort), use.symbol.power
    found = _derivative(reader, node, symbol) if is_call else _constant(reader, symbol)
    if found is not None:
        return found, symbol.power
    if symbol.power and reader.known.usage.is_raised(symbol):
        symbol = symbol.with_power_as_index()
    elif symbol.slots and free(symbol.power) & INDEX_LETTERS and not reader.known.declared.get(shape(symbol)):
        reader.guess(f"the superscript of `{node.written[:40]}` is an exponent")
    symbol = reader.known.usage.folded(symbol)
    if is_call:
        return _call(reader, symbol, node, sort)
    return variable(reader, symbol, sort), symbol.power


def _doubt_if_iterated(reader: Reader, symbol: Symbol, node: Node) -> None:
    if symbol.power and BESIDE in symbol.positions:
        if symbol.power.written == "- 1":
            raise Unread(f"`{node.parts[0].written}` may be an inverse function or a reciprocal")
        reader.guess(f"`{node.parts[0].written}` is a power of the value")


def value_of(reader: Reader, use: Use, sort: Sort = REAL) -> Term:
    entry, nodes = use.entry, use.entry.arguments(use.symbol)
    if isinstance(entry, Named):
        arguments = [_argument(reader, node, wanted.sort) for node, wanted in zip(nodes, entry.parameters, strict=True)]
        return substitute(entry.value, dict(zip(entry.parameters, arguments, strict=True)))
    assert isinstance(entry, Defined)
    arguments = [reader.number(node) for node in nodes]
    parameters = [Var(f"parameter {number}", term.sort) for number, term in enumerate(arguments)]
    value = _defined(reader, entry, parameters, sort)
    return substitute(value, dict(zip(parameters, arguments, strict=True)))


def _defined(reader: Reader, entry: Defined, parameters: list[Var], sort: Sort) -> Term:
    """A definition at some parameters. Its other letters are those of the place where it was made."""
    own = dict(zip(map(key_of, entry.arguments(entry.symbol)), parameters, strict=True))
    hidden = sorted((free(entry.value.tree) & reader.bound.keys()) - own.keys()) if not entry.by_directive else []
    varying = [
        key for key in hidden if not reader.choices.is_second(f"whether `{entry.symbol.name}` varies with `{key}`")
    ]
    bound = {**{key: reader.bound[key] for key in varying}, **own}
    question = (entry, sort, *bound.items(), reader.means[-1:])
    if question not in reader.values:
        outer = reader.bound, reader.entries
        others = {name: found for name, found in reader.entries.items() if name != entry.symbol.name}
        reader.bound, reader.entries = bound, {**others, **entry.earlier}
        try:
            tree = reader.tree(entry.value)
            law = reader.law(tree) if sort is not PROP else None
            value = reader.proposition(tree) if sort is PROP else law.term if law else reader.number(tree)
            domain = And(*(reader.proposition(reader.tree(condition)) for condition in entry.domain))
        finally:
            reader.bound, reader.entries = outer
        if entry.domain:
            reader.doubt(f"`{entry.symbol.name}` may have values beyond those that are given")
        reader.values[question] = abbreviation(
            entry.symbol.notation(entry.fixed), *parameters, value=value, domain=domain
        )
    return reader.values[question]


def _argument(reader: Reader, node: Node, sort: Sort) -> Term:
    return point(reader, node) if sort is OUTCOME else reader.integer(node) if sort is INT else reader.number(node)


def point(reader: Reader, node: Node) -> Term:
    """The outcome at which a density is taken."""
    name = lone_name(node)
    if name is not None and name not in reader.bound and reader.look_up(node) is None:
        if name not in reader.roles.random:
            return Var(name, OUTCOME)
        if reader.sample in ("", name):
            reader.sample = name
            reader.doubt(f"`{name}` is the point of the space")
            return outcome()
    term = reader.number(node)
    if isinstance(term, Call) and term.function == COORDINATE:
        return term.argument
    raise Unread(f"a density is taken at `{node.written[:40]}`, which is not a point of its space")


def _constant(reader: Reader, symbol: Symbol) -> Term | None:
    if symbol.slots:
        return None
    known, name = reader.known, parsed(symbol.name)
    if (density := Var(symbol.name, function(OUTCOME, REAL))) in reader.model.densities:
        return density(outcome())
    if name.marks[-1:] in (("plus",), ("minus",)) and not known.declared.get(symbol.name):
        whole = str(replace(name, marks=name.marks[:-1]))
        if whole in reader.roles.seen or whole in reader.bound or known.declared.get(whole):
            reader.guess(
                f"`{latex_name(symbol.name)}` is the {'positive' if 'plus' in name.marks else 'negative'} part"
            )
            value = reader.number(letter(whole))
            return maximum(value if "plus" in name.marks else -value, 0)
    if symbol.name not in ("e", "pi") or known.declared.get(symbol.name):
        return None
    if symbol.name == "e" and "e" in known.usage.bound and not symbol.power:  # as an edge of a graph is
        return None
    if known.described.get(symbol.name) and not (symbol.name == "e" and free(symbol.power)):
        reader.guess(f"`{latex_name(symbol.name)}` is a variable")
        return None
    if symbol.name in known.usage.named:
        reader.guess(f"`{latex_name(symbol.name)}` is the usual constant")
    return e if symbol.name == "e" else pi


def _derivative(reader: Reader, node: Node, symbol: Symbol) -> Term | None:
    """`f'(x)`, where the document defines `f` and not `f'`."""
    name = parsed(symbol.name)
    if not name.primes or symbol.slots or reader.known.declared.get(symbol.name + BESIDE):
        return None
    use = reader.look_up(replace(node, parts=(letter(str(replace(name, primes=0))), node.parts[1])))
    if use is None or not isinstance(use.entry, Defined) or use.entry.fixed != (False,):
        return None
    parameter = Var("parameter 0")
    value = _defined(reader, use.entry, [parameter], REAL)
    for _ in range(name.primes):
        value = slope(value, parameter)
    if name.stem in "pq" and not use.entry.by_directive:
        reader.guess(f"`{latex_name(symbol.name)}` is a derivative")
    named = abbreviation(replace(use.symbol, name=symbol.name).notation([False]), parameter, value=value)
    return substitute(named, {parameter: reader.number(node.parts[1].inner)})


def slope(term: Term, along: Var) -> Term:
    """The kernel's derivative, which has a value where the term has one and the rules of differentiation apply."""
    try:
        value, conditions = derivative(term, along)
    except kernel.NotApplicable as error:
        raise Unread(str(error)) from None
    return partial(value, And(*kernel.obligations(term), *conditions))


def partial(value: Term, domain: Term) -> Term:
    """A term that has a value only where a condition holds, as the last of some cases has."""
    return abbreviation(Notation("#0", "#0"), value, value=value, domain=domain)


def variable(reader: Reader, symbol: Symbol, sort: Sort = REAL, beside: tuple[Term, ...] = ()) -> Term:
    """A symbol that stands for nothing else, at its indices and arguments, and at the outcome if it is random."""
    key = shape(symbol) if symbol.slots or not beside else symbol.name + BESIDE
    indices = [_index(reader, slot.node) for slot in symbol.slots]
    is_random = sort is PROP or key in reader.roles.random
    if is_random and any(map(is_uncertain, beside)) and Role.RANDOM not in reader.known.declared.get(key, ()):
        is_random = sort is PROP  # the argument is enough to account for the expectation
    hidden = [reader.outcome] if is_random else []
    result = INT if sort is REAL and key in reader.roles.integers else sort
    sorts = [*(term.sort for term in indices), *(REAL for _ in beside), *(term.sort for term in hidden)]
    found = Var(
        symbol.name + "^" * (ABOVE in symbol.positions and symbol.positions[0] != ABOVE), function(*sorts, result)
    )
    reader.shapes.add(key)
    is_word = len(symbol.stem) > 1 and symbol.stem not in GREEK
    if not reader.known.declared.get(key) and (beside or is_word or is_random or REAL in sorts):
        reader.unknowns.add(found)
    value = found(*indices, *beside, *hidden)
    if all(index.sort is INT for index in indices):
        return value
    shown = replace(symbol, slots=(*symbol.slots, *[Slot(BESIDE, EMPTY)] * len(beside)))
    return abbreviation(shown.notation([False] * len(shown.slots)), *indices, *beside, value=value)


def _index(reader: Reader, node: Node) -> Term:
    if node.kind is Kind.LETTER and node.text in reader.model.labels:
        return Var(node.text)
    arguments: list[Term] = []
    form = with_holes(reader, node, arguments)
    return arguments[0] if form.kind is Kind.SIGN and arguments else unknown(reader, form, arguments)


def _call(reader: Reader, symbol: Symbol, node: Node, sort: Sort) -> tuple[Term, Node]:
    """A function that the document does not define."""
    head, fence = node.parts
    if lone_name(fence.inner) == "omega" and shape(symbol) in reader.roles.random and "omega" not in reader.bound:
        return variable(reader, symbol, sort), symbol.power
    if _is_mass(reader, symbol, fence):
        return _mass(reader, symbol, node), EMPTY
    is_power = symbol.power.written.isdigit()
    if is_power:
        reader.guess(f"`{head.written}` is a power of the value")
    arguments: list[Term] = []
    if fence.text == "()" and (is_power or not symbol.power):
        inside = with_holes(reader, fence.inner, arguments)
        is_plain = (
            all(item.kind is Kind.SIGN and item.text[0] == "#" for item in inside.items()) and ";" not in inside.signs
        )
        if is_plain:
            return variable(reader, replace(symbol, power=EMPTY), sort, tuple(arguments)), symbol.power
        arguments = []
    scripts = [with_holes(reader, script, arguments) for script in head.parts[1 : 2 if is_power else 3]]
    name = replace(head, parts=(head.parts[0], *scripts, *[EMPTY] * is_power)) if head.parts else head
    form = replace(node, parts=(name, structure(reader, fence, arguments)))
    key = shape(symbol.with_arguments(fence))
    reader.shapes.add(key)
    varies = key in reader.roles.random and not any(map(is_uncertain, arguments))
    return unknown(reader, form, arguments, sort, varies=varies or sort is PROP), symbol.power if is_power else EMPTY


def _is_mass(reader: Reader, symbol: Symbol, fence: Node) -> bool:
    """Whether it is one of the mass functions that share a letter, as `p(x)`, `p(y)` and `p(y | x)` do."""
    is_undeclared = not reader.known.declared.get(symbol.name + BESIDE) and not symbol.slots and not symbol.power
    items = [slot.node for slot in Symbol("").with_arguments(fence).slots]
    return (
        symbol.name in ("p", "q")
        and is_undeclared
        and all(symbol_of(item) and head_of(item).kind is Kind.LETTER for item in items)
    )


def _mass(reader: Reader, symbol: Symbol, node: Node) -> Term:
    """It is told from the others by the letters of its arguments, whose order does not matter."""
    wanted, *given = (part.items() for part in node.parts[1].inner.items(Kind.SPLIT))
    conditions = [item for group in given for item in group]
    value = _joint(reader, symbol.name, [*wanted, *conditions])
    if conditions:
        reader.guess(f"`{symbol.name}` gives the masses of one joint law")
        value /= _joint(reader, symbol.name, conditions)
    shown: list[Term] = []
    form = replace(node, parts=(node.parts[0], structure(reader, node.parts[1], shown)))
    return abbreviation(Notation(plain_text(form.written), form.written), *shown, value=value)


def _joint(reader: Reader, letter_name: str, items: list[Node]) -> Term:
    items = sorted(items, key=lambda item: (_quantity(item), item.written))
    found = Var(f"{letter_name}({', '.join(map(_quantity, items))})", function(*(REAL for _ in items), REAL))
    reader.unknowns.add(found)
    return found(*map(reader.number, items))


def _quantity(argument: Node) -> str:
    return parsed(head_of(argument).text).stem.lower()
