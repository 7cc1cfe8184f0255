"""Apply a formula of the document to a step: rewrite with an equation, or find the instances that bear on it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import combinations, count

from symbolic import kernel
from symbolic.kernel import Theorem
from symbolic.prover import polynomials
from symbolic.prover.matching import matches
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased
from symbolic.terms.build import outcome
from symbolic.terms.errors import SortError
from symbolic.terms.inspection import (
    ORDERS,
    as_app,
    as_difference,
    as_lambda,
    atoms,
    core_of,
    head,
    is_relation,
    size,
    spine,
)
from symbolic.terms.logic import Implies, closure, conjuncts, is_app
from symbolic.terms.memory import memo
from symbolic.terms.sorts import INT, OUTCOME, is_function
from symbolic.terms.tree import App, Call, Lam, Num, Term, Var, children, substitute, subterms, transform

_MOST_REWRITES, _MOST_EXPANSIONS, _MOST_PARTIAL = 4, 10, 12
_ARITHMETIC = (ops.ADD, ops.SUB, ops.MUL, ops.NEG, ops.DIV)


@dataclass(frozen=True, eq=False)
class General:
    """A relation for all values of `unknowns`. `source` is whatever it was read from."""

    relation: Term
    unknowns: tuple[Var, ...]
    source: object
    is_guarded: bool = False  # conditions on the unknowns were left out

    @cached_property
    def closed(self) -> Term:
        return closure(self.unknowns, self.relation)


def generals(term: Term, letters: frozenset[str], source: object) -> Iterator[General]:
    """Each relation of a formula, for all values of its quantified variables and of some letters."""
    free = sorted((v for v in term.free if v.name in letters and not is_function(v.sort)), key=str)
    unknowns = [Var(f"?{v.name}", v.sort) for v in free]
    pending = [(substitute(erased(term), dict(zip(free, unknowns, strict=True))), tuple(unknowns), False)]
    while pending:
        part, own, is_guarded = pending.pop()
        if is_app(part, ops.FORALL):
            variable = Var(f"?{len(own)}", as_lambda(part.args[0]).domain)
            pending.append((part.args[0](variable), (*own, variable), is_guarded))
        elif is_app(part, ops.IMPLIES) and len(own) > len(unknowns):
            pending.append((part.args[1], own, True))
        elif is_app(part, ops.AND):
            pending += [(each, own, is_guarded) for each in conjuncts(part)]
        else:
            yield General(part, tuple(v for v in own if v in part.free), source, is_guarded)


def says_the_same(first: Term, second: Term) -> bool:
    """Whether two relations differ only in which side their terms stand on."""
    ours, theirs = (as_difference(core_of(erased(each))) for each in (first, second))
    if ours is None or theirs is None or (ours[0] is ops.EQ) != (theirs[0] is ops.EQ):
        return erased(first) == erased(second)
    try:
        mine, other = polynomials.polynomial(ours[1]), polynomials.polynomial(theirs[1])
    except polynomials.TooLarge:
        return ours[1] == theirs[1]
    return mine == other or (ours[0] is ops.EQ and not polynomials.plus(mine, other))


def _local(depth: int, binder: Lam) -> Var:
    return Var(f"bound {depth}", binder.domain)


@memo
def sites(term: Term, depth: int = 0) -> tuple[Term, ...]:
    """The parts of a term, with a variable named by its depth for each binder around them."""
    if isinstance(term, Lam):
        return sites(term(_local(depth, term)), depth + 1)
    inside = (
        site for part in (spine(term)[1] if isinstance(term, Call) else children(term)) for site in sites(part, depth)
    )
    return tuple(dict.fromkeys((term, *inside)))


def _values(pattern: Term, site: Term, general: General) -> Iterator[dict[Var, Term]]:
    if head(pattern) is head(site) or head(pattern) == head(site):
        yield from map(dict, matches(pattern, site, frozenset(general.unknowns), {}))


def _is_rigid(term: Term, general: General) -> bool:
    """Whether it has some symbol of its own, and so does not match just anything."""
    return head(term) not in general.unknowns and bool(term.free - set(general.unknowns))


@dataclass(frozen=True, eq=False)
class Rewrite:
    general: General
    left: Term
    is_reversed: bool

    def at(self, site: Term) -> Theorem | None:
        values = next(_values(self.left, site, self.general), None)
        if values is None or substitute(self.left, values) != site:
            return None
        try:
            instance = kernel.specialise(
                kernel.assume(self.general.closed), *(values[v] for v in self.general.unknowns)
            )
        except kernel.NotApplicable:
            return None
        return kernel.symmetric(instance) if self.is_reversed else instance


def rewrites(general: General) -> Iterator[Rewrite]:
    if not (is_app(general.relation, ops.EQ) and is_relation(general.relation)):
        return
    for form in (general, *_shifted(general)):
        left, right = as_app(form.relation).args
        for is_reversed, (own, other) in enumerate(((left, right), (right, left))):
            is_plain = not is_app(own, *_ARITHMETIC) or (
                is_app(own, ops.DIV, ops.MUL) and not isinstance(other, Num) and size(own) > 2
            )
            if is_plain and _is_rigid(own, form) and own.free.issuperset(form.unknowns) and own not in sites(other):
                yield Rewrite(form, own, bool(is_reversed))


def _shifted(general: General) -> Iterator[General]:
    """`x_{t+1} = f(x_t)` also says `x_t = f(x_{t-1})`, and the other way round."""
    left = as_app(general.relation).args[0]
    for index in (v for v in general.unknowns if v.sort is INT and isinstance(left, Call)):
        arguments = spine(left)[1]
        if index + 1 in arguments:
            yield General(_a_step_back(general.relation, index), general.unknowns, general.source, general.is_guarded)


def _a_step_back(relation: Term, index: Var) -> Term:
    moved = substitute(relation, {index: index - 1})
    return transform(moved, lambda part, _: index if part == index - 1 + 1 else None)


def rewritten(term: Term, rule: Rewrite, only: Term | None = None, depth: int = 0) -> Theorem | None:
    """The term equals itself with a rule applied to its outermost matches, or to the one site `only`."""
    if term.free.isdisjoint(rule.left.free):
        return None
    if (only is None or term == only) and (found := rule.at(term)) is not None:
        return found
    if isinstance(term, Call):
        equations = [each for part in spine(term)[1] if (each := rewritten(part, rule, only, depth)) is not None]
        return kernel.rewrite(term, *equations) if equations else None
    if not isinstance(term, App):
        return None
    parts: list[Theorem | None] = []
    for part in term.args:
        if not isinstance(part, Lam):
            parts.append(rewritten(part, rule, only, depth))
            continue
        variable = _local(depth, part)
        inner = None if is_function(part.body.sort) else rewritten(part(variable), rule, only, depth + 1)
        parts.append(inner and kernel.generalise(variable, inner))
    return kernel.congruence(term, parts) if any(parts) else None


@memo
def _features(term: Term) -> frozenset[object]:
    parts = subterms(term)
    return frozenset(
        (
            *term.free,
            *(part for part in parts if isinstance(part, Call) and not part.loose and not is_function(part.sort)),
        )
    )


def _unlikeness(statement: Term) -> float:
    """How much stands on one side only."""
    core = core_of(statement)
    if not is_app(core, *ops.RELATIONS):
        return 0
    differing = _features(core.args[0]) ^ _features(core.args[1])
    return sum(1 if isinstance(feature, Var) else 0.4 for feature in differing)


@dataclass(frozen=True)
class Variant:
    """A statement, and the kernel's proof that some equations make the step the same as it."""

    statement: Term
    equivalence: Theorem
    rules: tuple[Rewrite, ...]

    @property
    def used(self) -> tuple[General, ...]:
        return tuple(rule.general for rule in self.rules)


