"""The builder for bandits. Pull counts, gaps and regret are abbreviations over the primitives of `ops`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from symbolic.terms import ops
from symbolic.terms.abbreviations import abbreviation
from symbolic.terms.build import Ind, Max, Measure, integers, outcome
from symbolic.terms.defining import define
from symbolic.terms.logic import And, Eq, ForAll, Implies, Index, Sum, between
from symbolic.terms.names import latex_name, notation
from symbolic.terms.sorts import HISTORY, INT, POLICY, PROP, REAL, function, law, measure
from symbolic.terms.tree import Lam, Notation, Op, Term, TermLike, Var, as_term, bind, fresh

HISTORY_OUTCOME = outcome(HISTORY)
REWARD_BASE = Measure(Var("lambda", measure(REAL)))
"""What the densities of arms are taken against."""


def _following_a_rule() -> Op:
    """The policy gives an arm a positive chance only where `rule(t, arm, history)` allows it."""
    K, T, t, i = integers("K T t i")
    policy, rule, history = Var("policy", POLICY), Var("rule", function(INT, INT, HISTORY, PROP)), Var("w", HISTORY)
    allowed = Implies(ops.CHOICE(K, policy, t, i, history) > 0, rule(t, i, history))
    shown = Notation(
        "in each round #1 in 1..#5, #6 picks an arm #2 in 1..#4 for which #0",
        r"\text{in each round } #1 \le #5 \text{, } #6 \text{ picks an arm } #2 \text{ for which } #0",
        binds=True,
    )
    body = ForAll((t, 1, T), ForAll((i, 1, K), ForAll(history, allowed)))
    return define("follows", [K, T, policy, rule], body, notation=shown)


FOLLOWS = _following_a_rule()


@dataclass(frozen=True)
class Indexed[Member]:
    """Gives a function of an index the square brackets of a subscript."""

    member: Callable[[Term], Member]

    def __getitem__(self, index: TermLike) -> Member:
        return self.member(as_term(index))


@dataclass(frozen=True)
class Bandit:
    """Any randomised, history-dependent policy on arms 1..K for rounds 1..T."""

    arms: Term
    horizon: Term
    policy: Term = Var("pi", POLICY)  # noqa: RUF009 (terms are immutable)
    new_index: Callable[[str, TermLike, TermLike], Var] = Index

    @property
    def reward_base(self) -> Var:
        assert isinstance(REWARD_BASE.term, Var)
        return REWARD_BASE.term

    @property
    def base(self) -> Measure:
        """What the density of a history is taken against: counting for each action, `REWARD_BASE` for each reward."""
        value = ops.HISTORY_BASE(self.arms, self.horizon, REWARD_BASE.term)
        return Measure(
            abbreviation(Notation("(rho x lambda)^#0", r"(\rho \times \lambda)^{#0}"), self.horizon, value=value)
        )

    def with_policy(self, name: str) -> Bandit:
        """The same arms and rounds, under another policy."""
        return replace(self, policy=Var(name, POLICY))

    def arm_index(self, name: str) -> Var:
        return self.new_index(name, 1, self.arms)

    def round_index(self, name: str) -> Var:
        return self.new_index(name, 1, self.horizon)

    def is_arm(self, arm: TermLike) -> Term:
        return between(1, arm, self.arms)

    def is_round(self, time: TermLike) -> Term:
        return And(self.arms >= 1, between(1, time, self.horizon))

    def _unused(self, name: str, *terms: Term) -> Var:
        return fresh(name, INT, self.arms.free, self.horizon.free, *(term.free for term in terms))

    @property
    def action(self) -> Indexed[Term]:
        def at(t: Term) -> Term:
            value = ops.ACTION(self.arms, t, HISTORY_OUTCOME)
            return abbreviation(notation("A", 1), t, value=value, domain=self.is_round(t))

        return Indexed(at)

    @property
    def reward(self) -> Indexed[Term]:
        def at(t: Term) -> Term:
            return abbreviation(notation("X", 1), t, value=ops.REWARD(t, HISTORY_OUTCOME), domain=self.is_round(t))

        return Indexed(at)

    def choice(self, time: TermLike, arm: TermLike) -> Term:
        """The chance that the policy gives an arm in a round, after the rounds before it."""
        shown = Notation("pi[#0](#1 | H[#2])", r"\pi_{#0}(#1 \mid H_{#2})")
        value = ops.CHOICE(self.arms, self.policy, time, arm, HISTORY_OUTCOME)
        return abbreviation(shown, time, arm, ops.SUB(time, 1), value=value, domain=self.is_arm(arm))

    def pulls_by(self, time: TermLike, arm: TermLike) -> Term:
        """How often an arm was pulled in rounds 1..time."""
        time, arm = as_term(time), as_term(arm)
        value = self._over_pulls(time, arm, lambda _, pulled: pulled)
        return abbreviation(notation("n", 1, 1), time, arm, value=value, domain=self._is_counted(time, arm))

    @property
    def pulls(self) -> Indexed[Term]:
        return Indexed(lambda arm: self.pulls_by(self.horizon, arm))

    def total_by(self, time: TermLike, arm: TermLike) -> Term:
        """The sum of an arm's rewards in rounds 1..time."""
        time, arm = as_term(time), as_term(arm)
        value = self._over_pulls(time, arm, lambda s, pulled: pulled * ops.REWARD(s, HISTORY_OUTCOME))
        return abbreviation(notation("S", 1, 1), time, arm, value=value, domain=self._is_counted(time, arm))

    def mean_by(self, time: TermLike, arm: TermLike) -> Term:
        """The sample mean of an arm's rewards in rounds 1..time. It has a value only if the arm was pulled."""
        return abbreviation(
            notation("mu_hat", 1, 1), time, arm, value=self.total_by(time, arm) / self.pulls_by(time, arm)
        )

    def _over_pulls(self, time: Term, arm: Term, summand: Callable[[Var, Term], Term]) -> Term:
        s = self._unused("s", time, arm)
        return Sum((s, 1, time), summand(s, Ind(Eq(ops.ACTION(self.arms, s, HISTORY_OUTCOME), arm))))

    def _is_counted(self, time: Term, arm: Term) -> Term:
        return And(self.is_arm(arm), between(0, time, self.horizon))

    @staticmethod
    def score(name: str) -> Var:
        """Any measurable real function of an arm and a reward."""
        return Var(name, function(INT, REAL, REAL))

    @staticmethod
    def rule(name: str) -> Callable[[Term, Term], Term]:
        """Any rule: whether it allows an arm in a round, in view of the history."""
        return lambda time, arm: Var(name, function(INT, INT, HISTORY, PROP))(time, arm, HISTORY_OUTCOME)

    def follows(self, time: Var, arm: Var, rule: Term) -> Term:
        """In each round the policy picks an arm that satisfies the rule, which speaks of earlier rounds."""
        return FOLLOWS(self.arms, self.horizon, self.policy, bind(time, bind(arm, bind(HISTORY_OUTCOME, rule))))

    def instance(self, name: str, arm: Callable[[Term], Measure] | None = None, letter: str = "p") -> Instance:
        """An instance called `name`, whose arm i has the law `arm(i)`, or else an arbitrary one called `letter`."""
        if letter == "p":
            letter += name[len(name.rstrip("'")) :]
        if arm is None:
            return Instance(self, name, letter, bind(i := Var("i", INT), Var(letter, function(INT, law(REAL)))(i)))
        i = Var("the arm", INT)
        return Instance(self, name, letter, bind(i, arm(i).term, "i"))


