"""Rules that are shorthand for a few of the kernel's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.kernel.arithmetic import attempt
from symbolic.terms import definitions, ops, sorts
from symbolic.terms.inspection import LOGICAL, PIECEWISE_LINEAR, as_app
from symbolic.terms.logic import TRUE, Eq, If, Implies, Not, is_app
from symbolic.terms.memory import memo, memo_search
from symbolic.terms.remarks import Remark
from symbolic.terms.sorts import OUTCOME, PROP, Sort, fits
from symbolic.terms.tree import App, Num, Term, TermLike, Var, as_term, bind

type Discharger = Callable[[Term], Theorem | None]
_EFFORT = 200_000
_LINEAR = LOGICAL | PIECEWISE_LINEAR | {ops.ADD, ops.SUB, ops.NEG, ops.FLOOR, definitions.IS_INTEGER}


@dataclass(frozen=True)
class Proof:
    """A theorem, and a few lines on why it holds."""

    theorem: Theorem
    explanation: tuple[Remark, ...] = ()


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


def backwards(equivalence: Theorem, theorem: Theorem) -> Theorem:
    """From p = q and q, p."""
    return kernel.convert(kernel.symmetric(equivalence), theorem)


def without_abbreviations(theorem: Theorem) -> Theorem:
    return kernel.convert(kernel.erase(theorem.conclusion), theorem)


def unchanged(equation: Theorem) -> bool:
    return left(equation) == right(equation)


def implied(implication: Theorem, *premises: Theorem | None) -> Theorem | None:
    """Modus ponens, if there is a proof of each premise."""
    found = [premise for premise in premises if premise is not None]
    return kernel.modus_ponens(implication, *found) if len(found) == len(premises) else None


def for_all(variables: Sequence[Var], theorem: Theorem) -> Theorem:
    for variable in reversed(variables):
        theorem = kernel.generalise(variable, theorem)
    return theorem


def consequence(goal: Term, *facts: Theorem) -> Theorem:
    """A goal that follows from the facts by polynomial arithmetic, as the caller knows it does."""
    theorem = kernel.arithmetic(goal, facts, effort=20_000) or kernel.arithmetic(goal, facts, "real", effort=2_000_000)
    return theorem or linear(goal, *facts)


def rewritten(theorem: Theorem, *equations: Theorem) -> Theorem:
    return kernel.convert(kernel.rewrite(theorem.conclusion, *equations), theorem)


def then(equation: Theorem, step: Callable[[Term], Theorem]) -> Theorem:
    """From a = b, and a way from b to b = c, a = c."""
    return kernel.transitive(equation, step(right(equation)))


def inducted(n: Var, claim: Term, start: Term, base: Theorem, step: Theorem) -> Theorem:
    """|- for all n >= start, the claim; from it at `start`, and from n >= start and it at n to it at n + 1."""
    return kernel.modus_ponens(use("induction", bind(n, claim), start), base, kernel.generalise(n, step))


def justified(theorem: Theorem, *premises: Theorem) -> Theorem:
    """The theorem, with each premise's proof in place of assuming it."""
    needed = [premise for premise in premises if premise.conclusion in theorem.hypotheses]
    return kernel.modus_ponens(discharged([premise.conclusion for premise in needed], theorem), *needed)


def discharged(suppositions: Sequence[Term], theorem: Theorem) -> Theorem:
    """|- the suppositions, in this order, imply the theorem."""
    for supposition in reversed(suppositions):
        theorem = kernel.discharge(supposition, theorem)
    return theorem


def linear(goal: Term, *facts: Theorem) -> Theorem:
    """A goal that follows from the facts by logic, congruence and linear arithmetic, as the caller knows it does.

    If Z3 finds that it does not, the caller is wrong. If Z3 gives up, the method only does not apply.
    """
    answer = by_skeleton(goal, *facts) or attempt(goal, facts, "linear", effort=_EFFORT, seconds=10, watch=[goal])
    if answer is None:
        raise kernel.NotApplicable(f"Z3 could not decide {goal}")
    if not isinstance(answer, Theorem):
        raise kernel.Rejected(f"{goal} does not follow from {[fact.conclusion for fact in facts]}")
    return answer


