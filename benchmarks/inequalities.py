"""Settle real inequalities with stepcheck, Z3 and SymPy, in one run.

    python benchmarks/inequalities.py [--cases FILE] [--timeout SECONDS] [--only stepcheck] [--verbose]

Prints a Markdown table. The cases are model-labelled: cases/inequalities.jsonl, and the further true claims of
cases/inequalities_textbook.jsonl. Each claim gets the same time from each tool, in a process that has imported it.

Z3 and SymPy are spared the proof that the terms are defined, so the undefined claims are not put to them.
Z3 is told all about roots, rational powers, floors and integers, and is given 20-digit bounds on constants. It has no
exp and log of its own that can be trusted, so it gets their signs, tangents and monotonicity at every term of the
claim; its general solver and its solver for polynomials each have half the time. A model counts as a refutation only
if the claim has no exp, log or sum. SymPy gets the sign of each symbol, the definitions substituted and the sums
done. It then tries `simplify`, `ask` and, for one variable, `solveset` on its range.
"""

import argparse
import json
import multiprocessing
import operator
import statistics
import time
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import combinations
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import sympy
import z3

import symbolic
from symbolic.api.inputs import read_problem
from symbolic.terms.defining import unfolded
from symbolic.terms.definitions import BINARY_KL
from symbolic.terms.logic import is_app
from symbolic.terms.sympy_bridge import Bridge
from symbolic.terms.tree import Term, transform

type Case = dict[str, Any]
RIGHT = {"true": "proved", "false": "refuted", "undefined": "undefined"}
GRACE = 0.5
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def in_sympy(case: Case) -> tuple[Any, list[Any]]:
    problem, bridge = read_problem([case["claim"]], case["given"]), Bridge()

    def translated(term: Term) -> Any:
        return bridge.to_sympy(transform(term, lambda part, _: unfolded(part) if is_app(part, BINARY_KL) else None))

    hypotheses = [part for h in problem.hypotheses for part in sympy.And.make_args(translated(h.term))]
    return translated(problem.terms[0]), hypotheses


class Encoding:
    """Expressions for Z3, with what it must be told about their parts."""

    def __init__(self) -> None:
        self.facts: list[Any] = []
        self.graph: list[tuple[Any, Any]] = []  # pairs (a, exp(a))
        self.exact = True
        self.known: dict[Any, Any] = {}

    def of(self, e: Any) -> Any:
        if e not in self.known:
            self.known[e] = self.encoded(e)
        return self.known[e]

    def encoded(self, e: Any) -> Any:
        if e in (sympy.true, sympy.false):
            return z3.BoolVal(bool(e))
        if e.is_Relational:
            return COMPARISONS[e.rel_op](self.of(e.lhs), self.of(e.rhs))
        if e.is_Rational:
            return z3.Q(e.p, e.q)
        if e.is_Symbol:
            return z3.ToReal(z3.Int(e.name)) if e.is_integer else z3.Real(e.name)
        if e.is_Add or e.is_Mul:
            return reduce(operator.add if e.is_Add else operator.mul, map(self.of, e.args))
        if e.is_Pow and e.exp.is_Rational and e.exp.q <= 100:
            return self.power(self.of(e.base), Fraction(e.exp.p, e.exp.q))
        if isinstance(e, sympy.Max | sympy.Min | sympy.Abs):
            better = operator.le if isinstance(e, sympy.Min) else operator.ge
            options = [e.args[0], -e.args[0]] if isinstance(e, sympy.Abs) else e.args
            return reduce(lambda a, b: z3.If(better(a, b), a, b), map(self.of, options))
        if isinstance(e, sympy.floor | sympy.ceiling):
            sign = 1 if isinstance(e, sympy.floor) else -1
            return sign * z3.ToReal(z3.ToInt(sign * self.of(e.args[0])))
        if isinstance(e, sympy.sinh | sympy.cosh | sympy.tanh):
            return self.of(e.rewrite(sympy.exp))
        return self.transcendental(e)

    def power(self, base: Any, exponent: Fraction) -> Any:
        root = base
        if exponent.denominator > 1:
            root = z3.FreshReal()
            self.facts += [root >= 0, z3.Product([root] * exponent.denominator) == base]
        whole = z3.Product([root] * abs(exponent.numerator))
        self.facts += [base != 0] * (exponent < 0)
        return whole if exponent > 0 else 1 / whole

    def transcendental(self, e: Any) -> Any:
        self.exact = False
        value = z3.FreshReal()
        if e.is_number:
            centre, radius = sympy.Rational(e.evalf(30)), sympy.Rational(1, 10**20)
            self.facts += [value >= self.of(centre - radius), value <= self.of(centre + radius)]
        if isinstance(e, sympy.exp):
            self.on_graph(self.of(e.args[0]), value, True)
        elif isinstance(e, sympy.log):
            self.on_graph(value, self.of(e.args[0]), self.of(e.args[0]) > 0)
        elif e.is_Pow:
            self.on_graph(self.of(e.exp) * self.of(sympy.log(e.base)), value, self.of(e.base) > 0)
        return value

    def on_graph(self, a: Any, height: Any, guard: Any) -> None:
        self.facts.append(z3.Implies(guard, z3.And(height > 0, height >= 1 + a, height * (1 - a) <= 1)))
        self.graph.append((a, height))

    def monotonicity(self) -> list[Any]:
        pairs = combinations(self.graph, 2)
        return [
            z3.Implies(z3.And(u > 0, v > 0), z3.And((a < b) == (u < v), (a > b) == (u > v))) for (a, u), (b, v) in pairs
        ]


