"""The bandit model: how the law of a history comes from a policy and the laws of the arms.

A history is an infinite sequence of whole numbers and rewards. With K arms, A_t is its t-th whole number brought
into 1..K. `history_law` draws rounds 1..T and leaves the rest blank.
"""

from symbolic.kernel.axioms.form import Axiom
from symbolic.terms import ops
from symbolic.terms.build import Abs, Measure, integers, outcome
from symbolic.terms.logic import And, Eq, ForAll, Index, Product, Sum, between
from symbolic.terms.sorts import HISTORY, INT, POLICY, REAL, function, law, measure
from symbolic.terms.tree import Term, Var

K, T, t, s, arm = integers("K T t s a")
i = Index("i", 1, K)
w, x = outcome(HISTORY), outcome(REAL)
policy, arms, base = Var("pi", POLICY), Var("p", function(INT, law(REAL))), Var("lambda", measure(REAL))
densities = Var("p", function(INT, REAL, REAL))
g, h = Var("g", function(HISTORY, INT, REAL)), Var("h", function(HISTORY, INT, REAL, REAL))

P, earlier = Measure(ops.HISTORY_LAW(K, T, policy, arms)), Measure(ops.HISTORY_LAW(K, t - 1, policy, arms))
A, X, past = ops.ACTION(K, t, w), ops.REWARD(t, w), ops.BEFORE(t, w)
pulled = Measure(arms(A))
in_play = [K >= 1, 1 <= t, t <= T]  # noqa: SIM300 (the order of the page)


def chance(of: Term, history: Term = w) -> Term:
    return ops.CHOICE(K, policy, t, of, history)


averaged = Sum(i, chance(i) * g(past, i))

AXIOMS = (
    Axiom("action_is_arm", "An action is one of the arms", [K, t, w], [K >= 1], between(1, A, K)),
    Axiom(
        "past_keeps_rounds",
        "The past of a round holds the earlier actions and rewards",
        [K, t, s, w],
        [1 <= t, t < s],  # noqa: SIM300
        And(Eq(ops.ACTION(K, t, ops.BEFORE(s, w)), A), Eq(ops.REWARD(t, ops.BEFORE(s, w)), X)),
    ),
    Axiom(
        "policy_sees_past",
        "A policy depends on earlier rounds only",
        [K, policy, t, arm, s, w],
        [t <= s],
        Eq(chance(arm, ops.BEFORE(s, w)), chance(arm)),
    ),
    Axiom(
        "policy_is_distribution",
        "A policy gives a distribution on the arms",
        [K, policy, t, w],
        [K >= 1],
        And(ForAll(i, chance(i) >= 0), Eq(Sum(i, chance(i)), 1)),
    ),
    Axiom(
        "action_law",
        "Given the earlier rounds, the policy draws the action",
        [K, T, policy, arms, t, g],
        [*in_play, P.integrable(g(past, A))],
        And(earlier.integrable(averaged), Eq(P.E(g(past, A)), earlier.E(averaged))),
    ),
    Axiom(
        "reward_law",
        "Given the earlier rounds and the action, the reward has the law of the arm pulled",
        [K, T, policy, arms, t, h],
        [*in_play, P.integrable(h(past, A, X))],
        And(
            P.almost_surely(pulled.integrable(h(past, A, x))),
            P.integrable(pulled.E(h(past, A, x))),
            Eq(P.E(h(past, A, X)), P.E(pulled.E(h(past, A, x)))),
        ),
    ),
    Axiom(
        "reward_law_integrable",
        "The same law, in Tonelli's form",
        [K, T, policy, arms, t, h],
        [*in_play, P.almost_surely(pulled.integrable(h(past, A, x))), P.integrable(pulled.E(Abs(h(past, A, x))))],
        P.integrable(h(past, A, X)),
    ),
    Axiom(
        "history_density",
        "The density of a history is the product of the policy's chances and the rewards' densities",
        [K, T, policy, arms, densities, base],
        [K >= 1, T >= 0, ForAll(i, Measure(arms(i)).has_density(densities(i, x), Measure(base)))],
        P.has_density(Product((t, 1, T), chance(A) * densities(A, X)), Measure(ops.HISTORY_BASE(K, T, base))),
    ),
)
