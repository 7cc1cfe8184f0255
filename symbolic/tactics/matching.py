"""Find the values of a pattern's variables that make it a given term. Function variables match too."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from symbolic.tactics.shapes import call_arguments, head
from symbolic.terms import ops
from symbolic.terms.errors import SortError
from symbolic.terms.sorts import fits
from symbolic.terms.tree import App, Call, Lam, Term, Var, bind, replace, substitute

Values: TypeAlias = Mapping[Var, Term]
_MIRROR = {ops.LE: ops.GE, ops.GE: ops.LE, ops.LT: ops.GT, ops.GT: ops.LT}
_MIRROR |= {op: op for op in (ops.ADD, ops.MUL, ops.EQ, ops.NE)}


def matches(pattern: Term, target: Term, unknowns: frozenset[Var], values: Values) -> Iterator[Values]:
    """Each extension of `values` under which the pattern is the target, up to the order of commuting operands.

    >>> from symbolic.terms.build import probability, random_variable, reals
    >>> P, X, Y, (a, b) = probability("P"), random_variable("X"), random_variable("Y"), reals("a b")
    >>> pattern = P(X >= a)
    >>> next(matches(pattern, P(2 * b <= Y**2), pattern.free - {P.term}, {}))[a] == 2 * b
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
    elif isinstance(pattern, App) and isinstance(target, App):
        if pattern.op is target.op:
            yield from _each(pattern.args, target.args, unknowns, values, bound)
        if _MIRROR.get(pattern.op) is target.op:
            yield from _each(pattern.args, target.args[::-1], unknowns, values, bound)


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
    arguments = [substitute(argument, values) for argument in call_arguments(pattern)]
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
    for parameter in reversed(parameters):
        value = bind(parameter, value, "x")
    if value.free.isdisjoint(bound) and fits(value.sort, unknown.sort):
        yield {**values, unknown: value}
