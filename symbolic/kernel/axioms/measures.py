"""Integrals, null sets, densities and conditioning, on any standard Borel space."""

from symbolic.kernel.axioms.form import Axiom
from symbolic.terms import ops
from symbolic.terms.build import Abs, Measure, dP_dQ, event, integers, mixture, outcome, probability, random_variable
from symbolic.terms.logic import And, Eq, Exists, ForAll, Iff, Implies, Index, Sum
from symbolic.terms.sorts import INT, OUTCOME, PROP, REAL, function, law, measure
from symbolic.terms.tree import Var

w, c = outcome(), Var("c")
a, b, n = integers("a b n")
i = Index("i", a, b)
mu_, P_, Q_ = Var("mu", measure(OUTCOME)), Var("P", law(OUTCOME)), Var("Q", law(OUTCOME))
f_, g_, p_, q_ = (Var(name, function(OUTCOME, REAL)) for name in "fgpq")
A_, B_ = (Var(name, function(OUTCOME, PROP)) for name in "AB")
mu, P, Q = Measure(mu_), probability("P"), probability("Q")
f, g, p, q = map(random_variable, "fgpq")
A, B = map(event, "AB")
family, events = Var("h", function(INT, OUTCOME, REAL)), Var("A", function(INT, OUTCOME, PROP))
u, holds = Var("u", function(REAL, REAL)), Var("C", function(REAL, PROP))
laws, other_laws = (Var(name, function(INT, law(OUTCOME))) for name in "PQ")
densities, other_densities = (Var(name, function(INT, OUTCOME, REAL)) for name in "pq")
image = P.law_of(f)

