"""Questions about the form of a term, which the prover, the models and the theories all ask."""

from collections.abc import Callable, Iterable, Iterator, Set
from fractions import Fraction
from math import inf
from typing import TypeGuard

from symbolic.terms import definitions, ops
from symbolic.terms.defining import is_first_order, unfolded
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, Sort, final, is_function, is_measure, is_number, law
from symbolic.terms.tree import App, Bound, Call, Lam, Num, Op, Term, Var, children, fresh, subterms, transform

ZERO: Term = Num(0)
ONE: Term = Num(1)
MAX_POWER, MAX_ROOT = 64, 24
"""The largest whole power that is multiplied out, and the largest root that counts as algebraic."""

CONNECTIVES = frozenset((ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.TRUE, ops.FALSE))
LOGICAL = CONNECTIVES | {*ops.RELATIONS, ops.ITE}
RING = frozenset((ops.ADD, ops.SUB, ops.MUL, ops.NEG))
PIECEWISE_LINEAR = frozenset((definitions.INDICATOR, definitions.ABS, definitions.MIN, definitions.MAX))
ORDERS = (ops.LE, ops.LT, ops.GE, ops.GT)
_FUNCTIONS = frozenset((ops.EXP, ops.LOG, ops.SQRT, ops.POW, ops.PI, ops.FLOOR, ops.GAMMA, ops.ERF, ops.ATAN))
_PIECEWISE_RATIONAL = RING | LOGICAL | PIECEWISE_LINEAR | {ops.DIV}
_ARITHMETIC = _PIECEWISE_RATIONAL | _FUNCTIONS
_OPPOSITE = {ops.LT: ops.GE, ops.LE: ops.GT, ops.GT: ops.LE, ops.GE: ops.LT, ops.EQ: ops.NE, ops.NE: ops.EQ}


# Applications and binders


def spine(term: Term) -> tuple[Term, list[Term]]:
    """The function at the head of a call, and its arguments."""
    arguments: list[Term] = []
    while isinstance(term, Call):
        arguments.insert(0, term.argument)
        term = term.function
    return term, arguments


def head(term: Term) -> Term | Op:
    """The variable or constant that a term applies."""
    return term.op if isinstance(term, App) else spine(term)[0]


def as_app(term: Term) -> App:
    assert isinstance(term, App)
    return term


def as_lambda(term: Term) -> Lam:
    assert isinstance(term, Lam)
    return term


def new_variable(sort: Sort, *taken: frozenset[Var]) -> Var:
    """Named by its sort alone, so that the same subgoal under two binders is the same term, and is proved once."""
    return fresh({INT: "i", REAL: "x"}.get(sort, "w"), sort, *taken)


def at_new_variable(binder: Term, *taken: frozenset[Var]) -> tuple[Var, Term]:
    """A `new_variable` for a lambda, and its body there."""
    variable = new_variable(as_lambda(binder).domain, binder.free, *taken)
    return variable, binder(variable)


@memo
def closed_parts(term: Term) -> tuple[Term, ...]:
    """The subterms that are values and mention no bound variable, outermost first."""
    return tuple(part for part in subterms(term) if not part.loose and not is_function(part.sort))


def dependent_parts(term: Term, variable: Var) -> list[Term]:
    return [part for part in closed_parts(term) if variable in part.free]


# Propositions


@memo
def core_of(statement: Term) -> Term:
    """What a statement concludes, under its quantifiers and conditions. Their variables get their own names."""
    if is_app(statement, ops.FORALL, ops.ALMOST_EVERYWHERE):
        binder = as_lambda(statement.args[-1])
        return core_of(binder(Var(binder.name, binder.domain)))
    return core_of(statement.args[1]) if is_app(statement, ops.IMPLIES) else statement


def negated(statement: Term) -> Term:
    """The negation, as the opposite relation if there is one."""
    if is_app(statement, *_OPPOSITE):
        return _OPPOSITE[statement.op](*statement.args)
    return statement.args[0] if is_app(statement, ops.NOT) else ops.NOT(statement)


def smaller_first(inequality: App) -> tuple[Term, Term]:
    first, second = inequality.args
    return (first, second) if inequality.op in (ops.LE, ops.LT) else (second, first)


def as_difference(statement: Term) -> tuple[Op, Term] | None:
    """A relation between numbers as `difference >= 0`, `> 0` or `== 0`."""
    if is_app(statement, ops.NOT) and is_app(statement.args[0], *ORDERS):
        statement = negated(statement.args[0])
    if not is_relation(statement) or statement.op is ops.NE:
        return None
    if statement.op is ops.EQ:
        return ops.EQ, statement.args[0] - statement.args[1]
    small, large = smaller_first(statement)
    return (ops.GT if statement.op in (ops.LT, ops.GT) else ops.GE), large - small


