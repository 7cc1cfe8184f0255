"""The kernel's own derivatives, with the conditions under which they hold. The mean value theorem is an axiom."""

from symbolic.kernel.theorem import NotApplicable, Rejected, Theorem, derive, require_closed
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import And, ForAll, Implies, Ne, Or, between, closure
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, REAL, is_number
from symbolic.terms.tree import App, Lam, Num, Term, Var, fresh, opened

_ZERO, _ONE = Num(0), Num(1)


def differentiate(function: Lam) -> Theorem:
    """|- for all x, conditions(x) implies has_derivative(f, x, f'(x))."""
    x, body = _opened(function)
    slope, conditions = derivative(body, x)
    return derive(closure([x], Implies(And(*conditions), ops.HAS_DERIVATIVE(function, x, slope))), by="differentiation")


@memo
def derivative(term: Term, x: Var) -> tuple[Term, tuple[Term, ...]]:
    """The derivative in x, and the conditions under which it is one."""
    conditions: dict[Term, None] = {}
    return _derivative(term, x, conditions, {}), tuple(conditions)


def continuity(function: Lam) -> Theorem:
    """|- for all a and b, (for all x in [a, b], conditions(x)) implies continuous_on(f, a, b)."""
    x, body = _opened(function)
    a, b = (fresh(name, REAL, function.free, x.free) for name in "ab")
    conditions: dict[Term, None] = {}
    _continuous(body, x, conditions, set())
    throughout = ForAll(x, Implies(between(a, x, b), And(*conditions)))
    return derive(closure([a, b], Implies(throughout, ops.CONTINUOUS_ON(function, a, b))), by="differentiation")


def _opened(function: Lam) -> tuple[Var, Term]:
    require_closed(function)
    if not isinstance(function, Lam) or function.domain is not REAL or not is_number(function.body.sort):
        raise Rejected(f"{function} is not a real function of a real variable")
    return opened(function)


def _plus(a: Term, b: Term) -> Term:
    return b if a == _ZERO else a if b == _ZERO else a + b


def _times(a: Term, b: Term) -> Term:
    return _ZERO if _ZERO in (a, b) else b if a == _ONE else a if b == _ONE else a * b


def _is_natural(term: Term) -> bool:
    return isinstance(term, Num) and term.sort is INT and term.value >= 0


def _derivative(term: Term, x: Var, conditions: dict[Term, None], done: dict[Term, Term]) -> Term:
    """The conditions are strict inequalities between continuous terms, so they hold near x too."""
    if x not in term.free:
        return _ZERO
    if term == x:
        return _ONE
    if not isinstance(term, App):
        raise NotApplicable(f"cannot differentiate {term}")
    if term not in done:
        if is_abbreviation(term) or term.op.definition is not None:
            inner = term.args[-1] if term.op.definition is None else unfolded(term)
            done[term] = _derivative(inner, x, conditions, done)
        else:
            slope: Term = _ZERO
            for position, argument in enumerate(term.args):
                if x in argument.free:
                    partial, condition = _partial(term, position, x)
                    slope = _plus(slope, _times(partial, _derivative(argument, x, conditions, done)))
                    conditions.update(dict.fromkeys(condition))
            done[term] = slope
    return done[term]


def _partial(term: App, position: int, x: Var) -> tuple[Term, list[Term]]:
    """The derivative of a constant in one argument, and where the constant is smooth."""
    match term.op, term.args, position:
        case (ops.ADD, _, _) | (ops.SUB, _, 0):
            return _ONE, []
        case (ops.NEG, _, _) | (ops.SUB, _, 1):
            return Num(-1), []
        case ops.MUL, factors, _:
            return factors[1 - position], []
        case ops.DIV, (_, v), 0:
            return 1 / v, [Ne(v, 0)] if x in v.free else []
        case ops.DIV, (u, v), 1:
            return -(u / v / v), [Ne(v, 0)]
        case ops.POW, (u, Num(n) as v), 0 if _is_natural(v):
            return (n * u ** (n - 1) if n else _ZERO), []
        case ops.POW, (u, v), 0:
            return v * term / u, [Ne(u, 0) if v.sort is INT and x not in v.free else u > 0]
        case ops.POW, (u, _), 1:
            return term * ops.LOG(u), [u > 0]
        case ops.EXP, _, _:
            return term, []
        case ops.LOG, (u,), _:
            return 1 / u, [u > 0]
        case ops.SQRT, (u,), _:
            return 1 / (2 * term), [u > 0]
        case ops.GAMMA, (u,), _:
            return term * ops.POLYGAMMA(0, u), [u > 0]
        case ops.POLYGAMMA, (order, u), 1:
            return ops.POLYGAMMA(order + 1, u), [order >= 0, u > 0]
        case ops.ERF, (u,), _:
            return 2 * ops.EXP(-(u**2)) / ops.SQRT(ops.PI()), []
        case ops.ATAN, (u,), _:
            return 1 / (1 + u**2), []
    raise NotApplicable(f"cannot differentiate {term}")


def _continuous(term: Term, x: Var, conditions: dict[Term, None], seen: set[Term]) -> None:
    if x not in term.free or term == x or term in seen:
        return
    seen.add(term)
    if not isinstance(term, App):
        raise NotApplicable(f"{term} need not be continuous")
    op, parts = term.op, term.args
    if op in (definitions.ABS, definitions.MIN, definitions.MAX):
        needed: list[Term] = []
    elif is_abbreviation(term) or op.definition is not None:
        needed, parts = [], (parts[-1] if op.definition is None else unfolded(term),)
    elif op is ops.SQRT:
        needed = [parts[0] >= 0]
    elif op is ops.MUL and parts[1] == ops.LOG(parts[0]):  # u*log(u) tends to 0, which is 0 times whatever log(0) is
        needed, parts = [parts[0] >= 0], parts[:1]
    elif op is ops.POW and x not in parts[1].free and parts[1].sort is not INT:
        needed = [Or(parts[0] > 0, And(parts[0] >= 0, parts[1] > 0))]
    else:
        needed = [c for at, part in enumerate(parts) if x in part.free for c in _partial(term, at, x)[1]]
    for part in parts:
        _continuous(part, x, conditions, seen)
    conditions.update(dict.fromkeys(needed))
