"""Terms to and from SymPy. Nothing that comes back is believed: the kernel checks it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice

import sympy
from sympy.printing.str import StrPrinter

from symbolic.terms import definitions, limits, ops
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.build import Integral, outcome
from symbolic.terms.errors import InputError
from symbolic.terms.inspection import spine
from symbolic.terms.logic import FALSE, TRUE, And, Or, is_app
from symbolic.terms.numerals import digits_of
from symbolic.terms.sorts import INT, PROP, REAL, function, is_number
from symbolic.terms.sympy_symbols import E, Holds, Named, Template
from symbolic.terms.sympy_symbols import Expression as Expression
from symbolic.terms.tree import App, Lam, Num, Op, Term, Var, bind, opened, replace, subterms

_FUNCTIONS: dict[Op, Callable[..., Expression]] = {
    ops.POW: sympy.Pow,
    ops.EXP: sympy.exp,
    ops.LOG: sympy.log,
    ops.GAMMA: sympy.gamma,
    ops.POLYGAMMA: sympy.polygamma,
    ops.ERF: sympy.erf,
    ops.ATAN: sympy.atan,
    ops.FLOOR: sympy.floor,
    ops.NOT: sympy.Not,
    ops.IMPLIES: sympy.Implies,
    ops.EQ: sympy.Eq,
    ops.NE: sympy.Ne,
    ops.LT: sympy.Lt,
    ops.LE: sympy.Le,
    ops.GT: sympy.Gt,
    ops.GE: sympy.Ge,
    definitions.ABS: sympy.Abs,
    definitions.CEIL: sympy.ceiling,
    definitions.SINH: sympy.sinh,
    definitions.COSH: sympy.cosh,
    definitions.TANH: sympy.tanh,
    definitions.FACTORIAL: sympy.factorial,
    definitions.BINOMIAL: sympy.binomial,
}
_ASSOCIATIVE: dict[Op, Callable[..., Expression]] = {
    ops.AND: sympy.And,
    ops.OR: sympy.Or,
    definitions.MIN: sympy.Min,
    definitions.MAX: sympy.Max,
}
_TO_SYMPY: dict[Op, Callable[..., Expression]] = {
    **_FUNCTIONS,
    **_ASSOCIATIVE,
    ops.ADD: sympy.Add,
    ops.MUL: sympy.Mul,
    ops.SUB: lambda a, b: a - b,
    ops.DIV: lambda a, b: a / b,
    ops.NEG: lambda a: -a,
    ops.SQRT: sympy.sqrt,
    definitions.ROOT: lambda x, n: sympy.Piecewise((x ** (1 / n), x >= 0), (-((-x) ** (1 / n)), True)),
    ops.PI: lambda: sympy.pi,
    ops.TRUE: lambda: sympy.true,
    ops.FALSE: lambda: sympy.false,
    ops.ITE: lambda condition, a, b: sympy.Piecewise((a, condition), (b, True)),
    definitions.EULER_NUMBER: lambda: sympy.E,
}
_FROM_SYMPY = {head: op for op, head in (_FUNCTIONS | _ASSOCIATIVE).items()}
_CONSTANTS = {
    sympy.pi: ops.PI(),
    sympy.E: definitions.EULER_NUMBER(),
    sympy.EulerGamma: -ops.POLYGAMMA(0, 1),
    sympy.true: TRUE,
    sympy.false: FALSE,
}

_BINDERS: dict[Op, tuple[Callable[..., Expression], Callable[..., tuple[Expression, Expression]]]] = {
    ops.SUM: (sympy.Sum, lambda low, high: (low, high)),
    ops.PRODUCT: (sympy.Product, lambda low, high: (low, high)),
    definitions.SERIES: (sympy.Sum, lambda low: (low, sympy.oo)),
    definitions.INTEGRAL_BETWEEN: (sympy.Integral, lambda low, high: (low, high)),
    definitions.INTEGRAL_ABOVE: (sympy.Integral, lambda low: (low, sympy.oo)),
    definitions.INTEGRAL_BELOW: (sympy.Integral, lambda high: (-sympy.oo, high)),
}
_COMPOUND: dict[Expression, Callable[..., Term]] = {
    sympy.loggamma: lambda x: ops.LOG(ops.GAMMA(x)),
    sympy.erfc: lambda x: 1 - ops.ERF(x),
    sympy.beta: lambda a, b: ops.GAMMA(a) * ops.GAMMA(b) / ops.GAMMA(a + b),
    sympy.Equivalent: lambda a, b: ops.EQ(a, b),
    sympy.Function("kl"): lambda p, q: definitions.BINARY_KL(p, q),
    sympy.Function("lesssim"): lambda a, b: ops.LESSSIM(a, b),
}
# The relation to 0 of a number that is none of these kinds.
_SIGNS = {
    ("positive", "negative"): ops.EQ,
    ("negative", "zero"): ops.GT,
    ("positive", "zero"): ops.LT,
    ("negative",): ops.GE,
    ("positive",): ops.LE,
    ("zero",): ops.NE,
}
_LARGEST_WRITTEN_OUT = 100
_MOST_NODES = 3 * limits.MAX_OPERATIONS


class Bridge:
    """One conversation with SymPy. What SymPy has no word for goes over as an unknown, and comes back.

    SymPy is told that the terms in `positive` are positive, which lets it split their logarithms and roots. An
    unknown is one symbol, unless it depends on a bound variable: then it is a function that shows that. With
    `structured`, every unknown is such a function, and abbreviations keep their names.

    >>> from symbolic.terms.build import integers, probability, random_variable
    >>> P, X, bridge = probability("P"), random_variable("X"), Bridge(structured=True)
    >>> expression = bridge.to_sympy(P.E(2 * X + 1))
    >>> expression, bridge.from_sympy(expression.expand())
    (E(P, Lambda(omega, 2*X(omega) + 1)), 2*E_P[X] + 1)
    """

    def __init__(self, positive: Iterable[Term] = (), *, structured: bool = False) -> None:
        self._positive, self._structured = set(positive), structured
        self._symbols: dict[Term, Expression] = {}
        self._terms: dict[Expression, Term] = {}
        self._bound: frozenset[Var] = frozenset()

    def to_sympy(self, term: Term) -> Expression:
        if isinstance(term, Num):
            return sympy.Rational(term.value.numerator, term.value.denominator)
        if isinstance(term, Lam):
            return sympy.Lambda(*self._opened(term))
        if is_abbreviation(term) and not self._structured:
            return self.to_sympy(term.args[-1])
        if isinstance(term, App) and term.op in _TO_SYMPY and _is_arithmetic(term):
            is_kept = (self._structured and term.op in ops.RELATIONS) or _would_be_long(term)
            keep = {"evaluate": False} if is_kept else {}
            is_iff = term.op is ops.EQ and term.args[0].sort is PROP
            return (sympy.Equivalent if is_iff else _TO_SYMPY[term.op])(*map(self.to_sympy, term.args), **keep)
        shown = self._structured or not self._bound.isdisjoint(term.free)
        if isinstance(term, App) and term.op in _BINDERS and (shown or term.op in (ops.SUM, ops.PRODUCT)):
            head, ends = _BINDERS[term.op]
            variable, body = self._opened(term.args[-1], term.free)
            return head(body, (variable, *ends(*map(self.to_sympy, term.args[:-1]))))
        return self._applied(term) if shown and not isinstance(term, Var) else self._symbol(term)

    def _opened(self, binder: Term, *taken: frozenset[Var]) -> tuple[Expression, Expression]:
        variable, body = opened(binder, *taken)
        outer, self._bound = self._bound, self._bound | {variable}
        parts = self._symbol(variable), self.to_sympy(body)
        self._bound = outer
        return parts

    def _facts(self, term: Term) -> dict[str, bool]:
        facts = {"integer" if term.sort is INT else "real": True} if is_number(term.sort) else {}
        return facts | {"positive": True} if term in self._positive else facts

    def _symbol(self, term: Term) -> Expression:
        if term not in self._symbols:
            name, facts = str(term), self._facts(term)
            is_plain = isinstance(term, Var) and is_number(term.sort)
            self._symbols[term] = sympy.Symbol(name, **facts) if is_plain else Named(name, term, **facts)
        return self._symbols[term]

    def _applied(self, term: Term) -> Expression:
        if is_app(term, ops.INTEGRAL):
            return E(*map(self.to_sympy, term.args))
        name, maker, arguments = self._parts(term)
        if not arguments:
            return self._symbol(term)
        applied = sympy.Function(name, maker=maker, **self._facts(term))(*map(self.to_sympy, arguments))
        return Holds(applied) if term.sort is PROP else applied

    def _parts(self, term: Term) -> tuple[str, Callable[..., Term], Sequence[Term]]:
        """A name, what makes the term from its arguments, and those arguments."""
        if is_abbreviation(term) and term.op.notation is not None:
            shown = [part for part in dict.fromkeys(term.args[:-2]) if not isinstance(part, Num)]
            slots = [Var(f"#{position}", part.sort) for position, part in enumerate(shown)]
            body = replace(term, dict(zip(shown, slots, strict=True)))
            hidden = sorted((v for v in body.free if v in self._bound or v == outcome(v.sort)), key=str)
            numerals = [str(part) for part in term.args[:-2] if isinstance(part, Num)]
            name = "_".join([re.split(r"[\[(]", term.op.notation.plain)[0], *numerals])
            return name, Template((*slots, *hidden), body), [*shown, *hidden]
        if isinstance(term, App):
            return term.op.name, term.op, term.args
        callee, arguments = spine(term)
        return str(callee), callee, arguments

    def from_sympy(self, expression: Expression) -> Term:
        back = self.from_sympy
        if expression in self._terms:
            return self._terms[expression]
        if expression in _CONSTANTS:
            return _CONSTANTS[expression]
        if isinstance(expression, sympy.Rational):
            return Num(Fraction(int(expression.p), int(expression.q)))
        if isinstance(expression, sympy.Symbol):
            return expression.term if isinstance(expression, Named) else _variable(expression)
        if isinstance(expression, sympy.Indexed):
            return Var(str(expression.base), function(*[INT] * expression.rank, REAL))(*map(back, expression.indices))
        if isinstance(expression, Holds):
            return back(expression.args[0])
        if isinstance(expression, sympy.Lambda):
            return bind(_variable(expression.variables[0]), back(expression.expr))
        if hasattr(expression.func, "maker"):
            made: Term = expression.func.maker(*map(back, expression.args))
            return made
        if isinstance(expression, sympy.Add):
            first, *rest = sorted(expression.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
            return reduce(self._added, rest, back(first))
        if isinstance(expression, sympy.Mul | sympy.Pow):
            return self._product(expression)
        if isinstance(expression, sympy.Piecewise) and expression.args[-1].cond is sympy.true:
            *cases, last = expression.args
            return reduce(
                lambda rest, case: ops.ITE(back(case.cond), back(case.expr), rest), cases[::-1], back(last.expr)
            )
        if isinstance(expression, sympy.Sum | sympy.Product | sympy.Integral):
            return self._binder(expression, expression.limits)
        if isinstance(expression, sympy.And | sympy.Or):
            return (And if isinstance(expression, sympy.And) else Or)(*map(back, expression.args))
        if expression.func in _FROM_SYMPY:
            op, arguments = _FROM_SYMPY[expression.func], map(back, expression.args)
            return reduce(op, arguments) if op in _ASSOCIATIVE else op(*arguments)
        if expression.func in _COMPOUND and len(expression.args) == _COMPOUND[expression.func].__code__.co_argcount:
            return _COMPOUND[expression.func](*map(back, expression.args))
        if isinstance(expression, sympy.Float):
            raise InputError(f"{float(expression)} is a float, and so not exact: use sympy.Rational, or a string")
        raise InputError(f"the SymPy expression {str(expression)[:80]} has no exact counterpart here")

    def _added(self, total: Term, part: Expression) -> Term:
        return total - self.from_sympy(-part) if part.could_extract_minus_sign() else total + self.from_sympy(part)

    def _product(self, expression: Expression) -> Term:
        coefficient, rest = expression.as_coeff_Mul(rational=True)
        if coefficient < 0:
            return -self.from_sympy(-expression)
        above: list[Term] = [] if coefficient.p == 1 else [Num(int(coefficient.p))]
        below: list[Term] = [] if coefficient.q == 1 else [Num(int(coefficient.q))]
        for factor in rest.as_ordered_factors():
            if not isinstance(factor, sympy.Pow):
                above.append(self.from_sympy(factor))
            elif factor.exp.is_Rational and factor.exp < 0:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self._power(factor.base, factor.exp))
        numerator: Term = reduce(ops.MUL, above) if above else Num(1)
        return numerator / reduce(ops.MUL, below) if below else numerator

    def _power(self, base: Expression, exponent: Expression) -> Term:
        term = self.from_sympy(base)
        return (
            term if exponent == 1 else ops.SQRT(term) if exponent == sympy.S.Half else term ** self.from_sympy(exponent)
        )

    def _binder(self, expression: Expression, nested: Sequence[Expression]) -> Term:
        if not nested:
            return self.from_sympy(expression.function)
        ends, outer = nested[-1], self._terms
        if len(ends) != 3:
            raise InputError(f"{expression} needs both its ends")
        sort = REAL if isinstance(expression, sympy.Integral) else INT
        variable = Var(f"#{len(outer)}", sort)  # no symbol that is free in the body has such a name
        self._terms = {**outer, ends[0]: variable, variable: variable}
        body = self._binder(expression, nested[:-1])
        self._terms, inner = outer, bind(variable, body, str(ends[0]))
        low = None if ends[1] == -sympy.oo else self.from_sympy(ends[1])
        high = None if ends[2] == sympy.oo else self.from_sympy(ends[2])
        if isinstance(expression, sympy.Integral):
            whole = Integral((variable, low, high), body)
            assert isinstance(whole, App)
            return whole.op(*whole.args[:-1], inner)
        if low is None or (high is None and isinstance(expression, sympy.Product)):
            raise InputError(f"{expression} has an infinite end that is not supported")
        if high is None:
            return definitions.SERIES(low, inner)
        return (ops.SUM if isinstance(expression, sympy.Sum) else ops.PRODUCT)(low, high, inner)


def _would_be_long(term: App) -> bool:
    """Whether SymPy would write out a number of many digits for it, as it does for gamma(3000)."""
    if term.op not in (ops.GAMMA, ops.POLYGAMMA, definitions.FACTORIAL, definitions.BINOMIAL) or term.free:
        return False
    return any(isinstance(part, Num) and abs(part.value) > _LARGEST_WRITTEN_OUT for part in subterms(term))


class _Printer(StrPrinter):  # type: ignore[misc]
    """SymPy's own fails on a number of more than 4,300 digits."""

    def _print_Rational(self, number: Expression) -> str:
        return digits_of(number.p) if number.q == 1 else f"{digits_of(number.p)}/{digits_of(number.q)}"

    _print_Integer = _print_Rational


