"""How much macros may expand to. One that runs away is cut short where it is used, and the rest is read."""

from collections import Counter

from symbolic.read.scan.tokens import Token
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_EXPANDED_TOKENS, MAX_NESTING

_FOR_ONE_USE = 20_000
_AFTER_A_RUNAWAY = 100  # so that many uses of one bad macro do not add up to the document's limit


class Allowance:
    """A use is a macro that the author typed. All that it expands to stands at its place, which so identifies it."""

    def __init__(self) -> None:
        self._total = 0
        self._typed: dict[tuple[str, int, int], str] = {}  # the macro of each use
        self._produced = Counter[tuple[str, int, int, str]]()  # by each macro within each use
        self._runaways: set[str] = set()

    def permits(self, at: Token) -> bool:
        typed = self._typed.setdefault((at.file, at.line, at.column), at.text)
        limit = _AFTER_A_RUNAWAY if typed in self._runaways else _FOR_ONE_USE
        if at.depth < MAX_NESTING and self._produced[at.file, at.line, at.column, at.text] <= limit:
            return True
        self._runaways.add(typed)
        return False

    def spend(self, at: Token, tokens: int) -> None:
        self._produced[at.file, at.line, at.column, at.text] += tokens
        self._total += tokens
        if self._total > MAX_EXPANDED_TOKENS:
            raise InputError(f"macros expand beyond the limit of {MAX_EXPANDED_TOKENS:,} tokens", at.file, at.line)

    def forget_uses(self) -> None:
        """A text that is read again has its places again."""
        self._typed.clear()
        self._produced.clear()

    def pardon(self, name: str) -> None:
        """A macro that is defined anew starts afresh."""
        self._runaways.discard(name)
