"""Hypotheses in words: "a positive integer n", "x lies in the unit interval", "they add up to T"."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from symbolic.read.context import vocabulary
from symbolic.read.context.definitions import defined_symbol, is_in_use, let
from symbolic.read.context.directives import declare
from symbolic.read.context.hypotheses import add, reintroduce, suppose
from symbolic.read.context.models import declare_measure
from symbolic.read.formulas.propositions import listed
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.readings import readings
from symbolic.read.formulas.scope import Fact, Scope, is_random
from symbolic.read.formulas.symbols import lone_name, spoken_of, whole_symbol
from symbolic.read.tex.cleaning import formula_of
from symbolic.read.tex.nodes import Node, Nodes, Unread, has, split, written
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Term, Var, fresh, substitute

_FORMULAS = {
    "natural": ("# \\in \\mathbb{N}",),
    "square": ("\\mathbb{E}[#^2] < \\infty", "\\mathbb{E}[#] < \\infty"),
    "integrable": ("\\mathbb{E}[#] < \\infty",),
    "open unit": ("# \\in (0, 1)",),
    "unit": ("# \\in [0, 1]",),
    "strictly between": ("# > @", "# < ?"),
    "between": ("# \\ge @", "# \\le ?"),
    "bernoulli": ("# \\sim \\mathrm{Ber}(@)",),
    "standard": ("# \\sim \\mathcal{N}(0, 1)",),
    **{bound: (f"# {bound}",) for bound in ("> 0", "\\ge 0", "< 0", "\\le 0", "\\ne 0")},
    **{relation: (f"# {relation} @",) for relation in ("\\ge", "\\le", ">", "<", "\\in")},
}
_OF_RANDOM = ("random", "independent", "subgaussian", "square", "integrable", "standard", "bernoulli")
_MOMENTS = ("mean", "variance", "deviation", "centred", "gaussian")


@dataclass
class Description:
    """The properties that some words give, each with the formulas that complete it."""

    properties: dict[str, list[Nodes]] = field(default_factory=dict)
    length: int = 0  # of the text that was understood


def described(text: str, formulas: dict[str, Nodes]) -> Description:
    """Read properties, and the small words between them, from the start of the text for as long as they go on."""
    found, position = Description(), 0
    while position < len(text):
        matches = ((name, pattern.match(text, position)) for name, pattern in vocabulary.PROPERTIES.items())
        name, match = next(((name, match) for name, match in matches if match), ("", None))
        if match is not None:
            found.properties[name] = [formulas[key] for key in match.groupdict().values() if key]
        elif (match := vocabulary.FILLER.match(text, position)) is None:
            break
        position = match.end() + 1
        if name or match[0] in ("constant", "constants", "number", "numbers", "arbitrary"):
            found.length = position
    return found


def adjectives(before: str, formulas: dict[str, Nodes]) -> Description:
    """The properties that stand just before a symbol, as in "a positive integer n" or "a positive rate r"."""
    words = before.split()
    for start in range(max(len(words) - 6, 0), len(words)):
        text = " ".join(words[start:])
        found = described(text, formulas)
        noun = text[found.length :]
        is_predicate = vocabulary.COPULA.search(" ".join(words[max(start - 1, 0) : start + 1])) is not None
        names_kind = not noun and not found.properties.keys().isdisjoint(("integer", "real", "random", "event"))
        ends_in_noun = (
            re.fullmatch(r"\w{4,}|gap|", noun) and not vocabulary.CUES.match(noun) and not vocabulary.COPULA.match(noun)
        )
        if found.properties and (names_kind or (ends_in_noun and not is_predicate)):
            return found
    return Description()


def predicate(after: str, formulas: dict[str, Nodes]) -> Description:
    """The properties that follow a symbol, unless they are those of the next, as in "x and a positive integer n"."""
    found = described(after, formulas)
    starts_next = re.match(r"(?:, )?(?:and|,) (?:(?:an?|the|any|every|each)\b|§)", after)
    precedes_next = after[found.length :].startswith("§") and not vocabulary.COPULA.match(after)
    return Description() if starts_next or (precedes_next and not any(found.properties.values())) else found


def filled(template: str, subject: Nodes, *values: Nodes) -> list[Node]:
    """A formula with the subject for `#`, and the values for `@` and `?`."""
    slots = dict(zip("#@?", (subject, *values), strict=False))

    def walk(nodes: Nodes) -> list[Node]:
        parts = (slots[node.text] if node.is_sign(*slots) else [node.holding(walk(node.items))] for node in nodes)
        return [node for part in parts for node in part]

    return walk(formula_of(template))


def apply(scope: Scope, subject: Nodes, description: Description, kind: Fact, position: int) -> None:
    """Raises `Unread` if a property cannot be put into a formula. `position` is the subject's among several."""
    properties, items = description.properties, split(subject, ",")
    members = [item for item in items if written(item) != "\\dots" and not has(item, "\\dots")]
    names = sorted({symbol.name for item in members if (symbol := whole_symbol(item))} | _scalars(members))
    is_exact = scope.exact.issuperset(names[:1])
    if not properties.keys().isdisjoint(("real", "random", "integer", "law")):
        reintroduce(scope, names, kind)
    for member in members if not is_exact else ():
        for word in ("integer", "event", "function"):
            if word in properties:
                declare(scope, word, member, exact=False)
        if not properties.keys().isdisjoint(_OF_RANDOM) or ("gaussian" in properties and names[0][0].isupper()):
            declare(scope, "random", member, exact=False)
    if "real" in properties and not is_exact and "random" not in properties:
        for name in names:
            if (typed := scope.typed.get(Var(name))) is not None and not any(typed in f.term.free for f in scope.facts):
                del scope.typed[Var(name)]
    if properties.keys() <= {"real", "law"} and properties:
        scope.unrestricted.update(names)
    for name, values in properties.items():
        for template in _FORMULAS.get(name, ()):
            for each in items if len(members) == len(items) else [subject]:
                suppose(scope, _about(template, each, values), kind)
    for template in _FORMULAS["strictly between"] if "between" in properties else ():
        suppose(scope, _about(template, subject, properties["between"]), replace(kind, firm=False))
    if "total" in properties or "weights" in properties or ("law" in properties and len(members) < len(items)):
        total = properties.get("total", [formula_of("1")])[0]
        suppose(scope, filled("# = @", _sum(items), total), kind)
        if "total" not in properties:
            suppose(scope, filled("# \\ge 0", subject), kind)
    if "law" in properties and len(members) == len(items) and not is_exact:
        _laws(scope, members, properties, kind, position)
    if "subgaussian" in properties:
        _subgaussian(scope, subject, properties["subgaussian"][0], kind)
    if not properties.keys().isdisjoint(_MOMENTS) and not is_exact:
        for each in items if len(members) == len(items) else [subject]:
            _moments(scope, each, properties, kind)
    scope.declared.update(names)


