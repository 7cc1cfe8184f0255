"""A first look at a whole document, for how it uses its symbols and what it says of them in passing."""

import re
from collections.abc import Mapping

from symbolic.read.context import forms
from symbolic.read.context.sentences import Heard
from symbolic.read.parse.displays import layout
from symbolic.read.parse.formulas import clauses, formula
from symbolic.read.parse.tree import Kind, infix
from symbolic.read.roles.usage import Base, Usage
from symbolic.read.scan.outline import Directive, Display, Sentence
from symbolic.read.scan.tokens import Token

_KINDS = r"(?:matrix|matrices|vectors?|operators?|kernels?|tensors?|quaternions?|permutations?|complex(?: numbers?)?)"
_ARRAYS = re.compile(
    rf"{_KINDS} ((?:§\d+ (?:, |and )*)+)|((?:§\d+ (?:, |and )*)+)(?:be|is|are) (?:\w+ ){{0,4}}{_KINDS}\b", re.IGNORECASE
)
_BINARY = re.compile(r"\bbase (?:2|two)\b|binary log|\bin bits\b", re.IGNORECASE)
_SOME_BASE = re.compile(
    r"\bbits?\b|\blog\w* (?:\S+ )*base\b|\bbase (?:\S+ )*log|\bbase (?:10|ten)\b|decibel"
    r"|\b(?:all|every|use|our|common|decimal|dyadic) (?:\S+ ){0,4}log(?:arithm)?s\b"
    r"|\blog(?:arithm)?s (?:\S+ )?(?:are|will)\b",
    re.IGNORECASE,
)
_NATURAL = re.compile(r"natural log|logarithms? (?:is|are) natural|\bin nats\b", re.IGNORECASE)


def usage_in(sentences: Mapping[Sentence, Heard]) -> Usage:
    usage, said = Usage(), set[Base]()
    for sentence, heard in sentences.items():
        for each in heard.formulas:
            usage.note(each.tree)
            usage.named |= {
                symbol.name for symbol in forms.symbols_in(each.tree) or forms.subjects(each.tree) if not symbol.slots
            }
        for piece in sentence.pieces:
            if isinstance(piece, Display):
                for chain in layout(piece).chains:
                    signs = [link.relation.text for link in chain.links]
                    usage.note(infix(Kind.RELATION, signs[0] if signs else "=", [side.tree for side in chain.sides]))
            elif isinstance(piece, Directive):
                usage.note(formula(_without_words(piece)).tree)
        _note_arrays(usage, heard)
        said |= _bases(heard)
    has_directives = any(isinstance(piece, Directive) for sentence in sentences for piece in sentence.pieces)
    if Base.BINARY in said or Base.UNCLEAR in said:
        usage.base = Base.BINARY if Base.BINARY in said and Base.NATURAL not in said else Base.UNCLEAR
    elif Base.HINTED in said and Base.NATURAL not in said and not has_directives:
        usage.base = Base.HINTED
    return usage


def _without_words(directive: Directive) -> list[Token]:
    text = "".join(token.text if len(token.text) == 1 else "\0" for token in directive.tokens)
    words = {
        place
        for match in re.finditer(r"(?:^|;) *[a-z]{2,}\b", text)
        for place in range(match.start() + (match[0][0] == ";"), match.end())
    }
    return [token for place, token in enumerate(directive.tokens) if place not in words]


def _note_arrays(usage: Usage, heard: Heard) -> None:
    formulas = dict(zip(re.findall(r"§\d+", heard.text), heard.formulas, strict=False))
    for match in _ARRAYS.finditer(heard.text) if "probability vector" not in heard.text else ():
        for tree in (formulas[mark].tree for mark in re.findall(r"§\d+", match[1] or match[2]) if mark in formulas):
            usage.arrays |= {symbol.name for symbol in forms.symbols_in(clauses(tree)[0].items(Kind.RELATION)[0])}


def _bases(heard: Heard) -> set[Base]:
    written = [each.tree.written for each in heard.formulas]
    names_log = any(re.fullmatch(r"\\(?:log|operatorname\{lg\})(?:\(.*\)| \w)?(?: :?= .*)?", each) for each in written)
    if (
        _NATURAL.search(heard.text)
        or (names_log and any("\\ln" in each for each in written))
        or ("base" in heard.text and "e" in written)
    ):
        return {Base.NATURAL}
    is_two = ("base" in heard.text and "2" in written) or (names_log and any("\\log_2" in each for each in written))
    if _BINARY.search(heard.text) or is_two:
        return {Base.BINARY}
    if _SOME_BASE.search(heard.text) or (
        names_log
        and (heard.unknown_word and len(heard.text) < 200)
        and any(e.startswith("\\log") and not e.strip("\\log_{}10 ") for e in written)
    ):
        return {Base.UNCLEAR}
    return {Base.HINTED} if "entropy" in heard.text.lower() else set()
