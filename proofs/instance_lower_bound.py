"""A policy whose regret is small on two nearby instances pulls each suboptimal arm about log T times."""

from proofs.bretagnolle_huber import bretagnolle_huber
from proofs.raised_arm import divergence_needed, raised_arm_divergence
from symbolic.script import KL, And, Eq, If, Normal, Proof, Statement, exp, log, minimum, theorem


@theorem("An instance-dependent lower bound")
def instance_lower_bound(s: Proof) -> Statement:
    """Let arm j of a unit-variance Gaussian instance lie below the best arm b, and let a second instance raise
    it to epsilon above. The smaller a policy's regret on the two, the more often it pulls arm j on the first."""
    (K, T, b, j), (epsilon,), (mu,) = s.integers("K T b j"), s.reals("epsilon"), s.sequences("mu")
    bandit = s.bandit(arms=K, horizon=T)
    n, i = bandit.pulls, bandit.arm_index("i")
    Delta = s.let("Delta", mu(b) - mu(j))
    s.given(T >= 1, bandit.is_arm(b), bandit.is_arm(j), mu(i) <= mu(b), Delta > 0, epsilon > 0)
    raised = s.let_sequence("mu'", lambda i: If(Eq(i, j), mu(b) + epsilon, mu(i)))
    nu, alt = bandit.instance("nu", lambda i: Normal(mu(i), 1)), bandit.instance("nu'", lambda i: Normal(raised(i), 1))
    P, Q, smaller = nu.law, alt.law, minimum(Delta, epsilon)
    often, seldom = n[j] > T / 2, n[j] <= T / 2

    m = s.choose("m", smaller)
    s.have(And(m > 0, m <= Delta, m <= epsilon))
    s.calc(nu.regret).ge(m * P.E(n[j]), why="each pull of arm j costs the gap").ge(T * m / 2 * P(often)).end()
    s.calc(alt.regret).ge(m * (T - Q.E(n[j])), why="each other pull costs epsilon").ge(T * m / 2 * Q(seldom)).end()
    moved = raised_arm_divergence(mu=mu, j=j, x=mu(b) + epsilon)
    s.have(Eq(KL(P, Q), P.E(n[j]) * (Delta + epsilon) ** 2 / 2), by=moved)
    (
        s.calc(both := nu.regret + alt.regret)
        .ge(T * m / 2 * (P(often) + Q(seldom)))
        .ge(T * m / 4 * exp(-KL(P, Q)), by=bretagnolle_huber(P=P, Q=Q, A=often))
        .end()
    )
    s.have(KL(P, Q) >= log(T * m / 4 / both), by=divergence_needed(x=T * m / 4, y=both, D=KL(P, Q)))
    return P.E(n[j]) >= 2 / (Delta + epsilon) ** 2 * log(T * smaller / (4 * both))
