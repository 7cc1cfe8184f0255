import re

import pytest

import symbolic
from symbolic.judge.results import Result
from symbolic.judge.steps import Place, Step, Verdict
from symbolic.plain import read_term
from symbolic.render.breaking import broken, width
from symbolic.render.latex import document, section
from symbolic.render.prose import series
from symbolic.terms.logic import ForAll
from symbolic.terms.remarks import remark
from symbolic.terms.sorts import INT
from symbolic.terms.tree import Var
from symbolic.terms.typesetting import latex

LONG_SUM = " + ".join(f"a{k}*x**{k}/{k}" for k in range(2, 30))


def test_the_library_compiles_within_its_margins(pdflatex):
    log = pdflatex(symbolic.verify(["all", "errata"]).to_latex(side_conditions=True))
    assert not re.search(r"Overfull \\hbox \(\d\d", log)  # ten points or more


def test_a_fragment_can_be_input_twice(pdflatex):
    fragment = symbolic.verify("gibbs").to_latex(fragment=True)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm,graphicx}\begin{document}"
    assert "Overfull" not in pdflatex(f"{preamble}\n{fragment * 2}\\end{{document}}")


def test_long_formulas_and_odd_text_compile_as_text(pdflatex):
    text = "]} \\input{missing} $ & # _ ^^5c ~ % Ж ≤ \x00 \n\n"
    claims = [f"{LONG_SUM} <= log({LONG_SUM})", f"1/({LONG_SUM}) > 0"]
    statements = [*map(read_term, claims), Var(text) > 0, None]
    steps = [
        Step(Place(text, text[:4], text, 1), Verdict.OPEN, s, reason=remark("{}", text), source=text)
        for s in statements
    ]
    result = Result(text, tuple(steps), text, text, conclusion=statements[2], notes=(remark("{}", text),))
    assert "Overfull" not in pdflatex(document([section(result)]))


def test_a_wide_numerator_is_broken_and_not_shrunk():
    lines = broken(latex(read_term(f"({LONG_SUM})/2")), 30)
    assert lines[0].startswith(r"\frac{1}{2} \biggl(")
    assert "resizebox" not in "".join(lines)


def test_a_hypothesis_is_not_read_as_the_range_of_the_one_before():
    i, t = Var("i", INT), Var("t", INT)
    assert series([ForAll((i, 1, 3), i > 0), t >= 1]) == r"$i > 0$ for all $1 \le i \le 3$; and $t \ge 1$"


def test_a_step_that_is_not_proved_says_so():
    assert r"\textbf{refuted}" in symbolic.prove("x > 0").to_latex()


def test_side_conditions_are_shown_on_request():
    result = symbolic.prove("x/x == 1", ["x > 0"])
    assert r"x \ne 0" in result.to_latex(side_conditions=True)
    assert r"x \ne 0" not in result.to_latex()


@pytest.mark.parametrize("limit", [12, 20, 35])
def test_breaking_loses_nothing_and_breaks_before_signs(limit):
    whole = latex(read_term(LONG_SUM))
    lines = broken(whole, limit)
    assert " ".join(lines) == whole
    assert all(line.startswith("+") for line in lines[1:])
    assert max(map(width, lines)) <= limit
