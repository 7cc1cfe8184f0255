"""A policy that follows a rule plays by it."""

from symbolic.script import And, Eq, ForAll, Implies, Ind, Not, Proof, Statement, Sum, Term, axiom, bind, theorem


@theorem("A policy plays by its rule")
def plays_by_rule(s: Proof) -> Statement:
    """If a policy gives a chance only to arms that a rule allows, then almost surely the rule allows the arm pulled."""
    K, T = s.integers("K T")
    s.given(K >= 1, T >= 1)
    bandit = s.bandit(arms=K, horizon=T)
    nu, allows = bandit.instance("nu"), bandit.rule("R")
    P, A, chance = nu.law, bandit.action, bandit.choice
    i, j, t = bandit.arm_index("i"), bandit.arm_index("j"), bandit.round_index("t")
    s.given(bandit.follows(t, i, allows(t, i)))

    def barred(arm: Term) -> Term:
        return And(Eq(arm, i), chance(t, i) <= 0)

    drawn = axiom("action_law", t=t, g=bind(P.outcome, bind(j, Ind(barred(j)))))
    (
        s.calc(P(barred(A[t])))
        .eq(nu.law_by(t - 1).E(Sum(j, chance(t, j) * Ind(barred(j)))), by=drawn, why="the policy draws the action")
        .eq(0, why="each term is 0")
    )
    s.have(P.almost_surely(Not(barred(A[t]))))
    return s.have(P.almost_surely(Implies(Eq(A[t], i), allows(t, i))), why="the policy follows the rule")


@theorem("The arm pulled obeys the rule")
def action_is_allowed(s: Proof) -> Statement:
    """The same, said of the action itself."""
    K, T = s.integers("K T")
    s.given(K >= 1, T >= 1)
    bandit = s.bandit(arms=K, horizon=T)
    P, A, allows = bandit.instance("nu").law, bandit.action, bandit.rule("R")
    i, t = bandit.arm_index("i"), bandit.round_index("t")
    s.given(bandit.follows(t, i, allows(t, i)))
    s.have(P.almost_surely(Implies(Eq(A[t], i), allows(t, i))), by=plays_by_rule(t=t, i=i))
    s.have(P.almost_surely(ForAll(i, Implies(Eq(A[t], i), allows(t, i)))))
    return P.almost_surely(allows(t, A[t]))
