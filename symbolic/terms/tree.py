"""Terms: an immutable tree that keeps its author's form.

Bound variables are de Bruijn indices, applications of a lambda are reduced at once, and a function that is an
argument is always a lambda. So two terms mean the same by syntax alone exactly when they are `==`.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Any, Self

from symbolic.terms import sorts
from symbolic.terms.errors import SortError
from symbolic.terms.memory import emptied_with_caches, memo
from symbolic.terms.sharing import Shape, shape_of
from symbolic.terms.sorts import ANY, INT, OUTCOME, PROP, REAL, Sort, fits, function, is_function

# Sums of a few hundred terms are that deep. The readers refuse deeper input.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))


@dataclass(frozen=True)
class Notation:
    """How to write a constant; `#0`, `#1`, ... stand for its arguments."""

    plain: str
    latex: str
    denied: Notation | None = None  # how to write that a proposition does not hold
    binds: bool = False  # then the slots are the body of its last argument, the bound variables, and the others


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


PRINTERS: dict[str, Callable[[Term], str]] = {}
_built: dict[tuple[object, ...], Any] = {}  # by the identity of the parts, since equal terms may show different names
emptied_with_caches(_built.clear)


class Term:
    __slots__ = ("digest", "free", "key", "loose", "shape", "sort")
    key: int  # the same for two terms exactly when they differ only in the names of bound variables
    digest: int  # a hash that is the same in every run, so that no order of search depends on what came before
    sort: Sort
    free: frozenset[Var]
    loose: int  # how many binders must stand around the term to close it
    shape: Shape  # holding it keeps `key` in use

    @classmethod
    def _of_shape(cls, shape: Shape) -> Self:
        term = object.__new__(cls)
        term.key, term.digest, term.sort = shape.key, shape.digest, shape.sort
        term.free, term.loose, term.shape = shape.free, shape.loose, shape
        return term

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __hash__(self) -> int:
        return self.digest

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self.key == other.key)

    def __bool__(self) -> bool:
        raise SortError("a term is neither true nor false in Python: write 0 <= x <= 1 as And(0 <= x, x <= 1)")

    def __repr__(self) -> str:
        return PRINTERS["plain"](self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {PRINTERS['latex'](self)}$"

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


type TermLike = Term | int | Fraction


class Num(Term):
    __slots__ = ("value",)
    __match_args__ = ("value",)
    value: Fraction

    def __new__(cls, value: int | Fraction) -> Num:
        if not isinstance(value, int | Fraction):
            raise SortError(f"{value!r} is not an exact number: write a half as Fraction(1, 2) or Num(1) / 2")
        label = (Num, value.numerator, value.denominator)
        term: Num | None = _built.get(label)
        if term is None:
            term = cls._of_shape(shape_of(label, INT if value.denominator == 1 else REAL, [], 0, hash(label[1:])))
            term.value = Fraction(value)
            _built[label] = term
        return term


class Var(Term):
    """A free variable, known by its name and sort together. `ends` only reminds the builder of an index's range."""

    __slots__ = ("ends", "name")
    __match_args__ = ("name",)
    name: str
    ends: tuple[Term, Term] | None

    def __new__(cls, name: str, sort: Sort = REAL, ends: tuple[Term, Term] | None = None) -> Var:
        place = (Var, name, sort, id(ends))
        term: Var | None = _built.get(place)
        if term is None:
            term = cls._of_shape(shape_of((Var, name, sort), _of_a_variable(sort), [], 0))
            term.name, term.ends = name, ends
            term.free = term.shape.free = Var(name, sort).free if ends else frozenset((term,))
            _built[place] = term
        return term


class Bound(Term):
    __slots__ = ("index",)
    __match_args__ = ("index",)
    index: int

    def __new__(cls, index: int, sort: Sort) -> Bound:
        label = (Bound, index, sort)
        term: Bound | None = _built.get(label)
        if term is None:
            if index < 0:
                raise SortError("a bound variable counts its binders from 0")
            term = cls._of_shape(shape_of(label, _of_a_variable(sort), [], index + 1))
            term.index = index
            _built[label] = term
        return term


class Lam(Term):
    """A function. Build one with `bind`; `name` is for display only."""

    __slots__ = ("body", "domain", "name")
    __match_args__ = ("domain", "body")
    domain: Sort
    body: Term
    name: str

    def __new__(cls, domain: Sort, body: Term, name: str) -> Lam:
        term: Lam | None = _built.get((Lam, domain, id(body), name))
        if term is None:
            body = _as_lambda(body, body.sort)
            for variable in loose_variables(body):
                if variable.index == 0 and variable.sort is not domain:
                    raise SortError(f"a variable bound as {domain} is used as {variable.sort}")
            sort = function(_of_a_variable(domain), body.sort)
            term = cls._of_shape(shape_of((Lam, domain, body.key), sort, [body.shape], max(body.loose - 1, 0)))
            term.domain, term.body, term.name = domain, body, name
            _built[Lam, domain, id(body), name] = term
        return term