def _laws(scope: Scope, names: list[list[Node]], properties: dict[str, list[Nodes]], kind: Fact, position: int) -> None:
    """Declare measures, if the text names them as one names measures and not as one names their masses."""
    densities = [item for value in properties.get("densities", ()) for item in split(value, ",")][position:]
    for number, name in enumerate(names):
        if lone_name(name) and (name[0].text[0].isupper() or len(name[0].text) > 1):
            declare_measure(scope, name, densities[number] if number < len(densities) else (), kind)
        else:
            raise Unread("cannot tell a measure from its masses:", name[0])


def _subgaussian(scope: Scope, subject: Nodes, scale: Nodes, kind: Fact) -> None:
    """By one convention such a variable has mean 0, and by another it need not."""
    if has(subject, ",") or has(scale, "^"):
        raise Unread("cannot tell the scale of each sub-Gaussian variable")
    read = readings(scope, lambda reader: scope.ambient.subgaussian(reader.number(subject), reader.number(scale)))
    add(scope, read[0].value, kind)
    suppose(scope, filled("\\mathbb{E}[#] = 0", subject), replace(kind, firm=False))


def independent(scope: Scope, subjects: list[Nodes], kind: Fact) -> None:
    """Two random variables, or those of a list `X_1, ..., X_n`."""
    items = [item for subject in subjects for item in split(subject, ",")]

    def read(reader: Reader) -> Term:
        if not any(has(item, "\\dots") for item in items):
            if len(items) != 2:
                raise Unread("cannot say that three variables with different names are independent")
            return scope.ambient.independent(*map(reader.number, items))
        general, header = listed(items)
        ends, index = split(header[-1].items, ","), reader.new_variable(header[0].text, INT)
        with reader.binding(header[0].text, index):
            member = reader.number(general)
        low, high = (reader.integer(reader.number(end)) for end in (ends[0], ends[-1]))
        if low is None or high is None:
            raise Unread("the ends of a list must be integers")
        shown = fresh(header[0].text, INT, member.free)
        return scope.ambient.mutually_independent((shown, low, high), substitute(member, {index: shown}))

    add(scope, readings(scope, read)[0].value, kind)


