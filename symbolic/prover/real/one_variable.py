"""A goal f >= 0 as one about a function of one variable, and the points from which to look at that function."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbolic import kernel
from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.calculus import derivative
from symbolic.prover.derived import right
from symbolic.prover.polynomials import product
from symbolic.prover.real import laws
from symbolic.prover.real.problem import Problem
from symbolic.prover.real.quotients import Polynomial, Quotient, factorised, power
from symbolic.prover.real.rearranging import compared_with_zero
from symbolic.prover.real.samples import simple, value
from symbolic.prover.real.solving import zeros
from symbolic.terms import ops
from symbolic.terms.inspection import (
    ONE,
    ZERO,
    applications,
    is_relation,
    leaves,
    size,
    transcendentals,
    unknowns,
    variables,
)
from symbolic.terms.logic import is_app
from symbolic.terms.sorts import REAL
from symbolic.terms.tree import App, Num, Term, Var, replace, substitute

_MOST_VARIABLES = 6


def difficulty(term: Term) -> float:
    """A guess at how hard it is to find the sign of a term."""
    return 6 * len(transcendentals(term)) + len(applications(term)) + 2 * len(variables(term)) + size(term) / 40


@dataclass(frozen=True)
class View:
    """`function` is the term of the goal divided by `scale`, which is positive."""

    problem: Problem
    x: Var
    function: Term
    scale: Term

    @property
    def slope(self) -> Term:
        return derivative(self.function, self.x)[0]

    @cached_property
    def rising(self) -> Term:
        """In normal form, that the derivative is not negative."""
        return right(self.problem.normal.statement(self.slope >= 0))

    @cached_property
    def slope_factor(self) -> Term | None:
        """What is left of the derivative without its factors of known sign."""
        return self.rising.args[0] if is_relation(self.rising) else None

    def at(self, point: Term) -> Term:
        return substitute(self.function, {self.x: point})

    def concluded(self, theorem: Theorem) -> Theorem:
        """The goal, from the same statement about the function."""
        goal, known = self.problem.goal, self.problem.known
        assert isinstance(goal, App)
        scaling = kernel.modus_ponens(laws.scaling(goal.op)(self.function, self.scale), known.require(self.scale > 0))
        product_ = self.function * self.scale
        same = self.problem.normal.equal(product_, goal.args[0])
        if same is None:
            raise NotApplicable("the view is not of the goal")
        scaled = kernel.convert(kernel.symmetric(scaling), theorem)
        return kernel.convert(kernel.congruence(goal.op(product_, 0), [same, None]), scaled)

    def reaching(self, *ends: Term) -> View:
        """The same function, written so that it is continuous at ends where a logarithm's argument vanishes."""
        normal, function = self.problem.normal, self.function
        logs = [
            atom
            for atom in applications(function)
            if atom.op is ops.LOG
            and self.x in atom.free
            and any(right(normal.form(substitute(atom.args[0], {self.x: end}))) == ZERO for end in ends)
        ]
        if not logs:
            return self
        quotient = Quotient(function, self.problem.known.nonzero(function))
        rest, blocks = quotient.above, []
        for atom in set(logs) & set(quotient.present(rest)):
            coefficients = quotient.coefficients(rest, atom)
            inner = quotient.polynomial(atom.args[0])
            if inner is not None and max(coefficients) == 1 and (coefficients[1] % inner).is_zero():
                blocks.append(quotient.term(coefficients[1] / inner) * (atom.args[0] * atom))
                rest = coefficients.get(0, 0 * rest)
        written = sum(blocks, quotient.term(rest)) / quotient.term(quotient.below)
        powers = {atom: raised for atom in leaves(written) if (raised := _as_power(atom, logs)) is not None}
        return View(self.problem, self.x, replace(written, powers), self.scale)


def _as_power(atom: Term, logs: list[App]) -> Term | None:
    """exp(c*log(u)) as u**c."""
    if is_app(atom, ops.EXP):
        for log in logs:
            if log in leaves(atom.args[0]):
                return log.args[0] ** replace(atom.args[0], {log: ONE})
    return None


