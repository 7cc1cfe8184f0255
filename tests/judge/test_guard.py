"""A failure of stepcheck itself is the verdict `error`, wherever a step is judged."""

import pytest

import symbolic
from symbolic import kernel
from symbolic.prover.derived import linear
from symbolic.script import Num, theorem
from symbolic.terms.build import log
from symbolic.terms.logic import TRUE

pytestmark = pytest.mark.plants_a_failure

FAULTS = {
    "ZeroDivisionError": lambda: 1 / 0,
    "Rejected": lambda: kernel.symmetric(kernel.conjoin()),
    "does not follow": lambda: linear(Num(0) > 1),
    "different rational functions": lambda: kernel.identity(Num(0), Num(1)),
    "SortError": lambda: log(TRUE),
}


def plant(monkeypatch, fault):
    for search in ("quick", "routine", "thorough"):
        monkeypatch.setattr(f"symbolic.prover.real.{search}", lambda *_: fault())


@pytest.mark.parametrize("cause", FAULTS)
def test_a_tactic_that_is_wrong_is_an_error(monkeypatch, cause):
    plant(monkeypatch, FAULTS[cause])
    found = symbolic.prove("x**2 >= 0")
    assert (found.steps[0].verdict, found.exit_status) == ("error", 4)
    assert cause in str(found.steps[0].reason)


def test_a_tactic_that_does_not_apply_leaves_the_step_open(monkeypatch):
    plant(monkeypatch, lambda: kernel.enclosure(log(Num(0)), {}))
    assert symbolic.prove("x**2 >= 0").steps[0].verdict == "open"


def test_a_claim_up_to_a_constant_does_not_hide_an_error(monkeypatch):
    plant(monkeypatch, FAULTS["Rejected"])
    assert symbolic.prove("lesssim(x, 2*x)", ["x > 0"]).steps[0].verdict == "error"


def test_a_document_goes_on_after_an_error(monkeypatch, tmp_path):
    plant(monkeypatch, FAULTS["Rejected"])
    (tmp_path / "notes.tex").write_text(r"\[ x^2 \ge 0 \implies x^4 \ge 0 \] and \[ 1 < \frac{1} \]")
    found = symbolic.verify(tmp_path / "notes.tex")
    assert ([step.verdict for step in found.steps], found.exit_status) == (["error", "error", "unread"], 4)


def test_a_step_that_needs_a_lemma_which_ended_in_error_is_an_error(monkeypatch):
    @theorem()
    def lemma(s):
        (f,) = s.functions("f")
        return s.have(f(0) > 0)

    @theorem()
    def mine(s):
        (f,) = s.functions("f")
        return s.have(f(0) > -1, by=lemma)

    with monkeypatch.context() as broken:
        plant(broken, FAULTS["Rejected"])
        assert lemma.conclusion.verdict == "error"
    assert mine.conclusion.verdict == "error"


def test_a_derivation_that_fails_is_an_error(monkeypatch):
    monkeypatch.setattr("symbolic.theories.divergences.derivation.by_cases", lambda *_: FAULTS["Rejected"]())
    found = symbolic.kl("Normal(0, 1)", "Normal(1, 1)")
    assert (found.exit_status, found.to_dict()["value"]) == (4, None)
    assert "Rejected" in repr(found)
