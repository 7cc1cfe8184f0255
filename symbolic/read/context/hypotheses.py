"""Add a hypothesis to a scope, and retire the ranges that it replaces."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbolic.read.context.ranges import bounds, is_superseded, relations, subject
from symbolic.read.formulas.letters import INDEX_LETTERS
from symbolic.read.formulas.readings import only_reading, readings
from symbolic.read.formulas.scope import Fact, Scope, at_every_outcome
from symbolic.read.tex.nodes import Kind, Node, Nodes, Unread, has, letters, sign, written
from symbolic.terms import ops
from symbolic.terms.abbreviations import erased, is_abbreviation
from symbolic.terms.logic import And, conjuncts, is_app
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Call, Term, children, subterms

INTRODUCING = ("let", "for", "for all", "throughout")
LOCAL = "if"
MODEL = "model"
"""The cue of a hypothesis that a declaration implies."""


def read_hypothesis(scope: Scope, nodes: Nodes) -> Term:
    first = only_reading(readings(scope, lambda reader: reader.proposition(nodes), declaring=True))
    if any(is_app(part, ops.LESSSIM) for part in subterms(first.value)):
        raise Unread("a hypothesis cannot hold up to a constant")
    return first.value


def free_indices(scope: Scope, nodes: Nodes) -> list[str]:
    """The letters that only say which member of a sequence is meant, as `i` does in `a_i > 0`."""
    term = read_hypothesis(scope.child(), nodes)
    members = list(_members(term))
    found = []
    for index in sorted(term.free, key=str):
        is_letter = index.sort is INT and index.name in INDEX_LETTERS and index.name.islower()
        is_limit = any(is_app(p, ops.SUM, ops.PRODUCT) and index in p.args[1].free for p in subterms(term))
        is_fixed = index.name in scope.declared or any(index in fact.term.free for fact in scope.facts if fact.firm)
        uses = [member for member in members if index in member.argument.free]
        if is_letter and uses and not is_limit and not is_fixed and index.name in letters(nodes):
            found.append((index.name, {member.function for member in uses}))
    shared = any(a is not b and a[1] & b[1] for a in found for b in found)
    return [] if shared else [name for name, _ in found]


def _members(term: Term) -> Iterator[Call]:
    """Those of arbitrary sequences. What is said of one defined by a formula, such as a gap, may fit few indices."""
    if isinstance(term, Call):
        yield term
    for part in () if is_abbreviation(term) else children(term):
        yield from _members(part)


def for_all(names: list[str], nodes: Nodes) -> list[Node]:
    at = nodes[0]
    return [
        *(n for name in names for n in (sign("\\forall", at), Node(Kind.LETTER, name, at.at), sign(":", at))),
        *nodes,
    ]


def suppose(scope: Scope, nodes: Nodes, kind: Fact) -> None:
    """Take the nodes as a hypothesis, with the origin and standing of `kind`. Raises `Unread`."""
    indices = free_indices(scope, nodes)
    if indices and kind.exact:
        add(scope, read_hypothesis(scope, for_all(indices, nodes)), replace(kind, firm=False, exact=False))
    term = read_hypothesis(scope, for_all(indices, nodes) if indices and not kind.exact else nodes)
    add(scope, term, kind)
    if has(nodes, "\\in") and written(nodes).endswith("N_bb"):
        for part in conjuncts(term):
            if is_app(part, ops.GE):
                add(scope, part.args[0] >= 1, replace(kind, firm=False, exact=False))
    if kind.firm and has(nodes, "\\in") and written(nodes).endswith(("R_bb", "Z_bb")):
        names = letters(nodes[:-2])
        scope.unrestricted.update(names)
        scope.declared.update(names)
        reintroduce(scope, names, kind)


def add(scope: Scope, term: Term, kind: Fact) -> None:
    parts = [at_every_outcome(part) for part in conjuncts(term) if not _is_trivial(part)]
    for name in dict.fromkeys(map(subject, parts)):
        own = [part for part in parts if subject(part) == name]
        is_given = name in scope.stated and any(fact.exact and subject(fact.term) == name for fact in scope.facts)
        if is_given and not kind.exact and kind.cue != LOCAL:
            continue
        standing = kind if name is None or not kind.firm else _make_room(scope, name, And(*own), kind)
        if kind.exact and name is not None:
            scope.facts = [fact for fact in scope.facts if not _is_redundant(fact, name, own)]
        for part in own:
            same = [fact for fact in scope.facts if fact.term == part and fact.firm and not fact.asleep]
            if kind.exact:
                scope.facts = [fact for fact in scope.facts if fact.exact or fact not in same]
            if not any(fact.exact or not kind.exact for fact in same):
                scope.facts.append(replace(standing, term=part, block=scope.block))


def _is_redundant(fact: Fact, name: str, stated: list[Term]) -> bool:
    """Whether the least size that a model asks for is now stated, or exceeded."""
    lows = [bound.value for part in stated for bound in bounds(part) if bound.is_lower]
    implied = fact.cue == MODEL and subject(fact.term) == name and is_app(fact.term, ops.GE)
    return implied and any(low >= bound.value for low in lows for bound in bounds(fact.term))


def _is_trivial(term: Term) -> bool:
    return is_app(term, ops.EQ) and term.args[0] != term.args[1] and erased(term.args[0]) == erased(term.args[1])


def _make_room(scope: Scope, name: str, new: Term, kind: Fact) -> Fact:
    """Retire what the prose said of a symbol's range, as far as the new range replaces it."""
    old = [fact for fact in scope.facts if (subject(fact.term) == name or fact.picks == name) and not fact.asleep]
    standing = [fact for fact in old if fact.firm and (fact.exact or fact.cue in ("let", "throughout"))]
    if kind.cue == "for" and standing and not kind.exact:
        kind = replace(kind, cue=LOCAL)
    is_whole = any(bound.is_lower for bound in bounds(new)) or not bounds(new)
    is_exclusion = all(is_app(part, ops.NE) for part in relations(new))
    afresh = kind.exact or (kind.cue in INTRODUCING and is_whole and not is_exclusion)
    kept = []
    for fact in scope.facts:
        is_recent = fact.block == scope.block and fact.firm and not kind.exact
        if fact.exact or fact not in old:
            kept.append(fact)
        elif fact.firm and kind.cue == LOCAL and is_superseded(fact.term, new):
            kept.append(replace(fact, asleep=True))
        elif fact.firm and not is_superseded(fact.term, new) and (is_recent or not (afresh or _is_value(fact, name))):
            kept.append(fact)
    scope.facts = kept
    if afresh and not kind.exact and kind.cue != "for":
        reintroduce(scope, [name], kind, ranges=False)
    return kind


