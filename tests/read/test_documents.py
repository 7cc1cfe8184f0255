import pytest

LEMMA = "\\begin{lemma}\n%s\n\\end{lemma}\n"
COUNTS = "% stepcheck: bandit arms K; horizon T; action A_t; pulls N_i(T)\n"


@pytest.mark.parametrize(
    ("before", "after", "hypotheses"),
    [
        ("Let $x$ and $y$ be positive reals with $x + y = 1$.", "", ["x > 0", "y > 0", "x + y == 1"]),
        ("Throughout, $x$ and the horizon $y$ are integers, both at least two.", "", ["x >= 2", "y >= 2"]),
        ("We have", "valid for $x$ in the unit interval.", ["0 <= x", "x <= 1"]),
        ("We have", r"where $x \in (0, \infty)$ and $y > x$.", ["0 < x", "y > x"]),
        ("We have", "For $x > 1$ there is more to say.", []),
        ("Let $x > 0$. For example, take $x = 2$. In general,", "", []),
        (r"Let $x = 1/2$. Then $$1 < 2.$$ For $x \le 1/2$,", "", ["x <= 1/2"]),
        ("Equality holds when $x = 1$. Now", "", []),
        (r"Let $x > 0$. Since $\log(1 + x) \ge x$,", "", ["x > 0"]),
        (r"Let $x > 0$. Taking logarithms, $x \le y$ becomes", "", ["x > 0"]),
        ("Suppose that $x$ is not positive.", "", []),
        (r"Let $x \in (0, 1)$. $$1 < 2$$ Now let $x > 2$.", "", ["x > 2"]),
    ],
)
def test_certain_hypotheses_come_from_the_words_around_a_display(check, before, after, hypotheses):
    step = check(rf"{before} \[ x \le 2y \] {after}").steps[-1]
    assert [str(hypothesis.term) for hypothesis in step.given] == hypotheses


def test_hypothesis_says_where_it_came_from(check):
    (step,) = check("Let $x > 1$.\n% stepcheck: given y > 1\n$$xy > 1$$").steps
    assert {h.origin for h in step.used} == {"the text at line 1", "`given` at line 2"}


def test_list_in_the_prose_is_a_sequence(verdicts):
    lead = r"If $c_1, \dots, c_K$ are nonnegative and add up to $1$, then"
    assert verdicts(lead + r"\[ \sum_{a=1}^K 2c_a = 2 \] \[ \sum_{a=1}^K c_a^2 \ge 1 \]") == ["proved", "refuted"]


def test_given_replaces_only_the_range_in_the_prose(verdicts):
    text = "% stepcheck: given x > 0\nLet $x > 1$ and $y > x$. $$y > 0$$ $$x^2 > x$$"
    assert verdicts(text) == ["proved", "refuted"]


def test_directive_ends_with_its_theorem_and_proof_or_its_section(verdicts):
    claim = r"$$x^2 \ge x$$"
    theorem = LEMMA % f"% stepcheck: given x \\ge 1\n{claim}" + f"\\begin{{proof}}{claim}\\end{{proof}}"
    sections = f"\\section{{A}}\n% stepcheck: given x > 2\n\\subsection{{B}}{claim}\\section{{C}}{claim}"
    text = f"% stepcheck: given x > 0\n{theorem}{claim}{sections}"
    assert verdicts(text) == ["proved", "proved", "refuted", "proved", "refuted"]


def test_only_headings_bound_a_directive_in_markdown(verdicts):
    text = "<!-- stepcheck: given x > 0 -->\n# A\n**Lemma.**\n<!-- stepcheck: given x > 1 -->\n\n"
    text += "**Lemma.** $$x^2 > x$$\n# B\n$$x^2 > x$$"
    assert verdicts(text, "notes.md") == ["proved", "refuted"]


def test_case_in_one_sentence_does_not_prove_the_next(verdicts):
    assert verdicts("Let $x > 0$. If $x > 1$, then $$x^2 > x.$$ In general $$x^2 > x.$$") == ["proved", "suspect"]