@dataclass(frozen=True)
class Arm(Measure):
    """The law of one arm's rewards."""

    density: Callable[[Term], Term]

    def pdf(self, reward: TermLike) -> Term:
        return self.density(as_term(reward))


@dataclass(frozen=True)
class Instance:
    """A law for each arm of a bandit."""

    bandit: Bandit
    name: str
    letter: str
    laws: Lam

    def _tagged(self, plain: str, latex: str, suffix: str = "") -> Notation:
        primes = self.name[len(self.name.rstrip("'")) :]
        if self.name == "nu" + primes:
            return Notation(plain + primes + suffix, latex + primes)
        return Notation(f"{plain}_{self.name}{suffix}", f"{latex}^{{{latex_name(self.name)}}}")

    def _per_arm(self, stem: str, arm: Term, value: Term) -> Term:
        shown = self._tagged(stem, latex_name(stem), "[#0]")
        shown = replace(shown, latex=shown.latex + "_{#0}")
        return abbreviation(shown, arm, value=value, domain=self.bandit.is_arm(arm))

    def law_by(self, time: TermLike) -> Measure:
        """The law of rounds 1..time."""
        bandit, time, name = self.bandit, as_term(time), latex_name(self.name)
        value = ops.HISTORY_LAW(bandit.arms, time, bandit.policy, self.laws)
        if time == bandit.horizon:
            return Measure(abbreviation(Notation(f"P_{self.name}", f"P_{{{name}}}"), value=value))
        return Measure(abbreviation(Notation(f"P_{self.name}[#0]", f"P_{{{name}, #0}}"), time, value=value))

    @property
    def law(self) -> Measure:
        return self.law_by(self.bandit.horizon)

    @property
    def densities(self) -> Var:
        return Var(self.letter, function(INT, REAL, REAL))

    @property
    def arm(self) -> Indexed[Arm]:
        def at(arm: Term) -> Arm:
            domain = self.bandit.is_arm(arm)
            return Arm(
                abbreviation(notation(self.letter, 1), arm, value=self.laws(arm), domain=domain),
                lambda x: abbreviation(
                    notation(self.letter, 1, 1), arm, x, value=self.densities(arm, x), domain=domain
                ),
            )

        return Indexed(at)

    @property
    def has_densities(self) -> Term:
        """Each arm's `pdf` is a density of its law against `REWARD_BASE`."""
        i, x = self.bandit._unused("i", self.laws), Var("x")
        return ForAll((i, 1, self.bandit.arms), self.arm[i].has_density(bind(x, self.arm[i].pdf(x)), REWARD_BASE))

    @property
    def has_means(self) -> Term:
        i, x = self.bandit._unused("i", self.laws), Var("x")
        return ForAll((i, 1, self.bandit.arms), self.arm[i].integrable(bind(x, x)))

    @property
    def is_subgaussian(self) -> Term:
        """Each arm's rewards are 1-sub-Gaussian."""
        i = self.bandit._unused("i", self.laws)
        shown, arm = Notation("#0 is 1-subgaussian", r"#0 \text{ is 1-sub-Gaussian}"), self.arm[i]
        return ForAll((i, 1, self.bandit.arms), abbreviation(shown, arm.term, value=arm.subgaussian(arm.outcome, 1)))

    @property
    def mean(self) -> Indexed[Term]:
        x = Var("x")
        return Indexed(lambda arm: self._per_arm("mu", arm, ops.INTEGRAL(self.laws(arm), bind(x, x))))

    @property
    def best_mean(self) -> Term:
        i = self.bandit._unused("i", self.laws)
        shown = self._tagged("mu", r"\mu", "_star")
        return abbreviation(replace(shown, latex=shown.latex + "_*"), value=Max((i, 1, self.bandit.arms), self.mean[i]))

    @property
    def gap(self) -> Indexed[Term]:
        return Indexed(lambda arm: self._per_arm("Delta", arm, self.best_mean - self.mean[arm]))

    @property
    def regret(self) -> Term:
        """The expected pseudo-regret: the expected sum of the gaps of the arms pulled."""
        t = self.bandit._unused("t", self.laws)
        value = self.law.E(Sum((t, 1, self.bandit.horizon), self.gap[self.bandit.action[t]]))
        return abbreviation(Notation(f"R_{self.name}", f"R_{{{latex_name(self.name)}}}"), value=value)