def printed(expression: Expression) -> str:
    return str(_Printer().doprint(expression))


def _is_arithmetic(term: App) -> bool:
    return all(is_number(argument.sort) or argument.sort is PROP for argument in term.args)


def _variable(symbol: Expression) -> Var:
    if isinstance(symbol, Named) and isinstance(symbol.term, Var):
        return symbol.term
    name = f"{symbol.name}_{symbol.dummy_index}" if isinstance(symbol, sympy.Dummy) else symbol.name
    return Var(name, INT if symbol.is_integer else REAL)


def to_sympy(term: Term) -> Expression:
    """A term for users to work on. A relation stays a relation, even if SymPy could decide it."""
    return Bridge(structured=True).to_sympy(term)


def from_sympy(expression: Expression, integers: Collection[str] = ()) -> Term:
    """Symbols are real, unless SymPy knows that they are integers or their names are among `integers`."""
    if sum(1 for _ in islice(sympy.preorder_traversal(expression), _MOST_NODES + 1)) > _MOST_NODES:
        raise InputError(f"a SymPy expression of more than {_MOST_NODES:,} parts")
    bridge = Bridge()
    bridge._terms = {symbol: Var(symbol.name, INT) for symbol in _symbols(expression) if symbol.name in integers}
    return bridge.from_sympy(expression)