def test_missing_sign_is_a_condition_but_a_range_in_a_directive_is_not(check, verdicts):
    (step,) = check(r"$$\log(ab) = \log a + \log b$$").steps
    assert (step.verdict, sorted(map(str, step.needs))) == ("conditional", ["a > 0", "b > 0"])
    assert verdicts("% stepcheck: given a \\ge 0; b > 0\n$$\\log(ab) = \\log a + \\log b$$") == ["undefined"]
    assert verdicts(r"Let $a \ge 0$. $$\log(ab) = \log a + \log b$$") == ["conditional"]
    assert verdicts("Let $a$ and $b$ be real. $$(a+b)^2 \\ge a^2 + b^2$$") == ["refuted"]
    assert verdicts("$$(a+b)^2 = a^2 + b^2$$") == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x > 0$ be small enough. $$x^2 \le x$$",
        r"Let $m$ be the median. $$2m \le m^2$$",
        r"Let $x > 0$ satisfy $x \boxplus 1 < 2$. $$x^2 \le x$$",
        r"Let $n \ge 1$. $$n^2 + 2 \ge 3n$$",
        r"Let $x > 0$. $$f(x) \le x$$",
        r"Let $T \ge 1$. $$R \le \sqrt{T}$$",
        r"Let $n \ge 1$ and $d > 0$. It suffices that $$n d^2 \ge 8.$$",
        r"Let $T \ge 1$. With probability one half, $$2T \le T.$$",
        r"$$\log 2 = 0.693$$",
        r"Let $s, T > 0$. We choose the rate so that $$sT = 1/s.$$",
        r"Let $x > 0$. The bound $$x^2 \le x$$ is equivalent to a simpler one.",
        r"Let $x > 0$ and $x \in S$. $$x^2 \le x$$",
        r"Let $a, b > 0$. We call the pair close when, for $t > 0$, $$at \le b + t.$$",
    ],
)
def test_failing_point_is_shown_but_no_alarm_if_the_text_may_exclude_it(check, text):
    (step,) = check(text).steps
    assert step.verdict == "open"
    assert str(step.reason).startswith("as read, it fails")
    assert "stepcheck:" in str(step.repair)


def test_logarithm_in_notes_on_entropy_may_be_binary(verdicts):
    assert verdicts(r"The entropy is $$\log 8 = 3.$$") == ["conditional"]
    assert verdicts(r"Logarithms are natural. The entropy is $$\log 8 = 3.$$") == ["suspect"]


@pytest.mark.parametrize("said", ["$g_a > 0$", r"$g_a > 0$ for all $a \in [K]$"])
def test_prose_that_no_values_meet_proves_nothing(verdicts, said):
    lead = rf"Let $K \ge 2$ and $g_a = \max_{{b \in [K]}} m_b - m_a$. Suppose that {said}."
    assert verdicts(lead + r"$$\sum_{a=1}^K g_a \le -1$$") != ["proved"]


def test_consequence_of_an_open_step_raises_no_alarm(verdicts):
    assert verdicts(r"Let $a, b > 0$. $$2a \le H(X) \le b.$$ Hence $$2a \le 3b.$$") == ["open", "open", "conditional"]


def test_new_symbol_on_the_left_is_a_definition(verdicts):
    assert verdicts("Let $x > 0$. $$y = x + 1 > 1$$ $$y = x + 2$$") == ["proved", "refuted"]


def test_value_mentioned_in_passing_excuses_nothing(check):
    (step,) = check("Let $a$ be real. The case $b = 0$ is easy. $$(a + b)^2 = a^2 + b^2$$").steps
    assert not step.is_settled


def test_only_a_word_of_choice_redefines_a_symbol(verdicts):
    lead = "Let $x > 0$ and $y = x + 1$."
    assert verdicts(f"{lead} Then $$y = x + 2.$$") == ["refuted"]
    assert verdicts(f"{lead} Now set $$y = x + 2.$$ Then $$y > 2.$$") == ["proved"]


