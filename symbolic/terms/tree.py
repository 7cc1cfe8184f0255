"""Terms: an immutable tree that keeps its author's form.

Bound variables are de Bruijn indices, applications of a lambda are reduced at once, and a function that is an
argument is always a lambda. So two terms mean the same by syntax alone exactly when they are `==`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count
from typing import TypeAlias

from symbolic.terms import sorts
from symbolic.terms.errors import SortError
from symbolic.terms.sharing import Shape, recent, register
from symbolic.terms.sorts import ANY, INT, OUTCOME, PROP, REAL, Sort, fits, function, is_function

# Sums of a few hundred terms are that deep. The readers refuse deeper input.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))


@dataclass(frozen=True)
class Notation:
    """How to write a constant; `#0`, `#1`, ... stand for its arguments."""

    plain: str
    latex: str


@dataclass(frozen=True)
class Definition:
    """`body` in terms of `parameters`. `domain` says where it has a value, if not just where `body` has one."""

    parameters: tuple[Var, ...]
    body: Term
    domain: Term | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Op:
    """A constant. Make one with `constant`, so that `is` compares them."""

    name: str
    parameters: tuple[Sort, ...]
    result: Sort
    definition: Definition | None
    notation: Notation | None

    def __post_init__(self) -> None:
        _require_sound_constant(self)

    def __call__(self, *arguments: TermLike) -> App:
        return App(self, tuple([a if isinstance(a, Term) else as_term(a) for a in arguments]))

    def __repr__(self) -> str:
        return self.name


interned = cache(Op)


def constant(name: str, parameters: Sequence[Sort], result: Sort, notation: Notation | None = None) -> Op:
    """A constant that only axioms give a meaning."""
    return interned(name, tuple(parameters), result, None, notation)


class Term:
    __slots__ = ("digest", "free", "key", "loose", "shape", "sort")
    key: int  # the same for two terms exactly when they differ only in the names of bound variables
    digest: int  # a hash that is the same in every run, so that no order of search depends on what came before
    sort: Sort
    free: frozenset[Var]
    loose: int  # how many binders must stand around the term to close it
    shape: Shape  # holding it keeps `key` in use

    def __hash__(self) -> int:
        return self.digest

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self.key == other.key)

    def __bool__(self) -> bool:
        raise SortError("a term is neither true nor false in Python: write 0 <= x <= 1 as And(0 <= x, x <= 1)")

    def __repr__(self) -> str:
        from symbolic.terms.printing import plain

        return plain(self)

    def _repr_latex_(self) -> str:
        from symbolic.terms.typesetting import latex

        return rf"$\displaystyle {latex(self)}$"

    def __add__(self, other: TermLike) -> Term:
        return ADD(self, other)

    def __radd__(self, other: TermLike) -> Term:
        return ADD(other, self)

    def __sub__(self, other: TermLike) -> Term:
        return SUB(self, other)

    def __rsub__(self, other: TermLike) -> Term:
        return SUB(other, self)

    def __mul__(self, other: TermLike) -> Term:
        return MUL(self, other)

    def __rmul__(self, other: TermLike) -> Term:
        return MUL(other, self)

    def __truediv__(self, other: TermLike) -> Term:
        return DIV(self, other)

    def __rtruediv__(self, other: TermLike) -> Term:
        return DIV(other, self)

    def __pow__(self, other: TermLike) -> Term:
        return POW(self, other)

    def __rpow__(self, other: TermLike) -> Term:
        return POW(other, self)

    def __neg__(self) -> Term:
        return NEG(self)

    def __lt__(self, other: TermLike) -> Term:
        return LT(self, other)

    def __le__(self, other: TermLike) -> Term:
        return LE(self, other)

    def __gt__(self, other: TermLike) -> Term:
        return GT(self, other)

    def __ge__(self, other: TermLike) -> Term:
        return GE(self, other)

    def __call__(self, *arguments: TermLike) -> Term:
        result = self
        for argument in arguments:
            result = call(result, as_term(argument))
        return result


TermLike: TypeAlias = Term | int | Fraction


class Num(Term):
    __slots__ = ("value",)
    __match_args__ = ("value",)

    def __init__(self, value: int | Fraction) -> None:
        self.value = value if type(value) is Fraction else _exact(value)
        label = (Num, value.numerator, value.denominator)
        facts = recent.get(label) or register(label, INT if value.denominator == 1 else REAL, (), 0, hash(label[1:]))
        self.key, self.digest, self.sort, self.free, self.loose, self.shape = facts


class Var(Term):
    """A free variable, known by its name and sort together. `ends` only reminds the builder of an index's range."""

    __slots__ = ("ends", "name")
    __match_args__ = ("name",)

    def __init__(self, name: str, sort: Sort = REAL, ends: tuple[Term, Term] | None = None) -> None:
        self.name, self.ends = name, ends
        label = (Var, name, sort)
        facts = recent.get(label) or register(label, _of_a_variable(sort), (), 0)
        self.key, self.digest, self.sort, _, self.loose, self.shape = facts
        self.free = Var(name, sort).free if ends else frozenset((self,))  # equal terms share this set


