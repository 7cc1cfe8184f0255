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
from symbolic.read.context.descriptions import Description, adjectives, apply, described, independent, predicate
from symbolic.read.context.directives import origin
from symbolic.read.context.hypotheses import LOCAL, read_hypothesis, suppose
from symbolic.read.context.ranges import ranged, subject
from symbolic.read.formulas.binders import bound_names
from symbolic.read.formulas.scope import ANY_OUTCOME, ANY_SYMBOL, HIDDEN_OUTCOMES, Doubt, Fact, Scope
from symbolic.read.formulas.symbols import Symbol, lone_name, spoken_of, whole_symbol
from symbolic.read.tex.cleaning import formula_of
from symbolic.read.tex.nodes import DEFINED_AS, RELATIONS, Kind, Node, Nodes, Unread, has, letters, sign, split, written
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
    current, start = "", 0
    for match in re.finditer(vocabulary.CUES.pattern + r"|(?P<stop>[;:,])", text):
        found = match.lastgroup or ""
        if found == "stop":
            has_begun = "§" in text[start : match.start()]
            in_list = has_begun and (current == "let" or text.startswith((" §", " and §"), match.end()))
            current = current if match[0] == "," and (in_list or current in ("throughout", "suppose")) else ""
        elif current == "throughout" and found != "denied":
            pass
        elif not (current in (*_SUPPOSING, "case", "denied", "since") and found in ("where", "range", "every")):
            current, start = found, match.end()
    return current


def supposes(lead: str) -> bool:
    """Whether the words just before a display make it a hypothesis."""
    lead = lead.rstrip(" :")
    is_open = vocabulary.OPENS_HYPOTHESIS.search(lead) and not vocabulary.OPENS_CLAIM.search(lead)
    return bool(is_open) and mood(lead) in ("suppose", "case", "let", "throughout")


def hear(scope: Scope, pieces: Sequence[Piece], setting: Setting) -> list[Check]:
    if not setting.by_display and vocabulary.EXAMPLE.match(spelled(pieces)):
        return []
    listener = _Listener(scope, pieces, setting)
    listener.listen()
    return listener.checks


