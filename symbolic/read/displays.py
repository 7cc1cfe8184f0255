"""Turn each display into steps, definitions or hypotheses, and keep the steps for those that follow."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbolic.judge.claims import IN_PASSING, Claim, Memory
from symbolic.judge.steps import Place, Step, Verdict
from symbolic.language.outline import combined
from symbolic.language.theorems import Theorem
from symbolic.prover.hints import Hint
from symbolic.prover.library import Library
from symbolic.read import quantifiers
from symbolic.read.claims import closed
from symbolic.read.context import vocabulary
from symbolic.read.context.definitions import Check, defined_symbol, is_in_use, let, mentions
from symbolic.read.context.directives import FOR_STEPS, carry_out, keyword, origin
from symbolic.read.context.hypotheses import LOCAL, add, read_hypothesis, suppose
from symbolic.read.context.prose import Setting, hear, mood, spelled, supposes
from symbolic.read.formulas.propositions import almost_surely, relation
from symbolic.read.formulas.reader import Reader
from symbolic.read.formulas.readings import Reading, readings
from symbolic.read.formulas.scope import Doubt, Fact, Scope
from symbolic.read.formulas.symbols import BESIDE, Symbol, spoken_of, whole_symbol
from symbolic.read.frames import Frames
from symbolic.read.holding_back import ALARMS, Question, decide, hypotheses, in_force
from symbolic.read.tex.chains import Chain, Link, chains
from symbolic.read.tex.nodes import DEFINED_AS, Node, Nodes, Unread, everywhere, sign, written
from symbolic.read.tex.outline import Directive, Display, Sentence
from symbolic.read.tex.sources import Sources
from symbolic.read.tex.tokens import Token, spelling
from symbolic.terms import ops
from symbolic.terms.logic import TRUE, And, Iff, is_app
from symbolic.terms.names import parsed
from symbolic.terms.remarks import Remark, joined, remark
from symbolic.terms.tree import Term
from symbolic.theories.standard import STANDARD

_OPS = {"=": ops.EQ, DEFINED_AS: ops.EQ, "<": ops.LT, ">": ops.GT, "\\le": ops.LE, "\\ge": ops.GE}
_SIGNS = {op: text for text, op in _OPS.items() if text != DEFINED_AS}
_MOST_NEARBY, _MOST_FROM_AFAR = 200, 16


@dataclass
class _Run:
    """A chain so far, which the next display may continue."""

    sides: list[Nodes]
    relations: list[Node] = field(default_factory=list)
    wrong: list[tuple[int, Step]] = field(default_factory=list)  # its alarms, and where they are among the steps
    facts: list[Fact] = field(default_factory=list)  # those that held for its sentence alone
    last_step: int | None = None


class Checker:
    def __init__(
        self, name: str, frames: Frames, sources: Sources, library: Mapping[str, Theorem], unasked: Library | None
    ) -> None:
        self.name, self.frames, self.sources, self.library = name, frames, sources, library
        self.steps: list[Step] = []
        self.notes: list[Remark] = []
        self.displays: Counter[str] = Counter()
        self._memory, self._unasked = Memory(), unasked
        self._blocks: list[int] = []  # of each step
        self._results: list[int] = []  # the steps of theorems' statements, and those with a label
        self._assumed: list[int] = []  # a witness must meet each of these, however far back it is
        self._labelled: dict[str, list[int]] = {}
        self._hints: list[Step | Hint] = []
        self._order = ""  # a pending `assume` or `skip`
        self._unsettled: list[tuple[int, Question]] = []  # the open steps of theorems' statements
        self._run: _Run | None = None
        self._at = Token("")

    @property
    def scope(self) -> Scope:
        return self.frames.scope

    def obey(self, directive: Directive) -> None:
        word, rest = keyword(directive)
        self._at = directive.at
        if word not in FOR_STEPS:
            self.confirm(carry_out(self.scope, directive), directive.at)
        elif word != "by":
            self._order = word
        else:
            for name in re.findall(r"[^,;\s()]+", spelling(rest).replace("\\_", "_")):
                self._cite(name, directive.at)

    def _cite(self, name: str, at: Token) -> None:
        if name in self._labelled:
            self._hints += [self.steps[position] for position in self._labelled[name]]
        elif name in self.library:
            self._hints.append(self.library[name].lemma)
        else:
            where = f"{at.file}:{at.line}"
            self.notes.append(remark("{}: the hint {} names no theorem and no earlier label", where, name))

    def confirm(self, checks: Sequence[Check], at: Token | None = None) -> None:
        """Check that a picked value lies in its symbol's range. A directive's check is a step; the prose's is not."""
        for check in checks:
            scope = self.scope.child()
            scope.facts = [
                fact
                for fact in scope.facts
                if not (fact.picks and fact.block == scope.block and check.name == fact.picks)
            ]
            step = decide(Question([Reading(check.claim, ())], scope, self._claim(at or self._at, "")))
            holds = step.verdict is Verdict.PROVED
            self.scope.facts += [
                replace(
                    fact,
                    origin=f"{fact.origin}, checked for the value picked",
                    firm=holds,
                    picks=check.name,
                    exact=fact.exact and holds,
                )
                for fact in check.ranges
                if holds or at is None
            ]
            if step.verdict is Verdict.ERROR or (at is not None and (check.ranges or not holds)):
                where = at or self._at
                self._record(replace(step, source=self.sources.excerpt(where.file, where.line, where.line)))

    def _earlier(self) -> list[Step]:
        """The steps of this section, and from before it the latest ones and the latest that were stated as results."""
        nearby = self.steps[-_MOST_NEARBY:][bisect_left(self._blocks[-_MOST_NEARBY:], self.frames.section_start) :]
        first = len(self.steps) - len(nearby)
        afar = {
            *range(max(first - _MOST_FROM_AFAR, 0), first),
            *(n for n in self._results[-_MOST_FROM_AFAR:] if n < first),
            *(n for n in self._assumed if n < first),
        }
        return [*(self.steps[position] for position in sorted(afar)), *nearby]

    def _record(self, step: Step) -> None:
        if self.frames.in_statement or step.place.label:
            self._results.append(len(self.steps))
        self.steps.append(step)
        self._blocks.append(self.frames.block)

    def _claim(self, at: Token, label: str, hints: Sequence[Step | Hint] = ()) -> Claim:
        theorem = self.frames.theorem
        place = Place(theorem.title if theorem else self.name, label, at.file, at.line)
        return Claim(TRUE, STANDARD, (), place, self._earlier(), tuple(hints), self._unasked, self._memory)

    def check(self, display: Display, lead: Sentence, trailing: Sentence) -> None:
        found, after = chains(display)
        order, self._order = self._order, ""
        before, kinds = len(self.steps), set()
        lead_text, trailing_text, around = spelled(lead), spelled(trailing), quantifiers.around(lead, trailing)
        for number, chain in enumerate(found):
            if order == "skip":
                self._pass_over(chain)
                continue
            is_premise = number + 1 < len(found) and found[number + 1].arrow != "" and not chain.arrow
            previous = found[number - 1] if number and chain.arrow else None
            general = around | quantifiers.beside(chain.notes)
            kinds |= self._chain(chain, _Words(lead_text, trailing_text, order, is_premise, general), previous)
        if order == "skip":
            self._hints = []
        for directive in after:
            self.obey(directive)
        for label in re.findall(r"\\label\{([^}]*)\}", spelling(display.tokens)) + display.labels:
            self._labelled[label] = list(range(before, len(self.steps)))
        theorem = self.frames.theorem
        for label in theorem.labels if theorem and theorem.is_statement else ():
            self._labelled.setdefault(label, []).extend(range(before, len(self.steps)))
        kind = "with steps" if len(self.steps) > before else min(kinds, default="without a relation")
        self.displays["skipped" if order == "skip" else kind] += display.pieces

    def _pass_over(self, chain: Chain) -> None:
        """A skipped chain may hold directives, and the next display may go on from its end."""
        for link in chain.links:
            for directive in link.directives:
                if keyword(directive)[0] not in FOR_STEPS:
                    self.obey(directive)
        self._run = _Run([chain.sides[-1]])

    def _chain(self, chain: Chain, words: _Words, previous: Chain | None) -> set[str]:
        scope = self.scope
        if chain.sides[0] or self._run is None:
            self._run = _Run([chain.sides[0]])
        else:
            scope.facts += [fact for fact in self._run.facts if fact not in scope.facts]
        run, kinds = self._run, set()
        outer = list(scope.facts)
        self.confirm(hear(scope, chain.notes, Setting(by_display=True, beside=True)))
        for link, right in zip(chain.links, chain.sides[1:], strict=True):
            for directive in link.directives:
                self.obey(directive)
            order, self._order, self._at = self._order or words.order, "", link.relation.at
            if order == "skip":
                self._hints, self._run = [], (run := _Run([right]))
                kinds.add("skipped")
                continue
            kind = None if chain.fault or previous else self._stipulated(run, link, right, words)
            if kind is None:
                self._step(run, link, right, replace(words, order=order), chain, previous)
            else:
                kinds.add(kind)
                run.last_step = None
            run.sides.append(right)
            run.relations.append(link.relation)
        run.facts = [fact for fact in scope.facts if fact.cue == LOCAL and fact.firm]
        self._judge_ends(run)
        if chain.notes:
            scope.facts = [replace(f, firm=False) if f.cue == LOCAL and f not in outer else f for f in scope.facts]
        return kinds

    def _stipulated(self, run: _Run, link: Link, right: Nodes, words: _Words) -> str | None:
        """Take a relation as a definition or a hypothesis, if that is what it is, and say which."""
        scope, left, text = self.scope, run.sides[-1], link.relation.text
        if text == "=:":
            left, right, text = right, left, DEFINED_AS
        kind = Fact(TRUE, origin(link.relation.at, "the display"), cue="let", block=scope.block)
        is_supposed = supposes(words.lead) and words.order != "assume"
        try:
            if (
                text in ("=", DEFINED_AS)
                and left
                and right
                and self._defines(left, right, text, words, first=not run.relations)
            ):
                self.confirm([check] if (check := let(scope, left, right, kind)) else [])
                return "of definitions"
            if text == DEFINED_AS and not run.relations and scope.entry(whole_symbol(left) or Symbol("")) is None:
                return "of definitions"  # of notation that is built in, or that has no theory
            if is_supposed or (text == "\\sim" and not words.is_premise and words.order != "assume"):
                cue = LOCAL if mood(words.lead) == "case" and not self.frames.in_statement else "suppose"
                kind = replace(kind, cue=cue, firm=is_supposed or mood(words.lead) != "claim")
                self._suppose([*left, link.relation, *right], kind, words.quantifiers)
                return "of hypotheses"
        except Unread:
            self._doubt([*left, *right] if is_supposed else left, kind.origin, strong=True)
            return "of hypotheses" if is_supposed else "of definitions"
        return None

    def _suppose(self, nodes: Nodes, kind: Fact, general: quantifiers.Quantifiers) -> None:
        instance = read_hypothesis(self.scope.child(), nodes) if general.possible else TRUE
        for_all = quantifiers.for_all_values(self.scope, instance, general)
        suppose(self.scope, nodes, kind)
        if for_all != instance:
            add(self.scope, for_all, kind)
        elif quantifiers.perhaps_quantified(instance, general):
            self._doubt(nodes, kind.origin, strong=True)

    def _defines(self, left: Nodes, right: Nodes, text: str, words: _Words, *, first: bool) -> bool:
        scope, symbol = self.scope, defined_symbol(self.scope, left)
        entry = None if symbol is None else scope.entry(symbol)
        if entry is not None and entry.exact:
            return False
        if text == DEFINED_AS:
            return symbol is not None
        if (
            symbol is None
            or mentions(right, symbol)
            or words.order == "assume"
            or re.match(r"(O|o|Omega|Theta)\b|O_", written(right))
        ):
            return False
        is_defined = first and vocabulary.DEFINES.search(words.lead) is not None
        if entry is not None:
            return is_defined or (first and entry.stale)
        is_chosen = is_defined or (first and vocabulary.CHOOSES.search(words.lead) is not None)
        is_new = not is_in_use(scope, symbol) and not _is_derivative(scope, symbol)
        is_determined = any(
            is_app(f.term, ops.EQ) and symbol.name in {v.name for v in f.term.free}
            for f in scope.facts
            if f.firm and not f.picks
        )
        return (first and is_new) or (is_chosen and not is_determined)

    def _doubt(self, nodes: Nodes, where: str, *, strong: bool) -> None:
        for name in spoken_of(nodes):
            if name not in self.scope.doubts and (strong or name not in self.scope.exact):
                self.scope.doubts[name] = Doubt(where, strong, self.scope.block)

    def _step(self, run: _Run, link: Link, right: Nodes, words: _Words, chain: Chain, previous: Chain | None) -> None:
        scope, at, left = self.scope, link.relation.at, run.sides[-1]
        lines = [node.at.line for node in everywhere(right) if node.at.file == at.file]
        source = self.sources.excerpt(at.file, at.line, max([at.line, *lines]))
        claim, self._hints = self._claim(at, link.label, self._hints), []

        def read(reader: Reader) -> Term:
            if chain.fault or not left or not right:
                raise Unread(chain.fault or f"a side of `{link.relation.text}` is missing")
            if left[0].is_sign("+"):
                raise Unread("it goes on from an expression that was not found")
            holds = relation(reader, left, link.relation, right)
            if previous is not None:
                premise = _whole(reader, previous)
                holds = {"\\implies": ops.IMPLIES(premise, holds), "\\impliedby": ops.IMPLIES(holds, premise)}.get(
                    chain.arrow, Iff(premise, holds)
                )
            is_almost = vocabulary.ALMOST_SURELY.search(f"{words.lead} {spelled(chain.notes)} {words.trailing}")
            return almost_surely(scope, holds) if is_almost else holds

        try:
            found = [replace(reading, value=closed(scope, reading.value)) for reading in readings(scope, read)]
        except Unread as error:
            self._doubt([*left, *right], origin(at, "the display"), strong=False)
            self._record(Step(claim.place, Verdict.UNREAD, None, reason=remark("{}", str(error)), source=source))
            run.last_step = None
            return
        statement = found[0].value
        caveat = _caveat(words, link, right, is_first=not run.relations and previous is None)
        if self.frames.in_definition and not run.relations:
            caveat = "it may be part of the definition that it stands in"
        question = Question(found, scope, claim, caveat)
        if words.order == "assume":
            trusted = quantifiers.for_all_values(scope, statement, words.quantifiers)
            bound = statement.free - trusted.free
            given = hypotheses(fact for fact in in_force(scope, trusted) if fact.term.free.isdisjoint(bound))
            step = Step(claim.place, Verdict.ASSUMED, trusted, given)
            step = replace(step, perhaps_for_all=quantifiers.perhaps_quantified(trusted, words.quantifiers))
            self._assumed.append(len(self.steps))
        else:
            step = decide(question)
        scope.used |= statement.free
        if words.is_premise and not step.holds and step.verdict is not Verdict.ERROR:
            return
        may_inform = step.counterexample is not None or not statement.free.isdisjoint(scope.guessed)
        if step.verdict is Verdict.OPEN and may_inform and not is_app(statement, ops.LESSSIM):
            add(scope, statement, Fact(TRUE, origin(at, "the open step"), firm=False))
        if step.verdict in (Verdict.OPEN, Verdict.CONDITIONAL) and self.frames.in_statement:
            self._unsettled.append((len(self.steps), replace(question, scope=scope.child())))
        continues = run.last_step == len(self.steps) - 1 and previous is None
        run.last_step = len(self.steps)
        self._record(replace(step, source=source, continues=continues))
        if step.verdict in ALARMS:
            run.wrong.append((run.last_step, self.steps[-1]))
        if link.label:
            self._labelled[link.label] = [run.last_step]

    def _judge_ends(self, run: _Run) -> None:
        """After a wrong line, say whether the first term of the chain is still related to its last."""
        signs = [_OPS.get(node.text) for node in run.relations]
        op = combined([op for op in signs if op]) if run.wrong and len(signs) > 1 and all(signs) else None
        if op is None:
            return
        node = sign(_SIGNS[op], run.relations[-1])
        try:
            found = readings(
                self.scope, lambda reader: closed(self.scope, relation(reader, run.sides[0], node, run.sides[-1]))
            )
        except Unread:
            return
        ends = decide(Question(found, self.scope, replace(self._claim(node.at, ""), work=IN_PASSING, repair=False)))
        if ends.verdict is Verdict.ERROR:
            self._record(ends)
            return
        outcome = "still hold" if ends.holds else "fail too" if ends.verdict in ALARMS else "could not be settled"
        said = remark("the two ends of the chain {}: {}", outcome, found[0].value)
        for position, step in run.wrong:
            self.steps[position] = replace(step, reason=joined([step.reason, said]))

    def retry_theorems(self) -> None:
        """A displayed theorem is tried again with the steps of its proof."""
        for position, question in self._unsettled:
            old, later = self.steps[position], self.steps[position + 1 :]
            if any(step.holds for step in later):
                question.scope.facts = [fact for fact in question.scope.facts if fact.term != old.statement]
                step = decide(replace(question, claim=replace(question.claim, earlier=self._earlier())))
                if step.holds or step.verdict in (Verdict.CONDITIONAL, Verdict.ERROR):
                    self.steps[position] = replace(step, source=old.source, continues=old.continues)
        self._unsettled = []