AXIOMS = (
    Axiom(
        "integral_linear",
        "Integrals are linear",
        [mu_, c, f_, g_],
        [mu.integrable(f), mu.integrable(g)],
        And(mu.integrable(c * f + g), Eq(mu.E(c * f + g), c * mu.E(f) + mu.E(g))),
    ),
    Axiom("integral_of_zero", "The integral of 0 is 0", [mu_], [], And(mu.integrable(0), Eq(mu.E(0), 0))),
    Axiom("expectation_constant", "A constant is its own mean", [P_, c], [], And(P.integrable(c), Eq(P.E(c), c))),
    Axiom(
        "integral_of_sum",
        "A finite sum commutes with an integral",
        [mu_, a, b, family],
        [ForAll(i, mu.integrable(family(i, w)))],
        And(mu.integrable(Sum(i, family(i, w))), Eq(mu.E(Sum(i, family(i, w))), Sum(i, mu.E(family(i, w))))),
    ),
    Axiom(
        "integral_congruent",
        "An integral ignores a null set",
        [mu_, f_, g_],
        [mu.almost_surely(Eq(f, g))],
        And(Iff(mu.integrable(f), mu.integrable(g)), Eq(mu.E(f), mu.E(g))),
    ),
    Axiom(
        "integral_nonnegative",
        "A nonnegative function has a nonnegative integral, which is 0 only if it vanishes almost everywhere",
        [mu_, f_],
        [mu.integrable(f), mu.almost_surely(f >= 0)],
        And(mu.E(f) >= 0, Implies(Eq(mu.E(f), 0), mu.almost_surely(Eq(f, 0)))),
    ),
    Axiom(
        "integrable_dominated",
        "A function that is no larger in size than an integrable one is integrable",
        [mu_, f_, g_],
        [mu.integrable(g), mu.almost_surely(Abs(f) <= Abs(g))],
        mu.integrable(f),
    ),
    Axiom("surely", "What holds everywhere holds almost everywhere", [mu_, A_], [ForAll(w, A)], mu.almost_surely(A)),
    Axiom(
        "almost_surely_implies",
        "Two null sets make a null set",
        [mu_, A_, B_],
        [mu.almost_surely(Implies(A, B)), mu.almost_surely(A)],
        mu.almost_surely(B),
    ),
    Axiom(
        "almost_surely_countable",
        "Countably many null sets make a null set",
        [mu_, events],
        [ForAll(n, mu.almost_surely(events(n, w)))],
        mu.almost_surely(ForAll(n, events(n, w))),
    ),
    Axiom(
        "law_extensional",
        "A law is determined by its probabilities",
        [P_, Q_],
        [ForAll(A_, Eq(P(A), Q(A)))],
        P.equals(Q),
    ),
    Axiom(
        "absolute_continuity",
        "P << Q says that what is almost sure under Q is almost sure under P",
        [P_, Q_],
        [],
        Iff(P << Q, ForAll(A_, Implies(Q.almost_surely(A), P.almost_surely(A)))),
    ),
    Axiom("density_nonnegative", "A density is nonnegative", [P_, p_, mu_], [P.has_density(p, mu)], ForAll(w, p >= 0)),
    Axiom(
        "density_integral",
        "An expectation is an integral against the density",
        [P_, p_, mu_, f_],
        [P.has_density(p, mu)],
        And(Iff(P.integrable(f), mu.integrable(p * f)), Implies(P.integrable(f), Eq(P.E(f), mu.E(p * f)))),
    ),
    Axiom(
        "density_null_sets",
        "Almost surely means almost everywhere that the density is positive",
        [P_, p_, mu_, A_],
        [P.has_density(p, mu)],
        Iff(P.almost_surely(A), mu.almost_surely(Implies(p > 0, A))),
    ),
    Axiom(
        "density_makes_law",
        "A nonnegative function of integral 1 is the density of a law",
        [mu_, p_],
        [ForAll(w, p >= 0), mu.integrable(p), Eq(mu.E(p), 1)],
        Measure(ops.WITH_DENSITY(mu_, p_)).has_density(p, mu),
    ),
    Axiom("radon_nikodym", "If P << Q then dP/dQ is a density of P", [P_, Q_], [P << Q], P.has_density(dP_dQ(P, Q), Q)),
    Axiom(
        "density_ratio",
        "The chain rule for densities: dP/dQ is the ratio of densities against a common base",
        [P_, p_, Q_, q_, mu_],
        [P.has_density(p, mu), Q.has_density(q, mu), P.almost_surely(q > 0)],
        And(P << Q, Q.almost_surely(Eq(dP_dQ(P, Q), p / q))),
    ),
    Axiom(
        "common_base",
        "Two finite families of laws have densities against one base",
        [a, b, laws, other_laws],
        [],
        Exists(
            [mu_, densities, other_densities],
            And(
                ForAll(i, Measure(laws(i)).has_density(densities(i, w), mu)),
                ForAll(i, Measure(other_laws(i)).has_density(other_densities(i, w), mu)),
            ),
        ),
    ),
    Axiom(
        "mixture",
        "The even mixture of two laws gives each event the average of their probabilities",
        [P_, Q_, A_],
        [],
        Eq(mixture(P, Q)(A), (P(A) + Q(A)) / 2),
    ),
    Axiom(
        "distribution_integral",
        "An expectation of a function of X is an integral against the law of X",
        [P_, f_, u],
        [],
        And(
            Iff(P.integrable(u(f)), image.integrable(u(image.outcome))),
            Implies(P.integrable(u(f)), Eq(P.E(u(f)), image.E(u(image.outcome)))),
        ),
    ),
    Axiom(
        "distribution_null_sets",
        "X avoids the null sets of its law",
        [P_, f_, holds],
        [],
        Iff(P.almost_surely(holds(f)), image.almost_surely(holds(image.outcome))),
    ),
    Axiom(
        "tower",
        "The tower rule, with a factor that the condition determines",
        [P_, f_, g_, u],
        [P.integrable(f), P.integrable(u(g) * f)],
        And(P.integrable(u(g) * P.E(f, given=g)), Eq(P.E(u(g) * P.E(f, given=g)), P.E(u(g) * f))),
    ),
)
