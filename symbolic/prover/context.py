"""What is known at one point of a proof search, and what has been worked out there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import Any

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.derived import backwards, pieces, right
from symbolic.prover.hints import Lemma
from symbolic.prover.moves import ByHead, Effort, Table
from symbolic.prover.patterns import Rule, patterns
from symbolic.terms import ops
from symbolic.terms.inspection import at_new_variable, is_arithmetic, is_family_member, is_quantifier_free
from symbolic.terms.logic import And, Implies, between, closure, is_app
from symbolic.terms.remarks import Remark
from symbolic.terms.sorts import REAL, SPACES, Sort, is_measure
from symbolic.terms.tree import App, Num, Op, Term, Var, children

MAX_NESTING, MAX_DEPTH = 5, 60
GUESS = 12
"""The work that is counted for taking up a subgoal that may well be false."""


@dataclass(frozen=True)
class Rulebook:
    """What a theory teaches the prover. The sum of two rulebooks teaches both."""

    number_moves: Table[Goal] = field(default_factory=Table)
    """For relations between numbers. `prover/numbers.py` has the prover's own."""
    property_moves: Table[Goal] = field(default_factory=Table)
    """For other propositions, such as "f is integrable". `prover/logic.py` has the prover's own."""
    rewrites: ByHead[Callable[[Context, App], Theorem | None]] = field(default_factory=ByHead)
    """|- a term = one that is nearer to normal form, or None if there is none."""
    facts: ByHead[Callable[[Context, App], Theorem | None]] = field(default_factory=ByHead)
    """What is known of a term wherever it occurs. It must be cheap."""
    signs: ByHead[Callable[[Context, App], list[Theorem]]] = field(default_factory=ByHead)
    """What a search can find out about the sign and size of a sum or an integral in the goal."""
    consequences: ByHead[Callable[[Theorem], Theorem]] = field(default_factory=ByHead)
    """What is learnt together with a fact."""
    averages: ByHead[Callable[[tuple[Term, ...], Var], Any]] = field(default_factory=ByHead)
    """The kind of `Average` that a binder is."""
    kept_as_written: tuple[Op, ...] = ()
    """The constants that normal forms do not look into."""

    def __add__(self, other: Rulebook) -> Rulebook:
        return Rulebook(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))


@dataclass
class Memory:
    """What the steps of one proof or document share. A theorem serves wherever its hypotheses are in force."""

    theorems: dict[object, list[Theorem]] = field(default_factory=dict)
    borrowed: dict[Term, tuple[Lemma, Sort]] = field(default_factory=dict)  # lemmas that a proof may have assumed
    tagged: set[Term] = field(default_factory=set)  # those of them that are in force everywhere
    misses: int = 0  # failures so far that more facts might mend; what is worked out during one is not shared
    depth: int = 0  # how many facts are being normalised


@dataclass
class Search:
    """One search. The tactics call each other through it, so none imports the prover."""

    prove: Callable[[Goal], Theorem | None]
    normal: Callable[[Context, Term, bool], Theorem]
    rules: Rulebook
    memory: Memory
    budget: Budget  # that of the attempt under way
    is_false: Callable[[Term, Sequence[Term]], bool]  # whether a subgoal fails somewhere under some suppositions
    patience: float = 0  # how much work an attempt does before it starts to test its guesses numerically
    notes: dict[Remark, None] = field(default_factory=dict)
    tried: dict[str, None] = field(default_factory=dict)  # the moves that failed on the claim itself
    failures: set[object] = field(default_factory=set)
    under_way: set[tuple[Term, Effort]] = field(default_factory=set)

    @contextmanager
    def within(self, work: float) -> Iterator[None]:
        """Search on a share of the budget. If that runs out, the `with` block ends and the caller goes on."""
        whole = self.budget
        try:
            with whole.share(work) as self.budget:
                yield
        finally:
            self.budget = whole


