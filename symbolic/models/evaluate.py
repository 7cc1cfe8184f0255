"""The evaluator: what a term is worth in a model.

It gives an exact value, raises `Undefined` if the term certainly has none, or raises `CannotTell`. A connective
reads its second part only where the first leaves it a say, and an integral reads its integrand almost everywhere.
A hypothesis is read more leniently: see `compiled_hypothesis`.

>>> from random import Random
>>> value(Model(STANDARD.meanings, Random(0)), Eq(KL(Normal(1, 1), Normal(3, 1)), 2))
True
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from flint import fmpq

from symbolic.models import curves, measures, quantifiers
from symbolic.models.cells import ANY_REAL, ANY_WHOLE
from symbolic.models.curves import Curve, sign
from symbolic.models.failures import CannotTell, Undefined
from symbolic.models.irrationals import is_nought
from symbolic.models.model import Code, Model, Scope, Value
from symbolic.models.primitives import REAL_FUNCTIONS, NoValue, indices
from symbolic.terms import ops, sorts
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.defining import on_space
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, OUTCOME, PROP, Sort
from symbolic.terms.tree import (
    App,
    Bound,
    Call,
    Lam,
    Num,
    Op,
    Term,
    Var,
    bind,
    children,
    loose_variables,
    space_of,
    subterms,
)

HOLDS_AT_SIGN = {
    ops.EQ: (True, False, False),
    ops.NE: (False, True, True),
    ops.LT: (False, False, True),
    ops.LE: (True, False, True),
    ops.GT: (False, True, False),
    ops.GE: (True, True, False),
}
"""Whether each relation holds, indexed by the sign of its left side less its right."""


def value(model: Model, term: Term) -> Value:
    return compiled(term)(model, ())


@memo
def compiled_hypothesis(term: Term) -> Code:
    """One true side settles an "or", and one example a "there is", even if the rest has no value. And so on."""
    code = compiled(term)
    if not any(is_app(part, ops.AND, ops.OR, ops.IMPLIES, ops.FORALL, ops.EXISTS) for part in subterms(term)):
        return code

    def run(model: Model, scope: Scope) -> Value:
        with suppress(Undefined):  # what this computes is remembered for the claim too
            return code(model, scope)
        model.is_lenient = True
        try:
            return code(model, scope)
        finally:
            model.is_lenient = False

    return run


@memo
def compiled(term: Term, strict: bool = True) -> Code:
    """Not `strict` is for the body of a definition that states its own domain: there 0 times anything is 0."""
    match term:
        case Num(exact):
            constant = exact.numerator if exact.denominator == 1 else fmpq(exact.numerator, exact.denominator)
            return lambda model, scope: constant
        case Var() if sorts.is_number(term.sort):
            path, span = (term.key,), ANY_WHOLE if term.sort is INT else ANY_REAL
            return lambda model, scope: model.read(path, span)
        case Var():
            return lambda model, scope: model.variable(term)
        case Bound(index):
            position = -1 - index
            return lambda model, scope: scope[position]
        case Lam(_, body):
            inside = compiled(body, strict)
            return lambda model, scope: lambda argument: inside(model, (*scope, argument))
        case Call(callee, argument):
            function, operand = compiled(callee, strict), compiled(argument, strict)
            return lambda model, scope: function(model, scope)(operand(model, scope))
    assert isinstance(term, App)
    if is_abbreviation(term):
        return _abbreviation(term, strict)
    code = _FORMS.get(term.op, _primitive if term.op.definition is None else _defined)(term, strict)
    is_dear = any(type(argument) is Lam or sorts.is_measure(argument.sort) for argument in term.args)
    is_dear = is_dear or (term.op.definition is not None and sorts.is_measure(term.sort))
    return _remembering(term, code, strict) if is_dear and term.op is not ops.ITE else code


def _remembering(term: App, code: Code, strict: bool) -> Code:
    """Compute a term once for all the scopes that give its arguments the same values."""
    binders = [argument for argument in term.args if type(argument) is Lam]
    loose = frozenset[Bound]().union(*map(loose_variables, binders))
    lasting = all(sorts.is_number(variable.sort) or sorts.is_measure(variable.sort) for variable in loose)
    if term.op is ops.LIKELIHOOD_RATIO or not lasting:
        return code
    name, positions = (term.op, strict, *(binder.key for binder in binders)), sorted(-1 - b.index for b in loose)
    operands = [compiled(argument, strict) for argument in term.args if type(argument) is not Lam]

    def run(model: Model, scope: Scope) -> Value:
        model.fuel -= 1
        values = [operand(model, scope) for operand in operands]
        key = (name, model.is_lenient, *values, *[scope[position] for position in positions])
        if Curve in map(type, key):
            return code(model, scope)
        found, model.last = model.remembered(key, lambda: (code(model, scope), model.last))
        return found

    return run


def _primitive(term: App, strict: bool, meaning: Callable[..., Value] | None = None) -> Code:
    own = meaning or REAL_FUNCTIONS.get(term.op)
    operands = [compiled(argument, strict) for argument in term.args]
    is_opaque = term.sort is PROP and term.op not in (ops.NOT, ops.ALMOST_EVERYWHERE)

    def run(model: Model, scope: Scope) -> Value:
        model.fuel -= 1
        meaning = own or model.meanings.constants.get(term.op)
        if meaning is None:
            raise CannotTell
        try:
            found = meaning(model, *[operand(model, scope) for operand in operands])
        except NoValue as fault:
            model.fault(term, strict)
            return fault.junk() if fault.junk else model.unspecified(term.op.name, term.sort)
        if is_opaque:
            model.last = None
        return found

    return run


def _arithmetic(term: App, strict: bool) -> Code:
    left, right = (compiled(argument, strict) for argument in term.args)
    if term.op is ops.ADD:
        return lambda model, scope: left(model, scope) + right(model, scope)
    if term.op is ops.SUB:
        return lambda model, scope: left(model, scope) - right(model, scope)
    if strict:
        return lambda model, scope: left(model, scope) * right(model, scope)
    return lambda model, scope: 0 if is_nought(factor := left(model, scope)) else factor * right(model, scope)


def _connective(term: App, strict: bool) -> Code:
    first, second, *others = (compiled(argument, strict) for argument in term.args)
    if term.op is ops.ITE:
        (third,) = others
        return lambda model, scope: (second if first(model, scope) else third)(model, scope)
    # If the first part has the decisive value, or the second is the outcome, then the outcome is settled.
    decisive, outcome = term.op is ops.OR, term.op is not ops.AND

    def run(model: Model, scope: Scope) -> Value:
        try:
            if first(model, scope) == decisive:
                return outcome
        except Undefined:
            if model.is_lenient and second(model, scope) == outcome:
                return outcome
            raise
        return second(model, scope)

    return run


def _relation(term: App, strict: bool) -> Code:
    op, sort = term.op, term.args[0].sort
    if not sorts.is_number(sort):
        return _primitive(term, strict, lambda model, a, b: _are_equal(model, sort, a, b) is (op is ops.EQ))
    left, right = (compiled(argument, strict) for argument in term.args)
    truths, is_equation = HOLDS_AT_SIGN[op], op in (ops.EQ, ops.NE)

    def run(model: Model, scope: Scope) -> bool:
        model.fuel -= 1
        a, b = left(model, scope), right(model, scope)
        truth = truths[not curves.equal(a, b) if is_equation else sign(a - b)]
        model.last = op, left, right, scope
        return truth

    return run


def _are_equal(model: Model, sort: Sort, first: Value, second: Value) -> bool:
    if sort is PROP or first is second:
        return first is second
    if sorts.is_measure(sort):
        return measures.are_equal(model, first, second)
    raise CannotTell


def _quantifier(term: App, strict: bool) -> Code:
    wanted, guard = (False, ops.IMPLIES) if term.op is ops.FORALL else (True, ops.AND)
    over: list[Sort] = []
    body: Term = term
    while is_app(body, term.op) and not (over and _ends(body, guard)):
        binder = body.args[0]
        assert isinstance(binder, Lam)
        over.append(binder.domain)
        body = binder.body
        if _ends(term, guard):
            break
    inside, ends = compiled(body, strict), [compiled(end, strict) for end in _ends(term, guard)]

    def run(model: Model, scope: Scope) -> bool:
        faults: list[Undefined] = []

        def holds(*values: Value) -> Value:
            try:
                return inside(model, scope + values)
            except Undefined as fault:
                if not model.is_lenient:
                    raise
                faults.append(fault)
                return not wanted

        if ends:
            low, high = (end(model, (*scope, None)) for end in ends)
            is_met = quantifiers.meets(model, wanted, map(holds, indices(model, low, high)))
        else:
            is_met = quantifiers.somewhere(model, wanted, over, holds)
        if faults and not is_met:
            raise faults[0]
        return is_met is wanted

    return run


def _ends(term: App, guard: Op) -> tuple[Term, ...]:
    """The ends of the range of integers that a quantifier runs over, if its guard begins with one."""
    binder, index = term.args[0], Bound(0, INT)
    assert isinstance(binder, Lam)
    if binder.domain is not INT or not is_app(binder.body, guard):
        return ()
    first = binder.body.args[0]
    while is_app(first, ops.AND) and is_app(first.args[0], ops.AND):
        first = first.args[0]
    if not (
        is_app(first, ops.AND) and is_app(below := first.args[0], ops.LE) and is_app(above := first.args[1], ops.LE)
    ):
        return ()
    ends = below.args[0], above.args[1]
    fixed = all(end.sort is INT and index not in loose_variables(end) for end in ends)
    return ends if fixed and below.args[1] == index and above.args[0] == index else ()


def _has_density(term: App, strict: bool) -> Code:
    space = space_of(term.op, term.args)
    return _primitive(term, strict, lambda model, *values: quantifiers.has_density(model, space, *values))


def _with_density(term: App, strict: bool) -> Code:
    space = space_of(term.op, term.args)

    def meaning(model: Model, base: measures.Measure, density: Value) -> Value:
        # A named family is a law wherever its parameter conditions hold; the tests integrate each of them.
        if (strict or model.junk) and not quantifiers.is_density(model, space, density, base):
            raise NoValue
        law = measures.WithDensity(base, density)
        return measures.tabulated(model, law) if isinstance(base, measures.Line) else law

    return _primitive(term, strict, meaning)


def _abbreviation(term: App, strict: bool) -> Code:
    shown = [compiled(part, strict) for part in term.args[:-2] if type(part) in (App, Call)]
    domain, meant = (compiled(part, strict) for part in term.args[-2:])

    def run(model: Model, scope: Scope) -> Value:
        if strict and not model.junk:
            for part in shown:
                part(model, scope)
            if not domain(model, scope):
                raise Undefined(term)
        return meant(model, scope)

    return run


@cache
def _definition(op: Op, space: Sort, strict: bool) -> tuple[Code, Code | None]:
    """The body and the domain of a definition, with its parameters as the scope."""
    assert op.definition is not None
    parameters, domain = op.definition.parameters, op.definition.domain

    def over_parameters(part: Term) -> Term:
        for parameter in reversed(parameters):
            part = bind(parameter, part)
        part = part if space is OUTCOME else on_space(part, space)
        for _ in parameters:
            (part,) = children(part)
        return part

    body = compiled(over_parameters(op.definition.body), strict and domain is None)
    return body, None if domain is None else compiled(over_parameters(domain), False)


@memo
def _parts(term: Term) -> frozenset[Term]:
    return frozenset(subterms(term))


def _defined(term: App, strict: bool) -> Code:
    body, domain = _definition(term.op, space_of(term.op, term.args), strict)
    operands = [compiled(argument, strict) for argument in term.args]

    def run(model: Model, scope: Scope) -> Value:
        values = tuple([operand(model, scope) for operand in operands])
        if domain is not None and not model.junk and not domain(model, values):
            model.fault(term, strict)
        shortcut = model.meanings.shortcuts.get(term.op)
        try:
            return (shortcut is not None and shortcut(model, *values)) or body(model, values)
        except Undefined as fault:
            raise (fault if fault.term in _parts(term) else Undefined(term)) from None

    return run


_FORMS: dict[Op, Callable[[App, bool], Code]] = {
    **dict.fromkeys((ops.ADD, ops.SUB, ops.MUL), _arithmetic),
    **dict.fromkeys((ops.AND, ops.OR, ops.IMPLIES, ops.ITE), _connective),
    **dict.fromkeys(ops.RELATIONS, _relation),
    **dict.fromkeys((ops.FORALL, ops.EXISTS), _quantifier),
    ops.ALMOST_EVERYWHERE: partial(_primitive, meaning=quantifiers.almost_everywhere),
    ops.HAS_DENSITY: _has_density,
    ops.WITH_DENSITY: _with_density,
}
