"""The names that the examples in docstrings use, so that each can be one line."""

import sys

import pytest

from proofs import LIBRARY
from symbolic import kernel, script
from symbolic.api.inputs import read_problem
from symbolic.budget import Budget
from symbolic.judge.claims import EXPECTED, Claim
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis, Verdict
from symbolic.terms import build, memory
from symbolic.terms.logic import ForAll, Index
from symbolic.theories.covariance.constants import correlation, covariance
from symbolic.theories.standard import STANDARD

(a, b, c, x, y, z), (i, j, n, K) = build.reals("a b c x y z"), build.integers("i j n K")
t = Index("t", 1, n)
bandit = script.Bandit(K, n)
nu = bandit.instance("nu")


def uses(tactic, statement, *given, by=None):
    """Whether the statement is proved, and the tactic found something on the way. `by` names a theorem to cite.

    They are terms, or text as `stepcheck prove` takes it.
    """
    if isinstance(statement, str):
        problem = read_problem([statement], given)
        statement, hypotheses = problem.terms[0], problem.hypotheses
    else:
        hypotheses = [Hypothesis(ForAll(t, term) if t in term.free else term) for term in given]
    hints = [LIBRARY[by].lemma] if by else []
    results = []

    def watch(frame, event, result):
        if event == "return" and frame.f_code is tactic.__code__:
            results.append(result)

    memory.forget_everything()
    sys.setprofile(watch)
    try:
        step = judge(Claim(statement, STANDARD, hypotheses, hints=hints, work=EXPECTED, expected=True), refute=False)
    finally:
        sys.setprofile(None)
    if step.verdict is not Verdict.PROVED:
        return step.verdict.value
    return any(results)


@pytest.fixture(autouse=True)
def _names_for_examples(doctest_namespace):
    doctest_namespace.update({name: getattr(script, name) for name in script.__all__ if name != "kl"})
    doctest_namespace.update(a=a, b=b, c=c, x=x, y=y, z=z, i=i, j=j, n=n, t=t)
    doctest_namespace.update(zip("fg", script.Proof.sequences("f g"), strict=True))
    doctest_namespace.update(P=script.probability("P"), Q=script.probability("Q"), mu=script.measure("mu"))
    doctest_namespace.update(X=script.random_variable("X"), Y=script.random_variable("Y"))
    doctest_namespace.update(Z=script.random_variables("Z"), A=script.event("A"), B=script.event("B"))
    doctest_namespace.update(bandit=bandit, nu=nu, a_bandit=(K >= 1, n >= 1, nu.has_means))
    doctest_namespace.update(covariance=covariance, correlation=correlation, surely=build.surely)
    doctest_namespace.update(Budget=Budget, Claim=Claim, Hypothesis=Hypothesis, STANDARD=STANDARD)
    doctest_namespace.update(kernel=kernel, uses=uses)
