"""Sum or integrate a known relation, with every term as its author wrote it.

This needs no normal form, so it costs the same however much stands inside the terms.
"""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import expectations, linearity, polynomials, sums
from symbolic.tactics.context import Context, Effort
from symbolic.tactics.derived import linear, pieces, right, use
from symbolic.tactics.pointwise import as_difference, signed
from symbolic.tactics.polynomials import Polynomial
from symbolic.tactics.shapes import atoms, opened
from symbolic.terms import definitions, ops
from symbolic.terms.logic import is_app
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import App, Num, Term, Var, bind


def as_written(context: Context, goal: Term) -> Theorem | None:
    """A linear relation between sums over one range, or integrals against one measure, that is evident pointwise.

    >>> from symbolic.script import Proof, Sum, theorem
    >>> def bounded(s):
    ...     (n,), (f,), (c,) = s.integers("n"), s.sequences("f"), s.reals("c")
    ...     i = s.index("i", 1, n)
    ...     s.given(n >= 0, f(i) <= c)
    ...     return Sum(i, f(i)) <= n * c
    >>> print(theorem()(bounded).conclusion.reason)
    term by term
    """
    shape = as_difference(goal)
    if shape is None or shape[0] is ops.GT:
        return None
    relation, difference = shape
    chances = [kernel.unfold(atom) for atom in atoms(difference) if is_app(atom, definitions.PROBABILITY)]
    spelled = kernel.rewrite(difference, *chances)
    value = polynomials.polynomial(right(spelled))
    binders = [atom for atom in atoms(right(spelled)) if is_app(atom, ops.SUM, ops.INTEGRAL)]
    for binder in {binder.args[:-1]: binder for binder in binders}.values():
        variable, _ = opened(binder.args[-1], context.free, goal.free)
        parts = _parts(binder, value, variable)
        if parts is None:
            continue
        whole = binder.op(*binder.args[:-1], bind(variable, linearity.nested(parts)))
        sign = signed(context, whole, relation, Effort.EVIDENT)
        apart = sign and _apart(context, whole, variable, parts)
        if sign is not None and apart is not None:
            context.note(remark("term by term" if binder.op is ops.SUM else "outcome by outcome"))
            same = kernel.identity(right(apart), right(spelled))
            return linear(goal, next(pieces(sign)), kernel.transitive(apart, same, kernel.symmetric(spelled)))
    return None


def _parts(binder: App, value: Polynomial, variable: Var) -> list[tuple[Term, Term]] | None:
    """Coefficients and bodies whose combination the binder takes to the polynomial."""
    parts: list[tuple[Term, Term]] = []
    rest: Polynomial = {}
    for monomial, coefficient in value.items():
        alike = [atom for atom in monomial if is_app(atom, binder.op) and atom.args[:-1] == binder.args[:-1]]
        if len(alike) > 1 or (alike and alike[0].args[-1](variable) == Num(1)):  # the body 1 is kept for the constant
            return None
        if alike:
            others = polynomials.without(monomial, alike[0])
            parts.append((polynomials.as_term({others: coefficient}), alike[0].args[-1](variable)))
        else:
            rest[monomial] = coefficient
    if not parts or not rest:
        return parts or None
    mass = _mass(binder)
    shares = [polynomials.collected(rest, end).get((end,), {}) for end in binder.args[1].free & mass.free] or [rest]
    exact = (share for share in shares if polynomials.times(share, polynomials.polynomial(mass)) == rest)
    return next(([*parts, (polynomials.as_term(share), Num(1))] for share in exact), None)


def _mass(binder: App) -> Term:
    """What the binder makes of 1, if its range is not reversed; 0 if that is not known."""
    return binder.args[1] - binder.args[0] + 1 if binder.op is ops.SUM else Num(int(is_law(binder.args[0].sort)))


def _apart(context: Context, whole: App, variable: Var, parts: list[tuple[Term, Term]]) -> Theorem | None:
    """whole = the combination of the binders of its parts."""
    place = whole.args[:-1]
    if whole.op is ops.SUM:
        equation = linearity.distributed(
            parts,
            sums.of_zeros(*place),
            lambda c, f, g: use("sum_linear", *place, c, bind(variable, f), bind(variable, g)),
        )
    else:
        proofs = [context.holds(ops.INTEGRABLE(*place, bind(variable, body))) for _, body in parts]
        if not all(proofs):
            return None
        _, equation = expectations.combined(place[0], variable, parts, [proof for proof in proofs if proof])
    if parts[-1][1] != Num(1):
        return equation
    of_one = whole.op(*place, bind(variable, 1))
    mass = context.knowing(use("sum_constant" if whole.op is ops.SUM else "expectation_constant", *place, 1))
    known = mass.evident(ops.EQ(of_one, _mass(whole)))
    return known and kernel.transitive(equation, kernel.rewrite(right(equation), known))
