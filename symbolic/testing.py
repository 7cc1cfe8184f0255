"""Test the steps of proofs in exact models and in simulation. See docs/testing.md."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

lazy import pytest

from symbolic.api.targets import Document, Subject, Target, checked, outlines, subjects
from symbolic.script.properties import Outcome, Property, Status, profile_named, properties, tested


def properties_of(subject: Subject) -> list[Property]:
    """A theorem's steps are taken as written, with no attempt to prove them."""
    return list(
        properties(checked(subject).steps if isinstance(subject, Document) else outlines(subject)[0].outline.lines)
    )


def outcomes_of(subject: Subject, profile: str, seed: int) -> list[Outcome]:
    return [tested(step, profile_named(profile), seed) for step in properties_of(subject)]


def run(
    targets: Target | Iterable[Target] | None = None,
    *,
    macros: Sequence[str] = (),
    profile: str = "quick",
    seed: int = 0,
) -> list[Outcome]:
    """What `stepcheck test` finds for each step."""
    return [outcome for subject in subjects(targets, macros) for outcome in outcomes_of(subject, profile, seed)]


def step_tests(
    *targets: Target, macros: Sequence[str] = (), profile: str = "quick", seed: int = 0
) -> Callable[[Property], None]:
    """A pytest test with one case for each step: `test_steps = step_tests("proofs.py")`.

    A step that could not be tested is skipped, with the reason.
    """
    effort = profile_named(profile)
    steps = [step for subject in subjects(targets, macros) for step in properties_of(subject)]

    def test(step: Property) -> None:
        outcome = tested(step, effort, seed)
        if outcome.status is Status.FAILED:
            pytest.fail(f"{step.place.file}:{step.place.line}: {step.statement}\n{outcome.explanation}", pytrace=False)
        if outcome.status is Status.UNTESTED:
            pytest.skip(outcome.reason)

    return pytest.mark.parametrize("step", steps, ids=_name)(test)


def _name(step: Property) -> str:
    place = step.place
    return f"{place.theorem or Path(place.file or '').name}-{place.label or f'line{place.line}'}"
