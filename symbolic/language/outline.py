"""A proof as its author writes it. Writing records claims; `checking` judges them."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from symbolic.judge.claims import Stated
from symbolic.judge.steps import Derivation, Hypothesis, Place
from symbolic.prover.hints import ByAxiom, Cases, Induction, Witnesses
from symbolic.terms import build, ops
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.errors import InputError
from symbolic.terms.logic import And, Exists, ForAll, Index, between, ends
from symbolic.terms.names import notation
from symbolic.terms.sorts import INT, PROP, REAL, function
from symbolic.terms.tree import Op, Term, TermLike, Var, as_term


class Citable(ABC):
    """A theorem, as a step that cites it sees it."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def lemma(self) -> Stated:
        """The statement, unchecked."""

    def __call__(self, **values: TermLike | build.Measure) -> Citation:
        """The theorem at chosen values of some of its variables, as a hint. Write `p_` for `p'`."""
        return Citation(self, named_values(values))


type Reason = Line | Citable | Citation | Witnesses | Induction | Cases | ByAxiom | Derivation
type Reasons = Reason | Sequence[Reason]


@dataclass(frozen=True, eq=False)
class Line:
    """One claim of a proof, not yet judged."""

    statement: Term
    given: tuple[Hypothesis, ...]
    place: Place
    reasons: tuple[Reason, ...] = ()
    why: str = ""  # the author's reason, in words
    assumed: bool = False
    continues: bool = False
    obtains: tuple[tuple[Var, ...], Hypothesis] | None = None  # the witnesses that it names, and what they satisfy

    def __call__(self, **values: TermLike | build.Measure) -> Citation:
        """The step at other values of some of its variables, as a hint."""
        return Citation(self, named_values(values))


@dataclass(frozen=True)
class Citation:
    source: Citable | Line
    values: dict[str, Term]


def _in_range(index: Var) -> Term:
    _, low, high = ends(index)
    return between(low, index, high)


def named_values(values: Mapping[str, TermLike | build.Measure]) -> dict[str, Term]:
    """Keyword arguments as values of variables. Python has no primes, so `p_` stands for `p'`."""
    return {
        name.rstrip("_").ljust(len(name), "'"): value.term if isinstance(value, build.Measure) else as_term(value)
        for name, value in values.items()
    }


@dataclass
class Proof:
    """What a theorem's function is handed, to write its hypotheses and steps into."""

    name: str
    hypotheses: list[Hypothesis] = field(default_factory=list)
    definitions: list[Term] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    _in_force: list[Hypothesis] = field(default_factory=list)
    _indices: dict[str, Var] = field(default_factory=dict)

    reals = staticmethod(build.reals)
    integers = staticmethod(build.integers)

    @staticmethod
    def sequences(names: str) -> tuple[Var, ...]:
        """Real functions of an integer: `f(i)`."""
        return tuple(Var(name, function(INT, REAL)) for name in names.split())

    @staticmethod
    def functions(names: str) -> tuple[Var, ...]:
        """Measurable real functions of a real."""
        return tuple(Var(name, function(REAL, REAL)) for name in names.split())

    def index(self, name: str, low: TermLike, high: TermLike) -> Var:
        """An integer in low..high. A hypothesis or a step in which it is free is about all its values."""
        self._indices[name] = Index(name, low, high)
        return self._indices[name]

    def given(self, *hypotheses: Term) -> None:
        """Hypotheses of the theorem."""
        for term in hypotheses:
            self.hypotheses.append(hypothesis := Hypothesis(self._closed(term), "given"))
            self._in_force.append(hypothesis)

    @contextmanager
    def suppose(self, *hypotheses: Term) -> Iterator[None]:
        """Hypotheses of the steps inside. Later steps can use those wherever the hypotheses hold."""
        outside = len(self._in_force)
        self._in_force += [Hypothesis(self._checked(term), "supposed") for term in hypotheses]
        yield
        self._in_force[outside:] = [h for h in self._in_force[outside:] if h.origin == "given"]

    def let(self, name: str, value: TermLike, *indices: Var) -> Term:
        """A name for a term. `indices` are shown as its subscripts."""
        self.definitions.append(abbreviation(notation(name, len(indices)), *indices, value=value))
        return self.definitions[-1]

    def let_sequence(self, name: str, value: Callable[[Term], TermLike]) -> Callable[[TermLike], Term]:
        """A name for a sequence, whose index is shown as a subscript."""
        self.let(name, value(index := Var("i", INT)), index)
        return lambda at: abbreviation(notation(name, 1), at, value=value(as_term(at)))

    def have(self, claim: Term, label: str = "", *, by: Reasons = (), why: str = "") -> Line:
        """A step."""
        return self._record(claim, label, by, why)

    def assume(self, claim: Term, label: str = "", *, why: str = "") -> Line:
        """A step taken on trust. Every step that uses it says so."""
        return self._record(claim, label, (), why, assumed=True)

    def calc(self, start: TermLike) -> Chain:
        """A chain of relations, each of which is a step."""
        return Chain(self, as_term(start), as_term(start))

    def obtain(
        self, variables: Sequence[Var], *properties: Term, label: str = "", by: Reasons = (), why: str = ""
    ) -> Line:
        """Show that values with these properties exist, and from here on let the new `variables` be such values."""
        taken = [h.term for h in self._in_force] + [line.statement for line in self.lines]
        if any(variable in term.free for variable in variables for term in taken):
            raise InputError("`obtain` needs variables that the proof has not used yet", *self._caller())
        chosen = Hypothesis(And(*map(self._closed, properties)), "chosen")
        line = self._record(Exists(list(variables), chosen.term), label, by, why, obtains=(tuple(variables), chosen))
        self._in_force.append(chosen)
        return line

    def choose(self, name: str, value: TermLike, *, why: str = "") -> Var:
        """A variable with this value. Unlike a `let` name, steps treat it as an unknown until they need the value."""
        variable = Var(name, as_term(value).sort)
        self.obtain([variable], ops.EQ(variable, value), by=Witnesses(((as_term(value),),)), why=why)
        return variable

    def _record(
        self,
        claim: Term,
        label: str,
        by: Reasons,
        why: str,
        *,
        assumed: bool = False,
        continues: bool = False,
        obtains: tuple[tuple[Var, ...], Hypothesis] | None = None,
    ) -> Line:
        claim = build.surely(self._checked(claim))
        mentioned = And(claim, *(hypothesis.term for hypothesis in self._in_force))
        ranges = [Hypothesis(_in_range(i), "range") for i in self._free_indices(mentioned)]
        reasons = tuple(by) if isinstance(by, Sequence) else (by,)
        place = Place(self.name, label, *self._caller())
        self.lines.append(Line(claim, (*ranges, *self._in_force), place, reasons, why, assumed, continues, obtains))
        return self.lines[-1]

    def _checked(self, claim: Term) -> Term:
        if as_term(claim).sort is not PROP:
            raise InputError(f"{claim} is not a proposition", *self._caller())
        return claim

    def _free_indices(self, term: Term) -> list[Var]:
        found = [index for index in self._indices.values() if index in term.free]
        further = And(term, *map(_in_range, found))
        return found if further.free == term.free else self._free_indices(further)

    def _closed(self, hypothesis: Term) -> Term:
        hypothesis = build.surely(self._checked(hypothesis))
        return ForAll(self._free_indices(hypothesis), hypothesis)

    def _caller(self) -> tuple[str, int]:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") in (__package__, "symbolic.script"):
            frame = frame.f_back
        return frame.f_code.co_filename, frame.f_lineno


