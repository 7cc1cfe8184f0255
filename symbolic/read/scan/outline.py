"""A document as sentences, and the headings, theorems and blocks around them. A display is part of its sentence."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from symbolic.read.scan.tokens import (
    DIRECTIVE,
    END_OF_DIRECTIVE,
    END_OF_FILE,
    HEADING,
    PARAGRAPH,
    SPACE,
    Stream,
    Token,
    names,
    spelling,
)


class Block(Enum):
    SECTION = "a part of the document under a heading"
    THEOREM = "a statement that may have a proof"
    PROOF = "a proof"
    DEFINITION = "a definition, an assumption or some notation"
    ITEM = "an item of a list"
    OTHER = "a remark, an example, a figure or an environment that is not known"


@dataclass(frozen=True, eq=False)
class Directive:
    tokens: tuple[Token, ...]
    at: Token


@dataclass(frozen=True, eq=False)
class Inline:
    tokens: tuple[Token, ...]
    at: Token


@dataclass(frozen=True)
class Reference:
    labels: tuple[str, ...]  # none for a citation of other work


@dataclass(eq=False)
class Display:
    tokens: list[Token]
    at: Token
    environment: str = ""
    labels: list[str] = field(default_factory=list)  # those after it, as Quarto has them


type Piece = str | Inline | Reference | Display | Directive


@dataclass(eq=False)
class Sentence:
    at: Token
    pieces: list[Piece] = field(default_factory=list)
    starts_paragraph: bool = False


@dataclass(frozen=True, eq=False)
class Begin:
    """The start of a block. Words alone mark an `informal` one, which has no `End` and bounds no directive."""

    block: Block
    name: str
    at: Token
    title: tuple[Piece, ...] = ()
    level: int = 0  # of a section
    informal: bool = False
    labels: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class End:
    block: Block
    informal: bool = False


type Part = Sentence | Begin | End

ASIDE, END_OF_ASIDE, UNKNOWN = "<aside>", "</aside>", "<unknown>"
"""Words that stand around a footnote or the like, and for a command that may say anything."""
DISPLAYS = names("align equation eqnarray gather multline alignat flalign displaymath IEEEeqnarray dmath dgroup empheq")
WITH_COLUMNS = frozenset(("alignat", "alignedat", "IEEEeqnarray", "array", "subarray", "empheq"))

_LEVELS = {"part": -1, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3}
_BLOCKS = {
    Block.PROOF: r"proof\w*|pf|solution",
    Block.THEOREM: r"theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim|fact|observation",
    Block.DEFINITION: r"definition|defn?|assumption|notation|setting|setup",
    Block.OTHER: r"remark|rem|example|exercise|problem|conjecture|question",
}
_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
_TRANSPARENT = re.compile(r"center|flush\w+|subequations|small|footnotesize|multicols|minipage|columns?|appendi\w+")
_REFERENCE = re.compile(r"\\(\w*ref|uses)")
_DROPPED_WITH_ARGUMENT = re.compile(
    r"\\(lean|proves|includegraphics|index|[hv]space|title|author|date|(this)?pagestyle|theoremstyle|bibliography\w*"
    r"|graphicspath|hypersetup|geometry|usetikzlibrary)"
)
_DROPPED_WITH_TWO = ("\\setlength", "\\setcounter", "\\numberwithin", "\\addtocounter")
_LAYOUT = re.compile(
    r"\\(emph|text(bf|it|rm|sf|sc|up|normal)|underline|mbox|em|bf|it|rm|sc|(bf|md)series|(it|up)shape|noindent|indent"
    r"|(small|med|big)skip|newline|newpage|clearpage|maketitle|tableofcontents|appendix|centering|q?quad|[hv]fill"
    r"|tiny|(script|footnote|normal)size|small|[lL]arge|LARGE|[hH]uge|relax|leanok|mathlibok|qedhere|allowdisplaybreaks"
    r"|nobreak|linebreak|[^a-zA-Z%])"
)
_ABBREVIATIONS = names("e g i cf eq eqn resp vs al w r t s v iid d thm lem sec fig")
_STOP, _BREAK = "<stop>", "<paragraph>"
_LONGEST_SENTENCE = 300  # pieces
_DEEPEST_TITLE = 3


def outline(tokens: Sequence[Token], theorems: Mapping[str, str], *, markdown: bool = False) -> list[Part]:
    r"""
    >>> from symbolic.read.scan.tokens import tokenised
    >>> parts = outline(tokenised(r"\begin{lemma} Let $x > 0$. Then \[ x^2 > 0. \] \end{lemma}"), {})
    >>> [type(part).__name__ for part in parts]
    ['Begin', 'Sentence', 'Sentence', 'End']
    """
    parts: list[Part] = []
    sentence, is_fresh = None, True
    for item, at in _Scanner(tokens, theorems, markdown).items():
        if isinstance(item, Begin | End) or item in (_STOP, _BREAK):
            parts += [item] if isinstance(item, Begin | End) else []
            sentence, is_fresh = None, is_fresh or item != _STOP
        elif isinstance(item, Display) and sentence and _runs_on(sentence.pieces[-1], item):
            continue
        else:
            if sentence is None or _starts_sentence(item, sentence):
                directives: list[Piece] = []
                while sentence and sentence.pieces and isinstance(sentence.pieces[-1], Directive):
                    directives.append(sentence.pieces.pop())
                parts.append(sentence := Sentence(at, directives[::-1], is_fresh))
            if not isinstance(item, Directive) and all(isinstance(piece, Directive) for piece in sentence.pieces):
                sentence.at, is_fresh = at, False
            sentence.pieces.append(item)
    return [marked for part in _without_preamble(parts) for marked in _with_informal_block(part)]


def pieces(tokens: Sequence[Token], depth: int = 0) -> list[Piece]:
    """The words, references and inline formulas of some text."""
    items = (item for item, _ in _Scanner(tokens, {}, False, depth).items())
    return [item for item in items if isinstance(item, Inline | Reference | str) and item not in (_STOP, _BREAK)]


def _without_preamble(parts: list[Part]) -> Iterator[Part]:
    starts = (number for number, part in enumerate(parts) if isinstance(part, Begin) and part.name == "Document")
    start = next(starts, -1)
    for part in parts[: max(start, 0)]:
        if isinstance(part, Sentence):
            yield Sentence(part.at, [piece for piece in part.pieces if isinstance(piece, Directive)])
    yield from (part for part in parts[start + 1 :] if not (isinstance(part, Begin) and part.name == "Document"))


def _with_informal_block(part: Part) -> Iterator[Part]:
    """A paragraph that opens with "Lemma 2 (a title)." or "Proof" opens a block."""
    said = [piece for piece in part.pieces if not isinstance(piece, Directive)] if isinstance(part, Sentence) else []
    first = said[0] if said and isinstance(part, Sentence) and part.starts_paragraph else None
    block = _block(first) if isinstance(first, str) and first[0].isupper() else None
    if block is None or not isinstance(part, Sentence):
        yield part
        return
    shape = "".join("n" if str(p)[0].isdigit() else p if p in ("(", ")", ":") else "w" for p in said[1:])
    match = re.match(r"n?(\([^)]*\))?(:|$)", shape)
    if block is Block.PROOF and not match:
        match = re.match(r"w{1,3}n?(:|$)" if said[1] in ("of", "sketch") else "", shape)
    if match is None:
        yield part
        return
    heading = said[: match.end() + 1]
    title = tuple(piece for piece in heading[1:] if piece not in ("(", ")", ":"))
    yield Begin(block, str(first), part.at, title, informal=True)
    directives = [piece for piece in part.pieces if isinstance(piece, Directive)]
    yield Sentence(part.at, [*directives, *said[len(heading) :]])


def _starts_sentence(item: Piece, sentence: Sentence) -> bool:
    """Whether the sentence is full, or a word after a display opens a new one. "Here x > 0" does not."""
    if isinstance(item, Directive):
        return False
    if len(sentence.pieces) >= _LONGEST_SENTENCE:
        return True
    last = next((piece for piece in reversed(sentence.pieces) if not isinstance(piece, Directive)), None)
    return isinstance(item, str) and isinstance(last, Display) and item[0].isupper() and item not in ("Here", "Where")


def _runs_on(previous: Piece, display: Display) -> bool:
    """Join two displays if an expression is broken between them."""
    if not isinstance(previous, Display):
        return False
    layout = (SPACE, "&", "\\\\", "\\quad", "\\qquad")
    before, after = ([token.text for token in each.tokens if token.text not in layout] for each in (previous, display))
    is_broken = before[-1:] in (["+"], ["-"], ["\\cdot"]) and before[-2:-1] not in (["^"], ["_"])
    if not (before and after and (is_broken or after[0] in ("+", "\\cdot"))):
        return False
    previous.tokens += [display.at._replace(text="\\\\"), *display.tokens]
    return True


def _block(name: str) -> Block | None:
    return next((block for block, names in _BLOCKS.items() if re.fullmatch(names, name.lower())), None)


type _Item = Piece | Begin | End


class _Scanner:
    def __init__(self, tokens: Sequence[Token], theorems: Mapping[str, str], markdown: bool, depth: int = 0) -> None:
        self.stream, self.theorems, self.markdown, self.depth = Stream(tokens), theorems, markdown, depth
        self.last: object = _STOP  # the last item, directives aside
        self.labelled: Begin | None = None  # what a \label here would name
        self.braces: list[str] = []  # for each open brace, what closing it ends
        self.opens = ""  # what the next brace starts

    def items(self) -> Iterator[tuple[_Item, Token]]:
        for token in self.stream:
            for item in self._of(token):
                if not isinstance(item, Directive):
                    self.last = item
                yield item, token

    def _pieces(self, tokens: Sequence[Token]) -> tuple[Piece, ...]:
        return tuple(pieces(tokens, self.depth + 1)) if self.depth < _DEEPEST_TITLE else (UNKNOWN,)

    def _of(self, token: Token) -> Iterator[_Item]:
        text, stream = token.text, self.stream
        if text.isalnum():
            yield self._word(text)
        elif text in (".", "?", "!"):
            yield from (UNKNOWN,) if text != "." else ()
            is_abbreviation = isinstance(self.last, str) and self.last in _ABBREVIATIONS
            if not stream.peek().isalnum() and not is_abbreviation and ASIDE not in self.braces[-8:]:
                yield _STOP
        elif text in (",", ":", ";", "(", ")"):
            yield text
        elif text in ("{", "}"):
            yield from self._brace(text)
        elif text == PARAGRAPH:
            yield from () if isinstance(self.last, Display) or self._display_follows() else (_BREAK,)
            yield from (_BREAK,) if isinstance(self.last, Display) and stream.next_text()[:1].isupper() else ()
        elif text in ("$", "\\("):
            yield from self._inline(self._inline_body("$" if text == "$" else "\\)"), token)
        elif text in ("$$", "\\["):
            yield self._display(token)
        elif text == DIRECTIVE:
            yield Directive(tuple(stream.until(END_OF_DIRECTIVE)), token)
        elif text == HEADING:
            level, title = int(stream.name()), stream.until(PARAGRAPH)
            stream.push([*title, Token("."), Token(PARAGRAPH)] if "\\[" in spelling(title) else [])
            yield self._section(level, title, token)
        elif text[0] == "\\":
            yield from self._command(token)
        elif text not in (SPACE, "~", "-", "'", "`", '"', "’", "[", "]"):
            yield UNKNOWN

    def _brace(self, text: str) -> Iterator[_Item]:
        if text == "{":
            self.braces.append(self.opens)
            yield from (ASIDE,) if self.opens else ()
            self.opens = ""
        elif self.braces and self.braces.pop():
            self.opens = ASIDE if self.stream.peek() == "{" else ""
            yield END_OF_ASIDE

    def _section(self, level: int, title: Sequence[Token], at: Token) -> Begin:
        self.labelled = Begin(Block.SECTION, "Section", at, self._pieces(title), level)
        return self.labelled

    def _display_follows(self) -> bool:
        return self.stream.next_text() in ("$$", "\\[", "\\begin", DIRECTIVE)

    def _word(self, word: str) -> str:
        stream = self.stream
        while stream.peek().isalnum() or (stream.peek() == "-" and word.lower() in ("non", "sub")):
            word += stream.name().strip("-")
        while word[-1].isdigit() and stream.peek() in (".", "/"):
            separator = stream.argument()
            if not stream.peek().isdigit():
                stream.push(separator)
                break
            word += separator[0].text
            while stream.peek().isdigit():
                word += stream.name()
        if stream.peek() in ("'", "’"):
            mark = stream.argument()
            word += "'" + (stream.name() if stream.peek() in ("s", "t") else "") if mark else ""
        return word

    def _inline_body(self, end: str) -> list[Token]:
        """A paragraph ends it even inside a brace, so that one slip does not swallow the document."""
        body, depth = [], 0
        for token in self.stream:
            if token.text == "$$" and end == "$" and depth <= 0:
                self.stream.push([token._replace(text="$")])  # `$a$$b$` is two formulas
                break
            if token.text == PARAGRAPH or (token.text == end and depth <= 0):
                break
            depth += (token.text == "{") - (token.text == "}")
            body.append(token)
        return body

    def _inline(self, tokens: list[Token], at: Token) -> Iterator[_Item]:
        while tokens and tokens[-1].text == SPACE:
            tokens.pop()
        if spelling(tokens).strip() in ("\\square", "\\blacksquare", "\\Box", "\\qed"):
            yield End(Block.PROOF, informal=True)
            return
        is_punctuated = spelling(tokens[-1:]) in (",", ".", ";", ":") and spelling(tokens[-2:-1]) not in (
            "\\right",
            ".",
        )
        punctuation = tokens.pop().text if is_punctuated else ""
        if spelling(tokens).strip():
            yield Inline(tuple(tokens), at)
        if punctuation:
            yield _STOP if punctuation == "." else punctuation

    def _display(self, token: Token) -> Display:
        end, body = "$$" if token.text == "$$" else "\\]", []
        for inner in self.stream:
            if inner.text == end:
                break
            body.append(inner)
        return Display(body, token)

    def _command(self, token: Token) -> Iterator[_Item]:
        text, stream = token.text, self.stream
        if text[1:] in _LEVELS:
            stream.take("*")
            stream.option()
            yield self._section(_LEVELS[text[1:]], stream.argument(), token)
        elif text in ("\\paragraph", "\\subparagraph"):
            stream.take("*")
            yield Begin(Block.OTHER, "Paragraph", token, self._pieces(stream.argument()), informal=True)
        elif text in ("\\begin", "\\end"):
            yield from self._environment(token, stream.name().rstrip("*"))
        elif text == "\\item":
            yield Begin(Block.ITEM, "Item", token, self._pieces(stream.option() or ()), informal=self.markdown)
        elif text == "\\label":
            label, owner = stream.name(), self.last if isinstance(self.last, Display) else self.labelled
            if owner is not None:
                owner.labels.append(label)
        elif text == "\\ensuremath":
            yield from self._inline(stream.argument(), token)
        elif text in ("\\qed", "\\square"):
            yield End(Block.PROOF, informal=True)
        else:
            yield from self._other_command(text)

    def _other_command(self, text: str) -> Iterator[Piece]:
        stream = self.stream
        if _REFERENCE.fullmatch(text) or "cite" in text or _DROPPED_WITH_ARGUMENT.fullmatch(text):
            stream.take("*")
            stream.option()
            stream.option()
            labels = tuple(label.strip() for label in stream.name().split(","))
            if not _DROPPED_WITH_ARGUMENT.fullmatch(text):
                yield Reference(() if "cite" in text else labels)
        elif text in _DROPPED_WITH_TWO:
            stream.argument()
            stream.argument()
        elif not _LAYOUT.fullmatch(text):
            self.opens = ASIDE if stream.peek() == "{" else ""
            yield UNKNOWN

    def _environment(self, token: Token, name: str) -> Iterator[_Item]:
        is_theorem = name in self.theorems or name == "restatable"
        block = _block(name) or _block(self.theorems.get(name, "")) or (Block.THEOREM if is_theorem else Block.OTHER)
        if _TRANSPARENT.fullmatch(name):
            if token.text == "\\begin" and name in ("multicols", "minipage", "column"):
                self.stream.option()
                self.stream.argument()
        elif token.text == "\\end":
            self.labelled = None
            yield from (End(block),) if name != "document" else ()
            if name == "document":
                self.stream.until(END_OF_FILE)
        elif name in DISPLAYS or (self.markdown and name in ("aligned", "split", "gathered")):
            if name in WITH_COLUMNS:
                self.stream.option()
                self.stream.argument()
            yield Display(self.stream.environment_body(), token, name)
        elif name == "math":
            yield from self._inline(self.stream.environment_body(), token)
        else:
            title = self._pieces(self.stream.option() or ())
            shown = "List" if name in _LISTS else self.theorems.get(name, name.capitalize())
            begun = Begin(block, shown, token, () if name in _LISTS else title)
            self.labelled = self.labelled if name in _LISTS else begun
            yield begun