@dataclass(frozen=True)
class _Words:
    """What stands around a chain."""

    lead: str
    trailing: str
    order: str
    is_premise: bool  # an arrow follows it
    quantifiers: quantifiers.Quantifiers


def _is_derivative(scope: Scope, symbol: Symbol) -> bool:
    name = parsed(symbol.name)
    return bool(
        name.primes and BESIDE in symbol.positions and scope.entry(replace(symbol, name=str(replace(name, primes=0))))
    )


def _whole(reader: Reader, chain: Chain) -> Term:
    if not chain.links or chain.fault:
        raise Unread("cannot read what stands before the arrow")
    links = zip(chain.sides, chain.links, chain.sides[1:], strict=False)
    return And(*(relation(reader, left, link.relation, right) for left, link, right in links))


def _caveat(words: _Words, link: Link, right: Nodes, *, is_first: bool) -> str:
    if link.relation.text in ("=", DEFINED_AS) and re.search(r"\.\d\d", written(right)):
        return "the decimal may be rounded"
    lead = words.lead.rstrip(" :,")
    found = vocabulary.NOT_ALWAYS.search(f"{lead} {words.trailing}")
    found = found or (
        vocabulary.TO_BE_MET.search(lead) or vocabulary.SPOKEN_OF.match(words.trailing) if is_first else None
    )
    phrase = found[0].partition("§")[0].strip() if found else ""
    return phrase and f'"{phrase}" suggests that it is not claimed for all values'