class Bound(Term):
    __slots__ = ("index",)
    __match_args__ = ("index",)

    def __init__(self, index: int, sort: Sort) -> None:
        if index < 0:
            raise SortError("a bound variable counts its binders from 0")
        self.index = index
        label = (Bound, index, sort)
        facts = recent.get(label) or register(label, _of_a_variable(sort), (), index + 1)
        self.key, self.digest, self.sort, self.free, self.loose, self.shape = facts


class Lam(Term):
    """A function. Build one with `bind`; `name` is for display only."""

    __slots__ = ("body", "domain", "name")
    __match_args__ = ("domain", "body")

    def __init__(self, domain: Sort, body: Term, name: str) -> None:
        if is_function(body.sort):
            body = _as_lambda(body, body.sort)
        self.domain, self.body, self.name = domain, body, name
        label = (Lam, domain, body.key)
        facts = recent.get(label)
        if facts is None:
            _require_bound_sort(body, 0, _of_a_variable(domain), set())
            facts = register(label, function(domain, body.sort), [body], max(body.loose - 1, 0))
        self.key, self.digest, self.sort, self.free, self.loose, self.shape = facts


class Call(Term):
    """A function variable applied to an argument. Build one with `f(x)`."""

    __slots__ = ("argument", "function")
    __match_args__ = ("function", "argument")

    def __init__(self, callee: Term, argument: Term) -> None:
        self.function, self.argument = callee, argument
        label = (Call, callee.key, argument.key)
        facts = recent.get(label)
        if facts is None:
            facts = register(label, _call_sort(callee, argument), (callee, argument), max(callee.loose, argument.loose))
        self.key, self.digest, self.sort, self.free, self.loose, self.shape = facts


class App(Term):
    """A constant applied to all its arguments. Build one with `op(x, y)`."""

    __slots__ = ("args", "op")
    __match_args__ = ("op", "args")

    def __init__(self, op: Op, args: tuple[Term, ...]) -> None:
        args = tuple(args)  # a list could be changed afterwards
        facts = recent.get((op, *[argument.key for argument in args]))
        if facts is None:
            args, sort = _typed(op, args)
            loose = max([argument.loose for argument in args], default=0)
            facts = register((op, *[argument.key for argument in args]), sort, args, loose)
        self.op, self.args = op, args
        self.key, self.digest, self.sort, self.free, self.loose, self.shape = facts


# Sort checking


def is_generic_measure(sort: Sort) -> bool:
    return sorts.is_measure(sorts.final(sort)) and sorts.final(sort).parts[0] is OUTCOME


def _require_sound_constant(op: Op) -> None:
    """However a constant is made, it means one thing on each space, and has the sorts of its definition."""
    if type(op.parameters) is not tuple or is_function(op.result):
        raise SortError(f"{op.name} must take a tuple of sorts, and give a value")
    mentioned = [op.result]
    if op.definition is not None:
        _require_closed_definition(op, op.definition)
        mentioned += [part.sort for part in subterms(op.definition.body)]
    speaks_of_outcomes = any(sorts.on_space(sort, REAL) is not sort for sort in mentioned)
    if speaks_of_outcomes and not any(map(is_generic_measure, op.parameters)):
        raise SortError(f"{op.name} speaks of outcomes, so one of its parameters must be a measure on them")


def _require_closed_definition(op: Op, definition: Definition) -> None:
    parameters, body, domain = definition.parameters, definition.body, definition.domain
    are_variables = type(parameters) is tuple and all(type(parameter) is Var for parameter in parameters)
    if not are_variables or len({parameter.name for parameter in parameters}) != len(parameters):
        raise SortError(f"the parameters of {op.name} must be variables, each with its own name")
    if any(part.loose or not part.free.issubset(parameters) for part in (body, domain) if part is not None):
        raise SortError(f"{op.name} must depend on its parameters alone")
    if op.parameters != tuple(parameter.sort for parameter in parameters) or op.result is not body.sort:
        raise SortError(f"{op.name} must have the sorts of its definition")
    if domain is not None and domain.sort is not PROP:
        raise SortError(f"the domain of {op.name} must be a proposition")


