"""The facts that bear on a goal: those about its terms, instances of quantified ones, and instances of lemmas."""

from collections.abc import Iterator, Sequence

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics.context import Context, Effort, consequences, is_rule
from symbolic.tactics.derived import guarded, pieces, right, use
from symbolic.tactics.matching import Values
from symbolic.tactics.rules import Rule, Targets, patterns, targets
from symbolic.tactics.shapes import closed_parts, is_about_indices, is_numerical
from symbolic.terms import definitions, ops
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Term, substitute

MAX_FACTS, MAX_UNASKED = 120, 2


def instances(context: Context, terms: Sequence[Term], rounds: int = 2) -> list[Theorem]:
    """What the axioms and the quantified facts say about the terms, and then about what that brings in."""
    return context.listed(("instances", rounds, *terms), lambda: _instances(context, terms, rounds))


def _instances(context: Context, terms: Sequence[Term], rounds: int) -> list[Theorem]:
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

    for turn in range(rounds + 1):
        terms = terms if turn < rounds else ()  # the last turn is for the rules that the others have brought in
        if not (terms or fresh_rules) or len(found) > MAX_FACTS:
            break
        parts = dict.fromkeys(part for term in terms for part in _characterised(term))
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
def _characterised(term: Term) -> tuple[App, ...]:
    kinds = (ops.ACTION, ops.ARGMAX, definitions.ARGMIN, ops.CHOICE, ops.LIKELIHOOD_RATIO)
    return tuple(part for part in closed_parts(term) if is_app(part, *kinds))


def index_ranges(context: Context, term: Term) -> list[Theorem]:
    """The ranges of the actions and best indices in a term."""
    found = (theorem for part in _characterised(term) if part.sort is INT for theorem in _about(context, part))
    found = (piece for theorem in found for piece in pieces(theorem) if not is_rule(piece.conclusion))
    return [
        *(known := list(found)),
        *(more for fact in known if is_app(fact.conclusion, ops.EQ) for more in index_ranges(context, right(fact))),
    ]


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
    """Whether an instance about a whole history hangs on an index that may be out of range. Its normal form would
    call for the instance at the next index, and so on without end."""
    conditional = is_app(instance, ops.IMPLIES) and is_about_indices(instance.args[0])
    return conditional and any(is_app(part, ops.HISTORY_LAW) for part in closed_parts(instance))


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
            terms += [theorem.conclusion for theorem in found] * lemma.insists
        result = Context(context.search, current)
        result.lemmas = context.lemmas
        return result

    return context.once(("informed", goal, effort), extend, context)


def _is_circular(lemma: Rule, values: Values, goal: Term) -> bool:
    return any(substitute(premise, values) == goal for premise in lemma.pattern.premises)
