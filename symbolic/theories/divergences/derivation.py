"""The derivation of a KL divergence as checked steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbolic import kernel
from symbolic.budget import Budget, OutOfBudget
from symbolic.judge.guard import guarded
from symbolic.judge.results import Result
from symbolic.judge.steps import Derivation, Hypothesis, Place, Step, Verdict
from symbolic.kernel import NotApplicable, Theorem
from symbolic.prover.derived import backwards, justified, pieces
from symbolic.prover.hints import premises
from symbolic.prover.integrals.answers import Answer, answers, positively
from symbolic.prover.integrals.cases import Case, by_cases
from symbolic.prover.integrals.laws import NoDensity, Pole, distribution, is_member
from symbolic.prover.integrals.masters import MASTERS
from symbolic.prover.integrals.outcomes import claim_of
from symbolic.prover.integrals.regions import Region
from symbolic.prover.integrals.scope import Pinned, Scope, Stuck, Undecided, X, at
from symbolic.terms import ops, tree
from symbolic.terms.abbreviations import abbreviation, erased
from symbolic.terms.build import log
from symbolic.terms.errors import InputError
from symbolic.terms.logic import TRUE, And, Eq, is_app
from symbolic.terms.names import notation
from symbolic.terms.remarks import Remark, remark
from symbolic.terms.sorts import REAL
from symbolic.terms.tree import App, Num, Term, Var, fresh
from symbolic.theories.divergences.constants import DIVERGENCE
from symbolic.theories.divergences.from_densities import Divergence, divergence

_FAILURES = (Stuck, Undecided, Pinned, NotApplicable)
_PLACE, _LARGE = Place("kl"), 8
_METHODS = {
    "substitution": "a change of variable",
    "fundamental_theorem": "an antiderivative",
    "counting_point": "a sum over points",
    **{master.name: master.title for master in MASTERS},
    "laplace_derivative": "differentiation in a parameter",
}


@dataclass(frozen=True)
class Derived:
    result: Result
    answers: tuple[tuple[Term, Term | None], ...] = ()  # conditions and values, None for oo; none without a closed form
    remaining: Term | None = None  # the divergence with the means that have no closed form, if there is one case


def derive(p: Term, q: Term, hypotheses: Sequence[Hypothesis], seconds: float) -> Derived:
    """Raises `InputError` if a typed density is none."""
    found: list[Derived] = []

    def work() -> Step:
        found.append(_in_numerals_or_names(p, q, hypotheses, Budget(seconds, real_time=True)))
        return found[0].result.steps[-1]

    last = guarded(
        Step(_PLACE, Verdict.OPEN, kernel.unfold(DIVERGENCE(p, q)).conclusion, tuple(hypotheses)), work, seconds
    )
    return found[0] if found else Derived(Result("kl", (last,), "Divergence", "", tuple(hypotheses)))


def _in_numerals_or_names(p: Term, q: Term, hypotheses: Sequence[Hypothesis], budget: Budget) -> Derived:
    derived = _derived(_Writer(p, q, tuple(hypotheses)), budget)
    names = _names_for_large_numerals(p, q, hypotheses)
    if derived.answers or not names:
        return derived
    # Whole powers such as x**499 are too large to multiply out, but x**(a - 1) is not.
    general = (App(law.op, tuple(names.get(a, a) for a in law.args)) if is_member(law) else law for law in (p, q))
    named = [Hypothesis(Eq(name, numeral), "a name") for numeral, name in names.items()]
    again = _derived(_Writer(next(general), next(general), (*hypotheses, *named)), budget)
    back: dict[Term, Term] = {name: numeral for numeral, name in names.items()}
    found = [(tree.replace(c, back), v if v is None else tree.replace(v, back)) for c, v in again.answers]
    return replace(again, answers=tuple(found)) if found else derived


def _names_for_large_numerals(p: Term, q: Term, hypotheses: Sequence[Hypothesis]) -> dict[Term, Var]:
    names: dict[Term, Var] = {}
    taken = [p.free, q.free, *(hypothesis.term.free for hypothesis in hypotheses)]
    for law in filter(is_member, (p, q)):
        assert law.op.definition is not None
        for parameter, value in zip(law.op.definition.parameters, law.args, strict=True):
            if isinstance(value, Num) and abs(value.value) > _LARGE and value not in names:
                names[value] = fresh(parameter.name, parameter.sort, *taken, frozenset(names.values()))
    return names


def _derived(writer: _Writer, budget: Budget) -> Derived:
    facts = [kernel.assume(part) for part in premises(tuple(hypothesis.term for hypothesis in writer.hypotheses))]
    pins = [kernel.assume(h.term) for h in writer.hypotheses if h.origin != "a name" and _is_definition(h.term)]
    scope = Scope(facts, budget, pins)
    try:
        first, second = distribution(scope, writer.p), distribution(scope, writer.q)
        cases = list(by_cases(scope, lambda case: divergence(case, first, second)))
        for case in cases:
            writer.write_case(scope, case)
        settled = [Case(case.scope, case.found.conclusion) for case in cases if case.found.conclusion]
        if len(settled) < len(cases):
            return Derived(writer.result(), remaining=cases[0].found.remaining if len(cases) == 1 else None)
        found = answers(scope, settled, defined=True)
        for answer in found:
            writer.write_answer(scope, answer, cases[0].found)
        plain = tuple((answer.condition, answer.value) for answer in found)
        return Derived(writer.result(And(*(answer.theorem.conclusion for answer in found))), plain)
    except Pole as pole:
        first_law, second_law = (pole.mended if law == pole.law else law for law in (writer.p, writer.q))
        return _derived(_Writer(first_law, second_law, writer.hypotheses), budget)
    except NoDensity as error:
        where = And(*(positively(scope, condition) for condition in error.scope.conditions))
        fault = error.fault if where == TRUE else remark("{} where {}", error.fault, where)
        if not error.unproved:
            raise InputError(str(remark("{} is no distribution: its density {}", error.law, fault))) from None
        writer.give_up(remark("the density of {} {}", writer.names.get(error.law, error.law), fault))
    except OutOfBudget:
        writer.give_up(remark("out of time"))
    except _FAILURES:
        writer.give_up(remark("no derivation was found"))
    return Derived(writer.result())


def _is_definition(hypothesis: Term) -> bool:
    return (
        is_app(hypothesis, ops.EQ)
        and isinstance(name := hypothesis.args[0], Var)
        and name not in hypothesis.args[1].free
    )


class _Writer:
    def __init__(self, p: Term, q: Term, hypotheses: tuple[Hypothesis, ...]) -> None:
        self.p, self.q, self.hypotheses = p, q, hypotheses
        self.names = {
            law: abbreviation(notation(name), value=law) for law, name in ((q, "Q"), (p, "P")) if not is_member(law)
        }
        self.steps: dict[tuple[Term, tuple[Hypothesis, ...]], Step] = {}

    def result(self, conclusion: Term | None = None) -> Result:
        steps = tuple(
            replace(step, place=replace(_PLACE, label=str(at + 1))) for at, step in enumerate(self.steps.values())
        )
        named = None if conclusion is None else self._named(conclusion)
        return Result("kl", steps, "Divergence", "", self.hypotheses, tuple(reversed(self.names.values())), named)

    def _named(self, term: Term) -> Term:
        return tree.replace(term, self.names)

    def give_up(self, reason: Remark, statement: Term | None = None, local: tuple[Hypothesis, ...] = ()) -> None:
        """The step that is left: by default, that the divergence is the mean of the log-ratio."""
        statement = self._named(
            kernel.unfold(DIVERGENCE(self.p, self.q)).conclusion if statement is None else statement
        )
        self.steps[statement, local] = Step(_PLACE, Verdict.OPEN, statement, (*self.hypotheses, *local), reason)

    def write_case(self, root: Scope, case: Case[Divergence]) -> None:
        found, scope = case.found, case.scope
        plain = {condition: positively(root, condition) for condition in case.conditions}
        for theorem, reason, algebra in self._stages(found):
            proof = self._defined(scope, theorem, found)
            used = [condition for condition in plain if condition in (proof or theorem).hypotheses]
            for condition in used if proof else ():
                proof = proof and justified(proof, root.given(plain[condition]).require(condition))
            local = tuple(Hypothesis(plain[condition], "case") for condition in used)
            self._record(theorem.conclusion, proof, local, reason, algebra)
        if found.remaining is not None:
            local = tuple(Hypothesis(condition, "case") for condition in plain.values())
            reason = remark("no closed form was found for the mean that remains")
            self.give_up(reason, Eq(DIVERGENCE(self.p, self.q), found.remaining), local)

    def write_answer(self, root: Scope, answer: Answer, found: Divergence) -> None:
        theorem, scope = answer.theorem, root.given(answer.condition)
        local = () if answer.condition == TRUE else (Hypothesis(answer.condition, "case"),)
        if local:
            theorem = kernel.modus_ponens(theorem, kernel.assume(answer.condition))
        *finite, theorem = pieces(theorem)
        reason = "collect the terms" if finite else "finite means absolutely continuous, with an integrable log-ratio"
        self.steps.pop((self._named(theorem.conclusion), local), None)
        self._record(theorem.conclusion, self._defined(scope, theorem, found, *finite), local, remark(reason))

    def _stages(self, found: Divergence) -> Iterator[tuple[Theorem, Remark, tuple[Derivation, ...]]]:
        for law in (found.first, found.second):
            if not is_member(law.term):
                yield law.has_density, remark("it is nonnegative, and its integral is 1"), ()
        if found.singular is not None:
            yield found.singular.theorem, self._why_singular(found), ()
            return
        yield found.ratio[0], remark("the second density is positive wherever the first is"), ()
        if found.expansion is not None:
            x = fresh("x", REAL, self.p.free, self.q.free)
            sides = log(found.first.formula / found.second.formula), tree.children(claim_of(found.expansion))[1]
            algebra = Derivation("expand the logarithm", *(at(side, x) for side in sides))
            yield found.expansion, remark("expand the logarithm of the ratio of densities"), (algebra,)
        for mean in found.moments:
            methods = [words for name, words in _METHODS.items() if name in mean.verdict.basis]
            yield mean.equation or mean.verdict, remark("by {}", ", ".join(methods)), ()
        if found.collected is not None and found.moments:
            yield found.collected, remark("the mean of the log-ratio, term by term"), ()

    def _why_singular(self, found: Divergence) -> Remark:
        assert found.singular is not None
        place = found.singular.place
        if not isinstance(place, Region):
            return remark("only the first has mass at {}", place)
        if found.second.base != found.first.base:
            return remark("the second has all its mass on the whole numbers, and the first has none there")
        x = fresh("x", REAL, self.p.free, self.q.free)
        return remark("only the first has mass where {}", at(place.guard, x))

    def _defined(self, scope: Scope, theorem: Theorem, found: Divergence, *extra: Theorem) -> Theorem | None:
        """The theorem with its laws named, and with all that it takes for its terms to have values."""
        facts = [found.first.has_density, found.second.has_density, *found.ratio, *(m.verdict for m in found.moments)]
        if found.conclusion:
            facts += [*pieces(found.conclusion)]
        known = {fact.conclusion: fact for fact in (*facts, *extra, theorem)}
        statement, proofs = self._named(theorem.conclusion), []
        try:
            for obligation in (*kernel.obligations(statement), statement):
                goal = erased(obligation)
                if goal not in known:
                    known[goal] = (
                        found.almost_surely(goal.args[1](X))
                        if is_app(goal, ops.ALMOST_EVERYWHERE)
                        else scope.always(goal)
                    )
                proofs.append(backwards(kernel.erase(obligation), known[goal]))
        except _FAILURES:
            return None
        return kernel.conjoin(*proofs)

    def _record(
        self,
        statement: Term,
        proof: Theorem | None,
        local: tuple[Hypothesis, ...],
        reason: Remark,
        algebra: tuple[Derivation, ...] = (),
    ) -> None:
        named, given = self._named(statement), (*self.hypotheses, *local)
        if proof is None or not kernel.accepts(proof, named, [hypothesis.term for hypothesis in given]):
            self.give_up(remark("left to show: that each term in it has a value"), statement, local)
            return
        used = tuple(
            hypothesis for hypothesis in given if not proof.hypotheses.isdisjoint(kernel.granted(hypothesis.term))
        )
        conditions = kernel.obligations(named)
        step = Step(_PLACE, Verdict.PROVED, named, given, reason, used, conditions, algebra=algebra, proof=proof)
        self.steps.setdefault((named, local), step)
