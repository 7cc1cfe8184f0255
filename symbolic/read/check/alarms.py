"""When a failing point is certain to be the author's fault."""

from dataclasses import replace

from symbolic.judge.steps import Verdict
from symbolic.read.check.conditions import is_symbol, relations
from symbolic.read.check.trials import Outcome, Premise, Trial
from symbolic.read.context.scope import ANYTHING
from symbolic.read.elaborate.reader import HIDDEN_OUTCOMES
from symbolic.read.elaborate.readings import Reading
from symbolic.read.roles.usage import name_of
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.inspection import spine, written_factors
from symbolic.terms.logic import And, is_app
from symbolic.terms.names import latex_name, parsed
from symbolic.terms.sorts import final, is_number
from symbolic.terms.tree import Term, Var, subterms

ALARMS = (Verdict.REFUTED, Verdict.UNDEFINED)


def doubt_of_words(trial: Trial) -> str:
    """Which words, that were not understood, may excuse it."""
    scope, names = trial.question.scope, _names(trial)
    for name in sorted(names & scope.doubted.keys()):
        return f"line {scope.doubted[name]} says something about `{latex_name(name)}` that was not understood"
    is_pinned = scope.pinned.issuperset(name for name in names if name in map(name_of, trial.reading.shapes)) and bool(
        scope.pinned
    )
    if scope.last_doubt and (not is_pinned or ANYTHING in scope.doubted):
        return f"line {scope.doubted[ANYTHING] if is_pinned else scope.last_doubt} has words that were not understood"
    return trial.question.caveat


def doubt_of_notation(trial: Trial) -> str:
    """What in the step, or in a fact that bears on it, has no certain meaning."""
    if unknown := sorted(variable.name for reading in _readings(trial) for variable in reading.unknowns):
        return f"the document does not define or declare {', '.join(dict.fromkeys(unknown[:4]))}"
    guessed = [*trial.reading.guesses, *trial.elaborator.roles.guessed_of(trial.reading.shapes)]
    if guessed:
        return f"it is a guess that {guessed[0]}"
    return doubt_of_meaning(trial)


def doubt_of_meaning(trial: Trial) -> str:
    """The part of that doubt which more than a guess of a role would be needed to remove."""
    if trial.reading.guesses or any(not is_number(each.sort) or not is_symbol(each) for each in trial.reading.unknowns):
        return "it has notation that the document does not define"
    if doubts := [doubt for reading in _readings(trial) for doubt in reading.doubts]:
        return doubts[0]
    if unread := [fact for fact in trial.unread if fact.certain and not fact.names.isdisjoint(_names(trial))]:
        return f"the hypothesis of line {unread[0].at.line} could not be read"
    strangers = _strangers(trial)
    return f"the document does not say what `{latex_name(strangers[0].name)}` is" if strangers else ""


def _readings(trial: Trial) -> list[Reading]:
    """Of the step, and of each fact about it that no directive vouches for."""
    return [trial.reading, *(premise.reading for premise in trial.given if not _is_pinned(trial, premise))]


def _is_pinned(trial: Trial, premise: Premise) -> bool:
    return (
        trial.question.scope.pinned.issuperset(v.name for v in trial.term.free & premise.term.free)
        and premise.fact.keyword != ""
        and not premise.reading.unknowns
    )


def _names(trial: Trial) -> set[str]:
    variables = And(trial.term, *(premise.term for premise in trial.given)).free
    written = (trial.statement or trial.question.statement).names
    return {variable.name for variable in variables} | (
        written
        - {"E_bb", "P_bb", "exp", "max", "min", "e"}
        - (set() if "log" in trial.question.scope.doubted and not trial.question.scope.pinned else {"log", "ln"})
    )


def _strangers(trial: Trial) -> list[Var]:
    """The symbols that a failing relation may be telling the reader about, since nothing else does."""
    sides = next((part.args for part in relations(trial.term) if is_app(part, *ops.RELATIONS, ops.LESSSIM)), ())
    scope, declared = trial.question.scope, set(map(name_of, trial.elaborator.known.declared))
    facts = [premise.term for premise in trial.given]
    described = declared | scope.pinned | {variable.name for fact in facts for variable in fact.free}
    stems = [parsed(variable.name).stem for variable in trial.term.free]
    found = []
    for own, other in (sides, sides[::-1]) if sides else ():
        for variable in sorted(own.free - HIDDEN_OUTCOMES, key=str):
            if not is_number(final(variable.sort)) or variable.name in scope.pinned:
                continue
            is_alone = spine(own)[0] == variable and variable not in other.free and bool(other.free)
            is_related = any(variable in fact.free and len(fact.free) > 1 for fact in facts)
            is_decorated = stems.count(parsed(variable.name).stem) > 1 and bool(
                parsed(variable.name).marks or parsed(variable.name).primes
            )
            is_strange = variable.name not in described and (
                variable not in other.free or is_decorated or not is_number(variable.sort)
            )
            if (is_alone and not is_related and is_app(trial.term, ops.EQ) and variable.name not in scope.used) or (
                is_strange and (is_alone or not scope.pinned)
            ):
                found.append(variable)
    return found


def confirmed(trial: Trial, outcome: Outcome) -> Outcome | str:
    """The alarm at a point that also meets all that the text may mean, or else why there is none."""
    unsaid = trial.unsaid(trial.term, trial.given)
    extra = unsaid.customary(trial.question.scope.pinned)
    if outcome.step.verdict is Verdict.UNDEFINED and (not trial.question.scope.pinned or has_convention(trial.term)):
        extra += unsaid.interior
        if has_convention(trial.term):
            return "by convention 0 log 0 is 0"
    possible = trial.around(trial.term, trial.possible)
    if not extra and len(possible) == len(trial.given):
        return outcome
    claim = replace(trial.claim, may_alarm=True)
    retry = trial.with_usual(trial.term, possible, claim, extra) or trial.with_usual(trial.term, possible, claim)
    guessed = [premise for premise in possible if premise.is_guess]
    if retry is not None and retry.step.verdict in ALARMS and not any(premise.reading.unknowns for premise in guessed):
        return retry
    said = [f"{premise.term} (line {premise.fact.at.line})" for premise in guessed] + [str(term) for term in extra]
    return f"the text may also mean that {', '.join(said[:4])}"


def has_convention(statement: Term) -> bool:
    """Whether it has `u log u`, which is 0 at 0."""
    products = (written_factors(part) for part in subterms(erased(statement)) if is_app(part, ops.MUL))
    return any(
        is_app(one, ops.LOG) and other.free and other.free <= one.free and other in subterms(one) and other != one
        for factors in products
        for one in factors
        for other in factors
    )