def by_z3(case: Case, seconds: float) -> str:
    claim, hypotheses = in_sympy(case)
    encoding = Encoding()
    problem = [z3.Not(encoding.of(claim)), *map(encoding.of, hypotheses)]
    polynomial = z3.Then("simplify", "purify-arith", "solve-eqs", "elim-term-ite", "qfnra-nlsat")
    for solver in (z3.Solver(), polynomial.solver()):
        solver.set(timeout=int(500 * seconds))
        solver.add(*problem, *encoding.facts, *encoding.monotonicity())
        answer = solver.check()
        if answer == z3.unsat:
            return "proved"
        if answer == z3.sat:
            return "refuted" if encoding.exact else "open"
    return "open"


def by_sympy(case: Case, _seconds: float) -> str:
    claim, hypotheses = in_sympy(case)
    for equation in [h for h in hypotheses if isinstance(h, sympy.Eq) and h.lhs.is_Symbol]:
        claim, hypotheses = claim.subs(*equation.args), [h.subs(*equation.args) for h in hypotheses]
    ranges = dict.fromkeys(claim.free_symbols, sympy.S.Reals)
    for hypothesis in hypotheses:
        if len(hypothesis.free_symbols) == 1 and (x := hypothesis.free_symbols.pop()) in ranges:
            ranges[x] &= hypothesis.as_set()
    signed = {}
    for x, values in ranges.items():
        sign = {"positive" if 0 not in values else "nonnegative": True} if values.inf >= 0 else {"real": True}
        signed[x] = sympy.Symbol(x.name, integer=x.is_integer, **sign)
    relation = claim.subs(signed).doit()
    if relation.is_Relational:
        relation = relation.func(sympy.simplify(sympy.expand_log(relation.lhs - relation.rhs)), 0)
    if relation.is_Relational and len(ranges) == 1 and not (x := next(iter(ranges))).is_integer:
        failures = sympy.solveset(~claim, x, ranges[x])
        if failures.is_empty is not None:
            return "proved" if failures.is_empty else "refuted"
    answer = sympy.ask(relation, sympy.And(*hypotheses).subs(signed)) if relation.is_Relational else bool(relation)
    return "open" if answer is None else "proved" if answer else "refuted"


def by_stepcheck(case: Case, seconds: float) -> str:
    return str(symbolic.prove(case["claim"], given=case["given"], timeout=seconds).steps[0].verdict.value)


def in_a_process(tool: Callable[[Case, float], str], case: Case, seconds: float) -> str:
    """Neither peer can be relied on to stop."""

    def run(pipe: Connection) -> None:
        try:
            pipe.send(tool(case, seconds))
        except Exception:
            pipe.send("open")

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=run, args=(sender,))
    process.start()
    verdict = receiver.recv() if receiver.poll(seconds + GRACE) else "open"
    process.kill()
    process.join()
    return str(verdict)


def row(name: str, cases: list[Case], verdicts: dict[str, str], times: list[float]) -> str:
    asked = [case for case in cases if case["id"] in verdicts]
    total, right, wrong = Counter(case["truth"] for case in asked), Counter[str](), 0
    for case in asked:
        verdict = verdicts[case["id"]]
        right[case["truth"]] += verdict == RIGHT[case["truth"]]
        wrong += verdict not in ("open", RIGHT[case["truth"]])
    scores = [f"{right[truth]}/{total[truth]}" if total[truth] else "not asked" for truth in RIGHT]
    timing = [f"{statistics.median(times):.3f}", f"{max(times):.2f}"]
    return f"| {' | '.join([name, *scores, str(wrong), *timing])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=Path, default=Path(__file__).parent / "cases" / "inequalities.jsonl")
    parser.add_argument("--timeout", type=float, default=3)
    parser.add_argument("--only", choices=["stepcheck", "Z3", "SymPy"])
    parser.add_argument("--verbose", action="store_true", help="list each claim that is not settled rightly")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text(encoding="utf-8").splitlines()]
    tools = {"Z3": by_z3, "SymPy": by_sympy, "stepcheck": by_stepcheck}
    by_sympy({"claim": "exp(x) + x**2 > log(x)", "given": ["x > 1"]}, options.timeout)  # SymPy loads much on first use
    rows = []
    for name, tool in tools.items():
        if options.only not in (None, name):
            continue
        verdicts, times = {}, []
        for case in cases if name == "stepcheck" else [case for case in cases if case["truth"] != "undefined"]:
            start = time.perf_counter()
            verdict = tool(case, options.timeout) if name == "stepcheck" else in_a_process(tool, case, options.timeout)
            verdicts[case["id"]] = verdict
            times.append(time.perf_counter() - start)
            if options.verbose and verdict != RIGHT[case["truth"]]:
                print(f"{name}: {case['id']} is {case['truth']}, got {verdict}: {case['claim']}", flush=True)
        rows.append(row(name, cases, verdicts, times))
    print("| Tool | True, proved | False, refuted | Undefined, found | Wrong | Median s | Slowest s |")
    print("|---|---|---|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
