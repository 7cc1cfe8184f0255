"""Tokens to nodes: fonts become names, layout goes, and each command is followed by its arguments in braces."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.read.tex import spellings
from symbolic.read.tex.brackets import matched
from symbolic.read.tex.nodes import COLUMN, DEFINED_AS, GAP, RELATIONS, ROW, Kind, Node, Unread, unbraced, written
from symbolic.read.tex.tokens import DIRECTIVE, END_OF_DIRECTIVE, Stream, Token, spelling, tokenised
from symbolic.terms.glyphs import GREEK
from symbolic.terms.limits import MAX_NESTING

_NEGATED = {"=": "\\ne", "\\in": "\\notin"}
_PAIRS = {(":", "="): DEFINED_AS, ("=", ":"): "=:", ("<", "="): "\\le", (">", "="): "\\ge"}
_BARE_NAMES = ("log", "exp", "max", "min", "ln", "KL", "Var", "Cov", "Ber", "TV", "kl")
_PROSE = re.compile(
    r"if|for|and|or|by|where|when|whenever|otherwise|else|since|as|so|with|then|bits?|nats?|hence", re.I
)
INDICATOR = "Ind"


def formula(tokens: Sequence[Token]) -> list[Node]:
    r"""Raises `Unread` if the brackets do not match.

    >>> written(formula(tokenised(r"\left( \tfrac12 \right) \, \hat\mu \leq \underbrace{x}_{big}")))
    '(\\frac 12)mu_hat \\le x'
    """
    return matched(flat(tokens))


def flat(tokens: Sequence[Token], depth: int = 0) -> list[Node]:
    """As `formula`, with the outermost brackets still unmatched."""
    if depth > MAX_NESTING:
        raise Unread(f"braces are nested beyond the limit of {MAX_NESTING}")
    return _merged(_Cleaner(Stream(tokens), depth + 1).nodes())


class _Cleaner:
    def __init__(self, stream: Stream, depth: int) -> None:
        self.stream, self.depth = stream, depth

    def nodes(self) -> list[Node]:
        return [node for token in self.stream for node in self._of(token)]

    def _inner(self) -> list[Node]:
        return flat(self._argument_tokens(), self.depth)

    def _argument_tokens(self) -> list[Token]:
        r"""`x_\mathrm{a}` and `\sqrt\frac ab` take the next command with its own arguments."""
        self.stream.skip_spaces()
        text = self.stream.peek()
        takes = text in spellings.FONTS or text in spellings.ACCENTS or text in spellings.TEXT or text == "\\sqrt"
        count = 2 if spellings.SIGNS.get(text, text) == "\\frac" else int(takes)
        tokens = self.stream.argument()
        for _ in range(count):
            tokens += [tokens[0]._replace(text="{"), *self.stream.argument(), tokens[0]._replace(text="}")]
        return tokens

    def _argument(self, at: Token) -> Node:
        bare = self.stream.peek() != "{"
        return Node(Kind.GROUP, "{", at, tuple(unbraced(matched(self._inner()))), "" if bare else "}")

    def _of(self, token: Token) -> list[Node]:
        text = token.text
        if len(text) == 1 and text.isascii() and text.isalnum():
            return [Node(Kind.DIGIT if text.isdigit() else Kind.LETTER, text, token)]
        if text in spellings.INVISIBLE:
            return []
        if text[1:] in GREEK:
            return [Node(Kind.LETTER, text[1:], token)]
        if text == "{":
            return self._braces(token)
        if text in ("_", "^"):
            script = self._argument(token)
            return [Node(Kind.SIGN, text, token), script] if script.items else []
        if text == DIRECTIVE:
            return [Node(Kind.DIRECTIVE, "", token, tokens=tuple(self.stream.until(END_OF_DIRECTIVE)))]
        return self._command(token) if text[0] == "\\" else [Node(Kind.SIGN, text, token)]

    def _braces(self, token: Token) -> list[Node]:
        inner = flat(self.stream.until("}"), self.depth)
        for position, node in enumerate(inner):
            if node.is_sign("\\over", "\\choose"):
                parts = (inner[:position], inner[position + 1 :])
                head = Node(Kind.SIGN, "\\frac" if node.text == "\\over" else "\\binom", token)
                return [head, *(Node(Kind.GROUP, "{", token, tuple(matched(part)), "}") for part in parts)]
        scripted = any(node.is_sign("^") for node in inner) and self.stream.peek() in ("^", "_")
        if not scripted and (len(inner) <= 1 or inner[0].is_sign("_", "^") or _is_one_symbol(inner)):
            return inner
        return [Node(Kind.GROUP, "{", token, tuple(matched(inner)), "}")]

    def _command(self, token: Token) -> list[Node]:
        stream, text = self.stream, token.text
        name = spellings.SIGNS.get(text, text)
        if text in spellings.INVISIBLE_WITH_ARGUMENT or text == "\\hspace":
            stream.take("*")
            stream.argument()
            return [Node(Kind.SIGN, GAP, token)] if text == "\\hspace" else []
        if text in spellings.WRAPPERS or text in spellings.BRACES or text == "\\textcolor":
            return self._unwrapped(text)
        if text in spellings.STACKS:
            note, inner = re.sub(r"\\text\w*|\\math\w+|\\rm|\W", "", stream.name() + " "), self._inner()
            defines = note.lower() in ("", "def", "delta", "triangle", "vartriangle") and written(inner) == "="
            return [replace(inner[0], text=DEFINED_AS)] if defines and note else inner
        if text in spellings.FONTS or text in spellings.TEXT:
            return self._in_font(token)
        if text in spellings.ACCENTS:
            return _decorated(self._inner(), spellings.ACCENTS[text], token)
        if text in spellings.OPERATOR_NAMES:
            return [Node(Kind.WORD, text[1:], token)]
        if name in ("\\frac", "\\binom"):
            return [Node(Kind.SIGN, name, token), self._argument(token), self._argument(token)]
        if name == "\\sqrt":
            degree = Node(Kind.GROUP, "{", token, tuple(matched(flat(stream.option() or (), self.depth))))
            return [Node(Kind.SIGN, name, token), degree, self._argument(token)]
        if name == "\\substack":
            return [replace(node, text=",") if node.is_sign(ROW) else node for node in self._inner()]
        if name == "\\begin":
            return self._environment(token)
        if name == ROW:
            self._skip_row_spacing()
        elif name in ("\\displaybreak", "\\MoveEqLeft", "\\allowdisplaybreaks"):
            stream.option()
            return []
        elif name == "\\eqno":
            stream.until()
            return []
        return self._sized(token) if _is_size(text) else [Node(Kind.SIGN, name, token)]

    def _skip_row_spacing(self) -> None:
        if self.stream.peek() == "*":
            self.stream.argument()
        if self.stream.peek() == "[":
            opener, inside = self.stream.argument(), self.stream.until("]")
            if not re.fullmatch(r"[-+\d. ]*(pt|em|ex|mm|cm|in|\\[a-z]*skip\w*|\\jot) *", spelling(inside)):
                self.stream.push([*opener, *inside, opener[0]._replace(text="]")])

    def _unwrapped(self, command: str) -> list[Node]:
        if command == "\\textcolor":
            self.stream.argument()
        elif command == "\\smash":
            self.stream.option()
        inner = self._inner()
        if command in spellings.BRACES and (self.stream.take("_") or self.stream.take("^")):
            self._argument_tokens()
        return inner

    def _sized(self, size: Token) -> list[Node]:
        delimiter = self.stream.name()
        name = {"<": "\\langle", ">": "\\rangle"}.get(delimiter) or spellings.SIGNS.get(delimiter, delimiter)
        if name in ("|", "\\|") and size.text not in spellings.PLAIN_SIZES:
            bar = "vert" if name == "|" else "Vert"
            if size.text in spellings.MIDDLE_SIZES:
                name = "\\mid" if name == "|" else name
            else:
                name = ("\\l" if size.text in spellings.OPENING_SIZES else "\\r") + bar
        return [] if name in (".", "") else [Node(Kind.SIGN, name, size)]

    def _in_font(self, token: Token) -> list[Node]:
        self.stream.take("*")
        tokens = self.stream.until() if token.text in spellings.SWITCHES else self._argument_tokens()
        font = spellings.FONTS.get(token.text, "upright")
        is_text = token.text in spellings.TEXT or token.text == "\\textbf"
        raw = re.sub(r"\\[,;! ]|~", " ", spelling(tokens))
        name = raw.strip() if is_text else raw.replace(" ", "")
        if name == "1" and font in ("bb", "bf"):
            return [Node(Kind.WORD, INDICATOR, token)]
        if "intertext" in token.text:
            return [Node(Kind.SIGN, ROW, token), Node(Kind.TEXT, "between", token, tokens=tuple(tokens))]
        if re.fullmatch(r"[a-zA-Z][a-zA-Z0-9-]+", name) and not _PROSE.fullmatch(name) and (name == raw or not is_text):
            return [Node(Kind.WORD, name, token)]
        if (is_text and len(name) > 1) or _PROSE.fullmatch(name):
            return [Node(Kind.TEXT, name, token, tokens=tuple(tokens))]
        inner = flat(tokens, self.depth)
        if font != "upright":
            return _decorated(inner, font, token)
        if len(inner) == 1 and inner[0].text in ("d", "E", "P", "I"):
            return [Node(Kind.WORD, inner[0].text, token)]
        return inner

    def _environment(self, token: Token) -> list[Node]:
        name = self.stream.name().rstrip("*")
        if name in ("aligned", "gathered", "array") and self.stream.peek() == "[":
            self.stream.option()
        if name in spellings.WITH_COLUMNS:
            self.stream.argument()
        inner = flat(environment_body(self.stream), self.depth)
        if name in spellings.ROW_ENVIRONMENTS:
            return inner
        kind = "cases" if name.endswith("cases") else "array" if name == "array" else "matrix"
        return [Node(Kind.GROUP, kind, token, tuple(matched(inner)), ";")]


def environment_body(stream: Stream) -> list[Token]:
    r"""The tokens before the `\end` that matches a `\begin` just taken."""
    body, depth = [], 0
    for token in stream:
        depth += (token.text == "\\begin") - (token.text == "\\end")
        if depth < 0:
            stream.argument()
            break
        body.append(token)
    return body


def _is_size(text: str) -> bool:
    sizes = (spellings.OPENING_SIZES, spellings.CLOSING_SIZES, spellings.MIDDLE_SIZES, spellings.PLAIN_SIZES)
    return any(text in group for group in sizes)


def _is_one_symbol(nodes: Sequence[Node]) -> bool:
    """Whether braces hold just a name with its scripts, so that they group nothing."""
    rest = [node for node in nodes[1:] if not (node.is_sign("_", "^", "'") or node.is_group("{"))]
    return nodes[0].kind in (Kind.LETTER, Kind.WORD) and not rest


def _decorated(inner: list[Node], decoration: str, at: Token) -> list[Node]:
    if inner and inner[0].kind is Kind.LETTER and _is_one_symbol(inner):
        return [replace(inner[0], text=f"{inner[0].text}_{decoration}"), *inner[1:]]
    if decoration in ("bf", "bb", "cal") or (len(inner) == 1 and inner[0].text == "lim"):
        return [replace(n, text=f"{n.text}_{decoration}") if n.kind is Kind.LETTER else n for n in inner]
    return [Node(Kind.GROUP, f"\\{decoration}(", at, tuple(matched(inner)), ")")]


def _merged(nodes: list[Node]) -> list[Node]:
    """Join the signs and names that are typed in pieces, such as `:=`, `...` and a `log` with no backslash."""
    result: list[Node] = []
    for node in nodes:
        last = result[-1] if result else None
        if node.is_sign("(", "_") or (node.kind is Kind.LETTER and len(node.text) > 1):
            _join_bare_name(result, called=node.text == "(")
        if last is None or last.kind not in (Kind.SIGN, Kind.WORD):
            result.append(node)
        elif node.kind is Kind.SIGN and (last.text, node.text) in _PAIRS:
            result[-1] = replace(last, text=_PAIRS[last.text, node.text])
        elif last.is_sign("\\not") and node.text in _NEGATED:
            result[-1] = replace(node, text=_NEGATED[node.text])
        elif last.text == "arg" and node.text in ("min", "max"):
            result[-1] = replace(last, text="arg" + node.text)
        elif node.is_sign(".") and len(result) > 1 and last.is_sign(".") and result[-2].is_sign("."):
            result[-2:] = [replace(node, text="\\dots")]
        elif not (node.is_sign(COLUMN) and last.is_sign(*RELATIONS)):
            result.append(node)
    return result


def _join_bare_name(nodes: list[Node], *, called: bool) -> None:
    for name in _BARE_NAMES:
        tail = nodes[-len(name) :]
        if [node.text for node in tail] == list(name) and (called or len(name) > 2):
            nodes[-len(name) :] = [Node(Kind.WORD, name, tail[0].at)]
            return


def formula_of(text: str) -> list[Node]:
    return formula(tokenised(text))
