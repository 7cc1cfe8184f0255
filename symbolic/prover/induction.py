"""Induction on the end of a sum or product, or on a variable that the author names."""

from collections.abc import Sequence

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.context import GUESS, Context
from symbolic.prover.derived import backwards, discharged, inducted, left, linear, right, unchanged
from symbolic.prover.instances import instances
from symbolic.prover.moves import Effort
from symbolic.terms import ops
from symbolic.terms.inspection import (
    as_lambda,
    at_new_variable,
    closed_parts,
    is_joint_law,
    is_picked_index,
    smaller_first,
)
from symbolic.terms.logic import Implies, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Lam, Term, Var, bind, fresh, replace


def upwards(context: Context, variable: Var, claim: Term, base: Term, effort: Effort) -> Theorem | None:
    """For all n >= base, the claim at n. The variable must be new to the context."""
    predicate = bind(variable, claim)
    start = _by_evaluation(context, predicate(base)) or context.prove(predicate(base), effort)
    step = start and _step(context.supposing(variable >= base), kernel.assume(claim), predicate(variable + 1), effort)
    if start is None or step is None:
        return None
    context.note(remark("induction from {}", base))
    return inducted(variable, claim, base, start, discharged([variable >= base, claim], step))


def _by_evaluation(context: Context, goal: Term) -> Theorem | None:
    """A base case is mostly about empty sums, and then needs none of the facts."""
    plain = context.simplified(goal)
    found = None if unchanged(plain) else Context(context.search).prove(right(plain), Effort.ROUTINE)
    return found and backwards(plain, found)


def _step(context: Context, hypothesis: Theorem, goal: Term, effort: Effort) -> Theorem | None:
    """The goal from the induction hypothesis, which sheds each condition that follows from the goal's."""
    if is_app(goal, ops.IMPLIES):
        inside = context.supposing(goal.args[0])
        condition = inside.evident(left(hypothesis))
        if condition is not None:
            found = _step(inside, kernel.modus_ponens(hypothesis, condition), goal.args[1], effort)
            return found and kernel.discharge(goal.args[0], found)
    # What is almost sure at n bears on the step, although the goal speaks only of n + 1.
    at_n = instances(context, [hypothesis.conclusion], rounds=1) if is_app(goal, ops.ALMOST_EVERYWHERE) else []
    sure = [fact for fact in at_n if is_app(fact.conclusion, ops.ALMOST_EVERYWHERE)]
    return context.knowing(hypothesis, *sure).prove(goal, effort)


def up_to(context: Context, goal: Term, end: Term, base: Term, effort: Effort) -> Theorem | None:
    """The goal, by induction up to `end`. Hypotheses about `end` stay in force, and so do the laws that mention it.

    >>> uses(up_to, Eq(Product(t, exp(f(t))), exp(Sum(t, f(t)))), n >= 0)
    True
    """
    reached = context.evident(end >= base)
    if reached is None:
        return None
    n = fresh("n", INT, context.free, goal.free)
    kept = {part: part for part in closed_parts(goal) if is_joint_law(part) or _is_picked_within(part, end)}
    found = upwards(context, n, Implies(n <= end, replace(goal, {end: n, **kept})), base, effort)
    return found and kernel.modus_ponens(kernel.specialise(found, end), reached, linear(end <= end))


def _is_picked_within(term: Term, end: Term) -> bool:
    """Whether an index is picked from a range that must not move with the induction."""
    return is_picked_index(term) and (term.args[0] == end or isinstance(term.args[-1], Lam))


def on_an_end(context: Context, goal: Term, effort: Effort, among: Sequence[Term] | None = None) -> Theorem | None:
    """Induct on the variable at which one of the goal's sums or products ends, from where that is empty or one term."""
    tried = set()
    for binder in closed_parts(goal) if among is None else among:
        if not is_app(binder, ops.SUM, ops.PRODUCT):
            continue
        low, high, _ = binder.args
        for end in (variable for variable in high.free if variable.sort is INT and variable not in low.free):
            offset = polynomials.whole_difference(high, end)
            if offset is None or end in tried:
                continue
            tried.add(end)
            for count in (0, 1):
                base = polynomials.as_term(polynomials.polynomial(low - offset - 1 + count))
                context.spend(GUESS)
                if found := up_to(context.deeper.deeper, goal, end, base, effort):
                    return found
    return None


def on_quantifier(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    """Goals of the form "for all n, low <= n and ... implies ..."."""
    if not is_app(goal, ops.FORALL) or as_lambda(goal.args[0]).domain is not INT:
        return None
    n, body = at_new_variable(goal.args[0], context.free)
    condition = body.args[0] if is_app(body, ops.IMPLIES) else body
    first = condition.args[0] if is_app(condition, ops.AND) else condition
    if not is_app(first, ops.LE, ops.GE) or smaller_first(first)[1] != n:
        return None
    base = smaller_first(first)[0]
    found = upwards(context, n, body, base, effort)
    return found and kernel.generalise(n, linear(body, kernel.specialise(found, n)))
