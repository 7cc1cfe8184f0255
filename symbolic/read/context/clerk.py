"""Keep the scope up to date, and enter steps, offers and what is taken as given in the ledger."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbolic.judge.results import Taken
from symbolic.judge.steps import Place
from symbolic.read.context import forms, hypotheses
from symbolic.read.context.directives import FOR_STEPS, Language, carry_out, order_of, statement_of
from symbolic.read.context.frames import Frames
from symbolic.read.context.ledger import Ledger, Offer, Question, Run
from symbolic.read.context.scope import BY_DIRECTIVE, HYPOTHESES, Fact, Scope, Source
from symbolic.read.context.sentences import Heard, Item
from symbolic.read.elaborate.readings import Statement, built
from symbolic.read.parse.displays import Link
from symbolic.read.parse.formulas import Formula, clauses
from symbolic.read.parse.symbols import bound_symbols, free, key_of
from symbolic.read.parse.tree import Kind
from symbolic.read.scan.outline import Directive
from symbolic.read.scan.sources import Sources
from symbolic.read.scan.tokens import Token, spelling

_CONDITIONS = (*HYPOTHESES, Source.DIRECTIVE)


@dataclass(frozen=True)
class Setting:
    """What the sentence around a relation does with it."""

    source: Source = Source.CLAIM
    is_understood: bool = True
    conditions: tuple[Fact, ...] = ()  # that hold for it alone
    cited: frozenset[str] = frozenset()
    caveat: str = ""
    warning: str = ""
    almost_surely: bool = False
    is_assumed: bool = False


class Clerk:
    def __init__(self, name: str, scope: Scope, language: Language, sources: Sources) -> None:
        self.name, self.language, self.sources = name, language, sources
        self.frames, self.ledger = Frames(scope), Ledger(sources)
        self.sentence, self.at = 0, Token("")
        self.together: list[Token] = []  # the places of the facts of this sentence
        self.mentioned: set[str] = set()  # the names in all formulas so far
        self.order = ""  # a pending `assume` or `skip`
        self.hints: tuple[tuple[str, Token], ...] = ()
        self.local: list[Fact] = []  # displayed conditions, for the rest of the sentence

    @property
    def scope(self) -> Scope:
        return self.frames.scope

    @scope.setter
    def scope(self, scope: Scope) -> None:
        self.frames.scope = scope

    def obey(self, directive: Directive) -> None:
        order = order_of(directive, self.language)
        if order.keyword == "by":
            text = ";".join(map(spelling, order.clauses)).replace("\\_", "_")
            self.hints += tuple((name, order.at) for name in re.findall(r"[^,;\s()]+", text))
        elif order.keyword in FOR_STEPS:
            self.order = order.keyword
        else:
            before = self.scope
            self.scope, checks = carry_out(before, order, self.language)
            self.mentioned |= self.scope.pinned
            for scope, claim in checks:
                self._enter(claim, order.at, order.at.line, replace(scope, last_doubt=0, doubted={}))
            for fact in self.scope.facts:
                if fact not in before.facts and fact.role is None and fact.term is None and not fact.defines:
                    self.offer(fact)

    def facts_of(self, item: Item, *, certain: bool) -> list[Fact]:
        """What a formula of a sentence says, clause by clause. A symbol alone says nothing."""
        assert isinstance(item.content, Formula)
        blank = Fact(Statement((item.content,)), item.at, item.source, certain and item.certain, item.role)
        if item.role is not None or not forms.is_claim(item.tree):
            return [blank] if item.role is not None else []
        parts = clauses(item.tree)
        if len(parts) == 1 and parts[0].written == item.tree.written and item.tree.kind is not Kind.LIST:
            return [replace(blank, statement=statement_of(item.content))]
        return [
            replace(blank, statement=built(part), certain=blank.certain and not item.content.is_ambiguous)
            for part in parts
        ]

    def conditions_in(self, heard: Heard) -> list[Fact]:
        items = [item for item in heard.items if item.source in HYPOTHESES and isinstance(item.content, Formula)]
        facts = [fact for item in items for fact in self.facts_of(item, certain=not heard.unknown_word)]
        named = [item for item in items if item.role is None and not forms.is_claim(item.tree)]
        return [*(Fact(built(item.tree), item.at, item.source) for item in named), *facts]

    def with_conditions(self, conditions: Sequence[Fact]) -> Scope:
        scope, together = self.scope, [*self.together, *(fact.at for fact in conditions)]
        for fact in (*self.local, *conditions):
            if fact.role is None and not forms.is_claim(fact.statement.tree):
                scope = hypotheses.reintroducing(scope, fact.statement.tree, together)
            else:
                scope = hypotheses.supposing(scope, self._as_definition(scope, fact, ()), together)
        return scope

    def _as_definition(self, scope: Scope, fact: Fact, headers: Sequence[Formula]) -> Fact:
        return (
            fact
            if fact.role
            else replace(fact, defines=hypotheses.definition(scope, fact.statement, fact.source, headers))
        )

    def suppose(self, fact: Fact, setting: Setting, *, is_reason: bool = False) -> None:
        """A hypothesis or a definition. It holds for all values of the letters that its sentence says "for" of."""
        headers = [
            each.statement
            for each in setting.conditions
            if (each.source is Source.FOR and each.role is None and each.statement.tree.signs != ("=",))
            or (forms.is_range(each.statement.tree) and each.source is Source.FOR)
        ]
        is_plain = all(
            each.source is Source.FOR and each.certain
            for each in setting.conditions
            if each.role or forms.is_claim(each.statement.tree)
        )
        fact = self._as_definition(
            self.scope, fact if is_plain else fact.guessed, [Formula(built=each.tree) for each in headers]
        )
        if fact.defines is None and fact.role is None:
            tree = forms.merged(hypotheses.governed(fact.statement.tree, [each.tree for each in headers]))
            if fact.source in (Source.LET, Source.THROUGHOUT) and forms.is_range(tree):
                tree = hypotheses.generalised(self.scope, tree, frozenset(self.scope.used))
            if tree is not fact.statement.tree:
                is_ambiguous = any(side.is_ambiguous for side in fact.statement.sides)
                fact = replace(fact, statement=built(tree), certain=fact.certain and not is_ambiguous)
        elif fact.defines is not None:
            defined = fact.defines
            if any(
                old.defines and old.at in self.together and defined.fits(old.defines.symbol) for old in self.scope.facts
            ):
                self.scope, fact = self.scope.guessing(lambda old: old.at in self.together), fact.guessed
            self.scope = self.scope.ending(
                lambda old: (
                    old.defines is not None
                    and old.source not in BY_DIRECTIVE
                    and old.at not in self.together
                    and defined.fits(old.defines.symbol)
                )
            )
        self.together.append(fact.at)
        if fact.source is Source.IF:
            self.local.append(fact)
        else:
            self.scope = hypotheses.supposing(self.scope, fact, self.together)
        if fact.role is None:
            self.offer(fact, is_reason=is_reason)

    def linger(self, fact: Fact) -> None:
        """A condition of one sentence may still be meant in the next."""
        if fact.role is None and not forms.is_claim(fact.statement.tree):
            return
        is_ranged = any(old.certain and not fact.subjects.isdisjoint(old.subjects) for old in self.scope.facts)
        if fact.source is Source.FOR and not is_ranged:
            self.scope = hypotheses.supposing(
                self.scope, self._as_definition(self.scope, fact.guessed, ()), self.together
            )
        else:
            self.scope = self.scope.adding(replace(fact.guessed, source=Source.IF))

    def offer(
        self, fact: Fact, run: Run | None = None, *, is_reason: bool = False, conditions: Sequence[Fact] = ()
    ) -> None:
        around = [*conditions, *(old for old in self.scope.facts if old.source in _CONDITIONS and old.at != fact.at)]
        about = tuple(
            old for old in around if old.role is None and not old.defines and not old.names.isdisjoint(fact.names)
        )
        offers = self.ledger.offers
        offers.append(Offer(fact, len(offers), self.sentence, self.frames.open, about, run, is_reason))

    def offer_link(self, run: Run, at: Token, *, is_reason: bool = False, conditions: Sequence[Fact] = ()) -> None:
        """The last link of a chain, and what the chain now says of its first side."""
        last = len(run.signs)
        for first in dict.fromkeys((last - 1, 0)):
            if (statement := run.between(first, last)) is not None and all(statement.tree.operands):
                self.offer(Fact(statement, at, Source.CLAIM), run, is_reason=is_reason, conditions=conditions)
        self.mentioned |= run.sides[-1].names | run.sides[0].names

    def take(self, statement: Statement, at: Token, kind: str, *, is_guess: bool) -> None:
        self.mentioned |= statement.names
        self.ledger.taken.append(Taken(at.file, at.line, kind, statement.tree.written, is_guess))

    def ask(
        self, run: Run, link: Link, setting: Setting, *, is_inline: bool = False, kind: Kind = Kind.RELATION
    ) -> None:
        """Make a step of the last link of a chain."""
        at, scope = link.relation.at, self.with_conditions(setting.conditions)
        statement = Statement(tuple(run.sides[-2:]), (link.relation.text,), kind)
        headers = [
            each.statement.tree for each in setting.conditions if each.source is Source.FOR and each.role is None
        ]
        lines = [node.at.line for node in run.sides[-1].tree.walk() if node.at.file == at.file]
        if setting.is_assumed and all(
            each.certain or not forms.is_claim(each.statement.tree) for each in setting.conditions
        ):
            whole = forms.merged(
                hypotheses.governed(statement.tree, [h for h in headers if h.signs != ("=",) or forms.is_range(h)])
            )
            statement, scope = (built(whole), self.scope) if whole is not statement.tree else (statement, scope)
        question = self._enter(statement, at, max([at.line, *lines]), scope, link.label)
        question.run, question.link, question.cited = run, len(run.signs) - 1, setting.cited
        question.caveat, question.warning = setting.caveat, setting.warning or scope.warning
        question.is_assumed, question.almost_surely = setting.is_assumed, setting.almost_surely
        question.general = frozenset(key_of(node) for header in headers for node in bound_symbols(header))
        if not is_inline:
            question.hints, self.hints = self.hints, ()
        run.questions[question.link] = question
        if theorem := self.frames.theorem:
            theorem.offers_before_claim = len(self.ledger.offers)
            theorem.claims.append(
                [
                    *self.local,
                    *(each for each in setting.conditions if each.role or forms.is_claim(each.statement.tree)),
                ]
            )

    def _enter(self, statement: Statement, at: Token, last_line: int, scope: Scope, label: str = "") -> Question:
        place = Place(self.frames.title or self.name, label, at.file, at.line)
        source, ledger = self.sources.excerpt(at.file, at.line, last_line), self.ledger
        ledger.questions.append(
            Question(statement, place, source, scope, self.frames.open, self.sentence, len(ledger.offers))
        )
        return ledger.questions[-1]

    def note_steps(self, first: int) -> None:
        """After some steps. One that gives a supposed symbol a range may be what ends the supposition."""
        asked = [question.statement for question in self.ledger.questions[first:]]
        if asked:
            used = self.scope.used.union(*(statement.names for statement in asked))
            self.scope = replace(self.scope, used=used, age=self.scope.age + 1)
        for statement in asked:
            self.note_claim(statement)

    def note_claim(self, statement: Statement) -> None:
        if forms.is_range(statement.tree) or not free(statement.tree):
            names = statement.names
            self.scope = self.scope.guessing(
                lambda old: old.source is Source.SUPPOSED and (not names or not names.isdisjoint(old.names))
            )
