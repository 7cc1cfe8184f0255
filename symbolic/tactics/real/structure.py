"""How the real prover sees a term: arithmetic and elementary functions of unknowns."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeGuard

from symbolic.kernel.smt import MAX_POWER, is_first_order
from symbolic.terms import ops
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, PROP, is_number
from symbolic.terms.tree import App, Bound, Lam, Num, Term, Var, children

ZERO: Term = Num(0)
ONE: Term = Num(1)
MAX_ROOT = 24
CONNECTIVES = frozenset((ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.TRUE, ops.FALSE))
_RING = frozenset((ops.ADD, ops.SUB, ops.MUL, ops.NEG, ops.DIV))
_FUNCTIONS = frozenset((ops.EXP, ops.LOG, ops.SQRT, ops.POW, ops.PI, ops.FLOOR, ops.GAMMA, ops.ERF, ops.ATAN))
_INTERPRETED = _RING | _FUNCTIONS | CONNECTIVES | {*ops.RELATIONS, ops.ITE}


def is_ring(term: Term) -> TypeGuard[App]:
    """Whether a term is a sum, difference, product, quotient or small whole power."""
    if is_app(term, ops.POW):
        exponent = term.args[1]
        return isinstance(exponent, Num) and exponent.sort is INT and abs(exponent.value) <= MAX_POWER
    return type(term) is App and term.op in _RING


def is_relation(term: Term) -> TypeGuard[App]:
    return is_app(term, *ops.RELATIONS) and is_number(term.args[0].sort)


def is_iff(term: Term) -> TypeGuard[App]:
    return is_app(term, ops.EQ) and term.args[0].sort is PROP


def is_interpreted(term: Term) -> TypeGuard[App]:
    if type(term) is not App:
        return False
    plain = all(is_number(part.sort) or part.sort is PROP for part in (term, *term.args))
    return term.op in _INTERPRETED or (plain and is_first_order(term.op))


@memo
def unknowns(term: Term) -> frozenset[Term]:
    """The variables of a term, and the parts that are not arithmetic. An explicit sum counts with its variables."""
    if is_interpreted(term):
        return frozenset().union(*map(unknowns, term.args))
    if is_explicit_sum(term):
        return frozenset((term, *term.free))
    return frozenset() if isinstance(term, Num) else frozenset((term,))


def is_explicit_sum(term: Term) -> TypeGuard[App]:
    """Whether a term is a sum or product whose ends and terms are elementary."""
    return is_app(term, ops.SUM, ops.PRODUCT) and all(map(_is_elementary, term.args))


@memo
def _is_elementary(term: Term) -> bool:
    if isinstance(term, Lam) or is_interpreted(term) or is_app(term, ops.SUM, ops.PRODUCT):
        return all(map(_is_elementary, children(term)))
    return isinstance(term, Num | Var | Bound) and is_number(term.sort)


def variables(*terms: Term) -> list[Term]:
    """The unknowns that can be given values freely, in a fixed order."""
    return sorted({u for term in terms for u in unknowns(term) if not is_explicit_sum(u)}, key=order)


@memo
def parts(term: Term) -> tuple[App, ...]:
    """The interpreted subterms, innermost first, with those inside definitions."""
    if not is_interpreted(term):
        return ()
    inner = (*term.args, unfolded(term)) if term.op.definition is not None else term.args
    return tuple(dict.fromkeys([*(part for argument in inner for part in parts(argument)), term]))


@memo
def _applications(term: Term) -> tuple[App, ...]:
    return tuple(part for part in parts(term) if part.op in _FUNCTIONS and not is_ring(part))


def applications(*terms: Term) -> list[App]:
    """Each exponential, logarithm, root, power, floor and constant such as pi, innermost first."""
    return list(dict.fromkeys(part for term in terms for part in _applications(term)))


def is_algebraic(atom: App) -> bool:
    """Whether Z3 can be told all there is to know of an application."""
    if atom.op is ops.POW:
        exponent = rational(atom.args[1])
        return exponent is not None and max(exponent.denominator, abs(exponent.numerator)) <= MAX_ROOT
    return atom.op in (ops.SQRT, ops.FLOOR)


def transcendentals(*terms: Term) -> list[App]:
    """The applications that vary and are not algebraic."""
    return [atom for atom in applications(*terms) if unknowns(atom) and not is_algebraic(atom)]


def denominator(term: Term) -> Term | None:
    """What a quotient or a negative whole power divides by, unless that is a numeral."""
    if not is_ring(term):
        return None
    last = term.args[-1]
    if term.op is ops.POW and isinstance(last, Num) and last.value < 0:
        last = term.args[0]
    elif term.op is not ops.DIV:
        return None
    return None if isinstance(last, Num) else last


@memo
def denominators(term: Term) -> tuple[Term, ...]:
    """Those of a rational function; not those inside its exponentials, logarithms and roots."""
    if not is_ring(term):
        return ()
    own = denominator(term)
    inner = (part for argument in term.args for part in denominators(argument))
    return tuple(dict.fromkeys((*inner, *(() if own is None else (own,)))))


@memo
def leaves(term: Term) -> tuple[Term, ...]:
    """What a term is a rational function of."""
    if is_ring(term):
        return tuple(dict.fromkeys(leaf for argument in term.args for leaf in leaves(argument)))
    return () if isinstance(term, Num) else (term,)


@memo
def rational(term: Term) -> Fraction | None:
    """The value of a term that is arithmetic on numerals."""
    if isinstance(term, Num):
        return term.value
    if not is_ring(term):
        return None
    a, b = rational(term.args[0]), rational(term.args[-1])
    if a is None or b is None or (term.op is ops.DIV and not b):
        return None
    if term.op is ops.POW:
        return a ** int(b) if (a or b >= 0) and max(abs(a.numerator), a.denominator) < 2**256 else None
    return {ops.ADD: a + b, ops.SUB: a - b, ops.MUL: a * b, ops.NEG: -a, ops.DIV: a / (b or 1)}[term.op]


@memo
def size(term: Term) -> int:
    return 1 + sum(map(size, children(term)))


@memo
def order(term: Term) -> tuple[int, str, tuple[object, ...]]:
    """A sort key, small terms first, that does not depend on what else the process has done."""
    match term:
        case App(op):
            head = op.name
        case Var(name):
            head = f"{name} {term.sort}"
        case Num(value) | Bound(value):
            head = f"#{value}"
        case _:
            head = ""
    return size(term), head, tuple(map(order, children(term)))


def _weight(new: frozenset[Term]) -> int:
    """Facts about variables such as K and T are few, and give the signs on which the others depend."""
    return sum(1 if isinstance(unknown, Var) else 2 for unknown in new)


def relevant(goal: Term, statements: Iterable[Term], most: int) -> list[Term]:
    """The statements that shared unknowns link to the goal, nearest first. With no unknown to go by, the first ones."""
    seen, pending = unknowns(goal), list(statements)
    if not seen:
        return pending[:most]
    chosen: list[Term] = []
    while len(chosen) < most:
        linked = [(_weight(own - seen), s) for s in pending if not (own := unknowns(s)) or not own.isdisjoint(seen)]
        if not linked:
            break
        fewest = max(1, min(new for new, _ in linked))
        taken = dict.fromkeys(s for new, s in sorted(linked, key=lambda pair: pair[0]) if new <= fewest)
        chosen += taken
        seen = seen.union(*map(unknowns, taken))
        pending = [s for s in pending if s not in taken]
    return chosen[:most]
