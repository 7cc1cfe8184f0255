"""What an author can tell the prover about a step. A hint never makes a true step fail."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import without_abbreviations
from symbolic.terms import sorts
from symbolic.terms.logic import And, Implies, closure
from symbolic.terms.memory import memo
from symbolic.terms.sorts import OUTCOME, Sort
from symbolic.terms.tree import Term, Var, subterms


@memo
def premises(hypotheses: tuple[Term, ...]) -> tuple[Term, ...]:
    """All that the hypotheses let a proof assume."""
    return tuple(dict.fromkeys(part for hypothesis in hypotheses for part in kernel.granted(hypothesis)))


def parts_of(statement: Term, *, is_assumed: bool) -> tuple[Term, ...]:
    """What a step that holds gives to later ones: its side conditions, and last itself.

    Those of a proved step were shown. An assumed step gives no more than a hypothesis would.
    """
    return kernel.granted(statement) if is_assumed else (*kernel.obligations(statement), statement)


@dataclass(frozen=True, eq=False)
class Lemma:
    """For all values of `variables`, the `hypotheses` imply `conclusion`.

    The prover merely assumes `statement`. Whoever handed it over puts the lemma's proof in afterwards, so a lemma
    is checked only if it is used.
    """

    name: str
    variables: tuple[Var, ...]
    hypotheses: tuple[Term, ...]
    conclusion: Term
    values: Mapping[str, Term] = field(default_factory=dict)  # what the author chose for some variables, by name
    forms: tuple[Lemma, ...] = ()  # other statements that go by the same name
    is_assumed: bool = False  # whether its author takes the conclusion on trust

    @cached_property
    def statement(self) -> Term:
        concluded = And(*parts_of(self.conclusion, is_assumed=self.is_assumed))
        return closure(self.variables, Implies(*premises(self.hypotheses), concluded))

    def in_each_form(self) -> list[Lemma]:
        """Itself and its other forms, or those of them that have all the variables that the author chose."""
        fitting = (form for form in (self, *self.forms) if {v.name for v in form.variables}.issuperset(self.values))
        return [replace(form, values=self.values) if self.values else form for form in fitting] or [self]


@dataclass(frozen=True)
class Witnesses:
    """Values for the variables of "there exists", outermost first. Each tuple is one candidate."""

    candidates: tuple[tuple[Term, ...], ...]


@dataclass(frozen=True)
class Induction:
    """Prove "for all n in a range" by induction, or a claim about `variable` upwards from `base`."""

    variable: Var | None = None
    base: Term | None = None


@dataclass(frozen=True)
class Cases:
    """Split on whether a proposition holds."""

    proposition: Term


@dataclass(frozen=True)
class ByAxiom:
    """An axiom that no tactic applies by itself, with values for some of its variables, by name."""

    name: str
    values: Mapping[str, Term] = field(default_factory=dict)


Hint = Lemma | Witnesses | Induction | Cases | ByAxiom


@memo
def assumed(statement: Term) -> Theorem:
    """The statement without its abbreviations, from assuming it."""
    return without_abbreviations(kernel.assume(statement))


@memo
def _spaces(term: Term) -> list[Sort]:
    found = (sorts.final(part.sort) for part in subterms(term))
    return list(dict.fromkeys(sort.parts[0] for sort in found if sorts.is_measure(sort)))


def spaces_for(lemma: Term, goal: Term) -> list[Sort]:
    """The spaces on which a lemma about an arbitrary one might bear on a goal."""
    return _spaces(goal) if OUTCOME in _spaces(lemma) else [OUTCOME]