def by_skeleton(goal: Term, *facts: Theorem) -> Theorem | None:
    """The goal, if it follows by logic and linear arithmetic whatever the products and functions in it are worth.

    Z3 sees a variable for each of those, and sees each such skeleton once.
    """
    for fact in facts:
        if fact.conclusion == goal:
            return fact
    names: dict[Term, Var] = {}
    statements = tuple(_skeleton(fact.conclusion, names) for fact in facts)
    found = _tautology(_skeleton(goal, names), statements, tuple(names.values()))
    if found is None:
        return None
    law, used = found
    return kernel.modus_ponens(kernel.specialise(law, *names), *(facts[position] for position in used))


def _skeleton(term: Term, names: dict[Term, Var]) -> Term:
    if isinstance(term, Num):
        return term
    if term not in names:
        if isinstance(term, App) and _is_linear(term):
            return App(term.op, [_skeleton(argument, names) for argument in term.args])
        names[term] = Var(f"part {len(names)}", term.sort)
    return names[term]


def _is_linear(term: App) -> bool:
    if term.op is ops.MUL:
        return any(isinstance(factor, Num) for factor in term.args)
    return isinstance(term.args[1], Num) if term.op is ops.DIV else term.op in _LINEAR


@memo_search
def _tautology(goal: Term, facts: tuple[Term, ...], variables: tuple[Var, ...]) -> tuple[Theorem, list[int]] | None:
    """|- for all values of the variables, some of the facts imply the goal; and the positions of those facts."""
    theorem = kernel.arithmetic(goal, [*map(kernel.assume, facts)], "linear", effort=_EFFORT)
    if theorem is None:
        return None
    used = [position for position, fact in enumerate(facts) if fact in theorem.hypotheses]
    return for_all(variables, discharged([facts[position] for position in used], theorem)), used


@dataclass(frozen=True, eq=False)
class Law:
    """For all `variables`, `statement`. When first used, it is proved by arithmetic from what `support` returns.

    >>> Law([x, y], Implies(x > 0, y > 0, x * y > 0))(2, z, given=[linear(Num(2) > 0)])
     |- z > 0 implies 2*z > 0
    """

    variables: Sequence[Var]
    statement: Term
    support: Callable[[], Iterable[Theorem]] = tuple

    @cached_property
    def theorem(self) -> Theorem:
        return for_all(self.variables, consequence(self.statement, *self.support()))

    def __call__(self, *values: TermLike, given: Sequence[Theorem] = ()) -> Theorem:
        """The law at the values, less the premises that are given."""
        instance = kernel.specialise(self.theorem, *map(as_term, values))
        return kernel.modus_ponens(instance, *given) if given else instance


def branch(choice: Term, decision: Theorem) -> Theorem:
    """|- an `If`, or a constant that is defined as one, = the branch that its condition or the negation picks."""
    meaning = kernel.reflexive(choice) if is_app(choice, ops.ITE) else kernel.unfold(as_app(choice))
    condition, if_true, if_false = as_app(right(meaning)).args
    law = _branch_law(
        if_true.sort if fits(if_false.sort, if_true.sort) else if_false.sort, decision.conclusion == condition
    )
    return kernel.transitive(meaning, law(condition, if_true, if_false, given=[decision]))


@cache
def _branch_law(sort: Sort, holds: bool) -> Law:
    p, a, b = Var("p", PROP), Var("a", sort), Var("b", sort)
    return Law([p, a, b], Implies(p, Eq(If(p, a, b), a)) if holds else Implies(Not(p), Eq(If(p, a, b), b)))


def from_pointwise(
    measure: Term, point: Var, pointwise: Theorem, known: Sequence[Theorem], name: str | None = None
) -> Theorem:
    """What follows at each point from what is `known` almost everywhere holds almost everywhere."""
    for fact in reversed(known):
        pointwise = kernel.discharge(right(fact)(point), pointwise)
    claim = pointwise.conclusion
    theorem = kernel.modus_ponens(use("surely", measure, bind(point, claim, name)), kernel.generalise(point, pointwise))
    for fact in known:
        assert isinstance(claim, App)
        claim = claim.args[1]
        law = use("almost_surely_implies", measure, right(fact), bind(point, claim, name))
        theorem = kernel.modus_ponens(law, theorem, fact)
    return theorem
