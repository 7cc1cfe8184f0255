"""Each name of the toolkit closes the steps that authors cite it for, in their notation, and no wrong variant."""

import pytest

from proofs import LIBRARY
from symbolic.judge.claims import EXPECTED, Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis, Verdict
from symbolic.prover.library import Library
from symbolic.script import (
    KL,
    REAL,
    TV,
    Abs,
    And,
    Eq,
    Exists,
    ForAll,
    Ind,
    Integral,
    Max,
    Min,
    Ne,
    Normal,
    Not,
    Num,
    Or,
    Sum,
    between,
    event,
    events,
    exp,
    finite,
    kl,
    log,
    maximum,
    measure,
    probabilities,
    probability,
    random_variable,
    random_variables,
    sqrt,
)
from symbolic.terms.build import integers, reals, surely
from symbolic.terms.logic import Index
from symbolic.terms.sorts import INT, function
from symbolic.terms.tree import Var
from symbolic.theories.standard import STANDARD

R, S, base = probability("R"), probability("S"), measure("nu")
U, V, F, G = random_variable("U"), random_variable("V"), event("F"), event("G")
W, H, laws = random_variables("W"), events("H"), probabilities("R")
(N,), (c, d, lam, eps, mean, scale, y) = integers("N"), reals("c d lambda epsilon m s y")
k = Index("k", 1, N)
w, z = (Var(name, function(INT, REAL))(k) for name in "wz")
phi, psi = (Var(name, function(REAL, REAL))(y) for name in ("phi", "psi"))
E, D, half = R.E, KL(R, S), Num(1) / 2
weights = [ForAll(k, w >= 0), Eq(Sum(k, w), 1)]
squares = [R.integrable(U**2), R.integrable(V**2)]
gaussian = [scale > 0, eps > 0, R.law_of(U).equals(Normal(mean, scale**2))]
gaussians = [N >= 1, scale > 0, ForAll(k, R.law_of(W(k)).equals(Normal(0, scale**2)))]
light = [R.subgaussian(U, scale), scale > 0, eps > 0, Eq(E(U), mean)]
tail = exp(-(eps**2) / (2 * scale**2))


def unit(body):
    return Integral((y, 0, 1), body)