def _scalars(members: list[list[Node]]) -> set[str]:
    return {symbol.with_numerals_in_name().name for item in members if (symbol := whole_symbol(item))}


def _about(template: str, subject: Nodes, values: list[Nodes]) -> list[Node]:
    """A formula about a symbol, or about each member of a list `x_1, ..., x_n`."""
    if not has(subject, ","):
        return filled(template, subject, *values)
    general, header = listed(split(subject, ","))
    return filled("\\forall # : @", header, filled(template, general, *values))


def _sum(items: list[list[Node]]) -> list[Node]:
    if not any(has(item, "\\dots") for item in items):
        if len(items) == 1:
            raise Unread("cannot tell which terms are added")
        return [node for item in items for node in (*formula_of("+"), *item)][1:]
    general, header = listed(items)
    return filled("\\sum_{@} #", general, header)


def _moments(scope: Scope, subject: Nodes, properties: dict[str, list[Nodes]], kind: Fact) -> None:
    typed = [typed for typed in scope.typed.values() if typed.name in spoken_of(subject[:3]) and is_random(typed)]
    mean = formula_of("0") if "centred" in properties else next(iter(properties.get("mean", ())), None)
    variance = next(iter(properties.get("variance", ())), None)
    if "deviation" in properties:
        variance = filled("(#)^2", _symbol_of(properties["deviation"][0]))
    if not typed:
        raise Unread("a mean or a variance is given to something that is no random variable")
    mean, variance = (value and _symbol_of(value) for value in (mean, variance))
    if "gaussian" in properties:
        if not (mean and variance):
            raise Unread("a Gaussian needs a mean and a variance")
        suppose(scope, _about("# \\sim \\mathcal{N}(@, ?)", subject, [mean, variance]), kind)
        return
    for value, moment, finite in (
        (mean, "\\mathbb{E}[#]", "integrable"),
        (variance, "\\operatorname{Var}(#)", "square"),
    ):
        if not value:
            continue
        for template in _FORMULAS[finite]:
            suppose(scope, _about(template, subject, []), kind)
        symbol = defined_symbol(scope, value)
        if symbol is not None and not symbol.slots and not has(subject, ",") and not is_in_use(scope, symbol):
            let(scope, value, filled(moment, subject), kind)
        else:
            suppose(scope, _about(moment + " = @", subject, [value]), kind)
        scope.declared.update(spoken_of(value))


def _symbol_of(value: Nodes) -> Nodes:
    """In "with variance v > 0", the variance is v."""
    return split(value, ">", "\\ge", "\\in")[0]
