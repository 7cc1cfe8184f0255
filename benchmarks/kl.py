"""KL divergences: `python -m benchmarks.kl [speed | pairs | typed | table]`. With no word, the first three.

speed   cases/kl.jsonl, against SymPy's `integrate` and `simplify` on the same densities, by CPU time
pairs   every ordered pair of families, each answer checked by Hypothesis against quadrature or summation
typed   cases/kl_typed.jsonl, checked in the same way
table   the table of results in docs/kl.md

The cases are model-labelled.
"""

import json
import signal
import statistics
import sys
import time
from collections import Counter
from fractions import Fraction
from math import inf, isclose
from pathlib import Path

import sympy
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from symbolic.api.inputs import read_problem
from symbolic.api.kl import kl
from symbolic.prover.integrals.laws import conditions
from symbolic.terms import ops
from symbolic.terms.defining import unfolded
from symbolic.terms.logic import And, conjuncts
from symbolic.terms.sorts import INT
from symbolic.terms.sympy_bridge import Bridge, to_sympy
from symbolic.terms.tree import Num, Var, substitute
from symbolic.theories.divergences.quadrature import divergence
from symbolic.theories.families.constants import FAMILIES

CASES = Path(__file__).parent / "cases"
PEER_SECONDS, EXAMPLES = 10, 3
# 0 and 1 are the boundaries of the discrete families, and equal values those between the cases of an answer.
VALUES = [Fraction(text) for text in ["1/2", "3/4", "1", "0", "3/2", "2", "3", "7/2", "-1"]]
LETTERS = {"mean": "m", "variance": "v", "rate": "r", "shape": "k", "scale": "s", "loc": "m", "lo": "a", "hi": "b"}


def member(family, suffix):
    names = [LETTERS.get(parameter.name, parameter.name) for parameter in FAMILIES[family].definition.parameters]
    return f"{family}({', '.join(name + suffix for name in names)})"


def rows(name):
    return [json.loads(line) for line in (CASES / name).read_text(encoding="utf-8").splitlines()]


def is_derived(found):
    return found.value is not None and found.exit_status == 0


def at(expression, point):
    return expression.xreplace({symbol: sympy.Rational(point[symbol.name]) for symbol in expression.free_symbols})


def points(laws, hypotheses):
    """Values of the parameters that satisfy the hypotheses."""
    stated = [to_sympy(part) for hypothesis in hypotheses for part in conjuncts(hypothesis.term)]

    def allowed(point):
        known = [fact for fact in stated if all(symbol.name in point for symbol in fact.free_symbols)]
        return all(at(fact, point) == sympy.true for fact in known)

    @st.composite
    def drawn(draw):
        point = {}
        for variable in sorted(laws[0].free | laws[1].free, key=str):
            values = [v for v in VALUES if variable.sort is not INT or v.denominator == 1]
            values = [value for value in values if allowed({**point, variable.name: value})]
            assume(values)
            point[variable.name] = draw(st.sampled_from(values))
        return point

    return drawn()


def check(p, q, found, examples):
    """Hold the answer against an estimate from the densities alone. Counts the points by what the estimate said."""
    hypotheses, tally = found.results[0].hypotheses, Counter()
    laws = read_problem([p, q], [str(hypothesis.term) for hypothesis in hypotheses]).terms
    options = {"deadline": None, "database": None, "derandomize": True, "suppress_health_check": list(HealthCheck)}

    @settings(max_examples=examples, phases=[Phase.generate], **options)
    @given(points(laws, [h for h in found.steps[0].given if h.origin != "case"]))
    def agrees(point):
        values = {variable: Num(point[variable.name]) for law in laws for variable in law.free}
        estimate, value = divergence(*(substitute(law, values) for law in laws)), float(at(found.value, point))
        assert estimate is None or isclose(value, estimate, rel_tol=1e-6, abs_tol=1e-8), (p, q, point, estimate)
        tally[
            "confirmed" if estimate is not None else "unsettled, as it diverges" if value == inf else "unsettled"
        ] += 1

    agrees()
    return tally


