"""The facts that bear on a goal: those about its terms, instances of quantified ones, and instances of lemmas."""

from collections.abc import Iterator, Sequence
from functools import cache

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.context import Context, Effort, Fact, consequences, is_rule
from symbolic.tactics.derived import guarded, use
from symbolic.tactics.matching import Values
from symbolic.tactics.rules import Rule, Targets, patterns
from symbolic.tactics.shapes import atoms, call_arguments, closed_parts, head, is_about_indices
from symbolic.terms import definitions, ops
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Term, Var, substitute

MAX_FACTS = 120


def instances(context: Context, terms: Sequence[Term], rounds: int = 2) -> list[Theorem]:
    """What the axioms and the quantified facts say about the terms, and then about what that brings in."""
    found: dict[Term, Theorem] = {}
    rules, fresh_rules, seen = list(context.rules), list[Rule](), list(terms)

    def learn(theorem: Theorem) -> Iterator[Term]:
        for piece in consequences(theorem):
            if piece.conclusion not in found and piece.conclusion not in context.known:
                found[piece.conclusion] = piece
                if is_rule(piece.conclusion):
                    fresh_rules.extend(Rule(piece, pattern) for pattern in patterns(piece.conclusion))
                else:
                    yield piece.conclusion

    for _ in range(rounds):
        if not (terms or fresh_rules) or len(found) > MAX_FACTS:
            break
        parts = dict.fromkeys(part for term in terms for part in _characterised(term))
        new = [term for part in parts for theorem in _about(context, part) for term in learn(theorem)]
        latest, everything = Targets(terms), Targets(seen)
        work = [(rule, latest) for rule in rules] + [(rule, everything) for rule in fresh_rules]
        rules += fresh_rules
        fresh_rules.clear()
        for rule, targets in work:
            for values in rule.choices(targets):
                if (instance := _instance(context, rule, values, Effort.EVIDENT)) is not None:
                    new += learn(instance)
        terms = new
        seen += new
    return [theorem for theorem in found.values() if not is_rule(theorem.conclusion)]


@cache
def _characterised(term: Term) -> tuple[App, ...]:
    kinds = (ops.ACTION, ops.ARGMAX, definitions.ARGMIN, ops.CHOICE, ops.LIKELIHOOD_RATIO)
    return tuple(part for part in closed_parts(term) if is_app(part, *kinds))


def _about(context: Context, term: App) -> list[Theorem]:
    """The axioms that say what a primitive is."""

    def lookup() -> list[Theorem]:
        if term.op is ops.ACTION:
            return [use("action_is_arm", *term.args)]
        if term.op is definitions.ARGMIN:
            return [kernel.unfold(term)]
        if term.op is ops.ARGMAX:
            found = guarded("maximum_attained", *term.args, by=context.evident)
        elif term.op is ops.CHOICE:
            found = guarded("policy_is_distribution", *term.args[:3], term.args[4], by=context.evident)
        else:
            found = guarded("radon_nikodym", *term.args[:2], by=context.holds)
        return [] if found is None else [found]

    return context.listed(("about", term), lookup)


def _instance(context: Context, rule: Rule, values: Values, effort: Effort) -> Theorem | None:
    key = (rule.theorem.conclusion, rule.pattern, frozenset(values.items()))

    def prove(premise: Term, assumed: Sequence[Theorem]) -> Theorem | None:
        inner = context
        for theorem in assumed:
            inner = inner.supposing(theorem.conclusion)
        if effort > Effort.SIDE:
            return inner.holds(premise) or inner.deeper.prove(premise, effort)
        return inner.evident(premise) if is_about_indices(premise) else inner.holds(premise)

    def build() -> Theorem | None:
        theorem = rule.at(values, prove)
        if theorem is not None and not is_app(theorem.conclusion, ops.IMPLIES):
            context.remember(key, theorem)
        return theorem

    return context.recall(key) or context.once((key, effort), build, None)


def informed(context: Context, goal: Term, effort: Effort) -> Context:
    """The context with the instances of its lemmas that speak of the goal."""
    if not context.lemmas:
        return context

    def extend() -> Context:
        current, terms = Context(context.search, context), [goal]
        current.lemmas = ()  # a lemma's premises are not proved from lemmas, or the search would not end
        facts = Targets(list(context.known))
        for lemma in context.lemmas:
            choices = [
                values for values in lemma.choices(Targets(terms), facts) if not _is_circular(lemma, values, goal)
            ]
            care = effort if lemma.insists else Effort.SIDE
            found = [theorem for values in choices if (theorem := _instance(current, lemma, values, care))]
            current = current.knowing(*found)
            terms += [theorem.conclusion for theorem in found] * lemma.insists
        result = Context(context.search, current)
        result.lemmas = context.lemmas
        return result

    return context.once(("informed", goal, effort), extend, context)


def _is_circular(lemma: Rule, values: Values, goal: Term) -> bool:
    return any(substitute(premise, values) == goal for premise in lemma.pattern.premises)


@cache
def _heads(term: Term) -> frozenset[object]:
    """What links one fact to another. Integers do not count, since a horizon would link them all."""
    found: set[object] = set()
    for atom in atoms(term):
        if atom.sort is not INT or not isinstance(atom, Var):
            found.add(head(atom))
            found.update(*map(_heads, call_arguments(atom)))
    return frozenset(found)


def relevant(facts: Sequence[Theorem], goal: Term) -> list[Theorem]:
    """The facts that a chain of shared unknowns links to the goal, and those about integer variables alone."""
    reached, chosen, rest = set(_heads(goal)), list[Theorem](), list(facts)
    while True:
        linked = [fact for fact in rest if not (heads := _heads(fact.conclusion)) or not reached.isdisjoint(heads)]
        if not linked:
            return chosen
        chosen += linked
        reached.update(*(_heads(fact.conclusion) for fact in linked))
        taken = set(map(id, linked))
        rest = [fact for fact in rest if id(fact) not in taken]


def is_arithmetic_fact(statement: Term) -> bool:
    return isinstance(statement, App) and statement.op in (*ops.RELATIONS, ops.NOT, ops.OR, ops.IMPLIES, ops.FALSE)


def normal_facts(context: Context) -> list[Theorem]:
    """The context's facts of arithmetic, with their sums and integrals in normal form."""
    return [_restated(context, fact) for fact in context.facts if is_arithmetic_fact(fact.theorem.conclusion)]


def _restated(context: Context, fact: Fact) -> Theorem:
    memory, statement = context.search.memory, fact.theorem.conclusion
    if all(isinstance(atom, Var) for atom in atoms(statement)):
        return fact.theorem
    if memory.depth:  # facts wait their turn, or each would need all the others first
        ready = context.recall(("normal", statement, False, context.definitions))
        return fact.theorem if ready is None else kernel.convert(ready, fact.theorem)
    home = fact.home if fact.home.definitions == context.definitions else context
    memory.depth += 1
    try:
        return home.once(("restated", statement), lambda: home.restated(fact.theorem), fact.theorem)
    finally:
        memory.depth -= 1
