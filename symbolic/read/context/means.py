"""Arms of a named family whose parameter is their own mean, as in `given p_i = N(mu_i, 1)` after `means mu_i`.

That hypothesis speaks of the laws on both sides. It says the same, and is far easier to use, if the means are numbers
of their own, which the laws then have by the family's definition.
"""

from __future__ import annotations

from dataclasses import replace

from symbolic.read.context.hypotheses import MODEL
from symbolic.read.formulas.scope import Scope
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased, is_abbreviation
from symbolic.terms.logic import between, is_app
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import App, Op, Term, Var, bind, call, transform
from symbolic.theories.families.constants import FAMILIES

_BY_MEAN = tuple(FAMILIES[name] for name in ("Normal", "Bernoulli", "Poisson"))
_ARM, _REWARD = Var("an arm", INT), Var("x")


def settle_means(scope: Scope) -> None:
    for fact in list(scope.facts):
        law, member = _equation_of_arms(scope, fact.term) or (None, None)
        if law is None or member is None or not fact.firm or not is_app(member, *_BY_MEAN):
            continue
        mean, parameter = ops.INTEGRAL(erased(law), bind(_REWARD, _REWARD)), member.args[0]
        if is_abbreviation(parameter) and erased(parameter) == mean and parameter.args[:-2] == (_ARM,):
            assert parameter.op.notation is not None
            means = Var(parameter.op.notation.plain.partition("[")[0], function(INT, REAL))
            _give_value(scope, parameter.op, mean, means)
        else:
            implied = (mean, erased(parameter))
            scope.facts = [f for f in scope.facts if f.cue != MODEL or _erased_equation(scope, f.term) != implied]


def _equation_of_arms(scope: Scope, term: Term) -> tuple[Term, Term] | None:
    """The two sides, at an arbitrary arm, of an equation that holds for every arm."""
    if scope.bandit is None or not is_app(term, ops.FORALL) or term.args[0].sort.parts[0] is not INT:
        return None
    body = call(term.args[0], _ARM)
    if is_app(body, ops.IMPLIES) and body.args[0] == between(1, _ARM, scope.bandit.arms):
        equation = body.args[1]
        return (equation.args[0], equation.args[1]) if is_app(equation, ops.EQ) else None
    return None


def _erased_equation(scope: Scope, term: Term) -> tuple[Term, ...]:
    return tuple(map(erased, _equation_of_arms(scope, term) or ()))


def _give_value(scope: Scope, named: Op, mean: Term, means: Term) -> None:
    """Let the name of the means stand for the values that a `let` gave them, or else for a sequence."""
    for fact in scope.facts:
        sides = _equation_of_arms(scope, fact.term)
        if sides and fact.firm and erased(sides[0]) == mean and sides[1].free.isdisjoint(mean.free - {_ARM}):
            means = bind(_ARM, sides[1])
            scope.facts.remove(fact)
            break
    of_arm = bind(_ARM, mean)

    def visit(part: Term, _: int) -> Term | None:
        if isinstance(part, App) and part.op is named and erased(part) == erased(call(of_arm, part.args[0])):
            return named(*part.args[:-1], call(means, part.args[0]))
        return None

    scope.facts = [fact if fact.trigger else replace(fact, term=transform(fact.term, visit)) for fact in scope.facts]
    for name, entries in scope.entries.items():
        scope.entries[name] = tuple(replace(entry, value=transform(entry.value, visit)) for entry in entries)
