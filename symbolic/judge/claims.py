"""A claim, with all that it is judged by."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from symbolic.judge.steps import Hypothesis, Place, Step, Verdict
from symbolic.prover import context
from symbolic.prover.claims import Earlier
from symbolic.prover.hints import Hint, Lemma
from symbolic.prover.library import Library
from symbolic.terms.tree import Term
from symbolic.theory import Theory

ADVICE, IN_PASSING, USUAL, ASKED, EXPECTED = 600, 4_000, 10_000, 20_000, 80_000
"""The work that goes into a claim: one that only advises, one of a document's many that can never be an alarm, any
other step of a document, one that a user has asked about, and a step of a script."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Stated(Lemma):
    """A theorem's statement, with the way to its concluding step."""

    checked: Callable[[], Step]


@dataclass(frozen=True)
class StepAt:
    """An earlier step as a hint, at values for some of its variables."""

    step: Step
    values: Mapping[str, Term]


@dataclass
class Memory:
    """What the steps of one proof or document share, so that none repeats another's work."""

    search: context.Memory = field(default_factory=context.Memory)
    earlier: dict[Step, Earlier] = field(default_factory=dict)
    trusted: dict[Term, tuple[Step, ...]] = field(default_factory=dict)  # what is assumed, and on whose word
    consistent: set[tuple[Term, ...]] = field(default_factory=set)


@dataclass(frozen=True)
class Claim:
    statement: Term
    theory: Theory
    given: Sequence[Hypothesis] = ()
    place: Place = Place()  # noqa: RUF009
    earlier: Sequence[Step] = ()  # those that hold serve it, for all values that satisfy their hypotheses
    hints: Sequence[Step | StepAt | Hint] = ()
    library: Library | None = None  # tried unasked, and read only if a short search fails
    memory: Memory = field(default_factory=Memory)
    work: float = USUAL
    expected: bool = False  # it is probably true, so try to prove it before looking for a counterexample
    may_alarm: bool = True  # a counterexample would be reported as a fault, so it is worth finding and simplifying
    is_worth_proving: bool = False  # it gets the whole search, even if it can be no alarm
    is_routine: bool = False  # it gets one routine search, with all of its work
    tested: int = 0  # in how many models of its hypotheses it is already known to hold
    repair: bool = True  # if it is false, look for a small change that makes it true
    on_the_clock: bool = False  # its time limit is in real time, not in time spent on it

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return tuple(hypothesis.term for hypothesis in self.given)

    def open_step(self) -> Step:
        return Step(self.place, Verdict.OPEN, self.statement, tuple(self.given))