class _Listener:
    def __init__(self, scope: Scope, pieces: Sequence[Piece], setting: Setting) -> None:
        self.scope, self.setting, self.checks = scope, setting, list[Check]()
        self.inlines = {f"§{n}": piece for n, piece in enumerate(pieces) if isinstance(piece, Inline)}
        self.formulas: dict[str, Nodes] = {key: inline.nodes for key, inline in self.inlines.items()}
        self.text = vocabulary.NUMERAL.sub(self._numeral, spelled(pieces).replace("zero mean", "centred"))
        self.quantifiers: set[str] = set()
        self.taken: set[str] = set()  # the formulas that are part of a description, or of a quantifier

    def _numeral(self, match: re.Match[str]) -> str:
        key = f"§{10_000 + match.start()}"
        self.formulas[key] = formula_of(vocabulary.NUMERALS.get(match[0], match[0]))
        return key

    def listen(self) -> None:
        found = [match for match in re.finditer(r"§\d+", self.text) if match[0] in self.inlines]
        if not found and self._assumes_in_words():
            self.scope.doubts[ANY_SYMBOL] = Doubt("an assumption in words", True, self.scope.block)
        if vocabulary.ON_AN_EVENT.search(self.text):
            self.scope.doubts[ANY_OUTCOME] = Doubt("the text keeps to an event", True, self.scope.block)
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
            inherited = inherited if before in (",", "and", ", and") else adjectives(before, self.formulas)
            current = mood(self.text[: match.start()] + key)
            kind = self._kind(current, self.inlines[key])
            subjects = _subjects(nodes)
            understood = True
            if subjects is not None:
                run = [*run, subjects] if subjects is nodes else []
                understood = self._describe(run or [subjects], inherited, before, after, kind, current)
            is_tuple = subjects is not None and has(nodes, "=")
            if has(nodes, *RELATIONS) and not is_tuple and key not in self.quantifiers:
                understood = self._relation(key, after, kind, current) and (understood or subjects is not nodes)
                if not understood:
                    self._doubt(nodes, kind, strong=current not in ("", "claim"))
            elif not understood or has(nodes, "?"):
                self._doubt(nodes, kind, strong=False)
            self._conditions_nearby(nodes if subjects is None else subjects, match, kind)

    def _assumes_in_words(self) -> bool:
        """Whether a sentence with no formula makes an assumption that no directive or display spells out."""
        text, current = self.text, mood(self.text)
        is_spelled_out = bool(self.scope.stated)
        is_spelled_out |= self.setting.by_display and supposes(text)
        is_condition = vocabulary.CONDITIONS.search(text) or vocabulary.BEYOND_DIRECTIVES.search(text)
        return not is_spelled_out and (current == "suppose" or (current == "throughout" and bool(is_condition)))

    def _kind(self, current: str, inline: Inline) -> Fact:
        """The standing of a hypothesis in this mood."""
        kind = Fact(TRUE, origin(inline.at, "the text"), block=self.scope.block)
        if current in ("claim", "denied"):
            return replace(kind, firm=False)
        if self.setting.beside:
            return replace(kind, cue=LOCAL if current in ("case", "since", "every") else "for")
        if self.setting.in_statement and current != "since":
            return replace(kind, cue="suppose" if current == "case" else _CUES.get(current, "let"))
        if current in ("case", "since"):
            return replace(kind, cue=LOCAL, firm=self.setting.by_display)
        if current in ("every", "range") and not self.setting.by_display:
            return replace(kind, cue="for", firm=False)
        return replace(kind, cue=_CUES.get(current, "for" if self.setting.by_display else "let"))

    def _describe(
        self, run: list[Nodes], first: Description, before: str, after: str, kind: Fact, current: str
    ) -> bool:
        """Take in what the words around some symbols say of them. Returns whether that was all they say."""
        said = predicate(after, self.formulas)
        self.taken.update(re.findall(r"§\d+", after[: said.length]))
        is_harmless, has_verb = bool(vocabulary.HARMLESS.search(before)), bool(vocabulary.COPULA.match(after))
        if not kind.firm or (current == "since" and not self.scope.exact.isdisjoint(spoken_of(run[-1]))):
            return is_harmless and not (said.properties or has_verb)
        name = lone_name(run[-1])
        if name and name not in self.scope.entries and vocabulary.COUNTS.search(f"{before} _ {after}"):
            first = Description({"integer": [], **first.properties})
        subjects = run if vocabulary.PLURAL.match(after) else run[-1:]
        whole = Description({**first.properties, **said.properties})
        try:
            for position, nodes in enumerate(subjects):
                if (own := whole if nodes is run[-1] else said).properties:
                    apply(self.scope, nodes, own, kind, position)
            if "independent" in whole.properties:
                independent(self.scope, subjects, kind)
                self.text = self.text.replace("independent", "understood ", 1)
        except Unread, InputError:
            for nodes in subjects:
                self._doubt(nodes, kind, strong=True, lasting="independent" in whole.properties)
            return False
        is_complete = said.length and vocabulary.BOUNDARY.match(re.sub(r"^(?:, |and )+", "", after[said.length :]))
        goes_on = has_verb and not is_complete and not (is_harmless and after.startswith("has"))
        if goes_on or not (whole.properties or said.length or is_harmless):
            return False
        for name in (name for nodes in subjects for name in spoken_of(nodes)):
            self.scope.declared.add(name)
            if name in self.scope.doubts and not self.scope.doubts[name].strong:
                del self.scope.doubts[name]
        return True

    def _relation(self, key: str, after: str, kind: Fact, current: str) -> bool:
        scope, nodes = self.scope, self._quantified(self.formulas[key], after)
        if current == "denied":
            return False
        if vocabulary.ALMOST_SURELY.match(after):
            nodes = [*nodes, Node(Kind.TEXT, "a.s.", nodes[-1].at)]
        left, *others = split(nodes, "=", DEFINED_AS)
        is_equation = bool(left and others) and not any(has(part, ",", *RELATIONS) for part in others)
        symbol = defined_symbol(scope, left) if is_equation and not has(nodes, "\\forall") else None
        try:
            if symbol is not None:
                return self._equation(symbol, left, others[0], kind, current, defined_as=has(nodes, DEFINED_AS))
            term = read_hypothesis(scope.child(), nodes)
            subjects = {subject(part) for part in conjuncts(term)}
            known = {variable.name for variable in ranged(fact for fact in scope.facts if fact.firm)}
            is_new_range = None not in subjects and known.isdisjoint(subjects)
            is_exact = scope.exact.issuperset(variable.name for variable in term.free - HIDDEN_OUTCOMES)
            is_placed = self.setting.by_display or self.setting.in_statement
            if current in ("", "since") and not is_new_range:
                is_condition = (
                    not current
                    and is_placed
                    and mood(after.partition(" ")[0]) != "claim"
                    and not is_exact
                    and _isolates_symbol(nodes)
                )
                kind = replace(kind, firm=kind.firm and is_condition)
            if not kind.firm and (is_exact or (current in ("case", "range", "every") and not is_new_range)):
                return True
            suppose(scope, nodes, kind)
        except Unread, InputError:
            return False
        scope.declared.update(spoken_of(nodes) if kind.firm and None not in subjects else ())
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
        self.taken.add(match[1])
        self.quantifiers.add(match[1])
        return [sign("\\forall", nodes[0]), *header, sign(":", nodes[0]), *nodes]

    def _equation(
        self, symbol: Symbol, left: Nodes, right: Nodes, kind: Fact, current: str, *, defined_as: bool
    ) -> bool:
        """`x = ...` defines a new symbol and picks a value for one in use, unless it is a claim or a passing case."""
        scope, entry, setting = self.scope, self.scope.entry(symbol), self.setting
        is_model = entry is not None and entry.is_primitive
        if (entry is not None and entry.exact and (defined_as or not is_model)) or symbol.name in scope.stated:
            return True
        if is_model and current not in (*_SUPPOSING, "case"):
            return True
        is_new = entry is None and not is_in_use(scope, symbol)
        if not letters(right) and not (
            defined_as or current in _SUPPOSING or setting.by_display or setting.in_statement
        ):
            return True  # a value that is mentioned in passing
        is_unheard_of = is_new and symbol.name not in scope.doubts and symbol.name not in scope.declared
        if current in ("case", "range") and (setting.by_display or setting.in_statement):
            cue = "let" if setting.in_statement else LOCAL
        elif defined_as or current in _SUPPOSING or (current in ("", "where") and (is_new or setting.by_display)):
            cue = "throughout" if current == "throughout" else LOCAL if setting.beside and not is_new else "let"
        elif current in ("claim", "since") and is_unheard_of:
            cue = "let"
        else:
            if current not in ("case", "range") and symbol.name not in scope.exact:
                suppose(scope, [*left, sign("=", left[0]), *right], replace(kind, firm=False))
            return True
        try:
            check = let(scope, left, right, replace(kind, firm=True, cue=cue))
        except Unread, InputError:
            self._doubt(left, kind, strong=True)
            return True
        if check:
            self.checks.append(check)
        return True

    def _conditions_nearby(self, nodes: Nodes, match: re.Match[str], kind: Fact) -> None:
        """Words such as "large enough" in the same clause may restrict a symbol whose range is otherwise known."""
        if _subjects(nodes) is None:
            return
        is_exact = self.scope.exact.issuperset(spoken_of(nodes[:1]))
        before = re.split(r"[,;:]|§\d+ (?!and )", self.text[: match.start()])[-1].split()[-2 if is_exact else -5 :]
        after = vocabulary.CLAUSE_END.split(self.text[match.end() + 1 :])[0]
        after = after[described(after, self.formulas).length :]
        if is_exact and "§" in after:
            after = after[: after.index("§") + 1]
        clause = vocabulary.SPELLED_OUT.sub("", f"{' '.join(before)} _ {after}")
        lasting = vocabulary.BEYOND_DIRECTIVES.search(clause) is not None
        is_description = is_exact and vocabulary.DESCRIPTIVE.search(clause) and kind.cue not in ("suppose", LOCAL)
        if lasting or (vocabulary.CONDITIONS.search(clause) and not is_description):
            self._doubt(nodes, kind, strong=True, lasting=lasting, heads_only=True)

    def _doubt(
        self, nodes: Nodes, kind: Fact, *, strong: bool, lasting: bool = False, heads_only: bool = False
    ) -> None:
        scope = self.scope
        symbols = [whole_symbol(item) for item in split(nodes, ",")]
        names = {n for s in symbols if s for n in (s.name, s.with_numerals_in_name().name)}
        for name in names if names and (heads_only or not has(nodes, *RELATIONS)) else spoken_of(nodes) - {"pi"}:
            old = scope.doubts.get(name)
            is_restated = name in scope.stated and not lasting
            if not is_restated and (strong or name not in scope.declared) and not (old and old.strong and not lasting):
                scope.doubts[name] = Doubt(kind.origin, strong, scope.block, lasting)


def _isolates_symbol(nodes: Nodes) -> bool:
    """Whether a relation has a symbol alone on one side and nowhere else, as a condition has and a lemma has not."""
    sides = split(nodes, *RELATIONS)
    lone = (side for side in sides if side and _subjects(side) is side)
    return any(all(other is side or side[0].text not in letters(other) for other in sides) for side in lone)


def _subjects(nodes: Nodes) -> Nodes | None:
    """The symbols that a formula introduces: itself if it is one or a list, or those whose range it gives."""
    items = [item for part in split(nodes, ",") for item in split(part, "\\dots") if item]
    if items and all(item[0].kind is Kind.LETTER and whole_symbol(item) is not None for item in items):
        return nodes
    if len(nodes) > 2 and nodes[-2].is_sign("=") and has(nodes[-1].items, "\\dots"):
        return _subjects(nodes[-1].items)
    sides = split(nodes, *RELATIONS)
    if len(sides) < 2 or has(nodes, "=", DEFINED_AS):
        return None
    side = sides[1] if len(sides) == 3 or written(sides[0])[:1].isdigit() else sides[0]
    return side if side and _subjects(side) is side else None
