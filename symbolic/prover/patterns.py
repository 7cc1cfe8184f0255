"""Quantified facts and lemmas as rules, and the choice of the values at which a goal needs them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover import polynomials
from symbolic.prover.derived import left
from symbolic.prover.matching import Values, limits, matches
from symbolic.terms import ops
from symbolic.terms.inspection import (
    LOGICAL,
    RING,
    as_lambda,
    atoms,
    closed_parts,
    compared_laws,
    head,
    is_about_indices,
    is_arithmetic,
    is_quantifier_free,
    size,
    spine,
)
from symbolic.terms.logic import And, conjuncts, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, OUTCOME, REAL, fits, is_function, is_number, law
from symbolic.terms.tree import App, Call, Term, Var, constant, substitute, subterms

MAX_INSTANCES = 16
PAIR = constant("two laws", (law(OUTCOME), law(OUTCOME)), REAL)
"""Stands for any comparison of two laws, so that a lemma about one such is fitted to a goal about another."""


@dataclass(frozen=True, eq=False)
class Pattern:
    """One consequence of a statement. `path` leads to it: a variable, "premise", or the side of an "and"."""

    path: tuple[Var | str | int, ...]
    premises: tuple[Term, ...]
    conclusion: Term

    @cached_property
    def unknowns(self) -> frozenset[Var]:
        return (
            frozenset(step for step in self.path if isinstance(step, Var)) & And(self.conclusion, *self.premises).free
        )

    @cached_property
    def anchors(self) -> tuple[Term, ...]:
        """The parts of the conclusion that a goal must share for the rule to bear on it."""
        found = [atom for atom in atoms(self.conclusion) if not isinstance(atom, Var)]
        found += [PAIR(*pair) for pair in compared_laws(self.conclusion)]
        quantified = [atom for atom in found if not is_quantifier_free(atom)]
        found += [
            p for atom in quantified for p in closed_parts(atom)[1:] if isinstance(p, App) and not is_arithmetic(p)
        ]
        if not found:
            found = [p for p in closed_parts(self.conclusion) if isinstance(p, App) and p.op not in LOGICAL | RING]
            found += [
                side
                for p in conjuncts(self.conclusion)
                if is_app(p, *ops.RELATIONS)
                for side in p.args
                if is_app(side, *RING)
            ]
        return tuple(part for part in dict.fromkeys(found) if not part.free.isdisjoint(self.unknowns))

    @cached_property
    def slots(self) -> Mapping[Var, list[tuple[object, int]]]:
        """For each unknown, where it is an argument or an index, and with what offset."""
        found: dict[Var, list[tuple[object, int]]] = {}
        only_before = self.unknowns - self.conclusion.free
        telling = [premise for premise in self.premises if only_before & premise.free and not is_about_indices(premise)]
        for slot, arguments in _slots(And(self.conclusion, *telling)).items():
            for argument, unknown in product(arguments, self.unknowns):
                if argument == unknown:
                    found.setdefault(unknown, []).append((slot, 0))
                elif argument.sort is INT is unknown.sort and unknown in argument.free:
                    offset = polynomials.whole_difference(argument, unknown)
                    if offset is not None:
                        found.setdefault(unknown, []).append((slot, offset))
        return found

    @cached_property
    def by_slots(self) -> bool:
        return all(self.slots.get(unknown) for unknown in self.unknowns)

    @cached_property
    def cues(self) -> frozenset[object]:
        """A goal that has none of these gets no instance."""
        if self.by_slots:
            return frozenset(slot for found in self.slots.values() for slot, _ in found)
        return frozenset(map(kind_of, self.anchors))


def kind_of(term: Term) -> object:
    return Call if isinstance(term, Call) else head(term)


@memo
def _slots(term: Term) -> dict[object, list[Term]]:
    found: dict[object, list[Term]] = {}
    for part in subterms(term):
        if isinstance(part, Call):
            filled: list[tuple[object, Term]] = [((head(part), len(spine(part)[1])), part.argument)]
        elif is_app(part, ops.EQ, ops.NE) and part.args[0].sort is INT:
            filled = [(ops.EQ, side) for side in part.args if not is_app(side, ops.SUM)]
        elif isinstance(part, App) and not is_arithmetic(part):
            filled = [((part.op, position), argument) for position, argument in enumerate(part.args)]
        else:
            continue
        for slot, argument in filled:
            if not argument.loose and not is_function(argument.sort):
                found.setdefault(slot, []).append(argument)
    return found


@memo
def patterns(statement: Term, whole: bool = False) -> tuple[Pattern, ...]:
    """The consequences of a statement. With `whole`, a conjunction stays one consequence."""

    def walk(term: Term, path: tuple[Var | str | int, ...], premises: tuple[Term, ...]) -> Iterator[Pattern]:
        if is_app(term, ops.FORALL) and not (whole and premises):
            binder = as_lambda(term.args[0])
            unknown = Var(f"?{len(path)}", binder.domain)
            yield from walk(binder(unknown), (*path, unknown), premises)
        elif is_app(term, ops.IMPLIES):
            yield from walk(term.args[1], (*path, "premise"), (*premises, term.args[0]))
        elif is_app(term, ops.AND) and not whole and not is_quantifier_free(term):
            for side, part in enumerate(term.args):
                yield from walk(part, (*path, side), premises)
        else:
            yield Pattern(path, premises, term)

    return tuple(walk(statement, (), ()))


class Targets:
    """The terms that a rule is to be fitted to."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms
        self._choices: dict[Pattern, list[Values]] = {}

    @cached_property
    def by_head(self) -> dict[object, list[Term]]:
        found: dict[object, list[Term]] = {}
        pairs = [PAIR(*pair) for term in self.terms for pair in compared_laws(term)]
        for part in dict.fromkeys([*(part for term in self.terms for part in closed_parts(term)), *pairs]):
            found.setdefault(kind_of(part), []).append(part)
        return found

    def like(self, pattern: Term) -> list[Term]:
        return self.by_head.get(kind_of(pattern), [])

    @cached_property
    def slots(self) -> dict[object, list[Term]]:
        found: dict[object, list[Term]] = {}
        for term in self.terms:
            for slot, arguments in _slots(term).items():
                found.setdefault(slot, []).extend(arguments)
        return found

    @cached_property
    def cues(self) -> frozenset[object]:
        return frozenset((*self.by_head, *self.slots))

    def choices(self, rule: Rule) -> list[Values]:
        """The values at which a quantified fact speaks of these terms."""
        pattern = rule.pattern
        if pattern not in self._choices:
            self._choices[pattern] = (
                [] if pattern.unknowns and pattern.cues.isdisjoint(self.cues) else rule.choices(self)
            )
        return self._choices[pattern]

    @cached_property
    def free(self) -> frozenset[Var]:
        return frozenset[Var]().union(*(term.free for term in self.terms))


