"""The sign of a product over a range."""

from functools import partial

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.context import Context
from symbolic.prover.derived import Law, inducted, linear, use
from symbolic.prover.gathering import sign_facts
from symbolic.terms import ops
from symbolic.terms.build import reals
from symbolic.terms.logic import Implies
from symbolic.terms.tree import App, Op, bind
from symbolic.theories.sums.summation import for_each_index

_a, _b = reals("a b")
_SIGN_OF_PRODUCT = {op: Law([_a, _b], Implies(op(_a, 0), op(_b, 0), op(_a * _b, 0))) for op in (ops.GE, ops.GT)}


def product_signs(context: Context, product: App) -> list[Theorem]:
    """A product is positive, or nonnegative, if each factor is.

    >>> uses(product_signs, Product(t, exp(f(t))) > 0, n >= 0)
    True
    """
    return sign_facts(context, product, partial(_signed, context, product))


def _signed(context: Context, product: App, relation: Op) -> Theorem | None:
    low, high, factor = product.args
    index, body, inside = context.in_range(product)
    each, reached = inside.holds(relation(body, 0)), context.evident(high >= low - 1)
    if each is None or reached is None:
        return None
    every = for_each_index(product.args[:2], index, each)
    claim = bind(index, Implies(index <= high, relation(ops.PRODUCT(low, index, factor), 0)))
    start = linear(claim(low - 1), use("product_empty", low, low - 1, factor))
    longer = use("product_last", low, index + 1, factor), kernel.specialise(every, index + 1)
    sign = _SIGN_OF_PRODUCT[relation](ops.PRODUCT(low, index + 1 - 1, factor), factor(index + 1))
    step = linear(Implies(index >= low - 1, claim(index), claim(index + 1)), *longer, sign)
    found = inducted(index, claim(index), low - 1, start, step)
    return kernel.modus_ponens(kernel.specialise(found, high), reached, linear(high <= high))
