"""A claim and its hypotheses, made ready to be tried in many models."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from random import Random

from symbolic.models import curves, numbers
from symbolic.models.cells import Span, Style
from symbolic.models.evaluate import HOLDS_AT_SIGN, compiled, compiled_hypothesis
from symbolic.models.failures import CannotTell, TooClose, Undefined
from symbolic.models.irrationals import Irrational, Number, ball
from symbolic.models.model import Code, Meanings, Model
from symbolic.models.recipes import Recipes, facts, likely_spans
from symbolic.models.solving import satisfy
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.inspection import ORDERS, closed_parts, smaller_first
from symbolic.terms.logic import And, Eq, Not, conjuncts, is_app
from symbolic.terms.memory import memo
from symbolic.terms.tree import App, Lam, Num, Term, Var, bind, opened, subterms


class Truth(Enum):
    TRUE = "true"
    CLOSE = "true as far as it was computed"
    FALSE = "false"
    UNDEFINED = "undefined"
    UNKNOWN = "unknown"


FAULTS = (Truth.FALSE, Truth.UNDEFINED)


@dataclass(frozen=True)
class Reading:
    """What a claim is worth in one model."""

    truth: Truth
    sides: tuple[Number, Number] | None = None
    undefined: Term | None = None


class Problem:
    """The claim's leading "for all" and "if" become variables and `premises`, so that a witness shows them."""

    def __init__(self, claim: Term, hypotheses: Sequence[Term], meanings: Meanings, junk: bool = False) -> None:
        self.meanings, self.junk = meanings, junk
        self.hypotheses = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
        self.premises: list[Term] = []
        self.claim = self._stripped(claim, And(claim, *hypotheses).free)
        self.variables = sorted(And(self.claim, *self.premises, *hypotheses).free, key=lambda v: (v.name, str(v.sort)))
        self.recipes, self._likely = _plan((*self.hypotheses, *self.premises), meanings)
        # A model that fails a cheap hypothesis is mended before a dear one is computed.
        self.conditions = [compiled_hypothesis(part) for part in sorted(self.hypotheses, key=self._price)]
        self.conditions += map(compiled, self.premises)
        self._built = {variable.key: compiled(term) for variable, term in self.recipes.terms.items()}
        self.is_dear = any(map(is_dear, (claim, *hypotheses)))
        self.keeps_counts_small = self.is_dear or any(sorts.is_function(v.sort) for v in self.variables)
        is_numeric = is_app(self.claim, *ops.RELATIONS) and sorts.is_number(self.claim.args[0].sort)
        self.relation = self.claim if is_numeric and isinstance(self.claim, App) else None
        self._inequalities = [part for part in conjuncts(self.claim) if is_app(part, *ORDERS)]

    def _price(self, hypothesis: Term) -> int:
        """Last come those that are true by the way the model is built, and slow to confirm."""
        ensured = self.recipes.ensured
        return 2 if ensured and any(is_app(part, *ensured) for part in subterms(hypothesis)) else is_dear(hypothesis)

    def _stripped(self, claim: Term, taken: frozenset[Var]) -> Term:
        if is_app(claim, ops.FORALL) and claim.args[0].sort.parts[0] is not sorts.OUTCOME:
            variable, body = _opened(claim.args[0], taken)
            return self._stripped(body, taken | {variable})
        if is_app(claim, ops.IMPLIES):
            self.premises += conjuncts(claim.args[0])
            return self._stripped(claim.args[1], taken)
        return claim

    def model(self, random: Random, style: Style, fuel: int) -> Model:
        model = Model(self.meanings, random, style, self._likely, self._built, fuel=fuel, junk=self.junk)
        model.has_coordinates |= self.recipes.coordinates > 0
        return model

    def read(self, model: Model, exactly: bool = True) -> Reading:
        """Unless `exactly`, no work is spent on telling apart sides that may be equal and would then be right."""
        sides = model.last = None
        try:
            if self.relation is None:
                truth = self._conjunction(model)
                return Reading(truth, self._sides_to_steer_by(model) if truth is Truth.TRUE else None)
            left, right = sides = _sides(model, self.relation)
            truths, gap = HOLDS_AT_SIGN[self.relation.op], left - right
            if not exactly and truths[0] and type(gap) is Irrational and gap.ball.contains(0):
                return Reading(Truth.CLOSE if gap.ball.is_finite() else Truth.UNKNOWN, sides)
            return Reading(Truth.TRUE if truths[numbers.sign(gap)] else Truth.FALSE, sides)
        except Undefined as fault:
            return self._despite(model, fault)
        except CannotTell as doubt:
            if type(doubt) is TooClose and sides:
                return Reading(Truth.CLOSE)
            return Reading(Truth.TRUE if self._has_example(model) else Truth.UNKNOWN)

    def _despite(self, model: Model, fault: Undefined) -> Reading:
        """A claim that would do as a hypothesis is no alarm, though the kernel asks more of one that it proves."""
        try:
            if compiled_hypothesis(self.claim)(model, ()):
                return Reading(Truth.TRUE)
        except CannotTell:
            if any(is_app(part, ops.OR, ops.EXISTS) for part in subterms(self.claim)):
                return Reading(Truth.UNKNOWN)
        except Undefined:
            pass
        return Reading(Truth.UNDEFINED, undefined=fault.term)

    def margin(self, reading: Reading | None, relative: bool = True) -> float | None:
        """The logarithm of the room by which the claim holds, if it is an inequality that does."""
        if is_app(self.claim, ops.EQ) or reading is None or reading.truth is not Truth.TRUE or not reading.sides:
            return None
        left, right = map(ball, reading.sides)
        room = abs(left - right) / (abs(left) + abs(right) if relative else 1)
        margin = float(room.log()) if room > 0 else math.nan
        return margin if math.isfinite(margin) else None

    @cached_property
    def _example(self) -> tuple[list[Code], dict[int, Code], dict[Hashable, Span]] | None:
        """What an example for a claim of existence must meet, how it is built, and where it is likely to lie."""
        body, taken = self.claim, frozenset(self.variables)
        while is_app(body, ops.EXISTS):
            variable, body = _opened(body.args[0], taken)
            taken |= {variable}
        if body is self.claim:
            return None
        parts = tuple(conjuncts(body))
        recipes, likely = _plan(parts, self.meanings)
        built = {v.key: compiled(term) for v, term in recipes.terms.items() if v not in self.variables}
        return [compiled(part) for part in parts], built | self._built, likely | self._likely

    def _has_example(self, model: Model) -> bool:
        """Look for one as for a model of hypotheses, leaving alone the cells that the hypotheses have read."""
        if self._example is None:
            return False
        conditions, built, likely = self._example
        trial = Model(self.meanings, model.random, model.style, likely, built, fuel=model.left(), junk=self.junk)
        trial.values, trial.spans, trial.has_coordinates = dict(model.values), dict(model.spans), model.has_coordinates
        found = satisfy(trial, conditions, 4 + 2 * len(conditions), fixed=model.values)
        model.refuel(trial.left())
        return found and all(trial.values[path] is value for path, value in model.values.items())

    def _conjunction(self, model: Model) -> Truth:
        truth = Truth.TRUE
        for part in conjuncts(self.claim):
            try:
                if not compiled(part)(model, ()):
                    return Truth.FALSE
            except TooClose:
                if not is_app(part, ops.EQ, ops.LE, ops.GE):
                    raise
                truth = Truth.CLOSE
            except Undefined:
                if truth is Truth.CLOSE:  # it need have a value only if the parts before it are true
                    return Truth.UNKNOWN
                raise
        return truth

    def _sides_to_steer_by(self, model: Model) -> tuple[Number, Number] | None:
        """Those of one inequality in a conjunction. Each model keeps to its own, so that all are pushed."""
        if not self._inequalities:
            return None
        chosen = model.choice(("part to steer by",), len(self._inequalities))
        try:
            return _sides(model, self._inequalities[chosen])
        except CannotTell:
            return None

    @cached_property
    def hazards(self) -> list[Code]:
        """Conditions under which a part of the claim has no value."""
        return [compiled(c) for c in dict.fromkeys(c for p in _operations(self.claim) for c in _hazards(p)) if c.free]

    @cached_property
    def edges(self) -> list[Code]:
        """Equations at which a hypothesis or the claim is about to change."""
        parts = _operations(And(self.claim, *self.premises, *self.hypotheses))
        kinks = (*ORDERS, ops.NE, definitions.MIN, definitions.MAX)
        pairs = [p.args for p in parts if p.op in kinks and sorts.is_number(p.args[0].sort) and p.free]
        if is_app(self.claim, ops.LT, ops.GT):  # a sum of two terms is often least where they balance
            pairs += [p.args for p in _operations(self.claim) if p.op is ops.ADD and p.free]
        return [compiled(Eq(*pair)) for pair in pairs]

    @cached_property
    def worst_cases(self) -> list[list[Code]]:
        """For each inequality with chances: that the events of its smaller side are sure, and of the larger null."""
        cases = []
        for bound in self._inequalities:
            small, large = map(_chances, smaller_first(bound))
            sure = [ops.ALMOST_EVERYWHERE(*chance.args) for chance in small]
            cases.append([compiled(aim) for aim in (*sure, *map(_never, large))])
        return [aims for aims in cases if aims]

    @cached_property
    def ends_of_sums(self) -> list[Var]:
        ends = [part.args[1].free for part in _operations(self.claim) if part.op in (ops.SUM, ops.PRODUCT)]
        return [] if self.is_dear else [v for v in self.variables if v.sort is sorts.INT and any(v in e for e in ends)]


