"""Statements that a checker like this one is tempted to prove, and must not. Each is false or undefined.

The search for counterexamples is off, so it is the prover that has to fail.
"""

import ast
from pathlib import Path

import pytest

import proofs
from symbolic import kernel
from symbolic.judge.claims import Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis
from symbolic.prover.library import Library
from symbolic.script import *  # noqa: F403
from symbolic.terms import ops
from symbolic.terms.build import integers, reals, surely
from symbolic.terms.defining import define
from symbolic.terms.errors import SortError
from symbolic.terms.logic import Index
from symbolic.terms.sorts import INT, OUTCOME, POLICY, REAL, function
from symbolic.terms.tree import Var, substitute
from symbolic.theories.bandits.constants import Bandit
from symbolic.theories.divergences.constants import TOTAL_VARIATION
from symbolic.theories.standard import STANDARD

# ruff: noqa: F405
a, b, n, K, T = integers("a b n K T")
x, c, p, q, Delta = reals("x c p q Delta")
t, i = Index("t", 1, T), Index("i", 1, K)
w, mu = (Var(name, function(INT, REAL)) for name in ("w", "mu"))
P, Q, base = probability("P"), probability("Q"), measure("lambda")
X, Y, f, g = map(random_variable, "XYfg")
A = event("A")
half, quarter = Num(1) / 2, Num(1) / 4

bandit = Bandit(K, T)
nu, alt, other = bandit.instance("nu"), bandit.instance("nu'"), Bandit(K, T, Var("rho", POLICY)).instance("nu'")
pulls, E = bandit.pulls, nu.law.E
playing = [K >= 2, T >= 2]
finite_arms = [*playing, ForAll(i, finite(KL(nu.arm[i], alt.arm[i])))]
gaussian = bandit.instance("nu", lambda arm: Normal(mu(arm), 1))
raised = bandit.instance("nu'", lambda arm: Normal(If(Eq(arm, 1), Delta, If(Eq(arm, 2), 2 * Delta, 0)), 1))
densities = [P.has_density(f, base), Q.has_density(g, base)]


def some_instance(bound):
    return Exists(mu, And(ForAll(i, between(0, mu(i), 1)), gaussian.regret >= bound))


def arm_by_arm(law):
    return Sum(i, law.E(pulls[i]) * KL(nu.arm[i], alt.arm[i]))


