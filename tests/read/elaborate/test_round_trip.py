"""The LaTeX that is printed for a term reads back as that term."""

from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.read.context.directives import statement_of
from symbolic.read.documents import read_document
from symbolic.read.parse.formulas import formula
from symbolic.read.scan.tokens import tokenised
from symbolic.terms import build, definitions, ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import And, Eq, Exists, ForAll, If, Implies, Ne, Not, Or, Product, Sum, conjuncts, is_app
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import App, Lam, Num, Var, transform
from symbolic.terms.typesetting import latex
from symbolic.theories.divergences.constants import KL, TV
from symbolic.theories.families import constants
from symbolic.theories.syntax import LANGUAGE

DECLARATIONS = [
    "integer n, K, i, j",
    "function f",
    "measure P; Q",
    "random X, Y",
    "event A",
    r"given x > 0; y > 0; \Delta > 0; \mu' > 0; \hat{\theta} > 0; v_1 > 0; \mu^* > 0; z > 0; \forall i: w_i > 0",
]
n, K, i, j = build.integers("n K i j")
z = Var("z")
P, Q, A = build.probability("P"), build.probability("Q"), build.event("A")
w, f = Var("w", function(INT, REAL)), Var("f", function(REAL, REAL))
LETTERS = [*build.reals("x y z Delta mu' theta_hat v_1 mu_star"), n, K, w(i), w(j), w(n + 1), build.pi]
UNARY = [build.exp, build.log, build.sqrt, build.Abs, build.floor, build.ceil, build.gamma, f, ops.NEG]
UNARY += [definitions.FACTORIAL, definitions.COSH, definitions.TANH]
BINARY = [ops.ADD, ops.SUB, ops.MUL, ops.MUL, ops.DIV, build.minimum, build.maximum, build.kl, definitions.BINOMIAL]
RANGES = st.tuples(st.sampled_from([i, j]), st.sampled_from([Num(0), Num(1), n]), st.sampled_from([n, K - 1, 2 * K]))


def applied(functions, *arguments):
    return st.builds(lambda op, *values: op(*values), st.sampled_from(functions), *arguments)


def relations(numbers):
    return applied([ops.LE, ops.LT, ops.GE, ops.GT, Eq, Ne], numbers, numbers)


def grown(numbers):
    exponents = st.sampled_from([Num(2), Num(-1), Num(Fraction(1, 2)), n, z, 1 - z])
    return st.one_of(
        applied(UNARY, numbers),
        applied(BINARY, numbers, numbers),
        applied(BINARY, numbers, numbers),
        st.builds(ops.POW, numbers, exponents),
        applied([Sum, Product, build.Max, build.Min], RANGES, numbers),
        st.builds(
            lambda low, high, body: build.Integral((z, low, high), body),
            st.sampled_from([None, Num(0)]),
            st.sampled_from([None, Num(1), n]),
            numbers,
        ),
        st.builds(build.Ind, relations(numbers)),
        st.builds(If, relations(numbers), numbers, numbers),
    )


NUMERALS = st.sampled_from([0, 1, 2, 27, -3, Fraction(1, 2), Fraction(27, 10)]).map(Num)
PLAIN = st.one_of(st.sampled_from(LETTERS), NUMERALS)
RANDOM = st.recursive(st.one_of(PLAIN, st.sampled_from("XY").map(build.random_variable)), grown, max_leaves=3)
EVENTS = st.one_of(relations(RANDOM), st.just(A), st.just(Not(A)))
LAWS = st.one_of(st.builds(constants.Normal, PLAIN, PLAIN), st.builds(constants.Bernoulli, PLAIN))
CHANCES = st.one_of(
    applied([P.E, Q.E, P.variance], RANDOM),
    applied([P, Q], EVENTS),
    st.builds(lambda body, event: P.E(body, given=event), RANDOM, EVENTS),
    st.builds(KL, LAWS, LAWS),
    st.sampled_from([KL(P, Q), TV(P, Q), P.E(build.log(build.dP_dQ(P, Q)))]),
)
NUMBERS = st.recursive(st.one_of(PLAIN, PLAIN, CHANCES), grown, max_leaves=6)
PROPOSITIONS = st.recursive(
    relations(NUMBERS),
    lambda inner: st.one_of(
        applied([And, Or, Implies], inner, inner), st.builds(Not, inner), applied([ForAll, Exists], RANGES, inner)
    ),
    max_leaves=3,
)


def normal(term):
    """The printer does not show where a minus sign or an "and" is attached, nor whether 1/2 is one numeral."""

    def visit(part, _):
        if isinstance(part, Lam):
            return Lam(part.domain, normal(part.body), part.name)
        if not isinstance(part, App):
            return None
        args = [normal(argument) for argument in part.args]
        if part.op is ops.NEG and isinstance(args[0], Num):
            return Num(-args[0].value)
        if part.op is ops.DIV and all(isinstance(argument, Num) for argument in args) and args[1].value:
            return Num(args[0].value / args[1].value)
        if part.op in (ops.MUL, ops.DIV) and is_app(args[0], ops.NEG):
            return normal(-part.op(args[0].args[0], args[1]))
        if part.op in (ops.MUL, ops.DIV) and isinstance(args[0], Num) and args[0].value < 0:
            return normal(-part.op(-args[0].value, args[1]))
        return And(*(c for argument in args for c in conjuncts(argument))) if part.op is ops.AND else part.op(*args)

    return transform(term, visit)


@pytest.fixture(scope="module")
def read_back(tmp_path_factory):
    """Read a formula after some directives."""

    @cache
    def scope_after(*directives):
        path = tmp_path_factory.mktemp("round_trip") / "notes.tex"
        path.write_text("".join(f"% stepcheck: {each}\n" for each in directives) + r"\[ f(w_i) = w_j \]")
        return read_document(path, LANGUAGE).questions[-1].scope

    def run(directives, text):
        statement = statement_of(formula(tokenised(text)))
        return scope_after(*directives).elaborator.with_roles([statement]).read(statement)

    return run


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.one_of(relations(NUMBERS), PROPOSITIONS))
def test_printed_latex_has_one_reading_which_is_the_term(read_back, term):
    reading = read_back(DECLARATIONS, latex(term))
    assert normal(erased(reading.term)) == normal(term)
    assert [question.text for question in reading.questions if not question.is_settled] == []


BANDIT = [
    r"bandit arms K; horizon T; action A_t; reward X_t; pulls N_a(T)",
    r"instance \nu; laws p_a; means \mu_a; best \mu^*; gaps \Delta_a; regret R_T",
    "integer b, s",
]
BANDIT_TERMS = st.recursive(
    st.sampled_from([r"\mu_1", r"\mu^*", r"\Delta_b", "R_T", r"\mathbb{E}[N_b(T)]", r"\mathbb{P}(A_s = b)", "K"]),
    lambda inner: st.one_of(
        st.builds("({}) + ({})".format, inner, inner),
        st.builds(r"\frac{{{}}}{{{}}}".format, inner, inner),
        st.builds(r"\sum_{{b=1}}^K ({})".format, inner),
        st.builds(r"\mathbb{{E}}[X_s \cdot ({})]".format, inner),
        st.builds(r"\mathrm{{KL}}(p_1 \| p_b) \cdot ({})".format, inner),
    ),
    max_leaves=3,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(BANDIT_TERMS)
def test_bandit_term_is_printed_in_a_way_that_reads_back(read_back, text):
    term = read_back(BANDIT, rf"{text} \le 1").term
    assert erased(read_back(BANDIT, latex(term)).term) == erased(term)
