"""The kernel and the evaluator are two meanings of the same terms. On random terms they must agree."""

from fractions import Fraction
from random import Random

import pytest
from flint import ctx, fmpq
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from symbolic import kernel
from symbolic.models import numbers
from symbolic.models.cells import Style
from symbolic.models.evaluate import compiled_hypothesis, value
from symbolic.models.failures import CannotTell, Undefined
from symbolic.models.model import Model
from symbolic.models.spelling import as_term
from symbolic.plain import read_term
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.build import (
    Abs,
    Ind,
    Integral,
    Max,
    ceil,
    dP_dQ,
    exp,
    floor,
    gamma,
    integers,
    kl,
    log,
    maximum,
    minimum,
    probability,
    random_variable,
    reals,
    sqrt,
)
from symbolic.terms.logic import And, Eq, Exists, ForAll, If, Implies, Ne, Not, Or, Product, Sum, is_app
from symbolic.terms.names import notation
from symbolic.terms.sympy_bridge import Bridge
from symbolic.terms.tree import App, Num, bind, opened, substitute, subterms
from symbolic.terms.vectors import det, positive_definite
from symbolic.theories.divergences.constants import KL
from symbolic.theories.families.constants import Bernoulli
from symbolic.theories.standard import STANDARD

x, y, u = reals("x y u")
n, s, t = integers("n s t")
P, Q, X = probability("P"), probability("Q"), random_variable("X")
NUMERALS = [Num(Fraction(text)) for text in ("0", "1", "2", "-1", "1/2", "-3/2")]
RING = [ops.ADD, ops.SUB, ops.MUL, ops.DIV, ops.NEG, lambda a: a**2, lambda a: a**3, lambda a: a**-1, lambda a: a**0]
SMOOTH = [*RING, exp, log, sqrt, ops.POW, lambda a: a * log(a)]
SPECIAL = [ops.ERF, ops.ATAN, gamma, definitions.TANH, kl, lambda a: a**n]
KINKED = [Abs, minimum, maximum]
STEPPED = [floor, ceil]


class Terms:
    """Random terms over some operations. Hypothesis gives the seed, since its own recursion is ten times slower."""

    def __init__(self, random, operations, leaves=(x, x, y, n), binders=False, measures=False):
        self.random, self.operations, self.leaves, self.binders, self.measures = (
            random,
            operations,
            leaves,
            binders,
            measures,
        )

    def number(self, depth=3, extra=()):
        random, roll = self.random, self.random.random()
        if depth == 0 or roll < 0.1:
            return random.choice(NUMERALS if random.random() < 0.3 else (*self.leaves, *extra, *extra))
        if self.binders and roll < 0.22:
            return random.choice((Sum, Product, Max))(self.range(), self.number(depth - 1, (*extra, t)))
        if self.binders and roll < 0.3:
            return If(self.claim(depth - 1, extra), self.number(depth - 1, extra), self.number(depth - 1, extra))
        if self.measures and roll < 0.5:
            inner, holds = self.number(depth - 1, (*extra, X, dP_dQ(P, Q))), self.claim(0, (*extra, X))
            coins = KL(Bernoulli(self.number(0)), Bernoulli(self.number(0)))
            area = Integral((u, 0, random.choice((1, None))), u ** self.number(0))
            return random.choice((area, P.E(inner), Q.E(inner), P.E(inner, given=holds), P(holds), KL(P, Q), coins))
        operation = random.choice(self.operations)
        count = len(operation.parameters) if hasattr(operation, "parameters") else 1
        return operation(*(self.number(depth - 1, extra) for _ in range(count)))

    def range(self):
        return t, self.random.choice((0, 1, n)), self.random.choice((2, n, n + 1))

    def claim(self, depth=2, extra=()):
        random, roll = self.random, self.random.random()
        if depth == 0 or roll < 0.55:
            return random.choice(ops.RELATIONS)(self.number(depth, extra), self.number(depth, extra))
        if self.binders and roll < 0.7:
            return random.choice((ForAll, Exists))(self.range(), self.claim(depth - 1, (*extra, t)))
        first, second = self.claim(depth - 1, extra), self.claim(depth - 1, extra)
        return random.choice((And(first, second), Or(first, second), Implies(first, second), Not(first)))


def checked_often(times, per_example=10):
    """Run a check on many seeds. It returns whether it checked anything, and a tenth of the runs must."""

    def decorate(check):
        def test():
            counted = []

            @settings(
                max_examples=times // per_example,
                derandomize=True,
                database=None,
                deadline=None,
                phases=[Phase.generate],
            )
            @given(st.integers(0, 2**32))
            def run(seed):
                for offset in range(per_example):
                    try:
                        counted.append(bool(check(Random(seed * per_example + offset))))
                    except CannotTell, kernel.Rejected:
                        counted.append(False)

            run()
            assert sum(counted) >= times // 10

        return test

    return decorate


