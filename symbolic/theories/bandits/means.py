"""Arms of a named family whose parameter is their own mean, as in `given p_i = N(mu_i, 1)` after `means mu_i`.

That hypothesis speaks of the laws on both sides. It says the same, and is far easier to use, if the means are numbers
of their own, which the laws then have by the family's definition.
"""

from dataclasses import replace

from symbolic.read.context.directives import term_of
from symbolic.read.context.scope import Fact, Scope, Source
from symbolic.read.elaborate.glossary import Named
from symbolic.read.parse.tree import Kind
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased, is_abbreviation
from symbolic.terms.logic import between, is_app
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import App, Op, Term, Var, bind, call, transform
from symbolic.theories.bandits.constants import Bandit
from symbolic.theories.families.constants import FAMILIES

_BY_MEAN = tuple(FAMILIES[name] for name in ("Normal", "Bernoulli", "Poisson"))
_ARM, _REWARD = Var("an arm", INT), Var("x")


def settle_means(scope: Scope) -> Scope:
    equations = {fact: sides for fact in scope.facts if (sides := _equation_of_arms(scope, fact))}
    for law, member in equations.values():
        if not is_app(member, *_BY_MEAN):
            continue
        mean, parameter = ops.INTEGRAL(erased(law), bind(_REWARD, _REWARD)), member.args[0]
        if is_abbreviation(parameter) and erased(parameter) == mean and parameter.args[:-2] == (_ARM,):
            assert parameter.op.notation is not None
            means: Term = Var(parameter.op.notation.plain.partition("[")[0], function(INT, REAL))
            for fact, (left, right) in equations.items():
                if erased(left) == mean and right.free.isdisjoint(mean.free - {_ARM}):
                    means, scope = bind(_ARM, right), scope.without(lambda old: old is fact)  # noqa: B023
            scope = _with_values(scope, parameter.op, mean, means)
    return scope


def _equation_of_arms(scope: Scope, fact: Fact) -> tuple[Term, Term] | None:
    """The two sides, at an arbitrary arm, of an equation that a directive gives for every arm."""
    bandit, tree = scope.model.parts.get("bandit"), fact.statement.tree
    if not isinstance(bandit, Bandit) or fact.source is not Source.DIRECTIVE or not tree.is_a(Kind.BINDER, "\\forall"):
        return None
    term = term_of(scope, fact.statement)
    if not is_app(term, ops.FORALL) or term.args[0].sort.parts[0] is not INT:
        return None
    body = call(term.args[0], _ARM)
    if is_app(body, ops.IMPLIES) and body.args[0] == between(1, _ARM, bandit.arms) and is_app(body.args[1], ops.EQ):
        return body.args[1].args[0], body.args[1].args[1]
    return None


def _with_values(scope: Scope, named: Op, mean: Term, means: Term) -> Scope:
    """Let the name of the means stand for the values that a `let` gave them, or else for a sequence."""
    of_arm = bind(_ARM, mean)

    def visit(part: Term, _: int) -> Term | None:
        if isinstance(part, App) and part.op is named and erased(part) == erased(call(of_arm, part.args[0])):
            return named(*part.args[:-1], call(means, part.args[0]))
        return None

    entries = {
        name: tuple(
            replace(each, value=transform(each.value, visit)) if isinstance(each, Named) else each for each in found
        )
        for name, found in scope.named.items()
    }
    return replace(scope, named=entries)