@dataclass(frozen=True)
class Chain:
    """`s.calc(a).eq(b).le(c)`: the steps a = b and b <= c. A theorem that returns it concludes a <= c."""

    proof: Proof
    start: Term
    last: Term
    relations: tuple[Op, ...] = ()

    def eq(self, term: TermLike | Derivation, label: str = "", *, by: Reasons = (), why: str = "") -> Chain:
        return self._link(ops.EQ, term, label, by, why)

    def le(self, term: TermLike, label: str = "", *, by: Reasons = (), why: str = "") -> Chain:
        return self._link(ops.LE, term, label, by, why)

    def lt(self, term: TermLike, label: str = "", *, by: Reasons = (), why: str = "") -> Chain:
        return self._link(ops.LT, term, label, by, why)

    def ge(self, term: TermLike, label: str = "", *, by: Reasons = (), why: str = "") -> Chain:
        return self._link(ops.GE, term, label, by, why)

    def gt(self, term: TermLike, label: str = "", *, by: Reasons = (), why: str = "") -> Chain:
        return self._link(ops.GT, term, label, by, why)

    def _link(self, relation: Op, term: TermLike | Derivation, label: str, by: Reasons, why: str) -> Chain:
        if isinstance(term, Derivation):
            by = (term, *(by if isinstance(by, Sequence) else (by,)))
            term = term.after
        self.proof._record(relation(self.last, term), label, by, why, continues=bool(self.relations))
        return Chain(self.proof, self.start, as_term(term), (*self.relations, relation))

    def end(self, label: str = "") -> Line:
        """The step that relates the chain's first term to its last."""
        return self.proof.have(self.ends, label)

    @property
    def ends(self) -> Term:
        """How the chain's first term is related to its last."""
        relation = combined(self.relations)
        if relation is None:
            raise InputError("the chain goes both up and down, so it relates its ends in no way", *self.proof._caller())
        return relation(self.start, self.last)


def combined(relations: Sequence[Op]) -> Op | None:
    """The relation that a chain gives between its ends, if any."""
    used = set(relations) - {ops.EQ}
    if not used:
        return ops.EQ
    for strict, weak in ((ops.LT, ops.LE), (ops.GT, ops.GE)):
        if used <= {strict, weak}:
            return strict if strict in used else weak
    return None
