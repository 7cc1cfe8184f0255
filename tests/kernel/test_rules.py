"""Each rule gives the conclusion that it should, and rejects each way of misusing it."""

from fractions import Fraction

import pytest

from symbolic import kernel
from symbolic.kernel import Rejected, Theorem, assume
from symbolic.terms import ops
from symbolic.terms.build import Abs, exp, floor, integers, log, outcome, probability, random_variable, reals
from symbolic.terms.defining import define
from symbolic.terms.errors import SortError
from symbolic.terms.logic import And, Eq, Exists, ForAll, If, Implies, Not, Sum
from symbolic.terms.sorts import ANY, INT, OUTCOME, PROP, REAL, function, law
from symbolic.terms.tree import App, Bound, Definition, Lam, Num, Op, Var, bind, constant

x, y, z = reals("x y z")
n, t = integers("n t")
p, q = Var("p", PROP), Var("q", PROP)
f = Var("f", function(REAL, REAL))
P, X, w = probability("P"), random_variable("X"), outcome()
some_positive, all_squares = assume(Exists(x, x > 0)), assume(ForAll(x, x**2 >= 0))
about_functions = assume(ForAll(f, f(0) >= 0))
wild = bind(x, If(Exists(y, Eq(f(y), x)), 1, 0))

USES = {
    "assume": (lambda: assume(p), {p}, p),
    "discharge": (lambda: kernel.discharge(p, kernel.conjoin(assume(p), assume(q))), {q}, Implies(p, And(p, q))),
    "modus ponens": (lambda: kernel.modus_ponens(assume(Implies(p, q)), assume(p)), {p, Implies(p, q)}, q),
    "split": (lambda: kernel.split(assume(And(p, q)))[1], {And(p, q)}, q),
    "cases": (lambda: kernel.cases(p, assume(q), assume(q)), {q}, q),
    "cases keeps what each branch assumed of the other": (
        lambda: kernel.cases(p, assume(Not(p)), kernel.split(kernel.conjoin(assume(Not(p)), assume(p)))[0]),
        {p, Not(p)},
        Not(p),
    ),
    "generalise": (lambda: kernel.generalise(x, kernel.reflexive(x)), set(), ForAll(x, Eq(x, x))),
    "specialise": (lambda: kernel.specialise(all_squares, y + 1), all_squares.hypotheses, (y + 1) ** 2 >= 0),
    "specialise without capture": (
        lambda: kernel.specialise(kernel.generalise(x, kernel.reflexive(Sum((t, 1, 3), x))), t),
        set(),
        Eq(Sum((n, 1, 3), t), Sum((n, 1, 3), t)),
    ),
    "witness": (lambda: kernel.witness(Exists(x, x > 0), y, assume(y > 0)), {y > 0}, Exists(x, x > 0)),
    "choose": (
        lambda: kernel.choose(some_positive, y, kernel.witness(Exists(z, z > 0), y, assume(y > 0))),
        some_positive.hypotheses,
        Exists(z, z > 0),
    ),
    "symmetric": (lambda: kernel.symmetric(assume(Eq(x, y))), {Eq(x, y)}, Eq(y, x)),
    "transitive": (lambda: kernel.transitive(assume(Eq(x, y)), assume(Eq(y, z))), {Eq(x, y), Eq(y, z)}, Eq(x, z)),
    "convert": (lambda: kernel.convert(assume(Eq(p, q)), assume(p)), {p, Eq(p, q)}, q),
    "rewrite": (lambda: kernel.rewrite(exp(x), assume(Eq(x, y))), {Eq(x, y)}, Eq(exp(x), exp(y))),
    "rewrite leaves a bound namesake": (
        lambda: kernel.rewrite(Sum((t, 1, t), t), assume(Eq(t, n))),
        {Eq(t, n)},
        Eq(Sum((t, 1, t), t), Sum((t, 1, n), t)),
    ),
    "congruence": (lambda: kernel.congruence(x + z, [assume(Eq(x, y)), None]), {Eq(x, y)}, Eq(x + z, y + z)),
    "unfold": (lambda: kernel.unfold(Abs(y)), set(), Eq(Abs(y), If(y >= 0, y, -y))),
    "arithmetic keeps the facts that it used": (lambda: kernel.arithmetic(x > 0, [assume(x > 1)]), {x > 1}, x > 0),
    "arithmetic keeps facts that come one by one": (
        lambda: kernel.arithmetic(ops.FALSE(), map(assume, [x > 0, x < 0]), "real"),
        {x > 0, x < 0},
        ops.FALSE(),
    ),
    "identity keeps facts that come one by one": (
        lambda: kernel.identity(x / x, Num(1), map(assume, [x > 0])),
        {x > 0},
        Eq(x / x, 1),
    ),
    "congruence keeps equations that come one by one": (
        lambda: kernel.congruence(x + z, iter([assume(Eq(x, y)), None])),
        {Eq(x, y)},
        Eq(x + z, y + z),
    ),
    "identity keeps its denominators": (lambda: kernel.identity(x / x, Num(1), [assume(x > 0)]), {x > 0}, Eq(x / x, 1)),
}

