"""Normal forms: equal sums and expectations are brought to the same polynomial in the simplest ones.

Outside a binder the arithmetic stays as its author wrote it, for the real prover. Inside, it is multiplied out.
"""

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import indicators, polynomials
from symbolic.prover.context import Context, is_definition
from symbolic.prover.derived import Law, left, linear, right, unchanged, use
from symbolic.prover.instances import instances
from symbolic.terms import definitions, ops
from symbolic.terms.build import Abs, reals
from symbolic.terms.inspection import RING, is_arithmetic, is_family_member, spine
from symbolic.terms.logic import Eq, is_app
from symbolic.terms.sorts import INT, PROP, is_measure, is_number
from symbolic.terms.tree import App, Call, Lam, Num, Term, Var

_a, _b = reals("a b")
_ABS_OF_PRODUCT = Law([_a, _b], Eq(Abs(_a * _b), Abs(_a) * Abs(_b)))


def normal(context: Context, term: Term, expand: bool) -> Theorem:
    """|- term = its normal form. With `expand`, its own arithmetic is multiplied out too.

    >>> uses(normal, Eq(Sum(t, (f(t) + 1) * c), c * Sum(t, f(t)) + c * n), n >= 0)
    True
    """
    if isinstance(term, Num) or (isinstance(term, Var) and not context.definitions):
        return kernel.reflexive(term)
    if is_app(term, *context.rulebook.kept_as_written):
        return kernel.reflexive(term)
    expand = term.sort is not PROP and (expand or not is_arithmetic(term))
    key = ("normal", term, expand, context.definitions)
    found = context.recall(key)
    if found is not None:
        return found
    memory = context.search.memory

    def work() -> tuple[Theorem, bool]:
        context.spend(0)
        misses = memory.misses
        try:
            equation = _normal(context, term, expand)
        except polynomials.TooLarge:
            equation = kernel.reflexive(term)
        if term.sort is INT and right(equation).sort is not INT:
            equation = kernel.reflexive(term)
        if memory.misses == misses:
            context.remember(key, equation)
        return equation, memory.misses == misses

    equation, settled = context.once(key, work, (None, False))
    if not settled:
        memory.misses += 1
    return equation or kernel.reflexive(term)


def _normal(context: Context, term: Term, expand: bool) -> Theorem:
    if expand and (is_app(term, *RING, ops.DIV) or next(polynomials.operands(term)) != term):
        return _multiplied_out(context, term)
    step = _step(context, term, expand)
    if step is None or unchanged(step):
        return kernel.reflexive(term)
    return kernel.transitive(step, normal(context, right(step), expand))


def _step(context: Context, term: Term, expand: bool) -> Theorem | None:
    """One move towards the normal form, if any is left."""
    if isinstance(term, Var) or (is_measure(term.sort) and not is_family_member(term)):
        defined = _defined_by_fact(context, term)
        if defined is not None or isinstance(term, Var):
            return defined
    if is_app(term, ops.ITE, definitions.INDICATOR):
        step = indicators.step(context, term, expand)
        if step is not None or expand:
            return step
    if not isinstance(term, App | Call):
        return None
    if isinstance(term, App) and term.op.definition and Lam in map(type, term.args):
        return _by_a_theory(context, term) or kernel.unfold(term)
    inner = _operands(context, term, expand or not is_arithmetic(term))
    if not unchanged(inner) or not isinstance(term, App):
        return inner
    if term.op is definitions.ABS and expand:
        return _size_of_product(term.args[0])
    return _by_a_theory(context, term)


def _by_a_theory(context: Context, term: App) -> Theorem | None:
    return next(filter(None, (rewrite(context, term) for rewrite in context.rulebook.rewrites[term.op])), None)


def _size_of_product(term: Term) -> Theorem | None:
    if is_app(term, ops.MUL):
        return _ABS_OF_PRODUCT(*term.args)
    if is_app(term, ops.EXP):
        return linear(Eq(Abs(term), term), use("exp_positive", *term.args))
    if isinstance(term, Num):
        return linear(Eq(Abs(term), abs(term.value)))
    return linear(Eq(Abs(term), term)) if is_app(term, definitions.INDICATOR, definitions.ABS) else None


def _operands(context: Context, term: App | Call, expand: bool) -> Theorem:
    if isinstance(term, Call):
        return kernel.rewrite(term, *(normal(context, argument, expand) for argument in spine(term)[1]))
    equations = [None if isinstance(part, Lam) else normal(context, part, expand) for part in term.args]
    changed = [None if equation is None or unchanged(equation) else equation for equation in equations]
    return kernel.congruence(term, changed) if any(changed) else kernel.reflexive(term)


def _multiplied_out(context: Context, term: Term) -> Theorem:
    equations = [normal(context, part, True) for part in dict.fromkeys(polynomials.operands(term))]
    rewritten = kernel.rewrite(term, *(equation for equation in equations if not unchanged(equation)))
    value = polynomials.polynomial(right(rewritten))
    result = polynomials.as_term(value)
    if result != right(rewritten):
        rewritten = kernel.transitive(rewritten, kernel.identity(right(rewritten), result))
    for monomial in value:
        reduced = indicators.absorbed(context, monomial)
        if reduced is not None:
            rest = polynomials.as_term({key: c for key, c in value.items() if key != monomial})
            apart = rest + value[monomial] * left(reduced)
            shorter = kernel.rewrite(apart, reduced)
            return kernel.transitive(
                rewritten, kernel.identity(result, apart), shorter, normal(context, right(shorter), True)
            )
    return rewritten


def _defined_by_fact(context: Context, term: Term) -> Theorem | None:
    if not context.definitions:
        return None
    facts = context.stating(ops.EQ) + ([] if is_number(term.sort) else instances(context, [term], rounds=1))
    return next((fact for fact in facts if is_definition(fact.conclusion) and left(fact) == term), None)
