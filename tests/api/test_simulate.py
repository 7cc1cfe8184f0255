import json
import math
from xml.etree import ElementTree

import numpy as np
import pytest

import proofs
from symbolic import InputError, simulate
from symbolic.api.simulate import regret_svg
from symbolic.prover.hints import Witnesses
from symbolic.render.plot import figure
from symbolic.render.simulation import lines
from symbolic.script import (
    And,
    ArgMin,
    Bernoulli,
    Eq,
    Exists,
    ForAll,
    If,
    Implies,
    Ind,
    Normal,
    Num,
    Sum,
    between,
    exp,
    floor,
    log,
    outcome,
    sqrt,
    theorem,
)
from symbolic.terms.sorts import INT, REAL, function
from symbolic.terms.tree import Var, bind

mu = Var("mu", function(INT, REAL))


def gaussian(mean):
    return Normal(mean, 1)


def problem(s):
    N, H = s.integers("N H")
    s.given(N >= 2, H >= N - 1)
    bandit = s.bandit(N, H)
    return N, H, bandit, bandit.arm_index("a")


def some_instance(bandit, arm, family, bound):
    nu = bandit.instance("nu", lambda i: family(mu(i)))
    return Exists(mu, And(ForAll(arm, between(0, mu(arm), 1)), nu.regret >= bound))


@theorem()
def pair(s):
    N, H, bandit, a = problem(s)
    (i,) = s.integers("i")
    gap = s.let("Delta", sqrt((N - 1) / H) / 2)
    nu = bandit.instance("nu", lambda j: gaussian(If(Eq(j, 1), gap, 0)))
    s.obtain([i], between(2, i, N), nu.law.E(bandit.pulls[i]) <= H / (N - 1))
    means = [(bind(a, If(Eq(a, 1), gap, If(Eq(a, i), 2 * gap, 0) if raised else 0)),) for raised in (False, True)]
    return s.have(some_instance(bandit, a, gaussian, sqrt((N - 1) * H) / 27), by=Witnesses(tuple(means)))


@theorem()
def corollary(s):
    N, H, bandit, a = problem(s)
    return s.have(some_instance(bandit, a, gaussian, sqrt(N * H) / 39), by=pair)


@theorem()
def coins(s):
    N, H, bandit, a = problem(s)
    gap = sqrt((N - 1) / H) / 2
    best = ArgMin(a, bandit.instance("nu", lambda i: Bernoulli(Num(1) / 2)).law.E(bandit.pulls[a]))
    means = bind(a, If(Eq(a, best), 1 + gap, 1 - gap) / 2)
    return s.have(some_instance(bandit, a, Bernoulli, 3 * sqrt((N - 1) * H) / 20), by=Witnesses(((means,),)))


def sample_mean(s, bandit, time, arm):
    (u,) = s.integers("u")
    return Sum((u, 1, time), Ind(Eq(bandit.action[u], arm)) * bandit.reward[u]) / bandit.pulls_by(time, arm)


@theorem()
def optimism(s):
    N, H, bandit, a = problem(s)
    (t, j), (l,), nu = s.integers("t j"), s.reals("l"), bandit.instance("nu")

    def index(arm):
        return sample_mean(s, bandit, t - 1, arm) + sqrt(4 * log(H) / bandit.pulls_by(t - 1, arm))

    s.given(bandit.follows(t, j, If(t <= N, Eq(j, t), ForAll(a, index(a) <= index(j)))))
    s.given(nu.gap[a] <= 1, ForAll(l, nu.arm[a].E(exp(l * (outcome(REAL) - nu.mean[a]))) <= exp(l**2 / 2)))
    return nu.regret <= 4 * sqrt((N - 1) * H * log(H)) + 2 * Sum(a, nu.gap[a])


