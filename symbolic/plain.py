"""The plain syntax: Python's expressions, parsed and never evaluated.

>>> read_term("0 < p ≤ 1/2 and x^2 + 1 >= 0.25")
0 < p <= 1/2 and x**2 + 1 >= 1/4
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, NoReturn
lazy from difflib import get_close_matches

from symbolic.terms import build, definitions, limits, ops
from symbolic.terms.errors import InputError, SortError
from symbolic.terms.layout import INFIX, Level, without_sign
from symbolic.terms.logic import And, If, Iff, is_app
from symbolic.terms.sorts import INT, REAL, function, is_number
from symbolic.terms.tree import Num, Op, Term, Var, bind
from symbolic.theories.divergences.constants import DIVERGENCE, finite, infinite
from symbolic.theories.families import constants

_SPELLINGS = {"^": "**", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "≲": "<~", "≳": ">~", "∞": "oo"}
_SPELLINGS |= {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "∕": "/", "=": "==", "ln": "log"}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff\u200b]+)|(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<raised>[{_RAISED}]+)|(?P<name>[^\W\d{_RAISED}](?:[^\W{_RAISED}]|['′])*)|(?P<sign>\*\*|[<>=!]=|[<>]~|.)"
)
_RELATIONS = {"==": ops.EQ, "!=": ops.NE, "<": ops.LT, "<=": ops.LE, ">": ops.GT, ">=": ops.GE}
_INFIX = {"implies": ops.IMPLIES, "or": ops.OR, "and": ops.AND, **_RELATIONS, "<~": ops.LESSSIM, ">~": ops.LESSSIM}
_INFIX |= {"+": ops.ADD, "-": ops.SUB, "*": ops.MUL, "/": ops.DIV, "**": ops.POW}
_WORDS = {"implies", "or", "and", "not", "iff", "if", "else"}
_CONSTANTS = {"e": build.e, "pi": build.pi, "true": ops.TRUE(), "false": ops.FALSE()}
_FUNCTIONS = {
    op.name: op
    for op in (
        *(ops.LOG, ops.EXP, ops.SQRT, ops.FLOOR, ops.GAMMA, ops.POLYGAMMA, ops.ERF, ops.ATAN, ops.LESSSIM),
        *(definitions.ABS, definitions.MIN, definitions.MAX, definitions.CEIL, definitions.BINARY_KL, DIVERGENCE),
        *(definitions.SINH, definitions.COSH, definitions.TANH, definitions.FACTORIAL, definitions.BINOMIAL),
        *(definitions.IS_INTEGER, definitions.INDICATOR, definitions.ROOT),
    )
}
_OVER_INTEGERS = {"Sum": ops.SUM, "Product": ops.PRODUCT, "Max": definitions.MAXIMUM, "Min": definitions.MINIMUM}
_OVER_REALS = ("Integral", "Density")
_ADVICE = {
    "|": "write abs(x) for |x|",
    "!": "write factorial(n) for n!",
    "\\": "put LaTeX between $ signs",
    "{": "group with round brackets",
    "&": "write `and`",
    "√": "write sqrt(x)",
    ",": "give each claim or hypothesis on its own, or join them with `and`",
}


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def _spelt_name(text: str) -> str:
    """A name with its Greek letters spelt out, so that Δ and Delta are one variable."""

    def letter(character: str) -> str:
        match unicodedata.name(character, "").split():
            case ["GREEK", size, "LETTER", name]:
                name = name.lower().replace("lamda", "lambda")
                return name.capitalize() if size == "CAPITAL" else name
        return character

    return "".join(map(letter, unicodedata.normalize("NFKC", text).replace("′", "'")))


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        kind, word = str(match.lastgroup), match[0]
        if kind == "raised":
            yield _Token("sign", "**", match.start())
            yield from (token._replace(start=match.start()) for token in _tokens(unicodedata.normalize("NFKC", word)))
        elif kind != "space":
            word = _spelt_name(word) if kind == "name" else word
            word = _SPELLINGS.get(word, word)
            yield _Token("sign" if word in _WORDS or word == "oo" else kind, word, match.start())


def _negated(term: Term) -> Term:
    return Num(-term.value) if isinstance(term, Num) and term.value > 0 else -term


def _product(op: Op, left: Term, right: Term) -> Term:
    """A product or quotient as people read it: its sign covers all of it, and 1/2 is one number."""
    positive = without_sign(left)
    if positive is not None:
        return _negated(_product(op, positive, right))
    if op is ops.DIV and isinstance(left, Num) and isinstance(right, Num) and left.sort is INT and right.value > 1:
        value = left.value / right.value
        return Num(value) if value.denominator == right.value else left / right
    return op(left, right)


class _Parser:
    def __init__(self, text: str, integers: Collection[str]) -> None:
        self._text = text
        self._tokens = [*_tokens(text), _Token("end", "", len(text.rstrip()))]
        self._position = self._depth = self._operations = 0
        self._integers = integers
        self._bound: Mapping[str, Var] = {}

    @property
    def _next(self) -> _Token:
        return self._tokens[self._position]

    def _take(self) -> _Token:
        self._position += 1
        return self._tokens[self._position - 1]

    def _accept(self, text: str) -> bool:
        found = self._next.text == text
        self._position += found
        return found

    def _fail(self, cause: str, token: _Token) -> NoReturn:
        first = max(token.start - 50, 0)
        excerpt = "".join(c if c.isprintable() else " " for c in self._text[first : token.start + 25])
        raise InputError(f"{cause}\n    {excerpt.rstrip()}\n    {' ' * (token.start - first)}^")

    def _unexpected(self, wanted: str) -> NoReturn:
        token = self._next
        if token.kind == "end":
            self._fail(f"expected {wanted}, but the text ends", token)
        advice = _ADVICE.get(token.text)
        self._fail(f"expected {wanted}, not {token.text[:20]!r}" + (f": {advice}" if advice else ""), token)

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            self._unexpected(repr(text))

    def _built(self, token: _Token, make: Callable[..., Term], *parts: object) -> Term:
        self._operations += 1
        if self._operations > limits.MAX_OPERATIONS:
            self._fail(f"more than {limits.MAX_OPERATIONS:,} signs and calls in one claim", token)
        try:
            return make(*parts)
        except SortError as error:
            self._fail(error.cause, token)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            self._fail(f"nested more than {limits.MAX_NESTING} deep", self._next)
        yield
        self._depth -= 1

    def whole(self) -> Term:
        term = self._expression()
        if self._next.kind != "end":
            self._unexpected("the end")
        return term

    def _expression(self) -> Term:
        term, token = self._above(Level.IMPLICATION), self._next
        if self._accept("iff"):
            other = self._above(Level.OR)
            return self._built(token, lambda: Iff(*ops.AND(term, other).args))  # `and` checks both sorts
        if self._accept("if"):
            condition = self._above(Level.OR)
            self._expect("else")
            with self._nested():
                return self._built(token, If, condition, term, self._expression())
        return term

    def _above(self, least: Level) -> Term:
        """An expression whose loosest sign is no looser than `least`."""
        with self._nested():
            term = self._prefixed()
            while (op := _INFIX.get(self._next.text)) and INFIX[op][0] >= least:
                if op in ops.RELATIONS:
                    term = self._chain(term)
                    continue
                token, needed = self._take(), INFIX[op][2]
                sides = [term, self._above(needed)]
                if token.text == ">~":
                    sides.reverse()
                if op in (ops.MUL, ops.DIV):
                    term = self._built(token, _product, op, *sides)
                else:
                    term = self._built(token, op, *sides)
            if self._next.kind in ("name", "number") or self._next.text == "(":
                self._fail("a sign is missing here: write a product with *", self._next)
            return term

    def _chain(self, left: Term) -> Term:
        relations = []
        while self._next.text in _RELATIONS:
            token = self._take()
            if self._next.text == "oo" and is_app(left, DIVERGENCE) and token.text in ("<", "=="):
                self._take()
                relations.append((finite if token.text == "<" else infinite)(left))
                break
            right = self._above(Level.SUM)
            relations.append(self._built(token, _RELATIONS[token.text], left, right))
            left = right
        return And(*relations)

    def _prefixed(self) -> Term:
        token = self._next
        if self._accept("not"):
            return self._built(token, ops.NOT, self._above(Level.NOT))
        if self._accept("-"):
            return self._built(token, _negated, self._above(Level.POWER))
        if self._accept("+"):
            return self._above(Level.POWER)
        if self._accept("("):
            term = self._expression()
            self._expect(")")
            return term
        if token.text == "oo":
            self._fail("oo is no number: it can end the range of a sum, an integral or a density", token)
        if token.kind == "number":
            return self._numeral(self._take())
        if token.kind != "name":
            self._unexpected("a number, a name or a bracket")
        self._take()
        if self._accept("("):
            return self._call(token)
        if self._accept("["):
            indices = self._arguments("]")
            return self._built(token, Var(token.text, function(*[INT] * len(indices), REAL)), *indices)
        if token.text in self._bound:
            return self._bound[token.text]
        if token.text in _CONSTANTS:
            return _CONSTANTS[token.text]
        return Var(token.text, INT if token.text in self._integers else REAL)

    def _numeral(self, token: _Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > limits.MAX_DIGITS:
            self._fail(f"a numeral of more than {limits.MAX_DIGITS:,} digits", token)
        return Num(Fraction(Decimal(token.text)))

    def _arguments(self, closer: str) -> list[Term]:
        arguments = [self._expression()]
        while self._accept(","):
            arguments.append(self._expression())
        self._expect(closer)
        return arguments

    def _call(self, token: _Token) -> Term:
        name = token.text
        if name in _OVER_INTEGERS or name in _OVER_REALS:
            return self._binder(token)
        op = _FUNCTIONS.get(name) or constants.FAMILIES.get(name)
        if op is None:
            self._fail(f"unknown function {name[:40]!r}: {_suggestion(name)}", token)
        arguments = self._arguments(")")
        if op in (definitions.MIN, definitions.MAX) and len(arguments) > 2:
            return reduce(lambda first, other: self._built(token, op, first, other), arguments)
        if op is ops.LOG and len(arguments) == 2:
            self._fail("log takes one argument, as logarithms are natural: write log(x)/log(b) for base b", token)
        return self._built(token, op, *arguments)

    def _binder(self, token: _Token) -> Term:
        variable = Var(self._variable_ahead(token), INT if token.text in _OVER_INTEGERS else REAL)
        outer, self._bound = self._bound, {**self._bound, variable.name: variable}
        body = self._expression()
        self._bound = outer
        for text in (",", "(", variable.name, ","):
            self._expect(text)
        low = self._end("-", "oo")
        self._expect(",")
        high = self._end("oo")
        self._expect(")")
        self._expect(")")
        if token.text in _OVER_REALS:
            over = (variable, low, high)
            if token.text == "Integral":
                return self._built(token, build.Integral, over, body)
            return self._built(token, lambda: constants.Density(over, body).term)
        for end in (low, high):
            if end is not None and is_number(end.sort) and end.sort is not INT:
                real = sorted(free.name for free in end.free if free.sort is REAL)
                advice = f"add the hypothesis integer({real[0]})" if real else "use floor or ceil"
                self._fail(f"the ends of {token.text} must be integers, but {end} need not be: {advice}", token)
        if low is None or (high is None and token.text != "Sum"):
            self._fail("among ranges of integers, only the upper end of a Sum can be infinite", token)
        if high is None:
            return self._built(token, definitions.SERIES, low, bind(variable, body))
        return self._built(token, _OVER_INTEGERS[token.text], low, high, bind(variable, body))

    def _variable_ahead(self, binder: _Token) -> str:
        """A binder's variable is written after the body that uses it."""
        depth = 0
        for position in range(self._position, len(self._tokens) - 2):
            text = self._tokens[position].text
            depth += (text in ("(", "[")) - (text in (")", "]"))
            if depth < 0:
                break
            if depth == 0 and text == ",":
                bracket, variable = self._tokens[position + 1 : position + 3]
                if bracket.text == "(" and variable.kind == "name":
                    return variable.text
                break
        return self._fail(f"write {binder.text}(expression, (variable, low, high))", binder)

    def _end(self, *infinity: str) -> Term | None:
        ahead = self._tokens[self._position : self._position + len(infinity)]
        if tuple(token.text for token in ahead) != infinity:
            return self._expression()
        self._position += len(infinity)
        return None


def _suggestion(name: str) -> str:
    known = [*_FUNCTIONS, *_OVER_INTEGERS, *_OVER_REALS, *constants.FAMILIES]
    close = [other for other in known if other.lower() == name.lower()] or get_close_matches(name, known, 1, 0.7)
    return f"did you mean {close[0]}?" if close else "if this is a product, write it with *"


def declared_integers(text: str) -> set[str]:
    """The names in a hypothesis such as `integer(K)` or `integer(K) and K >= 2`."""
    words = " ".join(token.text for token in _tokens(text[: limits.MAX_CLAIM_CHARACTERS]))
    if re.search(r"\b(or|not|implies|iff|if)\b", words):
        return set()
    found = (re.fullmatch(r"(?:\( )*integer \( (\S+) \)(?: \))*", part) for part in words.split(" and "))
    return {match[1] for match in found if match}


def read_term(text: str, integers: Collection[str] = ()) -> Term:
    """A number, proposition or distribution. Names are real unless they are among `integers`."""
    if len(text) > limits.MAX_CLAIM_CHARACTERS:
        raise InputError(f"a claim of more than {limits.MAX_CLAIM_CHARACTERS:,} characters")
    term = _Parser(text, integers).whole()
    limits.require_moderate(term)
    return term
