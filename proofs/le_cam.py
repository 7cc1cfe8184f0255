"""Two laws that are close in total variation cannot be told apart."""

from proofs.pinsker import pinsker
from proofs.total_variation import A, P, Q, X, densities, total_variation_means
from symbolic.script import (
    KL,
    TV,
    Abs,
    Eq,
    Ind,
    Not,
    Proof,
    Statement,
    finite,
    sqrt,
    theorem,
)


@theorem("Le Cam's two-point bound")
def le_cam_two_point(s: Proof) -> Statement:
    """Any estimate X is far from a under P or far from b under Q, to the extent that the laws overlap."""
    a, b = s.reals("a b")
    s.given(P.integrable(X), Q.integrable(X))
    M, p, q = densities(s)
    s.have(Eq(TV(P, Q), M.E(Abs(p - q) / 2)), why="definition")
    return (
        s.calc(P.E(Abs(X - a)) + Q.E(Abs(X - b)))
        .ge(Abs(a - b) * M.E((p + q - Abs(p - q)) / 2), why="the triangle inequality, at the smaller density")
        .eq(Abs(a - b) * (1 - TV(P, Q)), why="both densities integrate to 1")
    )


@theorem("Le Cam's inequality, with the divergence")
def le_cam_kl(s: Proof) -> Statement:
    """The two errors of any test between P and Q add up to at least 1 - sqrt(KL/2)."""
    s.given(finite(KL(P, Q)))
    return s.have(P(A) + Q(Not(A)) >= 1 - sqrt(KL(P, Q) / 2), by=pinsker(P=P, Q=Q, A=A))


@theorem("Le Cam's inequality", forms=[le_cam_kl, le_cam_two_point])
def le_cam(s: Proof) -> Statement:
    """The two errors of any test between P and Q add up to at least 1 less the total variation."""
    return s.have(P(A) + Q(Not(A)) >= 1 - TV(P, Q), by=total_variation_means(P=P, Q=Q, X=Ind(A)))