@theorem()
def commitment(s):
    N, H, bandit, a = problem(s)
    (t, j, m), nu = s.integers("t j m"), bandit.instance("nu", lambda i: gaussian(mu(i)))
    leads = ForAll(a, sample_mean(s, bandit, m * N, a) <= sample_mean(s, bandit, m * N, j))
    rule = And(Implies(t <= m * N, Eq(j, t - N * floor((t - 1) / N))), Implies(t > m * N, leads))
    s.given(m >= 1, between(0, mu(a), 1), bandit.follows(t, j, rule))
    return nu.regret <= m * (N - 1) + H * sqrt(2 * log(N) / m)


@pytest.fixture
def small_library(monkeypatch):
    monkeypatch.setattr(proofs, "LIBRARY", {t.name: t for t in (pair, corollary, coins, optimism, commitment)})


pytestmark = pytest.mark.usefixtures("small_library")


def upper_bounds(policy, means=(0.5, 0.25, 0), **options):
    (result,) = simulate(policy, means=means, horizon=100, runs=2, **options).policies
    return {bound.theorem: bound.value for bound in result.instances[0].upper_bounds}


def test_the_default_instances_are_the_pair_of_the_proof():
    simulation = simulate(lambda past: [0, 1, 1, 2, 3, 3][past.round % 6], arms=4, horizon=48, runs=3)
    first, second = simulation.policies[0].instances
    assert (first.means, second.means) == ((1 / 8, 0, 0, 0), (1 / 8, 0, 1 / 4, 0))
    assert (first.regret.mean, second.regret.mean) == (5, 9)
    assert {b.theorem: b.value for b in simulation.lower_bounds} == {"pair": 12 / 27, "corollary": math.sqrt(192) / 39}


def test_a_lower_bound_is_shown_only_where_its_hypotheses_hold():
    assert simulate(means=[0, 0, 0, 1], horizon=2, runs=1).lower_bounds == ()
    assert [b.theorem for b in simulate(rewards="bernoulli", horizon=9, runs=1).lower_bounds] == ["coins"]
    with pytest.raises(InputError, match="no lower bound"):
        simulate(arms=4, horizon=2)


def test_an_upper_bound_goes_with_the_policy_that_follows_its_rule():
    assert upper_bounds("ucb") == {"optimism": pytest.approx(4 * math.sqrt(200 * math.log(100)) + 1.5)}
    assert upper_bounds("etc") == {"commitment": pytest.approx(24 + 100 * math.sqrt(2 * math.log(3) / 12))}
    assert not any(map(upper_bounds, ["moss", "thompson", "epsilon-greedy", "uniform"]))


@pytest.mark.parametrize(("width", "until", "bounds"), [(4, 100, ["optimism"]), (2, 100, []), (4, 90, [])])
def test_a_users_policy_is_recognised_by_what_it_does(width, until, bounds):
    def mine(past):
        if past.round <= past.arms or past.round > until:
            return (past.round - 1) % past.arms
        return (past.means + np.sqrt(width * math.log(past.horizon) / past.pulls)).argmax(axis=1)

    assert list(upper_bounds(mine)) == bounds


def test_an_upper_bound_is_shown_only_on_instances_that_meet_its_hypotheses():
    assert not upper_bounds("ucb", means=[2, 0])
    assert upper_bounds("ucb", means=[100.5, 100])
    assert upper_bounds("ucb", rewards="bernoulli")
    assert not upper_bounds("etc", rewards="bernoulli")
    assert not upper_bounds("etc", means=[1.5, 1])


@pytest.mark.parametrize(("rewards", "means"), [("gaussian", None), ("bernoulli", None), ("bernoulli", [1, 0, 0.5])])
def test_the_two_sides_of_lemma_3_agree(rewards, means):
    for result in simulate("all", arms=3, horizon=30, runs=4000, rewards=rewards, means=means).policies:
        left, right = result.divergence.histories, result.divergence.arms
        assert abs(left.mean - right.mean) < 5 * (left.error + right.error) < right.mean / 2