def replayed(variant: Variant, term: Term) -> Term:
    """Another term, rewritten everywhere by the same equations."""
    for rule in variant.rules:
        with suppress(SortError):
            term = as_app(found.conclusion).args[1] if (found := rewritten(term, rule)) else term
    return term


def sides_of(statement: Term) -> tuple[Term, Term] | None:
    """Of a comparison of numbers, which may be claimed at every outcome."""
    if is_app(statement, ops.FORALL) and as_lambda(statement.args[0]).domain is OUTCOME:
        statement = statement.args[0](outcome())
    return (
        (statement.args[0], statement.args[1])
        if is_app(statement, *ORDERS, ops.EQ) and is_relation(statement)
        else None
    )


def variants(statement: Term, rules: Sequence[Rewrite]) -> Iterator[Variant]:
    """The step after a few rewrites. Those whose sides are most alike come first."""
    start = erased(statement)
    pending: list[tuple[float, int, Variant]] = []
    seen, order, current = {start}, count(), Variant(start, kernel.reflexive(start), ())
    expansions, unlikeness = 0, _unlikeness(start)
    while True:
        for rank, rule in enumerate(rules if len(current.used) < _MOST_REWRITES else ()):
            for step in _applications(current.statement, rule):
                result = as_app(step.conclusion).args[1]
                if result not in seen and size(result) < 4 * size(start) + 200:
                    seen.add(result)
                    variant = Variant(result, kernel.transitive(current.equivalence, step), (*current.rules, rule))
                    heappush(
                        pending, (_unlikeness(result) + 0.3 * len(variant.used) + 0.02 * rank, next(order), variant)
                    )
        while pending:
            yield (current := heappop(pending)[2])
            if (expansions := expansions + 1) <= _MOST_EXPANSIONS and (
                expansions <= 2 or _unlikeness(current.statement) < unlikeness
            ):
                break
        else:
            return


