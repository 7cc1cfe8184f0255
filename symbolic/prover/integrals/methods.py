"""Choose how to integrate a monomial over a region. Nothing here is believed."""

from dataclasses import dataclass
from fractions import Fraction

from symbolic.prover.integrals import masters
from symbolic.prover.integrals.masters import Master
from symbolic.prover.integrals.monomials import Monomial, proportion
from symbolic.prover.integrals.regions import Region, slope
from symbolic.prover.integrals.scope import Scope, Stuck, X, at, varies
from symbolic.terms.build import exp, log
from symbolic.terms.inspection import ONE, ZERO
from symbolic.terms.tree import Num, Term

UNIT, POSITIVE = Region(ZERO, ONE), Region(ZERO, None)


@dataclass(frozen=True)
class Instance:
    """A master at some parameters, times powers of its statistics."""

    master: Master
    values: tuple[Term, ...]
    counts: tuple[int, ...]

    @property
    def body(self) -> Term:
        return self.master.at(self.master.body(self.counts), self.values)


@dataclass(frozen=True)
class Change:
    """The old variable is `old` of the new one, which is `new` of the old one and ranges over `region`."""

    old: Term
    new: Term
    region: Region


@dataclass(frozen=True)
class Cut:
    point: Term


@dataclass(frozen=True)
class Difference:
    """Integrate over a larger region, and subtract the excess."""

    larger: Region
    excess: Region


@dataclass(frozen=True)
class Antiderivative:
    improper: Term | None = None  # the monomial, if it is unbounded at an end and so must be taken alone


type Method = Instance | Change | Cut | Difference | Antiderivative


def method(scope: Scope, region: Region, monomial: Monomial) -> Method:
    low, high = region.low, region.high
    if monomial.others:
        raise Stuck(str(monomial.others[0]))
    if low is None and high is not None:
        return _affine(scope, region, ZERO, Num(-1))
    if not monomial.bases and X**2 in monomial.rates and monomial.rates.keys() <= {X, X**2}:
        values = monomial.rate(X), -monomial.rate(X**2)
        if low is None:
            return Instance(masters.GAUSSIAN, values, (monomial.degree, 0))
        if high is None:
            return Instance(masters.GAUSSIAN_TAIL, (*values, low), (monomial.degree,))
        return Difference(Region(low, None), Region(high, None))
    if region == POSITIVE and monomial.bases == [X] and not monomial.logs and monomial.rates.keys() == {X, 1 / X}:
        return _two_sided(scope, monomial)
    inside = scope.given(region.guard)
    curved = [part for part in (*monomial.rates, *monomial.bases) if varies(inside.value(slope(part)))]
    if not curved:
        return _of_linear(scope, region, monomial)
    for part in curved:
        if change := _straightening(scope, region, monomial, part):
            return change
    if low is None or high is None or monomial.rates:
        raise Stuck(str(curved[0]))
    return Antiderivative()


def _two_sided(scope: Scope, monomial: Monomial) -> Instance:
    order = scope.value(monomial.exponent(X) + Fraction(3, 2))
    if not (isinstance(order, Num) and order.value.denominator == 1):
        raise Stuck("a Bessel function")
    counts = max(int(order.value), 0), max(-int(order.value), 0)
    return Instance(masters.TWO_SIDED, (-monomial.rate(X), -monomial.rate(1 / X)), counts)


def _straightening(scope: Scope, region: Region, monomial: Monomial, part: Term) -> Method | None:
    """A change that makes a + b*exp(c*x) or a + b*(x - centre)**k linear, or log(x) and its square so."""
    inside = scope.given(region.guard)
    for base in monomial.bases if part in monomial.rates else ():
        if part == log(base) ** 2 and not varies(inside.value(slope(base))):
            return _logarithmic(scope, region, _root(scope, inside, base))
    # The second derivative over the first is c for the exponential, and (k - 1)/(x - centre) for the power.
    ratio, above, below = proportion(inside, slope(slope(part)), slope(part))
    moving = [atom for atom in ratio.present(below) if varies(atom)]
    if any(map(varies, ratio.present(above))) or moving not in ([], [X]):
        return None
    if not moving:
        return _exponential(scope, region, scope.value(ratio.factored(above, below)))
    line = ratio.coefficients(below, X)
    if max(line) > 1 or X in monomial.rates:  # straightening the one would bend the other
        return None
    centre = scope.value(ratio.factored(-line.get(0, 0 * below), line[1]))
    exponent = scope.value(1 + ratio.factored(above, line[1]))
    if centre != ZERO:
        return _affine(scope, region, centre, ONE)
    if exponent == ZERO:
        return _logarithmic(scope, region, ZERO)
    if part not in monomial.rates and not _vanishes_or_spans(scope, region, part):
        return _to_centre(scope, region) if region.high is None and not monomial.rates else None
    if region.contains(scope, ZERO):
        return Cut(ZERO)
    if region.high is not None and scope.sign(region.high) <= 0:
        return _affine(scope, region, ZERO, Num(-1))
    return _power(scope, region, exponent) if scope.sign(exponent) else None