def test_choosing_the_least_pulled_arm_does_not_bias_lemma_3(monkeypatch):
    monkeypatch.setattr(proofs, "LIBRARY", {"pair": pair})
    found = [simulate(arms=8, horizon=60, runs=20, seed=seed).policies[0].divergence for seed in range(40)]
    assert abs(np.mean([(d.histories.mean - d.arms.mean) / d.histories.error for d in found])) < 0.6


def test_curves_put_each_bound_beside_its_own_regret():
    told = []
    simulation = simulate(["ucb", "moss"], arms=3, horizon=60, runs=50, curves=True, progress=lambda *p: told.append(p))
    ucb, moss = ({curve.theorem: curve.points for curve in result.curves} for result in simulation.policies)
    assert (list(ucb), list(moss)) == (["pair", "corollary", "coins", "optimism"], ["pair", "corollary", "coins"])
    assert all(point.regret.mean >= point.bound for name in moss for point in ucb[name] + moss[name])
    assert all(point.regret.mean <= point.bound for point in ucb["optimism"])
    assert [point.means for point in ucb["corollary"]] == [point.means for point in ucb["pair"]]
    assert all(min(point.means) + max(point.means) == pytest.approx(1) for point in ucb["coins"])
    assert told[-1][0] == told[-1][1] == told[0][1]

    panel = figure(simulation).axes[0]
    drawn = {line.get_label(): list(line.get_ydata()) for line in panel.lines}
    assert drawn["optimism (upper)"] == [point.bound for point in ucb["optimism"]]
    assert drawn["worst regret on the instances of coins"] == [point.regret.mean for point in ucb["coins"]]
    assert panel.get_xscale() == panel.get_yscale() == "log"


def test_the_inline_plot_is_one_svg_element():
    assert ElementTree.fromstring(svg := regret_svg()).tag.endswith("svg")
    assert svg.startswith("<svg")


def test_the_bounds_of_the_library_are_drawn_on_the_right_side_of_their_regret(monkeypatch):
    monkeypatch.undo()
    results = simulate(["ucb", "etc"], arms=3, horizon=40, runs=200, curves=True).policies
    curves = [curve for result in results for curve in result.curves]
    bounds = {"minimax_sharp", "minimax_bernoulli", "ucb_upper_bound", "etc_upper_bound"} & set(proofs.LIBRARY)
    assert {"minimax_lower_bound", *bounds} <= {curve.theorem for curve in curves}
    assert all(len({curve.theorem for curve in result.curves}) == len(result.curves) for result in results)
    for curve in curves:
        assert all((point.regret.mean > point.bound) == (curve.kind == "lower") for point in curve.points)


def test_a_seed_fixes_the_result():
    first, again, other = (simulate("thompson", horizon=20, runs=20, seed=seed).to_dict() for seed in (1, 1, 2))
    assert first == json.loads(json.dumps(again))
    assert first["policies"] != other["policies"]


def test_the_table_shows_regret_beside_its_bound():
    text = "\n".join(lines(simulate("etc", means=[1, 0, 0, 0, 0], horizon=5, runs=2)))
    assert "regret on nu 4 +/- 0 means 1, 0 (x4) proved at most" in " ".join(text.split())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"policy": "best"}, "no policy 'best'"),
        ({"policy": lambda past: 5}, "chose arm 5: arms are 0..4"),
        ({"policy": lambda past: -1}, "chose arm -1"),
        ({"policy": lambda past: past.means.max(axis=1)}, "must return one whole number"),
        ({"arms": 1}, "number of arms"),
        ({"arms": 3, "means": [0, 1]}, "3 arms but 2 means"),
        ({"means": [0, math.nan]}, "not nan"),
        ({"means": "0,1"}, "list of numbers"),
        ({"means": [0, 2], "rewards": "bernoulli"}, "from 0 to 1"),
        ({"rewards": "poisson"}, "gaussian or bernoulli"),
        ({"horizon": 10**9}, "horizon"),
        ({"runs": 2.5}, "runs"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        simulate(**options)
