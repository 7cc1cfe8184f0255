"""Every step is a property: it must hold in each model of its hypotheses. No step needs test code of its own."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import Any

from symbolic.budget import Budget
from symbolic.judge.steps import Place, Step, Verdict
from symbolic.language.outline import Line
from symbolic.models.pool import QUICK, THOROUGH, Effort
from symbolic.models.problems import Problem
from symbolic.models.search import Findings, Search
from symbolic.models.strategies import examine
from symbolic.simulation.trials import simulate_claim
from symbolic.terms.errors import InputError
from symbolic.terms.tree import Term
from symbolic.theories.standard import STANDARD


@dataclass(frozen=True)
class Profile:
    cases: int  # exact models that Hypothesis draws for each step; from 20 on, it steers the later half
    search: Effort  # of the search that then looks where a step is nearest to failing
    simulations: int  # simulated models of a step that has something to sample; one anyway if no exact model served
    runs: int  # of each simulation


PROFILES: Mapping[str, Profile] = {
    "smoke": Profile(1, QUICK, 0, 2000),
    "quick": Profile(40, Effort(200, 25_000, 15_000, descents=2), 1, 4000),
    "thorough": Profile(1000, THOROUGH, 4, 40_000),
}


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        raise InputError(f"the profile must be one of {', '.join(PROFILES)}, not {name!r}")
    return PROFILES[name]


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Property:
    place: Place
    statement: Term
    hypotheses: tuple[Term, ...]


@dataclass(frozen=True)
class Outcome:
    subject: Property
    status: Status
    cases: int  # exact models that met every hypothesis, and in which the step was found true
    simulated: int  # simulated ones likewise
    reason: str = ""
    witness: Mapping[str, str] | None = None

    def to_dict(self) -> dict[str, Any]:
        place = self.subject.place
        return {
            "theorem": place.theorem,
            "label": place.label,
            "file": place.file,
            "line": place.line,
            "statement": str(self.subject.statement),
            "status": self.status.value,
            "cases": self.cases,
            "simulated": self.simulated,
            "reason": self.reason,
            "witness": None if self.witness is None else dict(self.witness),
        }

    @property
    def explanation(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in (self.witness or {}).items())
        return self.reason + (f", at {values}" if values else "")


def properties(steps: Iterable[Line | Step]) -> Iterator[Property]:
    """The steps of one proof or document. An assumed step is not tested: later ones have it as a hypothesis."""
    assumed: list[Term] = []
    for step in steps:
        if step.statement is None:
            continue
        if step.assumed if isinstance(step, Line) else step.verdict is Verdict.ASSUMED:
            trusted = Step(step.place, Verdict.ASSUMED, step.statement, step.given) if isinstance(step, Line) else step
            assumed.append(trusted.as_hypothesis)
        else:
            needs: tuple[Term, ...] = ()
            if isinstance(step, Step) and step.verdict is Verdict.CONDITIONAL:
                needs = (*step.needs, *(fact.term for fact in step.leans_on))
            yield Property(step.place, step.statement, (*(h.term for h in step.given), *needs, *assumed))


def tested(subject: Property, profile: Profile, seed: int) -> Outcome:
    problem = Problem(subject.statement, subject.hypotheses, STANDARD.meanings)
    exact = examine(problem, cases=profile.cases, random_seed=seed)
    if exact.counterexample is None and problem.variables:
        search = Search(problem, Random(seed), Budget())
        more = search.run(profile.search)
        if more.counterexample is None and not exact.held + more.held:
            more = search.first_case()
        exact = Findings(more.counterexample, exact.cases + more.cases, exact.held + more.held)
    if (found := exact.counterexample) is not None:
        reason = _is_false(found.sides) if found.undefined is None else f"{found.undefined} has no value"
        return Outcome(subject, Status.FAILED, exact.held, 0, reason, found.witness)
    trial = simulate_claim(
        subject.statement,
        subject.hypotheses,
        seed=seed,
        cases=profile.simulations or int(not exact.held),
        runs=profile.runs,
    )
    if trial.failure is not None:
        reason = f"in simulation {_is_false(trial.failure.sides)}"
        return Outcome(subject, Status.FAILED, exact.held, trial.cases, reason, trial.failure.witness)
    if exact.held or trial.cases:
        return Outcome(subject, Status.PASSED, exact.held, trial.cases)
    reason = "it could not be evaluated" if exact.cases else "no case that meets its hypotheses was found"
    return Outcome(subject, Status.UNTESTED, 0, 0, reason)


def _is_false(sides: tuple[str, str] | None) -> str:
    return "it is false" + (f": its sides are {sides[0]} and {sides[1]}" if sides else "")