def _symbols(expression: Expression) -> list[Expression]:
    bases = {part.base.label for part in expression.atoms(sympy.Indexed)}
    return sorted(
        (symbol for symbol in expression.free_symbols - bases if symbol.is_Symbol and symbol.is_Atom), key=str
    )


def assumptions(expressions: Iterable[Expression]) -> list[Term]:
    """What SymPy was told about the symbols of some expressions, as hypotheses.

    >>> assumptions([sympy.Symbol("n", odd=True, positive=True)])
    [integer(n), integer((n + 1)/2), n > 0]
    """
    facts: list[Term] = []
    seen: dict[str, Expression] = {}
    for expression in expressions:
        if any(part.is_integer or any(_signs(part)) for part in expression.atoms(sympy.Indexed)):
            raise InputError("assumptions on an IndexedBase are not read: state them as hypotheses")
        for symbol in _symbols(expression):
            if isinstance(symbol, Named):
                continue
            variable = _variable(symbol)
            if seen.setdefault(variable.name, symbol) != symbol:
                raise InputError(f"two SymPy symbols are called {symbol}, with different assumptions")
            is_finer = symbol.is_prime or symbol.is_composite or symbol.is_irrational or symbol.is_transcendental
            if symbol.is_real is False or is_finer or (symbol.is_algebraic and not symbol.is_integer):
                raise InputError(
                    f"SymPy's assumptions on {symbol} cannot be stated here: it must be any real or integer"
                )
            whole = {"integer": variable, "even": variable / 2, "odd": (variable + 1) / 2}
            facts += [definitions.IS_INTEGER(part) for name, part in whole.items() if getattr(symbol, f"is_{name}")]
            if symbol.is_integer is False:
                facts.append(ops.NOT(definitions.IS_INTEGER(variable)))
            facts += [sign(variable, 0) for sign in islice(_signs(symbol), 1)]
    return list(dict.fromkeys(facts))


def _signs(symbol: Expression) -> Iterator[Op]:
    """How a symbol is known to compare with 0, strongest first."""
    for kinds, relation in _SIGNS.items():
        if all(getattr(symbol, f"is_{kind}") is False for kind in kinds):
            yield relation