def _to_centre(scope: Scope, region: Region) -> Method:
    return Cut(ZERO) if region.contains(scope, ZERO) else Difference(POSITIVE, Region(ZERO, region.low))


def _vanishes_or_spans(scope: Scope, region: Region, base: Term) -> bool:
    """Whether a power will make a Beta integral of it: each end is 0, infinite or a root of the base."""
    return all(end == ZERO or scope.value(at(base, end)) == ZERO for end in region.ends)


def _of_linear(scope: Scope, region: Region, monomial: Monomial) -> Method:
    """The exponent and the bases are linear."""
    low, high, inside = region.low, region.high, scope.given(region.guard)
    if low is None:
        return Cut(ZERO)
    roots = [_root(scope, inside, base) for base in monomial.bases]
    outside = [root for root in roots if all(scope.sign(root - end) for end in region.ends)]
    if high is None and not roots and not monomial.rates:  # a polynomial goes the way of the powers beside it
        if scope.sign(low) <= 0:
            return Cut(ONE)
        outside = [ZERO]
    if high is None and not outside:
        if region != POSITIVE:
            return _affine(scope, region, low, ONE)
        return Instance(masters.GAMMA, (monomial.exponent(X) + 1, -monomial.rate(X)), (monomial.logs.get(X, 0), 0))
    if high is not None and not roots and monomial.rates:
        return Antiderivative()
    if monomial.rates:
        raise Stuck("an incomplete Gamma integral")
    if high is None:
        root = outside[0]
        return Change(root + (low - root) / X, (low - root) / (X - root), UNIT)
    if not outside:
        if region != UNIT:
            return _affine(scope, region, low, high - low)
        bases = X, inside.value(1 - X)
        values = tuple(monomial.exponent(base) + 1 for base in bases)
        return Instance(masters.BETA, values, tuple(monomial.logs.get(base, 0) for base in bases))
    if len(roots) == 1:
        return _logarithmic(scope, region, roots[0])
    return Antiderivative(monomial.term if vanishing_log(scope, region, monomial) is not None else None)


def vanishing_log(scope: Scope, region: Region, monomial: Monomial) -> Term | None:
    """An end at which the argument of a logarithm vanishes."""
    return next((end for end in region.ends for base in monomial.logs if scope.value(at(base, end)) == ZERO), None)


def _root(scope: Scope, inside: Scope, line: Term) -> Term:
    return scope.value(-at(line, ZERO) / inside.value(slope(line)))


def _image(scope: Scope, increasing: bool, low: Term | None, high: Term | None) -> Region:
    ends = [None if end is None else scope.value(end) for end in (low, high)]
    return Region(*ends) if increasing else Region(*reversed(ends))


def _affine(scope: Scope, region: Region, shift: Term, scale: Term) -> Change:
    new = (X - shift) / scale
    ends = (None if end is None else at(new, end) for end in (region.low, region.high))
    return Change(shift + scale * X, new, _image(scope, scope.sign(scale) > 0, *ends))


def _exponential(scope: Scope, region: Region, rate: Term) -> Change:
    new, increasing = exp(rate * X), scope.sign(rate) > 0
    ends = [None if end is None else at(new, end) for end in (region.low, region.high)]
    vanishing = 0 if increasing else 1  # if this end is infinite, the exponential tends to 0 there
    if ends[vanishing] is None:
        ends[vanishing] = ZERO
    return Change(log(X) / rate, new, _image(scope, increasing, *ends))


def _logarithmic(scope: Scope, region: Region, root: Term) -> Change:
    if region.high is not None and scope.sign(root - region.high) >= 0:
        return _affine(scope, region, root, Num(-1))
    if root != ZERO:
        return _affine(scope, region, root, ONE)
    ends = (None if end is None or not scope.sign(end) else log(end) for end in (region.low, region.high))
    return Change(exp(X), log(X), _image(scope, True, *ends))


def _power(scope: Scope, region: Region, exponent: Term) -> Change:
    assert region.low is not None
    increasing = scope.sign(exponent) > 0
    low = region.low**exponent if scope.sign(region.low) else ZERO if increasing else None
    high = region.high**exponent if region.high is not None else None if increasing else ZERO
    return Change(X ** scope.value(1 / exponent), X**exponent, _image(scope, increasing, low, high))
