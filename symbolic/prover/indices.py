"""Linear facts about indices: ranges, and whether two indices are equal. They are the commonest side conditions."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.context import Context
from symbolic.prover.derived import justified
from symbolic.prover.instances import index_ranges
from symbolic.prover.sieve import plainly_fails
from symbolic.terms import ops
from symbolic.terms.inspection import LOGICAL, atoms, linked
from symbolic.terms.logic import is_app
from symbolic.terms.memory import memo, memo_search
from symbolic.terms.sorts import INT, PROP
from symbolic.terms.tree import Call, Term

EFFORT = 20_000


@memo
def is_linear(term: Term) -> bool:
    """Whether a proposition is linear in integer variables and picked indices."""
    if term.sort is PROP:
        return is_app(term, *LOGICAL) and all(map(is_linear, term.args))
    try:
        monomials = polynomials.polynomial(term)
    except polynomials.TooLarge:
        return False
    return all(len(monomial) <= 1 and all(map(_is_index, monomial)) for monomial in monomials)


def _is_index(term: Term) -> bool:
    return term.sort is INT and atoms(term) == (term,) and not isinstance(term, Call) and not is_app(term, ops.SUM)


def decide(context: Context, goal: Term) -> Theorem | None:
    """A linear goal, from the linear facts. Leaving out other binders' indices lets many contexts share an answer.

    >>> uses(decide, i + 1 <= n, i < n)
    True
    """
    facts = context.listed("indices", lambda: [f.theorem for f in context.facts if is_linear(f.theorem.conclusion)])
    known = {f.conclusion: f for f in (*facts, *index_ranges(context, goal)) if is_linear(f.conclusion)}
    local = {s: {atom for atom in atoms(s) if not atom.free <= context.root.free} for s in known}
    near = set(linked(known, atoms(goal), local.__getitem__))
    # With no such index, a goal may hold just because some range is not empty.
    chosen = frozenset(statement for statement in known if statement in near or not local[statement] or not near)
    theorem = _follows(goal, chosen)
    return theorem and justified(theorem, *(known[statement] for statement in theorem.hypotheses))


@memo_search
def _follows(goal: Term, statements: frozenset[Term]) -> Theorem | None:
    if plainly_fails(goal, statements):
        return None
    return kernel.arithmetic(goal, [*map(kernel.assume, sorted(statements, key=hash))], "linear", effort=EFFORT)
