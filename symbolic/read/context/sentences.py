"""Hear a sentence: what it supposes, defines and claims, and whether the grammar accounts for every word of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbolic.read.context import forms, phrases
from symbolic.read.context.phrases import Property
from symbolic.read.context.scope import HYPOTHESES, LOCAL, Source
from symbolic.read.elaborate.propositions import enumerated
from symbolic.read.elaborate.reader import Unread
from symbolic.read.parse.formulas import Formula, clauses, formula, tree_of
from symbolic.read.parse.spellings import DOTS
from symbolic.read.parse.symbols import free
from symbolic.read.parse.tree import EMPTY, Kind, Node, infix
from symbolic.read.roles.solving import Role
from symbolic.read.scan.outline import ASIDE, END_OF_ASIDE, Directive, Display, Inline, Reference
from symbolic.read.scan.tokens import Token, spelling

type Said = str | Inline | Formula | Reference | Display | Directive
_FORMULA, _DISPLAY, _WORD = re.compile(r"§(\d+) "), re.compile(r"¤(\d+) "), re.compile(r"\S+ ")
_NEXT_SYMBOL = re.compile(r"(?:, and|,|and) (?:the (?:horizon|rate|gap) )?(?=§)")
_JOINT = re.compile(r"(?:, and|,|and) ")


@dataclass(eq=False)
class Item:
    """A formula or a display, with what its sentence does with it."""

    content: Formula | Display
    source: Source
    at: Token
    place: int  # among the pieces of the sentence
    role: Role | None = None  # then the formula has the symbols that it is said of
    certain: bool = True  # if the whole sentence is understood
    after: Item | None = None  # what it is a condition on, if it stands behind that

    @property
    def tree(self) -> Node:
        return self.content.tree if isinstance(self.content, Formula) else EMPTY


@dataclass
class Heard:
    text: str
    items: list[Item] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # that it refers to
    unknown_word: str = ""  # the first that the grammar does not account for
    cites: bool = False
    almost_surely: bool = False
    beside: Item | None = None  # stands for the relation that the words are beside, if they are in a display

    @property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(each.names for each in self.formulas))


def hear(said: Sequence[Said], properties: Sequence[Property], at: Token, mood: Source = Source.CLAIM) -> Heard:
    r"""
    >>> from symbolic.read.scan.outline import pieces
    >>> from symbolic.read.scan.tokens import tokenised
    >>> heard = hear(pieces(tokenised(r"For every positive $x$, $\log x < x$.")), phrases.PROPERTIES, Token(""))
    >>> [(item.source.name, item.tree.written) for item in heard.items], heard.unknown_word
    ([('FOR', 'x'), ('FOR', 'x > 0'), ('CLAIM', '\\log x < x')], '')
    """
    return _Hearer(said, properties, at, mood).heard()


def hear_beside(said: Sequence[Said], properties: Sequence[Property], at: Token) -> Heard:
    """Words that stand beside a relation in a display, where a formula alone is a condition."""
    hearer = _Hearer(said, properties, at, Source.FOR)
    hearer.after = hearer.result.beside = Item(Formula(), Source.CLAIM, at, -1)
    return hearer.heard()


class _Hearer:
    def __init__(self, said: Sequence[Said], properties: Sequence[Property], at: Token, mood: Source) -> None:
        self.pieces = [formula(piece.tokens) if isinstance(piece, Inline) else piece for piece in said]
        self.places = [piece.at if isinstance(piece, Inline | Display) else at for piece in said]
        self.text = "".join(f"{word} " for word in _spelled(self.pieces))
        self.properties, self.position = properties, 0
        self.mood = Source.SUPPOSED if self.text.lower().startswith("case ") else mood
        marked = (self.pieces[int(number)] for number in re.findall(r"§(\d+)", self.text))
        self.result = Heard(self.text, formulas=[piece for piece in marked if isinstance(piece, Formula)])
        self.result.labels = [label for piece in self.pieces if isinstance(piece, Reference) for label in piece.labels]
        self.last = ""  # the kind of the phrase before: "cue", "and", "comma", "item" or "other"
        self.after: Item | None = None  # what the conditions now being read stand behind
        self.resumed: Source | None = None  # the mood that comes back after "suppose that for all x"
        self.is_lost = False  # an unknown word has come since the last cue

    def heard(self) -> Heard:
        while self.position < len(self.text):
            if not (self._cue() or self._display() or self._described() or self._formula() or self._small_words()):
                word = self._take(_WORD)
                self._fail(word[0].strip() if word else "")
                self.last, self.is_lost = "other", True
        items = self.result.items
        claims = [item for item in items if item.source is Source.CLAIM]
        conditions = [item for item in items if item.source is Source.IF and item.after is None]
        if conditions and not any(claim.place > conditions[-1].place for claim in claims):
            self._fail("if")
            for item in conditions:
                item.source = Source.CLAIM if isinstance(item.content, Display) else item.source
        return self.result

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def _fail(self, word: str) -> None:
        self.result.unknown_word = self.result.unknown_word or word or "..."

    def _cue(self) -> bool:
        items, start = self.result.items, self.position
        follows_item = self.last == "item" or (self.last == "comma" and items and items[-1].source is Source.CLAIM)
        mood = next((source for source, pattern in phrases.CUES if self._take(pattern)), None)
        if mood is None and self._take(phrases.GOES_ON):
            if self.mood not in HYPOTHESES:
                mood = Source.FOR
                if not (follows_item and self.text.startswith("with", start)):
                    self._fail("with")
        elif mood is None:
            if not self._take(phrases.CLAIMS):
                return False
            self.mood, self.after, self.resumed, self.last, self.is_lost = Source.CLAIM, None, None, "other", False
            return True
        if mood is not None:
            is_behind = mood in LOCAL and bool(follows_item) and bool(items)
            if is_behind and items[-1].source in HYPOTHESES and self.text.startswith(("where", "here"), start):
                mood = self.mood
            elif is_behind and items[-1].source in HYPOTHESES and mood is Source.IF:
                self._fail("if")
            self.resumed = self.mood if mood is Source.FOR and self.last == "cue" else None
            self.after = self.result.beside or ((self.after or items[-1]) if is_behind and mood in LOCAL else None)
            self.mood = mood
        self.last, self.is_lost = "cue", self.is_lost and mood is None
        return True

    def _small_words(self) -> bool:
        if self._take(phrases.ALMOST_SURELY):
            self.result.almost_surely = True
            return True
        if self._take(phrases.CITING):
            self.result.cites, self.mood, self.last = True, Source.CLAIM, "other"
            return True
        match = self._take(phrases.HARMLESS)
        word = match[0].strip().lower() if match else ""
        if word in (",", ":", ";") and self.resumed is not None:
            self.mood, self.resumed, self.last = self.resumed, None, "cue"
        elif word in (",", "and"):
            self.last = "comma" if word == "," else word
        elif word and word != "that" and not (word == "also" and self.last == "and"):
            if self.result.items and self.mood in HYPOTHESES:
                self.mood = Source.CLAIM
            self.last = "other"
        return match is not None

    def _add(self, content: Formula | Display, source: Source, place: int, role: Role | None = None) -> Item:
        if source in HYPOTHESES and phrases.DENIAL.search(self.text, 0, self.position):
            source = Source.CLAIM if isinstance(content, Display) else Source.MENTION
        item = Item(content, source, self.places[place], place, role, after=self.after if source in LOCAL else None)
        self.result.items.append(item)
        self.last = "item"
        return item

    def _display(self) -> bool:
        match = self._take(_DISPLAY)
        if match is None:
            return False
        display, items = self.pieces[int(match[1])], self.result.items
        assert isinstance(display, Display)
        if self.resumed is not None and self.last == "item":
            self.mood, self.resumed, self.last = self.resumed, None, "cue"
        is_cued = self.last == "cue" or (self.last == "and" and self.mood is not Source.FOR and self.after is None)
        before = items[-1].content if self.last == "item" else None
        is_next = isinstance(before, Display) and not spelling(before.tokens).rstrip().endswith(".")
        is_cued |= is_next and self.after is None
        is_supposed = self.mood in HYPOTHESES and is_cued and not self.is_lost
        if self.result.unknown_word:
            cue = phrases.STIPULATES.search(self.text, 0, match.start())
            is_supposed, self.after = cue is not None, None
            self.mood = Source.CLAIM if cue is None else Source.SUPPOSED if cue["supposes"] else Source.LET
        if not is_supposed:
            if self.mood in HYPOTHESES and (self.mood not in LOCAL or (self.after is not None and self.last != "and")):
                self._fail(self.text[: self.position].split()[-2:][0])
            self.mood, self.after = Source.CLAIM, None
        self._add(display, self.mood, int(match[1]))
        return True

    def _formula(self) -> bool:
        match = self._take(_FORMULA)
        if match is None:
            return False
        place = int(match[1])
        content = self.pieces[place]
        assert isinstance(content, Formula)
        if not forms.is_claim(content.tree):
            if self.mood in HYPOTHESES and forms.symbols_in(content.tree) and not self.is_lost:
                self._add(content, self.mood, place)
            else:
                self._fail(content.tree.written[:20])
                self.last, self.is_lost = "other", True
            return True
        self._add(content, self._mood_for(content.tree), place)
        return True

    def _mood_for(self, tree: Node) -> Source:
        """In "for x > 0, x^2 > 0" the second formula is the claim, but in "for x > 0, y > 0, ..." it is not."""
        parts = clauses(tree)
        is_plain = all(forms.is_range(part) or (forms.is_equation(part) and forms.subjects(part)) for part in parts)
        if self.is_lost and phrases.ON_EVENT.search(self.text, 0, self.text.rindex("§", 0, self.position)):
            return Source.MENTION
        if self.is_lost:
            return self.mood if self.mood in HYPOTHESES and is_plain else Source.MENTION
        if self.mood in LOCAL and self.last in ("comma", "item") and self.after is None:
            earlier = frozenset[str]().union(*(free(item.tree) for item in self.result.items))
            is_new = is_plain and earlier.isdisjoint(symbol.key for part in parts for symbol in forms.subjects(part))
            if self.resumed is not None:
                self.mood, self.resumed = self.resumed, None
            elif not (is_new and re.search(r"[§¤]", self.text[self.position :])):
                self.mood = Source.CLAIM
        elif (
            self.mood is Source.FOR
            and not is_plain
            and not re.search(r"(?:such that|satisfying|with) §\d+ $", self.text[: self.position])
        ):
            self._fail(tree.written[:20])  # "where" may bring in a condition, or a reason
            return Source.MENTION
        return self.mood

    def _described(self) -> bool:
        """ "a positive integer n", or "x and y be positive"."""
        start = self.position
        found = self._properties(stops_at_formula=True)
        is_named = self.position > start
        places = []
        while match := self._take(_FORMULA):
            places.append(int(match[1]))
            end = self.position
            if not self._take(_NEXT_SYMBOL):
                break
        self.position = end if places else start
        subjects = self._subjects(places)
        if len(subjects) == len(places) > 0:
            before = self.position
            if self._take(phrases.COPULA) or self.mood in HYPOTHESES or found:
                later = self._properties(stops_at_formula=False)
                self.position, found = self.position if later else before, found + later
        if not (subjects and (found or is_named)) or (
            self.position == end and len(subjects) < len(places) and not is_named
        ):
            self.position = start
            return False
        if (
            self.position == end
            and len(places) > 1
            and not re.search(r"(?:s|two|three) $", self.text[start : self.text.index("§", start)])
        ):
            self.position = self.text.index(" ", self.text.index("§", start)) + 1
            places, subjects = places[:1], subjects[:1]
        elif len(subjects) < len(places):
            self.position = self.text.index(f"§{places[len(subjects) - 1]} ", start) + len(
                f"§{places[len(subjects) - 1]} "
            )
        self._apply(places[: len(subjects)], subjects, found)
        return True

    def _subjects(self, places: Sequence[int]) -> list[Node]:
        """The symbols of each formula, for as long as each is some symbols or their range."""
        found = []
        for piece in (self.pieces[place] for place in places):
            assert isinstance(piece, Formula)
            sides = clauses(piece.tree)[0].items(Kind.RELATION) if forms.is_claim(piece.tree) else (piece.tree,)
            side = next((side for side in sides if forms.symbols_in(side)), None)
            if side is None or (side is not piece.tree and not forms.subjects(clauses(piece.tree)[0])):
                break
            found.append(side)
        return found

    def _properties(self, *, stops_at_formula: bool) -> list[tuple[Property, list[Node]]]:
        found: list[tuple[Property, list[Node]]] = []
        start = end = self.position
        while self.position < len(self.text):
            own = next(((each, match) for each in self.properties if (match := self._take(each.pattern))), None)
            if own is not None:
                found.append((own[0], [self._value(text) for text in own[1].groups() if text]))
                end = self.position
            elif self._take(phrases.NOUN):
                found.append((Property(phrases.NOUN, role=Role.NUMBER), []))
                end = self.position
            elif not (self._take(phrases.ARTICLE) or (found and not stops_at_formula and self._joins_properties())):
                break
        if stops_at_formula:
            is_before_symbol = self.text.startswith("§", self.position) and not any(values for _, values in found)
            self.position = self.position if is_before_symbol else start
            return found if is_before_symbol else []
        if self.text.startswith("§", end) and found and not found[-1][1]:  # they describe the next symbol
            joints = list(_JOINT.finditer(self.text, start, end))
            self.position = start
            if not joints:
                return []
            whole, self.text = self.text, self.text[: joints[-1].start()]
            found = self._properties(stops_at_formula=False)
            self.text = whole
            return found
        self.position = end
        return found

    def _joins_properties(self) -> bool:
        return self._take(_JOINT) is not None

    def _value(self, text: str) -> Node:
        piece = self.pieces[int(text[1:])] if text[0] == "§" else None
        if isinstance(piece, Formula):
            return piece.tree
        return tree_of(phrases.NUMBERS.get(text.lower(), text))

    def _apply(self, places: list[int], subjects: list[Node], found: list[tuple[Property, list[Node]]]) -> None:
        mood = self.mood if self.mood in HYPOTHESES or not self.is_lost else Source.MENTION
        for place, subject in zip(places, subjects, strict=True):
            piece = self.pieces[place]
            assert isinstance(piece, Formula)
            self._add(piece, mood, place)
            for role in dict.fromkeys(own.role for own, _ in found if own.role):
                self._add(Formula(built=subject), mood, place, role)
        whole = infix(Kind.LIST, ",", [item for subject in subjects for item in subject.items()])
        for own, values in found:
            for template, subject in ((t, s) for t in own.formulas for s in ([whole] if own.of_list else subjects)):
                try:
                    trees = _filled(template, subject, values, of_list=own.of_list)
                except Unread:
                    self._fail(subject.written[:20])
                    continue
                for tree in trees:
                    self._add(Formula(built=tree), mood, places[0]).certain = own.certain
            for value in (value for value in values if value.kind is Kind.RELATION):
                self._add(Formula(built=value), mood, places[0])
            if not own.certain:
                self.result.cites = True


def _filled(template: str, subject: Node, values: list[Node], *, of_list: bool) -> list[Node]:
    """The formula about a symbol, or about each member of a list such as `x_1, ..., x_n`."""
    named = dict(zip("ab", (value.items(Kind.RELATION)[0] for value in values), strict=False))
    named = {
        name: Node(Kind.FENCE, "", (value,)) if value.kind in (Kind.SUM, Kind.PRODUCT) else value
        for name, value in named.items()
    }
    is_enumerated = any(item.is_sign(DOTS) for item in subject.items())
    general, header = enumerated(subject) if is_enumerated else (subject, EMPTY)
    if template.startswith(r"\operatorname{total}"):
        total = (
            Node(Kind.BINDER, "\\sum", (header, EMPTY, general)) if header else infix(Kind.SUM, "+", subject.items())
        )
        if total.kind not in (Kind.BINDER, Kind.SUM):
            raise Unread("cannot tell which terms are added")
        return [tree_of("x = a", x=total, **named)]
    if of_list:
        return [tree_of(template, x=subject, **named)]
    if header:
        return [forms.for_all(header, tree_of(template, x=general, **named))]
    return [tree_of(template, x=item, **named) for item in subject.items()]


def _spelled(pieces: Sequence[Said]) -> list[str]:
    """The words, with a mark for each other piece. What stands in a footnote is one unknown word."""
    words, depth = [], 0
    for number, piece in enumerate(pieces):
        depth += (piece == ASIDE) - (piece == END_OF_ASIDE and depth > 0)
        if isinstance(piece, Display):
            words.append(f"¤{number}")
        elif depth or isinstance(piece, Directive):
            words += [ASIDE] if piece == ASIDE else []
        else:
            words.append(f"§{number}" if isinstance(piece, Formula) else piece if isinstance(piece, str) else "®")
    return words
