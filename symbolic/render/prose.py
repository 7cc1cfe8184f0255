"""Sentences in LaTeX, with their mathematics inline."""

import re
from collections.abc import Collection, Sequence

from symbolic.render.breaking import broken
from symbolic.terms import ops
from symbolic.terms.glyphs import latex_text
from symbolic.terms.layout import range_of
from symbolic.terms.logic import is_app
from symbolic.terms.names import latex_name
from symbolic.terms.remarks import Remark
from symbolic.terms.tree import Term, opened
from symbolic.terms.typesetting import latex

_ALSO_WORDS = {"a", "A", "I", "s"}
_NAME = r"[A-Za-z]\w*'*"


def inline(term: Term, limit: float = 24) -> str:
    """TeX breaks inline mathematics only outside brackets, so a long formula is set in pieces."""
    return " ".join(f"${line}$" for line in broken(latex(term), limit))


def words(text: str, letters: Collection[str] = ()) -> str:
    r"""Text, with those of its words that are among `letters` set as mathematics.

    >>> print(words("a gap Delta, as T is at least K - 1", ["a", "Delta", "K", "T"]))
    a gap $\Delta$, as $T$ is at least $K - 1$
    """
    names = [re.escape(name) for name in sorted(letters, reverse=True) if re.fullmatch(_NAME, name, re.ASCII)]
    names = [name for name in names if name not in _ALSO_WORDS]
    if not names:
        return latex_text(text)
    letter = f"(?:{'|'.join(names)})"
    parts = re.split(rf"(?<![\w'/-])({letter}(?:(?: [-+] |/)(?:{letter}|[0-9]+))*)(?![\w'/(-])", text)
    return "".join(
        f"${re.sub(_NAME, lambda name: latex_name(name[0]), part)}$" if position % 2 else latex_text(part)
        for position, part in enumerate(parts)
    )


def sentence(content: Remark, letters: Collection[str] = (), limit: float = 24) -> str:
    return "".join(words(part, letters) if isinstance(part, str) else inline(part, limit) for part in content.parts)


def series(terms: Sequence[Term]) -> str:
    """`a`, `b` and `c`. Semicolons part them if an "and" could be read as part of one."""
    *items, last = map(_spoken, terms)
    if not items:
        return last
    if any(" for all " in item or r"\forall" in item for item in items):
        return f"{'; '.join(items)}; and {last}"
    return f"{', '.join(items)} and {last}"


def _spoken(term: Term) -> str:
    ranges: list[Term] = []
    while is_app(term, ops.FORALL):
        index, body = opened(term.args[0], *(guard.free for guard in ranges))
        if not is_app(body, ops.IMPLIES) or range_of(index, body.args[0]) is None:
            break
        ranges.append(body.args[0])
        term = body.args[1]
    return inline(term) + (f" for all {', '.join(map(inline, ranges))}" if ranges else "")
