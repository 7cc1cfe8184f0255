"""K instances, each with its own good arm, lie close to one reference. No policy finds the good arm in all of them."""

from proofs.actions import pinsker_for_action
from symbolic.script import (
    KL,
    REAL,
    ArgMin,
    Eq,
    Exists,
    Ind,
    Measure,
    Proof,
    Statement,
    Sum,
    between,
    bind,
    induction,
    sqrt,
    taking,
    theorem,
)
from symbolic.terms.sorts import INT, function, law
from symbolic.terms.tree import Var
from symbolic.theories.bandits.constants import Bandit

(K, T), (c,) = Proof.integers("K T"), Proof.reals("c")
q = Var("q", function(INT, INT, law(REAL)))  # q(j, i) is the law of arm i in instance j


def close_to_reference(s: Proof) -> Bandit:
    """The hypotheses: arm i of instance j differs from the reference by about 1 - 1/K if i = j, else by 1/K."""
    bandit = s.bandit(arms=K, horizon=T)
    i, j = bandit.arm_index("i"), bandit.arm_index("j")
    s.given(K >= 2, T >= 1, c > 0)
    s.given(KL(bandit.instance("nu").arm[i], Measure(q(j, i))) <= c * (Ind(Eq(i, j)) - 1 / K) ** 2)
    return bandit


@theorem("The good arm in one round")
def good_arm_in_one_round(s: Proof) -> Statement:
    """Summed over the instances, the probability of pulling the good arm in round t grows like sqrt(t) at most."""
    bandit = close_to_reference(s)
    i, j, (t,) = bandit.arm_index("i"), bandit.arm_index("j"), s.integers("t")
    s.given(between(1, t, T))
    nu, own = bandit.instance("nu"), bandit.instance("nu_j", lambda i: Measure(q(j, i)))
    pulled, D, G = Eq(bandit.action[t], j), KL(nu.arm[i], Measure(q(j, i))), c * (K - 1) / K
    N = nu.law_by(t - 1).E(bandit.pulls_by(t - 1, i))

    s.have(Eq(Sum(i, N * G), (t - 1) * G), why="the pulls add up to t - 1")
    s.have(Eq(Sum(j, nu.law(pulled)), 1), why="one arm is pulled")
    s.have(Eq(Sum(j, Sum(i, N * D)), Sum(i, N * Sum(j, D))), why="swap the sums")
    s.calc(Sum(j, D)).le(Sum(j, c * (Ind(Eq(i, j)) - 1 / K) ** 2)).eq(G, why="one term is large, and K - 1 are small")
    s.have(N * Sum(j, D) <= N * G)
    s.have(Sum(i, N * Sum(j, D)) <= Sum(i, N * G), why="add up the arms")

    eta = s.choose("eta", sqrt(8 * G * t / K), why="nearly the best value")
    s.have(eta > 0)
    one = pinsker_for_action(p=nu.laws, p_=own.laws, K=K, T=T, t=t, j=j, eta=eta)
    s.have(own.law(pulled) <= nu.law(pulled) + Sum(i, N * D) / eta + eta / 8, by=one)
    return (
        s.calc(Sum(j, own.law(pulled)))
        .le(Sum(j, nu.law(pulled) + Sum(i, N * D) / eta + eta / 8))
        .eq(Sum(j, nu.law(pulled)) + Sum(j, Sum(i, N * D)) / eta + K * eta / 8, why="linearity")
        .le(1 + (t - 1) * G / eta + K * eta / 8)
        .eq(1 + sqrt(c * (K - 1) / 8) * (2 * sqrt(t) - 1 / sqrt(t)), why="substitute eta")
    )


@theorem("A sum of square roots")
def sum_of_roots(s: Proof) -> Statement:
    """The sum of 2 sqrt(t) - 1/sqrt(t) up to T is at most the integral of 2 sqrt(t)."""
    t = s.index("t", 1, T)
    s.given(T >= 0)
    return s.have(Sum(t, 2 * sqrt(t) - 1 / sqrt(t)) <= 4 * T * sqrt(T) / 3, by=induction())


@theorem("Some term is at most the average")
def at_most_average(s: Proof) -> Statement:
    """If n numbers add up to at most nb, one of them is at most b."""
    (n,), (b,), (f,) = s.integers("n"), s.reals("b"), s.sequences("f")
    j = s.index("j", 1, n)
    s.given(n >= 1, Sum(j, f(j)) <= n * b)
    s.have(n * f(ArgMin(j, f(j))) <= Sum(j, f(j)), why="each term is at least the smallest")
    return s.have(Exists(j, f(j) <= b), by=taking(ArgMin(j, f(j))))


@theorem("One good arm")
def one_good_arm(s: Proof) -> Statement:
    """In one of the instances, the good arm is pulled little more than T/K times in expectation."""
    bandit = close_to_reference(s)
    j, t = bandit.arm_index("j"), bandit.round_index("t")
    P = bandit.instance("nu_j", lambda i: Measure(q(j, i))).law
    found, pulls = Sum(j, P(Eq(bandit.action[t], j))), P.E(bandit.pulls[j])
    growth = 2 * sqrt(t) - 1 / sqrt(t)
    bound = T / K * (1 + sqrt(2 * c * (K - 1) * T) / 3)

    a = s.choose("a", sqrt(c * (K - 1) / 8))
    (
        s.calc(Sum(t, 1 + a * growth))
        .eq(T + a * Sum(t, growth))
        .le(T + a * (4 * T * sqrt(T) / 3), by=sum_of_roots)
        .eq(K * bound)
    )
    s.have(Eq(Sum(j, pulls), Sum(t, found)), why="count the pulls")
    s.have(found <= 1 + a * growth, by=good_arm_in_one_round(t=t))
    s.have(Sum(t, found) <= Sum(t, 1 + a * growth), why="add up the rounds")
    return s.have(Exists(j, pulls <= bound), by=at_most_average(f=bind(j, pulls), b=bound, n=K))
