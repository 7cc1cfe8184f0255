"""One reading of one step, with its facts as terms, and the attempts to prove it."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf

from symbolic.judge.claims import Claim
from symbolic.judge.guard import unless_failed
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis, Step, Verdict
from symbolic.judge.up_to_constant import judge_up_to_constant
from symbolic.models.pool import BRIEF, pool
from symbolic.models.problems import Problem
from symbolic.models.rough import Look, Sample, is_within_reach, look, meets, value
from symbolic.read.check import instances, masses
from symbolic.read.check.conditions import Unsaid
from symbolic.read.check.instances import General, says_the_same
from symbolic.read.check.offers import Offers
from symbolic.read.context import forms
from symbolic.read.context.ledger import Offer, Question, stated_in
from symbolic.read.context.scope import BY_DIRECTIVE, HYPOTHESES, Fact
from symbolic.read.elaborate.reader import HIDDEN_OUTCOMES, Unread, at_every_outcome, is_random
from symbolic.read.elaborate.readings import Elaborator, Reading, Statement
from symbolic.read.parse.symbols import free
from symbolic.read.roles.solving import Role
from symbolic.read.roles.usage import BASE_QUESTION, name_of
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.errors import InputError
from symbolic.terms.inspection import linked, rational, size
from symbolic.terms.logic import TRUE, And, Not, conjuncts, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import is_number
from symbolic.terms.tree import App, Term, subterms

UNSTATED = "not stated"
ON_A_GUESS, ROUTINE = 1_500, 160
"""The work that goes into a link of a chain that cannot be an alarm, and into each other attempt on a guess."""
_MOST_NEARBY, _SHORT = 8, 40


@dataclass(frozen=True, eq=False)
class Premise:
    """A fact as it was read, or one instance of it."""

    term: Term
    fact: Fact
    reading: Reading
    is_guess: bool
    caveats: tuple[str, ...] = ()  # what must be so for it to apply

    @property
    def hypothesis(self) -> Hypothesis:
        return Hypothesis(self.term, f"line {self.fact.at.line}" if self.is_guess else self.fact.origin)


@dataclass(frozen=True)
class Outcome:
    """What `judge` said of the step, or of what some equations make of it."""

    step: Step
    premises: tuple[Premise, ...] = ()
    equations: tuple[Premise, ...] = ()
    fails: bool = False  # in a rough model

    @property
    def is_false(self) -> bool:
        return self.fails or self.step.counterexample is not None

    @property
    def needs(self) -> tuple[Term, ...]:
        return tuple(each.term for each in self.step.used if each.origin == UNSTATED)

    @property
    def used(self) -> list[Premise]:
        return [*self.equations, *(premise for premise in self.premises if premise.hypothesis in self.step.used)]


@memo
def _constants(term: Term) -> set[object]:
    return {part.op for part in subterms(term) if isinstance(part, App)}


@memo
def _is_satisfiable(facts: Term) -> bool:
    conditions = [erased(part) for part in conjuncts(facts) if is_within_reach(part)]
    return any(meets(conditions, Sample(turn, lambda _: True)) for turn in range(3))


def is_short(statement: Term) -> bool:
    """Whether a long search can go through it quickly."""
    return size(erased(statement)) < _SHORT


def bearing_on(statement: Term, premises: Sequence[Premise]) -> list[Premise]:
    """Those that share a variable with a statement, or with one that does."""

    def topics(premise: Premise) -> Set[object]:
        return premise.term.free if premise.fact.trigger else premise.term.free | _constants(premise.term)

    def distance(premise: Premise, reached: Set[object]) -> float:
        is_near = not premise.term.free or not reached.isdisjoint(premise.term.free)
        return 0 if is_near and not (premise.fact.trigger and reached.isdisjoint(premise.fact.trigger)) else inf

    found = set(linked(premises, statement.free | _constants(statement), topics, distance))
    return [premise for premise in premises if premise in found]


@dataclass
class Trial:
    """Raises `Unread` if the step has no reading. `claim` has all that `judge` needs but statement and hypotheses."""

    question: Question
    claim: Claim
    offers: Offers
    flipped: frozenset[str] = frozenset()
    statement: Statement | None = None  # in place of the question's own
    unread: list[Fact] = field(default_factory=list)  # certain facts that have no reading
    variants: list[instances.Variant] = field(default_factory=list, init=False)  # those that were tried
    tested: int = field(default=0, init=False)  # in how many models of some guessed facts it held, if in all

    def __post_init__(self) -> None:
        question = self.question
        stated = self.statement or question.statement
        run = (
            question.run.sides[max(question.link - 8, 0) : question.link + 10] if question.run and stated.signs else []
        )
        self.certain = [
            fact for fact in question.scope.facts if fact.certain and fact.role is None and not fact.defines
        ]
        elaborator = (
            replace(question.scope.elaborator, flipped=self.flipped) if self.flipped else question.scope.elaborator
        )
        claims = [stated, *(Statement((side,)) for side in run if side not in stated.sides)]
        self.elaborator = elaborator.with_roles(claims, [fact.statement for fact in self.certain if fact.term is None])
        self.reading = self.elaborator.read(stated, almost_surely=question.almost_surely)
        self.term = self.reading.term

    # The facts

    def _premises(self, fact: Fact, elaborator: Elaborator) -> list[Premise]:
        try:
            reading = Reading(fact.term) if fact.term is not None else elaborator.read(fact.statement)
        except Unread:
            self.unread.append(fact)
            return []
        if any(is_app(part, ops.LESSSIM) for part in subterms(reading.term)):
            self.unread.append(fact)
            return []
        is_ambiguous = reading.guesses or any(
            not each.is_settled and each.text != BASE_QUESTION for each in reading.questions
        )
        is_guess = not fact.certain or (bool(is_ambiguous) and fact.source not in BY_DIRECTIVE)
        return [Premise(part, fact, reading, is_guess) for part in _parts(reading.term) if not _is_trivial(part)]

    @cached_property
    def _stated(self) -> list[Premise]:
        found = [premise for fact in self.certain for premise in self._premises(fact, self.elaborator)]
        return [premise for premise in found if not any(_exceeds(other, premise) for other in found)]

    @cached_property
    def _trusted(self) -> list[Term]:
        return [step.as_hypothesis for step in self.claim.earlier if step.verdict is Verdict.ASSUMED]

    def _assumed(self, statement: Term) -> Sequence[Term]:
        return list(linked(self._trusted, statement.free, lambda term: term.free))

    def given_for(self, statement: Term) -> list[Premise]:
        """The certain facts that bear on a statement, or on an assumed step that does."""
        whole = And(statement, *self._assumed(statement))
        return bearing_on(whole, [premise for premise in self._stated if not premise.is_guess])

    @cached_property
    def given(self) -> list[Premise]:
        return self.given_for(self.term)

    @property
    def hypotheses(self) -> tuple[Hypothesis, ...]:
        """What is given, as a step shows it."""
        return tuple({premise.term: premise.hypothesis for premise in self.given}.values())

    @cached_property
    def _offered(self) -> list[Offer]:
        return self.offers.to(self.question)

    @cached_property
    def _standing(self) -> list[Fact]:
        """The guessed hypotheses in scope that speak of its symbols, or of those of its likely definitions."""
        scope, names = self.question.scope, self.question.statement.names
        names = names.union(*(offer.fact.names for offer in self._offered[:4]), (v.name for v in self.term.free))
        guessed = [
            fact for fact in scope.facts if not fact.certain and fact.role is None and not names.isdisjoint(fact.names)
        ]
        is_pointwise = is_app(self.term, ops.FORALL) or not any(
            is_app(part, ops.INTEGRAL) or part.sort.parts
            for part in subterms(erased(self.term))
            if isinstance(part, App)
        )

        def is_meant(fact: Fact) -> bool:
            tree = fact.statement.tree
            is_value = forms.is_equation(tree) and not free(tree.parts[2])
            is_general = fact.defines is not None and not all(fact.defines.fixed)
            return (
                not is_general and not (is_value and fact.age < scope.age - 1) and (is_pointwise or not fact.on_event)
            )

        return [fact for fact in guessed if is_meant(fact)][-_MOST_NEARBY:]

    @cached_property
    def _bold(self) -> Elaborator:
        facts = [*self._standing, *(offer.fact for offer in self._offered)]
        return self.elaborator.with_roles([], [fact.statement for fact in facts])

    @cached_property
    def nearby(self) -> list[Premise]:
        """Guessed hypotheses, of which the later one is kept where two have no model together."""
        found = [premise for premise in self._stated if premise.is_guess]
        found += [premise for fact in self._standing for premise in self._premises(fact, self._bold)]
        found = [premise for premise in found if not self._is_special_case(premise.term)]
        found = [premise for premise in found if all(premise.term != other.term for other in self.given)]
        if not found or self._has_model([*self.given, *found]):
            return found
        kept: list[Premise] = []
        for premise in reversed(found):
            kept = [premise, *kept] if self._has_model([*self.given, premise, *kept]) else kept
        return kept

    def _is_special_case(self, fact: Term) -> bool:
        """Whether it gives a numeral to a letter that both sides still have, as the first case of an induction does."""
        sides = instances.sides_of(erased(self.term))
        if sides is None or not is_app(fact, ops.EQ):
            return False
        return rational(fact.args[1]) is not None and fact.args[0] in sides[0].free & sides[1].free

    def _has_model(self, premises: Iterable[Premise]) -> bool:
        return _is_satisfiable(And(*dict.fromkeys(premise.term for premise in premises)))

    @cached_property
    def generals(self) -> list[General]:
        """The offered formulas, each with the `Premise` that it was read as. A restatement of the step is left out."""
        found: list[General] = []
        in_scope = {fact.at for fact in self.question.scope.facts}
        for offer in self._offered:
            try:
                reading = self._bold.read(offer.fact.statement)
            except Unread:
                continue
            theorem = stated_in(offer.frames)
            is_citable = offer.fact.source in (*HYPOTHESES, *BY_DIRECTIVE) or (
                theorem is not None and self.question.states is None
            )
            is_cited = not self.question.cited.isdisjoint(offer.labels)
            if any(says_the_same(part, self.term) for part in _parts(reading.term)) and not (is_citable or is_cited):
                continue
            lapsed = [
                each for each in offer.conditions if each.at not in in_scope and offer.fact.source not in HYPOTHESES
            ]
            if not is_cited and any(each.names <= self.question.scope.pinned for each in lapsed):
                continue  # directives say what holds of those symbols here
            caveats = (
                f"the hypotheses of {theorem.title if theorem else f'line {offer.fact.at.line}'} hold here",
            ) * bool(lapsed)
            premise = Premise(reading.term, offer.fact, reading, True, caveats)
            found += instances.generals(reading.term, self.offers.general[offer], premise)
        found = [general for general in found if not self._is_special_case(general.relation)]
        return [general for general in found if not is_app(general.relation, ops.LESSSIM)]

    @cached_property
    def possible(self) -> list[Premise]:
        """The offered formulas that speak only of its own variables. A witness must meet those."""
        variables = And(self.term, *(premise.term for premise in self.given)).free
        proved = {step.statement for step in self.claim.earlier if step.verdict is Verdict.PROVED and not step.needs}
        return [
            as_premise(general, general.closed)
            for general in self.generals
            if general.closed.free and general.closed.free <= variables
            if as_premise(general, TRUE).reading.term not in proved
        ]

    # The attempts

    def unsaid(self, statement: Term, premises: Sequence[Premise]) -> Unsaid:
        declared = self.elaborator.known.declared
        unrestricted = {name_of(key) for key, roles in declared.items() if roles == {Role.REAL}}
        return Unsaid(
            statement,
            tuple(premise.term for premise in premises),
            unrestricted | {v.name for v in self.elaborator.model.densities},
        )

    def look(
        self, statement: Term, premises: Sequence[Premise], extra: Sequence[Term] = (), enough: int = 1
    ) -> Look | None:
        """In rough models, where all that has no range is positive. None if only exact ones can tell."""
        terms = [premise.term for premise in premises]
        random = {variable for variable in statement.free if is_random(variable)}
        if self._assumed(statement) or any(
            not is_within_reach(term) and not random.isdisjoint(term.free) for term in terms
        ):
            return None
        unsaid = self.unsaid(statement, premises)
        return look(statement, [*terms, *extra], lambda variable: variable not in unsaid.positive, enough=enough)

    def attempt(
        self, statement: Term, premises: Sequence[Premise], unstated: Sequence[Term], claim: Claim
    ) -> Outcome | None:
        """None if the hypotheses contradict one another."""
        stated = {premise.term: premise.hypothesis for premise in reversed(premises)}
        given = (
            *reversed(stated.values()),
            *(Hypothesis(term, UNSTATED) for term in dict.fromkeys(unstated) if term not in stated),
        )
        claim = replace(claim, statement=statement, given=given)
        try:
            step = unless_failed(
                judge_up_to_constant(claim) if is_app(statement, ops.LESSSIM) else judge(claim, refute=not claim.tested)
            )
        except InputError:
            if not unstated and all(premise.fact.source in BY_DIRECTIVE for premise in premises):
                raise
            return None
        outcome = Outcome(step, tuple(premises))
        return None if step.holds and self._is_vacuous(outcome, claim) else outcome

    def _is_vacuous(self, outcome: Outcome, claim: Claim) -> bool:
        """Guessed facts need a model. Others that no directive gave must at least not prove the opposite too."""
        step, used = outcome.step, outcome.used
        if step.has_instance or (not outcome.needs and all(each.fact.source in BY_DIRECTIVE for each in used)):
            return False
        if pool(Problem(TRUE, [each.term for each in step.used], claim.theory.meanings), BRIEF):
            return False
        assert step.statement is not None
        opposite = replace(claim, statement=Not(step.statement), work=ON_A_GUESS, is_routine=True)
        return any(premise.is_guess for premise in used) or unless_failed(judge(opposite, refute=False)).holds

    def with_usual(
        self, statement: Term, premises: Sequence[Premise], claim: Claim, extra: Sequence[Term] = ()
    ) -> Outcome | None:
        """With the signs and domains that the text leaves unsaid, as far as they agree with the facts."""
        unsaid = self.unsaid(statement, premises)
        seen = None if claim.may_alarm or claim.is_worth_proving else self.look(statement, premises, extra)
        if seen is not None and seen.failed and (custom := _customs(statement, unsaid)):
            again = self.look(statement, premises, custom)
            seen, extra = (again, custom) if again and again.passes else (seen, extra)
        if seen is not None and (seen.failed or not seen.held):
            return Outcome(replace(claim, statement=statement).open_step(), tuple(premises), fails=bool(seen.failed))
        is_guessed = statement is not self.term or any(premise.is_guess for premise in premises)
        if seen is not None and is_guessed and self.collapses(statement, seen):
            return None
        if seen is not None:
            claim = replace(claim, tested=len(seen.held))
            if claim.is_routine and is_short(statement) and all(is_number(v.sort) for v in statement.free):
                claim = replace(claim, is_routine=False, work=ON_A_GUESS)
        signs = [sign for sign in unsaid.signs if not says_the_same(sign, statement)]
        domains = [
            each
            for each in unsaid.domains(of_all=not (claim.may_alarm or claim.is_worth_proving))
            if not says_the_same(each, statement)
        ]
        for usual in dict.fromkeys(map(tuple, ([*signs, *domains], domains, signs, []))):
            outcome = self.attempt(statement, premises, [*usual, *extra], claim)
            if outcome is not None:
                return (
                    self._with_fewer_needs(outcome, statement, claim, signs, domains) if outcome.step.holds else outcome
                )
        return None

    def collapses(self, statement: Term, seen: Look) -> bool:
        """Whether guessed facts make both sides 0, as `m = mu` does to `A (m - mu) = B (m - mu)`, whatever A is."""
        sides, own = instances.sides_of(erased(statement)), instances.sides_of(erased(self.term))
        if sides is None or own is None or not all(side.free for side in own):
            return False
        return all(abs(value(side, sample) or 0) < 1e-9 for sample in seen.held for side in sides)

    def _with_fewer_needs(
        self, outcome: Outcome, statement: Term, claim: Claim, signs: list[Term], domains: list[Term]
    ) -> Outcome:
        needs = set(outcome.needs)
        choices = [list[Term]()] * bool(needs) + [signs] * bool(signs and not needs <= set(signs) and claim.may_alarm)
        is_firm = not (
            self.reading.guesses
            or self.elaborator.roles.guessed_of(self.reading.shapes)
            or any(each.is_guess for each in outcome.used)
        )
        for fewer in choices if is_firm and statement is self.term else ():
            simpler = self.attempt(
                statement,
                outcome.premises,
                fewer,
                replace(
                    claim,
                    may_alarm=False,
                    tested=0,
                ),
            )
            if simpler is not None and simpler.step.holds:
                return simpler
        return outcome

    def around(self, statement: Term, further: Sequence[Premise] = ()) -> list[Premise]:
        """The certain and the guessed hypotheses that bear on a statement."""
        whole = And(statement, *(premise.term for premise in further))
        functions = {variable for variable in whole.free if not is_number(variable.sort)}
        nearby = [each for each in self.nearby if all(is_number(v.sort) or v in functions for v in each.term.free)]
        return [
            *bearing_on(whole, [*self.given_for(whole), *(self.nearby if self.question.scope.pinned else nearby)]),
            *further,
        ]


def _customs(statement: Term, unsaid: Unsaid) -> list[Term]:
    """What a reader would also grant, if a step fails without it."""
    sums = [each for each in dict.fromkeys(masses.totals(statement)) if not says_the_same(each, statement)]
    return sums if is_app(statement, ops.EQ) else [*sums, *unsaid.sizes]


def as_premise(general: General, term: Term) -> Premise:
    assert isinstance(general.source, Premise)
    line = general.source.fact.at.line
    return replace(
        general.source,
        term=term,
        caveats=general.source.caveats or (f"line {line} applies to these indices",) * general.is_guarded,
    )


def _parts(term: Term) -> list[Term]:
    """The conjuncts of a hypothesis, each at every outcome by itself."""
    if (
        is_app(term, ops.FORALL)
        and (hidden := next((v for v in HIDDEN_OUTCOMES if v.sort is term.args[0].sort.parts[0]), None)) is not None
    ):
        return [at_every_outcome(part) for part in conjuncts(term.args[0](hidden))]
    return list(conjuncts(term))


def _exceeds(stated: Premise, implied: Premise) -> bool:
    """Whether the least size that a model asks for is stated, or exceeded."""
    if implied.fact.term is None or stated.fact.term is not None or stated.is_guess:
        return False
    if not (
        is_app(stated.term, ops.GE) and is_app(implied.term, ops.GE) and stated.term.args[0] == implied.term.args[0]
    ):
        return False
    least, wanted = rational(stated.term.args[1]), rational(implied.term.args[1])
    return least is not None and wanted is not None and least >= wanted


def _is_trivial(term: Term) -> bool:
    return is_app(term, ops.EQ) and term.args[0] != term.args[1] and erased(term.args[0]) == erased(term.args[1])
