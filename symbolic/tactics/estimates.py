"""What is known about the sums and integrals in a goal: their signs, their sizes, and how they compare."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import densities, induction, polynomials, sums
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import guarded, right, use
from symbolic.tactics.pointwise import by_gathering, equivalents, has_binders, signed, spelled_out
from symbolic.tactics.shapes import as_lambda, atoms, closed_parts
from symbolic.terms import definitions, ops
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import App, Lam, Num, Term

MAX_BINDERS, MAX_COMPARED, MAX_OFFSET = 10, 5, 3


def binders(terms: Sequence[Term]) -> list[App]:
    found = dict.fromkeys(atom for term in terms for atom in atoms(spelled_out(term)))
    return [atom for atom in found if is_app(atom, ops.SUM, ops.INTEGRAL, ops.PRODUCT, definitions.KL)][:MAX_BINDERS]


def signs(context: Context, terms: Sequence[Term]) -> Iterator[Theorem]:
    """Sums and integrals of nonnegative terms are nonnegative, and of terms at most 1 are at most their count."""
    for binder in binders(terms):
        if binder.op is definitions.KL:
            yield from densities.closed_form(context, binder)
        else:
            yield from context.listed(("sign", binder), partial(_sign, context, binder))


def _sign(context: Context, binder: App) -> list[Theorem]:
    def shown(key: object, prove: Callable[[], Theorem | None]) -> Theorem | None:
        """A subgoal seldom knows a sign that its parent did not, so a failure is not tried again there."""
        found = None if key in context.search.failures and context.nesting else context.shared(key, prove)
        if found is None:
            context.search.failures.add(key)
        return found

    prove = partial(
        induction.sign_of_product if binder.op is ops.PRODUCT else signed, context, binder, effort=Effort.SIDE
    )
    nonnegative = shown((ops.GE, binder), partial(prove, ops.GE))
    may_be_positive = not is_app(as_lambda(binder.args[-1]).body, definitions.INDICATOR)
    further = shown((ops.GT, binder), partial(prove, ops.GT)) if nonnegative and may_be_positive else None
    if (
        nonnegative
        and not further
        and not has_binders(as_lambda(binder.args[-1]).body)
        and (binder.op is ops.SUM or is_law(binder.args[0].sort))
    ):
        small = binder <= binder.op(*binder.args[:-1], Lam(binder.args[-1].sort.parts[0], Num(1), "i"))
        further = shown(small, partial(by_gathering, context, small, Effort.SIDE))
    return [theorem for theorem in (nonnegative, further) if theorem]


def comparisons(context: Context, terms: Sequence[Term]) -> Iterator[Theorem]:
    """Between binders over one range or measure, what holds pointwise; and each integral under other measures."""
    found = binders(terms)
    for binder in found:
        yield from (
            link for link in equivalents(context, binder) if _links(context.restated(kernel.split(link)[1]), found)
        )
    for first, second in permutations([b for b in found if b.op in (ops.SUM, ops.INTEGRAL)][:MAX_COMPARED], 2):
        if first.op is second.op and first.args[:-1] == second.args[:-1]:
            smaller = context.once(
                ("compared", first, second), partial(by_gathering, context, first <= second, Effort.SIDE), None
            )
            if smaller is not None:
                yield smaller


def extremes(context: Context, term: Term) -> Iterator[Theorem]:
    """A largest term is at least the average."""
    for best in [part for part in closed_parts(term) if is_app(part, ops.ARGMAX)][:2]:
        low, high, sequence = best.args
        above = (high - low + 1) * sequence(best) >= ops.SUM(*best.args)
        if (found := by_gathering(context.shallow, above, Effort.ROUTINE)) is not None:
            yield found


def _links(equation: Theorem, found: list[App]) -> bool:
    """Whether each measure in the equation is one that the goal speaks of."""
    measures = {measure for binder in found for measure in binder.args[: 2 if binder.op is definitions.KL else 1]}
    return all(binder.args[0] in measures for binder in binders([equation.conclusion]))


def ranges(context: Context, terms: Sequence[Term]) -> Iterator[Theorem]:
    """Equations that bring sums and products over nearly the same range to the same one."""
    found = [binder for binder in binders(terms) if binder.op in (ops.SUM, ops.PRODUCT)]
    done = set()
    for binder, other in permutations(found, 2):
        equation = None if binder in done or binder.op is not other.op else _towards(context, binder, other)
        if equation is not None:
            done.add(binder)
            yield equation


def last_factors(context: Context, terms: Sequence[Term]) -> Iterator[Theorem]:
    products = (binder for binder in binders(terms) if binder.op is ops.PRODUCT)
    return filter(None, (sums.last_apart(context, product) for product in products))


def _towards(context: Context, binder: App, other: App) -> Theorem | None:
    (low, high, body), (other_low, other_high, other_body) = binder.args, other.args
    early, late = polynomials.whole_difference(other_low, low), polynomials.whole_difference(high, other_high)
    if late is not None and early == -late and late > 0 and binder.op is ops.SUM and body != other_body:
        return use("sum_shift", low, high, body, -late)
    if late is not None and 0 < late <= MAX_OFFSET:
        return sums.last_apart(context, binder)
    if binder.op is ops.PRODUCT:
        return None
    if early is not None and early > 0 and (late is not None or body == other_body):
        return guarded("sum_split", low, high, body, other_low - 1, by=context.evident)
    if low == other_low and high != other_high and body == other_body:
        return guarded("sum_split", low, high, body, other_high, by=context.evident)
    if high == other_high and low != other_low and body == other_body:
        return guarded("sum_split", low, high, body, other_low - 1, by=context.evident)
    return None


def aligned(context: Context, goal: Term) -> Theorem | None:
    """goal = the goal with the ranges of its sums brought closer together, if they can be."""
    equations = list(ranges(context, [goal]))
    if not equations:
        return None
    rewritten = kernel.rewrite(goal, *equations)
    return kernel.transitive(rewritten, context.simplified(right(rewritten)))