def _of_a_variable(sort: Sort) -> Sort:
    """The sort, if a variable may have it."""
    if sort is ANY:
        raise SortError("a variable must have a sort of its own")
    if is_function(sort) and is_function(sort.parts[0]):
        raise SortError("a variable cannot range over functions of functions")
    for part in sort.parts:
        _of_a_variable(part)
    return sort


def _exact(value: object) -> Fraction:
    if not isinstance(value, int | Fraction):
        raise SortError(f"{value!r} is not an exact number: write a half as Fraction(1, 2) or Num(1) / 2")
    return Fraction(value)


ADD, SUB, MUL, DIV, POW = (constant(name, (REAL, REAL), REAL) for name in ("add", "sub", "mul", "div", "pow"))
NEG = constant("neg", (REAL,), REAL)
LT, LE, GT, GE = (constant(name, (REAL, REAL), PROP) for name in ("lt", "le", "gt", "ge"))
EQ, NE = (constant(name, (ANY, ANY), PROP) for name in ("eq", "ne"))
ITE = constant("ite", (PROP, ANY, ANY), ANY)
SUM, PRODUCT = (constant(name, (INT, INT, function(INT, REAL)), REAL) for name in ("Sum", "Product"))
_KEEPS_INTEGERS = frozenset((ADD, SUB, MUL, NEG, SUM, PRODUCT))


def as_term(value: TermLike) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return Num(value)
    if isinstance(value, bool):
        raise SortError(f"got Python's {value} in place of a term: == and != compare syntax, so write Eq(a, b)")
    raise SortError(f"{value!r} is not an exact number or a term: write a half as Fraction(1, 2) or Num(1) / 2")


def _require_bound_sort(term: Term, index: int, sort: Sort, seen: set[tuple[int, int]]) -> None:
    if term.loose <= index or (term.key, index) in seen:
        return
    seen.add((term.key, index))
    if isinstance(term, Bound) and term.index == index and term.sort is not sort:
        raise SortError(f"a variable bound as {sort} is used as {term.sort}")
    for part in children(term):
        _require_bound_sort(part, index + isinstance(term, Lam), sort, seen)


def _call_sort(callee: Term, argument: Term) -> Sort:
    if not is_function(callee.sort):
        raise SortError(f"{callee} is not a function")
    if not fits(argument.sort, callee.sort.parts[0]):
        raise SortError(f"{callee} takes an argument of sort {callee.sort.parts[0]}, but {argument} is {argument.sort}")
    return callee.sort.parts[1]


def space_of(op: Op, args: Sequence[Term]) -> Sort:
    """The space that stands for OUTCOME in this use of a constant: that of its first such measure."""
    for parameter, argument in zip(op.parameters, args, strict=True):
        if is_generic_measure(parameter) and sorts.is_measure(sorts.final(argument.sort)):
            return sorts.final(argument.sort).parts[0]
    return OUTCOME


def _typed(op: Op, args: tuple[Term, ...]) -> tuple[tuple[Term, ...], Sort]:
    if len(args) != len(op.parameters):
        raise SortError(f"{op.name} takes {len(op.parameters)} arguments, not {len(args)}")
    space = space_of(op, args)
    checked = []
    for parameter, argument in zip(op.parameters, args, strict=True):
        expected = sorts.on_space(parameter, space)
        if is_function(expected) and is_function(argument.sort) and expected.parts[0] is ANY:
            expected = function(argument.sort.parts[0], expected.parts[1])
        if not fits(argument.sort, expected) or (expected is ANY and is_function(argument.sort)):
            raise SortError(f"{op.name} expects {expected}, but {argument} is {argument.sort}")
        checked.append(_as_lambda(argument, expected) if is_function(expected) else argument)
    return tuple(checked), _result_sort(op, checked, space)


def _result_sort(op: Op, args: Sequence[Term], space: Sort) -> Sort:
    if op in _KEEPS_INTEGERS:
        return INT if all(sorts.final(argument.sort) is INT for argument in args) else REAL
    if op is POW:
        natural = isinstance(args[1], Num) and args[1].sort is INT and args[1].value >= 0
        return args[0].sort if natural else REAL
    if op is EQ or op is NE or op is ITE:
        left, right = args[-2].sort, args[-1].sort
        if not (fits(left, right) or fits(right, left)):
            raise SortError(f"{args[-2]} is {left}, but {args[-1]} is {right}")
        return PROP if op is not ITE else right if fits(left, right) else left
    return args[-1].sort if op.result is ANY else sorts.on_space(op.result, space)