MISUSES = {
    "assume a number": lambda: assume(x),
    "assume a loose term": lambda: assume(Bound(0, REAL) > 0),
    "modus ponens with another premise": lambda: kernel.modus_ponens(assume(Implies(p, q)), assume(q)),
    "modus ponens on a disjunction": lambda: kernel.modus_ponens(assume(ops.OR(p, q)), assume(p)),
    "split a disjunction": lambda: kernel.split(assume(ops.OR(p, q))),
    "cases with two conclusions": lambda: kernel.cases(p, assume(p), assume(Not(p))),
    "generalise over what is assumed": lambda: kernel.generalise(x, assume(x > 0)),
    "generalise over an assumed outcome": lambda: kernel.generalise(w, assume(X >= 0)),
    "specialise an integer to a real": lambda: kernel.specialise(assume(ForAll(n, n**2 >= n)), x),
    "specialise an existential": lambda: kernel.specialise(some_positive, y),
    "specialise to a loose term": lambda: kernel.specialise(all_squares, Bound(0, REAL)),
    "specialise to a function that may not be measurable": lambda: kernel.specialise(about_functions, wild),
    "specialise a law to a measure": lambda: kernel.specialise(
        kernel.on_space(kernel.axiom("expectation_constant"), REAL), ops.LEBESGUE()
    ),
    "witness with another fact": lambda: kernel.witness(Exists(x, x > 0), y, assume(z > 0)),
    "witness an integer by a real": lambda: kernel.witness(Exists(n, n > 0), y, assume(y > 0)),
    "witness a universal": lambda: kernel.witness(ForAll(x, x > 0), y, assume(y > 0)),
    "choose a name that escapes": lambda: kernel.choose(some_positive, y, assume(y > 0)),
    "choose a name that is assumed": lambda: kernel.choose(some_positive, y, kernel.split(assume(And(p, y < 0)))[0]),
    "choose a name that the claim uses": lambda: kernel.choose(assume(Exists(x, x > y)), y, assume(p)),
    "choose a numeral": lambda: kernel.choose(assume(Exists(n, n > 0)), Num(0), assume(Num(0) > 0)),
    "choose a member of a sequence": lambda: kernel.choose(some_positive, f(1), assume(f(1) > 0)),
    "choose a sum": lambda: kernel.choose(some_positive, y - y, kernel.split(assume(And(p, y - y > 0)))[0]),
    "generalise over a numeral": lambda: kernel.generalise(Num(0), kernel.reflexive(x)),
    "ask Z3 about a number": lambda: kernel.arithmetic(x),
    "take a term for a theorem": lambda: kernel.conjoin(p),
    "enclose on a box of floats": lambda: kernel.enclosure(x, {x: (0.1, 0.2)}),
    "ask for an axiom that there is not": lambda: kernel.axiom("choice"),
    "take a theorem's hypotheses away": lambda: delattr(assume(p), "hypotheses"),
    "choose an integer for a real": lambda: kernel.choose(some_positive, n, assume(p)),
    "move a hypothesis to another space": lambda: kernel.on_space(assume(P.integrable(X)), REAL),
    "move to a sort that is no space": lambda: kernel.on_space(kernel.reflexive(w), PROP),
    "symmetric on an inequality": lambda: kernel.symmetric(assume(x <= y)),
    "transitive across a gap": lambda: kernel.transitive(assume(Eq(x, y)), assume(Eq(z, x))),
    "convert backwards": lambda: kernel.convert(assume(Eq(p, q)), assume(q)),
    "rewrite by an inequality": lambda: kernel.rewrite(x + 1, assume(x <= y)),
    "congruence with another equation": lambda: kernel.congruence(x + z, [assume(Eq(y, z)), None]),
    "congruence under a binder at one point": lambda: kernel.congruence(
        Sum((t, 1, n), t), [None, None, assume(Eq(t, 0))]
    ),
    "congruence under a binder of another body": lambda: kernel.congruence(
        Sum((t, 1, n), t), [None, None, assume(ForAll(t, Eq(0 * t, 0)))]
    ),
    "cancel what may be zero": lambda: kernel.identity(x / x, Num(1)),
    "cancel on a weak sign": lambda: kernel.identity(x / x, Num(1), [assume(x >= 0)]),
    "cancel on a bound that is not zero": lambda: kernel.identity(x / x, Num(1), [assume(x > -1)]),
    "enclose a pole": lambda: kernel.enclosure(1 / x, {x: (Fraction(-1), Fraction(1))}),
    "enclose a logarithm at zero": lambda: kernel.enclosure(log(x), {x: (Fraction(0), Fraction(1))}),
    "differentiate a floor": lambda: kernel.differentiate(bind(x, floor(x))),
    "differentiate in an integer": lambda: kernel.differentiate(bind(n, n**2)),
    "call a floor continuous": lambda: kernel.continuity(bind(x, floor(x))),
    "make a theorem by hand": Theorem,
    "subclass Theorem": lambda: type("Forged", (Theorem,), {}),
    "change a theorem": lambda: setattr(assume(p), "hypotheses", frozenset()),
}


