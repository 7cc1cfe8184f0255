"""How many rounds it takes to name the best arm."""

from proofs.actions import bretagnolle_huber_for_action
from proofs.raised_arm import divergence_needed, raised_arm_divergence
from symbolic.script import KL, Eq, If, Implies, Ind, Ne, Normal, Num, Proof, Statement, Sum, cases, exp, log, theorem


@theorem("Best arm identification with a fixed budget")
def best_arm_lower_bound(s: Proof) -> Statement:
    """After T rounds a policy names an arm, by pulling it. Let b be a best arm of a unit-variance Gaussian instance,
    and let instance j raise arm j to epsilon above it. If on each of these the policy errs with probability at most
    delta, then T must cover the inverse squared gaps of the other arms."""
    (K, T, b), (epsilon, delta), (mu,) = s.integers("K T b"), s.reals("epsilon delta"), s.sequences("mu")
    bandit = s.bandit(arms=K, horizon=T + 1)
    j, named = bandit.arm_index("j"), bandit.action[T + 1]
    Delta = s.let_sequence("Delta", lambda i: mu(b) - mu(i))
    nu = bandit.instance("nu", lambda i: Normal(mu(i), 1))
    alt = bandit.instance("nu_j", lambda i: Normal(If(Eq(i, j), mu(b) + epsilon, mu(i)), 1))
    P, Q, L = nu.law_by(T), alt.law_by(T), log(1 / (4 * delta))
    pulls, weight = P.E(bandit.pulls_by(T, j)), Ind(Ne(j, b)) / (Delta(j) + epsilon) ** 2
    s.given(T >= 0, bandit.is_arm(b), mu(j) <= mu(b), epsilon > 0, delta > 0)

    s.have(Eq(T, Sum(j, pulls)), why="the pulls add up to T")
    moved = raised_arm_divergence(mu=mu, j=j, x=mu(b) + epsilon, T=T)
    s.have(Eq(KL(P, Q), pulls * (Delta(j) + epsilon) ** 2 / 2), by=moved)
    errors = nu.law(Ne(named, b)) + alt.law(Ne(named, j))
    with s.suppose(Ne(j, b)):
        (
            s.calc(errors)
            .ge(1 - nu.law(Eq(named, b)) + alt.law(Eq(named, b)), why="in instance j, arm b is a wrong answer")
            .ge(exp(-KL(P, Q)) / 2, by=bretagnolle_huber_for_action(j=b, T=T, p=nu.laws, p_=alt.laws))
            .end()
        )
    s.given(nu.law(Ne(named, b)) <= delta, Implies(Ne(j, b), alt.law(Ne(named, j)) <= delta))
    with s.suppose(Ne(j, b)):
        s.have(KL(P, Q) >= L, by=divergence_needed(x=Num(1) / 2, y=2 * delta, D=KL(P, Q)))
        s.have(pulls >= 2 * L / (Delta(j) + epsilon) ** 2, why="rearrange")
    s.have(pulls >= 2 * L * weight, by=cases(Eq(j, b)))
    s.have(Sum(j, pulls) >= Sum(j, 2 * L * weight), why="add up the arms")
    return 2 * L * Sum(j, weight) <= T
