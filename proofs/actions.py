"""The law of one action depends on the instance only through the rounds before it."""

from proofs.bretagnolle_huber import bretagnolle_huber
from proofs.divergence_decomposition import divergence_decomposition
from proofs.pinsker import pinsker_linear
from symbolic.script import (
    KL,
    Eq,
    Ind,
    Not,
    Proof,
    Statement,
    Sum,
    axiom,
    between,
    bind,
    dP_dQ,
    exp,
    finite,
    probability,
    random_variable,
    theorem,
)


@theorem("The chance of an arm")
def chance_of_arm(s: Proof) -> Statement:
    """The chance that a policy gives an arm lies in [0, 1]."""
    K, T, t, j = s.integers("K T t j")
    bandit = s.bandit(arms=K, horizon=T)
    s.given(bandit.is_arm(j))
    chance, i = bandit.choice(t, j), bandit.arm_index("i")
    s.have(between(0, chance, Sum(i, bandit.choice(t, i))), why="a nonnegative term is at most the sum")
    return s.have(between(0, chance, 1), why="the chances add up to 1")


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
    s.have(between(0, chance, 1), by=chance_of_arm)
    s.have(Eq(KL(P, Q), divergence), by=divergence_decomposition, why="Lemma 3 for the earlier rounds")
    return (
        s.calc(alt.law(pulled))
        .eq(Q.E(chance), by=probability_of_action)
        .le(P.E(chance) + KL(P, Q) / eta + eta / 8, by=pinsker_linear(P=P, Q=Q, X=chance, eta=eta))
        .eq(nu.law(pulled) + divergence / eta + eta / 8, by=probability_of_action)
    )


@theorem("Bretagnolle-Huber inequality for randomised tests")
def bretagnolle_huber_randomised(s: Proof) -> Statement:
    """The two errors of a test that decides by a coin of bias X also add up to at least half of exp(-KL(P, Q))."""
    P, Q, X = probability("P"), probability("Q"), random_variable("X")
    s.given(finite(KL(P, Q)), between(0, X, 1))
    A = dP_dQ(P, Q) <= 1
    return (
        s.calc(P.E(X) + Q.E(1 - X))
        .ge(P(A) + Q(Not(A)), why="the likelihood ratio test is best")
        .ge(exp(-KL(P, Q)) / 2, by=bretagnolle_huber(P=P, Q=Q, A=A))
    )


@theorem("Bretagnolle-Huber inequality for one action")
def bretagnolle_huber_for_action(s: Proof) -> Statement:
    """Whether round T + 1 pulls an arm is a test on the first T rounds, and errs as any such test does."""
    K, T, j = s.integers("K T j")
    bandit = s.bandit(arms=K, horizon=T + 1)
    nu, alt = bandit.instance("nu"), bandit.instance("nu'")
    P, Q, chance, pulled = nu.law_by(T), alt.law_by(T), bandit.choice(T + 1, j), Eq(bandit.action[T + 1], j)
    s.given(T >= 0, bandit.is_arm(j), finite(KL(P, Q)))
    s.have(between(0, chance, 1), by=chance_of_arm)
    return (
        s.calc(1 - nu.law(pulled) + alt.law(pulled))
        .eq(P.E(1 - chance) + Q.E(chance), by=probability_of_action)
        .ge(exp(-KL(P, Q)) / 2, by=bretagnolle_huber_randomised(P=P, Q=Q, X=1 - chance))
    )