def test_display_after_suppose_is_a_hypothesis(verdicts):
    assert verdicts(r"Suppose that $$|x| \le 1$$ and that $y \ge 2$. Then $$x < y.$$") == ["proved"]


def test_let_on_a_symbol_in_use_checks_its_range(verdicts):
    text = "% stepcheck: given 0 < d \\le 1; T \\ge {}\n$$d^2 \\le d$$\n% stepcheck: let d = 2/T\n$$dT = 2$$"
    assert verdicts(text.format(2)) == ["proved", "proved", "proved"]
    assert verdicts(text.format(1)) == ["proved", "refuted", "proved"]


def test_assumed_step_serves_later_ones_and_an_open_one_only_as_a_guess(check, verdicts):
    text = "% stepcheck: given x > 0\n{}\n$$H(x) \\le x$$ $$H(x) \\le 2x$$"
    assumed, later = check(text.format("% stepcheck: assume")).steps
    assert (later.verdict, [step.statement for step in later.rests_on]) == ("proved", [assumed.statement])
    assert verdicts(text.format("")) == ["open", "conditional"]


def test_directive_between_rows_is_for_the_next_step(verdicts):
    text = "\\begin{align}\n1 &< 2 \\\\\n% stepcheck: skip\n&< 1 \\\\\n&< 0 \\end{align}"
    assert verdicts(text) == ["proved", "refuted"]


def test_theorem_is_tried_again_after_its_proof(verdicts):
    statement = LEMMA % r"For $x > 0$, $$H(x) \le 2x.$$"
    assert verdicts(statement + "\\begin{proof}\n% stepcheck: assume\n$$H(x) \\le x$$\\end{proof}") == [
        "proved",
        "assumed",
    ]


@pytest.mark.parametrize(("last", "said"), [("x + 3", "still hold"), ("x - 1", "fail too")])
def test_wrong_line_says_whether_the_ends_still_hold(check, last, said):
    steps = check(f"Let $x > 0$. $$x \\le x + 2 \\le x - 2 \\le {last}$$").steps
    assert [step.verdict for step in steps] == ["proved", "refuted", "proved"]
    assert said in str(steps[1].reason)


def test_unknown_hint_is_noted_and_harmless(check):
    result = check("% stepcheck: by nothing\n$$1 < 2$$")
    assert result.holds
    assert "nothing" in str(result.notes[0])


def test_bandit_in_the_authors_letters(verdicts):
    text = COUNTS + r"$$\sum_{a=1}^K N_a(T) = T$$ $$\mathbb{E}[N_1(T)] \le T/K$$"
    assert verdicts(text) == ["proved", "refuted"]


def test_arms_may_be_given_by_their_own_means(verdicts):
    instance = (
        "% stepcheck: instance \\nu; laws p_i; means \\mu_i; best \\mu^*\n% stepcheck: let \\mu = (1, 0, \\dots, 0)\n"
    )
    laws = "% stepcheck: given \\forall i \\in [K]: p_i = \\mathcal{N}(\\mu_i, 1)\n"
    assert verdicts(COUNTS + instance + laws + r"$$\mu_1 = 1$$ $$\mu^* < 1$$") == ["proved", "refuted"]


def test_a_bound_on_an_index_need_not_be_whole(verdicts):
    assert verdicts(r"Let $x > 0$. Then \[ \sum_{k \le x} 1 \ge x. \]") == ["open"]
    assert verdicts(r"Let $n \ge 1$. Then \[ \sum_{k \le n} 1 \ge n. \]") == ["conditional"]


@pytest.mark.parametrize("words", ["On $G$, all is well.", "We work on the good event.", "From here, argue on $G$."])
def test_what_may_hold_on_an_event_only_is_no_alarm(verdicts, words):
    lead = "% stepcheck: random X\n% stepcheck: given 0 \\le X \\le 2\n\\[ X \\le 2 \\]\n"
    steps = r" Recall the bound. \[ X \le 1 \] and \[ 2 \le 1 \]"
    assert verdicts(lead + steps)[1:] == ["open", "suspect"]
    assert verdicts(lead + words + steps)[1] == "open"
