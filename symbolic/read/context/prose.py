"""Hypotheses from the words and inline formulas of a sentence.

What is understood becomes a hypothesis, if the words make it one. Whatever else is said of a symbol leaves a doubt,
or a fact that is not firm. Neither helps to prove a step, and both hold back an alarm.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbolic.read.context import vocabulary
from symbolic.read.context.definitions import Check, defined_symbol, is_in_use, let
from symbolic.read.context.descriptions import Description, apply, described, independent
from symbolic.read.context.directives import origin
from symbolic.read.context.hypotheses import LOCAL, read_hypothesis, suppose
from symbolic.read.context.ranges import ranged, subject
from symbolic.read.formulas.binders import bound_names
from symbolic.read.formulas.scope import Doubt, Fact, Scope
from symbolic.read.formulas.symbols import Symbol, lone_name, spoken_of, whole_symbol
from symbolic.read.tex.cleaning import formula_of
from symbolic.read.tex.nodes import DEFINED_AS, RELATIONS, Kind, Nodes, Unread, has, sign, split, written
from symbolic.read.tex.outline import Inline, Piece
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE, conjuncts

_SUPPOSING = ("throughout", "every", "suppose", "let")
_CUES = {"throughout": "throughout", "every": "for all", "suppose": "suppose", "let": "let", "range": "for"}


@dataclass(frozen=True)
class Setting:
    """Where some prose stands."""

    by_display: bool = False  # in one sentence with a display
    in_statement: bool = False  # in the statement of a theorem
    beside: bool = False  # inside a display, next to the one chain that it is about


def spelled(pieces: Sequence[Piece]) -> str:
    words = (
        f"§{n}" if isinstance(p, Inline) else p.lower()
        for n, p in enumerate(pieces)
        if p and isinstance(p, str | Inline)
    )
    return " ".join(words)


def mood(text: str) -> str:
    """What the words so far make of a formula that follows them."""
    current = ""
    for match in re.finditer(vocabulary.CUES.pattern + r"|(?P<stop>[;:]|,(?! §| and §))", text):
        found = match.lastgroup or ""
        if found == "stop":
            current = current if current in ("throughout", "suppose", "let") and match[0] == "," else ""
        elif current == "throughout" and found != "denied":
            pass
        elif not (current in (*_SUPPOSING, "case", "denied", "since") and found in ("where", "range", "every")):
            current = found
    return current


def supposes(lead: str) -> bool:
    """Whether the words just before a display make it a hypothesis."""
    lead = lead.rstrip(" :")
    is_open = vocabulary.OPENS_HYPOTHESIS.search(lead) and not vocabulary.OPENS_CLAIM.search(lead)
    return bool(is_open) and mood(lead) in ("suppose", "case", "let", "throughout")


def hear(scope: Scope, pieces: Sequence[Piece], setting: Setting) -> list[Check]:
    listener = _Listener(scope, pieces, setting)
    listener.listen()
    return listener.checks


class _Listener:
    def __init__(self, scope: Scope, pieces: Sequence[Piece], setting: Setting) -> None:
        self.scope, self.setting, self.checks = scope, setting, list[Check]()
        self.inlines = {f"§{n}": piece for n, piece in enumerate(pieces) if isinstance(piece, Inline)}
        self.formulas: dict[str, Nodes] = {key: inline.nodes for key, inline in self.inlines.items()}
        self.text = re.sub(
            r"(?:(?<=least )|(?<=most )|(?<=than )|(?<=exceed )|(?<=exceeds )|(?<=to )|(?<=between )|(?<=mean )|(?<=variance )|(?<=and ))(zero|one|two|three|four|[\d./]*\d)\b",
            self._numeral,
            spelled(pieces),
        )
        self.text = self.text.replace("zero mean", "centred")
        self.taken: set[str] = set()  # the formulas that are part of a description, or of a quantifier

    def _numeral(self, match: re.Match[str]) -> str:
        key = f"§{10_000 + match.start()}"
        self.formulas[key] = formula_of(vocabulary.NUMERALS.get(match[0], match[0]))
        return key

    def listen(self) -> None:
        found = [match for match in re.finditer(r"§\d+", self.text) if match[0] in self.inlines]
        if (
            not found
            and mood(self.text) in ("suppose", "throughout")
            and not self._is_restated()
            and not (self.setting.by_display and supposes(self.text))
        ):
            if (
                vocabulary.CONDITIONS.search(self.text)
                or vocabulary.BEYOND_DIRECTIVES.search(self.text)
                or mood(self.text) == "suppose"
            ):
                self.scope.doubts["*"] = Doubt("an assumption in words", True, self.scope.block)
        run: list[Nodes] = []
        inherited = Description()
        end = 0
        for match in found:
            key, before, after = match[0], self.text[end : match.start()].strip(), self.text[match.end() + 1 :]
            end = match.end()
            nodes = self.formulas[key]
            if key in self.taken and not has(nodes, *RELATIONS):
                run = []
                continue
            is_joined = re.fullmatch(r",|(, )?and( the( \w+){1,3})?", before) is not None
            run = run if is_joined else []
            inherited = inherited if before in (",", "and", ", and") else self._adjectives(before)
            current = mood(self.text[: match.start()] + key)
            kind = self._kind(current, self.inlines[key])
            subjects = _subjects(nodes)
            understood = True
            if subjects is not None:
                run = [*run, subjects] if subjects is nodes else []
                understood = self._describe(run or [subjects], inherited, before, after, kind, current)
            if has(nodes, *RELATIONS) and key not in self.taken - {key} and not self._is_quantifier(key):
                understood = self._relation(key, after, kind, current) and (understood or subjects is not nodes)
                if not understood:
                    self._doubt(nodes, kind, strong=current not in ("", "claim"))
            elif not understood or has(nodes, "?"):
                self._doubt(nodes, kind, strong=False)
            self._conditions_nearby(nodes if subjects is None else subjects, match, kind)

    def _is_restated(self) -> bool:
        return any(block == self.scope.block for _, block in self.scope.stated)

    def _is_quantifier(self, key: str) -> bool:
        return f"quantifier {key}" in self.taken

    def _kind(self, current: str, inline: Inline) -> Fact:
        """The standing of a hypothesis in this mood."""
        kind = Fact(TRUE, origin(inline.at, "the text"), block=self.scope.block)
        if current in ("claim", "denied"):
            return replace(kind, firm=False)
        if self.setting.beside:
            return replace(kind, cue=LOCAL if current in ("case", "since") else "for")
        if self.setting.in_statement and current != "since":
            return replace(kind, cue="suppose" if current == "case" else _CUES.get(current, "let"))
        if current in ("case", "since"):
            return replace(kind, cue=LOCAL, firm=self.setting.by_display)
        if current in ("every", "range") and not self.setting.by_display:
            return replace(kind, cue="for", firm=False)
        return replace(kind, cue=_CUES.get(current, "for" if self.setting.by_display else "let"))

    def _adjectives(self, before: str) -> Description:
        """The properties that stand just before a symbol, as in "a positive integer n"."""
        words = before.split()
        for start in range(max(len(words) - 6, 0), len(words)):
            text = " ".join(words[start:])
            found = described(text, self.formulas)
            tail = text[found.length :].split()
            is_noun = len(tail) <= 2 and all(vocabulary.FILLER.fullmatch(w) is None or w.endswith("s") for w in tail)
            if found.properties and (
                not tail
                or (
                    is_noun
                    and "real" not in found.properties
                    and len(tail) == 1
                    and tail[0]
                    not in ("for", "when", "if", "at", "in", "on", "so", "since", "then", "where", "is", "has")
                )
            ):
                if not vocabulary.COPULA.search(" ".join(words[max(start - 1, 0) : start + 1])) or (
                    found.properties.keys() & {"integer", "real", "random", "event"} and not tail
                ):
                    return found
        return Description()

    def _describe(
        self, run: list[Nodes], adjectives: Description, before: str, after: str, kind: Fact, current: str
    ) -> bool:
        """Take in what the words around some symbols say of them. Returns whether that was all they say."""
        predicate = described(after, self.formulas)
        if re.match(r"(?:, )?(?:and |, )(?:an?|the|any|every|each)\b", after) or re.match(r"(?:and|,) §", after):
            predicate = Description()
        rest = after[predicate.length :]
        if (
            re.match(r"§\d+", rest)
            and not rest.startswith(tuple(f"{k} " for k in self.taken))
            and not vocabulary.COPULA.match(after)
        ):
            predicate, rest = (Description(), after) if not any(predicate.properties.values()) else (predicate, rest)
        self.taken.update(re.findall(r"§\d+", after[: predicate.length]))
        is_count = (
            vocabulary.COUNT.search(before)
            or vocabulary.COUNTED.match(after)
            or re.match(r"(?:be|is|denotes?) the number of", after)
        )
        subjects = run if vocabulary.PLURAL.match(after) else run[-1:]
        if current == "denied" or not kind.firm:
            return (
                not (predicate.properties or vocabulary.COPULA.match(after))
                and vocabulary.HARMLESS.search(before) is not None
            )
        try:
            if is_count and lone_name(run[-1]) and lone_name(run[-1]) not in self.scope.entries:
                adjectives = replace(adjectives, properties={"integer": [], **adjectives.properties})
            merged = Description({**adjectives.properties, **predicate.properties})
            for position, nodes in enumerate(subjects):
                own = merged if nodes is run[-1] else predicate
                if own.properties:
                    apply(self.scope, nodes, own, kind, position)
                for name in spoken_of(nodes) if nodes is not run[-1] and predicate.properties else ():
                    if name in self.scope.doubts and not self.scope.doubts[name].strong:
                        del self.scope.doubts[name]
            if "independent" in merged.properties:
                independent(self.scope, subjects, kind)
                self.text = self.text.replace("independent", "understood ", 1)
        except (Unread, InputError):
            for nodes in subjects:
                self._doubt(nodes, kind, strong=True, lasting="independent" in merged.properties)
            return False
        is_open_ended = (
            bool(vocabulary.COPULA.match(after))
            and not (after.startswith("has") and vocabulary.HARMLESS.search(before))
            and not (predicate.length and vocabulary.BOUNDARY.match(re.sub(r"^(?:, |and )+", "", rest)))
        )
        is_plain = bool(merged.properties or predicate.length or vocabulary.HARMLESS.search(before))
        if is_plain and not is_open_ended:
            self.scope.declared.update(spoken_of(run[-1]))
        return is_plain and not is_open_ended

    def _relation(self, key: str, after: str, kind: Fact, current: str) -> bool:
        scope, nodes = self.scope, self._quantified(self.formulas[key], after)
        names = spoken_of(nodes)
        if current == "denied":
            return False
        left, *others = split(nodes, "=", DEFINED_AS)
        symbol = defined_symbol(scope, left) if others and left and not has(nodes, "\\forall") else None
        try:
            if (
                symbol is not None
                and not any(has(part, *RELATIONS) for part in others)
                and not has(others[0], "\\dots")
            ):
                return self._equation(symbol, left, others, kind, current, defined_as=has(nodes, DEFINED_AS))
            term = read_hypothesis(scope.child(), nodes)
            subjects = {subject(part) for part in conjuncts(term)}
            known = {variable.name for variable in ranged(fact for fact in scope.facts if fact.firm)}
            is_new_range = None not in subjects and known.isdisjoint(subjects)
            is_simple = None not in subjects or any(_subjects(side) is side for side in split(nodes, *RELATIONS))
            if current == "" and not (
                is_new_range or (is_simple and (self.setting.by_display or self.setting.in_statement))
            ):
                kind = replace(kind, firm=False)
            if current == "since" and not is_simple:
                kind = replace(kind, firm=False)
            if not kind.firm and (
                scope.exact.issuperset(v.name for v in term.free)
                or (current in ("case", "range", "every") and not is_new_range)
            ):
                return True
            suppose(scope, nodes, kind)
        except (Unread, InputError):
            return False
        scope.declared.update(names if kind.firm and None not in subjects else ())
        return True

    def _quantified(self, nodes: Nodes, after: str) -> Nodes:
        """With the "for all i" that follows it, if its letter is one of the formula's."""
        match = re.match(r"(?:, )?(?:holds |is true )?for (?:all |every |each |any )?(?:[a-z]+ ){0,2}(§\d+)", after)
        header = self.formulas.get(match[1], ()) if match else ()
        names = bound_names(None, header) if header else []
        if not match or not names or not set(names) <= spoken_of(nodes) or "some" in match[0]:
            return nodes
        if not re.search(r"all|every|each|any", match[0]) and not any(node.is_sign("_") for node in nodes):
            return nodes
        self.taken.update((match[1], f"quantifier {match[1]}"))
        return [sign("\\forall", nodes[0]), *header, sign(":", nodes[0]), *nodes]

    def _equation(
        self, symbol: Symbol, left: Nodes, others: list[list], kind: Fact, current: str, *, defined_as: bool
    ) -> bool:
        """`x = ...` defines a new symbol and picks a value for one in use, unless it is a claim or a passing case."""
        scope, entry = self.scope, self.scope.entry(symbol)
        if (entry is not None and entry.exact and (defined_as or not entry.is_primitive)) or (
            symbol.name,
            scope.block,
        ) in scope.stated:
            return True
        is_new = entry is None and not is_in_use(scope, symbol)
        is_meant = (
            defined_as or current in _SUPPOSING or (current in ("", "where") and (is_new or self.setting.by_display))
        )
        is_meant |= (
            current == "claim" and is_new and symbol.name not in scope.doubts and symbol.name not in scope.declared
        )
        if current in ("case", "range", "since") and (self.setting.by_display or self.setting.in_statement):
            kind, is_meant = (kind if self.setting.in_statement else replace(kind, cue=LOCAL)), True
        elif entry is not None and entry.is_primitive and current not in _SUPPOSING:
            return True
        if not is_meant:
            if current in ("claim", "", "where", "since") and symbol.name not in scope.exact:
                suppose(scope, [*left, sign("=", left[0]), *others[0]], replace(kind, firm=False))
            return True
        kind = replace(kind, firm=True, cue=kind.cue if kind.cue in (LOCAL, "throughout") else "let")
        check = let(scope, left, others[0], kind)
        self.checks += [check] if check else []
        return True

    def _conditions_nearby(self, nodes: Nodes, match: re.Match[str], kind: Fact) -> None:
        """Words such as "large enough" in the same clause may restrict a symbol whose range is otherwise known."""
        start = max(self.text.rfind(stop, 0, match.start()) for stop in ",;:") + 1
        before = self.text[start : match.start()]
        after = re.split(r"[;:]|, (?!and|which|where|chosen|both|assumed)| then\b| we\b", self.text[match.end() :])[0]
        after = after[described(after[1:], self.formulas).length :]
        before = before.rsplit("§", 1)[-1] if re.search(r"§\d+ (?!and |, )\w", before) else before
        clause = re.sub(
            r"(?:such that|so that|satisf\w+)(?= §| :|\s*$)", "", f"{' '.join(before.split()[-5:])} _ {after}"
        )
        clause = clause.replace("standard normal", "").replace("standard gaussian", "")
        lasting = vocabulary.BEYOND_DIRECTIVES.search(clause) is not None and "or not" not in clause
        is_mention = _subjects(nodes) is not None
        if is_mention and (lasting or vocabulary.CONDITIONS.search(clause)):
            self._doubt(nodes, kind, strong=True, lasting=lasting, heads_only=True)

    def _doubt(
        self, nodes: Nodes, kind: Fact, *, strong: bool, lasting: bool = False, heads_only: bool = False
    ) -> None:
        scope = self.scope
        symbols = [whole_symbol(item) for item in split(nodes, ",")]
        names = {n for s in symbols if s for n in (s.name, s.with_numerals_in_name().name)}
        for name in names if names and (heads_only or not has(nodes, *RELATIONS)) else spoken_of(nodes):
            old = scope.doubts.get(name)
            is_restated = (name, scope.block) in scope.stated and not lasting
            if not is_restated and (strong or name not in scope.declared) and not (old and old.strong and not lasting):
                scope.doubts[name] = Doubt(kind.origin, strong, scope.block, lasting)


def _subjects(nodes: Nodes) -> Nodes | None:
    """The symbols that a formula introduces: itself if it is one or a list, or those whose range it gives."""
    items = [item for part in split(nodes, ",") for item in split(part, "\\dots") if item]
    if items and all(item[0].kind is Kind.LETTER and whole_symbol(item) is not None for item in items):
        return nodes
    sides = split(nodes, *RELATIONS)
    if len(sides) < 2 or has(nodes, "=", DEFINED_AS):
        return None
    side = sides[1] if len(sides) == 3 or written(sides[0])[:1].isdigit() else sides[0]
    return side if side and _subjects(side) is side else None
