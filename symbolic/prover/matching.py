"""Find the values of a pattern's variables at which it speaks of a given term. Function variables match too.

A match only proposes values: what it takes to get from the instance to the term is left to the other tactics.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import and_

from symbolic.prover import polynomials
from symbolic.prover.polynomials import Polynomial
from symbolic.terms import definitions, ops
from symbolic.terms.errors import SortError
from symbolic.terms.inspection import ORDERS, RING, as_lambda, head, smaller_first, spine
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import fits, is_number
from symbolic.terms.tree import App, Call, Lam, Term, Var, bind, children, replace, substitute

type Values = Mapping[Var, Term]
_MIRROR = {ops.LE: ops.GE, ops.GE: ops.LE, ops.LT: ops.GT, ops.GT: ops.LT}
_MIRROR |= {op: op for op in (ops.ADD, ops.MUL, ops.EQ, ops.NE)}


def matches(pattern: Term, target: Term, unknowns: frozenset[Var], values: Values) -> Iterator[Values]:
    """Each extension of `values` under which the pattern is the target, up to the order of commuting operands.

    Under a binder, where that fails, up to constant factors, constant terms and the side on which a term stands.

    >>> from symbolic.terms.build import probability, random_variable, reals
    >>> P, X, Y, (a, b) = probability("P"), random_variable("X"), random_variable("Y"), reals("a b")
    >>> pattern = P(X >= a)
    >>> next(matches(pattern, P(2 * b <= Y**2), pattern.free - {P.term}, {}))[a] == 2 * b
    True
    >>> pattern = P(X - P.E(X) >= a)
    >>> next(matches(pattern, P(Y > b), pattern.free - {P.term}, {}))[a].free == (b - P.E(Y)).free
    True
    """
    return _match(pattern, target, unknowns, values, ())


def _match(
    pattern: Term, target: Term, unknowns: frozenset[Var], values: Values, bound: tuple[Var, ...]
) -> Iterator[Values]:
    if pattern.free.isdisjoint(unknowns):
        if pattern == target:
            yield values
    elif isinstance(applied := head(pattern), Var) and applied in unknowns:
        yield from _flexible(applied, pattern, target, unknowns, values, bound)
    elif isinstance(pattern, Lam) and isinstance(target, Lam) and pattern.domain is target.domain:
        local = Var(f"?bound{len(bound)}", pattern.domain)
        yield from _match(pattern(local), target(local), unknowns, values, (*bound, local))
    elif isinstance(pattern, Call) and isinstance(target, Call):
        yield from _each(
            (pattern.function, pattern.argument), (target.function, target.argument), unknowns, values, bound
        )
    elif isinstance(pattern, App):
        found = list(_by_operands(pattern, target, unknowns, values, bound))
        if pattern.op in (*ORDERS, ops.MUL) and found and not pattern.free.isdisjoint(bound):
            # Where the operands match only loosely, what is left over in one belongs in the other.
            exact = [v for v in found if {substitute(side, v) for side in pattern.args} == set(children(target))]
            found = exact or list(_rearranged(pattern, target, unknowns, values, bound)) or found
        yield from found or (
            () if pattern.free.isdisjoint(bound) else _rearranged(pattern, target, unknowns, values, bound)
        )


def _by_operands(
    pattern: Term, target: Term, unknowns: frozenset[Var], values: Values, bound: tuple[Var, ...]
) -> Iterator[Values]:
    assert isinstance(pattern, App)
    if is_app(target, pattern.op):
        yield from _each(pattern.args, target.args, unknowns, values, bound)
    if isinstance(target, App) and _MIRROR.get(pattern.op) is target.op:
        yield from _each(pattern.args, target.args[::-1], unknowns, values, bound)


def _affine(term: Term, bound: tuple[Var, ...]) -> tuple[Polynomial, Term, Polynomial] | None:
    """The term as scale * core + offset, where the scale is a monomial and only the core mentions bound variables."""
    try:
        value = polynomials.polynomial(term)
    except polynomials.TooLarge:
        return None
    moving = [(m, c) for m, c in polynomials.in_order(value) if any(not f.free.isdisjoint(bound) for f in m)]
    if not moving:
        return None
    common = reduce(and_, (Counter(f for f in monomial if f.free.isdisjoint(bound)) for monomial, _ in moving))
    size = abs(moving[0][1]) * (-1 if all(c < 0 for _, c in moving) else 1)
    core = polynomials.as_term({tuple((Counter(monomial) - common).elements()): c / size for monomial, c in moving})
    return {tuple(common.elements()): size}, core, polynomials.plus(value, dict(moving), -1)


def _rearranged(
    pattern: App, target: Term, unknowns: frozenset[Var], values: Values, bound: tuple[Var, ...]
) -> Iterator[Values]:
    """Match the parts that mention bound variables, and solve for an unknown factor and an unknown term."""
    compares = pattern.op in ORDERS
    if compares and is_app(target, *ORDERS):
        mine, other = (large - small for small, large in (smaller_first(pattern), smaller_first(target)))
    elif (pattern.op in RING or pattern.op is ops.DIV) and is_number(target.sort):
        mine, other = pattern, target
    else:
        return
    ours, theirs = _affine(substitute(mine, values), bound), _affine(other, bound)
    if ours is None or theirs is None or (is_app(ours[1], *RING) and not ours[1].free.isdisjoint(unknowns)):
        return
    ((factors, size),), ((their_factors, their_size),) = ours[0].items(), theirs[0].items()
    ratio = polynomials.as_term({their_factors: their_size / size})
    if len(factors) == 1 and isinstance(scale := factors[0], Var) and scale in unknowns:
        values, core = _assigned(values, scale, ratio), theirs[1]
    elif not factors and not (compares and their_size / size < 0):
        core = theirs[1] if (their_factors, their_size) == ((), size) else ratio * theirs[1]
    else:
        return
    inner = ours[1]
    is_quotient = is_app(inner, ops.DIV)  # it would be rearranged into itself
    for found in (_by_operands if is_quotient else _match)(inner, core, unknowns, values, bound):
        rest = polynomials.polynomial(substitute(polynomials.as_term(polynomials.plus(ours[2], theirs[2], -1)), found))
        missing = list(polynomials.as_term(rest).free & unknowns)
        solved = polynomials.solved_for(rest, missing[0]) if len(missing) == 1 else None
        yield found if solved is None or missing[0] in solved.free else _assigned(found, missing[0], solved)


def _assigned(values: Values, unknown: Var, value: Term) -> Values:
    return {**values, unknown: value} if fits(value.sort, unknown.sort) else values


def _each(
    patterns: tuple[Term, ...],
    targets: tuple[Term, ...],
    unknowns: frozenset[Var],
    values: Values,
    bound: tuple[Var, ...],
) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    for extended in _match(patterns[0], targets[0], unknowns, values, bound):
        yield from _each(patterns[1:], targets[1:], unknowns, extended, bound)


def _flexible(
    unknown: Var, pattern: Term, target: Term, unknowns: frozenset[Var], values: Values, bound: tuple[Var, ...]
) -> Iterator[Values]:
    """An unknown, applied to arguments or to none."""
    arguments = [substitute(argument, values) for argument in spine(pattern)[1]]
    if unknown in values:
        yield from _match(values[unknown](*arguments), target, unknowns, values, bound)
        return
    if any(not argument.free.isdisjoint(unknowns) for argument in arguments):
        # f(x) with both unknown can only be read off a call.
        if isinstance(pattern, Call) and isinstance(target, Call):
            yield from _each(
                (pattern.function, pattern.argument), (target.function, target.argument), unknowns, values, bound
            )
        return
    value, sort = target, unknown.sort
    parameters = []
    for position in range(len(arguments)):
        parameters.append(Var(f"?parameter{position}", sort.parts[0]))
        sort = sort.parts[1]
    try:
        value = replace(target, dict(zip(arguments, parameters, strict=True))) if arguments else target
    except SortError:
        return
    if any(
        isinstance(argument, Call) and p not in value.free for argument, p in zip(arguments, parameters, strict=True)
    ):
        return  # any term is a constant function of a random variable, but that is never what is meant
    for parameter in reversed(parameters):
        value = bind(parameter, value, "x")
    if value.free.isdisjoint(bound) and fits(value.sort, unknown.sort):
        yield {**values, unknown: value}


@memo
def _comparisons(statement: Term, prefix: str) -> tuple[tuple[Term, Term], ...]:
    """The smaller and the larger side of each inequality that a statement concludes, under its quantifiers."""
    if is_app(statement, ops.FORALL, ops.ALMOST_EVERYWHERE):
        binder = as_lambda(statement.args[-1])
        return _comparisons(binder(Var(prefix, binder.domain)), prefix + "'")
    if is_app(statement, ops.AND, ops.IMPLIES):
        parts = statement.args[1:] if statement.op is ops.IMPLIES else statement.args
        return tuple(pair for part in parts for pair in _comparisons(part, prefix))
    if not is_app(statement, *ORDERS):
        return ()
    small, large = smaller_first(statement)
    return ((-large, small.args[0]), (small.args[0], large)) if is_app(small, definitions.ABS) else ((small, large),)


def limits(unknown: Var, premises: Iterable[Term], facts: Iterable[Term]) -> Iterator[Term]:
    """Where the premises have an unknown as a bound on a random variable or a sequence, the facts' bounds on that.

    >>> from symbolic.terms.build import Abs, probability, random_variable, reals, surely
    >>> P, X, (a, c) = probability("P"), random_variable("X"), reals("a c")
    >>> list(limits(a, [P.almost_surely(a <= X)], [surely(Abs(X) < c)]))
    [-c]
    """
    pairs = (pair for premise in premises for pair in _comparisons(premise, "?wanted") if unknown in pair)
    wanted = [pair for pair in pairs if any(variable.name.startswith("?wanted") for variable in ops.LE(*pair).free)]
    for fact in facts if wanted else ():
        for known, pair in ((known, pair) for known in _comparisons(fact, "?known") for pair in wanted):
            end = pair.index(unknown)
            for values in matches(known[1 - end], pair[1 - end], known[1 - end].free - fact.free, {}):
                limit = substitute(known[end], values)
                if not any(variable.name.startswith("?") for variable in limit.free) and fits(limit.sort, unknown.sort):
                    yield limit
