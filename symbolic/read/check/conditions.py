"""What a document leaves unsaid about the symbols of a step: their signs, their domains, and what custom expects."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property

from symbolic import kernel
from symbolic.prover import polynomials
from symbolic.read.elaborate.reader import HIDDEN_OUTCOMES, domains, is_random
from symbolic.terms import definitions, ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.inspection import ORDERS, spine
from symbolic.terms.logic import TRUE, And, Eq, ForAll, conjuncts, is_app
from symbolic.terms.names import parsed
from symbolic.terms.sorts import INT, REAL, final, is_number
from symbolic.terms.tree import Lam, Num, Term, Var, bind, fresh, opened, substitute, subterms

_FRACTIONS = ("p", "q", "delta", "epsilon", "varepsilon", "alpha", "gamma", "lambda", "theta", "eta", "Delta")
_DENSITIES = ("p", "q", "f", "g")
_COUNTS = ("n", "m", "k", "t", "K", "T", "N", "M", "d")


def relations(term: Term) -> Iterator[Term]:
    """What a hypothesis says, under its quantifiers and their guards."""
    if is_app(term, ops.FORALL) and isinstance(term.args[0], Lam):
        yield from relations(term.args[0].body)
    elif is_app(term, ops.IMPLIES) and term.loose:
        yield from relations(term.args[1])
    elif is_app(term, ops.AND):
        for part in conjuncts(term):
            yield from relations(part)
    else:
        yield term


def _symbols(term: Term) -> frozenset[Var]:
    """The variables of a term, but not those that only say which member of a sequence is meant."""
    head = spine(term)[0]
    return frozenset((head,)) if isinstance(head, Var) else term.free - HIDDEN_OUTCOMES


def ranged_by(facts: Iterable[Term]) -> set[Var]:
    """The variables that the facts compare with numbers, directly or through one another."""
    links = []
    for relation in (part for fact in facts for part in relations(fact)):
        if is_app(relation, *ORDERS, ops.EQ):
            left, right = (side.args[0] if is_app(side, definitions.ABS) else side for side in relation.args)
            links += [(_symbols(left), _symbols(right)), (_symbols(right), _symbols(left))]
        elif is_app(relation, ops.OR):
            links.append((relation.free, frozenset()))
    found: set[Var] = set()
    while more := {v for own, other in links if len(own) == 1 and other <= found for v in own} - found:
        found |= more
    return found


def _each(variable: Var, *, below_one: bool = False) -> Term:
    sorts = list(domains(variable.sort))
    indices = [
        fresh(("ijkl" if sort is INT else "xyzu")[n % 4] + "'" * (n // 4), sort, variable.free)
        for n, sort in enumerate(sorts)
    ]
    member = variable(*indices)
    return ForAll(indices, member < 1 if below_one else member >= 1 if member.sort is INT else member > 0)


def is_symbol(variable: Var) -> bool:
    """Whether it is a letter of the author's, and no unknown notation."""
    return variable.name.replace("_", "").replace("'", "").isalnum()


@dataclass(frozen=True)
class Unsaid:
    statement: Term
    facts: tuple[Term, ...]
    unrestricted: Set[str] = frozenset()  # the names that are said to take any value

    @cached_property
    def ranged(self) -> set[Var]:
        return ranged_by(self.facts)

    @cached_property
    def loose(self) -> list[Var]:
        """The numbers, sequences and functions whose range the text never gives."""
        numbers = (variable for variable in self.statement.free - self.ranged if is_number(final(variable.sort)))
        return sorted(
            (v for v in numbers if v.name not in self.unrestricted),
            key=lambda variable: (variable.name, str(variable.sort)),
        )

    @cached_property
    def positive(self) -> list[Var]:
        """Those of them that are taken to be positive: letters, sizes and mass functions, but no other notation."""
        return [
            v
            for v in self.loose
            if (not is_random(v) or v.name in _DENSITIES) and (is_symbol(v) or re.match(r"\||[pqPfg][(_]|pi\(", v.name))
        ]

    @property
    def sizes(self) -> list[Term]:
        """That counts are at least 1, and that the letters for small things are at most 1."""
        stems = {variable: parsed(variable.name).stem for variable in self.loose if variable.sort is REAL}
        return [
            v >= 1 if stem in _COUNTS else v < 1 for v, stem in stems.items() if stem in (*_COUNTS, *_FRACTIONS[:7])
        ]

    @cached_property
    def signs(self) -> list[Term]:
        """That those are positive, as far as that could matter."""
        is_algebra = is_app(self.statement, ops.EQ) and not any(
            is_app(part, *_SIGNED) for part in subterms(erased(self.statement))
        )
        return [
            _each(v)
            for v in self.positive
            if (not is_algebra or final(v.sort) is INT) and (is_number(v.sort) or final(v.sort) is REAL or is_symbol(v))
        ]

    def domains(self, *, of_all: bool) -> list[Term]:
        """What makes the terms defined: `of_all` of them, or where that turns on something that has no range."""
        stated = {variable for fact in self.facts for variable in fact.free}
        loose = {v for v in self.statement.free if not is_number(final(v.sort))} - stated
        loose |= {v for v in self.loose if v not in stated or not is_random(v)}
        found = []
        for condition in kernel.obligations(self.statement):
            if of_all and condition.free:
                found.append(condition)
            elif not condition.free.isdisjoint(loose):
                found += _on_loose_factors(condition, loose)
        found += [
            stronger for condition in found if of_all and (stronger := _term_by_term(erased(condition))) is not None
        ]
        found += _convergence(self.statement) if of_all else []
        return [condition for condition in found if condition not in self.facts]

    def customary(self, pinned: Set[str]) -> list[Term]:
        """What goes without saying for some letters, unless a directive speaks of them: `n` counts, `p` is below 1."""
        found: list[Term] = []
        for variable in sorted(self.statement.free, key=str):
            stem = parsed(variable.name).stem
            if variable.name in pinned or variable.name in self.unrestricted or is_random(variable):
                continue
            if stem in _COUNTS and variable.sort is REAL and (variable not in self.ranged or stem not in ("t", "d")):
                found.append(definitions.IS_INTEGER(variable))
            if variable not in self.ranged and stem in _COUNTS and is_number(variable.sort):
                found.append(variable >= 3)
            elif variable not in self.ranged and stem in _FRACTIONS and final(variable.sort) is REAL:
                found.append(_each(variable, below_one=True))
        return found

    @property
    def interior(self) -> list[Term]:
        """That no number is at an end of its stated range."""
        ends = [part for fact in self.facts for part in conjuncts(fact) if is_app(part, ops.LE, ops.GE)]
        return [ops.NE(*part.args) for part in ends if any(isinstance(side, Var) for side in part.args)]


