"""Hypothesis draws the models, so it steers, shrinks and replays them."""

import pytest
from hypothesis import settings
from hypothesis.database import InMemoryExampleDatabase

from symbolic.models import strategies
from symbolic.models.problems import Problem
from symbolic.models.search import Search
from symbolic.plain import read_term
from symbolic.theories.standard import STANDARD

NARROW = "(x - 7.3)**2 >= 1/1000"


@pytest.fixture
def database():
    settings.register_profile("remembering", database=(kept := InMemoryExampleDatabase()))
    settings.load_profile("remembering")
    yield kept
    settings.load_profile("stepcheck")


def witness(claim, *given, cases, seed=0):
    found = strategies.examine(
        Problem(read_term(claim), [*map(read_term, given)], STANDARD.meanings), cases=cases, random_seed=seed
    )
    return found.counterexample and found.counterexample.witness


def test_steering_finds_a_narrow_failure_that_drawing_alone_misses(monkeypatch):
    steered = sum(bool(witness(NARROW, cases=400, seed=seed)) for seed in range(12))
    monkeypatch.setattr(strategies, "target", lambda *_, **__: None)
    assert steered >= 2 + sum(bool(witness(NARROW, cases=400, seed=seed)) for seed in range(12))


@pytest.mark.parametrize("seed", range(3))
def test_hypothesis_itself_shrinks_a_failure(monkeypatch, seed):
    monkeypatch.setattr(Search, "_shrink", lambda *_: None)
    assert witness("x < 5 or y**2 + z**2 < 0", cases=300, seed=seed) == {"x": "5", "y": "0", "z": "0"}


def test_a_failure_is_replayed_for_its_own_claim_whatever_the_seed(database):
    assert witness("x + y < 37", "x > 0", "y > 0", cases=1) is None
    found = witness("x + y < 37", "x > 0", "y > 0", cases=1000)
    assert found is not None
    assert witness("x + y < 36", "x > 0", "y > 0", cases=1) is None
    assert witness("x + y < 37", "x > 0", "y > 0", cases=1, seed=5) == found


def test_a_claim_that_holds_leaves_nothing_in_the_database(database):
    assert witness("log(x) <= x - 1", "x > 0", cases=100) is None
    assert not any(database.data.values())
