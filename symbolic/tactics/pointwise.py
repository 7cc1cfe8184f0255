"""Relations between sums or expectations, proved term by term or outcome by outcome.

Both sides are gathered under one binder. That is only a guess: normal forms then check it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import densities, polynomials, sums
from symbolic.tactics.almost import almost_surely, weakened
from symbolic.tactics.context import MAX_NESTING, Context, Effort
from symbolic.tactics.derived import Schema, implied, left, linear, pieces, right, use
from symbolic.tactics.polynomials import Polynomial
from symbolic.tactics.shapes import as_lambda, atoms, head, new_variable, opened
from symbolic.terms import definitions, ops
from symbolic.terms.build import reals
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import FALSE, Eq, Implies, between, is_app
from symbolic.terms.memory import memo
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT, is_law, is_number
from symbolic.terms.tree import App, Call, Num, Op, Term, Var, bind, subterms, transform

MAX_CARRIERS, MAX_MULTIPLES = 3, 4
m, n, d, r, s = reals("m n d r s")
# A gathered part m and a remainder r make up n times the difference d, less the slack s of a known fact.
_CONCLUDE = {
    relation: Schema(
        [m, n, d, r, s], Implies(relation(m, 0), n > 0, weak(r, 0), weak(s, 0), Eq(m + r, n * (d - s)), relation(d, 0))
    )
    for relation, weak in ((ops.GE, ops.GE), (ops.GT, ops.GE), (ops.EQ, ops.EQ))
}


def signed(context: Context, binder: App, relation: Op, effort: Effort) -> Theorem | None:
    """binder >= 0, > 0 or == 0, if its body is so throughout. For a sum, >= comes with a bound on each term."""
    if binder.op is ops.SUM:
        index, body, inside = context.in_range(binder)
        each = inside.prove(relation(body, 0), effort)
        return each and _of_sum(context, binder, index, each)
    measure, integrand = binder.args
    point, body = opened(integrand, context.free, binder.free)
    sure = almost_surely(context, measure, point, body, lambda inner: inner.prove(relation(body, 0), effort))
    return sure and _of_integral(context, binder, point, sure)


def _of_sum(context: Context, binder: App, index: Var, each: Theorem) -> Theorem | None:
    low, high, summand = binder.args
    if is_app(each.conclusion, ops.EQ):
        return kernel.transitive(sums.termwise(binder, index, each), sums.of_zeros(low, high))
    weak = sums.throughout(binder, index, linear(left(each) >= 0, each))
    found = kernel.modus_ponens(use("sum_nonnegative", low, high, summand), weak)
    if is_app(each.conclusion, ops.GE):
        return found
    in_range = context.evident(between(low, low, high))
    if in_range is None:
        return None
    first = kernel.modus_ponens(kernel.specialise(sums.throughout(binder, index, each), low), in_range)
    return linear(binder > 0, first, kernel.modus_ponens(kernel.specialise(kernel.split(found)[1], low), in_range))


def _of_integral(context: Context, binder: App, point: Var, sure: Theorem) -> Theorem | None:
    measure, integrand = binder.args
    claim, zero = right(sure)(point), bind(point, 0)
    if is_app(claim, ops.EQ):
        same = kernel.split(kernel.modus_ponens(use("integral_congruent", measure, integrand, zero), sure))[1]
        return kernel.transitive(same, kernel.split(use("integral_of_zero", measure))[1])
    weak = weakened(measure, point, [sure], linear(integrand(point) >= 0, kernel.assume(claim)))
    found = implied(use("integral_nonnegative", measure, integrand), context.holds(ops.INTEGRABLE(*binder.args)), weak)
    if found is None or is_app(claim, ops.GE):
        return found and kernel.split(found)[0]
    if not is_law(measure.sort):
        return None
    # Were the integral 0, then 1 = 0 would hold almost surely, and so in expectation.
    nonnegative, vanishing = kernel.split(found)
    null = kernel.modus_ponens(vanishing, kernel.assume(left(vanishing)))
    absurd = linear(Eq(1, 0), kernel.assume(claim), kernel.assume(right(null)(point)))
    same = kernel.modus_ponens(
        use("integral_congruent", measure, bind(point, 1), zero), weakened(measure, point, [sure, null], absurd)
    )
    false = linear(FALSE, same, use("expectation_constant", measure, 1), use("expectation_constant", measure, 0))
    return linear(binder > 0, nonnegative, kernel.discharge(left(vanishing), false))


@memo
def spelled_out(term: Term) -> Term:
    """The term with probabilities and variances as the expectations that they are."""
    kinds = (definitions.PROBABILITY, definitions.VARIANCE, definitions.INTEGRAL_ABOVE, definitions.INTEGRAL_BELOW)
    return transform(
        term, lambda part, _: spelled_out(unfolded(part)) if is_app(part, *kinds) and not part.loose else None
    )


@dataclass(frozen=True)
class Carrier:
    """A range of integers or a measure, which several binders may share."""

    op: Op
    place: tuple[Term, ...]

    def lifted(self, context: Context, atom: Term, variable: Var) -> Term | None:
        """A body that this carrier's binder takes to the atom."""
        if is_app(atom, self.op) and atom.args[:-1] == self.place:
            return atom.args[-1](variable)
        if is_app(atom, definitions.KL) and self.op is ops.INTEGRAL:
            return self.lifted(context, unfolded(atom), variable)
        if is_app(atom, ops.INTEGRAL) and self.op is ops.INTEGRAL:
            bases = map(densities.parts, densities.densities_of(context, atom.args[0]))
            return next((p(variable) * atom.args[1](variable) for _, p, base in bases if base == self.place[0]), None)
        if not is_app(atom, ops.SUM, ops.INTEGRAL) or (atom.op is ops.INTEGRAL and self.op is ops.INTEGRAL):
            return None
        inner, body = opened(atom.args[-1], context.free, atom.free, variable.free)
        lifted, rest = self.gathered(context, polynomials.polynomial(spelled_out(body)), variable)
        if not lifted or (rest and not is_law(self.place[0].sort)):
            return None
        return atom.op(
            *atom.args[:-1], bind(inner, polynomials.total([*lifted, *[polynomials.as_term(rest)] * bool(rest)]))
        )

    def gathered(self, context: Context, value: Polynomial, variable: Var) -> tuple[list[Term], Polynomial]:
        """The bodies of the monomials that this carrier can take, and the other monomials."""
        lifted, rest = [], {}
        for monomial, coefficient in value.items():
            for atom in monomial:
                body = self.lifted(context, atom, variable)
                if body is not None:
                    lifted.append(polynomials.as_term({(*polynomials.without(monomial, atom), body): coefficient}))
                    break
            else:
                rest[monomial] = coefficient
        return lifted, rest


