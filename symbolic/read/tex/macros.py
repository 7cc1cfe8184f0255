"""Expand a document's own macros and follow its inputs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from symbolic.read.tex.sources import Sources
from symbolic.read.tex.tokens import DIRECTIVE, END_OF_DIRECTIVE, SPACE, Stream, Token, spelling, tokenised
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_EXPANDED_TOKENS, MAX_NESTING

_BUILT_IN = -1  # the depth of a command that `\let` copied before the document could redefine it
_END_OF_FILE = "<end of file>"
_PROGRAMMING = re.compile(r"\\(if(?!f$)[a-zA-Z@]*|@if\w+|expandafter|csname|futurelet|mathchoice|mathpalette)")
_STRUCTURE = re.compile(r"\\((sub)*section|chapter|paragraph|begin|end|label|item|left|right|[\[\]()\\]|par)")
_DEFINERS = ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand")
_DOCUMENT_COMMANDS = ("\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareDocumentCommand")


@dataclass(frozen=True)
class Macro:
    body: list[Token]
    arguments: int = 0
    default: list[Token] | None = None  # of the first argument, if that is optional
    sized: bool = False  # a star or a size may come first, as after \DeclarePairedDelimiter
    delimiters: tuple[str, ...] = ()  # what \def wants before the first argument and after each


class Expander:
    def __init__(self, sources: Sources | None = None) -> None:
        self._sources = sources
        self._macros: dict[str, Macro] = {}
        self._open_files: list[Path] = []
        self._packages: set[Path] = set()
        self._produced = 0
        self.theorems: dict[str, str] = {}  # the title of each environment that \newtheorem made
        self.missing: list[tuple[str, Token]] = []  # inputs that were not found, or are not TeX

    def file(self, path: Path) -> list[Token]:
        stream = Stream(())
        self._enter(path, stream, Token("", str(path)))
        return list(self.expanded(stream))

    def expanded(self, stream: Stream) -> Iterator[Token]:
        for token in stream:
            text = token.text
            if text == _END_OF_FILE:
                self._open_files.pop()
            elif text[0] != "\\" or token.depth == _BUILT_IN:
                yield token
            elif text in self._macros:
                self._expand(self._macros[text], token, stream)
            elif text in ("\\begin", "\\end"):
                name = stream.argument()
                if (macro := self._macros.get(f"{text}{{{spelling(name)}}}")) is not None:
                    self._expand(macro, token, stream)
                else:
                    yield from (token, token._replace(text="{"), *name, token._replace(text="}"))
            elif not (self._defined(text, stream) or self._followed(token, stream)):
                yield token

    def _expand(self, macro: Macro, at: Token, stream: Stream) -> None:
        if at.depth >= MAX_NESTING:
            raise InputError(f"the macro {at.text} is recursive: it never finishes expanding", at.file, at.line)
        arguments = self._arguments(macro, stream)
        result, body = [], iter(macro.body)
        for token in body:
            if token.text == "#" and (number := next(body, token)).text != "#":
                if number.text in "123456789" and int(number.text) <= len(arguments):
                    result += arguments[int(number.text) - 1]
            else:
                result.append(Token(token.text, at.file, at.line, token.depth if token.depth < 0 else at.depth + 1))
        self._produced += len(result) + 1
        if self._produced > MAX_EXPANDED_TOKENS:
            raise InputError(f"macros expand beyond the limit of {MAX_EXPANDED_TOKENS:,} tokens", at.file, at.line)
        stream.push(result)

    @staticmethod
    def _arguments(macro: Macro, stream: Stream) -> list[list[Token]]:
        if macro.sized and not stream.take("*"):
            stream.option()
        if macro.delimiters:
            stream.take(macro.delimiters[0])
            return [stream.until(end) if end else stream.argument() for end in macro.delimiters[1:]]
        arguments = []
        if macro.default is not None:
            option = stream.option()
            arguments.append(macro.default if option is None else option)
        return arguments + [stream.argument() for _ in range(macro.arguments - len(arguments))]

    def _defined(self, command: str, stream: Stream) -> bool:
        """Take in a definition, if `command` starts one."""
        if command in _DEFINERS:
            name, (count, default) = _starred_name(stream), _signature(stream)
            macro = Macro(stream.argument(), count, default)
            if command != "\\providecommand" or name not in self._macros:
                self._define(name, macro)
        elif command in ("\\def", "\\gdef", "\\edef"):
            name, pattern = stream.name(), spelling(stream.until("{")).replace(SPACE, "")
            delimiters = tuple(re.split(r"#\d", pattern))
            self._define(name, Macro(stream.until("}"), len(delimiters) - 1, delimiters=delimiters))
        elif command == "\\let":
            name, _, meaning = stream.name(), stream.take("="), stream.argument()
            copy = Macro([token._replace(depth=_BUILT_IN) for token in meaning])
            self._define(name, self._macros.get(spelling(meaning), copy))
        elif command == "\\DeclareMathOperator":
            name = _starred_name(stream)
            self._define(name, Macro([Token("\\operatorname"), Token("{"), *stream.argument(), Token("}")]))
        elif command == "\\DeclarePairedDelimiter":
            name, left, right = stream.name(), stream.argument(), stream.argument()
            self._define(name, Macro(_delimited(left, tokenised("#1"), right), 1, sized=True))
        elif command == "\\DeclarePairedDelimiterX":
            name, (count, _), left, right = stream.name(), _signature(stream), stream.argument(), stream.argument()
            self._define(name, Macro(_delimited(left, stream.argument(), right), count, sized=True))
        elif command in _DOCUMENT_COMMANDS:
            name, signature, body = stream.name(), stream.name().replace(SPACE, ""), stream.argument()
            if simple := re.fullmatch(r"(O\{([^{}]*)\})?(m*)", signature):
                default = tokenised(simple[2]) if simple[1] else None
                self._define(name, Macro(body, len(simple[3]) + bool(simple[1]), default))
        elif command in ("\\newenvironment", "\\renewenvironment"):
            name, (count, default) = _starred_name(stream), _signature(stream)
            opening, closing = stream.argument(), stream.argument()
            if command == "\\newenvironment" and "\\begin" in [token.text for token in opening] and name != "proof":
                self._macros[f"\\begin{{{name}}}"] = Macro(opening, count, default)
                self._macros[f"\\end{{{name}}}"] = Macro(closing)
        elif command == "\\newtheorem":
            name, _ = _starred_name(stream), stream.option()
            self.theorems[name] = stream.name()
        else:
            return False
        return True

    def _define(self, name: str, macro: Macro) -> None:
        """A macro that computes is left undefined, so that a formula that uses it is unread and not misread."""
        if not _STRUCTURE.fullmatch(name) and not any(_PROGRAMMING.fullmatch(token.text) for token in macro.body):
            self._macros[name] = macro

    def _followed(self, token: Token, stream: Stream) -> bool:
        """Act on a command that decides which text is read."""
        if token.text == "\\iffalse":
            _skip_branch(stream)
        elif token.text == "\\newif":
            stream.argument()
        elif self._sources is None:
            return False
        elif token.text in ("\\input", "\\include", "\\subfile"):
            stream.skip_spaces()
            name = stream.name() if stream.peek() == "{" else spelling(stream.until(SPACE, "\\par"))
            if path := self._sources.find(name, token, ".tex"):
                self._enter(path, stream, token)
            else:
                self.missing.append((name, token))
        elif token.text in ("\\usepackage", "\\RequirePackage"):
            stream.option()
            for name in reversed(stream.name().split(",")):
                path = None if ".." in name else self._sources.find(name.strip(), token, ".sty")
                if path and path.suffix == ".sty" and path.resolve() not in self._packages:
                    self._packages.add(path.resolve())
                    self._enter(path, stream, token)
        else:
            return False
        return True

    def _enter(self, path: Path, stream: Stream, at: Token) -> None:
        assert self._sources is not None
        if path.resolve() in self._open_files:
            raise InputError(f"{path.name} inputs itself", at.file, at.line)
        tokens = self._sources.tokens(path)
        self._open_files.append(path.resolve())
        stream.push([*_with_directives_whole(tokens), at._replace(text=SPACE), at._replace(text=_END_OF_FILE)])


def _with_directives_whole(tokens: list[Token]) -> Iterator[Token]:
    """Refuse a directive with an open brace, which would swallow the text after it."""
    depth = 0
    for token in tokens:
        depth = 0 if token.text == DIRECTIVE else depth + (token.text == "{") - (token.text == "}")
        if token.text == END_OF_DIRECTIVE and depth:
            raise InputError("the braces of this directive do not match", token.file, token.line)
        yield token


def _starred_name(stream: Stream) -> str:
    stream.take("*")
    return stream.name()


def _signature(stream: Stream) -> tuple[int, list[Token] | None]:
    count = spelling(stream.option() or ()).strip()
    return int(count) if re.fullmatch(r"[0-9]", count) else 0, stream.option()


def _delimited(left: list[Token], body: list[Token], right: list[Token]) -> list[Token]:
    return [Token("\\left"), *left, *body, Token("\\right"), *right]


def _skip_branch(stream: Stream) -> None:
    depth = 0
    for token in stream:
        if token.text == _END_OF_FILE:
            stream.push([token])
        if token.text == _END_OF_FILE or (depth == 0 and token.text in ("\\else", "\\fi")):
            return
        depth += bool(re.fullmatch(r"\\if(?!f$|thenelse)\w*", token.text)) - (token.text == "\\fi")
