"""One claim or distribution in LaTeX, outside any document."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.read.context.hypotheses import read_hypothesis
from symbolic.read.formulas import laws
from symbolic.read.formulas.readings import only_reading, readings
from symbolic.read.formulas.scope import HIDDEN_OUTCOMES, Fact, Scope, at_every_outcome, is_random
from symbolic.read.tex.cleaning import formula_of
from symbolic.read.tex.nodes import COLUMN, ROW, Node, Unread, without
from symbolic.terms import ops
from symbolic.terms.build import Measure
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_CLAIM_CHARACTERS
from symbolic.terms.logic import conjuncts, is_app
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import App, Call, Term, Var, subterms


def closed(scope: Scope, claim: Term) -> Term:
    """A claim about random variables holds at every outcome, but only almost surely if it has a density in it."""
    hidden = claim.free & HIDDEN_OUTCOMES
    parts = [part for part in subterms(claim) if not hidden.isdisjoint(part.free)]
    for part in parts:
        if is_app(part, ops.LIKELIHOOD_RATIO, ops.CONDITIONAL) and not part.args[0].loose:
            return at_every_outcome(Measure(part.args[0]).almost_surely(claim))
    uses_density = any(isinstance(part, Call) and not scope.densities.isdisjoint(part.function.free) for part in parts)
    return at_every_outcome(
        scope.ambient.almost_surely(claim) if uses_density and scope.ambient.outcome in hidden else claim
    )


def _nodes(text: str, scope: Scope) -> list[Node]:
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise InputError(f"the formula is beyond the limit of {MAX_CLAIM_CHARACTERS:,} characters")
    nodes = without(formula_of(text.strip().strip("$")), COLUMN, ROW)
    scope.usage.note(nodes)
    return nodes[:-1] if nodes and nodes[-1].is_sign(".", ",") else nodes


def latex_claim(claim: str, given: Sequence[str] = (), scope: Scope | None = None) -> tuple[Term, tuple[Term, ...]]:
    r"""A claim and its hypotheses, read together so that their symbols agree.

    >>> latex_claim(r"$\sum_{t=1}^n t \le n^2$", [r"n \ge 1"])
    (Sum(t, (t, 1, n)) <= n**2, (n >= 1,))
    """
    scope, text = scope or Scope(), claim
    try:
        formulas = [_nodes(text := each, scope) for each in (*given, claim)]
        for text, nodes in zip(given, formulas, strict=False):  # noqa: B007 (the handler names the text at fault)
            parts = conjuncts(read_hypothesis(scope, nodes))
            scope.facts += [Fact(at_every_outcome(part), "given", exact=True) for part in parts]
        text = claim
        first = only_reading(readings(scope, lambda reader: reader.proposition(formulas[-1])))
    except Unread as error:
        raise InputError(f"cannot read {text[:80]}: {error}") from None
    unknown = sorted(variable.name for variable in first.value.free & scope.guessed if not _is_arbitrary(variable))
    if unknown or first.unsure:
        cause = f"it does not define {unknown[0]}" if unknown else first.unsure[0]
        raise InputError(f"cannot read {claim[:80]}: {cause}")
    return closed(scope, first.value), tuple(fact.term for fact in scope.facts)


def _is_arbitrary(variable: Var) -> bool:
    """In a claim with no text around it, a random variable or a measure is any."""
    return (is_random(variable) or is_law(variable.sort)) and variable.name.replace("_", "").rstrip("'").isalnum()


def latex_distribution(text: str) -> tuple[str, tuple[Term, ...]]:
    r"""The family of a distribution and its parameters.

    >>> latex_distribution(r"$\mathcal{N}(\mu_1, \sigma^2)$")
    ('Normal', (mu_1, sigma**2))
    """
    scope = Scope()
    try:
        found = laws.family(_nodes(text, scope), expected=True)
        if found is None:
            raise Unread("it is no distribution that has a name")
        first = only_reading(readings(scope, lambda reader: laws.member(reader, found[0], found[1].items)))
    except Unread as error:
        raise InputError(f"cannot read {text[:80]}: {error}") from None
    assert isinstance(first.value, App)
    return found[0], first.value.args
