"""Decide which symbols of a chain are integers and which are random, from all their uses and from what is declared."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from enum import Enum

from symbolic.read.parse.formulas import clauses
from symbolic.read.parse.spellings import DOTS, INDICATOR, MEANS
from symbolic.read.parse.symbols import (
    BESIDE,
    Symbol,
    bound_keys,
    bound_symbols,
    free,
    head_of,
    key_of,
    lone_name,
    symbol_of,
)
from symbolic.read.parse.tree import EMPTY, Kind, Node
from symbolic.read.roles.usage import COUNT_LETTERS, INDEX_LETTERS, Usage, has_range, name_of, shape
from symbolic.terms.names import latex_name, parsed

PROBABILITIES = ("P", "P_bb", "P_bf", "Pr", "Prob", "Q", "Q_bb")
AVERAGES = (*MEANS, "Cov", "cov")
COUNTED, VARYING = "an integer", Node(Kind.SIGN, "something random")
"""In what a named thing is spelled out as: a command around each of its indices, and a sign if it is random."""
_RANDOM_LETTERS = ("X", "Y", "Z", "U", "V", "W")
_CONSTANT_CAPITALS = ("Delta", "K", "T", "C")


class Role(Enum):
    NUMBER = "it has a range, so it is a number"
    REAL = "any real number"
    INTEGER = "an integer"
    RANDOM = "a random variable"
    EVENT = "an event"
    FUNCTION = "a function"
    LAW = "a probability measure"


class Use(Enum):
    ARITHMETIC = "as a term or a factor"
    ARGUMENT = "alone in the brackets of a function"
    INDEX = "in a subscript"
    END = "at the end of a range"
    INSIDE = "under an expectation or a probability"
    OUTSIDE = "under none"


class Guess(Enum):
    """The wording for one symbol, and for several."""

    REAL = ("{} is a real number", "{} are real numbers")
    COMMUTING = ("{} computes as a number does", "{} commute, and compute as numbers do")
    INTEGER = ("{} is an integer", "{} are integers")
    CONSTANT = ("{} is not random", "{} are not random")


type Declared = Mapping[str, Set[Role]]


@dataclass(frozen=True)
class Known:
    """What the text says of its symbols, by their shapes."""

    usage: Usage
    declared: Declared = field(default_factory=dict)  # for certain
    described: Declared = field(default_factory=dict)  # perhaps
    pinned: Set[str] = frozenset()  # the names that directives speak of
    is_doubted: Callable[[str], bool] = lambda _: False  # whether words that were not understood may bear on a name
    spelled_out: Callable[[Node], Node | None] = lambda _: None  # what a defined symbol stands for


@dataclass(frozen=True)
class Roles:
    seen: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    guesses: Mapping[str, Set[Guess]] = field(default_factory=dict)
    binders: Mapping[str, Node] = field(default_factory=dict)  # for a bound letter, a binder that states its range

    def guessed_of(self, shapes: Iterable[str]) -> list[str]:
        found = []
        for guess in Guess:
            names = sorted({f"`{latex_name(name_of(each))}`" for each in shapes if guess in self.guesses.get(each, ())})
            found += [guess.value[len(names) > 1].format(", ".join(names))] if names else []
        return found


def solve(claims: Iterable[Node], facts: Iterable[Node], known: Known, given: Roles | None = None) -> Roles:
    r"""The roles in some claims and their hypotheses. A symbol that has roles in `given` keeps them.

    >>> from symbolic.read.parse.formulas import tree_of
    >>> roles = solve([tree_of(r"\mathbb{E}[c \sum_{t=1}^n r_t] \le c n")], [], Known(Usage()))
    >>> sorted(roles.integers), sorted(roles.random), roles.guessed_of(roles.seen)
    (['n'], ['r_'], ['`c`, `n` are not random'])
    """
    survey, given = _Survey(known), given or Roles()
    for tree in claims:
        survey.visit(tree)
    survey.is_in_claim = False
    for tree in facts:
        survey.visit(tree)
    new = [key for key in survey.uses if key not in given.seen]
    guesses = defaultdict[str, set[Guess]](set)
    integers = {key for key in new if _is_integer(key, survey.uses[key], known, guesses[key])}
    random = {key for key in new if _is_random(key, survey.uses[key], known)}
    for members in survey.averages:
        if members.isdisjoint(random | given.random | {VARYING.text}):
            unsaid = (
                key for key in members if key in new and not (known.declared.get(key) and name_of(key) in known.pinned)
            )
            random |= {key for key in unsaid if _may_be_random(key, survey.uses[key], known)}
    if not given.random.isdisjoint(survey.uses):  # what a formula equates with a random variable is likely one too
        values = (key for key in new if not (key.islower() and Use.ARGUMENT in survey.uses[key] and len(key) == 1))
        random |= {key for key in values if _may_be_random(key, survey.uses[key] - {Use.OUTSIDE}, known)}
    for key in new:
        guesses[key] |= _unsaid(key, survey.uses[key], known, is_random=key in random)
    return Roles(
        given.seen.union(new),
        given.integers | integers,
        given.random | random,
        {**guesses, **given.guesses},
        {**survey.binders, **given.binders},
    )


def _is_integer(key: str, uses: Set[Use], known: Known, guesses: set[Guess]) -> bool:
    declared, described = known.declared.get(key, set()), known.described.get(key, set())
    if Role.INTEGER in declared or Role.REAL in declared:
        return Role.INTEGER in declared
    if Use.END in uses:
        return Role.REAL not in described or parsed(name_of(key)).stem in COUNT_LETTERS
    is_index = Use.INDEX in uses and parsed(name_of(key)).stem in INDEX_LETTERS
    if (is_index and name_of(key) not in known.pinned) or (not is_index and Role.INTEGER in described):
        guesses.update((Guess.INTEGER,) if Use.ARITHMETIC in uses else ())
    return is_index or Role.INTEGER in described


def _is_random(key: str, uses: Set[Use], known: Known) -> bool:
    declared, stem = known.declared.get(key, set()), parsed(name_of(key)).stem
    if not {Role.RANDOM, Role.EVENT}.isdisjoint(declared):
        return True
    if Use.INSIDE not in uses:
        return False
    if Role.RANDOM in known.described.get(key, ()) or (stem in _RANDOM_LETTERS and not key.endswith(BESIDE)):
        return True
    if declared or (known.pinned and not known.is_doubted(name_of(key))):
        is_capital = stem[0].isupper() and stem not in _CONSTANT_CAPITALS and Use.END not in uses
        return is_capital and Role.INTEGER not in declared and _may_be_random(key, uses, known)
    return _may_be_random(key, uses, known)


def _may_be_random(key: str, uses: Set[Use], known: Known) -> bool:
    name = name_of(key)
    is_counter = key == name and not uses.isdisjoint((Use.INDEX, Use.END)) and (name[0].islower() or name in "KT")
    is_time = key in ("t", "T", "n", "i", "k") and Use.ARITHMETIC not in uses
    is_value = key in known.usage.values
    return not (
        Use.OUTSIDE in uses or is_counter or is_time or is_value or Role.FUNCTION in known.declared.get(key, ())
    )


def _unsaid(key: str, uses: Set[Use], known: Known, *, is_random: bool) -> set[Guess]:
    name, found = name_of(key), set[Guess]()
    if known.declared.get(key) or (name in known.pinned and not known.usage.is_array(name)):
        return found
    if Use.INSIDE in uses and not is_random and (not known.pinned or known.is_doubted(name)):
        found.add(Guess.CONSTANT)
    if Use.ARITHMETIC in uses and Use.END not in uses:
        if known.usage.is_array(name):
            found.add(Guess.COMMUTING)
        elif Use.INDEX not in uses and (known.is_doubted(name) or key == "i"):
            found.add(Guess.REAL)
    return found


def averaged(node: Node) -> bool:
    """Whether the node is an expectation or a probability, whose argument varies with the outcome."""
    if node.kind is not Kind.APPLY:
        return False
    head, inner = head_of(node), node.parts[1].inner
    if head.text in AVERAGES:
        return not head.is_a(Kind.LETTER, "E") or node.parts[1].is_a(Kind.FENCE, "[]") or inner.kind is not Kind.LETTER
    return head.text in PROBABILITIES and (head.text in ("P_bb", "Pr", "Prob") or is_event(inner))


def is_event(node: Node) -> bool:
    """Whether the form alone shows that something is an event."""
    if node.kind in (Kind.SPLIT, Kind.LIST):
        return is_event(node.parts[0])
    if node.is_a(Kind.FENCE, "()", "{}", "[]") or (node.kind is Kind.SCRIPTS and node.parts[0].kind is Kind.FENCE):
        return is_event(node.parts[0])
    if node.kind is Kind.APPLY and node.parts[0].is_sign("\\neg"):
        return True
    is_of_sets = node.kind is Kind.OPERATION and {"\\cup", "\\cap", "\\setminus"}.issuperset(node.signs)
    is_bound = node.is_a(Kind.BINDER, "\\forall", "\\exists", "\\bigcup", "\\bigcap")
    return is_of_sets or is_bound or node.kind in (Kind.RELATION, Kind.LOGIC)


def uses_of(key: str, trees: Iterable[Node], known: Known) -> Set[Use]:
    """How some trees use a letter that is about to be bound."""
    survey = _Survey(known)
    for tree in trees:
        survey.visit(tree)
    return survey.uses.get(key, set())


class _Survey:
    def __init__(self, known: Known) -> None:
        self.known, self.is_in_claim = known, True
        self.uses: dict[str, set[Use]] = defaultdict(set)
        self.averages: list[set[str]] = []  # the symbols under each
        self.binders: dict[str, Node] = {}
        self._open: list[set[str]] = []
        self._bound: frozenset[str] = frozenset()
        self._spelled: set[tuple[str, bool, Use]] = set()

    def visit(self, node: Node, use: Use = Use.ARITHMETIC) -> None:
        is_call = node.kind is Kind.APPLY and node.parts[1].kind is Kind.FENCE and head_of(node).kind is Kind.LETTER
        if averaged(node) or (node.kind is Kind.BINDER and len(node.parts) > 3 and not _has_variable(node)):
            self._average(node)
        elif symbol := symbol_of(node.parts[0] if is_call else node):
            self._symbol(node, symbol, use, is_call=is_call)
        elif node.kind is Kind.BINDER:
            self._binder(node)
        elif node.is_a(Kind.COMMAND, COUNTED):
            self.visit(node.parts[0], Use.END if lone_name(node.parts[0]) else Use.INDEX)
        elif node is VARYING and self._open:
            self._open[-1].add(VARYING.text)
        elif node.kind is Kind.RELATION and "\\in" in node.signs:
            self._membership(node)
        elif node.kind in (Kind.SUM, Kind.PRODUCT) and any(part.is_sign(DOTS) for part in node.operands):
            self._enumeration(node)
        elif node.kind is Kind.APPLY:
            is_elementary = head_of(node).text in ("log", "ln", "exp", "max", "min", INDICATOR)
            self._scripts(node.parts[0])
            self.visit(node.parts[1].inner, Use.ARITHMETIC if is_elementary else Use.ARGUMENT)
        else:
            for part in node.parts:
                self.visit(part, _use_within(node, use))

    def _enumeration(self, node: Node) -> None:
        """In `1 + q + ... + q^n` the letter that only the last term has counts the terms."""
        for part in node.operands:
            self.visit(part)
        for name in (free(node.parts[-1]) - free(node.parts[0]) - self._bound) & COUNT_LETTERS:
            self.uses[name].add(Use.END)

    def _scripts(self, head: Node) -> None:
        for script in head.parts[1:]:
            self.visit(script, Use.ARGUMENT)

    def _symbol(self, node: Node, symbol: Symbol, use: Use, *, is_call: bool) -> None:
        if symbol.with_power_as_index().key in self._bound and not is_call:
            return
        if symbol.power and self.known.usage.is_raised(symbol):
            symbol = symbol.with_power_as_index()
        symbol = self.known.usage.folded(symbol.with_arguments(node.parts[1]) if is_call else symbol)
        was_in_claim = self.is_in_claim
        if is_call and node.parts[1].inner.signs == ("\\|",):
            self.is_in_claim = False  # a divergence takes whole functions, and not their values
        for slot in symbol.slots if symbol.key not in self._bound else ():
            self.visit(slot.node, Use.ARGUMENT if slot.position == BESIDE else Use.INDEX)
        self.is_in_claim = was_in_claim
        if symbol.power and symbol.power.written not in ("T", "c"):
            self.visit(symbol.power)
        if symbol.key in self._bound or symbol.name == "e":
            return
        if (value := self.known.spelled_out(node)) is not None:
            if (place := (node.written, bool(self._open), use)) not in self._spelled and len(self._spelled) < 200:
                self._spelled.add(place)
                self.visit(value, Use.ARITHMETIC if use is Use.INDEX else use)
            return
        uses = self.uses[shape(symbol)]
        uses.add(Use.ARITHMETIC if symbol.power else use)
        if self._open:
            uses.add(Use.INSIDE)
            self._open[-1].add(shape(symbol))
        elif self.is_in_claim and (use is not Use.ARGUMENT or symbol.stem[0].islower()):
            uses.add(Use.OUTSIDE)

    def _average(self, node: Node) -> None:
        if node.kind is Kind.BINDER:
            drawn, body = [], node.parts[2]
        else:
            scripts = node.parts[0].parts[1:]
            drawn = [key_of(each) for script in scripts if "\\sim" in script.signs for each in bound_symbols(script)]
            body = node.parts[1].inner
        outer, self._bound = self._bound, self._bound.union(drawn)
        if drawn:
            self.visit(body)
        else:
            self._open.append(set())
            self.visit(body)
            self.averages.append(self._open.pop())
            if self._open:
                self._open[-1] |= self.averages[-1]
        self._bound = outer

    def _binder(self, node: Node) -> None:
        below, above, body = node.parts[:3]
        keys, outer = bound_keys(node), self._bound
        counts = len(node.parts) == 3 and node.text not in ("sup", "inf", "lim", "\\forall", "\\exists")
        if has_range(node) and len(keys) == 1:
            self.binders.setdefault(keys[0], node)
        self.visit(above, Use.END if counts else Use.ARITHMETIC)
        like = [*keys, *("ijk" if set(keys) & set("ijkl") else "")]
        for usual in filter(None, map(self.known.usage.usual_binder, like)) if counts and not has_range(node) else ():
            self.visit(usual.parts[1], Use.END)
            self.visit(usual.parts[0].parts[-1] if is_counted(usual.parts[0].parts[-1]) else EMPTY, Use.ARGUMENT)
        self._bound = outer.union(keys)
        below = clauses(below)[0] if len(clauses(below)) == 1 else below
        if counts and below.kind is Kind.RELATION and "\\in" not in below.signs:
            for side in below.operands:
                is_count = all(
                    parsed(part.text).stem in COUNT_LETTERS for part in side.walk() if part.kind is Kind.LETTER
                )
                is_end = above or (is_count and (node.text[0] == "\\" or set(keys) <= INDEX_LETTERS))
                self.visit(side, Use.END if is_end else Use.ARITHMETIC)
        else:
            self.visit(below, Use.ARGUMENT)
        self.visit(body)
        self._bound = outer

    def _membership(self, node: Node) -> None:
        counts = any(map(is_counted, node.parts[-1].walk()))
        for side in node.operands[:-1]:
            self.visit(side, Use.END if counts and not self._open else Use.ARGUMENT)
        self.visit(node.parts[-1], Use.ARGUMENT)


def is_counted(node: Node) -> bool:
    r"""Whether a set is `[K]` or `\{1, \dots, K\}`."""
    if node.is_a(Kind.FENCE, "[]"):
        return node.inner.kind is not Kind.LIST
    return (node.is_a(Kind.FENCE, "{}") or node.kind is Kind.LIST) and any(
        item.is_sign(DOTS) for item in node.inner.items()
    )


def _use_within(node: Node, use: Use) -> Use:
    """An integer is a sum or a product of integers, and a list holds what it is used as."""
    if use is Use.ARGUMENT and is_counted(node) and node.inner.parts[-1:] and lone_name(node.inner.parts[-1]):
        return Use.END if node.inner.parts[0].kind is Kind.NUMERAL else use
    if use is Use.ARGUMENT and node.is_a(Kind.FENCE, "[]") and is_counted(node):
        return Use.END
    if node.kind in (Kind.LIST, Kind.SPLIT) or node.is_a(Kind.FENCE, "()", "{}", ""):
        return use
    if node.kind is Kind.RELATION and set(node.signs) == {"="} and any(map(is_counted, node.operands)):
        return Use.END
    if node.kind is Kind.RELATION and use is Use.ARGUMENT:
        return use
    if node.is_a(Kind.FENCE, "‖‖", "⟨⟩"):
        return Use.ARGUMENT
    is_polynomial = node.kind is Kind.SUM or (node.kind is Kind.PRODUCT and "/" not in node.signs)
    return use if use in (Use.INDEX, Use.END) and is_polynomial else Use.ARITHMETIC


def _has_variable(integral: Node) -> bool:
    r"""Whether an integral names the point, as `\int f(x) dx` does and `\int f d\mu` does not."""
    differentials = integral.parts[3].parts
    if not differentials:
        return bool(integral.parts[1]) or any(
            part.kind is Kind.APPLY for part in integral.parts[2].walk() if head_of(part).kind is Kind.LETTER
        )
    return not all(is_measure_name(part, integral.parts[2]) for part in differentials)


def is_measure_name(differential: Node, integrand: Node) -> bool:
    """Whether what follows the `d` of an integral is a measure with no point."""
    if differential.kind is Kind.APPLY:
        return False
    head = head_of(differential)
    is_used = any(part.written == differential.written for part in integrand.walk())
    stems = ("P", "Q", "mu", "nu", "pi", "rho", "zeta", "xi", "F", "lambda")
    return head.kind is not Kind.LETTER or (parsed(head.text).stem in stems and not is_used)
