"""Relations between sums or integrals, proved term by term or outcome by outcome.

Both sides are gathered under one binder. That is only a guess, which linearity or normal forms then check.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, permutations

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.averages import Average, average_of, is_average
from symbolic.prover.context import GUESS, MAX_NESTING, Context, Goal
from symbolic.prover.derived import Law, left, linear, pieces, right
from symbolic.prover.linearity import nested
from symbolic.prover.moves import Effort
from symbolic.prover.polynomials import Polynomial
from symbolic.terms import definitions, ops
from symbolic.terms.build import reals
from symbolic.terms.defining import unfolded
from symbolic.terms.inspection import (
    ONE,
    ZERO,
    as_difference,
    as_lambda,
    atoms,
    head,
    is_named_integral,
    is_total,
    spelled_out,
    totals,
)
from symbolic.terms.logic import Eq, Implies, is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, is_law, is_measure
from symbolic.terms.tree import App, Call, Op, Term, Var, subterms

MAX_AVERAGES, MAX_MULTIPLES, MAX_COMPARED = 3, 4, 5

m, n, d, r, s = reals("m n d r s")
# A gathered part m and a remainder r make up n times the difference d, less the slack s of a known fact.
_CONCLUDE = {
    relation: Law(
        [m, n, d, r, s], Implies(relation(m, 0), n > 0, weak(r, 0), weak(s, 0), Eq(m + r, n * (d - s)), relation(d, 0))
    )
    for relation, weak in ((ops.GE, ops.GE), (ops.GT, ops.GE), (ops.EQ, ops.EQ))
}
_MULTIPLE = {
    (ops.EQ, ops.EQ): Law([m, d], Implies(Eq(d, 0), Eq(m * d, 0))),
    (ops.GE, ops.EQ): Law([m, d], Implies(Eq(d, 0), m * d >= 0)),
    (ops.GE, ops.GE): Law([m, d], Implies(d >= 0, m >= 0, m * d >= 0)),
}


def as_written(goal: Goal) -> Theorem | None:
    """A linear relation between averages over one place that is evident at each point.

    It needs no normal form, so it costs the same however much stands inside the terms.

    >>> uses(as_written, Sum(t, f(t)) <= n * c, ForAll(t, f(t) <= c), n >= 0)
    True
    """
    context, shape = goal.context, as_difference(goal.statement)
    if shape is None or shape[0] is ops.GT or not totals(goal.statement):
        return None
    relation, difference = shape
    named = [atom for atom in atoms(difference) if isinstance(atom, App) and spelled_out(atom) != atom]
    spelled = kernel.rewrite(difference, *(kernel.unfold(atom) for atom in named if is_named_integral(atom)))
    found = [atom for atom in atoms(right(spelled)) if is_average(atom, context)]
    for average in dict.fromkeys(average_of(context, total, difference)[0] for total in found):
        parts, rest = _split(polynomials.polynomial(right(spelled)), average.body_of)
        masses: list[Theorem | None] = []
        if rest:
            share = None if average.mass is None else polynomials.divided(rest, polynomials.polynomial(average.mass))
            if share is None or any(body == ONE for _, body in parts):
                continue
            parts.append((share, ONE))
            masses.append(average.of_one(context))
        each = partial(Context.evident, goal=relation(nested(parts), 0))
        sign = average.lifted(context, relation, parts, each) if parts and all(masses) else None
        if sign is not None:
            _note(context, average)
            counted = kernel.rewrite(left(sign), *filter(None, masses))
            return linear(goal.statement, sign, counted, kernel.identity(right(counted), right(spelled)), spelled)
    return None


def _note(context: Context, average: Average) -> None:
    context.note(remark("term by term" if average.point.sort is INT else "outcome by outcome"))


def _split(value: Polynomial, body_of: Callable[[Term], Term | None]) -> tuple[list[tuple[Term, Term]], Polynomial]:
    """Each monomial that has a factor with a body, as a constant and that body; and the other monomials."""
    parts, rest = [], {}
    for monomial, coefficient in value.items():
        for atom in monomial:
            body = body_of(atom)
            if body is not None:
                parts.append((polynomials.as_term({polynomials.without(monomial, atom): coefficient}), body))
                break
        else:
            rest[monomial] = coefficient
    return parts, rest


def _gathered(context: Context, average: Average, value: Polynomial) -> tuple[Term | None, Polynomial]:
    """One body for all the monomials that the average can take, if there are any; and the other monomials."""
    parts, rest = _split(value, partial(_body_for, context, average))
    summands = [polynomials.product([constant, body]) for constant, body in parts]
    return polynomials.total(summands) if summands else None, rest


def _body_for(context: Context, average: Average, atom: Term) -> Term | None:
    """A body that the average takes to the atom, by a change of measure or of the order of binders if need be."""
    atom = unfolded(atom) if is_named_integral(atom) else atom
    direct = average.body_of(atom)
    if direct is not None or not is_average(atom, context):
        return direct
    if atom.op is average.op and is_measure(atom.args[0].sort):
        return average.weighted_body_of(context, atom)
    outer, body = average_of(context, atom, average.point)
    inside, rest = _gathered(context, average, polynomials.polynomial(spelled_out(body)))
    if inside is None or (rest and not is_law(average.place[0].sort)):
        return None
    return outer.of(inside + polynomials.as_term(rest) if rest else inside)


def _is_one_of_many(average: Average) -> bool:
    """Whether it is over one of a sequence of laws. That is seldom worth entering."""
    return isinstance(average.place[0], Call) and is_measure(average.place[0].sort)


def _candidates(context: Context, value: Polynomial, whole: Term) -> list[Average]:
    """The averages under which a polynomial might be gathered, the most promising first."""
    factors = [atom for monomial in value for atom in monomial]
    found = [average_of(context, a, whole)[0] for a in factors if is_average(a, context) or is_named_integral(a)]
    shared = [average for average in found if not _is_one_of_many(average) or found.count(average) > 1]
    if shared or (len(set(factors)) > 1 and not context.free <= context.root.free):
        found = shared
    found = list(dict.fromkeys(found))
    mentioned = {head(part) for part in subterms(polynomials.as_term(value))}
    has_several_measures = sum(is_measure(average.place[0].sort) for average in found) > 1
    for base, weight in [pair for average in found for pair in average.underlying(context)]:
        if base not in found and (has_several_measures or head(weight) in mentioned):
            found.append(base)

    def left_outside(average: Average) -> int:
        return sum(is_total(atom) for monomial in _gathered(context, average, value)[1] for atom in monomial)

    return sorted(found, key=left_outside)[:MAX_AVERAGES] if len(found) > 1 else found


def by_gathering(context: Context, goal: Term, effort: Effort, facts: Sequence[Theorem] = ()) -> Theorem | None:
    """A relation between sums or integrals, from one at each point; with `facts`, less a multiple of one of them.

    >>> uses(by_gathering, Sum(t, exp(f(t))) >= n + Sum(t, f(t)), n >= 0)
    True
    """
    shape = as_difference(goal)
    if shape is None:
        return None
    relation, difference = shape
    value = polynomials.polynomial(spelled_out(difference))
    for average in _candidates(context, value, difference):
        slacks = islice(_slacks(context, average, relation, value, facts), MAX_MULTIPLES) if facts else [None]
        for slack in slacks:
            found = _gather(context, average, relation, difference, slack, effort)
            if found is not None:
                if effort > Effort.SIDE:
                    _note(context, average)
                return linear(goal, found)
    return None


def _slacks(
    context: Context, average: Average, relation: Op, value: Polynomial, facts: Sequence[Theorem]
) -> Iterator[Theorem]:
    """Multiples of known facts, each of the form `slack >= 0` or `slack == 0`, that may be what a goal has to spare."""
    for fact in reversed(facts):
        shape = as_difference(fact.conclusion)
        if shape is None or (relation is ops.EQ and shape[0] is not ops.EQ) or average.point in shape[1].free:
            continue
        theirs = polynomials.polynomial(spelled_out(shape[1]))
        inside, their_rest = _gathered(context, average, theirs)
        if inside is None:
            continue
        ratios = [polynomials.divided(_gathered(context, average, value)[1], their_rest)]
        for atom in atoms(shape[1]):
            if _body_for(context, average, atom) is not None:
                ratios.append(polynomials.divided(_coefficient(value, atom), _coefficient(theirs, atom)))
        known, wanted = (ops.EQ if op is ops.EQ else ops.GE for op in (shape[0], relation))
        for multiple in dict.fromkeys(m for ratio in ratios if ratio is not None for m in (ratio, -ratio)):
            signs = [] if known is ops.EQ else [context.holds(multiple >= 0)]
            if all(signs):
                premises = [linear(known(shape[1], 0), fact), *filter(None, signs)]
                yield _MULTIPLE[wanted, known](multiple, shape[1], given=premises)


def _coefficient(value: Polynomial, atom: Term) -> Polynomial:
    return {polynomials.without(monomial, atom): c for monomial, c in value.items() if atom in monomial}


def _arrangements(context: Context, average: Average, body: Term, rest: Polynomial) -> list[tuple[Term, Term, Term]]:
    """Ways to write "the average of the body, plus the rest": a factor on the whole, a body, and what stays outside."""
    remainder, mass = polynomials.as_term(rest), average.mass
    if not rest:
        return [(ONE, body, ZERO)]
    options: list[tuple[Term, Term, Term]]
    if mass is None:
        units = average.units(context)
        if len(units) > 1:
            units.append(polynomials.total(units) / len(units))
        options = [(ONE, body + remainder * unit, ZERO) for unit in units]
    else:
        count = polynomials.as_term(polynomials.polynomial(mass))
        share = polynomials.divided(rest, polynomials.polynomial(count))
        options = [(count, count * body + remainder, ZERO) if share is None else (ONE, body + share, ZERO)]
    if not options or average.point.sort is INT or totals(remainder):
        options.insert(0, (ONE, body, remainder))
    return options


def _gather(
    context: Context, average: Average, relation: Op, difference: Term, slack: Theorem | None, effort: Effort
) -> Theorem | None:
    weak = ops.EQ if relation is ops.EQ else ops.GE
    slack = slack or linear(weak(0, 0))
    whole = difference - left(slack)
    body, rest = _gathered(context, average, polynomials.polynomial(spelled_out(whole)))
    options = _arrangements(context, average, ZERO if body is None else body, rest)
    moved = [total for total in totals(whole) if total.args[:1] != average.place]
    if rest and average.mass is None:
        moved += map(average.of, average.units(context))
    context = context.knowing(*(link for total in moved for link in average.moved_here(context, total)))
    for factor, summand, outside in options:
        is_deep = effort > Effort.SIDE and context.nesting < MAX_NESTING
        if is_deep and not can_be_gathered(right(average.inside(context).simplified(summand >= 0))):
            continue  # the shallow attempt has tried it
        if effort > Effort.SIDE:
            context.spend(GUESS)
        care = min(effort, Effort.ROUTINE) if totals(outside) else Effort.EVIDENT if len(options) > 1 else effort
        positive = context.evident(factor > 0)
        spare = positive and context.prove(weak(outside, 0), care)
        each = partial(Context.prove, goal=relation(summand, 0), effort=effort)
        sign = spare and average.signed(context, summand, relation, each)
        same = sign and _same(context, average.of(summand) + outside, factor * whole)
        if same is not None and sign is not None and positive is not None and spare is not None:
            given = [next(pieces(sign)), positive, spare, slack, same]
            return _CONCLUDE[relation](average.of(summand), factor, difference, outside, left(slack), given=given)
    return None


def _same(context: Context, first: Term, second: Term) -> Theorem | None:
    """That two terms are equal, by linearity and the facts."""
    one, other = context.canonical(first), context.canonical(second)
    if right(one) == right(other):
        return kernel.transitive(one, kernel.symmetric(other))
    return context.holds(Eq(first, second))


def _monomials(goal: Term) -> Polynomial:
    shape = as_difference(goal)
    return polynomials.polynomial(spelled_out(shape[1])) if shape else {}


def is_linear_in_totals(goal: Term) -> bool:
    holding = ([factor for factor in monomial if totals(factor)] for monomial in _monomials(goal) or [(goal, goal)])
    return all(not found or found == list(atoms(found[0])) for found in holding)


def factors_of(goal: Term) -> set[Term]:
    """The factors of the terms of a relation, multiplied out."""
    return {factor for monomial in _monomials(goal) for factor in monomial}


def can_be_gathered(goal: Term, constants: frozenset[Var] = frozenset()) -> bool:
    """Whether a sum or an integral is a factor of one of the goal's terms. One of many laws counts if it is alone."""
    factors = {factor for factor in factors_of(goal) if not factor.free <= constants}
    laws = [factor.args[0] for factor in factors if is_total(factor) and is_measure(factor.args[0].sort)]
    if any(not isinstance(law, Call) or laws.count(law) > 1 or len(factors) == 1 for law in laws):
        return True
    return any(is_app(factor, ops.SUM, definitions.INDICATOR) and totals(factor) for factor in factors)


