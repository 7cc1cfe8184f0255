"""Goals under hypotheses, and the search through the moves that reduce one goal to others."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.derived import Discharger, Proof, for_all, left, linear
from symbolic.prover.real.known import Known, nearest
from symbolic.prover.real.normal import Normaliser
from symbolic.prover.real.samples import Point, Samples
from symbolic.terms.inspection import negated, order
from symbolic.terms.logic import Not, conjuncts
from symbolic.terms.remarks import Remark
from symbolic.terms.sorts import REAL, Sort
from symbolic.terms.tree import Term, Var, fresh

type Attempts = Iterator[Proof | None]


@dataclass(frozen=True)
class Move:
    """Yields the outcome of each way in which it applies. After a `final` move that applied, no other is tried."""

    attempts: Callable[[Problem], Attempts]
    final: bool = False
    once: bool = False  # it leaves no subgoal, so a deeper search need not repeat it
    depth: float = 0  # how much of the search's depth must be left for it to be tried


class Context:
    """Hypotheses, each assumed as it stands, and what has been worked out from them."""

    def __init__(self, hypotheses: tuple[Term, ...], budget: Budget, visited: list[Point]) -> None:
        self.hypotheses = hypotheses
        self.known = Known(map(kernel.assume, hypotheses), budget)
        self.normal = Normaliser(self.known)
        self.samples = Samples(hypotheses, visited)


class Search:
    """Depth first, with a memory."""

    def __init__(self, moves: Sequence[Move], budget: Budget) -> None:
        self.moves, self.budget = moves, budget
        self.dead_ends: set[object] = set()  # questions that Z3 need not be asked twice
        self.origins: dict[Term, Term] = {}  # for a goal in normal form, the difference before it lost its denominator
        self._visited: list[Point] = []
        self._contexts: dict[frozenset[Term], Context] = {}
        self._problems: dict[tuple[Term, Context], Problem] = {}

    def context(self, hypotheses: Iterable[Term]) -> Context:
        listed = tuple(dict.fromkeys(part for hypothesis in hypotheses for part in conjuncts(hypothesis)))
        key = frozenset(listed)
        if key not in self._contexts:
            self._contexts[key] = Context(listed, self.budget, self._visited)
        return self._contexts[key]

    def solve(self, goal: Term, context: Context, depth: float) -> Proof | None:
        self.budget.seconds()
        if (goal, context) not in self._problems:
            self.budget.spend(3)
            self._problems[goal, context] = Problem(goal, context, self)
        return self._problems[goal, context].settle(depth)


class Problem:
    """A goal. Its proof rests on the hypotheses of its context alone."""

    def __init__(self, goal: Term, context: Context, search: Search) -> None:
        self.goal, self.context, self.search = goal, context, search
        self.known, self.normal, self.samples = context.known, context.normal, context.samples
        self.hypotheses = context.hypotheses
        self.depth = -1.0  # how many costly moves may still follow one another
        self.is_false = False  # as far as floating point can tell
        self._proof: Proof | None = None
        self._remembered: dict[object, Any] = {}

    def settle(self, depth: float) -> Proof | None:
        if self._proof is None and depth > self.depth:
            self.depth = depth
            self._proof = self._moved()
        return self._proof

    def _moved(self) -> Proof | None:
        for move in self.search.moves:
            if self.depth < move.depth or (move.once and move in self._remembered):
                continue
            self._remembered[move], applied = None, False
            try:
                for proof in move.attempts(self):
                    if proof is not None:
                        return proof
                    applied = True
            except NotApplicable, OverflowError:
                pass  # another move may apply, or need no number beyond a float
            if applied and move.final:
                break
            self.search.budget.seconds()
        return None

    def remembered[Answer](self, compute: Callable[[Problem], Answer]) -> Answer:
        """What a move worked out when the search was last here."""
        if compute not in self._remembered:
            self._remembered[compute] = compute(self)
        result: Answer = self._remembered[compute]
        return result

    @cached_property
    def relevant(self) -> list[Term]:
        return nearest(self.goal, self.hypotheses, len(self.hypotheses))

    def fresh(self, name: str, sort: Sort = REAL) -> Var:
        taken = {variable.name for term in (self.goal, *self.hypotheses) for variable in term.free}
        return fresh(name, sort, frozenset(Var(other, sort) for other in taken))

    def solve(self, goal: Term, *extra: Term, cost: float = 0) -> Proof | None:
        """Another goal, perhaps under more hypotheses."""
        return self.solve_under([*self.hypotheses, *extra], goal, cost)

    def solve_under(self, hypotheses: Iterable[Term], goal: Term, cost: float = 0) -> Proof | None:
        return self.search.solve(goal, self.search.context(hypotheses), self.depth - cost)

    def solve_from(self, facts: Iterable[Theorem], goal: Term, cost: float = 0) -> Proof | None:
        """Another goal, with consequences of the hypotheses in their place."""
        given = Known(facts)
        proof = self.solve_under(given.facts, goal, cost)
        return proof and Proof(given.justified(proof.theorem), proof.explanation)

    def solve_with(self, facts: Iterable[Theorem], goal: Term, cost: float = 0) -> Proof | None:
        """Another goal, with some consequences of the hypotheses at hand."""
        return self.solve_from([*facts, *self.known.facts.values()], goal, cost)

    def solve_all(self, goals: Iterable[Term], cost: float = 0) -> list[Proof] | None:
        proofs = []
        for goal in goals:
            if (proof := self.solve(goal, cost=cost)) is None:
                return None
            proofs.append(proof)
        return proofs

    def by_cases(self, condition: Term, why: Remark | None = None, cost: float = 0) -> Proof | None:
        proofs = []
        for case, stated in ((condition, condition), (Not(condition), negated(condition))):
            shown = linear(stated, kernel.assume(case)) if stated != case else kernel.assume(case)
            if (proof := self.solve_with([shown], self.goal, cost)) is None:
                return None
            proofs.append(proof)
        return explained(kernel.cases(condition, proofs[0].theorem, proofs[1].theorem), why, *proofs)


def pruned(hypotheses: Iterable[Term], budget: Budget, suspect: Callable[[Term], bool] = lambda _: True) -> list[Term]:
    """The hypotheses, less those suspects that plainly follow from the others."""
    kept = list(dict.fromkeys(hypotheses))
    for hypothesis in sorted(filter(suspect, kept), key=order, reverse=True):
        others = [other for other in kept if other != hypothesis]
        if Known(map(kernel.assume, others), budget).holds(hypothesis):
            kept = others
    return kept


def explained(theorem: Theorem, *reasons: Remark | Proof | None) -> Proof:
    """A proof that gives its own remarks and those of its parts, each once."""
    groups = (reason.explanation if isinstance(reason, Proof) else [reason] for reason in reasons if reason)
    remarks = [line for group in groups for line in group]
    return Proof(theorem, tuple(dict.fromkeys(remarks)))


def instantiated(theorem: Theorem, values: Mapping[Var, Term], by: Discharger) -> Theorem:
    """The theorem with terms for some variables. `by` proves what its hypotheses about them become."""
    affected = [hypothesis for hypothesis in theorem.hypotheses if not hypothesis.free.isdisjoint(values)]
    for hypothesis in affected:
        theorem = kernel.discharge(hypothesis, theorem)
    theorem = kernel.specialise(for_all(list(values), theorem), *values.values())
    for _ in affected:
        premise = by(left(theorem))
        if premise is None:
            raise NotApplicable(f"cannot show {left(theorem)}")
        theorem = kernel.modus_ponens(theorem, premise)
    return theorem
