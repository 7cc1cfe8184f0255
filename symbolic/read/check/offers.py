"""Choose, from all the formulas of a document, the few that a step may rest on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from symbolic.read.context import forms
from symbolic.read.context.ledger import Frame, Offer, Question, stated_in
from symbolic.read.context.scope import CASES, HYPOTHESES, Source
from symbolic.read.parse.spellings import DEFINED_AS, DOTS, ORDERS
from symbolic.read.parse.symbols import free, head_of, lone_name, names_in, symbol_of
from symbolic.read.parse.tree import Kind, Node
from symbolic.read.roles.usage import INDEX_LETTERS
from symbolic.read.scan.outline import Block

MOST_OFFERED, MOST_DEFINITIONS = 18, 6
_SEEN_OF_A_NAME = 120
_SIGNS = frozenset((*ORDERS, DEFINED_AS, "=:", "\\in", "\\sim", "\\equiv"))


def general_letters(offer: Offer) -> frozenset[str]:
    """The letters that a formula is likely meant for all values of: indices, arguments, a theorem's variables."""
    tree = forms.core(offer.fact.statement.tree)
    sides = tree.operands if tree.kind is Kind.RELATION else (tree,)
    found = set[str]()
    is_general = (
        any(frame.block in (Block.THEOREM, Block.DEFINITION) for frame in offer.frames[-2:])
        and offer.fact.source not in CASES
    )
    for side in sides:
        others = frozenset[str]().union(*(free(other) for other in sides if other is not side))
        for node in side.walk():
            symbol = symbol_of(node)
            for slot in symbol.with_power_as_index().slots if symbol else ():
                found |= {
                    name for name in free(slot.node) if name in INDEX_LETTERS and (name.islower() or name in others)
                }
                found |= {name for name in _lone_arguments(slot.node) if is_general or name in others}
            if node.kind is Kind.APPLY and head_of(node).text not in ("log", "ln", "exp", "max", "min"):
                is_defined = (
                    node is sides[0]
                    and tree.signs[:1] in (("=",), (DEFINED_AS,))
                    and bool(others)
                    and len(list(node.walk())) < 24
                )
                named = _lone_arguments(node.parts[1].inner)
                found |= {
                    name
                    for name in named
                    if (name in others or is_defined or is_general)
                    and not name.endswith(("_star", "_hat", "_bar", "_0", "_1"))
                }
    if offer.fact.source not in HYPOTHESES:
        own = (
            fact for fact in offer.conditions if stated_in(offer.frames) or abs(fact.at.line - offer.fact.at.line) < 4
        )
        found |= {name for fact in own if fact.source is Source.FOR for name in fact.subjects}
    is_valued = tree.signs[:1] in (("=",), (DEFINED_AS,)) and sides[0].kind is Kind.LETTER
    return frozenset(found & free(tree)) - ({sides[0].text} if is_valued else set())


def _lone_arguments(inner: Node) -> Iterator[str]:
    if inner.kind in (Kind.LIST, Kind.SPLIT, Kind.RELATION):
        for operand in inner.operands:
            yield from _lone_arguments(operand)
    elif name := lone_name(inner):
        yield name


