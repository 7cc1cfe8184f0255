"""A document as sentences, and the headings and theorems around them. A display is part of its sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from symbolic.read.tex import spellings
from symbolic.read.tex.cleaning import environment_body, flat, formula
from symbolic.read.tex.nodes import OPERATORS, ROW, Kind, Node, Unread, without
from symbolic.read.tex.tokens import DIRECTIVE, END_OF_DIRECTIVE, HEADING, PARAGRAPH, Stream, Token, spelling


@dataclass(frozen=True)
class Heading:
    level: int
    title: str


@dataclass(frozen=True)
class Begin:
    """The start of a theorem, proof or definition. Words alone mark it if `informal`, and it bounds no directive."""

    role: str
    title: str
    informal: bool = False
    labels: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class End:
    role: str
    informal: bool = False


@dataclass(frozen=True)
class Directive:
    tokens: tuple[Token, ...]
    at: Token


@dataclass(frozen=True)
class Inline:
    nodes: tuple[Node, ...]
    at: Token


@dataclass
class Display:
    tokens: list[Token]
    at: Token
    environment: str = ""
    labels: list[str] = field(default_factory=list)  # those after it, as Quarto has them
    pieces: int = 1  # how many displays the source has for it: one expression may run over several


type Piece = str | Inline | Display | Directive
type Sentence = list[Piece]
type Part = Sentence | Heading | Begin | End

_LEVELS = {"\\part": -1, "\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
_THEOREM = r"theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim|fact|remark|rem|example|exercise|problem"
_DEFINITION = r"definition|defn?|assumption|notation|setting|setup"
_DROPPED_WITH_ARGUMENT = re.compile(
    r"\\(\w*ref|\w*cite\w*|uses|lean|proves|includegraphics|index|[hv]space|title|author|date|documentclass|color)"
)
_ABBREVIATIONS = tuple("e g i cf eq resp vs al w r t s v iid d thm lem sec fig".split())  # noqa: SIM905
_STOP = "<stop>"
_LONGEST_SENTENCE = 300  # pieces; each formula is weighed against all the words of its sentence


def outline(tokens: Sequence[Token], theorems: Mapping[str, str], *, markdown: bool) -> list[Part]:
    parts: list[Part] = []
    sentence: Sentence = []
    for item in _Scanner(tokens, theorems, markdown).items():
        is_piece = isinstance(item, Inline | Display | Directive) or (isinstance(item, str) and item != _STOP)
        if sentence and (not is_piece or len(sentence) >= _LONGEST_SENTENCE or _starts_sentence(item, sentence)):
            directives: Sentence = []
            while sentence and isinstance(sentence[-1], Directive) and is_piece:
                directives.insert(0, sentence.pop())
            parts.append(sentence)
            sentence = directives
        if isinstance(item, Display) and sentence and _runs_on(sentence[-1], item):
            continue
        if isinstance(item, Heading | Begin | End):
            parts.append(item)
        elif is_piece:
            sentence.append(item)
    return [*parts, sentence]


def pieces(tokens: Sequence[Token]) -> list[Piece]:
    """The words and inline formulas of some text."""
    items = _Scanner(tokens, {}, markdown=False).items()
    return [item for item in items if isinstance(item, Inline) or (isinstance(item, str) and item != _STOP)]


def _starts_sentence(item: object, sentence: Sentence) -> bool:
    """Whether a word after a display opens a new sentence. "Here x > 0" still belongs to the display."""
    last = next((piece for piece in reversed(sentence) if not isinstance(piece, Directive)), None)
    return isinstance(item, str) and isinstance(last, Display) and item[0].isupper() and item not in ("Here", "Where")


def _runs_on(previous: Piece, display: Display) -> bool:
    """Join two displays if an expression is broken between them."""
    if not isinstance(previous, Display):
        return False
    try:
        before, after = (without(flat(d.tokens), ROW, "&", "\\quad") for d in (previous, display))
    except Unread:
        return False
    if not (before and after and (before[-1].is_sign(*OPERATORS) or after[0].is_sign("+", "\\cdot"))):
        return False
    previous.tokens += [display.at._replace(text=ROW), *display.tokens]
    previous.pieces += 1
    return True


class _Scanner:
    def __init__(self, tokens: Sequence[Token], theorems: Mapping[str, str], markdown: bool) -> None:
        self.stream, self.theorems, self.markdown = Stream(tokens), theorems, markdown
        self.last: object = _STOP  # the last item, directives aside
        self.fresh_paragraph = True
        self.theorem: Begin | None = None

    def items(self) -> Iterator[Piece | Heading | Begin | End]:
        for token in self.stream:
            for item in self._of(token):
                if not isinstance(item, Directive):
                    self.last = item
                    self.fresh_paragraph &= item == _STOP or isinstance(item, Heading | End)
                yield item

    def _of(self, token: Token) -> Iterator[Piece | Heading | Begin | End]:
        text, stream = token.text, self.stream
        if text.isalnum():
            yield from self._word(token)
        elif text in (".", "?", "!"):
            if stream.peek() in (" ", PARAGRAPH, "", "}", "\\end") and self.last not in _ABBREVIATIONS:
                yield _STOP
        elif text in (",", ":", ";", "(", ")"):
            yield text
        elif text in (PARAGRAPH, "\\item"):
            self.fresh_paragraph = True
            if text == "\\item" or not (isinstance(self.last, Display) or self._display_follows()):
                yield _STOP
        elif text in ("$", "\\("):
            yield from self._inline(stream.until("$" if text == "$" else "\\)", PARAGRAPH), token)
        elif text in ("$$", "\\["):
            yield from self._display(token)
        elif text == DIRECTIVE:
            yield Directive(tuple(stream.until(END_OF_DIRECTIVE)), token)
        elif text == HEADING:
            level = int(stream.name())
            self.fresh_paragraph = True
            yield Heading(level, self._title())
        elif text[0] == "\\":
            yield from self._command(token)

    def _title(self) -> str:
        tokens = self.stream.until(PARAGRAPH)
        self.stream.push([*tokens, Token("."), Token(PARAGRAPH)] if "\\[" in spelling(tokens) else [])
        return spelling(tokens).strip()

    def _display_follows(self) -> bool:
        self.stream.skip_spaces()
        return self.stream.peek() in ("$$", "\\[", "\\begin", DIRECTIVE)

    def _word(self, token: Token) -> Iterator[str | Begin]:
        word = token.text
        while self.stream.peek().isalnum() or (self.stream.peek() == "-" and word.lower() == "non"):
            word += self.stream.name().strip("-")
        if word.isdigit() and self.stream.peek() in (".", "/"):
            separator = self.stream.argument()
            if self.stream.peek().isdigit():
                word += separator[0].text
                while self.stream.peek().isdigit():
                    word += self.stream.name()
            else:
                self.stream.push(separator)
        role = _role(word) if self.fresh_paragraph and word[0].isupper() else None
        if role:
            yield Begin(role, word, informal=True)
        else:
            yield word

    def _inline(self, tokens: list[Token], at: Token) -> Iterator[Inline | End | str]:
        if spelling(tokens).strip() in ("\\square", "\\blacksquare", "\\Box", "\\qed"):
            yield End("proof", informal=True)
            return
        try:
            nodes = formula(tokens)
        except Unread:
            nodes = [Node(Kind.LETTER, t.text.lstrip("\\"), t) for t in tokens if t.text[-1].isalpha()]
            nodes += [Node(Kind.SIGN, "?", at)]
        punctuation = nodes.pop().text if nodes and nodes[-1].is_sign(",", ".", ";", ":") else ""
        if nodes:
            yield Inline(tuple(nodes), at)
        if punctuation:
            yield _STOP if punctuation == "." else punctuation

    def _display(self, token: Token) -> Iterator[Display]:
        ends, body = ("$$",) if token.text == "$$" else ("\\]",), []
        for inner in self.stream:
            if inner.text in ends:
                break
            body.append(inner)
        yield Display(body, token)

    def _command(self, token: Token) -> Iterator[Piece | Heading | Begin | End]:
        text, stream = token.text, self.stream
        if text in _LEVELS:
            stream.take("*")
            stream.option()
            self.fresh_paragraph = True
            yield Heading(_LEVELS[text], stream.name())
        elif text in ("\\begin", "\\end"):
            yield from self._environment(token, stream.name().rstrip("*"))
        elif text == "\\label":
            label = stream.name()
            owner = self.last if isinstance(self.last, Display) else self.theorem
            if owner is not None:
                owner.labels.append(label)
        elif text == "\\ensuremath":
            yield from self._inline(stream.argument(), token)
        elif text in ("\\qed", "\\square"):
            yield End("proof", informal=True)
        elif _DROPPED_WITH_ARGUMENT.fullmatch(text):
            stream.take("*")
            stream.option()
            stream.argument()

    def _environment(self, token: Token, name: str) -> Iterator[Piece | Begin | End]:
        role = _role(name) or _role(self.theorems.get(name, "")) or ("theorem" if name in self.theorems else None)
        if token.text == "\\end":
            if name == "document":
                for _ in self.stream:
                    pass
            elif role:
                self.theorem = None
                yield End(role)
        elif name in spellings.DISPLAY_ENVIRONMENTS or (self.markdown and name in ("aligned", "split", "gathered")):
            if name in spellings.WITH_COLUMNS:
                self.stream.argument()
            yield Display(environment_body(self.stream), token, name)
        elif name == "math":
            yield from self._inline(environment_body(self.stream), token)
        elif role:
            self.stream.option()
            self.theorem = Begin(role, self.theorems.get(name, name.capitalize()))
            yield self.theorem


def _role(name: str) -> str | None:
    name = name.lower()
    if name in ("proof", "pf", "solution"):
        return "proof"
    return "theorem" if re.fullmatch(_THEOREM, name) else "definition" if re.fullmatch(_DEFINITION, name) else None
