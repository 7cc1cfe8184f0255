"""Sentences with mathematics in them, which each kind of output typesets in its own way."""

import re
from dataclasses import dataclass

from symbolic.terms.tree import Term


@dataclass(frozen=True)
class Remark:
    """Text and terms in reading order. The text is never markup."""

    parts: tuple[str | Term, ...] = ()

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def __bool__(self) -> bool:
        return bool(self.parts)


def remark(template: str, *values: str | Term | Remark) -> Remark:
    """Fill each `{}` of the template. Users' text goes in as a value, never as the template.

    >>> from symbolic.terms.tree import Var
    >>> print(remark("{} is positive", Var("x")))
    x is positive
    """
    parts: list[str | Term] = []
    for text, value in zip(re.split(r"\{\}", template), (*values, ""), strict=True):
        parts += [text, *value.parts] if isinstance(value, Remark) else [text, value]
    return Remark(tuple(part for part in parts if isinstance(part, Term) or part))


def joined(remarks: list[Remark] | tuple[Remark, ...], separator: str = "; ") -> Remark:
    parts = [part for item in remarks if item for part in (separator, *item.parts)]
    return Remark(tuple(parts[1:]))