def _sides(model: Model, relation: App) -> tuple[Number, Number]:
    left, right = (curves.number(compiled(side)(model, ())) for side in relation.args)
    return left, right


def _opened(binder: Term, taken: frozenset[Var]) -> tuple[Var, Term]:
    """With a name that no other variable has, whatever its sort."""
    assert isinstance(binder, Lam)
    return opened(binder, frozenset(Var(variable.name, binder.domain) for variable in taken))


@memo
def _plan(hypotheses: tuple[Term, ...], meanings: Meanings) -> tuple[Recipes, dict[Hashable, Span]]:
    known = facts(hypotheses)
    return Recipes(known, meanings.recipes.values()), likely_spans(known)


@memo
def is_dear(term: Term) -> bool:
    """Whether a term has a measure in it, or a variable of a sort that a theory brings."""
    plain = (sorts.REAL, sorts.INT, sorts.PROP, sorts.OUTCOME)
    has_measure = any(sorts.is_measure(part.sort) for part in subterms(term))
    return has_measure or any(sorts.final(variable.sort) not in plain for variable in term.free)


def _chances(term: Term) -> list[App]:
    return [part for part in _operations(term) if part.op is definitions.PROBABILITY]


def _never(chance: App) -> Term:
    law, event = chance.args
    point, happens = opened(event, chance.free)
    return ops.ALMOST_EVERYWHERE(law, bind(point, Not(happens)))


def _operations(term: Term) -> list[App]:
    return [part for part in closed_parts(term) if isinstance(part, App)]


def _zeros(term: Term) -> list[Term]:
    """Equations with simple roots, one of which holds where the term is 0."""
    if is_app(term, ops.MUL):
        return [*_zeros(term.args[0]), *_zeros(term.args[1])]
    if is_app(term, ops.DIV, ops.POW, ops.SQRT, ops.NEG, definitions.ABS):
        return _zeros(term.args[0])
    return [Eq(term.args[0], 1) if is_app(term, ops.LOG) else Eq(*term.args) if is_app(term, ops.SUB) else Eq(term, 0)]


def _hazards(term: App) -> Iterator[Term]:
    match term.op, term.args:
        case ops.DIV, (_, x):
            yield from _zeros(x)
        case ops.POW, (_, Num(exponent)) if exponent >= 0 and exponent.denominator == 1:
            pass
        case ((ops.LOG | ops.GAMMA | ops.POW), (x, *_)):
            yield from (*_zeros(x), x < 0)
        case ((ops.SQRT | definitions.FACTORIAL), (x,)):
            yield x < 0
        case definitions.BINARY_KL, (p, q):
            yield from (p < 0, p > 1, q <= 0, q >= 1)
