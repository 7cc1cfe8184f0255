"""Open intervals of the real line, and where to cut them so that a formula has no kink inside."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover.derived import right
from symbolic.prover.integrals.scope import Scope, Stuck, Undecided, X, over, varies
from symbolic.terms import ops
from symbolic.terms.build import exp, log, sqrt
from symbolic.terms.inspection import ZERO, is_relation
from symbolic.terms.logic import is_app, within
from symbolic.terms.tree import App, Term

MOST_CUTS = 12


@dataclass(frozen=True)
class Region:
    """None is an infinite end."""

    low: Term | None = None
    high: Term | None = None

    @cached_property
    def guard(self) -> Term:
        return within(X, self.low, self.high)

    @property
    def ends(self) -> list[Term]:
        return [end for end in (self.low, self.high) if end is not None]

    def halves(self, point: Term) -> tuple[Region, Region]:
        return Region(self.low, point), Region(point, self.high)

    def contains(self, scope: Scope, point: Term) -> bool:
        if self.low is not None and scope.sign(point - self.low) <= 0:
            return False
        return self.high is None or scope.sign(self.high - point) > 0

    def ordered(self, scope: Scope) -> list[Theorem]:
        """That it is not empty."""
        return [] if self.low is None or self.high is None else [scope.require(self.low < self.high)]


LINE = Region()


def kink(scope: Scope, region: Region, undecided: Undecided) -> Term:
    """A point of the region at which an undecided condition changes. One about parameters alone is passed on."""
    condition = undecided.condition
    if not varies(condition):
        raise undecided
    if is_relation(condition):
        for point in _solutions(scope, scope.given(region.guard), condition.args[0] - condition.args[1]):
            if region.contains(scope, point := scope.value(point)):
                return point
    raise Stuck(f"cannot tell where {condition}")


def _solutions(scope: Scope, inside: Scope, vanishing: Term) -> Iterator[Term]:
    """Where a term is 0, if it is linear in x, x**2, or the logarithm or exponential of such a term."""
    quotient = inside.quotient(vanishing)
    moving = [atom for atom in quotient.present(quotient.above) if varies(atom)]
    if len(moving) != 1:
        return
    (atom,), parts = moving, quotient.coefficients(quotient.above, moving[0])
    degree = max(parts)
    if atom == X and degree == 2:
        c, b, a = (quotient.term(parts[k]) if k in parts else ZERO for k in range(3))
        if scope.sign(a) and (sign := scope.sign(b**2 - 4 * a * c)) >= 0:
            root = sqrt(b**2 - 4 * a * c) if sign else ZERO
            yield from ((-b - root) / (2 * a), (-b + root) / (2 * a))
    elif parts.keys() <= {0, 1} and scope.sign(quotient.term(parts[1])):
        value = -quotient.term(parts[0]) / quotient.term(parts[1]) if 0 in parts else ZERO
        if atom == X:
            yield value
        elif is_app(atom, ops.LOG):
            yield from _solutions(scope, inside, atom.args[0] - exp(value))
        elif is_app(atom, ops.EXP) and scope.sign(value) > 0:
            yield from _solutions(scope, inside, atom.args[0] - log(value))


def partition[Found](
    scope: Scope, work: Callable[[Scope], Found], region: Region = LINE, cuts: int = MOST_CUTS
) -> list[tuple[Region, Found]]:
    """What the work gives on each piece, from left to right, with a cut wherever it needs one."""
    try:
        return [(region, work(scope.given(region.guard)))]
    except Undecided as undecided:
        point = kink(scope, region, undecided)
    if not cuts:
        raise Stuck("too many kinks")
    return [piece for half in region.halves(point) for piece in partition(scope, work, half, cuts - 1)]


def cuts_of(pieces: Sequence[tuple[Region, object]]) -> list[Term]:
    return [region.low for region, _ in pieces if region.low is not None]


def derivative(scope: Scope, body: Term, point: Term = X) -> Theorem:
    """|- has_derivative(body, point, its slope)"""
    rule = kernel.specialise(kernel.differentiate(over(body)), point)
    assert isinstance(rule.conclusion, App)
    return kernel.modus_ponens(rule, scope.require(rule.conclusion.args[0]))


def slope(body: Term) -> Term:
    """The derivative, unchecked."""
    statement = right(kernel.specialise(kernel.differentiate(over(body)), X))
    assert isinstance(statement, App)
    return statement.args[2]
