"""The theorems that a step may use unasked, indexed by the constants that they speak of."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from symbolic.prover.hints import Lemma
from symbolic.prover.patterns import PAIR, kind_of, patterns
from symbolic.terms.abbreviations import erased
from symbolic.terms.inspection import compared_laws, is_arithmetic
from symbolic.terms.memory import memo
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import App, Op, Term, subterms


class Library:
    """The statements are read when a step first needs them, and then never again."""

    def __init__(self, lemmas: Callable[[], Iterable[Lemma]] = tuple) -> None:
        self._source = lemmas

    @cached_property
    def _lemmas(self) -> dict[Lemma, tuple[Term, ...]]:
        """Each lemma, with the parts of its conclusion that a goal must share."""
        return {lemma: patterns(erased(lemma.statement), True)[0].anchors for lemma in self._source()}

    @cached_property
    def _by_head(self) -> dict[object, set[Lemma]]:
        index: dict[object, set[Lemma]] = {}
        for lemma, anchors in self._lemmas.items():
            for anchor in anchors:
                index.setdefault(kind_of(anchor), set()).add(lemma)
        return index

    def bearing_on(self, goal: Term) -> list[Lemma]:
        """The lemmas, in their order, with a third of whose quantities the goal could match."""
        kinds = {kind_of(part) for part in subterms(goal)} | _notions(goal)
        candidates = {lemma for kind in kinds for lemma in self._by_head.get(kind, ())}
        return [lemma for lemma, anchors in self._lemmas.items() if lemma in candidates and _may_fit(anchors, goal)]


def _may_fit(anchors: Sequence[Term], goal: Term) -> bool:
    quantities = [anchor for anchor in anchors if is_number(anchor.sort)] or anchors
    return 3 * sum(_notions(anchor) <= _notions(goal) for anchor in quantities) >= len(quantities)


@memo
def _notions(term: Term) -> frozenset[Op]:
    """The constants that no rearrangement can bring into a term: all but arithmetic, and the pairing of laws."""
    found = {part.op for part in subterms(term) if isinstance(part, App) and not is_arithmetic(part)}
    return frozenset(found | {PAIR} if compared_laws(term) else found)