# The name, the hypotheses, and the two sides of a claim `left <= right`.
STEPS = [
    ("markov", [U >= 0, Eq(E(U), mean), eps > 0], R(eps < U), mean / eps),
    ("markov", [U >= 0, E(U) <= mean, mean > 0], R(2 * mean <= U), half),
    ("markov", [R.integrable(exp(lam * U))], R(exp(lam * U) >= exp(lam * eps)), exp(-lam * eps) * E(exp(lam * U))),
    ("markov", [eps > 0, *squares], R((U - E(U)) ** 2 >= eps**2), R.variance(U) / eps**2),
    ("markov", [eps > 0, R.integrable(U**4)], R(Abs(U) >= eps), E(U**4) / eps**4),
    ("markov", [eps > 0, ForAll(k, W(k) >= 0), ForAll(k, E(W(k)) <= 1), N >= 1], Sum(k, R(W(k) >= eps)), N / eps),
    ("chebyshev", [eps > 0, Eq(E(U), mean), Eq(R.variance(U), scale**2)], R(Abs(U - mean) > eps), scale**2 / eps**2),
    ("chebyshev", [c > 0, scale > 0, Eq(R.variance(U), scale**2)], R(Abs(E(U) - U) >= c * scale), 1 / c**2),
    ("chernoff", [lam > 0, R.integrable(exp(lam * U))], R(eps <= U), E(exp(lam * U)) / exp(lam * eps)),
    ("chernoff", [lam > 0, E(exp(lam * U)) <= exp(lam**2 / 2)], R(eps < U), exp(lam**2 / 2 - lam * eps)),
    ("chernoff", [lam > 0, E(exp(-lam * U)) <= c], R(-eps >= U), c * exp(-lam * eps)),
    ("chernoff", gaussian, R(Abs(U - mean) >= eps), 2 * tail),
    ("chernoff", light, R(mean - eps >= U), tail),
    ("chernoff", light, R(mean + eps < U), tail),
    ("union_bound", [R(F) <= c, R(G) <= d], R(Or(F, G)), c + d),
    ("union_bound", [], R(Or(c < U, c < V, F)), R(c < U) + R(c < V) + R(F)),
    ("union_bound", [N >= 1], R(Max(k, Abs(W(k))) > c), Sum(k, R(Abs(W(k)) > c))),
    ("union_bound", [N >= 1], R(Min(k, W(k)) <= c), Sum(k, R(W(k) <= c))),
    ("union_bound", [N >= 1, ForAll(k, R(W(k) >= c) <= d)], R(Max(k, W(k)) >= c), N * d),
    ("union_bound", [N >= 1, ForAll(k, R(W(k) > z) <= d / N)], R(Exists(k, W(k) > z)), d),
    ("union_bound", [N >= 1, ForAll(k, R(W(k) > c) <= d)], 1 - N * d, R(ForAll(k, W(k) <= c))),
    ("cauchy_schwarz", [], Sum(k, w * z), sqrt(Sum(k, w**2)) * sqrt(Sum(k, z**2))),
    ("cauchy_schwarz", [], Abs(Sum(k, w * z)), sqrt(Sum(k, z**2) * Sum(k, w**2))),
    ("cauchy_schwarz", [N >= 1], Sum(k, Abs(z)), sqrt(N) * sqrt(Sum(k, z**2))),
    ("cauchy_schwarz", [ForAll(k, And(w >= 0, z >= 0))], Sum(k, sqrt(w * z)), sqrt(Sum(k, w) * Sum(k, z))),
    ("cauchy_schwarz", [N >= 1, ForAll(k, w > 0)], Sum(k, z) ** 2 / Sum(k, w), Sum(k, z**2 / w)),
    ("cauchy_schwarz", [N >= 1, ForAll(k, w > 0)], N**2, Sum(k, w) * Sum(k, 1 / w)),
    ("cauchy_schwarz", [N >= 1, ForAll(k, z >= 0), Eq(Sum(k, z), c)], Sum(k, sqrt(z)), sqrt(N * c)),
    ("cauchy_schwarz", weights, Sum(k, w * Abs(z)), sqrt(Sum(k, w * z**2))),
    ("cauchy_schwarz", squares, E(Abs(U * V)), sqrt(E(U**2) * E(V**2))),
    ("cauchy_schwarz", squares, E(U * Ind(F)), sqrt(E(U**2) * R(F))),
    ("cauchy_schwarz", [base.E(U**2) <= 1, base.E(V**2) <= 4], base.E(U * V), Num(2)),
    ("cauchy_schwarz", [unit(phi**2) <= c, unit(psi**2) <= c], unit(phi * psi) ** 2, unit(phi**2) * unit(psi**2)),
    ("jensen", [Eq(E(U), mean), R.integrable(exp(lam * U))], exp(lam * mean), E(exp(lam * U))),
    ("jensen", [lam > 0, R.integrable(U), R.integrable(exp(lam * U))], E(U), log(E(exp(lam * U))) / lam),
    ("jensen", [U >= 0, R.integrable(U)], E(sqrt(U)), sqrt(E(U))),
    ("jensen", [U >= 0, R.integrable(U)], E(log(1 + U)), log(1 + E(U))),
    ("jensen", [U >= 1, R.integrable(U)], 1 / E(U), E(1 / U)),
    ("jensen", [R.integrable(U)], Abs(E(U)), E(Abs(U))),
    ("jensen", squares, E(Abs(U)), sqrt(E(U**2))),
    ("jensen", weights, exp(-lam * Sum(k, w * z)), Sum(k, w * exp(-lam * z))),
    ("jensen", [*weights, ForAll(k, z > 0)], Sum(k, w * log(z)), log(Sum(k, w * z))),
    ("jensen", [N >= 1, ForAll(k, w > 0), Eq(Sum(k, w), 1)], Sum(k, w * log(1 / w)), log(N)),
    ("jensen", [N >= 1, ForAll(k, z > 0)], Sum(k, log(z)) / N, log(Sum(k, z) / N)),
    ("jensen", [N >= 1], (Sum(k, z) / N) ** 2, Sum(k, z**2) / N),
    ("jensen", [ForAll(k, W(k) >= 0), ForAll(k, R.integrable(W(k)))], Sum(k, E(sqrt(W(k)))), Sum(k, sqrt(E(W(k))))),
    ("jensen", [unit(phi) <= c, unit(exp(phi)) <= d], exp(unit(phi)), unit(exp(phi))),
    ("hoeffding_lemma", [between(0, U, 1)], E(exp(lam * (U - E(U)))), exp(lam**2 / 8)),
    ("hoeffding_lemma", [between(0, U, 1)], log(E(exp(-lam * U))), -lam * E(U) + lam**2 / 8),
    ("hoeffding_lemma", [c <= U, d >= U, Eq(E(U), 0)], E(exp(lam * U)), exp(lam**2 * (d - c) ** 2 / 8)),
    ("hoeffding_lemma", [Abs(U) <= c, Eq(E(U), mean)], E(exp(lam * (mean - U))), exp(lam**2 * c**2 / 2)),
    ("hoeffding_lemma", [ForAll(k, between(-1, W(k), 1)), N >= 1], E(exp(lam * (W(1) - E(W(1))))), exp(lam**2 / 2)),
    ("donsker_varadhan", [finite(D), between(0, U, 1)], lam * E(U) - log(S.E(exp(lam * U))), D),
    ("data_processing", [finite(D), S(c < U) > 0, S(c < U) < 1], kl(R(c < U), S(c < U)), D),
    ("data_processing", [finite(D), between(0, U, 1), Eq(S.E(U), half)], kl(E(U), half), D),
    ("pinsker", [finite(D)], S(c < U), R(c < U) + sqrt(D / 2)),
    ("pinsker", [finite(D)], 2 * (R(F) - S(F)) ** 2, D),
    ("pinsker", [finite(D)], 1 - sqrt(D / 2), R(F) + S(Not(F))),
    ("pinsker", [finite(D)], TV(R, S), sqrt(D / 2)),
    ("pinsker", [finite(D), lam > 0, between(0, U, 1)], S.E(U), E(U) + D / lam + lam / 8),
    ("pinsker", [finite(D), c > 0, between(0, U, c)], E(U) - S.E(U), c * sqrt(D / 2)),
    ("le_cam", [], 1 - TV(R, S), R(c < U) + S(c >= U)),
    ("le_cam", [TV(R, S) <= half], Num(1) / 4, maximum(R(F), S(Not(F)))),
    ("total_variation", [], S(c < U) - R(c < U), TV(R, S)),
    ("chernoff", [*gaussians, d > 0, d < 1], Sum(k, R(W(k) >= scale * sqrt(2 * log(N / d)))), d),
    ("fano", [N >= 2, ForAll(k, KL(laws(k), S) <= c)], 1 - (c + log(2)) / log(N), Sum(k, laws(k)(Ne(U, k))) / N),
]