def _is_value(fact: Fact, name: str) -> bool:
    return fact.picks == name and is_app(fact.term, ops.EQ) and not fact.term.args[1].free


def reintroduce(scope: Scope, names: list[str], kind: Fact, *, ranges: bool = True) -> None:
    """The prose brings in symbols anew, so what it said of them in earlier paragraphs may no longer be meant."""
    if kind.cue not in INTRODUCING:
        return
    kept = []
    for fact in scope.facts:
        is_old = not fact.exact and fact.block < scope.block and any(v.name in names for v in fact.term.free)
        if not is_old or (subject(fact.term) in names and not ranges):
            kept.append(fact)
        elif subject(fact.term) not in names and fact.picks not in names and fact.firm:
            kept.append(replace(fact, firm=False))
    scope.facts = kept
    for name in names:
        scope.entries[name] = tuple(entry for entry in scope.entries.get(name, ()) if not entry.stale)
        doubt = scope.doubts.get(name)
        if doubt is not None and doubt.block < scope.block:
            del scope.doubts[name]


def end_sentence(scope: Scope) -> None:
    """The case that a sentence considered may go on in the next, or may not."""
    if any(fact.asleep or (fact.cue == LOCAL and fact.firm) for fact in scope.facts):
        excluded = {subject(fact.term) for fact in scope.facts if fact.asleep}
        scope.facts = [
            replace(fact, firm=False) if fact.cue == LOCAL else replace(fact, asleep=False)
            for fact in scope.facts
            if fact.cue != LOCAL or subject(fact.term) not in excluded
        ]
