"""Expectations, probabilities, indicators and independence in documents, and the directive `measure`."""

from collections.abc import Callable
from dataclasses import replace

from symbolic.read.context.directives import Language, Order, around, symbol_wanted
from symbolic.read.context.phrases import described
from symbolic.read.context.scope import Scope
from symbolic.read.elaborate.glossary import Named, with_entry
from symbolic.read.elaborate.letters import point
from symbolic.read.elaborate.propositions import enumerated, is_an_event
from symbolic.read.elaborate.ranges import bounds
from symbolic.read.elaborate.reader import Reader, Syntax, Unread, is_uncertain
from symbolic.read.elaborate.unknown import opaque, structured
from symbolic.read.parse.spellings import DOTS, INDICATOR
from symbolic.read.parse.symbols import BESIDE, Slot, Symbol, head_of, symbol_of
from symbolic.read.parse.tree import BRACKETS, EMPTY, Kind, Node, infix, letter, relation
from symbolic.read.roles.solving import AVERAGES, PROBABILITIES, Role, averaged, is_event
from symbolic.terms import definitions, ops
from symbolic.terms.build import Ind, Measure, outcome, probability
from symbolic.terms.logic import TRUE, And, is_app
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, function, measure
from symbolic.terms.tree import Lam, Term, Var, bind, substitute
from symbolic.theories.probability.integral_syntax import integral, likelihood_ratio
from symbolic.theories.probability.law_syntax import LAW_OF, any_law, as_sum, declared_law, integrands, measure_of

_VARIANCES = ("Var", "var", "V_bb")
_INDICATORS = (INDICATOR, "I_bb", "I_bf", "I", "chi", "ind")


