"""The facts that bear on a goal: those about its terms, instances of quantified ones, and instances of lemmas."""

from collections.abc import Iterator, Sequence

from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Goal, is_rule
from symbolic.prover.derived import pieces, right
from symbolic.prover.matching import Values
from symbolic.prover.moves import Effort
from symbolic.prover.patterns import Rule, Targets, patterns, targets
from symbolic.terms import ops
from symbolic.terms.inspection import closed_parts, is_about_indices, is_joint_law, is_numerical, is_picked_index
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.tree import App, Op, Term, substitute

MAX_FACTS, MAX_UNASKED = 120, 2


def instances(context: Context, terms: Sequence[Term], rounds: int = 2) -> list[Theorem]:
    """What the axioms and the quantified facts say about the terms, and then about what that brings in.

    >>> uses(instances, f(1) + f(n) <= 2 * c, ForAll(t, f(t) <= c), n >= 1)
    True
    """
    return context.listed(("instances", rounds, *terms), lambda: _instances(context, terms, rounds))


def _instances(context: Context, terms: Sequence[Term], rounds: int) -> list[Theorem]:
    found: dict[Term, Theorem] = {}
    rules, fresh_rules, seen = list(context.rules), list[Rule](), list(terms)

    def learn(theorem: Theorem) -> Iterator[Term]:
        for piece in context.consequences(theorem):
            if piece.conclusion not in found and piece.conclusion not in context.known:
                found[piece.conclusion] = piece
                if is_rule(piece.conclusion):
                    fresh_rules.extend(Rule(piece, pattern) for pattern in patterns(piece.conclusion))
                else:
                    yield piece.conclusion

    for turn in range(rounds + 1):
        terms = terms if turn < rounds else ()  # the last turn is for the rules that the others have brought in
        if not (terms or fresh_rules) or len(found) > MAX_FACTS:
            break
        parts = dict.fromkeys(part for term in terms for part in _applying(context.rulebook.facts.heads, term))
        new = [term for part in parts for theorem in _about(context, part) for term in learn(theorem)]
        latest, everything = targets(tuple(terms)), targets(tuple(seen))
        work = [(rule, latest) for rule in rules] + [(rule, everything) for rule in fresh_rules]
        rules += fresh_rules
        fresh_rules.clear()
        for rule, place in work:
            for values in place.choices(rule):
                if (instance := _instance(context, rule, values, Effort.EVIDENT)) is not None:
                    new += learn(instance)
        terms = new
        seen += new
    return [theorem for theorem in found.values() if not is_rule(theorem.conclusion)]


@memo
def _applying(heads: frozenset[Op], term: Term) -> tuple[App, ...]:
    return tuple(part for part in closed_parts(term) if isinstance(part, App) and part.op in heads)


def index_ranges(context: Context, term: Term) -> list[Theorem]:
    """The ranges of the picked indices in a term."""
    found = []
    for part in filter(is_picked_index, _applying(context.rulebook.facts.heads, term)):
        for piece in (piece for theorem in _about(context, part) for piece in pieces(theorem)):
            if not is_rule(piece.conclusion):
                found.append(piece)
            if is_app(piece.conclusion, ops.EQ):
                found += index_ranges(context, right(piece))
    return found


def _about(context: Context, term: App) -> list[Theorem]:
    """What the theories know of a term wherever it occurs."""
    sources = context.rulebook.facts[term.op]
    return context.listed(("about", term), lambda: [*filter(None, (source(context, term) for source in sources))])


def _instance(context: Context, rule: Rule, values: Values, effort: Effort) -> Theorem | None:
    key = (rule.theorem.conclusion, rule.pattern, frozenset(values.items()))

    def prove(premise: Term, assumed: Sequence[Theorem]) -> Theorem | None:
        inner = context
        for theorem in assumed:
            inner = inner.supposing(theorem.conclusion)
        if effort > Effort.SIDE:
            return inner.holds(premise) or inner.deeper.prove(premise, effort)
        if is_about_indices(premise):
            return inner.evident(premise)
        if effort is Effort.EVIDENT and is_numerical(premise):
            # Unproved, it stays as a condition for the real prover to settle.
            return inner.known.get(premise) if is_numerical(rule.pattern.conclusion) else inner.evident(premise)
        return inner.holds(premise)

    def build() -> Theorem | None:
        theorem = rule.at(values, prove)
        if theorem is not None and effort is Effort.EVIDENT and _is_out_of_range(theorem.conclusion):
            return None
        if theorem is not None and not is_app(theorem.conclusion, ops.IMPLIES):
            context.remember(key, theorem)
        return theorem

    return context.recall(key) or context.once((key, effort), build, None)


def _is_out_of_range(instance: Term) -> bool:
    """Whether an instance about a joint law hangs on an index that may be out of range. Its normal form would
    call for the instance at the next index, and so on without end."""
    conditional = is_app(instance, ops.IMPLIES) and is_about_indices(instance.args[0])
    return conditional and any(map(is_joint_law, closed_parts(instance)))


def informed(context: Context, goal: Term, effort: Effort) -> Context:
    """The context with the instances of its lemmas that speak of the goal."""
    if not context.lemmas:
        return context

    def extend() -> Context:
        current, terms = Context(context.search, context), [goal]
        current.lemmas = ()  # a lemma's premises are not proved from lemmas, or the search would not end
        facts = Targets([*context.known, *(fact.conclusion for fact in instances(context, [goal], rounds=1))])
        place = Targets((goal,))
        for lemma in context.lemmas:
            place = place if lemma.is_alternative or len(place.terms) == len(terms) else Targets(tuple(terms))
            choices = [values for values in lemma.choices(place, facts) if not _is_circular(lemma, values, goal)]
            if lemma.is_unasked:
                choices = [values for values in choices if lemma.fits(values, place)][:MAX_UNASKED]
            care = effort if lemma.insists else Effort.SIDE
            found = [theorem for values in choices if (theorem := _instance(current, lemma, values, care))]
            current = current.knowing(*found)
            if lemma.insists:
                terms += [theorem.conclusion for theorem in found]
        result = Context(context.search, current)
        result.lemmas = context.lemmas
        return result

    return context.once(("informed", goal, effort), extend, context)


def _is_circular(lemma: Rule, values: Values, goal: Term) -> bool:
    return any(substitute(premise, values) == goal for premise in lemma.pattern.premises)


def cited_inequalities(goal: Goal) -> tuple[Context, list[App]]:
    """The context with the instances of its lemmas, and the inequalities among those."""
    extended = informed(goal.context, goal.statement, goal.effort)
    new = (fact.theorem.conclusion for fact in extended.facts if fact.home is not goal.context.root)
    return extended, [statement for statement in new if is_app(statement, ops.LE, ops.GE)]