@pytest.mark.parametrize(("use", "hypotheses", "conclusion"), USES.values(), ids=USES)
def test_a_rule_gives_its_conclusion_on_the_right_hypotheses(use, hypotheses, conclusion):
    theorem = use()
    assert (theorem.hypotheses, theorem.conclusion) == (hypotheses, conclusion)


@pytest.mark.parametrize("misuse", MISUSES.values(), ids=MISUSES)
def test_a_rule_rejects_misuse(misuse):
    with pytest.raises(Rejected):
        misuse()


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        pytest.param([x], x + y, id="a stray variable"),
        pytest.param([x, x], x, id="a repeated parameter"),
        pytest.param([], If(ForAll([w, Var("v", OUTCOME)], Eq(w, Var("v", OUTCOME))), 1, 0), id="a hidden space"),
        pytest.param([Var("P", law(OUTCOME)), x, Var("x", OUTCOME)], x, id="parameters that merge on the real line"),
    ],
)
def test_a_definition_that_could_mean_two_things_is_refused(parameters, body):
    with pytest.raises(SortError):
        define("d", parameters, body)


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: Var("a", ANY), id="a variable of any sort"),
        pytest.param(lambda: Var("g", function(REAL, ANY)), id="a function into any sort"),
        pytest.param(lambda: Lam(ANY, p, "a"), id="a binder over any sort"),
        pytest.param(lambda: Bound(-1, REAL), id="a bound variable that no binder reaches"),
        pytest.param(lambda: Op("half", (), INT, Definition((), Num(1) / 2), None), id="a half that is whole"),
        pytest.param(lambda: Op("c", (), REAL, Definition((), x), None), id="a constant that varies"),
        pytest.param(lambda: constant("Q", (), law(OUTCOME)), id="a law that stays behind when the space changes"),
        pytest.param(lambda: define("d", [x], x, domain=x), id="a domain that is a number"),
        pytest.param(lambda: Num(0.5), id="a float"),
    ],
)
def test_a_term_whose_sort_would_lie_cannot_be_made(make):
    with pytest.raises(SortError):
        make()


def test_nothing_that_a_caller_keeps_can_change_a_term_or_an_axiom():
    arguments = [x, y]
    made = [App(ops.LE, arguments) for _ in range(2)]
    arguments.reverse()
    assert [term.args for term in made] == [(x, y), (x, y)]
    with pytest.raises(AttributeError):
        kernel.AXIOMS["exp_log"].guards.clear()


@pytest.mark.parametrize("name", ["cancel what may be zero", "enclose a pole", "differentiate a floor"])
def test_a_case_beyond_an_oracle_is_told_from_a_misuse(name):
    with pytest.raises(kernel.NotApplicable):
        MISUSES[name]()
    with pytest.raises(Rejected) as misuse:
        MISUSES["transitive across a gap"]()
    assert not isinstance(misuse.value, kernel.NotApplicable)


def test_a_theorem_is_accepted_only_with_its_definedness_and_on_the_stated_hypotheses():
    claim = Eq(1 / x, 1 / x)
    whole = kernel.conjoin(assume(ops.NE(x, 0)), kernel.reflexive(1 / x))
    assert kernel.accepts(whole, claim, [ops.NE(x, 0)])
    assert not kernel.accepts(whole, claim, [])
    assert not kernel.accepts(kernel.reflexive(1 / x), claim, [])


def test_a_theorem_names_the_axioms_and_oracles_behind_it():
    positive = kernel.specialise(kernel.axiom("exp_positive"), x)
    assert kernel.arithmetic(exp(x) > -1, [positive]).basis == {"exp_positive", "Z3 arithmetic"}
