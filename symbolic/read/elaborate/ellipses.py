"""`1 + 3 + ... + (2m - 1)` as the sum that it stands for."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from symbolic.read.elaborate.reader import Unread
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import INT, is_number
from symbolic.terms.tree import App, Num, Op, Term, Var, bind, call, children, replace, substitute, subterms

_INDEX = Var("the index", INT)
_FOLDED: dict[Op, Callable[[Fraction, Fraction], Fraction | None]] = {
    ops.ADD: lambda a, b: a + b,
    ops.SUB: lambda a, b: a - b,
    ops.MUL: lambda a, b: a * b,
    ops.DIV: lambda a, b: a / b if b else None,
    ops.POW: lambda a, b: a ** int(b) if b.denominator == 1 and abs(b) < 20 and (a or b >= 0) else None,
}


def filled_in(items: Sequence[tuple[str, Term | None]], op: Op) -> list[tuple[str, Term]]:
    """Signed terms or factors, where None is an ellipsis, with each ellipsis and its neighbours made one term."""
    known: list[tuple[str, Term]] = []
    pending = iter(items)
    for sign, term in pending:
        if term is not None:
            known.append((sign, term))
            continue
        last_sign, last = next(pending, ("", None))
        run = 0
        while run < len(known) and known[-run - 1][0] == sign:
            run += 1
        if last is None or not run or sign != last_sign or sign not in "+*":
            raise Unread("cannot tell which terms `\\dots` stands for")
        count, whole = _continued([term for _, term in known[-run:]], last, op)
        known[-count:] = [(sign, whole)]
    return known


def _continued(first: list[Term], last: Term, op: Op) -> tuple[int, Term]:
    """How many of the terms before the ellipsis follow a pattern that ends in `last`, and its sum or product."""
    for count in range(len(first), 0, -1):
        shown = first[-count:]
        if count == 1 and len(first) > 1 and isinstance(first[-2], Num) and isinstance(shown[0], Num):
            break
        for pattern, low, high in _patterns(shown, last):
            values = (substitute(pattern, {_INDEX: Num(low + offset)}) for offset in range(count))
            fits = all(_folded(value) == _folded(term) for value, term in zip(values, shown, strict=True))
            if fits and high.sort is INT:
                return count, op(low, high, bind(_INDEX, pattern, "k"))
    raise Unread("cannot tell which terms `\\dots` stands for")


def _patterns(shown: list[Term], last: Term) -> Iterator[tuple[Term, int, Term]]:
    differences: set[tuple[Term, Term]] = set()
    pattern = _generalised(shown[-1], last, differences)
    if len(differences) == 1:
        ((low, high),) = differences
        if isinstance(low, Num) and low.sort is INT:
            yield pattern, int(low.value) - len(shown) + 1, high
    if len(shown) > 1:
        ends = [part for part in subterms(last) if isinstance(part, Var) and is_number(part.sort)]
        yield from ((replace(last, {end: _INDEX}), low, end) for end in ends for low in (1, 0, 2, 3))


def _generalised(first: Term, last: Term, differences: set[tuple[Term, Term]]) -> Term:
    if first == last:
        return first
    same_head = type(first) is type(last) and getattr(first, "op", None) is getattr(last, "op", None)
    if same_head and children(first) and not first.loose and is_number(first.sort) == is_number(last.sort):
        parts = [_generalised(a, b, differences) for a, b in zip(children(first), children(last), strict=True)]
        if len(differences) == 1 and all(isinstance(low, Num) for low, _ in differences):
            return App(first.op, tuple(parts)) if isinstance(first, App) else call(*parts) if len(parts) == 2 else last
        return last
    differences.add((first, last))
    return _INDEX if isinstance(first, Num) else last


def _folded(term: Term) -> Term:
    """With its arithmetic on numerals done, and without factors and exponents of 1."""
    term = erased(term)
    if not children(term) or not (isinstance(term, App) or len(children(term)) == 2):
        return term
    parts = [_folded(part) for part in children(term)]
    if not isinstance(term, App):
        return call(*parts)
    if term.op in _FOLDED and isinstance(parts[0], Num) and isinstance(parts[1], Num):
        value = _FOLDED[term.op](parts[0].value, parts[1].value)
        if value is not None:
            return Num(Fraction(value))
    if is_app(term, ops.MUL, ops.DIV, ops.POW) and parts[1] == Num(1):
        return parts[0]
    if is_app(term, ops.MUL) and parts[0] == Num(1):
        return parts[1]
    if (term.op is ops.POW and parts[1] == Num(0)) or (term.op is ops.SQRT and parts[0] == Num(1)):
        return Num(1)
    return App(term.op, tuple(parts))
