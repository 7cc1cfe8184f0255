"""Read what users hand to `prove` and `kl`: plain text, LaTeX between `$` signs, SymPy expressions or terms."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from symbolic.judge.steps import Hypothesis
from symbolic.judge.sympy_conventions import as_sympy_means, depends_on_convention
from symbolic.plain import declared_integers, read_term
from symbolic.terms import definitions, limits, ops
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE, And, conjuncts, is_app
from symbolic.terms.names import latex_name
from symbolic.terms.sorts import INT, PROP
from symbolic.terms.tree import App, Term, Var, substitute, subterms
lazy from symbolic.read.claims import latex_claim, latex_distribution
lazy from symbolic.terms.sympy_bridge import assumptions, from_sympy
lazy from symbolic.theories.syntax import LANGUAGE

type Input = str | Term | Any  # Any is a SymPy expression


@dataclass(frozen=True)
class Problem:
    terms: tuple[Term, ...]
    hypotheses: tuple[Hypothesis, ...]
    declarations: tuple[Hypothesis, ...]  # `integer(K)`, which the sort of K already tells the prover


def read_problem(
    items: Sequence[Input], given: Input | Iterable[Input] = (), *, distributions: bool = False
) -> Problem:
    """Terms and their hypotheses, read together so that a name has one sort in all of them.

    >>> problem = read_problem(["Sum(1/t, (t, 1, n)) >= 1"], ["integer(n)", "n >= 1"])
    >>> problem.terms, [hypothesis.term for hypothesis in problem.hypotheses]
    ((Sum(1/t, (t, 1, n)) >= 1,), [n >= 1])
    """
    stated = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if len(stated) > limits.MAX_HYPOTHESES:
        raise InputError(f"more than {limits.MAX_HYPOTHESES} hypotheses")
    assumed = _assumptions([item for item in (*items, *stated) if _is_sympy(item)])
    integers = {name for item in stated if isinstance(item, str) for name in declared_integers(item)}
    integers |= {str(fact.args[0]) for fact in assumed if _is_declaration(fact)}
    if any(map(_is_latex, (*items, *stated))):
        items, stated = _without_latex(items, stated, integers, distributions)
        typed = [term for term in (*items, *stated) if isinstance(term, Term)]
        inferred = sorted({variable.name for term in typed for variable in term.free if variable.sort is INT})
        stated = [*(definitions.IS_INTEGER(Var(name, INT)) for name in inferred), *stated]
        integers.update(inferred)
    terms = [_read(item, integers) for item in items]
    facts = [(_hypothesis(_read(item, integers)), "given") for item in stated]
    facts += [(_with_integers(fact, integers), "assumed of the SymPy symbol") for fact in assumed]
    if any(map(_is_sympy, (*items, *stated))):
        plain = [fact for fact, _ in facts if not depends_on_convention(fact)]
        for position, item in enumerate(items):
            if _is_sympy(item):
                terms[position] = as_sympy_means(terms[position], plain)
        for position, item in enumerate(stated):
            if _is_sympy(item):
                facts[position] = as_sympy_means(facts[position][0], plain), "given"
    hypotheses: dict[Term, Hypothesis] = {}
    declarations: dict[Term, Hypothesis] = {}
    for fact, origin in facts:
        declared = [part for part in conjuncts(fact) if _is_declaration(part)]
        declarations |= {part: Hypothesis(part, origin) for part in declared}
        rest = And(*(part for part in conjuncts(fact) if part not in declared)) if declared else fact
        if rest != TRUE:
            hypotheses.setdefault(rest, Hypothesis(rest, origin))
    return Problem(tuple(terms), tuple(hypotheses.values()), tuple(declarations.values()))


def _is_declaration(fact: Term) -> TypeGuard[App]:
    return is_app(fact, definitions.IS_INTEGER) and isinstance(fact.args[0], Var) and fact.args[0].sort is INT


def _hypothesis(term: Term) -> Term:
    if term.sort is not PROP:
        raise InputError(f"the hypothesis {term} says nothing: write a relation, such as {term} > 0")
    if any(is_app(part, ops.LESSSIM) for part in subterms(term)):
        raise InputError(f"the hypothesis {term} hides a constant: give the constant a name")
    return term


def _is_latex(item: Input) -> TypeGuard[str]:
    return isinstance(item, str) and item.lstrip().startswith("$")


def _without_latex(
    items: Sequence[Input], stated: Sequence[Input], integers: set[str], distributions: bool
) -> tuple[list[Input], list[Input]]:
    """The items and the hypotheses, with terms in place of those in LaTeX."""
    given = [rf"{latex_name(name)} \in \mathbb{{Z}}" for name in sorted(integers)] + [*filter(_is_latex, stated)]
    facts = latex_claim("0 = 0", given, LANGUAGE)[1]
    read = list(items)
    for position, item in enumerate(items):
        if _is_latex(item) and distributions:
            read[position] = latex_distribution(item, LANGUAGE)
        elif _is_latex(item):
            read[position], facts = latex_claim(item, given, LANGUAGE)
    return read, [*(item for item in stated if not _is_latex(item)), *facts]


def _is_sympy(item: Input) -> bool:
    return "sympy" in sys.modules and isinstance(item, sys.modules["sympy"].Basic)


def _assumptions(expressions: list[Input]) -> list[Term]:
    if not expressions:
        return []
    return assumptions(expressions)


def _with_integers(term: Term, integers: set[str]) -> Term:
    return substitute(term, {Var(name): Var(name, INT) for name in integers})


def _read(item: Input, integers: set[str]) -> Term:
    if isinstance(item, str):
        return read_term(item, integers)
    if isinstance(item, bool):
        raise InputError(f"got Python's {item} in place of a claim: write it as a string, or use sympy.Eq for ==")
    if not isinstance(item, Term):
        if not _is_sympy(item):
            raise InputError(f"expected a string or a SymPy expression, not {type(item).__name__}")
        item = from_sympy(item, integers)
    limits.require_moderate(item)
    return _with_integers(item, integers)
