"""TeX's tokens, each with the place where its author wrote it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Token(NamedTuple):
    text: str
    file: str = ""
    line: int = 0
    column: int = 0  # from 0. What a macro expands to stands where the macro does
    depth: int = 0  # how many macros were expanded to reach it


SPACE, PARAGRAPH = " ", "\\par"
DIRECTIVE, END_OF_DIRECTIVE = "<directive>", "</directive>"
END_OF_FILE = "<end of file>"
GUESS = "<guess>"  # TeX might well have produced something else here
RECURSION = "<recursion>"  # stands for a macro that never finishes expanding
HEADING = "<heading>"  # a Markdown heading; a digit follows with its level

_VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|tikzpicture|alltt"
_OVERLAID = "only|onslide|uncover|visible|invisible|alt|temporal|alert|action|item|color|textcolor|textbf|emph|label"
_PIECE = re.compile(
    rf"""(?P<code>\\begin\{{(?P<environment>(?:{_VERBATIM})\*?)\}}.*?(?:\\end\{{(?P=environment)\}}|\Z)
        |\\(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s{{\[])[^\n]*?(?P=fence)
        |\\(?:url|href)\{{[^}}\n]*\}})
    |(?P<overlaid>\\(?:{_OVERLAID}))[ ]?<[-+\d,.|:@()a-z ]+>
    |%+[ \t]*stepcheck[ \t]*:(?P<directive>[^\n]*)
    |(?P<comment>%[^\n]*(?:\n[ \t]*(?![ \t]*\n))?)
    |(?P<space>\s+)
    |\\[a-zA-Z@]+|\\[^\n]|\$\$|.""",
    re.VERBOSE | re.DOTALL,
)

_SIGNS = r"""≤\le ⩽\le ≦\le ≥\ge ⩾\ge ≧\ge ≠\ne −- –- —- ‐- ‑- ×\times ·\cdot ⋅\cdot ∗* ⋆\star ÷/ ∕/ ∞\infty ∑\sum
∏\prod ∫\int √\sqrt ∈\in ∉\notin ∀\forall ∃\exists ∼\sim ≈\approx ≔\coloneqq ≜\triangleq ≡\equiv ≪\ll ≲\lesssim ≳\gtrsim
→\to ⇒\implies ⟹\implies ⇔\iff ⟺\iff …\dots ⋯\dots ‖\| ∥\| ∣| ′' ’' ∩\cap ∪\cup ∖\setminus ⌊\lfloor ⌋\rfloor ⌈\lceil
⌉\rceil ⟨\langle ⟩\rangle ℓ\ell µ\mu ϵ\epsilon ϕ\phi ∆\Delta ∧\wedge ∨\vee ¬\neg ±\pm ∂\partial ½\frac12 ¼\frac14"""
_UNICODE = {entry[0]: entry[1:] for entry in _SIGNS.split()}


def tokenised(text: str, file: str = "", line: int = 1, column: int = 0) -> list[Token]:
    r"""Comments and verbatim text are dropped, and Unicode signs become commands.

    >>> [token.text for token in tokenised("α ≤ 1 % why")]
    ['\\alpha', ' ', '\\le', ' ', '1', ' ']
    """
    tokens, line_start = [], -column
    for match in _PIECE.finditer(text):
        piece, kind, column = match[0], match.lastgroup, match.start() - line_start
        if kind is None:
            if piece.isascii():
                tokens.append(Token(piece, file, line, column))
            else:
                tokens += [Token(part, file, line, column) for part in _spelled(piece)]
            continue
        if kind == "directive":
            tokens += directive(match[kind], file, line)
        elif kind == "overlaid":
            tokens.append(Token(match[kind], file, line, column))
        elif kind == "space":
            tokens.append(Token(PARAGRAPH if piece.count("\n") > 1 else SPACE, file, line, column))
        if "\n" in piece:
            line, line_start = line + piece.count("\n"), match.start() + piece.rfind("\n") + 1
    return tokens


def directive(text: str, file: str, line: int) -> list[Token]:
    return [Token(DIRECTIVE, file, line), *tokenised(text, file, line), Token(END_OF_DIRECTIVE, file, line)]


def _spelled(sign: str) -> list[str]:
    """How TeX writes a character that is not ASCII."""
    if len(sign) > 1:
        return [SPACE] if sign[1].isspace() else [sign]
    if sign in _UNICODE:
        return [token.text for token in tokenised(_UNICODE[sign])]
    name, plain = unicodedata.name(sign, ""), unicodedata.normalize("NFKC", sign)
    if unicodedata.category(sign) == "Cf":
        return []
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
        letter = greek[2].replace("LAMDA", "LAMBDA").lower()
        return ["\\" + (letter if greek[1] == "SMALL" else letter.capitalize())]
    if name.startswith(("SUPERSCRIPT", "SUBSCRIPT")) and plain.isdigit():
        return ["^" if name.startswith("SUPER") else "_", plain]
    return ["\\mathbb", plain] if "DOUBLE-STRUCK" in name and plain.isascii() else [sign]


def spelling(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)


def names(text: str) -> frozenset[str]:
    """A table of words, written with spaces between them."""
    return frozenset(text.split())


class Stream:
    """Tokens to be taken from the front, and put back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._pending = list(tokens)[::-1]

    def __iter__(self) -> Iterator[Token]:
        while self._pending:
            yield self._pending.pop()

    def push(self, tokens: list[Token]) -> None:
        self._pending += tokens[::-1]

    def peek(self) -> str:
        return self._pending[-1].text if self._pending else ""

    def next_text(self) -> str:
        """The next token that is no space. Nothing is taken."""
        return next((token.text for token in reversed(self._pending) if token.text != SPACE), "")

    def token(self, near: Token) -> Token:
        """The next token of this file that is no space, or else a space."""
        self.skip_spaces()
        return near._replace(text=SPACE) if self.peek() in ("", END_OF_FILE) else self._pending.pop()

    def environment_body(self) -> list[Token]:
        r"""The tokens before the `\end` that matches a `\begin` just taken."""
        body, depth = [], 0
        for token in self:
            depth += (token.text == "\\begin") - (token.text == "\\end")
            if depth < 0:
                self.argument()
                break
            body.append(token)
        return body

    def skip_spaces(self) -> None:
        while self.peek() == SPACE:
            self._pending.pop()

    def take(self, text: str) -> bool:
        """Drop the next token, and the spaces before it, if it is `text`."""
        position = len(self._pending) - 1
        while position >= 0 and self._pending[position].text == SPACE:
            position -= 1
        found = position >= 0 and self._pending[position].text == text
        if found:
            del self._pending[position:]
        return found

    def until(self, *ends: str) -> list[Token]:
        """The tokens before the first of `ends` that is outside braces, which is dropped."""
        taken, depth = [], 0
        for token in self:
            if token.text == END_OF_FILE:
                self.push([token])
                break
            if depth <= 0 and token.text in ends:
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        """A group without its braces, or one token."""
        if self.take("{"):
            return self.until("}")
        self.skip_spaces()
        return [self._pending.pop()] if self.peek() not in ("", END_OF_FILE) else []

    def option(self) -> list[Token] | None:
        """An argument in square brackets, if there is one."""
        return self.until("]") if self.take("[") else None

    def name(self) -> str:
        return spelling(self.argument()).strip()
