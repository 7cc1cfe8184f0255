"""Questions about the shape of a term that several tactics ask."""

from collections.abc import Iterator

from symbolic.terms import definitions, ops
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, PROP, REAL, Sort, is_function, is_number
from symbolic.terms.tree import App, Call, Lam, Num, Term, Var, children, fresh, subterms

CONNECTIVES = frozenset((ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.TRUE, ops.FALSE, ops.ITE, *ops.RELATIONS))
RING = frozenset((ops.ADD, ops.SUB, ops.MUL, ops.NEG))
_PIECEWISE_RATIONAL = (
    RING | CONNECTIVES | {ops.DIV, definitions.INDICATOR, definitions.ABS, definitions.MIN, definitions.MAX}
)
_QUANTIFIERS = (ops.FORALL, ops.EXISTS, ops.ALMOST_EVERYWHERE)


def is_arithmetic(term: Term) -> bool:
    """Whether the real prover sees inside the term's outermost constant."""
    if not isinstance(term, App):
        return False
    if term.op in CONNECTIVES:
        return True
    return (is_number(term.sort) or term.sort is PROP) and all(is_number(a.sort) or a.sort is PROP for a in term.args)


@memo
def atoms(term: Term) -> tuple[Term, ...]:
    """The largest subterms that the real prover takes as unknowns."""
    if isinstance(term, Num):
        return ()
    if not is_arithmetic(term):
        return (term,)
    return tuple(dict.fromkeys(atom for part in children(term) for atom in atoms(part)))


@memo
def closed_parts(term: Term) -> tuple[Term, ...]:
    """The subterms that are values and mention no bound variable, outermost first."""
    return tuple(part for part in subterms(term) if not part.loose and not is_function(part.sort))


@memo
def is_quantifier_free(term: Term) -> bool:
    return not any(is_app(atom, *_QUANTIFIERS) for atom in atoms(term))


@memo
def is_numerical(proposition: Term) -> bool:
    """Whether a proposition only compares numbers."""
    return all(is_number(atom.sort) for atom in atoms(proposition))


@memo
def is_elementary(term: Term) -> bool:
    """Whether the term speaks of numbers alone: no function variable and no measure, though perhaps sums."""
    return all(is_number(variable.sort) for variable in term.free) and not any(
        isinstance(part, App) and not is_arithmetic(part) and part.op not in (ops.SUM, ops.PRODUCT)
        for part in subterms(term)
    )


@memo
def is_about_indices(term: Term) -> bool:
    """Whether every unknown in the term is an integer, and none of them a sum."""
    return all(atom.sort is INT and not is_app(atom, ops.SUM) for atom in atoms(term))


@memo
def is_polynomial(term: Term) -> bool:
    """Whether the term applies no root, exponential or other such function to its unknowns."""
    if not is_arithmetic(term):
        return True
    assert isinstance(term, App)
    whole_power = term.op is ops.POW and isinstance(term.args[1], Num) and term.args[1].sort is INT
    return (term.op in _PIECEWISE_RATIONAL or whole_power) and all(map(is_polynomial, term.args))


@memo
def gist(statement: Term) -> Term:
    """What a statement concludes, under its quantifiers and conditions."""
    if is_app(statement, ops.FORALL, ops.ALMOST_EVERYWHERE):
        return gist(as_lambda(statement.args[-1]).body)
    return gist(statement.args[1]) if is_app(statement, ops.IMPLIES) else statement


def head(term: Term) -> object:
    """The variable or constant that a term applies."""
    while isinstance(term, Call):
        term = term.function
    return term.op if isinstance(term, App) else term


def call_arguments(term: Term) -> list[Term]:
    return [*call_arguments(term.function), term.argument] if isinstance(term, Call) else []


def is_family_member(term: Term) -> bool:
    """Whether a law is given by a formula for its density."""
    if not isinstance(term, App):
        return False
    return term.op is ops.WITH_DENSITY or (term.op.definition is not None and is_family_member(term.op.definition.body))


def pairs_of_laws(term: Term) -> Iterator[tuple[Term, Term]]:
    """The laws that a term compares."""
    for part in subterms(term):
        compares = is_app(part, definitions.KL, definitions.FINITE_KL, ops.ABSOLUTELY_CONTINUOUS, ops.LIKELIHOOD_RATIO)
        if compares and isinstance(part, App) and not part.args[0].loose and not part.args[1].loose:
            yield part.args[0], part.args[1]


def dependent_parts(term: Term, variable: Var) -> Iterator[Term]:
    return (part for part in closed_parts(term) if variable in part.free)


def new_variable(sort: Sort, *taken: frozenset[Var]) -> Var:
    """Named by its sort alone, so that the same subgoal under two binders is the same term, and is proved once."""
    return fresh("i" if sort is INT else "x" if sort is REAL else "w", sort, *taken)


def opened(binder: Term, *taken: frozenset[Var]) -> tuple[Var, Term]:
    """A new variable for a lambda, and its body there."""
    variable = new_variable(as_lambda(binder).domain, binder.free, *taken)
    return variable, at(binder, variable)


@memo
def at(binder: Term, variable: Var) -> Term:
    return binder(variable)


def as_lambda(term: Term) -> Lam:
    assert isinstance(term, Lam)
    return term
