"""Prove what a claim means, from hypotheses, earlier steps and hints."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import Theorem
from symbolic.prover import induction, logic
from symbolic.prover.context import Context, Memory, Rulebook, Search
from symbolic.prover.derived import backwards, without_abbreviations
from symbolic.prover.hints import (
    ByAxiom,
    Cases,
    Hint,
    Induction,
    Lemma,
    Witnesses,
    assumed,
    parts_of,
    premises,
    spaces_for,
)
from symbolic.prover.instances import informed
from symbolic.prover.library import Library
from symbolic.prover.moves import Effort
from symbolic.prover.normal_form import normal
from symbolic.prover.numbers import NUMBER_MOVES
from symbolic.prover.patterns import Rule, patterns, targets
from symbolic.terms import ops, sorts
from symbolic.terms.abbreviations import erased
from symbolic.terms.build import outcome
from symbolic.terms.defining import on_space
from symbolic.terms.errors import InputError
from symbolic.terms.inspection import core_of, is_about_indices, is_arithmetic, is_numerical, is_quantifier_free
from symbolic.terms.logic import FALSE, And, Not, conjuncts, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, OUTCOME, Sort
from symbolic.terms.tree import Lam, Num, Term, Var, bind, fresh

MAX_CLOSEST = 4


@dataclass(frozen=True, eq=False)
class Earlier:
    """A step that holds: `theorem` concludes the `parts_of` the statement."""

    theorem: Theorem
    statement: Term
    hypotheses: tuple[Term, ...]
    is_assumed: bool = False
    _forms: dict[object, Theorem] = field(default_factory=dict)

    @cached_property
    def fact(self) -> Theorem:
        """The statement, and those of its side conditions that took more than arithmetic."""
        rest, kept = self.theorem, []
        for condition in parts_of(self.statement, is_assumed=self.is_assumed)[:-1]:
            proof, rest = kernel.split(rest)
            if self.is_assumed or _is_hard_won(condition):
                kept.append(proof)
        return without_abbreviations(kernel.conjoin(*kept, rest))

    def general(self, in_force: frozenset[Term], fixed: frozenset[Var]) -> tuple[Theorem, list[Var]]:
        """The step for all values, other than the fixed ones, that satisfy the hypotheses it needs."""
        needed = [part for part in premises(self.hypotheses) if part in self.theorem.hypotheses]
        fixed = fixed.union(*(trusted.free for trusted in self.theorem.hypotheses.difference(needed)))
        loose = And(self.statement, *(part for part in needed if part not in in_force)).free - fixed
        conditions = tuple(part for part in needed if part not in in_force or not loose.isdisjoint(part.free))
        variables = sorted(loose, key=lambda variable: (variable.name, str(variable.sort)))
        key = (conditions, loose)
        if key not in self._forms:
            theorem = self.fact
            for condition in reversed(conditions):
                theorem = kernel.discharge(condition, theorem)
            for variable in reversed(variables):
                theorem = kernel.generalise(variable, theorem)
            self._forms[key] = without_abbreviations(theorem)
        return self._forms[key], variables


@dataclass(frozen=True)
class Cited:
    """An earlier step as a hint, with values for some of its variables, by name."""

    step: Earlier
    values: Mapping[str, Term] = field(default_factory=dict)


class Prover:
    """The search for one claim. What one attempt has proved, the next keeps."""

    def __init__(
        self,
        claim: Term,
        hypotheses: Sequence[Term],
        earlier: Sequence[Earlier],
        hints: Sequence[Hint | Cited],
        fixed: frozenset[Var],
        search: Search,
    ) -> None:
        self.claim, self.earlier, self.hints, self.search = claim, earlier, hints, search
        self.proved: list[Theorem] = []
        parts = premises(tuple(hypotheses))
        self.in_force = frozenset(parts)
        self._whole = erased(And(claim, *hypotheses))
        stated = {kernel.granted(hypothesis)[-1] for hypothesis in hypotheses}
        useful = [part for part in parts if part in stated or not _is_about_ranges(part)]
        facts, lemmas = [], list(self._hinted())
        in_use = And(claim, *hypotheses).free
        running = _running_indices(tuple(hypotheses))
        fixed, absent = fixed - running, running - claim.free
        for step in earlier:
            if absent.isdisjoint(step.statement.free) and all(
                part in self.in_force for part in premises(step.hypotheses) if part in step.theorem.hypotheses
            ):
                facts.append(step.fact)
            theorem, variables = step.general(self.in_force, fixed)
            others = frozenset(variable for variable in variables if variable.sort is not INT)
            if others <= in_use:
                facts.append(step.general(self.in_force, fixed | others)[0])
            if not others <= in_use or any(not others.isdisjoint(h.free) for h in step.hypotheses):
                lemmas += self._rules(theorem, variables)
        self.context = self._with_lemmas(Context(self.search, None, [*map(assumed, useful), *facts]), lemmas)

    @property
    def left(self) -> Term:
        """The first side condition that is not proved yet, or else the claim."""
        return (*kernel.obligations(self.claim), self.claim)[len(self.proved)]

    def with_closest(self, library: Library) -> Context | None:
        """The context with the few lemmas of the library that are most like the claim, if any are."""
        goal = targets((erased(self.claim),))
        scores = {rule: rule.likeness(goal) for rule in self._unasked(library)}
        closest = sorted((rule for rule in scores if scores[rule]), key=lambda rule: -scores[rule])[:MAX_CLOSEST]
        return self._with_lemmas(self.context, closest) if closest else None

    def with_all(self, library: Library) -> Context | None:
        """The context with the library, and earlier steps at all values of their variables, if that adds any."""
        lemmas = self._unasked(library)
        for step in self.earlier:
            lemmas += self._rules(*step.general(frozenset(), frozenset()))
        return self._with_lemmas(self.context, lemmas) if lemmas else None

    def _unasked(self, library: Library) -> list[Rule]:
        fitting = library.bearing_on(erased(self.claim))
        return [replace(rule, is_unasked=True) for lemma in fitting for rule in self._from_lemma(lemma, False)]

    def attempt(self, effort: Effort) -> Theorem | None:
        """What the claim means: its side conditions, and then itself."""
        conditions = kernel.obligations(self.claim)
        for goal in (*conditions, self.claim)[len(self.proved) :]:
            notes = dict(self.search.notes)
            found = self._side_condition(erased(goal), effort) if goal is not self.claim else self._claim(effort)
            if found is None or goal is not self.claim:
                self.search.notes = notes
            if found is None:
                return None
            self.proved.append(backwards(kernel.erase(goal), found))
            if goal is not self.claim and _is_hard_won(goal):
                self.context.learn(found)
        return kernel.conjoin(*self.proved)

    def _informed(self, effort: Effort) -> Context:
        return informed(self.context, erased(self.claim), effort)

    def _side_condition(self, goal: Term, effort: Effort) -> Theorem | None:
        if self.context.lemmas and not is_arithmetic(goal) and goal in self._informed(effort).known:
            return self._informed(effort).known[goal]
        found = self.context.holds(goal) or self._informed(effort).holds(goal)
        return found or self._by_induction(goal, effort) or self._informed(effort).prove(goal, effort)

    def _claim(self, effort: Effort) -> Theorem | None:
        goal, context = erased(self.claim), self._informed(effort)
        for hint in self.hints:
            found = None
            if isinstance(hint, Witnesses):
                found = logic.by_witnesses(context, goal, [tuple(map(erased, c)) for c in hint.candidates], effort)
            elif isinstance(hint, Cases):
                split = erased(hint.proposition)
                first = context.supposing(split).prove(goal, effort)
                second = first and context.supposing(Not(split)).prove(goal, effort)
                found = first and second and kernel.cases(split, first, second)
            if found is not None:
                return found
        return self._by_induction(goal, effort) or context.prove(goal, effort)

    def _by_induction(self, goal: Term, effort: Effort) -> Theorem | None:
        for hint in (hint for hint in self.hints if isinstance(hint, Induction)):
            context = self._informed(effort)
            if hint.variable is None:
                return induction.on_quantifier(context, goal, effort) or induction.on_an_end(context, goal, effort)
            if hint.variable in goal.free:
                return induction.up_to(
                    context, goal, hint.variable, Num(0) if hint.base is None else erased(hint.base), effort
                )
        return None

    def _with_lemmas(self, context: Context, lemmas: list[Rule]) -> Context:
        extended = Context(self.search, context)
        extended.lemmas = (*context.lemmas, *lemmas)
        for lemma in lemmas:
            extended.admit(lemma.theorem)
        return extended

    def _hinted(self) -> Iterator[Rule]:
        for hint in self.hints:
            if isinstance(hint, Lemma):
                rules = (rule for form in hint.in_each_form() for rule in self._from_lemma(form, insists=True))
                yield from (replace(rule, is_alternative=place > 0) for place, rule in enumerate(rules))
            elif isinstance(hint, Cited):
                chosen = And(hint.step.statement, *hint.step.hypotheses).free
                fixed = frozenset(variable for variable in chosen if variable.name not in hint.values)
                general = hint.step.general(frozenset(), fixed if hint.values else frozenset())
                yield from self._rules(*general, hint.values, insists=True)
            elif isinstance(hint, ByAxiom):
                if hint.name not in kernel.AXIOMS:
                    raise InputError(f"there is no axiom called {hint.name}")
                axiom, variables = kernel.axiom(hint.name), kernel.AXIOMS[hint.name].variables
                for space in spaces_for(axiom.conclusion, self._whole):
                    moved = [on_space(variable, space) for variable in variables]
                    yield from self._rules(kernel.on_space(axiom, space), moved, hint.values, insists=True)

    def _from_lemma(self, lemma: Lemma, insists: bool) -> Iterator[Rule]:
        for space in spaces_for(lemma.statement, self._whole):
            statement = lemma.statement if space is OUTCOME else on_space(lemma.statement, space)
            self.search.memory.borrowed[statement] = lemma, space
            variables = [on_space(variable, space) for variable in lemma.variables]
            yield from self._rules(assumed(statement), variables, lemma.values, insists)

    def _rules(
        self,
        theorem: Theorem,
        variables: Sequence[Term],
        values: Mapping[str, Term] | None = None,
        insists: bool = False,
    ) -> Iterator[Rule]:
        (pattern,) = patterns(theorem.conclusion, True)
        namesakes = dict(zip((step for step in pattern.path if isinstance(step, Var)), variables, strict=False))
        names = {unknown: getattr(variable, "name", "") for unknown, variable in namesakes.items()}
        for name in set(values or ()).difference(names.values()):
            raise InputError(f"the hint has no variable called {name}: it has {', '.join(names.values())}")
        chosen = {
            u: _as_function(erased(values[name]), u.sort) for u, name in names.items() if values and name in values
        }
        if all(sorts.fits(value.sort, unknown.sort) for unknown, value in chosen.items()):
            yield Rule(theorem, pattern, chosen, namesakes, insists)


@memo
def _running_indices(hypotheses: tuple[Term, ...]) -> frozenset[Var]:
    """The integers that are only said to lie between two bounds: a step about one is as good for any other."""
    parts = [erased(part) for hypothesis in hypotheses for part in conjuncts(hypothesis)]
    ordered = [part.args if part.op is ops.LE else part.args[::-1] for part in parts if is_app(part, ops.LE, ops.GE)]
    bounded = {high for low, high in ordered if not low.free} & {low for low, _ in ordered}
    return frozenset(
        index
        for index in bounded
        if isinstance(index, Var) and index.sort is INT and sum(index in part.free for part in parts) == 2
    )


@memo
def _is_about_ranges(condition: Term) -> bool:
    """Whether a side condition says only that indices are in range, all over some binder."""
    condition = erased(condition)
    return not is_quantifier_free(condition) and is_about_indices(core_of(condition))


@memo
def _is_hard_won(condition: Term) -> bool:
    """Whether a side condition is worth keeping as a fact: arithmetic can be shown again at once."""
    condition = erased(condition)
    almost = any(is_app(pattern.conclusion, ops.ALMOST_EVERYWHERE) for pattern in patterns(condition))
    return not _is_about_ranges(condition) and (almost or not is_numerical(core_of(condition)))


def _as_function(value: Term, sort: Sort) -> Term:
    """A random variable or an event, given with its outcome hidden, as the function that a lemma expects."""
    if sorts.is_function(sort) and not sorts.is_function(value.sort) and sort.parts[0] in sorts.SPACES:
        return bind(outcome(sort.parts[0]), value)
    if sorts.is_function(sort) and isinstance(value, Lam) and sorts.is_function(sort.parts[1]):
        inner = fresh("?inner", value.domain, value.free)
        return bind(inner, _as_function(value(inner), sort.parts[1]), value.name)
    return value


def new_search(
    rules: Rulebook, memory: Memory, budget: Budget, is_false: Callable[[Term, Sequence[Term]], bool] = lambda *_: False
) -> Search:
    return Search(logic.prove, normal, rules, memory, budget, is_false)


def is_contradictory(hypotheses: tuple[Term, ...], search: Search) -> bool:
    """Whether some of the hypotheses can be seen to have no instance."""
    context = Context(search, None, map(assumed, premises(hypotheses)))
    elementary = all(sorts.is_number(variable.sort) for variable in context.free)
    return (context.prove(FALSE, Effort.ROUTINE) if elementary else context.evident(FALSE)) is not None


def deduce(goal: Term, facts: Sequence[Theorem], search: Search) -> Theorem | None:
    """A routine proof of a goal as it stands, with no side conditions, from these facts alone."""
    found = Context(search, None, map(without_abbreviations, facts)).prove(erased(goal), Effort.ROUTINE)
    return found and backwards(kernel.erase(goal), found)


RULES = Rulebook(
    number_moves=NUMBER_MOVES, property_moves=logic.PROPERTY_MOVES, kept_as_written=(ops.FORALL, ops.EXISTS)
)
"""What the prover knows with no theory."""
