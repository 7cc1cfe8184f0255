"""Carry out the directives that change a scope. `by`, `assume` and `skip` are for whoever walks the steps."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbolic.read.context import models
from symbolic.read.context.definitions import Check, let
from symbolic.read.context.hypotheses import suppose
from symbolic.read.context.means import settle_means
from symbolic.read.formulas import laws
from symbolic.read.formulas.readings import readings
from symbolic.read.formulas.scope import Fact, Scope, as_integer, as_random
from symbolic.read.formulas.symbols import ABOVE, BESIDE, Symbol, lone_name, spoken_of, whole_symbol
from symbolic.read.tex.cleaning import formula
from symbolic.read.tex.nodes import DEFINED_AS, Node, Nodes, Unread, split, written
from symbolic.read.tex.outline import Directive
from symbolic.read.tex.tokens import SPACE, Token, spelling
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE
from symbolic.terms.sorts import INT, PROP, REAL, function, is_law
from symbolic.terms.tree import Var

FOR_STEPS = ("by", "assume", "skip")
_DECLARATIONS = ("integer", "function", "random", "event")
_KEYWORDS = ("given", "let", *_DECLARATIONS, "measure", "bandit", "instance", *FOR_STEPS)
_PARTS = {
    "bandit": ("arms", "horizon", "action", "reward", "pulls"),
    "instance": ("laws", "means", "best", "gaps", "regret"),
}


def keyword(directive: Directive) -> tuple[str, list[Token]]:
    word, rest = _first_word(directive.tokens)
    if word not in _KEYWORDS:
        cause = f"`{word or spelling(directive.tokens).strip()}` is no directive; use one of {', '.join(_KEYWORDS)}"
        raise InputError(cause, directive.at.file, directive.at.line)
    return word, rest


def _first_word(tokens: Sequence[Token]) -> tuple[str, list[Token]]:
    rest = list(tokens)
    while rest and rest[0].text == SPACE:
        rest.pop(0)
    length = next((n for n, token in enumerate(rest) if not (token.text.isalpha() and len(token.text) == 1)), len(rest))
    return spelling(rest[:length]), rest[length:]


def _clauses(tokens: list[Token]) -> list[list[Token]]:
    clauses: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in ("(", "[", "{", "\\{")) - (token.text in (")", "]", "}", "\\}"))
        if token.text == ";" and depth <= 0:
            clauses.append([])
        else:
            clauses[-1].append(token)
    return [clause for clause in clauses if spelling(clause).strip()]


def _around(tokens: list[Token], words: str) -> tuple[list[Node], list[Node]]:
    """The formulas before and after some words."""
    text = "".join(token.text if len(token.text) == 1 else "\0" for token in tokens)
    found = re.search(rf"(?<![a-zA-Z])\s*{words}(?![a-zA-Z])", text)
    return (
        (formula(tokens), []) if found is None else (formula(tokens[: found.start()]), formula(tokens[found.end() :]))
    )


def origin(at: Token, what: str) -> str:
    return f"{what} at line {at.line}"


def carry_out(scope: Scope, directive: Directive) -> list[Check]:
    """Raises `InputError`: a directive that is not understood would change the meaning of the steps after it."""
    word, rest = keyword(directive)
    kind = Fact(TRUE, origin(directive.at, f"`{word}`"), exact=True, block=scope.block)
    try:
        clauses = _clauses(rest)
        if not clauses and word not in _PARTS:
            raise Unread("nothing follows it")
        if word in _PARTS:
            _declare_model(scope, word, clauses, kind)
            return []
        checks = [_clause(scope, word, clause, kind) for clause in clauses]
    except (Unread, InputError) as error:
        cause = error.cause if isinstance(error, InputError) else error
        raise InputError(
            f"cannot read this `{word}` directive: {cause}", directive.at.file, directive.at.line
        ) from None
    settle_means(scope)
    return [check for check in checks if check is not None]


def _clause(scope: Scope, word: str, tokens: list[Token], kind: Fact) -> Check | None:
    if word == "measure":
        law, density = _around(tokens, r"with\s+density")
        for each in split(law, ",") if not density else [law]:
            models.declare_measure(scope, each, density, kind)
        return None
    nodes = formula(tokens)
    if nodes and nodes[-1].is_sign(".", ","):
        nodes.pop()
    if word in _DECLARATIONS:
        for part in split(nodes, ","):
            if written(part) != "\\dots":
                declare(scope, word, part, exact=True)
        return None
    names = spoken_of(nodes)
    scope.exact |= names
    scope.declared |= names
    for name in names:
        if name in scope.doubts and not scope.doubts[name].lasting:
            del scope.doubts[name]
    scope.stated |= names
    left = split(nodes, "=", DEFINED_AS)[0]
    right = nodes[len(left) + 1 :]
    entry, family = scope.entry(Symbol(lone_name(left) or "")), laws.family(right, expected=True)
    if family and entry and isinstance(entry.value, Var) and is_law(entry.value.sort):
        member = readings(scope, lambda reader: laws.member(reader, family[0], family[1].items))[0].value
        models.give_family(scope, entry.name, member)
    elif word == "given":
        suppose(scope, nodes, kind)
    else:
        return let(scope, left, right, kind)
    return None


def declare(scope: Scope, word: str, nodes: Nodes, *, exact: bool) -> None:
    """Say that a symbol is an `integer`, a `function`, a `random` variable or an `event`."""
    symbol = whole_symbol(nodes, power_is_index=True)
    if symbol is None:
        raise Unread(f"a symbol is wanted in place of `{written(nodes)}`")
    names = {symbol.name, symbol.with_numerals_in_name().name}
    scope.declared |= names
    scope.exact |= names if exact else set()
    if word == "function":
        scope.functions |= names
        scope.guessed -= {variable for variable in scope.guessed if variable.name in names}
        return
    if symbol.name not in scope.usage.sequences:
        symbol = symbol.with_numerals_in_name()
    symbol = symbol.with_letters_apart()
    plain = Var(
        symbol.variable_name, function(*(REAL if position == BESIDE else INT for position in symbol.positions), REAL)
    )
    current = scope.typed.get(plain, plain)
    scope.functions |= names if BESIDE in symbol.positions else set()
    new = (
        as_integer(current) if word == "integer" else as_random(current, scope.space, PROP if word == "event" else None)
    )
    scope.guessed -= {plain, new}
    scope.retype(plain, new)
    if exact:
        scope.entries[symbol.name] = tuple(
            e for e in scope.entries.get(symbol.name, ()) if e.exact or not e.fits(symbol)
        )
    if ABOVE in symbol.positions:
        scope.raised.add(symbol.name)


def _declare_model(scope: Scope, word: str, clauses: list[list[Token]], kind: Fact) -> None:
    parts: dict[str, Nodes] = {}
    name: tuple[Nodes, Nodes] = ((), ())
    for number, clause in enumerate(clauses):
        part, rest = _first_word(clause)
        if part in _PARTS[word]:
            parts[part] = formula(rest)
        elif word == "instance" and number == 0:
            name = _around(clause, "for")
        else:
            raise Unread(f"`{spelling(clause).strip()}` is no part of it; use {', '.join(_PARTS[word])}")
    if word == "bandit":
        models.declare_bandit(scope, parts, kind)
    else:
        models.declare_instance(scope, *name, parts, kind)
