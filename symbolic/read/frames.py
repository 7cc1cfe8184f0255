"""Sections, theorems and proofs: how far directives and the hypotheses of the prose reach."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from symbolic.read.formulas.scope import ANY_OUTCOME, ANY_SYMBOL, Scope
from symbolic.read.tex.outline import Begin, End, Heading
from symbolic.terms.sorts import INT, final

_THEOREM = 100  # deeper than any section
_STANDING = re.compile(r"set-?up|setting|notation|preliminar|assumption|convention|\bmodel\b", re.IGNORECASE)


@dataclass
class Frame:
    level: int
    scope: Scope
    title: str = ""
    start: int = 0  # the block at which it opened
    is_statement: bool = False  # it is a theorem whose proof has not begun
    keeps: bool = False  # what its prose says goes on after it
    labels: list[str] = field(default_factory=list)


class Frames:
    def __init__(self, scope: Scope) -> None:
        self._stack = [Frame(-_THEOREM, scope)]
        self._unproved: Frame | None = None  # the last theorem, if a proof may yet follow
        self._informal: Frame | None = None  # a theorem that only its first word marks
        self.block = 0

    @property
    def scope(self) -> Scope:
        scope = self._stack[-1].scope
        scope.block = self.block
        return scope

    @property
    def theorem(self) -> Frame | None:
        return self._stack[-1] if self._stack[-1].level >= _THEOREM else self._informal

    @property
    def section_start(self) -> int:
        return next(frame.start for frame in reversed(self._stack) if frame.level < _THEOREM)

    @property
    def in_definition(self) -> bool:
        return self.theorem is not None and self.theorem.keeps

    @property
    def in_statement(self) -> bool:
        return self.theorem is not None and self.theorem.is_statement

    def follow(self, part: Heading | Begin | End, *, proof_follows: bool) -> bool:
        """Enter or leave. Returns whether a proof may have ended."""
        self.block += 1
        is_formal = self._stack[-1].level >= _THEOREM
        if isinstance(part, Heading):
            is_proof = part.title.lower().startswith("proof")
            self._end_informal(keeps=is_proof)
            while self._stack[-1].level >= part.level:
                self._stack[-1].keeps |= is_proof and len(self._stack) > 1 and self._stack[-1].level == part.level
                self._leave()
            self._enter(part.level, part.title, keeps=bool(_STANDING.search(part.title)))
            return not is_proof
        if part.informal:
            return not is_formal and self._follow_informal(part)
        if isinstance(part, Begin):
            self._begin(part, is_formal)
        elif is_formal and not (part.role == "theorem" and proof_follows):
            frame = self._leave()
            self._unproved = frame if part.role == "theorem" else None
        return isinstance(part, End) and part.role == "proof"

    def _begin(self, part: Begin, is_formal: bool) -> None:
        self._end_informal()
        if part.role == "proof" and is_formal and self._stack[-1].is_statement:
            self._stack[-1].is_statement = False
        elif part.role == "proof" and self._unproved is not None and not is_formal:
            frame, outer = self._unproved, self.scope
            frame.scope.facts += [fact for fact in outer.facts if fact.exact and fact not in frame.scope.facts]
            frame.scope.entries = {**outer.entries, **frame.scope.entries}
            self._stack.append(replace(frame, is_statement=False))
        else:
            self._enter(_THEOREM + len(self._stack), part.title, keeps=part.role == "definition")
            self._stack[-1].is_statement, self._stack[-1].labels = part.role == "theorem", part.labels
        self._unproved = None

    def _follow_informal(self, part: Begin | End) -> bool:
        if isinstance(part, Begin) and part.role == "proof":
            if self._informal is not None:
                self._informal.is_statement = False
            return False
        self._end_informal()
        if isinstance(part, Begin) and part.role == "theorem":
            self._informal = Frame(_THEOREM, self.scope, part.title, self.block, is_statement=True)
        return True

    def _end_informal(self, *, keeps: bool = False) -> None:
        frame, self._informal = self._informal, None
        if frame is not None and not keeps:
            scope = self.scope
            scope.facts = [
                fact
                if fact.exact or fact.block < frame.start or fact.cue == "throughout"
                else replace(fact, firm=False, cue="expired")
                for fact in scope.facts
            ]
            scope.doubts = {name: doubt for name, doubt in scope.doubts.items() if doubt.block < frame.start}
            scope.used = set()

    def _enter(self, level: int, title: str, *, keeps: bool) -> None:
        self._stack.append(Frame(level, self.scope.child(), title, self.block, keeps=keeps))

    def _leave(self) -> Frame:
        """Directives end here. What the prose said may still be meant, and is kept as no more than that."""
        frame = self._stack.pop()
        inner, outer = frame.scope, self.scope
        outer.stated.clear()
        own = [fact for fact in inner.facts if not fact.exact and fact.block >= frame.start]
        lasting = [fact for fact in own if fact.firm and (frame.keeps or fact.cue == "throughout")]
        entries = [
            e
            for group in inner.entries.values()
            for e in group
            if not e.exact and e not in outer.entries.get(e.name, ())
        ]
        entries = entries if frame.keeps or frame.level < _THEOREM else []
        carried = {v for term in (*(f.term for f in lasting), *(e.value for e in entries)) for v in term.free}
        for plain, typed in inner.typed.items():
            is_lasting = frame.keeps or (
                typed in carried and (final(typed.sort) is INT or any(typed in f.term.free for f in lasting))
            )
            if is_lasting and plain not in outer.typed and (plain.name not in inner.exact or typed in carried):
                outer.retype(plain, typed)
        names = {v.name for fact in own for v in fact.term.free}
        outer.facts = [f for f in outer.facts if f.cue != "expired" or names.isdisjoint(v.name for v in f.term.free)]
        outer.facts += [fact if fact in lasting else replace(fact, firm=False, cue="expired") for fact in own]
        for entry in entries:
            if not any(other.exact for other in outer.entries.get(entry.name, ())):
                outer.enter(replace(entry, stale=entry.stale or not frame.keeps))
        for name, doubt in inner.doubts.items():
            if frame.keeps or name not in (ANY_SYMBOL, ANY_OUTCOME):
                outer.doubts.setdefault(name, doubt if frame.keeps else replace(doubt, strong=False, lasting=False))
        if frame.keeps:
            outer.declared |= inner.declared - inner.exact
            outer.extents |= inner.extents
        return frame
