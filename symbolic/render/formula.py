"""The structure of the LaTeX that we print, for turning it into MathML and for breaking its lines."""

from collections import deque
from dataclasses import dataclass

from symbolic.terms.glyphs import ACCENTS, ESCAPES, FONTS, TOKEN

_ARGUMENTS = {"frac": 2, "binom": 2, "sqrt": 1, **dict.fromkeys((*ACCENTS, *FONTS), 1)}
_VERBATIM = (r"\text", r"\operatorname", r"\ensuremath")
_CLOSERS = ("}", r"\right", r"\end", "&", "\\\\")


@dataclass(frozen=True)
class Node:
    """`kind` is token, text, row, fenced, scripts, cases, or the name of a command with arguments."""

    kind: str
    source: str
    parts: tuple[Node, ...] = ()  # of scripts: the base, the subscript and the superscript
    text: str = ""


NOTHING = Node("row", "")


def parse(latex: str) -> Node:
    r"""
    >>> [node.kind for node in parse(r"\frac{a}{b}x_{1}+\left(y\right)").parts]
    ['frac', 'scripts', 'token', 'fenced']
    """
    tokens, parts = deque(TOKEN.findall(latex)), list[Node]()
    while tokens:
        parts += _row(tokens).parts
        if tokens:
            parts.append(_token(tokens.popleft()))
    return _joined("row", parts)


def _token(text: str) -> Node:
    return Node("token", text, text=text)


def _next(tokens: deque[str]) -> str:
    return tokens.popleft() if tokens else ""


def _joined(kind: str, parts: list[Node], before: str = "", after: str = "") -> Node:
    return Node(kind, before + "".join(part.source for part in parts) + after, tuple(parts))


def _row(tokens: deque[str]) -> Node:
    parts: list[Node] = []
    while tokens and tokens[0] not in _CLOSERS:
        if tokens[0] in ("_", "^", "'"):
            parts.append(_scripts(parts.pop() if parts else NOTHING, tokens))
        else:
            parts.append(_atom(tokens))
    return _joined("row", parts)


def _scripts(base: Node, tokens: deque[str]) -> Node:
    source, below, above = base.source, NOTHING, list[Node]()
    while tokens and tokens[0] in ("_", "^", "'"):
        sign = tokens.popleft()
        script = _token(r"\prime") if sign == "'" else _atom(tokens)
        source += sign if sign == "'" else sign + script.source
        below, above = (script, above) if sign == "_" else (below, [*above, script])
    return Node("scripts", source, (base, below, _joined("row", above) if above else NOTHING))


def _atom(tokens: deque[str]) -> Node:
    token = _next(tokens)
    if token == "{":
        return _joined("row", list(_row(tokens).parts), token, _next(tokens))
    if token == r"\left":
        opener, inside, closer = _token(_next(tokens)), _row(tokens), _next(tokens)
        parts = (opener, inside, _token(_next(tokens)))
        return Node("fenced", token + opener.source + inside.source + closer + parts[2].source, parts)
    if token == r"\middle":
        return _joined("middle", [_token(_next(tokens))], token)
    if token == r"\begin":
        return _cases(tokens)
    if token in _VERBATIM:
        return _verbatim(token, tokens)
    if token == r"\sqrt" and tokens and tokens[0] == "[":
        _, degree, _, radicand = _next(tokens), _atom(tokens), _next(tokens), _atom(tokens)
        return Node("root", f"{token}[{degree.source}]{radicand.source}", (degree, radicand))
    if token[1:] in _ARGUMENTS:
        return _joined(token[1:], [_atom(tokens) for _ in range(_ARGUMENTS[token[1:]])], token)
    while token[:1].isdigit() and tokens and (tokens[0].isdigit() or tokens[0] == "."):
        token += tokens.popleft()
    return _token(token)


def _verbatim(command: str, tokens: deque[str]) -> Node:
    star = _next(tokens) if tokens and tokens[0] == "*" else ""
    source = _atom(tokens).source
    text = source[1:-1].replace(r"\,", " ")
    for character, escape in ESCAPES.items():
        text = text.replace(escape, character)
    return Node("text" if command == r"\text" else "operator" + star, command + star + source, text=text)


def _cases(tokens: deque[str]) -> Node:
    source, cells, closer = r"\begin" + _atom(tokens).source, [], ""
    while tokens and closer != r"\end":
        cells.append(_row(tokens))
        closer = _next(tokens)
        source += cells[-1].source + closer
    return Node("cases", source + _atom(tokens).source, tuple(cells))
