"""Test one claim with Hypothesis, which draws each cell of each model.

So it can steer a model towards the claim's boundary, shrink one that fails, and replay that from its example database.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from random import Random

from flint import ctx, fmpq
from hypothesis import HealthCheck, Phase, Verbosity, given, reject, seed, settings, target
from hypothesis import strategies as st
from hypothesis.database import ExampleDatabase
from hypothesis.errors import Flaky, Unsatisfiable

from symbolic.budget import Budget
from symbolic.models import numbers
from symbolic.models.cells import Span, Style
from symbolic.models.irrationals import Number
from symbolic.models.model import Model
from symbolic.models.pool import BITS
from symbolic.models.problems import FAULTS, Problem, Truth
from symbolic.models.search import Findings, Search, confirmed
from symbolic.models.solving import satisfy

_FUEL_A_MODEL, _FUEL_A_CASE, _FUEL_TO_SHRINK = 50_000, 2_000, 300_000
_FUEL_OF_A_DRAW = 30

# A number is a position along its span, rounded to a grain. Both shrink towards the plainest number, and steering
# moves the position.
_POSITIONS = 4096
_position = st.integers(0, _POSITIONS - 1)
_grain = st.sampled_from((1, 2, 4, 10, 100, 10**6, 10**12))
_spread = st.sampled_from((1, 1, 1, 2, 4))  # how far a size strays from 1, as a power
_largest_count = st.sampled_from((0, 1, 1, 2, 3))
_one_in_four = st.sampled_from((False, False, False, True))
_mending_seed = st.integers(0, 255)


@dataclass(frozen=True, kw_only=True)
class _Drawn(Style):
    """The style in which Hypothesis chooses the value of each cell."""

    data: st.DataObject

    def drawn(self, span: Span, random: Random) -> Number:
        low, high = span.low, span.high
        if span.is_choice:
            return self.data.draw(st.integers(low, high))
        if low is not None and high is not None:
            return self._between(span)
        size = self._size(span)
        if low is None and high is None:
            return -size if self.data.draw(st.booleans()) else size
        return low + size if high is None else high - size

    def _between(self, span: Span) -> Number:
        if span.whole:
            return self.data.draw(st.integers(span.low, max(span.low, span.high)))
        exact = Fraction(2 * self.data.draw(_position) + 1, 2 * _POSITIONS)
        share = exact.limit_denominator(self.data.draw(_grain))
        if (share == 0 and span.open_low) or (share == 1 and span.open_high):
            share = exact
        return span.low + (span.high - span.low) * _number(share)

    def _size(self, span: Span) -> Number:
        """How far a number lies from the one end of its span, or from 0."""
        if span.whole and self.largest_count is not None:
            is_bounded = span.low is not None or span.high is not None
            return self.data.draw(st.integers(0, self.largest_count if is_bounded else self.largest_count + 1))
        position = 2 * self.data.draw(_position) + 1
        exact = Fraction(position, 2 * _POSITIONS - position) ** self.data.draw(_spread)
        if span.whole:
            return int(3 * exact)
        size = exact.limit_denominator(self.data.draw(_grain))
        return _number(exact if size == 0 and (span.open_low or span.open_high) else size)


def _number(fraction: Fraction) -> Number:
    exact = fmpq(fraction.numerator, fraction.denominator)
    return exact if (whole := numbers.as_whole(exact)) is None else whole


class _FailuresOfOneClaim(ExampleDatabase):
    """Hypothesis files examples under the test function, which is the same for every claim."""

    def __init__(self, database: ExampleDatabase, problem: Problem) -> None:
        super().__init__()
        stated = repr((problem.claim, problem.premises, problem.hypotheses))
        self._database, self._prefix = database, sha256(stated.encode()).digest()

    def save(self, key: bytes, value: bytes) -> None:
        if not key.endswith(b".pareto"):  # near misses, which would make a run depend on the runs before it
            self._database.save(self._prefix + key, value)

    def fetch(self, key: bytes) -> Iterable[bytes]:
        return self._database.fetch(self._prefix + key)

    def delete(self, key: bytes, value: bytes) -> None:
        self._database.delete(self._prefix + key, value)


class _Broken(Exception):
    """The claim is false, or has no value, in the model that was drawn."""


class _OutOfFuel(BaseException):
    """Not an `Exception`, which Hypothesis would take for a failure of the claim."""


class _Examination:
    def __init__(self, problem: Problem, cases: int) -> None:
        self.problem, self.fuel = problem, cases * _FUEL_A_CASE + _FUEL_A_MODEL
        self.misses_left = 2 * cases + 2  # models that could not be made to meet the hypotheses
        self.truths: Counter[Truth] = Counter()
        self.failure: tuple[Model, Truth] | None = None  # the latest, which in the end is the one that was shrunk

    def check(self, data: st.DataObject) -> None:
        if self.fuel <= 0 or (self.misses_left <= 0 and self.failure is None):
            raise _OutOfFuel
        problem = self.problem
        largest_count = data.draw(_largest_count) if problem.keeps_counts_small else None
        style = Style(largest_count=largest_count, odd_laws=problem.is_dear and data.draw(_one_in_four))
        random = Random(data.draw(_mending_seed) if problem.conditions else 0)
        model = problem.model(random, _Drawn(**vars(style), data=data), _FUEL_A_MODEL)
        is_case = satisfy(model, problem.conditions, 12 + 4 * len(problem.conditions))
        self._pay_for(model)
        if not is_case:
            self.misses_left -= 1
            reject()
        reading = problem.read(model, exactly=False)
        self._pay_for(model)
        self.truths[reading.truth] += 1
        model.style = style  # what is drawn from here on only describes the model
        if reading.truth in FAULTS and confirmed(problem, model) is not None:
            if self.failure is None:
                self.fuel = _FUEL_TO_SHRINK
            self.failure = model, reading.truth
            raise _Broken
        for relative in (True, False):
            if (margin := problem.margin(reading, relative)) is not None:
                target(-margin, label="relative" if relative else "absolute")

    def _pay_for(self, model: Model) -> None:
        self.fuel -= _FUEL_A_MODEL - model.left() + _FUEL_OF_A_DRAW * len(model.values)
        model.refuel(_FUEL_A_MODEL)


def examine(problem: Problem, *, cases: int, random_seed: int) -> Findings:
    """Test a claim in so many models of its hypotheses, or in fewer if they are slow to compute or hard to find."""
    examination, database = _Examination(problem, cases), settings().database

    # The settings stand above the seed, which would otherwise turn the database off.
    @settings(
        max_examples=cases,
        database=None if database is None else _FailuresOfOneClaim(database, problem),
        derandomize=False,
        deadline=None,
        phases=[Phase.reuse, Phase.generate, Phase.target, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @seed(random_seed)
    @given(st.data())
    def claim_holds(data: st.DataObject) -> None:
        examination.check(data)

    # A replay is flaky if it ran out of fuel sooner than the first time. The failure was confirmed all the same.
    with ctx.workprec(BITS), suppress(_Broken, _OutOfFuel, Unsatisfiable, Flaky):
        claim_holds()
    if examination.failure is None:
        truths = examination.truths
        return Findings(None, truths.total(), truths[Truth.TRUE] + truths[Truth.CLOSE])
    model, truth = examination.failure
    with ctx.workprec(BITS):  # the cells that were solved for, and not drawn, can still be made plainer
        return Findings(Search(problem, model.random, Budget()).explained(model, truth))
