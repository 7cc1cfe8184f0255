"""The library: one file a result. Looking a theorem up imports its file and checks nothing."""

from collections.abc import Iterator, Mapping
from importlib import import_module

lazy from symbolic.script import Theorem


class Shelf(Mapping[str, "Theorem"]):
    """Theorems by name, from the files that hold them."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = {name: file for file, names in files.items() for name in names.split()}

    def __getitem__(self, name: str) -> Theorem:
        found: Theorem = getattr(import_module(f"{__name__}.{self._files[name]}"), name)
        return found

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


# Each table lists a file and its theorems, after the files that it uses.
_LECTURE: dict[str, str] = {
    "kl_definition": "kl_definition kl_infinite",
    "gibbs": "kl_of_equal_laws gibbs",
    "uniform_likelihood_ratio": "uniform_likelihood_ratio",
    "gaussian_kl": "gaussian_kl gaussian_kl_equal_variance gaussian_kl_unit_variance",
    "products": "positive_factors log_ratio_of_products",
    "log_likelihood_ratio": "log_likelihood_ratio",
    "divergence_decomposition": "divergence_decomposition",
    "regret_decomposition": "regret_decomposition least_pulled_arm",
    "bretagnolle_huber": "bretagnolle_huber",
    "minimax_lower_bound": "minimax_lower_bound",
    "pulled_arm": "positive_for_pulled_arm integrable_for_pulled_arm",
    "divergence_decomposition_infinite": (
        "integrable_terms finite_kl_of_densities finite_kl_of_pulled_arm divergence_decomposition_infinite"
    ),
}
_TOOLKIT: dict[str, str] = {
    "kl_of_densities": "kl_of_densities",
    "donsker_varadhan": "donsker_varadhan",
    "markov": "markov chebyshev_about chebyshev",
    "chernoff": "chernoff chernoff_lower subgaussian_tail_about subgaussian_tail gaussian_is_subgaussian "
    "gaussian_tail_bound",
    "union_bound": "union_of_two union_of_maximum union_of_failures union_bound",
    "cauchy_schwarz": "cauchy_schwarz_dominated cauchy_schwarz_dominated_integral cauchy_schwarz_count second_moment "
    "cauchy_schwarz_integral cauchy_schwarz_interval cauchy_schwarz",
    "jensen": "jensen_weighted jensen",
    "hoeffding_lemma": "hoeffding_unit_interval hoeffding_centred hoeffding_lemma",
    "independence": "variance_of_sum exp_of_sum product_bound subgaussian_sum hoeffding_inequality",
    "data_processing": "log_sum data_processing_means data_processing",
    "total_variation": "mixture_dominates total_variation_means total_variation_attained total_variation "
    "total_variation_range",
    "pinsker": "pinsker_linear pinsker_linear_events pinsker_means pinsker_bounded pinsker_total_variation pinsker",
    "le_cam": "le_cam_two_point le_cam_kl le_cam",
    "distances": "hellinger_affinity hellinger_total_variation hellinger_kl kl_chi_squared",
    "fano": "fano",
}
_DIVERGENCES: dict[str, str] = {
    "kl_product": "kl_product",
    "gaussian_kl_vectors": "gaussian_kl_samples gaussian_kl_diagonal",
    "gaussian_kl_full": "quadratic_form_mean kl_of_two_statistics gaussian_kl_full",
}
_BOUNDS: dict[str, str] = {
    "actions": (
        "chance_of_arm probability_of_action pinsker_for_action bretagnolle_huber_randomised"
        " bretagnolle_huber_for_action"
    ),
    "one_good_arm": "good_arm_in_one_round sum_of_roots at_most_average one_good_arm",
    "minimax_sharp": "minimax_sharp",
    "minimax_bernoulli": "bernoulli_kl_quadratic minimax_bernoulli",
    "raised_arm": "raised_arm_divergence divergence_needed",
    "instance_lower_bound": "instance_lower_bound",
    "best_arm_lower_bound": "best_arm_lower_bound",
    "played_arms": "plays_by_rule action_is_allowed",
    "concentration": "one_more_round exponential_supermartingale weighted_noise arm_noise tail_at_count "
    "total_probability sample_mean_deviation",
    "ucb_upper_bound": "late_pulls optimism ucb_late_pull ucb_pulls gap_free_bound ucb_upper_bound",
    "fixed_samples": "all_at_bound expected_maximum tails_at_fixed_count noise_is_centred",
    "etc_upper_bound": "etc_explores etc_explored etc_centred etc_noise etc_largest_noise etc_commits "
    "etc_exploration_cost etc_tuning etc_upper_bound",
    "etc_gap_bound": "pair_noise wrong_order etc_wrong_arm etc_pulls etc_gap_bound",
    "ucb_near_optimal": "unit_gaussian_is_subgaussian ucb_worst_case ucb_near_optimal",
}
_ERRATA: dict[str, str] = {"errata": "strict_regret_bound lower_bound_with_one_arm upper_bound_in_one_round"}

LIBRARY = Shelf(_LECTURE | _TOOLKIT | _DIVERGENCES | _BOUNDS)
ERRATA = Shelf(_ERRATA)
GROUPS: Mapping[str, tuple[str, ...]] = {"lecture": tuple(Shelf(_LECTURE)), "errata": tuple(ERRATA)}