def _carriers(context: Context, value: Polynomial) -> list[Carrier]:
    found = []
    for atom in (atom for monomial in value for atom in monomial):
        if is_app(atom, ops.SUM, ops.INTEGRAL):
            found.append(Carrier(atom.op, atom.args[:-1]))
        elif is_app(atom, definitions.KL):
            found.append(Carrier(ops.INTEGRAL, atom.args[:1]))
    # The law of one arm is worth entering only if two terms share it, or if the step has nothing else.
    shared = [c for c in found if c.op is ops.SUM or not isinstance(c.place[0], Call) or found.count(c) > 1]
    found = shared or found * (
        len({f for monomial in value for f in monomial}) == 1 or context.free <= context.root.free
    )
    measures = list(dict.fromkeys(carrier.place[0] for carrier in found if carrier.op is ops.INTEGRAL))
    mentioned = {head(part) for part in subterms(polynomials.as_term(value))}
    for density in (density for measure in measures for density in densities.densities_of(context, measure)):
        _, function, base = densities.parts(density)
        if len(measures) > 1 or head(as_lambda(function).body) in mentioned:
            found.append(Carrier(ops.INTEGRAL, (base,)))

    def promise(carrier: Carrier) -> int:
        """Fewer binders left outside is better."""
        rest = carrier.gathered(context, value, _variable(context, carrier, polynomials.as_term(value)))[1]
        return sum(is_app(atom, ops.SUM, ops.INTEGRAL, definitions.KL) for monomial in rest for atom in monomial)

    carriers = list(dict.fromkeys(found))
    return sorted(carriers, key=promise)[:MAX_CARRIERS] if len(carriers) > 1 else carriers


def _variable(context: Context, carrier: Carrier, term: Term) -> Var:
    sort = INT if carrier.op is ops.SUM else carrier.place[0].sort.parts[0]
    return new_variable(sort, context.free, term.free)


def as_difference(statement: Term) -> tuple[Op, Term] | None:
    """A relation between numbers as `difference >= 0`, `> 0` or `== 0`."""
    negated = is_app(statement, ops.NOT)
    relation = statement.args[0] if negated and isinstance(statement, App) else statement
    if not is_app(relation, ops.LE, ops.LT, ops.GE, ops.GT, ops.EQ) or not is_number(relation.args[0].sort):
        return None
    if relation.op is ops.EQ:
        return None if negated else (ops.EQ, relation.args[0] - relation.args[1])
    small, large = relation.args if (relation.op in (ops.LE, ops.LT)) != negated else relation.args[::-1]
    return (ops.GT if (relation.op in (ops.LT, ops.GT)) != negated else ops.GE), large - small