@memo
def is_quantifier_free(term: Term) -> bool:
    return not any(is_app(atom, ops.FORALL, ops.EXISTS, ops.ALMOST_EVERYWHERE) for atom in atoms(term))


@memo
def is_numerical(proposition: Term) -> bool:
    """Whether a proposition only compares numbers."""
    return all(is_number(atom.sort) for atom in atoms(proposition))


@memo
def is_about_indices(term: Term) -> bool:
    """Whether every unknown in the term is an integer, and none of them a sum."""
    return all(atom.sort is INT and not is_app(atom, ops.SUM) for atom in atoms(term))


# Sums, integrals and laws


def is_total(term: Term) -> TypeGuard[App]:
    """Whether a term is a sum, a product or an integral, perhaps under a name of its own."""
    if not isinstance(term, App):
        return False
    return term.op in (ops.SUM, ops.PRODUCT, ops.INTEGRAL) or is_named_integral(term)


def is_named_integral(term: Term) -> TypeGuard[App]:
    """Whether a term applies a constant that is defined as an integral."""
    return isinstance(term, App) and term.op.definition is not None and is_app(term.op.definition.body, ops.INTEGRAL)


@memo
def spelled_out(term: Term) -> Term:
    """The term with each named integral of a function, such as a probability, as the integral that it is."""

    def visit(part: Term, _: int) -> Term | None:
        if is_named_integral(part) and Lam in map(type, part.args) and not part.loose:
            return spelled_out(unfolded(part))
        return None

    return transform(term, visit)


@memo
def totals(term: Term) -> tuple[App, ...]:
    """The sums, products and integrals that the term's arithmetic is about."""
    return tuple(atom for atom in atoms(spelled_out(term)) if is_total(atom))


def is_family_member(term: Term) -> bool:
    """Whether a law is given by a formula for its density."""
    if not isinstance(term, App):
        return False
    return term.op is ops.WITH_DENSITY or (term.op.definition is not None and is_family_member(term.op.definition.body))


def is_joint_law(term: Term) -> bool:
    """Whether a law is built from a sequence of laws."""
    return isinstance(term, App) and any(is_function(a.sort) and is_measure(final(a.sort)) for a in term.args)


def is_picked_index(term: Term) -> TypeGuard[App]:
    """Whether an integer is picked by a constant that arithmetic cannot see into, as the index of a maximum is."""
    return isinstance(term, App) and term.sort is INT and not is_arithmetic(term) and not is_total(term)


@memo
def compared_laws(term: Term) -> tuple[tuple[Term, Term], ...]:
    """The pairs of laws that a term compares, by a ratio or a distance or in any other way."""
    takes_two = (law(OUTCOME), law(OUTCOME))
    comparing = [p for p in subterms(term) if isinstance(p, App) and p.op.parameters[:2] == takes_two]
    pairs = [(part.args[0], part.args[1]) for part in comparing if not is_measure(part.sort)]
    return tuple(dict.fromkeys(pair for pair in pairs if not pair[0].loose and not pair[1].loose))


# Arithmetic


def is_arithmetic(term: Term) -> TypeGuard[App]:
    """Whether the outermost constant is one of logic, or an elementary function of numbers."""
    if type(term) is not App:
        return False
    if term.op in _ARITHMETIC:
        return True
    return is_first_order(term.op) and all(is_number(part.sort) or part.sort is PROP for part in (term, *term.args))


def is_rational_operation(term: Term) -> TypeGuard[App]:
    """Whether a term is a sum, difference, product, quotient or small whole power."""
    if is_app(term, ops.POW):
        exponent = term.args[1]
        return isinstance(exponent, Num) and exponent.sort is INT and abs(exponent.value) <= MAX_POWER
    return type(term) is App and (term.op in RING or term.op is ops.DIV)


@memo
def atoms(term: Term) -> tuple[Term, ...]:
    """The variables of a term, and its largest parts that are not arithmetic."""
    if not is_arithmetic(term):
        return () if isinstance(term, Num) else (term,)
    return tuple(dict.fromkeys(atom for part in term.args for atom in atoms(part)))


@memo
def unknowns(term: Term) -> frozenset[Term]:
    """The atoms, and the variables of those that are explicit sums."""
    inside = [atom.free for atom in atoms(term) if is_explicit_sum(atom)]
    return frozenset(atoms(term)).union(*inside)