def coverage(title, cases):
    tally, missed, seconds = Counter(), [], []
    for name, p, q, hypotheses in cases:
        start = time.process_time()
        found = kl(p, q, hypotheses)
        seconds.append(time.process_time() - start)
        if is_derived(found):
            tally += check(p, q, found, EXAMPLES)
        else:
            missed.append(name)
    print(f"| {title} | Derived | Median | Slowest | Points |\n|---|---|---|---|---|")
    checked = "; ".join(f"{count} {outcome}" for outcome, count in sorted(tally.items()))
    times = f"{statistics.median(seconds):.2f} s | {max(seconds):.1f} s"
    print(f"| {len(cases)} | {len(cases) - len(missed)} | {times} | {checked}; none disagrees |")
    print(f"\nNo closed form found: {', '.join(missed) or 'none'}.\n")


def pairs():
    coverage(
        "Pairs of families", [(f"{a}/{b}", member(a, "1"), member(b, "2"), []) for a in FAMILIES for b in FAMILIES]
    )


def typed():
    coverage("Typed densities", [(row["id"], row["p"], row["q"], row["given"]) for row in rows("kl_typed.jsonl")])


def by_sympy(row):
    """The textbook integral or sum over the support of the first law, with the signs that SymPy can be told."""
    problem, x = read_problem([row["p"], row["q"]], row["given"]), Var("x")
    laws = [law if law.op is ops.WITH_DENSITY else unfolded(law) for law in problem.terms]
    facts = conjuncts(And(*(h.term for h in problem.hypotheses), *map(conditions, problem.terms)))
    densities = [law.args[1](x) for law in laws]
    guards = list(conjuncts(densities[0].args[0])) if densities[0].op is ops.ITE else []
    positive = [fact.args[0] for fact in facts if fact.op is ops.GT and fact.args[1] == Num(0)]
    convert = Bridge([*positive, *[x] * (ops.LT(0, x) in guards)]).to_sympy
    if laws[0].args[0] == ops.COUNTING():
        masses = [[convert(substitute(density, {x: Num(k)})) for density in densities] for k in (0, 1)]
        return sympy.simplify(sum(p * sympy.log(p / q) for p, q in masses))
    p, q = (convert(density.args[1] if density.op is ops.ITE else density) for density in densities)
    low = next((convert(guard.args[0]) for guard in guards if guard.args[1] == x), -sympy.oo)
    high = next((convert(guard.args[1]) for guard in guards if guard.args[0] == x), sympy.oo)
    return sympy.simplify(sympy.integrate(p * sympy.expand_log(sympy.log(p / q)), (convert(x), low, high)))


def timed(work, row):
    """CPU seconds and the answer, or None after an error or at the limit."""

    def stop(*_):
        raise KeyboardInterrupt

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, PEER_SECONDS)
    start = time.process_time()
    try:
        value = work(row)
    except KeyboardInterrupt, Exception:
        value = None
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start, value


def by_stepcheck(row):
    found = kl(row["p"], row["q"], row["given"])
    return found.value if is_derived(found) else None


def is_right(value, row):
    numbers = [
        (complex(at(value, point["at"]).evalf(20)), float(point["kl"].replace("oo", "inf"))) for point in row["points"]
    ]
    return all(abs(found.imag) < 1e-12 and isclose(found.real, truth, abs_tol=1e-12) for found, truth in numbers)


def speed():
    cases = rows("kl.jsonl")
    print(f"| Method | Right, of {len(cases)} | Wrong | Median | Normal against Normal |\n|---|---|---|---|---|")
    for name, work in (("stepcheck", by_stepcheck), (f"`integrate` and `simplify`, up to {PEER_SECONDS} s", by_sympy)):
        runs = [timed(work, row) for row in cases]
        closed = [
            (v, row) for (_, v), row in zip(runs, cases, strict=True) if v is not None and not v.has(sympy.Integral)
        ]
        right = sum(is_right(value, row) for value, row in closed)
        median = statistics.median(seconds for seconds, _ in runs)
        print(f"| {name} | {right} | {len(closed) - right} | {median:.2f} s | {runs[0][0]:.2f} s |")
    print()


def table_lines():
    yield from ("| P | Q | KL(P, Q) |", "|---|---|---|")
    for family in FAMILIES:
        p, q = member(family, "1"), member(family, "2").replace("n2", "n1")
        cases = kl(p, q).to_dict()["cases"]
        shown = [f"`{case['value']}`" + (f" if `{case['where']}`" if len(cases) > 1 else "") for case in cases]
        yield f"| `{p}` | `{q}` | {'<br>'.join(shown) or 'none found'} |"


def table():
    print(*table_lines(), sep="\n")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, pairs, typed, table)}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(__doc__)
    for word in sys.argv[1:] or ["speed", "pairs", "typed"]:
        parts[word]()