class Goal:
    """A statement to prove, as a move is given it."""

    def __init__(self, context: Context, statement: Term, effort: Effort) -> None:
        self.context, self.statement, self.effort = context, statement, effort
        self._remembered: dict[object, Any] = {}

    @property
    def args(self) -> tuple[Term, ...]:
        """The arguments of the statement's outermost constant."""
        return children(self.statement)

    def remembered[Answer](self, compute: Callable[[Goal], Answer]) -> Answer:
        """What an earlier move has worked out about this goal, or else this one."""
        if compute not in self._remembered:
            self._remembered[compute] = compute(self)
        found: Answer = self._remembered[compute]
        return found

    def through(self, equivalence: Theorem, context: Context | None = None) -> Theorem | None:
        """The statement, from a proof of the right side of |- statement = another."""
        found = (context or self.context).prove(right(equivalence), self.effort)
        return found and backwards(equivalence, found)

    def settled_by(self, table: Table[Goal]) -> Theorem | None:
        """The first proof that a move of the table finds."""
        for move in table.for_goal(self.statement, self.effort):
            try:
                if move.when is not None and not move.when(self):
                    continue
                found = move.attempt(self)
            except NotApplicable:
                found = None
            if found is not None or move.final:
                return found
            if self.effort > Effort.SIDE and not self.context.nesting:
                self.context.search.tried[move.name] = None
        return None


@dataclass(eq=False)
class Fact:
    """A theorem with no quantifier over it, and the context that it was learnt in."""

    theorem: Theorem
    home: Context


class Context:
    def __init__(self, search: Search, parent: Context | None = None, theorems: Iterable[Theorem] = ()) -> None:
        self.search, self.rulebook = search, search.rules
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
        for piece in self.consequences(theorem):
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

    def is_false(self, goal: Term) -> bool:
        """Whether a subgoal fails in some model. Finding that out costs far less than failing to prove it."""
        new = And(goal, *self.suppositions).free - self.root.free
        points = [variable for variable in new if variable.sort in SPACES and variable.sort is not REAL]
        local = [supposition for supposition in self.suppositions if not supposition.free.isdisjoint(points)]
        others = [supposition for supposition in self.suppositions if supposition not in local]
        return self.search.is_false(closure(sorted(points, key=str), Implies(*local, goal)), tuple(others))

    def spend(self, work: float) -> None:
        self.search.budget.spend(work)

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
        index, body = at_new_variable(binder.args[2], self.free, binder.free, *(term.free for term in around))
        return index, body, self.supposing(between(binder.args[0], index, binder.args[1]))

    def once[Answer, Interim](
        self, question: object, answer: Callable[[], Answer], meanwhile: Interim
    ) -> Answer | Interim:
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
        memory = self.search.memory
        for theorem in memory.theorems.get(key, ()):
            if (theorem.hypotheses - memory.tagged if memory.tagged else theorem.hypotheses) <= self.assumed:
                return theorem
        return None

    def remember(self, key: object, theorem: Theorem) -> None:
        self.search.memory.theorems.setdefault(key, []).append(theorem)

    def shared(self, key: object, work: Callable[[], Theorem | None]) -> Theorem | None:
        """A theorem that need be found only once for all the steps of a proof."""
        found = self.recall(key)
        if found is None and (found := work()) is not None:
            self.remember(key, found)
        return found

    def noting_a_miss[Answer](self, found: Answer | None) -> Answer | None:
        """What was found. If that is nothing, more facts might do better, so no normal form under way is shared."""
        if found is None:
            self.search.memory.misses += 1
        return found

    def note(self, reason: Remark) -> None:
        self.search.notes[reason] = None

    def prove(self, goal: Term, effort: Effort) -> Theorem | None:
        found = self.known.get(goal) or self.recall(goal)
        search, question = self.search, (goal, effort)
        if found is not None or question in search.under_way or len(search.under_way) > MAX_DEPTH:
            return found
        search.budget.spend(1)
        search.under_way.add(question)
        try:
            found = self.once(question, lambda: search.prove(Goal(self, goal, effort)), None)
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

    def stating(self, *kinds: Op) -> list[Theorem]:
        """The facts whose outermost constant is one of these."""
        theorems = (fact.theorem for fact in self.facts)
        return [theorem for theorem in theorems if is_app(theorem.conclusion, *kinds)]

    def consequences(self, theorem: Theorem) -> Iterator[Theorem]:
        """A theorem's conjuncts, with what the theories derive from them and what defined properties stand for."""
        for piece in pieces(theorem):
            yield piece
            statement = piece.conclusion
            if isinstance(statement, App) and not is_arithmetic(statement):
                yield from (derive(piece) for derive in self.rulebook.consequences[statement.op])
                if statement.op.definition is not None:
                    yield from self.consequences(kernel.convert(kernel.unfold(statement), piece))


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
