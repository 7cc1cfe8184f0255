"""What the prover knows of sums, products and extrema."""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.language.hints import induction
from symbolic.language.outline import Proof
from symbolic.language.theorems import Statement, theorem
from symbolic.prover import tagged
from symbolic.prover.context import Goal, Rulebook
from symbolic.prover.gathering import factors_of, is_linear_in_totals, sign_and_size
from symbolic.prover.induction import on_an_end
from symbolic.prover.instances import cited_inequalities
from symbolic.prover.moves import ByHead, Effort, Move, Table
from symbolic.prover.normal_goal import NormalGoal, has_totals_to_enter, totals_in
from symbolic.terms import definitions, ops
from symbolic.terms.inspection import atoms
from symbolic.terms.logic import Product, is_app
from symbolic.terms.tree import Term, Var, replace
from symbolic.theories.sums import extrema, normal_form, ranges
from symbolic.theories.sums.models import MEANINGS
from symbolic.theories.sums.products import product_signs
from symbolic.theories.sums.summation import Summation
from symbolic.theory import Theory, combined

MAX_CHAINS = 2


def by_induction(goal: Goal) -> Theorem | None:
    """Where a sum's end occurs elsewhere in the goal too. If it does not, gathering was all there is to try.

    >>> uses(by_induction, Eq(Sum(t, f(t) - f(t - 1)), f(n) - f(0)), n >= 0)
    True
    """
    context, statement = goal.remembered(NormalGoal).context, goal.statement
    if any(lemma.is_unasked for lemma in context.lemmas):
        return None
    outer = [total for total in totals_in([statement]) if total.op in (ops.SUM, ops.PRODUCT)]
    if is_linear_in_totals(statement):
        hidden = replace(statement, {total: total.args[2](total.args[0]) for total in outer})
        outer = [total for total in outer if not hidden.free.isdisjoint(total.args[1].free)]
    outer = [total for total in outer if total in factors_of(statement)] or outer
    return on_an_end(context, statement, Effort.ROUTINE, outer)


def through_a_sum(goal: Goal) -> Theorem | None:
    """A cited lemma bounds a term of the goal by a sum that the goal does not show: prove the goal of that sum.

    >>> uses(through_a_sum, P(Exists(t, Z(t) > 1)) <= n * c, P(Z(t) > 1) <= c, n >= 1, by="union_bound")
    True
    """
    context, statement = goal.context, goal.statement
    extended, cited = cited_inequalities(goal)
    rests = [
        replace(statement, {side: other})
        for inequality in cited
        for side, other in (inequality.args, inequality.args[::-1])
        if side in atoms(statement) and any(is_app(a, ops.SUM) and a not in atoms(statement) for a in atoms(other))
    ]
    for rest in rests[:MAX_CHAINS]:
        link = context.deeper.prove(rest, goal.effort)
        found = link and extended.knowing(link).evident(statement)
        if found is not None:
            return found
    return None


def _is_a_step_with_totals(goal: Goal) -> bool:
    return not goal.context.nesting and has_totals_to_enter(goal)


def _is_a_step_with_lemmas(goal: Goal) -> bool:
    return not goal.context.nesting and bool(goal.context.lemmas)


_CODE = Rulebook(
    number_moves=Table(
        Move(11, "nearby ranges", ranges.note_nearby_ranges),
        Move(22, "one range", ranges.on_one_range, when=has_totals_to_enter),
        Move(40, "last factors", ranges.note_last_factors, when=has_totals_to_enter),
        Move(40, "largest terms", extrema.note_largest_terms, when=_is_a_step_with_totals),
        Move(44, "induction", by_induction, most=Effort.ROUTINE, when=_is_a_step_with_totals),
        Move(90, "a cited sum", through_a_sum, when=_is_a_step_with_lemmas),
    ),
    rewrites=ByHead({ops.SUM: normal_form.step, ops.PRODUCT: normal_form.step, definitions.MAXIMUM: extrema.attained}),
    facts=ByHead({ops.ARGMAX: extrema.best_index, definitions.ARGMIN: lambda _, index: kernel.unfold(index)}),
    signs=ByHead({ops.SUM: sign_and_size, ops.PRODUCT: product_signs}),
    averages=ByHead({ops.SUM: Summation}),
    kept_as_written=(ops.ARGMAX,),
)
_KNOWN = combined(Theory(_CODE, MEANINGS))


def _two_sequences(s: Proof) -> tuple[Var, Term, Term]:
    (low, high), (f, g) = s.integers("a b"), s.sequences("f g")
    i = s.index("i", low, high)
    s.given(low <= high, f(i) <= g(i))
    return i, f(i), g(i)


@theorem("A product is monotone", theory=_KNOWN)
def product_monotone(s: Proof) -> Statement:
    """A product of nonnegative factors grows with each of them."""
    i, small, large = _two_sequences(s)
    s.given(small >= 0)
    return s.have(Product(i, small) <= Product(i, large), by=induction())


RULES = _CODE + tagged.monotone(product_monotone.lemma)