def by_gathering(context: Context, goal: Term, effort: Effort, facts: Sequence[Theorem] = ()) -> Theorem | None:
    """Close a relation between sums or expectations pointwise; with `facts`, less a multiple of one of them."""
    shape = as_difference(goal)
    if shape is None:
        return None
    relation, difference = shape
    value = polynomials.polynomial(spelled_out(difference))
    for carrier in _carriers(context, value):
        slacks = islice(_slacks(context, carrier, relation, value, facts), MAX_MULTIPLES) if facts else [None]
        for slack in slacks:
            found = _gather(context, carrier, relation, difference, slack, effort)
            if found is not None:
                if effort > Effort.SIDE:
                    context.note(remark("term by term" if carrier.op is ops.SUM else "outcome by outcome"))
                return linear(goal, found)
    return None


def _slacks(
    context: Context, carrier: Carrier, relation: Op, value: Polynomial, facts: Sequence[Theorem]
) -> Iterator[Theorem]:
    """Multiples of known facts, each of the form `slack >= 0` or `slack == 0`, that may be what a goal has to spare."""
    variable = _variable(context, carrier, polynomials.as_term(value))
    seen = set()
    for fact in reversed(facts):
        shape = as_difference(fact.conclusion)
        if shape is None or (relation is ops.EQ and shape[0] is not ops.EQ):
            continue
        theirs = polynomials.polynomial(spelled_out(shape[1]))
        lifted, their_rest = carrier.gathered(context, theirs, variable)
        if not lifted:
            continue
        ratios = [_ratio(carrier.gathered(context, value, variable)[1], their_rest)]
        for atom in atoms(shape[1]):
            if carrier.lifted(context, atom, variable) is not None:
                ratios.append(_ratio(_coefficient(value, atom), _coefficient(theirs, atom)))
        for ratio in (ratio for ratio in ratios if ratio is not None):
            for multiple in (ratio, -ratio):
                slack = None if (multiple, fact) in seen else _multiple(context, multiple, fact, relation)
                seen.add((multiple, fact))
                if slack is not None:
                    yield slack


def _multiple(context: Context, factor: Term, fact: Theorem, relation: Op) -> Theorem | None:
    shape = as_difference(fact.conclusion)
    assert shape is not None
    known, wanted = (ops.EQ if op is ops.EQ else ops.GE for op in (shape[0], relation))
    signs = [] if known is ops.EQ else [context.holds(factor >= 0)]
    return implied(_MULTIPLE[wanted, known](factor, shape[1]), linear(known(shape[1], 0), fact), *signs)


_MULTIPLE = {
    (ops.EQ, ops.EQ): Schema([m, d], Implies(Eq(d, 0), Eq(m * d, 0))),
    (ops.GE, ops.EQ): Schema([m, d], Implies(Eq(d, 0), m * d >= 0)),
    (ops.GE, ops.GE): Schema([m, d], Implies(d >= 0, m >= 0, m * d >= 0)),
}


def _coefficient(value: Polynomial, atom: Term) -> Polynomial:
    return {polynomials.without(monomial, atom): c for monomial, c in value.items() if atom in monomial}


def _ratio(above: Polynomial, below: Polynomial) -> Term | None:
    """above / below, if below is one monomial that divides it."""
    if not above or len(below) != 1:
        return None
    ((divisor, scale),) = below.items()
    for factor in divisor:
        if not all(factor in monomial for monomial in above):
            return None
        above = _coefficient(above, factor)
    return polynomials.as_term({monomial: c / scale for monomial, c in above.items()})


