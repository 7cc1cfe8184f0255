"""Carry out the directives that change a scope. `by`, `assume` and `skip` are for whoever walks the steps."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbolic.read.context import forms
from symbolic.read.context.hypotheses import definition, for_its_parameters, supposing
from symbolic.read.context.phrases import Property
from symbolic.read.context.scope import Fact, Scope, Source
from symbolic.read.elaborate.glossary import Named, look_up
from symbolic.read.elaborate.propositions import is_an_event
from symbolic.read.elaborate.reader import Syntax, Unread
from symbolic.read.elaborate.readings import Elaborator, Reading, Statement, built
from symbolic.read.elaborate.sets import is_explicit
from symbolic.read.parse.displays import inline_chain
from symbolic.read.parse.formulas import Formula, clauses, formula, tree_of
from symbolic.read.parse.spellings import DOTS
from symbolic.read.parse.symbols import Symbol, free, lone_name, whole_symbol
from symbolic.read.parse.tree import Kind, Node, infix, letter, relation, replaced
from symbolic.read.roles.solving import Role
from symbolic.read.roles.usage import BASE_QUESTION
from symbolic.read.scan.outline import Directive
from symbolic.read.scan.tokens import SPACE, Token, spelling
from symbolic.terms import ops
from symbolic.terms.errors import InputError
from symbolic.terms.logic import is_app
from symbolic.terms.tree import Term, subterms

FOR_STEPS = ("by", "assume", "skip")
_DECLARATIONS = {"integer": Role.INTEGER, "function": Role.FUNCTION, "random": Role.RANDOM, "event": Role.EVENT}


@dataclass(frozen=True)
class Order:
    """A directive: its first word, and the clauses between its semicolons."""

    keyword: str
    clauses: list[list[Token]]
    at: Token

    def fact(self, statement: Statement, role: Role | None = None) -> Fact:
        return Fact(statement, self.at, Source.DIRECTIVE, True, role, keyword=self.keyword)

    def implied(self, term: Term) -> Fact:
        return replace(self.fact(built(letter(self.keyword))), source=Source.MODEL, term=term)


@dataclass(frozen=True)
class Language:
    """All that some theories add to the reader."""

    syntax: Syntax = field(default_factory=Syntax)
    properties: Sequence[Property] = ()
    directives: Mapping[str, Callable[[Scope, Order], Scope]] = field(default_factory=dict)
    afterwards: Sequence[Callable[[Scope], Scope]] = ()  # each may put what `given` and `let` said in a better form

    def __add__(self, other: Language) -> Language:
        return Language(
            self.syntax + other.syntax,
            (*self.properties, *other.properties),
            {**self.directives, **other.directives},
            (*self.afterwards, *other.afterwards),
        )


def order_of(directive: Directive, language: Language) -> Order:
    word, rest = first_word(directive.tokens)
    keywords = ("given", "let", *_DECLARATIONS, *language.directives, *FOR_STEPS)
    if word not in keywords:
        cause = f"`{word or spelling(directive.tokens).strip()}` is no directive; use one of {', '.join(keywords)}"
        raise InputError(cause, directive.at.file, directive.at.line)
    found: list[list[Token]] = [[]]
    depth = 0
    for token in rest:
        depth += (token.text in ("(", "[", "{", "\\{")) - (token.text in (")", "]", "}", "\\}"))
        if token.text == ";" and depth <= 0:
            found.append([])
        else:
            found[-1].append(token)
    return Order(word, [clause for clause in found if spelling(clause).strip()], directive.at)


def first_word(tokens: Sequence[Token]) -> tuple[str, list[Token]]:
    rest = list(tokens)
    while rest and rest[0].text == SPACE:
        rest.pop(0)
    length = next((n for n, token in enumerate(rest) if not (token.text.isalpha() and len(token.text) == 1)), len(rest))
    return spelling(rest[:length]), rest[length:]


def around(tokens: list[Token], words: str) -> tuple[Node, Node]:
    """The formulas before and after some words."""
    text = "".join(token.text if len(token.text) == 1 else "\0" for token in tokens)
    found = re.search(rf"(?<![a-zA-Z])\s*{words}(?![a-zA-Z])", text)
    start, end = found.span() if found else (len(tokens), len(tokens))
    return formula(tokens[:start]).tree, formula(tokens[end:]).tree


def symbol_wanted(node: Node) -> Symbol:
    symbol = whole_symbol(node, power_is_index=True)
    if symbol is None:
        raise Unread(f"a symbol is wanted in place of `{node.written}`")
    return symbol


def statement_of(whole: Formula) -> Statement:
    """A formula that is one chain of relations, by its sides."""
    chain = inline_chain(whole) if whole.tree.kind is Kind.RELATION and whole.glyphs else None
    if chain is None or len(chain.sides) != len(whole.tree.operands):
        return Statement((whole,))
    return Statement(tuple(chain.sides), whole.tree.signs)


def only_reading(elaborator: Elaborator, statement: Statement) -> Reading:
    """Raises `Unread` if it has none, or several."""
    reading = elaborator.read(statement)
    for question in (each for each in reading.questions if not each.is_settled and each.text != BASE_QUESTION):
        if replace(elaborator, flipped=frozenset((question.text,))).read(statement).term != reading.term:
            raise Unread(f"{question.text} can be read in two ways; add brackets")
    return reading


def term_of(scope: Scope, hypothesis: Statement) -> Term:
    term = only_reading(scope.elaborator.with_roles([], [hypothesis]), hypothesis).term
    if any(is_app(part, ops.LESSSIM) for part in subterms(term)):
        raise Unread("a hypothesis cannot hold up to a constant")
    return term


def carry_out(scope: Scope, order: Order, language: Language) -> tuple[Scope, list[tuple[Scope, Statement]]]:
    """The new scope, and what must be checked of the values that were picked.

    Raises `InputError`: a directive that is not understood would change the meaning of the steps after it.
    """
    checks: list[tuple[Scope, Statement]] = []
    try:
        if order.keyword in language.directives:
            return language.directives[order.keyword](scope, order), []
        if not order.clauses:
            raise Unread("nothing follows it")
        for clause in map(formula, order.clauses):
            scope = _clause(scope, order, clause, checks)
        for improve in language.afterwards:
            scope = improve(scope)
    except (Unread, InputError) as error:
        cause = error.cause if isinstance(error, InputError) else error
        raise InputError(
            f"cannot read this `{order.keyword}` directive: {cause}", order.at.file, order.at.line
        ) from None
    return scope, checks


def _clause(scope: Scope, order: Order, clause: Formula, checks: list[tuple[Scope, Statement]]) -> Scope:
    scope = replace(scope, doubted={name: line for name, line in scope.doubted.items() if name not in clause.names})
    if order.keyword in _DECLARATIONS:
        for item in clause.tree.items():
            if not item.is_sign(DOTS):
                symbol_wanted(item)
        return scope.adding(order.fact(Statement((clause,)), _DECLARATIONS[order.keyword]))
    if order.keyword == "let":
        return _let(scope, order, statement_of(clause), checks)
    parts = clauses(clause.tree)
    for statement in [statement_of(clause)] if len(parts) == 1 or clause.is_ambiguous else map(built, parts):
        scope = supposing(scope, order.fact(statement))
        term_of(scope, statement)
    return scope


def _let(scope: Scope, order: Order, equation: Statement, checks: list[tuple[Scope, Statement]]) -> Scope:
    if not forms.is_equation(equation.tree) or not all(equation.tree.operands):
        raise Unread("a definition needs a symbol, `=` and a value")
    left, right = equation.tree.operands
    if (
        lone_name(left)
        and right.is_a(Kind.FENCE, "()")
        and right.inner.kind is Kind.LIST
        and not forms.is_claim(right.inner)
    ):
        equation = _by_entries(scope, left, right.inner)
        left, right = equation.tree.operands
    if defined := definition(scope, equation, Source.DIRECTIVE):
        name = defined.symbol.name
        scope = scope.without(lambda old: old.defines is not None and defined.fits(old.defines.symbol))
        scope = scope.guessing(lambda old: name in old.names).adding(replace(order.fact(equation), defines=defined))
        reader = scope.elaborator.with_roles([], [equation]).reader()
        if (
            not is_explicit(reader, right)
            or right.is_a(Kind.FENCE, "()", "||", "⌊⌋", "⌈⌉")
            or is_an_event(reader, right)
        ):
            term_of(scope, built(relation(left, "=", left)))
            term_of(scope, Statement((defined.value, defined.value), ("=",)))
        return scope
    symbol = whole_symbol(left, power_is_index=True)
    if symbol is not None and not symbol.slots and symbol.name in free(right):
        raise Unread(f"`{left.written}` is defined by itself")
    use = look_up(scope.entries, left)
    if symbol is None or symbol.slots or (use and isinstance(use.entry, Named)):
        equation = for_its_parameters(scope, equation, symbol) if symbol else equation
        term_of(scope, equation)
        return scope.adding(order.fact(equation))
    return _pick(scope, order.fact(equation), checks)


def _pick(scope: Scope, fact: Fact, checks: list[tuple[Scope, Statement]]) -> Scope:
    """A value for a symbol in use. The ranges that were stated for that symbol alone become a claim about the value."""
    left, right = fact.statement.tree.operands
    own = [
        old
        for old in scope.facts
        if old.names == fact.subjects == old.subjects and old.role is None and old.term is None
    ]
    own += [old for old in scope.facts if old.subjects == fact.subjects and forms.is_equation(old.statement.tree)]
    ranges = [old.statement.tree for old in own if old.certain and not forms.is_equation(old.statement.tree)]
    scope = scope.ending(lambda old: old in own)
    term_of(scope, fact.statement)
    if Role.INTEGER in scope.elaborator.known.declared.get(fact.statement.sides[0].tree.text, ()):
        ranges += (
            [] if right.is_a(Kind.FENCE, "⌊⌋", "⌈⌉") or right.text.isdigit() else [tree_of(r"x \in \mathbb{Z}", x=left)]
        )
    if ranges:
        value = right if right.kind not in (Kind.SUM, Kind.PRODUCT) else Node(Kind.FENCE, "", (right,))
        checks.append((scope, built(replaced(infix(Kind.LIST, ";", ranges), {left.written: value}))))
    return scope.adding(fact)


def _by_entries(scope: Scope, name: Node, entries: Node) -> Statement:
    """`x = (a, b, ..., b)` as the sequence that starts with `a` and goes on with `b`."""
    items = entries.items()
    gaps = [position for position, item in enumerate(items) if item.is_sign(DOTS)]
    if gaps and (
        len(gaps) > 1 or gaps[0] in (0, len(items) - 1) or items[gaps[0] - 1].written != items[gaps[0] + 1].written
    ):
        raise Unread(f"cannot tell which entries `\\dots` stands for in `{entries.written}`")
    index = letter(next(each for each in "ijkl" if each not in free(entries)))
    usual, length = items[gaps[0] - 1] if gaps else None, scope.model.length
    places = [tree_of(str(n + 1)) for n in range(gaps[0] if gaps else len(items))]
    rows = [
        (item, place)
        for item, place in zip(items, places, strict=False)
        if usual is None or item.written != usual.written
    ]
    for offset, item in enumerate(reversed(items[gaps[0] + 1 :]) if gaps else ()):
        if usual is not None and item.written != usual.written:
            if length is None:
                raise Unread(f"cannot tell how many entries there are in `{entries.written}`")
            rows.append((item, tree_of(f"n - {offset}" if offset else "n", n=length)))
    cells = [(item, relation(index, "=", place)) for item, place in rows]
    cells += [(usual, Node(Kind.TEXT, "otherwise"))] if usual is not None else []
    table = Node(Kind.TABLE, "cases", tuple(Node(Kind.TABLE, "row", row) for row in cells))
    scope.usage.sequences.add(lone_name(name) or "")
    return built(relation(tree_of("x_i", x=name, i=index), "=", table))