def model_of(random, junk=False, **values):
    model = Model(STANDARD.meanings, random, Style(largest_count=3, odd_laws=random.random() < 0.3), junk=junk)
    for variable in (x, y, n):
        value(model, variable)
        if variable.name in values:
            model.write((variable.key,), values[variable.name])
    return model


def worth(model, term):
    """None if the term has no value."""
    try:
        return value(model, term)
    except Undefined:
        return None


def same(first, second):
    return first is second if None in (first, second) or isinstance(first, bool) else not numbers.sign(first - second)


def exactly(fraction):
    return fmpq(fraction.numerator, fraction.denominator)


@checked_often(1500)
def test_a_term_has_a_value_just_where_its_obligations_hold(random):
    terms = Terms(random, [*SMOOTH, *SPECIAL, *KINKED, *STEPPED], binders=True, measures=random.random() < 0.4)
    term, model = terms.number(2) if random.random() < 0.5 else terms.claim(), model_of(random)
    is_defined = worth(model, term) is not None
    assert all(value(model, condition) for condition in kernel.obligations(term)) is is_defined, term
    return not is_defined


def random_hypothesis(random, depth=2, extra=()):
    """Connectives, quantifiers and constants that take a function, around terms that often have no value."""
    terms = Terms(random, [ops.ADD, ops.SUB, ops.DIV, ops.DIV, log, sqrt], leaves=(x, y, n))

    def number(*more):
        return terms.number(1, (*extra, *more))

    def part(*more):
        return random_hypothesis(random, depth - 1, (*extra, *more))

    def relation():
        return random.choice(ops.RELATIONS)(number(), number())

    if depth == 0:
        return relation()
    return random.choice(
        [
            *(lambda op=op: op(part(), part()) for op in (ops.AND, ops.OR, ops.OR, ops.IMPLIES, ops.EQ)),
            *(lambda each=each: each(terms.range(), part(t)) for each in (ForAll, Exists)),
            *(lambda each=each: each(u, random.choice(ops.RELATIONS)(log(u), number())) for each in (ForAll, Exists)),
            lambda: Not(part()),
            lambda: P.almost_surely(part(X)),
            lambda: Ind(part()) >= random.choice((0, 1)),
            lambda: P(part(X)) >= 0,
            lambda: abbreviation(notation("G"), value=part()),
            lambda: P.mutually_independent((t, 1, random.choice((1, n))), number(t, t) / t),
            lambda: P.subgaussian(number(X), 10),
            lambda: P.independent(number(X), 1 / x),
            lambda: det(random.choice((1, 2)), bind(t, bind(s, number(t, s) / (t + s)))) >= 0,
            lambda: positive_definite(2, bind(t, bind(s, Ind(Eq(t, s)) / (t + number())))),
            lambda: ops.CONTINUOUS_ON(bind(u, If(u > 0, log(u), number())), 1, 2),
        ]
    )()


@checked_often(4000)
def test_what_a_hypothesis_grants_holds_in_every_model_of_it_whatever_undefined_terms_are_worth(random):
    hypothesis, model = random_hypothesis(random), model_of(random)
    try:
        if not compiled_hypothesis(hypothesis)(model, ()):
            return False
    except Undefined:
        return False
    for _ in range(3):
        total = Model(STANDARD.meanings, random, model.style, junk=True)
        total.values, total.spans = dict(model.values), dict(model.spans)
        for part in kernel.granted(hypothesis):
            assert value(total, part), (hypothesis, part)
    return len(kernel.granted(hypothesis)) > 1 or kernel.granted(hypothesis)[0] != hypothesis


@checked_often(400)
def test_z3_never_proves_what_is_false_at_the_values_that_it_is_given(random):
    claim = Terms(random, [*RING, sqrt, *KINKED, *STEPPED], binders=random.random() < 0.2).claim()
    model = model_of(random, junk=True)
    true = claim if value(model, claim) else Not(claim)
    facts = [kernel.assume(Eq(variable, as_term(value(model, variable)))) for variable in (x, y, n)]
    method = random.choice(("linear", "mixed", "real"))
    assert kernel.arithmetic(Not(true), facts, method, effort=20_000) is None, true
    return kernel.arithmetic(true, facts, method, effort=20_000)


