"""Teach the prover a theorem by tagging it. Each tag gives a `Rulebook`, and checks the theorem's form at once.

The prover only assumes a tagged theorem. Its proof is checked and put in if a step has used it.
"""

from collections.abc import Callable

from symbolic.kernel import Theorem
from symbolic.prover.context import Context, Goal, Rulebook
from symbolic.prover.derived import Discharger, linear, pieces
from symbolic.prover.hints import Lemma, assumed, spaces_for
from symbolic.prover.matching import matches
from symbolic.prover.moves import ByHead, Effort, Move, Table
from symbolic.prover.patterns import Rule, patterns
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.defining import on_space
from symbolic.terms.errors import InputError
from symbolic.terms.inspection import as_app, atoms, head, is_relation, smaller_first
from symbolic.terms.logic import conjuncts, is_app
from symbolic.terms.tree import App, Term, substitute


def rewrite(lemma: Lemma) -> Rulebook:
    """A theorem `f(...) == value` makes normal forms put the value for f, wherever its hypotheses are side conditions.

    >>> uses(_instance, Eq(covariance(P, X, Y), 0), P.independent(X, Y), P.integrable(X), P.integrable(Y))
    True
    """
    anchor = _anchor(lemma, "rewrite", "an equation", lambda claim: claim.args[0] if claim.op is ops.EQ else None)

    def step(context: Context, term: App) -> Theorem | None:
        return context.noting_a_miss(_instance(context, lemma, lambda claim: claim.args[0], term, context.holds))

    return Rulebook(rewrites=ByHead({anchor.op: step}))


def sign(lemma: Lemma) -> Rulebook:
    """A theorem that bounds one term, such as `abs(f(...)) <= 1`, becomes a fact about each such term in a goal.

    >>> given = *map(P.integrable, (X, Y, X**2, Y**2)), P.variance(X) > 0, P.variance(Y) > 0
    >>> uses(_instance, correlation(P, X, Y) ** 2 <= 1, *given)
    True
    """
    anchor = _anchor(lemma, "sign", "a bound on one term", _bounded_term)

    def fact(context: Context, term: App) -> Theorem | None:
        return _instance(context, lemma, _bounded_term, term, context.holds)

    return Rulebook(facts=ByHead({anchor.op: fact}))


def monotone(lemma: Lemma) -> Rulebook:
    """A theorem `f(...) <= f(...)` reduces a goal of that form to its hypotheses.

    >>> uses(_instance, Product(t, f(t)) <= Product(t, f(t) + 1), f(t) >= 0, n >= 1)
    True
    """

    def compared(claim: App) -> Term | None:
        return claim if claim.op is ops.LE and head(claim.args[0]) == head(claim.args[1]) else None

    function = head(_anchor(lemma, "monotone", "f(...) <= f(...)", compared).args[0])

    def applies(goal: Goal) -> bool:
        return all(head(side) == function for side in goal.args)

    def attempt(goal: Goal) -> Theorem | None:
        context, claim = goal.context, ops.LE(*smaller_first(as_app(goal.statement)))

        def prove(premise: Term) -> Theorem | None:
            return context.holds(premise) or context.deeper.prove(premise, Effort.ROUTINE)

        found = _instance(context, lemma, compared, claim, prove)
        return found and linear(goal.statement, found)

    return Rulebook(number_moves=Table(Move(3, lemma.name, attempt, heads=(ops.LE, ops.GE), when=applies)))


def _bounded_term(claim: App) -> Term | None:
    return next((atom for atom in atoms(claim) if isinstance(atom, App)), None)


def _anchor(lemma: Lemma, tag: str, form: str, anchor_of: Callable[[App], Term | None]) -> App:
    """The part of a theorem's conclusion that the prover looks for."""
    claim = erased(lemma.conclusion)
    anchor = anchor_of(claim) if is_relation(claim) else None
    if not isinstance(anchor, App):
        raise InputError(f"{lemma.name} cannot be tagged {tag}: its conclusion must be {form}")
    missing = [variable.name for variable in lemma.variables if variable not in anchor.free]
    if missing:
        raise InputError(f"{lemma.name} cannot be tagged {tag}: {anchor} does not fix {', '.join(missing)}")
    return anchor


def _instance(
    context: Context, lemma: Lemma, anchor_of: Callable[[App], Term | None], term: Term, prove: Discharger
) -> Theorem | None:
    """The lemma's conclusion at the values that make its anchor the term, if `prove` shows its hypotheses there."""
    memory = context.search.memory
    for space in spaces_for(lemma.statement, term):
        statement = on_space(lemma.statement, space)
        theorem = assumed(statement)
        (pattern,) = patterns(theorem.conclusion, True)
        anchor = anchor_of(as_app([*conjuncts(pattern.conclusion)][-1]))
        assert anchor is not None
        for values in matches(anchor, term, pattern.unknowns, {}):
            if pattern.unknowns <= values.keys() and substitute(anchor, values) == term:
                memory.borrowed[statement] = lemma, space
                memory.tagged.add(statement)
                found = Rule(theorem, pattern).at(values, lambda premise, _: prove(premise))
                if found is not None and not is_app(found.conclusion, ops.IMPLIES):
                    return [*pieces(found)][-1]
    return None
