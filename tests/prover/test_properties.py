"""Properties that follow by logic alone."""

import pytest

from symbolic.judge.claims import Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis
from symbolic.script import Eq, Implies, Not, probabilities, random_variables
from symbolic.terms.build import integers
from symbolic.theories.standard import STANDARD

i, j = integers("i j")
P, X = probabilities("P"), random_variables("X")
at_i, at_j = P(i).integrable(X(i)), P(j).integrable(X(j))


def holds(claim, *given):
    return judge(Claim(claim, STANDARD, [Hypothesis(term, "given") for term in given]), refute=False).holds


@pytest.mark.parametrize(("relation", "follows"), [(Eq(i, j), True), (Eq(j, i), True), (i <= j, False)])
def test_a_property_passes_between_equal_indices_only(relation, follows):
    assert holds(at_j, at_i, relation) is follows


@pytest.mark.parametrize(("known", "follows"), [(i > 0, True), (i >= 0, False)])
def test_a_property_holds_if_its_negation_is_absurd(known, follows):
    assert holds(at_j, Implies(Not(at_j), Eq(i, 0)), known) is follows