targets = memo(Targets)


@dataclass(frozen=True, eq=False)
class Rule:
    theorem: Theorem
    pattern: Pattern
    chosen: Values = field(default_factory=dict)  # by the author
    namesakes: Values = field(default_factory=dict)  # what an unknown is if nothing else says
    insists: bool = False  # the author asked for it, so try it even where the goal shares nothing with it
    is_alternative: bool = False  # another form of the rule before it, so it does not build on that one
    is_unasked: bool = False  # one of a whole library, so only a close fit is worth its cost

    def choices(self, goal: Targets, facts: Targets | None = None) -> list[Values]:
        """Values for the unknowns at which the rule speaks of the goal's terms."""
        pattern = self.pattern
        if not pattern.unknowns:
            return [{}]
        if facts is None and pattern.by_slots:
            partial: list[Values] = [{}]
        else:
            anchored = (
                values
                for anchor in pattern.anchors
                for target in goal.like(anchor)
                for values in matches(anchor, target, pattern.unknowns, self.chosen)
            )
            partial = list(islice(anchored, 4 * MAX_INSTANCES))
            if self.insists and (not partial or self.chosen):
                partial.append(self.chosen)
            partial = [
                more for values in partial for more in islice(self._extended(values, goal, facts), MAX_INSTANCES)
            ]
        found = {frozenset(v.items()): v for values in partial for v in self._completed(values, goal, facts)}
        if any(unknown.sort is not INT for unknown in pattern.unknowns) and len(found) > 1 and partial != [{}]:
            best = max(scores := [self._shared(values, goal) for values in found.values()])
            return [values for values, score in zip(found.values(), scores, strict=True) if score == best][
                :MAX_INSTANCES
            ]
        return list(found.values())[:MAX_INSTANCES]

    def fits(self, values: Values, goal: Targets) -> bool:
        """Whether the goal has a third of the quantities that the rule speaks of, at these values."""
        anchors = [anchor for anchor in self.pattern.anchors if is_number(anchor.sort)]
        found = sum(self._is_in(anchor, values, goal) for anchor in anchors)
        return 3 * found >= len(anchors)

    def likeness(self, goal: Targets) -> float:
        """The size of the rule's anchors that match a part of the goal, times the share of its quantities that do."""
        unknowns = self.pattern.unknowns
        matched = [
            anchor
            for anchor in self.pattern.anchors
            if any(True for target in goal.like(anchor) for _ in matches(anchor, target, unknowns, {}))
        ]
        quantities = [anchor for anchor in self.pattern.anchors if is_number(anchor.sort)]
        found = sum(anchor in matched for anchor in quantities)
        return sum(map(size, matched)) * (found + 1) / (len(quantities) + 1)

    def _is_in(self, anchor: Term, values: Values, goal: Targets) -> bool:
        matched = (more for target in goal.like(anchor) for more in matches(anchor, target, self.pattern.unknowns, {}))
        return any(all(values.get(unknown) == value for unknown, value in more.items()) for more in matched) or (
            substitute(anchor, values) in goal.like(anchor)
        )

    def _shared(self, values: Values, goal: Targets) -> int:
        """How many of the rule's anchors the goal has, at these values."""
        found = (substitute(anchor, values) for anchor in self.pattern.anchors)
        return sum(anchor in goal.like(anchor) for anchor in found)

    def _is_degenerate(self, values: Values) -> bool:
        """Whether the values make two anchors one term."""
        return len({substitute(anchor, values) for anchor in self.pattern.anchors}) < len(self.pattern.anchors)

    def _extended(self, values: Values, goal: Targets, facts: Targets | None, start: int = 0) -> Iterator[Values]:
        pattern = self.pattern
        triggers = [*pattern.anchors, *(part for premise in pattern.premises for part in _premise_triggers(premise))]
        if facts:  # what a premise has settled may settle the rest of an anchor
            triggers += pattern.anchors
        for position in range(start, len(triggers)):
            trigger = triggers[position]
            if all(unknown in values for unknown in trigger.free & pattern.unknowns):
                continue
            for place in (goal, facts) if facts else (goal,):
                more = [v for target in place.like(trigger) for v in matches(trigger, target, pattern.unknowns, values)]
                more = [v for v in more if facts is None or not self._is_degenerate(v)]
                if more:
                    for extended in more:
                        yield from self._extended(extended, goal, facts, position + 1)
                    return
        yield values

    def _completed(self, values: Values, goal: Targets, facts: Targets | None) -> Iterator[Values]:
        missing = sorted(self.pattern.unknowns.difference(values), key=lambda unknown: unknown.name)
        options = []
        for unknown in missing:
            found = [
                polynomials.as_term(polynomials.polynomial(argument - offset)) if offset else argument
                for slot, offset in self.pattern.slots.get(unknown, ())
                for argument in goal.slots.get(slot, ())
                if fits(argument.sort, unknown.sort)
            ]
            namesake = self.namesakes.get(unknown)
            if namesake is not None and (namesake in goal.free or (facts and namesake in facts.free)):
                found.insert(0, namesake)
            if facts is not None and unknown.sort is REAL:
                found[:0] = limits(unknown, (substitute(part, values) for part in self.pattern.premises), facts.terms)
            options.append(dict.fromkeys(found))
        for choice in islice(product(*options), MAX_INSTANCES):
            yield {**values, **dict(zip(missing, choice, strict=True))}

    def at(self, values: Values, prove: Callable[[Term, Sequence[Theorem]], Theorem | None]) -> Theorem | None:
        """The rule at the values. `prove` is given each premise and those before it that had to be assumed.

        A premise of plain arithmetic that it cannot prove stays, as a condition.
        """
        theorem, pending = self.theorem, []
        kept: list[Theorem] = []
        try:
            for step in (*self.pattern.path, "end"):
                if isinstance(step, Var):
                    pending.append(values.get(step, step))
                    continue
                theorem, pending = kernel.specialise(theorem, *pending) if pending else theorem, []
                if isinstance(step, int):
                    theorem = kernel.split(theorem)[step]
                elif step == "premise":
                    premise = prove(left(theorem), kept)
                    if premise is None and not is_quantifier_free(left(theorem)):
                        return None
                    if premise is None:
                        kept.append(premise := kernel.assume(left(theorem)))
                    theorem = kernel.modus_ponens(theorem, premise)
        except NotApplicable:
            return None
        for premise in reversed(kept):
            theorem = kernel.discharge(premise.conclusion, theorem)
        return theorem


@memo
def _premise_triggers(premise: Term) -> tuple[Term, ...]:
    found = [atom for part in conjuncts(premise) for atom in atoms(part) if isinstance(atom, App)]
    equations = [part for part in conjuncts(premise) if is_app(part, ops.EQ)]
    return (*equations, *found)
