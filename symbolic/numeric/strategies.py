"""Hypothesis strategies for models, and the test of one claim in them."""

from __future__ import annotations

from collections import Counter
from random import Random

from flint import ctx
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from symbolic.numeric.model import Model
from symbolic.numeric.problems import Problem, Truth
from symbolic.numeric.search import BITS, Counterexample, Findings, Search, Size, style_of
from symbolic.numeric.solving import satisfy

_FUEL = 50_000
_LATE_TURN = 80  # by then `style_of` has every style


def models(problem: Problem) -> st.SearchStrategy[Model]:
    """Models that `satisfy` will try to make into models of the hypotheses."""

    def model(number: int) -> Model:
        random = Random(number)
        turn = random.randrange(_LATE_TURN) if number else 0
        size = random.choice((Size.LEAST, Size.SMALL, Size.SMALL, Size.GENERAL)) if problem.keeps_counts_small else None
        return problem.model(random, style_of(turn, random, True, size), _FUEL)

    return st.integers(0, 2**64).map(model)


def examine(problem: Problem, *, cases: int, random_seed: int) -> Findings:
    """Test a claim until it has held in so many models, or twice as many have been drawn in vain."""
    found: Counter[Truth] = Counter()
    failures: list[Counterexample] = []
    wanted = cases if problem.variables else 1

    def held() -> int:
        return found[Truth.TRUE] + found[Truth.CLOSE]

    def run(examples: int, batch: int) -> None:
        # The search shrinks a failing model cell by cell, which Hypothesis could not do through its seed.
        @seed(f"{random_seed} {batch}")
        @settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(models(problem))
        def claim_holds(model: Model) -> None:
            if failures or held() >= wanted or not satisfy(model, problem.conditions, 12 + 4 * len(problem.conditions)):
                return
            model.refuel(_FUEL)
            truth = problem.read(model, exactly=False).truth
            found[truth] += 1
            if truth in (Truth.FALSE, Truth.UNDEFINED):
                failures.extend(filter(None, [Search(problem, model.random, float("inf")).explained(model, truth)]))

        claim_holds()

    with ctx.workprec(BITS):
        for batch in range(2):
            if not failures and held() < wanted:
                run(wanted + 1, batch)
    return Findings(next(iter(failures), None), found.total(), held())
