"""A seeded sample of the mutation benchmark."""

from collections import Counter

from benchmarks import mutation


def test_no_mutant_is_both_proved_and_false_and_most_are_caught():
    names = ["least_pulled_arm", "bretagnolle_huber", "regret_decomposition", "kl_of_densities"]
    found = Counter(outcome for _, outcome in mutation.run(names, per_step=1, seed=0, seconds=0.2))
    assert not found["proved and false"]
    # How many are proved depends on the time given, so the share is of all the mutants.
    assert found["refuted"] + found["undefined"] >= 0.7 * found.total() > 10