class Call(Term):
    """A function variable applied to an argument. Build one with `f(x)`."""

    __slots__ = ("argument", "function")
    __match_args__ = ("function", "argument")
    function: Term
    argument: Term

    def __new__(cls, callee: Term, argument: Term) -> Call:
        term: Call | None = _built.get((Call, id(callee), id(argument)))
        if term is None:
            label, loose = (Call, callee.key, argument.key), max(callee.loose, argument.loose)
            term = cls._of_shape(shape_of(label, _call_sort(callee, argument), [callee.shape, argument.shape], loose))
            term.function, term.argument = callee, argument
            _built[Call, id(callee), id(argument)] = term
        return term


class App(Term):
    """A constant applied to all its arguments. Build one with `op(x, y)`."""

    __slots__ = ("args", "op")
    __match_args__ = ("op", "args")
    op: Op
    args: tuple[Term, ...]

    def __new__(cls, op: Op, args: Sequence[Term]) -> App:
        args = tuple(args)  # a list could be changed afterwards
        term: App | None = _built.get((op, *map(id, args)))
        if term is None:
            args, sort = _typed(op, args)
            label, loose = (op, *[part.key for part in args]), max([0, *[part.loose for part in args]])
            term = cls._of_shape(shape_of(label, sort, [part.shape for part in args], loose))
            term.op, term.args = op, args
            _built[(op, *map(id, args))] = term
        return term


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


ADD, SUB, MUL, DIV, POW = (constant(name, (REAL, REAL), REAL) for name in ("add", "sub", "mul", "div", "pow"))
NEG = constant("neg", (REAL,), REAL)
LT, LE, GT, GE = (constant(name, (REAL, REAL), PROP) for name in ("lt", "le", "gt", "ge"))
EQ, NE = (constant(name, (ANY, ANY), PROP) for name in ("eq", "ne"))
ITE = constant("ite", (PROP, ANY, ANY), ANY)
SUM, PRODUCT = (constant(name, (INT, INT, function(INT, REAL)), REAL) for name in ("Sum", "Product"))
_KEEPS_INTEGERS = frozenset((ADD, SUB, MUL, NEG, SUM, PRODUCT))
_signatures: dict[tuple[object, ...], tuple[list[Sort], Sort]] = {}
emptied_with_caches(_signatures.clear)


def as_term(value: TermLike) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return Num(value)
    if isinstance(value, bool):
        raise SortError(f"got Python's {value} in place of a term: == and != compare syntax, so write Eq(a, b)")
    raise SortError(f"{value!r} is not an exact number or a term: write a half as Fraction(1, 2) or Num(1) / 2")


@memo
def loose_variables(term: Term) -> frozenset[Bound]:
    """The bound variables whose binders stand outside the term, counted from there."""
    if type(term) is Bound:
        return frozenset((term,))
    inner = frozenset[Bound]().union(*[loose_variables(part) for part in children(term) if part.loose])
    if type(term) is Lam:
        return frozenset(Bound(variable.index - 1, variable.sort) for variable in inner if variable.index)
    return inner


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
    """The arguments, with each function as a lambda, and the sort of the application."""
    signature = (op, *[argument.sort for argument in args])
    if signature not in _signatures:
        _signatures[signature] = _checked_signature(op, args)
    expected, result = _signatures[signature]
    if op is POW and isinstance(args[1], Num) and args[1].sort is INT and args[1].value >= 0:
        return args, args[0].sort
    return tuple(map(_as_lambda, args, expected, strict=True)) if expected else args, result


def _checked_signature(op: Op, args: tuple[Term, ...]) -> tuple[list[Sort], Sort]:
    """The sorts that are expected of the arguments, if one is a function, and the sort of the result."""
    if len(args) != len(op.parameters):
        raise SortError(f"{op.name} takes {len(op.parameters)} arguments, not {len(args)}")
    space, wanted = space_of(op, args), []
    for parameter, argument in zip(op.parameters, args, strict=True):
        expected = sorts.on_space(parameter, space)
        if is_function(expected) and is_function(argument.sort) and expected.parts[0] is ANY:
            expected = function(argument.sort.parts[0], expected.parts[1])
        if not fits(argument.sort, expected) or (expected is ANY and is_function(argument.sort)):
            raise SortError(f"{op.name} expects {expected}, but {argument} is {argument.sort}")
        wanted.append(expected)
    return wanted if any(map(is_function, wanted)) else [], _result_sort(op, args, space)


