"""What every notation shares: which form a term takes, where brackets go, and what bound variables are called.

A notation is a subclass of `Printer` that spells each form. In a spelling, `#0`, `#1`, ... are slots.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import IntEnum, auto
from fractions import Fraction
from functools import cached_property
from itertools import chain, count
from typing import ClassVar, NamedTuple

from symbolic.terms import definitions, ops, sorts
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.logic import is_app
from symbolic.terms.numerals import digits_of
from symbolic.terms.sorts import HISTORY, INT, OUTCOME, PROP, Sort
from symbolic.terms.tree import App, Bound, Call, Lam, Notation, Num, Op, Term, Var, fill, opened, subterms


class Level(IntEnum):
    """How tightly a piece of text holds together. A slot brackets what is looser than it allows."""

    ANY = auto()
    IMPLICATION = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    RELATION = auto()
    SUM = auto()
    SIGNED = auto()
    OPERATOR = auto()  # runs on to the right, as a typeset sum does
    LOGARITHM = auto()  # takes in a factor set beside it
    PRODUCT = auto()
    POWER = auto()
    CALL = auto()
    ATOM = auto()


class Piece(NamedTuple):
    text: str
    level: Level = Level.ATOM


class Form(NamedTuple):
    """A spelling, how tightly it holds, and what its first slots need. Later slots take anything."""

    template: str
    level: Level = Level.CALL
    slots: tuple[Level, ...] = ()


type Slot = Term | Piece

# An infix constant's level, then those of its two sides.
INFIX: Mapping[Op, tuple[Level, Level, Level]] = {
    ops.IMPLIES: (Level.IMPLICATION, Level.OR, Level.IMPLICATION),
    ops.OR: (Level.OR, Level.AND, Level.OR),
    ops.AND: (Level.AND, Level.NOT, Level.AND),
    **dict.fromkeys((*ops.RELATIONS, ops.LESSSIM, ops.ABSOLUTELY_CONTINUOUS), (Level.RELATION, Level.SUM, Level.SUM)),
    **dict.fromkeys((ops.ADD, ops.SUB), (Level.SUM, Level.SUM, Level.OPERATOR)),
    **dict.fromkeys((ops.MUL, ops.DIV), (Level.PRODUCT, Level.PRODUCT, Level.POWER)),
    ops.POW: (Level.POWER, Level.CALL, Level.POWER),
}
_DIRECTIONS = ({ops.LT, ops.LE, ops.EQ}, {ops.GT, ops.GE, ops.EQ})
_HIDDEN_SPACES = (OUTCOME, HISTORY)
_OTHER_LETTERS = ("ijklm", "tsur", "nmk", "xyzuv", "abc")
_SLOT = re.compile(r"#(\d+)")
_ENCLOSED_SLOT = re.compile(r"(?:[(\[{,;|]|\\mid)\s*#(\d+)(?=\s*(?:[)\]},;|]|\\mid|\\\||\\,\\\||\\right|\\\}))")


def without_sign(term: Term) -> Term | None:
    """The product or number without its leading minus, if it has one."""
    if isinstance(term, Num):
        return Num(-term.value) if term.value < 0 else None
    if is_app(term, ops.MUL, ops.DIV):
        first = without_sign(term.args[0])
        return None if first is None else term.op(first, term.args[1])
    return term.args[0] if is_app(term, ops.NEG) else None


def links(term: Term) -> list[App]:
    """The relations of a chain such as `0 <= p < 1`, or none if the term is no chain."""
    if is_app(term, *ops.RELATIONS):
        return [term] if sorts.is_number(term.args[0].sort) else []
    if not is_app(term, ops.AND) or not is_app(term.args[0], *ops.RELATIONS):
        return []
    first, rest = term.args[0], links(term.args[1])
    if not rest or first.args[1] != rest[0].args[0]:
        return []
    return [first, *rest] if any({link.op for link in (first, *rest)} <= way for way in _DIRECTIONS) else []


def _decimal(value: Fraction) -> str | None:
    """The digits of a positive number that people write with a point, such as 1.05."""
    if value.numerator == 1 or value.denominator % 5:
        return None
    fraction = f"{digits_of(value.numerator)}/{digits_of(value.denominator)}"
    places = next((n for n in range(1, len(fraction)) if 10**n % value.denominator == 0), 0)
    whole, part = divmod(int(value * 10**places), 10**places)
    digits = f"{digits_of(whole)}.{digits_of(part).zfill(places)}"
    return digits if places and len(digits) < len(fraction) else None


def _contracted(term: Term) -> Term:
    """`f` in place of `x -> f(x)`."""
    if not isinstance(term, Lam):
        return term
    variable, body = opened(term)
    body = _contracted(body)
    if isinstance(body, Call) and body.argument == variable and variable not in body.function.free:
        return body.function
    return term


def range_of(variable: Var, guard: Term) -> tuple[Term, Term] | None:
    """The ends, if the guard is `low <= variable <= high` for an integer."""
    match links(guard):
        case [App(ops.LE, (low, middle)), App(ops.LE, (_, high))] if middle == variable and variable.sort is INT:
            return None if variable in low.free | high.free else (low, high)
    return None


class Printer:
    """Prints one term. `FORMS` is keyed by the names of constants and by the phrases that this class uses."""

    SIGNS: ClassVar[Mapping[Op, str]]
    FORMS: ClassVar[Mapping[str, Form]]

    def __init__(self, whole: Term) -> None:
        self._whole = whole
        self._bound: list[str] = []
        self._outcomes: dict[Sort, Var] = {space: Var("omega", space) for space in _HIDDEN_SPACES}
        self._spelt_out: set[Term] = set()

    # What a notation supplies

    def name(self, name: str) -> Piece:
        raise NotImplementedError

    def call(self, callee: Piece, subscripts: Sequence[Term], arguments: Sequence[Slot]) -> Piece:
        raise NotImplementedError

    def own_notation(self, op: Op, notation: Notation | None) -> str:
        """The template of a constant that `FORMS` does not list."""
        raise NotImplementedError

    def tag(self, measure: Term) -> Piece:
        """What marks an expectation as taken under a measure."""
        raise NotImplementedError

    def number(self, value: Fraction) -> Piece:
        if value.denominator == 1:
            return Piece(digits_of(value.numerator))
        digits = _decimal(value)
        return Piece(digits) if digits else self.application(ops.DIV(value.numerator, value.denominator))

    # Filling forms

    def text(self) -> str:
        return self.statement(self._whole).text

    def at(self, slot: Slot, level: Level = Level.ANY) -> str:
        piece = self.piece(slot)
        return piece.text if piece.level >= level else self.form("brackets", piece).text

    def form(self, key: str, *slots: Slot) -> Piece:
        return self.filled(self.FORMS[key], slots)

    def filled(self, form: Form, slots: Sequence[Slot]) -> Piece:
        def value(match: re.Match[str]) -> str:
            position = int(match[1])
            if position >= len(slots):
                return ""
            return self.at(slots[position], form.slots[position] if position < len(form.slots) else Level.ANY)

        return Piece(_SLOT.sub(value, form.template), form.level)

    def listed(self, slots: Sequence[Slot]) -> str:
        return ", ".join(self.at(slot) for slot in slots)

    # Kinds of term

    def statement(self, term: Term) -> Piece:
        """What is said of a random variable is said of every outcome, so that goes unsaid at the top."""
        return self._quantified(term, outermost=True) if is_app(term, ops.FORALL) else self.piece(term)

    def piece(self, term: Slot) -> Piece:
        if isinstance(term, Piece):
            return term
        positive = without_sign(term)
        if positive is not None:
            return self.form("neg", positive)
        match term:
            case Num(value):
                return self.number(value)
            case Var(name):
                self._spelt_out.add(term)
                return self.name(name)
            case Bound(index):
                return self.form("loose", Piece(str(index)))
            case Lam():
                if (function := _contracted(term)) is not term:
                    return self.piece(function)
                with self._opened(term) as (variable, body):
                    inside = self.piece(body)
                return inside if self._is_hidden(variable) else self.form("function", variable, inside)
            case Call():
                return self._call(term)
        assert isinstance(term, App)
        return self.application(term)

    def application(self, term: App) -> Piece:
        op, args = term.op, term.args
        if op.notation is not None and op.notation.binds:
            return self._binder(Form(self.own_notation(op, op.notation), Level.ANY), args[-1], (), args[:-1])
        if op.notation is not None:
            return self._noted(term, op.notation)
        if op is ops.EQ and args[0].sort is PROP:
            return self.form("iff", *args)
        if op is ops.AND and (steps := links(term)):
            rest = "".join(self.SIGNS[step.op] + self.at(step.args[1], Level.SUM) for step in steps)
            return Piece(self.at(steps[0].args[0], Level.SUM) + rest, Level.RELATION)
        if op in INFIX:
            level, left, right = INFIX[op]
            return Piece(self.at(args[0], left) + self.SIGNS[op] + self.at(args[1], right), level)
        if op is ops.NOT and isinstance(inner := args[0], App) and inner.op.notation and inner.op.notation.denied:
            return self._noted(inner, inner.op.notation.denied)
        if op in (ops.FORALL, ops.EXISTS):
            return self._quantified(term)
        if op is ops.INTEGRABLE and isinstance(body := args[1], Lam):
            return self.form("finite", ops.INTEGRAL(args[0], Lam(body.domain, definitions.ABS(body.body), body.name)))
        if op in _UNDER_A_MEASURE:
            return self._under_measure(term)
        if op is ops.LIKELIHOOD_RATIO:
            return self._at_outcome(self.form(op.name, *args[:2]), args[2])
        if op.name not in self.FORMS:
            return self._noted(term, None)
        if op.name in _BINDERS:
            return self._binder(self.FORMS[op.name], args[-1], (), args[:-1])
        if op.parameters and op.parameters[-1] is HISTORY:
            return self._at_outcome(self.form(op.name, *args[:-1]), args[-1])
        return self.form(op.name, *args)

    def _noted(self, term: App, notation: Notation | None) -> Piece:
        template = self.own_notation(term.op, notation)
        enclosed = set(map(int, _ENCLOSED_SLOT.findall(template)))
        needs = tuple(Level.ANY if position in enclosed else Level.CALL for position in range(len(term.args)))
        level = Level.RELATION if term.sort is PROP and not is_abbreviation(term) else Level.CALL
        piece = self.filled(Form(template, level, needs), term.args)
        if is_abbreviation(term):
            shown = frozenset[Var]().union(*(argument.free for argument in term.args[:-2]))
            for variable in sorted(term.free - shown, key=lambda variable: variable.name):
                if variable.sort in _HIDDEN_SPACES and variable.name.rstrip("'") == "omega":
                    piece = self._at_outcome(piece, variable)
        return piece

    def _call(self, term: Term) -> Piece:
        arguments: list[Term] = []
        subscripts: list[Term] = []
        while isinstance(term, Call):
            if term.function.sort.parts[0] is INT:
                subscripts.insert(0, term.argument)
            elif term.argument != self._outcomes.get(term.argument.sort):
                arguments, subscripts = [*subscripts, *arguments], []
                arguments.insert(0, term.argument)
            term = term.function
        return self.call(self.piece(term), subscripts, arguments)

    def _at_outcome(self, piece: Piece, point: Term) -> Piece:
        return piece if point == self._outcomes.get(point.sort) else self.call(piece, (), [point])

    # Binders

    @cached_property
    def _names_in_use(self) -> set[str]:
        noted = (part.op.notation for part in subterms(self._whole) if isinstance(part, App))
        stems = {re.split(r"[\[(]", notation.plain)[0] for notation in noted if notation and not notation.binds}
        return stems | {variable.name for variable in self._whole.free} | {"e", "pi"}

    def _unused(self, wanted: str) -> str:
        letters = next((group for group in _OTHER_LETTERS if len(wanted) == 1 and wanted in group), "")
        candidates = chain([wanted], letters, (wanted + "'" * primes for primes in count(1)))
        return next(name for name in candidates if name not in self._names_in_use and name not in self._bound)

    @contextmanager
    def _opened(self, binder: Term, variable: Var | None = None) -> Iterator[tuple[Var, Term]]:
        assert isinstance(binder, Lam)
        space = binder.domain
        if variable is None:
            wanted = "x" if binder.name == "omega" and space not in _HIDDEN_SPACES else binder.name
            variable = Var("omega" if space in _HIDDEN_SPACES else wanted, space)
            if not self._is_named_after_its_law(variable):
                variable = Var(self._unused(variable.name), space)
            self._spelt_out.discard(variable)
        outer = self._outcomes
        self._outcomes = {**outer, space: variable} if space in _HIDDEN_SPACES else outer
        self._bound.append(variable.name)
        yield variable, fill(binder.body, (variable,))
        self._bound.pop()
        self._outcomes = outer

    def _is_named_after_its_law(self, variable: Var) -> bool:
        """A density may share its letter with its law, since only the density takes a point."""
        if not sorts.is_function(variable.sort) or sorts.final(variable.sort) is not sorts.REAL:
            return False
        namesakes = [other for other in self._whole.free if other.name == variable.name]
        are_laws = bool(namesakes) and all(sorts.is_measure(sorts.final(other.sort)) for other in namesakes)
        return are_laws and variable.name not in self._bound

    def _is_hidden(self, variable: Var) -> bool:
        return variable.sort in _HIDDEN_SPACES and variable not in self._spelt_out

    def _binder(self, form: Form, body: Term, variables: Sequence[Var], ends: Sequence[Term]) -> Piece:
        if not isinstance(body, Lam):
            return self.filled(form, (body, *variables, *ends))
        with self._opened(body) as (variable, inside):
            return self._binder(form, inside, (*variables, variable), ends)

    def _quantified(self, term: App, before: Sequence[Slot] = (), *, outermost: bool = False) -> Piece:
        with self._opened(term.args[0]) as (variable, body):
            ends = None
            if is_app(body, ops.IMPLIES if term.op is ops.FORALL else ops.AND):
                ends = range_of(variable, body.args[0])
                body = body.args[1] if ends else body
            if outermost and variable.sort in _HIDDEN_SPACES:
                inside = self.statement(body)
                return inside if self._is_hidden(variable) else self.form(term.op.name, variable, inside)
            scope = self.form("range", variable, *ends) if ends else self.piece(variable)
            if variable.sort is INT and not ends:
                scope = self.form("whole", variable)
            elif not ends and is_app(body, term.op) and body.args[0].sort.parts[0] not in (INT, *_HIDDEN_SPACES):
                return self._quantified(body, (*before, scope), outermost=outermost)
            inside = self.statement(body) if outermost else self.piece(body)
            return self.form(term.op.name, Piece(self.listed((*before, scope))), inside)

    def _under_measure(self, term: App) -> Piece:
        measure, *rest = term.args
        variable, bodies = None, []
        for binder in (part for part in rest if isinstance(part, Lam)):
            with self._opened(binder, variable) as (variable, body):
                bodies.append(self.piece(body))
        assert variable is not None
        key, hidden = term.op.name, self._is_hidden(variable)
        if term.op is ops.CONDITIONAL and rest[2] != rest[1](self._outcomes.get(variable.sort, variable)):
            bodies[1] = self.form("at value", bodies[1], rest[2])
        if term.op is ops.HAS_DENSITY:
            base = rest[1] if hidden else self.form("element", rest[1], variable)
            return self.form(key, measure, bodies[0], base)
        if term.op is ops.INTEGRAL and not sorts.is_law(measure.sort):
            special = measure.op.name if is_app(measure, ops.LEBESGUE, ops.COUNTING) else "a measure"
            return self.form("hidden integral" if hidden else f"integral against {special}", *bodies, variable, measure)
        if term.op is ops.ALMOST_EVERYWHERE and sorts.is_law(measure.sort):
            key = "almost_surely"
        if term.op is ops.ALMOST_EVERYWHERE and not hidden:
            return self.form("almost all", bodies[0], variable, measure)
        under = self.piece(measure) if hidden else self.form("drawn", variable, measure)
        if term.op is definitions.PROBABILITY and hidden:
            return self.form("measure of", *bodies, under)
        return self.form(key, self.tag(measure) if hidden else under, under, *bodies)


# Their forms have these slots: the body, the bound variables, and then the other arguments.
_BINDERS = frozenset(
    (
        *("Sum", "Product", "Series", "Max", "Min", "argmax", "argmin", "with_density", "product_law"),
        *("integral_between", "integral_above", "integral_below"),
    )
)
_UNDER_A_MEASURE = (
    *(ops.INTEGRAL, ops.ALMOST_EVERYWHERE, ops.CONDITIONAL, ops.DISTRIBUTION, ops.HAS_DENSITY),
    *(definitions.PROBABILITY, definitions.EXPECTATION_GIVEN, definitions.VARIANCE),
)
