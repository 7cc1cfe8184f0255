"""Merge the cases that have one answer, and write the condition of each answer in few words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import linear, right
from symbolic.prover.integrals.cases import Case
from symbolic.prover.integrals.scope import Pinned, Scope, Stuck, Undecided
from symbolic.prover.integrals.textbook import tidy
from symbolic.terms import ops
from symbolic.terms.build import Abs
from symbolic.terms.inspection import negated
from symbolic.terms.logic import TRUE, And, Eq, Implies, Or, is_app
from symbolic.terms.sorts import REAL
from symbolic.terms.tree import Term, Var, substitute


@dataclass(frozen=True)
class Answer:
    """`theorem` says that the condition implies finiteness and the value; or, with no value, infinity."""

    condition: Term
    value: Term | None
    theorem: Theorem


def value_of(conclusion: Theorem) -> Term | None:
    return right(kernel.split(conclusion)[1]) if is_app(conclusion.conclusion, ops.AND) else None


def answers(scope: Scope, cases: Sequence[Case[Theorem]], *, defined: bool) -> list[Answer]:
    """With `defined`, a formula serves only the cases in which it has a value; without, 0 * log(0) is 0."""
    pending, found = sorted(cases, key=lambda case: (value_of(case.found) is None, len(case.scope.pins))), []
    while pending:
        served: dict[int, Theorem] = {0: pending[0].found}
        for value in _formulas(scope, pending[0]) if len(pending) > 1 else ():
            restated = {at: _restated(case, value, defined) for at, case in enumerate(pending)}
            if restated[0] and sum(map(bool, restated.values())) > len(served):
                served = {at: theorem for at, theorem in restated.items() if theorem}
        found.append(_answer(scope, [(pending[at].conditions, theorem) for at, theorem in served.items()]))
        pending = [case for at, case in enumerate(pending) if at not in served]
    return found


def _formulas(scope: Scope, case: Case[Theorem]) -> Iterator[Term | None]:
    """The case's own value; then that with |a - b| for a - b, where the case is that a > b."""
    yield (value := value_of(case.found))
    for condition in case.conditions:
        if (
            value is not None
            and is_app(condition, ops.GT)
            and isinstance(larger := condition.args[0], Var)
            and larger.sort is REAL
        ):
            gap, smaller = Var("the gap"), condition.args[1]
            try:
                formula = tidy(scope.given(gap > 0), substitute(value, {larger: smaller + gap}))
            except Pinned, Stuck, Undecided:
                continue
            yield substitute(formula, {gap: Abs(tidy(scope, larger - smaller))})


def _restated(case: Case[Theorem], value: Term | None, defined: bool) -> Theorem | None:
    own = value_of(case.found)
    if own is None or value is None:
        return case.found if own is value else None
    finite, equation = kernel.split(case.found)
    try:
        if defined and not all(map(case.scope.holds, kernel.obligations(value))):
            return None
        return kernel.conjoin(finite, kernel.transitive(equation, case.scope.equal(own, value)))
    except Pinned, Stuck, Undecided:
        return None


def _answer(scope: Scope, proofs: Sequence[tuple[tuple[Term, ...], Theorem]]) -> Answer:
    covered = Or(*(And(*conditions) for conditions, _ in proofs))
    clauses: list[Term] = []
    for conditions, _ in proofs:
        if clauses and scope.known.firmly(Implies(And(*conditions), Or(*clauses))):
            continue
        kept = list(conditions)
        for condition in conditions:
            if scope.known.firmly(Implies(And(*(other for other in kept if other != condition)), covered)):
                kept.remove(condition)
        clauses.append(And(*(positively(scope, condition) for condition in kept)))
    condition, conclusion = Or(*clauses), proofs[0][1].conclusion
    facts = [scope.known.require(Implies(condition, covered))]
    for conditions, theorem in proofs:
        for assumption in reversed(conditions):
            theorem = kernel.discharge(assumption, theorem)
        facts.append(theorem)
    statement = conclusion if condition == TRUE else Implies(condition, conclusion)
    theorem = proofs[0][1] if not proofs[0][0] else linear(statement, *facts)
    return Answer(condition, value_of(proofs[0][1]), theorem)


def positively(scope: Scope, condition: Term) -> Term:
    """A negated relation as a relation, and as an equation if the facts leave it no other way to hold."""
    if not (is_app(condition, ops.NOT) and is_app(relation := condition.args[0], *ops.RELATIONS)):
        return condition
    equation = Eq(*relation.args)
    return equation if scope.known.holds(Eq(condition, equation)) else negated(relation)
