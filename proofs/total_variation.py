"""Total variation is the most by which two laws differ on an event."""

from symbolic.script import (
    TV,
    Abs,
    And,
    Eq,
    Exists,
    Ind,
    Measure,
    Not,
    Num,
    Proof,
    Statement,
    Term,
    axiom,
    between,
    dP_dQ,
    event,
    mixture,
    probability,
    random_variable,
    taking,
    theorem,
)

P, Q, A, X = probability("P"), probability("Q"), event("A"), random_variable("X")
B = event("B")
(SOME_EVENT,) = B.free - {P.outcome}  # the variable that "there is an event B" binds


def densities(s: Proof) -> tuple[Measure, Term, Term]:
    """The mixture and the two densities against it, with the step that says that they exist."""
    M = mixture(P, Q)
    s.have(And(P << M, Q << M), by=mixture_dominates)
    return M, s.let("p", dP_dQ(P, M)), s.let("q", dP_dQ(Q, M))


@theorem("The mixture dominates")
def mixture_dominates(s: Proof) -> Statement:
    """Any two laws have densities against their mixture."""
    M = mixture(P, Q)
    s.have(Eq(M(Not(A)), (P(Not(A)) + Q(Not(A))) / 2), by=axiom("mixture"), why="definition")
    with s.suppose(M.almost_surely(A)):
        s.have(Eq(M(Not(A)), 0))
        s.have(P.almost_surely(A), why="both parts of the mixture are nonnegative")
        s.have(Q.almost_surely(A), why="likewise")
    return And(P << M, Q << M)


@theorem("Total variation bounds a difference of means")
def total_variation_means(s: Proof) -> Statement:
    """The two means of a variable with values in [0, 1] differ by at most the total variation."""
    s.given(between(0, X, 1))
    M, p, q = densities(s)
    distance, centred = M.E(Abs(p - q) / 2), M.E((p - q) * (X - Num(1) / 2))
    s.have(Eq(TV(P, Q), distance), why="definition")
    s.have(And(Eq(P.E(X), M.E(p * X)), Eq(Q.E(X), M.E(q * X))), why="change of measure")
    s.have(Eq(P.E(X) - Q.E(X), centred), why="both densities integrate to 1")
    s.have(between(-distance, centred, distance), why="outcome by outcome")
    return Abs(P.E(X) - Q.E(X)) <= TV(P, Q)


@theorem("Total variation is attained")
def total_variation_attained(s: Proof) -> Statement:
    """On some event the laws differ by just their total variation."""
    M, p, q = densities(s)
    larger = q <= p
    s.have(And(Eq(P(larger), M.E(p * Ind(larger))), Eq(Q(larger), M.E(q * Ind(larger)))), why="change of measure")
    (
        s.calc(TV(P, Q))
        .eq(M.E(Abs(p - q) / 2), why="definition")
        .eq(M.E((p - q) * (Ind(larger) - Num(1) / 2)), why="outcome by outcome")
        .eq(P(larger) - Q(larger), why="both densities integrate to 1")
    )
    return s.have(Exists(SOME_EVENT, Eq(TV(P, Q), P(B) - Q(B))), by=taking(P.bound(larger)))


@theorem("Total variation", forms=[total_variation_means])
def total_variation(s: Proof) -> Statement:
    """Total variation is the supremum over events: none exceeds it, and one attains it."""
    bound = s.have(Abs(P(A) - Q(A)) <= TV(P, Q), by=total_variation_means(X=Ind(A)))
    attained = s.have(Exists(SOME_EVENT, Eq(TV(P, Q), P(B) - Q(B))), by=total_variation_attained(P=P, Q=Q))
    return And(bound.statement, attained.statement)


@theorem("The range of total variation")
def total_variation_range(s: Proof) -> Statement:
    """Total variation lies between 0 and 1."""
    s.obtain([SOME_EVENT], Eq(TV(P, Q), P(B) - Q(B)), by=total_variation_attained(P=P, Q=Q))
    return s.have(between(0, TV(P, Q), 1), by=total_variation(P=P, Q=Q, A=B))
