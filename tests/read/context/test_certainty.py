"""A verdict is firm only if the grammar accounts for every word that could bear on it."""

import pytest

FIRM = ("proved", "refuted", "undefined")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x > 1$. Then \[ x^2 > x. \]",
        r"For every real $x$, we have \[ x^2 + 1 \ge 2x. \]",
        r"Suppose that $a$ and $b$ are positive. By the AM-GM inequality, \[ a + b \ge 2\sqrt{ab}. \]",
        r"Fix an integer $n \ge 1$ and set $m = 2n$. Hence \[ m > n. \]",
        r"We have \[ \log x \le x - 1, \] where $x > 0$.",
        r"\begin{lemma} If $0 < p < 1$, then $p^2 < p$. \end{lemma}",
    ],
)
def test_plain_sentences_give_a_proof(verdicts, text):
    assert verdicts(text) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"We do not assume that $x > 1$. Then \[ x^2 > x. \]",
        r"Let $x > 1$. We now drop that restriction. Then \[ x^2 > x. \]",
        r"If $x > 1$ we are done. Otherwise \[ x^2 > x. \]",
        r"\begin{lemma} For $x > 0$, $\log x \le x/3$. \end{lemma} \begin{proof} \[ 3 \log x \le x. \] \end{proof}",
        r"\begin{lemma} Given $x > 1$, $x^2 + 1 < x$. \end{lemma} \begin{proof} \[ x^2 < x - 1. \] \end{proof}",
        r"Let $G, H \in \mathrm{GL}(2)$. Then \[ (GH)^2 = G^2 H^2. \]",
        r"All logarithms are decimal. \section{A} Let $y > 0$. Then \[ \log(e^y) = y. \]",
        r"Logs have base $1/3$. \section{A} Let $y > 1$. Then \[ \log y > 0. \]",
    ],
)
def test_no_trap_gives_a_proof(verdicts, text):
    assert verdicts(text)[-1] != "proved"


@pytest.mark.parametrize(
    "text",
    [
        "% stepcheck: given s > 0\nThe fixed points are the solutions of \\[ s^2 = 2s. \\]",
        "% stepcheck: given s > 0\nA scale is tame when \\[ s^3 + s \\le 2. \\]",
        r"The base of each logarithm is five. \section{A} Let $k \ge 1$ be an integer. Then \[ \log(5^k) = k. \]",
        "% stepcheck: given c > 0\nLet $y > 2$ and suppose that $c > y$. Then \\[ c^2 > 4. \\]",
    ],
)
def test_no_trap_gives_an_alarm(verdicts, text):
    assert verdicts(text)[-1] not in ("refuted", "undefined")


def test_every_relation_is_a_step_or_is_taken(check):
    result = check(
        "Let $a$ be real. Define \\[ u := a + 1. \\] Suppose that \\[ a > 0. \\]"
        "\n% stepcheck: skip\n\\[ 1 < 0 \\] \\[ u > 1 \\]"
    )
    assert [each.kind for each in result.taken] == ["definition", "hypothesis", "skipped"]
    assert [str(step.statement) for step in result.steps] == ["u > 1"]


def test_a_missing_input_keeps_the_document_from_holding(check):
    result = check(r"\input{nowhere} \[ 1 < 2 \]")
    assert ([step.verdict for step in result.steps], result.holds) == (["proved"], False)