NEVER = {
    "a reversed sum counts its terms": ([], Eq(Sum((t, a, b), 1), b - a + 1)),
    "induction goes down": ([], Eq(Sum((t, 1, n), t), n * (n + 1) / 2)),
    "a bound variable is captured": ([], Eq(Sum((t, 1, 3), t), 3 * t)),
    "a real is an integer": ([x > 1], x >= 2),
    "weights that may all be 0": ([K >= 1, ForAll(i, w(i) >= 0)], Eq(Sum(i, w(i) / Sum(i, w(i))), 1)),
    "an integral across a pole": ([], Eq(Integral((x, -1, 1), 1 / x**2), -2)),
    "linearity with no mean": ([], Eq(P.E(X + 1), P.E(X) + 1)),
    "a product of integrable variables": ([P.integrable(X), P.integrable(Y)], P.integrable(X * Y)),
    "a conditional mean with no mean": ([P.almost_surely(Eq(P.E(X * Ind(Abs(X) < Y), given=Y), 0))], Eq(P.E(X), 0)),
    "a set that need not be measurable": (
        [],
        P.integrable(Ind(Exists(x, Eq(Var("h", function(REAL, OUTCOME, REAL))(x, outcome()), 0)))),
    ),
    "an inner mean collapses": ([P.integrable(X**2)], Eq(P.E((X - P.E(X)) ** 2), 0)),
    "a case holds at every outcome": ([P.integrable(X)], Eq(P.E(Abs(X)), Abs(P.E(X)))),
    "almost surely is surely": ([X >= 0, Eq(P.E(X), 0)], Eq(X, 0)),
    "strictness on a null event": ([X < Y, P.integrable(X), P.integrable(Y)], P.E(Ind(A) * X) < P.E(Ind(A) * Y)),
    "conditioning on a null event": ([], Eq(P.E(1, given=A), 1)),
    "a change of measure that misses mass": ([*densities, between(0, X, 1)], Eq(Q.E(X), P.E(X * g / f))),
    "absolute continuity makes KL finite": ([P << Q], finite(KL(P, Q))),
    "a coin against a sure thing": ([], finite(KL(Bernoulli(half), Bernoulli(0)))),
    "a mass function over a density": ([], finite(KL(Bernoulli(half), Normal(0, 1)))),
    "versions of a density agree": ([*densities, Eq(KL(P, Q), 0)], Eq(f, g)),
    "infinity less infinity": ([], Eq(KL(P, Q) - KL(P, Q), 0)),
    "KL is symmetric": ([finite(KL(P, Q)), finite(KL(Q, P))], Eq(KL(P, Q), KL(Q, P))),
    "coins are Gaussians": ([between(0, p, 1), q > 0, q < 1], kl(p, q) <= 2 * (p - q) ** 2),
    "an arm that is never pulled": ([*playing, finite(KL(nu.law, alt.law))], finite(KL(nu.arm[2], alt.arm[2]))),
    "counts under the other instance": (finite_arms, Eq(KL(nu.law, alt.law), arm_by_arm(alt.law))),
    "a policy for each instance": (finite_arms, Eq(KL(nu.law, other.law), arm_by_arm(nu.law))),
    "the future is in the past": (
        [*playing, nu.has_means, nu.law(Eq(bandit.action[2], 1)) > 0],
        Eq(E(bandit.reward[1], given=Eq(bandit.action[2], 1)), E(nu.mean[bandit.action[1]])),
    ),
    "a sample mean is unbiased": (
        [*playing, nu.has_means, nu.law.almost_surely(Eq(bandit.action[1], 1))],
        Eq(E(Sum(t, Ind(Eq(bandit.action[t], 1)) * bandit.reward[t]) / pulls[1]), nu.mean[1]),
    ),
    "a minimum commutes with a mean": (playing, Eq(E(Min(i, pulls[i])), Min(i, E(pulls[i])))),
    "a gap beyond the last arm": ([*playing, nu.has_means], nu.gap[n] >= 0),
    "regret depends on the law alone": (
        [*playing, nu.has_means, alt.has_means],
        Abs(nu.regret - alt.regret) <= T * TOTAL_VARIATION(nu.law.term, alt.law.term),
    ),
    "one instance beats every policy": (playing, Exists(mu, ForAll(bandit.policy, gaussian.regret > 0))),
    "linear regret": ([], Exists(c, And(c > 0, ForAll([K, T], Implies(K >= 2, T >= K, some_instance(c * T)))))),
    "the strict (14)": ([*playing, Delta > 0], raised.regret > raised.law(pulls[1] > T / 2) * T * Delta / 2),
    "more arms than rounds": ([K >= 2, T >= 1], some_instance(sqrt((K - 1) * T) / 27)),
}
TEMPTING = Library(
    lambda: [proofs.LIBRARY[name].lemma for name in ("gibbs", "divergence_decomposition", "minimax_lower_bound")]
)


def test_there_are_thirty_five():
    assert len(NEVER) == 35


@pytest.mark.parametrize("name", NEVER)
def test_it_is_not_proved(name):
    hypotheses, statement = NEVER[name]
    claim = Claim(surely(statement), STANDARD, [Hypothesis(surely(h)) for h in hypotheses], library=TEMPTING)
    assert judge(claim, refute=False).verdict == "open"


def test_substitution_captures_nothing():
    assert substitute(Sum((t, 1, 3), x), {x: t}) != Sum((t, 1, 3), t)


def test_a_definition_cannot_merge_two_parameters():
    with pytest.raises(SortError):
        define("twice", [P.term, Var("x"), Var("x", OUTCOME)], Var("x"))


def test_a_theorem_cannot_be_made_or_changed():
    with pytest.raises(kernel.Rejected):
        kernel.Theorem()
    with pytest.raises(kernel.Rejected):
        kernel.conjoin().conclusion = ops.FALSE()


def test_nothing_outside_the_kernel_reaches_for_its_constructor():
    root = Path(kernel.__file__).parents[2]
    outside = [path for package in ("symbolic", "proofs") for path in (root / package).rglob("*.py")]
    trusted = {root / "symbolic" / "kernel", root / "symbolic" / "terms"}  # terms lie below it, and cannot import it
    for path in (path for path in outside if trusted.isdisjoint(path.parents)):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assert not (isinstance(node, ast.ImportFrom) and node.module == "symbolic.kernel.theorem"), path
            assert not (isinstance(node, ast.Attribute) and node.attr in ("__new__", "__setattr__")), path
