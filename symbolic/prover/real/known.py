"""What follows at once from some facts: signs, ranges and linear consequences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import cache
from itertools import islice
from math import inf

from symbolic import kernel
from symbolic.budget import Budget
from symbolic.kernel import NotApplicable, Theorem
from symbolic.kernel.arithmetic import attempt
from symbolic.prover.derived import Law, backwards, branch, justified, linear, pieces, rewritten, right, use
from symbolic.prover.real import laws
from symbolic.prover.sieve import plainly_fails
from symbolic.terms import definitions, ops
from symbolic.terms.defining import unfolded
from symbolic.terms.inspection import ZERO, applications, denominators, is_algebraic, linked, rational, unknowns
from symbolic.terms.logic import TRUE, Eq, Ne, Not, between, is_app
from symbolic.terms.memory import memo, memo_search
from symbolic.terms.sorts import INT
from symbolic.terms.tree import App, Num, Op, Term, Var, children

MOST_FACTS, DIGITS = 24, 9
_EFFORT, _FIRM_EFFORT, _SECONDS = 4_000, 20_000, 0.3
_FEW_FACTS = 12
GT, GE, NE = ops.GT, ops.GE, ops.NE
# For the sign of a compound term, signs of its parts that suffice.
_PART_SIGNS: Mapping[tuple[Op, Op], Sequence[tuple[Op, ...]]] = {
    (ops.MUL, GT): [(GT, GT)],
    (ops.MUL, GE): [(GE, GE)],
    (ops.MUL, NE): [(NE, NE)],
    (ops.DIV, GT): [(GT, GT)],
    (ops.DIV, GE): [(GE, GT)],
    (ops.DIV, NE): [(NE, NE)],
    (ops.SQRT, GT): [(GT,)],
    (ops.SQRT, GE): [(GE,)],
    (ops.SQRT, NE): [(GT,)],
    (ops.ADD, GT): [(GT, GE), (GE, GT)],
    (ops.ADD, GE): [(GE, GE)],
    (ops.ADD, NE): [(GT, GE), (GE, GT)],
}


class Known:
    """Facts, with a memory of the small questions that were asked of them.

    >>> Known([kernel.assume(x > 1)]).holds(exp(y) * sqrt(x) / log(x) > 0)
    x > 1 |- exp(y)*sqrt(x)/log(x) > 0
    """

    def __init__(self, facts: Iterable[Theorem], budget: Budget | None = None) -> None:
        self.budget = budget
        self.facts = {fact.conclusion: fact for fact in facts}
        for statement in [s for s in self.facts if is_app(s, ops.AND)]:
            self.facts.update({piece.conclusion: piece for piece in pieces(self.facts.pop(statement))})
        self._shown: dict[Term, Theorem] = {}
        self._failed: set[tuple[Term, bool]] = set()

    def assuming(self, *statements: Term) -> Known:
        return Known([*self.facts.values(), *map(kernel.assume, statements)], self.budget)

    def spend(self, work: float) -> None:
        if self.budget is not None:
            self.budget.spend(work)

    def learn(self, theorem: Theorem) -> None:
        """Remember a consequence of the facts."""
        self._shown[theorem.conclusion] = theorem

    def near(self, goal: Term, most: int = MOST_FACTS) -> list[Theorem]:
        return [self.facts[statement] for statement in nearest(goal, self.facts, most)]

    def holds(self, goal: Term, firmly: bool = False) -> Theorem | None:
        """The goal, if it is easy. With `firmly`, a little polynomial reasoning counts as easy."""
        theorem = self.facts.get(goal) or self._shown.get(goal)
        if theorem is None and (goal, firmly) not in self._failed:
            theorem = self._by_structure(goal, firmly) or self._by_arithmetic(goal, firmly)
            if theorem is None:
                self._failed.add((goal, firmly))
            else:
                self._shown[goal] = theorem
        return theorem

    def firmly(self, goal: Term) -> Theorem | None:
        return self.holds(goal, firmly=True)

    def require(self, goal: Term) -> Theorem:
        theorem = self.firmly(goal)
        if theorem is None:
            raise NotApplicable(f"cannot show {goal}")
        return theorem

    def branch(self, choice: App, firmly: bool = False) -> Theorem | None:
        """|- an `If`, or a constant that is defined as one, = the branch that the facts pick."""
        condition = children(choice if choice.op is ops.ITE else unfolded(choice))[0]
        decision = self.holds(condition, firmly) or self.holds(Not(condition), firmly)
        return decision and branch(choice, decision)

    def nonzero(self, *terms: Term) -> list[Theorem]:
        """That each denominator of the terms is not zero, where that is easy."""
        found = (self.firmly(Ne(below, 0)) for term in terms for below in denominators(term))
        return [theorem for theorem in found if theorem]

    def identity(self, left: Term, right: Term) -> Theorem:
        """|- left = right, for two forms of one rational function. Raises `NotApplicable` otherwise."""
        return kernel.reflexive(left) if left == right else kernel.identity(left, right, self.nonzero(left, right))

    def _by_structure(self, goal: Term, firmly: bool) -> Theorem | None:
        if goal == TRUE:
            return kernel.conjoin()
        if is_app(goal, ops.AND):
            first = self.holds(goal.args[0], firmly)
            second = first and self.holds(goal.args[1], firmly)
            return kernel.conjoin(first, second) if first and second else None
        if is_app(goal, ops.OR) and is_app(goal.args[0], GT, NE):
            first = self.holds(goal.args[0], firmly)
            return first and linear(goal, first)
        if not (is_app(goal, GT, GE, NE) and goal.args[1] == ZERO and isinstance(term := goal.args[0], App)):
            return None
        if term.op is ops.EXP and goal.op is GT:
            return use("exp_positive", term.args[0])
        if term.op is ops.GAMMA and (argument := self.holds(term.args[0] > 0, firmly)):
            return weakened(next(pieces(kernel.modus_ponens(use("gamma_recurrence", *term.args), argument))), goal)
        if term.op in (definitions.FACTORIAL, definitions.BINOMIAL):
            usual = kernel.unfold(term) if term.op is definitions.FACTORIAL else self.branch(term, firmly)
            inner = usual and self.holds(goal.op(right(usual), 0), firmly)
            return usual and inner and backwards(kernel.congruence(goal, [usual, None]), inner)
        if term.op is ops.POW and (base := self.holds(term.args[0] > 0, firmly)):
            return weakened(kernel.modus_ponens(laws.POWER_POSITIVE(*term.args), base), goal)
        if term.op is ops.EXP:
            return weakened(use("exp_positive", term.args[0]), goal)
        for signs in _PART_SIGNS.get((term.op, goal.op), ()):
            shown = []
            for sign, part in zip(signs, term.args, strict=True):
                if not (theorem := self.holds(sign(part, 0), firmly and term.op is not ops.ADD)):
                    break
                shown.append(theorem)
            else:
                law = laws.combination(term.op, signs[0], signs[1] if signs[1:] else None, goal.op)
                return kernel.modus_ponens(law(*term.args), *shown)
        return None

    def _by_arithmetic(self, goal: Term, firmly: bool) -> Theorem | None:
        self.spend(0.3)
        own = unknowns(goal)
        close = tuple(s for s in self.facts if unknowns(s) <= own)[:MOST_FACTS]
        theorem = _follows(goal, close, False)
        if theorem is None and (own or not is_app(goal, *ops.RELATIONS)):
            wider = tuple(nearest(goal, self.facts, MOST_FACTS))
            theorem = _follows(goal, wider, False) if len(wider) > len(close) else None
            theorem = theorem or (_follows(goal, wider, True) if firmly else None)
        return theorem and self.justified(theorem)

    def justified(self, theorem: Theorem) -> Theorem:
        """The theorem, with proofs in place of the facts that it assumes."""
        facts = (self.facts.get(statement) for statement in theorem.hypotheses)
        return justified(theorem, *(fact for fact in facts if fact and fact.conclusion not in fact.hypotheses))


def nearest(goal: Term, statements: Iterable[Term], most: int) -> list[Term]:
    """The statements that shared unknowns link to the goal, nearest first. With no unknown to go by, the first ones."""

    def distance(statement: Term, reached: Set[Term]) -> float:
        own = unknowns(statement)
        if own and own.isdisjoint(reached):
            return inf
        # Facts about variables such as K and T are few, and give the signs on which the others depend.
        return sum(1 if isinstance(unknown, Var) else 2 for unknown in own - reached)

    return list(islice(linked(statements, unknowns(goal), unknowns, distance) if unknowns(goal) else statements, most))


def weakened(positive: Theorem, goal: App) -> Theorem:
    """From x > 0: x > 0, x >= 0 or x != 0."""
    if goal.op is GT:
        return positive
    return kernel.modus_ponens(_weakening(goal.op)(goal.args[0]), positive)


@cache
def _weakening(relation: Op) -> Law:
    return Law([laws.x], ops.IMPLIES(laws.x > 0, relation(laws.x, 0)))


@memo_search
def _follows(goal: Term, statements: tuple[Term, ...], firmly: bool) -> Theorem | None:
    if plainly_fails(goal, statements):
        return None
    facts = [*map(kernel.assume, statements), *basics(goal, *statements)]
    if not firmly:
        answer = attempt(goal, facts, "mixed", effort=_EFFORT, seconds=_SECONDS, watch=[goal])
        # Whether so short a search settles a product is partly luck, so it does not have the last word.
        if answer is not None or len(statements) > _FEW_FACTS:
            return answer if isinstance(answer, Theorem) else None
    return kernel.arithmetic(goal, facts, "real", effort=_FIRM_EFFORT if firmly else _EFFORT, seconds=_SECONDS)


def basics(*terms: Term) -> list[Theorem]:
    """The signs of the exponentials, logarithms and powers in the terms, and bounds on their constants."""
    return [fact for atom in applications(*terms) for fact in _basics(atom)]


@memo
def _basics(atom: App) -> tuple[Theorem, ...]:
    return tuple(_facts_about(atom))


def _facts_about(atom: App) -> Iterator[Theorem]:
    if not unknowns(atom) and atom.op is not ops.SQRT and (bounds := constant_bounds(atom)):
        yield bounds
    if atom.op is ops.EXP:
        yield laws.EXP_SIGN(*atom.args)
    elif atom.op is ops.LOG:
        yield laws.LOG_SIGN(*atom.args)
    elif atom.op is ops.ERF:
        yield use("erf_bounded", *atom.args)
    elif atom.op is ops.GAMMA:
        yield linear(ops.IMPLIES(atom.args[0] > 0, atom > 0), use("gamma_recurrence", *atom.args))
    elif atom.op is ops.POW:
        base, exponent = atom.args
        value = rational(exponent)
        if value is not None and value.denominator > 1 and is_algebraic(atom):
            yield rewritten(laws.root_power(value)(base), kernel.symmetric(_with_exponent(atom, value)))
        else:
            yield laws.POWER_SIGN(base, exponent)
            if value is not None and value.denominator == 1 and exponent.sort is not INT:
                yield _with_exponent(atom, value)


def _with_exponent(power: App, value: Fraction) -> Theorem:
    """|- a power = itself with its exponent, which is arithmetic on numerals, worked out."""
    return kernel.congruence(power, [None, Known(()).identity(power.args[1], Num(value))])


@memo
def constant_bounds(constant: Term, digits: int = DIGITS) -> Theorem | None:
    """|- a <= constant <= b, for close numerals that are short enough for Z3."""
    try:
        exact = kernel.enclosure(constant, {}, 64 + 4 * digits)
    except NotApplicable:
        return None
    low, high = enclosed(exact.conclusion)
    if low == high:
        return linear(Eq(constant, low), exact)
    largest = max(abs(low), abs(high))
    step = Fraction(2) ** (largest.numerator.bit_length() - largest.denominator.bit_length() - 10 * digits // 3)
    return linear(between(low // step * step, constant, -(-high // step) * step), exact)


def enclosed(statement: Term) -> tuple[Fraction, Fraction]:
    """The numerals at the end of what `kernel.enclosure` concludes."""
    while is_app(statement, ops.IMPLIES):
        statement = statement.args[1]
    match statement:
        case App(ops.AND, (App(_, (Num(low), _)), App(_, (_, Num(high))))):
            return low, high
        case App(ops.EQ, (_, Num(value))):
            return value, value
    raise kernel.Rejected(f"{statement} is not an enclosure")