@memo
def is_elementary(term: Term) -> bool:
    """Whether the term speaks of numbers alone: no function variable and no measure, though perhaps sums."""
    if isinstance(term, Lam) or is_arithmetic(term) or is_app(term, ops.SUM, ops.PRODUCT):
        return all(map(is_elementary, children(term)))
    return isinstance(term, Num | Var | Bound) and is_number(term.sort)


def is_explicit_sum(term: Term) -> TypeGuard[App]:
    """Whether a term is a sum or product whose ends and terms are elementary."""
    return is_app(term, ops.SUM, ops.PRODUCT) and is_elementary(term)


@memo
def is_polynomial(term: Term) -> bool:
    """Whether the term applies no root, exponential or other such function to its unknowns."""
    if not is_arithmetic(term):
        return True
    whole_power = term.op is ops.POW and isinstance(term.args[1], Num) and term.args[1].sort is INT
    return (term.op in _PIECEWISE_RATIONAL or whole_power) and all(map(is_polynomial, term.args))


def written_factors(term: Term) -> list[Term]:
    """The factors of a product as its author wrote them. A sign is the factor -1, and a denominator b is 1/b."""
    if is_app(term, ops.MUL):
        return [*written_factors(term.args[0]), *written_factors(term.args[1])]
    if is_app(term, ops.NEG):
        return [Num(-1), *written_factors(term.args[0])]
    if is_app(term, ops.DIV) and term.args[0] != ONE:
        return [*written_factors(term.args[0]), 1 / term.args[1]]
    return [term]


def written_summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    """The terms of a sum as its author wrote them, each with its sign."""
    if not is_app(term, ops.ADD, ops.SUB):
        return [(sign, term)]
    second_sign = sign if term.op is ops.ADD else -sign
    return [*written_summands(term.args[0], sign), *written_summands(term.args[1], second_sign)]


def is_relation(term: Term) -> TypeGuard[App]:
    return is_app(term, *ops.RELATIONS) and is_number(term.args[0].sort)


def is_iff(term: Term) -> TypeGuard[App]:
    return is_app(term, ops.EQ) and term.args[0].sort is PROP


def variables(*terms: Term) -> list[Term]:
    """The unknowns that can be given values freely, in a fixed order."""
    return sorted({u for term in terms for u in unknowns(term) if not is_explicit_sum(u)}, key=order)


@memo
def parts(term: Term) -> tuple[App, ...]:
    """The arithmetic subterms, innermost first, with those inside definitions."""
    if not is_arithmetic(term):
        return ()
    inner = (*term.args, unfolded(term)) if term.op.definition is not None else term.args
    return tuple(dict.fromkeys([*(part for argument in inner for part in parts(argument)), term]))


@memo
def _applications(term: Term) -> tuple[App, ...]:
    return tuple(part for part in parts(term) if part.op in _FUNCTIONS and not is_rational_operation(part))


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
    if not is_rational_operation(term):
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
    if not is_rational_operation(term):
        return ()
    own = denominator(term)
    inner = (part for argument in term.args for part in denominators(argument))
    return tuple(dict.fromkeys((*inner, *(() if own is None else (own,)))))


@memo
def leaves(term: Term) -> tuple[Term, ...]:
    """What a term is a rational function of."""
    if is_rational_operation(term):
        return tuple(dict.fromkeys(leaf for argument in term.args for leaf in leaves(argument)))
    return () if isinstance(term, Num) else (term,)


@memo
def rational(term: Term) -> Fraction | None:
    """The value of a term that is arithmetic on numerals."""
    if isinstance(term, Num):
        return term.value
    if not is_rational_operation(term):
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


def linked[Item, Topic](
    items: Iterable[Item],
    start: Iterable[Topic],
    topics: Callable[[Item], Set[Topic]],
    distance: Callable[[Item, Set[Topic]], float] | None = None,
) -> Iterator[Item]:
    """The items that a chain of shared topics, such as variables, links to the start. The nearest come first.

    An item is linked if it has a topic that has been reached. Or `distance` says how near it is, and is infinite
    for one that is not linked.

    >>> list(linked(["cd", "xy", "bc", "ab"], "a", set))
    ['ab', 'bc', 'cd']
    """
    reached, pending = set(start), list(items)
    while pending:
        if distance is None:
            distances = [inf if reached.isdisjoint(topics(item)) else 0 for item in pending]
        else:
            distances = [distance(item, reached) for item in pending]
        least = min(distances)
        if least == inf:
            return
        nearest = [item for item, far in zip(pending, distances, strict=True) if far == least]
        pending = [item for item, far in zip(pending, distances, strict=True) if far != least]
        reached.update(*map(topics, nearest))
        yield from nearest
