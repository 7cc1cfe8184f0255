"""Alter every step of the library, and give each mutant to the prover and to the refuter separately.

    python benchmarks/mutation.py [THEOREM...] [--mutants N] [--seed N] [--seconds S] [--list]

Prints a Markdown table. Exits 1 if a mutant is both proved and refuted, which would be a fault in one of the two.
The prover has the step's own hints and earlier steps. A mutant need not be false: dropping a hypothesis or raising
an upper bound often leaves a true claim, which is then proved or left open.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, takewhile
from random import Random

import proofs
from symbolic.budget import Budget
from symbolic.judge.schedule import judge
from symbolic.judge.steps import Hypothesis, Step, Verdict
from symbolic.language.checking import Checker
from symbolic.language.outline import Line
from symbolic.models.pool import BRIEF, THOROUGH, Effort
from symbolic.models.search import LAST_LOOKS, Counterexample, search
from symbolic.prover.library import Library
from symbolic.terms import ops, sorts
from symbolic.terms.abbreviations import is_abbreviation
from symbolic.terms.errors import InputError, SortError
from symbolic.terms.logic import is_app
from symbolic.terms.tree import App, Bound, Call, Lam, Num, Term, Var, call, children, subterms, transform
from symbolic.theories.divergences.constants import DIVERGENCE
from symbolic.theories.standard import STANDARD

KINDS = ("relation", "constant", "sign", "index", "measure", "swapped KL", "dropped hypothesis")
OUTCOMES = ("proved", "refuted", "undefined", "open", "proved and false")
OTHER_RELATIONS = {
    ops.LE: (ops.LT, ops.GE),
    ops.GE: (ops.GT, ops.LE),
    ops.LT: (ops.GE,),
    ops.GT: (ops.LE,),
    ops.EQ: (ops.LT, ops.GT),
    ops.NE: (ops.EQ,),
}
type Rebuild = Callable[[Term], Term]


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: Line
    statement: Term
    given: tuple[Hypothesis, ...]


def places(term: Term, rebuild: Rebuild = lambda part: part) -> Iterator[tuple[Term, Rebuild]]:
    """Each part of a term as it is printed, with the way to put another in its place."""
    yield term, rebuild
    parts = () if is_abbreviation(term) else children(term)
    for position, part in enumerate(parts):

        def inside(new: Term, position: int = position) -> Term:
            changed = (*parts[:position], new, *parts[position + 1 :])
            if isinstance(term, Lam):
                return rebuild(Lam(term.domain, new, term.name))
            return rebuild(App(term.op, changed) if isinstance(term, App) else call(*changed))

        yield from places(part, inside)


def shifted(term: Term, index: Term) -> Term:
    """The term at the next value of an index."""

    def visit(part: Term, depth: int) -> Term | None:
        here = Bound(index.index + depth, index.sort) if isinstance(index, Bound) else index
        return part + 1 if part == here else None

    return transform(term, visit)


def changes(part: Term, laws: list[Term]) -> Iterator[tuple[str, Term]]:
    if is_app(part, *OTHER_RELATIONS) and sorts.is_number(part.args[0].sort):
        yield from (("relation", relation(*part.args)) for relation in OTHER_RELATIONS[part.op])
    if isinstance(part, Num):
        yield from (("constant", Num(part.value + step)) for step in (1, -1))
    if is_app(part, ops.ADD, ops.SUB):
        yield "sign", (ops.SUB if part.op is ops.ADD else ops.ADD)(*part.args)
    if is_app(part, ops.NEG):
        yield "sign", part.args[0]
    subscripts = part.args[:-2] if is_abbreviation(part) else (part.argument,) if isinstance(part, Call) else ()
    for index in subscripts:
        is_horizon = ops.LE(index, index) in subterms(part) if index.sort is sorts.INT else False
        if isinstance(index, Var | Bound) and index.sort is sorts.INT and not is_horizon:
            yield "index", shifted(part, index)
    if sorts.is_law(part.sort):
        yield from (("measure", law) for law in laws if law.sort is part.sort and law != part)
    if is_app(part, DIVERGENCE):
        yield "swapped KL", DIVERGENCE(*part.args[::-1])


def mutants_of(line: Line, step: Step) -> Iterator[Mutant]:
    whole = (line.statement, *(hypothesis.term for hypothesis in line.given))
    laws = list(dict.fromkeys(p for term in whole for p, _ in places(term) if sorts.is_law(p.sort) and not p.loose))
    for part, rebuild in places(line.statement):
        for kind, new in changes(part, laws):
            try:
                statement = rebuild(new)
            except SortError:
                continue
            if statement != line.statement:
                yield Mutant(kind, line, statement, line.given)
    for dropped in step.used:
        yield Mutant(KINDS[-1], line, line.statement, tuple(h for h in line.given if h != dropped))


def outcome(mutant: Mutant, checker: Checker, seconds: float) -> str:
    """The searches that `judge` makes for a step of a script, and a proof attempt even if one of them succeeds."""
    hypotheses = [hypothesis.term for hypothesis in mutant.given]

    def found_by(looks: Iterable[tuple[Effort, int]]) -> Counterexample | None:
        meanings = STANDARD.meanings
        made = (search(mutant.statement, hypotheses, meanings, Budget(60), effort, seed=seed) for effort, seed in looks)
        return next((look.counterexample for look in made if look.counterexample), None)

    found = found_by([(BRIEF, 0), (THOROUGH, 0)])
    # As in a user's file, a step may use the library unasked: here, the theorems before its own.
    before = takewhile(lambda name: name != mutant.line.place.theorem, proofs.LIBRARY)
    library = None if found else Library(lambda: (proofs.LIBRARY[name].lemma for name in before))
    claim = replace(checker.claim(mutant.line), statement=mutant.statement, given=mutant.given, library=library)
    try:
        proved = judge(claim, seconds=seconds if found else 8 * seconds, refute=False).verdict is Verdict.PROVED
    except InputError:  # a hint no longer fits
        proved = False
    found = found or (None if proved else found_by((THOROUGH, seed) for seed in LAST_LOOKS))
    if found is None:
        return "proved" if proved else "open"
    return "proved and false" if proved else "refuted" if found.undefined is None else "undefined"


def run(names: Iterable[str], per_step: float, seed: int, seconds: float) -> Iterator[tuple[Mutant, str]]:
    for name in names:
        theorem, checker, random = proofs.LIBRARY[name], Checker(STANDARD), Random(f"{seed} {name}")
        for line, step in zip(theorem.outline.lines, theorem.result.steps, strict=True):
            mutants = list(mutants_of(line, step))
            count = int(per_step) + (random.random() < per_step % 1)
            for mutant in random.sample(mutants, min(count, len(mutants))):
                yield mutant, outcome(mutant, checker, seconds)
            checker.steps[line] = step


def outcomes_of(name: str, per_step: float, seed: int, seconds: float) -> list[tuple[str, str, str]]:
    """For each mutant of a theorem: its kind, its outcome, and how to list it."""
    found = []
    for mutant, result in run([name], per_step, seed, seconds):
        place, dropped = mutant.line.place, [h.term for h in mutant.line.given if h not in mutant.given]
        listed = f"{result}: {place.theorem}:{place.line}, {mutant.kind} {dropped or ''}: {mutant.statement}"
        found.append((mutant.kind, result, listed))
    return found


def row(name: str, counts: Counter[str]) -> str:
    caught = counts["refuted"] + counts["undefined"]
    share = f"{caught / (caught + counts['open']):.1%}" if caught + counts["open"] else ""
    return "| " + " | ".join(map(str, (name, counts.total(), *(counts[o] for o in OUTCOMES), share))) + " |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="THEOREM", default=list(proofs.LIBRARY))
    parser.add_argument("--mutants", type=int, default=560, help="about how many; every step gets at least one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--seconds", type=float, default=0.5, help="to prove a refuted mutant; others get eight times this"
    )
    parser.add_argument("--list", action="store_true", help="also list the mutants that stay open")
    options = parser.parse_args()
    steps = sum(len(proofs.LIBRARY[name].outline.lines) for name in options.names)
    counts = {kind: Counter[str]() for kind in KINDS}
    one = partial(outcomes_of, per_step=max(options.mutants / steps, 1), seed=options.seed, seconds=options.seconds)
    with ProcessPoolExecutor() as workers:
        for kind, found, listed in chain.from_iterable(workers.map(one, options.names)):
            counts[kind][found] += 1
            if found == "proved and false" or (found == "open" and options.list):
                print(listed, file=sys.stderr)
    print(f"Mutants of {steps} steps in {len(options.names)} theorems.\n")
    print("| Mutation | Mutants | " + " | ".join(o.capitalize() for o in OUTCOMES) + " | Caught, of those not proved |")
    print("|---" * (len(OUTCOMES) + 3) + "|")
    total = sum(counts.values(), Counter[str]())
    print(*(row(kind, found) for kind, found in (*counts.items(), ("all", total))), sep="\n")
    return int(total["proved and false"] > 0)


if __name__ == "__main__":
    sys.exit(main())