def _as_lambda(term: Term, sort: Sort) -> Term:
    """A function as nested lambdas with the domains that `sort` has."""
    if not is_function(sort):
        return term
    domain, result = sort.parts
    if isinstance(term, Lam) and term.domain is domain:
        body = _as_lambda(term.body, result)
        return term if body is term.body else Lam(domain, body, term.name)
    name = term.name if isinstance(term, Lam) else "i" if domain is INT else "x"
    return Lam(domain, _as_lambda(call(_shifted(term, 1), Bound(0, domain)), result), name)


# Traversal and substitution


def children(term: Term) -> tuple[Term, ...]:
    if type(term) is App:
        return term.args
    if type(term) is Lam:
        return (term.body,)
    return (term.function, term.argument) if type(term) is Call else ()


def subterms(term: Term) -> Iterator[Term]:
    """Each distinct subterm once, outermost and leftmost first. Those under a binder may be loose."""
    seen, pending = set(), [term]
    while pending:
        part = pending.pop()
        if part.key not in seen:
            seen.add(part.key)
            yield part
            pending.extend(reversed(children(part)))


def transform(term: Term, visit: Callable[[Term, int], Term | None]) -> Term:
    """Replace each part by `visit(part, binders above it)`, and look inside it where that is None."""
    return _walk(term, 0, visit, {})


def _walk(part: Term, depth: int, visit: Callable[[Term, int], Term | None], done: dict[tuple[int, int], Term]) -> Term:
    result = visit(part, depth)
    if result is None:
        result = done.get(place := (id(part), depth))
    if result is not None:
        return result
    if type(part) is App:
        result = App(part.op, tuple([_walk(argument, depth, visit, done) for argument in part.args]))
    elif type(part) is Lam:
        result = Lam(part.domain, _walk(part.body, depth + 1, visit, done), part.name)
    elif type(part) is Call:
        result = call(_walk(part.function, depth, visit, done), _walk(part.argument, depth, visit, done))
    else:
        result = part
    done[place] = result
    return result


def _shifted(term: Term, amount: int) -> Term:
    def visit(part: Term, depth: int) -> Term | None:
        if part.loose <= depth:
            return part
        return Bound(part.index + amount, part.sort) if type(part) is Bound else None

    return transform(term, visit) if amount and term.loose else term


def fill(body: Term, values: Sequence[Term]) -> Term:
    """The body of nested binders, with `values` for their variables, outermost first."""

    def visit(part: Term, depth: int) -> Term | None:
        if part.loose <= depth:
            return part
        if type(part) is not Bound:
            return None
        if part.index - depth >= len(values):
            return Bound(part.index - len(values), part.sort)
        return _shifted(values[depth - part.index - 1], depth)

    return transform(body, visit)


def call(callee: Term, argument: Term) -> Term:
    if type(callee) is not Lam:
        return Call(callee, argument)
    _call_sort(callee, argument)
    return fill(callee.body, (argument,))


def bind(variable: Var, body: TermLike, name: str | None = None) -> Lam:
    """The function that takes `variable` to `body`."""
    if type(variable) is not Var:
        raise SortError(f"{variable} is not a variable, so it cannot be bound")

    def visit(part: Term, depth: int) -> Term | None:
        if variable not in part.free:
            return part
        return Bound(depth, variable.sort) if isinstance(part, Var) else None

    return Lam(variable.sort, transform(_shifted(as_term(body), 1), visit), name or variable.name)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Put terms for free variables, all at once. Nothing is captured."""
    for variable, value in values.items():
        if not fits(value.sort, variable.sort):
            raise SortError(f"{variable} is {variable.sort}, but {value} is {value.sort}")
    replaced = frozenset(values)

    def visit(part: Term, depth: int) -> Term | None:
        if replaced.isdisjoint(part.free):
            return part
        return _shifted(values[part], depth) if isinstance(part, Var) else None

    return transform(term, visit)


def replace(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Put closed terms for closed subterms, outermost first."""
    return transform(term, lambda part, _: replacements.get(part))


def fresh(name: str, sort: Sort, *taken: frozenset[Var]) -> Var:
    """A variable called `name`, with a number if need be, that is in none of the sets."""
    candidates = (Var(f"{name}_{number}" if number else name, sort) for number in count())
    return next(variable for variable in candidates if not any(variable in group for group in taken))


def opened(binder: Term, *taken: frozenset[Var]) -> tuple[Var, Term]:
    """A fresh variable for a lambda, and its body at that variable."""
    assert isinstance(binder, Lam)
    variable = fresh(binder.name, binder.domain, binder.free, *taken)
    return variable, fill(binder.body, (variable,))
