"""Total variation is the most by which two laws differ on an event."""

from symbolic.script import (
    TV,
    Abs,
    And,
    Eq,
    Exists,
    Ind,
    Not,
    Num,
    Proof,
    Statement,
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
M = mixture(P, Q)
p, q = dP_dQ(P, M), dP_dQ(Q, M)


@theorem("The mixture dominates")
def mixture_dominates(s: Proof) -> Statement:
    """Two laws have densities against their mixture."""
    s.have(Eq(M(Not(A)), (P(Not(A)) + Q(Not(A))) / 2), by=axiom("mixture"))
    with s.suppose(M.almost_surely(A)):
        s.have(Eq(M(Not(A)), 0))
        s.have(P.almost_surely(A))
        s.have(Q.almost_surely(A))
    return And(P << M, Q << M)


@theorem("Total variation bounds a difference of means")
def total_variation_means(s: Proof) -> Statement:
    """The two means of a variable with values in [0, 1] differ by at most the total variation."""
    s.given(between(0, X, 1))
    s.have(And(P << M, Q << M), by=mixture_dominates)
    s.calc(P.E(X) - Q.E(X)).eq(M.E((p - q) * (X - Num(1) / 2)), why="both densities integrate to 1").le(TV(P, Q))
    s.calc(Q.E(X) - P.E(X)).eq(M.E((q - p) * (X - Num(1) / 2)), why="likewise").le(TV(P, Q))
    return Abs(P.E(X) - Q.E(X)) <= TV(P, Q)


@theorem("Total variation is attained")
def total_variation_attained(s: Proof) -> Statement:
    """The laws differ by their total variation on the event where the first has the larger density."""
    s.have(And(P << M, Q << M), by=mixture_dominates)
    return (
        s.calc(P(p > q) - Q(p > q))
        .eq(M.E((p - q) * (Ind(p > q) - Num(1) / 2)), why="both densities integrate to 1")
        .eq(TV(P, Q), why="outcome by outcome")
    )


@theorem("Total variation", forms=[total_variation_means])
def total_variation(s: Proof) -> Statement:
    """Total variation is the supremum over events: none exceeds it, and one attains it."""
    B = event("B")
    bounds = s.have(Abs(P(A) - Q(A)) <= TV(P, Q), by=total_variation_means(X=Ind(A)))
    s.have(Eq(P(p > q) - Q(p > q), TV(P, Q)), by=total_variation_attained)
    attained = s.have(Exists(B.function, Eq(P(B) - Q(B), TV(P, Q))), by=taking(P.bound(p > q)))
    return And(bounds.statement, attained.statement)