def verdict(claim, given, hints=(), library=None):
    hypotheses = [Hypothesis(surely(term)) for term in given]
    step = Claim(
        claim,
        STANDARD,
        hypotheses,
        hints=[LIBRARY[name].lemma for name in hints],
        library=library,
        work=EXPECTED,
        expected=True,
    )
    return judge(step, refute=False).verdict


@pytest.mark.parametrize(("name", "given", "left", "right"), STEPS, ids=[case[0] for case in STEPS])
def test_a_name_closes_the_steps_that_cite_it(name, given, left, right):
    assert verdict(left <= right, given, [name]) is Verdict.PROVED


# Each lacks a hypothesis, turns an inequality round or improves a constant that is sharp.
WRONG = [
    ("markov", [Eq(E(U), mean), eps > 0], R(eps <= U), mean / eps),
    ("chernoff", [E(exp(lam * U)) <= 1], R(eps <= U), exp(-lam * eps)),
    ("union_bound", [], R(F) + R(G), R(Or(F, G))),
    ("cauchy_schwarz", [N >= 1], Sum(k, z) ** 2, Sum(k, z**2)),
    ("jensen", [R.integrable(U), R.integrable(U**3)], E(U) ** 3, E(U**3)),
    ("jensen", [Eq(Sum(k, w), 1)], Sum(k, w * z) ** 2, Sum(k, w * z**2)),
    ("hoeffding_lemma", [between(-1, U, 1)], E(exp(U - E(U))), exp(Num(1) / 8)),
]


@pytest.mark.parametrize(("name", "given", "left", "right"), WRONG, ids=[case[0] for case in WRONG])
def test_a_name_closes_no_false_step(name, given, left, right):
    assert verdict(left <= right, given, [name]) is Verdict.OPEN


def test_the_library_serves_a_step_that_cites_nothing():
    library = Library(lambda: [LIBRARY[name].lemma for name in ("markov", "cauchy_schwarz", "pinsker")])
    claim = Sum(k, w * z) ** 2 <= Sum(k, w**2) * Sum(k, z**2)
    assert verdict(claim, [], library=library) is Verdict.PROVED
