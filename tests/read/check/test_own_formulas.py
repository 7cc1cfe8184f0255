"""A step may follow from what its document says elsewhere. It is then conditional, and says from what."""

FILLER = "\nSome words that mean nothing to the checker.\n" * 3


def lines_used(step):
    return step.verdict, [fact.origin for fact in step.leans_on]


def test_a_distant_definition_is_applied_at_another_index(check):
    text = r"The iterates obey $w_{t+1} = w_t - c g_t$ as usual." + FILLER + r"\[ w_{s} - w_{s+1} = c g_s \]"
    assert lines_used(check(text).steps[-1]) == ("conditional", ["line 1"])


def test_a_lemma_serves_although_it_is_open(check):
    lemma = r"\begin{lemma}\label{a} For all $u$ and $v$, \[ N(u) \le M(v) + 1. \] \end{lemma}"
    first, second = check(lemma + FILLER + r"By \cref{a}, \[ 2 N(x/2) \le 2 M(y) + 2. \]").steps
    assert (first.verdict, lines_used(second)) == ("open", ("conditional", ["line 1"]))


def test_a_reason_after_the_display_serves_it(check):
    (step,) = check("We obtain \\[ a S + b \\le a + b, \\]\nwhere we used $S \\le 1$.").steps
    assert lines_used(step) == ("conditional", ["line 2"])


def test_a_step_does_not_follow_from_its_own_restatement(verdicts):
    assert verdicts(r"One sees \[ F(x) \le G(x). \] In other words \[ G(x) - F(x) \ge 0. \]") == ["open", "open"]


def test_formulas_with_no_common_model_prove_nothing(verdicts):
    text = r"Some say $F(x) > 1$, and others say $F(x) < 0$. \[ F(x) = F(x)^2 + 7 \]"
    assert verdicts(text) == ["open"]


def test_a_guess_that_makes_both_sides_zero_proves_nothing(verdicts):
    assert verdicts(r"At the optimum $m = \mu$. Thus \[ a (m - \mu) = b (m - \mu). \]") == ["open"]


def test_unknown_notation_keeps_its_structure(verdicts):
    text = r"\[ \sup_\theta (a_\theta + b) = \sup_\theta (b + a_\theta) \] \[ (\|u\| + 1)^2 \ge 4 \|u\| \]"
    assert set(verdicts(text)) <= {"proved", "conditional"}


def test_an_average_under_a_mass_function_is_a_sum(check):
    (step,) = check(r"\[ \sum_{x,y} p(x,y) g(x) = \mathbb{E}_{p(X,Y)}[g(X)] \]").steps
    assert step.verdict == "conditional"
    assert any("mass function" in guess for guess in step.guesses)


def test_a_geometric_series_needs_a_small_ratio(check):
    (step,) = check(r"Oddly, \[ M \sum_{j=0}^\infty 2^{-j(q - d)} = \frac{M}{1 - 2^{-(q - d)}}. \]").steps
    assert step.verdict == "conditional"
    assert any("q - d" in str(need) for need in step.needs)


def test_a_big_sign_between_two_events_joins_them(check):
    (step,) = check(r"Oddly, \[ \Pr[(X > 1) \bigvee (Y > 1)] \le \Pr[X > 1] + \Pr[Y > 1]. \]").steps
    assert step.is_settled


def test_a_joint_mass_function_sums_to_its_marginal(check):
    (step,) = check(r"Oddly, \[ \sum_{x,y} p(x,y) g(x) = \sum_x p(x) g(x). \]").steps
    assert step.verdict == "conditional"
    assert any("== p(x)" in str(need) for need in step.needs)


def test_a_mass_function_that_is_also_random_is_no_error(verdicts):
    assert "error" not in verdicts(r"Oddly, \[ \sum_{x,y} p(x,y) \mathbb{E}[p(X)] = \mathbb{E}[\log p(X)] + 1. \]")
