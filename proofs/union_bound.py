"""One of several events is no likelier than their probabilities add up to."""

from symbolic.script import (
    And,
    Exists,
    ForAll,
    Max,
    Not,
    Or,
    Proof,
    Statement,
    Sum,
    event,
    events,
    probability,
    random_variables,
    theorem,
)

P = probability("P")


@theorem("Union bound for two events")
def union_of_two(s: Proof) -> Statement:
    """The probability of either of two events is at most the sum of theirs."""
    A, B = event("A"), event("B")
    return s.have(P(Or(A, B)) <= P(A) + P(B), why="outcome by outcome")


@theorem("Union bound for a maximum")
def union_of_maximum(s: Proof) -> Statement:
    """The largest of finitely many variables reaches or passes a level only if one of them does."""
    (m, n), (a,) = s.integers("m n"), s.reals("a")
    X, i = random_variables("X"), s.index("i", m, n)
    s.given(m <= n)
    return s.have(
        And(P(Max(i, X(i)) >= a) <= Sum(i, P(X(i) >= a)), P(Max(i, X(i)) > a) <= Sum(i, P(X(i) > a))),
        why="outcome by outcome",
    )


@theorem("Union bound for an intersection")
def union_of_failures(s: Proof) -> Statement:
    """Finitely many events all happen, unless one of them fails."""
    m, n = s.integers("m n")
    A, i = events("A"), s.index("i", m, n)
    return s.have(P(ForAll(i, A(i))) >= 1 - Sum(i, P(Not(A(i)))), why="outcome by outcome")


@theorem("Union bound", forms=[union_of_two, union_of_maximum, union_of_failures])
def union_bound(s: Proof) -> Statement:
    """The probability that one of finitely many events happens is at most the sum of their probabilities."""
    m, n = s.integers("m n")
    A, i = events("A"), s.index("i", m, n)
    return s.have(P(Exists(i, A(i))) <= Sum(i, P(A(i))), why="outcome by outcome, the event that happens counts 1")
