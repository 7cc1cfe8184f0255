"""What a document leaves unsaid about the symbols of a step, and the directive that would say it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symbolic import kernel
from symbolic.read.context.hypotheses import MODEL
from symbolic.read.context.ranges import head, relations, subject
from symbolic.read.formulas.scope import HIDDEN_OUTCOMES, Fact, Scope, is_random
from symbolic.read.formulas.scope import domains as argument_sorts
from symbolic.terms import definitions, ops
from symbolic.terms.logic import And, ForAll, is_app
from symbolic.terms.names import latex_name, parsed
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.sorts import INT, PROP, REAL, final, is_law, is_number
from symbolic.terms.tree import Num, Term, Var, fresh, substitute
from symbolic.theories.divergences.constants import FINITE_KL

_FRACTIONS = ("p", "q", "delta", "epsilon", "varepsilon", "alpha", "gamma", "lambda", "theta", "eta", "Delta")
_COUNTS = ("n", "m", "k", "t", "K", "T", "N", "M", "d")
_FINITENESS = (ops.INTEGRABLE, FINITE_KL, ops.ABSOLUTELY_CONTINUOUS)


def _unranged(scope: Scope, statement: Term, ranged: set[Var]) -> list[Var]:
    """The numbers, sequences and functions whose range the text never gives."""
    numbers = (variable for variable in statement.free - ranged if is_number(final(variable.sort)))
    return sorted((v for v in numbers if v.name not in scope.unrestricted and v not in scope.densities), key=str)


def _each(scope: Scope, variable: Var, claim: str) -> Term:
    indices = [
        fresh("ijkl"[number % 4] if sort is INT else "xyzu"[number % 4], sort, variable.free)
        for number, sort in enumerate(argument_sorts(variable.sort))
    ]
    member = variable(*indices)
    holds = {"positive": member >= 1 if member.sort is INT else member > 0, "below 1": member < 1}[claim]
    extent = scope.extents.get(variable.name)
    if extent is not None and [index.sort for index in indices] == [INT] and indices[0] not in extent[1].free:
        return ForAll((indices[0], *extent), holds)
    return ForAll(indices, holds)


def _is_plain(variable: Var) -> bool:
    return re.fullmatch(r"[\w']+", variable.name) is not None and len(list(argument_sorts(variable.sort))) <= 4


def signs(scope: Scope, statement: Term, ranged: set[Var]) -> list[Term]:
    loose = [variable for variable in _unranged(scope, statement, ranged) if not is_random(variable)]
    if not statement.free.isdisjoint(scope.guessed):
        loose = [variable for variable in loose if is_number(variable.sort)]
    return [_each(scope, v, "positive") for v in loose if _is_plain(v) or (v.name[0] == "|" and v.sort is INT)]


def domains(scope: Scope, statement: Term, facts: Sequence[Fact], ranged: set[Var]) -> list[Term]:
    """What makes the terms defined, where that turns on something whose range or size the text never gives."""
    loose = set(_unranged(scope, statement, ranged))
    stated = {variable for fact in facts if fact.exact and fact.cue != MODEL for variable in fact.term.free}
    unsized = {v for v in statement.free - stated if is_random(v) or is_law(final(v.sort)) or v in scope.guessed}
    loose = (loose - {v for v in stated if is_random(v)}) | (scope.densities - stated)
    found = []
    for condition in kernel.obligations(statement):
        is_finiteness = any(is_app(part, *_FINITENESS) for part in relations(condition))
        if not condition.free.isdisjoint(loose) or (is_finiteness and not condition.free.isdisjoint(unsized)):
            found += _on_loose_factors(condition, loose)
    return [condition for condition in found if all(condition != fact.term for fact in facts)]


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


def possible(scope: Scope, statement: Term, facts: Sequence[Fact], ranged: set[Var]) -> list[Fact]:
    """What the text may also mean about a step's variables. One that only defines a further symbol is left out."""
    variables = And(statement, *(fact.term for fact in facts)).free
    by_name = {variable.name: variable for variable in variables if is_number(variable.sort)}
    found = []
    for fact in scope.facts:
        if not fact.firm and not fact.asleep:
            same = {v: by_name[v.name] for v in fact.term.free if v.sort is REAL and v.name in by_name}
            term = substitute(fact.term, same)
            for integer in [v for v in term.free if v.sort is INT and by_name.get(v.name, v).sort is REAL]:
                term = _with_real(term, integer)
            is_overruled = fact.cue == "expired" and all(v in ranged for v in term.free & statement.free)
            found += [] if is_overruled else [Fact(term, fact.origin)]
    while True:
        kept = [
            fact
            for fact in found
            if all(
                v in variables or any(v in other.term.free for other in found if other is not fact)
                for v in fact.term.free
            )
        ]
        if len(kept) == len(found):
            break
        found = kept
    reached = set(variables)
    while more := {v for fact in found if not reached.isdisjoint(fact.term.free) for v in fact.term.free} - reached:
        reached |= more
    return [fact for fact in found if not reached.isdisjoint(fact.term.free)]


