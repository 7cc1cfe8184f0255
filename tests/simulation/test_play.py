import math
import tracemalloc

import numpy as np
import pytest

from symbolic.simulation.histories import HistoryLaw, Player
from symbolic.simulation.laws import Coin, Gaussian, instance
from symbolic.simulation.play import Average, averages, generator, regret, rounds
from symbolic.simulation.policies import Past, built_in, explore_then_commit

INDICES = {
    "ucb": lambda n, K, T: np.sqrt(4 * math.log(T) / n),
    "moss": lambda n, K, T: np.sqrt(4 / n * np.maximum(0, np.log(T / (K * n)))),
}


def mean_regret(policy, arms, horizon, runs):
    return averages(policy, arms, horizon, runs, {"regret": regret(arms)}, [0])["regret"]


@pytest.mark.parametrize("name", INDICES)
@pytest.mark.parametrize(
    ("family", "means"),
    [("gaussian", [-9, -8.5, -9.5]), ("bernoulli", [0, 0, 0.5, 1]), ("gaussian", np.linspace(-1, 1, 17))],
)
def test_an_index_policy_pulls_each_arm_once_and_then_a_largest_index(name, family, means):
    K, T, runs = len(means), 60, np.arange(50)
    past, pulls, totals = Past(K, T, 50, generator(0)), np.zeros((50, K)), np.zeros((50, K))
    for time, _ in enumerate(rounds(built_in(K, T, family)[name], instance(family, means), past, T, generator(1))):
        if time < K:
            assert (past.last_arm == time).all()
        else:
            index = totals / pulls + INDICES[name](pulls, K, T)
            assert index[runs, past.last_arm] == pytest.approx(index.max(axis=1), rel=1e-12)
        pulls[runs, past.last_arm] += 1
        totals[runs, past.last_arm] += past.last_reward


def test_explore_then_commit_has_its_known_regret():
    m, gap, T = 8, 0.5, 100
    errs = math.erfc(gap * math.sqrt(m) / 2) / 2
    found = mean_regret(explore_then_commit(m), instance("gaussian", [0, gap]), T, 20_000)
    assert abs(found.mean - gap * (m + (T - 2 * m) * errs)) < 5 * found.error < 0.6


@pytest.mark.parametrize("family", ["gaussian", "bernoulli"])
def test_every_policy_but_uniform_play_learns(family):
    arms = instance(family, [0.1, 0.9, 0.1])
    found = {name: mean_regret(policy, arms, 400, 200).mean for name, policy in built_in(3, 400, family).items()}
    uniform = found.pop("uniform")
    assert uniform == pytest.approx(400 * 0.8 * 2 / 3, rel=0.02)
    assert max(found.values()) < uniform / 2


@pytest.mark.parametrize("name", ["epsilon-greedy", "uniform", "ucb", "etc"])
def test_chances_are_the_frequencies_of_the_actions(name):
    player = Player(built_in(3, 20, "gaussian")[name], 20)
    histories = HistoryLaw(player, (Gaussian(1.0), Gaussian(0.0), Gaussian(0.0)), 20).draw(generator(0), 10_000)
    for time in (1, 20):
        assert histories.chance(3, player, time, 1).mean() == pytest.approx(
            (histories.action(3, time) == 1).mean(), abs=0.025
        )


def test_an_average_in_batches_is_the_average_of_all():
    samples, average = generator(0).normal(1e6, 1, 100), Average()
    for batch in np.split(samples, [1, 30]):
        average.add(batch)
    assert (average.mean, average.error) == pytest.approx((samples.mean(), samples.std(ddof=1) / 10))


def test_memory_does_not_grow_with_the_runs():
    def peak(runs):
        tracemalloc.start()
        try:
            assert mean_regret(built_in(2, 3, "bernoulli")["ucb"], Coin(np.array([0.2, 0.8])), 3, runs).count == runs
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1_000_003) < 1.5 * peak(16_001)


def test_rewards_are_the_seeds_stream_however_they_are_drawn_ahead():
    runs, T = 8000, 70
    uniform, arms = built_in(2, T, "gaussian")["uniform"], instance("gaussian", [0, 0])
    rewards = [past.last_reward for past in rounds(uniform, arms, Past(2, T, runs, generator(0)), T, generator(1))]
    assert np.array_equal(rewards, generator(1).standard_normal((T, runs)))
