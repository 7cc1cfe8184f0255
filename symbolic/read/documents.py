"""Check a LaTeX or Markdown file as it stands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from types import MappingProxyType

from symbolic.judge.results import Result
from symbolic.language.theorems import Theorem
from symbolic.prover.library import Library
from symbolic.read.context import vocabulary
from symbolic.read.context.directives import keyword
from symbolic.read.context.hypotheses import end_sentence
from symbolic.read.context.prose import Setting, hear, spelled, supposes
from symbolic.read.displays import Checker
from symbolic.read.formulas.scope import Scope
from symbolic.read.formulas.symbols import Usage, lone_name
from symbolic.read.frames import Frames
from symbolic.read.tex.cleaning import formula
from symbolic.read.tex.macros import Expander
from symbolic.read.tex.nodes import Unread, split
from symbolic.read.tex.outline import Begin, Directive, Display, Inline, Part, Piece, Sentence, outline
from symbolic.read.tex.sources import MARKDOWN, Sources
from symbolic.terms.remarks import Remark, remark

_FIRST = {"integer": 0, "function": 0, "bandit": 1, "measure": 1, "random": 2, "event": 2}
_IN_BITS = re.compile(r"\bbits?\b|base (?:2|two|§)|binary log|\bentropy")
_IN_NATS = re.compile(r"natural log|logarithms are natural")
_ARRAYS = re.compile(
    r"(?:matrix|matrices|vectors?) (§\d+)|(§\d+) (?:be|is|are) (?:\w+ ){0,4}(?:matrix|matrices|vectors?)\b"
)


def check_document(
    path: str | Path,
    macros: Sequence[str | Path] = (),
    library: Mapping[str, Theorem] = MappingProxyType({}),
    unasked: Library | None = None,
) -> Result:
    """Give each displayed relation a verdict. Raises `InputError` for a bad file, macro or directive."""
    path = Path(path)
    sources = Sources(path)
    expander = Expander(sources)
    preamble: list[Part] = []
    for file in map(Path, macros):
        parts = outline(expander.file(file), expander.theorems, markdown=file.suffix.lower() in MARKDOWN)
        preamble += [
            [piece for piece in part if isinstance(piece, Directive)] for part in parts if isinstance(part, list)
        ]
    parts = preamble + outline(expander.file(path), expander.theorems, markdown=path.suffix.lower() in MARKDOWN)
    frames = Frames(Scope(_usage(parts)))
    checker = Checker(path.name, frames, sources, library, unasked)
    _walk(parts, frames, checker)
    missing = [
        remark("{}:{}: the input {} was not read: it is missing, or no TeX source", at.file, str(at.line), name)
        for name, at in expander.missing
    ]
    notes = (_summary(checker.displays), *checker.notes, *missing)
    return Result(str(path), tuple(checker.steps), definitions=tuple(frames.scope.definitions), notes=notes)


def _usage(parts: Sequence[Part]) -> Usage:
    usage, is_natural = Usage(), False
    for sentence in (part for part in parts if isinstance(part, list)):
        text = spelled(sentence)
        usage.counts_bits |= _IN_BITS.search(text) is not None
        is_natural |= _IN_NATS.search(text) is not None or any(isinstance(piece, Directive) for piece in sentence)
        arrays = {key for match in _ARRAYS.finditer(text) for key in match.groups() if "probability vector" not in text}
        for number, piece in enumerate(sentence):
            if isinstance(piece, Inline):
                usage.note(piece.nodes)
                names = {name for item in split(piece.nodes, ",") if (name := lone_name(split(item, "\\in")[0]))}
                usage.named_in_prose |= names
                usage.arrays |= names if f"§{number}" in arrays else set()
            elif not isinstance(piece, str):
                try:
                    usage.note(formula(piece.tokens if isinstance(piece, Display) else keyword(piece)[1]))
                except Unread:
                    continue
    usage.counts_bits &= not is_natural
    return usage


def _walk(parts: Sequence[Part], frames: Frames, checker: Checker) -> None:
    """Between two displays the directives act first, so that the prose is read in the notation that they declare."""
    waiting: list[tuple[Sentence, Setting]] = []

    def catch_up() -> None:
        directives = [piece for pieces, _ in waiting for piece in pieces if isinstance(piece, Directive)]
        for directive in sorted(directives, key=lambda each: _FIRST.get(keyword(each)[0], len(_FIRST))):
            checker.obey(directive)
        for pieces, setting in waiting:
            if not setting.by_display:
                end_sentence(frames.scope)
            checker.confirm(hear(frames.scope, pieces, setting))
        waiting.clear()

    for number, part in enumerate(parts):
        if not isinstance(part, list):
            catch_up()
            if frames.follow(part, proof_follows=_proof_follows(parts, number)):
                checker.retry_theorems()
            continue
        for lead, display, trailing in _stretches(part):
            waiting.append((lead, Setting(display is not None, frames.in_statement)))
            if display is not None:
                waiting.append((trailing, Setting(True, frames.in_statement)))
                catch_up()
                checker.check(display, lead, trailing or _words_after(display, part))
                frames.block += 1
                frames.scope.stated.clear()
        if any(isinstance(piece, Display) for piece in part):
            end_sentence(frames.scope)
    catch_up()
    checker.retry_theorems()


def _words_after(display: Display, sentence: Sentence) -> Sentence:
    """The first few, which may show that the sentence speaks of the display and does not claim it."""
    position = next(number for number, piece in enumerate(sentence) if piece is display)
    return list(takewhile(lambda piece: isinstance(piece, str), sentence[position + 1 : position + 4]))


def _proof_follows(parts: Sequence[Part], number: int) -> bool:
    for part in parts[number + 1 : number + 20]:
        if not isinstance(part, list):
            return isinstance(part, Begin) and part.role == "proof"
        if not all(isinstance(piece, Directive) for piece in part):
            break
    return False


def _stretches(sentence: Sentence) -> Iterator[tuple[Sentence, Display | None, Sentence]]:
    """Each display with the words that lead to it, and those after it that put a condition on it."""
    positions = [number for number, piece in enumerate(sentence) if isinstance(piece, Display)]
    start = 0
    for order, position in enumerate(positions):
        later = positions[order + 1 :]
        last = position
        while later and all(isinstance(piece, Directive) for piece in sentence[last + 1 : later[0]]):
            last = later.pop(0)
        between = sentence[last + 1 : later[0] if later else len(sentence)]
        count = _trailing(between, display_follows=bool(later))
        display = sentence[position]
        assert isinstance(display, Display)
        yield sentence[start:position], display, [p for p in between[:count] if not isinstance(p, Directive)]
        is_supposed = supposes(spelled(sentence[start:position]))
        start = position + 1
        if last == position:
            sentence = [
                p if isinstance(p, Directive) or not start <= n < start + count else "" for n, p in enumerate(sentence)
            ]
        if is_supposed and spelled(sentence[start:]).startswith(("and", ", and")):
            sentence = [*sentence[:position], "suppose", *sentence[start:]]
            start = position
    yield sentence[start:], None, []


def _trailing(pieces: Sequence[Piece], *, display_follows: bool) -> int:
    """How many of the pieces after a display belong to it."""
    for count in range(1, len(pieces) + 1):
        ahead = spelled(pieces[count - 1 : count + 3])
        if isinstance(pieces[count - 1], str) and vocabulary.NEXT_CLAUSE.match(ahead):
            is_list = ahead.startswith("and") and count > 1 and vocabulary.TRAILING.search(spelled(pieces[: count - 1]))
            if not (is_list and (not display_follows or ahead.startswith("and §"))):
                pieces, display_follows = pieces[: count - 1], False
                break
    text = spelled(pieces)
    belongs = vocabulary.TRAILING.search(text) and (not display_follows or re.match(r"(?:, )?(?:where|here)\b", text))
    return len(pieces) if belongs else 0


def _summary(displays: Counter[str]) -> Remark:
    total = sum(displays.values())
    kinds = ", ".join(f"{count} {kind}" for kind, count in displays.items())
    counted = ("1 display" if total == 1 else f"{total} displays") + (f": {kinds}" if kinds else "")
    return remark("{}. Inline mathematics is not checked.", counted)
