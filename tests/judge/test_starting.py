"""What one check leaves behind does not decide the next, and does not pile up."""

import gc
import sys

import pytest

import symbolic
from symbolic import kernel
from symbolic.budget import Budget, OutOfBudget
from symbolic.judge import starting
from symbolic.prover import real
from symbolic.prover.integrals import closed_form
from symbolic.prover.real import full_search
from symbolic.terms import memory, sharing
from symbolic.terms.build import exp, reals
from symbolic.theories.divergences.constants import KL
from symbolic.theories.families.constants import Gamma, Normal

x, y = reals("x y")


def test_a_search_that_ran_out_of_time_is_made_again_in_the_next_check(monkeypatch):
    facts, goal = [kernel.assume(x > y + 54321), kernel.assume(y > 0)], x > 54321
    with monkeypatch.context() as slow:
        slow.setattr(sys.modules["symbolic.kernel.arithmetic"], "_asked", lambda *_: None)
        assert real.quick(goal, facts) is None
    assert real.quick(goal, facts) is None
    symbolic.prove("1 > 0")
    assert real.quick(goal, facts).conclusion == goal


def test_a_failure_is_kept_for_one_check_and_a_success_for_longer():
    answers = iter([None, "found"])
    search = memory.memo_search(lambda question, budget: next(answers))
    assert [search("question", budget=seconds) for seconds in (1, 2)] == [None, None]
    starting.start_a_check()
    assert search("question", budget=1) == "found"
    starting.start_a_check()
    assert search("question", budget=3) == "found"


@pytest.mark.parametrize(
    "derive",
    [
        lambda budget: closed_form(KL(Gamma(2, 1), Gamma(3, 1)), [], budget),
        lambda budget: closed_form(Normal(0, 1).E(Normal(0, 1).outcome ** 4), [], budget),
        lambda budget: full_search._bound(exp(x) >= 1 + x + x**2 / 2 + x**3 / 6, budget),
    ],
)
def test_a_general_derivation_keeps_the_deadline_of_the_step_that_needs_it(derive):
    memory.forget_everything()
    with pytest.raises(OutOfBudget):
        derive(Budget(0))


def test_terms_that_are_in_use_keep_their_identity_and_the_rest_are_freed(monkeypatch):
    kept = exp(x * y) + 12345
    monkeypatch.setattr(starting, "MAX_RECENT_TERMS", 0)
    sizes = []
    for number in range(6):
        symbolic.prove(" + ".join(f"u{number}_{k}**2" for k in range(20)) + " >= 0")
        starting.start_a_check()
        gc.collect()
        sizes.append(len(sharing.older))
    assert sizes[-1] <= sizes[1]
    assert kept == exp(x * y) + 12345
