"""What a document assumes for all values of a letter, a witness must meet at each of them."""

import pytest

ROUNDS = "% stepcheck: given T \\ge 2\n"
ASSUME = "% stepcheck: assume\n"
LATER = r" Let $t \in [T]$. Then \[ a_{t+1} - a_t = a_t \] and \[ a_2 = 2 a_1 \] and \[ a_2 = 3 a_1. \]"


@pytest.mark.parametrize(
    "assumption",
    [
        ASSUME + r"\[ a_{s+1} = 2 a_s \quad \forall s \in [T] \]",
        ASSUME + r"\[ a_{s+1} = 2 a_s \quad \text{for all } s \in [T] \]",
        ASSUME + r"\[ a_{s+1} = 2 a_s, \quad s = 1, \dots, T \]",
        ASSUME + r"\[ a_{s+1} = 2 a_s \] for every $s \in [T]$.",
        "For each $s \\in [T]$ we have\n" + ASSUME + r"\[ a_{s+1} = 2 a_s. \]",
        r"Assume that \[ a_{s+1} = 2 a_s \quad \forall s \in [T]. \]",
    ],
)
def test_it_serves_every_round(verdicts, assumption):
    *_, general, special, false = verdicts(ROUNDS + assumption + LATER)
    assert (general, special) == ("proved", "proved")
    assert false in ("refuted", "suspect")


def test_the_weights_of_hedge(verdicts):
    text = r"""Let $T \ge 2$ and $K \ge 2$ be integers.
    % stepcheck: given \forall s: W_s > 0
    % stepcheck: assume
    \[ W_{s+1} = W_s \sum_{a=1}^K p_{s,a} e^{-z_{s,a}} \quad \forall s \in [T] \]
    Let $t \in [T]$. Then \[ W_{t+1}/W_t = \sum_{a=1}^K p_{t,a} e^{-z_{t,a}}. \]"""
    assert verdicts(text) == ["assumed", "proved"]


@pytest.mark.parametrize(
    "assumption",
    [
        ASSUME + r"\[ a_{s+1} = 2 a_s \]",
        "We know $b_s > 0$ for all $s \\in [T]$, and so\n" + ASSUME + r"\[ a_{s+1} = 2 a_s. \]",
    ],
)
def test_a_quantifier_that_is_only_likely_is_a_guess(verdicts, assumption):
    assert verdicts(ROUNDS + assumption + LATER)[1:3] == ["conditional", "conditional"]


@pytest.mark.parametrize(
    "assumption",
    [
        ASSUME + r"\[ c \ge x - x^2 \quad \forall x \in [0, 1] \]",
        ASSUME + r"\[ c \ge x - x^2 \quad \forall x \]",
        "For all real $x$,\n" + ASSUME + r"\[ c \ge x - x^2. \]",
        r"Suppose that \[ c \ge x - x^2 \] for all $x \in [0, 1]$.",
    ],
)
def test_it_holds_at_every_real(verdicts, assumption):
    *_, true, false = verdicts(
        "% stepcheck: given c \\ge 0\n" + assumption + r" Then \[ 4c \ge 1 \] and \[ 2c \ge 1. \]"
    )
    assert true in ("open", "proved")
    assert false in ("open", "refuted")


def test_a_range_that_was_not_understood_is_not_dropped(verdicts):
    text = ASSUME + r"\[ a_s > 0 \quad \forall s \in \mathcal{S}_\star \] Then \[ a_1 > 0. \]"
    assert verdicts(text)[-1] != "proved"


def test_an_assumption_binds_a_witness_however_far_back_it_is(verdicts):
    between = "".join(f"\\[ {n} > 0 \\]" for n in range(1, 20))
    text = f"% stepcheck: given c \\ge 0\n{ASSUME}\\[ c \\ge 1 \\] \\subsection{{A}} {between} \\section{{B}}"
    assert verdicts(text + "\n% stepcheck: given c \\ge 0\n\\[ 2c \\ge 1 \\]")[-1] != "refuted"
