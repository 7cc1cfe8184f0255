"""Strip what the two sides of a relation share. Most steps change one small part of a long formula."""

from collections import Counter
from functools import partial

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.averages import Argument, average_of, is_average
from symbolic.prover.context import Context, Goal
from symbolic.prover.derived import Law, for_all, implied, linear
from symbolic.prover.moves import Effort
from symbolic.terms import ops
from symbolic.terms.build import reals
from symbolic.terms.inspection import (
    as_app,
    at_new_variable,
    head,
    is_arithmetic,
    is_elementary,
    size,
    smaller_first,
    written_factors,
    written_summands,
)
from symbolic.terms.logic import Eq, Implies, is_app
from symbolic.terms.sorts import REAL, is_number
from symbolic.terms.tree import App, Call, Lam, Term, children, fresh, substitute

WORK = 400
_LEAST_SIZE = 40  # of an elementary relation that is worth stripping; the real prover is quick on smaller ones
_MOST_KEPT = 0.75  # of the size of the relation, for a part to be worth a search of its own

_u, _v, _c = reals("u v c")
_SCALED = {
    ops.GE: Law([_c, _u, _v], Implies(_c >= 0, _u <= _v, _c * _u <= _c * _v)),
    ops.LE: Law([_c, _u, _v], Implies(_c <= 0, _v <= _u, _c * _u <= _c * _v)),
}


def by_difference(goal: Goal) -> Theorem | None:
    """From the same relation between the parts that differ.

    Common terms and factors go, and so does any common context of an equation, or a monotone one of an inequality.

    >>> uses(by_difference, y**2 * sqrt(1 + Sum(t, log(1 + f(t) ** 2))) <= y**2 * sqrt(1 + Sum(t, f(t) ** 2)))
    True
    >>> uses(by_difference, Normal(x * y / y, (1 / y) ** 2 * y).equals(Normal(x, 1 / y)), y > 0)
    True
    """
    claim = as_app(goal.statement)
    if not is_app(claim, ops.EQ, ops.LE, ops.GE) or (is_elementary(claim) and size(claim) < _LEAST_SIZE):
        return None
    search = goal.context.search
    with search.within(WORK):
        inner = claim if claim.op is ops.EQ else ops.LE(*smaller_first(claim))
        found = _Stripper(size(claim)).stripped(goal.context, inner)
        return found if inner is claim else found and linear(claim, found)
    return None