def _mean(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.APPLY or head_of(node).text not in AVERAGES or not averaged(node) or reader.look_up(node):
        return None
    operator, operand = node.parts
    body, *given = (operand.inner if operand.is_a(Kind.FENCE, *BRACKETS) else operand).items(Kind.SPLIT)
    if body.kind is Kind.LIST or head_of(node).text.lower() == "cov":
        return None
    if not given and head_of(node).text not in _VARIANCES and (total := as_sum(reader, operator, body)):
        return reader.number(total)
    against, drawn, power = measure_of(reader, operator)
    value = _averaged(reader, against, drawn, lambda: reader.number(body), given, head_of(node).text in _VARIANCES)
    return value ** reader.number(power) if power else value


def _averaged(
    reader: Reader, against: Measure, drawn: str, body: Callable[[], Term], given: list[Node], is_variance: bool
) -> Term:
    if len(given) > 1:
        raise Unread("an expectation has two conditioning bars")
    parts = integrands(reader, against, drawn, lambda: (body(), *(_condition(reader, each) for each in given)))
    if not given:
        return (definitions.VARIANCE if is_variance else ops.INTEGRAL)(against.term, parts[0])
    value, condition = (part(against.outcome) for part in parts)
    mean = against.E(value, given=condition)
    return against.E((value - mean) ** 2, given=condition) if is_variance else mean


def _condition(reader: Reader, node: Node) -> Term:
    """An event, or a random variable. Several variables, or a sigma-field, count as one that is unknown."""
    if _is_event(reader, node) and all(_is_event(reader, item) for item in node.items()):
        return reader.proposition(node)
    if node.kind is not Kind.LIST and "_cal" not in head_of(node).text and is_uncertain(term := reader.number(node)):
        return term
    return opaque(reader, node)


def _is_event(reader: Reader, node: Node) -> bool:
    return is_event(node) or is_an_event(reader, node)


def _probability(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.APPLY or node.parts[1].kind is not Kind.FENCE or reader.look_up(node):
        return None
    operator, (happens, *given) = node.parts[0], node.parts[1].inner.items(Kind.SPLIT)
    name, power = head_of(node).text, EMPTY
    against = reader.law(operator) if name not in PROBABILITIES or reader.look_up(operator) else None
    if against is None:
        is_named = symbol_of(happens) is not None and head_of(happens).text[0] in "ABCEFG"
        is_chance = (
            _is_event(reader, happens)
            or is_named
            or (name in ("P_bb", "Pr") and happens.kind is not Kind.LIST and not symbol_of(happens))
        )
        if name not in PROBABILITIES or not is_chance:
            return None
        against, _, power = measure_of(reader, operator) if name[0] == "P" else (any_law(reader, operator), "", EMPTY)
    elif node.parts[1].text == "[]" and not _is_event(reader, happens):
        return ops.INTEGRAL(against.term, integrands(reader, against, "", lambda: (reader.number(happens),))[0])
    is_on_event = all(_is_event(reader, item) or item.text in tuple("ABCEG") for each in given for item in each.items())
    if given and not is_on_event:
        chance = _averaged(reader, against, "", lambda: Ind(reader.proposition(happens)), given, False)
    else:
        parts = integrands(reader, against, "", lambda: tuple(map(reader.proposition, (happens, *given))))
        chance = against(And(*(part(against.outcome) for part in parts)))
        chance = chance / against(parts[1]) if given else chance
    return chance ** reader.number(power) if power else chance


def _indicator(reader: Reader, node: Node) -> Term | None:
    """`1_A`, `1{X > 0}`, `I(A)` and `1_A(x)`."""
    if node.kind is Kind.PRODUCT and len(node.parts) == 3 and node.parts[0].text == "1" and not node.signs[0]:
        return (
            Ind(reader.proposition(node.parts[2]))
            if node.parts[2].kind is Kind.FENCE and is_event(node.parts[2])
            else None
        )
    name = head_of(node).text
    if not node.parts or (name not in _INDICATORS and name != "1") or reader.look_up(node):
        return None
    operator = node.parts[0] if node.kind is Kind.APPLY else node
    below, beside = operator.parts[1] if operator.parts else EMPTY, node.parts[1] if node.kind is Kind.APPLY else EMPTY
    event = below or beside
    if not event or (operator.parts and operator.parts[2]):
        return None
    if name in ("I", "chi", "ind", "I_bf", "I_bb") and (
        event.inner.kind is Kind.SPLIT or ";" in event.inner.signs or not _is_event(reader, event)
    ):
        return None
    if below and beside:
        if is_an_event(reader, below) and reader.model.base is not None:
            return Ind(substitute(reader.proposition(below), {outcome(): point(reader, beside.inner)}))
        return Ind(reader.proposition(relation(beside.inner, "\\in", below)))
    try:
        return Ind(reader.proposition(event.inner if event.is_a(Kind.FENCE, "{}") else event))
    except Unread:
        return Ind(structured(reader, event.inner, PROP))


def _relation(reader: Reader, node: Node) -> Term | None:
    if node.kind is not Kind.RELATION:
        return None
    left, sign, right = node.parts
    ambient = reader.model.ambient
    if sign.text == "\\perp" and not any(map(reader.known.usage.is_array, (head_of(left).text, head_of(right).text))):
        return _independent(reader, infix(Kind.LIST, ",", [left, right]))
    if sign.text == "\\ll" and all(
        reader.law(side) or head_of(side).text in ("P", "Q", "P_bb", "Q_bb", "mu", "nu") for side in (left, right)
    ):
        return any_law(reader, left) << any_law(reader, right)
    if sign.text in ("=", "\\ne", ":=") and any(side.text != "P" and reader.law(side) for side in (left, right)):
        space = next(law.outcome.sort for side in (left, right) if (law := reader.law(side)))
        return (ops.NE if sign.text == "\\ne" else ops.EQ)(
            *(any_law(reader, side, space).term for side in (left, right))
        )
    if sign.text != "\\sim" or reader.means:
        return None
    law = any_law(reader, right, REAL)
    if law.outcome.sort is not REAL:
        if law.term != ambient.term:
            raise Unread(f"a variable is drawn from `{right.written}`, but a bare E refers to {ambient.term}")
        return TRUE
    value = reader.number(left)
    if not is_uncertain(value):
        raise Unread("there is no exact meaning to `\\sim`")
    return ambient.law_of(value).equals(law)


def _independent(reader: Reader, listed: Node) -> Term:
    ambient = reader.model.ambient
    if not any(item.is_sign(DOTS) for item in listed.items()):
        if len(listed.items()) != 2:
            raise Unread("only two variables, or a list with dots, can be said to be independent")
        return ambient.independent(*(_random(reader, item) for item in listed.items()))
    general, header = enumerated(listed)
    index = reader.new_variable(header.parts[0].text, INT)
    with reader.binding({header.parts[0].text: index}):
        found, member = bounds(index, reader.proposition(header)), _random(reader, general)
    assert found.low is not None
    assert found.high is not None
    return definitions.MUTUALLY_INDEPENDENT(
        ambient.term, found.low, found.high, bind(index, ambient.bound(member), "i")
    )


def _random(reader: Reader, node: Node) -> Term:
    if not is_uncertain(term := reader.number(node)):
        raise Unread(f"`{node.written[:40]}` is not known to be random")
    return term


def _in_words(reader: Reader, node: Node) -> Term | None:
    """What the properties below stand for, and a relation that holds almost surely."""
    last = node.parts[-1] if node.kind is Kind.RELATION else EMPTY
    if last.kind is Kind.PRODUCT and last.parts[-1].text.strip("() ") in ("a.s.", "almost surely"):
        value = replace(last, parts=last.parts[:-2]) if len(last.parts) > 3 else last.parts[0]
        return reader.model.ambient.almost_surely(reader.proposition(replace(node, parts=(*node.parts[:-1], value))))
    if node.kind is not Kind.APPLY or not node.parts[0].is_a(Kind.WORD, "independent", "subgaussian"):
        return None
    if node.parts[0].text == "independent":
        return _independent(reader, node.parts[1].inner)
    variable, scale = node.parts[1].inner.items()
    return reader.model.ambient.subgaussian(_random(reader, variable), reader.number(scale))


def _is_finite(term: Term) -> Term | None:
    if is_app(term, definitions.VARIANCE):
        against = Measure(term.args[0])
        value = term.args[1](against.outcome)
        return And(against.integrable(value), against.integrable(value**2))
    if not is_app(term, ops.INTEGRAL):
        return None
    against_term, integrand = term.args
    assert isinstance(integrand, Lam)
    if is_app(integrand.body, definitions.ABS):
        integrand = Lam(integrand.domain, integrand.body.args[0], integrand.name)
    return ops.INTEGRABLE(against_term, integrand)


def _measure(scope: Scope, order: Order) -> Scope:
    if not order.clauses:
        raise Unread("nothing follows it")
    for clause in order.clauses:
        laws, density = around(clause, r"with\s+density")
        for law in [laws] if density else laws.items():
            scope = _with_measure(scope, order, law, density.parts[0] if density.kind is Kind.APPLY else density)
    return scope


def _with_measure(scope: Scope, order: Order, law: Node, density: Node) -> Scope:
    name = symbol_wanted(law).with_numerals_in_name()
    if name.slots:
        raise Unread(f"a measure needs a plain name, not `{law.written}`")
    declared, tags = probability(name.name), [name.name]
    model, named = replace(scope.model, first_law=scope.model.first_law or declared), scope.named
    named = with_entry(named, Named(name, (), (), declared.term))
    if density:
        tags.append(symbol_wanted(density).with_numerals_in_name().name)
        values, at = Var(tags[1], function(OUTCOME, REAL)), Var("the point", OUTCOME)
        named = with_entry(named, Named(Symbol(tags[1], (Slot(BESIDE, letter("x")),)), (False,), (at,), values(at)))
        base = model.base or Measure(Var("lambda", measure(OUTCOME)))
        model = replace(model, base=base, densities=model.densities | {values})
        scope = scope.adding(order.implied(declared.has_density(values(outcome()), base)))
    for tag in tags:
        named = with_entry(named, Named(Symbol(LAW_OF + tag), (), (), declared.term))
    return replace(scope, model=model, named=named)


_RANDOM = Role.RANDOM
_MEAN, _SQUARE = r"\mathbb{E}[x] < \infty", r"\mathbb{E}[x^2] < \infty"
LANGUAGE = Language(
    Syntax(
        numbers=(_mean, _indicator, _probability, integral, likelihood_ratio),
        propositions=(_in_words, _relation),
        laws=(declared_law,),
        finiteness=(_is_finite,),
    ),
    (
        described(r"random variables?", role=_RANDOM),
        described(r"events?", role=Role.EVENT),
        described(r"probability (?:measures?|distributions?)(?: on the same space)?", role=Role.LAW),
        described(r"square integrable", _MEAN, _SQUARE, role=_RANDOM),
        described(r"integrable", _MEAN, role=_RANDOM),
        described(r"independent(?! of)", r"\operatorname{independent}(x)", role=_RANDOM, of_list=True),
        described(r"(?:with )?mean VALUE", _MEAN, r"\mathbb{E}[x] = a", role=_RANDOM),
        described(r"(?:with )?variance VALUE", _MEAN, _SQUARE, r"\operatorname{Var}(x) = a", role=_RANDOM),
        described(r"zero mean|centred|centered", _MEAN, r"\mathbb{E}[x] = 0", role=_RANDOM),
        described(r"VALUE sub ?gaussian", r"\operatorname{subgaussian}(x, a)", role=_RANDOM, certain=False),
    ),
    {"measure": _measure},
)