_SIGNED = (
    ops.SQRT,
    ops.POW,
    ops.LOG,
    ops.ITE,
    definitions.ABS,
    definitions.MIN,
    definitions.MAX,
    definitions.MAXIMUM,
    definitions.MINIMUM,
)


def _convergence(statement: Term) -> Iterator[Term]:
    """For each geometric series, that its ratio is below 1. The prover cannot tell that from its having a sum."""
    for series in (part for part in subterms(erased(statement)) if is_app(part, definitions.SERIES) and not part.loose):
        index, term = opened(series.args[1])
        if is_app(term, ops.POW) and index not in term.args[0].free:
            base, exponent = term.args
            if exponent == index:
                yield from (base > 0, base < 1)
            elif isinstance(base, Num) and base.value > 1:
                yield substitute(exponent, {index: Num(1)}) < substitute(exponent, {index: Num(0)})


def _term_by_term(condition: Term) -> Term | None:
    """That each term of an integrand is integrable, if the condition is that the whole is."""
    if is_app(condition, ops.FORALL, ops.ALMOST_EVERYWHERE):
        variable, body = opened(condition.args[-1])
        inner = _term_by_term(body)
        return None if inner is None else condition.op(*condition.args[:-1], bind(variable, inner))
    if is_app(condition, ops.IMPLIES):
        inner = _term_by_term(condition.args[1])
        return None if inner is None else ops.IMPLIES(condition.args[0], inner)
    if not is_app(condition, ops.INTEGRABLE):
        return None
    point, body = opened(condition.args[1], condition.free)
    try:
        pieces = And(*_pieces(condition.args[0], point, body))
    except polynomials.TooLarge:
        return None
    return None if pieces in (TRUE, condition) else pieces


def _pieces(measure: Term, point: Var, body: Term) -> Iterator[Term]:
    for monomial in polynomials.collected(polynomials.polynomial(body), point):
        sums = [
            factor
            for factor in monomial
            if is_app(factor, ops.SUM) and point not in And(*(Eq(end, end) for end in factor.args[:2])).free
        ]
        if sums:
            index, summand = opened(sums[0].args[2], body.free, measure.free)
            inner = _pieces(measure, point, polynomials.product([*polynomials.without(monomial, sums[0]), summand]))
            yield from (ForAll((index, sums[0].args[0], sums[0].args[1]), each) for each in inner)
        elif monomial:
            yield ops.INTEGRABLE(measure, bind(point, polynomials.product(monomial)))


def _on_loose_factors(condition: Term, loose: set[Var]) -> list[Term]:
    """Of `a*b > 0`, where the range of `a` is stated, only `b > 0`: the rest would narrow that range."""
    if not is_app(condition, ops.GT, ops.GE, ops.NE) or condition.args[1] != Num(0):
        return [condition]
    factors = list(_factors(condition.args[0]))
    if all(not factor.free or not factor.free.isdisjoint(loose) for factor in factors):
        return [condition]
    return [condition.op(factor, 0) for factor in factors if not factor.free.isdisjoint(loose)]


def _factors(term: Term) -> Iterator[Term]:
    if is_app(term, ops.MUL, ops.DIV):
        for part in term.args:
            yield from _factors(part)
    else:
        yield term
