import pytest

from symbolic import kernel
from symbolic.api.inputs import read_problem
from symbolic.prover.derived import pieces


@pytest.fixture
def posed():
    """A claim and hypotheses in plain syntax, as a goal and assumed facts."""

    def pose(claim, given=""):
        problem = read_problem([claim], [part for part in given.split(";") if part])
        return problem.terms[0], [piece for h in problem.hypotheses for piece in pieces(kernel.assume(h.term))]

    return pose
