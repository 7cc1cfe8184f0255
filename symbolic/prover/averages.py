"""Sums and integrals, treated alike: what holds at each point holds of the whole, and constants come out.

This is the one place where a pointwise relation is lifted. A theory says how, for its binder, in a subclass.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeGuard

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.context import Context
from symbolic.prover.derived import linear, pieces, right
from symbolic.prover.linearity import nested
from symbolic.terms import ops
from symbolic.terms.defining import unfolded
from symbolic.terms.inspection import ONE, ZERO, as_app, at_new_variable, is_named_integral
from symbolic.terms.logic import is_app
from symbolic.terms.tree import App, Num, Op, Term, TermLike, Var, bind

type Argument = Callable[[Context], Theorem | None]
"""Proves a claim about one point, given what is known there."""
type Parts = Sequence[tuple[Term, Term]]
"""A linear combination: each constant, and the body that it multiplies."""


class Combination(NamedTuple):
    exists: Theorem  # that the average has a value, if that needs saying
    equation: Theorem  # the average of c1*f1 + (c2*f2 + ... + 0) = the same combination of averages


@dataclass(frozen=True)
class Average(ABC):
    """The sum over one range, or the integral against one measure, of terms in `point`."""

    op: ClassVar[Op]
    place: tuple[Term, ...]  # the ends of the range, or the measure
    point: Var

    def of(self, body: TermLike) -> App:
        return self.op(*self.place, bind(self.point, body))

    def body_of(self, term: Term) -> Term | None:
        """The body, if the term is this very average of one."""
        return term.args[-1](self.point) if is_app(term, self.op) and term.args[:-1] == self.place else None

    @property
    @abstractmethod
    def mass(self) -> Term | None:
        """The average of 1, if it has a formula."""

    @abstractmethod
    def of_one(self, context: Context) -> Theorem | None:
        """|- the average of 1 = the mass."""

    def inside(self, context: Context) -> Context:
        """The context, with what the binder itself says of the point."""
        return context

    @abstractmethod
    def throughout(self, context: Context, about: Term, argue: Argument) -> Theorem | None:
        """What `argue` shows at the point holds for each index, or almost everywhere. `about` selects the facts."""

    @abstractmethod
    def congruent(self, first: Term, second: Term, each: Theorem) -> Theorem:
        """|- the averages of two bodies are equal, if the bodies are equal `throughout`."""

    @abstractmethod
    def nonnegative(self, context: Context, body: Term, each: Theorem) -> Theorem | None:
        """|- the average is nonnegative, and what makes the body vanish with it; if the body is so `throughout`."""

    @abstractmethod
    def positive(self, context: Context, body: Term, each: Theorem) -> Theorem | None:
        """|- the average is positive, if the body is so `throughout`."""

    @abstractmethod
    def combination(self, context: Context, body: Term, parts: Parts) -> Combination | None:
        """Linearity, for a body that algebra shows to be this combination."""

    # A change of measure, for the averages that have one

    def weighted_body_of(self, context: Context, total: App) -> Term | None:
        """The body that this average takes to a total of its own kind over another place."""
        return None

    def underlying(self, context: Context) -> list[tuple[Average, Term]]:
        """Each average that this one is a weighted case of, with the weight."""
        return []

    def units(self, context: Context) -> list[Term]:
        """Bodies whose average is 1, for a constant to be spread over."""
        return []

    def moved_here(self, context: Context, total: App) -> list[Theorem]:
        """The facts that equate a total over one place with a weighted one over another."""
        return []

    # What follows for every average

    def signed(self, context: Context, body: Term, relation: Op, argue: Argument) -> Theorem | None:
        """|- the average is `>=`, `>` or `==` 0, if `argue` shows that of the body. A second conjunct may say more."""
        each = self.throughout(context, body, argue)
        if each is None:
            return None
        if relation is not ops.EQ:
            return (self.nonnegative if relation is ops.GE else self.positive)(context, body, each)
        nothing = self.combination(context, ZERO, [])
        return nothing and kernel.transitive(self.congruent(body, ZERO, each), nothing.equation)

    def lifted(self, context: Context, relation: Op, parts: Parts, argue: Argument) -> Theorem | None:
        """|- a combination of averages has the relation to 0, if `argue` shows that of `nested(parts)`."""
        body = nested(parts)
        sign = self.signed(context, body, relation, argue)
        apart = sign and self.combination(context, body, parts)
        if sign is None or apart is None:
            return None
        return linear(relation(right(apart.equation), 0), next(pieces(sign)), apart.equation)

    def ordered(self, context: Context, small: Term, large: Term, argue: Argument) -> Theorem | None:
        """|- the average of one body is at most that of another, if `argue` shows `small <= large`."""
        parts = [(ONE, large), (Num(-1), small)]

        def at_point(inner: Context) -> Theorem | None:
            found = argue(inner)
            return found and linear(nested(parts) >= 0, found)

        found = self.lifted(context, ops.GE, parts, at_point)
        return found and linear(self.of(small) <= self.of(large), found)


def average_of(context: Context, total: App, *around: Term) -> tuple[Average, Term]:
    """A sum or an integral as an average, and its body. The point is new to the context and to the terms around."""
    total = as_app(unfolded(total)) if is_named_integral(total) else total
    for kind in context.rulebook.averages[total.op]:
        point, body = at_new_variable(total.args[-1], context.free, total.free, *(term.free for term in around))
        return kind(total.args[:-1], point), body
    raise NotApplicable(f"no theory knows {total.op} as an average")


def is_average(term: Term, context: Context) -> TypeGuard[App]:
    return isinstance(term, App) and term.op in context.rulebook.averages.heads
