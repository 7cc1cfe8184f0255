"""Linear facts about indices: ranges, and whether two indices are equal. They are the commonest side conditions."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.tactics import polynomials
from symbolic.tactics.context import Context
from symbolic.tactics.derived import justified
from symbolic.tactics.instances import index_ranges
from symbolic.tactics.shapes import CONNECTIVES, atoms
from symbolic.terms import ops
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo, memo_search
from symbolic.terms.sorts import INT, PROP
from symbolic.terms.tree import Call, Term

EFFORT = 20_000


@memo
def is_linear(term: Term) -> bool:
    """Whether a proposition is linear in integer variables, actions and best indices."""
    if term.sort is PROP:
        return is_app(term, *CONNECTIVES) and all(map(is_linear, term.args))
    try:
        monomials = polynomials.polynomial(term)
    except polynomials.TooLarge:
        return False
    return all(len(monomial) <= 1 and all(map(_is_index, monomial)) for monomial in monomials)


def _is_index(term: Term) -> bool:
    return term.sort is INT and atoms(term) == (term,) and not isinstance(term, Call) and not is_app(term, ops.SUM)


def decide(context: Context, goal: Term) -> Theorem | None:
    """A linear goal, from the linear facts. Leaving out other binders' indices lets many contexts share an answer."""
    facts = context.listed("indices", lambda: [f.theorem for f in context.facts if is_linear(f.theorem.conclusion)])
    known = {f.conclusion: f for f in (*facts, *index_ranges(context, goal)) if is_linear(f.conclusion)}
    local = {atom for statement in known for atom in atoms(statement) if not atom.free <= context.root.free}
    reached = local.intersection(atoms(goal))
    # With no such index, a goal may hold just because some range is not empty.
    others = local if reached else set()
    for _ in range(2):
        reached |= {atom for s in known if not reached.isdisjoint(atoms(s)) for atom in atoms(s)} & local
    others = others - reached
    theorem = _follows(goal, frozenset(statement for statement in known if others.isdisjoint(atoms(statement))))
    return theorem and justified(theorem, [known[statement] for statement in theorem.hypotheses])


@memo_search
def _follows(goal: Term, statements: frozenset[Term]) -> Theorem | None:
    return kernel.arithmetic(goal, [*map(kernel.assume, sorted(statements, key=hash))], "linear", effort=EFFORT)