def views(problem: Problem) -> list[View]:
    """For each variable the goal's own term, and its quotients that have a simpler derivative."""
    compared = compared_with_zero(problem)
    if compared is None or len(names := variables(compared[1])) > _MOST_VARIABLES:
        return []
    term, found = compared[1], []
    _, quotient = problem.normal.quotient(right(problem.normal.form(term)))
    for x in names:
        under_gamma = any(atom.op is ops.GAMMA and x in unknowns(atom) for atom in applications(term))
        if isinstance(x, Var) and x.sort is REAL and not under_gamma:  # nothing is known of that derivative
            for scale in dict.fromkeys([ONE, *_scales(problem, quotient, x)]):
                function = term if scale == ONE else right(problem.normal.form(term / scale))
                try:
                    derivative(function, x)
                except NotApplicable:
                    break
                found.append(View(problem, x, function, scale))
    return found


def _scales(problem: Problem, quotient: Quotient, x: Var) -> Iterator[Term]:
    if (origin := problem.search.origins.get(problem.goal)) is not None:
        _, before = problem.normal.quotient(right(problem.normal.form(origin)))
        yield _signed_part(problem, before, before.below, x)
    for atom in quotient.present(quotient.above):
        if x in atom.free and atom in transcendentals(atom):
            coefficients = quotient.coefficients(quotient.above, atom)
            degree = max(coefficients)
            leading = _signed_part(problem, quotient, coefficients[degree], x)
            if is_app(atom, ops.LOG):
                yield leading
            elif is_app(atom, ops.EXP) and 0 in coefficients:
                yield _signed_part(problem, quotient, coefficients[0], x)
                yield product([leading, power(atom, degree)])


def _signed_part(problem: Problem, quotient: Quotient, polynomial: Polynomial, x: Var) -> Term:
    """The factors that hold x and have a known sign, made positive."""
    factors = [(factor, count) for factor, count in factorised(polynomial)[1] if x in quotient.term(factor).free]
    signed = [(problem.normal.sign(quotient, factor), factor, count) for factor, count in factors]
    return product(power(quotient.term(sign * factor), count) for sign, factor, count in signed if sign)


def edges(problem: Problem, x: Var) -> list[Term]:
    """The values of x at which a hypothesis turns from true to false."""
    bounds = [h for h in problem.hypotheses if is_relation(h) and x in unknowns(h)]
    found = (zero for h in bounds for zero in zeros(h.args[0] - h.args[1], x, problem.normal))
    return list(dict.fromkeys(right(problem.normal.form(zero)) for zero in found))


def landmarks(view: View) -> list[Term]:
    """Where the function may be least: at an edge, where its derivative vanishes, or where its atoms are simplest."""
    problem, x = view.problem, view.x
    found = edges(problem, x)
    if view.slope_factor is not None:
        found += zeros(view.slope_factor, x, problem.normal)
    found += [ZERO, ONE, Num(Fraction(1, 2)), *(other for other in variables(view.function) if other != x)]
    moving = [atom for atom in transcendentals(view.function) if x in atom.free]
    logs = [atom.args[0] for atom in moving if atom.op is ops.LOG]
    simplest = [atom.args[0] for atom in moving if atom.op is ops.EXP] + [argument - 1 for argument in logs] + logs
    simplest += [one - other for position, one in enumerate(logs) for other in logs[:position]]
    found += [zero for term in simplest[:12] for zero in zeros(term, x, problem.normal)]
    return list(dict.fromkeys(found))


def extent(problem: Problem, x: Term) -> tuple[Fraction | None, Fraction | None]:
    """Numerals between which the hypotheses keep a variable; None where they allow no end."""
    seen = problem.samples.values(x)
    if not seen:
        return None, None
    closed = [value(edge, {}) for edge in edges(problem, x) if not unknowns(edge)] if isinstance(x, Var) else []
    ends: list[Fraction | None] = []
    for sign in (-1, 1):
        farthest = max(sign * number for number in seen)
        exact = [simple(sign * number, 1e-12) for number in closed if sign * number >= farthest - 1e-9]
        rounded = [Fraction(math.ceil(number * 1024), 1024) for number in exact]
        guesses = [Fraction(math.ceil(farthest * scale), scale) for scale in (8, 2, 1)]
        candidates = [end for end in exact if end.denominator < 10**5] + rounded + guesses
        relation = ops.LE if sign > 0 else ops.GE
        shown = (sign * end for end in sorted(set(candidates)) if problem.known.holds(relation(x, sign * end)))
        ends.append(next(shown, None))
    return ends[0], ends[1]