def _with_real(term: Term, integer: Var) -> Term:
    """A fact from where the letter was an integer, about the real that it is here."""
    return substitute(term, {integer: ops.FLOOR(Var(integer.name))})


def customary(scope: Scope, statement: Term, facts: Sequence[Fact], ranged: set[Var]) -> list[Term]:
    """What goes without saying for some letters, unless a directive speaks of them: `n` counts, `p` is below 1."""
    found: list[Term] = []
    for variable in sorted(statement.free, key=str):
        stem = parsed(variable.name).stem
        if variable.name in scope.exact or variable.name in scope.unrestricted or is_random(variable):
            continue
        if stem in _COUNTS and variable.sort is REAL and (variable not in ranged or stem not in ("t", "d")):
            found.append(definitions.IS_INTEGER(variable))
        if variable not in ranged and is_number(final(variable.sort)):
            if stem in _COUNTS and is_number(variable.sort):
                found.append(variable >= 3)
            elif stem in _FRACTIONS and final(variable.sort) is REAL and _is_plain(variable):
                found.append(_each(scope, variable, "below 1"))
    return found


def strangers(scope: Scope, statement: Term, facts: Sequence[Fact], ranged: set[Var]) -> list[Var]:
    """The symbols that a failing relation may be telling the reader about, since nothing else does."""
    sides = next((part.args for part in relations(statement) if is_app(part, *ops.RELATIONS, ops.LESSSIM)), ())
    if not sides:
        return []
    found = []
    for own, other in (sides, sides[::-1]):
        for variable in sorted(own.free - other.free - HIDDEN_OUTCOMES, key=str):
            is_alone = head(own) == variable and variable.name not in scope.exact
            is_described = variable in ranged or variable.name in scope.declared
            related = any(variable in fact.term.free and subject(fact.term) is None for fact in facts)
            may_be_defined_here = is_alone and other.free and not related
            is_familiar = is_described or related or (scope.exact and not is_alone)
            if (may_be_defined_here or not is_familiar) and is_number(final(variable.sort)):
                found.append(variable)
    if not scope.exact:
        sequences = (v for v in statement.free if not is_number(v.sort) and is_number(final(v.sort)))
        found += sorted((v for v in sequences if v not in ranged and v.name not in scope.declared), key=str)
    return found


def missing_directive(scope: Scope, statement: Term, ranged: set[Var], *, held: bool) -> Remark:
    """The directive that is most likely to settle an open step."""
    guessed = sorted((v for v in statement.free & scope.guessed if _is_plain(v)), key=str)
    if any(parsed(v.name).stem in ("nu", "N", "n") and not is_number(v.sort) for v in guessed) and scope.bandit is None:
        return remark("if this is about a bandit, name its parts with `bandit` and `instance` directives")
    for variable in guessed:
        name = latex_name(variable.name)
        if is_law(variable.sort):
            return remark("declare the measure: `stepcheck: measure {} with density ...`", name)
        if is_random(variable):
            word = "event" if final(variable.sort) is PROP else "random"
            return remark("declare it: `stepcheck: {} {}`, and say what is known of it with `given`", word, name)
        return remark(
            "say what {} is: `stepcheck: let {}(x) = ...`, or `function {}` if it is arbitrary", name, name, name
        )
    if statement.free & scope.guessed:
        return remark("there is no theory of this notation: take the step on trust with `stepcheck: assume`")
    loose = [variable for variable in _unranged(scope, statement, ranged) if _is_plain(variable)]
    if loose:
        return remark("give the range of {}: `stepcheck: given ...`", ", ".join(latex_name(v.name) for v in loose[:4]))
    if held:
        return remark("say exactly what holds with `stepcheck: given ...`")
    return remark(
        "add a line in between, name a theorem with `stepcheck: by ...`, or trust it with `stepcheck: assume`"
    )
