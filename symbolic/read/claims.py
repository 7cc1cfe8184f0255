"""One claim or distribution in LaTeX, outside any document."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.read.context.directives import Language, Order, only_reading, statement_of
from symbolic.read.context.scope import Scope
from symbolic.read.elaborate.reader import Unread, is_random
from symbolic.read.elaborate.readings import Statement
from symbolic.read.parse.formulas import Formula, formula
from symbolic.read.scan.macros import Expander
from symbolic.read.scan.tokens import Token
from symbolic.terms.errors import InputError
from symbolic.terms.limits import MAX_CLAIM_CHARACTERS
from symbolic.terms.logic import conjuncts
from symbolic.terms.sorts import is_law
from symbolic.terms.tree import App, Term, Var


def _formula(text: str, scope: Scope) -> Formula:
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise InputError(f"the formula is beyond the limit of {MAX_CLAIM_CHARACTERS:,} characters")
    found = formula([token for token in Expander().text(text.strip().strip("$")) if token.text not in ("&", "\\\\")])
    scope.usage.note(found.tree)
    return found


def latex_claim(claim: str, given: Sequence[str], language: Language) -> tuple[Term, tuple[Term, ...]]:
    r"""A claim and its hypotheses, read together so that their symbols agree.

    >>> from symbolic.theories.syntax import LANGUAGE
    >>> latex_claim(r"$\sum_{t=1}^n t \le n^2$", [r"n \ge 1"], LANGUAGE)
    (Sum(t, (t, 1, n)) <= n**2, (n >= 1,))
    """
    scope, order = Scope(language.syntax), Order("given", [], Token(""))
    *facts, whole = statements = [statement_of(_formula(text, scope)) for text in (*given, claim)]
    scope = scope.adding(*map(order.fact, facts))
    elaborator = replace(
        scope.elaborator, known=replace(scope.elaborator.known, pinned=whole.names | scope.pinned | {""})
    )
    elaborator, terms = elaborator.with_roles([whole], facts), []
    for text, statement in zip((*given, claim), statements, strict=True):
        try:
            reading = only_reading(elaborator, statement)
            unknown = sorted(variable.name for variable in reading.unknowns if not _is_arbitrary(variable))
            if statement is whole and (unknown or reading.guesses):
                raise Unread(
                    f"it does not define {unknown[0]}" if unknown else f"it would be a guess that {reading.guesses[0]}"
                )
        except Unread as error:
            raise InputError(f"cannot read {text[:80]}: {error}") from None
        terms.append(reading.term)
    return terms[-1], tuple(part for term in terms[:-1] for part in conjuncts(term))


def _is_arbitrary(variable: Var) -> bool:
    """In a claim with no text around it, a random variable or a measure is any."""
    return (is_random(variable) or is_law(variable.sort)) and variable.name.replace("_", "").rstrip("'").isalnum()


def latex_distribution(text: str, language: Language) -> Term:
    r"""
    >>> from symbolic.theories.syntax import LANGUAGE
    >>> latex_distribution(r"$\mathcal{N}(\mu_1, \sigma^2)$", LANGUAGE)
    Normal(mu_1, sigma**2)
    """
    scope = Scope(language.syntax)
    whole = _formula(re.sub(r"^\W*N(?=\s*(\(|\\left))", r"\\mathcal{N}", text), scope)
    reader = scope.elaborator.with_roles([Statement((whole,))]).reader()
    try:
        law = reader.law(reader.tree(whole))
        if law is None or not isinstance(law.term, App):
            raise Unread("it is no distribution that has a name")
        if asked := [question.text for question in reader.choices.asked.values() if not question.is_settled]:
            raise Unread(f"{asked[0]} can be read in two ways; add brackets")
    except Unread as error:
        raise InputError(f"cannot read {text[:80]}: {error}") from None
    return law.term
