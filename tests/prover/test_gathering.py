import pytest

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.prover.claims import new_search
from symbolic.prover.context import Context, Goal, Memory
from symbolic.prover.gathering import as_written
from symbolic.prover.moves import Effort
from symbolic.script import And, ForAll, Implies, Or, Proof, Sum, event, measure, probability, random_variable
from symbolic.theories.standard import STANDARD

(a, b, i), (c,), (f, g) = Proof.integers("a b i"), Proof.reals("c"), Proof.sequences("f g")
over, P, mu, X = (i, a + 1, b), probability("P"), measure("mu"), random_variable("X")
A, B, C = map(event, "ABC")


def proves(goal, *facts):
    context = Context(
        new_search(STANDARD.rules, Memory(), Budget(30)),
        None,
        map(kernel.assume, facts),
    )
    found = as_written(Goal(context, goal, Effort.ROUTINE))
    return found is not None and found.conclusion == goal


@pytest.mark.parametrize(
    ("goal", "facts"),
    [
        (Sum(over, f(i)) <= 2 * Sum(over, g(i)), [ForAll(over, f(i) <= 2 * g(i))]),
        (Sum(over, f(i)) <= (b - a) * c, [ForAll(over, f(i) <= c), a <= b]),
        (P(A) <= P(B) + P(C), [P.almost_surely(Implies(A, Or(B, C)))]),
        (P.E(X) <= c, [P.integrable(X), P.almost_surely(c >= X)]),
    ],
)
def test_an_evident_relation_is_summed_or_integrated(goal, facts):
    assert proves(goal, *facts)


@pytest.mark.parametrize(
    ("goal", "facts"),
    [
        (Sum(over, f(i)) <= (b - a) * c, [ForAll(over, f(i) <= c)]),
        (mu.E(X) <= c, [mu.integrable(X), mu.almost_surely(c >= X)]),
        (P.E(X) <= c, [P.almost_surely(c >= X)]),
        (P(A) <= P(And(A, B)), []),
    ],
    ids=["reversed range", "mass other than 1", "not integrable", "false"],
)
def test_nothing_is_proved_without_its_conditions(goal, facts):
    assert not proves(goal, *facts)
