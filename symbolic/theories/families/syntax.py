"""The named families of laws in documents."""

from dataclasses import replace

from symbolic.read.context.directives import Language
from symbolic.read.context.phrases import described
from symbolic.read.context.scope import Scope, Source
from symbolic.read.elaborate.glossary import Named, look_up, with_entry
from symbolic.read.elaborate.letters import partial
from symbolic.read.elaborate.reader import Reader, Syntax, Unread
from symbolic.read.parse.symbols import BESIDE, Slot, Symbol, symbol_of
from symbolic.read.parse.tree import Kind, Node, letter
from symbolic.read.roles.solving import Role
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.build import Measure
from symbolic.terms.defining import unfolded, with_arguments
from symbolic.terms.inspection import as_app
from symbolic.terms.names import notation
from symbolic.terms.sorts import INT, OUTCOME, REAL, function, is_law
from symbolic.terms.tree import Term, Var
from symbolic.theories.families.constants import FAMILIES
from symbolic.theories.probability.law_syntax import LAW_OF

_ALIASES = {"N_cal": "Normal", "Ber": "Bernoulli", "Bern": "Bernoulli", "Bin": "Binomial", "Poi": "Poisson"}
_ALIASES |= {"Pois": "Poisson", "Exp": "Exponential", "Unif": "Uniform", "Geom": "Geometric", "U_cal": "Uniform"}
_ONE_CONVENTION = ("Normal", "Bernoulli", "Binomial", "Poisson", "Beta", "Uniform")


def family_of(reader: Reader, node: Node) -> str | None:
    symbol = symbol_of(node.parts[0]) if node.kind is Kind.APPLY and node.parts[1].kind is Kind.FENCE else None
    if symbol is None or symbol.slots or symbol.power or reader.look_up(node):
        return None
    is_pair = len(node.parts[1].inner.items()) == 2
    is_normal = (
        symbol.name == "N" and is_pair and any(sign in node.parts[1].written for sign in ("sigma", "0, 1", ", 1)"))
    )
    name = "Normal" if is_normal else _ALIASES.get(symbol.name, symbol.name)
    return name if name in FAMILIES and (is_pair or name != "Gamma" or node.parts[1].inner.kind is Kind.SPLIT) else None


def member(reader: Reader, name: str, parameters: Node) -> Term:
    op, items = FAMILIES[name], parameters.items()
    if len(items) != len(op.parameters):
        raise Unread(f"{name} takes {len(op.parameters)} parameters, not {len(items)}")
    if name not in _ONE_CONVENTION and not reader.known.pinned:
        assert op.definition is not None
        reader.guess(f"{name} has the parameters {', '.join(each.name for each in op.definition.parameters)}")
    return op(
        *(
            (reader.integer if sort is INT else reader.number)(item)
            for sort, item in zip(op.parameters, items, strict=True)
        )
    )


def _law(reader: Reader, node: Node) -> Term | None:
    name = family_of(reader, node)
    if name is None or _point_and_parameters(node.parts[1].inner):
        return None
    return member(reader, name, node.parts[1].inner)


def _point_and_parameters(inner: Node) -> tuple[Node, ...]:
    return inner.operands if inner.signs in ((";",), ("\\mid",)) else ()


def _density(reader: Reader, node: Node) -> Term | None:
    """`N(x; m, v)` and `N(x | m, v)`."""
    name = family_of(reader, node)
    if name is None or not (parts := _point_and_parameters(node.parts[1].inner)):
        return None
    law = as_app(member(reader, name, parts[1]))
    assert law.op.definition is not None
    assert law.op.definition.domain is not None
    return partial(_density_of(law, reader.number(parts[0])), with_arguments(law.op.definition.domain, law))


def _density_of(law: Term, point: Term) -> Term:
    return as_app(unfolded(as_app(law))).args[1](point)


def _name_declared_measures(scope: Scope) -> Scope:
    """`given P = Ber(p)` of a declared measure: it is that law on the line, and its density is that family's."""
    for fact in scope.facts:
        tree = fact.statement.tree
        use = look_up(scope.named, tree.parts[0]) if fact.source is Source.DIRECTIVE and tree.signs == ("=",) else None
        declared = use.entry.value if use and isinstance(use.entry, Named) else None
        if isinstance(declared, Var) and is_law(declared.sort):
            reader = scope.elaborator.with_roles([], [fact.statement]).reader()
            if (law := _law(reader, reader.calls.resolved(tree.parts[2]))) is not None:
                scope = _with_family(scope.without(lambda old: old is fact), declared, law)  # noqa: B023
    return scope


def _with_family(scope: Scope, declared: Var, law: Term) -> Scope:
    value, named, model = abbreviation(notation(declared.name), value=law), scope.named, scope.model
    for tag in [key for key, found in named.items() if isinstance(found[0], Named) and found[0].value == declared]:
        named = with_entry(named, Named(Symbol(tag), (), (), value))
        density, x = Var(tag.removeprefix(LAW_OF), function(OUTCOME, REAL)), Var("the point")
        if density in model.densities:
            at_point = abbreviation(notation(density.name, 0, 1), x, value=_density_of(law, x))
            named = with_entry(
                named, Named(Symbol(density.name, (Slot(BESIDE, letter("x")),)), (False,), (x,), at_point)
            )
            model = replace(model, densities=model.densities - {density})
    first = Measure(value) if model.first_law == Measure(declared) else model.first_law
    model = replace(model, base=model.base if model.densities else None, first_law=first)
    scope = scope.without(lambda old: old.term is not None and declared in old.term.free)
    return replace(scope, named=named, model=model)


LANGUAGE = Language(
    Syntax(numbers=(_density,), laws=(_law,)),
    (
        described(r"standard (?:gaussian|normal)s?", r"x \sim \mathcal{N}(0, 1)", role=Role.RANDOM),
        described(
            r"(?:gaussian|normal)(?: random variables?)? with mean VALUE and variance VALUE",
            r"x \sim \mathcal{N}(a, b)",
            role=Role.RANDOM,
        ),
        described(
            r"bernoulli(?: random variables?)? with (?:mean|parameter) VALUE",
            r"x \sim \mathrm{Ber}(a)",
            role=Role.RANDOM,
        ),
    ),
    afterwards=(_name_declared_measures,),
)
