"""Walk a document from its first sentence to its last."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.read.context import forms, hypotheses, phrases
from symbolic.read.context.chains import Chains
from symbolic.read.context.clerk import Clerk, Setting
from symbolic.read.context.directives import Language, statement_of
from symbolic.read.context.ledger import Ledger
from symbolic.read.context.scope import CASES, HYPOTHESES, LOCAL, Fact, Scope, Source
from symbolic.read.context.sentences import Heard, Item, hear
from symbolic.read.context.survey import usage_in
from symbolic.read.elaborate.readings import built
from symbolic.read.parse.displays import inline_chain
from symbolic.read.parse.formulas import Formula
from symbolic.read.parse.spellings import DEFINED_AS, ORDERS
from symbolic.read.parse.tree import Kind
from symbolic.read.scan.outline import Begin, Block, Directive, Display, Part, Sentence
from symbolic.read.scan.sources import Sources


def read(parts: Sequence[Part], name: str, language: Language, sources: Sources) -> tuple[Ledger, Scope]:
    """The ledger of a document, and the scope at its end."""
    heard = {part: hear(part.pieces, language.properties, part.at) for part in parts if isinstance(part, Sentence)}
    clerk = Clerk(name, Scope(language.syntax, usage_in(heard)), language, sources)
    walk = _Walk(clerk)
    for number, part in enumerate(parts):
        if isinstance(part, Begin):
            clerk.frames.begin(part)
        elif not isinstance(part, Sentence):
            clerk.frames.end(part)
        else:
            following = next(
                (each for each in parts[number + 1 : number + 4] if not isinstance(each, Sentence) or heard[each].text),
                None,
            )
            is_first = not number or not isinstance(parts[number - 1], Sentence)
            walk.sentence(
                part, heard[part], heard[following] if isinstance(following, Sentence) else None, is_first=is_first
            )
    return clerk.ledger, clerk.scope


class _Walk:
    def __init__(self, clerk: Clerk) -> None:
        self.clerk, self.chains = clerk, Chains(clerk)
        self.last_case: Fact | None = None
        self.facts: dict[Item, list[Fact]] = {}  # of the conditions in this sentence

    def sentence(self, sentence: Sentence, heard: Heard, following: Heard | None, *, is_first: bool) -> None:
        clerk = self.clerk
        clerk.sentence, clerk.at, clerk.together, clerk.local = clerk.sentence + 1, sentence.at, [], []
        first_question = len(clerk.ledger.questions)
        if heard.text:
            clerk.frames.note_sentence(starts_paragraph=sentence.starts_paragraph, is_first=is_first)
        if heard.unknown_word:
            self._not_understood(heard)
        self._recast(heard)
        self.facts = {item: self._conditions_of(item, heard) for item in heard.items if item.source in LOCAL}
        pending = [(place, piece) for place, piece in enumerate(sentence.pieces) if isinstance(piece, Directive)]
        for item in heard.items:
            while pending and pending[0][0] < item.place:
                clerk.obey(pending.pop(0)[1])
            self._item(item, heard, following)
        for _, directive in pending:
            clerk.obey(directive)
        clerk.mentioned |= heard.names
        for fact in (*clerk.local, *(fact for facts in self.facts.values() for fact in facts)):
            clerk.linger(fact)
        cases = [
            fact
            for fact in clerk.scope.facts
            if fact.source in CASES and fact.at.line >= sentence.at.line and fact.role is None
        ]
        self.last_case = cases[-1] if cases else self.last_case
        if following is not None and (following.unknown_word or following.text.lower().startswith("throughout")):
            for question in clerk.ledger.questions[first_question:]:
                doubted = dict.fromkeys(following.names or [""], question.place.line or 1)
                question.scope = replace(
                    question.scope,
                    doubted=doubted | dict(question.scope.doubted),
                    last_doubt=question.scope.last_doubt or (question.place.line or 0) + 1,
                )

    def _not_understood(self, heard: Heard) -> None:
        clerk = self.clerk
        warning = phrases.WARNING.search(heard.text)
        scope = clerk.scope.doubting(heard.names, clerk.at.line)
        scope = replace(scope, warning=warning[0] if warning and warning[0].lower() in _LASTING else scope.warning)
        if phrases.CASE.search(heard.text) or phrases.NEW_CASE.search(heard.text):
            scope = scope.ending(lambda fact: fact.source in CASES)
        if phrases.CASE.search(heard.text):
            own = [item for item in heard.items if item.source is Source.IF and item.place < _place_of_otherwise(heard)]
            for item in own:
                item.source = Source.MENTION
            case = own[-1].tree if own else self.last_case.statement.tree if self.last_case else None
            if case and (opposite := forms.negation(case)):
                scope = scope.adding(Fact(built(opposite), clerk.at, Source.SUPPOSED))
        for match in re.finditer(r"§(\d+)", heard.text):
            if phrases.ON_EVENT.search(heard.text, 0, match.start()):
                scope = scope.adding(*self._on_event(heard.formulas[len(re.findall("§", heard.text[: match.start()]))]))
        clerk.scope = scope

    def _on_event(self, event: Formula) -> list[Fact]:
        """What holds "on the event": the formula itself, or the one that defined the event."""
        tree, at = event.tree, self.clerk.at
        for offer in reversed(self.clerk.ledger.offers if not forms.is_claim(tree.inner) else ()):
            equation = offer.fact.statement.tree
            if equation.signs == ("=",) and equation.parts[0].written == tree.written:
                tree, at = equation.parts[2], offer.fact.at
                break
        if not forms.is_claim(tree.inner):
            return []
        fact = Fact(built(tree.inner), at, Source.SUPPOSED, on_event=True)
        self.clerk.offer(fact)
        return [fact]

    def _recast(self, heard: Heard) -> None:
        """In an assumption all is supposed, and what is said for an example holds for that sentence."""
        block = self.clerk.frames.is_in(Block.DEFINITION)
        for item in heard.items:
            if block and block.name.lower().startswith("assum") and item.source in (Source.CLAIM, Source.MENTION):
                item.source, item.certain = Source.SUPPOSED, False
            elif item.source in HYPOTHESES and isinstance(item.content, Formula) and phrases.PASSING.search(heard.text):
                item.source = Source.IF

    def _conditions_of(self, item: Item, heard: Heard) -> list[Fact]:
        if isinstance(item.content, Display):
            return []
        facts = self.clerk.facts_of(item, certain=not heard.unknown_word)
        return facts or [Fact(built(item.tree), item.at, item.source)]

    def _conditions(self, item: Item, heard: Heard) -> tuple[Fact, ...]:
        """Those before it, unless another claim had its own since; and those that stand behind it."""
        found: list[Fact] = []
        claims = [each for each in heard.items if each.source is Source.CLAIM]
        for condition, facts in self.facts.items():
            between = [each for each in claims if condition.place < each.place < item.place]
            is_replaced = any(
                each.place < later.place < item.place and later.after is None
                for each in between
                for later in self.facts
            )
            if condition.after is None and condition.place < item.place:
                found += facts if not is_replaced else [fact.guessed for fact in facts if fact.source is Source.FOR]
            elif condition.after is not None and condition.after.place == item.place:
                found += facts
            elif condition.after is not None and item.source is Source.CLAIM and condition.source is Source.FOR:
                found += [fact.guessed for fact in facts]
        return tuple(found)

    def _item(self, item: Item, heard: Heard, following: Heard | None) -> None:
        clerk = self.clerk
        warning = phrases.WARNING.search(heard.text)
        setting = Setting(
            item.source,
            not heard.unknown_word and item.certain,
            self._conditions(item, heard),
            frozenset((*heard.labels, *(following.labels if following else ()))),
            _caveat(heard),
            warning[0] if warning else "",
            heard.almost_surely,
        )
        if isinstance(item.content, Display):
            clerk.mentioned |= heard.names
            self.chains.read(item.content, setting)
            return
        is_reason = phrases.REASON.search(heard.text.partition(f"§{item.place} ")[0].rpartition("¤")[2]) is not None
        if item.source in HYPOTHESES and self._is_chain(item) and item.tree.signs[0] in ("=", DEFINED_AS):
            self._defining_chain(item, setting)
        elif item.source in LOCAL:
            for fact in self.facts[item]:
                if fact.role is None and forms.is_claim(fact.statement.tree) and fact.source is Source.FOR:
                    is_for_another = item.after is None and any(each.source is Source.CLAIM for each in heard.items)
                    clerk.offer(fact, is_reason=not is_for_another)
        elif item.source in HYPOTHESES and item.role is None and not forms.is_claim(item.tree):
            clerk.scope = (
                hypotheses.reintroducing(clerk.scope, item.tree, clerk.together)
                if item.source is not Source.SUPPOSED
                else clerk.scope
            )
        elif item.source in HYPOTHESES:
            for fact in clerk.facts_of(item, certain=not heard.unknown_word):
                clerk.suppose(fact, setting, is_reason=is_reason)
        else:
            self._claim(item, heard, setting, is_reason=is_reason)

    @staticmethod
    def _is_chain(item: Item) -> bool:
        """Whether it is several relations in a row, with some work between them."""
        tree = item.tree
        is_long = tree.kind is Kind.RELATION and len(tree.signs) > 1 and {*ORDERS, DEFINED_AS}.issuperset(tree.signs)
        has_work = sum(not forms.symbols_in(side) and side.kind is not Kind.NUMERAL for side in tree.operands) > 1
        is_whole = isinstance(item.content, Formula) and len(statement_of(item.content).sides) > 1
        return (
            is_long and has_work and is_whole and all(tree.operands) and not forms.is_range(tree) and item.role is None
        )

    def _defining_chain(self, item: Item, setting: Setting) -> None:
        """In "let u = a = b" the first relation defines, and the others are steps."""
        assert isinstance(item.content, Formula)
        chain = inline_chain(item.content)
        if not forms.symbols_in(item.tree.parts[0]) or item.source not in (Source.LET, Source.FOR):
            self.clerk.suppose(Fact(statement_of(item.content), item.at, item.source, setting.is_understood), setting)
            return
        first = replace(statement_of(item.content), sides=tuple(chain.sides[:2]), signs=("=",))
        self.clerk.suppose(
            Fact(first, item.at, Source.LET, setting.is_understood and item.source is Source.LET),
            Setting(),
            is_reason=True,
        )
        self.facts.pop(item, None)
        rest = replace(chain, sides=chain.sides[1:], links=chain.links[1:])
        self.chains.read_inline(rest, replace(setting, caveat="it may be part of a definition"))

    def _claim(self, item: Item, heard: Heard, setting: Setting, *, is_reason: bool) -> None:
        clerk, tree = self.clerk, item.tree
        assert isinstance(item.content, Formula)
        is_relation = (
            tree.kind is Kind.RELATION
            and set(ORDERS).issuperset(tree.signs)
            and len(statement_of(item.content).sides) > 1
        )
        is_last = all(other.place <= item.place or other.source in LOCAL for other in heard.items)
        is_likely = is_last and not forms.is_range(tree) and not (forms.is_equation(tree) and forms.subjects(tree))
        is_conclusion = clerk.frames.theorem is not None and is_relation and (item.source is Source.CLAIM or is_likely)
        first = len(clerk.ledger.questions)
        if item.role is None and (is_conclusion or self._is_chain(item)):
            self.chains.read_inline(inline_chain(item.content), setting, is_reason=is_reason)
            clerk.note_steps(first)
            return
        is_denied = phrases.DENIAL.search(heard.text.partition(f"§{item.place} ")[0]) is not None
        for fact in clerk.facts_of(item, certain=False):
            if fact.role is not None:
                clerk.scope = clerk.scope.adding(fact)
            elif not is_denied:
                is_definition = DEFINED_AS in fact.statement.tree.signs
                clerk.offer(
                    replace(fact, source=Source.LET) if is_definition else fact,
                    is_reason=is_reason or is_definition,
                    conditions=setting.conditions,
                )
                clerk.note_claim(fact.statement)


def _caveat(heard: Heard) -> str:
    if heard.unknown_word:
        return f"its sentence has words that were not understood, from `{heard.unknown_word}` on"
    return "it cites something that may add to what is known" if heard.cites else ""


_LASTING = (
    "up to",
    "modulo",
    "line to line",
    "with probability",
    "with high probability",
    "without loss",
    "wlog",
    "small enough",
    "large enough",
    "sufficiently",
)


def _place_of_otherwise(heard: Heard) -> int:
    before = re.findall(r"[§¤](\d+)", re.split(r"\b(?:otherwise|else)\b", heard.text, flags=re.IGNORECASE)[0])
    return int(before[-1]) + 1 if before else 0
