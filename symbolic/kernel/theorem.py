"""The type of what has been proved. Only modules of the kernel may import this one."""

from collections.abc import Sequence
from typing import NoReturn, final

from symbolic.terms.sorts import PROP
from symbolic.terms.tree import Term


class Rejected(Exception):
    """A rule was asked for a step that it does not allow. Whoever asked is at fault."""


class NotApplicable(Rejected):
    """A method cannot do this case, which its caller had no way to know. Another method may."""


@final
class Theorem:
    """Wherever all `hypotheses` hold, `conclusion` holds. `basis` names the axioms and oracles behind it."""

    __slots__ = ("basis", "conclusion", "hypotheses")
    hypotheses: frozenset[Term]
    conclusion: Term
    basis: frozenset[str]

    def __new__(cls, *_: object) -> Theorem:
        raise Rejected("only the kernel's rules make a Theorem")

    def __init_subclass__(cls) -> None:
        raise Rejected("a Theorem cannot be subclassed")

    def __setattr__(self, *_: object) -> NoReturn:
        raise Rejected("a Theorem cannot be changed")

    def __delattr__(self, _: str) -> NoReturn:
        raise Rejected("a Theorem cannot be changed")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(str, self.hypotheses)))} |- {self.conclusion}"


_NONE: frozenset[Term] = frozenset()
_NO_NAMES: frozenset[str] = frozenset()


def statement(theorem: Theorem) -> Term:
    """The conclusion of what must be a theorem."""
    if type(theorem) is not Theorem:
        raise Rejected(f"{theorem!r} is not a Theorem")
    return theorem.conclusion


def require_closed(*terms: Term) -> None:
    for term in terms:
        if not isinstance(term, Term) or term.loose:
            raise Rejected(f"{term!r} is not a closed term")


def derive(
    conclusion: Term,
    premises: Sequence[Theorem] = (),
    *,
    by: str | None = None,
    hypotheses: frozenset[Term] | None = None,
) -> Theorem:
    """A theorem with the basis of its premises, and with their hypotheses unless others are given."""
    if not isinstance(conclusion, Term) or conclusion.sort is not PROP or conclusion.loose:
        raise Rejected(f"{conclusion} is not a closed proposition")
    inherited, basis = _NONE, frozenset((by,)) if by else _NO_NAMES
    for premise in premises:
        statement(premise)
        if premise.hypotheses:
            inherited = inherited | premise.hypotheses if inherited else premise.hypotheses
        if premise.basis:
            basis = basis | premise.basis if basis else premise.basis
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "conclusion", conclusion)
    object.__setattr__(theorem, "hypotheses", inherited if hypotheses is None else hypotheses)
    object.__setattr__(theorem, "basis", basis)
    return theorem