class _Stripper:
    """Each claim is `a == b` or `a <= b`. Only one is searched for: the innermost that passes a numerical test.

    Where several arguments differ, each gets a stripper, and so a search, of its own.
    """

    def __init__(self, whole_size: int) -> None:
        self._largest, self._has_searched = _MOST_KEPT * whole_size, False

    def proved(self, context: Context, claim: App) -> Theorem | None:
        found = self.stripped(context, claim)
        if found is not None or self._has_searched or size(claim) > self._largest:
            return found
        found = context.evident(claim)
        if found is not None or context.is_false(claim):
            return found
        self._has_searched = True
        return context.deeper.prove(claim, Effort.ROUTINE)

    def stripped(self, context: Context, claim: App) -> Theorem | None:
        """The claim, from one with a layer less."""
        first, second = claim.args
        if first == second:
            return linear(claim)
        if not is_number(first.sort):
            return self._in_a_context(context, claim)
        summands = _without_common(written_summands(first), written_summands(second))
        if summands is not None:
            sides = (polynomials.total(sign * term if sign < 0 else term for sign, term in side) for side in summands)
            found = self.proved(context, claim.op(*sides))
            return found and linear(claim, found)
        factors = _without_common(written_factors(first), written_factors(second))
        if factors is not None:
            return self._without_factors(context, claim, *factors)
        return self._in_a_context(context, claim)

    def _in_a_context(self, context: Context, claim: App) -> Theorem | None:
        first, second = claim.args
        if type(first) is not type(second) or head(first) != head(second) or not isinstance(first, App | Call):
            return None
        pairs = enumerate(zip(children(first), children(second), strict=True))
        differing = [position for position, (mine, theirs) in pairs if mine != theirs]
        if len(differing) > 1:
            return self._in_each_argument(context, claim) if claim.op is ops.EQ and not is_arithmetic(first) else None
        if isinstance(children(first)[differing[0]], Lam):
            return self._under_a_binder(context, claim, differing[0])
        return self._in_an_argument(context, claim, differing[0])

    def _without_factors(self, context: Context, claim: App, mine: list[Term], theirs: list[Term]) -> Theorem | None:
        common = polynomials.product((Counter(written_factors(claim.args[0])) - Counter(mine)).elements())
        a, b = polynomials.product(mine), polynomials.product(theirs)
        found = None
        if claim.op is ops.EQ:
            equal = self.proved(context, Eq(a, b))
            found = equal and kernel.congruence(ops.MUL(common, a), [None, equal])
        elif sign := context.holds(common >= 0):
            found = implied(_SCALED[ops.GE](common, a, b), sign, self.proved(context, ops.LE(a, b)))
        elif sign := context.holds(common <= 0):
            found = implied(_SCALED[ops.LE](common, a, b), sign, self.proved(context, ops.LE(b, a)))
        if found is None:
            return None
        return linear(
            claim, found, kernel.identity(claim.args[0], common * a), kernel.identity(claim.args[1], common * b)
        )

    def _in_each_argument(self, context: Context, claim: App) -> Theorem | None:
        """An equation between two values of a function that arithmetic cannot look into."""
        first, second = claim.args
        assert isinstance(first, App | Call)
        equations: list[Theorem | None] = []
        for mine, theirs in zip(children(first), children(second), strict=True):
            if mine == theirs:
                equations.append(None)
            elif is_number(mine.sort) and (equal := _Stripper(size(claim)).proved(context, Eq(mine, theirs))):
                equations.append(equal)
            else:
                return None
        return kernel.congruence(first, equations)

    def _in_an_argument(self, context: Context, claim: App, position: int) -> Theorem | None:
        outer = claim.args[0]
        a, b = (children(side)[position] for side in claim.args)
        if not is_number(a.sort) or not is_number(b.sort):
            return None
        if claim.op is ops.EQ:
            return _congruent(outer, position, self.proved(context, Eq(a, b)))
        if not is_arithmetic(outer):
            return None
        # The real prover says which way the function goes, with a variable for each argument.
        u = fresh("u", REAL, context.free, claim.free)
        v = fresh("v", REAL, context.free, claim.free)
        at_u, at_v = (App(outer.op, (*outer.args[:position], x, *outer.args[position + 1 :])) for x in (u, v))
        for order in (u <= v, v <= u):
            for sign in (None, ops.GE, ops.GT):
                signs = [] if sign is None else [sign(u, 0), sign(v, 0)]
                law = context.shallow.prove(Implies(*signs, order, at_u <= at_v), Effort.ROUTINE)
                if law is not None:
                    instance = kernel.specialise(for_all([u, v], law), a, b)
                    *conditions, inner = (as_app(substitute(part, {u: a, v: b})) for part in (*signs, order))
                    known = [context.holds(condition) for condition in conditions]
                    return implied(instance, *known, self.proved(context, inner)) if all(known) else None
        return None

    def _under_a_binder(self, context: Context, claim: App, position: int) -> Theorem | None:
        first, second = claim.args
        if is_average(first, context):
            average, a = average_of(context, first, second)
            b = children(second)[position](average.point)
            argue: Argument = partial(self.proved, claim=claim.op(a, b))
            if claim.op is ops.LE:
                return average.ordered(context, a, b, argue)
            each = average.throughout(context, claim.op(a, b), argue)
            return each and average.congruent(a, b, each)
        point, a = at_new_variable(children(first)[position], context.free, claim.free)
        if claim.op is not ops.EQ or not is_number(a.sort):
            return None
        each = self.proved(context, Eq(a, children(second)[position](point)))
        return _congruent(first, position, each and kernel.generalise(point, each))


def _congruent(term: Term, position: int, equation: Theorem | None) -> Theorem | None:
    assert isinstance(term, App | Call)
    equations = [equation if at == position else None for at in range(len(children(term)))]
    return equation and kernel.congruence(term, equations)


def _without_common[Item](mine: list[Item], theirs: list[Item]) -> tuple[list[Item], list[Item]] | None:
    """The two lists without what they share, or None if that is nothing."""
    common = Counter(mine) & Counter(theirs)
    if not common:
        return None
    return list((Counter(mine) - common).elements()), list((Counter(theirs) - common).elements())
