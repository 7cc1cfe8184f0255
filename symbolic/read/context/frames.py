"""Sections, theorems, proofs and lists: how far directives and the hypotheses of the prose reach."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from symbolic.read.context.hypotheses import supposing
from symbolic.read.context.ledger import Frame
from symbolic.read.context.phrases import WARNING
from symbolic.read.context.scope import BY_DIRECTIVE, CASES, LOCAL, Scope, Source
from symbolic.read.parse.formulas import formula
from symbolic.read.scan.outline import Begin, Block, End, Inline, Reference

_STANDING = re.compile(r"set ?up|setting|notation|preliminar|assumption|convention|\bmodel\b", re.IGNORECASE)
_BOUNDING = ("Remark", "Example", "Exercise", "Problem", "Conjecture", "Question")


class Frames:
    """The blocks that are open, and the scope in the innermost."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.open: tuple[Frame, ...] = ()
        self._theorems: list[Frame] = []
        self._numbers: Counter[str] = Counter()
        self._just_stated: Frame | None = None  # a theorem with nothing after it yet

    @property
    def theorem(self) -> Frame | None:
        """The one that is being stated."""
        inner = next((frame for frame in reversed(self.open) if frame.block in (Block.THEOREM, Block.PROOF)), None)
        return inner if inner and inner.block is Block.THEOREM and not inner.is_stated else None

    @property
    def title(self) -> str:
        titles = ((frame.proves or frame).title for frame in reversed(self.open))
        return next(filter(None, titles), "")

    def is_in(self, block: Block) -> Frame | None:
        return next((frame for frame in reversed(self.open) if frame.block is block), None)

    def note_sentence(self, *, starts_paragraph: bool, is_first: bool) -> None:
        """Nothing marks the end of an informal block, or of a case, but a new paragraph may be it."""
        self._just_stated = None
        if not starts_paragraph or is_first:
            return
        self.scope = replace(self.scope.without(lambda fact: fact.source is Source.IF), warning="")
        if self.open and self.open[-1].informal and self.open[-1].block is not Block.SECTION:
            frame = self.open[-1]
            frame.is_stated = bool(frame.claims)
            self.scope = self.scope.guessing(lambda fact: fact not in frame.outer.facts)

    def begin(self, part: Begin) -> None:
        words = " ".join(piece for piece in part.title if isinstance(piece, str))
        if part.block is Block.SECTION:
            self._leave_while(
                lambda frame: frame.informal or (frame.block is Block.SECTION and frame.level >= part.level)
            )
        elif part.block is Block.ITEM:
            self._leave_while(
                lambda frame: (
                    frame.block is Block.ITEM or (frame.informal and not part.informal and self._is_in_item(frame))
                )
            )
        elif part.informal or part.block in (Block.THEOREM, Block.PROOF):
            self._leave_while(lambda frame: frame.informal and (part.informal or frame.block is not Block.PROOF))
        frame = Frame(
            part.block,
            part.name if part.block is not Block.SECTION else words,
            self.scope,
            part.level,
            part.informal,
            part.labels,
        )
        self.open = (*self.open, frame)
        if part.block is Block.THEOREM:
            self._numbers[part.name] += 1
            number = re.match(r"\d[\d.]*", words) if part.informal else None
            frame.title = f"{part.name} {number[0] if number else self._numbers[part.name]}"
            self._theorems.append(frame)
            self.scope = self.scope.guessing(lambda fact: fact.source in CASES)
        if part.block is Block.PROOF or (part.block is Block.SECTION and words.lower().startswith("proof")):
            self._resume(frame, part, words)
        elif part.block is Block.SECTION or (part.title and part.block is not Block.THEOREM):
            self.scope = self.scope.guessing(lambda fact: fact.source is not Source.THROUGHOUT)
        formulas = [formula(piece.tokens) for piece in part.title if isinstance(piece, Inline)]
        is_aside = part.block is Block.OTHER and part.name not in ("List", "Paragraph", "Frame")
        if formulas or WARNING.search(words) or is_aside or words.lower().startswith("case"):
            self.scope = self.scope.doubting([name for each in formulas for name in each.names], part.at.line)
        self._just_stated = None

    def _is_in_item(self, frame: Frame) -> bool:
        lists = [number for number, each in enumerate(self.open) if each.name == "List"]
        return bool(lists) and self.open.index(frame) > lists[-1]

    def _resume(self, frame: Frame, part: Begin, words: str) -> None:
        """A proof starts from the hypotheses of its theorem. They are certain only if it follows at once."""
        labels = {label for piece in part.title if isinstance(piece, Reference) for label in piece.labels}
        named = [
            each
            for each in self._theorems
            if not labels.isdisjoint(each.labels) or re.search(rf"{re.escape(each.title)}\b(?!\.\d)", words)
        ]
        is_named = bool(labels) or re.search(r"\bof\b", words) is not None
        frame.proves = (
            named[-1] if named else self._theorems[-1] if self._theorems and part.block is Block.PROOF else None
        )
        stated = frame.proves.for_proof if frame.proves and (named or not is_named) else None
        if stated is None:
            self.scope = self.scope.doubting([], part.at.line) if is_named else self.scope
        elif frame.proves is self._just_stated:
            since = [fact for fact in self.scope.facts if fact.source in BY_DIRECTIVE and fact not in stated.facts]
            self.scope = replace(stated, facts=(*stated.facts, *since))
        else:
            assert frame.proves is not None
            own = [
                fact for fact in stated.facts if fact not in frame.proves.outer.facts and fact not in self.scope.facts
            ]
            scope = replace(
                self.scope,
                named={**self.scope.named, **stated.named},
                model=stated.model if stated.named else self.scope.model,
            )
            for fact in own:
                scope = supposing(scope, fact.guessed) if fact.source not in BY_DIRECTIVE else scope.adding(fact)
            self.scope = scope.doubting([], part.at.line)

    def end(self, part: End) -> None:
        if part.informal:
            self._leave_while(lambda frame: frame.informal and frame.block is not Block.SECTION)
            return
        closed = next(
            (frame for frame in reversed(self.open) if frame.block is part.block and not frame.informal), None
        )
        while closed in self.open:
            self._leave()

    def _leave_while(self, is_over: Callable[[Frame], bool]) -> None:
        while self.open and is_over(self.open[-1]):
            self._leave()

    def _leave(self) -> None:
        frame, inner = self.open[-1], self.scope
        self.open = self.open[:-1]
        outer, own = frame.outer, [fact for fact in inner.facts if fact not in frame.outer.facts]
        if frame.block is Block.THEOREM:
            frame.for_proof, self._just_stated = _for_proof(frame, inner), frame
        is_sealed = frame.block in (Block.THEOREM, Block.PROOF) and not frame.informal
        bounds_directives = not frame.informal and (
            frame.block not in (Block.ITEM, Block.OTHER) or frame.name in _BOUNDING
        )
        scope = replace(
            outer,
            doubted={**outer.doubted, **inner.doubted},
            age=inner.age,
            used=outer.used if is_sealed else inner.used,
        )
        if not bounds_directives:
            given = [fact for fact in own if fact.source in BY_DIRECTIVE]
            scope = scope.without(lambda fact: fact.source in BY_DIRECTIVE and fact not in inner.facts)
            scope = replace(scope, facts=(*scope.facts, *given), named=inner.named, model=inner.model)
        if not is_sealed:
            scope = scope.guessing(lambda fact: fact not in inner.facts)
            scope = scope if frame.block is Block.SECTION else replace(scope, last_doubt=inner.last_doubt)
        lasts = frame.block is Block.DEFINITION or (frame.block is Block.SECTION and _STANDING.search(frame.name))
        for fact in own:
            is_new = fact.source not in BY_DIRECTIVE and all(fact.at != old.at for old in outer.facts)
            if is_new and (
                fact.source is Source.THROUGHOUT
                or (
                    fact.source is not Source.IF
                    and (lasts or (frame.block in (Block.ITEM, Block.OTHER) and fact.source not in CASES))
                )
            ):
                scope = supposing(
                    scope,
                    fact
                    if fact.source is Source.THROUGHOUT and frame.block is Block.SECTION and not inner.last_doubt
                    else fact.guessed,
                )
        self.scope = scope


def _for_proof(theorem: Frame, scope: Scope) -> Scope:
    """The conditions of a theorem's one claim are hypotheses of its proof. With several claims they are guesses."""
    scope = scope.without(lambda fact: fact.source in LOCAL and fact not in theorem.outer.facts)
    conditions = list(dict.fromkeys(fact for claim in theorem.claims for fact in claim))
    is_single = len({tuple(claim) for claim in theorem.claims}) == 1 and scope.last_doubt == theorem.outer.last_doubt
    for fact in conditions:
        scope = supposing(
            scope,
            replace(fact, source=Source.LET, certain=fact.certain and is_single),
            [each.at for each in conditions],
        )
    return scope
