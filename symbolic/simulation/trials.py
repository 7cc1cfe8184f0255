"""Test a claim by Monte Carlo, with no code for the claim itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symbolic.simulation.intervals import FALSE, UNKNOWN, Unsampled, Unsuitable, written
from symbolic.simulation.laws import Coin, Gaussian
from symbolic.simulation.models import Model
from symbolic.simulation.play import generator
from symbolic.simulation.sampling import Risk, Sampler
from symbolic.terms import ops, sorts
from symbolic.terms.abbreviations import erased
from symbolic.terms.logic import And, conjuncts, is_app
from symbolic.terms.tree import App, Lam, Term, subterms

_ATTEMPTS = 6  # at a model, for each case wanted
_GIVE_UP = 4  # after this many models in which some term has no sampled meaning, if none had
_EFFORT = 50_000  # subterms evaluated in one model


@dataclass(frozen=True)
class Failure:
    """A model in which the samples contradict the claim. It is evidence, not an exact counterexample."""

    witness: Mapping[str, str]
    sides: tuple[str, str] | None = None


@dataclass(frozen=True)
class Trial:
    cases: int = 0  # models that met every hypothesis and gave the claim a value
    estimates: int = 0  # confidence intervals, which all hold but for the risk
    failure: Failure | None = None
    skipped: str = ""  # why there was no case


def simulate_claim(
    claim: Term, hypotheses: Sequence[Term], *, seed: int = 0, cases: int = 4, runs: int = 10_000, risk: float = 1e-9
) -> Trial:
    """Evaluate a claim on samples from models of its hypotheses. A true claim fails with probability at most `risk`.

    >>> from symbolic.theories.divergences.constants import KL
    >>> from symbolic.terms.build import reals
    >>> from symbolic.theories.families.constants import Normal
    >>> a, b = reals("a b")
    >>> simulate_claim(KL(Normal(a, 1), Normal(b, 1)) >= (a - b) ** 2 / 2, []).failure is None
    True
    >>> simulate_claim(KL(Normal(a, 1), Normal(b, 1)) >= (a - b) ** 2, []).failure is None
    False
    """
    claim, given = _not_strict(erased(claim)), list(conjuncts(erased(And(*hypotheses))))
    if not any(sorts.is_measure(part.sort) or part.sort is sorts.HISTORY for part in subterms(claim)):
        return Trial(skipped="nothing in it is random")
    # Beside sampled histories, sampling each arm's divergence or mean too would only blunt the test.
    of_bandits = any(part.sort is sorts.HISTORY for part in subterms(claim))
    shared, done, unsampled, skipped = Risk(risk), 0, 0, "no model that was drawn met its hypotheses"
    for attempt in range(cases * _ATTEMPTS):
        sampler = Sampler(runs, shared, (seed, attempt, 1), effort=_EFFORT)
        model = Model(sampler, generator(seed, attempt, 2), Coin if attempt % 3 == 2 else Gaussian)
        if not of_bandits:
            sampler = Sampler(runs, shared, (seed, attempt, 3), quadrature=False, effort=_EFFORT)
        try:
            truth = sampler(claim, model.values) if model.meet(given, claim) else None
        except Unsuitable:
            continue
        except Unsampled as obstacle:
            truth, skipped, unsampled = None, str(obstacle), unsampled + 1
        if truth == FALSE:
            return Trial(done + 1, shared.estimates, _failure(claim, model, sampler))
        if truth is not None and truth > UNKNOWN:
            done += 1
        elif truth is not None:
            skipped = "the samples could not decide it, or a term had no value"
        if done == cases or (unsampled == _GIVE_UP and not done):
            break
    return Trial(done, shared.estimates, skipped="" if done else skipped)


def _failure(claim: Term, model: Model, sampler: Sampler) -> Failure:
    witness = {
        "policy" if variable.sort is sorts.POLICY else variable.name: shown for variable, shown in model.witness.items()
    }
    if not is_app(claim, *ops.RELATIONS) or not sorts.is_number(claim.args[0].sort):
        return Failure(witness)
    left, right = (written(sampler(side, model.values)) for side in claim.args)
    return Failure(witness, (left, right))


def _not_strict(claim: Term) -> Term:
    """Floats cannot tell > from >=, so a claim is tested in its weaker form."""
    match claim:
        case Lam(domain, body):
            return Lam(domain, _not_strict(body), claim.name)
        case App(ops.LT | ops.GT as relation, (left, right)):
            return left <= right if relation is ops.LT else left >= right
        case App(ops.AND | ops.OR as connective, parts):
            return connective(*map(_not_strict, parts))
        case App(ops.IMPLIES | ops.FORALL | ops.EXISTS | ops.ALMOST_EVERYWHERE as op, (*rest, last)):
            return op(*rest, _not_strict(last))
    return claim
