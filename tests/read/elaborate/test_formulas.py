import pytest

from symbolic.read.claims import latex_claim, latex_distribution
from symbolic.terms.errors import InputError
from symbolic.theories.syntax import LANGUAGE

BANDIT = [
    "bandit arms K; horizon T; action A_t; reward X_t; pulls N_i(T)",
    r"instance \nu; laws p_i; means \mu_i; best \mu^*; gaps \Delta_i; regret R_T",
]
MEASURES = ["measure P with density p; Q with density q", "event A"]


@pytest.mark.parametrize(
    ("formula", "reading"),
    [
        (r"\mu' - \mu", "mu' - mu"),
        (r"n(1-p)", "n*(1 - p)"),
        (r"\alpha\left(a+b\right) \alpha", "alpha*(a + b)*alpha"),
        (r"\tfrac12 x^2_1", "1/2*x_1**2"),
        (r"\log T \cdot K", "log(T)*K"),
        (r"\log T \log K", "log(T)*log(K)"),
        (r"\log^2 x + \log x^2 + \log 1/x", "log(x)**2 + log(x**2) + log(1/x)"),
        (r"\log_2 x", "log(x)/log(2)"),
        (r"\bigl| |x| - |y| \bigr| + |a||b|", "abs(abs(x) - abs(y)) + abs(a)*abs(b)"),
        (r"{a \over b} + \sqrt[3]{x} + n!", "a/b + root(x, 3) + factorial(n)"),
        (r"\underbrace{x}_{\le 1} + \boxed{y} \phantom{= (}", "x + y"),
        (r"\sum_{t=1}^T a_t + b_t - c", "Sum(a[t] + b[t], (t, 1, T)) - c"),
        (r"\sum_{t=1}^T a_t + \sum_{t=1}^T b_t", "Sum(a[t], (t, 1, T)) + Sum(b[t], (t, 1, T))"),
        (r"\sum_{i=1}^n w_i - w_{i^*}", "Sum(w[i], (i, 1, n)) - w[i_star]"),
        (r"\sum_{1 \le i < j \le n} a_{ij}", "Sum(Sum(a[i, j], (j, i + 1, n)), (i, 1, n))"),
        (r"1 + 3 + 5 + \cdots + (2m + 1)", "Sum(2*k + 1, (k, 0, m))"),
        (r"a_1 + \dots + a_n", "Sum(a[k], (k, 1, n))"),
        (r"1 + q + q^2 + \dots + q^{n-1}", "Sum(q**k, (k, 0, n - 1))"),
        (r"\int_1^T \frac{dt}{t} + \int_0^1 x + 1 \,dx", "Integral(1/t, (t, 1, T)) + Integral(x + 1, (x, 0, 1))"),
        (r"\mathbb{E}[Z]^2 - \mathrm{Var}(cZ)", "E_P[Z]**2 - Var_P[c*Z]"),
        (r"\Pr\{|X| \ge t\}", "P(abs(X) >= t)"),
        (r"D_{\mathrm{KL}}(\mathcal N(a, 1) || \mathrm{Ber}(p))", "KL(Normal(a, 1), Bernoulli(p))"),
        ("α² − √x × ω", "alpha**2 - sqrt(x)*omega"),
    ],
)
def test_formula_is_read_as_its_author_means(read, formula, reading):
    assert str(read([], f"{formula} \\le 0")[-1].statement) == f"{reading} <= 0"


@pytest.mark.parametrize(
    ("lead", "formula", "reading"),
    [
        (BANDIT, r"\sum_{a: \Delta_a > 0} \mathbb{E} N_a(T)", "Sum(Ind(Delta[a] > 0)*E_nu[N[a](T)], (a, 1, K))"),
        (BANDIT, r"R_T - T\mu^\star + \mathbb{P}_\nu[A_1 \ne 2]", "R[T] - T*mu_star + P_nu(A[1] != 2)"),
        (MEASURES, r"Q(A^c) + \int_A \sqrt{p(x)} dx", "Q(not A) + Integral(Ind(A)*sqrt(p), lambda)"),
        ([r"let S = \{i \in [9] : a_i > 0\}"], r"\sum_{i \in S} a_i", "Sum(Ind(a[i] > 0)*a[i], (i, 1, 9))"),
        ([*BANDIT, "event A"], r"\mathbb{E}[\mathbb{E}[X_1 \mid A_1]]", "E_nu[E_nu[X[1] | A[1]]]"),
        (["let w_i^t = t + i"], "w_2^3", "w[2, 3]"),
    ],
)
def test_declared_notation_is_read(read, lead, formula, reading):
    assert str(read(lead, f"{formula} \\le 0")[0].statement) == f"{reading} <= 0"


@pytest.mark.parametrize(
    ("formula", "token"),
    [("O(1) - O(1) = 0", "O("), ("x^10 = 1", "10"), (r"(a \le b", "("), (r"a \approx b", r"\approx")],
)
def test_unread_step_names_the_token(check, formula, token):
    (step,) = check(f"\\[ {formula} \\]").steps
    assert step.verdict == "unread"
    assert token in str(step.reason)


@pytest.mark.parametrize(
    "formula",
    [
        r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}",
        r"\mathbb{E}[x^2] = \mathbb{E}[x]^2",
        r"\mathbb{E}[\sum_{t=1}^n r_t] = \sum_{t=1}^n r_t \cdot \mathbb{E}[s_t]",
        r"a \boxplus b \le 1",
        r"H(X|Y) \le H(Y|X)",
        r"\frac{dy}{dx} x = y",
        r"\sum_{t=1}^n \|v_t\| = n \|v_t\|",
    ],
)
def test_notation_without_a_theory_is_neither_proved_nor_refuted(verdicts, formula):
    assert verdicts(f"\\[ {formula} \\]") == ["open"]


def test_readings_must_agree(check, verdicts):
    (step,) = check(r"Let $T > 1$. \[ \log 2T = \log 2 + \log T \]").steps
    assert step.verdict == "conditional"
    assert "log" in step.guesses[0]
    assert verdicts(r"Let $T > 1$. \[ \log 2T > 0 \] \[ \log 2T < 0 \]") == ["proved", "refuted"]


def test_derivative_of_a_defined_function_is_a_step(verdicts):
    text = r"Let $x > 0$ and $f(x) = x \log x$. Then \[ f'(x) = 1 + \log x \] \[ f''(x) = 2/x \]"
    assert verdicts(text) == ["proved", "refuted"]


def test_claim_outside_a_document_refuses_what_it_would_have_to_guess():
    for claim in (r"H(X) \ge 0", r"1/2x < 1", r"x \le"):
        with pytest.raises(InputError):
            latex_claim(claim, [], LANGUAGE)
    with pytest.raises(InputError, match="takes 2 parameters"):
        latex_distribution(r"\mathcal{N}(0)", LANGUAGE)