# What gathering shows of the totals in a goal


def sign_facts(context: Context, total: App, prove: Callable[[Op], Theorem | None]) -> list[Theorem]:
    """That a total is nonnegative, and positive, as far as `prove` shows these relations to 0."""
    nonnegative = _once_for_a_step(context, (ops.GE, total), partial(prove, ops.GE))
    if nonnegative is None:
        return []
    if is_app(as_lambda(total.args[-1]).body, definitions.INDICATOR):
        return [nonnegative]
    positive = _once_for_a_step(context, (ops.GT, total), partial(prove, ops.GT))
    return [nonnegative, positive] if positive else [nonnegative]


def sign_and_size(context: Context, total: App) -> list[Theorem]:
    """An average of nonnegative terms is nonnegative, and one of terms at most 1 is at most its mass.

    >>> uses(sign_and_size, Sum(t, Ind(f(t) > 0)) ** 2 <= n**2, n >= 0)
    True
    """
    average, body = average_of(context, total)

    def signed(relation: Op) -> Theorem | None:
        return average.signed(context, body, relation, lambda inner: inner.holds(relation(body, 0)))

    found = sign_facts(context, total, signed)
    if len(found) == 1 and average.mass is not None and not totals(body):
        small = total <= average.of(1)
        found += filter(None, [_once_for_a_step(context, small, partial(by_gathering, context, small, Effort.SIDE))])
    return found


def _once_for_a_step(context: Context, key: object, prove: Callable[[], Theorem | None]) -> Theorem | None:
    """A subgoal seldom knows a sign that its parent did not, so a failure is not tried again there."""
    found = None if key in context.search.failures and context.nesting else context.shared(key, prove)
    if found is None:
        context.search.failures.add(key)
    return found


def comparisons(context: Context, found: Sequence[App]) -> Iterator[Theorem]:
    """Which of some averages over one place is the smaller, where that holds at each point."""
    for first, second in permutations([total for total in found if is_average(total, context)][:MAX_COMPARED], 2):
        if first.op is second.op and first.args[:-1] == second.args[:-1]:
            prove = partial(by_gathering, context, first <= second, Effort.SIDE)
            yield from filter(None, [context.once(("compared", first, second), prove, None)])