def _result_sort(op: Op, args: Sequence[Term], space: Sort) -> Sort:
    if op in _KEEPS_INTEGERS:
        return INT if all(sorts.final(argument.sort) is INT for argument in args) else REAL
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


def subterms(term: Term) -> list[Term]:
    """Each distinct subterm once, outermost and leftmost first. Those under a binder may be loose."""
    found, pending = {}, [term]
    while pending:
        part = pending.pop()
        if part.key not in found:
            found[part.key] = part
            pending += children(part)[::-1]
    return list(found.values())


def transform(term: Term, visit: Callable[[Term, int], Term | None]) -> Term:
    """Replace each part by `visit(part, binders above it)`, and look inside it where that is None."""
    done: dict[tuple[int, int], Term] = {}

    def walk(part: Term, depth: int) -> Term:
        result = visit(part, depth)
        if result is None:
            result = done.get(place := (id(part), depth))
        if result is not None:
            return result
        if type(part) is App:
            result = App(part.op, [walk(argument, depth) for argument in part.args])
        elif type(part) is Lam:
            result = Lam(part.domain, walk(part.body, depth + 1), part.name)
        elif type(part) is Call:
            result = call(walk(part.function, depth), walk(part.argument, depth))
        else:
            result = part
        done[place] = result
        return result

    return walk(term, 0)


def _rebound(term: Term, depth: int, values: tuple[Term, ...], shift: int) -> Term:
    """Put the values for the nearest loose variables, last first, and add `shift` to the index of the others."""
    if term.loose <= depth:
        return term
    place = (_rebound, id(term), depth, shift, *map(id, values))
    if (entry := _built.get(place)) is not None:
        known: Term = entry[0]
        return known
    result: Term
    if type(term) is App:
        result = App(term.op, [_rebound(part, depth, values, shift) for part in term.args])
    elif type(term) is Lam:
        result = Lam(term.domain, _rebound(term.body, depth + 1, values, shift), term.name)
    elif type(term) is Call:
        result = call(_rebound(term.function, depth, values, shift), _rebound(term.argument, depth, values, shift))
    elif (index := term.loose - 1) - depth < len(values):
        result = _shifted(values[depth - index - 1], depth)
    else:
        result = Bound(index + shift, term.sort)
    _built[place] = result, term, values  # these are kept, so that no identity in the key is used again
    return result


def _shifted(term: Term, amount: int) -> Term:
    return _rebound(term, 0, (), amount) if amount else term


def fill(body: Term, values: Sequence[Term]) -> Term:
    """The body of nested binders, with `values` for their variables, outermost first."""
    return _rebound(body, 0, tuple(values), -len(values))


def call(callee: Term, argument: Term) -> Term:
    if type(callee) is not Lam:
        return Call(callee, argument)
    _call_sort(callee, argument)
    return _rebound(callee.body, 0, (argument,), -1)


def bind(variable: Var, body: TermLike, name: str | None = None) -> Lam:
    """The function that takes `variable` to `body`."""
    if type(variable) is not Var:
        raise SortError(f"{variable} is not a variable, so it cannot be bound")
    inside = substitute(_shifted(as_term(body), 1), {variable: Bound(0, variable.sort)})
    return Lam(variable.sort, inside, name or variable.name)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Put terms for free variables, all at once. Nothing is captured."""
    for variable, value in values.items():
        if not fits(value.sort, variable.sort):
            raise SortError(f"{variable} is {variable.sort}, but {value} is {value.sort}")
    replaced = term.free.intersection(values)
    place = (substitute, id(term), *[(variable.key, id(values[variable])) for variable in replaced])

    def visit(part: Term, depth: int) -> Term | None:
        if replaced.isdisjoint(part.free):
            return part
        return _shifted(values[part], depth) if isinstance(part, Var) else None

    entry: tuple[Term, Term, object] | None = _built.get(place)
    if entry is None:
        entry = _built[place] = transform(term, visit), term, dict(values)
    return entry[0]


def replace(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Put closed terms for closed subterms, outermost first."""
    return transform(term, lambda part, _: replacements.get(part)) if replacements else term


def fresh(name: str, sort: Sort, *taken: frozenset[Var]) -> Var:
    """A variable called `name`, with a number if need be, that is in none of the sets."""
    candidates = (Var(f"{name}_{number}" if number else name, sort) for number in count())
    return next(variable for variable in candidates if not any(variable in group for group in taken))


def opened(binder: Term, *taken: frozenset[Var]) -> tuple[Var, Term]:
    """A fresh variable for a lambda, and its body at that variable."""
    assert isinstance(binder, Lam)
    variable = fresh(binder.name, binder.domain, binder.free, *taken)
    return variable, fill(binder.body, (variable,))
