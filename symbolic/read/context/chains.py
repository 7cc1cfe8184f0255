"""Turn each relation of a display into a step, a definition or a hypothesis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbolic.read.context import forms
from symbolic.read.context.clerk import Clerk, Setting
from symbolic.read.context.ledger import Run
from symbolic.read.context.phrases import WARNING
from symbolic.read.context.scope import HYPOTHESES, Fact, Source
from symbolic.read.context.sentences import Heard, hear_beside
from symbolic.read.elaborate.glossary import Defined, look_up
from symbolic.read.elaborate.readings import Statement
from symbolic.read.parse.displays import Chain, Link, Word, inline_chain, layout
from symbolic.read.parse.formulas import Formula
from symbolic.read.parse.spellings import DEFINED_AS
from symbolic.read.parse.symbols import head_of, symbol_of
from symbolic.read.parse.tree import Kind
from symbolic.read.roles.usage import name_of
from symbolic.read.scan.outline import Block, Display, Reference, pieces
from symbolic.read.scan.tokens import spelling

_ASIDE = "it is a remark beside a step"


@dataclass(frozen=True)
class _Beside:
    """The conditions that words or a range put on one row of a chain, or on all of it."""

    chain: Chain
    row: int | None
    facts: list[Fact]


class Chains:
    def __init__(self, clerk: Clerk) -> None:
        self.clerk = clerk
        self._run: Run | None = None

    def read(self, display: Display, setting: Setting) -> None:
        clerk, found = self.clerk, layout(display)
        order, clerk.order = clerk.order, ""
        first_offer, first_question = len(clerk.ledger.offers), len(clerk.ledger.questions)
        chains, beside, asides = self._sorted(found.chains) if order != "skip" else (found.chains, [], [])
        setting = self._with_words(chains, setting, beside, asides) if order != "skip" else setting
        for brace in found.braces if order != "skip" else ():
            is_written = brace.tree.parts[1].at.text in ("=", "<", ">", ":") or brace.tree.parts[1].at.text[:1] == "\\"
            is_written &= brace.tree.parts[1].at != brace.tree.parts[2].at
            asides += [inline_chain(brace)] if is_written else []
            clerk.offer(Fact(Statement((brace,)), brace.tree.at, Source.MENTION), is_reason=True)
        for aside in asides:
            self.read_inline(aside, replace(setting, caveat=_ASIDE), is_reason=True)
        if any(chain.arrow for chain in chains):
            setting = replace(setting, caveat=setting.caveat or "an arrow ties it to another relation")
        for number, chain in enumerate(chains):
            following = chains[number + 1] if number + 1 < len(chains) else None
            is_premise = following is not None and following.arrow != "" and following.is_beside
            if chain.arrow and chain.is_beside and number and order != "skip":
                self._implication(chains[number - 1], chain, replace(setting, caveat=""), order)
            elif is_premise and order != "skip" and forms.is_range(_whole(chain).tree):
                clerk.take(_whole(chain), chain.links[0].relation.at, "hypothesis", is_guess=False)
            else:
                self._chain(
                    chain,
                    setting,
                    order,
                    [each for each in beside if each.chain is chain or not each.chain.links],
                    beside,
                )
        for directive in found.directives:
            clerk.obey(directive)
        clerk.hints = () if order == "skip" else clerk.hints
        labels = re.findall(r"\\label\{([^}]*)\}", spelling(display.tokens)) + display.labels
        for offer in clerk.ledger.offers[first_offer:]:
            offer.labels.extend(labels)
        for question in clerk.ledger.questions[first_question:]:
            question.labels.extend(labels)
        for fact in (fact for each in beside for fact in each.facts):
            clerk.linger(fact)
        clerk.note_steps(first_question)

    def _sorted(self, chains: Sequence[Chain]) -> tuple[list[Chain], list[_Beside], list[Chain]]:
        """The chains proper, the ranges that stand beside them, and the relations in the margin."""
        proper: list[Chain] = []
        beside, asides = [], []
        for chain in chains:
            whole = _whole(chain) if chain.links else None
            is_aside = bool(proper) and chain.is_beside and not chain.arrow and not chain.lead and whole is not None
            if is_aside and whole and forms.is_range(whole.tree) and self._is_condition(whole, proper[-1]):
                fact = Fact(whole, chain.links[0].relation.at, Source.FOR, certain=not chain.is_in_margin)
                beside.append(_Beside(proper[-1], chain.links[0].row, [fact]))
                self.clerk.take(whole, fact.at, "hypothesis", is_guess=not fact.certain)
                proper[-1].notes += chain.notes
            elif is_aside and chain.is_in_margin:
                asides.append(chain)
            else:
                proper.append(chain)
        return proper, beside, asides

    def _is_condition(self, whole: Statement, before: Chain) -> bool:
        """A range beside a relation is its condition, unless it may be a new bound for a symbol that has a range."""
        names = {symbol.name for symbol in forms.subjects(whole.tree)}
        is_ranged = any(
            fact.certain and fact.role is None and names & set(map(name_of, fact.subjects))
            for fact in self.clerk.scope.facts
        )
        is_used = any(names & side.names for side in before.sides)
        return (
            is_used
            and not forms.is_range(_whole(before).tree)
            and not (is_ranged and "\\in" not in whole.tree.signs and "=" not in whole.tree.signs)
        )

    def _with_words(
        self, chains: Sequence[Chain], setting: Setting, beside: list[_Beside], asides: list[Chain]
    ) -> Setting:
        """Hear the words in a display. Their conditions are added to `beside`, and their claims to `asides`."""
        for chain in chains:
            notes = [(chain.lead, None), *((note.words, note.row) for note in chain.notes)]
            for words, row in ((words, row) for words, row in notes if words):
                heard = self._hear(words, chain)
                facts = self.clerk.conditions_in(heard)
                beside.append(_Beside(chain, row, facts))
                for item in heard.items:
                    if isinstance(item.content, Formula) and item.content.glyphs and item.tree.kind is Kind.RELATION:
                        if item.source in HYPOTHESES:
                            self.clerk.take(
                                Statement((item.content,)),
                                item.tree.at,
                                "hypothesis",
                                is_guess=bool(heard.unknown_word),
                            )
                        else:
                            asides.append(inline_chain(item.content))
                caveat = "it cites something that may add to what is known" if heard.cites else ""
                warning = WARNING.search(heard.text) or re.search(
                    r"\b(?:or|otherwise|else|if|when)\b", heard.text if heard.unknown_word else ""
                )
                setting = replace(
                    setting,
                    caveat=setting.caveat or caveat,
                    cited=setting.cited.union(heard.labels),
                    almost_surely=setting.almost_surely or heard.almost_surely,
                    warning=setting.warning or (warning[0] if warning else ""),
                )
        return setting

    def _hear(self, words: Sequence[Word], chain: Chain) -> Heard:
        at = chain.links[0].relation.at if chain.links else self.clerk.at
        heard = hear_beside(words, self.clerk.language.properties, at)
        if heard.unknown_word:
            self.clerk.scope = self.clerk.scope.doubting(heard.names, at.line)
        return heard

    def read_inline(self, chain: Chain, setting: Setting, *, is_reason: bool = False) -> None:
        run = Run([chain.sides[0]])
        for link, right in zip(chain.links, chain.sides[1:], strict=True):
            run.sides.append(right)
            run.signs.append(link.relation.text)
            if len(chain.links) == 1 or link.relation.text not in (DEFINED_AS, "=:"):
                self.clerk.ask(run, link, setting, is_inline=True)
            self.clerk.offer_link(run, link.relation.at, is_reason=is_reason)

    def _implication(self, before: Chain, chain: Chain, setting: Setting, order: str) -> None:
        if not chain.links:
            return
        sides = [Formula(built=_whole(each).tree, guesses=_guesses(each)) for each in (before, chain)]
        link = replace(chain.links[0], relation=replace(chain.links[0].relation, text=chain.arrow))
        self.clerk.ask(Run(sides, [chain.arrow]), link, replace(setting, is_assumed=order == "assume"), kind=Kind.LOGIC)
        self._run = None

    def _chain(self, chain: Chain, setting: Setting, order: str, own: list[_Beside], beside: list[_Beside]) -> None:
        clerk = self.clerk
        if chain.sides[0].glyphs or self._run is None:
            self._run = Run([chain.sides[0]])
        for link, right in zip(chain.links, chain.sides[1:], strict=True):
            for directive in link.directives:
                clerk.obey(directive)
            now, clerk.order, run = clerk.order or order, "", self._run
            run.sides.append(right)
            run.signs.append(link.relation.text)
            facts = [
                fact if each in own and each.row in (None, link.row) else fact.guessed
                for each in beside
                for fact in each.facts
                if each in own or each.row == link.row or each is beside[-1]
            ]
            marks = pieces(link.relation.tokens)
            here = replace(
                setting,
                conditions=(*setting.conditions, *facts),
                is_assumed=now == "assume",
                cited=setting.cited.union(*(mark.labels for mark in marks if isinstance(mark, Reference))),
            )
            if link.relation.tokens and not re.fullmatch(
                r"\W*(?:\\\w+\W*)*\(\w{1,4}\)\W*", spelling(link.relation.tokens)
            ):
                here = replace(
                    here,
                    caveat=here.caveat or "its sign has a mark",
                    warning=here.warning or ("" if here.cited else "a mark"),
                )
            if now == "skip":
                clerk.take(
                    Statement(tuple(run.sides[-2:]), (link.relation.text,)), link.relation.at, "skipped", is_guess=False
                )
                clerk.hints, self._run = (), Run([right])
            elif here.is_assumed or not self._stipulated(run, link, here):
                if clerk.frames.is_in(Block.DEFINITION) or (setting.source in HYPOTHESES and len(run.signs) == 1):
                    here = replace(
                        here,
                        caveat="it may be part of a definition",
                        warning="define" if len(run.signs) == 1 else here.warning,
                    )
                clerk.ask(run, link, here)
                clerk.offer_link(run, link.relation.at, conditions=here.conditions)

    def _stipulated(self, run: Run, link: Link, setting: Setting) -> bool:
        """Take a relation as a definition or a hypothesis, if that is what it is."""
        clerk, sign, is_first = self.clerk, link.relation.text, len(run.signs) == 1
        left, right = run.sides[-2:] if sign != "=:" else run.sides[:-3:-1]
        statement = Statement((left, right), ("=" if sign in (DEFINED_AS, "=:") else sign,))
        fact = Fact(statement, link.relation.at, setting.source, setting.is_understood)
        is_supposed = setting.source in (Source.SUPPOSED, Source.IF, Source.THROUGHOUT)
        if (
            sign in ("=", DEFINED_AS, "=:")
            and not is_supposed
            and (standing := self._defines(statement, sign, setting, is_first=is_first)) is not None
        ):
            clerk.suppose(replace(fact, source=Source.LET, certain=standing), setting, is_reason=True)
            clerk.take(statement, fact.at, "definition", is_guess=not standing)
            return True
        is_condition = (
            setting.source in HYPOTHESES
            and setting.is_understood
            and (setting.source is Source.LET or forms.is_range(statement.tree))
        )
        if is_supposed or (is_condition and (is_first or sign != "=")):
            clerk.suppose(fact, setting)
            clerk.take(statement, fact.at, "hypothesis", is_guess=not fact.certain)
            return True
        return False

    def _defines(self, equation: Statement, sign: str, setting: Setting, *, is_first: bool) -> bool | None:
        """Whether it is a definition for certain, or on a guess; None if it may as well be a claim."""
        scope, (left, right) = self.clerk.scope, equation.tree.operands
        symbol = forms.definable(left, right, scope.usage)
        use = look_up(scope.entries, left)
        if not left or not right or (use and (not isinstance(use.entry, Defined) or use.entry.by_directive)):
            return None
        is_notation = symbol_of(head_of(left)) is not None or left.kind is Kind.FENCE
        if sign != "=":
            is_fresh = symbol is not None and (is_first or sign == "=:")
            return (
                (is_fresh and not scope.last_doubt)
                if is_fresh
                or ((is_notation and left.parts and left.kind is not Kind.FENCE) or left.is_a(Kind.FENCE, "‖‖", "⟨⟩"))
                else None
            )
        if not is_first:
            return None
        if setting.source in HYPOTHESES or self.clerk.frames.is_in(Block.DEFINITION):
            is_cued = setting.source in HYPOTHESES and setting.is_understood
            return is_cued if symbol is not None else False if left.kind is Kind.APPLY and not is_cued else None
        is_new = symbol is not None and symbol.name.rstrip("'") not in self.clerk.mentioned
        return (
            True if is_new and not scope.last_doubt and not self.clerk.frames.theorem and not setting.caveat else None
        )


def _whole(chain: Chain) -> Statement:
    return Statement(tuple(chain.sides), tuple(link.relation.text for link in chain.links))


def _guesses(chain: Chain) -> tuple[str, ...]:
    return ("an ambiguous formula is read in the usual way",) * any(side.is_ambiguous for side in chain.sides)
