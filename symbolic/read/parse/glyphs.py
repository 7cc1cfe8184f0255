"""Tokens to glyphs: fonts become names, layout goes, and commands have their arguments. Brackets are not matched."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.read.parse import spellings
from symbolic.read.parse.spellings import COLUMN, DEFINED_AS, DOTS, GAP, INDICATOR, RELATIONS, ROW
from symbolic.read.parse.tree import Kind, Node
from symbolic.read.scan.outline import DISPLAYS, WITH_COLUMNS
from symbolic.read.scan.tokens import DIRECTIVE, END_OF_DIRECTIVE, GUESS, RECURSION, SPACE, Stream, Token, spelling
from symbolic.terms.glyphs import GREEK
from symbolic.terms.limits import MAX_NESTING

_NEGATED = {"=": "\\ne", "\\in": "\\notin"}
_PAIRS = {
    (":", "="): DEFINED_AS,
    ("=", ":"): "=:",
    ("<", "="): "\\le",
    (">", "="): "\\ge",
    ("\\perp", "\\perp"): "\\perp",
}
_PROSE = re.compile(
    r"if|for|and|or|by|where|when|whenever|otherwise|else|since|as|so|with|then|bits?|nats?|hence|thus|therefore|always"
    r"|iff|not|implies|because|while",
    re.IGNORECASE,
)
_SIZES = spellings.OPENING_SIZES | spellings.CLOSING_SIZES | spellings.MIDDLE_SIZES | spellings.PLAIN_SIZES
_KERNS = ("\\kern", "\\mkern", "\\hskip", "\\mskip")
_SUCH_THAT = "s.t."
_MOST_SEPARATORS = 20  # in one numeral, so that a long list of numbers is not scanned from each of them
_LONG_SIGNS = {"\\xlongequal": "=", "\\xrightarrow": "\\to", "\\xRightarrow": "\\implies", "\\xLeftrightarrow": "\\iff"}
_KNOWN_SIGNS = {*spellings.SIGNS.values(), *RELATIONS, *spellings.MULTIPLICATIONS, *spellings.OPERATIONS}
_KNOWN_SIGNS |= {*spellings.BINDERS, *spellings.QUANTIFIERS, *spellings.ADDITIONS, *spellings.OTHER_SIGNS}
_DELIMITER = re.compile(r"\\([lr](vert|Vert|floor|ceil|angle)|llbracket|rrbracket|[^a-zA-Z])")


class Lexer:
    def __init__(self) -> None:
        self.guesses: list[str] = []
        self.braced: list[tuple[list[Node], list[Node]]] = []  # what a brace stands under, and what it says of that
        self._depth = 0

    def glyphs(self, tokens: Sequence[Token]) -> list[Node]:
        if self._depth > MAX_NESTING:
            return [Node(Kind.FAULT, f"braces are nested beyond the limit of {MAX_NESTING}", at=Token(""))]
        self._depth += 1
        stream = Stream(tokens)
        found = [glyph for token in stream for glyph in self._of(token, stream)]
        self._depth -= 1
        return _merged(found)

    def _argument(self, stream: Stream, at: Token) -> Node:
        return Node(Kind.GROUP, "", tuple(self.glyphs(_argument_tokens(stream))), at)

    def _of(self, token: Token, stream: Stream) -> list[Node]:
        text = token.text
        if len(text) == 1 and text.isascii() and text.isalnum():
            return self._numeral(token, stream) if text.isdigit() else _letters(token, stream)
        if text in spellings.INVISIBLE:
            return []
        if text[1:] in GREEK:
            return [Node(Kind.LETTER, text[1:], at=token)]
        if text == "{":
            return self._braces(token, stream)
        if text in ("_", "^"):
            return self._script(token, stream)
        if text == "." and stream.peek().isdecimal():
            return self._numeral(token, stream)
        if text == DIRECTIVE:
            return [Node(Kind.DIRECTIVE, at=token, tokens=tuple(stream.until(END_OF_DIRECTIVE)))]
        if text == GUESS:
            self.guesses.append("a macro or an overlay is read in the likeliest of its forms")
            return []
        if text == RECURSION:
            return [Node(Kind.FAULT, "a macro in it is recursive: it never finishes expanding", at=token)]
        return self._command(token, stream) if text[0] == "\\" else [Node(Kind.SIGN, text, at=token)]

    def _numeral(self, first: Token, stream: Stream) -> list[Node]:
        taken, separators = [first], 0
        while stream.peek().isdigit() or stream.peek() in (".", ",", "{", "}", "e", "-", "\\,"):
            taken.append(next(iter(stream)))
            separators += not taken[-1].text.isdigit()
            if separators > _MOST_SEPARATORS:
                break
        text = spelling(taken)
        unusual = re.match(r"\d{1,3}((,|\{,\}|\\,)\d{3})+(?![\d,])|\d+\{,\}\d+|\d+(\.\d+)?e-\d+", text)
        usual = re.match(r"\d+(\.\d+)?|\.\d+", text)
        assert usual is not None
        written = (unusual or usual)[0]
        count = len(written) - written.count("\\")
        stream.push(taken[count:])
        if unusual:
            self.guesses.append(f"`{written}` is one number")
            written = written.replace("{,}", "" if unusual[1] else ".").replace("\\", "").replace(",", "")
        return [Node(Kind.NUMERAL, written, at=first)]

    def _script(self, token: Token, stream: Stream) -> list[Node]:
        is_digit = stream.next_text().isdecimal()
        script = self._argument(stream, token)
        if is_digit and stream.peek().isdigit():
            digits = script.parts[0].text + stream.peek()
            return [
                Node(Kind.FAULT, f"TeX takes only one digit of `{digits}` as a script: add braces", script.parts, token)
            ]
        if len(script.parts) == 2 and script.parts[0].is_sign(token.text):
            script = script.parts[1]  # `x^{^\prime}` only lifts the script
        return [Node(Kind.SIGN, token.text, at=token), script] if script.parts else []

    def _braces(self, token: Token, stream: Stream) -> list[Node]:
        """Braces are not printed, so they group only where a second script needs them to."""
        inner = self.glyphs(stream.until("}"))
        for position, node in enumerate(inner):
            if node.is_sign("\\over", "\\choose"):
                parts = (Node(Kind.GROUP, "", tuple(part), token) for part in (inner[:position], inner[position + 1 :]))
                return [Node(Kind.COMMAND, "\\frac" if node.text == "\\over" else "\\binom", tuple(parts), token)]
        ends_in_script = any(node.is_sign(stream.next_text()) for node in inner[-4:] if node.is_sign("^", "_"))
        if ends_in_script and not any(node.is_sign("+", "-", *RELATIONS) for node in inner):
            return [Node(Kind.GROUP, "", tuple(inner), token)]
        return inner

    def _command(self, token: Token, stream: Stream) -> list[Node]:
        text = token.text
        name = spellings.SIGNS.get(text, text)
        if text in spellings.INVISIBLE_WITH_ARGUMENT or text == "\\hspace":
            stream.take("*")
            stream.argument()
            return [Node(Kind.SIGN, GAP, at=token)] if text == "\\hspace" else []
        if text in spellings.REMARKS or re.fullmatch(r"\\(eq|[cC]|auto)?ref", text):
            return _remark(token, stream)
        if text in spellings.WRAPPERS or text in spellings.BRACES:
            return self._unwrapped(token, stream)
        if text in spellings.STACKS or text in _LONG_SIGNS:
            return self._stacked(token, stream)
        if text in spellings.FONTS or text in spellings.TEXT:
            return self._in_font(token, stream)
        if text in spellings.ACCENTS:
            return _decorated(list(self._argument(stream, token).parts), spellings.ACCENTS[text], token)
        if text in spellings.OPERATOR_NAMES:
            return [Node(Kind.WORD, text[1:], at=token)]
        if name in ("\\frac", "\\binom"):
            return [Node(Kind.COMMAND, name, (self._argument(stream, token), self._argument(stream, token)), token)]
        if name == "\\sqrt":
            degree = Node(Kind.GROUP, "", tuple(self.glyphs(stream.option() or ())), token)
            return [Node(Kind.COMMAND, name, (degree, self._argument(stream, token)), token)]
        if name == "\\substack":
            return _rows_as_list(self._argument(stream, token).parts)
        if name in spellings.LOOSE_RELATIONS and stream.take("_"):
            return [Node(Kind.SIGN, name, at=token, tokens=tuple(_argument_tokens(stream)))]
        if name == "\\begin":
            return self._environment(token, stream)
        return self._layout(name, token, stream)

    def _layout(self, name: str, token: Token, stream: Stream) -> list[Node]:
        if name == ROW:
            _skip_row_spacing(stream)
        elif name in ("\\MoveEqLeft", "\\eqno"):
            stream.option() if name == "\\MoveEqLeft" else stream.until()
            return []
        elif name in _KERNS:
            _skip_length(stream)
            return []
        elif token.text in _SIZES:
            return _sized(token, stream)
        elif name not in _KNOWN_SIGNS and len(name) > 1 and not _DELIMITER.fullmatch(name):
            return self._unknown(token, stream)
        return [Node(Kind.SIGN, name, at=token)]

    def _unknown(self, token: Token, stream: Stream) -> list[Node]:
        """A command that nothing defines: a remark if it holds words, a function if it has arguments, else a letter."""
        arguments = []
        while stream.peek() == "{":
            arguments.append(stream.argument())
        words = [token for argument in arguments for token in argument]
        if re.search(r"(?<![\\a-zA-Z])[a-zA-Z]{3,}[ .]", spelling(words) + SPACE) and SPACE in spelling(words):
            return [Node(Kind.SIGN, GAP, at=token), Node(Kind.TEXT, "remark", at=token, tokens=tuple(words))]
        if token.text.startswith("\\if"):
            return [Node(Kind.FAULT, f"only TeX can tell what `{token.text}` does here", at=token)]
        self.guesses.append(f"`{token.text}`, which nothing defines, is {'a function' if words else 'a number'}")
        parts = tuple(Node(Kind.GROUP, "", tuple(self.glyphs(argument)), token) for argument in arguments if argument)
        return [Node(Kind.COMMAND if parts else Kind.LETTER, token.text, parts, token)]

    def _unwrapped(self, token: Token, stream: Stream) -> list[Node]:
        if token.text == "\\smash":
            stream.option()
        if token.text in spellings.WRAPPERS and stream.next_text() != "{":
            return []  # what follows keeps its own arguments, as the `\left` of `\mathclose\bgroup\left(` must
        inner = list(self._argument(stream, token).parts)
        if token.text in spellings.BRACES and (stream.take("_") or stream.take("^")):
            guesses = len(self.guesses)
            self.braced.append((inner, list(self._argument(stream, token).parts)))
            del self.guesses[guesses:]
        return inner

    def _stacked(self, token: Token, stream: Stream) -> list[Node]:
        if token.text in _LONG_SIGNS:
            stream.option()
            mark, inner = stream.argument(), [Node(Kind.SIGN, _LONG_SIGNS[token.text], at=token)]
        else:
            mark, inner = _argument_tokens(stream), list(self._argument(stream, token).parts)
        if len(inner) == 1 and inner[0].is_sign(*RELATIONS, *spellings.ARROWS):
            note = re.sub(r"\\text\w*|\\math\w+|\\rm|\\\w*(?:size|style)|\\tiny|[{}. ]", "", spelling(mark)).lower()
            if inner[0].text == "=" and note in ("def", "\\delta", "\\triangle", "\\vartriangle"):
                return [replace(inner[0], text=DEFINED_AS)]
            return [replace(inner[0], tokens=tuple(mark))]
        script = Node(Kind.GROUP, "", tuple(self.glyphs(mark)), token)
        if inner and inner[0].text in (*spellings.BINDERS, *spellings.MEANS):
            return [*inner, Node(Kind.SIGN, "_" if token.text == "\\underset" else "^", at=token), script]
        return [Node(Kind.COMMAND, token.text, (script, Node(Kind.GROUP, "", tuple(inner), token)), token)]

    def _in_font(self, token: Token, stream: Stream) -> list[Node]:
        stream.take("*")
        tokens = stream.until() if token.text in spellings.SWITCHES else _argument_tokens(stream)
        font = spellings.FONTS.get(token.text, "upright")
        is_text = token.text in spellings.TEXT or token.text == "\\textbf"
        if is_text and "intertext" not in token.text and (inside := _mathematics_in(tokens)) is not None:
            inner = self.glyphs(inside)
            return _decorated(inner, "bf", token) if any(each.text == "\\boldmath" for each in tokens) else inner
        raw = re.sub(r"\\[,;! ]|~", " ", spelling(tokens))
        raw = re.sub(r"^\\text(?:rm|sf|sc|up|normal)\{(\w+)\}$", r"\1", raw)
        name = raw.strip() if is_text else re.sub(r"[ {}]|\\(?:math|text)(?:rm|sf|sc|up|normal)|\\rm", "", raw)
        if name == "1" and font in ("bb", "bf"):
            return [Node(Kind.WORD, INDICATOR, at=token)]
        if "intertext" in token.text:
            return [Node(Kind.SIGN, ROW, at=token), Node(Kind.TEXT, "remark", at=token, tokens=tuple(tokens))]
        if re.fullmatch(r"[a-zA-Z][a-zA-Z0-9-]+", name) and not _PROSE.fullmatch(name) and (name == raw or not is_text):
            return [Node(Kind.WORD, name, at=token)]
        if name in (_SUCH_THAT, _SUCH_THAT[:-1]):
            return [Node(Kind.TEXT, _SUCH_THAT, at=token, tokens=tuple(tokens))]
        if is_text and not name.strip(" .,"):
            return [Node(Kind.SIGN, name or GAP, at=token)]
        if (is_text and len(name) > 1 and not re.fullmatch(r"\$[^$]*\$|\\[a-zA-Z]+", name)) or _PROSE.fullmatch(name):
            return [Node(Kind.TEXT, name, at=token, tokens=tuple(tokens))]
        inner = self.glyphs(tokens)
        if font != "upright":
            return _decorated(inner, font, token)
        return [replace(inner[0], kind=Kind.WORD)] if len(inner) == 1 and inner[0].text in tuple("dEPI") else inner

    def _environment(self, token: Token, stream: Stream) -> list[Node]:
        name = stream.name().rstrip("*")
        if name in ("aligned", "gathered", "array") and stream.peek() == "[":
            stream.option()
        if name in WITH_COLUMNS:
            stream.argument()
        inner = self.glyphs(stream.environment_body())
        if name in DISPLAYS or name in spellings.ROWS:
            return inner
        if name == "subarray":
            return _rows_as_list(inner)
        return [Node(Kind.GROUP, "cases" if name.endswith("cases") else name or "array", tuple(inner), token)]


def _argument_tokens(stream: Stream) -> list[Token]:
    r"""`x_\mathrm{a}` and `\sqrt\frac ab` take the next command with its own arguments."""
    text = stream.next_text()
    takes = text in spellings.FONTS or text in spellings.ACCENTS or text in spellings.TEXT or text == "\\sqrt"
    count = 2 if spellings.SIGNS.get(text, text) == "\\frac" else int(takes)
    tokens = stream.argument()
    for _ in range(count):
        tokens += [tokens[0]._replace(text="{"), *stream.argument(), tokens[0]._replace(text="}")]
    return tokens


def _mathematics_in(text: list[Token]) -> list[Token] | None:
    r"""The formula, if some text is just one: `$x$`, `\(x\)` or `\ensuremath{x}`."""
    stream = Stream(text)
    while stream.next_text() in ("\\boldmath", "\\tiny", "\\scriptsize", "\\footnotesize", "\\small", "\\large"):
        stream.argument()
    if stream.take("\\ensuremath"):
        inside = _argument_tokens(stream)
    elif stream.take("$"):
        inside = stream.until("$")
    elif stream.take("\\("):
        inside = stream.until("\\)")
    else:
        return None
    return None if stream.next_text() else inside


def _letters(first: Token, stream: Stream) -> list[Node]:
    """Letters in a row. The last few may spell an operator, and all of them a name."""
    run = [first]
    while len(stream.peek()) == 1 and stream.peek().isascii() and stream.peek().isalpha():
        run.append(next(iter(stream)))
    text, is_called = spelling(run), stream.next_text() in ("(", "[", "\\left", "_")
    is_called |= text in ("Var", "Cov")
    names = (*spellings.BARE_NAMES, *(spellings.BARE_CALLS if is_called else ()))
    word = max((name for name in names if text.endswith(name)), key=len, default="")
    word = text if re.fullmatch(r"[A-Z][a-z]{4,}", text) and not word else word
    letters = [Node(Kind.LETTER, token.text, at=token) for token in run[: len(run) - len(word)]]
    return [*letters, Node(Kind.WORD, word, at=run[-len(word)])] if word else letters


def _remark(token: Token, stream: Stream) -> list[Node]:
    stream.take("*")
    stream.option()
    words = stream.argument()
    if token.text == "\\marginnote" and stream.peek() == "[":
        stream.option()  # how far down it is set
    if token.text.endswith("ref"):
        words = [token, token._replace(text="{"), *words, token._replace(text="}")]
    elif token.text == "\\tag" and re.fullmatch(r"[\w.*$]{1,4}|\$?\\\w+\$?|[\w.]*\d[\w.]*", spelling(words)):
        return []  # a number, which labels the row
    return [Node(Kind.TEXT, "remark", at=token, tokens=tuple(words))]


def _rows_as_list(glyphs: Sequence[Node]) -> list[Node]:
    return [replace(glyph, text=";") if glyph.is_sign(ROW) else glyph for glyph in glyphs]


def _skip_row_spacing(stream: Stream) -> None:
    if stream.peek() == "*":
        stream.argument()
    if stream.peek() == "[":
        opener, inside = stream.argument(), stream.until("]")
        if not re.fullmatch(r"[-+\d. ]*(pt|em|ex|mm|cm|in|\\[a-z]*skip\w*|\\jot) *", spelling(inside)):
            stream.push([*opener, *inside, opener[0]._replace(text="]")])


def _skip_length(stream: Stream) -> None:
    taken = []
    while stream.peek().isdigit() or stream.peek() in ("-", "+", ".", SPACE):
        taken.append(next(iter(stream)))
    unit = [next(iter(stream)) for _ in range(2) if stream.peek()]
    if spelling(unit) not in ("pt", "em", "ex", "mu", "mm", "cm", "in"):
        stream.push([*taken, *unit])


def _sized(size: Token, stream: Stream) -> list[Node]:
    tokens = stream.argument()
    delimiter = spelling(tokens).strip()
    name = {"<": "\\langle", ">": "\\rangle"}.get(delimiter) or spellings.SIGNS.get(delimiter, delimiter)
    if name in ("|", "\\|") and size.text not in spellings.PLAIN_SIZES:
        if size.text in spellings.MIDDLE_SIZES:
            name = "\\mid" if name == "|" else name
        else:
            name = ("\\l" if size.text in spellings.OPENING_SIZES else "\\r") + ("vert" if name == "|" else "Vert")
    elif len(tokens) != 1 or name.isalnum() or name in ("^", "_"):
        stream.push(tokens)
        return []
    return [] if name == "." else [Node(Kind.SIGN, name, at=size)]


def _decorated(inner: list[Node], decoration: str, at: Token) -> list[Node]:
    rest = [node for node in inner[1:] if not (node.is_sign("_", "^", "'") or node.is_a(Kind.GROUP, ""))]
    if inner and inner[0].kind is Kind.LETTER and not rest and inner[0].text[0] != "\\":
        return [replace(inner[0], text=f"{inner[0].text}_{decoration}"), *inner[1:]]
    if decoration in ("bf", "bb", "cal", "sf", "frak"):
        is_marked = [node.kind is Kind.LETTER and node.text[0] != "\\" for node in inner]
        return [replace(n, text=f"{n.text}_{decoration}") if m else n for n, m in zip(inner, is_marked, strict=True)]
    if len(inner) == 1 and inner[0].is_a(Kind.WORD, "lim"):
        return [replace(inner[0], text="limsup" if decoration == "bar" else "liminf")]
    return [Node(Kind.COMMAND, "\\" + decoration, (Node(Kind.GROUP, "", tuple(inner), at),), at)]


def _merged(glyphs: list[Node]) -> list[Node]:
    """Join the signs and names that are typed in pieces, such as `:=`, `...` and `arg max`."""
    result: list[Node] = []
    for glyph in glyphs:
        last = result[-1] if result else None
        if last is not None and last.is_a(Kind.LETTER, "V_bb") and glyph.is_a(Kind.WORD, "ar"):
            result[-1] = replace(last, kind=Kind.WORD, text="Var")
        elif last is None or last.kind not in (Kind.SIGN, Kind.WORD):
            result.append(glyph)
        elif glyph.kind is Kind.SIGN and (last.text, glyph.text) in _PAIRS:
            result[-1] = replace(last, text=_PAIRS[last.text, glyph.text])
        elif last.is_sign("\\not") and glyph.text in RELATIONS:
            result[-1] = replace(glyph, text=_NEGATED.get(glyph.text, "\\nleq"))
        elif last.text == "arg" and glyph.text in ("min", "max"):
            result[-1] = replace(last, text="arg" + glyph.text)
        elif glyph.is_sign(".") and len(result) > 1 and last.is_sign(".") and result[-2].is_sign("."):
            result[-2:] = [replace(glyph, text=DOTS)]
        elif not (glyph.is_sign(COLUMN) and last.is_sign(*RELATIONS)):
            result.append(glyph)
    return result
