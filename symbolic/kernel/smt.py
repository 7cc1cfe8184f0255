"""Terms as SMT-LIB, for the arithmetic oracle.

Every value that is not a truth value becomes a real: a problem mentions finitely many measures, outcomes and
policies, so they can be given distinct numbers. Z3 is told about sums, products, order, reciprocals, roots, floors
and integers. Everything else, each binder included, is an unknown function of its closed subterms.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from symbolic.terms import ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.defining import is_first_order, unfolded
from symbolic.terms.logic import is_app
from symbolic.terms.memory import emptied_with_caches, memo
from symbolic.terms.numerals import digits_of
from symbolic.terms.sorts import INT, PROP, is_function
from symbolic.terms.tree import App, Lam, Num, Term, children

MAX_POWER = 64
_SYMBOLS = {
    ops.ADD: "+",
    ops.SUB: "-",
    ops.MUL: "*",
    ops.NEG: "-",
    ops.ITE: "ite",
    ops.EQ: "=",
    ops.NE: "distinct",
    ops.LT: "<",
    ops.LE: "<=",
    ops.GT: ">",
    ops.GE: ">=",
    ops.NOT: "not",
    ops.AND: "and",
    ops.OR: "or",
    ops.IMPLIES: "=>",
    ops.TRUE: "true",
    ops.FALSE: "false",
}
_functions: dict[object, str] = {}
emptied_with_caches(_functions.clear)


@dataclass(frozen=True)
class _Entry:
    needs: tuple[Term, ...]
    lines: tuple[str, ...]


def name(term: Term) -> str:
    return f"t{term.key}"


def declarations(terms: Iterable[Term], real_only: bool) -> list[str]:
    """Lines that give each term its `name`. With `real_only` there are no functions and no integers, only their
    values and the gaps between whole numbers: Z3 knows less, but has a complete method."""
    lines: dict[str, None] = {}
    seen: set[int] = set()

    def visit(term: Term) -> None:
        seen.add(term.key)
        entry = _entry(term, real_only)
        for part in entry.needs:
            if part.key not in seen:
                visit(part)
        for line in entry.lines:
            lines[line] = None

    for term in terms:
        if term.key not in seen:
            visit(term)
    return list(lines)


@memo
def degree(term: Term) -> int:
    """The highest degree of a polynomial in the term."""
    inner = [degree(part) for part in children(term)]
    if is_app(term, ops.POW) and isinstance(term.args[1], Num):
        return inner[0] * max(1, abs(int(term.args[1].value)))
    return sum(inner) if is_app(term, ops.MUL, ops.DIV) else max(inner, default=int(not isinstance(term, Num)))


def _sort(term: Term) -> str:
    return "Bool" if term.sort is PROP else "Real"


def _applied(symbol: str, arguments: Iterable[Term]) -> str:
    listed = " ".join(map(name, arguments))
    return f"({symbol} {listed})" if listed else symbol


def _defined(term: Term, symbol: str, arguments: tuple[Term, ...] = (), *facts: str) -> _Entry:
    return _Entry(arguments, (f"(define-fun {name(term)} () {_sort(term)} {_applied(symbol, arguments)})", *facts))


@memo
def _entry(term: Term, real_only: bool) -> _Entry:
    if isinstance(term, Num):
        size = f"(/ {digits_of(abs(term.value.numerator))}.0 {digits_of(term.value.denominator)}.0)"
        return _defined(term, size if term.value >= 0 else f"(- {size})")
    if not isinstance(term, App):
        return _unknown(term, real_only)
    op, args = term.op, term.args
    if is_abbreviation(term) or is_first_order(op):
        return _defined(
            term, "and" if term.sort is PROP else "+", (args[-1] if op.definition is None else unfolded(term),)
        )
    if op in ops.RELATIONS and args[0].sort is INT and args[1].sort is INT:
        a, b = map(name, args)
        return _defined(
            term, _SYMBOLS[op], args, f"(assert (or (<= (+ {a} 1.0) {b}) (= {a} {b}) (>= {a} (+ {b} 1.0))))"
        )
    if op is ops.MUL and not real_only and not any(isinstance(factor, Num) for factor in args):
        # A name of its own: Z3 rewrites a product differently in each inequality, and then cannot chain them.
        return _Entry(args, (f"(declare-const {name(term)} Real)", f"(assert (= {name(term)} {_applied('*', args)}))"))
    if op in _SYMBOLS:
        return _defined(term, _SYMBOLS[op], args)
    if op is ops.DIV and isinstance(args[1], Num) and args[1].value:
        return _defined(term, "*", (args[0], Num(1 / args[1].value)))
    if op is ops.DIV and args[0] != Num(1):
        return _defined(term, "*", (args[0], 1 / args[1]))
    if op is ops.POW and isinstance(args[1], Num) and args[1].sort is INT and abs(args[1].value) <= MAX_POWER:
        factor = args[0] if args[1].value >= 0 else 1 / args[0]
        return _defined(term, "*", (factor,) * abs(int(args[1].value)) or (Num(1),))
    return _unknown(term, real_only)


def _unknown(term: Term, real_only: bool) -> _Entry:
    holes: list[Term] = []
    shape = _shape(term, holes, top=True)
    value = name(term)
    if real_only or not holes:
        lines = [f"(declare-const {value} {_sort(term)})"]
    else:
        symbol = _functions.setdefault((shape, _sort(term)), f"f{term.key}")
        lines = [f"(declare-fun {symbol} ({' '.join(map(_sort, holes))}) {_sort(term)})"]
        lines += _defined(term, symbol, tuple(holes)).lines
    if term.sort is INT and not real_only:
        lines += [f"(declare-const k{value} Int)", f"(assert (= {value} (to_real k{value})))"]
    if not is_app(term, ops.DIV, ops.SQRT, ops.FLOOR):
        return _Entry(() if real_only else tuple(holes), tuple(lines))
    x = name(term.args[-1])
    known = {
        ops.DIV: f"(or (= {x} 0.0) (and (= (* {x} {value}) 1.0) (ite (> {x} 0.0) (> {value} 0.0) (< {value} 0.0))))",
        ops.SQRT: f"(=> (>= {x} 0.0) (and (>= {value} 0.0) (= (* {value} {value}) {x})))",
        ops.FLOOR: f"(and (<= {value} {x}) (< {x} (+ {value} 1.0)))",
    }
    return _Entry(tuple(holes), (*lines, f"(assert {known[term.op]})"))


def _shape(term: Term, holes: list[Term], top: bool = False) -> object:
    """The term with a hole for each largest closed value inside it."""
    if not top and not term.loose and not is_function(term.sort):
        holes.append(term)
        return _sort(term)
    head = term.op if isinstance(term, App) else term.domain if isinstance(term, Lam) else None
    parts = children(term)
    return (head, *[_shape(part, holes) for part in parts]) if parts else term.key