@checked_often(1500)
def test_an_identity_holds_even_where_a_denominator_is_zero(random):
    terms = Terms(random, RING, leaves=(x, y))
    a, b, c = terms.number(1), terms.number(1), terms.number(1)
    left, right = random.choice(
        [
            (a * b / b, a),
            (a / b + c, (a + c * b) / b),
            (a / b / c, a / (b * c)),
            ((a - b) * c, a * c - b * c),
            ((a - b) * c, a * c + b * c),
            (a**-1 * a, Num(1)),
            (-a / b, a / b),
            (a, b),
        ]
    )
    facts = [kernel.assume(Ne(part, 0)) for part in (a, b, c, b * c) if random.random() < 0.4]
    theorem = kernel.identity(left, right, facts)
    for _ in range(4):
        model = model_of(random, junk=True)
        assert value(model, Implies(*theorem.hypotheses, theorem.conclusion)), theorem
    return True


@checked_often(1500)
def test_an_enclosure_holds_at_points_of_its_box(random):
    term = Terms(random, [*SMOOTH, *SPECIAL[:-1], *KINKED, *STEPPED], leaves=(x, x, y)).number(2)
    box = {v: tuple(sorted(Fraction(random.randint(-8, 12), 4) for _ in range(2))) for v in (x, y)}
    theorem = kernel.enclosure(term, box, order=random.choice((0, 0, 1, 2)))
    for _ in range(6):
        points = {v.name: random.choice((low, high, (low + high) / 2, 0 * low)) for v, (low, high) in box.items()}
        model = model_of(random, junk=True, **{name: exactly(point) for name, point in points.items()})
        assert value(model, theorem.conclusion), theorem
    return True


@checked_often(1200)
def test_a_derivative_is_the_limit_of_difference_quotients_from_both_sides(random):
    body = Terms(random, [*SMOOTH, *SPECIAL]).number(2)
    model = model_of(random, junk=True)
    point, step = value(model, x), fmpq(1, 10**30)
    conditions, has_derivative = kernel.specialise(kernel.differentiate(bind(x, body)), x).conclusion.args
    with ctx.workprec(400):
        if not value(model, conditions):
            return False
        function, slope = value(model, bind(x, body)), float(value(model, has_derivative.args[2]))
        for change in (step, -step):
            quotient = numbers.divide(function(point + change) - function(point), change)
            assert float(quotient) == pytest.approx(slope, rel=1e-9, abs=1e-9), body
    return x in body.free


@checked_often(1200)
def test_a_function_called_continuous_does_not_jump(random):
    body = Terms(random, [*SMOOTH, *SPECIAL, *KINKED, *STEPPED]).number(2)
    model = model_of(random, junk=True)
    point = value(model, x)
    ends = sorted((point, point + random.choice((1, -1)) * fmpq(1, 10**80)))
    throughout, _ = kernel.specialise(kernel.continuity(bind(x, body)), *map(as_term, ends)).conclusion.args
    with ctx.workprec(400):
        if not all(map(value(model, throughout.args[0]), ends)):
            return False
        low, high = map(value(model, bind(x, body)), ends)
        assert float(low) == pytest.approx(float(high), rel=1e-6, abs=1e-6), body
    return x in body.free


@checked_often(500)
def test_unfolding_a_definition_keeps_the_value(random):
    terms = Terms(random, [*RING, *KINKED, ceil, kl, definitions.COSH], binders=True, measures=True)
    term, model = terms.number(2), model_of(random, junk=True)
    is_defined_constant = isinstance(term, App) and term.op.definition is not None
    assert not is_defined_constant or value(model, kernel.unfold(term).conclusion), term
    return is_defined_constant


@checked_often(600)
def test_substituting_a_term_is_giving_the_variable_its_value(random):
    terms = Terms(random, [*RING, *KINKED], binders=True)
    term, inserted, model = terms.number(), terms.number(1, (t,)), model_of(random, junk=True)
    found = value(model, substitute(term, {x: inserted}))
    model.write((x.key,), value(model, inserted))
    assert same(found, value(model, term)), (term, inserted)
    variable, body = opened(bind(x, term))
    assert substitute(body, {variable: x}) == term
    return x in term.free


@checked_often(600)
def test_a_printed_term_is_read_back_with_the_same_value(random):
    terms = Terms(random, [*SMOOTH, *KINKED, *STEPPED, kl], binders=True)
    term, model = terms.number(), model_of(random)
    if any(is_app(part, ops.FORALL, ops.EXISTS) for part in subterms(term)):  # the plain syntax has no quantifiers
        return False
    assert same(worth(model, read_term(str(term), integers=["n"])), worth(model, term)), term
    return True


@checked_often(200)
def test_a_term_comes_back_from_sympy_with_the_same_value_where_it_had_one(random):
    term, model = Terms(random, [*RING, exp, log, sqrt, *KINKED]).number(2), model_of(random)
    if (before := worth(model, term)) is not None:
        bridge = Bridge()
        assert same(value(model, bridge.from_sympy(bridge.to_sympy(term))), before), term
    return before is not None
