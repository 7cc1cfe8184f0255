"""What is known at one point of a proof search, and what has been worked out there."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, TypeVar

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.tactics.derived import pieces, use
from symbolic.tactics.effort import Budget
from symbolic.tactics.rules import Rule, patterns
from symbolic.tactics.shapes import is_arithmetic, is_family_member, is_quantifier_free, opened
from symbolic.terms import ops
from symbolic.terms.logic import And, Implies, between, closure, is_app
from symbolic.terms.remarks import Remark
from symbolic.terms.sorts import HISTORY, OUTCOME, VECTOR, is_measure
from symbolic.terms.tree import App, Num, Term, Var

MAX_NESTING, MAX_DEPTH = 5, 60
PATIENCE = 150
"""How much work a search does before it starts to test its guesses numerically."""
Answer = TypeVar("Answer")
Interim = TypeVar("Interim")


class Exhausted(Exception):
    """The search has done as much work as one attempt may."""


class Effort(IntEnum):
    EVIDENT = 0  # arithmetic from the facts as they stand
    SIDE = 1  # a side condition: normal forms, signs, integrability
    ROUTINE = 2  # a step: lemmas, pointwise reasoning, cases
    THOROUGH = 3  # induction, and all that the real prover has


@dataclass
class Memory:
    """What the steps of one proof or document share. A theorem serves wherever its hypotheses are in force."""

    theorems: dict[object, list[Theorem]] = field(default_factory=dict)
    misses: int = 0  # failures so far that more facts might mend; what is worked out during one is not shared
    depth: int = 0  # how many facts are being normalised


@dataclass
class Search:
    """One search. The tactics call each other through it, so none imports the prover."""

    prove: Callable[[Context, Term, Effort], Theorem | None]
    normal: Callable[[Context, Term, bool], Theorem]
    memory: Memory
    budget: Budget
    is_false: Callable[[Term, Sequence[Term]], bool]  # whether a subgoal fails somewhere under some suppositions
    notes: dict[Remark, None] = field(default_factory=dict)
    failures: set[object] = field(default_factory=set)
    under_way: set[tuple[Term, Effort]] = field(default_factory=set)
    work: int = 0  # in subgoals, with each call of the real prover counted at its cost
    work_limit: int = 0
    time_limit: float = math.inf  # on the processor's clock, for when subgoals are far dearer than usual
    generosity: float = 1  # how many times the usual work this attempt may do
    attempts: int = 0  # how many more speculative subgoals it may try

    def spend(self, work: int) -> None:
        self.budget.left()
        self.work += work
        if self.work > self.work_limit or time.process_time() > self.time_limit:
            raise Exhausted

    def may_attempt(self, cost: int = 1) -> bool:
        self.attempts -= cost
        return self.attempts >= 0


@dataclass(eq=False)
class Fact:
    """A theorem with no quantifier over it, and the context that it was learnt in."""

    theorem: Theorem
    home: Context


class Context:
    def __init__(self, search: Search, parent: Context | None = None, theorems: Iterable[Theorem] = ()) -> None:
        self.search, self.parent = search, parent
        self.known: dict[Term, Theorem] = dict(parent.known) if parent else {}
        self.facts: list[Fact] = list(parent.facts) if parent else []
        self.rules: list[Rule] = list(parent.rules) if parent else []
        self.lemmas: tuple[Rule, ...] = parent.lemmas if parent else ()
        self.assumed: frozenset[Term] = parent.assumed if parent else frozenset()
        self.free: frozenset[Var] = parent.free if parent else frozenset()
        self.definitions: frozenset[Term] = parent.definitions if parent else frozenset()
        self.nesting: int = parent.nesting if parent else 0
        self.suppositions: tuple[Term, ...] = parent.suppositions if parent else ()
        self.root: Context = parent.root if parent else self
        self._answers: dict[object, Any] = {}
        for theorem in theorems:
            self.learn(theorem)

    def learn(self, theorem: Theorem) -> None:
        """Add a fact. Only whoever made the context may, since earlier answers are forgotten."""
        self.admit(theorem)
        for piece in consequences(theorem):
            self._learn(piece)
        self._answers.clear()

    def admit(self, theorem: Theorem) -> None:
        """Let results here rest on the theorem's hypotheses."""
        new = theorem.hypotheses - self.assumed
        self.assumed |= new
        self.free = self.free.union(theorem.conclusion.free, *(hypothesis.free for hypothesis in new))

    def _learn(self, theorem: Theorem) -> None:
        statement = theorem.conclusion
        if statement in self.known:
            return
        self.known[statement] = theorem
        if is_rule(statement):
            self.rules += [Rule(theorem, pattern) for pattern in patterns(statement)]
        else:
            self.facts.append(Fact(theorem, self))
        if any(is_definition(pattern.conclusion) for pattern in patterns(statement)):
            self.definitions |= {statement}

    def knowing(self, *theorems: Theorem) -> Context:
        return Context(self.search, self, theorems) if theorems else self

    def supposing(self, proposition: Term) -> Context:
        def child() -> Context:
            inner = self.knowing(kernel.assume(proposition))
            inner.suppositions += (proposition,)
            return inner

        return self.once(("supposing", proposition), child, self)

    def is_hopeless(self, goal: Term) -> bool:
        """Whether a guessed subgoal is false. Finding that out costs far less than failing to prove it."""
        if self.search.work < PATIENCE * self.search.generosity:
            return False
        points = [
            v for v in And(goal, *self.suppositions).free - self.root.free if v.sort in (OUTCOME, HISTORY, VECTOR)
        ]
        local = [supposition for supposition in self.suppositions if not supposition.free.isdisjoint(points)]
        others = [supposition for supposition in self.suppositions if supposition not in local]
        return self.search.is_false(closure(sorted(points, key=str), Implies(*local, goal)), others)

    @property
    def deeper(self) -> Context:
        """The same context, one level further into a search that must not go on for ever."""
        inner = self.once("deeper", lambda: Context(self.search, self), self)
        inner.nesting = self.nesting + 1
        return inner

    @property
    def shallow(self) -> Context:
        """The same context, for a subgoal that is not to be taken apart any further."""
        inner = self.once("shallow", lambda: Context(self.search, self), self)
        inner.nesting = MAX_NESTING
        return inner

    def in_range(self, binder: App, *around: Term) -> tuple[Var, Term, Context]:
        """A fresh index for a sum or product, its body there, and the context in which the index is in range."""
        index, body = opened(binder.args[2], self.free, binder.free, *(term.free for term in around))
        return index, body, self.supposing(between(binder.args[0], index, binder.args[1]))

    def once(self, question: object, answer: Callable[[], Answer], meanwhile: Interim) -> Answer | Interim:
        """Work an answer out once. A search that comes back to the same question gets `meanwhile`."""
        if question not in self._answers:
            self._answers[question] = meanwhile
            try:
                self._answers[question] = answer()
            except BaseException:
                del self._answers[question]
                raise
        found: Answer = self._answers[question]
        return found

    def listed(self, question: object, answer: Callable[[], list[Theorem]]) -> list[Theorem]:
        return self.once(question, answer, None) or []

    def recall(self, key: object) -> Theorem | None:
        return next((t for t in self.search.memory.theorems.get(key, ()) if t.hypotheses <= self.assumed), None)

    def remember(self, key: object, theorem: Theorem) -> None:
        self.search.memory.theorems.setdefault(key, []).append(theorem)

    def shared(self, key: object, work: Callable[[], Theorem | None]) -> Theorem | None:
        """A theorem that need be found only once for all the steps of a proof."""
        found = self.recall(key)
        if found is None and (found := work()) is not None:
            self.remember(key, found)
        return found

    def note(self, reason: Remark) -> None:
        self.search.notes[reason] = None

    def prove(self, goal: Term, effort: Effort) -> Theorem | None:
        found = self.known.get(goal) or self.recall(goal)
        search, question = self.search, (goal, effort)
        if found is not None or question in search.under_way or len(search.under_way) > MAX_DEPTH:
            return found
        search.spend(1)
        search.under_way.add(question)
        try:
            found = self.once(question, lambda: search.prove(self, goal, effort), None)
        except NotApplicable:  # another tactic may do better
            found = None
        finally:
            search.under_way.remove(question)
        if found is not None:
            self.remember(goal, found)
        return found

    def evident(self, goal: Term) -> Theorem | None:
        return self.prove(goal, Effort.EVIDENT)

    def holds(self, goal: Term) -> Theorem | None:
        return self.prove(goal, Effort.SIDE)

    def simplified(self, term: Term) -> Theorem:
        """term = the term with its sums and integrals in normal form, and its arithmetic as it stands."""
        return self.search.normal(self, term, False)

    def canonical(self, term: Term) -> Theorem:
        """term = its normal form, multiplied out."""
        return self.search.normal(self, term, True)

    def restated(self, theorem: Theorem) -> Theorem:
        return kernel.convert(self.simplified(theorem.conclusion), theorem)

    def stating(self, *kinds: object) -> list[Theorem]:
        """The facts whose outermost constant is one of these."""
        theorems = (fact.theorem for fact in self.facts)
        return [theorem for theorem in theorems if isinstance(c := theorem.conclusion, App) and c.op in kinds]


def is_rule(statement: Term) -> bool:
    return is_app(statement, ops.FORALL) or (is_app(statement, ops.IMPLIES) and not is_quantifier_free(statement))


def is_definition(statement: Term) -> bool:
    """Whether normal forms use a fact: it gives a law its formula, or an integer its value."""
    if not is_app(statement, ops.EQ):
        return False
    name, value = statement.args
    if is_measure(name.sort):
        return is_family_member(value) and not is_family_member(name)
    return isinstance(name, Var) and isinstance(value, Num) and name.sort is value.sort


def consequences(theorem: Theorem) -> Iterator[Theorem]:
    """A theorem's conjuncts, with what the defined properties among them stand for."""
    for piece in pieces(theorem):
        yield piece
        statement = piece.conclusion
        if is_app(statement, ops.HAS_DENSITY):
            yield kernel.modus_ponens(use("density_nonnegative", *statement.args), piece)
        elif isinstance(statement, App) and statement.op.definition and not is_arithmetic(statement):
            yield from consequences(kernel.convert(kernel.unfold(statement), piece))