def _gather(
    context: Context, carrier: Carrier, relation: Op, difference: Term, slack: Theorem | None, effort: Effort
) -> Theorem | None:
    weak = ops.EQ if relation is ops.EQ else ops.GE
    slack = slack or linear(weak(0, 0))
    whole = difference - left(slack)
    variable = _variable(context, carrier, whole)
    lifted, rest = carrier.gathered(context, polynomials.polynomial(spelled_out(whole)), variable)
    body, remainder = polynomials.total(lifted), polynomials.as_term(rest)
    options: list[tuple[Term, Term, Term]] = []  # the weight, the body and what stays outside
    if rest and carrier.op is ops.SUM:
        count = polynomials.as_term(polynomials.polynomial(carrier.place[1] - carrier.place[0] + 1))
        share = _ratio(rest, polynomials.polynomial(count))
        options.append((count, count * body + remainder, Num(0)) if share is None else (Num(1), body + share, Num(0)))
    elif rest and is_law(carrier.place[0].sort):
        options.append((Num(1), body + remainder, Num(0)))
    elif rest and (weights := _densities_against(context, carrier.place[0])):
        # A constant goes under the integral as a multiple of a density, or of the average of them all.
        masses = (equivalents(context, ops.INTEGRAL(*carrier.place, weight)) for weight in weights)
        context = context.knowing(*(link for mass in masses for link in mass))
        spread = [weight(variable) for weight in weights]
        spread += [polynomials.total(spread) / len(spread)] * (len(spread) > 1)
        options += [(Num(1), body + remainder * weight, Num(0)) for weight in spread]
    if not options or carrier.op is ops.SUM or has_binders(remainder):
        options.insert(0, (Num(1), body, remainder))
    moved = [
        a for a in atoms(spelled_out(whole)) if is_app(a, ops.INTEGRAL, definitions.KL) and a.args[:1] != carrier.place
    ]
    if carrier.op is ops.INTEGRAL:
        context = context.knowing(*(link for atom in moved for link in equivalents(context, atom)))
    for weight, summand, outside in options:
        deep = effort > Effort.SIDE and context.nesting < MAX_NESTING
        inside = (
            context.supposing(between(carrier.place[0], variable, carrier.place[1]))
            if carrier.op is ops.SUM
            else context
        )
        if deep and not can_be_gathered(right(inside.simplified(summand >= 0))):
            continue  # the shallow attempt has tried it
        if effort > Effort.SIDE and not context.search.may_attempt():
            return None
        positive = context.evident(weight > 0)
        if has_binders(outside):
            spare = positive and context.prove(weak(outside, 0), min(effort, Effort.ROUTINE))
        else:
            spare = positive and context.prove(weak(outside, 0), Effort.EVIDENT if len(options) > 1 else effort)
        binder = carrier.op(*carrier.place, bind(variable, summand))
        sign = spare and signed(context, binder, relation, effort)
        same = sign and _same(context, binder + outside, weight * whole)
        if same is not None and sign is not None and positive is not None and spare is not None:
            given = [next(pieces(sign)), positive, spare, slack, same]
            return _CONCLUDE[relation](binder, weight, difference, outside, left(slack), given=given)
    return None


def _densities_against(context: Context, base: Term) -> list[Term]:
    known = map(densities.parts, context.stating(ops.HAS_DENSITY))
    return [density for _, density, theirs in known if theirs == base][:2]


def has_binders(term: Term) -> bool:
    return any(is_app(atom, ops.SUM, ops.INTEGRAL, ops.PRODUCT, definitions.KL) for atom in atoms(spelled_out(term)))


def is_linear_in_binders(goal: Term) -> bool:
    shape = as_difference(goal)
    monomials = polynomials.polynomial(spelled_out(shape[1])) if shape else [(goal, goal)]
    holding = ([factor for factor in monomial if has_binders(factor)] for monomial in monomials)
    return all(not found or found == list(atoms(found[0])) for found in holding)


def factors_of(goal: Term) -> set[Term]:
    """The factors of the terms of a relation, multiplied out."""
    shape = as_difference(goal)
    return (
        {factor for monomial in polynomials.polynomial(spelled_out(shape[1])) for factor in monomial}
        if shape
        else set()
    )


def can_be_gathered(goal: Term, constants: frozenset[Var] = frozenset()) -> bool:
    """Whether a sum or an expectation is a factor of one of the goal's terms. A moment of one arm counts if alone."""
    factors = {factor for factor in factors_of(goal) if not factor.free <= constants}
    laws = [factor.args[0] for factor in factors if is_app(factor, ops.INTEGRAL, definitions.KL)]
    if any(not isinstance(law, Call) or laws.count(law) > 1 or len(factors) == 1 for law in laws):
        return True
    return any(is_app(factor, ops.SUM, definitions.INDICATOR) and has_binders(factor) for factor in factors)


def _same(context: Context, first: Term, second: Term) -> Theorem | None:
    """That two terms are equal, by linearity and the facts."""
    one, other = context.canonical(first), context.canonical(second)
    if right(one) == right(other):
        return kernel.transitive(one, kernel.symmetric(other))
    return context.holds(Eq(first, second))


def equivalents(context: Context, atom: Term) -> Iterator[Theorem]:
    """For each other measure that an integral or a divergence moves to: that it is integrable there, and equal."""
    if is_app(atom, definitions.KL):
        yield from equivalents(context, unfolded(atom))
    elif is_app(atom, ops.INTEGRAL):
        for equivalence, equation in densities.changes_of_measure(context, atom):
            integrable = context.holds(left(equivalence))
            if integrable is not None:
                yield kernel.conjoin(kernel.convert(equivalence, integrable), kernel.modus_ponens(equation, integrable))
