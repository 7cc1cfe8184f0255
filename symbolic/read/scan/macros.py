"""Expand a document's own macros as TeX does, and follow its inputs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from symbolic.read.scan import conditionals, packages
from symbolic.read.scan.allowance import Allowance
from symbolic.read.scan.definitions import FROZEN, Macro, definitions
from symbolic.read.scan.sources import MARKDOWN, Sources
from symbolic.read.scan.tokens import (
    DIRECTIVE,
    END_OF_DIRECTIVE,
    END_OF_FILE,
    GUESS,
    RECURSION,
    SPACE,
    Stream,
    Token,
    spelling,
    tokenised,
)
from symbolic.terms.errors import InputError
from symbolic.terms.glyphs import GREEK, OPERATORS, SIGNS
from symbolic.terms.limits import MAX_NESTING

_STRUCTURE = re.compile(
    r"\\((sub)*section|chapter|paragraph|begin|end|label|item|left|right|[\[\]()\\]|par|(eq|[cC]|auto)?ref|cite\w*"
    r"|footnote|maketitle|emph|qed(here)?|tag|input|include|(end)?proof"
    r"|text(sc|bf|it|rm|sf|tt)|math[clr]lap)"
)
"""Commands that keep their usual meaning, however a document restyles them."""
_BUILT_IN = {"\\" + name for name in (*GREEK, *SIGNS, *OPERATORS, "ln", "frac", "sqrt", "Pr", "lim", "sin", "cos")}
_INPUTS = ("\\input", "\\include", "\\subfile", "\\import", "\\subimport")
_PACKAGES = {"\\usepackage": ".sty", "\\RequirePackage": ".sty", "\\documentclass": ".cls", "\\LoadClass": ".cls"}


class Expander:
    r"""
    >>> spelling(Expander().text(r"\def\B{3}\edef\C{\B}\def\B{1}{\def\C{0}}\B<\C"))
    '{}1<3'
    """

    def __init__(self, sources: Sources | None = None) -> None:
        self._sources = sources
        self._macros: dict[str, Macro] = {}
        self._saved: list[dict[str, Macro | None]] = []  # for each open group, what its end restores
        self._branches: list[bool] = []  # for each open conditional, whether it was decided
        self._tests = conditionals.Tests(self._macros, self._expanded_apart)
        self._open_files: list[Path] = []
        self._loaded: set[Path] = set()
        self._left_out: Path | None = None
        self._allowance = Allowance()
        self._defined_at: dict[str, tuple[Path, int, int]] = {}
        self._nesting = 0
        self._is_global = self._has_no_groups = False
        self.theorems: dict[str, str] = {}  # the title of each environment that \newtheorem made
        self.missing: list[tuple[str, Token]] = []  # inputs that were not read
        self.text(packages.LATEX)

    def text(self, text: str) -> list[Token]:
        self._allowance.forget_uses()
        tokens = (token._replace(text=GUESS) if token.text == "\\GUESS" else token for token in tokenised(text))
        return list(self._expanded(Stream(tokens)))

    def file(self, path: Path, without: Path | None = None) -> list[Token]:
        """The file with its inputs, except the file `without`."""
        stream = Stream(())
        self._left_out = without and without.resolve()
        self._has_no_groups = path.suffix.lower() in MARKDOWN  # MathJax's definitions are all global
        self._saved, self._branches, self._open_files = [], [], []
        self._enter(path, stream, Token("", str(path)))
        return list(self._expanded(stream))

    def _expanded(self, stream: Stream) -> Iterator[Token]:
        for token in stream:
            text = token.text
            if text[0] != "\\":
                if text == END_OF_FILE:
                    self._open_files.pop()
                    continue
                if text in "{}":
                    self._group(opens=text == "{")
                yield token
            elif text in self._macros and token.depth != FROZEN:
                yield from self._expand(self._macros[text], token, stream)
            elif text == "\\noexpand":
                yield stream.token(token)
            elif text in ("\\begin", "\\end"):
                yield from self._environment(token, stream)
            elif text in ("\\bgroup", "\\egroup", "\\begingroup", "\\endgroup"):
                self._group(opens=text[1] == "b")
            elif conditionals.is_primitive(text) or text in ("\\else", "\\fi"):
                yield from self._conditional(token, stream)
            elif not (self._computed(token, stream) or self._defined(token, stream) or self._followed(token, stream)):
                yield token

    def _expanded_apart(self, tokens: list[Token]) -> list[Token]:
        if self._nesting >= MAX_NESTING:
            return [Token(RECURSION)]
        self._nesting += 1
        expanded = list(self._expanded(Stream(token for token in tokens if token.text != END_OF_FILE)))
        self._nesting -= 1
        return expanded

    def _expand(self, macro: Macro, at: Token, stream: Stream) -> list[Token]:
        """Put the expansion in the stream. What is returned stands for a macro that has none."""
        if not self._allowance.permits(at):
            return [at._replace(text=RECURSION)]
        result = macro.expansion(at, stream)
        self._allowance.spend(at, len(result) + 1)
        stream.push(result)
        return []

    def _environment(self, at: Token, stream: Stream) -> list[Token]:
        name = self._expanded_apart(stream.argument())
        if (macro := self._macros.get(f"{at.text}{{{spelling(name)}}}")) is not None:
            return self._expand(macro, at, stream)
        if spelling(name) != "document":
            self._group(opens=at.text == "\\begin")
        return [at, at._replace(text="{"), *name, at._replace(text="}")]

    def _group(self, *, opens: bool) -> None:
        if opens:
            self._saved.append({})
        elif self._saved:
            for name, macro in self._saved.pop().items():
                self._set(name, macro)

    def _set(self, name: str, macro: Macro | None) -> None:
        if macro is None:
            self._macros.pop(name, None)
        else:
            self._macros[name] = macro

    def _conditional(self, at: Token, stream: Stream) -> list[Token]:
        """Both branches of one that cannot be decided are read, as guesses. In a macro it is left to be unread."""
        if at.text in ("\\else", "\\fi"):
            was_decided = self._branches.pop() if self._branches else True
            if at.text == "\\else" and was_decided:
                conditionals.skip_branch(stream, to_else=False)
            elif at.text == "\\else":
                self._branches.append(False)
            return [] if was_decided else [at._replace(text=GUESS)]
        holds = self._tests.primitive(at, stream)
        if holds is not False or conditionals.skip_branch(stream, to_else=True) == "\\else":
            self._branches.append(holds is not None)
        return [at] if holds is None else []

    def _computed(self, at: Token, stream: Stream) -> bool:
        """Carry out a command that builds other commands."""
        if at.text == "\\csname":
            name = spelling(self._expanded_apart(stream.until("\\endcsname", "\\par"))).replace(SPACE, "")
            stream.push([at._replace(text="\\" + (name or "relax"))])
        elif at.text == "\\expandafter" and self._nesting < MAX_NESTING:
            first, second = stream.token(at), stream.token(at)
            self._nesting += 1
            if second.text in self._macros and second.depth != FROZEN:
                stream.push(self._expand(self._macros[second.text], second, stream))
            elif second.text in ("\\else", "\\fi"):
                stream.push(self._conditional(second, stream))
            elif not self._computed(second, stream):
                stream.push([second])
            self._nesting -= 1
            stream.push([first])
        elif (branch := self._tests.chosen(at, stream)) is not None:
            stream.push(branch)
        else:
            return False
        return True

    def _defined(self, at: Token, stream: Stream) -> bool:
        """Take in a definition, if one starts here."""
        command = at.text
        is_global, self._is_global = self._is_global or command in ("\\gdef", "\\xdef"), command == "\\global"
        if command in ("\\let", "\\NewCommandCopy", "\\LetLtxMacro"):
            self._let(at, stream, is_global)
        elif command == "\\newif":
            name = stream.name()
            for value in ("true", "false"):
                self._define(f"\\{name[3:]}{value}", Macro((Token("\\let"), Token(name), Token(f"\\if{value}"))), True)
            self._define(name, Macro((Token("\\iffalse"),)), True)
        elif command == "\\newtheorem":
            stream.take("*")
            name = stream.name()
            stream.option()
            self.theorems[name] = stream.name()
            stream.option()
        elif (found := definitions(command, stream)) is not None:
            for name, macro in found:
                if macro and command in ("\\edef", "\\xdef"):
                    macro = replace(macro, body=tuple(self._expanded_apart(list(macro.body))))
                if not (command.lower().startswith("\\provide") and (name in self._macros or name in _BUILT_IN)):
                    self._define(name, macro, is_global)
                    self._note_place(name, at)
        else:
            return self._is_global
        return True

    def _let(self, at: Token, stream: Stream, is_global: bool) -> None:
        name = stream.name()
        stream.take("=")
        meaning = stream.argument()
        original = spelling(meaning)
        if self._is_copied_again(name, original, at):
            return
        copy = Macro(tuple(token._replace(depth=FROZEN) for token in meaning))
        is_erased = original in ("\\relax", "\\undefined", "\\@undefined")
        self._define(name, None if is_erased else self._macros.get(original, copy), is_global)
        self._note_place(name, at)

    def _is_copied_again(self, name: str, original: str, at: Token) -> bool:
        r"""Whether `\let\old\x` has run before, and `\x` has been redefined since.

        A preamble that is given as a macro file may be input as well. TeX reads it once, so the first copy stands.
        """
        if name not in self._macros or original not in self._macros:
            return False
        if any(token.text == name and token.depth != FROZEN for token in self._macros[original].body):
            return True
        if at.depth or original not in self._defined_at or not self._open_files:
            return False
        file, *place = self._defined_at[original]
        return place > [at.line, at.column] and file.resolve() == self._open_files[-1].resolve()

    def _note_place(self, name: str, at: Token) -> None:
        if self._open_files and at.file:
            self._defined_at[name] = (self._open_files[-1], at.line, at.column)

    def _define(self, name: str, macro: Macro | None, is_global: bool) -> None:
        if _STRUCTURE.fullmatch(name) or not name.startswith("\\"):
            return
        self._allowance.pardon(name)
        old = self._macros.get(name)
        if macro and old and not all(self._branches) and spelling(old.body) != spelling(macro.body):
            macro = replace(macro, body=(Token(GUESS), *macro.body))
        if is_global or self._has_no_groups:
            for saved in self._saved:
                saved.pop(name, None)
        elif self._saved:
            self._saved[-1].setdefault(name, old)
        self._set(name, macro)

    def _followed(self, at: Token, stream: Stream) -> bool:
        """Act on a command that decides which text is read."""
        if at.text == "\\endinput" and self._open_files:
            stream.push([next((token for token in stream if token.text == END_OF_FILE), at._replace(text=SPACE))])
        elif at.text in _PACKAGES:
            stream.option()
            for name in reversed(spelling(self._expanded_apart(stream.argument())).split(",")):
                self._load(name.strip(), _PACKAGES[at.text], at, stream)
        elif at.text in _INPUTS:
            stream.skip_spaces()
            folder = stream.name().rstrip("/") + "/" if "import" in at.text else ""
            written = stream.argument() if stream.peek() == "{" else stream.until(SPACE, "\\par")
            name = folder + spelling(self._expanded_apart(written))
            path = self._found(name, ".tex")
            if path is None or path.resolve() in map(Path.resolve, self._open_files):
                self.missing.append((name, at))
            elif path.resolve() != self._left_out:
                self._enter(path, stream, at)
        else:
            return False
        return True

    def _found(self, name: str, suffix: str) -> Path | None:
        near = self._open_files[:1] + self._open_files[-1:]
        return self._sources.find(name, near, suffix) if self._sources else None

    def _load(self, name: str, suffix: str, at: Token, stream: Stream) -> None:
        path = self._found(name, suffix)
        if path and path.suffix == suffix and path.resolve() not in self._loaded:
            self._loaded.add(path.resolve())
            self._enter(path, stream, at)
        elif name in packages.PACKAGES:
            self.text(packages.PACKAGES[name])

    def _enter(self, path: Path, stream: Stream, at: Token) -> None:
        assert self._sources is not None
        tokens = self._sources.tokens(path)
        self._open_files.append(path)
        self._allowance.forget_uses()
        at = at._replace(depth=0)
        stream.push([*_with_directives_whole(tokens), at._replace(text=SPACE), at._replace(text=END_OF_FILE)])


def _with_directives_whole(tokens: list[Token]) -> Iterator[Token]:
    """Refuse a directive with an open brace, which would swallow the text after it."""
    depth = 0
    for token in tokens:
        depth = 0 if token.text == DIRECTIVE else depth + (token.text == "{") - (token.text == "}")
        if token.text == END_OF_DIRECTIVE and depth:
            raise InputError("the braces of this directive do not match", token.file, token.line)
        yield token
