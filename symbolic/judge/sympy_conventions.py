"""Keep the meaning of a term that goes to or comes from a user's SymPy.

SymPy negates a sum whose ends are reversed, and inverts such a product, where here they are empty. Its factorial
has a value between the negative integers. A term changes only where the hypotheses allow such a case. SymPy also
sorts the parts of an `And` or `Or`, so those that can guard the others are put first again.
"""

from collections.abc import Callable, Sequence

from symbolic import kernel
from symbolic.prover.hints import premises
from symbolic.prover.real.known import Known
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import erased, is_abbreviation
from symbolic.terms.logic import And, Or, between, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Call, Lam, Num, Op, Term, bind, children, opened, subterms

type _Change = Callable[[App, Callable[[Term], bool]], Term]
"""From a term and a test of what is known there, the term to put in its place."""


def as_sympy_means(term: Term, hypotheses: Sequence[Term] = ()) -> Term:
    """The term that is worth what a SymPy expression of this form is.

    >>> from symbolic.terms.build import integers
    >>> from symbolic.terms.logic import Sum
    >>> i, n = integers("i n")
    >>> as_sympy_means(Sum((i, 1, n), i), [n >= 0])
    Sum(i, (i, 1, n))
    >>> as_sympy_means(Sum((i, 1, n), i))
    Sum(i, (i, 1, n)) - Sum(i, (i, n + 1, 0))
    """
    return _changed(term, list(hypotheses), _from_sympy)


def for_sympy(term: Term, hypotheses: Sequence[Term] = ()) -> Term:
    """A term of the same value, whose form SymPy gives that value too."""
    return _changed(term, list(hypotheses), _to_sympy)


def depends_on_convention(term: Term) -> bool:
    return any(is_app(part, ops.SUM, ops.PRODUCT, definitions.FACTORIAL) for part in subterms(term))


def _from_sympy(term: App, holds: Callable[[Term], bool]) -> Term:
    if term.op in (ops.SUM, ops.PRODUCT) and not holds(_is_in_order(term)):
        low, high, body = term.args
        turned = term.op(_plus(high, 1), _plus(low, -1), body)  # one of the two ranges is always empty
        return term - turned if term.op is ops.SUM else term / turned
    if term.op is definitions.FACTORIAL and term.args[0].sort is not INT and not holds(term.args[0] >= 0):
        return ops.GAMMA(term.args[0] + 1)
    if term.op in (ops.AND, ops.OR):
        parts = sorted(_joined_by(term.op, term), key=lambda part: len(kernel.obligations(part)))
        return And(*parts) if term.op is ops.AND else Or(*parts)
    return term


def _joined_by(op: Op, term: Term) -> list[Term]:
    return [part for side in term.args for part in _joined_by(op, side)] if is_app(term, op) else [term]


def _to_sympy(term: App, holds: Callable[[Term], bool]) -> Term:
    if term.op in (ops.SUM, ops.PRODUCT) and not holds(_is_in_order(term)):
        low, high, body = term.args
        return term.op(low, ops.FLOOR(definitions.MAX(high, _plus(low, -1))), body)
    return term


def _plus(end: Term, step: int) -> Term:
    if isinstance(end, Num):
        return Num(end.value + step)
    return end + step if step > 0 else end - abs(step)


def _is_in_order(ranged: App) -> Term:
    return ranged.args[0] <= ranged.args[1] + 1


def _changed(term: Term, known: list[Term], change: _Change) -> Term:
    if not children(term):
        return term
    if isinstance(term, Call):
        return _changed(term.function, known, change)(_changed(term.argument, known, change))
    if isinstance(term, Lam):
        variable, body = opened(term, And(*known).free)
        return bind(variable, _changed(body, known, change), term.name)
    assert isinstance(term, App)
    if is_abbreviation(term):  # SymPy sees only its name
        return term
    if term.op not in (ops.SUM, ops.PRODUCT):
        parts = [_changed(part, known, change) for part in term.args]
        return change(term.op(*parts), lambda condition: _follows(condition, known))
    low, high, summand = term.args
    assert isinstance(summand, Lam)
    low, high = _changed(low, known, change), _changed(high, known, change)
    index, body = opened(summand, And(*known).free, term.free)
    may_be_reversed = change is _from_sympy and not _follows(_is_in_order(term), known)
    inside = known if may_be_reversed else [*known, between(low, index, high)]
    summand = bind(index, _changed(body, inside, change), summand.name)
    return change(term.op(low, high, summand), lambda condition: _follows(condition, known))


def _follows(condition: Term, known: list[Term]) -> bool:
    facts = [kernel.assume(erased(part)) for part in premises(tuple(known))]
    return Known(facts).holds(erased(condition)) is not None
