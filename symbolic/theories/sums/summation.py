"""A sum over a range of integers, as an `Average`."""

from collections.abc import Sequence

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import linearity
from symbolic.prover.averages import Argument, Average, Combination, Parts
from symbolic.prover.context import Context
from symbolic.prover.derived import linear, right, use
from symbolic.prover.linearity import nested
from symbolic.terms import ops
from symbolic.terms.inspection import as_lambda
from symbolic.terms.logic import Eq, Implies, between
from symbolic.terms.tree import App, Term, Var, bind


def for_each_index(ends: Sequence[Term], index: Var, theorem: Theorem) -> Theorem:
    """From a theorem that may assume the index to lie between the ends, that it holds for each such index."""
    return kernel.generalise(index, kernel.discharge(between(ends[0], index, ends[1]), theorem))


def termwise(total: App, index: Var, equation: Theorem) -> Theorem:
    """|- a sum or product = the one with another body, from body = other for an index in range."""
    other = bind(index, right(equation), as_lambda(total.args[2]).name)
    axiom = use(f"{total.op.name.lower()}_congruent", *total.args, other)
    return kernel.modus_ponens(axiom, for_each_index(total.args, index, equation))


class Summation(Average):
    op = ops.SUM

    @property
    def mass(self) -> Term:
        return self.place[1] - self.place[0] + 1

    def of_one(self, context: Context) -> Theorem | None:
        return context.knowing(use("sum_constant", *self.place, 1)).evident(Eq(self.of(1), self.mass))

    def inside(self, context: Context) -> Context:
        return context.supposing(between(self.place[0], self.point, self.place[1]))

    def throughout(self, context: Context, about: Term, argue: Argument) -> Theorem | None:
        each = argue(self.inside(context))
        return each and for_each_index(self.place, self.point, each)

    def congruent(self, first: Term, second: Term, each: Theorem) -> Theorem:
        return kernel.modus_ponens(use("sum_congruent", *self.of(first).args, bind(self.point, second)), each)

    def nonnegative(self, context: Context, body: Term, each: Theorem) -> Theorem:
        return kernel.modus_ponens(use("sum_nonnegative", *self.of(body).args), each)

    def positive(self, context: Context, body: Term, each: Theorem) -> Theorem | None:
        low, high = self.place
        has_a_term = context.evident(between(low, low, high))
        if has_a_term is None:
            return None
        weakly = linear(Implies(between(low, self.point, high), body >= 0), kernel.specialise(each, self.point))
        above_each = kernel.split(self.nonnegative(context, body, kernel.generalise(self.point, weakly)))[1]
        return linear(self.of(body) > 0, has_a_term, *(kernel.specialise(fact, low) for fact in (each, above_each)))

    def combination(self, context: Context, body: Term, parts: Parts) -> Combination:
        def split(constant: Term, first: Term, rest: Term) -> Theorem:
            return use("sum_linear", *self.place, constant, bind(self.point, first), bind(self.point, rest))

        nothing = linear(Eq(self.of(0), 0), use("sum_constant", *self.place, 0))
        arranged = termwise(self.of(body), self.point, kernel.identity(body, nested(parts)))
        return Combination(kernel.conjoin(), kernel.transitive(arranged, linearity.distributed(parts, nothing, split)))