class Offers:
    def __init__(self, offers: Sequence[Offer]) -> None:
        self._sides: dict[Offer, list[frozenset[str]]] = {}  # the names on each side that are not general
        self._by_name: dict[str, list[Offer]] = defaultdict(list)
        self._by_label: dict[str, list[Offer]] = defaultdict(list)
        self.general: dict[Offer, frozenset[str]] = {}
        for offer in offers:
            tree = forms.core(offer.fact.statement.tree)
            if any(part.is_sign(DOTS) for side in tree.operands for part in side.items()):
                continue
            if tree.kind is not Kind.RELATION or not _SIGNS.issuperset(tree.signs) or not all(tree.operands):
                continue
            self.general[offer] = general_letters(offer)
            bound = (
                offer.fact.statement.names
                - {name.partition("_")[0] for name in free(offer.fact.statement.tree)}
                - free(offer.fact.statement.tree)
            )
            ignored = self.general[offer] | (bound & INDEX_LETTERS)
            self._sides[offer] = [names_in(side) - ignored - _OPERATORS for side in tree.operands]
            for name in frozenset[str]().union(*self._sides[offer]):
                self._by_name[name].append(offer)
            for label in (
                *offer.labels,
                *(label for frame in offer.frames if frame.block is not Block.SECTION for label in frame.labels),
            ):
                self._by_label[label].append(offer)

    def to(self, question: Question) -> list[Offer]:
        """The likeliest first: those that are cited, then those most of whose symbols it has, then the nearest."""
        names = question.statement.names
        cited = [offer for label in sorted(question.cited) for offer in self._by_label.get(label, ())]
        chosen = [offer for offer in cited if _is_visible(offer, question, self.general[offer], is_cited=True)][
            -MOST_OFFERED // 2 :
        ]
        about = self._about(question, names, names, chosen)
        chosen += about[: MOST_OFFERED - len(chosen)]
        sides = [side.names for side in question.statement.sides]
        for name in sorted(sides[0] ^ sides[-1]):  # what stands on one side only needs its definition most
            defining = [
                offer
                for offer in about
                if self._is_definition(offer) and self._sides[offer][0] and name in self._heads(offer)
            ]
            chosen += [offer for offer in defining[:3] if offer not in chosen]
        reached = names.union(*(offer.fact.statement.names for offer in chosen[:6] if self._is_definition(offer)))
        further = [
            offer for offer in self._about(question, reached - names, reached, chosen) if self._is_definition(offer)
        ]
        return [*chosen, *further[:MOST_DEFINITIONS]]

    def _heads(self, offer: Offer) -> set[str]:
        sides = forms.core(offer.fact.statement.tree).operands
        return {
            symbol.name for side in sides if (symbol := symbol_of(side.parts[0] if side.kind is Kind.APPLY else side))
        }

    def _is_definition(self, offer: Offer) -> bool:
        tree = forms.core(offer.fact.statement.tree)
        return tree.signs[0] in ("=", DEFINED_AS) and bool(self._heads(offer))

    def _about(self, question: Question, wanted: Set[str], names: Set[str], chosen: list[Offer]) -> list[Offer]:
        sides = [side.names for side in question.statement.sides]
        differing = sides[0] ^ sides[-1]
        scores: dict[Offer, float] = {}
        for name in wanted:
            found = self._by_name.get(name, [])
            end = bisect_right(found, question.sentence + 1, key=lambda offer: offer.sentence)
            for offer in found[max(end - _SEEN_OF_A_NAME, 0) : end]:
                own = self._sides[offer]
                if offer in scores or not any(side and side <= names for side in own):
                    continue
                every = frozenset[str]().union(*own)
                nearness = 1 / (1 + abs(question.sentence - offer.sentence) / 6)
                scores[offer] = (
                    -forms.is_range(offer.fact.statement.tree)
                    + 2 * len(every & names) / len(every)
                    + bool(every & differing)
                    + nearness
                    + 0.4 * self._is_definition(offer)
                    + 0.1 * min(len(every & differing), 5)
                )
        best: dict[str, Offer] = {}
        for offer in sorted(scores, key=lambda offer: (-scores[offer], -offer.number)):
            if len(best) >= 5 * MOST_OFFERED:
                break
            if offer not in chosen and _is_visible(offer, question, self.general[offer], is_cited=False):
                best.setdefault(offer.fact.statement.tree.written, offer)
        return list(best.values())


_OPERATORS = frozenset(("log", "ln", "exp", "max", "min", "e"))


def proved_by(frames: Sequence[Frame]) -> set[Frame]:
    """The theorems that some blocks state or prove."""
    return {frame.proves or frame for frame in frames if frame.proves or frame.block is Block.THEOREM}


def _is_visible(offer: Offer, question: Question, general: Set[str], *, is_cited: bool) -> bool:
    fact, theorem = offer.fact, stated_in(offer.frames)
    if (
        offer.number >= question.offers
        and not (offer.is_reason and offer.sentence <= question.sentence + 1)
        and not (is_cited and theorem)
    ):
        return False
    if offer.run is not None and offer.run is question.run:
        return (
            question.link > 0
            and fact.statement.sides[0] is offer.run.sides[0]
            and fact.statement.sides[1] is offer.run.sides[1]
            and bool(forms.subjects(fact.statement.tree))
            and fact.statement.signs == ("=",)
            and question.link > 1
        )
    if theorem and theorem in proved_by(question.frames) and fact.source not in HYPOTHESES:
        return offer.run is None and offer.number < theorem.offers_before_claim  # it sets the scene for a claim
    tree, scope = forms.core(fact.statement.tree), question.scope
    in_scope = {each.at for each in scope.facts}
    particular = [
        each
        for each in offer.conditions
        if each.at not in in_scope and not (each.subjects and each.subjects <= general)
    ]
    is_past = (
        any(each.at in scope.ended or each.source in CASES for each in particular) and fact.source not in HYPOTHESES
    )
    if (fact.at in scope.ended or (is_past and theorem is None)) and not is_cited:
        return False
    if forms.is_range(tree) and fact.at not in in_scope and any(fact.subjects == each.subjects for each in scope.facts):
        return is_cited or offer.number >= question.offers or fact.source is Source.CLAIM
    is_constant = not free(tree.parts[-1]) and (
        tree.parts[0].kind is Kind.LETTER or (bool(general) and offer.run is None)
    )
    is_constant |= tree.parts[-1].text == "0" and offer.run is None
    is_renamed = tree.parts[0].kind is tree.parts[-1].kind is Kind.LETTER
    is_value = tree.signs == ("=",) and bool(forms.symbols_in(tree.parts[0])) and (is_constant or is_renamed)
    if (is_value or (forms.is_range(tree) and fact.source is Source.MENTION and not general)) and abs(
        offer.sentence - question.sentence
    ) > 2:
        return False  # "for n = 1" and the like are seldom meant to last
    is_elsewhere = any(
        frame.block in (Block.PROOF, Block.ITEM) and frame not in question.frames for frame in offer.frames
    )
    if fact.source in CASES and not fact.on_event and fact.at not in (each.at for each in question.scope.facts):
        return is_cited or (
            theorem is None and not is_elsewhere and not forms.is_range(tree) and fact.source is Source.SUPPOSED
        )
    return is_cited or not is_elsewhere or tree.signs[0] in ("=", DEFINED_AS)
