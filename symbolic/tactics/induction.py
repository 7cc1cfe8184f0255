"""Induction on the end of a sum or product, or on a variable that the author names."""

from collections.abc import Sequence

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import polynomials
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import Schema, backwards, implied, left, linear, right, unchanged, use
from symbolic.tactics.instances import instances
from symbolic.tactics.shapes import as_lambda, closed_parts, opened
from symbolic.tactics.sums import throughout
from symbolic.terms import ops
from symbolic.terms.build import reals
from symbolic.terms.logic import Implies, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Op, Term, Var, bind, fresh, replace

_a, _b = reals("a b")
_SIGN_OF_PRODUCT = {op: Schema([_a, _b], Implies(op(_a, 0), op(_b, 0), op(_a * _b, 0))) for op in (ops.GE, ops.GT)}


def upwards(context: Context, variable: Var, claim: Term, base: Term, effort: Effort) -> Theorem | None:
    """For all n >= base, the claim at n. The variable must be new to the context."""
    predicate = bind(variable, claim)
    start = _by_evaluation(context, predicate(base)) or context.prove(predicate(base), effort)
    step = start and _step(context.supposing(variable >= base), kernel.assume(claim), predicate(variable + 1), effort)
    if step is None:
        return None
    context.note(remark("induction from {}", base))
    step = kernel.generalise(variable, kernel.discharge(variable >= base, kernel.discharge(claim, step)))
    return implied(use("induction", predicate, base), start, step)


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
    """The goal, by induction up to `end`. Hypotheses about `end` stay in force, and so does its bandit."""
    reached = context.evident(end >= base)
    if reached is None:
        return None
    n = fresh("n", INT, context.free, goal.free)
    kept: dict[Term, Term] = {part: part for part in closed_parts(goal) if is_app(part, ops.HISTORY_LAW, ops.ARGMAX)}
    kept.update((part, part) for part in closed_parts(goal) if is_app(part, ops.ACTION) and part.args[0] == end)
    found = upwards(context, n, Implies(n <= end, replace(goal, {end: n, **kept})), base, effort)
    return found and kernel.modus_ponens(kernel.specialise(found, end), reached, linear(end <= end))


def sign_of_product(context: Context, binder: App, relation: Op, effort: Effort) -> Theorem | None:
    """A product is positive, or nonnegative, if each factor is."""
    low, high, factor = binder.args
    index, body, inside = context.in_range(binder)
    each, reached = inside.prove(relation(body, 0), effort), context.evident(high >= low - 1)
    if each is None or reached is None:
        return None
    every = throughout(binder, index, each)
    claim = bind(index, Implies(index <= high, relation(ops.PRODUCT(low, index, factor), 0)))
    start = linear(claim(low - 1), use("product_empty", low, low - 1, factor))
    longer = use("product_last", low, index + 1, factor), kernel.specialise(every, index + 1)
    product = _SIGN_OF_PRODUCT[relation](ops.PRODUCT(low, index + 1 - 1, factor), factor(index + 1))
    step = linear(Implies(index >= low - 1, claim(index), claim(index + 1)), *longer, product)
    found = kernel.modus_ponens(use("induction", claim, low - 1), start, kernel.generalise(index, step))
    return kernel.modus_ponens(kernel.specialise(found, high), reached, linear(high <= high))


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
                if context.search.may_attempt() and (found := up_to(context.deeper.deeper, goal, end, base, effort)):
                    return found
    return None


def on_quantifier(context: Context, goal: Term, effort: Effort) -> Theorem | None:
    """Goals of the form "for all n, low <= n and ... implies ..."."""
    if not is_app(goal, ops.FORALL) or as_lambda(goal.args[0]).domain is not INT:
        return None
    n, body = opened(goal.args[0], context.free)
    condition = body.args[0] if is_app(body, ops.IMPLIES) else body
    first = condition.args[0] if is_app(condition, ops.AND) else condition
    if not is_app(first, ops.LE, ops.GE) or first.args[first.op is ops.LE] != n:
        return None
    base = first.args[first.op is ops.GE]
    found = upwards(context, n, body, base, effort)
    return found and kernel.generalise(n, linear(body, kernel.specialise(found, n)))
