"""What holds of the reward of a round holds under the law of each arm that the round may pull."""

from symbolic.script import REAL, And, Eq, Implies, Not, Proof, Statement, axiom, bind, outcome, theorem
from symbolic.terms.sorts import INT, function
from symbolic.terms.tree import Var
from symbolic.theories.bandits.constants import Bandit

K, T, t, j = Proof.integers("K T t j")
bandit = Bandit(K, T)
nu = bandit.instance("nu")
P, p, A, X = nu.law, nu.arm, bandit.action[t], bandit.reward[t]
f, x = Var("f", function(INT, REAL, REAL)), outcome(REAL)


@theorem("Positivity passes to a pulled arm")
def positive_for_pulled_arm(s: Proof) -> Statement:
    """If round t may pull arm j and f(A_t, X_t) is almost surely positive, so is f(j, x) under the law of arm j."""
    s.given(bandit.is_round(t), bandit.is_arm(j), P(Eq(A, j)) > 0, P.almost_surely(f(A, X) > 0))
    (
        s.calc(P(Eq(A, j)) * p[j](f(j, x) <= 0))
        .eq(P(And(Eq(A, j), f(A, X) <= 0)), why="the reward has the law of the arm pulled")
        .eq(0)
    )
    return p[j].almost_surely(f(j, x) > 0)


@theorem("Integrability passes to a pulled arm")
def integrable_for_pulled_arm(s: Proof) -> Statement:
    """If round t may pull arm j and f(A_t, X_t) is integrable, so is f(j, x) under the law of arm j."""
    s.given(bandit.is_round(t), bandit.is_arm(j), P.integrable(f(A, X)))
    model = axiom("reward_law", h=bind(P.outcome, f), t=t)
    s.have(P.almost_surely(p[A].integrable(f(A, x))), by=model, why="the reward has the law of the arm pulled")
    s.have(P.almost_surely(Implies(Eq(A, j), p[j].integrable(f(j, x)))))
    with s.suppose(Not(p[j].integrable(f(j, x)))):
        s.have(Eq(P(Eq(A, j)), 0), why="then arm j is never pulled")
    s.given(P(Eq(A, j)) > 0)
    return p[j].integrable(f(j, x))
