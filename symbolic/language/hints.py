"""Hints for a step, other than a theorem or an earlier step."""

from symbolic.language.outline import named_values
from symbolic.prover.hints import ByAxiom, Cases, Induction, Witnesses
from symbolic.terms.build import Measure
from symbolic.terms.errors import InputError
from symbolic.terms.sorts import INT, PROP, is_number
from symbolic.terms.tree import Term, TermLike, Var, as_term


def taking(*candidates: TermLike | tuple[TermLike, ...]) -> Witnesses:
    """For "there exists": one of these values will do. A tuple gives a value to each of several variables."""
    return Witnesses(tuple(tuple(map(as_term, c if isinstance(c, tuple) else (c,))) for c in candidates))


def induction(variable: Var | None = None, base: TermLike = 0) -> Induction:
    """By induction: on the variable from `base`, or else on the step's own "for all" or on the end of its sum."""
    if (variable is not None and as_term(variable).sort is not INT) or not is_number(as_term(base).sort):
        raise InputError(f"induction is on an integer, from a number: not on {variable} from {base}")
    return Induction(variable, as_term(base))


def cases(proposition: Term) -> Cases:
    """Split on whether the proposition holds."""
    if as_term(proposition).sort is not PROP:
        raise InputError(f"cases are split on a proposition, which {proposition} is not")
    return Cases(proposition)


def axiom(name: str, /, **values: TermLike | Measure) -> ByAxiom:
    """One of the axioms that `stepcheck axioms` lists."""
    return ByAxiom(name, named_values(values))
