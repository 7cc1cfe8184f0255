"""The law of one action depends on the instance only through the rounds before it."""

from proofs.divergence_decomposition import divergence_decomposition
from proofs.pinsker import pinsker_linear
from symbolic.script import KL, Eq, Ind, Proof, Statement, Sum, axiom, between, bind, finite, theorem


@theorem("The probability of an action")
def probability_of_action(s: Proof) -> Statement:
    """The probability of pulling an arm in round t is the mean, over the earlier rounds, of the policy's chance."""
    K, T, t, j = s.integers("K T t j")
    bandit = s.bandit(arms=K, horizon=T)
    nu, i = bandit.instance("nu"), bandit.arm_index("i")
    s.given(bandit.is_round(t), bandit.is_arm(j))
    model = axiom("action_law", g=bind(nu.law.outcome, bind(i, Ind(Eq(i, j)))), t=t, T=T)
    chance = nu.law_by(t - 1).E(bandit.choice(t, j))
    return s.have(Eq(nu.law(Eq(bandit.action[t], j)), chance), by=model, why="the bandit model")


@theorem("Pinsker's inequality for one action")
def pinsker_for_action(s: Proof) -> Statement:
    """Two instances pull an arm in round t about equally often, if the earlier rounds hardly tell them apart."""
    (K, T, t, j), (eta,) = s.integers("K T t j"), s.reals("eta")
    bandit = s.bandit(arms=K, horizon=T)
    nu, alt, i = bandit.instance("nu"), bandit.instance("nu'"), bandit.arm_index("i")
    s.given(bandit.is_round(t), bandit.is_arm(j), eta > 0, finite(KL(nu.arm[i], alt.arm[i])))
    P, Q, chance, pulled = nu.law_by(t - 1), alt.law_by(t - 1), bandit.choice(t, j), Eq(bandit.action[t], j)
    divergence = Sum(i, P.E(bandit.pulls_by(t - 1, i)) * KL(nu.arm[i], alt.arm[i]))
    s.have(between(0, chance, Sum(i, bandit.choice(t, i))))
    s.have(between(0, chance, 1), why="the policy gives a distribution")
    s.have(Eq(KL(P, Q), divergence), by=divergence_decomposition, why="Lemma 3 for the earlier rounds")
    return (
        s.calc(alt.law(pulled))
        .eq(Q.E(chance), by=probability_of_action)
        .le(P.E(chance) + KL(P, Q) / eta + eta / 8, by=pinsker_linear(P=P, Q=Q, X=chance, eta=eta))
        .eq(nu.law(pulled) + divergence / eta + eta / 8, by=probability_of_action)
    )
