"""The verdict on one step of a document: firm only if its reading and its facts are certain."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from textwrap import shorten

from symbolic.judge.claims import IN_PASSING, Claim
from symbolic.judge.steps import Hypothesis, Step, Verdict
from symbolic.read.check import alarms
from symbolic.read.check.alarms import ALARMS
from symbolic.read.check.conditions import is_symbol
from symbolic.read.check.guesses import on_guesses
from symbolic.read.check.trials import ON_A_GUESS, ROUTINE, Outcome, Trial, is_short
from symbolic.read.elaborate.reader import Unread
from symbolic.read.parse.tree import Kind
from symbolic.read.roles.usage import BASE_QUESTION, Base
from symbolic.terms.limits import MAX_AMBIGUITIES
from symbolic.terms.logic import And
from symbolic.terms.names import latex_name
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.tree import Var


@dataclass(frozen=True)
class Decision:
    step: Step
    lemma: Step | None = None  # what the kernel proved of it, with all that was guessed among the hypotheses


def decide(trial: Trial) -> Decision:
    doubt = alarms.doubt_of_words(trial) or alarms.doubt_of_notation(trial)
    if _reorders_matrices(trial):
        why = "it changes the order of two matrices, of which there is no theory"
        return Decision(Step(trial.claim.place, Verdict.OPEN, trial.term, reason=remark(why), cause=why))
    claim = _claim_for(trial, may_alarm=not doubt)
    plain = trial.with_usual(trial.term, trial.given, claim)
    if plain is not None and plain.step.holds:
        return _settled(trial, plain)
    if plain is not None and plain.step.verdict in ALARMS and not doubt:
        found = alarms.confirmed(trial, plain)
        doubt = found if isinstance(found, str) else _other_reading_differs(trial, claim)
        if not doubt and isinstance(found, Outcome):
            return Decision(replace(found.step, given=trial.hypotheses))
    if plain is not None and plain.step.verdict is Verdict.UNDEFINED and claim.may_alarm:
        defined = trial.with_usual(trial.term, trial.given, replace(claim, may_alarm=False, is_worth_proving=False))
        if defined is not None and defined.step.holds:
            return _settled(trial, defined)
    fails = plain is None or plain.is_false or not plain.step.tested
    if (bold := on_guesses(trial, fails=fails)) is not None:
        return _settled(trial, bold)
    for other in other_readings(trial, of_settled=True) if fails else ():
        if BASE_QUESTION in other.flipped and trial.question.scope.usage.base is Base.BINARY:
            continue
        outcome = other.with_usual(
            other.term, other.given, replace(claim, may_alarm=False, work=ROUTINE, is_routine=True)
        )
        if outcome is not None and outcome.step.holds:
            return _settled(other, outcome)
    return Decision(_left_open(trial, plain, doubt))


def _reorders_matrices(trial: Trial) -> bool:
    """To compute with matrices as with numbers is a fair guess only while their order stays the same."""
    usage, orders = trial.question.scope.usage, list[set[tuple[str, str]]]()
    for side in (trial.statement or trial.question.statement).sides:
        products = (node.operands for node in side.tree.walk() if node.kind is Kind.PRODUCT)
        rows = (
            [each.text for each in factors if each.text[:1].isupper() and usage.is_array(each.text)]
            for factors in products
        )
        orders.append({pair for row in rows for pair in pairwise(row)})
    return any(pair[::-1] in orders[-1] - orders[0] for pair in orders[0] - orders[-1])


def _claim_for(trial: Trial, *, may_alarm: bool) -> Claim:
    """A long search goes to a step with certain symbols. A lone formula is more often a result than a calculation."""
    question, claim = trial.question, replace(trial.claim, may_alarm=may_alarm)
    if question.scope.pinned and not trial.reading.unknowns:
        return replace(claim, is_worth_proving=True)
    if may_alarm or question.scope.pinned:
        return claim if may_alarm else replace(claim, work=IN_PASSING)
    is_link = question.run is not None and len(question.run.signs) > 1
    if is_link or is_short(trial.term):
        return replace(claim, work=ON_A_GUESS)
    return replace(claim, work=ROUTINE, is_routine=True)


def other_readings(trial: Trial, *, of_settled: bool) -> Iterator[Trial]:
    questions = [each.text for each in trial.reading.questions if of_settled or not each.is_settled]
    unsettled = [each.text for each in trial.reading.questions if not each.is_settled][:MAX_AMBIGUITIES]
    pairs = [set(each) for size in range(2, len(unsettled) + 1) for each in combinations(unsettled, size)]
    seen = {trial.term}
    for flipped in (*({each} for each in questions[: 2 * MAX_AMBIGUITIES]), *pairs):
        try:
            other = replace(trial, flipped=frozenset(flipped), unread=[])
        except Unread:
            continue
        if other.term not in seen:
            seen.add(other.term)
            yield other


def _other_reading_differs(trial: Trial, claim: Claim) -> str:
    if len(trial.reading.questions) > 2 * MAX_AMBIGUITIES:
        return "it can be read in many ways; add brackets"
    for other in other_readings(trial, of_settled=True):
        outcome = other.with_usual(other.term, other.given, replace(claim, repair=False))
        if outcome is None or outcome.step.verdict not in ALARMS or other.reading.unknowns:
            return f"{min(other.flipped)} can be read in two ways, and {other.term} may be meant; add brackets"
    return ""


def _settled(trial: Trial, outcome: Outcome) -> Decision:
    used = outcome.used
    readings = [trial.reading, *(premise.reading for premise in used if not premise.fact.keyword)]
    shapes = trial.reading.shapes.union(*(premise.reading.shapes for premise in used if not premise.is_guess))
    guesses = [guess for reading in readings for guess in reading.guesses] + trial.elaborator.roles.guessed_of(shapes)
    guesses += [caveat for premise in used for caveat in premise.caveats]
    leans_on = tuple(
        {
            premise.fact: Hypothesis(
                premise.reading.term if premise in outcome.equations else premise.term, premise.hypothesis.origin
            )
            for premise in used
            if premise.is_guess
        }.values()
    )
    unsettled = [each.text for each in trial.reading.questions if not each.is_settled or each.text in trial.flipped]
    is_firm = not (guesses or leans_on or outcome.needs or trial.flipped) and len(unsettled) <= MAX_AMBIGUITIES
    if unsettled and not (is_firm and _holds_in_every_reading(trial)):
        guesses += [
            f"{each} is as shown" if each.startswith(("where", "the ")) else f"{each} is read as shown"
            for each in unsettled
        ]
    step = replace(outcome.step, given=trial.hypotheses)
    lemma = None if outcome.equations else outcome.step
    if not (guesses or leans_on or outcome.needs):
        return Decision(step, lemma)
    advice = remark("it is proved if {}; if that is meant, say so with `stepcheck: given`", And(*outcome.needs))
    step = replace(
        step,
        verdict=Verdict.CONDITIONAL,
        statement=trial.term,
        used=tuple(premise.hypothesis for premise in used if not premise.is_guess),
        needs=outcome.needs,
        guesses=tuple(dict.fromkeys(guesses)),
        leans_on=leans_on,
        cause="proved from the document's own formulas" if leans_on else "proved, given what the text leaves unsaid",
        repair=advice if outcome.needs and not leans_on and not guesses else Remark(),
    )
    return Decision(step, lemma)


def _holds_in_every_reading(trial: Trial) -> bool:
    claim = replace(trial.claim, may_alarm=False, work=IN_PASSING)
    outcomes = (
        (other, other.attempt(other.term, other.given, (), claim)) for other in other_readings(trial, of_settled=False)
    )
    return all(outcome is not None and outcome.step.holds and not other.reading.guesses for other, outcome in outcomes)


def _left_open(trial: Trial, plain: Outcome | None, doubt: str) -> Step:
    if plain is None:
        why = remark("the hypotheses that were read from the text contradict each other; say what holds with `given`")
        return Step(trial.claim.place, Verdict.OPEN, trial.term, trial.hypotheses, why, cause=str(why))
    step, found = replace(plain.step, given=trial.hypotheses, statement=trial.term), plain.step.counterexample
    if plain.is_false:
        fails = "has no value" if step.verdict is Verdict.UNDEFINED else "fails"
        point = (
            shorten(", ".join(f"{name} = {value}" for name, value in found.witness.items()), 160)
            if found and not trial.reading.unknowns
            else ""
        )
        why = remark("as read, it {}{}, but {}", fails, f" at {point}" if point else "", doubt)
        step = replace(
            step, verdict=Verdict.OPEN, reason=why, proof=None, used=(), needs=(), repair=Remark(), counterexample=None
        )
    repair, cause = _missing_directive(trial, fails=plain.is_false), _cause(trial, plain)
    tested = trial.tested if plain.is_false else step.tested
    return replace(step, repair=repair, fails_as_read=plain.is_false, cause=cause, tested=tested)


def _cause(trial: Trial, plain: Outcome) -> str:
    if trial.tested or (plain.step.tested and not plain.is_false):
        return "held in every numerical test, but no proof was found"
    if unknown := sorted(_in_short(each) for each in trial.reading.unknowns if "°" not in each.name):
        return f"may need to know more of `{unknown[0]}`"
    if plain.is_false:
        return "false for some values as read; may need what is said in words"
    return "neither proved nor tested"


def _in_short(unknown: Var) -> str:
    """The kind of notation: `sup` for every supremum."""
    word = re.match(r"[a-zA-Z]{2,}(?=[_ ])|∇|frac\{[∂d]|‖·‖|⟨·, ·⟩", unknown.name)
    return "d/dx" if word and word[0].startswith("frac") else word[0] if word else unknown.name[:30]


def _missing_directive(trial: Trial, *, fails: bool) -> Remark:
    """The directive that is most likely to settle an open step."""
    unknown = sorted(variable.name for variable in trial.reading.unknowns if is_symbol(variable))
    if unknown:
        return remark(
            "say what {} is, with `stepcheck: let`, `function`, `random` or `measure`", latex_name(unknown[0])
        )
    if trial.reading.unknowns:
        return remark("there is no theory of this notation: take the step on trust with `stepcheck: assume`")
    loose = [
        latex_name(variable.name) for variable in trial.unsaid(trial.term, trial.given).loose if is_symbol(variable)
    ]
    if loose:
        return remark("give the range of {}: `stepcheck: given ...`", ", ".join(loose[:4]))
    if fails:
        return remark("say exactly what holds with `stepcheck: given ...`")
    return remark(
        "add a line in between, name a theorem with `stepcheck: by ...`, or trust it with `stepcheck: assume`"
    )
