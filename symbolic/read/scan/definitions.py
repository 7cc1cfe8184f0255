"""Macros, and the commands that define them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from symbolic.read.scan.tokens import SPACE, Stream, Token, spelling, tokenised

NO_VALUE, TRUE, FALSE = "<no value>", "\\BooleanTrue", "\\BooleanFalse"
FROZEN = -1
r"""The depth of a command that `\let` copied before the document could redefine it."""
NEW = ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\newrobustcmd")
DEF = ("\\def", "\\gdef", "\\edef", "\\xdef")
_XPARSE = re.compile(r"\\(New|Renew|Declare|Provide)(Expandable)?DocumentCommand")
_SPECIFIER = re.compile(r"\s*[+!]?(?:([mosg])|t\s*(\S)|([dr])(\S)(\S)|O\s*\{((?:[^{}]|\{[^{}]*\})*)\})\s*")


class Parameter(NamedTuple):
    """With no `opening` it is mandatory, and runs to `closing` if it has one. With no `closing` it is a flag."""

    opening: str = ""
    closing: tuple[str, ...] = ()
    default: tuple[Token, ...] = (Token(NO_VALUE),)
    is_passed: bool = True  # it has a number in the body

    def take(self, stream: Stream) -> list[Token]:
        if not self.opening:
            if not self.closing:
                return stream.argument()
            taken = stream.until(self.closing[0], "\\par")
            for text in self.closing[1:]:
                stream.take(text)
            return taken
        if not self.closing:
            return [Token(TRUE if stream.take(self.opening) else FALSE)]
        return self._enclosed(stream) if stream.take(self.opening) else list(self.default)

    def _enclosed(self, stream: Stream) -> list[Token]:
        taken = stream.until(*self.closing, "\\par")
        if self.opening == "(":
            for _ in range(100):
                if spelling(taken).count("(") <= spelling(taken).count(")") or not taken:
                    break
                taken += [taken[-1]._replace(text=")"), *stream.until(")", "\\par")]
        return taken


_STAR, _SIZE = Parameter("*", is_passed=False), Parameter("[", ("]",), is_passed=False)


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()

    def expansion(self, at: Token, stream: Stream) -> list[Token]:
        taken = [(parameter, parameter.take(stream)) for parameter in self.parameters]
        arguments = [tokens for parameter, tokens in taken if parameter.is_passed]
        result, body = list[Token](), iter(self.body)
        for token in body:
            if token.text == "#" and (number := next(body, token)).text != "#":
                if number.text in "123456789" and int(number.text) <= len(arguments):
                    argument = arguments[int(number.text) - 1]
                    result += [each if each.line else _placed(each, at) for each in argument]
            else:
                result.append(_placed(token, at))
        return result


def _placed(token: Token, at: Token) -> Token:
    return Token(token.text, at.file, at.line, at.column, FROZEN if token.depth == FROZEN else at.depth + 1)


def definitions(command: str, stream: Stream) -> list[tuple[str, Macro | None]] | None:
    """The macros that a command defines, or None if it defines none. A macro that cannot be modelled is None."""
    if command in NEW:
        name, parameters = _starred_name(stream), _parameters(stream)
        return [(name, Macro(tuple(stream.argument()), parameters))]
    if command in DEF:
        name, parameters = stream.name(), tuple(_pattern([t.text for t in stream.until("{") if t.text != SPACE]))
        return [(name, Macro(tuple(stream.until("}")), parameters))]
    if command == "\\DeclareMathOperator":
        name = _starred_name(stream)
        return [(name, Macro((Token("\\operatorname"), Token("{"), *stream.argument(), Token("}"))))]
    if command.startswith("\\DeclarePairedDelimiter"):
        return [_paired_delimiter(command.removeprefix("\\DeclarePairedDelimiter"), stream)]
    if _XPARSE.fullmatch(command):
        name, specified, body = stream.name(), _specified(stream.argument()), stream.argument()
        return [(name, None if specified is None else Macro(tuple(body), specified))]
    if command in ("\\newenvironment", "\\renewenvironment"):
        name, parameters = _starred_name(stream), _parameters(stream)
        opening, closing = tuple(stream.argument()), tuple(stream.argument())
        if command == "\\renewenvironment" or "proof" in name or not re.search(r"\\begin|\\\[|\$\$", spelling(opening)):
            return []
        return [(f"\\begin{{{name}}}", Macro(opening, parameters)), (f"\\end{{{name}}}", Macro(closing))]
    return None


def _starred_name(stream: Stream) -> str:
    stream.take("*")
    return stream.name()


def _unplaced(tokens: list[Token]) -> tuple[Token, ...]:
    return tuple(Token(token.text) for token in tokens)


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    written, default = spelling(stream.option() or ()).strip(), stream.option()
    count = int(written) if re.fullmatch(r"[0-9]", written) else 0
    optional = [] if default is None else [Parameter("[", ("]",), _unplaced(default))]
    return (*optional, *[Parameter()] * (count - len(optional)))


def _pattern(texts: list[str]) -> Iterator[Parameter]:
    r"""The parameters of `\def`, such as `(#1,#2)`."""
    starts = [position for position, text in enumerate(texts) if text == "#"]
    yield from (Parameter(text, is_passed=False) for text in texts[: starts[0] if starts else len(texts)])
    for start, end in zip(starts, [*starts[1:], len(texts)], strict=False):
        yield Parameter("", tuple(texts[start + 2 : end]))


def _specified(tokens: list[Token]) -> tuple[Parameter, ...] | None:
    """The parameters of xparse, such as `s O{1} m`."""
    text, found, position = spelling(tokens).strip(), [], 0
    plain = {"m": Parameter(), "o": Parameter("[", ("]",)), "s": Parameter("*"), "g": Parameter("{", ("}",))}
    while position < len(text):
        match = _SPECIFIER.match(text, position)
        if match is None:
            return None
        if match[1] or match[2]:
            found.append(plain[match[1]] if match[1] else Parameter(match[2]))
        elif match[3]:
            found.append(Parameter(match[4], (match[5],)))
        else:
            found.append(Parameter("[", ("]",), _unplaced(tokenised(match[6]))))
        position = match.end()
    return tuple(found)


def _paired_delimiter(variant: str, stream: Stream) -> tuple[str, Macro]:
    name = stream.name()
    parameters = _parameters(stream) if variant else (Parameter(),)
    before = stream.argument() if variant == "XPP" else []
    left, right = stream.argument() or [Token(".")], stream.argument() or [Token(".")]
    after = stream.argument() if variant == "XPP" else []
    body = stream.argument() if variant else tokenised("#1")
    whole = (*before, Token("\\left"), *left, *body, Token("\\right"), *right, *after)
    return name, Macro(whole, (_STAR, _SIZE, *parameters))
