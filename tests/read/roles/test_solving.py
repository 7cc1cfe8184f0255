import pytest

from symbolic.read.parse.formulas import tree_of
from symbolic.read.roles.solving import Known, Role, solve
from symbolic.read.roles.usage import Usage


def roles_in(text, elsewhere=(), **declared):
    usage = Usage()
    for each in (text, *elsewhere):
        usage.note(tree_of(each))
    return solve([tree_of(text)], [], Known(usage, declared))


@pytest.mark.parametrize(
    ("text", "integers"),
    [(r"\sum_{t=1}^n x_t \le c", {"n"}), (r"a_k \le k y", {"k"}), (r"x^p \le y", set()), (r"i \in [K]", {"i", "K"})],
)
def test_ends_and_indices_are_integers(text, integers):
    assert roles_in(text).integers == integers


def test_what_stands_outside_an_expectation_is_not_random():
    assert roles_in(r"\mathbb{E}[c r] = c \mathbb{E}[r]").random == {"r"}


def test_a_letter_for_a_value_is_not_random():
    assert roles_in(r"\mathbb{E}[x Y] \le 1", ["X = x"]).random == {"Y"}


def test_an_argument_of_a_divergence_may_vary_under_an_integral():
    assert roles_in(r"D(f \| g) = \int f \log \frac{f}{g}").random == {"f", "g"}


def test_a_declaration_replaces_a_guess():
    text = r"\mathbb{E}[c X] = c \mathbb{E}[X]"
    guessed, declared = roles_in(text), roles_in(text, c={Role.REAL}, X={Role.RANDOM})
    assert guessed.guessed_of(guessed.seen) == ["`c` is not random"]
    assert declared.guessed_of(declared.seen) == []


def test_a_transpose_anywhere_makes_commuting_a_guess():
    roles = roles_in("A x = x A", [r"A^\top y"])
    assert "`A` computes as a number does" in "".join(roles.guessed_of(roles.seen))
