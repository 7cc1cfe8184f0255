"""Look for a proof from the formulas of the document: its hypotheses, then its equations, then its other claims."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from symbolic import kernel
from symbolic.judge.claims import IN_PASSING, Claim
from symbolic.models.rough import is_within_reach, value
from symbolic.read.check import instances
from symbolic.read.check.instances import General
from symbolic.read.check.trials import ROUTINE, Outcome, Premise, Trial, as_premise
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import is_app
from symbolic.terms.tree import Term

_MOST_VARIANTS, _MOST_INSTANCES, _MOST_SEARCHES, _MOST_CANDIDATES, _LEAST_MODELS = 24, 4, 2, 20, 3


def on_guesses(trial: Trial, *, fails: bool) -> Outcome | None:
    """A proof from the document's own formulas. Those from afar are tried only if the step `fails` without."""
    claim = replace(trial.claim, may_alarm=False, work=IN_PASSING)
    if not trial.question.scope.pinned:
        claim = replace(claim, work=ROUTINE, is_routine=True)
    for outcome in filter(None, _guessed(trial, claim, fails)):
        if outcome.step.holds:
            return outcome
        trial.tested = trial.tested if outcome.is_false else max(trial.tested, outcome.step.tested)
    return None


def _guessed(trial: Trial, claim: Claim, fails: bool) -> Iterator[Outcome | None]:
    if len(around := trial.around(trial.term)) > len(trial.given) and (
        fails or not (is_app(trial.term, ops.EQ) and is_within_reach(trial.term)) or trial.question.scope.pinned
    ):
        yield (outcome := trial.with_usual(trial.term, around, claim))
        fails = outcome is None or outcome.is_false
    if not fails and not trial.question.scope.pinned:
        return
    rules = [rule for general in trial.generals for rule in instances.rewrites(general)]
    searches = 0
    for variant in islice(instances.variants(trial.term, rules), _MOST_VARIANTS):
        trial.variants.append(variant)
        if not is_within_reach(variant.statement) and len(trial.variants) > _MOST_SEARCHES:
            continue
        if (
            is_app(variant.statement, ops.EQ)
            and len(trial.variants) > 3
            and (alone := trial.look(variant.statement, ()))
            and not alone.held
        ):
            continue
        outcome = trial.with_usual(variant.statement, trial.around(variant.statement), claim)
        yield _after(trial, variant, outcome)
        searches += outcome is not None and bool(outcome.step.tried)
        if searches >= _MOST_SEARCHES:
            return
    for start in (None, *sorted(trial.variants[:3], key=lambda each: len(each.used))[:2]):
        statement = trial.term if start is None else start.statement
        if chosen := _instances_for(trial, statement, start.used if start else ()):
            outcome = trial.with_usual(statement, trial.around(statement, chosen), claim)
            yield outcome if start is None else _after(trial, start, outcome)
            if outcome is not None and outcome.step.tried and (searches := searches + 1) >= _MOST_SEARCHES:
                return


def _after(trial: Trial, variant: instances.Variant, outcome: Outcome | None) -> Outcome | None:
    """A proof of the step itself from one of a variant, with the equations among its hypotheses."""
    if outcome is None or outcome.step.proof is None:
        return outcome
    proof = outcome.step.proof
    for _ in kernel.obligations(variant.statement):
        proof = kernel.split(proof)[1]
    if proof.conclusion != variant.statement:
        return None  # it holds with a constant
    proof = kernel.convert(kernel.symmetric(variant.equivalence), proof)
    assert proof.conclusion == erased(trial.term)
    return replace(
        outcome, equations=tuple(dict.fromkeys(as_premise(general, general.closed) for general in variant.used))
    )


def _instances_for(trial: Trial, statement: Term, spent: Sequence[General] = ()) -> list[Premise]:
    """The instances of offered formulas that have most in common with a statement."""
    known = [premise.term for premise in (*trial.given, *trial.nearby)]
    sources = [general.source for general in spent]
    scored = [
        (
            share - 0.01 * rank - 0.3 * (is_app(general.relation, ops.EQ) and not is_app(statement, ops.EQ)),
            as_premise(general, term),
        )
        for rank, general in enumerate(trial.generals)
        if general.source not in sources
        for share, term in instances.instances(statement, general)
        if share >= 0.5 and not any(term == erased(other) for other in known)
    ]
    ranked = {premise.term: premise for _, premise in sorted(scored, key=lambda pair: pair[0])}
    candidates = list(reversed(ranked.values()))
    if not is_within_reach(statement) or trial.question.scope.pinned:
        return candidates[:_MOST_INSTANCES]
    return _excluding_failures(
        trial, statement, [each for each in candidates if is_within_reach(each.term)][:_MOST_CANDIDATES]
    )


def _excluding_failures(trial: Trial, statement: Term, candidates: list[Premise]) -> list[Premise]:
    """Add facts one at a time, each false where the statement last failed, until it fails no more."""
    chosen: list[Premise] = []
    for _ in range(_MOST_INSTANCES + 2 if candidates else 0):
        seen = trial.look(statement, trial.around(statement, chosen))
        if seen is not None and seen.passes and len(seen.held) >= _LEAST_MODELS:
            if trial.collapses(statement, seen):
                break
            for premise in chosen[:-1]:
                fewer = [each for each in chosen if each is not premise]
                again = trial.look(statement, trial.around(statement, fewer))
                chosen = fewer if again is not None and again.passes else chosen
            return chosen
        if seen is None or not (seen.failed or chosen):
            break
        if not seen.failed:
            chosen.pop()  # it has hardly a model with the others
            continue
        excluding = next((each for each in candidates if value(each.term, seen.failed[0]) is False), None)
        if excluding is None:
            break
        candidates.remove(excluding)
        chosen.append(excluding)
    return []
