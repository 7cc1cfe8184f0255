"""Rules that are shorthand for a few of the kernel's."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.kernel.arithmetic import attempt
from symbolic.terms import ops, sorts
from symbolic.terms.logic import TRUE, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import OUTCOME, Sort
from symbolic.terms.tree import App, Term, TermLike, Var, as_term

Discharger = Callable[[Term], Theorem | None]


@cache
def _axiom_on(name: str, space: Sort) -> Theorem:
    return kernel.axiom(name) if space is OUTCOME else kernel.on_space(kernel.axiom(name), space)


def use(name: str, *values: TermLike) -> Theorem:
    """An axiom at values for its variables, on the space of the first measure among them. Its guards remain."""
    return _use(name, tuple(map(as_term, values)))


@memo
def _use(name: str, terms: tuple[Term, ...]) -> Theorem:
    measures = (sorts.final(term.sort) for term in terms if sorts.is_measure(sorts.final(term.sort)))
    first = next(measures, None)
    return kernel.specialise(_axiom_on(name, OUTCOME if first is None else first.parts[0]), *terms)


def guarded(name: str, *values: TermLike, by: Discharger) -> Theorem | None:
    """The conclusion of an axiom at the values, if `by` proves each of its guards."""
    theorem = use(name, *values)
    for _ in kernel.AXIOMS[name].guards:
        guard = by(left(theorem))
        if guard is None:
            return None
        theorem = kernel.modus_ponens(theorem, guard)
    return theorem


def left(theorem: Theorem) -> Term:
    """The left side of an equation, or the premise of an implication."""
    assert isinstance(theorem.conclusion, App)
    return theorem.conclusion.args[0]


def right(theorem: Theorem) -> Term:
    assert isinstance(theorem.conclusion, App)
    return theorem.conclusion.args[1]


def pieces(theorem: Theorem) -> Iterator[Theorem]:
    """Each conjunct of a theorem."""
    if is_app(theorem.conclusion, ops.AND):
        for part in kernel.split(theorem):
            yield from pieces(part)
    elif theorem.conclusion != TRUE:
        yield theorem


def cut(premise: Theorem, theorem: Theorem) -> Theorem:
    """The theorem, with the premise's proof in place of assuming it."""
    if premise.conclusion not in theorem.hypotheses:
        return theorem
    return kernel.modus_ponens(kernel.discharge(premise.conclusion, theorem), premise)


def justified(theorem: Theorem, premises: Sequence[Theorem]) -> Theorem:
    """The theorem, with each premise's proof in place of assuming it."""
    for premise in reversed(premises):
        theorem = kernel.discharge(premise.conclusion, theorem)
    return kernel.modus_ponens(theorem, *premises)


def backwards(equivalence: Theorem, theorem: Theorem) -> Theorem:
    """From p = q and q, p."""
    return kernel.convert(kernel.symmetric(equivalence), theorem)


def without_abbreviations(theorem: Theorem) -> Theorem:
    return kernel.convert(kernel.erase(theorem.conclusion), theorem)


def linear(goal: Term, *facts: Theorem, effort: int = 0, seconds: float = 10) -> Theorem:
    """A goal that follows from the facts by logic, congruence and linear arithmetic, as the caller knows it does.

    If Z3 finds that it does not, the caller is wrong. If Z3 gives up, the method only does not apply.
    """
    answer = attempt(goal, facts, "linear", effort=effort, seconds=seconds, watch=[goal])
    if answer is None:
        raise kernel.NotApplicable(f"Z3 could not decide {goal}")
    if not isinstance(answer, Theorem):
        raise kernel.Rejected(f"{goal} does not follow from {[fact.conclusion for fact in facts]}")
    return answer


def unchanged(equation: Theorem) -> bool:
    return left(equation) == right(equation)


def implied(implication: Theorem, *premises: Theorem | None) -> Theorem | None:
    """Modus ponens, if there is a proof of each premise."""
    found = [premise for premise in premises if premise is not None]
    return kernel.modus_ponens(implication, *found) if len(found) == len(premises) else None


class Schema:
    """A small fact of logic or arithmetic, proved once for variables and then used at any values."""

    def __init__(self, variables: Sequence[Var], statement: Term) -> None:
        self._variables, self._statement = variables, statement

    @cached_property
    def _theorem(self) -> Theorem:
        theorem = kernel.arithmetic(self._statement)
        assert theorem is not None, self._statement
        for variable in reversed(self._variables):
            theorem = kernel.generalise(variable, theorem)
        return theorem

    def __call__(self, *values: TermLike, given: Sequence[Theorem] = ()) -> Theorem:
        instance = kernel.specialise(self._theorem, *map(as_term, values))
        return kernel.modus_ponens(instance, *given) if given else instance
