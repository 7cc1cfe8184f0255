"""Two Gaussian instances that differ in the mean of one arm."""

from proofs.divergence_decomposition import divergence_decomposition
from symbolic.script import KL, Eq, If, Normal, Proof, Statement, exp, log, theorem


@theorem("Raising one arm")
def raised_arm_divergence(s: Proof) -> Statement:
    """Moving one Gaussian arm costs a divergence of half the squared distance for each expected pull of that arm."""
    (K, T, j), (x,), (mu,) = s.integers("K T j"), s.reals("x"), s.sequences("mu")
    bandit = s.bandit(arms=K, horizon=T)
    s.given(T >= 0, bandit.is_arm(j))
    nu = bandit.instance("nu", lambda i: Normal(mu(i), 1))
    alt = bandit.instance("nu'", lambda i: Normal(If(Eq(i, j), x, mu(i)), 1))
    pulls = nu.law.E(bandit.pulls[j])
    return (
        s.calc(KL(nu.law, alt.law))
        .eq(pulls * KL(nu.arm[j], alt.arm[j]), by=divergence_decomposition, why="Lemma 3")
        .eq(pulls * (x - mu(j)) ** 2 / 2, why="Gaussian divergence")
    )


@theorem("Taking logarithms")
def divergence_needed(s: Proof) -> Statement:
    """A bound y >= x exp(-D), as the Bretagnolle-Huber inequality gives, is a lower bound on D."""
    x, y, D = s.reals("x y D")
    s.given(x > 0, y >= x * exp(-D))
    return s.have(log(x / y) <= D, why="take logarithms")