def _applications(statement: Term, rule: Rewrite) -> Iterator[Theorem]:
    """Everywhere, at one site, or on one side."""
    if not statement.free.issuperset(rule.left.free - set(rule.general.unknowns)):
        return
    found = [site for site in sites(statement) if next(_values(rule.left, site, rule.general), None) is not None]
    for only in (None, *found[:4]) if len(found) > 1 else found:
        try:
            if (whole := rewritten(statement, rule, only)) is None:
                continue
            yield whole
            sides = [rewritten(side, rule, only) for side in statement.args] if is_relation(statement) else []
            if sides and all(sides):
                yield from (kernel.congruence(as_app(statement), each) for each in ([sides[0], None], [None, sides[1]]))
        except SortError:
            continue  # a real number cannot stand where an integer does


def instances(statement: Term, general: General) -> list[tuple[float, Term]]:
    """The instances of a relation at the parts of a statement, each with the share of its terms found there."""
    found, present = [], sites(erased(statement))
    for instance in dict.fromkeys(substitute(general.relation, values) for values in _choices(general, present)):
        own = [atom for atom in atoms(instance) if atom.free]
        share = sum(atom in present for atom in own) / max(len(own), 1)
        local = sorted((v for v in instance.free if v.name.startswith("bound ")), key=str)
        guards = [each for each in kernel.obligations(instance) if not each.free.isdisjoint(local)]
        if not is_relation(instance) or instance.args[0] != instance.args[1]:
            found.append((share, closure(local, Implies(*guards, instance))))
    return sorted(found, key=lambda pair: -pair[0])[:3]


def _choices(general: General, present: Sequence[Term]) -> list[dict[Var, Term]]:
    """Values for all its unknowns, from one or two of its terms that match parts of a statement."""
    if not general.unknowns:
        return [{}]
    unknowns = set(general.unknowns)
    keys = [
        part
        for part in sites(general.relation)
        if part is not general.relation and _is_rigid(part, general) and not unknowns.isdisjoint(part.free)
        if not any(v.name.startswith("bound ") for v in part.free)
    ]
    keys = sorted(keys, key=lambda part: -size(part))[:6]
    matched = [values for key in keys for site in present for values in _values(key, site, general)]
    partial = [values for values in matched if len(values) < len(unknowns)][:_MOST_PARTIAL]
    joined = [one | other for one, other in combinations(partial, 2) if one | other == other | one]
    return [values for values in (*matched, *joined) if len(values) == len(unknowns)]
